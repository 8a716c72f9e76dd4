#include "rig/wing/hollows.h"

#include "core/parallel.h"
#include "rig/wing/flank.h"
#include "rig/wing/fold.h"

namespace pinion {
namespace {

// Of what the flank does: how far the sides of the rump yield to a folded wing, unless they were modelled under one.
constexpr float kRumpYield = 0.3F;

// `depth` is in the wing's length.
Flank::Hollow hollow_for(const WingAnatomy::Wing& wing, float depth, const Settings& settings) {
  const Arm& arm = wing.arm;
  const float length = wing.full_length(settings);
  return {arm.joints[0].z + kWristAhead * length, length - distance(arm.joints[0], arm.joints[2]), depth * length};
}

}  // namespace

void hollow_flanks(WingAnatomy& anatomy, const Settings& settings) {
  const float depth = settings.number("wing.hollow");
  if (depth == 0) return;
  const Flank flank(anatomy, anatomy.positions());
  for (const WingAnatomy::Wing& wing : anatomy.wings) {
    const Flank::Hollow hollow = hollow_for(wing, depth, settings);
    parallel_each(count(anatomy.flesh), kVerticesInTask, [&](int v) {
      WingAnatomy::SkinVertex& flesh = anatomy.flesh[v];
      if (flesh.leg || wing.sided(flesh.position).x < 0) return;
      // A wing that stands off the trunk may have been bound to the neck.
      flesh.put_away = flank.standing_off(flesh.position, hollow);
      flesh.trunk = flesh.trunk || flesh.put_away > 0;
      if (flesh.trunk) flesh.sinks = flank.smoothed(flesh.position, hollow) - flesh.position;
    });
  }
}

void press_flanks(WingAnatomy& anatomy, std::span<const Vec3> positions, const Settings& settings) {
  const float depth = settings.number("wing.fold.press");
  if (depth == 0) return;
  const Flank flank(anatomy, positions);
  const float rump_yield = anatomy.tail.is_closed ? 0 : kRumpYield;
  // The rump keeps its height, to carry the tail's fan.
  const auto ahead_of_tail = [&](Vec3 place, float hollow_length) {
    return anatomy.tail.part == nullptr
               ? 1
               : smoothstep(0.F, 0.15F * hollow_length, place.z - anatomy.tail.root.translation.z);
  };
  for (const WingAnatomy::Wing& wing : anatomy.wings) {
    const Flank::Hollow hollow = hollow_for(wing, depth, settings);
    parallel_each(count(positions), kVerticesInTask, [&](int v) {
      WingAnatomy::SkinVertex& flesh = anatomy.flesh[v];
      if (flesh.trunk && wing.sided(positions[v]).x >= 0)
        flesh.yields = (flank.pressed(positions[v], hollow) - positions[v]) * (1 - flesh.wing_weight) *
                       mix(Vec3(rump_yield, 0, 0), Vec3(1), ahead_of_tail(positions[v], hollow.length));
    });
  }
}

}  // namespace pinion
