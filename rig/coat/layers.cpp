#include "rig/coat/layers.h"

#include "core/anchors/point_grid.h"
#include "core/parallel.h"

namespace pinion {
namespace {

// Radians more than would just touch the tips beneath.
constexpr float kLayerGap = 0.04F;

Vec3 anchor_place(const Coat::Patch& patch, int feather, std::span<const Vec3> positions) {
  const auto [corners, shares] = patch.frames.place(feather);
  return Mat3(positions[corners[0]], positions[corners[1]], positions[corners[2]]) * shares;
}

// Whether any feather of `upper` lies on one of `lower`, which is on the same skin and of the coat numbered `layer`.
bool lay_patch_over(Coat::Patch& upper, const Coat::Patch& lower, int layer, std::span<const Vec3> positions) {
  float longest = 0;
  for (const Coat::Feather& feather : lower.feathers) longest = std::max(longest, feather.size.z);
  PointGrid roots(count(lower.feathers), 2 * longest);
  for (int f = 0; f < count(lower.feathers); ++f) roots.add(anchor_place(lower, f, positions));
  parallel_each(count(upper.feathers), 256, [&](int f) {
    Coat::Feather& feather = upper.feathers[f];
    const Coat::Feather* nearest = nullptr;
    float least = kInfinity;
    roots.each_near(anchor_place(upper, f, positions), longest, [&](int other, float squared) {
      if (squared >= std::min(least, square(lower.feathers[other].size.z))) return;
      least = squared;
      nearest = &lower.feathers[other];
    });
    // A shorter one is an undercoat, and belongs beneath.
    if (nearest == nullptr || nearest->size.z > feather.size.z) return;
    feather.lift = std::max(feather.lift, nearest->lift + kLayerGap);
    feather.under = layer;
    feather.under_response = nearest->response;
  });
  return std::ranges::count(upper.feathers, layer, &Coat::Feather::under) > 0;
}

}  // namespace

void lay_over_earlier_coats(Coat& coat, const Groom& groom, const BuildContext& context) {
  for (const Id& id : groom.over) {
    const std::shared_ptr<const Coat> earlier = context.earlier.products.of<Coat>(id);
    if (!earlier) continue;
    bool touches = false;
    for (Coat::Patch& patch : coat.patches) {
      const auto lower = std::ranges::find(earlier->patches, patch.skin, &Coat::Patch::skin);
      if (lower != earlier->patches.end())
        touches |=
            lay_patch_over(patch, *lower, count(coat.beneath), find_by_id(context.meshes, patch.skin)->mesh->positions);
    }
    if (touches) coat.beneath.push_back(earlier);
  }
}

}  // namespace pinion
