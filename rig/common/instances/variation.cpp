#include "rig/common/instances/variation.h"

#include "rig/framework/document/schema.h"

namespace pinion {

auto names(Pattern /*pattern*/) { return kPatternNames; }
auto names(RegionRole /*role*/) { return kRegionRoleNames; }
auto names(Marks /*marks*/) { return kMarksNames; }
auto names(Transition::Trigger /*trigger*/) { return kTriggerNames; }

void fields(Individual& individual, Fields& f) {
  f("removed", individual.removed);
  f("roll", individual.roll);
  f("like", individual.like);
  f("type", individual.type);
  f("clip", individual.clip);
  f("build", individual.build);
  f("values", individual.values);
  if (f.validating() && (individual.like < 0 || individual.like > kMostMembers)) throw Error("a member is damaged");
}

void fields(Bounds& bounds, Fields& f) {
  f("low", bounds.low);
  f("high", bounds.high);
}

void fields(ShapeFeature::Dab& dab, Fields& f) {
  f("place", dab.place);
  f("radius", dab.radius);
  f("weight", dab.weight);
  f("strength", dab.strength);
}

void fields(ShapeFeature& feature, Fields& f) {
  f("name", feature.name);
  f("set", feature.set);
  f.ids("mesh", feature.mesh);
  f("place", feature.place);
  f("reach", feature.reach);
  f("move", feature.move);
  f("grow", feature.grow);
  f("pair", feature.pair);
  f("dabs", feature.dabs);
}

void fields(MemberType& type, Fields& f) {
  f("name", type.name);
  f("share", type.share);
  f.ids("meshes", type.meshes);
  f("bounds", type.bounds);
}

void fields(Accessory& accessory, Fields& f) {
  f.ids("mesh", accessory.mesh);
  f.ids("joint", accessory.joint);
  f("chance", accessory.chance);
  f("group", accessory.group);
}

void fields(Colouring& colouring, Fields& f) {
  f("material", colouring.material);
  f("palette", colouring.palette);
  f("tint", colouring.tint);
  f("pattern", colouring.pattern);
}

void fields(RegionRule& rule, Fields& f) {
  f("name", rule.name);
  f("role", rule.role);
  f("marks", rule.marks);
  f("palette", rule.palette);
}

void fields(RegionDab& dab, Fields& f) {
  f("region", dab.region);
  f("place", dab.place);
  f("radius", dab.radius);
}

void fields(MemberState& state, Fields& f) {
  f("name", state.name);
  f("clip", state.clip);
}

void fields(Transition& transition, Fields& f) {
  f("from", transition.from);
  f("to", transition.to);
  f("trigger", transition.trigger);
  f("seconds", transition.seconds);
  f("place", transition.place);
  f("radius", transition.radius);
  f("near", transition.near);
  f("chance", transition.chance);
}

void fields(Learnt::Shape& shape, Fields& f) {
  f.ids("mesh", shape.mesh);
  f("morph", shape.morph);
  if (!f.validating()) return;
  if (count(*shape.morph.targets) != 1) throw Error("the learnt shape '{}' is damaged", shape.morph.name);
  validate(shape.morph, std::numeric_limits<int>::max(), shape.mesh);
}

void fields(Learnt& learnt, Fields& f) {
  f("means", learnt.means);
  f("factors", learnt.factors);
  f("shapes", learnt.shapes);
}

void fields(Variation& variation, Fields& f) {
  f("bounds", variation.bounds);
  f("types", variation.types);
  f("features", variation.features);
  f("accessories", variation.accessories);
  f("colourings", variation.colourings);
  f("region_rules", variation.region_rules);
  f("region_dabs", variation.region_dabs);
  f("learnt", variation.learnt);
  f("clips", variation.clips);
  f("rest_clip", variation.rest_clip);
  f("states", variation.states);
  f("transitions", variation.transitions);
  if (f.validating() && count(variation.accessories) > kMostAccessories)
    throw Error("a crowd can have {} accessories at most", kMostAccessories);
}

void fields(Population& population, Fields& f) {
  fields(static_cast<Routed&>(population), f);
  f("zones", population.zones);
  f("individuals", population.individuals);
}

}  // namespace pinion
