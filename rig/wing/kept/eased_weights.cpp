#include "rig/wing/kept/eased_weights.h"

#include <ranges>
#include <set>

#include "core/mesh/topology.h"

namespace pinion::kept {
namespace {

// An edge longer than the first is eased towards the second, in its modelled length.
constexpr float kEasedAbove = 1.16F, kEasedTo = 1.08F;
constexpr int kMostEasingRounds = 100;
// A dense mesh would take long to finish, and stops after this many edges.
constexpr int kMostEasings = 250000;

class WeightEaser {
 public:
  WeightEaser(const WingSkeleton& skeleton, const WingSkin& skin, std::span<const Motions> poses, int influences,
              const Weights& weights)
      : skeleton_(skeleton), poses_(poses), influences_(influences) {
    std::vector<Vec3> places;
    places.reserve(skin.vertices.size());
    for (const WingSkin::Vertex& vertex : skin.vertices) places.push_back(vertex.place);
    welded_ = weld(places, skin.triangles).vertex;
    points_.resize(label_count(welded_));
    const auto moves = [&](int v) { return skin.vertices[v].on_arm > 0 || skin.vertices[v].wing > 0; };
    std::set<std::array<int, 2>> sides;
    for (const Triangle& triangle : skin.triangles) {
      for (int k = 0; k < 3 && std::ranges::any_of(triangle, moves); ++k) {
        const int from = welded_[triangle[k]], to = welded_[triangle[(k + 1) % 3]];
        if (from != to) sides.insert({std::min(from, to), std::max(from, to)});
        points_[from].place = places[triangle[k]];
        points_[from].moves = moves(triangle[k]);
        if (points_[from].posed.empty()) set(points_[from], weights[triangle[k]], -1);
      }
    }
    edges_.assign(sides.begin(), sides.end());
  }

  void ease() {
    int easings = 0;
    for (int round = 0; round < kMostEasingRounds && easings < kMostEasings; ++round) {
      for (const auto& [from, to] : edges_) {
        if (std::max(points_[from].eased_in, points_[to].eased_in) < round - 1) continue;
        easings += ease(points_[from], points_[to], round) ? 1 : 0;
      }
    }
  }

  void write(Weights& weights) const {
    for (int v = 0; v < count(weights); ++v) {
      if (welded_[v] >= 0 && points_[welded_[v]].eased_in >= 0) weights[v] = points_[welded_[v]].weights;
    }
  }

 private:
  struct Point {
    Vec3 place{0};
    VertexWeights weights;
    std::vector<Vec3> posed;
    bool moves = false;  // with the wing; the rest of the body is left as it is
    int eased_in = -1;   // the last round that changed it
  };

  void set(Point& point, const VertexWeights& weights, int round) const {
    point.weights = weights;
    point.eased_in = round;
    point.posed.clear();
    for (const Motions& pose : poses_) point.posed.push_back(skinned(point.place, weights, pose));
  }

  bool ease(Point& a, Point& b, int round) const {
    float longest = 0;
    for (int p = 0; p < count(poses_); ++p) longest = std::max(longest, distance(a.posed[p], b.posed[p]));
    const float stretch = longest / natural_length(distance(a.place, b.place), distance(a.posed[0], b.posed[0]));
    if (!(stretch > kEasedAbove)) return false;
    const float share = (1 - kEasedTo / stretch) / 2;
    const auto towards = [&](const VertexWeights& own, const VertexWeights& other) {
      WeightSum sum;
      sum.add(own, 1 - share);
      sum.add(other, share);
      return within_limit(sum.take());
    };
    const VertexWeights first = towards(a.weights, b.weights), second = towards(b.weights, a.weights);
    if (a.moves) set(a, first, round);
    if (b.moves) set(b, second, round);
    return true;
  }

  // The trunk's joints give up their places first, or a vertex that has several could never take on one of the wing's.
  VertexWeights within_limit(const VertexWeights& weights) const {
    int excess = count(used(weights)) - influences_;
    const auto is_trunk = [&](const Influence& each) {
      return each.joint < count(skeleton_.joints) && !skeleton_.folds(each.joint);
    };
    const auto main = std::ranges::find_if(weights, is_trunk);
    WeightSum sum;
    for (const Influence& each : std::views::reverse(used(weights))) {
      const bool merges = is_trunk(each) && &each != &*main && excess-- > 0;
      sum.add(merges ? main->joint : each.joint, each.weight);
    }
    return sum.take(influences_);
  }

  const WingSkeleton& skeleton_;
  std::span<const Motions> poses_;
  int influences_;
  std::vector<int> welded_;  // for each vertex, its point
  std::vector<Point> points_;
  std::vector<std::array<int, 2>> edges_;
};

}  // namespace

void ease_weights(const WingSkeleton& skeleton, const WingSkin& skin, std::span<const Motions> poses, int influences,
                  Weights& weights) {
  WeightEaser easer(skeleton, skin, poses, influences, weights);
  easer.ease();
  easer.write(weights);
}

}  // namespace pinion::kept
