#include "io/import/import_model.h"

#include <assimp/config.h>

#include <assimp/MemoryIOWrapper.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <list>

#include "io/import/assimp_parts.h"
#include "io/import/bvh_conventions.h"
#include "io/import/fbx/fbx_parts.h"
#include "io/import/gltf/gltf_file.h"
#include "io/import/source_polygons.h"
#include "io/import/vetting.h"
#include "io/limits.h"

namespace pinion {
namespace {

// Assimp sees the files that are held in memory, the files that vetting allowed, and nothing else.
class OnlyVetted : public Assimp::IOSystem {
 public:
  OnlyVetted(std::map<FilePath, std::string_view> held, std::set<FilePath> others)
      : held_(std::move(held)), others_(std::move(others)) {}

  bool Exists(const char* name) const override {
    const FilePath path = FilePath(name).lexically_normal();
    std::error_code ignored;
    return held_.contains(path) ||
           (others_.contains(path) && is_regular_file(path, ignored) && file_size(path, ignored) > 0);
  }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (!Exists(name)) return nullptr;
    const auto held = held_.find(FilePath(name).lexically_normal());
    const std::string_view bytes =
        held != held_.end() ? held->second : std::string_view(opened_.emplace_back(read_file(name)));
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  std::map<FilePath, std::string_view> held_;
  std::set<FilePath> others_;
  std::list<std::string> opened_;
};

void add_nodes(const aiNode& node, int parent, int depth, RawScene& raw, std::vector<const aiNode*>& sources) {
  limits::require(depth, limits::kNesting + 1, "levels of nesting or more");
  limits::require(count(raw.nodes), limits::kNodes, "nodes or more");
  const int index = count(raw.nodes);
  raw.nodes.push_back({node.mName.C_Str(), parent, decompose(to_mat4(node.mTransformation))});
  sources.push_back(&node);
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    add_nodes(*child, index, depth + 1, raw, sources);
}

}  // namespace

Document import_model(const FilePath& path, std::string_view bytes, Notes& notes) {
  const std::string extension = extension_of(path);
  // A VRM avatar is a GLB by another name.
  if (extension == ".vrm") return import_model(FilePath(path).replace_extension(".glb"), bytes, notes);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  if (extension == ".fbx") return to_document(fbx::read_scene(bytes, path, notes));
  Assimp::Importer importer;
  if (!importer.IsExtensionSupported(extension)) {
    throw Error("'{}' is not a format that Pinion reads; use .pinion, .glb, .gltf, .fbx or .obj", extension);
  }
  Vetted vetted = vet(path, bytes);
  GltfFile gltf{path, vetted.json};
  if (gltf.json) gltf.model = load_gltf(path, std::exchange(vetted.for_tinygltf, {}));
  if (!vetted.changed.empty()) bytes = vetted.changed;
  append(notes, vetted.notes);
  const std::string floats = gltf.json ? gltf_floats(*gltf.model, vetted) : "";
  importer.SetIOHandler(
      new OnlyVetted({{path.lexically_normal(), bytes}, {vetted.floats, floats}}, std::move(vetted.other_files)));
  std::vector<Mesh> source_polygons;
  if (extension == ".obj") source_polygons.push_back(obj_polygons(bytes));

  // No post-processing: joining vertices merges closed lips, and limiting weights changes them in silence.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path.string(), 0);
  if (scene == nullptr || scene->mRootNode == nullptr) throw Error("it cannot be read ({})", importer.GetErrorString());

  AssimpFile file{*scene, path, gltf.json != nullptr, std::move(source_polygons), {}, notes};
  RawScene raw;
  std::vector<const aiNode*> sources;
  const aiNode& root = *scene->mRootNode;
  const bool wrapper = extension == ".obj" || (file.gltf && root.mName == aiString("ROOT") && root.mNumChildren > 1);
  if (wrapper && root.mNumMeshes == 0) {
    for (const aiNode* child : std::span(root.mChildren, root.mNumChildren)) add_nodes(*child, -1, 0, raw, sources);
  } else {
    add_nodes(root, -1, 0, raw, sources);
  }
  for (int n = 0; n < count(raw.nodes); ++n) file.nodes_by_name.emplace(raw.nodes[n].name, n);

  double vertices = 0;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes))
    vertices += file.source_polygons.empty() ? mesh->mNumVertices : 0;
  limits::require(vertices, limits::kVertices, "vertices");
  const std::vector<Material> materials = file.gltf ? std::vector<Material>() : read_materials(file);
  const std::vector<int> nodes = file.gltf ? raw_node_indices(*gltf.model, raw) : std::vector<int>();
  for (int n = 0; n < count(sources); ++n) {
    if (sources[n]->mNumMeshes == 0) continue;
    RawScene::Mesh mesh = read_mesh(file, *sources[n], materials,
                                    file.gltf ? gltf_corner_vertices(gltf, index_of(nodes, n)) : std::vector<int>());
    mesh.node = n;
    if (mesh.mesh.polygon_count() > 0) raw.meshes.push_back(std::move(mesh));
  }
  if (file.gltf) {
    read_gltf_materials(gltf, nodes, raw, notes);
    read_gltf_carried(gltf, nodes, raw, notes);
    raw.clips = read_gltf_clips(gltf, nodes);
  } else {
    raw.clips = read_clips(file);
  }
  if (extension == ".bvh") settle_bvh(raw);
  return to_document(std::move(raw));
}

}  // namespace pinion
