#pragma once

#include <cstddef>

namespace pinion {

// Starts bringing `size` values into the nearest cache. Always inlined, since GCC drops any call that only fetches.
template <class Value>
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const Value* values, [[maybe_unused]] int size) {
#ifdef __GNUC__
  constexpr int kCacheLine = 64;  // bytes
  const int bytes = size * static_cast<int>(sizeof(Value));
  for (int at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(reinterpret_cast<const std::byte*>(values) + at);
#endif
}

}  // namespace pinion
