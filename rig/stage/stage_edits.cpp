#include "rig/stage/stage_edits.h"

#include "core/image.h"
#include "rig/common/anatomy/body.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/framework/document/names.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/playback.h"
#include "rig/stage/stage.h"

namespace pinion {
namespace {

template <class Items>
const auto& listed_by_name(const Items& items, const std::string& name, const std::string& noun) {
  if (const auto* found = find_by_name(items, name)) return *found;
  std::string known;
  for (const auto& item : items) known += (known.empty() ? "; there is " : ", ") + item.name;
  throw Error("there is no {} '{}'{}", noun, name, known);
}

template <class Item>
void put_by_name(std::vector<Item>& items, const Item& item, const char* noun) {
  if (item.name.empty()) throw Error("a {} needs a name", noun);
  Item* earlier = find_by_name(items, item.name);
  (earlier != nullptr ? *earlier : items.emplace_back()) = item;
}

// In the still pose.
std::vector<Box> boxes_of_skins(const Document& document, const Scene& scene) {
  Pose pose = Playback(document, scene).pose_at(0);
  const std::vector<DeformedMesh> meshes = deform_all(scene, pose);
  std::vector<Box> boxes;
  for (int m = 0; m < count(meshes); ++m) {
    if (!scene.meshes[m].skin.empty()) boxes.push_back(bounds_of(meshes[m].positions));
  }
  return boxes;
}

}  // namespace

Id add_to_stage(Document& document, const Scene& scene, const Stand& like) {
  // From the middle of the scene, in its sizes: a camera is in front and to the left, and a light above and to the
  // right.
  const Vec3 camera_aside(1, 0.6F, 1.6F);
  const Vec3 light_aside(-0.7F, 1.3F, 0.9F);
  UniqueNames names;
  for (const Feature& feature : document.setup.features) names.claim(feature.name);
  const std::string kind = like.kind().name;
  Stand& stand = document.setup.features.add(like);
  stand.id = document.new_id(kind);
  stand.name = names.claim(like.name.empty() ? kind : like.name);
  const auto numbers = [](Vec3 place) { return Numbers{place.x, place.y, place.z}; };
  const Vec3 aside = dynamic_cast<const StageCamera*>(&like) != nullptr ? camera_aside : light_aside;
  stand.settings.try_emplace(kind + ".target", numbers(scene.bounds.centre()));
  stand.settings.try_emplace(kind + ".place", numbers(scene.bounds.centre() + aside * scene.size()));
  return stand.id;
}

const StageCamera& camera_named(const Document& document, const std::string& name) {
  std::vector<StageCamera> cameras;
  for (const StageCamera* camera : document.setup.features.all<StageCamera>()) cameras.push_back(*camera);
  return document.setup.features.at<StageCamera>(listed_by_name(cameras, name, "camera").id);
}

Vec3 offset_to_stand_clear(const Document& document, const Scene& scene, const Document& model) {
  constexpr float kRoom = 0.1F;  // between two creatures, of the newcomer's size
  const auto is_rigged = [&](const MeshItem& mesh) { return !mesh.skin.empty(); };
  if (model.setup.features.all<Body>().empty() || !std::ranges::all_of(model.setup.meshes, is_rigged)) return Vec3(0);
  const std::vector<Box> others = boxes_of_skins(document, scene);
  Box own;
  for (const Box& box : others.empty() ? others : boxes_of_skins(model, *build(model))) {
    own.add(box.low);
    own.add(box.high);
  }
  const auto meets = [&](const Box& box) {
    return all(lessThan(box.low, own.high)) && all(lessThan(own.low, box.high));
  };
  if (std::ranges::none_of(others, meets)) return Vec3(0);
  const float edge = std::ranges::max(others, {}, [](const Box& box) { return box.high.x; }).high.x;
  return kX * (edge + kRoom * own.diagonal() - own.low.x);
}

void add_prop(Document& document, const Document& model, Vec3 offset) {
  Document moved = model;
  const auto shift = [&](const Id& node, Vec3 by) {
    for (int axis = 0; axis < 3 && by != Vec3(0); ++axis) moved.values[{node, kNodeChannelNames[axis]}] += by[axis];
  };
  const std::vector<const Body*> bodies = model.setup.features.all<Body>();
  for (const Body* body : bodies) shift(root_control_id(*body), conjugate(body->frame.rotation) * offset);
  if (bodies.empty() && offset != Vec3(0)) {
    // Above all its nodes, so that its clips cannot take it back.
    const Id group = moved.new_id("place");
    for (Node& node : moved.setup.nodes.edit()) node.parent = node.parent.empty() ? group : node.parent;
    moved.setup.nodes.edit().push_back({group, "place"});
    shift(group, offset);
  }
  add_model(document, moved);
}

void set_shot(Document& document, const Scene& scene, const Shot& shot) {
  if (shot.first_frame < 0 || shot.last_frame < shot.first_frame || shot.last_frame > kLatestFrame)
    throw Error("the shot '{}' cannot run from frame {} to {}", shot.name, shot.first_frame, shot.last_frame);
  if (document.setup.features.find<StageCamera>(shot.camera) == nullptr)
    throw Error("the shot '{}' has no camera; add one first", shot.name);
  for (const std::string& clip : shot.clips) clip_named(document, scene, clip);
  put_by_name(document.film.shots, shot, "shot");
}

void set_layer(Document& document, const RenderLayer& layer) { put_by_name(document.film.layers, layer, "layer"); }

const Shot& shot_named(const Document& document, const std::string& name) {
  return listed_by_name(document.film.shots, name, "shot");
}

RenderLayer layer_named(const Document& document, const std::string& name) {
  return name.empty() ? RenderLayer() : listed_by_name(document.film.layers, name, "layer");
}

std::vector<CompositeStep> plain_composite() {
  using enum CompositeStep::Kind;
  return {{over, "", Pass::colour}, {multiply, "", Pass::shadow}, {multiply, "", Pass::ao}, {add, "", Pass::fur}};
}

Image checked_image(const std::string& name, std::string bytes) {
  const Pixels pixels = decode_image(bytes, name);
  const bool is_kept = is_png(bytes) || is_jpeg(bytes);
  return {name.substr(name.find_last_of("/\\") + 1), is_kept ? std::move(bytes) : encode_png(pixels)};
}

void change_materials(Document& document, const std::vector<Id>& meshes, const std::function<void(Material&)>& change) {
  for (MeshItem& mesh : document.setup.meshes) {
    if (!contains(meshes, mesh.id)) continue;
    if (mesh.materials.empty()) mesh.materials.emplace_back();
    std::ranges::for_each(mesh.materials, change);
  }
}

Image normals_from_bumps(const Image& bumps) {
  const Pixels heights = decode_image(*bumps.bytes, bumps.name);
  const int width = heights.width, rows = heights.height;
  const auto height = [&](int x, int y) {
    return static_cast<float>(heights.rgba[4 * ((y + rows) % rows * width + (x + width) % width) + 1]) * 0.01F *
           static_cast<float>(width) / 255;
  };
  Pixels normals = heights;
  for (int i = 0; i < width * rows; ++i) {
    const int x = i % width, y = i / width;
    const Vec3 normal = normalize(Vec3(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2));
    for (int k = 0; k < 4; ++k)
      normals.rgba[4 * i + k] = k == 3 ? 255 : static_cast<std::uint8_t>(std::lround(127.5F * (normal[k] + 1)));
  }
  return {bumps.name + "_normals", encode_png(normals)};
}

}  // namespace pinion
