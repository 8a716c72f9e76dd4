#include <QComboBox>
#include <QLineEdit>

#include "app/editor/commands/commands.h"
#include "app/editor/state/selected.h"
#include "app/editor/view/views.h"
#include "app/editor/widgets/question.h"
#include "app/render/write_pictures.h"
#include "io/pictures/numbered_files.h"
#include "rig/stage/stage_edits.h"

namespace pinion {
namespace {

// A camera sees what the view does. A light at the eye would cast no shadow that shows, so it is above and to the left.
Arguments placed_by_view(const Camera& view, const std::string& kind) {
  const bool is_camera = kind == "camera";
  const Vec3 place = is_camera ? view.eye() : view.target + view.rotation() * Vec3(-0.45F, 0.5F, 0.5F) * view.distance;
  Arguments settings{{kind + ".target", argument_for(view.target)}, {kind + ".place", argument_for(place)}};
  if (!is_camera) return settings;
  // So wide that the frame holds all that the view shows.
  const Setting& lens = setting_for("camera.focal_length");
  settings[lens.key] = std::clamp<double>(
      std::round(kFilmWidthMillimetres / 2 / view.half_height * std::min(view.size.y / view.size.x, kFilmShape.y)),
      lens.low, lens.high);
  return settings;
}

void move_to_view(Commands& commands) {
  Editor& editor = commands.editor;
  const Id camera = required_feature(editor, "camera");
  const Camera& view = commands.views.active().camera();
  ChannelValues values;
  for (const auto& [control, place] : {std::pair{stand_id(camera), view.eye()}, {target_id(camera), view.target}}) {
    const Vec3 move = place - origin_of(editor.pose().world[editor.scene().node(offset_of(control))]);
    for (int axis = 0; axis < 3; ++axis) values[{control, kNodeChannelNames[axis]}] = move[axis];
  }
  editor.pose_channels(Phase::whole, "Move camera to view", values);
}

void ask_and_render(Commands& commands) {
  enum Output { kStill, kMovie, kSequence, kTurntable, kSheet };
  Editor& editor = commands.editor;
  const Film& film = editor.document().film;
  QStringList plays{"The timeline's clip"}, layers{"Whole scene"};
  for (const Shot& shot : film.shots) plays << to_qt(shot.name);
  if (count(film.shots) > 1) plays << "All shots";
  for (const RenderLayer& layer : film.layers) layers << to_qt(layer.name);
  Question question(&commands.window, "Render", "Render…");
  QComboBox* output = question.choice("Output", {"Still", "Movie", "Sequence", "Turntable", "Contact sheet"});
  QComboBox* played =
      question.choice("Of", plays, std::max(static_cast<int>(plays.indexOf(to_qt(editor.modes.shot))), 0));
  NumberField *width = question.number("Width", 1280, {1, 8192, 4, true}),
              *height = question.number("Height", 720, {1, 8192, 4, true});
  QComboBox *layer = question.choice("Layer", layers),
            *pass = question.choice("Pass", in_words(parameter::named(kPassNames)) << "All");
  NumberField *frames = question.number("Frames", 36, {1, 1024, 0.5, true}),
              *start = question.number("First number", 0, {0, 1e8, 0.5, true});
  NumberField *step = question.number("Step", 1, {1, 1000, 0.1, true}),
              *padding = question.number("Digits", 4, {1, 9, 0.1, true});
  const auto enable = [=](int chosen) {
    frames->setEnabled(chosen >= kTurntable);
    step->setEnabled(chosen == kMovie || chosen == kSequence);
    start->setEnabled(chosen == kSequence);
    padding->setEnabled(chosen == kSequence);
  };
  QObject::connect(output, &QComboBox::currentIndexChanged, enable);
  enable(kStill);
  if (!question.ask()) return;

  const int kind = output->currentIndex(), shot = played->currentIndex() - 1;
  const auto whole = [](const NumberField* field, int otherwise) {
    return field->isEnabled() ? static_cast<int>(field->value()) : otherwise;
  };
  RenderRequest request{.width = whole(width, 0),
                        .height = whole(height, 0),
                        .turntable = kind == kTurntable ? whole(frames, 0) : 0,
                        .sheet = kind == kSheet ? whole(frames, 0) : 0,
                        .start = whole(start, 0),
                        .step = whole(step, 1),
                        .padding = whole(padding, 4)};
  if (shot >= 0 && shot < count(film.shots)) request.shot = film.shots[shot].name;
  if (shot < 0) request.clip = editor.cursor().clip;
  if (const Feature* camera = editor.document().setup.features.find(editor.modes.looked_through);
      camera != nullptr && shot < 0)
    request.camera = camera->name;
  if (kind == kStill) request.seconds = editor.cursor().seconds;
  if (layer->currentIndex() > 0) request.layer = film.layers[layer->currentIndex() - 1].name;
  request.passes.clear();
  for (int p = 0; p < count(kPassNames); ++p) {
    if (p == pass->currentIndex() || pass->currentIndex() == count(kPassNames))
      request.passes.push_back(static_cast<Pass>(p));
  }
  QString path = commands.files.ask_to_save("Render", kind == kMovie || kind == kTurntable
                                                          ? "Movie (*.mp4);;WebM (*.webm);;GIF (*.gif)"
                                                          : "PNG (*.png);;OpenEXR (*.exr)");
  if (path.isEmpty()) return;
  if (count(request.passes) > 1) path.insert(path.lastIndexOf('.'), "_{pass}");
  if (kind == kSequence && !path.contains("{}")) path.insert(path.lastIndexOf('.'), "_{}");
  editor.run_job("Render", [&editor, request, file = path.toStdString(), now = editor.workspace().settled()] {
    Notes notes;
    write_pictures(now.document, *now.scene, request, {file}, notes);
    return [&editor, file, notes] {
      editor.say("Rendered " + file, Tone::news);
      editor.say_notes(notes);
    };
  });
}

void ask_and_renumber(Commands& commands) {
  QString pattern =
      commands.files.ask_to_open("Any frame of the sequence", "Pictures (*.png *.exr *.jpg);;All files (*)");
  if (pattern.isEmpty()) return;
  pattern.replace(QRegularExpression(R"(\d+(?=\.\w+$))"), "{}");
  Question question(&commands.window, "Renumber", "Renumber");
  const NumberField *start = question.number("First number", 1, {0, 1e8, 0.5, true}),
                    *step = question.number("Step", 1, {1, 1000, 0.1, true}),
                    *padding = question.number("Digits", 4, {1, 9, 0.1, true});
  if (!question.ask()) return;
  const int files =
      renumber(pattern.toStdString(), pattern.toStdString(),
               {static_cast<int>(start->value()), static_cast<int>(step->value()), static_cast<int>(padding->value())});
  commands.editor.say(fmt::format("{} files were renumbered", files), Tone::news);
}

}  // namespace

void turn_to_shot(Editor& editor, const std::string& name) {
  const Shot shot = shot_named(editor.document(), name);
  const std::optional<Clip> clip =
      shot.clips.empty() ? std::nullopt : find_clip(editor.document(), editor.scene(), shot.clips.back());
  editor.modes.shot = name;
  // Side by side, another view looks through it.
  editor.modes.looked_through = editor.modes.view.layout == ViewLayout::one ? shot.camera : Id();
  editor.modes.step = WorkStep::animate;
  editor.choose_clip(clip ? shown_name(editor.document(), editor.scene(),
                                       editor.creature() != nullptr ? editor.creature()->id : Id(), clip->name)
                          : "");
  editor.modes.range_start = static_cast<float>(shot.first_frame) / editor.frame_rate();
  editor.modes.range_end = static_cast<float>(shot.last_frame) / editor.frame_rate();
  editor.set_time(editor.modes.range_start);
  editor.changed(kModes);
}

void add_shot_commands(Commands& commands) {
  Editor& editor = commands.editor;
  for (const std::string kind : {"camera", "light"}) {
    const auto show = [&editor, kind](const Outcome&) {
      editor.modes.step = WorkStep::animate;
      editor.modes.tool = Tool::move;
      if (kind == "light") editor.modes.view.lit = true;
    };
    commands.tailor("add_" + kind,
                    {[&commands, kind] { return placed_by_view(commands.views.active().camera(), kind); }, show});
  }
  commands.tailor("add_shot", {.then = [&editor](const Outcome& outcome) { turn_to_shot(editor, outcome.name); }});
  commands.add_edits("Shot");
  commands.menu("Shot");
  commands.add_switch(
      {"look_through", "Look through", "See what the selected camera sees; moving the view leaves it", "9"},
      [&] { return !editor.modes.looked_through.empty(); },
      [&](bool on) { editor.modes.looked_through = on ? required_feature(editor, "camera") : Id(); });
  commands.add({"camera_to_view", "Move camera to view",
                "Put the selected camera where the view is; with auto-key, this keys it"},
               [&] { move_to_view(commands); });

  commands.menu("Shot");
  commands.add_switch(
      {"lit", "Lit view", "With the scene's lights, shadows and grade, as a final frame has them", "Shift+L"},
      editor.modes.view.lit);
  commands.add(
      {"playblast", "Playblast", "A quick movie of the range as this view shows it, with its sound", "Shift+F12"},
      [&] { playblast(commands); });
  commands.add({"render", "Render…", "A still, a movie, a sequence, a turntable or a contact sheet", "F12"},
               [&] { ask_and_render(commands); });
  commands.add({"renumber", "Renumber a sequence…", "Give its files new numbers, never overwriting one"},
               [&] { ask_and_renumber(commands); });
}

}  // namespace pinion
