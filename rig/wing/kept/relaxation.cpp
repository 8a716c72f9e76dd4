#include "rig/wing/kept/relaxation.h"

#include <set>

namespace pinion::kept {
namespace {

constexpr float kMostStretch = 1.12F;
// Added to a constraint's leverage, so that one on which the knots have little hold cannot throw them far.
constexpr float kDamping = 0.04F;
// Skin that starts farther from the body than this share of the wing's size will not be pushed into it.
constexpr float kNearBody = 0.08F;

Vec3 mean_of(std::span<const Vec3> places, const Triangle& corners) {
  return (places[corners[0]] + places[corners[1]] + places[corners[2]]) / 3.F;
}

}  // namespace

Vec3 Relaxation::Leverage::moved(std::span<const Vec3> shifts) const {
  Vec3 sum(0);
  for (const auto [knot, factor] : terms) sum += shifts[knot] * factor;
  return sum;
}

void Relaxation::Leverage::push(Vec3 by, std::span<Vec3> shifts) const {
  for (const auto [knot, factor] : terms) shifts[knot] += by * (factor * give);
}

Relaxation::Leverage Relaxation::leverage_of(std::span<const Influence> vertex_factors) const {
  std::map<int, float> factors;
  for (const auto [vertex, factor] : vertex_factors) {
    for (const auto [joint, weight] : used(vertices_[vertex].weights)) {
      if (joint >= first_knot_) factors[joint - first_knot_] += factor * weight;
    }
  }
  Leverage leverage;
  float squares = 0;
  for (const auto& [knot, factor] : factors) {
    leverage.terms.push_back({knot, factor});
    squares += square(factor);
  }
  leverage.give = 1 / (squares + kDamping);
  return leverage;
}

std::vector<Vec3> Relaxation::skin_at(const Motions& motions) const {
  std::vector<Vec3> places;
  places.reserve(vertices_.size());
  for (const Vertex& vertex : vertices_) places.push_back(skinned(vertex.place, vertex.weights, motions));
  return places;
}

Relaxation::Relaxation(std::vector<Vertex> vertices, std::span<const Triangle> triangles, const Motions& spread,
                       int first_knot, BodyHull hull, float clearance)
    : vertices_(std::move(vertices)), hull_(std::move(hull)), first_knot_(first_knot) {
  const std::vector<Vec3> places = skin_at(spread);
  near_ = kNearBody * bounds_of(places).diagonal() + clearance;
  std::set<std::array<int, 2>> sides;
  std::set<Triangle> points;
  for (const Triangle& triangle : triangles) {
    points.insert(triangle);
    for (int k = 0; k < 3; ++k) {
      sides.insert({std::min(triangle[k], triangle[(k + 1) % 3]), std::max(triangle[k], triangle[(k + 1) % 3])});
      points.insert({triangle[k], triangle[k], triangle[k]});
    }
  }
  for (const auto [from, to] : sides) {
    const Edge edge{from, to,
                    kMostStretch * natural_length(distance(vertices_[from].place, vertices_[to].place),
                                                  distance(places[from], places[to])),
                    leverage_of(std::array{Influence{to, 1}, Influence{from, -1}})};
    if (!edge.leverage.terms.empty()) edges_.push_back(edge);
    // A long edge may cut through the body between its ends.
    if (edge.longest > near_ / 2) points.insert({{from, from, to}, {from, to, to}});
  }
  for (const Triangle& corners : points) {
    const Vec3 place = mean_of(places, corners);
    float sink = 0;
    std::vector<Influence> thirds;
    for (const int corner : corners) {
      sink += vertices_[corner].sink / 3;
      thirds.push_back({corner, 1.F / 3});
    }
    const Probe probe{corners, std::min(clearance, hull_.height(place)) - sink, std::min(clearance / 2, place.x),
                      leverage_of(thirds)};
    if (!probe.leverage.terms.empty()) probes_.push_back(probe);
  }
}

void Relaxation::solve(const Motions& motions, int rounds, std::vector<Vec3>& shifts) const {
  shifts.assign(motions.size() - first_knot_, Vec3(0));
  const std::vector<Vec3> places = skin_at(motions);
  std::vector<const Probe*> near;
  for (const Probe& probe : probes_) {
    const Vec3 place = mean_of(places, probe.corners);
    if (place.x < near_ || hull_.height(place) < near_) near.push_back(&probe);
  }
  bool moved = true;
  for (int round = 0; round < rounds && moved; ++round) {
    moved = false;
    const auto push = [&](const Leverage& leverage, Vec3 by) {
      leverage.push(by, shifts);
      moved = true;
    };
    for (const Edge& edge : edges_) {
      const Vec3 span = places[edge.to] - places[edge.from] + edge.leverage.moved(shifts);
      if (length_squared(span) > square(edge.longest)) push(edge.leverage, span * (edge.longest / length(span) - 1));
    }
    for (const Probe* probe : near) {
      const Vec3 place = mean_of(places, probe->corners) + probe->leverage.moved(shifts);
      const float depth = probe->least_height - hull_.height(place);
      if (depth > 0) push(probe->leverage, BodyHull::outward(place) * depth);
      if (place.x < probe->least_x) push(probe->leverage, kX * (probe->least_x - place.x));
    }
  }
}

}  // namespace pinion::kept
