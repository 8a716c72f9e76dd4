#include "rig/gait/riding.h"

#include "rig/cloth/cloth_feature.h"
#include "rig/framework/scene/build.h"

namespace pinion {

struct Riding::Sheet {
  std::shared_ptr<const SimulatedCloth> cloth;
  SurfaceQuery surface;
  std::vector<std::vector<Vec3>> normals;  // for each frame
};

Riding::Riding(const Routed& walker, const Simulation& simulation, std::shared_ptr<const Ground> ground)
    : ground_(std::move(ground)) {
  for (const auto& cloth : simulation.scene.products.all<SimulatedCloth>()) {
    if (!contains(walker.terrain, cloth->mesh)) continue;
    sheets_.push_back(simulation.cache.simulations.get(cloth->feature + "/sheet", cloth, [&] {
      Sheet sheet{cloth, SurfaceQuery({cloth->frames[0], cloth->triangles})};
      for (const std::vector<Vec3>& frame : cloth->frames)
        sheet.normals.push_back(smooth_normals(frame, cloth->triangles));
      return sheet;
    }));
  }
}

Transform Riding::motion_near(Vec3 place, float seconds, float within, float fade) const {
  Transform motion;
  for (const auto& sheet : sheets_) {
    const std::optional<SurfaceHit> hit = sheet->surface.nearest(place, within);
    if (!hit) continue;
    within = hit->distance;
    const SimulatedCloth& cloth = *sheet->cloth;
    const float at = std::clamp(seconds, 0.F, cloth.seconds()) * cloth.frames_per_second;
    const int frame = std::min(static_cast<int>(at), count(cloth.frames) - 2);
    const auto now = [&](const std::vector<std::vector<Vec3>>& frames) {
      return mix(hit->point.interpolate(frames[frame], cloth.triangles),
                 hit->point.interpolate(frames[frame + 1], cloth.triangles), at - static_cast<float>(frame));
    };
    const std::optional<Spot> ground = ground_->nearest(place, within);
    const float fraction = 1 - smoothstep(0.F, fade, ground ? within - distance(ground->position, place) : 0);
    const Quat turn = slerp(
        Quat(1, 0, 0, 0),
        rotation_between(hit->point.interpolate(sheet->normals[0], cloth.triangles), now(sheet->normals)), fraction);
    motion = {mix(hit->position, now(cloth.frames), fraction) - turn * hit->position, turn};
  }
  return motion;
}

Walk::Frame Riding::carried(const Walker& walker, Walk::Frame frame, float seconds) const {
  if (sheets_.empty()) return frame;
  const Transform motion = motion_near(frame.position, seconds, 4 * walker.leg_length, walker.leg_length);
  frame.position = moved_by(motion, frame.position);
  frame.rotation = motion.rotation * frame.rotation;
  return frame;
}

Foot Riding::carried(const Walker& walker, Foot foot, float seconds) const {
  if (sheets_.empty()) return foot;
  const Transform motion = motion_near(foot.tip, seconds, 2 * walker.leg_length, 0.3F * walker.leg_length);
  foot.tip = moved_by(motion, foot.tip);
  foot.ground = moved_by(motion, foot.ground);
  foot.rotation = motion.rotation * foot.rotation;
  return foot;
}

}  // namespace pinion
