#include "io/import/import_model.h"

#include <assimp/config.h>

#include <assimp/Importer.hpp>

#include "io/import/assimp_parts.h"
#include "io/import/source_polygons.h"

namespace pinion {
namespace {

constexpr int kDeepestNesting = 1000;

double fbx_setting(const fbx::Record& file, std::string_view name, double otherwise) {
  for (const fbx::Record& property : file.child("GlobalSettings").child("Properties70").children) {
    if (property.text(0) == name && !property.numbers().empty()) return property.numbers().front();
  }
  return otherwise;
}

Transform fbx_to_metres_y_up(const fbx::Record& file) {
  Mat3 rows(0);
  for (int axis = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    rows[axis][static_cast<int>(std::clamp(fbx_setting(file, name, axis), 0.0, 2.0))] =
        fbx_setting(file, name + "Sign", 1) < 0 ? -1 : 1;
    ++axis;
  }
  const auto metres = static_cast<float>(fbx_setting(file, "UnitScaleFactor", 1) / 100);
  return {.rotation = rotation_of(Mat4(transpose(rows))), .scale = Vec3(metres)};
}

void add_nodes(const aiNode& node, int parent, int depth, RawScene& raw, std::vector<const aiNode*>& sources) {
  if (depth > kDeepestNesting) throw Error("its nodes are nested more than {} deep", kDeepestNesting);
  const int index = count(raw.nodes);
  raw.nodes.push_back({node.mName.C_Str(), parent, decompose(to_mat4(node.mTransformation))});
  sources.push_back(&node);
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    add_nodes(*child, index, depth + 1, raw, sources);
}

void mark_joints(const fbx::Record& fbx_file, const AssimpFile& file, RawScene& raw) {
  for (const fbx::Record& object : fbx_file.child("Objects").children) {
    if (object.name != "Model" || object.text(2) != "LimbNode") continue;
    std::string name = object.text(1).c_str();  // NOLINT(readability-redundant-string-cstr): the class follows a NUL
    if (name.starts_with("Model::")) name.erase(0, 7);
    if (const int node = file.node_named(name); node >= 0) raw.nodes[node].joint = true;
  }
  std::vector<bool> carries(raw.nodes.size());
  for (const RawScene::Mesh& mesh : raw.meshes) {
    carries[mesh.node] = true;
    for (const int joint : mesh.joints) raw.nodes[joint].joint = true;
  }
  if (raw.meshes.empty() && std::ranges::none_of(raw.nodes, &RawScene::Node::joint)) {  // a file of motion alone
    for (const RawScene::Clip& clip : raw.clips) {
      for (const RawScene::Track& track : clip.tracks) raw.nodes[track.node].joint = true;
    }
  }
  for (int n = 0; n < count(raw.nodes); ++n) {
    RawScene::Node& node = raw.nodes[n];
    node.joint = node.joint || (node.parent >= 0 && raw.nodes[node.parent].joint && !carries[n]);
  }
}

}  // namespace

Document import_model(const FilePath& path, std::string_view bytes, Notes& notes) {
  const std::string extension = extension_of(path);
  Assimp::Importer importer;
  if (!importer.IsExtensionSupported(extension)) {
    throw Error("'{}' is not a format that Pinion reads; use .pinion, .glb, .gltf, .fbx or .obj", extension);
  }
  fbx::Record fbx_file;
  std::vector<Mesh> source_polygons;
  if (extension == ".fbx") {
    fbx_file = fbx::parse(bytes);
    const std::vector<double> version = fbx_file.child("FBXHeaderExtension").child("FBXVersion").numbers();
    if (!version.empty() && version[0] < 7000)
      throw Error("it is FBX {:.1f}, which is too old; save it as FBX 2011 or later", version[0] / 1000);
    source_polygons = fbx_polygons(fbx_file);
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  if (extension == ".obj") source_polygons.push_back(obj_polygons(bytes));

  // No post-processing: joining vertices merges closed lips, and limiting weights changes them in silence.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path.string(), 0);
  if (scene == nullptr || scene->mRootNode == nullptr)
    throw Error("it is damaged or cut short ({})", importer.GetErrorString());

  AssimpFile file{*scene, path, extension == ".glb" || extension == ".gltf", std::move(source_polygons), {}, notes};
  RawScene raw;
  std::vector<const aiNode*> sources;
  const aiNode& root = *scene->mRootNode;
  if (extension == ".fbx") raw.to_metres_y_up = fbx_to_metres_y_up(fbx_file);
  const bool wrapper = extension == ".fbx" || extension == ".obj" ||
                       (file.gltf && root.mName == aiString("ROOT") && root.mNumChildren > 1);
  if (wrapper && root.mNumMeshes == 0) {
    for (const aiNode* child : std::span(root.mChildren, root.mNumChildren)) add_nodes(*child, -1, 0, raw, sources);
  } else {
    add_nodes(root, -1, 0, raw, sources);
  }
  for (int n = 0; n < count(raw.nodes); ++n) file.nodes_by_name.emplace(raw.nodes[n].name, n);

  const std::vector<Material> materials = read_materials(file);
  for (int n = 0; n < count(sources); ++n) {
    RawScene::Mesh mesh = read_mesh(file, *sources[n], materials);
    mesh.node = n;
    if (mesh.mesh.polygon_count() > 0) raw.meshes.push_back(std::move(mesh));
  }
  raw.clips = file.gltf ? read_gltf_clips(path, bytes, raw) : read_clips(file);
  mark_joints(fbx_file, file, raw);
  return to_document(std::move(raw));
}

}  // namespace pinion
