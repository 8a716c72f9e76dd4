#include "rig/cloth/cloth_commands.h"

#include "rig/cloth/cloth_edits.h"
#include "rig/framework/authoring/creature_edits.h"

namespace pinion {

std::vector<Command> cloth_commands() {
  using namespace parameter;
  std::vector<Command> table;
  table.push_back({"add_cloth",
                   "Cloth",
                   "Make cloth",
                   "Simulate the selected mesh, as the clip 'cloth'",
                   {items("mesh", "To simulate").optional().from(Source::meshes)},
                   [](Call& call) {
                     const std::vector<Id> meshes = call.meshes_or_creatures("mesh");
                     call.outcome.feature = add_cloth(call.document, count(meshes) == 1 ? meshes.front() : Id());
                     call.outcome.creature = Ownership(call.document.setup).creature_of(meshes.front());
                     call.outcome.clip = "cloth";
                   },
                   {.is_slow = true}});
  table.push_back(
      {"clear_pins", "Cloth", "Clear pins", "Forget what was painted on this cloth", {which("cloth")}, [](Call& call) {
         call.feature<Cloth>().pins = {};
       }});
  table.push_back({"cloth_colliders",
                   "Cloth",
                   "Collide with the selection",
                   "Select the meshes, and the cloth last. With no others, it collides with all",
                   {items("colliders", "With none, all that is in its way").optional().from(Source::selection),
                    toggle("add", "Keep those that it has").initially(false).unasked(), which("cloth")},
                   [](Call& call) {
                     Cloth& cloth = call.feature<Cloth>();
                     if (!call.on("add")) cloth.colliders.clear();
                     append(cloth.colliders, call.items("colliders", Call::Among::objects));
                     std::erase(cloth.colliders, cloth.meshes.front());
                   }});
  table.push_back({"remove_cloth",
                   "Cloth",
                   "Remove cloth",
                   "The mesh is as it was modelled again",
                   {which("cloth")},
                   [](Call& call) { remove_feature(call.document, call.scene, Id(call.feature<Cloth>().id)); }});
  table.push_back({"pin_cloth",
                   "Cloth/More",
                   "Pin at a place",
                   "Hold the cloth there, or free it",
                   {vector("place", "On the mesh as it was modelled"), number("radius", "In metres").within(0, 1e9),
                    number("weight", "1 holds and 0 frees").within(0, 1).initially(1.0),
                    number("strength", "Of the dab").within(0, 1).initially(1.0), which("cloth")},
                   [](Call& call) {
                     call.feature<Cloth>().pins.edit().push_back(
                         {call.vector("place"), call.number("radius"), call.number("weight"), call.number("strength")});
                   }});
  table.push_back({"cloth_during",
                   "Cloth/More",
                   "Set the cloth's clip",
                   "The clip that the scene plays while the cloth is simulated",
                   {clip_name("clip", "With none, the still pose").optional(), which("cloth")},
                   [](Call& call) {
                     const std::string clip = call.clip("clip");
                     if (!clip.empty()) clip_named(call.document, call.scene, clip);
                     call.feature<Cloth>().clip = clip;
                   },
                   {.is_slow = true}});
  return table;
}

}  // namespace pinion
