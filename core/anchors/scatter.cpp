#include "core/anchors/scatter.h"

#include <bit>

#include "core/parallel.h"
#include "core/progress.h"
#include "core/random.h"

namespace pinion {
namespace {

constexpr int kCandidatesEach = 5, kSurvey = 20'000, kMostCandidates = 4'000'000;

struct Candidate {
  SurfacePoint point;
  Vec3 place;
  Vec3 normal;
  float clearance = kInfinity;  // to a chosen point, if one has been found near
};

// In equal steps of area, so that no stretch is missed by chance.
std::vector<Candidate> candidates_on(const TriangleMesh& mesh, std::span<const double> areas,
                                     const std::function<bool(const SurfacePoint&)>& inside, int size, int seed) {
  std::vector<Candidate> all(size);
  parallel_each(size, 1024, [&](int i) {
    const auto chance = [&](const char* what) { return hashed_unit(static_cast<std::uint64_t>(seed) << 32 | i, what); };
    const int triangle =
        std::min(static_cast<int>(
                     std::ranges::upper_bound(areas, areas.back() * (i + static_cast<double>(chance("step"))) / size) -
                     areas.begin()),
                 count(areas) - 1);
    const float across = std::sqrt(chance("u")), along = chance("v");
    const SurfacePoint point{triangle, {1 - across, across * along, across * (1 - along)}};
    if (inside(point))
      all[i] = {point, point.interpolate(mesh.positions, mesh.triangles),
                unit_or(area_normal(mesh.positions, mesh.triangles[triangle]), kY)};
  });
  std::erase_if(all, [](const Candidate& each) { return each.point.triangle < 0; });
  return all;
}

// The chosen points, hashed by cell. Distances up to half a cell can be asked for.
class Chosen {
 public:
  Chosen(int most, float cell) : per_cell_(1 / cell), firsts_(std::bit_ceil(4U * most), -1) {}

  void add(const Candidate& candidate) {
    entries_.push_back({candidate.place, candidate.normal,
                        std::exchange(firsts_[slot(floor(candidate.place * per_cell_))], count(entries_))});
  }

  float clearance(const Candidate& candidate) const {
    const glm::ivec3 low(floor(candidate.place * per_cell_ - 0.5F));
    float least = kInfinity;
    for (int corner = 0; corner < 8; ++corner) {
      for (int e = firsts_[slot(low + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2))]; e >= 0;
           e = entries_[e].next) {
        if (dot(entries_[e].normal, candidate.normal) > -0.3F)
          least = std::min(least, length_squared(entries_[e].place - candidate.place));
      }
    }
    return std::sqrt(least);
  }

 private:
  struct Entry {
    Vec3 place;
    Vec3 normal;
    int next;
  };
  std::size_t slot(glm::ivec3 cell) const {
    return (cell.x * 73856093U ^ cell.y * 19349663U ^ cell.z * 83492791U) & (firsts_.size() - 1);
  }

  float per_cell_;
  std::vector<int> firsts_;
  std::vector<Entry> entries_;
};

}  // namespace

Scattered scatter(const TriangleMesh& mesh, const std::function<bool(const SurfacePoint&)>& inside, int wanted,
                  float spacing, int seed) {
  std::vector<double> areas;
  areas.reserve(mesh.triangles.size());
  for (double sum = 0; const Triangle& triangle : mesh.triangles)
    areas.push_back(sum += length(area_normal(mesh.positions, triangle)));
  if (areas.empty() || !(areas.back() > 0)) return {};
  const double share = static_cast<double>(count(candidates_on(mesh, areas, inside, kSurvey, seed))) / kSurvey;
  Scattered result{{}, static_cast<float>(share * areas.back())};
  if (spacing > 0)
    wanted = static_cast<int>(std::clamp(std::round(result.area / square(spacing)), 1.F, 1.F * kMostScattered));
  if (share == 0 || wanted == 0) return result;
  std::vector<Candidate> candidates = candidates_on(
      mesh, areas, inside,
      static_cast<int>(std::min<double>((kCandidatesEach * wanted + kSurvey) / share, kMostCandidates)), seed);
  for (int i = 1; i < count(candidates); ++i)
    std::swap(candidates[i], candidates[static_cast<int>(hashed_unit(i, "order") * static_cast<float>(i))]);

  // Darts, ever closer together, so the widest gaps are always filled first.
  wanted = std::min(wanted, count(candidates));
  float radius = 1.05F * std::sqrt(result.area / static_cast<float>(std::max(wanted, 1)));
  Chosen chosen(wanted + 1, 2 * radius);
  for (int round = 0; count(result.points) < wanted && round < 100; ++round, radius *= 0.92F) {
    report_progress(static_cast<float>(count(result.points)) / static_cast<float>(wanted));
    for (Candidate& candidate : candidates) {
      if (count(result.points) == wanted) break;
      if (candidate.clearance < radius) continue;
      candidate.clearance = chosen.clearance(candidate);
      if (candidate.clearance < radius) continue;
      chosen.add(candidate);
      result.points.push_back(candidate.point);
      candidate.clearance = 0;
    }
  }
  std::ranges::stable_sort(result.points, {}, &SurfacePoint::triangle);
  return result;
}

}  // namespace pinion
