#include "rig/common/anatomy/skeleton/reading.h"

namespace pinion {
namespace {

constexpr float kHopelessBy = 8;  // of score: no body plan makes up for a role that is this far behind the pair's best

constexpr float kSameEnd = 0.2F;  // of the creature's size: a head and its jaw

struct RoleChoice {
  float score = 0;
  std::vector<BranchRole> roles;
};

// The body plan depends only on how many pairs have each role, so of the choices with the same counts only the best
// is carried on.
RoleChoice best_roles(std::span<const RoleScores> scores) {
  std::map<RoleCounts, RoleChoice> choices{{RoleCounts{}, {}}};
  for (const RoleScores& pair : scores) {
    std::map<RoleCounts, RoleChoice> next;
    for (int role = 0; role < kBranchRoles; ++role) {
      if (pair[role] < std::ranges::max(pair) - kHopelessBy) continue;
      for (const auto& [before, choice] : choices) {
        RoleCounts counts = before;
        counts[role] = std::min(counts[role] + 1, kCountsToldApart[role]);
        RoleChoice& kept = next.try_emplace(counts, -kInfinity).first->second;
        if (choice.score + pair[role] <= kept.score) continue;
        kept = {choice.score + pair[role], choice.roles};
        kept.roles.push_back(static_cast<BranchRole>(role));
      }
    }
    choices = std::move(next);
  }
  RoleChoice best{-kInfinity};
  for (const auto& [counts, choice] : choices) {
    const float score = choice.score + score_body_plan(counts);
    if (score > best.score) best = {score, choice.roles};
  }
  return best;
}

std::vector<SkeletonReading::Limb> limbs_with_margins(const std::vector<RoleScores>& scores) {
  const RoleChoice best = best_roles(scores);
  std::vector<SkeletonReading::Limb> limbs;
  for (int p = 0; p < count(scores); ++p) {
    std::vector<RoleScores> without = scores;
    without[p][static_cast<int>(best.roles[p])] = -kInfinity;
    const RoleChoice other = best_roles(without);
    // A pair that suits its role worse than none has it only for the body plan's sake.
    const bool is_ill_suited = scores[p][static_cast<int>(best.roles[p])] < 0;
    limbs.push_back({best.roles[p], other.roles[p], is_ill_suited ? 0 : best.score - other.score});
  }
  return limbs;
}

}  // namespace

SkeletonReading choose_reading(const BoneGraph& graph, const Branches& branches, std::span<const BranchTraits> limbs,
                               std::optional<Vec3> forward) {
  std::vector<std::pair<float, Heading>> headings;
  for (int head = 0; head < count(graph.bones); ++head) {
    if (!branches.on_middle[head]) continue;
    for (const float sense : {1.F, -1.F}) {
      const Heading heading{head, cross(branches.lateral, kY) * sense};
      if (forward && dot(heading.forward, *forward) < 0) continue;
      const float roles = best_roles(score_roles(graph, branches, limbs, heading)).score;
      headings.emplace_back(score_heading(graph, branches, limbs, heading) + roles, heading);
    }
  }
  std::ranges::stable_sort(headings, std::greater(), [](const auto& scored) { return scored.first; });
  const auto [best, heading] = headings.front();
  SkeletonReading reading{.heading = heading,
                          .limbs = limbs_with_margins(score_roles(graph, branches, limbs, heading))};
  // A ring of tentacles has no front to be unsure of.
  const bool is_radial = std::ranges::count(reading.limbs, BranchRole::tentacle, &SkeletonReading::Limb::role) > 2;
  for (const auto& [score, other] : headings) {
    const bool in_line = graph.is_below(other.head, heading.head) || graph.is_below(heading.head, other.head);
    const bool is_near = distance(graph[other.head].place, graph[heading.head].place) < kSameEnd * graph.size();
    if ((in_line || is_near) && (is_radial || other.forward == heading.forward)) continue;
    reading.other_head = other.head;
    reading.head_margin = best - score;
    break;
  }
  return reading;
}

}  // namespace pinion
