#include "rig/body/body_edits.h"

#include "core/animation/path.h"
#include "rig/body/imported_joints.h"
#include "rig/common/anatomy/templates.h"
#include "rig/common/skin/bind.h"
#include "rig/framework/authoring/pose_edits.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

Part& part_named(Body& body, const Id& id) {
  Part* part = find_by_id(body.parts, id);
  if (part == nullptr) throw Error("'{}' has no part '{}'", body.name, id);
  return *part;
}

void rebind(Document& document, const Scene& scene, const Body& body) {
  if (!on_imported_skeleton(body) && !body.meshes.empty()) bind_body(document, scene, body.id);
}

// In lengths of the part, with x outwards.
std::vector<Vec3> typical_guides(PartKind kind) {
  switch (kind) {
    case PartKind::leg:
      return {{0.15F, -0.05F, 0}, {0.2F, -0.5F, 0.08F}, {0.2F, -0.92F, -0.04F}, {0.2F, -1, 0.1F}};
    case PartKind::arm:
      return {{0.15F, 0, 0}, {0.55F, 0, -0.06F}, {0.9F, 0, 0}, {1.1F, 0, 0}};
    case PartKind::wing:
      return {{0.1F, 0.1F, 0}, {0.42F, 0.14F, -0.14F}, {0.8F, 0.16F, 0.06F}, {1.15F, 0.16F, 0}};
    case PartKind::tail:
      return {{0, 0, -0.1F}, {0, 0, -0.4F}, {0, 0, -0.7F}, {0, 0, -1}};
    case PartKind::neck:
    case PartKind::spine:
      return {{0, 0.05F, 0.05F}, {0, 0.2F, 0.2F}, {0, 0.35F, 0.35F}, {0, 0.35F, 0.6F}};
    case PartKind::antenna:
      return {{0.04F, 0.08F, 0.05F}, {0.1F, 0.25F, 0.15F}, {0.18F, 0.35F, 0.35F}};
    case PartKind::digit:
      return {{0.03F, 0, 0.03F}, {0.06F, 0, 0.09F}, {0.08F, 0, 0.15F}};
    case PartKind::fin:
      return {{0.15F, -0.05F, 0}, {0.3F, -0.1F, -0.07F}, {0.45F, -0.15F, -0.18F}};
    case PartKind::tentacle:
      return {{0.1F, 0, 0},      {0.3F, -0.15F, 0},  {0.5F, -0.3F, 0},
              {0.72F, -0.4F, 0}, {0.95F, -0.45F, 0}, {1.2F, -0.45F, 0}};
    case PartKind::ear:
      return {{0.06F, 0.1F, 0}, {0.09F, 0.18F, -0.01F}, {0.12F, 0.26F, -0.02F}};
    case PartKind::prop:
    case PartKind::jaw:
    case PartKind::eye:
      break;
  }
  return {{0.04F, 0, 0.05F}, {0.04F, 0, 0.15F}};
}

}  // namespace

std::optional<GuideRef> find_guide(const Document& document, const Id& id) {
  if (!id.contains("/guide/")) return std::nullopt;
  for (const Body* body : document.setup.features.all<Body>()) {
    for (const Part& part : body->parts) {
      for (int g = 0; g < count(part.guides); ++g) {
        if (guide_id(*body, part, g) == id) return GuideRef{body->id, part.id, g};
      }
    }
  }
  return std::nullopt;
}

void move_guide(Document& document, const GuideRef& guide, Vec3 position_in_world) {
  Body& body = document.setup.features.edit<Body>(guide.body);
  Part& part = part_named(body, guide.part);
  if (guide.guide < count(part.joints))
    throw Error("that guide is a joint of the imported skeleton, which rigging leaves as it is");
  if (!is_finite(position_in_world)) throw Error("a guide's position must be made of numbers");
  const Plane plane = body.mirror_plane();
  const bool symmetric = Settings(body.settings).on("body.symmetric");
  if (symmetric && part.side == Side::centre) position_in_world -= plane.normal * plane.height(position_in_world);
  // Where one part ends and the next begins, the two guides are one.
  const Vec3 old = part.guides.at(guide.guide);
  for (Part& other : body.parts) {
    if (other.joints.empty() && (other.id == part.parent || other.parent == part.id))
      std::ranges::replace(other.guides, old, position_in_world);
  }
  part.guides[guide.guide] = position_in_world;
  part.doubtful = false;
  const Part* twin = symmetric ? twin_of(body, part) : nullptr;
  if (twin == nullptr || count(twin->guides) != count(part.guides)) return;
  part_named(body, twin->id).guides[guide.guide] = plane.mirror(position_in_world);
  part_named(body, twin->id).doubtful = false;
}

