#include "rig/crowd/swatches.h"

#include "core/mesh/surface_query.h"

namespace pinion {
namespace {

constexpr float kSurfaceSamples = 12'000;
constexpr int kTexelsToASample = 24;
// Of the creature's height: a surface is covered by what lies this near above it.
constexpr float kCoveringReach = 0.04F;

// Evenly spread over a triangle, however many are taken; the first is its middle.
Vec3 spread_shares(int index) {
  Vec2 at = fract(Vec2(0.7548777F, 0.5698403F) * static_cast<float>(index) + 1.F / 3);
  if (at.x + at.y > 1) at = 1.F - at;
  return {1 - at.x - at.y, at.x, at.y};
}

// The middle of a face, in the creature's axes: about the head's joint and above it, well below any hat.
Box face_window(const Prototype& prototype, float height) {
  const Body& body = prototype.body;
  const auto neck = std::ranges::find(body.parts, PartKind::neck, &Part::kind);
  if (neck == body.parts.end() || count(neck->guides) < 2) return {};
  const Vec3 head = conjugate(body.frame.rotation) * (neck->guides[count(neck->guides) - 2] - body.frame.translation);
  return {head + Vec3(-0.03F, -0.02F, 0) * height, head + Vec3(0.03F, 0.05F, 1) * height};
}

int samples_on(const Facet& facet, const Canvas& canvas, float whole_area) {
  int texels = 0;
  if (canvas.has_picture && canvas.has_room) each_texel(facet, canvas.size, [&](int, Vec3) { ++texels; });
  return 1 + std::max(static_cast<int>(kSurfaceSamples * facet.area() / whole_area), texels / kTexelsToASample);
}

}  // namespace

Survey::Survey(const Prototype& prototype)
    : skins(rest_skins(prototype)), canvases(make_canvases(prototype, skins)), height(prototype.bounds.extent().y) {
  TriangleMesh whole;
  for (const RestSkin& skin : skins) whole.add(skin.places, skin.split->triangles);
  float whole_area = 1e-20F;
  for (const Triangle& triangle : whole.triangles) whole_area += length(area_normal(whole.positions, triangle));
  const SurfaceQuery surface(std::move(whole));
  const Box face = face_window(prototype, height);
  const auto is_open = [&](Vec3 place, Vec3 way, float reach) {
    return !surface.cast({place, way}, 1e-4F * height, reach);
  };

  for (int c = 0; c < count(canvases); ++c) {
    const Canvas& canvas = canvases[c];
    const int first = first_swatches.emplace_back(count(swatches));
    for (const Vec3 family : canvas.patch_colours) swatches.push_back({.canvas = c, .family = family});
    for (const auto [a, b] : canvas.borders) {
      swatches[first + a].neighbours.push_back(first + b);
      swatches[first + b].neighbours.push_back(first + a);
    }
    for (const Facet& facet : canvas.facets) {
      const int samples = samples_on(facet, canvas, whole_area);
      const BodyZone zone = facet.skin->zones[facet.corners[0]];
      const float each = facet.area() / static_cast<float>(samples);
      for (int s = 0; s < samples; ++s) {
        const Vec3 shares = spread_shares(s);
        const int texel = canvas.texel_at(facet, shares);
        if (canvas.patches[texel] < 0) continue;
        const Vec3 place = facet.blend(facet.skin->places, shares);
        const Vec3 normal = unit_or(facet.blend(facet.skin->normals, shares), kY);
        const float weight = each * (canvas.material->alpha == AlphaMode::opaque ? 1 : canvas.colours[texel].a);
        Swatch& swatch = swatches[first + canvas.patches[texel]];
        swatch.colour += Vec3(canvas.colours[texel]) * weight;
        swatch.area += weight;
        swatch.zones[static_cast<int>(zone)] += weight;
        if (zone == BodyZone::head) swatch.box.add({std::abs(place.x), place.y, place.z});
        if (!is_open(place, normal, kCoveringReach * height)) continue;
        swatch.seen += weight;
        swatch.from_above += weight * saturate(normal.y);
        const bool is_on_face = zone == BodyZone::head && !face.empty() && place == clamp(place, face.low, face.high);
        if (is_on_face && is_open(place, kZ, kInfinity)) swatch.on_face += weight * saturate(normal.z);
      }
    }
  }
  for (Swatch& swatch : swatches) {
    swatch.colour = swatch.area > 0 ? swatch.colour / swatch.area : swatch.family;
    area += swatch.area;
    seen += swatch.seen;
  }
}

}  // namespace pinion
