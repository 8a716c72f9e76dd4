#pragma once

#include "rig/coat/coat_feature.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// A new coat on these meshes, or on all. `region` names the joints whose skin it covers; none is everywhere.
// Unless its preset is plain, it reads the creature's anatomy.
Id add_coat(Document& document, std::vector<Id> skins, const std::vector<Id>& region, const SettingValues& settings);
void remove_marks(Groom& groom, bool (*goes)(const Mark&));
// Takes these meshes out of the scene and into a new coat on `onto`, or on all others, each anchored at its vertex
// nearest the skin. Throws, naming it, for one that is far from any skin.
Id anchor_meshes(Document& document, const Scene& scene, const std::vector<Id>& meshes, const SettingValues& settings,
                 const std::vector<Id>& onto = {});

// Uses a model in place of the built-in piece.
void set_coat_piece(Document& document, const Id& coat, const Document& model, const std::string& model_name);
// Gives the feather nearest to a place on the growth surface a control, and gives that.
Id control_feather(Document& document, const Scene& scene, const Id& coat, Vec3 place);

// Coats whose export is automatic get a joint for each feather, as a file of anchors needs.
void give_feathers_joints(Document& document);

// Puts an edited mesh in place of another. It takes the old one's weights by position. The feathers of its coats become
// single ones, which look for the nearest skin.
void replace_mesh(Document& document, const Scene& scene, const Id& mesh, const Document& model, Notes& notes);

// After the skin has been bound to a new body: the region becomes the new joints of the skin that it covered.
void refit_coat(Document& document, const Scene& scene, const Id& id);
// Before format 3, a posed feather was known by its number alone, and every stroke of density shared out the count
// afresh.
void migrate_coats(Document& document, int format);

}  // namespace pinion
