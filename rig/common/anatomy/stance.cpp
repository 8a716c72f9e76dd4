#include "rig/common/anatomy/stance.h"

#include "core/mesh/topology.h"
#include "core/progress.h"
#include "core/shape/slender_limbs.h"
#include "core/shape/symmetry.h"

namespace pinion {
namespace {

using Piece = BodyTemplate::Piece;

constexpr int kRoughCells = 400'000, kFineCells = 1'500'000;
constexpr int kMostTips = 40;

// What the outer half of an extremity is like. These tell a head from a tail, and which way feet point.
struct Candidate {
  int voxel;
  Vec3 position;
  float prominence;  // these two as shares of the creature's size
  float bulk = 0;
  Vec3 heading{0};  // of its last stretch
  std::vector<Vec3> way;
  bool slender = false;
};

bool is_found_by_tip(const Part& part) {
  return part.kind != PartKind::spine && part.kind != PartKind::digit && part.kind != PartKind::jaw &&
         part.kind != PartKind::eye;
}

// A creature seen in one set of axes, where x = 0 is its plane of symmetry.
class View {
 public:
  View(const TriangleMesh& world, const Transform& frame, int cells, bool slender) {
    TriangleMesh local = world;
    for (Vec3& position : local.positions) position = conjugate(frame.rotation) * (position - frame.translation);
    const Vec3 middle = surface_moments(local).centre;
    stance.frame = frame;
    stance.surface = std::make_shared<SurfaceQuery>(std::move(local));
    stance.interior = std::make_shared<Interior>(*stance.surface, cells, [&](const Interior::Voxel& voxel) {
      return voxel.depth - 0.5F * std::abs(voxel.position.x) - 0.05F * distance(voxel.position, middle);
    });
    for (const Interior::Voxel& voxel : stance.interior->voxels()) {
      if (voxel.depth == 0 && voxel.reach < kInfinity) skin_.push_back(voxel.position), stance.box.add(voxel.position);
    }
    size_ = std::max(stance.box.diagonal(), 1e-20F);
    if (slender) add_slender_limbs();
    add_candidates([](Vec3) { return true; });
    // Between two fangs or horns, the head ends in no tip of its own.
    add_candidates([&](Vec3 place) { return std::abs(place.x) < 1.1F * stance.interior->cell_size(); });
  }

  // With the creature's axes turned by `turn`, about x or to face the other way.
  Stance matched(const BodyTemplate& shape, Quat turn) const {
    Stance result = stance;
    result.box = {};
    const Mat3 back = mat3_cast(conjugate(turn));
    for (int i = 0; i < count(skin_); i += turn == Quat(1, 0, 0, 0) ? 1 : 5) result.box.add(back * skin_[i]);
    std::vector<Piece> pieces = both_sides(shape);
    std::erase_if(pieces, [](const Piece& piece) { return !is_found_by_tip(piece.part); });
    std::vector<std::vector<float>> costs;
    for (const Piece& piece : pieces) {
      std::vector<float>& row = costs.emplace_back();
      for (const Candidate& candidate : candidates_) row.push_back(cost_of(shape, piece, candidate, back, result));
    }
    const std::vector<int> choices = assign(pieces, costs);
    result.cost =
        0.1F * length(glm::log(normalize(result.box.extent() + 1e-3F * size_) / normalize(shape.proportions)));
    float head_bulk = 0;
    for (int p = 0; p < count(pieces); ++p) {
      const Part& part = pieces[p].part;
      result.cost += choices[p] < 0 ? missing_cost(pieces[p]) : costs[p][choices[p]];
      if (choices[p] < 0) continue;
      const Candidate& chosen = candidates_[choices[p]];
      result.tips[part.id] = {chosen.voxel, costs[p][choices[p]], chosen.way};
      if (part.kind == PartKind::leg && part.guides.back().z > part.guides.end()[-2].z &&
          std::abs(part.guides.back().x) < 0.4F)
        result.cost -= 0.12F * (back * chosen.heading).z;
      if (part.kind == PartKind::neck || part.kind == PartKind::tail)
        head_bulk += (part.kind == PartKind::neck ? 1 : -1) * std::log(chosen.bulk);
    }
    result.cost -= 0.25F * shape.head_bulk * std::clamp(head_bulk, -1.F, 1.F);
    return result;
  }

  Stance stance;

