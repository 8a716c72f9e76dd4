#include "rig/coat/headroom.h"

#include <numeric>

namespace pinion {
namespace {

constexpr int kMostWingDiscs = 2000, kMostCellsAcross = 32;
// Of the gap to facing skin: a feather takes no more, since that skin may have a coat too.
constexpr float kShareOfGap = 0.5F;
// The cosines between which skin comes to face a feather, and so to press it.
constexpr float kStartsToFace = 0, kFacesFully = -0.5F;
// The sine above which nothing is pressed.
constexpr float kUnpressed = 1.5F;

// Whether it is a mesh of generated feathers that hangs from the joints of one of the coat's skins.
bool is_wing_over(const Coat& coat, const Scene& scene, int mesh) {
  const int joint = scene.rig().meshes[mesh].joints.back();
  if (!scene.nodes[joint].feather) return false;
  return std::ranges::any_of(coat.skins, [&](const Id& skin) {
    return std::ranges::any_of(scene.rig().meshes[scene.mesh(skin)].joints,
                               [&](int above) { return scene.is_below(joint, above); });
  });
}

}  // namespace

Headroom::Headroom(const Coat& coat, const Scene& scene, std::span<const DeformedMesh> meshes) {
  std::vector<std::span<const Vec3>> skins;
  skins.reserve(coat.skins.size());
  for (const Id& skin : coat.skins) skins.emplace_back(meshes[scene.mesh(skin)].positions);
  float area = 0;
  for (const auto& [skin, point] : coat.obstacles) {
    const auto& [a, b, c] = point.corners;
    const Vec3 normal = area_normal(skins[skin], point.corners);
    discs_.push_back({Mat3(skins[skin][a], skins[skin][b], skins[skin][c]) * point.barycentric, unit_or(normal, kY)});
    area += length(normal);
  }
  radius_ = coat.obstacle_spacing * std::sqrt(area);
  add_wing_feathers(coat, scene, meshes);
  sort_into_cells(2 * radius_);
}

void Headroom::add_wing_feathers(const Coat& coat, const Scene& scene, std::span<const DeformedMesh> meshes) {
  std::vector<std::span<const Vec3>> wings;
  int vertices = 0;
  for (int m = 0; m < count(meshes); ++m) {
    if (is_wing_over(coat, scene, m)) vertices += count(wings.emplace_back(meshes[m].positions));
  }
  for (const std::span<const Vec3> wing : wings) {
    for (int v = 0; v < count(wing); v += 1 + vertices / kMostWingDiscs) discs_.push_back({wing[v], Vec3(0)});
  }
}

glm::ivec3 Headroom::cell_of(Vec3 place) const {
  return clamp(is_finite(place) ? (place - box_.low) / cell_ : Vec3(0), Vec3(0), Vec3(cells_ - 1));
}

void Headroom::sort_into_cells(float reach) {
  std::erase_if(discs_, [](const Disc& disc) { return !is_finite(disc.place); });
  for (const Disc& disc : discs_) box_.add(disc.place);
  cell_ = std::max({box_.diagonal() / kMostCellsAcross, 1e-20F, std::isfinite(reach) ? reach : 0});
  cells_ = glm::ivec3(box_.extent() / cell_) + 1;
  const auto index = [&](const Disc& disc) {
    const glm::ivec3 cell = cell_of(disc.place);
    return cell.x + cells_.x * (cell.y + cells_.y * cell.z);
  };
  starts_.assign(cells_.x * cells_.y * cells_.z + 1, 0);
  for (const Disc& disc : discs_) ++starts_[index(disc)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Disc& disc : std::vector(discs_)) discs_[--starts_[index(disc)]] = disc;
}

float Headroom::steepest(Vec3 root, Quat frame, float length) const {
  if (discs_.empty()) return kInfinity;
  const Vec3 up = frame * kY;
  const Vec3 middle = root + frame * kZ * (0.6F * length);
  const float wide = radius_ + 0.5F * length;
  const float high = length;
  // Around the cylinder in which a disc presses.
  const Vec3 half = abs(up) * (high / 2) + sqrt(max(1.F - up * up, 0.F)) * wide;
  const glm::ivec3 low = cell_of(middle + up * (high / 2) - half);
  const glm::ivec3 top = cell_of(middle + up * (high / 2) + half);
  float sine = kUnpressed;
  for (int z = low.z; z <= top.z; ++z) {
    for (int y = low.y; y <= top.y; ++y) {
      const int row = cells_.x * (y + cells_.y * z);
      for (int d = starts_[row + low.x]; d < starts_[row + top.x + 1]; ++d) {
        const auto& [place, normal] = discs_[d];
        const float facing = normal == Vec3(0) ? -1 : dot(normal, up);
        if (facing >= kStartsToFace) continue;
        const float height = dot(place - middle, up) / high;
        const float aside = (length_squared(place - middle) - square(height * high)) / square(wide);
        if (height <= 0 || height >= 1 || aside >= 1) continue;
        const float pressure = smoothstep(1.F, 0.5F, aside) * smoothstep(kStartsToFace, kFacesFully, facing) *
                               smoothstep(0.F, 0.05F, height) * smoothstep(1.F, 0.8F, height);
        sine = std::min(sine, mix(kUnpressed, kShareOfGap * height, pressure));
      }
    }
  }
  // An angle is near enough its sine where it matters, and this keeps rising to where nothing presses.
  return sine + 2 * square(std::max(sine - 1, 0.F));
}

}  // namespace pinion
