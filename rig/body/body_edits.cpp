#include "rig/body/body_edits.h"

#include "rig/build/build.h"
#include "rig/build/rest_shape.h"
#include "rig/common/anatomy/roles.h"
#include "rig/document/names.h"
#include "rig/document/unscaler.h"
#include "rig/edit/module_lookup.h"
#include "rig/edit/pose_edits.h"
#include "rig/skin/bind.h"

namespace pinion {
namespace {

Module& body_named(Document& document, const Id& id) {
  return module_of_kind(document, id, "body", "there is no creature to change; rig one first");
}

Part& part_named(Module& body, const Id& id) {
  Part* part = find_by_id(body.parts, id);
  if (part == nullptr) throw Error("'{}' has no part '{}'", body.name, id);
  return *part;
}

Module& add_body(Document& document, const std::string& name, BodyFit fit, std::vector<Id> meshes,
                 SettingValues settings) {
  if (!fit.symmetric) settings.try_emplace("body.symmetric", false);
  return document.setup.modules.emplace_back(Module{unused_module_id(document, "body"), "body", name, "",
                                                    std::move(settings), fit.frame, std::move(meshes),
                                                    std::move(fit.parts)});
}

int top_of(const Scene& scene, int node, bool joints_only) {
  for (int above = node;
       above >= 0 && (!joints_only || scene.nodes[above].kind == NodeKind::joint || is_unscaler(scene.nodes[above].id));
       above = scene.rig().nodes[above].parent)
    node = above;
  return node;
}

// Leaves the meshes in the world at rest, and removes the rigs and skeletons that moved only them.
void strip_skeletons(Document& document, const Scene& scene, const std::vector<Id>& meshes, Notes& notes) {
  Setup& setup = document.setup;
  std::set<int> tops, still_used;
  for (MeshItem& mesh : setup.meshes) {
    for (const int joint : scene.rig().meshes[scene.mesh(mesh.id)].joints)
      (contains(meshes, mesh.id) ? tops : still_used).insert(top_of(scene, joint, false));
    if (contains(meshes, mesh.id)) mesh = RestPlacement(mesh, scene).frozen();
  }
  const auto goes = [&](const Id& id) {
    return scene.node(id) >= 0 && tops.contains(top_of(scene, scene.node(id), false)) &&
           !still_used.contains(top_of(scene, scene.node(id), false));
  };
  const auto authored_goes = [&](const Id& id) { return goes(id) && find_by_id(*setup.nodes, id) != nullptr; };
  for (Clip& clip : document.clips) {
    const auto removed =
        std::erase_if(clip.curves.edit(), [&](const auto& entry) { return authored_goes(entry.first.item); });
    if (removed == 0 || !clip.curves->empty()) continue;
    notes.push_back(fmt::format("the clip '{}' moved the old skeleton, and went with it", clip.name));
    clip.name.clear();
  }
  std::erase_if(document.clips, [](const Clip& clip) { return clip.name.empty(); });
  std::erase_if(setup.constraints,
                [&](const ConstraintItem& item) { return std::ranges::any_of(item.nodes, authored_goes); });
  std::erase_if(setup.nodes.edit(), [&](const Node& node) { return goes(node.id); });
  for (Module& module : setup.modules) std::erase_if(module.region, authored_goes);
  std::vector<Id> bodies;
  for (const Module& module : setup.modules) {
    if (module.kind == "body" && std::ranges::any_of(module.meshes, [&](const Id& id) { return contains(meshes, id); }))
      bodies.push_back(module.id);
  }
  std::erase_if(setup.modules,
                [&](const Module& module) { return contains(bodies, module.id) || contains(bodies, module.input); });
}

void rebind(Document& document, const Scene& scene, const Module& body) {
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
    case PartKind::tentacle:
    case PartKind::ear:
    case PartKind::prop:
    case PartKind::jaw:
    case PartKind::eye:
      break;
  }
  return {{0.04F, 0, 0.05F}, {0.04F, 0, 0.15F}};
}

}  // namespace

