#include "core/base.h"

#include <filesystem>
#include <new>

namespace pinion {

std::string message_of(const std::exception& error) {
  // A container that is asked for more than it can ever hold throws the second of these.
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
      dynamic_cast<const std::length_error*>(&error) != nullptr)
    return "there is not enough memory for that";
  if (const auto* failure = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
    return fmt::format("{}: {}", failure->path1().string(), failure->code().message());
  // The JSON library starts its messages with its own code for them, in brackets.
  const std::string text = error.what();
  return text.starts_with("[json.exception") ? text.substr(text.find("] ") + 2) : text;
}

}  // namespace pinion
