#include "rig/crowd/staging.h"

#include <deque>

#include "core/mesh/ground.h"
#include "core/random.h"
#include "rig/common/terrain/terrain.h"
#include "rig/crowd/repertoire.h"
#include "rig/crowd/traffic.h"
#include "rig/framework/scene/build.h"

namespace pinion {
namespace {

// Times the widest member: the distance between places in a grid, between lanes, and on average in a scatter.
constexpr float kGridRoom = 1.1F, kLaneRoom = 0.6F, kScatterRoom = 1.3F;
// Of the terrain's extent, so that no member is scattered onto its edge.
constexpr float kScatteredExtent = 0.94F;
// Of the clip's length: when a member that stops does so, and for how long, so that not all stand at once.
constexpr float kFirstHalt = 0.15F, kLastHalt = 0.6F, kShortestHalt = 0.25F, kLongestHalt = 0.6F;
constexpr float kHaltSeconds = 0.6F;  // more, for it to come to rest in
// Of the distance between rows: enough that those on a path do not march abreast.
constexpr float kRowScatter = 0.6F;

// Times the widest member's outline: the least distance between lanes.
constexpr float kLeastLaneRoom = 1.15F;

// A crowd as it starts. Its pedestrians point into the rest.
struct Formation {
  std::deque<Repertoire> repertoires;
  std::vector<Path> lanes;
  std::vector<Pedestrian> pedestrians;
  std::shared_ptr<const Ground> ground;
  float seconds = 0;
};

class Staged : public InstanceMotion {
 public:
  // Its own journeys are those from `first` on.
  Staged(std::shared_ptr<const Formation> formation, std::shared_ptr<const std::vector<Journey>> journeys, int first)
      : formation_(std::move(formation)), journeys_(std::move(journeys)), first_(first) {}

  const std::shared_ptr<const Formation>& formation() const { return formation_; }
  float seconds() const override { return formation_->seconds; }
  Transform placement(const InstanceSet& instances, int member, float seconds) const override {
    return placed_at(instances, member, (*journeys_)[first_ + member].at(seconds));
  }
  void pose(const InstanceSet& instances, int member, float seconds, MemberPose& pose) const override {
    const Stride stride = (*journeys_)[first_ + member].at(seconds);
    const Transform placed = placed_at(instances, member, stride);
    const Prototype& prototype = instances.prototype_of(member);
    const Member& own = instances.members[member];
    const float floor = prototype.body.frame.translation.y * own.size;
    const auto relief = [&](Vec3 foot) -> ClipPlayer::Footing {
      const Vec3 place = placed.translation + placed.rotation * Vec3(foot.x, floor, foot.z);
      const std::optional<Spot> spot = spot_near(place, step_height(prototype, own));
      if (!spot) return {};
      return {(conjugate(placed.rotation) * (spot->position - placed.translation)).y - floor,
              conjugate(placed.rotation) * footing_normal(spot->normal)};
    };
    instances.players[own.variants]->play_in_place(
        own, stride.leaving, stride.playing, stride.share,
        formation_->ground->bounds().empty() ? ClipPlayer::Relief() : std::ref(relief), pose);
    place_tops(prototype, placed, pose.local);
  }

 private:
  static float step_height(const Prototype& prototype, const Member& member) {
    return 0.2F * member.size * prototype.bounds.extent().y;
  }

  // A foot lies on a slope, but not on the side of a step.
  static Vec3 footing_normal(Vec3 normal) {
    constexpr float kSteepest = 0.7F;  // the cosine of the slope
    return unit_or(mix(kY, normal, smoothstep(kSteepest - 0.2F, kSteepest, normal.y)), kY);
  }

  Transform placed_at(const InstanceSet& instances, int member, const Stride& stride) const {
    const Prototype& prototype = instances.prototype_of(member);
    const Member& own = instances.members[member];
    Vec3 place = stride.place;
    place.y = floor_at(place).value_or(place.y);
    Quat turn = angleAxis(stride.heading, kY);
    if (!formation_->ground->bounds().empty() && count(walking_legs(prototype.body)) > 2) {
      // A body on four legs or more lies along the slope.
      const float half = formation_->pedestrians[member].outline.reach() / 2;
      const auto height = [&](float ahead) {
        const std::optional<Spot> spot = spot_near(place + turn * kZ * ahead, half);
        return spot ? spot->position.y : place.y;
      };
      turn *= angleAxis(std::atan2(height(-half) - height(half), 2 * half), kX);
    }
    turn *= conjugate(prototype.body.frame.rotation);
    return {place - turn * prototype.body.frame.translation * own.size, turn};
  }