 private:
  // Thin legs often touch each other or the body, where voxels would join them; along the surface they stay apart.
  void add_slender_limbs() {
    const Interior& interior = *stance.interior;
    const float trunk_radius = interior.voxels()[interior.core()].depth;
    for (std::vector<Vec3>& way :
         slender_limbs(*stance.surface, 0.6F * trunk_radius, interior.voxels()[interior.core()].position)) {
      const Path path(way);
      if (path.length() < 0.05F * size_ || std::abs(path.at_share(0.7F).x) < 0.01F * size_) continue;
      candidates_.push_back(
          {interior.nearest(way.front()), way.front(), path.length() / size_, 0.01F, Vec3(0), std::move(way), true});
    }
  }

  void add_candidates(const std::function<bool(Vec3)>& counts) {
    const Interior& interior = *stance.interior;
    std::vector<Interior::Tip> tips = interior.tips(std::max(0.01F * size_, 1.5F * interior.cell_size()), counts);
    tips.resize(std::min(count(tips), kMostTips));
    for (const auto& [voxel, prominence] : tips) {
      const Vec3 position = stance.position(voxel);
      if (std::ranges::any_of(candidates_, [&](const Candidate& other) {
            return distance(other.position, position) < 2 * interior.cell_size() + (other.slender ? 0.02F * size_ : 0);
          }))
        continue;
      Candidate candidate{voxel, position, prominence / size_, interior.cell_size() / size_};
      float sum = 0, steps = 0;
      for (int v = voxel; v >= 0 && interior.voxels()[v].reach > 0.45F * interior.voxels()[voxel].reach;
           v = interior.voxels()[v].parent, ++steps)
        sum += interior.voxels()[v].depth;
      candidate.bulk += sum / std::max(steps, 1.F) / size_;
      candidate.way = interior.way_to_core(voxel);
      const Path way(candidate.way);
      candidate.heading = unit_or(position - way.at(0.06F * size_), Vec3(0));

      candidates_.push_back(candidate);
    }
  }

  static float missing_cost(const Piece& piece) { return piece.optional ? 0.16F : 0.6F; }

  float cost_of(const BodyTemplate& shape, const Piece& piece, const Candidate& candidate, const Mat3& back,
                const Stance& turned) const {
    const Part& part = piece.part;
    const Vec3 place = back * candidate.position;
    const float aside = (back * candidate.way[candidate.slender ? count(candidate.way) * 3 / 4 : 0]).x / size_;
    if (candidate.slender && part.side == Side::centre) return kInfinity;
    if (part.side != Side::centre && aside * sign_of(part.side) < 0.003F) return kInfinity;
    // Distances count in the typical creature's proportions, evened out so that its thin axis still matters.
    const Vec3 weights =
        glm::sqrt(shape.proportions / length(shape.proportions)) / glm::max(turned.box.extent(), Vec3(1e-3F * size_));
    const Vec3 wanted = piece.fan ? Vec3(sign_of(part.side), part.guides.back().y, 0) : part.guides.back();
    Vec3 miss = (place - turned.placed(wanted)) * weights;
    if (part.kind == PartKind::tail || part.kind == PartKind::wing || part.kind == PartKind::arm)
      miss *= Vec3(1, 0.5F, part.kind == PartKind::tail ? 0.7F : 0.5F);
    float other_kind = 0;
    if (shape.slender && part.kind == PartKind::leg) {
      // Such legs may be held anyhow, so where they start counts too.
      miss = candidate.slender ? (miss + (back * candidate.way.back() - turned.placed(part.guides[0])) * weights) / 2.F
                               : miss;
      other_kind = candidate.slender ? 0 : 0.1F;
    }
    std::vector<Vec3> typical = part.guides;
    for (Vec3& guide : typical) guide = turned.placed(guide);
    const float expected = std::min(0.5F * Path(typical).length() / size_, 0.15F);
    const float stubby = 1 - std::min(candidate.prominence / std::max(expected, 1e-3F), 1.F);
    return 1.5F * length_squared(miss) + 0.15F * length(miss) + 0.22F * stubby + other_kind +
           (part.side == Side::centre ? 1.5F * std::abs(aside) : 0);
  }

  // Cheapest first, then swaps until none helps.
  static std::vector<int> assign(const std::vector<Piece>& pieces, const std::vector<std::vector<float>>& costs) {
    std::vector<int> choices(pieces.size(), -1);
    const auto cost = [&](int p, int c) { return c < 0 ? missing_cost(pieces[p]) : costs[p][c]; };
    for (bool improved = true; std::exchange(improved, false);) {
      for (int p = 0; p < count(pieces); ++p) {
        for (int c = -1; c < count(costs[p]); ++c) {
          const int holder = c < 0 ? -1 : index_of(choices, c);
          if (holder == p) continue;
          // The one that holds it now takes the best of what is left.
          int instead = -1;
          for (int other = 0; holder >= 0 && other < count(costs[p]); ++other) {
            if ((other == choices[p] || !contains(choices, other)) && cost(holder, other) < cost(holder, instead))
              instead = other;
          }
          const float gain =
              cost(p, choices[p]) - cost(p, c) + (holder < 0 ? 0 : cost(holder, c) - cost(holder, instead));
          if (!(gain > 1e-5F)) continue;
          if (holder >= 0) choices[holder] = instead;
          choices[p] = c, improved = true;
        }
      }
    }
    return choices;
  }

