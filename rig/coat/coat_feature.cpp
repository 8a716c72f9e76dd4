#include "rig/coat/coat_feature.h"

#include "rig/coat/bake_coats.h"
#include "rig/coat/coat.h"
#include "rig/coat/coat_builder.h"
#include "rig/coat/coat_commands.h"
#include "rig/coat/coat_edits.h"
#include "rig/coat/coat_presets.h"
#include "rig/framework/check/check.h"

namespace pinion {
namespace {

void check_joint_count(const Document& document, const Scene& scene, std::vector<Finding>& findings) {
  constexpr int kSafeInOneSkin = 256;
  const int budget = Settings(document.settings).integer("export.max_joints");
  auto joints = std::ranges::count_if(
      scene.nodes, [](const Node& node) { return node.kind == NodeKind::joint && !node.end && !node.feather; });
  for (const auto& coat : scene.products.all<Coat>()) {
    const int own = coat->has_a_joint_each() ? coat->size() * coat->links : 0;
    // An automatic export keeps within a budget by itself.
    if (budget > 0 && coat->export_as == Coat::Export::automatic) continue;
    joints += own;
    if (own == 0 || (budget > 0 ? joints <= budget : own <= kSafeInOneSkin)) continue;
    const std::string limit =
        budget > 0 ? fmt::format("export.max_joints allows {} in all", budget)
                   : fmt::format("readers with one-byte joint indices take {} in a skin", kSafeInOneSkin);
    findings.push_back({"joints", coat->name,
                        fmt::format("needs {} joints, and {}; set coat.export=weights", own, limit),
                        "coat.export=weights"});
  }
}

std::vector<Id> coats_beneath(const Groom& groom) { return groom.over; }

}  // namespace

void fields(Part& part, Fields& f);

auto names(Mark::Kind /*kind*/) { return kMarkNames; }

void fields(Mark& mark, Fields& f) {
  f("kind", mark.kind);
  f("place", mark.place);
  f("normal", mark.normal);
  f("value", mark.value);
  f("radius", mark.radius);
  f("strength", mark.strength);
  f("hardness", mark.hardness);
}

auto names(Nature /*nature*/) { return std::array{"beast", "bird", "reptile", "fish", "person", "arthropod"}; }

void fields(CoatAnatomy& anatomy, Fields& f) {
  f("nature", anatomy.nature);
  f("parts", anatomy.parts);
}

void fields(Groom& groom, Fields& f) {
  fields(static_cast<Feature&>(groom), f);
  f("frame", groom.frame);
  f.ids("region", groom.region);
  f("anatomy", groom.anatomy);
  f.ids("over", groom.over);
  f("marks", groom.marks);
  f("settled_marks", groom.settled_marks);
  f("tweaks", groom.tweaks);
  if (f.validating() && groom.meshes.empty()) throw Error("the coat '{}' names no skin", groom.name);
}

void Groom::resize(float factor) {
  frame.translation *= factor;
  for (Mark& mark : marks.edit()) {
    mark.place *= factor;
    mark.radius *= factor;
  }
  for (Part& part : anatomy.parts) {
    for (Vec3& guide : part.guides) guide *= factor;
  }
  for (auto& [role, tweak] : tweaks) tweak.place *= factor;
}

FeatureKind coat_kind() {
  return {.name = "coat",
          .noun = "coat",
          .data = data_of<Groom>(),
          .settings = coat_settings(),
          .preset = coat_preset,
          .commands = coat_commands,
          .is_object = true,
          .build = build_coat,
          .reads = coats_beneath,
          .bake = bake_coats,
          .check = check_joint_count,
          .follow_refit = refit_coat,
          .migrate = migrate_coats};
}

}  // namespace pinion
