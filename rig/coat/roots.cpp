#include "rig/coat/roots.h"

#include <bit>

#include "core/anchors/scatter.h"
#include "core/animation/path.h"
#include "core/random.h"
#include "rig/coat/coat.h"

namespace pinion {
namespace {

// Of the growth surface's size: the spacing that sizes feathers when none are scattered.
constexpr float kLoneSpacing = 0.015F;
// In spacings: a feather placed this near the middle would overlap its own mirror image.
constexpr float kOnTheMiddle = 0.2F;
// The cosine past which a brush would paint through to the far side, and the part of its radius that has full strength.
constexpr float kFarSide = 0.3F, kBrushCore = 0.4F;

constexpr float kSamePlace = 1e-5F;  // of the growth surface's size
constexpr float kFar = 0.02F;        // of the growth surface's size

class RootFinder {
 public:
  RootFinder(const Groom& coat, const GrowthSurface& growth)
      : coat_(coat),
        growth_(growth),
        settings_(coat.settings),
        mirrored_(settings_.on("coat.mirror")),
        painted_only_(settings_.on("coat.painted_only")) {}

  Roots find(Notes& notes) {
    const Scattered scattered = scatter_all();
    roots_.spacing = settings_.number("coat.spacing");
    if (roots_.spacing == 0)
      roots_.spacing = scattered.points.empty()
                           ? kLoneSpacing * growth_.size()
                           : std::sqrt(scattered.area / static_cast<float>(count(scattered.points)));
    add_singles(notes);
    add_rows();
    for (const SurfacePoint& point : scattered.points) {
      // Half-painted density thins the coat out.
      if (hashed_unit(point.triangle + std::bit_cast<std::uint32_t>(point.barycentric.x), "thin") < density(point))
        add({point});
    }
    claim_places();
    return std::move(roots_);
  }

 private:
  float density(const SurfacePoint& point) const {
    const float region = !painted_only_ && (coat_.region.empty() || growth_.region_share(point) > 0.5F) ? 1 : 0;
    return coat_.marks->empty()
               ? region
               : smoothstep(
                     0.05F, 0.95F,
                     painted_at(coat_, mirrored_, growth_.place(point), growth_.face_normal(point), {region}).density);
  }

  Scattered scatter_all() const {
    const int wanted = settings_.integer("coat.count");
    if (wanted == 0) return {};
    const Plane middle = coat_.mirror_plane();
    const bool everywhere = coat_.region.empty() && coat_.marks->empty() && !painted_only_;
    const auto inside = [&](const SurfacePoint& point) {
      return (!mirrored_ || middle.height(growth_.place(point)) > 0) && (everywhere || density(point) > 0);
    };
    Scattered scattered = scatter(growth_.surface().mesh(), inside, mirrored_ ? (wanted + 1) / 2 : wanted,
                                  settings_.number("coat.spacing"), settings_.integer("coat.seed"));
    if (scattered.area == 0 && !painted_only_)
      throw Error("the region of '{}' has no area: its joints move no skin of '{}', or its density is painted out",
                  coat_.name, growth_.skins()[0].item->name);
    return scattered;
  }

  void add(const Root& root) {
    roots_.all.push_back(root);
    const Plane middle = coat_.mirror_plane();
    const Vec3 place = growth_.place(root.point);
    const bool by_hand = root.own != nullptr || root.heading != Vec3(0);
    if (!mirrored_ || (root.own != nullptr && root.own->kind == Mark::Kind::placed) ||
        (by_hand && std::abs(middle.height(place)) < kOnTheMiddle * roots_.spacing))
      return;
    const std::optional<SurfaceHit> twin = growth_.surface().nearest(middle.mirror(place), kFar * growth_.size());
    if (twin) roots_.all.push_back({twin->point, root.own, Plane{Vec3(0), middle.normal}.mirror(root.heading)});
  }

  void add_singles(Notes& notes) {
    std::string far;
    int strays = 0;
    for (const Mark& mark : *coat_.marks) {
      if (mark.kind != Mark::Kind::single && mark.kind != Mark::Kind::placed) continue;
      const SurfaceHit hit = *growth_.surface().nearest(mark.place);
      if (hit.distance > kFar * growth_.size() && ++strays <= 20) far += " " + Coat::role(count(roots_.all) + 1);
      add({hit.point, &mark});
    }
    if (strays > 0)
      notes.push_back(fmt::format("{} feathers of '{}' moved far to find the skin:{}{}", strays, coat_.name, far,
                                  strays > 20 ? " and more" : ""));
  }