  std::vector<Vec3> skin_;
  std::vector<Candidate> candidates_;
  float size_;
};

// The angles about x at which the creature might stand: those of the world's axes, if they lie in its plane.
std::vector<float> pitches_to_try(Quat rotation) {
  const Vec3 across = abs(rotation * kX);
  const int steps = std::max({across.x, across.y, across.z}) > 0.999F || across.y < 0.03F ? 4 : 72;
  std::vector<float> pitches(steps);
  for (int i = 0; i < steps; ++i) pitches[i] = 2 * kPi * static_cast<float>(i) / static_cast<float>(steps);
  return pitches;
}

class StanceFinder {
 public:
  explicit StanceFinder(const TriangleMesh& mesh)
      : welded_(weld(mesh.positions, mesh.triangles).mesh), symmetries_(find_symmetries(SurfaceQuery(welded_))) {
    if (symmetries_.empty()) throw Error("the mesh has no surface to fit to");
    middle_ = surface_moments(welded_).centre;
  }

  Stance operator()(const BodyTemplate& shape) {
    Transform best_frame;
    float best_cost = kInfinity, best_error = 0;
    for (const auto& [plane, error] :
         std::span(symmetries_).first(symmetries_[0].error < kSymmetricBelow ? 1 : std::min(count(symmetries_), 3))) {
      report_progress(0.1F);
      const Vec3 up = unit_or(flattened(std::abs(plane.normal.y) < 0.9F ? kY : kZ, plane.normal), kY);
      const Transform frame{middle_ - plane.normal * plane.height(middle_), look_along(cross(plane.normal, up), up)};
      const View& view = view_in(frame, kRoughCells, shape.slender);
      for (const float pitch : pitches_to_try(frame.rotation)) {
        for (const float yaw : {0.F, kPi}) {
          const Quat turn = angleAxis(pitch, kX) * angleAxis(yaw, kY), rotation = normalize(frame.rotation * turn);
          // Most models do stand on the floor, and many face +Z.
          const float habit = 0.45F * smoothstep(0.95F, 1.F, (rotation * kY).y) + 0.05F * (rotation * kZ).z;
          const float cost = view.matched(shape, turn).cost + 12 * error - habit;
          if (cost < best_cost) best_cost = cost, best_error = error, best_frame = {frame.translation, rotation};
        }
      }
    }
    if (angle_between(best_frame.rotation, Quat(1, 0, 0, 0)) < 1e-3F) best_frame.rotation = Quat(1, 0, 0, 0);
    report_progress(0.3F);
    Stance stance = view_in(best_frame, kFineCells, shape.slender).matched(shape, Quat(1, 0, 0, 0));
    stance.symmetric = best_error < kSymmetricBelow;
    return stance;
  }

 private:
  // It lasts until the next call.
  const View& view_in(const Transform& frame, int cells, bool slender) {
    const std::tuple key(frame, cells, slender);
    if (const int known = index_of(keys_, key); known >= 0) return views_[known];
    views_.emplace_back(welded_, frame, cells, slender);
    keys_.push_back(key);
    return views_.back();
  }

  TriangleMesh welded_;
  std::vector<Symmetry> symmetries_;
  Vec3 middle_{0};
  std::vector<std::tuple<Transform, int, bool>> keys_;
  std::vector<View> views_;
};

}  // namespace

std::vector<Piece> both_sides(const BodyTemplate& shape) {
  std::vector<Piece> pieces;
  for (const Piece& piece : shape.pieces) {
    pieces.push_back(piece);
    if (piece.part.side == Side::centre) continue;
    pieces.push_back(piece);
    pieces.back().part = mirrored_part(piece.part, {});
  }
  return pieces;
}

Stance find_stance(const TriangleMesh& mesh, const BodyTemplate& shape) { return StanceFinder(mesh)(shape); }

std::function<Stance(const BodyTemplate&)> stance_finder(const TriangleMesh& mesh) { return StanceFinder(mesh); }

}  // namespace pinion
