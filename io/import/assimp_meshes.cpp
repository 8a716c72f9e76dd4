#include <numeric>

#include "core/mesh/topology.h"
#include "io/import/assimp_parts.h"
#include "io/import/source_polygons.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

// A node's sub-meshes end to end, with Assimp's own vertices.
struct Joined {
  std::vector<const aiMesh*> parts;
  std::vector<int> first_vertices;
  Mesh mesh;
};

Joined join_parts(const AssimpFile& file, const aiNode& node) {
  Joined joined;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
    joined.parts.push_back(file.scene.mMeshes[index]);
  for (const aiMesh* part : joined.parts) {
    const int first = count(joined.mesh.positions), slot = count(joined.first_vertices);
    joined.first_vertices.push_back(first);
    for (const aiVector3D& position : std::span(part->mVertices, part->mNumVertices))
      joined.mesh.positions.push_back(to_vec3(position));
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      if (face.mNumIndices < 3) continue;
      for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
        if (vertex >= part->mNumVertices)
          throw Error("mesh '{}' has a polygon that uses a missing vertex", node.mName.C_Str());
        joined.mesh.corner_vertices.push_back(first + static_cast<int>(vertex));
      }
      joined.mesh.polygon_starts.push_back(count(joined.mesh.corner_vertices));
      joined.mesh.polygon_slots.push_back(slot);
    }
  }
  return joined;
}

// The final vertices, which of them each of Assimp's became, and the order of the polygons.
struct Layout {
  std::vector<Vec3> positions;
  std::vector<int> vertex_of;
  std::vector<int> polygons;
};

Layout source_layout(const Mesh& joined, const Mesh& source, const std::vector<int>& matches, Layout layout) {
  std::ranges::sort(layout.polygons, {}, [&](int polygon) { return matches[polygon]; });
  layout.vertex_of.assign(joined.positions.size(), -1);
  // One object of a larger OBJ takes only the vertices that it uses.
  std::vector<int> kept(source.positions.size(), count(matches) == source.polygon_count() ? 1 : 0);
  for (int p = 0; p < count(matches); ++p) {
    for (int k = 0; const int vertex : source.polygon(matches[p])) {
      layout.vertex_of[joined.polygon(p)[k++]] = vertex;
      kept[vertex] = 1;
    }
  }
  layout.positions.clear();
  for (int v = 0; v < count(kept); ++v) {
    if (std::exchange(kept[v], count(layout.positions)) != 0) layout.positions.push_back(source.positions[v]);
  }
  for (int& vertex : layout.vertex_of) vertex = vertex < 0 ? -1 : kept[vertex];
  return layout;
}

// Assimp 6 numbers a glTF's vertices in the order in which its triangles use them.
Layout in_file_order(const Mesh& joined, std::span<const int> file_corners, Layout layout) {
  std::vector<int> numbers = layout.vertex_of;
  std::vector<int> order = layout.vertex_of;
  for (int c = 0; c < count(file_corners); ++c) numbers[joined.corner_vertices[c]] = file_corners[c];
  if (std::ranges::is_sorted(numbers)) return layout;
  std::ranges::stable_sort(order, {}, [&](int v) { return numbers[v]; });
  for (int place = 0; place < count(order); ++place) {
    layout.positions[place] = joined.positions[order[place]];
    layout.vertex_of[order[place]] = place;
  }
  return layout;
}

