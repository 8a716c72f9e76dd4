#include "rig/common/anatomy/skeleton/joint_skin.h"

namespace pinion {
namespace {

constexpr int kMostSkinPoints = 30'000;  // in all the samples together: enough to find the end of a finger
constexpr float kRodRadius = 0.03F;      // of a skinless skeleton's size: about a human limb's

// In square roots of a skin's area: a whisker's length. Anything farther has only stray weights.
constexpr float kLongestSkin = 3;

constexpr float kFarthestPiece = 0.1F;  // of the skin's size, from the joint that turns it

// The largest eigenvalue of the normals' second moment is 1/3 on a ball, 1/2 on a tube and 1 on a sheet.
float flatness_of(const Mat3& normal_moment) {
  const float total = normal_moment[0][0] + normal_moment[1][1] + normal_moment[2][2];
  if (total <= 0) return 0;
  const Mat3 moment = normal_moment / total;
  Vec3 axis = moment[best_index(3, [&](int k) { return moment[k][k]; })];
  for (int round = 0; round < 12; ++round) axis = unit_or(moment * axis, kY);
  return saturate(2 * dot(axis, moment * axis) - 1);
}

void add_contact(std::vector<JointSkin>& skins, int a, int b, float area) {
  if (a == b) return;
  skins[a].contacts[b] += area;
  skins[b].contacts[a] += area;
}

// Leaves `area`, `middle` and `contacts` as sums over the skin.
void sum_skin(const SkeletonEvidence& evidence, std::vector<JointSkin>& skins) {
  const auto& [positions, triangles] = evidence.skin;
  std::vector<float> areas(positions.size(), 0);
  std::vector<Mat3> normal_moments(skins.size(), Mat3(0));
  for (const Triangle& triangle : triangles) {
    const Vec3 normal = area_normal(positions, triangle) / 3.F;
    const Mat3 moment = outerProduct(normal, unit_or(normal, Vec3(0)));
    for (int k = 0; k < 3; ++k) {
      const VertexWeights& weights = evidence.weights[triangle[k]];
      areas[triangle[k]] += length(normal);
      for (const auto& [joint, weight] : used(weights)) normal_moments[joint] += moment * weight;
      add_contact(skins, weights[0].joint, evidence.weights[triangle[(k + 1) % 3]][0].joint, length(normal));
    }
  }
  const int stride = 1 + count(positions) / kMostSkinPoints;
  for (int v = 0; v < count(positions); ++v) {
    if (areas[v] == 0) continue;
    const int owner = evidence.weights[v][0].joint;
    for (const auto& [joint, weight] : used(evidence.weights[v])) {
      skins[joint].area += areas[v] * weight;
      skins[joint].middle += positions[v] * (areas[v] * weight);
      add_contact(skins, owner, joint, areas[v] * weight);
    }
    if (v % stride == 0) skins[owner].points.push_back(positions[v]);
  }
  for (int j = 0; j < count(skins); ++j) skins[j].flatness = flatness_of(normal_moments[j]);
}

void sum_rods(const SkeletonEvidence& evidence, std::vector<JointSkin>& skins) {
  for (int j = 0; j < count(skins); ++j) {
    const auto& [id, name, parent, place] = evidence.joints[j];
    skins[j].points.push_back(place);
    if (parent < 0) continue;
    const Vec3 start = evidence.joints[parent].place;
    skins[parent].area += distance(start, place);
    skins[parent].middle += (start + place) / 2.F * distance(start, place);
  }
}

void measure_extent(Vec3 place, float longest, JointSkin& skin) {
  const Vec3 along = unit_or(skin.middle - place, kY);
  float reach = skin.points.empty() ? 1.5F * distance(skin.middle, place) : distance(skin.middle, place);
  for (const Vec3 point : skin.points) {
    reach = std::max(reach, dot(point - place, along));
    skin.radius += length(flattened(point - place, along)) / static_cast<float>(count(skin.points));
  }
  skin.tip = place + along * std::min({reach, longest, 3 * distance(skin.middle, place) + skin.radius});
}

std::vector<JointSkin> measure_as_weighted(const SkeletonEvidence& evidence) {
  std::vector<JointSkin> skins(evidence.joints.size());
  const bool has_skin = !evidence.skin.triangles.empty();
  has_skin ? sum_skin(evidence, skins) : sum_rods(evidence, skins);
  float total = 0;
  Box box;
  for (int j = 0; j < count(skins); ++j) {
    total += skins[j].area;
    box.add(evidence.joints[j].place);
  }
  for (int j = 0; j < count(skins); ++j) {
    JointSkin& skin = skins[j];
    const Vec3 place = evidence.joints[j].place;
    skin.middle = skin.area > 0 ? skin.middle / skin.area : place;
    measure_extent(place, has_skin ? kLongestSkin * std::sqrt(skin.area) : kInfinity, skin);
    skin.area = total > 0 ? skin.area / total : 0;
    for (auto& [joint, area] : skin.contacts) area /= std::max(total, 1e-30F);
    if (!has_skin) skin.radius = kRodRadius * box.diagonal();
  }
  return skins;
}

// A robot's piece may be skinned to a joint of its own, which only fixes it to the joint that turns it.
bool only_holds_a_piece(const SkeletonEvidence& evidence, std::span<const JointSkin> skins, int joint, float size) {
  const int parent = evidence.joints[joint].parent;
  if (parent < 0 || evidence.joints[parent].parent < 0 || skins[parent].area > 0 || !skins[joint].contacts.empty() ||
      std::ranges::count(evidence.joints, joint, &SkeletonEvidence::Joint::parent) > 0)
    return false;
  return std::ranges::any_of(skins[joint].points, [&](Vec3 point) {
    return distance(point, evidence.joints[parent].place) < kFarthestPiece * size;
  });
}

}  // namespace

std::vector<JointSkin> measure_joint_skins(const SkeletonEvidence& evidence) {
  std::vector<JointSkin> skins = measure_as_weighted(evidence);
  const float size = bounds_of(evidence.skin.positions).diagonal();
  std::vector<bool> passed_up(skins.size());
  for (int j = 0; j < count(skins); ++j) passed_up[j] = only_holds_a_piece(evidence, skins, j, size);
  if (!contains(passed_up, true)) return skins;
  SkeletonEvidence turned{evidence.joints, evidence.skin, evidence.weights};
  for (VertexWeights& weights : turned.weights) {
    if (passed_up[weights[0].joint]) weights[0].joint = evidence.joints[weights[0].joint].parent;
  }
  return measure_as_weighted(turned);
}

}  // namespace pinion
