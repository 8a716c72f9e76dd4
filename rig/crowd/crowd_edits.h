#pragma once

#include "rig/crowd/crowd_feature.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// Makes a crowd of a character (a body or a creature, or else the first), or gives the one that there is. An imported
// skeleton gets its roles first, and a biped or a face gets the fitted features.
Id add_crowd(Document& document, const Scene& scene, const Id& subject, const SettingValues& settings, Notes& notes);
Variation& variation_of(Document& document, const Id& crowd);
// The fitted sets, in place of any features of the same names.
void fit_default_features(Document& document, const Scene& scene, const Id& crowd);

// For the type `breed`, or with none for all. A blendshape becomes a trait by getting bounds, and equal bounds lock a
// trait. Throws, naming it, for an unknown trait or type, or a lower bound above the upper.
void set_bounds(Document& document, const Scene& scene, const Id& crowd, const std::string& type,
                const std::string& trait, Bounds bounds);
// Adds or changes a type. With `base`, that model becomes its own character.
void set_type(Document& document, const Id& crowd, const std::string& name, float share, const Document* base,
              Notes& notes);

// A value that is set by hand is locked: re-rolling leaves it.
void set_member_value(Document& document, const Scene& scene, const Id& crowd, int number, const std::string& trait,
                      float value);
Individual& individual_numbered(Document& document, const Id& crowd, int number);
// Gives the copy's number.
int duplicate_member(Document& document, const Id& crowd, int number);
// The member leaves the crowd, and stands in its place as a character with its own rig. Gives its body, if it has one.
Id promote_member(Document& document, const Scene& scene, const Id& crowd, int number);

// A new modelling joint that swells what is around it. Gives its name.
std::string add_shape_feature(Document& document, const Id& crowd, const std::string& name, const Id& mesh, Vec3 place,
                              float radius);
// A dab on either side of a pair counts for both.
void paint_shape_feature(Document& document, const Id& crowd, const std::string& name, const Scene& scene,
                         ShapeFeature::Dab dab);
// The axes of the character that a feature shapes.
Transform frame_of(const Scene& scene, const ShapeFeature& feature);

// Sets the accessory of its mesh. `add_accessory` first adds a model's meshes to the scene.
void set_accessory(Document& document, const Scene& scene, const Id& crowd, const Accessory& accessory);
void add_accessory(Document& document, const Id& crowd, const Document& model, const Accessory& like);
// Throws, listing the materials, if the crowd has none of that name.
Colouring& colouring_for(Document& document, const Scene& scene, const Id& crowd, const std::string& material);

// The means, spreads and correlations of these members become the crowd's. They themselves stay as they are.
void learn_from_members(Document& document, const Scene& scene, const Id& crowd, const std::vector<int>& numbers);
// The same for models of the base's topology, which become traits. Throws, naming it, for one of another topology.
void learn_from_models(Document& document, const Scene& scene, const Id& crowd,
                       const std::vector<std::pair<std::string, Document>>& models);

}  // namespace pinion
