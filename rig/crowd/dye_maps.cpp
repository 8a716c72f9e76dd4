#include "rig/crowd/dye_maps.h"

#include "core/mesh/surface_query.h"
#include "core/parallel.h"
#include "rig/crowd/mark_fields.h"

namespace pinion {
namespace {

// Texels across a map that marks are drawn on. Freckles need more than spots do.
constexpr int kPlainMapSize = 512;
constexpr int kFineMapSize = 1024;

// A dab that has a radius, in the creature's axes.
struct RoundDab {
  Vec3 place;
  float radius;
  int region;
};

int swatch_nearest(const Survey& survey, Vec3 place) {
  SurfaceHit best;
  int swatch = 0;
  for (int c = 0; c < count(survey.canvases); ++c) {
    const Canvas& canvas = survey.canvases[c];
    for (const Facet& facet : canvas.facets) {
      SurfaceHit hit = best;
      try_nearer(place, facet.skin->places, std::span(&facet.corners, 1), 0, hit);
      if (hit.distance >= best.distance) continue;
      const int patch = canvas.patches[canvas.texel_at(facet, hit.point.barycentric)];
      if (patch < 0) continue;
      best = hit;
      swatch = survey.first_swatches[c] + patch;
    }
  }
  return swatch;
}

// Those that take a whole patch are done at once, and so are those on a material that has no room to be painted.
std::vector<RoundDab> apply_dabs(const Survey& survey, const Transform& frame, std::span<const RegionDab> dabs,
                                 FoundRegions& found) {
  std::vector<RoundDab> round;
  for (const RegionDab& dab : dabs) {
    const Vec3 place = conjugate(frame.rotation) * (dab.place - frame.translation);
    const int swatch = swatch_nearest(survey, place);
    if (find_by_name(found.regions, dab.region) == nullptr) {
      if (count(found.regions) == DyeMap::kMostRegions)
        throw Error("a character can have {} colour regions at most", DyeMap::kMostRegions);
      found.regions.push_back({dab.region, RegionRole::cloth, survey.swatches[swatch].colour});
    }
    const auto region = static_cast<int>(find_by_name(found.regions, dab.region) - found.regions.data());
    if (dab.radius > 0 && survey.canvases[survey.swatches[swatch].canvas].has_room)
      round.push_back({place, dab.radius, region});
    else
      found.of_swatch[swatch] = region;
  }
  return round;
}

class MapPainter {
 public:
  MapPainter(const Survey& survey, const FoundRegions& found, const MarkFields& fields, int canvas, int size)
      : canvas_(survey.canvases[canvas]),
        found_(found),
        fields_(fields),
        size_(size),
        regions_(std::span(found.of_swatch).subspan(survey.first_swatches[canvas])),
        nearest_(nearest_set_texels(canvas_.size, [&](int texel) { return canvas_.patches[texel] >= 0; })) {
    map_.shades = map_.fields = {size, size, std::vector<std::uint8_t>(4 * size * size)};
    if (canvas_.has_picture && canvas_.material->alpha != AlphaMode::opaque) map_.opacity.resize(size * size);
    parallel_each(size * size, 1 << 14, [&](int texel) { paint_shade(texel); });
  }

  // Gives whether it changed any texel. What was dabbed keeps its shade, and so its detail.
  bool dab(std::span<const RoundDab> dabs) {
    bool has_changed = false;
    for (const Facet& facet : dabs.empty() ? std::span<const Facet>() : canvas_.facets) {
      each_texel(facet, size_, [&](int texel, Vec3 shares) {
        const Vec3 place = facet.blend(facet.skin->places, shares);
        for (const RoundDab& dab : dabs) {
          if (length_squared(place - dab.place) > square(dab.radius)) continue;
          map_.shades.rgba[4 * texel + 3] = static_cast<std::uint8_t>(dab.region);
          has_changed = true;
        }
      });
    }
    return has_changed;
  }

  void draw_fields() {
    struct Spot {
      const Facet* facet = nullptr;
      Vec3 shares;
    };
    std::vector<Spot> spots(size_ * size_);
    const auto is_on_head = [](const Facet* facet) {
      return facet != nullptr && facet->skin->zones[facet->corners[0]] == BodyZone::head;
    };
    // Where islands overlap, the face is what is looked at.
    for (const Facet& facet : canvas_.facets) {
      each_texel(facet, size_, [&](int texel, Vec3 shares) {
        if (is_on_head(&facet) || !is_on_head(spots[texel].facet)) spots[texel] = {&facet, shares};
      });
    }
    parallel_each(count(spots), 1 << 12, [&](int texel) {
      if (spots[texel].facet == nullptr) return;
      const RegionRole role = found_.regions[map_.shades.rgba[4 * texel + 3]].role;
      put(map_.fields, texel, fields_.at(*spots[texel].facet, spots[texel].shares, role), 4);
    });
    // Filtering reads a little beyond each island.
    const std::vector<int> nearest =
        nearest_set_texels(size_, [&](int texel) { return spots[texel].facet != nullptr; });
    for (int texel = 0; texel < count(spots); ++texel) {
      if (nearest[texel] == texel) continue;
      const int apart =
          std::abs(texel % size_ - nearest[texel] % size_) + std::abs(texel / size_ - nearest[texel] / size_);
      if (apart > kPadding) continue;
      std::copy_n(&map_.fields.rgba[4 * nearest[texel]], 4, &map_.fields.rgba[4 * texel]);
      std::copy_n(&map_.shades.rgba[4 * nearest[texel]], 4, &map_.shades.rgba[4 * texel]);
    }
  }

