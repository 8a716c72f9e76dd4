#pragma once

#include "rig/common/instances/instance_set.h"

// Bodies that differ at a glance. Traits follow a few tendencies, and a build is a point among those.
namespace pinion {

// How stout, how tall, how soft and how aged, each in standard deviations.
using Tendencies = Vec4;

struct Build {
  const char* name;
  Tendencies tendencies;
};
inline constexpr std::array<Build, 6> kBuilds{{{"average", {0, 0.3F, 0, -0.3F}},
                                               {"slight", {-1.4F, -0.8F, -0.3F, -0.3F}},
                                               {"stocky", {1, -1.3F, -0.8F, -0.2F}},
                                               {"tall", {-0.6F, 1.7F, -0.3F, -0.3F}},
                                               {"heavy", {1.5F, 0.3F, 1.3F, -0.2F}},
                                               {"stooped", {-0.5F, -0.4F, 0.6F, 1.9F}}}};
std::vector<std::string> build_names();

// They are dealt like cards, so that any six members in a row of numbers have nearly all of them.
int dealt_build(int crowd_seed, int number);
float age_of(int build, std::uint64_t seed);

// A trait's correlation with each tendency. Without builds they are weaker, and only the first two count.
Tendencies loadings_of(const std::string& trait, bool has_builds);

// Widens the bounds of the proportions to those of healthy bodies of every build.
void widen_for_builds(const Body& body, std::span<Trait> traits);

// On two legs, with two arms and a spine that stands up.
bool stands_upright(const Body& body);

}  // namespace pinion
