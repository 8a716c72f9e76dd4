#include "rig/crowd/staging.h"

#include "core/mesh/ground.h"
#include "core/random.h"
#include "rig/common/instances/clip_player.h"

namespace pinion {
namespace {

// Times the widest member: the distance between places in a grid, between lanes, and on average in a scatter.
constexpr float kGridRoom = 1.1F, kLaneRoom = 0.6F, kScatterRoom = 1.3F;
// Of the terrain's extent, so that no member is scattered onto its edge.
constexpr float kScatteredExtent = 0.94F;
// Of the clip's length: when a member that stops does so, and for how long, so that not all stand at once.
constexpr float kFirstHalt = 0.15F, kLastHalt = 0.6F, kShortestHalt = 0.25F, kLongestHalt = 0.6F;
// Of the distance between rows: enough that those on a path do not march abreast.
constexpr float kRowScatter = 0.6F;

constexpr float kBlendSeconds = 0.6F;

int clip_called(const Prototype& prototype, const std::string& name) {
  const BakedScene::Clip* clip = find_by_name(prototype.baked.clips, name);
  if (clip == nullptr && !name.empty())
    throw Error("the crowd is to play the clip '{}', which its character does not have", name);
  return clip == nullptr ? -1 : static_cast<int>(clip - prototype.baked.clips.data());
}

std::string layout_of(const Crowd& crowd) {
  const std::string& chosen = Settings(crowd.settings).choice("crowd.layout");
  if (chosen != "automatic") return chosen == "path" && count(crowd.route) < 2 ? "grid" : chosen;
  return count(crowd.route) > 1 ? "path" : crowd.zones.empty() && crowd.terrain.empty() ? "grid" : "scatter";
}

// Seconds of full movement in a ramp that starts at 0.
float since_ramp(float seconds) {
  const float u = saturate(seconds / kBlendSeconds);
  return kBlendSeconds * u * u * u * (1 - u / 2) + std::max(seconds - kBlendSeconds, 0.F);
}

class Staged : public InstanceMotion {
 public:
  struct One {
    int clip = -1;
    int rest_clip = -1;
    float start = 0;  // in its clip
    float speed = 1;
    Vec3 velocity{0};  // in its own world
    Vec3 place{0};
    float heading = 0;
    int lane = -1;
    float along = 0;
    float stops_at = kInfinity;
    float goes_on_at = kInfinity;

    float resting(float seconds) const { return saturate(ramp(seconds - stops_at) - ramp(seconds - goes_on_at)); }
    float moving_seconds(float seconds) const {
      return seconds - since_ramp(seconds - stops_at) + since_ramp(seconds - goes_on_at);
    }
    static float ramp(float seconds) { return smoothstep(0.F, kBlendSeconds, std::max(seconds, 0.F)); }
  };

  std::vector<One> members;
  std::vector<Path> lanes;
  std::shared_ptr<const Ground> ground;
  float length = 0;

  float seconds() const override { return length; }
  Transform placement(const InstanceSet& instances, int member, float seconds) const override {
    const One& one = members[member];
    const Prototype& prototype = instances.prototype_of(member);
    Quat turn = angleAxis(one.heading, kY) * conjugate(prototype.body.frame.rotation);
    Vec3 place = one.place + turn * one.velocity * one.moving_seconds(seconds);
    if (one.lane >= 0) {
      const Path& lane = lanes[one.lane];
      const float along = one.along + glm::length(one.velocity) * one.moving_seconds(seconds),
                  near = 0.2F * prototype.bounds.diagonal();
      place = lane.at(along);
      turn = angleAxis(signed_angle(unit_or(one.velocity, prototype.body.frame.rotation * kZ),
                                    lane.at(along + near) - lane.at(along - near), kY),
                       kY);
    }
    place.y = height_at(place, kInfinity).value_or(place.y);
    return {place - turn * prototype.body.frame.translation * instances.members[member].size, turn};
  }
  void pose(const InstanceSet& instances, int member, float seconds, MemberPose& pose) const override {
    const One& one = members[member];
    const Transform placed = placement(instances, member, seconds);
    const Prototype& prototype = instances.prototype_of(member);
    const float size = instances.members[member].size,
                floor = placed.translation.y + prototype.body.frame.translation.y * size;
    const auto relief = [&](Vec3 own) {
      const Vec3 place = placed.translation + placed.rotation * own;
      return height_at({place.x, floor, place.z}, 0.2F * size * prototype.bounds.extent().y).value_or(floor) - floor;
    };
    const float own = one.start + seconds * one.speed;
    instances.players[instances.members[member].variants]->play_in_place(
        instances.members[member], {one.clip, own}, {one.rest_clip, own}, one.resting(seconds),
        ground->bounds().empty() ? ClipPlayer::Relief() : std::ref(relief), pose);
    place_tops(prototype, placed, pose.local);
  }

