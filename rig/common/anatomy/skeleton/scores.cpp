#include "rig/common/anatomy/skeleton/scores.h"

namespace pinion {
namespace {

constexpr float kHint = 1;
constexpr float kFair = 2;
constexpr float kStrong = 3;
constexpr float kDecisive = 5;
constexpr float kRuledOut = -1000;  // by a mark

constexpr float kLongestFace = 0.35F;    // of the trunk's length
constexpr float kUsualHeadArea = 0.06F;  // of the skin

float signed_unit(float value, float full) { return std::clamp(value / full, -1.F, 1.F); }

// Area, not the bones' lengths, tells where the bulk of the trunk is.
struct TrunkShape {
  Vec3 middle{0};
  float length = 0;  // from end to end of the middle line
  float radius = 0;

  TrunkShape(const BoneGraph& graph, const Branches& branches) {
    float area = 1e-20F;
    Box box;
    for (int b = 0; b < count(graph.bones); ++b) {
      if (!branches.on_middle[b]) continue;
      const JointSkin& skin = graph[b].skin;
      middle += skin.middle * skin.area;
      radius += skin.radius * skin.area;
      area += skin.area;
      box.add(graph[b].place);
      box.add(skin.tip);
    }
    middle /= area;
    radius = std::max(radius / area, 1e-3F * graph.size());
    length = std::max({box.diagonal(), 2 * radius, 1e-3F * graph.size()});
  }
};

// How much a branch is large and jointed enough to be a limb, from 0 to 1.
float limb_size(const BranchTraits& limb) {
  return smoothstep(0.03F, 0.11F, limb.length) * (0.6F + 0.2F * std::clamp(limb.bones - 1, 0.F, 2.F));
}

float score_head_names(const BoneGraph& graph, int candidate) {
  using enum NameHint;
  const NameHint own = graph[candidate].hint;
  const int parent = graph[candidate].parent;
  float score = own == NameHint::head ? kDecisive : own == none || own == neck || own == trunk ? 0 : -kDecisive;
  if (parent >= 0 && graph[parent].hint == NameHint::head) score -= kFair;
  const auto is_of_head = [&](int bone) { return contains(std::array{neck, jaw, eye, ear}, graph[bone].hint); };
  if (std::ranges::any_of(graph.path_to(candidate), is_of_head) ||
      std::ranges::any_of(graph[candidate].children, is_of_head))
    score += kFair;
  return score;
}

// A head is a round lump at an end of the middle line, and often carries a jaw, eyes or ears.
float score_head_shape(const BoneGraph& graph, const Branches& branches, const TrunkShape& trunk, int head) {
  const BoneGraph::Bone& bone = graph[head];
  float length_beyond = 0;
  float area_beyond = 0;
  float bones_beyond = 0;
  for (const int below : graph.subtree(head)) {
    if (!branches.on_middle[below] || below == head) continue;
    length_beyond = std::max(length_beyond, distance(graph[below].place, bone.place));
    area_beyond += graph[below].skin.area;
    bones_beyond += graph[below].children.empty() ? 0 : 1;
  }
  // In a motion, the head is simply the last bone.
  if (!graph.has_skin) return -kFair * std::min(bones_beyond, 2.F) - (bone.children.empty() ? kHint : 0);
  if (bone.skin.area == 0) return -kDecisive;
  const float neck_radius = bone.parent < 0 ? bone.skin.radius : graph[bone.parent].skin.radius;
  float score = kStrong * std::sqrt(saturate(bone.skin.area / kUsualHeadArea));
  score += kHint * smoothstep(1.F, 1.5F, bone.skin.radius / std::max(neck_radius, 0.01F * graph.size()));
  score -= kStrong * smoothstep(0.15F, 0.6F, length_beyond / trunk.length);
  score -= kFair * area_beyond / (area_beyond + bone.skin.area);
  score -= kStrong * smoothstep(0.35F, 0.75F, bone.skin.flatness);
  score -= kHint * smoothstep(0.6F, 0.3F, bone.skin.radius / trunk.radius);
  // The larger bone that a face branches from is the head, and this one its jaw or snout.
  const auto carries_face = [&](int above) {
    const BoneGraph::Bone& skull = graph[above];
    return above != head && count(skull.children) > 1 && skull.reach < kLongestFace * trunk.length &&
           skull.skin.area > bone.skin.area;
  };
  if (std::ranges::any_of(graph.path_to(head), carries_face)) score -= kFair;
  return score + (count(bone.children) > 1 && bone.parent >= 0 ? 0.5F * kHint : 0);
}

// A bone with limbs on it and more body beyond is a chest. With many legs, the bulky end is the abdomen.
float score_head_among_limbs(const BoneGraph& graph, const Branches& branches, std::span<const BranchTraits> limbs,
                             int head) {
  std::vector<int> bases;
  int legs = 0;
  for (int p = 0; p < count(limbs); ++p) {
    if (limb_size(limbs[p]) < 0.7F || (limbs[p].support < 0.5F && limbs[p].area < kUsualHeadArea)) continue;
    bases.push_back(branches.pairs[p].base);
    legs += limbs[p].support > 0.5F && limbs[p].segments < 4 ? 1 : 0;
  }
  const auto goes_on = [&](int child) { return branches.on_middle[child] && graph[child].total_area > 0; };
  if (contains(bases, head)) return std::ranges::any_of(graph[head].children, goes_on) ? -kFair : 0;
  int end = head;
  while (end > 0 && !contains(bases, graph[end].parent)) end = graph[end].parent;
  return legs > 2 ? -kStrong * smoothstep(0.08F, 0.2F, graph[end].total_area) : 0;
}

bool breaks_marks(const BoneGraph& graph, int head) {
  for (int b = 0; b < count(graph.bones); ++b) {
    const bool in_line = graph.is_below(b, head) || graph.is_below(head, b);
    if (graph[b].marked == PartKind::neck && (!in_line || head == 0)) return true;
    if (graph[b].marked == PartKind::tail && in_line && head != 0) return true;
  }
  return false;
}

// Toes point forwards; wings and fins sweep back, and their skin trails behind their bones.
float score_limbs_facing(std::span<const BranchTraits> limbs, Vec3 lateral, Vec3 forward) {
  float names = 0;
  float toes = 0;
  float sweep = 0;
  for (const BranchTraits& limb : limbs) {
    names += limb.side_by_name * dot(cross(kY, forward), lateral);
    toes += limb_size(limb) * limb.support * (1 - limb.flat) * (1 - limb.outward) * dot(limb.toe, forward);
    sweep -= limb_size(limb) * limb.flat * dot(limb.run + 4.F * limb.trail, forward);
  }
  return kHint * signed_unit(names, 1) + kFair * signed_unit(toes, 1) + kHint * signed_unit(sweep, 0.4F);
}

void add_name_scores(NameHint hint, bool is_hindmost, RoleScores& scores) {
  const auto add = [&](BranchRole role, float score) { scores[static_cast<int>(role)] += score; };
  using enum BranchRole;
  if (hint == NameHint::forelimb) {
    add(arm, kStrong + 0.5F);
    for (const BranchRole role : {leg, wing, fin, tentacle}) add(role, kStrong);
  } else if (hint == NameHint::leg) {
    add(leg, kDecisive);
    add(tentacle, kStrong);
    if (!is_hindmost) add(arm, kStrong);
  } else if (hint == NameHint::wing) {
    add(wing, kDecisive);
  } else if (hint == NameHint::fin) {
    add(fin, kDecisive);
    add(wing, kFair);
  } else if (hint == NameHint::tentacle) {
    add(tentacle, kDecisive);
  } else if (hint == NameHint::digit) {
    add(lesser, kHint);
  } else if (hint != NameHint::none) {
    add(lesser, kDecisive);
  }
}

class RoleScorer {
 public:
  RoleScorer(const BoneGraph& graph, const Branches& branches, std::span<const BranchTraits> limbs,
             const Heading& heading)
      : graph_(graph), branches_(branches), limbs_(limbs), heading_(heading), trunk_(graph, branches) {
    const Vec3 to_head = graph[heading.head].skin.middle - trunk_.middle;
    headward_ = unit_or(heading.forward * std::abs(dot(to_head, heading.forward)) + kY * std::max(to_head.y, 0.F),
                        heading.forward);
    // Of legs, the hind ones are the surest; the other limbs are compared with them.
    hind_ = best_index(count(limbs), [&](int p) {
      const float as_leg = any_limb(p) + leg_by_itself(limbs[p]) + (limbs[p].hint == NameHint::leg ? kStrong : 0);
      return std::min(as_leg, kFair) - kDecisive * dot(limbs[p].start - trunk_.middle, headward_) / trunk_.length;
    });
  }

