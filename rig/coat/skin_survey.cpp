#include "rig/coat/skin_survey.h"

#include <numeric>
#include <queue>
#include <set>

#include "core/anchors/best_turn.h"
#include "core/anchors/scatter.h"
#include "core/parallel.h"

namespace pinion {
namespace {

constexpr int kSurveyed = 16'000;
constexpr float kNeighbourReach = 1.7F;  // in spacings
// The cosine past which two samples are on opposite sides of the skin.
constexpr float kOtherSide = -0.3F;
// Tangents of the angles from the normal at which rays measure thickness, and look for the sky.
constexpr float kThicknessCone = 0.35F, kSkyCone = 1.2F;
constexpr int kRaysInCone = 4;
constexpr float kRayStart = 1e-4F;  // of the model's size: past a face's own back

// The normal, and then those around it.
std::array<Vec3, kRaysInCone + 1> cone_about(Vec3 normal, float tangent) {
  const Vec3 a = any_perpendicular(normal) * tangent;
  const Vec3 b = cross(normal, a);
  return {normal, normalize(normal + a), normalize(normal - a), normalize(normal + b), normalize(normal - b)};
}

float sky_seen(const GrowthSurface& growth, Vec3 place, Vec3 normal) {
  float seen = 0;
  for (const Vec3 way : cone_about(normal, kSkyCone))
    seen += growth.surface().cast({place, way}, kRayStart * growth.size()) ? 0 : 1;
  return seen / (kRaysInCone + 1);
}

// The shape diameter (Shapira et al. 2008). Rays pass through other pieces, such as eyeballs and the tops of legs.
float thickness_at(const GrowthSurface& growth, const SkinSurvey& survey, const SkinSample& sample) {
  constexpr int kMostCrossed = 6;
  std::array<float, kRaysInCone + 1> depths{};
  for (int k = 0; const Vec3 way : cone_about(-sample.normal, kThicknessCone)) {
    float& depth = depths[k++];
    for (int crossed = 0; crossed < kMostCrossed; ++crossed) {
      const auto hit = growth.surface().cast({sample.place, way}, depth + kRayStart * growth.size());
      if (!hit) break;
      depth = hit->distance;
      if (survey.triangle_pieces[hit->point.triangle] == sample.piece) break;
    }
  }
  std::ranges::sort(depths);
  return depths[kRaysInCone / 2];
}

std::vector<int> pieces_of_triangles(const TriangleMesh& mesh) {
  const Welded welded = weld(mesh.positions, mesh.triangles);
  const std::vector<int> labels = Adjacency(count(welded.mesh.positions), welded.mesh.triangles).component_labels();
  std::vector<int> pieces;
  pieces.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) pieces.push_back(labels[welded.vertex[triangle[0]]]);
  return pieces;
}

// Those whose backs see far more of the sky than their fronts.
std::vector<bool> find_inside_out(const GrowthSurface& growth, const SkinSurvey& survey) {
  constexpr int kStride = 16;
  constexpr float kClearlyMore = 0.3F;
  std::vector<float> votes(label_count(survey.triangle_pieces));
  for (int s = 0; s < count(survey.samples); s += kStride) {
    const SkinSample& sample = survey.samples[s];
    votes[sample.piece] +=
        sky_seen(growth, sample.place, -sample.normal) - sky_seen(growth, sample.place, sample.normal) - kClearlyMore;
  }
  std::vector<bool> flags;
  flags.reserve(votes.size());
  for (const float vote : votes) flags.push_back(vote > 0);
  return flags;
}

int part_by_weights(const GrowthSurface& growth, const ModelledAnatomy& anatomy, const SurfacePoint& point) {
  const int index = growth.skin_of(point);
  const GrowthSurface::Skin& skin = growth.skins()[index];
  if (skin.item->skin.empty()) return anatomy.parts_of_joints[index][0];
  thread_local WeightSum sum;
  for (int k = 0; k < 3; ++k) {
    const int vertex = skin.surface.triangles[growth.on_skin(point).triangle][k];
    for (const auto& [joint, weight] : used((*skin.item->skin.weights)[vertex]))
      sum.add(anatomy.parts_of_joints[index][joint] + 1, weight * point.barycentric[k]);
  }
  return sum.empty() ? -1 : sum.take(1)[0].joint - 1;
}

// The middle of the flesh beneath a point is near its own bone, even where the skin is nearer to another.
void place_on_body(const ModelledAnatomy& anatomy, int known_part, SkinSample& sample) {
  const Vec3 middle = sample.place - sample.normal * (sample.thickness / 2);
  float nearest = kInfinity;
  int bone = 0;
  for (int p = 0; p < count(anatomy.parts); ++p) {
    const std::vector<Vec3>& guides = anatomy.parts[p].guides;
    const bool may_be_its = known_part < 0 ? anatomy.parts[p].kind != PartKind::eye : p == known_part;
    for (int g = 0; may_be_its && g + 1 < count(guides); ++g) {
      const float gap = length_squared(middle - nearest_on_segment(middle, guides[g], guides[g + 1]));
      if (gap >= nearest) continue;
      nearest = gap;
      sample.part = p;
      bone = g;
    }
  }
  if (sample.part < 0) return;
  using enum PartKind;
  const Part* part = &anatomy.parts[sample.part];
  sample.outwards = unit_or(part->guides[bone + 1] - part->guides[bone], Vec3(0));
  const bool is_skull = part->kind == neck && bone + 2 == count(part->guides);
  sample.on_digit = part->kind == digit;
  const Part* limb = sample.on_digit ? find_by_id(anatomy.parts, part->parent) : nullptr;
  sample.role = (limb != nullptr ? limb : part)->kind;
  sample.on_head = is_skull || sample.role == jaw || sample.role == eye || sample.role == ear;
}

// From the world at rest to where the skin was modelled, for each joint that moves some.
std::map<Id, Mat4> unposing_matrices(const BuildContext& context) {
  std::map<Id, Mat4> matrices;
  for (const MeshItem& mesh : context.meshes) {
    if (mesh.skin.inverse_binds.empty()) continue;
    std::set<int> movers;
    for (const VertexWeights& weights : *mesh.skin.weights) movers.insert(weights[0].joint);
    for (const int j : movers)
      matrices.try_emplace(mesh.skin.joints[j], inverse_affine(context.earlier.rest_world(mesh.skin.joints[j]) *
                                                               mesh.skin.inverse_binds[j]));
  }
  return matrices;
}

// The same for the creature as a whole, as nearly as one transform can. No one joint is to be trusted with that.
Mat4 unposing_of_whole(const BuildContext& context) {
  std::vector<Vec3> modelled;
  for (const MeshItem& mesh : context.meshes) {
    const Mat4 to_growth = to_modelled_space(mesh, context.earlier.rest_world(mesh.carrier));
    for (const Vec3 position : mesh.mesh->positions) modelled.push_back(transform_point(to_growth, position));
  }
  const std::vector<Vec3> rest = rest_surface(context.meshes, context.earlier).positions;
  const auto mean = [](const std::vector<Vec3>& points) {
    return std::accumulate(points.begin(), points.end(), Vec3(0)) / static_cast<float>(count(points));
  };
  const Vec3 from = mean(rest);
  const Vec3 to = mean(modelled);
  Mat3 moments(0);
  Vec2 spreads(0);
  for (int v = 0; v < count(rest); ++v) {
    moments += outerProduct(modelled[v] - to, rest[v] - from);
    spreads += Vec2(length_squared(modelled[v] - to), length_squared(rest[v] - from));
  }
  if (modelled == rest || !(spreads.y > 0)) return Mat4(1);
  const Quat turn = best_turn(moments);
  const float scale = std::sqrt(spreads.x / spreads.y);
  return to_matrix({to - turn * from * scale, turn, Vec3(scale)});
}

int part_of_joint(const std::vector<Part>& parts, const Assembly& nodes, const Id& joint) {
  for (const Node* node = nodes.find(joint); node != nullptr; node = nodes.find(node->parent)) {
    const auto part = std::ranges::find_if(parts, [&](const Part& each) { return contains(each.joints, node->id); });
    if (part != parts.end()) return static_cast<int>(part - parts.begin());
  }
  return -1;
}

}  // namespace

