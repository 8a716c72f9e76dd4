#include "core/animation/path.h"
#include "tests/support/creature_generator.h"

namespace pinion::test {
namespace {

// A finger, a jaw or an ear counts as the part that it grows on.
const Part& main_part_at(const BodyFit& fit, Vec3 place) {
  const Part* part = &fit.parts[best_index(count(fit.parts), [&](int p) {
    const Path way(fit.parts[p].guides);
    return -distance(place, way.at(way.distance_nearest(place)));
  })];
  while (part->kind > PartKind::wing && part->kind != PartKind::fin && part->kind != PartKind::tentacle)
    part = find_by_id(fit.parts, part->parent);
  return *part;
}

}  // namespace

std::vector<std::string> misreadings(const GeneratedCreature& creature, const BodyFit& fit) {
  std::vector<std::string> faults;
  std::vector<Id> taken;
  for (const auto& [role, side, place] : creature.limbs) {
    const Part& part = main_part_at(fit, place);
    // A whale's flukes meet at the end of its tail.
    const bool is_fluke = role == PartKind::tail && part.parent == "tail";
    if (!is_fluke && (part.kind != role || (side != Side::centre && part.side != side) || contains(taken, part.id)))
      faults.push_back(fmt::format("{}{} lies on {}", kPartNames[static_cast<int>(role)], suffix_of(side), part.id));
    taken.push_back(part.id);
  }
  for (const PartKind role : {PartKind::leg, PartKind::arm, PartKind::wing}) {
    const auto found = std::ranges::count(fit.parts, role, &Part::kind);
    if (found != std::ranges::count(creature.limbs, role, &GeneratedCreature::Limb::role))
      faults.push_back(fmt::format("{} {}s", found, kPartNames[static_cast<int>(role)]));
  }
  return faults;
}

}  // namespace pinion::test