 private:
  // With no limit, the lowest ground that faces up would need a search; a room's floor is the first from its middle.
  std::optional<float> height_at(Vec3 place, float within) const {
    const Box& box = ground->bounds();
    if (box.empty()) return 0;
    const float reach =
        within < kInfinity ? within : box.extent().y + std::abs(place.y - box.centre().y) + 1e-3F * box.diagonal();
    const Vec3 start = place + kY * (1e-3F * box.diagonal());
    std::optional<Spot> hit = within < kInfinity ? ground->between(place + kY * reach, place - kY * reach)
                                                 : ground->between(start, place - kY * reach);
    if (!hit && within == kInfinity) hit = ground->between(start, place + kY * reach);
    return hit ? std::optional(hit->position.y) : std::nullopt;
  }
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

}  // namespace

Role role_of(const Crowd& crowd, const InstanceSet& instances, int member) {
  const Prototype& prototype = instances.prototype_of(member);
  const std::vector<std::string>& listed = crowd.variation->clips;
  const std::uint64_t seed = instances.members[member].seed;
  Role role{.phase = hashed_unit(seed, "phase"),
            .speed = 1 + Settings(crowd.settings).number("crowd.speed_range") * hashed_signed(seed, "speed")};
  if (const auto own = crowd.individuals.find(member + 1); own != crowd.individuals.end()) role.clip = own->second.clip;
  if (role.clip.empty() && !listed.empty())
    role.clip = listed[static_cast<int>(hashed_unit(seed, "clip") * static_cast<float>(count(listed)))];
  if (role.clip.empty() && !prototype.baked.clips.empty()) {
    const int usual = layout_of(crowd) == "path" ? prototype.clip_like({"walk", "run", "jog"})
                                                 : prototype.clip_like({"idle", "stand", "fly", "flap", "walk"});
    role.clip = prototype.baked.clips[std::max(usual, 0)].name;
  }
  return role;
}

std::shared_ptr<const InstanceMotion> stage_crowd(const Crowd& crowd, const InstanceSet& instances,
                                                  std::shared_ptr<const Ground> ground) {
  const Settings settings(crowd.settings);
  const std::string layout = layout_of(crowd);
  const int size = count(instances.members), chosen_columns = settings.integer("crowd.columns");
  const int columns =
      chosen_columns > 0
          ? chosen_columns
          : static_cast<int>(std::ceil(std::sqrt(static_cast<float>(size) * (layout == "path" ? 0.25F : 2))));
  float spacing = 0;
  for (const auto& variants : instances.variant_sets)
    spacing = std::max({spacing, variants->prototype->scale * variants->prototype->bounds.extent().x,
                        variants->prototype->scale * variants->prototype->bounds.extent().z});
  spacing *= kGridRoom * settings.number("crowd.spacing");

  auto staged = std::make_shared<Staged>();
  staged->ground = std::move(ground);
  if (layout == "path") staged->lanes = lanes_of(crowd, columns, kLaneRoom * spacing);
  const float seconds = settings.number("crowd.seconds"), stopping = settings.number("crowd.stopping");
  staged->members.resize(size);
  for (int m = 0; m < size; ++m) {
    const Member& member = instances.members[m];
    const Prototype& prototype = instances.prototype_of(m);
    const Role role = role_of(crowd, instances, m);
    Staged::One& one = staged->members[m];
    one.clip = clip_called(prototype, role.clip);
    one.speed = role.speed;
    one.rest_clip = crowd.variation->rest_clip.empty() ? prototype.clip_like({"idle", "stand"})
                                                       : clip_called(prototype, crowd.variation->rest_clip);
    if (one.clip >= 0) {
      one.start = role.phase * prototype.baked.clips[one.clip].seconds;
      staged->length = seconds;
    }
    one.velocity = instances.players[member.variants]->velocity(one.clip) *
                   instances.players[member.variants]->stride_of(member) * role.speed;
    if (hashed_unit(member.seed, "stops") < stopping) {
      one.stops_at = seconds * mix(kFirstHalt, kLastHalt, hashed_unit(member.seed, "stop"));
      one.goes_on_at =
          one.stops_at + kBlendSeconds + seconds * mix(kShortestHalt, kLongestHalt, hashed_unit(member.seed, "stay"));
    }
    const int row = m / columns, rows = (size + columns - 1) / columns;
    if (layout == "path") {
      one.lane = m % columns;
      one.along = 0.5F * staged->lanes[one.lane].length() *
                  (static_cast<float>(rows - 1 - row) + kRowScatter * hashed_unit(member.seed, "along")) /
                  static_cast<float>(rows);
      const float arrives_at =
          (staged->lanes[one.lane].length() - one.along) / std::max(length(one.velocity), 1e-9F) - kBlendSeconds / 2;
      if (one.moving_seconds(seconds) > arrives_at) {
        one.stops_at = std::max(arrives_at, 0.F);
        one.goes_on_at = kInfinity;
      }
    } else if (layout == "scatter") {
      one.place =
          scattered_place(crowd, *staged->ground, m, kScatterRoom * spacing * std::sqrt(static_cast<float>(size)));
      one.heading = 2 * kPi * hashed_unit(member.seed, "heading");
    } else {
      one.place = Vec3(static_cast<float>(m % columns) - static_cast<float>(std::min(columns, size) - 1) / 2, 0, -row) *
                  spacing;
    }
  }
  return staged;
}

}  // namespace pinion
