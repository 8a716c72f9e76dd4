#include "rig/common/anatomy/skeleton/rehanging.h"

#include "rig/framework/document/unscaler.h"

namespace pinion {

std::map<Id, Id> rehung_joints(std::span<const Part> parts, const std::function<Id(const Id&)>& parent_of) {
  std::map<Id, const Part*> owners;
  for (const Part& part : parts) {
    for (const Id& joint : part.joints) owners[joint] = &part;
  }
  std::map<Id, Id> rehung;
  for (const Part& part : parts) {
    for (int g = 1; g < count(part.joints); ++g) {
      Id parent = parent_of(part.joints[g]);
      if (is_unscaler(parent)) parent = parent_of(parent);
      if (parent != part.joints[g - 1]) rehung[part.joints[g]] = part.joints[g - 1];
    }
    const Part* above = find_by_id(parts, part.parent);
    if (part.joints.empty() || above == nullptr || above->joints.empty()) continue;
    Id carrier = parent_of(part.joints.front());
    while (!carrier.empty() && !owners.contains(carrier)) carrier = parent_of(carrier);
    if (carrier.empty() || owners.at(carrier) != above)
      rehung[part.joints.front()] = above->joints[std::min(part.attach, count(above->joints) - 1)];
  }
  return rehung;
}

}  // namespace pinion
