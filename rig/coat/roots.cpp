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
// The cosine past which a brush would paint through to the far side.
constexpr float kFarSide = 0.3F;
// Of the size on the flank: a coat dwindles to this at the edge of bare skin, so that the edge is clean.
constexpr float kSizeAtEdge = 0.45F;
// Of the skin that the artist chose: if the anatomy would leave less covered, the artist meant bare skin to be.
constexpr float kLeastCovered = 0.05F;
// The keys of the feathers that strokes add start past those of all scattered ones.
constexpr int kFirstPaintedKey = 2 * kMostScattered;

constexpr float kSamePlace = 1e-5F;  // of the growth surface's size
constexpr float kFar = 0.02F;        // of the growth surface's size

class RootFinder {
 public:
  RootFinder(const Groom& coat, const GrowthSurface& surface, const CoatLayout& layout)
      : coat_(coat),
        surface_(surface),
        layout_(layout),
        values_(resolved_settings(coat)),
        settings_(values_),
        settled_(std::clamp(coat.settled_marks, 0, count(*coat.marks))),
        mirrored_(settings_.on("coat.mirror")),
        painted_only_(settings_.on("coat.painted_only")),
        spares_bare_(layout.map() != nullptr && leaves_enough()) {}

  Roots find(Notes& notes) {
    const std::vector<SurfacePoint> scattered = scatter_all();
    add_singles(notes);
    add_rows();
    const int by_hand = count(roots_.all);
    for (int r = 0; r < by_hand; ++r) roots_.all[r].key = r + 1;
    for (const SurfacePoint& point : scattered) {
      if (survives(point, settled_)) add({.point = point, .cleared = !survives(point, count(*coat_.marks))});
    }
    for (int r = by_hand; r < count(roots_.all); ++r) roots_.all[r].key = r - by_hand + 1;
    const int unpainted = count(roots_.all);
    for (const SurfacePoint& point : scatter_painted(scattered))
      add({.point = point, .cleared = !survives(point, count(*coat_.marks))});
    for (int r = unpainted; r < count(roots_.all); ++r) roots_.all[r].key = kFirstPaintedKey + r - unpainted;
    claim_places();
    return std::move(roots_);
  }

 private:
  bool in_region(const SurfacePoint& point) const {
    return coat_.region.empty() || surface_.region_share(point) > 0.5F;
  }
  bool on_scattered_side(const SurfacePoint& point) const {
    return !mirrored_ || coat_.mirror_plane().height(surface_.place(point)) > 0;
  }

  bool leaves_enough() const {
    const auto area = [&](bool only_covered) {
      const auto spread = [&](const SurfacePoint& point) {
        return in_region(point) && (!only_covered || layout_.covers(layout_.at(point))) ? 1.F : 0.F;
      };
      return scatter(surface_.surface().mesh(), spread, 0, 0, 0).area;
    };
    return area(true) > (settings_.choice("coat.cover") == "body" ? kLeastCovered * area(false) : 0);
  }

  bool grows_by_itself(const SurfacePoint& point, const BodyMap::Place& place) const {
    return in_region(point) && (!spares_bare_ || layout_.covers(place));
  }

  float density(const SurfacePoint& point, const BodyMap::Place& place, int marks) const {
    const float unpainted = !painted_only_ && grows_by_itself(point, place) ? 1 : 0;
    if (marks == 0) return unpainted;
    return smoothstep(
        0.05F, 0.95F,
        painted_at(coat_, marks, mirrored_, surface_.place(point), surface_.face_normal(point), {unpainted}).density);
  }

  // Half-painted density thins the coat out.
  bool survives(const SurfacePoint& point, int marks) const {
    return marks == 0 || hashed_unit(point.triangle + std::bit_cast<std::uint32_t>(point.barycentric.x), "thin") <
                             density(point, layout_.at(point), marks);
  }

  // Also settles the spacing.
  std::vector<SurfacePoint> scatter_all() {
    const int wanted = settings_.integer("coat.count");
    const float chosen = settings_.number("coat.spacing");
    roots_.spacing = chosen > 0 ? chosen : kLoneSpacing * surface_.size();
    if (wanted == 0) return {};
    const int on_side = mirrored_ ? (wanted + 1) / 2 : wanted;
    const auto spread_where = [&](auto grows) -> Spread {
      return [this, grows](const SurfacePoint& point) {
        if (!on_scattered_side(point)) return 0.F;
        const BodyMap::Place place = layout_.at(point);
        return grows(point, place) ? layout_.size(place) : 0;
      };
    };
    Scattered scattered =
        scatter(surface_.surface().mesh(), spread_where([&](const SurfacePoint& point, const BodyMap::Place& place) {
                  return density(point, place, settled_) > 0;
                }),
                on_side, chosen, settings_.integer("coat.seed"));
    if (scattered.area == 0 && !painted_only_)
      throw Error("the region of '{}' has no area: its joints move no skin of '{}', or its density is painted out",
                  coat_.name, surface_.skins()[0].item->name);
    // Where nothing grows yet, strokes lay feathers as closely as if they covered it all.
    if (scattered.area == 0)
      scattered.area =
          scatter(surface_.surface().mesh(), spread_where([&](const SurfacePoint& point, const BodyMap::Place& place) {
                    return grows_by_itself(point, place);
                  }),
                  0, 0, 0)
              .area;
    if (chosen == 0 && scattered.area > 0)
      roots_.spacing =
          std::sqrt(scattered.area / static_cast<float>(scattered.points.empty() ? on_side : count(scattered.points)));
    return std::move(scattered.points);
  }