float percentile(std::vector<float> values, float share, float otherwise) {
  if (values.empty()) return otherwise;
  const auto place = values.begin() + static_cast<int>(share * static_cast<float>(count(values) - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

ModelledAnatomy modelled_anatomy(const Groom& groom, const BuildContext& context) {
  ModelledAnatomy anatomy{groom.anatomy.nature, groom.anatomy.parts, groom.frame.rotation};
  const std::map<Id, Mat4> unposing = unposing_matrices(context);
  const Mat4 of_whole = unposing_of_whole(context);
  anatomy.axes = normalize(rotation_of(of_whole)) * anatomy.axes;
  for (Part& part : anatomy.parts) {
    Mat4 matrix = of_whole;
    for (int g = 0; g < count(part.guides); ++g) {
      if (g < count(part.joints) && unposing.contains(part.joints[g])) matrix = unposing.at(part.joints[g]);
      part.guides[g] = transform_point(matrix, part.guides[g]);
    }
  }
  for (const MeshItem& mesh : context.meshes) {
    std::vector<int>& parts = anatomy.parts_of_joints.emplace_back();
    for (const Id& joint : mesh.skin.empty() ? std::vector{mesh.carrier} : mesh.skin.joints)
      parts.push_back(part_of_joint(anatomy.parts, context.earlier, joint));
  }
  return anatomy;
}

SkinSurvey::SkinSurvey(const GrowthSurface& growth, const ModelledAnatomy& anatomy)
    : triangle_pieces(pieces_of_triangles(growth.surface().mesh())) {
  const Scattered scattered =
      scatter(growth.surface().mesh(), [](const SurfacePoint&) { return 1.F; }, kSurveyed, 0, 0);
  if (!scattered.points.empty()) spacing = std::sqrt(scattered.area / static_cast<float>(count(scattered.points)));
  grid.emplace(kSurveyed, 2 * spacing);
  for (const SurfacePoint& point : scattered.points) {
    samples.push_back({point, growth.place(point), growth.face_normal(point)});
    samples.back().piece = triangle_pieces[point.triangle];
    grid->add(samples.back().place);
  }
  inside_out = find_inside_out(growth, *this);
  parallel_each(count(samples), 256, [&](int s) {
    SkinSample& sample = samples[s];
    if (inside_out[sample.piece]) sample.normal = -sample.normal;
    sample.colour = pow(growth.colour(sample.point), Vec3(1 / 2.2F));
    sample.thickness = thickness_at(growth, *this, sample);
    sample.openness = sky_seen(growth, sample.place, sample.normal);
    sample.clearance =
        growth.surface().cast({sample.place, sample.normal}, kRayStart * growth.size()).value_or(SurfaceHit()).distance;
    place_on_body(anatomy, part_by_weights(growth, anatomy, sample.point), sample);
  });

  std::vector<std::array<int, 2>> links;
  std::vector<float> trunk;
  std::vector<float> whole;
  for (int s = 0; s < count(samples); ++s) {
    const SkinSample& sample = samples[s];
    grid->each_near(sample.place, kNeighbourReach * spacing, [&](int other, float /*squared*/) {
      if (other > s && dot(samples[other].normal, sample.normal) > kOtherSide) links.push_back({s, other});
    });
    if (sample.openness == 0 || sample.thickness == 0) continue;
    whole.push_back(sample.thickness);
    if (sample.role == PartKind::spine) trunk.push_back(sample.thickness);
  }
  neighbours = Adjacency(count(samples), links);
  trunk_thickness = std::max({percentile(trunk, 0.6F), percentile(whole, 0.6F), spacing});
}

int SkinSurvey::nearest(Vec3 place, Vec3 normal) const {
  int best = -1;
  float least = kInfinity;
  for (float reach = spacing; best < 0 && reach < 3 * spacing; reach *= 2) {
    grid->each_near(place, reach, [&](int s, float squared) {
      if (squared >= least || dot(samples[s].normal, normal) < kOtherSide) return;
      best = s;
      least = squared;
    });
  }
  return best;
}

std::vector<float> SkinSurvey::distances_from(const std::vector<bool>& marked) const {
  std::vector<float> distances(samples.size(), kInfinity);
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> front;
  for (int s = 0; s < count(samples); ++s) {
    if (marked[s]) front.emplace(distances[s] = 0, s);
  }
  while (!front.empty()) {
    const auto [so_far, s] = front.top();
    front.pop();
    if (so_far > distances[s]) continue;
    for (const int other : neighbours.of(s)) {
      const float further = so_far + distance(samples[s].place, samples[other].place);
      if (further < distances[other]) front.emplace(distances[other] = further, other);
    }
  }
  return distances;
}

}  // namespace pinion
