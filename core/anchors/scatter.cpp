#include "core/anchors/scatter.h"

#include <numeric>

#include "core/anchors/point_grid.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/random.h"

namespace pinion {
namespace {

constexpr int kCandidatesEach = 5, kSurvey = 20'000, kMostCandidates = 4'000'000;
// In spacings: how far apart the first darts are, and the last ones of a full scatter.
constexpr float kFirstClearance = 1.05F, kLastClearance = 0.76F;
constexpr float kClearanceStep = 0.92F;
// The cosine past which two points are on opposite sides of a sheet.
constexpr float kOppositeSides = -0.3F;

struct Candidate {
  SurfacePoint point;
  Vec3 place;
  Vec3 normal;
  float spread = 0;
  float clearance = kInfinity;  // to a chosen point, over `spread`, if one has been found near
};

Candidate candidate_at(const TriangleMesh& mesh, const SurfacePoint& point, float spread) {
  return {point, point.interpolate(mesh.positions, mesh.triangles),
          unit_or(area_normal(mesh.positions, mesh.triangles[point.triangle]), kY), spread};
}

// Some of a mesh's triangles, with the sum of their areas up to each.
struct Stretch {
  std::vector<int> triangles;
  std::vector<double> areas;

  void add(const TriangleMesh& mesh, int triangle) {
    triangles.push_back(triangle);
    areas.push_back(area() + length(area_normal(mesh.positions, mesh.triangles[triangle])));
  }
  double area() const { return areas.empty() ? 0 : areas.back(); }
};

// In equal steps of area, so that no stretch is missed by chance.
std::vector<Candidate> candidates_on(const TriangleMesh& mesh, const Stretch& stretch, const Spread& spread, int size,
                                     int seed) {
  std::vector<Candidate> all(size);
  parallel_each(size, 1024, [&](int i) {
    const auto chance = [&](const char* what) { return hashed_unit(static_cast<std::uint64_t>(seed) << 32 | i, what); };
    const double area = stretch.area() * (i + static_cast<double>(chance("step"))) / size;
    const auto step = static_cast<int>(std::ranges::upper_bound(stretch.areas, area) - stretch.areas.begin());
    const float across = std::sqrt(chance("u")), along = chance("v");
    const SurfacePoint point{stretch.triangles[std::min(step, count(stretch.areas) - 1)],
                             {1 - across, across * along, across * (1 - along)}};
    if (const float here = spread(point); here > 0) all[i] = candidate_at(mesh, point, here);
  });
  std::erase_if(all, [](const Candidate& each) { return each.point.triangle < 0; });
  return all;
}

// Leaves as many candidates for each point where they are far apart as at the `finest` spread, in no order.
void thin_and_shuffle(std::vector<Candidate>& candidates, float finest) {
  std::erase_if(candidates, [&, i = 0](const Candidate& each) mutable {
    return hashed_unit(i++, "keep") >= square(finest / each.spread);
  });
  for (int i = 1; i < count(candidates); ++i)
    std::swap(candidates[i], candidates[static_cast<int>(hashed_unit(i, "order") * static_cast<float>(i))]);
}

// Darts, ever closer together, so the widest gaps are always filled first.
class Darts {
 public:
  Darts(int most, float spacing) : grid_(most, 2 * kFirstClearance * spacing) {}

  void add(const Candidate& candidate) {
    grid_.add(candidate.place);
    normals_.push_back(candidate.normal);
  }

  // Adds to `points` each candidate that has this much room, until there are `most`.
  void throw_round(std::span<Candidate> candidates, float room, int most, std::vector<SurfacePoint>& points) {
    for (Candidate& candidate : candidates) {
      if (count(points) >= most) break;
      if (candidate.clearance < room) continue;
      candidate.clearance = clearance(candidate, room);
      if (candidate.clearance < room) continue;
      add(candidate);
      points.push_back(candidate.point);
      candidate.clearance = 0;
    }
  }

 private:
  float clearance(const Candidate& candidate, float room) const {
    float least = kInfinity;
    grid_.each_near(candidate.place, room * candidate.spread, [&](int other, float squared) {
      if (dot(normals_[other], candidate.normal) > kOppositeSides) least = std::min(least, squared);
    });
    return std::sqrt(least) / candidate.spread;
  }

