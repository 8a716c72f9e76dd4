#include "rig/gait/ground_faults.h"

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/playback.h"
#include "rig/gait/gait_feature.h"

namespace pinion {
namespace {

struct CheckedBone {
  int start;
  int end;
  bool touches;  // its end belongs on the ground
};

std::vector<CheckedBone> checked_bones(const Body& body, const Scene& scene) {
  std::vector<CheckedBone> bones;
  for (const Part& part : body.parts) {
    const bool is_leg = contains(walking_legs(body), &part);
    for (int g = 0; g + 1 < count(part.guides) && (is_leg || part.kind <= PartKind::tail); ++g) {
      const int tip = is_leg && g + 2 == count(part.guides) ? scene.node(tip_id(body, part)) : -1;
      bones.push_back(
          {scene.node(joint_id(body, part, g)), tip >= 0 ? tip : scene.node(joint_id(body, part, g + 1)), is_leg});
    }
  }
  return bones;
}

// Less than this share of a leg is a foot's own contact.
constexpr float kTouchingDepth = 0.01F;

bool passes_through(const Ground& ground, Vec3 start, Vec3 end, float allowed) {
  const std::optional<Spot> hit = ground.between(start, end);
  if (!hit) return false;
  const std::optional<Spot> back = ground.between(end, start);
  const auto is_shallow = [&](Vec3 place) { return ground.nearest(place, allowed).has_value(); };
  // A bone that goes in and comes out again is as deep as its buried middle.
  if (back && distance(back->position, hit->position) > allowed)
    return !is_shallow((hit->position + back->position) / 2.F);
  return !is_shallow(end) && !is_shallow(start);
}

}  // namespace

void check_walks(const Document& document, const Scene& scene, std::vector<Finding>& findings) {
  for (const auto& plan : scene.products.all<PlannedWalk>()) {
    const Feature& gait = document.setup.features.at(plan->feature);
    if (!plan->refusal.empty()) findings.push_back({"path", gait.name, plan->refusal});
    for (const Marker& trouble : plan->troubles) findings.push_back({"path", gait.name, trouble.message});

    std::vector<CheckedBone> bones = checked_bones(document.setup.features.at<Body>(gait.input), scene);
    const Id control = gait_control_id(gait.id);
    Pose pose;
    for (const Clip& clip : all_clips(document, scene)) {
      if (!clip.curves->contains({control, "walk"}) || clip.curves->contains({control, "cycle"})) continue;
      const Playback playback(document, scene, clip);
      for (const float seconds : frame_times(clip.seconds, Settings(document.settings).number("export.fps"))) {
        playback.pose_at(seconds, pose);
        // Each bone is named once, at the first moment that shows it.
        std::erase_if(bones, [&](const CheckedBone& bone) {
          const float allowed = (bone.touches ? kTouchingDepth : 1e-4F) * plan->walker.leg_length;
          if (!passes_through(*plan->ground, origin_of(pose.world[bone.start]), origin_of(pose.world[bone.end]),
                              allowed))
            return false;
          findings.push_back({"through_ground", scene.nodes[bone.start].name,
                              fmt::format("passes through the terrain in '{}' at {:.2f} s", clip.name, seconds)});
          return true;
        });
      }
    }
  }
}

}  // namespace pinion
