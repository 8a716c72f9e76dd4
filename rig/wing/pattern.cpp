#include "rig/wing/pattern.h"

#include "core/mesh/surface_query.h"
#include "core/parallel.h"
#include "rig/framework/document/paint.h"
#include "rig/wing/fold.h"

namespace pinion {
namespace {

// Pixels of a row's picture, for each side.
constexpr int kPatternWidth = 80, kPatternHeight = 32;
// In the wing's length: how far above or below a feather the model's surface is looked for.
constexpr float kPatternReach = 0.2F;
// In sRGB: the mean difference between a row's two sides from which its feathers get an underside of their own.
constexpr float kTwoSided = 0.08F;

// The colours of the trunk and wings, in the trunk's axes.
class PaintedModel {
 public:
  PaintedModel(const WingAnatomy& anatomy, const std::vector<MeshItem>& meshes) : query_(gather(anatomy, meshes)) {}

  // Looking against `normal` at `place`, or beside it where there is nothing. Empty where only cut-out texels are near.
  std::optional<Vec3> colour_at(Vec3 place, Vec3 normal, float reach) const {
    constexpr int kMostCards = 6;
    Ray ray{place + normal * reach, -normal};
    std::optional<SurfaceHit> hit = query_.cast(ray, 0, 2 * reach);
    if (!hit) {
      const std::optional<SurfaceHit> edge = query_.nearest(place);
      if (!edge) return {};
      // Just within that edge, so that the ray meets the side that it looks at.
      ray.origin =
          edge->position + normal * reach + unit_or(flattened(edge->position - place, normal), Vec3(0)) * (reach / 5);
      hit = query_.cast(ray, 0, 2 * reach);
      if (!hit) return colour_of(*edge);
    }
    for (int card = 0; card < kMostCards && hit; ++card) {
      if (const std::optional<Vec3> colour = colour_of(*hit)) return colour;
      hit = query_.cast(ray, hit->distance + 1e-3F * reach, 2 * reach);
    }
    return {};
  }

 private:
  struct Face {
    const Mesh* mesh;
    Triangle corners;
    int painter;
  };

  TriangleMesh gather(const WingAnatomy& anatomy, const std::vector<MeshItem>& meshes) {
    TriangleMesh surface{anatomy.positions()};
    std::vector<Triangle> triangles;
    for (int first = 0; const MeshItem& item : meshes) {
      const Mesh& mesh = *item.mesh;
      const int first_painter = count(painters_);
      for (const Material& material : item.materials) painters_.emplace_back(material);
      painters_.emplace_back(Material());
      for (int polygon = 0; polygon < mesh.polygon_count(); ++polygon) {
        triangles.clear();
        triangulate_polygon(mesh, polygon, triangles);
        for (const Triangle& corners : triangles) {
          Triangle vertices = corners;
          for (int& each : vertices) each = first + mesh.corner_vertices[each];
          if (!anatomy.flesh[vertices[0]].trunk) continue;
          surface.triangles.push_back(vertices);
          faces_.push_back({&mesh, corners, std::min(first_painter + mesh.slot(polygon), count(painters_) - 1)});
        }
      }
      first += count(mesh.positions);
    }
    return surface;
  }

  std::optional<Vec3> colour_of(const SurfaceHit& hit) const {
    const Face& face = faces_[hit.point.triangle];
    const MaterialPainter& painter = painters_[face.painter];
    if (painter.is_cut_out(*face.mesh, face.corners, hit.point.barycentric)) return {};
    return painter.colour_at(*face.mesh, face.corners, hit.point.barycentric);
  }