Layout choose_layout(const AssimpFile& file, const Joined& joined, std::span<const int> file_corners) {
  const Mesh& mesh = joined.mesh;
  Layout layout{mesh.positions, std::vector<int>(mesh.positions.size()), std::vector<int>(mesh.polygon_count())};
  std::iota(layout.vertex_of.begin(), layout.vertex_of.end(), 0);
  std::iota(layout.polygons.begin(), layout.polygons.end(), 0);
  if (file_corners.size() == mesh.corner_vertices.size()) return in_file_order(mesh, file_corners, std::move(layout));
  for (const bool whole : {true, false}) {
    for (const Mesh& source : file.source_polygons) {
      if (whole ? source.polygon_count() != mesh.polygon_count() : source.polygon_count() <= mesh.polygon_count())
        continue;
      const std::vector<int> matches = match_polygons(mesh, source);
      if (!matches.empty()) return source_layout(mesh, source, matches, layout);
    }
  }
  // Formats such as STL have no shared vertices at all.
  const bool deforms = joined.parts[0]->HasBones() || joined.parts[0]->mNumAnimMeshes > 0;
  if (!file.gltf && !deforms && mesh.positions.size() == mesh.corner_vertices.size() &&
      std::ranges::all_of(mesh.positions, is_finite)) {
    Welded welded = weld(mesh.positions, {});
    layout.positions = std::move(welded.mesh.positions);
    layout.vertex_of = std::move(welded.vertex);
  }
  return layout;
}

// Each gives a vertex's value, in a part that may lack it.
using CarriedReaders = std::map<std::string, std::function<Vec4(const aiMesh&, int)>>;

Vec2 uv_in(const aiMesh& part, int set, int vertex) {
  return part.HasTextureCoords(set) ? Vec2(part.mTextureCoords[set][vertex].x, 1 - part.mTextureCoords[set][vertex].y)
                                    : Vec2(0);
}

Vec4 colour_in(const aiMesh& part, int set, int vertex) {
  const aiColor4D colour = part.HasVertexColors(set) ? part.mColors[set][vertex] : aiColor4D(1);
  return {colour.r, colour.g, colour.b, colour.a};
}

Vec4 tangent_in(const aiMesh& part, int vertex) {
  const Vec3 tangent = to_vec3(part.mTangents[vertex]);
  const bool is_mirrored = dot(cross(to_vec3(part.mNormals[vertex]), tangent), to_vec3(part.mBitangents[vertex])) < 0;
  return {unit_or(tangent, kX), is_mirrored ? -1 : 1};
}

CarriedReaders carried_arrays_of(std::span<const aiMesh* const> parts) {
  CarriedReaders readers;
  for (const aiMesh* each : parts) {
    for (int set = 2; each->HasTextureCoords(set); ++set)
      readers[fmt::format("TEXCOORD_{}", set)] = [set](const aiMesh& part, int v) {
        return Vec4(uv_in(part, set, v), 0, 0);
      };
    for (int set = 1; each->HasVertexColors(set); ++set)
      readers[fmt::format("COLOR_{}", set)] = [set](const aiMesh& part, int v) { return colour_in(part, set, v); };
  }
  if (std::ranges::all_of(parts,
                          [](const aiMesh* part) { return part->HasNormals() && part->HasTangentsAndBitangents(); }))
    readers[kTangents] = tangent_in;
  return readers;
}

Mesh lay_out(const Joined& joined, const Layout& layout) {
  const auto any_has = [&](auto has) { return std::ranges::any_of(joined.parts, has); };
  const bool normals = std::ranges::all_of(joined.parts, &aiMesh::HasNormals);
  const bool uvs = any_has([](const aiMesh* part) { return part->HasTextureCoords(0); });
  const bool second_uvs = any_has([](const aiMesh* part) { return part->HasTextureCoords(1); });
  const bool colours = any_has([](const aiMesh* part) { return part->HasVertexColors(0); });
  const CarriedReaders carried = carried_arrays_of(joined.parts);
  Mesh mesh{layout.positions};
  for (const int polygon : layout.polygons) {
    const int slot = joined.mesh.slot(polygon);
    const aiMesh& part = *joined.parts[slot];
    for (const int vertex : joined.mesh.polygon(polygon)) {
      const int own = vertex - joined.first_vertices[slot];

      mesh.corner_vertices.push_back(layout.vertex_of[vertex]);
      if (normals) mesh.corner_normals.push_back(unit_or(to_vec3(part.mNormals[own]), kY));
      if (uvs) mesh.corner_uvs.push_back(uv_in(part, 0, own));
      if (second_uvs) mesh.corner_second_uvs.push_back(uv_in(part, 1, own));
      if (colours) mesh.corner_colours.push_back(colour_in(part, 0, own));
      for (const auto& [name, read] : carried) mesh.corner_arrays[name].push_back(read(part, own));
    }
    mesh.polygon_starts.push_back(count(mesh.corner_vertices));
    if (count(joined.parts) > 1) mesh.polygon_slots.push_back(slot);
  }
  return mesh;
}

