#include "rig/framework/authoring/model_edits.h"

#include "core/schedule/evaluate.h"
#include "rig/framework/authoring/pose_edits.h"
#include "rig/framework/bake/targets.h"
#include "rig/framework/document/creatures.h"
#include "rig/framework/document/names.h"
#include "rig/framework/document/unscaler.h"
#include "rig/framework/scene/build.h"

namespace pinion {
namespace {

Vec3 axis_numbered(int number) { return Mat3(1)[number / 2] * (number % 2 == 0 ? 1.F : -1.F); }

// For each of the scene's nodes, the take's node that it was exported as, for any target; -1 for none.
std::vector<int> namesakes(const Document& document, const Scene& scene, const Scene& take, const Id& creature) {
  const Ownership ownership(document.setup);
  std::map<std::string, int> by_name;
  for (int n = 0; n < count(take.nodes); ++n) by_name[take.nodes[n].name] = n;
  std::vector<int> sources(scene.nodes.size(), -1);
  for (int n = 0; n < count(sources); ++n) {
    if (!creature.empty() && ownership.creature_of(scene.nodes[n].id) != creature) continue;
    // A second creature's names were given numbers, which a take of it alone does not have.
    const std::string& own = scene.nodes[n].name;
    const std::string name = creature.empty() || by_name.contains(own) ? own : without_number(own);
    for (const Target& target : export_targets()) {
      const auto found = by_name.find(target.allowed_name(name));
      if (sources[n] < 0 && found != by_name.end() &&
          (scene.nodes[n].kind == NodeKind::joint || is_unscaler(scene.nodes[n].id)) && !scene.nodes[n].feather)
        sources[n] = found->second;
    }
  }
  return sources;
}

// A target may have turned the joints' axes. That shows as a skeleton that rests in the same places.
bool rests_alike(const Scene& scene, const Scene& take, const std::vector<int>& sources) {
  for (int n = 0; n < count(sources); ++n) {
    const bool is_root = scene.rig().nodes[n].parent < 0 || sources[scene.rig().nodes[n].parent] < 0;
    if (sources[n] >= 0 && !is_root &&
        distance(scene.rest_worlds[n][3], take.rest_worlds[sources[n]][3]) > 1e-4F * scene.size())
      return false;
  }
  return true;
}

Curves curves_of_take(const Scene& scene, const Scene& take, const Playback& playback, const std::vector<int>& sources,
                      float rate) {
  const std::vector<float> times = frame_times(playback.clip().seconds, rate);
  const bool by_change = rests_alike(scene, take, sources);
  std::vector<std::vector<Transform>> changes(sources.size());
  std::vector<Mat4> worlds(sources.size());
  for (const float seconds : times) {
    const Pose pose = playback.pose_at(seconds);
    for (int n = 0; n < count(sources); ++n) {
      const int parent = scene.rig().nodes[n].parent, source = sources[n];
      const Mat4 above = parent < 0 ? Mat4(1) : worlds[parent];
      const Transform& rest = scene.instance.identity.rest[n];
      worlds[n] = source < 0  ? above * to_matrix(rest)
                  : by_change ? pose.world[source] * inverse_affine(take.rest_worlds[source]) * scene.rest_worlds[n]
                              : pose.world[source];
      if (source >= 0) changes[n].push_back(change_between(rest, decompose(inverse_affine(above) * worlds[n])));
    }
  }
  Curves curves;
  for (int n = 0; n < count(sources); ++n) {
    // Twist joints work out their own turn.
    const auto twists = [&](const ConstraintItem& item) {
      return item.kind == ConstraintKind::twist && item.nodes[0] == scene.nodes[n].id;
    };
    if (sources[n] < 0 || std::ranges::any_of(scene.constraints, twists)) continue;
    key_changes(scene.nodes[n], times, changes[n], curves);
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<Key> keys(times.size());
      for (int f = 0; f < count(times); ++f) keys[f] = {times[f], changes[n][f].scale[axis], Interpolation::linear};
      if (std::ranges::any_of(keys, [](const Key& key) { return std::abs(key.value - 1) > 1e-5F; }))
        curves[{scene.nodes[n].id, kNodeChannelNames[kScale + axis]}] = Curve(keys);
    }
  }
  for (const Limb& limb : scene.limbs)
    curves[scene.channels[limb.blend_channel].key] = Curve({{0, 0, Interpolation::stepped}});
  for (const auto& [key, curve] : *playback.clip().curves) {
    const MeshItem* mesh = take.mesh(key.item) < 0 ? nullptr : find_by_name(scene.meshes, take.name_of(key.item));
    if (mesh != nullptr) curves[{mesh->id, key.channel}] = curve;
  }
  return curves;
}

}  // namespace

