#include "core/operations/leg_solver.h"

namespace pinion {
namespace {

constexpr float kStraightJoint = radians(14.F), kTightestJoint = radians(155.F);

// Turns +X to `line`, and +Y as near to `knee` as that allows.
Quat plane_of(Vec3 line, Vec3 knee) {
  const Vec3 x = unit_or(line, -kY), side = flattened(knee, x);
  const Vec3 y = length_squared(side) > 1e-12F ? normalize(side) : any_perpendicular(x);
  return quat_cast(Mat3(x, y, cross(x, y)));
}

Vec3 turned_in_plane(Vec3 bone, float angle) {
  const float sine = std::sin(angle), cosine = std::cos(angle);
  return {bone.x * cosine - bone.y * sine, bone.x * sine + bone.y * cosine, bone.z};
}

}  // namespace

LegSolver::LegSolver(std::span<const Vec3> points, Vec3 knee, Shape shape)
    : count_(count(points) - 1), to_plane_(conjugate(plane_of(points.back() - points.front(), knee))) {
  float total = 0, curl = 0;
  for (int i = 0; i < count_; ++i) {
    links_[i].bone = to_plane_ * (points[i + 1] - points[i]);
    total += length(links_[i].bone);
  }

  // A stub of a bone, such as a claw, is held in line with the one before it.
  std::array<float, kMostBones> bends{}, senses{};
  bool any_bent = false;
  float next_sense = shape == Shape::zigzag_ending_away ? 1 : -1;
  for (int i = count_ - 1; i > 0; --i) {
    bends[i] = signed_angle(links_[i - 1].bone, links_[i].bone, kZ);
    if (count_ > 2 && length(links_[i].bone) < 0.07F * total) {
      links_[i].open = links_[i].neutral = links_[i].closed = -bends[i];
      continue;
    }
    const bool bent = shape != Shape::arch && std::abs(bends[i]) > kStraightJoint;
    senses[i] = bent ? glm::sign(bends[i]) : next_sense;
    next_sense = shape == Shape::arch ? -1 : -senses[i];
    curl += senses[i];
    any_bent = any_bent || bent;
  }

  const float tightest = std::min(kTightestJoint, 2 * kPi / (std::abs(curl) + 1.2F));
  for (int i = 1; i < count_; ++i) {
    if (senses[i] == 0) continue;
    Link& link = links_[i];
    // Under load, the joints that are bent already give way before the straight ones.
    const bool locks = any_bent && std::abs(bends[i]) <= kStraightJoint;
    link.open = -bends[i];
    link.neutral = bends[i] * senses[i] < 0 ? -bends[i] : 0;
    link.closed =
        link.neutral + senses[i] * std::max(tightest - std::max(bends[i] * senses[i], 0.F), 0.F) * (locks ? 0.45F : 1);
    link.folded = locks ? senses[i] * radians(45.F) : 0;
  }
}

float LegSolver::turn_at(int bone, float amount, float fold) const {
  const Link& link = links_[bone];
  return mix(link.neutral, amount < 0 ? link.open : link.closed, std::abs(amount)) + fold * link.folded;
}

Vec3 LegSolver::end_at(float amount, float fold) const {
  Vec3 end = links_[0].bone;
  float angle = 0;
  for (int i = 1; i < count_; ++i) end += turned_in_plane(links_[i].bone, angle += turn_at(i, amount, fold));
  return end;
}

// By false position, in the Illinois form.
float LegSolver::amount_for(float reach, float fold) const {
  const auto excess = [&](float amount) { return length(end_at(amount, fold)) - reach; };
  float kept = 0, kept_excess = excess(0), latest = kept_excess > 0 ? 1 : -1, latest_excess = excess(latest);
  if (kept_excess * latest_excess >= 0) return std::abs(kept_excess) < std::abs(latest_excess) ? kept : latest;
  for (int round = 0; round < 30 && std::abs(latest_excess) > 2e-6F * reach; ++round) {
    const float next = mix(kept, latest, kept_excess / (kept_excess - latest_excess)), next_excess = excess(next);
    if (next_excess * latest_excess < 0) {
      kept = latest;
      kept_excess = latest_excess;
    } else
      kept_excess /= 2;
    latest = next;
    latest_excess = next_excess;
  }
  return latest;
}

LegSolver::Solution LegSolver::solve(Vec3 end, Vec3 knee, float fold) const {
  const float amount = amount_for(length(end), fold);
  Solution solution;
  std::array<float, kMostBones> angles{};
  solution.points[0] = Vec3(0);
  for (int i = 0; i < count_; ++i) {
    if (i > 0) angles[i] = angles[i - 1] + turn_at(i, amount, fold);
    solution.points[i + 1] = solution.points[i] + turned_in_plane(links_[i].bone, angles[i]);
  }
  const Vec3 reached = solution.points[count_];
  const Quat to_world = plane_of(end, knee) * angleAxis(-std::atan2(reached.y, reached.x), kZ);
  for (int i = 0; i < count_; ++i) {
    solution.turns[i] = to_world * angleAxis(angles[i], kZ) * to_plane_;
    solution.points[i + 1] = to_world * solution.points[i + 1];
  }
  return solution;
}

}  // namespace pinion