  RoleScores scores(int pair) const {
    const BranchTraits& limb = limbs_[pair];
    const float any = any_limb(pair);
    RoleScores result{0, any + leg(pair), any + arm(pair), any + wing(pair), any + fin(limb), any + tentacle(limb)};
    add_name_scores(limb.hint, ahead_of_hind(limb) == 0, result);
    for (int role = 0; role < kBranchRoles && limb.marked; ++role)
      result[role] = role == static_cast<int>(branch_role_of(*limb.marked)) ? 0 : kRuledOut;
    return result;
  }

 private:
  // What grows on the head, or from the neck within the head's bulk, stays off the ground and is no larger than an ear.
  float on_head(int pair) const {
    const BoneGraph::Bone& head = graph_[heading_.head];
    const BranchTraits& limb = limbs_[pair];
    if (heading_.head == 0) return 0;
    const int base = branches_.pairs[pair].base;
    const bool is_small = limb.length * graph_.size() < 0.15F * trunk_.length;
    const bool beside_it = (base == head.parent && dot(limb.start - head.place, headward_) > 0) ||
                           (is_small && distance(limb.start, head.place) < 0.1F * trunk_.length);
    return graph_.is_below(base, heading_.head) || beside_it ? (1 - limb.support) * smoothstep(0.15F, 0.06F, limb.area)
                                                             : 0;
  }

