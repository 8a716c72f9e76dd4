#include "rig/coat/coat_mesh.h"

namespace pinion {

CoatMesh coat_mesh(const Coat& coat, const Coat::Patch& patch, std::span<const int> chosen,
                   std::span<const Placement> placed) {
  CoatMesh all;
  const bool have_normals = std::ranges::none_of(
      coat.pieces, [](const Coat::Piece& piece) { return piece.deformer->mesh().corner_normals.empty(); });
  // The brightest colour goes in the material, for programs that do not show vertex colours.
  Vec3 tint(1e-3F);
  for (const Placement& each : placed) tint = glm::max(tint, each.colour);
  for (const int f : chosen) {
    const Coat::Piece& piece = coat.pieces[patch.feathers[f].piece];
    Mesh mesh = piece.deformer->mesh();
    if (!have_normals) mesh.corner_normals.clear();
    mesh.corner_second_uvs.clear();
    mesh.corner_uvs.resize(mesh.corner_vertices.size(), Vec2(0));
    mesh.corner_colours.resize(mesh.corner_vertices.size(), Vec4(1));
    for (Vec4& colour : mesh.corner_colours) colour *= Vec4(placed[f].colour / tint, 1);
    mesh.polygon_slots.resize(mesh.polygon_count());
    for (int& slot : mesh.polygon_slots) {
      const Material material = slot < count(piece.materials) ? piece.materials[slot] : Material();
      if (!contains(all.materials, material)) all.materials.push_back(material);
      slot = index_of(all.materials, material);
    }
    transform_mesh(mesh, to_matrix({placed[f].position, placed[f].rotation, placed[f].size}));
    all.starts.push_back(count(all.mesh.positions));
    append_mesh(all.mesh, mesh);
  }
  all.starts.push_back(count(all.mesh.positions));
  for (Material& material : all.materials) material.colour *= Vec4(tint, 1);
  return all;
}

std::vector<Vec3> coat_positions(const Coat& coat, const Coat::Patch& patch, std::span<const int> chosen,
                                 std::span<const Placement> placed) {
  std::vector<Vec3> positions;
  for (const int f : chosen) {
    const Mat4 matrix = to_matrix({placed[f].position, placed[f].rotation, placed[f].size});
    for (const Vec3 position : coat.pieces[patch.feathers[f].piece].deformer->mesh().positions)
      positions.push_back(transform_point(matrix, position));
  }
  return positions;
}

}  // namespace pinion
