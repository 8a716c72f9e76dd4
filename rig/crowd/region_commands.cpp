#include "rig/crowd/region_commands.h"

#include <fmt/format.h>

#include <set>

#include "rig/common/instances/instance_set.h"
#include "rig/crowd/crowd_feature.h"

namespace pinion {
namespace {

void set_colour_region(Call& call) {
  Crowd& crowd = call.feature<Crowd>();
  const std::string name = call.text("region");
  std::set<std::string> known;
  for (const auto& variants : instances_named(call.scene, crowd.id).variant_sets) {
    for (const ColourRegion& region : variants->regions) known.insert(region.name);
  }
  if (known.empty()) throw Error("'{}' has no colour regions; turn crowd.colours on", crowd.name);
  if (!known.contains(name)) throw Error("there is no colour region '{}'; they are {}", name, fmt::join(known, ", "));
  std::vector<RegionRule>& rules = crowd.variation.edit().region_rules;
  if (find_by_name(rules, name) == nullptr) rules.push_back({name});
  RegionRule& rule = *find_by_name(rules, name);
  call.take("role", rule.role);
  call.take("marks", rule.marks);
  if (call.has("palette")) rule.palette = call.points("palette");
}

void paint_colour_region(Call& call) {
  if (call.text("region").empty()) throw Error("a colour region needs a name");
  call.feature<Crowd>().variation.edit().region_dabs.push_back(
      {call.text("region"), call.vector("place"), call.number("radius")});
}

void reset_colour_regions(Call& call) {
  Variation& variation = call.feature<Crowd>().variation.edit();
  variation.region_rules.clear();
  variation.region_dabs.clear();
}

}  // namespace

std::vector<Command> region_commands() {
  using namespace parameter;
  return {
      {"set_colour_region",
       "Crowd/More",
       "Change colour region",
       "What one part of the character is, and how its colour varies",
       {text("region", "Such as skin or top; pinion info lists them"),
        choice("role", "It decides the colours that members may have; fixed keeps the character's own",
               named(kRegionRoleNames))
            .optional(),
        choice("marks", "Automatic gives some members those that suit the role; they need UVs", named(kMarksNames))
            .optional(),
        points("palette", "Red, green and blue in sRGB, in place of the role's colours").optional(), which("crowd")},
       set_colour_region},
      {"paint_colour_region",
       "Crowd/More",
       "Paint colour region at a place",
       "Give part of the character to a region, which may be a new one",
       {text("region", "Its name"), vector("place", "On the character at rest, in the world"),
        number("radius", "In metres; 0 takes the whole patch of one colour").within(0, 1e9).initially(0.0),
        which("crowd")},
       paint_colour_region},
      {"reset_colour_regions",
       "Crowd/More",
       "Reset colour regions",
       "Forget every correction and palette",
       {which("crowd")},
       reset_colour_regions}};
}

}  // namespace pinion
