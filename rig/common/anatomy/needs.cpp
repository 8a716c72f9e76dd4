#include "rig/common/anatomy/needs.h"

#include "rig/common/anatomy/legs.h"

namespace pinion {

void require_legs(const Body& body) {
  if (count(walking_legs(body)) >= 2) return;
  if (std::ranges::count(body.parts, PartKind::leg, &Part::kind) >= 2)
    throw Error("the legs of '{}' have only one bone each, and so cannot bend to walk; fit it a new skeleton",
                body.name);
  std::string roles;
  for (int kind = 0; kind < count(kPartNames); ++kind) {
    if (std::ranges::count(body.parts, static_cast<PartKind>(kind), &Part::kind) > 0)
      roles += (roles.empty() ? "" : ", ") + std::string(kPartNames[kind]);
  }
  throw Error("no legs were found on '{}'; it needs two or more parts whose role is 'leg', and its roles are: {}",
              body.name, roles);
}

}  // namespace pinion
