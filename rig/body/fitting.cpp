#include "rig/body/fitting.h"

#include <set>

#include "rig/body/imported_joints.h"
#include "rig/common/anatomy/skeleton/gather.h"
#include "rig/common/anatomy/skeleton/read_skeleton.h"
#include "rig/common/skin/bind.h"
#include "rig/framework/document/creatures.h"
#include "rig/framework/document/feature_kind.h"
#include "rig/framework/document/unscaler.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

void take_fit(Body& body, const std::string& name, BodyFit fit, std::vector<Id> meshes, const SettingValues& settings) {
  body.name = name;
  body.meshes = std::move(meshes);
  body.frame = fit.frame;
  body.parts = std::move(fit.parts);
  body.readings = fit.readings;
  body.hints = {};
  if (!fit.symmetric) body.settings["body.symmetric"] = false;
  for (const auto& [key, value] : settings) body.settings[key] = value;
}

int top_of(const Scene& scene, int node, bool joints_only) {
  for (int above = node;
       above >= 0 && (!joints_only || scene.nodes[above].kind == NodeKind::joint || is_unscaler(scene.nodes[above].id));
       above = scene.rig().nodes[above].parent)
    node = above;
  return node;
}

bool is_floor(const MeshItem& mesh, const Scene& scene, std::span<const Box> floors) {
  if (floors.empty() || !mesh.skin.empty()) return false;
  const Box box = bounds_of(rest_surface({mesh}, scene).positions);
  return std::ranges::any_of(floors, [&](const Box& floor) {
    return distance(box.low, floor.low) + distance(box.high, floor.high) < 1e-3F * floor.diagonal();
  });
}

bool has_any(const Feature& feature, const std::vector<Id>& meshes) {
  return std::ranges::find_first_of(feature.meshes, meshes) != feature.meshes.end();
}

// Leaves the meshes in the world at rest, and removes the authored skeletons that moved only them. Those that are bound
// to a fitted body stay so, and so keep what was painted.
void strip_skeletons(Document& document, const Scene& scene, const std::vector<Id>& meshes, const Body* fitted,
                     Notes& notes) {
  Setup& setup = document.setup;
  std::set<int> tops;
  std::set<int> still_used;
  for (MeshItem& mesh : setup.meshes) {
    const bool is_stripped = contains(meshes, mesh.id) && (fitted == nullptr || !contains(fitted->meshes, mesh.id));
    for (const int joint : scene.rig().meshes[scene.mesh(mesh.id)].joints)
      (is_stripped ? tops : still_used).insert(top_of(scene, joint, false));
    if (is_stripped) mesh = RestPlacement(mesh, scene).frozen();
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
}

// The body that a fit of these meshes takes the place of. Any others of theirs go, if nothing is built on them.
Id body_to_refit(Document& document, const std::vector<Id>& meshes) {
  Features& features = document.setup.features;
  std::vector<const Body*> bodies = features.all<Body>();
  std::erase_if(bodies, [&](const Body* body) { return !has_any(*body, meshes); });
  const auto carries = [&](const Body* body) { return count(features.with_dependents(body->id)) > 1; };
  std::ranges::stable_partition(bodies, carries);
  if (count(bodies) > 1 && carries(bodies[1]))
    throw Error("'{}' and '{}' cannot become one body, because each has features built on it", bodies[0]->name,
                bodies[1]->name);
  for (int b = 1; b < count(bodies); ++b) features.remove(bodies[b]->id);
  return bodies.empty() ? Id() : bodies.front()->id;
}

// Hand-made items hang from joints by their ids, and keys name controls by theirs.
void check_attachments(const Document& document, const Scene& scene, const Body& body, Notes& notes) {
  std::set<Id> joints{body_item(body, "root")};
  std::set<Id> controls{root_control_id(body)};
  for (const BodyBone& bone : bones_of(body)) joints.insert(bone.joint);
  for (const Part& part : body.parts) {
    joints.insert(joint_id(body, part, count(part.guides) - 1));
    for (int g = 0; g < count(part.guides); ++g) controls.insert(fk_control_id(body, part, g));
    controls.insert(ik_control_id(body, part));
  }
  const auto is_lost = [&](const Id& id) {
    return id.starts_with(body.id + "/") && scene.node(id) >= 0 && !joints.contains(id) && !controls.contains(id) &&
           (scene.nodes[scene.node(id)].kind == NodeKind::joint || id.ends_with("_fk") || id.ends_with("_ik"));
  };
  const auto require = [&](const Id& id, const std::string& user) {
    if (is_lost(id)) throw Error("'{}' depends on '{}', which the new body does not have", user, scene.name_of(id));
  };
  for (const Node& node : *document.setup.nodes) require(node.parent, node.name);
  for (const ConstraintItem& constraint : document.setup.constraints) {
    for (const Id& node : constraint.nodes) require(node, scene.name_of(constraint.id));
    for (const ConstraintItem::Target& target : constraint.targets) require(target.item, scene.name_of(constraint.id));
  }
  for (const Clip& clip : document.clips) {
    const auto lost = std::ranges::find_if(*clip.curves, [&](const auto& entry) { return is_lost(entry.first.item); });
    if (lost != clip.curves->end())
      notes.push_back(
          fmt::format("the clip '{}' keys controls that the new body does not have, such as '{}'; those keys "
                      "are kept for when they return",
                      clip.name, scene.name_of(lost->first.item)));
  }
}

void carry_features_over(Document& document, const Scene& scene, const Id& body, const std::vector<Id>& meshes) {
  for (const Feature* feature : document.setup.features.all()) {
    if (feature->kind().follow_refit == nullptr || (feature->input != body && !has_any(*feature, meshes))) continue;
    try {
      feature->kind().follow_refit(document, scene, feature->id);
    } catch (const Error& error) {
      throw Error("the new body cannot carry '{}': {}", feature->name, error.what());
    }
  }
}

}  // namespace

