#include "rig/body/body.h"

#include "rig/body/controls.h"
#include "rig/document/names.h"

namespace pinion {
namespace {

// The bone that twist joints share: the one that ends at the hand or foot.
int twisting_bone(const Module& body, const Part& part) {
  const bool twists = !on_imported_skeleton(body) && has_ik(part) && part.kind != PartKind::wing &&
                      part.ik_bones == 2 && part.ik_first + part.ik_bones + 1 < count(part.guides);
  return twists && Settings(body.settings).integer("body.twist_joints") > 0 ? part.ik_first + 1 : -1;
}

std::vector<BodyBone> twist_bones(const Module& body, const Part& part, int bone) {
  const int twists = bone == twisting_bone(body, part) ? Settings(body.settings).integer("body.twist_joints") : 0;
  std::vector<BodyBone> bones;
  for (int k = 0; k <= twists; ++k) {
    const auto at = [&](int piece) {
      return mix(part.guides[bone], part.guides[bone + 1], static_cast<float>(piece) / static_cast<float>(twists + 1));
    };
    const Id twist = body_item(body, fmt::format("{}_twist_{}{}", part.labels[bone], k, suffix_of(part.side)));
    bones.push_back({k == 0 ? joint_id(body, part, bone) : twist, at(k), at(k + 1)});
  }
  return bones;
}

// +Z runs along each bone. +Y is up on a part that lies level and backwards on one that stands; it is carried
// along the chain, so that neighbours never differ by a roll.
std::vector<Quat> joint_rotations(const Module& body, const Part& part) {
  const Vec3 up = body.frame.rotation * kY, forward = body.frame.rotation * kZ;
  const Vec3 overall = unit_or(part.guides.back() - part.guides.front(), forward);
  Quat frame = look_along(overall, std::abs(dot(overall, up)) < 0.8F ? up : forward * -dot(overall, up));
  std::vector<Quat> rotations;
  for (int g = 0; g < count(part.guides); ++g) {
    if (g + 1 < count(part.guides))
      frame = normalize(rotation_between(frame * kZ, part.guides[g + 1] - part.guides[g]) * frame);
    rotations.push_back(frame);
  }
  return rotations;
}

void add_twist_joints(const Module& body, const Part& part, int bone, Quat rotation, Assembly& out) {
  const std::vector<BodyBone> bones = twist_bones(body, part, bone);
  for (int k = 1; k < count(bones); ++k) {
    const Id& id = bones[k].joint;
    out.place({.id = id,
               .name = id.substr(body.id.size() + 1),
               .parent = bones[0].joint,
               .kind = NodeKind::joint,
               .rest = {bones[k].start, rotation},
               .side = part.side});
    out.constraints.push_back({id + "/twist",
                               ConstraintKind::twist,
                               {id},
                               {{joint_id(body, part, bone + 1)}},
                               {{"constraint.share", (k + 0.5) / count(bones)}}});
  }
}

void add_joints(const Module& body, const Part& part, Assembly& out) {
  const Part* above = find_by_id(body.parts, part.parent);
  Id parent = above == nullptr ? body_item(body, "root")
                               : joint_id(body, *above, std::min(part.attach, count(above->guides) - 1));
  const std::vector<Quat> rotations = joint_rotations(body, part);
  for (int g = 0; g < count(part.guides); ++g) {
    const Id id = joint_id(body, part, g);
    if (g >= count(part.joints)) {
      out.place({.id = id,
                 .name = joint_name(part, g),
                 .parent = parent,
                 .kind = part.joints.empty() ? NodeKind::joint : NodeKind::helper,
                 .rest = {part.guides[g], rotations[g]},
                 .side = part.side,
                 .end = g + 1 == count(part.guides)});
    } else if (out.find(id) == nullptr) {
      throw Error("the part '{}' uses a joint that would be gone; remove the part first", part.id);
    }
    if (g == twisting_bone(body, part)) add_twist_joints(body, part, g, rotations[g], out);
    parent = id;
  }
}

void add_root(const Module& body, const BodySizes& sizes, Assembly& out) {
  const Id control = root_control_id(body);
  Node& root =
      out.add_control(control, "root_ctl", "", body.frame, ControlShape::arrows, sizes.footprint, Side::centre);
  root.free_channels = kAllChannels;
  root.uniform_scale = true;
  out.limits[{control, "sx"}] = {.low = 1e-3F};
  if (!on_imported_skeleton(body)) {
    out.add({body_item(body, "root"), "root", control, NodeKind::joint});
    return;
  }
  const Id carrier = out.place({body_item(body, "carrier"), "carrier", control, NodeKind::helper}).id;
  for (const Part& part : body.parts) {
    const Node* top = part.joints.empty() ? nullptr : out.find(part.joints.front());
    while (top != nullptr && out.find(top->parent) != nullptr) top = out.find(top->parent);
    if (top != nullptr) out.adoptions[top->id] = carrier;
  }
}

}  // namespace

Assembly build_body(const ModuleContext& context) {
  const Module& body = context.module;
  Assembly out(&context.earlier);
  const BodySizes sizes = measure_body(body, context.meshes, context.earlier);
  add_root(body, sizes, out);
  for (const Part& part : body.parts) add_joints(body, part, out);
  for (const Part& part : body.parts) add_controls(body, part, sizes, out);
  return out;
}

std::vector<Setting> body_settings() {
  return {
      Setting::integer("body.twist_joints", "Twist joints", 1, 0, 3, "a forearm or shin",
                       "Extra joints that share out the roll of a hand or foot"),
      Setting::number("body.control_size", "Control size", 1, 0.2, 4, "times", "How large the controls are drawn"),
      Setting::toggle("body.symmetric", "Live symmetry", true,
                      "Moving a guide moves its twin, and keeps middle guides on the plane of symmetry"),
  };
}

const Part* twin_of(const Module& body, const Part& part) {
  return part.side == Side::centre
             ? nullptr
             : find_by_id(body.parts, part.id.substr(0, part.id.size() - 2) + suffix_of(opposite(part.side)));
}

std::vector<BodyBone> bones_of(const Module& body) {
  std::vector<BodyBone> bones;
  for (const Part& part : body.parts) {
    for (int g = 0; g + 1 < count(part.guides); ++g) append(bones, twist_bones(body, part, g));
  }
  return bones;
}

}  // namespace pinion