  float any_limb(int pair) const {
    const bool is_single = count(branches_.pairs[pair].tops) == 1;
    return kDecisive * (limb_size(limbs_[pair]) - 1) - kDecisive * on_head(pair) - (is_single ? kStrong : 0);
  }

  float ahead_of_hind(const BranchTraits& limb) const {
    return smoothstep(0.02F, 0.12F, dot(limb.start - limbs_[hind_].start, headward_) / trunk_.length);
  }
  // 1 for a human's shoulders, and 0 for a horse's.
  float above_hind(const BranchTraits& limb) const {
    return ahead_of_hind(limb) * smoothstep(0.4F, 0.85F, unit_or(limb.start - limbs_[hind_].start, Vec3(0)).y);
  }
  float backward(const BranchTraits& limb) const { return smoothstep(0.4F, 0.9F, -dot(limb.run, heading_.forward)); }
  // It starts in the hind half of the body, and is too long to be a bird's leg or a fish's fin.
  float streams_behind(const BranchTraits& limb) const {
    return backward(limb) * smoothstep(0.F, 0.2F, -dot(limb.start - graph_[0].place, headward_) / trunk_.length + 0.1F);
  }
  float span(const BranchTraits& limb) const {
    return smoothstep(0.25F, 0.55F, limb.length * graph_.size() / trunk_.length);
  }

  // Wings grow from the back, and fins from the belly's side: from 1 to -1.
  float on_back(const BranchTraits& limb) const { return signed_unit(limb.start.y - trunk_.middle.y, trunk_.radius); }

  // The pair has half of all the skin, as the folded wings do that a bat or a wyvern stands on.
  static float vast(const BranchTraits& limb) { return smoothstep(0.2F, 0.28F, limb.area); }

  static float leg_by_itself(const BranchTraits& limb) {
    return kStrong * limb.support + kFair * signed_unit(-limb.run.y, 0.7F) - kStrong * limb.flat - kHint * limb.beat -
           kFair * smoothstep(4.F, 6.F, limb.segments) - kFair * limb.swims;
  }

  float leg(int pair) const {
    const BranchTraits& limb = limbs_[pair];
    const BranchTraits& hind = limbs_[hind_];
    const float unlike = smoothstep(0.25F, 0.8F, std::abs(std::log(limb.length / hind.length)));
    // Legs that sprawl cannot carry a body on one pair.
    const auto stands = [](const BranchTraits& other) { return other.support * limb_size(other) > 0.3F; };
    const float topples = std::ranges::count_if(limbs_, stands) == 1 ? smoothstep(0.35F, 0.7F, limb.outward) : 0;
    return leg_by_itself(limb) + (pair == hind_ ? kHint : -kFair * vast(limb)) - kStrong * above_hind(limb) -
           kFair * unlike - kStrong * topples;
  }

  float arm(int pair) const {
    const BranchTraits& limb = limbs_[pair];
    // On a level body, arms are held forwards and off the ground; on an upright one, any way.
    const float misplaced = (1 - above_hind(limb)) * (limb.support + smoothstep(0.5F, 0.9F, limb.outward));
    return kFair * ahead_of_hind(limb) + kHint * above_hind(limb) + kHint * limb.digits - kFair * misplaced -
           kFair * limb.flat - kFair * backward(limb) - kFair * smoothstep(0.15F, 0.25F, limb.area);
  }

