#include "core/shape/fused_contacts.h"

#include <map>

#include "core/mesh/topology.h"

namespace pinion {
namespace {

// Of the trunk's thickness. The thinnest come first, so that a wrist is cut before the thigh counts as thin too.
constexpr std::array kThinLevels{0.22F, 0.32F, 0.45F};
constexpr float kTrunkPercentile = 0.85F;
constexpr int kShortestBank = 5;      // patches
constexpr float kShortestHandle = 5;  // spacings between its ends
constexpr float kLevelEnds = 0.4F;    // a sine

// A ring of thick patches where a thin stretch ends.
struct Bank {
  std::vector<int> patches;
  Box box;
};

std::vector<float> smoothed_thickness(const PatchGraph& graph, const Adjacency& neighbours) {
  std::vector<float> values;
  values.reserve(graph.patches.size());
  for (const Patch& patch : graph.patches) values.push_back(patch.thickness);
  for (int round = 0; round < 3; ++round) {
    const std::vector<float> before = values;
    for (int p = 0; p < count(values); ++p) {
      for (const int next : neighbours.of(p)) values[p] += before[next];
      values[p] /= static_cast<float>(1 + count(neighbours.of(p)));
    }
  }
  return values;
}

// The longest first.
std::vector<Bank> banks_of(const PatchGraph& graph, const Adjacency& neighbours, const std::vector<bool>& inside) {
  const auto is_inside = [&](int p) { return inside[p]; };
  std::vector<int> border;
  Groups rings(neighbours.size());
  for (int p = 0; p < neighbours.size(); ++p) {
    if (inside[p] || std::ranges::none_of(neighbours.of(p), is_inside)) continue;
    border.push_back(p);
    for (const int next : neighbours.of(p)) {
      if (!inside[next]) rings.join(p, next);
    }
  }
  std::map<int, Bank> by_ring;
  for (const int p : border) {
    by_ring[rings.leader(p)].patches.push_back(p);
    by_ring[rings.leader(p)].box.add(graph.patches[p].position);
  }
  std::vector<Bank> banks;
  for (auto& [ring, bank] : by_ring) {
    if (count(bank.patches) >= kShortestBank) banks.push_back(std::move(bank));
  }
  std::ranges::stable_sort(banks, std::greater(), [](const Bank& bank) { return bank.patches.size(); });
  return banks;
}

// Each patch of the handle goes with the nearer end, or with `upper` alone, and the links between the two are cut.
void cut_handle(PatchGraph& graph, const Adjacency& neighbours, const std::vector<bool>& inside, const Bank& upper,
                const Bank& lower, bool in_the_middle) {
  std::vector<int> ends(graph.patches.size(), 0);
  for (const int p : upper.patches) ends[p] = 1;
  for (const int p : lower.patches) ends[p] = -1;
  std::vector<int> front = upper.patches;
  if (in_the_middle) append(front, lower.patches);
  for (int i = 0; i < count(front); ++i) {
    for (const int next : neighbours.of(front[i])) {
      if (!inside[next] || ends[next] != 0) continue;
      ends[next] = ends[front[i]];
      front.push_back(next);
    }
  }
  std::erase_if(graph.links, [&](const std::array<int, 2>& link) { return ends[link[0]] * ends[link[1]] < 0; });
}

void cut_if_handle(PatchGraph& graph, const Adjacency& neighbours, const std::vector<bool>& inside, Vec3 up) {
  const std::vector<Bank> banks = banks_of(graph, neighbours, inside);
  if (count(banks) < 2) return;
  Groups rest(neighbours.size());
  for (const auto& [a, b] : graph.links) {
    if (!inside[a] && !inside[b]) rest.join(a, b);
  }
  for (int a = 1; a < count(banks); ++a) {
    for (int b = 0; b < a; ++b) {
      const Vec3 apart = banks[a].box.centre() - banks[b].box.centre();
      const bool is_loop = rest.leader(banks[a].patches[0]) == rest.leader(banks[b].patches[0]);
      if (!is_loop || length(apart) < kShortestHandle * graph.spacing) continue;
      const float rise = dot(apart, up);
      cut_handle(graph, neighbours, inside, banks[rise > 0 ? a : b], banks[rise > 0 ? b : a],
                 std::abs(rise) < kLevelEnds * length(apart));
      return;
    }
  }
}

}  // namespace

void cut_fused_contacts(PatchGraph& graph, Vec3 up) {
  const int patches = count(graph.patches);
  const std::vector<float> thickness = smoothed_thickness(graph, Adjacency(patches, graph.links));
  std::vector<float> sorted = thickness;
  std::ranges::sort(sorted);
  const float trunk = sorted[static_cast<int>(kTrunkPercentile * static_cast<float>(patches - 1))];
  for (const float level : kThinLevels) {
    const Adjacency neighbours(patches, graph.links);
    Groups stretches(patches);
    for (const auto& [a, b] : graph.links) {
      if (std::max(thickness[a], thickness[b]) < level * trunk) stretches.join(a, b);
    }
    std::vector<int> sizes(patches, 0);
    for (int p = 0; p < patches; ++p) ++sizes[stretches.leader(p)];
    for (int stretch = 0; stretch < patches; ++stretch) {
      if (sizes[stretch] < 3 * kShortestBank) continue;
      std::vector<bool> inside(patches);
      for (int p = 0; p < patches; ++p) inside[p] = stretches.leader(p) == stretch;
      cut_if_handle(graph, neighbours, inside, up);
    }
  }
}

}  // namespace pinion
