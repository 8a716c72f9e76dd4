#include "rig/crowd/member_commands.h"

#include <fmt/format.h>

#include "rig/crowd/builds.h"
#include "rig/crowd/crowd_edits.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

Individual& chosen_member(Call& call) {
  return individual_numbered(call.document, call.feature<Crowd>().id, call.integer("member"));
}

std::string known_build(const std::string& name) {
  if (!name.empty() && !contains(build_names(), lower_case(name)))
    throw Error("there is no build '{}'; they are {}", name, fmt::join(build_names(), ", "));
  return lower_case(name);
}

void learn_from_chosen(Call& call) {
  const Crowd& crowd = call.feature<Crowd>();
  const Numbers given = call.numbers("members");
  std::vector<int> numbers(given.begin(), given.end());
  for (const auto& [number, individual] : crowd.individuals) {
    if (given.empty() && !individual.values.empty() && !individual.removed) numbers.push_back(number);
  }
  learn_from_members(call.document, call.scene, crowd.id, numbers);
}

}  // namespace

std::vector<Command> member_commands() {
  using namespace parameter;
  std::vector<Command> table;
  const Parameter member = integer("member", "From 1").within(1, 1e9).from(Source::member);
  table.push_back({"reroll",
                   "Crowd",
                   "Re-roll member",
                   "Another roll of all that is not locked",
                   {member, which("crowd")},
                   [](Call& call) { ++chosen_member(call).roll; }});
  table.push_back({"unlock",
                   "Crowd",
                   "Unlock member",
                   "Forget the values that were set by hand",
                   {member, text("trait", "With none, all").optional().unasked(), which("crowd")},
                   [](Call& call) {
                     std::erase_if(chosen_member(call).values, [&](const auto& entry) {
                       return !call.has("trait") || entry.first == call.text("trait");
                     });
                   }});
  table.push_back(
      {"delete_member",
       "Crowd",
       "Delete member",
       "Leave it out, or bring it back",
       {member, toggle("removed", "With none, the other way from how it is").optional().unasked(), which("crowd")},
       [](Call& call) {
         Individual& own = chosen_member(call);
         own.removed = call.has("removed") ? call.on("removed") : !own.removed;
       }});
  table.push_back({"duplicate_member",
                   "Crowd",
                   "Duplicate member",
                   "Add a copy at the end",
                   {member, which("crowd")},
                   [](Call& call) {
                     call.outcome.member =
                         duplicate_member(call.document, call.feature<Crowd>().id, call.integer("member"));
                   }});
  table.push_back({"promote",
                   "Crowd",
                   "Promote member",
                   "Give it a full rig of its own, to animate by hand",
                   {member, which("crowd")},
                   [](Call& call) {
                     call.outcome.feature = promote_member(call.document, call.scene, Id(call.feature<Crowd>().id),
                                                           call.integer("member"));
                     call.outcome.creature.clear();
                     call.outcome.items.emplace();
                   },
                   {.is_slow = true}});
  table.push_back(
      {"set_member_trait",
       "Crowd/More",
       "Set a member's trait",
       "That also locks it",
       {member, text("trait", "Such as leg_length"), number("value", "0 is the base character"), which("crowd")},
       [](Call& call) {
         set_member_value(call.document, call.scene, call.feature<Crowd>().id, call.integer("member"),
                          call.text("trait"), call.number("value"));
       }});
  table.push_back(
      {"set_member",
       "Crowd/More",
       "Set a member's type, build or clip",
       "An empty name leaves it to chance again",
       {member, text("type", "One of the crowd's").optional(), text("plays", "One of the character's clips").optional(),
        text("build", "Average, slight, stocky, tall, heavy or stooped").optional(), which("crowd")},
       [](Call& call) {
         call.take("type", chosen_member(call).type);
         call.take("plays", chosen_member(call).clip);
         if (call.has("build")) chosen_member(call).build = known_build(call.text("build"));
       }});
  table.push_back({"learn_members",
                   "Crowd",
                   "Learn from edited members",
                   "The others take their means, spreads and correlations from the members with locked values",
                   {numbers("members", "With none, those that have locked values").within(1, 1e9).optional().unasked(),
                    which("crowd")},
                   learn_from_chosen});
  return table;
}

}  // namespace pinion
