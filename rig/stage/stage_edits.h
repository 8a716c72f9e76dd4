#pragma once

#include "rig/framework/scene/scene.h"
#include "rig/stage/stage.h"

// Cameras, lights, props, shots and layers, as the editor and the command line make them.
namespace pinion {

// A camera or a light like this one, with a name that no other has. Unless its settings place it, it looks at the whole
// scene.
Id add_to_stage(Document& document, const Scene& scene, const Stand& like);
// Throws, listing those that there are, if there is none of that name.
const StageCamera& camera_named(const Document& document, const std::string& name);
// How far a rigged creature must move to stand beside those of the scene, and not in one. Anything else may have been
// modelled in its place, and stays.
Vec3 offset_to_stand_clear(const Document& document, const Scene& scene, const Document& model);
// Another creature or a prop, moved by `offset`.
void add_prop(Document& document, const Document& model, Vec3 offset);

// Each replaces the one of the same name. They throw if it could not be rendered.
void set_shot(Document& document, const Scene& scene, const Shot& shot);
void set_layer(Document& document, const RenderLayer& layer);
// Both throw, listing those that there are. The layer with no name is the whole scene.
const Shot& shot_named(const Document& document, const std::string& name);
RenderLayer layer_named(const Document& document, const std::string& name);

// The steps that put the passes back together as they were.
std::vector<CompositeStep> plain_composite();

// A gobo or a plate from a file's bytes. Throws, naming it, unless they are a picture.
Image checked_image(const std::string& name, std::string bytes);
// Calls `change` for each material of these meshes, which get a plain one if they have none.
void change_materials(Document& document, const std::vector<Id>& meshes, const std::function<void(Material&)>& change);
// The normal map of a bump map, whose white stands a hundredth of its width above its black.
Image normals_from_bumps(const Image& bumps);

}  // namespace pinion
