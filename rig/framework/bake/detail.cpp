#include "rig/framework/bake/detail.h"

#include "core/mesh/simplify.h"

namespace pinion {

void reduce_detail(BakedScene& baked, float share, int map_size, Notes& notes) {
  for (BakedScene::Mesh& mesh : baked.meshes) {
    if (mesh.joints.empty() && mesh.target_names.empty()) continue;
    const std::shared_ptr<const Deformer> fine = mesh.deformer;
    Simplified coarse = simplify(*fine, share);
    const bool is_textured = std::ranges::any_of(
        mesh.materials, [](const Material& each) { return !std::ranges::all_of(each.maps, &Image::empty); });
    const bool needs_uvs = coarse.mesh.corner_uvs.empty() && !is_textured;
    if (needs_uvs) lay_out_triangles(coarse.mesh);
    mesh.deformer = std::make_shared<Deformer>(coarse.mesh, coarse.weights_from(*fine->weights()),
                                               coarse.morphs_from(fine->morphs()));

    const SplitMesh& split = mesh.deformer->split();
    mesh.materials.resize(split.slot_count());
    for (int slot = 0; slot < split.slot_count(); ++slot) {
      Material& material = mesh.materials[slot];
      if (split.slot_triangles(slot).empty()) continue;
      if (!needs_uvs && !has_usable_uvs(split, slot)) {
        notes.push_back(fmt::format("'{}' gets no normal map for '{}', because its UVs overlap or have no area",
                                    mesh.name, material.name));
        continue;
      }
      Image& map = material.maps[Material::normal_map];
      const Pixels earlier = map.empty() ? Pixels() : decode_image(*map.bytes, map.name);
      material.name = mesh.name + "_" + material.name;
      map = {material.name + "_normals.png",
             encode_png(bake_normal_map(fine->split(), split, slot, map_size, earlier))};
    }
  }
}

}  // namespace pinion
