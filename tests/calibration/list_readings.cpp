// Prints the best readings of generated creatures, a line of JSON to each, for scripts/fit_clue_weights.py.
#include <iostream>
#include <nlohmann/json.hpp>
#include <ranges>

#include "rig/common/anatomy/shape/reading_parts.h"
#include "rig/common/anatomy/shape/study.h"
#include "tests/support/creature_generator.h"

namespace {

using namespace pinion;

nlohmann::json readings_of(int seed) {
  const test::GeneratedCreature creature = test::generate_creature(seed);
  const fitting::Study study = fitting::study_creature(find_subject(creature.mesh).surface, nullptr, {});
  nlohmann::json readings;
  for (const fitting::Reading& reading : study.readings | std::views::take(fitting::kMostTried)) {
    const BodyFit fit{.parts = parts_of(*study.body, reading, doubts_about(reading, {}), false)};
    nlohmann::json amounts;
    for (int clue = 0; clue < fitting::kClueCount; ++clue)
      amounts.push_back(reading.evidence.amount(static_cast<fitting::Clue>(clue)));
    readings.push_back({{"amounts", amounts}, {"faults", test::misreadings(creature, fit)}});
  }
  return {{"seed", seed}, {"plan", creature.plan}, {"readings", readings}};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw Error("usage: pinion_list_readings FIRST_SEED CREATURES");
  const int first = std::stoi(argv[1]);
  const int creatures = std::stoi(argv[2]);
  for (int seed = first; seed < first + creatures; ++seed) std::cout << readings_of(seed) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
