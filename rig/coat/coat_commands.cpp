#include "rig/coat/coat_commands.h"

#include "rig/coat/coat_anatomy.h"
#include "rig/coat/coat_edits.h"
#include "rig/framework/authoring/creature_edits.h"

namespace pinion {
namespace {

// A region says which creature is meant, as well as a name would.
std::vector<Id> skins_for_coat(Call& call, const std::vector<Id>& region) {
  const Ownership ownership(call.document.setup);
  const auto has_region = [&](const Creature& each) {
    return std::ranges::any_of(region, [&](const Id& joint) { return ownership.creature_of(joint) == each.id; });
  };
  if (call.items("skins", Call::Among::meshes).empty()) call.creature(has_region);
  return call.meshes_or_creatures("skins");
}

void anchor_chosen_meshes(Call& call) {
  const std::vector<Id> pieces = call.items("meshes", Call::Among::meshes);
  const auto is_piece = [&](const Id& mesh) { return contains(pieces, mesh); };
  const Id creature = call.creature(
      [&](const Creature& each) { return !std::ranges::all_of(skins_of(call.document, each), is_piece); });
  std::vector<Id> skins;
  if (!creature.empty()) skins = skins_of(call.document, *find_by_id(call.document.setup.creatures, creature));
  std::erase_if(skins, is_piece);
  call.outcome.feature = anchor_meshes(call.document, call.scene, pieces, call.settings("coat"), skins);
  call.outcome.items.emplace();
}

void put_marks(Call& call) {
  Groom& groom = call.feature<Groom>();
  Mark mark{.kind = call.choice<Mark::Kind>("brush"), .normal = Vec3(0), .strength = call.number("strength")};
  const Numbers value = call.numbers("value");
  if (count(value) != 1 && count(value) != 3) throw UsageError("value must be one number or three");
  mark.value = count(value) == 1 ? Vec3(value[0]) : Vec3(value[0], value[1], value[2]);
  call.take("normal", mark.normal);
  call.take("radius", mark.radius);
  if (mark.kind == Mark::Kind::density) mark.hardness = 1;
  call.take("hardness", mark.hardness);
  if (mark.kind <= Mark::Kind::comb && mark.radius <= 0)
    throw UsageError("the brush '{}' needs a radius", call.text("brush"));
  for (const Vec3 place : call.points("places")) groom.marks.edit().emplace_back(mark).place = place;
}

void add_to_row(Call& call) {
  Groom& groom = call.feature<Groom>();
  float last = -1;
  for (const Mark& mark : *groom.marks) last = mark.kind == Mark::Kind::row ? std::max(last, mark.value.x) : last;
  const float row = call.on("new_row") ? last + 1 : std::max(last, 0.F);
  for (const Vec3 place : call.points("points")) groom.marks.edit().push_back({Mark::Kind::row, place, kY, Vec3(row)});
}

}  // namespace

std::vector<Command> coat_commands() {
  using namespace parameter;
  std::vector<Command> table;
  const Parameter region =
      items("region", "The joints whose skin it covers; with none, everything").optional().from(Source::joints);
  table.push_back({"add_coat",
                   "Coat",
                   "Add coat",
                   "Grow the coat that suits the creature on the selected meshes, or all; with joints selected, over "
                   "their skin alone",
                   {items("skins", "With none, the creature's").optional().from(Source::meshes), region},
                   [](Call& call) {
                     const std::vector<Id> joints = call.items("region", Call::Among::joints);
                     call.outcome.feature =
                         add_coat(call.document, skins_for_coat(call, joints), joints, call.settings("coat"));
                     call.outcome.items.emplace();
                   },
                   {.is_slow = true}});
  table.push_back({"anchor_meshes",
                   "Coat",
                   "Anchor selected meshes",
                   "Each rides the skin of the other meshes at its root",
                   {items("meshes", "To anchor").from(Source::meshes)},
                   anchor_chosen_meshes,
                   {.is_slow = true}});
  table.push_back({"coat_region",
                   "Coat",
                   "Cover selected joints",
                   "Keep the coat to the skin of these joints; with none selected, it covers everything",
                   {region, which("coat")},
                   [](Call& call) { call.feature<Groom>().region = call.items("region", Call::Among::joints); }});
  table.push_back({"coat_piece",
                   "Coat",
                   "Use my own piece",
                   "Any mesh in place of the built-in feather or scale",
                   {model("piece", "Its largest mesh is used"), which("coat")},
                   [](Call& call) {
                     set_coat_piece(call.document, call.feature<Groom>().id, call.model("piece"), call.text("piece"));
                   }});
  table.push_back(
      {"coat_built_in", "Coat", "Use the built-in piece", "Forget your own mesh", {which("coat")}, [](Call& call) {
         call.feature<Groom>().tweaks.erase(kWholeCoat);
       }});
  table.push_back({"clear_marks",
                   "Coat",
                   "Clear grooming",
                   "Forget what was painted and combed on this coat",
                   {which("coat")},
                   [](Call& call) {
                     remove_marks(call.feature<Groom>(),
                                  [](const Mark& mark) { return mark.kind <= Mark::Kind::comb; });
                   }});
  table.push_back({"spread_coat",
                   "Coat",
                   "Spread evenly",
                   "Share the coat's count afresh over the skin that is covered now",
                   {which("coat")},
                   [](Call& call) {
                     Groom& groom = call.feature<Groom>();
                     groom.settled_marks = count(*groom.marks);
                   }});
  table.push_back({"coat_anatomy",
                   "Coat",
                   "Read the anatomy",
                   "Fit the coat to the creature's parts as they are now",
                   {which("coat")},
                   [](Call& call) { read_coat_anatomy(call.document, call.feature<Groom>()); },
                   {.is_slow = true}});
  table.push_back({"remove_coat", "Coat", "Remove coat", "Take this coat off", {which("coat")}, [](Call& call) {
                     remove_feature(call.document, call.scene, Id(call.feature<Groom>().id));
                   }});
  table.push_back({"replace_mesh",
                   "Coat",
                   "Replace mesh",
                   "Put an edited mesh in place of the selected one; weights and feathers find their places again",
                   {items("mesh", "To replace").optional().from(Source::meshes),
                    model("file", "Its largest mesh is used").labelled("Edited mesh")},
                   [](Call& call) {
                     const std::vector<Id> meshes = call.meshes_or_creatures("mesh");
                     if (count(meshes) != 1) throw UsageError("choose the one mesh to replace");
                     replace_mesh(call.document, call.scene, meshes.front(), call.model("file"), call.notes);
                   }});
  table.push_back(
      {"paint_coat",
       "Coat/More",
       "Groom at places",
       "Dabs of a grooming brush, or single feathers",
       {choice("brush", "What it does", {kMarkNames.begin(), kMarkNames.begin() + static_cast<int>(Mark::Kind::row)}),
        points("places", "On the skin as it was modelled"),
        numbers("value", "One number; three for a colour, or for the way to comb").initially(Numbers{1}),
        number("radius", "In metres").within(0, 1e9).optional(),
        number("strength", "Of each dab").within(0, 1).initially(1.0),
        number("hardness", "The share of the radius that gets full strength; 1 for density, and otherwise 0.4")
            .within(0, 1)
            .optional(),
        vector("normal", "Skin that faces away from this is left alone").optional().unasked(), which("coat")},
       put_marks});
  table.push_back({"coat_row",
                   "Coat/More",
                   "Add a row",
                   "Lay feathers along a line",
                   {points("points", "On the skin as it was modelled"),
                    toggle("new_row", "False goes on with the last row").initially(true), which("coat")},
                   add_to_row});
  table.push_back({"pose_feather",
                   "Coat/More",
                   "Pose a feather",
                   "Give the feather nearest to a place a control, which stays there whatever the count",
                   {vector("place", "On the skin as it was modelled"), which("coat")},
                   [](Call& call) {
                     call.outcome.items = {
                         control_feather(call.document, call.scene, call.feature<Groom>().id, call.vector("place"))};
                   }});
  return table;
}

}  // namespace pinion
