#include "rig/common/motion/motion_commands.h"

#include "rig/common/anatomy/body.h"
#include "rig/common/motion/retarget.h"

namespace pinion {

std::vector<Command> motion_commands() {
  using namespace parameter;
  std::vector<Command> table;
  table.push_back({"retarget",
                   "Animate",
                   "Retarget",
                   "Bring in the clips of a BVH, FBX or glTF motion, whatever its skeleton",
                   {model("motion", "The file whose clips are wanted"),
                    toggle("loop", "Make each new clip loop").initially(false).unasked()},
                   [](Call& call) {
                     const Id creature =
                         call.creature([&](const Creature& each) { return has_skeleton(call.document, each.id); });
                     const std::vector<std::string> clips = retarget(
                         call.document, call.scene, creature, call.model("motion"), call.text("motion"), &call.notes);
                     for (const std::string& clip : call.on("loop") ? clips : std::vector<std::string>())
                       make_loop(call.document, call.scene, clip);
                     call.outcome.clip = clips.front();
                   }});
  table.push_back({"make_loop",
                   "Animate",
                   "Make loop",
                   "Cut this clip where it best repeats, and close the seam",
                   {clip_name("clip", "To change").from(Source::clip)},
                   [](Call& call) { make_loop(call.document, call.scene, call.clip("clip")); }});
  return table;
}

}  // namespace pinion