  PointGrid grid_;
  std::vector<Vec3> normals_;
};

Stretch stretch_near(const TriangleMesh& mesh, const Ball& ball) {
  Stretch stretch;
  for (int t = 0; t < count(mesh.triangles); ++t) {
    Box box;
    for (const int v : mesh.triangles[t]) box.add(mesh.positions[v]);
    if (distance(clamp(ball.centre, box.low, box.high), ball.centre) < ball.radius) stretch.add(mesh, t);
  }
  return stretch;
}

float finest_spread(std::span<const Candidate> candidates) {
  return std::ranges::min(candidates, {}, &Candidate::spread).spread;
}

}  // namespace

Scattered scatter(const TriangleMesh& mesh, const Spread& spread, int wanted, float spacing, int seed) {
  Stretch whole;
  for (int t = 0; t < count(mesh.triangles); ++t) whole.add(mesh, t);
  if (!(whole.area() > 0)) return {};
  const std::vector<Candidate> survey = candidates_on(mesh, whole, spread, kSurvey, seed);
  if (survey.empty()) return {};
  double share = 0;
  for (const Candidate& each : survey) share += 1 / square(each.spread);
  share /= kSurvey;
  Scattered result{{}, static_cast<float>(share * whole.area())};
  if (spacing > 0)
    wanted = static_cast<int>(std::clamp(std::round(result.area / square(spacing)), 1.F, 1.F * kMostScattered));
  if (wanted == 0) return result;
  const double needed = (kCandidatesEach * wanted + kSurvey) / share;
  // Past the limit, the finest places get fewer candidates rather than all places.
  const float finest =
      std::min(std::max(finest_spread(survey), static_cast<float>(std::sqrt(needed / kMostCandidates))), 1.F);
  std::vector<Candidate> candidates = candidates_on(
      mesh, whole, spread, static_cast<int>(std::min<double>(needed / square(finest), kMostCandidates)), seed);
  thin_and_shuffle(candidates, finest);

  wanted = std::min(wanted, count(candidates));
  const float widest = std::sqrt(result.area / static_cast<float>(std::max(wanted, 1)));
  Darts darts(wanted, widest);
  float room = kFirstClearance * widest;
  for (int round = 0; count(result.points) < wanted && round < 100; ++round, room *= kClearanceStep) {
    report_progress(static_cast<float>(count(result.points)) / static_cast<float>(wanted));
    darts.throw_round(candidates, room, wanted, result.points);
  }
  std::ranges::stable_sort(result.points, {}, &SurfacePoint::triangle);
  return result;
}

std::vector<SurfacePoint> scatter_in_balls(const TriangleMesh& mesh, const Spread& spread, float spacing,
                                           std::span<const SurfacePoint> there, std::span<const Ball> balls) {
  constexpr int kTrials = 200;
  std::vector<SurfacePoint> points;
  if (balls.empty()) return points;
  Darts darts(count(there) + kSurvey, spacing);
  for (const SurfacePoint& point : there) darts.add(candidate_at(mesh, point, 1));
  for (int seed = 0; const Ball& ball : balls) {
    const Stretch stretch = stretch_near(mesh, ball);
    if (!(stretch.area() > 0)) continue;
    const Spread within = [&](const SurfacePoint& point) {
      return distance(point.interpolate(mesh.positions, mesh.triangles), ball.centre) < ball.radius ? spread(point) : 0;
    };
    const std::vector<Candidate> trials = candidates_on(mesh, stretch, spread, kTrials, seed);
    const float finest = trials.empty() ? 1 : finest_spread(trials);
    const double size =
        std::min<double>(kTrials + kCandidatesEach * stretch.area() / square(spacing * finest), kMostCandidates);
    std::vector<Candidate> candidates = candidates_on(mesh, stretch, within, static_cast<int>(size), seed++);
    thin_and_shuffle(candidates, finest);
    for (const float room : {kFirstClearance, std::midpoint(kFirstClearance, kLastClearance), kLastClearance})
      darts.throw_round(candidates, room * spacing, kMostScattered, points);
  }
  return points;
}

}  // namespace pinion