  std::vector<MaterialPainter> painters_;
  std::vector<Face> faces_;
  SurfaceQuery query_;
};

using Samples = std::vector<std::optional<Vec3>>;

// Each gap takes a neighbour's colour. False if there is no colour at all.
bool fill_gaps(Samples& samples) {
  if (std::ranges::none_of(samples, &std::optional<Vec3>::has_value)) return false;
  while (!std::ranges::all_of(samples, &std::optional<Vec3>::has_value)) {
    const Samples before = samples;
    for (int i = 0; i < count(samples); ++i) {
      for (const int step : {-kPatternWidth, kPatternWidth, -1, 1}) {
        if (!samples[i] && i + step >= 0 && i + step < count(samples)) samples[i] = before[i + step];
      }
    }
  }
  return true;
}

// `blades` are the row's, from its first feather to its last.
std::optional<Pixels> row_picture(const PaintedModel& model, std::span<const Blade> blades, float reach, bool folded) {
  Pixels pixels{kPatternWidth, 2 * kPatternHeight};
  for (const float side : {1.F, folded ? 1.F : -1.F}) {
    Samples samples(static_cast<std::size_t>(kPatternWidth) * kPatternHeight);
    parallel_each(count(samples), kPatternWidth, [&](int pixel) {
      const Vec2 place =
          Vec2(pixel % kPatternWidth, pixel / kPatternWidth) / Vec2(kPatternWidth - 1, kPatternHeight - 1);
      const float index = place.x * static_cast<float>(count(blades) - 1);
      const Blade &before = blades[static_cast<int>(index)], &after = blades[static_cast<int>(std::ceil(index))];
      const auto on_shaft = [&](const Blade& blade) {
        return blade.quill + blade.chord * kZ * (place.y * blade.form.length);
      };
      samples[pixel] =
          model.colour_at(mix(on_shaft(before), on_shaft(after), glm::fract(index)), before.chord * kY * side, reach);
    });
    if (!fill_gaps(samples)) return {};
    for (const std::optional<Vec3>& sample : samples) {
      const Vec4 colour = round(255.F * clamp(Vec4(sample.value_or(Vec3(0)), 1), 0.F, 1.F));
      for (int k = 0; k < 4; ++k) pixels.rgba.push_back(static_cast<std::uint8_t>(colour[k]));
    }
  }
  return pixels;
}

}  // namespace

PatternImages take_pattern(const WingAnatomy& anatomy, const std::vector<MeshItem>& meshes, const Settings& settings) {
  const WingAnatomy::Wing& wing = anatomy.wings.front();
  const Layout layout = lay_out_wing(wing, settings);
  const bool folded = wing.length == 0;

  const Fold fold(anatomy, wing.arm, Trunk(trunk_surface(anatomy, anatomy.positions())), layout, settings);
  std::map<std::string, std::vector<Blade>> rows;
  const auto add = [&](const LaidFeather& feather, const Blade& blade) {
    std::vector<Blade>& row = rows[feather.group->name];
    row.resize(std::max(count(row), feather.number));
    row[feather.number - 1] = blade;
  };
  for (const LaidFeather& feather : layout.feathers) {
    const Seat& seat = feather.seat;
    const Blade spread{
        {feather.shape.length}, wing.arm.place(seat.along, seat.lead) + seat.spread.offset, seat.spread.turn};
    add(feather, wing.sided(folded ? fold.blade_of(feather, spread.form) : spread));
  }
  for (const LaidFeather& feather : lay_out_tail(anatomy.tail, settings).feathers) {
    const Seat::Pose& pose = folded ? feather.seat.folded : feather.seat.spread;
    add(feather, {{feather.shape.length}, anatomy.tail.root.translation + pose.offset, pose.turn});
  }
  const PaintedModel model(anatomy, meshes);
  PatternImages images;
  for (const auto& [group, blades] : rows) {
    if (const std::optional<Pixels> picture = row_picture(model, blades, kPatternReach * layout.length, folded))
      images[group] = {group, encode_png(*picture)};
  }
  return images;
}

WingPattern::WingPattern(const PatternImages& images) {
  for (const auto& [group, image] : images)
    rows_[group] = decode_image(*image.bytes, "the wing's pattern for " + group);
}

Vec3 WingPattern::at(const std::string& group, bool underside, Vec2 place) const {
  const Pixels& row = rows_.at(group);
  const int height = std::max(row.height / 2, 1), top = underside ? row.height - height : 0;
  const Vec2 spot = clamp(place, 0.F, 1.F) * Vec2(row.width - 1, height - 1), part = fract(spot);
  const auto pixel = [&](float x, float y) {
    const std::uint8_t* rgba =
        &row.rgba[4 * static_cast<std::size_t>((top + static_cast<int>(y)) * row.width + static_cast<int>(x))];
    return Vec3(rgba[0], rgba[1], rgba[2]) / 255.F;
  };
  const Vec2 low = floor(spot), high = ceil(spot);
  return mix(mix(pixel(low.x, low.y), pixel(high.x, low.y), part.x),
             mix(pixel(low.x, high.y), pixel(high.x, high.y), part.x), part.y);
}

bool WingPattern::differs_beneath(const std::string& group) const {
  if (!has(group)) return false;
  const std::vector<std::uint8_t>& rgba = rows_.at(group).rgba;
  const int half = count(rgba) / 2;
  double sum = 0;
  for (int i = 0; i < half; ++i) sum += std::abs(rgba[i] - rgba[half + i]);
  return sum > kTwoSided * 255 * 0.75 * half;  // a quarter of the bytes are alpha
}

SettingValues WingPattern::colours() const {
  struct Region {
    const char* setting;
    const char* group;
    bool underside;
    float from;  // the share of the feather from which it shows
  };
  constexpr std::array<Region, 5> kRegions{{{"flight", "secondary", false, 0.6F},
                                            {"tip", "primary", false, 0.75F},
                                            {"covert", "lesser_covert", false, 0},
                                            {"under", "under_covert", true, 0},
                                            {"tail", "tail", false, 0.4F}}};
  constexpr int kSteps = 16;
  SettingValues values;
  for (const Region& region : kRegions) {
    if (!has(region.group)) continue;
    Vec3 sum(0);
    for (int cell = 0; cell < kSteps * kSteps; ++cell) {
      const Vec2 place = Vec2(cell % kSteps, cell / kSteps) / static_cast<float>(kSteps - 1);
      sum += at(region.group, region.underside, {place.x, mix(region.from, 1.F, place.y)});
    }
    const auto part = [&](int k) { return std::round(100.0 * sum[k] / (kSteps * kSteps)) / 100; };
    values[std::string("wing.colour.") + region.setting] = Numbers{part(0), part(1), part(2)};
  }
  return values;
}

}  // namespace pinion
