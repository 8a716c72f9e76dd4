#include <fmt/format.h>

#include "core/image.h"
#include "io/export/writers.h"

namespace pinion {
namespace {

std::string material_name(const Material& material, int index) {
  return fmt::format("{}_{}", plain_name(material.name), index + 1);
}

std::string material_library(const std::vector<Material>& materials, const FilePath& path, OutputFiles& files) {
  std::string text;
  std::vector<Image> images;
  for (int m = 0; m < count(materials); ++m) {
    const Vec4 colour = materials[m].colour;
    text += fmt::format("newmtl {}\nKd {} {} {}\nd {}\n", material_name(materials[m], m), colour.r, colour.g, colour.b,
                        colour.a);
    const Image& image = materials[m].maps[Material::colour_map];
    if (image.empty()) continue;
    const int known = count(images), index = intern(images, image);
    const std::string name =
        fmt::format("{}_{}.{}", plain_name(path.stem().string()), index + 1, is_png(*image.bytes) ? "png" : "jpg");
    if (index == known) files.add(path.parent_path() / name, *image.bytes);
    text += fmt::format("map_Kd {}\n", name);
  }
  return text;
}

}  // namespace

void write_obj(const BakedScene& scene, const FilePath& path, OutputFiles& files) {
  const FilePath library = FilePath(path).replace_extension(".mtl");
  std::string text = fmt::format("# Pinion {}: metres, Y up\nmtllib {}\n", PINION_VERSION, library.filename().string());
  auto out = std::back_inserter(text);
  std::vector<Material> materials;
  int first_vertex = 1, first_normal = 1, first_uv = 1;
  const std::vector<Mat4> worlds = scene.worlds();
  for (const BakedScene::Mesh& item : scene.meshes) {
    const Mesh& mesh = item.deformer->mesh();
    const SplitMesh& split = item.deformer->split();
    const DeformedMesh posed = scene.posed(item);
    const bool mirrored = determinant(Mat3(worlds[item.node])) < 0;
    fmt::format_to(out, "o {}\n", plain_name(item.name));
    for (const Vec3 p : std::span(posed.positions).first(mesh.positions.size()))
      fmt::format_to(out, "v {} {} {}\n", p.x, p.y, p.z);
    for (const Vec2 uv : split.uvs) fmt::format_to(out, "vt {} {}\n", uv.x, 1 - uv.y);
    for (const Vec3 n : posed.normals) fmt::format_to(out, "vn {:.5f} {:.5f} {:.5f}\n", n.x, n.y, n.z);
    for (int p = 0; p < mesh.polygon_count(); ++p) {
      if (p == 0 || mesh.slot(p) != mesh.slot(p - 1)) {
        const Material& material = item.materials[mesh.slot(p)];
        fmt::format_to(out, "usemtl {}\n", material_name(material, intern(materials, material)));
      }
      text += 'f';
      for (int k = 0; k < count(mesh.polygon(p)); ++k) {
        const int corner = mirrored ? mesh.polygon_starts[p + 1] - 1 - k : mesh.polygon_starts[p] + k,
                  copy = split.corner_vertices[corner];
        fmt::format_to(out, " {}/{}/{}", first_vertex + mesh.corner_vertices[corner],
                       split.uvs.empty() ? "" : std::to_string(first_uv + copy), first_normal + copy);
      }
      text += '\n';
    }
    first_vertex += count(mesh.positions);
    first_normal += count(posed.normals);
    first_uv += count(split.uvs);
  }
  files.add(path, text);
  files.add(library, material_library(materials, path, files));
}

}  // namespace pinion
