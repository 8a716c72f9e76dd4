#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"

// In the built rig, each joint of an imported part hangs from the one before it, whatever the file's hierarchy is. The
// document, its clips and exports keep the file's.
namespace pinion {

// Lists the main parts that a skeleton was taken to have, with a question mark after each that is doubtful.
std::string reading_note(const std::string& skeleton, std::span<const Part> parts);

// Replaces the parts of a body on an imported skeleton with those that the hints lead to, and keeps the hints.
void read_skeleton_again(Document& document, const Scene& scene, const Id& id, FitHints hints, Notes& notes);

// Replaces the nodes of loose joints, and of those below twist joints, before any control is added to them.
void rehang_joints(const Body& body, const Assembly& earlier, Assembly& out);

// Keys on such joints mean nothing to their controls, so `baked` gets new ones that pose them as `original` does.
// Its other keys must be on the controls already.
void key_rehung_controls(const Document& document, const Scene& scene, const Clip& original, Clip& baked);
// Whether the scene hangs this joint from another than the document does.
bool is_rehung(const Document& document, const Scene& scene, int joint);

}  // namespace pinion
