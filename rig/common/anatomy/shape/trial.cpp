#include "rig/common/anatomy/shape/trial.h"

#include "core/binding/joint_tree.h"

namespace pinion::fitting {
namespace {

// In sizes: where each fault starts to count, and where it counts in full.
constexpr Vec2 kTearingLever{0.15F, 0.35F};      // how far skin parts for each radian of bending
constexpr Vec2 kUnservedGap{0.04F, 0.14F};       // to the bone, beyond the body's own thickness there
constexpr Vec2 kUnservedLimbGap{0.015F, 0.05F};  // the same on a limb, which has no humps and crests
constexpr Vec2 kHipsAbove{0.05F, 0.25F};         // the shoulders
constexpr Vec2 kOverhang{0.05F, 0.25F};          // of the body's middle beyond its feet

// Beyond these a part is doubtful. They were set above what the manual's 33 creatures reach as they are stored.
constexpr float kMostTorn = 0.35F;
constexpr float kMostUnservedTrunk = 0.25F;  // a stegosaurus's plates are 0.2
constexpr float kMostUnservedLimb = 0.02F;
constexpr float kMostTrunkOutside = 0.1F;
constexpr float kMostLimbOutside = 0.25F;  // a thin leg's bones cut the corner of its knee

constexpr float kJustOutsideSkin = 0.01F;  // sizes
constexpr int kOpenDirections = 3;         // of the six along the axes: a place that sees out along these is in the air

// One joint to a bone.
struct TrialSkeleton {
  std::vector<Bone> bones;
  std::vector<int> parents;
  std::vector<int> parts;  // for each bone

  explicit TrialSkeleton(std::span<const Part> all) {
    std::vector<int> firsts;
    for (const Part& part : all) {
      const Part* above = find_by_id(all, part.parent);
      int parent = above == nullptr ? -1 : firsts[above - all.data()] + std::min(part.attach, count(above->guides) - 2);
      firsts.push_back(count(bones));
      for (int g = 1; g < count(part.guides); ++g) {
        parents.push_back(std::exchange(parent, count(bones)));
        parts.push_back(count(firsts) - 1);
        bones.push_back({count(bones), part.guides[g - 1], part.guides[g]});
      }
    }
  }
};

// Which limb each patch and each part belongs to, as the number of its main part; -1 for the trunk.
struct LimbOwners {
  std::vector<int> of_patch;
  std::vector<int> of_part;

