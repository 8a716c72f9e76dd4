#include "core/binding/far_joints.h"

#include <queue>
#include <set>

namespace pinion {
namespace {

// Two joints are neighbours at a point while their lever there is below either of these.
constexpr float kNeighbourLever = 0.1F;  // of the model's size
constexpr float kNeighbourGaps = 2.5F;   // of the point's distance from its bone
constexpr float kStrayFirmness = 1e-4F;  // of its own: enough only where nothing else holds
constexpr float kClothBlend = 0.3F;      // of the lever: the distance over which a weight falls to a third
constexpr float kUpperBone = 0.07F;      // of the model's size: longer than a collar bone or half a pelvis

int main_joint(const ClaimedSurface& surface, int point) { return surface.claims[point].weights[0].joint; }

bool are_far(const JointTree& tree, float size, const ClaimedSurface& surface, int point, int other_joint) {
  return tree.lever(surface.graph.positions[point], main_joint(surface, point), other_joint) >
         std::max(kNeighbourLever * size, kNeighbourGaps * surface.gaps[point]);
}

using PointLinks = std::vector<std::array<int, 2>>;

PointLinks links_of(const SurfaceGraph& graph) {
  PointLinks links;
  links.reserve(graph.links.size());
  for (const SurfaceGraph::Link& link : graph.links) links.push_back({link.a, link.b});
  return links;
}

// Connected stretches of points that claim the same joint most.
struct ClaimPatches {
  std::vector<int> of_point;
  std::vector<int> joints;
  std::vector<float> areas;
  std::vector<float> misfits;  // the mean distance from where the bone's own skin should be
  std::vector<int> pieces;     // the same number for patches that any links connect

