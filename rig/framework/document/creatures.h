#pragma once

#include <unordered_map>

#include "rig/framework/document/document.h"

// Which creature each thing belongs to.
namespace pinion {

// It reads the setup once, and is right for as long as that stays as it is.
class Ownership {
 public:
  explicit Ownership(const Setup& setup);
  // Of a mesh, a node, a feature or anything that a feature generates. Empty for what belongs to none.
  Id creature_of(const Id& item) const;

 private:
  Id top_of(Id node) const;

  std::unordered_map<Id, Id> parents_;    // of authored nodes
  std::unordered_map<Id, Id> creatures_;  // of meshes, top nodes and features
};

// Without those that have become scenery.
std::vector<const Creature*> creatures_of(const Document& document);
std::vector<Id> skins_of(const Document& document, const Creature& creature);
// Ignoring case. Throws, listing the creatures, if there is none of that name.
const Creature& creature_named(const Document& document, const std::string& name);
// Such as "horse, spider".
std::string names_in_words(std::span<const Creature* const> creatures);

// A new creature of these meshes, which leave any that they were part of. Its name is made unique.
Creature& add_creature(Document& document, const std::string& name, const std::vector<Id>& meshes);
// The meshes leave their creatures for this one. A creature that is left with nothing goes, and hands on its clips.
void give_meshes(Document& document, const Id& creature, const std::vector<Id>& meshes);

// Makes creatures of a document that has none, as a model or a project of format 2 has. The only one is called `name`.
// Each body is one, and so is each model that was added to another, and each skeleton that stands apart.
void find_creatures(Document& document, const std::string& name);

// A clip of the whole scene that moves one creature alone becomes that creature's.
void hand_out_clips(Document& document);

}  // namespace pinion
