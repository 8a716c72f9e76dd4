#include "io/export/anchor_files.h"

#include <nlohmann/json.hpp>

#include "resources/resources.h"
#include "rig/coat/coat.h"

namespace pinion {

void write_anchors(const Document& document, const Scene& scene, const FilePath& path) {
  using Json = nlohmann::ordered_json;
  if (extension_of(path) != ".json")
    throw Error("{}: cannot be written: the anchors' name must end in .json", path.string());
  Pose pose = Playback(document, scene).pose_at(0);
  const std::vector<DeformedMesh> meshes = deform_all(scene, pose);
  const auto listed = [](Vec3 vector) { return Json{vector.x, vector.y, vector.z}; };
  Json anchors = Json::array();
  for (const auto& coat : scene.products.all<Coat>()) {
    for (const Coat::Patch& patch : coat->patches) {
      const int mesh = scene.mesh(patch.skin);
      for (int f = 0; f < count(patch.feathers) && coat->has_a_joint_each(); ++f) {
        const auto [corners, shares] = patch.frames.place(f);
        Json& anchor = anchors.emplace_back(
            Json{{"joint", fmt::format("{}_{}_1", coat->name, Coat::role(patch.feathers[f].number))},
                 {"mesh", scene.meshes[mesh].name},
                 {"vertices", corners},
                 {"weights", listed(shares)}});
        for (const int v : corners) anchor["positions"].push_back(listed(meshes[mesh].positions[v]));
      }
    }
  }
  if (anchors.empty())
    throw Error("{}: there are no anchors to write: that needs a coat with coat.export=joints", path.string());
  OutputFiles files;
  files.add(path, Json{{"format", "Pinion anchors"}, {"version", 1}, {"anchors", anchors}}.dump(
                      -1, ' ', false, Json::error_handler_t::replace));
  for (const std::string program : {"blender", "maya"})
    files.add(path.parent_path() / (path.stem().string() + "_" + program + ".py"),
              resources().at("scripts/anchors_" + program + ".py"));
  files.commit();
}

}  // namespace pinion
