#include "rig/common/terrain/route_commands.h"

#include "rig/framework/authoring/creature_edits.h"

namespace pinion {

Waypoint& point_numbered(Routed& routed, int number) {
  if (number < 1 || number > count(routed.route)) throw Error("the path has no point {}", number);
  return routed.route[number - 1];
}

std::vector<Command> route_commands(const char* kind, const std::string& noun, const char* menu,
                                    Routed& (*choose)(Call&)) {
  using namespace parameter;
  const std::string name = kind;
  const std::string more = std::string(menu) + "/More";
  std::vector<Command> table;
  table.push_back({name + "_set_path",
                   more,
                   "Set " + noun + " path",
                   "These points, in place of any that it had; they are dropped onto the terrain",
                   {points("points", "To go through"), which(kind)},
                   [choose](Call& call) {
                     Routed& routed = choose(call);
                     if (count(call.points("points")) < 2)
                       throw Error("the path has only one point, and needs two or more");
                     routed.clear_route();
                     for (const Vec3 place : call.points("points")) routed.route.push_back({place});
                   }});
  table.push_back(
      {name + "_add_point",
       more,
       "Add " + noun + " point",
       "One more point of the path",
       {vector("place", "In the world"),
        integer("after", "The point that it follows, from 1; with none, the last").within(0, 1e9).optional(),
        vector("normal", "The side of the surface that it is on").optional().unasked(),
        item("on", "A mesh that becomes terrain, if it is not yet").optional().unasked(), which(kind)},
       [choose](Call& call) {
         Routed& routed = choose(call);
         Waypoint point{call.vector("place")};
         call.take("normal", point.normal);
         add_waypoint(routed, point, call.has("after") ? call.integer("after") : count(routed.route));
         if (const Id mesh = call.item("on", Call::Among::meshes); !mesh.empty() && !contains(routed.terrain, mesh))
           routed.terrain.push_back(mesh);
       }});
  table.push_back({name + "_clear",
                   menu,
                   "Clear " + noun + " path",
                   "Forget the points and the pinned footprints",
                   {which(kind)},
                   [choose](Call& call) { choose(call).clear_route(); }});
  table.push_back({name + "_terrain",
                   menu,
                   "Load " + noun + " terrain",
                   "Add a model to walk on",
                   {models("terrain", "Their meshes' names will start with ground"),
                    toggle("replace", "In place of the terrain that it has").initially(false).unasked(), which(kind)},
                   [choose](Call& call) {
                     Routed& routed = choose(call);
                     if (call.on("replace")) routed.terrain.clear();
                     for (const std::string& file : call.texts("terrain"))
                       add_terrain(call.document, routed.id, call.files.model(file, call.notes), file);
                     call.outcome.items.emplace();
                   }});
  table.push_back({name + "_selected_terrain",
                   menu,
                   "Use selected as " + noun + " terrain",
                   "Walk on the selected meshes; with none selected, on the plane y = 0",
                   {items("meshes", "Of the scene").optional().from(Source::meshes), which(kind)},
                   [choose](Call& call) {
                     set_terrain(call.document, choose(call).id, call.items("meshes", Call::Among::meshes));
                   }});
  table.push_back({name + "_remove",
                   menu,
                   "Remove " + noun,
                   "Keys are kept for when it returns",
                   {which(kind)},
                   [choose](Call& call) { remove_feature(call.document, call.scene, Id(choose(call).id)); }});
  return table;
}

}  // namespace pinion
