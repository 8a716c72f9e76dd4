#pragma once

#include "rig/framework/scene/scene.h"

// The clips that an artist sees: the authored ones, and the generated ones with the changes that were made to them.
namespace pinion {

// The document's clips, then the generated ones. Where creatures have clips of one name, each is shown as
// "creature_name". Names are unique ignoring case: on any other clash the generated clip keeps its name, and `notes` is
// told.
std::vector<Clip> all_clips(const Document& document, const Scene& scene, Notes* notes = nullptr);
// A name that several creatures share gives their clips together, each going round at its own length.
// Throws, listing the clips, if there is none of that name.
Clip clip_named(const Document& document, const Scene& scene, const std::string& name);
std::optional<Clip> find_clip(const Document& document, const Scene& scene, const std::string& name);

// How the creature's clip of that name is shown; the name as it is if the creature has none.
std::string shown_name(const Document& document, const Scene& scene, const Id& creature, const std::string& name);
// The other way: a shown clip's name without its creature's.
std::string own_name(const Document& document, const Clip& shown);

// The document's record of the changes to a generated clip, or null.
const Clip* changes_to(const Document& document, const Scene& scene, const Clip& shown);
// Moves the keys of such a record from the beat that they were made at to this one.
void retime(Clip& changes, float beat);

// The shot's clips as one.
Clip shot_clip(const Document& document, const Scene& scene, const Shot& shot);

}  // namespace pinion