  std::shared_ptr<const DyeMap> take() { return std::make_shared<DyeMap>(std::move(map_)); }

 private:
  static constexpr int kPadding = 8;

  static void put(Pixels& pixels, int texel, Vec4 values, int channels) {
    for (int k = 0; k < channels; ++k)
      pixels.rgba[4 * texel + k] = static_cast<std::uint8_t>(std::lrint(255 * saturate(values[k])));
  }

  // The four nearest texels of the canvas vote for a region, and the winners give the colour. So a map that is finer
  // than its picture has smooth borders, and no colour bleeds across one.
  void paint_shade(int texel) {
    const Vec2 at = (Vec2(texel % size_, texel / size_) + 0.5F) * (static_cast<float>(canvas_.size) / size_) - 0.5F;
    const Vec2 share = fract(at);
    std::array<int, 4> sources{};
    std::array<int, 4> regions{};
    std::array<float, 4> weights{};
    float opacity = 0;
    for (int k = 0; k < 4; ++k) {
      const glm::ivec2 corner = clamp(glm::ivec2(floor(at)) + glm::ivec2(k & 1, k >> 1), 0, canvas_.size - 1);
      const int under = corner.y * canvas_.size + corner.x;
      sources[k] = nearest_[under];
      regions[k] = regions_[canvas_.patches[sources[k]]];
      weights[k] = (k % 2 == 1 ? share.x : 1 - share.x) * (k > 1 ? share.y : 1 - share.y);
      opacity += weights[k] * canvas_.colours[under].a;
    }
    const auto sum_of = [&](int region) {
      Vec4 sum(0);
      for (int k = 0; k < 4; ++k)
        sum += regions[k] == region ? Vec4(Vec3(canvas_.colours[sources[k]]), 1) * weights[k] : Vec4(0);
      return sum;
    };
    const bool are_alike = std::ranges::count(regions, regions[0]) == 4;
    const int region = regions[are_alike ? 0 : best_index(4, [&](int k) { return sum_of(regions[k]).w; })];
    const Vec4 sum = sum_of(region);
    put(map_.shades, texel,
        Vec4(sqrt(shade_of(Vec3(sum) / sum.w, found_.regions[region].colour) / DyeMap::kLightestShade), 0), 3);
    map_.shades.rgba[4 * texel + 3] = static_cast<std::uint8_t>(region);
    if (!map_.opacity.empty()) map_.opacity[texel] = static_cast<std::uint8_t>(std::lrint(255 * opacity));
  }

  const Canvas& canvas_;
  const FoundRegions& found_;
  const MarkFields& fields_;
  int size_;
  std::span<const int> regions_;  // of each patch
  std::vector<int> nearest_;
  DyeMap map_;
};

int map_size(const Canvas& canvas, bool has_skin) {
  return canvas.has_room ? std::max(canvas.size, has_skin && canvas.has_picture ? kFineMapSize : kPlainMapSize)
                         : canvas.size;
}

}  // namespace

RegionLayout lay_out_regions(const Prototype& prototype, std::span<const RegionRule> rules,
                             std::span<const RegionDab> dabs, std::span<const std::string> left_alone) {
  const Survey survey(prototype);
  if (survey.swatches.empty()) return {};
  FoundRegions found = find_regions(survey, prototype.body);
  const std::vector<RoundDab> round_dabs = apply_dabs(survey, prototype.body.frame, dabs, found);
  for (const RegionRule& rule : rules) {
    ColourRegion* region = find_by_name(found.regions, rule.name);
    if (region != nullptr && rule.role != RegionRole::automatic) region->role = rule.role;
  }
  const MarkFields fields(survey, found, prototype.body);
  const bool has_skin = std::ranges::count(found.regions, RegionRole::skin, &ColourRegion::role) > 0;

  RegionLayout layout{found.regions};
  for (int c = 0; c < count(survey.canvases); ++c) {
    const Canvas& canvas = survey.canvases[c];
    if (contains(left_alone, canvas.material->name)) continue;
    int region = canvas.has_picture ? -1 : found.of_swatch[survey.first_swatches[c]];
    const bool takes_marks =
        canvas.has_room && (region < 0 || found.regions[region].role != RegionRole::fixed || !round_dabs.empty());
    std::shared_ptr<const DyeMap> map;
    if (canvas.has_picture || takes_marks) {
      MapPainter painter(survey, found, fields, c, map_size(canvas, has_skin));
      if (takes_marks && painter.dab(round_dabs)) region = -1;
      if (takes_marks) painter.draw_fields();
      map = painter.take();
    }
    for (const auto [mesh, slot] : canvas.slots) layout.slots.push_back({mesh, slot, region, map});
  }
  return layout;
}

}  // namespace pinion