  float wing(int pair) const {
    const BranchTraits& limb = limbs_[pair];
    // Without skin, nothing shows that it is flat but a level body that holds it out.
    const float flat = graph_.has_skin ? limb.flat : limb.outward * (1 - above_hind(limb));
    return kStrong * (flat - 0.5F) + kHint * span(limb) + kHint * limb.outward + kHint * limb.beat +
           kHint * limb.flies + kHint * smoothstep(0.1F, 0.25F, limb.area) -
           kFair * smoothstep(0.04F, 0.01F, limb.area) -
           kFair * limb.support * (1 - above_hind(limb)) * (1 - vast(limb)) - kFair * streams_behind(limb);
  }

  float fin(const BranchTraits& limb) const {
    const float slender_body = smoothstep(3.F, 6.F, trunk_.length / trunk_.radius);
    return kStrong * (limb.flat - 0.3F) + kFair * (0.5F - span(limb)) + kHint * slender_body - kHint * on_back(limb) +
           kFair * limb.swims - kStrong * above_hind(limb) - kFair * backward(limb) * span(limb) -
           kFair * smoothstep(0.025F, 0.01F, limb.area);
  }

  static float tentacle(const BranchTraits& limb) {
    return (kDecisive + kHint) * smoothstep(3.3F, 5.5F, limb.segments) - kHint - kFair * limb.flat -
           kStrong * limb.digits;
  }

  const BoneGraph& graph_;
  const Branches& branches_;
  std::span<const BranchTraits> limbs_;
  Heading heading_;
  TrunkShape trunk_;
  Vec3 headward_;  // the way that the trunk runs: forwards on a horse, and up on a human
  int hind_;
};

constexpr std::array kLimbKinds{PartKind::digit, PartKind::leg, PartKind::arm,
                                PartKind::wing,  PartKind::fin, PartKind::tentacle};

}  // namespace

BranchRole branch_role_of(PartKind kind) { return static_cast<BranchRole>(std::max(index_of(kLimbKinds, kind), 0)); }

PartKind part_kind_of(BranchRole role) { return kLimbKinds[static_cast<int>(role)]; }

float score_heading(const BoneGraph& graph, const Branches& branches, std::span<const BranchTraits> limbs,
                    const Heading& heading) {
  if (breaks_marks(graph, heading.head)) return kRuledOut;
  const TrunkShape trunk(graph, branches);
  // A root that is the head has all the body below it.
  const BoneGraph::Bone& head = graph[heading.head];
  const Vec3 to_head = ((head.total_area < 0.7F ? head.total_middle : head.skin.middle) - trunk.middle) / trunk.length;
  float score = score_head_names(graph, heading.head) + score_head_shape(graph, branches, trunk, heading.head);
  score += kHint * signed_unit(to_head.y, 0.25F) + kStrong * signed_unit(dot(to_head, heading.forward), 0.25F);
  score -= kStrong * smoothstep(0.25F, 0.08F, length(to_head));  // a hump or a dorsal fin
  score += score_head_among_limbs(graph, branches, limbs, heading.head);
  score += 0.5F * kHint * heading.forward.z;  // as most files have it
  return score + score_limbs_facing(limbs, branches.lateral, heading.forward);
}

std::vector<RoleScores> score_roles(const BoneGraph& graph, const Branches& branches,
                                    std::span<const BranchTraits> limbs, const Heading& heading) {
  const RoleScorer scorer(graph, branches, limbs, heading);
  std::vector<RoleScores> scores(limbs.size());
  for (int p = 0; p < count(limbs); ++p) scores[p] = scorer.scores(p);
  return scores;
}

float score_body_plan(const RoleCounts& counts) {
  const auto [lesser, legs, arms, wings, fins, tentacles] = counts;
  if (tentacles > 0) return tentacles > 2 && legs + wings == 0 ? -kHint * static_cast<float>(arms) : -2 * kDecisive;
  if (fins > 0) return legs + wings == 0 ? -kFair * static_cast<float>(arms + std::max(fins - 2, 0)) : -2 * kDecisive;
  // Insects, spiders and crabs.
  if (legs > 2) return -kHint * static_cast<float>(arms) - (wings > 2 ? kStrong : 0);
  float score = -(kStrong + kHint) * static_cast<float>(std::max(arms - 1, 0) + std::max(wings - 1, 0));
  if (legs + std::min(arms + wings, 1) == 2 && arms * wings == 0) score += kHint;  // four limbs
  if (legs == 2 && arms > 0) score -= kFair;                                       // a centaur
  if (legs == 0 && arms > 0) score -= kHint;                                       // a ghost or a mermaid
  return score;
}

}  // namespace pinion