Id unused_module_id(const Document& document, const std::string& kind) {
  UniqueNames ids;
  for (const Module& module : document.setup.modules) ids.claim(module.id);
  return ids.claim(kind);
}

Id rig_from_template(Document& document, const Scene& scene, const BodyTemplate& shape, std::vector<Id> meshes,
                     const SettingValues& settings, Notes& notes) {
  const auto fit_to = [&](const TriangleMesh& surface) { return fit_template(surface, shape); };
  return rig_from_fit(document, scene, fit_to, std::move(meshes), settings, notes);
}

Id rig_from_fit(Document& document, const Scene& scene, const std::function<BodyFit(const TriangleMesh&)>& fit_to,
                std::vector<Id> meshes, const SettingValues& settings, Notes& notes) {
  std::vector<MeshItem> items = document.setup.meshes;
  std::erase_if(items, [&](const MeshItem& mesh) {
    return meshes.empty() ? is_terrain(document, mesh.id) : !contains(meshes, mesh.id);
  });
  require_surface(items);
  meshes.clear();
  for (const MeshItem& mesh : items) meshes.push_back(mesh.id);
  BodyFit fit = fit_to(rest_surface(items, scene));
  const std::string name = fit.template_name;
  strip_skeletons(document, scene, meshes, notes);
  const Module& body = add_body(document, name, std::move(fit), meshes, settings);
  for (const Part& part : body.parts) {
    if (part.doubtful)
      notes.push_back(fmt::format("check the guides of '{}': the mesh gave no clear place for them", part.id));
  }
  bind_body(document, scene, body.id);
  return body.id;
}

Id rig_existing(Document& document, const Scene& scene, Notes& notes) {
  std::map<int, std::vector<MeshItem>> skeletons;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (!mesh.skin.empty())
      skeletons[top_of(scene, scene.node(mesh.skin.joints[(*mesh.skin.weights)[0][0].joint]), true)].push_back(mesh);
  }
  for (const Node& node : *document.setup.nodes) {
    if (node.kind == NodeKind::joint && skeletons.empty()) skeletons[top_of(scene, scene.node(node.id), true)];
  }
  Id first;
  for (const auto& [top, meshes] : skeletons) {
    if (scene.nodes[top_of(scene, top, false)].kind == NodeKind::helper) continue;  // it has a root control already
    BodyFit fit = recognise_roles(scene, top, meshes);
    if (fit.parts.empty()) continue;
    std::string roles;
    for (const Part& part : fit.parts)
      roles += part.kind <= PartKind::wing ? (roles.empty() ? "" : ", ") + part.id : "";
    notes.push_back(fmt::format("the skeleton '{}' was taken to have: {}", scene.nodes[top].name, roles));
    std::vector<Id> ids;
    for (const MeshItem& mesh : meshes) ids.push_back(mesh.id);
    const Id id =
        add_body(document, meshes.empty() ? scene.nodes[top].name : meshes[0].name, std::move(fit), ids, {}).id;
    if (first.empty()) first = id;
  }
  if (first.empty()) throw Error("there is no skeleton without controls; to fit a new one, choose a template");
  return first;
}

std::optional<GuideRef> find_guide(const Document& document, const Id& id) {
  if (!id.contains("/guide/")) return std::nullopt;
  for (const Module& body : document.setup.modules) {
    for (const Part& part : body.parts) {
      for (int g = 0; g < count(part.guides); ++g) {
        if (guide_id(body, part, g) == id) return GuideRef{body.id, part.id, g};
      }
    }
  }
  return std::nullopt;
}

