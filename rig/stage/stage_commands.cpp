#include "rig/stage/stage_commands.h"

#include "rig/framework/authoring/creature_edits.h"
#include "rig/stage/stage_edits.h"

namespace pinion {
namespace {

template <class Kind>
void add_stand(Call& call) {
  Kind stand;
  stand.name = call.text("name");
  if (call.document.setup.features.find_if([&](const Feature& other) { return other.name == stand.name; }) != nullptr)
    throw Error("there is something called '{}' already", stand.name);
  call.outcome.feature = add_to_stage(call.document, call.scene, stand);
  call.outcome.items = {stand_id(call.outcome.feature)};
}

void put_shot(Call& call) {
  const std::vector<Shot>& shots = call.document.film.shots;
  Shot shot{call.text("name")};
  for (int number = 1; shot.name.empty() || (!call.has("name") && find_by_name(shots, shot.name) != nullptr); ++number)
    shot.name = fmt::format("shot_{}", number);
  const Shot* old = find_by_name(shots, shot.name);
  if (old != nullptr) shot = *old;
  if (old == nullptr || call.has("feature")) shot.camera = call.feature<StageCamera>().id;
  if (call.has("clips")) shot.clips = call.texts("clips");
  for (std::string& clip : shot.clips) clip = shown_name(call.document, call.scene, call.named_creature(), clip);
  std::erase_if(shot.clips, [&](const std::string& clip) {
    return !call.has("clips") && !find_clip(call.document, call.scene, clip);
  });
  if (old == nullptr) {
    float seconds = shot.clips.empty() ? Clip().seconds : 0;
    for (const std::string& clip : shot.clips)
      seconds = std::max(seconds, clip_named(call.document, call.scene, clip).seconds);
    shot.last_frame = static_cast<int>(std::lround(seconds * Settings(call.document.settings).number("export.fps")));
  }
  call.take("first", shot.first_frame);
  call.take("last", shot.last_frame);
  set_shot(call.document, call.scene, shot);
  call.outcome.name = shot.name;
}

Image chosen_image(Call& call) { return checked_image(call.text("image"), call.files.bytes(call.text("image"))); }

void weather_meshes(Call& call) {
  change_materials(call.document, call.meshes_or_creatures("meshes"), [&](Material& material) {
    call.take("dirt", material.dirt);
    call.take("bump", material.bump);
    call.take("grain", material.grain);
  });
}

void put_layer(Call& call) {
  const RenderLayer* old = find_by_name(call.document.film.layers, call.text("name"));
  RenderLayer layer = old != nullptr ? *old : RenderLayer{call.text("name")};
  if (call.has("objects")) layer.objects = call.items("objects", Call::Among::objects);
  if (call.has("hold_outs")) layer.hold_outs = call.items("hold_outs", Call::Among::objects);
  set_layer(call.document, layer);
}

void remove_render_layer(Call& call) {
  Film& film = call.document.film;
  const std::string name = layer_named(call.document, call.text("name")).name;
  std::erase_if(film.composite, [&](const CompositeStep& step) { return !name.empty() && step.layer == name; });
  std::erase_if(film.layers, [&](const RenderLayer& layer) { return layer.name == name; });
}

std::vector<CompositeStep>::iterator numbered_step(Call& call) {
  std::vector<CompositeStep>& steps = call.document.film.composite;
  if (call.integer("step") > count(steps)) throw Error("there are only {} compositing steps", count(steps));
  return steps.begin() + (call.integer("step") - 1);
}

void put_step(Call& call) {
  CompositeStep& step = call.has("step") ? *numbered_step(call) : call.document.film.composite.emplace_back();
  call.take("kind", step.kind);
  call.take("pass", step.pass);
  call.take("amount", step.amount);
  call.take("gain", step.gain);
  if (call.has("layer")) step.layer = layer_named(call.document, call.text("layer")).name;
}

}  // namespace

std::vector<Command> shot_commands() {
  using namespace parameter;
  std::vector<Command> table;
  table.push_back(
      {"import",
       "File",
       "Import model",
       "Add another model or project to this scene, as a creature of its own",
       {model("model", "The file"),
        vector("at", "How far to move it. With none, a rigged creature steps aside if it would stand in another")
            .optional()
            .unasked(),
        text("name", "With none, the file's").optional().unasked()},
       [](Call& call) {
         Document model = call.model("model");
         if (call.has("name") && count(model.setup.creatures) == 1)
           model.setup.creatures.front().name = call.text("name");
         add_prop(call.document, model,
                  call.has("at") ? call.vector("at") : offset_to_stand_clear(call.document, call.scene, model));
         if (!model.setup.creatures.empty()) call.outcome.creature = call.document.setup.creatures.back().id;
       },
       {.shortcut = "Ctrl+I"}});
  table.push_back({"add_camera",
                   "Shot",
                   "Add camera",
                   "In the editor it sees what the view does, and otherwise the whole scene",
                   {text("name", "With none, its kind's").optional().unasked()},
                   add_stand<StageCamera>});
  table.push_back(
      {"add_shot",
       "Shot",
       "Add shot",
       "The timeline's clip, through the selected camera; or change the shot of that name",
       {text("name", "With none, a numbered one").optional().unasked(),
        texts("clips", "That play together").optional().from(Source::clip),
        integer("first", "Frame").within(0, kLatestFrame).optional().unasked(),
        integer("last", "Frame; with none, the end of the clips").within(0, kLatestFrame).optional().unasked(),
        which("camera")},
       put_shot});
  table.push_back({"remove_shot",
                   "Shot/More",
                   "Remove shot",
                   "Its camera and clips stay",
                   {text("name", "Of the shot")},
                   [](Call& call) {
                     std::erase_if(call.document.film.shots, [name = shot_named(call.document, call.text("name")).name](
                                                                 const Shot& shot) { return shot.name == name; });
                   }});
  return table;
}

std::vector<Command> lighting_commands() {
  using namespace parameter;
  std::vector<Command> table;
  table.push_back({"add_light",
                   "Shot",
                   "Add light",
                   "A spot on what the view looks at; its settings make it a sun, a point or a sky",
                   {text("name", "With none, its kind's").optional().unasked()},
                   add_stand<StageLight>});
  table.push_back({"gobo",
                   "Shot",
                   "Gobo",
                   "Shine the selected light through a picture",
                   {image("image", "The picture"), which("light")},
                   [](Call& call) { call.feature<StageLight>().gobo = chosen_image(call); }});
  table.push_back(
      {"no_gobo", "Shot", "Remove gobo", "Take the picture off the selected light", {which("light")}, [](Call& call) {
         call.feature<StageLight>().gobo = {};
       }});
  table.push_back({"link_light",
                   "Shot",
                   "Light only the selection",
                   "Select the objects, and the light last. With no objects, it lights all again",
                   {items("objects", "Meshes, coats, swarms and crowds").optional().from(Source::selection),
                    toggle("add", "Keep those that it has").initially(false).unasked(), which("light")},
                   [](Call& call) {
                     StageLight& light = call.feature<StageLight>();
                     if (!call.on("add")) light.only.clear();
                     append(light.only, call.items("objects", Call::Among::objects));
                   }});
  table.push_back(
      {"bump_map",
       "Shot",
       "Bump map",
       "Give the selected meshes the relief of a grey picture",
       {image("image", "White is high"), items("meshes", "With none, the creature's").optional().from(Source::meshes)},
       [](Call& call) {
         const Image normals = normals_from_bumps(chosen_image(call));
         change_materials(call.document, call.meshes_or_creatures("meshes"),
                          [&](Material& material) { material.maps[Material::normal_map] = normals; });
       }});
  table.push_back({"plate",
                   "Shot",
                   "Background plate",
                   "Put a picture behind the scene",
                   {image("image", "The picture")},
                   [](Call& call) { call.document.film.plate = chosen_image(call); }});
  table.push_back({"no_plate", "Shot", "Remove plate", "Go back to the plain background", {}, [](Call& call) {
                     call.document.film.plate = {};
                   }});
  table.push_back({"add_render_layer",
                   "Shot",
                   "Add render layer",
                   "Of the selected objects; or change the layer of that name",
                   {text("name", "Of the layer").initially(std::string("layer_1")),
                    items("objects", "With none, all but the hold-outs").optional().from(Source::selection),
                    items("hold_outs", "That cut holes in it").optional().unasked()},
                   put_layer});
  table.push_back({"remove_render_layer",
                   "Shot/More",
                   "Remove render layer",
                   "With the compositing steps that use it",
                   {text("name", "Of the layer")},
                   remove_render_layer});
  table.push_back(
      {"weather",
       "Shot/More",
       "Weather",
       "Dirt and bumps that the renderer makes up",
       {items("meshes", "With none, the creature's").optional().from(Source::meshes),
        number("dirt", "How much").within(0, 1).optional(), number("bump", "How much").within(0, 1).optional(),
        number("grain", "The size of the largest blotches, in metres").within(0, 1e9).optional()},
       weather_meshes});
  table.push_back(
      {"composite_step",
       "Shot/More",
       "Set compositing step",
       "Change a step, or add one",
       {integer("step", "From 1; with none, a new one at the end").within(1, 1e9).optional(),
        choice("kind", "What it does to the picture so far", named(kCompositeNames)).optional(),
        text("layer", "That it takes a pass of; empty for the whole scene").optional(),
        choice("pass", "Of that layer", named(kPassNames)).optional(),
        number("amount", "Of the pass; for a grade, the saturation; for a blur, hundredths of the picture's width")
            .within(0, kMostAmount)
            .optional(),
        vector("gain", "On red, green and blue").optional()},
       put_step});
  table.push_back({"composite_passes",
                   "Shot/More",
                   "Composite the passes",
                   "The steps that put the passes together as they were, in place of any others",
                   {},
                   [](Call& call) { call.document.film.composite = plain_composite(); }});
  table.push_back({"remove_composite_step",
                   "Shot/More",
                   "Remove compositing step",
                   "One, or all",
                   {integer("step", "From 1; with none, all").within(1, 1e9).optional()},
                   [](Call& call) {
                     call.has("step") ? void(call.document.film.composite.erase(numbered_step(call)))
                                      : call.document.film.composite.clear();
                   }});
  return table;
}

}  // namespace pinion
