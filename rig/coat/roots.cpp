#include "rig/coat/roots.h"

#include <bit>

#include "core/anchors/scatter.h"
#include "core/animation/path.h"
#include "core/random.h"
#include "rig/coat/coat.h"

namespace pinion {
namespace {

constexpr float kFar = 0.02F;  // of the hide's size

class RootFinder {
 public:
  RootFinder(const Module& coat, const Hide& hide)
      : coat_(coat),
        hide_(hide),
        settings_(coat.settings),
        mirrored_(settings_.on("coat.mirror")),
        painted_only_(settings_.on("coat.painted_only")) {}

  Roots find(Notes& notes) {
    const Scattered scattered = scatter_all();
    roots_.spacing = settings_.number("coat.spacing");
    if (roots_.spacing == 0)
      roots_.spacing = scattered.points.empty()
                           ? 0.015F * hide_.size()
                           : std::sqrt(scattered.area / static_cast<float>(count(scattered.points)));
    add_singles(notes);
    add_rows();
    for (const SurfacePoint& point : scattered.points) {
      // Half-painted density thins the coat out.
      if (hashed_unit(point.triangle + std::bit_cast<std::uint32_t>(point.barycentric.x), "thin") < density(point))
        add({point});
    }
    return std::move(roots_);
  }

 private:
  float density(const SurfacePoint& point) const {
    const float region = !painted_only_ && (coat_.region.empty() || hide_.region_share(point) > 0.5F) ? 1 : 0;
    return coat_.marks->empty()
               ? region
               : smoothstep(
                     0.05F, 0.95F,
                     painted_at(coat_, mirrored_, hide_.place(point), hide_.face_normal(point), {region}).density);
  }

  Scattered scatter_all() const {
    const int wanted = settings_.integer("coat.count");
    if (wanted == 0) return {};
    const Plane middle = coat_.mirror_plane();
    const bool everywhere = coat_.region.empty() && coat_.marks->empty() && !painted_only_;
    const auto inside = [&](const SurfacePoint& point) {
      return (!mirrored_ || middle.height(hide_.place(point)) > 0) && (everywhere || density(point) > 0);
    };
    Scattered scattered = scatter(hide_.surface().mesh(), inside, mirrored_ ? (wanted + 1) / 2 : wanted,
                                  settings_.number("coat.spacing"), settings_.integer("coat.seed"));
    if (scattered.area == 0 && !painted_only_)
      throw Error("the region of '{}' has no area: its joints move no skin of '{}', or its density is painted out",
                  coat_.name, hide_.skins()[0].item->name);
    return scattered;
  }

  void add(const Root& root) {
    roots_.all.push_back(root);
    const Plane middle = coat_.mirror_plane();
    const Vec3 place = hide_.place(root.point);
    const bool by_hand = root.own != nullptr || root.heading != Vec3(0);
    if (!mirrored_ || (root.own != nullptr && root.own->kind == Mark::Kind::placed) ||
        (by_hand && std::abs(middle.height(place)) < 0.2F * roots_.spacing))
      return;
    const std::optional<SurfaceHit> twin = hide_.surface().nearest(middle.mirror(place), kFar * hide_.size());
    if (twin) roots_.all.push_back({twin->point, root.own, Plane{Vec3(0), middle.normal}.mirror(root.heading)});
  }

  void add_singles(Notes& notes) {
    std::string far;
    int strays = 0;
    for (const Mark& mark : *coat_.marks) {
      if (mark.kind != Mark::Kind::single && mark.kind != Mark::Kind::placed) continue;
      const SurfaceHit hit = *hide_.surface().nearest(mark.place);
      if (hit.distance > kFar * hide_.size() && ++strays <= 20) far += " " + Coat::role(count(roots_.all) + 1);
      add({hit.point, &mark});
    }
    if (strays > 0)
      notes.push_back(fmt::format("{} feathers of '{}' moved far to find the skin:{}{}", strays, coat_.name, far,
                                  strays > 20 ? " and more" : ""));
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
        add({hide_.surface().nearest(steps == 0 ? points[0] : path.at(distance))->point, nullptr,
             steps == 0 ? Vec3(0) : path.tangent(distance)});
      }
    }
  }

  const Module& coat_;
  const Hide& hide_;
  Settings settings_;
  bool mirrored_;
  bool painted_only_;
  Roots roots_{};
};

}  // namespace

Roots find_roots(const Module& coat, const Hide& hide, Notes& notes) { return RootFinder(coat, hide).find(notes); }

Painted painted_at(const Module& coat, bool mirrored, Vec3 place, Vec3 normal, Painted below) {
  const Plane middle = coat.mirror_plane(), across{Vec3(0), middle.normal};
  for (const Mark& mark : *coat.marks) {
    const bool other_side = mirrored && middle.height(place) * middle.height(mark.place) < 0;
    const float squared = length_squared((other_side ? middle.mirror(place) : place) - mark.place);
    if (squared >= square(mark.radius) || dot(other_side ? across.mirror(normal) : normal, mark.normal) < -0.3F)
      continue;
    const float share = mark.strength * smoothstep(1.F, 0.4F, std::sqrt(squared) / mark.radius);
    const auto paint = [&](Mark::Kind kind, auto& value, auto with) {
      value = mark.kind == kind ? mix(value, with, share) : value;
    };
    using enum Mark::Kind;
    paint(density, below.density, mark.value.x), paint(length, below.length, mark.value.x),
        paint(width, below.width, mark.value.x);
    paint(lift, below.lift, mark.value.x), paint(response, below.response, mark.value.x),
        paint(colour, below.colour, pow(abs(mark.value), Vec3(2.2F)));
    paint(comb, below.flow, other_side ? across.mirror(mark.value) : mark.value);
  }
  return below;
}

}  // namespace pinion