  LimbOwners(const BodySurface& body, const Reading& reading, std::span<const Part> parts)
      : of_patch(body.patch_count(), -1), of_part(parts.size(), -1) {
    for (int s = 0; s < count(reading.roles); ++s) {
      if (!reading.roles[s].kind) continue;
      for (const Limb& limb : reading.layout->sets[s].limbs) {
        const int part = best_index(count(parts), [&](int p) {
          return parts[p].kind == reading.roles[s].kind ? -distance(parts[p].guides.back(), limb.tip) : -kInfinity;
        });
        of_part[part] = part;
        for (const int patch : limb.patches) of_patch[patch] = part;
      }
    }
    for (int p = 0; p < count(parts); ++p) {
      if (parts[p].kind == PartKind::digit) of_part[p] = of_part[find_by_id(parts, parts[p].parent) - parts.data()];
    }
  }
};

struct NearestBone {
  int bone = 0;
  float gap = kInfinity;
};

// Skin keeps to its own limb, wherever the pose has put the others. The trunk and a limb share only the limb's top.
NearestBone nearest_bone(Vec3 place, int limb, const TrialSkeleton& skeleton, const LimbOwners& limbs) {
  NearestBone best;
  for (const Bone& bone : skeleton.bones) {
    const int bones_limb = limbs.of_part[skeleton.parts[bone.joint]];
    const bool is_top = bones_limb >= 0 && skeleton.parts[skeleton.parents[bone.joint]] != bones_limb &&
                        skeleton.parts[bone.joint] == bones_limb;
    if (bones_limb != limb && bones_limb >= 0 && !(limb < 0 && is_top)) continue;
    const float gap = distance(place, nearest_on_segment(place, bone.start, bone.end));
    if (gap < best.gap) best = {bone.joint, gap};
  }
  return best;
}

bool is_sheet_role(PartKind role) { return role == PartKind::wing || role == PartKind::fin; }

void find_skin_faults(const BodySurface& body, const Reading& reading, std::span<const Part> parts,
                      const TrialSkeleton& skeleton, std::vector<PartFaults>& faults) {
  const std::vector<Patch>& patches = body.graph.patches;
  const LimbOwners limbs(body, reading, parts);
  std::vector<int> owners;
  for (int p = 0; p < count(patches); ++p) {
    const int limb = limbs.of_patch[p];
    const auto [bone, gap] = nearest_bone(patches[p].position, limb, skeleton, limbs);
    owners.push_back(bone);
    // A wing or a fin is mostly far from its bones.
    if (patches[p].hidden || is_sheet_role(reading.role_at(p))) continue;
    const Vec2 range = limb < 0 ? kUnservedGap : kUnservedLimbGap;
    faults[std::max(limb, 0)].unserved +=
        patches[p].area / body.graph.area * ramp((gap - patches[p].thickness) / body.size, range.x, range.y);
  }
  // A wing spreads its pull over its whole root, and a mouth is meant to part.
  const auto can_tear = [&](int bone) {
    const Part& limb = parts[std::max(limbs.of_part[skeleton.parts[bone]], 0)];
    return !is_sheet_role(limb.kind) && parts[skeleton.parts[bone]].kind != PartKind::jaw;
  };
  const JointTree tree(skeleton.bones, skeleton.parents);
  for (const auto& [a, b] : body.graph.links) {
    if (owners[a] == owners[b] || patches[a].hidden || patches[b].hidden) continue;
    if (!can_tear(owners[a]) || !can_tear(owners[b])) continue;
    const float lever = tree.lever(patches[a].position, owners[a], owners[b]) - patches[a].thickness / 2;
    // About two links cross each spacing of a seam, and its two sides share the blame.
    const float torn = body.graph.spacing / body.size / 4 * ramp(lever / body.size, kTearingLever.x, kTearingLever.y);
    faults[skeleton.parts[owners[a]]].torn += torn;
    faults[skeleton.parts[owners[b]]].torn += torn;
  }
}

bool is_in_open_air(const BodySurface& body, Vec3 place) {
  if (body.query.nearest(place, kJustOutsideSkin * body.size)) return false;
  const auto is_open = [&](Vec3 direction) { return !body.query.cast({place, direction}); };
  return std::ranges::count_if(std::array{kX, -kX, kY, -kY, kZ, -kZ}, is_open) >= kOpenDirections;
}

void find_outside_bones(const BodySurface& body, std::span<const Part> parts, const TrialSkeleton& skeleton,
                        std::vector<PartFaults>& faults) {
  for (const Bone& bone : skeleton.bones) {
    const int part = skeleton.parts[bone.joint];
    // Straight bones cannot follow a cambered wing.
    if (is_sheet_role(parts[part].kind) || parts[part].kind == PartKind::digit) continue;
    const float span = distance(bone.start, bone.end);
    const int steps = 1 + static_cast<int>(span / (2 * body.graph.spacing));
    for (int step = 0; step < steps; ++step) {
      const float share = (static_cast<float>(step) + 0.5F) / static_cast<float>(steps);
      if (is_in_open_air(body, mix(bone.start, bone.end, share)))
        faults[part].outside += span / body.size / static_cast<float>(steps);
    }
  }
}

// A creature with wings may dive, and carry its legs anywhere.
void weigh_posture(const BodySurface& body, const Reading& reading, std::span<const Part> parts, Evidence& against) {
  if (std::ranges::count(reading.roles, std::optional(PartKind::wing), &LimbRole::kind) > 0) return;
  Vec2 feet(kInfinity, -kInfinity);  // the hindmost and the foremost
  float hips = kInfinity;
  float shoulders = -kInfinity;
  for (const Part& part : parts) {
    const float height = dot(part.guides.front(), reading.up);
    if (part.kind == PartKind::arm) shoulders = std::max(shoulders, height);
    if (part.kind != PartKind::leg) continue;
    hips = std::min(hips, height);
    for (const Vec3 guide : part.guides) {
      const float ahead = dot(guide, reading.forward());
      feet = {std::min(feet.x, ahead), std::max(feet.y, ahead)};
    }
  }
  if (std::isinf(hips)) return;
  if (std::isfinite(shoulders))
    against.add(Clue::hips_above_shoulders, ramp((hips - shoulders) / body.size, kHipsAbove.x, kHipsAbove.y));
  float moment = 0;
  float mass = 1e-30F;
  for (const Patch& patch : body.graph.patches) {
    moment += patch.area * patch.thickness * dot(patch.position, reading.forward());
    mass += patch.area * patch.thickness;
  }
  const float overhang = std::max(feet.x - moment / mass, moment / mass - feet.y);
  against.add(Clue::off_balance, ramp(overhang / body.size, kOverhang.x, kOverhang.y));
}

}  // namespace

bool fails_trial(const PartFaults& faults, PartKind role) {
  if (faults.torn > kMostTorn) return true;
  switch (role) {
    case PartKind::spine:
      return faults.unserved > kMostUnservedTrunk || faults.outside > kMostTrunkOutside;
    case PartKind::neck:
      return faults.outside > kMostTrunkOutside;
    case PartKind::leg:
    case PartKind::arm:
    case PartKind::tentacle:
      return faults.unserved > kMostUnservedLimb || faults.outside > kMostLimbOutside;
    default:
      return false;
  }
}

Trial try_skeleton(const BodySurface& body, const Reading& reading, std::span<const Part> parts) {
  const TrialSkeleton skeleton(parts);
  Trial trial{std::vector<PartFaults>(parts.size())};
  find_skin_faults(body, reading, parts, skeleton, trial.faults);
  find_outside_bones(body, parts, skeleton, trial.faults);
  for (const auto& [torn, unserved, outside] : trial.faults) {
    trial.evidence.add(Clue::torn_skin, torn);
    trial.evidence.add(Clue::unserved_skin, unserved);
    trial.evidence.add(Clue::bone_outside, outside);
  }
  weigh_posture(body, reading, parts, trial.evidence);
  return trial;
}

}  // namespace pinion::fitting