  std::optional<Spot> spot_near(Vec3 place, float within) const {
    return formation_->ground->between(place + kY * within, place - kY * within);
  }

  // The lowest ground that faces up would need a search; a room's floor is the first from its middle.
  std::optional<float> floor_at(Vec3 place) const {
    const Ground& ground = *formation_->ground;
    const Box& box = ground.bounds();
    if (box.empty()) return 0;
    const float reach = box.extent().y + std::abs(place.y - box.centre().y) + 1e-3F * box.diagonal();
    const Vec3 start = place + kY * (1e-3F * box.diagonal());
    std::optional<Spot> hit = ground.between(start, place - kY * reach);
    if (!hit) hit = ground.between(start, place + kY * reach);
    return hit ? std::optional(hit->position.y) : std::nullopt;
  }

  std::shared_ptr<const Formation> formation_;
  std::shared_ptr<const std::vector<Journey>> journeys_;
  int first_;
};

// Evenly spread however many are taken (Roberts' sequence), so a larger crowd keeps the places of a smaller one.
Vec2 spread_point(int index) {
  return Vec2(fract(glm::dvec2(0.7548776662466927, 0.5698402909980532) * static_cast<double>(index) + 0.5));
}

Vec3 scattered_place(const Crowd& crowd, const Ground& ground, int index, float room) {
  if (!crowd.zones.empty()) {
    const Zone& zone = crowd.zones[index % count(crowd.zones)];
    const Vec2 at = spread_point(index / count(crowd.zones));
    return zone.place + Vec3(std::cos(2 * kPi * at.x), 0, std::sin(2 * kPi * at.x)) *
                            ((zone.radius > 0 ? zone.radius : room / 2) * std::sqrt(at.y));
  }
  const Box& box = ground.bounds();
  const Vec2 at = spread_point(index) - 0.5F;
  return box.centre() + Vec3(at.x, 0, at.y) * (box.empty() ? Vec3(room) : kScatteredExtent * box.extent());
}

std::vector<Path> lanes_of(const Crowd& crowd, int lanes, float spacing) {
  std::vector<Vec3> points(crowd.route.size());
  std::ranges::transform(crowd.route, points.begin(), &Waypoint::place);
  Path middle;
  middle.set_spline(points);
  if (middle.length() == 0) throw Error("the crowd's path has no length");
  std::vector<Path> all;
  for (int lane = 0; lane < lanes; ++lane) {
    constexpr int kPieces = 200;
    points.clear();
    for (int i = 0; i <= kPieces; ++i) {
      const float along = middle.length() * static_cast<float>(i) / kPieces;
      points.push_back(middle.at(along) +
                       unit_or(cross(kY, middle.tangent(along)), kX) *
                           (spacing * (static_cast<float>(lane) - static_cast<float>(lanes - 1) / 2)));
    }
    all.emplace_back(points);
  }
  return all;
}

void add_pedestrians(const Crowd& crowd, const InstanceSet& instances, Formation& formation) {
  const float seconds = Settings(crowd.settings).number("crowd.seconds");
  const float stopping = Settings(crowd.settings).number("crowd.stopping");
  std::deque<PedestrianMaker> makers;
  for (int v = 0; v < count(instances.variant_sets); ++v)
    makers.emplace_back(crowd, *instances.variant_sets[v], *instances.players[v], formation.repertoires.emplace_back());
  formation.pedestrians.reserve(instances.members.size());
  for (int m = 0; m < count(instances.members); ++m) {
    const Member& member = instances.members[m];
    Pedestrian& pedestrian =
        formation.pedestrians.emplace_back(makers[member.variants].make(member, role_of(crowd, instances, m)));
    if (pedestrian.clip >= 0) formation.seconds = seconds;
    if (hashed_unit(member.seed, "stops") >= stopping) continue;
    pedestrian.stops_at = seconds * mix(kFirstHalt, kLastHalt, hashed_unit(member.seed, "stop"));
    pedestrian.goes_on_at = pedestrian.stops_at + kHaltSeconds +
                            seconds * mix(kShortestHalt, kLongestHalt, hashed_unit(member.seed, "stay"));
  }
}

void place_pedestrians(const Crowd& crowd, const InstanceSet& instances, Formation& formation) {
  const Settings settings(crowd.settings);
  const std::string layout = layout_of(crowd);
  const int size = count(instances.members);
  const int chosen_columns = settings.integer("crowd.columns");
  const int columns =
      chosen_columns > 0
          ? chosen_columns
          : static_cast<int>(std::ceil(std::sqrt(static_cast<float>(size) * (layout == "path" ? 0.25F : 2))));
  const int rows = (size + columns - 1) / columns;
  float spacing = 0;
  for (const auto& variants : instances.variant_sets)
    spacing = std::max({spacing, variants->prototype->scale * variants->prototype->bounds.extent().x,
                        variants->prototype->scale * variants->prototype->bounds.extent().z});
  // Builds can be much broader than their character.
  for (const Pedestrian& pedestrian :
       settings.on("crowd.builds") ? std::span(formation.pedestrians) : std::span<Pedestrian>())
    spacing = std::max(spacing, 2 * pedestrian.outline.radius + pedestrian.outline.front - pedestrian.outline.back);
  spacing *= kGridRoom * settings.number("crowd.spacing");
  if (layout == "path") {
    float widest = 0;
    for (const Pedestrian& pedestrian : formation.pedestrians) widest = std::max(widest, 2 * pedestrian.outline.radius);
    formation.lanes = lanes_of(crowd, columns, std::max(kLaneRoom * spacing, kLeastLaneRoom * widest));
  }

  for (int m = 0; m < size; ++m) {
    Pedestrian& pedestrian = formation.pedestrians[m];
    const int row = m / columns;
    if (layout == "path") {
      pedestrian.lane = &formation.lanes[m % columns];
      pedestrian.along = 0.5F * pedestrian.lane->length() *
                         (static_cast<float>(rows - 1 - row) + kRowScatter * hashed_unit(pedestrian.seed, "along")) /
                         static_cast<float>(rows);
    } else if (layout == "scatter") {
      pedestrian.place =
          scattered_place(crowd, *formation.ground, m, kScatterRoom * spacing * std::sqrt(static_cast<float>(size)));
      pedestrian.heading = 2 * kPi * hashed_unit(pedestrian.seed, "heading");
    } else {
      pedestrian.place =
          Vec3(static_cast<float>(m % columns) - static_cast<float>(std::min(columns, size) - 1) / 2, 0, -row) *
          spacing;
    }
  }
}

std::vector<Journey> journeys_of(std::span<const std::shared_ptr<const Formation>> formations) {
  std::vector<const Pedestrian*> pedestrians;
  float seconds = 0;
  for (const auto& formation : formations) {
    for (const Pedestrian& pedestrian : formation->pedestrians) pedestrians.push_back(&pedestrian);
    seconds = std::max(seconds, formation->seconds);
  }
  return simulate_traffic(pedestrians, seconds);
}

}  // namespace

void stage_crowd(const Crowd& crowd, const Simulation& simulation, InstanceSet& instances) {
  Products& products = simulation.scene.products;
  Memo& memo = simulation.cache.simulations;
  std::vector<std::shared_ptr<const InstanceSet>> earlier;
  std::vector<std::shared_ptr<const Formation>> formations;
  for (const auto& other : products.all<InstanceSet>()) {
    const auto* staged = dynamic_cast<const Staged*>(other->motion.get());
    if (staged == nullptr) continue;
    earlier.push_back(other);
    formations.push_back(staged->formation());
  }
  const std::shared_ptr<const Ground> ground = ground_of(crowd, simulation);
  formations.push_back(*memo.get(crowd.id + "/formation", std::tuple(crowd, instances.variant_sets, ground), [&] {
    const auto formation = std::make_shared<Formation>();
    formation->ground = ground;
    add_pedestrians(crowd, instances, *formation);
    place_pedestrians(crowd, instances, *formation);
    return std::shared_ptr<const Formation>(formation);
  }));
  const auto journeys = memo.get(crowd.id + "/journeys", formations, [&] { return journeys_of(formations); });

  int first = 0;
  for (int f = 0; f < count(earlier); ++f) {
    const auto moved = std::make_shared<InstanceSet>(*earlier[f]);
    moved->motion = std::make_shared<Staged>(formations[f], journeys, first);
    products.remove<InstanceSet>(moved->feature);
    products.add<InstanceSet>(moved->feature, moved);
    first += count(moved->members);
  }
  instances.motion = std::make_shared<Staged>(formations.back(), journeys, first);
}

}  // namespace pinion
