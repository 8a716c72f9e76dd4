#include "app/editor/state/worker.h"

namespace pinion {

void Worker::start(std::function<Finish()> work, std::function<void(const Finish&)> deliver) {
  progress_.cancelled = false;
  progress_.share_done = 0;
  thread_ = std::jthread([this, work = std::move(work), deliver = std::move(deliver)] {
    const ProgressScope scope(progress_);
    Finish finish;
    try {
      finish = work();
    } catch (...) {
      finish = [thrown = std::current_exception()] { std::rethrow_exception(thrown); };
    }
    const auto hand_over = [this, finish, deliver] {
      thread_.join();
      deliver(progress_.cancelled ? [] { throw Cancelled(); } : finish);
    };
    QMetaObject::invokeMethod(this, hand_over, Qt::QueuedConnection);
  });
}

}  // namespace pinion