Id add_part(Document& document, const Scene& scene, const Id& body, PartKind kind, const Id& parent, int attach,
            bool both_sides) {
  Body& own = document.setup.features.edit<Body>(body);
  const Part above = part_named(own, parent);
  attach = std::clamp(attach, 0, count(above.guides) - 2);
  Part part{.kind = kind,
            .side = above.side != Side::centre              ? above.side
                    : both_sides || is_limb({.kind = kind}) ? Side::left
                                                            : Side::centre,
            .parent = parent,
            .attach = attach};
  std::string name;
  for (int number = kind == PartKind::leg ? 1 : 0; name.empty(); ++number) {
    name = std::string(kPartNames[static_cast<int>(kind)]) + (number == 0 ? "" : fmt::format("_{}", number));
    const auto clashes = [&](const Part& other) {
      return other.id == name + suffix_of(other.side) || contains(other.labels, name + "_tip");
    };
    if (std::ranges::any_of(own.parts, clashes)) name.clear();
  }
  part.id = name + suffix_of(part.side);
  const float size = Path(own.parts[0].guides).length() + 0.1F * scene.size();
  const std::vector<Vec3> typical = typical_guides(kind);
  for (int g = 0; g < count(typical); ++g) {
    part.labels.push_back(g + 1 < count(typical) ? fmt::format("{}_bone_{}", name, g + 1) : name + "_tip");
    part.guides.push_back(above.guides[attach] +
                          own.frame.rotation *
                              (typical[g] * Vec3(part.side == Side::centre ? 0 : sign_of(part.side), 1, 1)) * size);
  }
  own.parts.push_back(part);
  if (const Part twin = mirrored_part(part, own.mirror_plane());
      both_sides && find_by_id(own.parts, twin.parent) != nullptr)
    own.parts.push_back(twin);
  rebind(document, scene, own);
  return part.id;
}

void remove_part(Document& document, const Scene& scene, const Id& body, const Id& part) {
  Body& own = document.setup.features.edit<Body>(body);
  if (part_named(own, part).parent.empty()) throw Error("the spine carries every other part, and cannot be removed");
  std::set<Id> gone{part};
  for (const Part& other : own.parts) {
    if (gone.contains(other.parent)) gone.insert(other.id);
  }
  std::erase_if(own.parts, [&](const Part& other) { return gone.contains(other.id); });
  rebind(document, scene, own);
}

void mirror_part(Document& document, const Scene& scene, const Id& body, const Id& part) {
  Body& own = document.setup.features.edit<Body>(body);
  const Part twin = mirrored_part(part_named(own, part), own.mirror_plane());
  if (twin.side == Side::centre || !twin.joints.empty())
    throw Error("only a generated part on one side can be mirrored, and '{}' is not one", part);
  part_named(own, twin.parent);
  Part* old = find_by_id(own.parts, twin.id);
  (old != nullptr ? *old : own.parts.emplace_back()) = twin;
  rebind(document, scene, own);
}

void set_role(Document& document, const Id& body, const Id& part, PartKind kind, Side side, int ik_first,
              int ik_bones) {
  Body& own = document.setup.features.edit<Body>(body);
  Part& target = part_named(own, part);
  if (side != target.side) {
    const Id renamed = part.substr(0, part.size() - std::string_view(suffix_of(target.side)).size()) + suffix_of(side);
    if (target.joints.empty() || find_by_id(own.parts, renamed) != nullptr)
      throw Error("'{}' cannot change sides: it is generated, or that side has one already", part);
    for (Part& other : own.parts) other.parent = other.parent == part ? renamed : other.parent;
    target.id = renamed;
  }
  target.kind = kind;
  target.side = side;
  target.ik_first = std::max(ik_first, 0);
  target.ik_bones = std::max(ik_bones, 0);
  target.doubtful = false;
}

void bake_onto_controls(Document& document, const Scene& scene, const std::string& clip) {
  Clip& edited = editable_clip(document, scene, clip);
  const Clip original = edited;
  Curves& curves = edited.curves.edit();
  int moved = 0;
  for (const auto& [key, curve] : Curves(curves)) {
    const int node = scene.node(key.item),
              control = node < 0 || !contains(kNodeChannelNames, key.channel) ? node : fk_node_of(scene, node);
    if (control == node) continue;
    if (!is_rehung(document, scene, node) &&
        !curves.try_emplace({scene.nodes[control].id, key.channel}, curve).second) {
      throw Error("'{}' already has keys in the clip '{}'; move them to a layer first", scene.nodes[control].name,
                  clip);
    }
    curves.erase(key);
    ++moved;
  }
  if (moved == 0) throw Error("the clip '{}' keys no joint that has a control", clip);
  key_rehung_controls(document, scene, original, edited);
  const float seconds = edited.seconds;
  for (const Limb& limb : scene.limbs) {
    match_limb_over(document, scene, {clip}, limb.id, true, 0, seconds);
    // FK holds the clip exactly; IK is ready to take over at any frame.
    editable_clip(document, scene, clip).curves.edit()[scene.channels[limb.blend_channel].key] =
        Curve({{0, 0, Interpolation::stepped}});
  }
}

}  // namespace pinion
