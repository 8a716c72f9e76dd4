#include "core/operations/limb_ik.h"

namespace pinion {
namespace {

constexpr float kTightestBend = radians(175.F);
constexpr float kStraightBelow = radians(1.F);

// The vector from the chain's first joint to its last, in the first one's parent, with `local_of(i)` for joint i.
template <class LocalOf>
Vec3 span_of(int joints, LocalOf local_of) {
  Vec3 end(0);
  for (int i = joints - 1; i >= 0; --i) {
    const Transform local = local_of(i);
    end = local.rotation * (local.scale * end) + (i > 0 ? local.translation : Vec3(0));
  }
  return end;
}

// Quadratic easing of the distance, from `start` until the limb is straight at 2 × full - start.
struct SoftReach {
  float start;
  float full;

  float eased(float wanted) const {
    if (wanted <= start || full - start < 1e-7F * full) return std::min(wanted, full);
    return full - square(std::max(2 * full - start - wanted, 0.F)) / (4 * (full - start));
  }
  float wanted_for(float reached) const {
    return reached <= start ? reached
                            : 2 * full - start - 2 * std::sqrt(std::max((full - reached) * (full - start), 0.F));
  }
};

SoftReach soft_reach(const LimbIk& ik, const Evaluation& now) {
  float full = 0, rest_full = 0, scale = 1, rest_scale = 1;
  for (int i = 1; i < count(ik.chain); ++i) {
    scale *= std::abs(now.pose.local[ik.chain[i - 1]].scale.z);
    rest_scale *= std::abs(now.identity.rest[ik.chain[i - 1]].scale.z);
    full += scale * length(now.pose.local[ik.chain[i]].translation);
    rest_full += rest_scale * length(now.identity.rest[ik.chain[i]].translation);
  }
  // Easing starts beyond the rest pose, or it would move it.
  const float rest_span = length(span_of(count(ik.chain), [&](int i) { return now.identity.rest[ik.chain[i]]; }));
  return {full * std::clamp(rest_span / std::max(rest_full, 1e-20F), 1 - ik.softness, 1.F), full};
}

// The hinge of interior joint `i`, in its parent's frame, signed so that a positive turn closes it.
Vec3 closing_axis(const LimbIk& ik, int i) { return ik.hinges[i - 1] * ik.senses[i]; }

float bend_of(const LimbIk& ik, std::span<const Transform> locals, int i) {
  const Transform& joint = locals[ik.chain[i]];
  const Vec3 next = joint.rotation * (joint.scale * locals[ik.chain[i + 1]].translation);
  const float bend = signed_angle(joint.translation, next, closing_axis(ik, i));
  return bend < -kPi / 2 ? bend + 2 * kPi : bend;
}

void bend_two_bones(const LimbIk& ik, std::span<Transform> locals, float reach) {
  Transform& knee = locals[ik.chain[1]];
  const glm::dvec3 axis(closing_axis(ik, 1)), upper(knee.translation);
  const glm::dvec3 lower(knee.rotation * (knee.scale * locals[ik.chain[2]].translation));
  const double wanted = reach / std::max(std::abs(locals[ik.chain[0]].scale.z), 1e-12F);
  const double across = dot(upper + lower, axis), a = length(cross(upper, axis)), b = length(cross(lower, axis));
  if (a * b == 0) return;
  const double cosine = (wanted * wanted - across * across - a * a - b * b) / (2 * a * b);
  // A limb that is straight within rounding stays exactly straight.
  const float bend = cosine > 1 - 1e-6 ? 0 : static_cast<float>(std::acos(std::max(cosine, -1.0)));
  knee.rotation = angleAxis(bend - bend_of(ik, locals, 1), Vec3(axis)) * knee.rotation;
}

// One number opens (towards -1) or closes (towards 1) all the joints together; bisection finds the one that reaches.
void bend_many_bones(const LimbIk& ik, const Evaluation& now, float reach) {
  const int joints = count(ik.chain);
  std::vector<Transform>& locals = now.pose.local;
  std::vector<float>& bends = now.pose.scratch.numbers;
  bends.assign(joints, 0);
  float curl = 0;
  for (int i = 1; i + 1 < joints; ++i) {
    bends[i] = bend_of(ik, locals, i);
    curl += ik.senses[i];
  }
  // Joints that all curl one way close into a ring; a zigzag closes flat.
  const float closed = std::min(kTightestBend, 2 * kPi / (std::abs(curl) + 1));
  const auto bent = [&](int i, float amount) {
    Transform local = locals[ik.chain[i]];
    if (i == 0 || i + 1 == joints) return local;
    const float turn = amount < 0 ? amount * bends[i] : amount * std::max(closed - bends[i], 0.F);
    local.rotation = angleAxis(turn, closing_axis(ik, i)) * local.rotation;
    return local;
  };
  const auto reach_at = [&](float amount) { return length(span_of(joints, [&](int i) { return bent(i, amount); })); };
  if (std::abs(reach_at(0) - reach) < 1e-6F * reach) return;
  float open = reach_at(0) < reach ? -1 : 0, shut = open + 1;
  for (int round = 0; round < 22; ++round) {
    const float middle = (open + shut) / 2;
    (reach_at(middle) > reach ? open : shut) = middle;
  }
  for (int i = 1; i + 1 < joints; ++i) locals[ik.chain[i]] = bent(i, (open + shut) / 2);
}

}  // namespace

void LimbIk::set_hinges(std::span<const Mat4> rest_worlds, Vec3 bend_hint) {
  const auto at = [&](int i) { return origin_of(rest_worlds[chain[i]]); };
  const auto turn_at = [&](int i) { return cross(unit_or(at(i) - at(i - 1), kZ), unit_or(at(i + 1) - at(i), kZ)); };
  const int interior = count(chain) - 2;
  const Vec3 line = unit_or(at(interior + 1) - at(0), kZ);
  // The limb's plane holds its line and the joint that stands farthest from that line.
  const int knee = 1 + best_index(interior, [&](int i) { return length(flattened(at(i + 1) - at(0), line)); });
  const bool straight = length(turn_at(knee)) < kStraightBelow;
  Vec3 normal = unit_or(cross(straight ? bend_hint : at(knee) - at(0), line), any_perpendicular(line));
  if (length(turn_at(1)) >= kStraightBelow && dot(turn_at(1), normal) < 0) normal = -normal;
  hinges.clear();
  senses.clear();
  for (int i = 0; i <= interior; ++i) {
    hinges.push_back(conjugate(rotation_of(rest_worlds[chain[i]])) * normal);
    senses.push_back(i > 0 && dot(turn_at(i), normal) < -kStraightBelow ? -1 : 1);
  }
}

Vec3 LimbIk::matching_target(const Evaluation& now) const {
  const Mat4 parent = now.parent_world(chain.front());
  const Vec3 span = span_of(count(chain), [&](int i) { return now.pose.local[chain[i]]; });
  return transform_point(parent, now.pose.local[chain.front()].translation +
                                     unit_or(span, kZ) * soft_reach(*this, now).wanted_for(length(span)));
}

Vec3 LimbIk::matching_pole(std::span<const Mat4> worlds) const {
  const Vec3 root = origin_of(worlds[chain.front()]), end = origin_of(worlds[chain.back()]);
  const Vec3 knee = origin_of(worlds[chain[1]]);
  const Vec3 outward = cross(unit_or(end - root, kZ), rotation_of(worlds[chain.front()]) * hinges.front());
  return (root + end) / 2.F + unit_or(outward, kY) * (0.75F * (distance(root, knee) + distance(knee, end)));
}

Dependencies LimbIk::dependencies(const Rig& rig) const {
  return {.reads_channels = {blend_channel, twist_channel},
          .reads_worlds = {rig.nodes[chain.front()].parent, target, pole},
          .writes_locals = chain};
}

void LimbIk::run(const Evaluation& now) const {
  const float share = blend_channel < 0 ? 1 : saturate(now.pose.channels[blend_channel]);
  if (share == 0) return;
  std::vector<Transform>& locals = now.pose.local;
  std::vector<Quat>& fk = now.pose.scratch.rotations;
  fk.clear();
  for (const int joint : chain) fk.push_back(locals[joint].rotation);

  const Mat4 parent = now.parent_world(chain.front()), to_parent = inverse_affine(parent);
  Transform& root = locals[chain.front()];
  const auto from_root = [&](int node) {
    return transform_point(to_parent, origin_of(now.pose.world[node])) - root.translation;
  };
  const float reach = soft_reach(*this, now).eased(length(from_root(target)));
  count(chain) == 3 ? bend_two_bones(*this, locals, reach) : bend_many_bones(*this, now, reach);

  const Vec3 span = span_of(count(chain), [&](int i) { return locals[chain[i]]; });
  const Vec3 line = unit_or(from_root(target), unit_or(span, kZ));
  root.rotation = rotation_between(span, line) * root.rotation;
  float roll = twist_channel < 0 ? 0 : radians(now.pose.channels[twist_channel]);
  if (pole >= 0) roll += signed_angle(cross(line, root.rotation * hinges.front()), from_root(pole), line);
  root.rotation = angleAxis(roll, line) * root.rotation;

  if (orients_end) {
    Quat above = rotation_of(parent);
    for (int i = 0; i + 1 < count(chain); ++i) above *= locals[chain[i]].rotation;
    locals[chain.back()].rotation = conjugate(above) * rotation_of(now.pose.world[target]);
  }
  for (int i = 0; i < count(chain); ++i)
    locals[chain[i]].rotation = normalize(slerp(fk[i], locals[chain[i]].rotation, share));
}

}  // namespace pinion
