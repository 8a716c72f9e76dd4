#pragma once

#include <QObject>
#include <functional>
#include <thread>

#include "core/progress.h"

namespace pinion {

// Runs one job at a time off the interface thread.
class Worker : public QObject {
 public:
  // What is left to do on the interface thread.
  using Finish = std::function<void()>;

  ~Worker() override { progress_.cancelled = true; }

  // `deliver` gets the job's `Finish`, or one that throws what the job threw.
  void start(std::function<Finish()> work, std::function<void(const Finish&)> deliver);
  bool busy() const { return thread_.joinable(); }
  Progress& progress() { return progress_; }

 private:
  Progress progress_;
  std::jthread thread_;
};

}  // namespace pinion