Id rig_from_shape(Document& document, const Scene& scene, FitRequest request, std::vector<Id> meshes,
                  const SettingValues& settings, Notes& notes) {
  std::optional<BodyTemplate> plan;
  if (!request.plan.empty()) plan = find_template(request.plan);
  if (!request.own_template.empty()) plan = parse_template(request.own_template, "the template");
  const auto fit_to = [&](const TriangleMesh& surface) {
    return fit_body(surface, plan ? &*plan : nullptr, request.hints);
  };
  Id id = rig_from_fit(document, scene, fit_to, std::move(meshes), settings, notes);
  Body& body = document.setup.features.edit<Body>(id);
  body.plan = std::move(request.plan);
  body.own_template = std::move(request.own_template);
  body.hints = std::move(request.hints);
  return id;
}

Id rig_from_fit(Document& document, const Scene& scene, const std::function<BodyFit(const TriangleMesh&)>& fit_to,
                std::vector<Id> meshes, const SettingValues& settings, Notes& notes) {
  std::vector<MeshItem> items = document.setup.meshes;
  std::erase_if(items, [&](const MeshItem& mesh) {
    return meshes.empty() ? is_scenery(document, mesh.id) : !contains(meshes, mesh.id);
  });
  require_surface(items);
  BodyFit fit = fit_to(rest_surface(items, scene));
  meshes.clear();
  for (const MeshItem& mesh : items) {
    if (is_floor(mesh, scene, fit.floors)) {
      notes.push_back(fmt::format("the mesh '{}' was taken for a floor, and left unbound", mesh.name));
    } else {
      meshes.push_back(mesh.id);
    }
  }
  const std::string name = fit.template_name;

  Features& features = document.setup.features;
  const Id old = body_to_refit(document, meshes);
  const Id creature = Ownership(document.setup).creature_of(old.empty() ? meshes.front() : old + "/");
  if (!creature.empty()) give_meshes(document, creature, meshes);
  Body& body = old.empty() ? features.add(Body()) : features.edit<Body>(old);
  const bool was_fitted = !old.empty() && !on_imported_skeleton(body);
  // Meshes that are bound to it cannot be left behind.
  for (const Id& mesh : was_fitted ? body.meshes : std::vector<Id>()) {
    if (!contains(meshes, mesh)) meshes.push_back(mesh);
  }
  strip_skeletons(document, scene, meshes, was_fitted ? &body : nullptr, notes);
  take_fit(body, name, std::move(fit), meshes, settings);
  for (const Part& part : body.parts) {
    if (part.doubtful)
      notes.push_back(fmt::format("check the guides of '{}': the mesh left its role or its place unclear", part.id));
  }
  bind_body(document, scene, body.id);
  carry_features_over(document, scene, body.id, meshes);
  check_attachments(document, scene, body, notes);
  return body.id;
}

Id rig_existing(Document& document, const Scene& scene, Notes& notes, const Id& creature) {
  Id first;
  for (const ImportedSkeleton& skeleton : find_skeletons(document, scene, creature)) {
    const int top = skeleton.joints.front();
    if (scene.nodes[top_of(scene, top, false)].kind == NodeKind::helper) continue;  // it has a root control already
    BodyFit fit = read_skeleton(gather_evidence(document, scene, skeleton));
    if (fit.parts.empty()) continue;
    notes.push_back(reading_note(scene.nodes[top].name, fit.parts));
    Body& body = document.setup.features.add(Body());
    take_fit(body, skeleton_name(scene, skeleton), std::move(fit), skeleton.meshes, {});
    if (first.empty()) first = body.id;
  }
  if (first.empty()) throw Error("there is no skeleton without controls; to fit a new one, choose a template");
  return first;
}

Id required_body(Document& document, const Scene& scene, const Id& subject, Notes& notes) {
  if (const Body* body = body_of(document, subject)) return body->id;
  if (!has_skeleton(document, subject))
    throw Error("no legs were found, because there is no skeleton; rig the mesh first");
  return rig_existing(document, scene, notes, subject);
}

}  // namespace pinion
