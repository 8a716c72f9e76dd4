#include "rig/crowd/state_commands.h"

#include <fmt/format.h>

#include "rig/crowd/repertoire.h"

namespace pinion {
namespace {

void set_state(Call& call) {
  Crowd& crowd = call.feature<Crowd>();
  const MemberState state{call.text("name"), call.text("plays")};
  if (state.name.empty()) throw Error("a state needs a name");
  for (const auto& variants : instances_named(call.scene, crowd.id).variant_sets) {
    if (find_by_name(variants->prototype->baked.clips, state.clip) == nullptr)
      throw Error("the state '{}' is to play the clip '{}', which the crowd's character does not have", state.name,
                  state.clip);
  }
  std::vector<MemberState>& states = crowd.variation.edit().states;
  MemberState* old = find_by_name(states, state.name);
  (old != nullptr ? *old : states.emplace_back()) = state;
}

void remove_state(Call& call) {
  Variation& variation = call.feature<Crowd>().variation.edit();
  const std::string name = call.text("name");
  if (std::erase_if(variation.states, [&](const MemberState& state) { return state.name == name; }) == 0)
    throw Error("the crowd has no state '{}' of its own", name);
  if (contains(kUsualStates, name)) return;
  std::erase_if(variation.transitions,
                [&](const Transition& each) { return each.from == name || each.to == name || each.near == name; });
}

void take_transition(const Call& call, const Variation& variation, Transition& transition) {
  call.take("from", transition.from);
  call.take("to", transition.to);
  call.take("trigger", transition.trigger);
  call.take("seconds", transition.seconds);
  call.take("place", transition.place);
  call.take("radius", transition.radius);
  call.take("near", transition.near);
  call.take("chance", transition.chance);
  if (transition.to.empty()) throw Error("a transition needs a state to go to");
  const std::vector<std::string> known = state_names(variation);
  for (const std::string& state : {transition.from, transition.to, transition.near}) {
    if (!state.empty() && !contains(known, state))
      throw Error("there is no state '{}'; they are {}", state, fmt::join(known, ", "));
  }
}

void add_transition(Call& call) {
  Variation& variation = call.feature<Crowd>().variation.edit();
  take_transition(call, variation, variation.transitions.emplace_back());
}

int chosen_transition(const Call& call, const Variation& variation) {
  if (call.integer("transition") > count(variation.transitions))
    throw Error("there is no transition {}; the crowd has {}", call.integer("transition"),
                count(variation.transitions));
  return call.integer("transition") - 1;
}

void set_transition(Call& call) {
  Variation& variation = call.feature<Crowd>().variation.edit();
  take_transition(call, variation, variation.transitions[chosen_transition(call, variation)]);
}

void remove_transition(Call& call) {
  Variation& variation = call.feature<Crowd>().variation.edit();
  variation.transitions.erase(variation.transitions.begin() + chosen_transition(call, variation));
}

std::vector<Parameter> transition_parameters(std::vector<Parameter> first) {
  using namespace parameter;
  append(first,
         std::array{text("from", "The state that it leaves; with none, any").optional(),
                    choice("trigger", "Time in the state, being in a zone, or having a neighbour", named(kTriggerNames))
                        .optional(),
                    number("seconds", "For which the trigger must hold; each member takes a little more or less")
                        .within(0, 600)
                        .optional(),
                    vector("place", "Of the zone, in the world").optional(),
                    number("radius", "Of the zone, or to the neighbour, in metres; 0 suits the members")
                        .within(0, 1e9)
                        .optional(),
                    text("near", "The neighbour's state; with none, the one that it goes to").optional(),
                    number("chance", "The share of members that heed it").within(0, 1).optional(), which("crowd")});
  return first;
}

}  // namespace

std::vector<Command> state_commands() {
  using namespace parameter;
  const Parameter numbered = integer("transition", "From 1").within(1, 1e9);
  return {{"set_state",
           "Crowd/More",
           "Add state",
           "Something that members can do; or another clip for idle, walk or run",
           {text("name", "Of the state"), text("plays", "One of the character's clips"), which("crowd")},
           set_state},
          {"remove_state",
           "Crowd/More",
           "Remove state",
           "With its transitions",
           {text("name", "Of the state"), which("crowd")},
           remove_state},
          {"add_transition", "Crowd/More", "Add transition", "Have members go from one state to another",
           transition_parameters({text("to", "Idle, walk, run, or a state of your own")}), add_transition},
          {"set_transition", "Crowd/More", "Change transition", "Between two states",
           transition_parameters({numbered, text("to", "The state that it enters").optional()}), set_transition},
          {"remove_transition",
           "Crowd/More",
           "Remove transition",
           "Between two states",
           {numbered, which("crowd")},
           remove_transition}};
}

}  // namespace pinion
