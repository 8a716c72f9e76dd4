#include "rig/edit/scene_commands.h"

#include "core/image.h"
#include "rig/common/anatomy/body.h"
#include "rig/framework/authoring/batch_edits.h"
#include "rig/framework/authoring/creature_edits.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/framework/authoring/freeze.h"
#include "rig/framework/authoring/model_edits.h"
#include "rig/framework/authoring/skeleton_edits.h"

namespace pinion {
namespace {

void correct_size_and_facing(Call& call) {
  Correction correction{call.number("scale")};
  if (call.has("up")) correction.up = call.choice<int>("up");
  // A model that stands along Z usually faces along Y.
  if (correction.up / 2 == 2) correction.facing = 7 - correction.up;
  if (call.has("facing")) correction.facing = call.choice<int>("facing");
  correct_model(call.document, correction);
}

// Upright, behind the creature, and about its size.
void add_reference_image(Call& call) {
  constexpr float kBehind = 0.55F;  // of the scene's depth
  constexpr float kHeight = 0.7F;   // of its size
  const std::string path = call.text("image");
  const Image image{path.substr(path.find_last_of("/\\") + 1), call.files.bytes(path)};
  decode_image(*image.bytes, path);
  const Box& bounds = call.scene.bounds;
  const Vec3 towards = unit_or(call.vector("facing"), kZ);
  const Vec3 place = bounds.centre() - towards * (kBehind * dot(abs(towards), bounds.extent()));
  const Transform placement{place, look_along(towards, call.vector("up")), Vec3(kHeight * call.scene.size())};
  call.outcome.items = {
      call.document.references.emplace_back(ReferenceImage{call.document.new_id("reference"), image, placement}).id};
}

void change_reference(Call& call) {
  ReferenceImage* reference = find_by_id(call.document.references, call.item("reference"));
  if (reference == nullptr) throw Error("'{}' is no reference image", call.text("reference"));
  call.take("opacity", reference->opacity);
  call.take("place", reference->placement.translation);
  if (call.has("turn")) reference->placement.rotation = from_euler(radians(call.vector("turn")), RotationOrder::xyz);
  if (call.has("height")) reference->placement.scale = Vec3(call.number("height"));
}

void delete_items(Call& call) {
  std::vector<Id> items = call.items("items");
  remove_markers(call.document, call.scene, items);
  std::erase_if(items, [&](const Id& id) { return find_by_id(call.scene.markers, id) != nullptr; });
  remove_items(call.document, call.scene, items);
}

void set_listed(std::vector<Id>& list, const std::vector<Id>& items, bool listed) {
  std::erase_if(list, [&](const Id& id) { return contains(items, id); });
  if (listed) append(list, items);
}

Id required_creature(Call& call) {
  if (call.creature().empty()) throw Error("the scene has no creature");
  return call.creature();
}

// With no feature named, the one that all the others stand on.
Id feature_to_freeze(Call& call) {
  const Body* body = call.has("feature") ? nullptr : body_of(call.document, call.creature());
  return body != nullptr ? body->id : call.feature().id;
}

}  // namespace

std::vector<Command> scene_commands() {
  using namespace parameter;
  std::vector<Command> table;
  table.push_back({"size_and_facing",
                   "File",
                   "Size and facing",
                   "Correct a model that came in at the wrong size, or lying down",
                   {number("scale", "0.01 if it was made in centimetres, and 0.0254 for inches").initially(1.0),
                    choice("up", "The axis that is up in the model", named(kAxisNames)).optional(),
                    choice("facing", "The axis that it faces along", named(kAxisNames)).optional()},
                   correct_size_and_facing});
  table.push_back({"load_take",
                   "File",
                   "Load revised take",
                   "Load a file's clips over those of the same names",
                   {model("take", "The file")},
                   [](Call& call) {
                     const auto is_rigged = [&](const Creature& each) { return has_skeleton(call.document, each.id); };
                     const Id creature = count(creatures_of(call.document)) > 1 ? call.creature(is_rigged) : Id();
                     load_takes(call.document, call.scene, call.model("take"), call.text("take"), creature);
                   }});
  table.push_back({"reference",
                   "File",
                   "Add reference image",
                   "Put a picture on a plane that faces the view",
                   {image("image", "A PNG or JPEG file"),
                    vector("facing", "The way that it faces").initially(Numbers{0, 0, 1}).unasked(),
                    vector("up", "The way that its top points").initially(Numbers{0, 1, 0}).unasked()},
                   add_reference_image});
  table.push_back(
      {"set_reference",
       "Edit/More",
       "Change reference image",
       "Where it is, and how strongly it shows",
       {item("reference", "Its file's name").from(Source::lead),
        number("opacity", "How strongly it shows").within(0, 1).optional(), vector("place", "Of its middle").optional(),
        vector("turn", "Degrees about X, Y and Z").optional(), number("height", "In metres").within(0, 1e9).optional()},
       change_reference});
  table.push_back({"delete",
                   "Edit",
                   "Delete",
                   "Remove the selected items; in the timeline or graph, the selected keys",
                   {items("items", "Joints, controls, meshes, constraints, or markers such as gait/point/0")
                        .from(Source::selection)},
                   delete_items,
                   {.shortcut = "Del"}});
  table.push_back({"rename",
                   "Edit",
                   "Rename",
                   "Search and replace in the names of the selection",
                   {items("items", "To change").from(Source::selection), text("search", "What to replace"),
                    text("replace_with", "What to put there").initially(std::string()),
                    toggle("regular_expression", "The search is one").initially(false),
                    toggle("with_children", "Also in all that is below them").initially(false)},
                   [](Call& call) {
                     const Renaming how{call.text("search"), call.text("replace_with"), call.on("regular_expression"),
                                        call.on("with_children")};
                     rename_items(call.document, call.scene, renamed(call.scene, call.items("items"), how));
                   },
                   {.shortcut = "F2"}});
  table.push_back(
      {"set_name",
       "Edit/More",
       "Set name",
       "Of one item",
       {item("item", "To rename").from(Source::lead), text("name", "Its new one")},
       [](Call& call) { rename_items(call.document, call.scene, {{call.item("item"), call.text("name")}}); }});
  table.push_back(
      {"change_many",
       "Edit",
       "Set, offset or randomise",
       "Change one attribute on every selected item",
       at_cursor({items("items", "To change").from(Source::selection), text("attribute", "A channel, such as rx"),
                  choice("how", "What is done to it", {"set", "offset", "randomise"}).initially(std::string("set")),
                  number("value", "Or the least").initially(0.0).labelled("Value, or from"),
                  number("to", "The most, when randomising").initially(1.0),
                  integer("seed", "Another gives other values").within(0, 1e6).initially(1.0)}),
       [](Call& call) {
         change_all(call.document, call.scene, call.cursor(), call.items("items"),
                    {call.choice<BatchChange::Kind>("how"), call.text("attribute"), call.number("value"),
                     call.number("to"), call.integer("seed")});
       },
       {.shortcut = "Ctrl+R"}});
  table.push_back({"set",
                   "",
                   "Set settings",
                   "Takes any setting as KEY=VALUE: for one feature, for the creature's, or for all",
                   {which("")},
                   [](Call& call) {
                     if (call.has("feature")) call.feature();
                   }});
  table.push_back({"set_constraint",
                   "",
                   "Set a constraint",
                   "Takes any of its settings as KEY=VALUE",
                   {item("constraint", "Its id").from(Source::lead)},
                   [](Call& call) {
                     const Id constraint = call.item("constraint");
                     if (find_by_id(call.document.setup.constraints, constraint) == nullptr)
                       throw Error("'{}' is no constraint", call.text("constraint"));
                     call.outcome.feature = constraint;
                   }});
  table.push_back({"move_marker",
                   "Edit/More",
                   "Move marker",
                   "A point of a path, a zone or a face's feature; a footprint is pinned where it is put",
                   {item("marker", "Such as gait/point/0").from(Source::lead), vector("place", "In the world"),
                    vector("normal", "The side of the surface that it is on").initially(Numbers{0, 0, 0}).unasked()},
                   [](Call& call) {
                     if (find_by_id(call.scene.markers, call.item("marker")) == nullptr)
                       throw Error("'{}' is no marker", call.text("marker"));
                     move_marker(call.document, call.scene, call.item("marker"), call.vector("place"),
                                 call.vector("normal"));
                   }});
  table.push_back(
      {"lock",
       "Edit/More",
       "Lock",
       "A locked item cannot be picked or moved",
       {items("items", "To change").from(Source::selection), toggle("locked", "False frees them").initially(true)},
       [](Call& call) { set_listed(call.document.locked, call.items("items"), call.on("locked")); }});
  table.push_back({"hide",
                   "View",
                   "Hide",
                   "Hide the selection",
                   {items("items", "To change").from(Source::selection),
                    toggle("hidden", "False shows them again").initially(true).unasked()},
                   [](Call& call) { set_listed(call.document.hidden, call.items("items"), call.on("hidden")); },
                   {.shortcut = "H"}});
  table.push_back({"show_all",
                   "View",
                   "Show all",
                   "Show everything that was hidden",
                   {},
                   [](Call& call) { call.document.hidden.clear(); },
                   {.shortcut = "Shift+H"}});
  table.push_back(
      {"rename_creature",
       "Creature",
       "Rename creature",
       "Its name tells it and its clips from the others",
       {text("name", "Its new one")},
       [](Call& call) { rename_creature(call.document, call.scene, required_creature(call), call.text("name")); }});
  table.push_back({"join_creature",
                   "Creature",
                   "Add meshes to creature",
                   "They leave the creatures that they were part of, as imported clothes should",
                   {items("meshes", "To add").from(Source::meshes)},
                   [](Call& call) {
                     const std::vector<Id> meshes = call.items("meshes", Call::Among::meshes);
                     call.creature([&](const Creature& each) {
                       return std::ranges::find_first_of(each.meshes, meshes) == each.meshes.end();
                     });
                     give_meshes(call.document, required_creature(call), meshes);
                   }});
  table.push_back({"split_creature",
                   "Creature",
                   "Make a creature of meshes",
                   "For one file that holds several",
                   {items("meshes", "Of the new one").from(Source::meshes), text("name", "Of the new one")},
                   [](Call& call) {
                     call.outcome.creature =
                         add_creature(call.document, call.text("name"), call.items("meshes", Call::Among::meshes)).id;
                   }});
  table.push_back({"remove_creature", "Creature", "Remove creature", "With its features and clips", {}, [](Call& call) {
                     remove_creature(call.document, call.scene, required_creature(call));
                     call.outcome.creature.clear();
                   }});
  table.push_back({"freeze",
                   "Creature",
                   "Freeze",
                   "Turn a feature's result into plain meshes, joints and keys. With none named, the body and all that "
                   "is built on it",
                   {which("")},
                   [](Call& call) {
                     freeze(call.document, call.scene, feature_to_freeze(call), call.notes);
                     call.outcome.feature.clear();
                   },
                   {.is_slow = true}});
  table.push_back({"remove_feature",
                   "Creature",
                   "Remove feature",
                   "With all that is built on it. Keys are kept for when it returns",
                   {which("")},
                   [](Call& call) { remove_feature(call.document, call.scene, Id(call.feature().id)); }});
  return table;
}

}  // namespace pinion
