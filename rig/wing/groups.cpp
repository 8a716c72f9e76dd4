#include "rig/wing/groups.h"

#include "rig/framework/document/items.h"

namespace pinion {

const std::vector<FeatherGroup>& feather_groups() {
  using enum FeatherKind;
  constexpr auto kFlight = FeatherGroup::Role::flight, kCovert = FeatherGroup::Role::covert,
                 kTail = FeatherGroup::Role::tail;
  constexpr double kTwoThirds = 0.667;
  // clang-format off
  static const std::vector<FeatherGroup> groups{
      {"tail", "Tail feathers", kTail, tail, "", 6, 0, 1, {1, 1, 0.96}, {2.5, 15, 30}},
      {"tail_covert", "Tail coverts", kTail, covert, "", 3, 0, 1, {0.45, 0.38}, {3, 20}},
      {"under_marginal", "Underwing marginals", kCovert, under, "", 11, 0.3, 2.7, {0.3, 0.3, 0.2}, {0, 0}, 0.95F, -0.6F, -1.3F},
      {"under_covert", "Underwing coverts", kCovert, under, "", 13, 0.55, 2.9, {0.55, 0.55, 0.42}, {0, 0}, 0.3F, -1.1F, -0.2F},
      {"primary", "Primaries", kFlight, primary, "", 10, 2.06, 3,
       {0.814, 0.822, 0.825, 0.869, 0.948, 1.029, 1.063, 1.012, 0.862, 0.644}, {17, 36, 61, 90}},
      {"primary_covert", "Greater primary coverts", kCovert, covert, "primary", 0, 0, 0, {kTwoThirds, kTwoThirds}, {}, 0.15F},
      {"secondary", "Secondaries", kFlight, secondary, "", 13, 1.97, 1.03, {1, 1.02, 1, 0.95}, {12, 3, -5}},
      {"tertial", "Tertials", kFlight, secondary, "", 3, 0.94, 0.7, {0.93, 0.86}, {-6, -9}},
      {"humeral", "Humerals", kFlight, secondary, "", 4, 0.58, 0.1, {0.84, 0.82}, {-10, -14}, 0, 1, 1, false, 1.5},
      {"secondary_covert", "Greater secondary coverts", kCovert, covert, "secondary", 0, 0, 0, {kTwoThirds, kTwoThirds}, {}, 0.1F},
      {"humeral_covert", "Humeral coverts", kCovert, covert, "", 5, 0.92, 0.2, {0.65, 0.65}, {0, 0}, 0.1F},
      {"median_covert", "Median coverts", kCovert, covert, "", 20, 0.25, 2.85, {0.45, 0.42, 0.4, 0.34}, {0, 2, 4}, 0.38F, 1, 1.1F},
      {"alula", "Alula", kCovert, primary, "", 3, 2.04, 2.33, {0.3, 0.38}, {58, 52}, 1, 0.8F, 1.1F},
      {"lesser_covert", "Lesser coverts", kCovert, small, "", 20, 0.18, 2.45, {0.22, 0.24, 0.25}, {0, 3, 8}, 0.7F, 0.6F, 1.2F},
      {"marginal_covert", "Marginal coverts", kCovert, small, "", 22, 0.08, 2.6, {0.14, 0.1, 0.17, 0.16}, {0, 2, 10, 22}, 1, 0, 1.2F},
      {"scapular", "Scapulars", kCovert, covert, "", 4, 0, 0.22, {0.72, 0.8, 0.62}, {10, 10}, 0.3F, 0.8F, 1, true},
      {"mantle", "Mantle", kCovert, small, "", 4, 0, 0.2, {0.34, 0.34, 0.3}, {10, 10}, 1, 0.4F, 1.2F, true},
  };
  // clang-format on
  return groups;
}

const FeatherGroup& feather_group(const std::string& name) {
  if (const FeatherGroup* group = find_by_name(feather_groups(), name)) return *group;
  std::string known;
  for (const FeatherGroup& group : feather_groups()) known += (known.empty() ? "" : ", ") + group.name;
  throw Error("there is no group of feathers called '{}'; the groups are {}", name, known);
}

}  // namespace pinion
