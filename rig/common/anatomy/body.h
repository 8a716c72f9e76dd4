#pragma once

#include <optional>

#include "rig/common/anatomy/fit_hints.h"
#include "rig/framework/document/document.h"

// A creature's parts and their roles, which every feature reads.
namespace pinion {

struct Body : Feature {
  Transform frame;  // the creature's own axes, on the floor under it and on its plane of symmetry
  std::vector<Part> parts;
  // What it was fitted with, for fitting it again: a bundled template's name, the text of the artist's own, or neither.
  std::string plan;
  std::string own_template;
  FitHints hints;
  int readings = 1;  // that the fit found

  Plane mirror_plane() const { return {frame.translation, frame.rotation * kX}; }
  std::optional<Plane> symmetry() const override { return mirror_plane(); }
  void resize(float factor) override;
  void follow_rest(const std::map<Id, Mat4>& worlds) override;
  bool operator==(const Body&) const = default;
};
void fields(Body& body, Fields& f);

// A `subject` is a body, or a creature, or with no id the whole scene. Null if it has no body; of several, the first.
const Body* body_of(const Document& document, const Id& subject);
// The subject's meshes, without scenery.
std::vector<Id> subject_meshes(const Document& document, const Id& subject);
// Whether it has a body, or a skeleton that could be given one.
bool has_skeleton(const Document& document, const Id& subject);

inline bool on_imported_skeleton(const Body& body) { return !body.parts.empty() && !body.parts.front().joints.empty(); }
inline bool is_limb(const Part& part) {
  return part.kind == PartKind::arm || part.kind == PartKind::leg || part.kind == PartKind::wing;
}
inline bool has_ik(const Part& part) {
  return is_limb(part) && part.ik_bones >= 2 && part.ik_first + part.ik_bones < count(part.guides);
}

// The ids of what the feature generates, for other features and for edits.
inline std::string joint_name(const Part& part, int guide) { return part.labels[guide] + suffix_of(part.side); }
inline Id body_item(const Body& body, const std::string& role) { return body.id + "/" + role; }
inline Id joint_id(const Body& body, const Part& part, int guide) {
  return guide < count(part.joints) ? part.joints[guide] : body_item(body, joint_name(part, guide));
}
inline Id fk_control_id(const Body& body, const Part& part, int guide) {
  return body_item(body, joint_name(part, guide) + "_fk");
}
inline Id ik_control_id(const Body& body, const Part& part) { return body_item(body, part.id + "_ik"); }
inline Id pole_id(const Body& body, const Part& part) { return body_item(body, part.id + "_pole"); }
inline Id switch_id(const Body& body, const Part& part) { return body_item(body, part.id + "_switch"); }
inline Id root_control_id(const Body& body) { return body_item(body, "root_ctl"); }
inline Id guide_id(const Body& body, const Part& part, int guide) {
  return body_item(body, fmt::format("guide/{}/{}", part.id, guide));
}

// The part of the same name on the other side, or null.
const Part* twin_of(const Body& body, const Part& part);

// A stretch of the body that one joint moves.
struct BodyBone {
  Id joint;
  Vec3 start;
  Vec3 end;
};
std::vector<BodyBone> bones_of(const Body& body);

// The bone that twist joints share, which is the one that ends at the hand or foot; -1 for none.
int twisting_bone(const Body& body, const Part& part);
// One bone of a part, in the pieces that its twist joints make of it.
std::vector<BodyBone> twist_bones(const Body& body, const Part& part, int bone);

}  // namespace pinion
