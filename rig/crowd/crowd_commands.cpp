#include "rig/crowd/crowd_commands.h"

#include "rig/body/body_commands.h"
#include "rig/common/instances/zone_commands.h"
#include "rig/common/terrain/route_commands.h"
#include "rig/crowd/crowd_edits.h"
#include "rig/crowd/member_commands.h"
#include "rig/crowd/region_commands.h"
#include "rig/crowd/state_commands.h"

namespace pinion {
namespace {

Variation& chosen_variation(Call& call) { return call.feature<Crowd>().variation.edit(); }

void add_or_change_type(Call& call) {
  const Id crowd = call.feature<Crowd>().id;
  if (call.on("keep_base") && chosen_variation(call).types.empty())
    set_type(call.document, crowd, "base", 1, nullptr, call.notes);
  const std::optional<Document> base = call.has("model") ? std::optional(call.model("model")) : std::nullopt;
  set_type(call.document, crowd, call.text("name"), call.number("share"), base ? &*base : nullptr, call.notes);
}

void change_shape_feature(const Call& call, ShapeFeature& feature) {
  call.take("move", feature.move);
  call.take("grow", feature.grow);
  call.take("pair", feature.pair);
}

ShapeFeature& named_shape_feature(Call& call) {
  ShapeFeature* feature = find_by_name(chosen_variation(call).features, call.text("name"));
  if (feature == nullptr) throw Error("the crowd has no feature '{}'", call.text("name"));
  return *feature;
}

void add_own_shape_feature(Call& call) {
  const Crowd& crowd = call.feature<Crowd>();
  const Id mesh = call.item("mesh", Call::Among::meshes);
  if (mesh.empty() && crowd.meshes.empty()) throw Error("'{}' has no mesh to shape", crowd.name);
  call.outcome.name =
      add_shape_feature(call.document, crowd.id, call.text("name"), mesh.empty() ? crowd.meshes.front() : mesh,
                        call.vector("place"), call.number("radius"));
  change_shape_feature(call, chosen_variation(call).features.back());
}

void set_shape_feature(Call& call) {
  ShapeFeature& feature = named_shape_feature(call);
  change_shape_feature(call, feature);
  call.take("place", feature.place);
  call.take("reach", feature.reach);
  call.take("set", feature.set);
  call.take("new_name", feature.name);
}

void remove_shape_features(Call& call) {
  std::erase_if(chosen_variation(call).features, [&, chosen = named_shape_feature(call)](const ShapeFeature& each) {
    return call.on("whole_set") ? each.set == chosen.set : each.name == chosen.name;
  });
}

Accessory accessory_from(const Call& call, Accessory accessory) {
  if (const Id joint = call.item("joint", Call::Among::nodes); !joint.empty()) accessory.joint = joint;
  call.take("chance", accessory.chance);
  call.take("group", accessory.group);
  return accessory;
}

void wear_mesh(Call& call) {
  const Id mesh = call.item("mesh", Call::Among::meshes);
  const std::vector<Accessory>& accessories = chosen_variation(call).accessories;
  const auto old = std::ranges::find(accessories, mesh, &Accessory::mesh);
  set_accessory(call.document, call.scene, call.feature<Crowd>().id,
                accessory_from(call, old != accessories.end() ? *old : Accessory{mesh}));
}

void set_colouring(Call& call) {
  Colouring& colouring = colouring_for(call.document, call.scene, call.feature<Crowd>().id, call.text("material"));
  call.take("tint", colouring.tint);
  call.take("pattern", colouring.pattern);
  if (call.has("palette")) colouring.palette = call.points("palette");
}

void learn_from_files(Call& call) {
  std::vector<std::pair<std::string, Document>> examples;
  for (const std::string& file : call.texts("models")) examples.emplace_back(file, call.files.model(file, call.notes));
  learn_from_models(call.document, call.scene, call.feature<Crowd>().id, examples);
}

std::vector<Command> shape_commands() {
  using namespace parameter;
  const Parameter grow = vector("grow", "At a value of 1, along each axis").optional();
  const Parameter move = vector("move", "At a value of 1, in metres").optional();
  const Parameter pair = toggle("pair", "It has a mirror image").optional();
  std::vector<Command> table;
  table.push_back(
      {"fit_face", "Crowd", "Fit face", "Put the usual features on the head again", {which("crowd")}, [](Call& call) {
         fit_default_features(call.document, call.scene, call.feature<Crowd>().id);
       }});
  table.push_back({"add_face_feature",
                   "Crowd/More",
                   "Add feature",
                   "A modelling joint that grows and moves the skin around it",
                   {text("name", "Also its trait's").initially(std::string("feature")), vector("place", "In the world"),
                    number("radius", "In metres"), grow, move, pair,
                    item("mesh", "Of the character that it shapes").optional().unasked(), which("crowd")},
                   add_own_shape_feature});
  table.push_back(
      {"set_face_feature",
       "Crowd/More",
       "Change feature",
       "Of a modelling joint",
       {text("name", "Which one"), vector("place", "In the world").optional(),
        vector("reach", "Where its weight has faded, in metres").optional(), grow, move, pair,
        text("set", "That it is in").optional(), text("new_name", "For it and its trait").optional(), which("crowd")},
       set_shape_feature});
  table.push_back(
      {"paint_face_feature",
       "Crowd/More",
       "Paint feature at a place",
       "One dab of where a modelling joint acts",
       {text("name", "Which one"), vector("place", "In the world"), number("radius", "In metres").within(0, 1e9),
        number("weight", "To reach").within(0, 1).initially(1.0),
        number("strength", "Of the dab").within(0, 1).initially(1.0), which("crowd")},
       [](Call& call) {
         paint_shape_feature(
             call.document, call.feature<Crowd>().id, call.text("name"), call.scene,
             {call.vector("place"), call.number("radius"), call.number("weight"), call.number("strength")});
       }});
  table.push_back(
      {"remove_face_feature",
       "Crowd/More",
       "Remove feature",
       "Of a modelling joint",
       {text("name", "Which one"), toggle("whole_set", "With every other of its set").initially(false), which("crowd")},
       remove_shape_features});
  return table;
}

std::vector<Command> look_commands() {
  using namespace parameter;
  const Parameter chance = number("chance", "Of wearing it").within(0, 1).optional().unasked();
  const Parameter group = text("group", "A member wears at most one of a group").optional().unasked();
  const Parameter joint = item("joint", "With none, it is anchored to the skin").optional().from(Source::joints);
  std::vector<Command> table;
  table.push_back(
      {"add_accessory",
       "Crowd",
       "Make accessory",
       "Some members wear the selected mesh: on the selected joint, or else anchored to the skin",
       {item("mesh", "In its place on the character").from(Source::meshes), joint, chance, group, which("crowd")},
       wear_mesh});
  table.push_back({"load_accessory",
                   "Crowd/More",
                   "Load accessory",
                   "A file's largest mesh, where it stands",
                   {model("model", "The accessory"), joint, chance, group, which("crowd")},
                   [](Call& call) {
                     add_accessory(call.document, call.feature<Crowd>().id, call.model("model"),
                                   accessory_from(call, {}));
                   }});
  table.push_back({"remove_accessory",
                   "Crowd/More",
                   "Remove accessory",
                   "It becomes a plain mesh again",
                   {item("mesh", "The accessory").from(Source::meshes), which("crowd")},
                   [](Call& call) {
                     std::erase_if(chosen_variation(call).accessories,
                                   [mesh = call.item("mesh", Call::Among::meshes)](const Accessory& each) {
                                     return each.mesh == mesh;
                                   });
                   }});
  table.push_back(
      {"set_colours",
       "Crowd/More",
       "Change colours",
       "How one material varies",
       {text("material", "Its name"),
        number("tint", "How much lighter, darker or warmer a member may be").within(0, 1e9).optional(),
        points("palette", "Red, green and blue in sRGB; each member takes one").optional(),
        choice("pattern", "Most members get it; it needs UVs", named(kPatternNames)).optional(), which("crowd")},
       set_colouring});
  return table;
}

}  // namespace

std::vector<Command> crowd_commands() {
  using namespace parameter;
  std::vector<Command> table;
  table.push_back({"add_crowd",
                   "Crowd",
                   "Add crowd",
                   "Make individuals of this character, who differ in build, face and colours",
                   {},
                   [](Call& call) {
                     call.outcome.feature = add_crowd(call.document, call.scene, rigged_creature(call),
                                                      call.settings("crowd"), call.notes);
                     call.outcome.items.emplace();
                   },
                   {.is_slow = true}});
  append(table, route_commands("crowd", "crowd", "Crowd", chosen_routed<Crowd>));
  append(table, member_commands());
  table.push_back({"learn_models",
                   "Crowd",
                   "Learn from models",
                   "Learn the variation from models of the same topology",
                   {models("models", "The examples"), which("crowd")},
                   learn_from_files});
  table.push_back(
      {"forget_learnt", "Crowd", "Forget what was learnt", "Go by the bounds again", {which("crowd")}, [](Call& call) {
         chosen_variation(call).learnt = {};
       }});
  table.push_back(
      {"add_type",
       "Crowd",
       "Add type",
       "Such as a child, with its own share, bounds and model; or change the type of that name",
       {text("name", "Of the type").initially(std::string("child")),
        number("share", "Against those of the other types").within(0, 1e9).initially(1.0),
        model("model", "With none, the crowd's own character").optional().labelled("Its own model"),
        toggle("keep_base", "The members so far become a type too, so that they stay").initially(true).unasked(),
        which("crowd")},
       add_or_change_type});
  table.push_back({"remove_type",
                   "Crowd/More",
                   "Remove type",
                   "Its members become of the other types",
                   {text("name", "Of the type"), which("crowd")},
                   [](Call& call) {
                     if (std::erase_if(chosen_variation(call).types,
                                       [&](const MemberType& each) { return each.name == call.text("name"); }) == 0)
                       throw Error("there is no type '{}'", call.text("name"));
                   }});
  table.push_back({"set_bounds",
                   "Crowd/More",
                   "Set bounds",
                   "The least and the most of a trait; equal ones lock it. A blendshape's name makes it a trait",
                   {text("trait", "Such as leg_length"), number("low", "0 is the base character"),
                    number("high", "The most"), text("type", "With none, all").optional(), which("crowd")},
                   [](Call& call) {
                     set_bounds(call.document, call.scene, call.feature<Crowd>().id, call.text("type"),
                                call.text("trait"), {call.number("low"), call.number("high")});
                   }});
  table.push_back({"crowd_clips",
                   "Crowd/More",
                   "Choose clips",
                   "What members play",
                   {texts("clips", "To choose from").optional(),
                    text("rest", "That they blend into when they stop").optional(), which("crowd")},
                   [](Call& call) {
                     if (call.has("clips")) chosen_variation(call).clips = call.texts("clips");
                     call.take("rest", chosen_variation(call).rest_clip);
                   }});
  table.push_back({"add_region", "Crowd/More", "Add region", "Where members are scattered",
                   zone_parameters("crowd", {}),
                   [](Call& call) { add_zone(call, call.feature<Crowd>(), Zone::Kind::emit); }});
  append(table, shape_commands());
  append(table, look_commands());
  append(table, region_commands());
  append(table, state_commands());
  return table;
}

}  // namespace pinion
