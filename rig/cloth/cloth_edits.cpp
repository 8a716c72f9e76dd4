#include "rig/cloth/cloth_edits.h"

namespace pinion {

Id add_cloth(Document& document, const Id& mesh) {
  constexpr int kMostVertices = 100'000;
  if (const Cloth* cloth = cloth_of(document, mesh)) return cloth->id;
  const MeshItem* item = find_by_id(document.setup.meshes, mesh);
  if (item == nullptr) throw Error("select the mesh that is to be cloth");
  if (count(item->mesh->positions) > kMostVertices)
    throw Error("'{}' has {} vertices, and cloth may have up to {}", item->name, count(item->mesh->positions),
                kMostVertices);
  Cloth cloth;
  cloth.id = document.new_id("cloth");
  cloth.name = item->name;
  cloth.meshes = {mesh};
  return document.setup.features.add(cloth).id;
}

const Cloth* cloth_of(const Document& document, const Id& mesh) {
  return document.setup.features.find_if<Cloth>([&](const Cloth& cloth) { return contains(cloth.meshes, mesh); });
}

}  // namespace pinion
