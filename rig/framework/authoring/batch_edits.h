#pragma once

#include "rig/framework/authoring/key_edits.h"

// Changing many things at once.
namespace pinion {

struct Renaming {
  std::string search;
  std::string replacement;
  bool regular_expression = false;
  bool with_children = false;
};

// The new name of each item that would change: a preview, and what `rename_items` takes.
std::map<Id, std::string> renamed(const Scene& scene, std::vector<Id> items, const Renaming& how);
// Refuses an empty or duplicate name.
void rename_items(Document& document, const Scene& scene, const std::map<Id, std::string>& names);

struct BatchChange {
  enum class Kind { set, offset, randomise } kind = Kind::set;
  std::string channel;
  float value = 0;  // for `randomise`, the low end
  float high = 0;
  int seed = 1;
};

// On every item that has the channel. An item's random value depends on the seed and that item alone.
void change_all(Document& document, const Scene& scene, const Cursor& cursor, const std::vector<Id>& items,
                const BatchChange& change);

}  // namespace pinion
