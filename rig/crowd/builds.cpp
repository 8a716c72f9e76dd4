#include "rig/crowd/builds.h"

#include <numeric>

#include "core/random.h"

namespace pinion {
namespace {

struct BuildTrait {
  const char* name;
  Bounds upright;  // a body can gain more flesh than it can lose
  Bounds other;
  Tendencies loadings;
  float arm_room = 0;
};

constexpr std::array<BuildTrait, 23> kBuildTraits{{
    {"size", {-0.08F, 0.07F}, {-0.14F, 0.12F}, {0, 0.93F, 0, 0}},
    {"spine_length", {-0.04F, 0.05F}, {-0.08F, 0.1F}, {0, 0.5F, 0, 0}},
    {"hip_width", {-0.14F, 0.3F}, {-0.18F, 0.3F}, {0.85F, 0, 0.35F, 0}, 0.32F},
    {"hip_depth", {-0.14F, 0.36F}, {-0.16F, 0.24F}, {0.85F, 0, 0.35F, 0}},
    {"waist_width", {-0.14F, 0.58F}, {-0.22F, 0.5F}, {0.8F, 0, 0.5F, 0}, 0.12F},
    {"waist_depth", {-0.14F, 0.66F}, {-0.2F, 0.4F}, {0.8F, 0, 0.5F, 0}},
    {"chest_width", {-0.12F, 0.28F}, {-0.18F, 0.34F}, {0.88F, 0, -0.3F, 0}, -0.2F},
    {"chest_depth", {-0.14F, 0.32F}, {-0.16F, 0.26F}, {0.88F, 0, -0.2F, 0}},
    {"neck_length", {-0.25F, 0.1F}, {-0.18F, 0.14F}, {-0.65F, 0.5F, 0, 0}},
    {"neck_girth", {-0.12F, 0.36F}, {-0.16F, 0.28F}, {0.92F, 0, 0, 0}},
    {"head_size", {-0.06F, 0.06F}, {-0.11F, 0.13F}, {0.35F, -0.55F, 0, 0}},
    {"leg_length", {-0.09F, 0.07F}, {-0.18F, 0.13F}, {-0.2F, 0.85F, 0, 0}},
    {"leg_girth", {-0.2F, 0.42F}, {-0.2F, 0.36F}, {0.92F, 0, 0.1F, 0}, 0.06F},
    {"arm_length", {-0.07F, 0.06F}, {-0.1F, 0.1F}, {0, 0.7F, 0, 0}},
    {"arm_girth", {-0.2F, 0.52F}, {-0.2F, 0.36F}, {0.92F, 0, -0.1F, 0}, 0.08F},
    {"tail_length", {-0.2F, 0.2F}, {-0.24F, 0.22F}, {-0.2F, 0.5F, 0, 0}},
    {"tail_girth", {-0.2F, 0.3F}, {-0.2F, 0.36F}, {0.9F, 0, 0.2F, 0}},
    {"abdomen_length", {-0.16F, 0.2F}, {-0.16F, 0.2F}, {0, 0.8F, 0, 0}},
    {"abdomen_girth", {-0.24F, 0.42F}, {-0.24F, 0.42F}, {0.9F, 0, 0.3F, 0}},
    {"tentacle_length", {-0.2F, 0.2F}, {-0.2F, 0.2F}, {-0.2F, 0.8F, 0, 0}},
    {"tentacle_girth", {-0.2F, 0.36F}, {-0.2F, 0.36F}, {0.9F, 0, 0, 0}},
    {"wing_length", {-0.12F, 0.12F}, {-0.14F, 0.14F}, {0, 0.6F, 0, 0}},
    {"stoop", {-0.05F, 0.42F}, {-0.12F, 0.32F}, {0, 0, 0, 0.97F}},
}};

// Scales those loadings, to leave each trait enough of its own that two of one build are no twins.
constexpr float kFaithfulness = 0.93F;

Tendencies mild_loadings(const std::string& name) {
  if (name.ends_with("_girth") || contains(std::array{"belly", "seat", "cheeks", "jaw_width"}, name))
    return {0.78F, 0, 0, 0};
  if (name.starts_with("hip_") || name.starts_with("waist_") || name.starts_with("chest_")) return {0.75F, 0, 0, 0};
  if (name == "size" || name == "leg_length" || name == "arm_length") return {0, 0.7F, 0, 0};
  if (name == "hand_size" || name == "foot_size") return {0.45F, 0.4F, 0, 0};
  if (name == "head_size") return {0.2F, -0.45F, 0, 0};
  return name == "neck_length" ? Tendencies(-0.4F, 0.3F, 0, 0) : Tendencies(0);
}

}  // namespace

std::vector<std::string> build_names() {
  std::vector<std::string> names(kBuilds.size());
  std::ranges::transform(kBuilds, names.begin(), &Build::name);
  return names;
}

int dealt_build(int crowd_seed, int number) {
  std::array<int, kBuilds.size()> deck{};
  std::iota(deck.begin(), deck.end(), 0);
  const std::uint64_t deal = seed_for(seed_for(crowd_seed, -1), (number - 1) / count(deck));
  std::ranges::sort(deck, {}, [&](int build) { return seed_for(deal, build); });
  return deck[(number - 1) % count(deck)];
}

float age_of(int build, std::uint64_t seed) {
  const float chance = hashed_unit(seed, "age");
  const bool is_aged = build >= 0 && kBuilds[build].tendencies.w > 1;
  return is_aged ? mix(0.8F, 1.F, chance) : 0.72F * square(chance);
}

Tendencies loadings_of(const std::string& trait, bool has_builds) {
  if (!has_builds) return mild_loadings(trait);
  if (trait == "belly") return {0.6F, 0, 0.7F, 0};
  const auto known = std::ranges::find(kBuildTraits, trait, &BuildTrait::name);
  return known != kBuildTraits.end() ? kFaithfulness * known->loadings : mild_loadings(trait);
}

void widen_for_builds(const Body& body, std::span<Trait> traits) {
  const bool is_upright = stands_upright(body);
  for (Trait& trait : traits) {
    const auto known = std::ranges::find(kBuildTraits, trait.name, &BuildTrait::name);
    if (known == kBuildTraits.end()) continue;
    trait.bounds = is_upright ? known->upright : known->other;
    trait.arm_room = is_upright ? known->arm_room : 0;
  }
}

bool stands_upright(const Body& body) {
  constexpr float kLeastRise = 0.8F;  // the sine of the spine's slope
  if (count(walking_legs(body)) != 2 || std::ranges::count(body.parts, PartKind::arm, &Part::kind) != 2) return false;
  const std::vector<Vec3>& spine = body.parts.front().guides;
  return unit_or(spine.back() - spine.front(), kY).y > kLeastRise;
}

}  // namespace pinion
