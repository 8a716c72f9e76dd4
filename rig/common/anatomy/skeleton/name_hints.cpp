#include "rig/common/anatomy/skeleton/name_hints.h"

#include <cctype>

namespace pinion {
namespace {

struct Vocabulary {
  NameHint hint;
  std::vector<std::string_view> words;
};

// The first row with a word in the name decides, so "wing_finger" is a wing's and "tail_fin" a tail's.
const std::vector<Vocabulary>& vocabularies() {
  using enum NameHint;
  static const std::vector<Vocabulary> rows{
      {twist, {"twist", "roll"}},
      {prop,
       {"hair", "ponytail", "pony",  "braid", "mane",   "beard",  "horn",  "antler", "hat",   "helmet", "cape", "cloak",
        "coat", "skirt",    "dress", "cloth", "sleeve", "weapon", "sword", "shield", "staff", "gun",    "prop"}},
      {soft_tissue, {"breast", "bust", "belly", "stomach", "butt", "jiggle", "nose", "lip", "cheek", "brow"}},
      {eye, {"eye", "eyeball", "eyelid", "lid"}},
      {ear, {"ear"}},
      {antenna, {"antenna", "antennae", "feeler", "whisker"}},
      {jaw, {"jaw", "mouth", "beak", "chin", "tongue", "teeth", "fang", "mandible"}},
      {tentacle, {"tentacle"}},
      {wing, {"wing"}},
      {tail, {"tail"}},
      {fin, {"fin", "flipper"}},
      {digit, {"finger", "thumb", "index", "pinky", "feather"}},
      {forelimb, {"arm", "hand", "elbow", "wrist", "foreleg", "claw", "pincer"}},
      {leg, {"leg", "thigh", "knee", "shin", "calf", "ankle", "foot", "feet", "toe", "paw", "hoof", "femur", "tibia"}},
      {head, {"head", "skull"}},
      {neck, {"neck"}},
      {trunk, {"spine", "chest", "torso", "pelvis", "hips", "body", "thorax"}},
  };
  return rows;
}

// In lower case, split at anything but a letter and where a capital starts a word. A namespace is left out.
std::vector<std::string> words_in_name(const std::string& name) {
  const auto is = [&](std::size_t at, int (*test)(int)) {
    return at < name.size() && test(static_cast<unsigned char>(name[at])) != 0;
  };
  std::vector<std::string> words(1);
  for (std::size_t at = name.find_last_of(":|") + 1; at < name.size(); ++at) {
    const bool starts_word = is(at, std::isupper) && (is(at - 1, std::islower) || is(at + 1, std::islower));
    if (starts_word || !is(at, std::isalpha)) words.emplace_back();
    if (is(at, std::isalpha)) words.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(name[at])));
  }
  std::erase(words, "");
  return words;
}

// Also in the plural, or run together with words of place, as in "leftupperarm". Matching any part of a word would
// find an ear in "rear" and a wing in "swing".
bool spells(std::string_view written, std::string_view word) {
  if (written == word || (written.ends_with('s') && written.substr(0, written.size() - 1) == word)) return true;
  for (const std::string_view place :
       {"left", "right", "upper", "lower", "up", "low", "fore", "front", "hind", "back"}) {
    if (written.starts_with(place) && spells(written.substr(place.size()), word)) return true;
  }
  return false;
}

}  // namespace

NameHint hint_in_name(const std::string& name) {
  const std::vector<std::string> written = words_in_name(name);
  const auto is_written = [&](std::string_view word) {
    return std::ranges::any_of(written, [&](const std::string& each) { return spells(each, word); });
  };
  for (const auto& [hint, words] : vocabularies()) {
    if (std::ranges::none_of(words, is_written)) continue;
    const bool in_front = std::ranges::any_of(
        written, [](const std::string& each) { return each.starts_with("front") || each.starts_with("fore"); });
    return hint == NameHint::leg && in_front ? NameHint::forelimb : hint;
  }
  return NameHint::none;
}

}  // namespace pinion
