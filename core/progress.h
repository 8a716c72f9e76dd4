#pragma once

#include <atomic>
#include <exception>

namespace pinion {

struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

// Shared between a long job and whoever watches it.
struct Progress {
  std::atomic<float> share_done = 0;
  std::atomic<bool> cancelled = false;
};

// While it lives, `report_progress` on this thread goes to `progress`, so solvers need no extra parameter.
class ProgressScope {
 public:
  explicit ProgressScope(Progress& progress) : outer_(current_) { current_ = &progress; }
  ~ProgressScope() { current_ = outer_; }
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;
  static Progress* current() { return current_; }

 private:
  static inline thread_local Progress* current_ = nullptr;
  Progress* outer_;
};

// For work that cannot tell how far it is.
inline void stop_if_cancelled() {
  if (const Progress* progress = ProgressScope::current(); progress != nullptr && progress->cancelled)
    throw Cancelled();
}

// Throws Cancelled if the watcher asked for that.
inline void report_progress(float share_done) {
  if (Progress* progress = ProgressScope::current()) {
    progress->share_done = share_done;
    if (progress->cancelled) throw Cancelled();
  }
}

}  // namespace pinion
