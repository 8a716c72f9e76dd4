#include "rig/framework/document/names.h"

#include <cctype>

namespace pinion {
namespace {

struct SideMark {
  std::size_t at = 0;
  std::size_t size = 0;
  Side side = Side::centre;
  std::string other;
};

SideMark find_mark(const std::string& name) {
  const auto is_letter = [&](std::size_t at) {
    return at < name.size() && std::isalpha(static_cast<unsigned char>(name[at])) != 0;
  };
  using Pair = std::array<std::string_view, 2>;
  for (const Pair& pair : {Pair{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}}) {
    for (const int which : {0, 1}) {
      const std::string_view mark = pair[which];
      for (std::size_t at = name.find(mark); at != std::string::npos; at = name.find(mark, at + 1)) {
        if (mark.size() == 1 && (is_letter(at - 1) || is_letter(at + 1))) continue;
        return {at, mark.size(), which == 0 ? Side::left : Side::right, std::string(pair[1 - which])};
      }
    }
  }
  return {};
}

}  // namespace

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

bool fits_pattern(std::string_view name, std::string_view pattern) {
  int at = 0, next = 0, star = -1, star_at = 0;
  while (at < count(name)) {
    if (next < count(pattern) && pattern[next] == '*') {
      star = next++;
      star_at = at;
    } else if (next < count(pattern) && (pattern[next] == '?' || pattern[next] == name[at])) {
      ++next;
      ++at;
    } else if (star >= 0) {
      next = star + 1;
      at = ++star_at;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

std::string UniqueNames::claim(const std::string& wanted) {
  std::string name = wanted;
  while (!taken_.insert(lower_case(name)).second) name = fmt::format("{}_{}", wanted, ++last_numbers_[wanted] + 1);
  return name;
}

Side side_in_name(const std::string& name) { return find_mark(name).side; }

std::string mirrored_name(const std::string& name) {
  const SideMark mark = find_mark(name);
  return std::string(name).replace(mark.at, mark.size, mark.other);
}

std::string without_number(const std::string& name) {
  const std::size_t last = name.find_last_not_of("0123456789");
  return last != std::string::npos && last + 1 < name.size() && name[last] == '_' ? name.substr(0, last) : name;
}

}  // namespace pinion
