#include "rig/coat/coat_feature.h"

#include "core/anchors/scatter.h"
#include "rig/coat/bake_coats.h"
#include "rig/coat/coat.h"
#include "rig/coat/coat_builder.h"
#include "rig/coat/coat_commands.h"
#include "rig/coat/coat_edits.h"
#include "rig/framework/check/check.h"

namespace pinion {
namespace {

std::vector<Setting> coat_settings() {
  return {
      Setting::choice("coat.kind", "Kind", {"feather", "scale", "quill", "fur", "hair"},
                      "The built-in piece; fur is long tufts, and hair is short, fine strands"),
      Setting::integer("coat.count", "Count", 1500, 0, kMostScattered, "",
                       "How many are scattered; at 0 there are only rows and single ones"),
      Setting::number("coat.spacing", "Spacing", 0, 0, 1000, "metres",
                      "Above 0, this decides how many are scattered. Sizes and rows go by it too"),
      Setting::toggle("coat.painted_only", "Painted only", false, "Scatter only where density has been painted"),
      Setting::toggle("coat.mirror", "Mirror", false,
                      "Make the right side like the left, and mirror what is painted or placed"),
      Setting::number("coat.length", "Length", 1, 0.1, 10, "times", "At 1 neighbours overlap like tiles"),
      Setting::number("coat.width", "Width", 1, 0.1, 10, "times", "At 1 they leave no gap"),
      Setting::number("coat.lift", "Lift", 0, -10, 80, "degrees",
                      "How far they stand off the skin, beyond what is usual for the kind"),
      Setting::number("coat.variation", "Variation", 0.25, 0, 1, "",
                      "How much length, direction and shade differ from one to the next"),
      Setting::integer("coat.seed", "Seed", 1, 0, 1000000, "", "Another seed gives another scatter and variation"),
      Setting::colour("coat.colour", "Colour", {0.45, 0.33, 0.22}, "Where the skin's own colour is not used"),
      Setting::number("coat.skin_colour", "Skin's colour", 1, 0, 1, "",
                      "How much each takes the colour of the skin at its root"),
      Setting::number("coat.orient", "Orient by spine", 0, 0, 1, "",
                      "0 leans with the surface, and 1 with the line from the nearest bone"),
      Setting::integer("coat.links", "Links", 1, 1, 6, "joints each",
                       "Above 1 each is a chain that bends, for plumes, whiskers and tentacles"),
      Setting::choice(
          "coat.export", "Export as", {"joints", "weights"},
          "Joints of their own, baked into every clip; or the skin's weights, which hold under any later animation"),
  };
}

void check_joint_count(const Document& document, const Scene& scene, std::vector<Finding>& findings) {
  constexpr int kSafeInOneSkin = 256;
  const int budget = Settings(document.settings).integer("export.max_joints");
  auto joints = std::ranges::count_if(
      scene.nodes, [](const Node& node) { return node.kind == NodeKind::joint && !node.end && !node.feather; });
  for (const auto& coat : scene.products.all<Coat>()) {
    const int own = coat->exports_joints ? coat->size() * coat->links : 0;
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

}  // namespace

auto names(Mark::Kind /*kind*/) { return kMarkNames; }

void fields(Mark& mark, Fields& f) {
  f("kind", mark.kind);
  f("place", mark.place);
  f("normal", mark.normal);
  f("value", mark.value);
  f("radius", mark.radius);
  f("strength", mark.strength);
}

void fields(Groom& groom, Fields& f) {
  fields(static_cast<Feature&>(groom), f);
  f("frame", groom.frame);
  f.ids("region", groom.region);
  f("marks", groom.marks);
  f("tweaks", groom.tweaks);
  if (f.validating() && groom.meshes.empty()) throw Error("the coat '{}' names no skin", groom.name);
}

void Groom::resize(float factor) {
  frame.translation *= factor;
  for (Mark& mark : marks.edit()) {
    mark.place *= factor;
    mark.radius *= factor;
  }
  for (auto& [role, tweak] : tweaks) tweak.place *= factor;
}

FeatureKind coat_kind() {
  return {.name = "coat",
          .noun = "coat",
          .data = data_of<Groom>(),
          .settings = coat_settings(),
          .commands = coat_commands,
          .is_object = true,
          .build = build_coat,
          .bake = bake_coats,
          .check = check_joint_count,
          .follow_refit = refit_coat,
          .migrate = migrate_coats};
}

}  // namespace pinion
