#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pinion {

// A failure that the artist can act on. Its message is one line that names the item and the cause.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> text, Arguments&&... arguments)
      : std::runtime_error(fmt::format(text, std::forward<Arguments>(arguments)...)) {}
};

// A request that is incomplete or malformed, as against one that could not be met. The command line exits with 2.
class UsageError : public Error {
  using Error::Error;
};

// What to tell the artist of anything that was thrown.
std::string message_of(const std::exception& error);

// Indices are ints throughout, with -1 for "none".
template <class Container>
constexpr int count(const Container& container) {
  return static_cast<int>(std::size(container));
}

template <class Container, class Value>
int index_of(const Container& container, const Value& value) {
  const auto found = std::find(std::begin(container), std::end(container), value);
  return found == std::end(container) ? -1 : static_cast<int>(found - std::begin(container));
}

template <class Container, class Value>
bool contains(const Container& container, const Value& value) {
  return index_of(container, value) >= 0;
}

template <class Item, class Container>
void append(std::vector<Item>& items, const Container& more) {
  items.insert(items.end(), std::begin(more), std::end(more));
}

// The index below `size` with the highest score; the first of equals, and -1 if there are none.
template <class Score>
int best_index(int size, Score score) {
  int best = -1;
  double highest = 0;
  for (int i = 0; i < size; ++i) {
    const double value = score(i);
    if (best < 0 || value > highest) {
      best = i;
      highest = value;
    }
  }
  return best;
}

// A large value that copies share until one of them is edited.
template <class Value>
class Shared {
 public:
  Shared() : value_(std::make_shared<Value>()) {}
  Shared(Value value) : value_(std::make_shared<Value>(std::move(value))) {}

  const Value& operator*() const { return *value_; }
  const Value* operator->() const { return value_.get(); }
  Value& edit() {
    if (value_.use_count() > 1) value_ = std::make_shared<Value>(*value_);
    return *value_;
  }
  bool same(const Shared& other) const { return value_ == other.value_; }
  bool operator==(const Shared& other) const { return same(other) || *value_ == *other.value_; }

 private:
  std::shared_ptr<Value> value_;
};

}  // namespace pinion