void read_skin(const AssimpFile& file, const std::string& name, const Joined& joined, const Layout& layout,
               RawScene::Mesh& result) {
  WeightRepair weights(count(layout.positions));
  std::map<int, int> places;
  for (int p = 0; p < count(joined.parts); ++p) {
    for (const aiBone* bone : std::span(joined.parts[p]->mBones, joined.parts[p]->mNumBones)) {
      const int node = file.node_named(bone->mName.C_Str());
      if (node < 0) throw Error("mesh '{}' is skinned to '{}', which is not in the scene", name, bone->mName.C_Str());
      const auto [place, is_new] = places.try_emplace(node, count(result.joints));
      if (is_new) {
        result.joints.push_back(node);
        result.inverse_binds.push_back(to_mat4(bone->mOffsetMatrix));
      }
      const int joint = place->second;
      for (const aiVertexWeight& each : std::span(bone->mWeights, bone->mNumWeights)) {
        if (each.mVertexId < joined.parts[p]->mNumVertices)
          weights.add(layout.vertex_of[joined.first_vertices[p] + each.mVertexId], joint, each.mWeight);
      }
    }
  }
  if (!result.joints.empty()) result.weights = weights.finish(name, file.notes);
}

void read_morphs(const AssimpFile& file, const Joined& joined, const Layout& layout, RawScene::Mesh& result) {
  UniqueNames names;
  for (unsigned m = 0; m < joined.parts[0]->mNumAnimMeshes; ++m) {
    std::vector<Vec3> offsets(layout.positions.size(), Vec3(0));
    for (int p = 0; p < count(joined.parts); ++p) {
      const aiMesh& part = *joined.parts[p];
      if (m >= part.mNumAnimMeshes || !part.mAnimMeshes[m]->HasPositions()) continue;
      for (unsigned v = 0; v < std::min(part.mNumVertices, part.mAnimMeshes[m]->mNumVertices); ++v) {
        const int vertex = layout.vertex_of[joined.first_vertices[p] + v];
        const Vec3 offset = to_vec3(part.mAnimMeshes[m]->mVertices[v] - part.mVertices[v]);
        if (vertex >= 0 && is_finite(offset)) offsets[vertex] = offset;
      }
    }
    const aiAnimMesh& first = *joined.parts[0]->mAnimMeshes[m];
    const std::string name = morph_name(first.mName.C_Str(), static_cast<int>(m));
    result.morphs.push_back({names.claim(name), Morph{target_between(std::vector(offsets.size(), Vec3(0)), offsets)}});
    result.morph_weights.push_back(file.gltf ? first.mWeight : 0);  // elsewhere, Assimp says 1 whatever the default
  }
}

}  // namespace

RawScene::Mesh read_mesh(const AssimpFile& file, const aiNode& node, const std::vector<Material>& materials,
                         std::span<const int> file_corners) {
  RawScene::Mesh result;
  const Joined joined = join_parts(file, node);
  if (joined.mesh.polygon_count() == 0) return result;
  const Layout layout = choose_layout(file, joined, file_corners);
  result.mesh = lay_out(joined, layout);
  for (const aiMesh* part : joined.parts) {
    result.materials.push_back(part->mMaterialIndex < materials.size() ? materials[part->mMaterialIndex] : Material());
  }
  read_skin(file, node.mName.C_Str(), joined, layout, result);
  read_morphs(file, joined, layout, result);
  return result;
}

}  // namespace pinion
