#include "rig/framework/bake/game_feathers.h"

#include "core/image.h"

namespace pinion {
namespace {

constexpr int kTile = 512;

// The materials' colours side by side.
Material atlas_of(std::span<const Material> materials) {
  Pixels atlas{kTile * count(materials), kTile};
  std::vector<Pixels> maps;
  for (const Material& material : materials) {
    const Image& image = material.maps[Material::colour_map];
    maps.push_back(image.empty() ? Pixels{1, 1, {255, 255, 255, 255}} : decode_image(*image.bytes, image.name));
  }
  for (int pixel = 0; pixel < atlas.width * atlas.height; ++pixel) {
    const int x = pixel % atlas.width, y = pixel / atlas.width;
    const Pixels& map = maps[x / kTile];
    const Vec4 tint = pow(materials[x / kTile].colour, Vec4(Vec3(1 / 2.2F), 1));
    const int source = 4 * (y * map.height / kTile * map.width + x % kTile * map.width / kTile);
    for (int k = 0; k < 4; ++k)
      atlas.rgba.push_back(static_cast<std::uint8_t>(saturate(tint[k]) * static_cast<float>(map.rgba[source + k])));
  }
  const bool opaque =
      std::ranges::all_of(materials, [](const Material& material) { return material.alpha == AlphaMode::opaque; });
  return {.name = "feathers",
          .colour = Vec4(1),
          .alpha = opaque ? AlphaMode::opaque : AlphaMode::cut_out,
          .maps = {Image{"feathers.png", encode_png(atlas)}}};
}

void add_back_faces(Mesh& mesh, Weights& weights, std::vector<Shared<Morph>>& morphs) {
  const int vertices = count(mesh.positions);
  Mesh back = mesh;
  transform_mesh(back, to_matrix({.scale = Vec3(-1)}));  // reverses the polygons and their normals
  back.positions = mesh.positions;
  append_mesh(mesh, back);
  append(weights, Weights(weights));
  for (Shared<Morph>& morph : morphs) {
    for (MorphTarget& target : morph.edit()) {
      for (const int v : std::vector(target.vertices)) target.vertices.push_back(v + vertices);
      append(target.offsets, std::vector(target.offsets));
    }
  }
}

}  // namespace

void make_game_feathers(std::span<BakedScene::Mesh* const> meshes) {
  std::vector<Material> materials;
  for (const BakedScene::Mesh* mesh : meshes) {
    for (const Material& material : mesh->materials) {
      if (!contains(materials, material)) materials.push_back(material);
    }
  }
  Material one = count(materials) == 1 ? materials[0] : atlas_of(materials);
  one.two_sided = false;
  for (BakedScene::Mesh* baked : meshes) {
    Mesh mesh = baked->deformer->mesh();
    for (int polygon = 0; polygon < mesh.polygon_count() && count(materials) > 1; ++polygon) {
      const auto tile = static_cast<float>(index_of(materials, baked->materials[mesh.slot(polygon)]));
      for (int c = mesh.polygon_starts[polygon]; c < mesh.polygon_starts[polygon + 1]; ++c) {
        mesh.corner_uvs[c].x =
            (tile + std::clamp(mesh.corner_uvs[c].x, 0.002F, 0.998F)) / static_cast<float>(count(materials));
      }
    }
    mesh.polygon_slots.clear();
    Weights weights = *baked->deformer->weights();
    std::vector<Shared<Morph>> morphs = baked->deformer->morphs();
    add_back_faces(mesh, weights, morphs);
    baked->deformer = std::make_shared<Deformer>(std::move(mesh), std::move(weights), std::move(morphs));
    baked->materials = {one};
  }
}

}  // namespace pinion
