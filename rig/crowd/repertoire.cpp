#include "rig/crowd/repertoire.h"

#include "core/random.h"

namespace pinion {
namespace {

// Of a creature's size in a second: any slower is only an idle's shuffling.
constexpr float kSlowestTravel = 0.02F;
// How much of its greatest proportion a member's outline grows by, since none of them widens all of it.
constexpr float kOutlineGrowth = 0.45F;

int clip_called(const Prototype& prototype, const std::string& name) {
  const BakedScene::Clip* clip = find_by_name(prototype.baked.clips, name);
  if (clip == nullptr && !name.empty())
    throw Error("the crowd is to play the clip '{}', which its character does not have", name);
  return clip == nullptr ? -1 : static_cast<int>(clip - prototype.baked.clips.data());
}

int walking_clip(const Prototype& prototype) { return prototype.clip_like({"walk_cycle", "walk"}); }
int running_clip(const Prototype& prototype) { return prototype.clip_like({"run", "jog", "gallop", "sprint", "trot"}); }

// One of those that differ from `clip` by a number alone, as "Idle_2" does from "Idle".
int numbered_like(const Prototype& prototype, int clip, std::uint64_t seed) {
  const auto stem = [&](int c) {
    const std::string_view name = prototype.baked.clips[c].name;
    return name.substr(0, name.find_last_not_of("0123456789_. ") + 1);
  };
  std::vector<int> alike;
  for (int c = 0; c < prototype.own_clips(); ++c) {
    if (stem(c) == stem(clip)) alike.push_back(c);
  }
  return alike[seed % alike.size()];
}

int starting_clip(const Crowd& crowd, const Prototype& prototype, std::uint64_t seed) {
  if (layout_of(crowd) == "path") {
    if (const int going = walking_clip(prototype) >= 0 ? walking_clip(prototype) : running_clip(prototype); going >= 0)
      return going;
  }
  if (prototype.generated_idles > 0) return prototype.generated_idle(seed);
  const int usual = prototype.clip_like({"idle", "stand", "fly", "flap", "swim", "walk"});
  if (usual < 0) return 0;
  return Settings(crowd.settings).on("crowd.own_clips") ? numbered_like(prototype, usual, seed) : usual;
}

GroundOutline joined(const GroundOutline& a, const GroundOutline& b) {
  return {std::max(a.radius, b.radius), std::min(a.back, b.back), std::max(a.front, b.front)};
}

}  // namespace

std::string layout_of(const Crowd& crowd) {
  const std::string& chosen = Settings(crowd.settings).choice("crowd.layout");
  if (chosen != "automatic") return chosen == "path" && count(crowd.route) < 2 ? "grid" : chosen;
  return count(crowd.route) > 1 ? "path" : crowd.zones.empty() && crowd.terrain.empty() ? "grid" : "scatter";
}

Role role_of(const Crowd& crowd, const InstanceSet& instances, int member) {
  const Prototype& prototype = instances.prototype_of(member);
  const std::vector<std::string>& listed = crowd.variation->clips;
  const std::uint64_t seed = instances.members[member].seed;
  Role role{.phase = hashed_unit(seed, "phase"),
            .speed = 1 + Settings(crowd.settings).number("crowd.speed_range") * hashed_signed(seed, "speed")};
  if (const auto own = crowd.individuals.find(member + 1); own != crowd.individuals.end()) role.clip = own->second.clip;
  if (role.clip.empty() && !listed.empty())
    role.clip = listed[static_cast<int>(hashed_unit(seed, "clip") * static_cast<float>(count(listed)))];
  if (role.clip.empty() && !prototype.baked.clips.empty())
    role.clip = prototype.baked.clips[starting_clip(crowd, prototype, seed)].name;
  return role;
}

std::vector<std::string> state_names(const Variation& variation) {
  std::vector<std::string> names(kUsualStates.begin(), kUsualStates.end());
  for (const MemberState& state : variation.states) {
    if (!contains(names, state.name)) names.push_back(state.name);
  }
  return names;
}

PedestrianMaker::PedestrianMaker(const Crowd& crowd, const Variants& variants, const ClipPlayer& player,
                                 Repertoire& repertoire)
    : variation_(*crowd.variation),
      variants_(variants),
      prototype_(*variants.prototype),
      player_(player),
      repertoire_(repertoire),
      base_{.values = std::vector(variants.traits.size(), 0.F)},
      own_idle_(variation_.rest_clip.empty() ? prototype_.clip_like({"idle", "stand"})
                                             : clip_called(prototype_, variation_.rest_clip)) {
  repertoire.acts[-1] = {};
  repertoire.transitions = variation_.transitions;
  for (const Transition& transition : variation_.transitions) {
    const MemberState* own = find_by_name(variation_.states, transition.to);
    if (own == nullptr && transition.to == "idle") continue;
    const int clip = own != nullptr            ? clip_called(prototype_, own->clip)
                     : transition.to == "walk" ? walking_clip(prototype_)
                     : transition.to == "run"  ? running_clip(prototype_)
                                               : -1;
    if (clip < 0)
      throw Error("the crowd's character has no clip for the state '{}'; give it one with set_state", transition.to);
    repertoire.clips[transition.to] = learn(clip);
  }
}

Pedestrian PedestrianMaker::make(const Member& member, const Role& role) {
  Pedestrian pedestrian{.repertoire = &repertoire_,
                        .seed = member.seed,
                        .stride = player_.stride_of(member),
                        .speed = role.speed,
                        .phase = role.phase,
                        .clip = learn(clip_called(prototype_, role.clip))};
  pedestrian.state = state_playing(pedestrian.clip);
  const int idle = own_idle_ >= 0 ? own_idle_ : prototype_.generated_idle(member.seed);
  // With no idle, one that stays in its place anyway goes on as it was.
  pedestrian.rest_clip = learn(idle < 0 && pedestrian.velocity_in(pedestrian.clip) == Vec3(0) ? pedestrian.clip : idle);

  GroundOutline outline = joined(outlines_.at(pedestrian.clip), outlines_.at(pedestrian.rest_clip));
  for (const auto& [state, clip] : repertoire_.clips) outline = joined(outline, outlines_.at(clip));
  float greatest = 0;
  for (int t = 0; t < count(member.values); ++t) {
    if (variants_.traits[t].kind == Trait::Kind::proportion) greatest = std::max(greatest, member.values[t]);
  }
  const float scale = member.size * (1 + kOutlineGrowth * greatest);
  pedestrian.outline = {outline.radius * scale, outline.back * scale, outline.front * scale};
  return pedestrian;
}

int PedestrianMaker::learn(int clip) {
  if (outlines_.contains(clip)) return clip;
  outlines_[clip] = measure_outline(clip);
  if (clip < 0) return clip;
  const Vec3 velocity = conjugate(prototype_.body.frame.rotation) * player_.velocity(clip);
  const bool travels = length(velocity) > kSlowestTravel * prototype_.bounds.diagonal();
  repertoire_.acts[clip] = {prototype_.baked.clips[clip].seconds, travels ? velocity : Vec3(0)};
  if (travels) repertoire_.acts[clip].supports = measure_supports(clip);
  return clip;
}

void PedestrianMaker::pose_base(int clip, float seconds, MemberPose& pose) const {
  rest_member(variants_, base_, pose);
  player_.play_in_place(base_, {clip, seconds}, {}, 0, {}, pose);
  update_worlds(prototype_, pose);
}

// A foot counts for more the less it moves over the ground.
std::vector<Vec3> PedestrianMaker::measure_supports(int clip) const {
  constexpr int kMoments = 32;
  const Transform& frame = prototype_.body.frame;
  const std::vector<ReachingLeg> legs = reaching_legs(
      prototype_.body, {prototype_.parents, prototype_.rest_worlds, [&](const Id& id) { return prototype_.node(id); }});
  const float apart = prototype_.baked.clips[clip].seconds / kMoments;
  const Vec3 travel = player_.velocity(clip) * apart;
  std::vector<Vec3> supports;
  MemberPose now;
  MemberPose next;
  for (int moment = 0; moment < kMoments && !legs.empty(); ++moment) {
    pose_base(clip, static_cast<float>(moment) * apart, now);
    pose_base(clip, static_cast<float>(moment + 1) * apart, next);
    Vec4 sum(0);
    for (const ReachingLeg& leg : legs) {
      const Vec3 ball = origin_of(now.world[leg.ball]);
      const float slip = length_squared(origin_of(next.world[leg.ball]) + travel - ball) / length_squared(travel);
      sum += Vec4(ball, 1) / (slip + 0.01F);
    }
    supports.push_back(flattened(conjugate(frame.rotation) * (Vec3(sum) / sum.w - frame.translation), kY));
  }
  return supports;
}

GroundOutline PedestrianMaker::measure_outline(int clip) const {
  constexpr int kMoments = 12;
  constexpr int kMostPoints = 2000;  // of a mesh at a moment
  const Transform& frame = prototype_.body.frame;
  std::vector<Vec3> points;
  MemberPose pose;
  Palette palette;
  DeformedMesh skinned;
  for (int moment = 0; moment < (clip < 0 ? 1 : kMoments); ++moment) {
    const float seconds = clip < 0 ? 0 : prototype_.baked.clips[clip].seconds * static_cast<float>(moment) / kMoments;
    pose_base(clip, seconds, pose);
    for (int m = 0; m < count(prototype_.baked.meshes); ++m) {
      member_palette(variants_, base_, m, pose, palette);
      prototype_.baked.meshes[m].deformer->deform(palette, pose.shares[m], skinned);
      for (int v = 0; v < count(skinned.positions); v += 1 + count(skinned.positions) / kMostPoints)
        points.push_back(conjugate(frame.rotation) * (skinned.positions[v] - frame.translation));
    }
  }
  GroundOutline outline{.radius = 0.01F * prototype_.bounds.diagonal() + 1e-6F};
  for (const Vec3 point : points) outline.radius = std::max(outline.radius, std::abs(point.x));
  for (const Vec3 point : points) {
    const float slack = std::sqrt(std::max(square(outline.radius) - square(point.x), 0.F));
    outline.back = std::min(outline.back, point.z + slack);
    outline.front = std::max(outline.front, point.z - slack);
  }
  return outline;
}

std::string PedestrianMaker::state_playing(int clip) const {
  if (clip < 0) return "idle";
  const std::string& name = prototype_.baked.clips[clip].name;
  const auto own = std::ranges::find(variation_.states, name, &MemberState::clip);
  if (own != variation_.states.end()) return own->name;
  if (repertoire_.acts.at(clip).velocity == Vec3(0)) return "idle";
  return clip == running_clip(prototype_) ? "run" : "walk";
}

}  // namespace pinion
