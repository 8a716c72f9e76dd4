#pragma once

#include <cstdint>
#include <string_view>

namespace pinion {

// A number in [0, 1) that depends on its arguments alone, so that adding an item never re-rolls the others.
constexpr float hashed_unit(std::uint64_t seed, std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325U ^ (seed * 0x9e3779b97f4a7c15U);
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9U;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebU;
  return static_cast<float>((hash ^ (hash >> 31)) >> 40) / (1 << 24);
}

}  // namespace pinion