  // A role with a place takes the feather that would grow nearest, or else gets one more.
  void claim_places() {
    std::vector<bool> claimed(roots_.all.size());
    for (const auto& [role, tweak] : coat_.tweaks) {
      if (tweak.normal == Vec3(0)) continue;
      const auto faces_alike = [&, normal = tweak.normal](int triangle) {
        return dot(growth_.face_normal({triangle}), normal) > 0;
      };
      const SurfaceHit hit = growth_.surface()
                                 .nearest(tweak.place, roots_.spacing, faces_alike)
                                 .value_or(*growth_.surface().nearest(tweak.place));
      const auto gap = [&](int r) {
        const Root& root = roots_.all[r];
        const bool is_free = !claimed[r] && faces_alike(root.point.triangle) &&
                             (root.own == nullptr || root.own->kind != Mark::Kind::placed);
        return is_free ? distance(growth_.place(root.point), hit.position) : kInfinity;
      };
      int nearest = best_index(count(claimed), [&](int r) { return -gap(r); });
      if (nearest < 0 || gap(nearest) > roots_.spacing) {
        nearest = count(roots_.all);
        roots_.all.push_back({hit.point});
      } else {
        claimed[nearest] = true;
        if (gap(nearest) > kSamePlace * growth_.size()) roots_.all[nearest].point = hit.point;
      }
      roots_.numbers[role] = nearest + 1;
    }
  }

  void add_rows() {
    std::map<float, std::vector<Vec3>> rows;
    for (const Mark& mark : *coat_.marks) {
      if (mark.kind == Mark::Kind::row) rows[mark.value.x].push_back(mark.place);
    }
    for (const auto& [number, points] : rows) {
      Path path(points);
      if (count(points) > 1) path.set_spline(points);
      const int steps = static_cast<int>(std::min(path.length() / roots_.spacing, 10'000.F));
      for (int step = 0; step <= steps; ++step) {
        const float distance = static_cast<float>(step) * roots_.spacing;
        add({growth_.surface().nearest(steps == 0 ? points[0] : path.at(distance))->point, nullptr,
             steps == 0 ? Vec3(0) : path.tangent(distance)});
      }
    }
  }

  const Groom& coat_;
  const GrowthSurface& growth_;
  Settings settings_;
  bool mirrored_;
  bool painted_only_;
  Roots roots_{};
};

}  // namespace

Roots find_roots(const Groom& coat, const GrowthSurface& growth, Notes& notes) {
  return RootFinder(coat, growth).find(notes);
}

Painted painted_at(const Groom& coat, bool mirrored, Vec3 place, Vec3 normal, Painted below) {
  const Plane middle = coat.mirror_plane(), across{Vec3(0), middle.normal};
  for (const Mark& mark : *coat.marks) {
    const bool other_side = mirrored && middle.height(place) * middle.height(mark.place) < 0;
    const float squared = length_squared((other_side ? middle.mirror(place) : place) - mark.place);
    if (squared >= square(mark.radius) || dot(other_side ? across.mirror(normal) : normal, mark.normal) < -kFarSide)
      continue;
    const float fraction = mark.strength * smoothstep(1.F, kBrushCore, std::sqrt(squared) / mark.radius);
    const auto paint = [&](Mark::Kind kind, auto& value, auto with) {
      value = mark.kind == kind ? mix(value, with, fraction) : value;
    };
    using enum Mark::Kind;
    paint(density, below.density, mark.value.x);
    paint(length, below.length, mark.value.x);
    paint(width, below.width, mark.value.x);
    paint(lift, below.lift, mark.value.x);
    paint(response, below.response, mark.value.x);
    paint(colour, below.colour, pow(abs(mark.value), Vec3(2.2F)));
    paint(comb, below.flow, other_side ? across.mirror(mark.value) : mark.value);
  }
  return below;
}

}  // namespace pinion