  ClaimPatches(const ClaimedSurface& surface, const PointLinks& links) {
    Groups groups(count(surface.claims));
    Groups connected(count(surface.claims));
    for (const auto& [a, b] : links) {
      connected.join(a, b);
      if (main_joint(surface, a) == main_joint(surface, b)) groups.join(a, b);
    }
    of_point = groups.labels();
    joints.resize(label_count(of_point));
    areas.resize(joints.size());
    misfits.resize(joints.size());
    pieces.resize(joints.size());
    for (int point = 0; point < count(of_point); ++point) {
      joints[of_point[point]] = main_joint(surface, point);
      areas[of_point[point]] += surface.graph.areas[point];
      misfits[of_point[point]] += surface.graph.areas[point] * std::abs(surface.slacks[point]);
      pieces[of_point[point]] = connected.leader(point);
    }
    for (int patch = 0; patch < count(misfits); ++patch) misfits[patch] /= std::max(areas[patch], 1e-30F);
  }
};

// Patches that border as neighbours form regions. Those outside their piece's largest region are stray, if their joint
// has a patch that is not, and that fits its bone better. Among crossing ribbons, a cut-off patch may be the joint's
// own.
std::vector<bool> find_stray_patches(const JointTree& tree, float size, const ClaimedSurface& surface,
                                     const PointLinks& links, const ClaimPatches& patches) {
  Groups groups(count(patches.joints));
  for (const auto& [a, b] : links) {
    if (patches.of_point[a] == patches.of_point[b]) continue;
    if (!are_far(tree, size, surface, a, main_joint(surface, b)) ||
        !are_far(tree, size, surface, b, main_joint(surface, a)))
      groups.join(patches.of_point[a], patches.of_point[b]);
  }
  const std::vector<int> regions = groups.labels();
  std::vector<float> region_areas(regions.size(), 0);
  std::vector<float> largest(surface.claims.size(), 0);
  for (int p = 0; p < count(regions); ++p) region_areas[regions[p]] += patches.areas[p];
  for (int p = 0; p < count(regions); ++p)
    largest[patches.pieces[p]] = std::max(largest[patches.pieces[p]], region_areas[regions[p]]);

  const auto is_cut_off = [&](int p) { return region_areas[regions[p]] < 0.3F * largest[patches.pieces[p]]; };
  std::vector<float> settled_misfits(label_count(patches.joints), kInfinity);  // for each joint
  for (int p = 0; p < count(regions); ++p) {
    float& least = settled_misfits[patches.joints[p]];
    if (!is_cut_off(p)) least = std::min(least, patches.misfits[p]);
  }
  std::vector<bool> stray(regions.size());
  for (int p = 0; p < count(regions); ++p)
    stray[p] = is_cut_off(p) && settled_misfits[patches.joints[p]] < patches.misfits[p];
  return stray;
}

// Outwards from the sound points, each stray one takes the claim of the first that reaches it, and holds it weakly.
void fill_stray_points(const PointLinks& links, std::vector<bool> stray, std::vector<Claim>& claims) {
  if (!contains(stray, true)) return;
  const Adjacency neighbours(count(claims), links);
  std::vector<int> front;
  for (int point = 0; point < count(claims); ++point) {
    if (!stray[point]) front.push_back(point);
  }
  for (int i = 0; i < count(front); ++i) {
    for (const int next : neighbours.of(front[i])) {
      if (!stray[next]) continue;
      claims[next] = {claims[front[i]].weights, kStrayFirmness * claims[next].firmness};
      stray[next] = false;
      front.push_back(next);
    }
  }
}

// A point that a border between far joints affects.
struct NearBorder {
  float room;  // how much farther the border's effect reaches
  int point;
  float lever;
  int ancestor;
  bool operator<(const NearBorder& other) const { return std::pair(room, point) < std::pair(other.room, other.point); }
};

}  // namespace

void drop_stray_claims(const JointTree& tree, float size, std::span<const std::array<int, 2>> bridges,
                       ClaimedSurface& surface) {
  PointLinks links = links_of(surface.graph);
  append(links, bridges);
  const ClaimPatches patches(surface, links);
  const std::vector<bool> stray = find_stray_patches(tree, size, surface, links, patches);
  std::set<std::pair<int, int>> borders;  // a patch, and the joint of one beside it
  for (const auto& [a, b] : links) {
    const int first = patches.of_point[a];
    const int second = patches.of_point[b];
    if (first == second || stray[first] || stray[second]) continue;
    borders.insert({first, patches.joints[second]});
    borders.insert({second, patches.joints[first]});
  }
  const std::set<int> with_skin(patches.joints.begin(), patches.joints.end());
  WeightSum sum;
  std::vector<bool> stray_points(surface.claims.size());
  for (int point = 0; point < count(surface.claims); ++point) {
    Claim& claim = surface.claims[point];
    const int patch = patches.of_point[point];
    stray_points[point] = stray[patch];
    for (const auto& [joint, weight] : used(claim.weights)) {
      if (borders.contains({patch, joint}) || !are_far(tree, size, surface, point, joint)) {
        sum.add(joint, weight);
      } else if (tree.are_siblings(joint, patches.joints[patch]) && with_skin.contains(tree.parent(joint))) {
        // Skin that both thighs reach is partly the pelvis's.
        sum.add(tree.parent(joint), weight);
      }
    }
    claim.weights = sum.take();
  }
  fill_stray_points(links, std::move(stray_points), surface.claims);
}

void loosen_hanging_cloth(const JointTree& tree, float size, ClaimedSurface& surface) {
  const std::vector<Vec3>& places = surface.graph.positions;
  const auto hangs_free = [&](int point) { return surface.slacks[point] > kHangsFree * size; };
  std::priority_queue<NearBorder> front;
  for (const auto& [a, b, conductance] : surface.graph.links) {
    const int first = main_joint(surface, a);
    const int second = main_joint(surface, b);
    if (first == second || !hangs_free(a) || !hangs_free(b)) continue;
    const float lever = tree.lever(places[a], first, second);
    // Cloth is far from its bones all over, so here the model's size alone says what is far.
    if (lever < std::max(kNeighbourLever * size, 1.5F * surface.gaps[a]) || !surface.is_cover[a]) continue;
    front.push({lever, a, lever, tree.common_ancestor(first, second)});
  }
  if (front.empty()) return;

  const Adjacency neighbours(count(places), links_of(surface.graph));
  std::vector<bool> done(places.size());
  WeightSum sum;
  while (!front.empty()) {
    const NearBorder near = front.top();
    front.pop();
    if (done[near.point]) continue;
    done[near.point] = true;
    Claim& claim = surface.claims[near.point];
    for (const auto& [joint, weight] : used(claim.weights))
      sum.add(tree.limb_top(joint, near.ancestor, kUpperBone * size), weight);
    claim = {sum.take(), std::min(claim.firmness, 1 / square(kClothBlend * near.lever))};
    for (const int next : neighbours.of(near.point)) {
      const float room = near.room - distance(places[near.point], places[next]);
      if (room > 0 && !done[next] && hangs_free(next)) front.push({room, next, near.lever, near.ancestor});
    }
  }
}

}  // namespace pinion
