#include "core/parallel.h"

#include <tbb/parallel_for.h>

namespace pinion {

void parallel_ranges(int size, int grain, const std::function<void(int, int)>& work) {
  if (size <= grain) {
    work(0, size);
    return;
  }
  tbb::parallel_for(tbb::blocked_range<int>(0, size, grain),
                    [&](const tbb::blocked_range<int>& range) { work(range.begin(), range.end()); });
}

}  // namespace pinion