void correct_model(Document& document, const Correction& correction) {
  const float scale = correction.scale;
  if (!(scale > 1e-6F && scale < 1e6F)) throw Error("a model's scale must be above 0, not {}", scale);
  if (correction.up / 2 == correction.facing / 2)
    throw Error("a model cannot face {} when {} is up", kAxisNames[correction.facing], kAxisNames[correction.up]);
  if (!document.setup.features.empty() || !document.setup.constraints.empty())
    throw Error("size and facing must be corrected before the model is rigged");
  const Quat turn = conjugate(look_along(axis_numbered(correction.facing), axis_numbered(correction.up)));
  const Mat4 scaling = to_matrix({.scale = Vec3(scale)}), whole = to_matrix({.rotation = turn, .scale = Vec3(scale)});
  const auto correct = [&](auto& node) {
    node.rest.translation *= scale;
    if (node.parent.empty()) {
      node.rest.translation = turn * node.rest.translation;
      node.rest.rotation = turn * node.rest.rotation;
    }
  };
  std::ranges::for_each(document.setup.nodes.edit(), correct);
  std::ranges::for_each(document.origin.edit().nodes, correct);
  for (MeshItem& mesh : document.setup.meshes) {
    const Mat4& matrix = mesh.skin.empty() ? scaling : whole;
    transform_mesh(mesh.mesh.edit(), matrix);
    for (MorphItem& morph : mesh.morphs) transform_morph(morph.targets.edit(), matrix);
    for (Mat4& inverse_bind : mesh.skin.inverse_binds) inverse_bind = scaling * inverse_bind * inverse_affine(whole);
  }
  for (Clip& clip : document.clips) scale_travel(clip, scale);
}

std::vector<std::string> load_takes(Document& document, const Scene& scene, const Document& model,
                                    const std::string& name, const Id& creature) {
  const auto take = build(model);
  const std::vector<int> sources = namesakes(document, scene, *take, creature);
  if (std::ranges::count(sources, -1) == count(sources))
    throw Error("{}: none of its joints has the name of one of the creature's; retarget it instead", name);
  std::vector<std::string> loaded;
  for (const Clip& clip : all_clips(model, *take)) {
    Clip revised{clip.name, clip.seconds, clip.loops,
                 curves_of_take(scene, *take, Playback(model, *take, clip), sources,
                                Settings(document.settings).number("export.fps"))};
    const std::string own = shown_name(document, scene, creature, clip.name);
    const std::vector<Clip> clips = all_clips(document, scene);
    const Clip* old = find_by_name(clips, own);
    // A generated clip keeps its name, and another creature keeps its clip.
    const bool replaces = old != nullptr && old->generated.empty() &&
                          (creature.empty() || old->creature.empty() || old->creature == creature);
    loaded.push_back(replaces ? own : add_clip(document, scene, clip.name, "", creature));
    Clip& record = editable_clip(document, scene, loaded.back());
    revised.name = record.name;
    revised.creature = record.creature;
    if (replaces) revised.loops = record.loops;
    record = std::move(revised);
  }
  if (loaded.empty()) throw Error("{}: it holds no clip", name);
  return loaded;
}

}  // namespace pinion
