#pragma once

#include <functional>

namespace pinion {

// Calls `work(begin, end)` over [0, size) on all cores, in pieces of about `grain` or more.
void parallel_ranges(int size, int grain, const std::function<void(int, int)>& work);

template <class Work>
void parallel_each(int size, int grain, Work work) {
  parallel_ranges(size, grain, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) work(i);
  });
}

}  // namespace pinion
