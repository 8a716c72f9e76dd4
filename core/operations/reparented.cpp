#include "core/operations/reparented.h"

#include "core/schedule/evaluate.h"

namespace pinion {
namespace {

Transform keyed_change(const Evaluation& now, int node) {
  const RigNode& own = now.rig.nodes[node];
  return change_from(std::span(now.pose.channels).subspan(own.first_channel), own.order);
}

Mat4 keyed_matrix(const Evaluation& now, std::span<const Reparented::Link> links) {
  Mat4 matrix(1);
  for (const auto& [node, rest] : links) matrix *= to_matrix(offset_by(rest, keyed_change(now, node)));
  return matrix;
}

}  // namespace

Dependencies Reparented::dependencies(const Rig& rig) const {
  Dependencies uses{.writes_locals = {node}};
  for (const std::vector<Link>* links : {&to_node, &to_parent}) {
    for (const Link& link : *links) {
      for (int k = 0; k < kNodeChannels; ++k) uses.reads_channels.push_back(rig.nodes[link.node].first_channel + k);
    }
  }
  return uses;
}

void Reparented::run(const Evaluation& now) const {
  const Transform keyed = decompose(inverse_affine(keyed_matrix(now, to_parent)) * keyed_matrix(now, to_node));
  // What an earlier operation has added, such as a walk's sway, stays on top.
  const Transform added =
      change_between(offset_by(now.identity.rest[node], keyed_change(now, node)), now.pose.local[node]);
  now.pose.local[node] = offset_by(keyed, added);
}

}  // namespace pinion
