#include "rig/crowd/state_machine.h"

#include "core/random.h"

namespace pinion {
namespace {

// Each member waits this share more or less than a transition says, and so many seconds more at most, so that they do
// not all change at once.
constexpr float kWaitRange = 0.15F;
constexpr float kLongestReaction = 0.3F;
// Times a member's own reach, where the artist has given no radius.
constexpr float kUsualTriggerRadius = 4;

}  // namespace

float trigger_radius(const Transition& transition, const GroundOutline& outline) {
  return transition.radius > 0 ? transition.radius : kUsualTriggerRadius * outline.reach();
}

StateMachine::StateMachine(const Pedestrian& pedestrian)
    : pedestrian_(&pedestrian),
      state_(pedestrian.state),
      clip_(pedestrian.clip),
      timers_(pedestrian.repertoire->transitions.size()) {}

void StateMachine::advance(float seconds, Vec3 place, const HasNeighbour& has_neighbour) {
  using enum Transition::Trigger;
  for (int t = 0; t < count(timers_); ++t) {
    const Transition& transition = pedestrian_->repertoire->transitions[t];
    const std::uint64_t seed = seed_for(pedestrian_->seed, t);
    if (hashed_unit(seed, "heeds") >= transition.chance) continue;
    const float radius = trigger_radius(transition, pedestrian_->outline);
    const bool is_triggered =
        transition.trigger == time ||
        (transition.trigger == zone ? length(flattened(place - transition.place, kY)) < radius
                                    : has_neighbour(transition.near.empty() ? transition.to : transition.near, radius));
    Timer& timer = timers_[t];
    timer.is_spent = timer.is_spent && is_triggered;
    const bool applies = transition.to != state_ && (transition.from.empty() || transition.from == state_);
    timer.held = applies && is_triggered && !timer.is_spent ? timer.held + seconds : 0;
    const float wait = transition.seconds * (1 + kWaitRange * hashed_signed(seed, "wait")) +
                       kLongestReaction * hashed_unit(seed, "reaction");
    if (timer.held <= wait) continue;
    timer.is_spent = transition.trigger != time;
    return enter(transition.to);
  }
}

void StateMachine::enter(const std::string& state) {
  const std::map<std::string, int>& clips = pedestrian_->repertoire->clips;
  state_ = state;
  clip_ = state == pedestrian_->state ? pedestrian_->clip
          : clips.contains(state)     ? clips.at(state)
                                      : pedestrian_->rest_clip;
  for (Timer& timer : timers_) timer.held = 0;
}

}  // namespace pinion
