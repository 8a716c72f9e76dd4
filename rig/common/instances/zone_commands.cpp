#include "rig/common/instances/zone_commands.h"

namespace pinion {

std::vector<Parameter> zone_parameters(const char* kind, std::vector<Parameter> others) {
  using namespace parameter;
  others.push_back(vector("place", "In the world"));
  others.push_back(number("radius", "In metres; 0 suits the members").within(0, 1e9).initially(0.0));
  others.push_back(vector("normal", "The side of the surface that it is on").optional().unasked());
  others.push_back(item("on", "A mesh that becomes terrain, if it is not yet").optional().unasked());
  others.push_back(which(kind));
  return others;
}

void add_zone(Call& call, Population& population, Zone::Kind kind) {
  Zone zone{kind, call.vector("place"), Vec3(0), call.number("radius")};
  call.take("normal", zone.normal);
  population.zones.push_back(zone);
  const Id mesh = call.item("on", Call::Among::meshes);
  if (!mesh.empty() && !contains(population.terrain, mesh)) population.terrain.push_back(mesh);
}

Command zone_radius_command(const char* menu) {
  using namespace parameter;
  const auto resize = [](Call& call) {
    const Id marker = call.item("zone");
    const auto* owner = dynamic_cast<const Population*>(call.document.setup.features.owner_of(marker));
    for (int z = 0; owner != nullptr && z < count(owner->zones); ++z) {
      if (zone_id(*owner, z) == marker)
        return call.take("radius", call.document.setup.features.edit<Population>(owner->id).zones[z].radius);
    }
    throw Error("'{}' is no zone", marker);
  };
  return {"zone_radius",
          menu,
          "Set zone radius",
          "Of a swarm's zone or a crowd's region",
          {item("zone", "Named like swarm/zone/0").from(Source::lead), number("radius", "In metres").within(0, 1e4)},
          resize};
}

}  // namespace pinion
