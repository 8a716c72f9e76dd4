#include "rig/wing/kept/sheet_binding.h"

#include "rig/wing/kept/eased_weights.h"

namespace pinion::kept {
namespace {

constexpr int kSheetInfluences = 4;  // what every engine takes, so that the relaxation sees the skin that they show
constexpr int kMostRelaxedTriangles = 2000;
constexpr float kSunkRoot = 3;  // in the clearance: how far a membrane's skin may sink where the trunk holds all of it
constexpr int kSettlingRounds = 60;  // at each step of the fold
// The poses that weights are eased for: shares of the fold, and radians of a spread wing above level. The first is
// spread.
constexpr std::array<Vec2, 7> kEasedPoses{
    {{0, 0}, {0.05F, radians(50.F)}, {0.05F, radians(-35.F)}, {0.25F, 0}, {0.5F, 0}, {0.75F, 0}, {1, 0}}};
// The share of one step's relaxation that the next starts with. The rest springs back, if it is no longer needed.
constexpr float kKeptRelaxation = 0.8F;

SurfaceQuery lattice_of(const KeptWing& wing) {
  TriangleMesh lattice = wing.sheet.modelled_lattice();
  if (lattice.triangles.empty())
    throw Error("the bones of '{}' lie in one line with its root, and span no wing", wing.skeleton->part->id);
  return SurfaceQuery(std::move(lattice));
}

}  // namespace

SheetBinding::SheetBinding(const KeptWing& wing) : wing_(wing), lattice_(lattice_of(wing)) {
  for (int v = 0; v < count(wing.skin.vertices); ++v) weights_.push_back(weights_on_sheet(v));
}

VertexWeights SheetBinding::weights_on_sheet(int vertex) const {
  const WingSkin::Vertex& skin = wing_.skin.vertices[vertex];
  if (skin.on_arm == 0 && skin.wing == 0) return skin.weights;
  const float flesh = wing_.flesh.empty() ? 0 : wing_.flesh[vertex], loose = (1 - flesh) * skin.wing;
  const VertexWeights on_trunk = trunk_weights(*wing_.skeleton, skin.weights);
  WeightSum sum;
  sum.add(skin.weights, flesh);
  sum.add(on_trunk, 1 - flesh - loose);
  const std::optional<SurfaceHit> hit = loose > 0 ? lattice_.nearest(skin.place) : std::nullopt;
  for (int corner = 0; corner < 3 && hit; ++corner) {
    const int knot = lattice_.mesh().triangles[hit->point.triangle][corner];
    const Sheet::Pin pin = wing_.sheet.knots[knot].pin;
    const VertexWeights own = wholly_on(first_knot() + knot);
    sum.add(pin == Sheet::Pin::none    ? own
            : pin == Sheet::Pin::bones ? skin.weights
                                       : on_trunk,
            loose * hit->point.barycentric[corner]);
  }
  return sum.empty() ? skin.weights : sum.take(kSheetInfluences, true);
}

CarriedPoint SheetBinding::on_sheet(Vec3 place) const {
  const SurfacePoint point = lattice_.nearest(place).value_or(SurfaceHit{{.triangle = 0}}).point;
  WeightSum sum;
  for (int corner = 0; corner < 3; ++corner)
    sum.add(first_knot() + lattice_.mesh().triangles[point.triangle][corner], point.barycentric[corner]);
  return {place, sum.take()};
}

// Skin that the trunk holds is nearly the body's own, and the knots must not strain to lift it off that.
float SheetBinding::sink_of(int vertex) const {
  float held = 0;
  for (const auto [joint, weight] : used(weights_[vertex]))
    held += joint < first_knot() && !wing_.skeleton->folds(joint) ? weight : 0;
  if (!wing_.underside_sinks) return square(held) * wing_.clearance * kSunkRoot;
  const Vec3 place = wing_.skin.vertices[vertex].place;
  const SurfaceHit hit = lattice_.nearest(place).value_or(SurfaceHit{{.triangle = 0}, place});
  const Vec3 up = wing_.sheet.knots[lattice_.mesh().triangles[hit.point.triangle][0]].modelled.rotation * kY;
  return held * wing_.skin.flank + 2 * std::max(dot(hit.position - place, up), 0.F);
}

Relaxation SheetBinding::relaxation() const {
  std::vector<Triangle> triangles = wing_.skin.triangles;
  const auto on_knots = [&](int v) {
    return std::ranges::any_of(used(weights_[v]), [&](const Influence& each) { return each.joint >= first_knot(); });
  };
  std::erase_if(triangles, [&](const Triangle& triangle) { return std::ranges::none_of(triangle, on_knots); });
  const int stride = 1 + (count(triangles) - 1) / kMostRelaxedTriangles;
  // Vertices that a seam has split count once.
  std::map<std::array<float, 3>, int> numbers;
  std::vector<Relaxation::Vertex> vertices;
  std::vector<Triangle> chosen;
  for (int t = 0; t < count(triangles); t += stride) {
    for (int& v : chosen.emplace_back(triangles[t])) {
      const Vec3 place = wing_.skin.vertices[v].place;
      const auto [found, is_new] = numbers.try_emplace({place.x, place.y, place.z}, count(vertices));
      if (is_new) vertices.push_back({place, weights_[v], sink_of(v)});
      v = found->second;
    }
  }
  Motions spread = wing_.skeleton->spread_motions();
  std::vector<Transform> frames;
  wing_.sheet.pose(spread, {}, frames);
  add_knot_motions(wing_.sheet, frames, spread);
  return {std::move(vertices), chosen, spread, first_knot(), wing_.hull, wing_.clearance};
}

void SheetBinding::ease(const Relaxation& relaxation) {
  const WingSkeleton& skeleton = *wing_.skeleton;
  std::vector<Motions> poses;
  std::vector<Quat> turns;
  std::vector<Transform> frames;
  std::vector<Vec3> shifts;
  for (const Vec2 pose : kEasedPoses) {
    wing_.fold.turns_at(skeleton, {.fold = pose.x}, turns);
    for (int b = skeleton.shoulder; b < count(turns) && pose.y != 0; ++b)
      turns[b] = angleAxis(pose.y - skeleton.excess_dihedral(), wing_.hinge) * turns[b];
    Motions& motions = poses.emplace_back(skeleton.motions(turns));
    wing_.sheet.pose(motions, {.fold = pose.x}, frames);
    add_knot_motions(wing_.sheet, frames, motions);
    relaxation.solve(motions, Relaxation::kLiveRounds, shifts);
    for (int k = 0; k < count(shifts); ++k) motions[first_knot() + k][3] += Vec4(shifts[k], 0);
  }
  ease_weights(skeleton, wing_.skin, poses, kSheetInfluences, weights_);
}

void add_knot_motions(const Sheet& sheet, std::span<const Transform> frames, Motions& motions) {
  for (int k = 0; k < count(frames); ++k) motions.push_back(sheet.motion_of(k, frames[k]));
}

void settle_fold(KeptWing& wing, const Relaxation& relaxation) {
  Sheet& sheet = wing.sheet;
  std::vector<Vec3> shifts;
  std::vector<Transform> frames;
  for (int step = 0; step <= Sheet::kFoldSteps; ++step) {
    const float fold = static_cast<float>(step) / Sheet::kFoldSteps;
    std::vector<Vec3>& offsets = sheet.relaxed[step];
    for (int k = 0; k < count(offsets); ++k)
      offsets[k] = step == 0 ? Vec3(0) : sheet.relaxed[step - 1][k] * kKeptRelaxation;
    Motions motions = wing.fold.motions_at(*wing.skeleton, fold);
    sheet.pose(motions, {.fold = fold}, frames);
    add_knot_motions(sheet, frames, motions);
    relaxation.solve(motions, kSettlingRounds, shifts);
    for (int k = 0; k < count(offsets); ++k)
      offsets[k] += transform_vector(inverse_affine(motions[sheet.knots[k].carrier]), shifts[k]);
  }
}

}  // namespace pinion::kept