void move_guide(Document& document, const GuideRef& guide, Vec3 position_in_world) {
  Module& body = body_named(document, guide.body);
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
  Module& module = body_named(document, body);
  const Part above = part_named(module, parent);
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
    if (std::ranges::any_of(module.parts, clashes)) name.clear();
  }
  part.id = name + suffix_of(part.side);
  const float size = Path(module.parts[0].guides).length() + 0.1F * scene.size();
  const std::vector<Vec3> typical = typical_guides(kind);
  for (int g = 0; g < count(typical); ++g) {
    part.labels.push_back(g + 1 < count(typical) ? fmt::format("{}_bone_{}", name, g + 1) : name + "_tip");
    part.guides.push_back(above.guides[attach] +
                          module.frame.rotation *
                              (typical[g] * Vec3(part.side == Side::centre ? 0 : sign_of(part.side), 1, 1)) * size);
  }
  module.parts.push_back(part);
  if (const Part twin = mirrored_part(part, module.mirror_plane());
      both_sides && find_by_id(module.parts, twin.parent) != nullptr)
    module.parts.push_back(twin);
  rebind(document, scene, module);
  return part.id;
}

void remove_part(Document& document, const Scene& scene, const Id& body, const Id& part) {
  Module& module = body_named(document, body);
  if (part_named(module, part).parent.empty()) throw Error("the spine carries every other part, and cannot be removed");
  std::set<Id> gone{part};
  for (const Part& other : module.parts) {
    if (gone.contains(other.parent)) gone.insert(other.id);
  }
  std::erase_if(module.parts, [&](const Part& other) { return gone.contains(other.id); });
  rebind(document, scene, module);
}

void mirror_part(Document& document, const Scene& scene, const Id& body, const Id& part) {
  Module& module = body_named(document, body);
  const Part twin = mirrored_part(part_named(module, part), module.mirror_plane());
  if (twin.side == Side::centre || !twin.joints.empty())
    throw Error("only a generated part on one side can be mirrored, and '{}' is not one", part);
  part_named(module, twin.parent);
  Part* old = find_by_id(module.parts, twin.id);
  (old != nullptr ? *old : module.parts.emplace_back()) = twin;
  rebind(document, scene, module);
}

void set_role(Document& document, const Id& body, const Id& part, PartKind kind, Side side, int ik_first,
              int ik_bones) {
  Module& module = body_named(document, body);
  Part& target = part_named(module, part);
  if (side != target.side) {
    const Id renamed = part.substr(0, part.size() - std::string_view(suffix_of(target.side)).size()) + suffix_of(side);
    if (target.joints.empty() || find_by_id(module.parts, renamed) != nullptr)
      throw Error("'{}' cannot change sides: it is generated, or that side has one already", part);
    for (Part& other : module.parts) other.parent = other.parent == part ? renamed : other.parent;
    target.id = renamed;
  }
  target.kind = kind, target.side = side, target.ik_first = std::max(ik_first, 0),
  target.ik_bones = std::max(ik_bones, 0);
  target.doubtful = false;
}

void bake_onto_controls(Document& document, const Scene& scene, const std::string& clip) {
  Clip& edited = editable_clip(document, scene, clip);
  Curves& curves = edited.curves.edit();
  int moved = 0;
  for (const auto& [key, curve] : Curves(curves)) {
    const int node = scene.node(key.item),
              control = node < 0 || !contains(kNodeChannelNames, key.channel) ? node : fk_node_of(scene, node);
    if (control == node) continue;
    if (!curves.try_emplace({scene.nodes[control].id, key.channel}, curve).second) {
      throw Error("'{}' already has keys in the clip '{}'; move them to a layer first", scene.nodes[control].name,
                  clip);
    }
    curves.erase(key);
    ++moved;
  }
  if (moved == 0) throw Error("the clip '{}' keys no joint that has a control", clip);
  const float seconds = edited.seconds;
  for (const Limb& limb : scene.limbs) {
    match_limb_over(document, scene, {clip}, limb.id, true, 0, seconds);
    // FK holds the clip exactly; IK is ready to take over at any frame.
    editable_clip(document, scene, clip).curves.edit()[scene.channels[limb.blend_channel].key] =
        Curve({{0, 0, Interpolation::stepped}});
  }
}

}  // namespace pinion
