#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/progress.h"

namespace pinion {

// Thrown in place of a long piece of work, on a thread that must not do it.
struct NeedsWorker : std::exception {
  const char* what() const noexcept override { return "this has to be simulated"; }
};

// Results kept by name for as long as their inputs stay the same. One name always has the same types.
class Memo {
 public:
  bool may_work = true;  // if not, `get` throws NeedsWorker for a result that it does not have

  template <class Inputs, class Make>
  auto get(const std::string& name, Inputs inputs, Make make) {
    using Result = decltype(make());
    if (!entries_.contains(name) || !(*std::static_pointer_cast<const Inputs>(entries_[name].inputs) == inputs)) {
      if (!may_work) throw NeedsWorker();
      stop_if_cancelled();
      auto result = std::make_shared<const Result>(make());
      entries_[name] = {std::make_shared<const Inputs>(std::move(inputs)), std::move(result)};
    }
    entries_[name].used = true;
    return std::static_pointer_cast<const Result>(entries_[name].result);
  }

  // Forgets what nothing asked for since the last call.
  void drop_unused() {
    std::erase_if(entries_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [name, entry] : entries_) entry.used = false;
  }

 private:
  struct Entry {
    std::shared_ptr<const void> inputs;
    std::shared_ptr<const void> result;
    bool used = false;
  };

  std::map<std::string, Entry> entries_;
};

}  // namespace pinion
