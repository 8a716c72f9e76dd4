#pragma once

#include <optional>

#include "rig/modules.h"

// The body module: joints from guides (or an imported skeleton's own), and the animator's controls on them.
namespace pinion {

Assembly build_body(const ModuleContext& context);
std::vector<Setting> body_settings();

inline bool on_imported_skeleton(const Module& body) {
  return !body.parts.empty() && !body.parts.front().joints.empty();
}
inline bool is_limb(const Part& part) {
  return part.kind == PartKind::arm || part.kind == PartKind::leg || part.kind == PartKind::wing;
}
inline bool has_ik(const Part& part) {
  return is_limb(part) && part.ik_bones >= 2 && part.ik_first + part.ik_bones < count(part.guides);
}

// The ids of what the module generates, for other modules and for edits.
inline std::string joint_name(const Part& part, int guide) { return part.labels[guide] + suffix_of(part.side); }
inline Id body_item(const Module& body, const std::string& role) { return body.id + "/" + role; }
inline Id joint_id(const Module& body, const Part& part, int guide) {
  return guide < count(part.joints) ? part.joints[guide] : body_item(body, joint_name(part, guide));
}
inline Id fk_control_id(const Module& body, const Part& part, int guide) {
  return body_item(body, joint_name(part, guide) + "_fk");
}
inline Id ik_control_id(const Module& body, const Part& part) { return body_item(body, part.id + "_ik"); }
inline Id pole_id(const Module& body, const Part& part) { return body_item(body, part.id + "_pole"); }
inline Id switch_id(const Module& body, const Part& part) { return body_item(body, part.id + "_switch"); }
inline Id root_control_id(const Module& body) { return body_item(body, "root_ctl"); }
inline Id guide_id(const Module& body, const Part& part, int guide) {
  return body_item(body, fmt::format("guide/{}/{}", part.id, guide));
}

// The part of the same name on the other side, or null.
const Part* twin_of(const Module& body, const Part& part);

// A stretch of the body that one joint moves.
struct BodyBone {
  Id joint;
  Vec3 start;
  Vec3 end;
};
std::vector<BodyBone> bones_of(const Module& body);

}  // namespace pinion
