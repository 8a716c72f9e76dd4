#include "core/operations/drivers.h"

#include "core/schedule/evaluate.h"

namespace pinion {
namespace {

Transform change_of(const Evaluation& now, int node) {
  return change_between(now.identity.rest[node], now.pose.local[node]);
}

}  // namespace

Dependencies DrivenKey::dependencies(const Rig& /*rig*/) const {
  Dependencies uses{.reads_channels = {driver_channel}, .writes_channels = {driven_channel}};
  if (solved_node >= 0) uses.reads_locals = {solved_node};
  return uses;
}

void DrivenKey::run(const Evaluation& now) const {
  float driver = now.pose.channels[driver_channel];
  if (solved_node >= 0) {
    const RigNode& node = now.rig.nodes[solved_node];
    driver = values_for(change_of(now, solved_node), node.order,
                        std::span(now.pose.channels).subspan(node.first_channel))[driver_channel - node.first_channel];
  }
  const RigChannel& limits = now.rig.channels[driven_channel];
  float& driven = now.pose.channels[driven_channel];
  driven = std::clamp(driven + curve.at(driver), limits.low, limits.high);
}

Dependencies FkControl::dependencies(const Rig& /*rig*/) const {
  return {.reads_locals = {control}, .writes_locals = {joint, offset}};
}

void FkControl::run(const Evaluation& now) const {
  std::vector<Transform>& local = now.pose.local;
  local[offset] = offset_by(local[joint], change_of(now, offset));
  local[joint] = offset_by(local[offset], local[control]);
}

Dependencies TwistShare::dependencies(const Rig& /*rig*/) const {
  return {.reads_locals = {source}, .writes_locals = {joint}};
}

void TwistShare::run(const Evaluation& now) const {
  now.pose.local[joint].rotation *= angleAxis(share * twist_about(change_of(now, source).rotation, axis_in_source), kZ);
}

}  // namespace pinion
