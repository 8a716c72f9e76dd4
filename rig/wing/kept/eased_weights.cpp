#include "rig/wing/kept/eased_weights.h"

#include <set>

#include "core/mesh/topology.h"

namespace pinion::kept {
namespace {

// An edge longer than the first is eased towards the second, in its modelled length.
constexpr float kEasedAbove = 1.16F, kEasedTo = 1.08F;
constexpr int kMostEasingRounds = 60;
// A dense mesh would take long to finish, and stops once each vertex has been eased about this often.
constexpr int kMostEasings = 150000;

class WeightEaser {
 public:
  WeightEaser(const WingSkin& skin, std::span<const Motions> poses, int influences, const Weights& weights)
      : poses_(poses), influences_(influences) {
    std::vector<Vec3> places;
    places.reserve(skin.vertices.size());
    for (const WingSkin::Vertex& vertex : skin.vertices) places.push_back(vertex.place);
    welded_ = weld(places, skin.triangles).vertex;
    points_.resize(label_count(welded_));
    std::set<std::array<int, 2>> sides;
    for (const Triangle& triangle : skin.triangles) {
      for (int k = 0; k < 3 && skin.is_wing(triangle); ++k) {
        const int from = welded_[triangle[k]], to = welded_[triangle[(k + 1) % 3]];
        if (from != to) sides.insert({std::min(from, to), std::max(from, to)});
        points_[from].place = places[triangle[k]];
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
    int eased_in = -1;  // the last round that changed it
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
    const float stretch = longest / distance(a.place, b.place);
    if (!(stretch > kEasedAbove)) return false;
    const float share = (1 - kEasedTo / stretch) / 2;
    const auto towards = [&](const VertexWeights& own, const VertexWeights& other) {
      WeightSum sum;
      sum.add(own, 1 - share);
      sum.add(other, share);
      return sum.take(influences_);
    };
    const VertexWeights first = towards(a.weights, b.weights), second = towards(b.weights, a.weights);
    set(a, first, round);
    set(b, second, round);
    return true;
  }

  std::span<const Motions> poses_;
  int influences_;
  std::vector<int> welded_;  // for each vertex, its point
  std::vector<Point> points_;
  std::vector<std::array<int, 2>> edges_;
};

}  // namespace

void ease_weights(const WingSkin& skin, std::span<const Motions> poses, int influences, Weights& weights) {
  WeightEaser easer(skin, poses, influences, weights);
  easer.ease();
  easer.write(weights);
}

}  // namespace pinion::kept