  // Where later strokes of density reach skin that the scatter left bare.
  std::vector<SurfacePoint> scatter_painted(std::span<const SurfacePoint> scattered) const {
    const Plane middle = coat_.mirror_plane();
    std::vector<Ball> balls;
    for (const Mark& mark : std::span(*coat_.marks).subspan(settled_)) {
      if (mark.kind != Mark::Kind::density || mark.value.x <= 0) continue;
      balls.push_back(
          {mirrored_ && middle.height(mark.place) < 0 ? middle.mirror(mark.place) : mark.place, mark.radius});
    }
    if (settings_.integer("coat.count") == 0) return {};
    const auto spread = [&](const SurfacePoint& point) {
      const BodyMap::Place place = layout_.at(point);
      return on_scattered_side(point) && density(point, place, settled_) == 0 ? layout_.size(place) : 0;
    };
    return scatter_in_balls(surface_.surface().mesh(), spread, roots_.spacing, scattered, balls);
  }

  void add(const Root& root) {
    roots_.all.push_back(root);
    const Plane middle = coat_.mirror_plane();
    const Vec3 place = surface_.place(root.point);
    const bool by_hand = root.own != nullptr || root.heading != Vec3(0);
    if (!mirrored_ || (root.own != nullptr && root.own->kind == Mark::Kind::placed) ||
        (by_hand && std::abs(middle.height(place)) < kOnTheMiddle * roots_.spacing))
      return;
    const std::optional<SurfaceHit> twin = surface_.surface().nearest(middle.mirror(place), kFar * surface_.size());
    if (!twin) return;
    // A model is seldom quite symmetric.
    const bool is_bare = !by_hand && spares_bare_ && layout_.at(twin->point).bare && !layout_.at(root.point).bare;
    roots_.all.push_back({.point = twin->point,
                          .own = root.own,
                          .heading = Plane{Vec3(0), middle.normal}.mirror(root.heading),
                          .cleared = root.cleared || is_bare});
  }

  void add_singles(Notes& notes) {
    std::string far;
    int strays = 0;
    for (const Mark& mark : *coat_.marks) {
      if (mark.kind != Mark::Kind::single && mark.kind != Mark::Kind::placed) continue;
      const SurfaceHit hit = *surface_.surface().nearest(mark.place);
      if (hit.distance > kFar * surface_.size() && ++strays <= 20) far += " " + Coat::role(count(roots_.all) + 1);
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
        return dot(surface_.face_normal({triangle}), normal) > 0;
      };
      const SurfaceHit hit = surface_.surface()
                                 .nearest(tweak.place, roots_.spacing, faces_alike)
                                 .value_or(*surface_.surface().nearest(tweak.place));
      const auto gap = [&](int r) {
        const Root& root = roots_.all[r];
        const bool is_free = !claimed[r] && !root.cleared && faces_alike(root.point.triangle) &&
                             (root.own == nullptr || root.own->kind != Mark::Kind::placed);
        return is_free ? distance(surface_.place(root.point), hit.position) : kInfinity;
      };
      int nearest = best_index(count(claimed), [&](int r) { return -gap(r); });
      if (nearest < 0 || gap(nearest) > roots_.spacing) {
        nearest = count(roots_.all);
        roots_.all.push_back({hit.point});
      } else {
        claimed[nearest] = true;
        if (gap(nearest) > kSamePlace * surface_.size()) roots_.all[nearest].point = hit.point;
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
        add({surface_.surface().nearest(steps == 0 ? points[0] : path.at(distance))->point, nullptr,
             steps == 0 ? Vec3(0) : path.tangent(distance)});
      }
    }
  }

  const Groom& coat_;
  const GrowthSurface& surface_;
  const CoatLayout& layout_;
  SettingValues values_;
  Settings settings_;
  int settled_;
  bool mirrored_;
  bool painted_only_;
  bool spares_bare_;
  Roots roots_{};
};

}  // namespace

CoatLayout::CoatLayout(const Groom& groom, const BuildContext& context, const GrowthSurface& surface)
    : surface_(surface) {
  if (surface.surface().mesh().triangles.empty())
    throw Error("'{}' has no skin to grow on; remove it first", groom.name);
  const SettingValues values = resolved_settings(groom);
  const Settings settings(values);
  if (settings.on("coat.follow_anatomy") && !groom.anatomy.parts.empty()) map_ = BodyMap::of(groom, context, surface);
  cover_ = settings.choice("coat.cover");
  face_size_ = settings.number("coat.face_size");
  limb_size_ = settings.number("coat.limb_size");
}

float CoatLayout::size(const BodyMap::Place& place) const {
  return std::min(
      {mix(limb_size_, 1.F, place.bulk), mix(face_size_, 1.F, place.past_face), mix(kSizeAtEdge, 1.F, place.inland)});
}

bool CoatLayout::covers(const BodyMap::Place& place) const {
  return !place.bare && (cover_ == "neck" ? place.on_neck : cover_ != "back" || place.on_back);
}

Roots find_roots(const Groom& coat, const GrowthSurface& surface, const CoatLayout& layout, Notes& notes) {
  return RootFinder(coat, surface, layout).find(notes);
}

Painted painted_at(const Groom& coat, int marks, bool mirrored, Vec3 place, Vec3 normal, Painted below) {
  const Plane middle = coat.mirror_plane(), across{Vec3(0), middle.normal};
  for (const Mark& mark : std::span(*coat.marks).first(marks)) {
    const bool other_side = mirrored && middle.height(place) * middle.height(mark.place) < 0;
    const float squared = length_squared((other_side ? middle.mirror(place) : place) - mark.place);
    if (squared >= square(mark.radius) || dot(other_side ? across.mirror(normal) : normal, mark.normal) < -kFarSide)
      continue;
    const float out = std::sqrt(squared) / mark.radius;
    const float fraction = mark.strength * (out <= mark.hardness ? 1 : smoothstep(1.F, mark.hardness, out));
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
