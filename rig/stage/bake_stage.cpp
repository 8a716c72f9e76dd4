#include "rig/stage/bake_stage.h"

#include "core/parallel.h"
#include "rig/framework/bake/targets.h"
#include "rig/framework/document/names.h"
#include "rig/stage/stage.h"

namespace pinion {
namespace {

// A track that never leaves the stored value is dropped, unless another clip moves it.
template <class Value>
void drop_if_still(const std::vector<BakedScene::Track<Value>*>& tracks, const Value& stored) {
  const auto is_still = [&](const auto* track) {
    return std::ranges::count(track->values, stored) == count(track->values);
  };
  if (!std::ranges::all_of(tracks, is_still)) return;
  for (BakedScene::Track<Value>* track : tracks) *track = {};
}

void add_stage_keys(const Stand& stand, const Scene& scene, const std::vector<const Playback*>& playbacks,
                    BakedScene& baked) {
  const auto* camera = dynamic_cast<const StageCamera*>(&stand);
  const bool is_camera = camera != nullptr;
  std::vector<BakedScene::Track<Vec3>*> places;
  std::vector<BakedScene::Track<Quat>*> turns;
  std::vector<BakedScene::Track<float>*> focal_lengths;
  for (int c = 0; c < count(playbacks); ++c) {
    const std::vector<float> times = frame_times(playbacks[c]->clip().seconds, baked.frames_per_second);
    std::vector<Lens> lenses(times.size());
    parallel_ranges(count(times), 4, [&](int begin, int end) {
      for (int f = begin; f < end; ++f) {
        const Pose pose = playbacks[c]->pose_at(times[f]);
        lenses[f] = is_camera ? lens_at(*camera, scene, pose)
                              : Lens{light_at(dynamic_cast<const StageLight&>(stand), scene, pose).aim};
      }
    });
    BakedScene::NodeTracks& tracks = baked.clips[c].nodes.emplace_back();
    tracks.translation.times = tracks.rotation.times = times;
    places.push_back(&tracks.translation);
    turns.push_back(&tracks.rotation);
    if (is_camera) focal_lengths.push_back(&baked.clips[c].focal_lengths.emplace_back(times));
    for (const Lens& lens : lenses) {
      const bool flips = !turns[c]->values.empty() && dot(turns[c]->values.back(), lens.aim.rotation) < 0;
      places[c]->values.push_back(lens.aim.place);
      turns[c]->values.push_back(flips ? -lens.aim.rotation : lens.aim.rotation);
      if (is_camera) focal_lengths[c]->values.push_back(lens.focal_millimetres);
    }
  }
  drop_if_still(places, baked.nodes.back().local.translation);
  drop_if_still(turns, baked.nodes.back().local.rotation);
  if (is_camera) drop_if_still(focal_lengths, baked.cameras.back().focal_millimetres);
}

}  // namespace

void bake_stage(const BakeStep& step) {
  const Document& document = step.document;
  const Scene& scene = step.scene;
  const Pose& stored = step.stored_pose;
  BakedScene& baked = step.baked;
  Notes& notes = step.notes;
  // Instances may have dropped clips, and a target may have renamed the others.
  std::vector<const Playback*> playbacks;
  playbacks.reserve(baked.clips.size());
  for (const BakedScene::Clip& clip : baked.clips) playbacks.push_back(&step.clips[clip.source]);
  UniqueNames names;
  for (const BakedScene::Node& node : baked.nodes) names.claim(node.name);
  for (const Stand* stand : document.setup.features.all<Stand>()) {
    if (contains(document.hidden, stand_id(stand->id))) continue;
    const auto* camera = dynamic_cast<const StageCamera*>(stand);
    Aim aim;
    if (camera != nullptr) {
      const Lens lens = lens_at(*camera, scene, stored);
      aim = lens.aim;
      baked.cameras.push_back({count(baked.nodes), lens.focal_millimetres, lens.focus_distance});
    } else {
      const Light light = light_at(dynamic_cast<const StageLight&>(*stand), scene, stored);
      if (light.kind == LightKind::sky || light.role == LightRole::shadow_only) {
        notes.push_back(fmt::format("the light '{}' is left out: no format has its kind", stand->name));
        continue;
      }
      // An intensity of 1 shows white as white, which takes pi lux at the target.
      const bool is_sun = light.kind == LightKind::sun;
      aim = light.aim;
      baked.lamps.push_back({count(baked.nodes),
                             is_sun                          ? "directional"
                             : light.kind == LightKind::spot ? "spot"
                                                             : "point",
                             light.colour, kPi * light.intensity * (is_sun ? 1 : square(aim.distance)),
                             light.half_cone * (1 - light.edge), light.half_cone});
    }
    baked.nodes.push_back({.name = names.claim(target_of(document).allowed_name(stand->name)),
                           .local = {aim.place, aim.rotation},
                           .aims = true});
    add_stage_keys(*stand, scene, playbacks, baked);
    if (camera != nullptr && !playbacks.empty() && !baked.clips[0].focal_lengths.back().times.empty())
      notes.push_back(fmt::format("the camera '{}' zooms, which FBX holds and glTF does not", stand->name));
  }
}

}  // namespace pinion
