#include "app/editor/commands/commands.h"
#include "app/editor/state/selected.h"
#include "app/editor/widgets/question.h"
#include "rig/body/body_edits.h"
#include "rig/edit/pose_edits.h"

namespace pinion {
namespace {

std::optional<std::string> ask_name(Commands& commands, const QString& title, const std::string& initial) {
  Question question(&commands.window, title, "OK");
  const QLineEdit* name = question.text("Name", to_qt(initial));
  return question.ask() ? std::optional(name->text().trimmed().toStdString()) : std::nullopt;
}

const std::string& current_clip(const Editor& editor) {
  if (editor.cursor().clip.empty()) throw Error("choose or add a clip in the timeline first");
  return editor.cursor().clip;
}

void add_transport(Commands& commands, Editor& editor) {
  QAction* play = commands.add_switch(
      {"play", "Play", "Play or stop. Dragging a control while it plays records keys", "Space", "play"},
      [&] { return editor.playing(); }, [&](bool on) { editor.set_playing(on); });
  play->setAutoRepeat(false);
  const auto step = [&](float frames) {
    editor.set_time(editor.on_frame(editor.cursor().seconds + frames / editor.frame_rate()));
  };
  commands.add({"first", "First frame", "Go to the start of the range", "Home", "first"},
               [&] { editor.set_time(editor.modes.range_start); });
  commands.add({"last", "Last frame", "Go to the end of the range", "End", "last"},
               [&] { editor.set_time(std::min(editor.modes.range_end, editor.playback().clip().seconds)); });
  commands.add({"previous", "Previous frame", "Step back", ","}, [step] { step(-1); });
  commands.add({"next", "Next frame", "Step on", "."}, [step] { step(1); });
  commands.add_switch({"loop", "Loop", "Play the range again and again", "", "loop"}, editor.modes.loop);
}

void add_keying(Commands& commands, Editor& editor) {
  commands.add({"key", "Set key", "Key every channel of the selection at this frame", "S", "key"}, [&] {
    Cursor cursor = editor.cursor();
    const bool keyed = editor.apply("Set key", [&](Document& document, const Scene& scene) {
      if (cursor.clip.empty()) cursor.clip = add_clip(document, scene, "clip");
      set_keys(document, scene, cursor, keyable_channels(scene, editor.selection()));
    });
    if (keyed) editor.set_cursor(cursor);
  });
  commands.add_switch(
      {"auto_key", "Auto-key", "Key whatever is changed. Channels that have keys are always keyed", "", "auto_key"},
      [&] { return editor.cursor().auto_key; },
      [&](bool on) {
        Cursor cursor = editor.cursor();
        cursor.auto_key = on;
        editor.set_cursor(cursor);
      });
  commands.menu("Animate/Tangents");
  for (int kind = 0; const char* name : {"smooth", "bezier", "linear", "stepped"}) {
    commands.add_edit({name, in_words(name) + " tangents", "For the selected keys"},
                      [&editor, kind](Document& document, const Scene& scene) {
                        change_keys(document, scene, editor.cursor(), editor.modes.keys,
                                    [&](Key& key) { key.interpolation = static_cast<Interpolation>(kind); });
                      });
    ++kind;
  }
}

void add_clips(Commands& commands, Editor& editor) {
  const auto add = [&](const std::string& like) {
    std::optional<std::string> name = ask_name(commands, "New clip", like.empty() ? "clip" : like + "_copy");
    if (name && editor.apply("Add clip", [&](Document& document, const Scene& scene) {
          name = add_clip(document, scene, name->empty() ? "clip" : *name, like);
        }))
      editor.choose_clip(*name);
  };
  commands.add({"add_clip", "New clip…", "Start an empty clip", "", "add"}, [add] { add(""); });
  commands.add({"copy_clip", "Duplicate clip…", "Start a clip as a copy of this one", "", "copy"},
               [add, &editor] { add(current_clip(editor)); });
  commands.add({"rename_clip", "Rename clip…", "Change the name that it is exported under"}, [&] {
    const std::string old = current_clip(editor);
    const std::optional<std::string> name = ask_name(commands, "Rename clip", old);
    if (name && editor.apply("Rename clip",
                             [&](Document& document, const Scene& scene) { rename_clip(document, scene, old, *name); }))
      editor.choose_clip(*name);
  });
  commands.add_edit(
      {"remove_clip", "Delete clip", "A generated clip returns to how it was generated", "", "remove"},
      [&](Document& document, const Scene& scene) { remove_clip(document, scene, current_clip(editor)); });
  commands.add_switch(
      {"clip_loops", "Clip is a loop", "Its end runs into its start, so a coat's springy lag carries over"},
      [&] { return editor.playback().clip().loops; },
      [&](bool on) {
        editor.apply("Set looping", [&](Document& document, const Scene& scene) {
          editable_clip(document, scene, current_clip(editor)).loops = on;
        });
      });
  commands.add({"bake_clip", "Bake clip onto controls", "Move an imported clip's keys from the joints to the controls"},
               [&] {
                 editor.apply_as_job("Bake clip onto controls",
                                     [clip = current_clip(editor)](Document& document, const Scene& scene, Notes&) {
                                       bake_onto_controls(document, scene, clip);
                                     });
               });
  commands.add_edit({"add_layer", "Add layer", "Keys in a layer go on top of the clip's own", "", "add"},
                    [&](Document& document, const Scene& scene) {
                      std::vector<Layer>& layers = editable_clip(document, scene, current_clip(editor)).layers;
                      layers.push_back({fmt::format("Layer {}", count(layers) + 1)});
                    });
}

void add_posing(Commands& commands, Editor& editor) {
  const auto chosen = [&] { return copy_pose(editor.document(), editor.scene(), editor.cursor(), editor.selection()); };
  const auto mirrored = [&](const ChannelValues& pose) {
    return mirrored_pose(editor.document(), editor.scene(), pose);
  };
  commands.add({"copy_pose", "Copy pose", "Of the selection, or of every control", "Ctrl+C"},
               [&editor, chosen] { editor.modes.copied_pose = chosen(); });
  commands.add({"paste_pose", "Paste pose", "Put the copied pose here", "Ctrl+V"},
               [&] { editor.pose_channels(Phase::whole, "Paste pose", editor.modes.copied_pose); });
  commands.add({"paste_mirrored", "Paste mirrored", "Put the copied pose on the other side", "Ctrl+Shift+V"},
               [&editor, mirrored] {
                 editor.pose_channels(Phase::whole, "Paste mirrored", mirrored(editor.modes.copied_pose));
               });
  commands.add({"mirror_pose", "Mirror pose",
                "Give the other side the selection's pose; with no selection, swap the sides", "M"},
               [=, &editor] { editor.pose_channels(Phase::whole, "Mirror pose", mirrored(chosen())); });
  commands.add(
      {"reset_pose", "Reset pose", "Put the selection, or every control, back at rest", "Backspace"},
      [=, &editor] { editor.pose_channels(Phase::whole, "Reset pose", rest_values(editor.scene(), chosen())); });
  commands.add({"save_pose", "Save pose…", "Add the pose to the library", "", "add"}, [=, &commands, &editor] {
    if (const auto name = ask_name(commands, "Save pose", "pose"))
      editor.apply("Save pose", [&](Document& document, const Scene&) { save_pose(document, *name, chosen()); });
  });
}

void match_over_range(Commands& commands) {
  Editor& editor = commands.editor;
  const Limb limb = chosen_limb(editor);
  current_clip(editor);
  const float rate = editor.frame_rate(), last = std::round(editor.playback().clip().seconds * rate);
  Question question(&commands.window, "Match " + to_qt(limb.name), "Match");
  const QComboBox* mode = question.choice("Switch to", {"FK", "IK"}, editor.keyed()[limb.blend_channel] < 0.5F ? 1 : 0);
  const NumberField* from =
      question.number("From frame", std::round(editor.modes.range_start * rate), {0, last, 1, true});
  const NumberField* to =
      question.number("To frame", std::min(std::round(editor.modes.range_end * rate), last), {0, last, 1, true});
  if (!question.ask()) return;
  const Vec2 seconds = Vec2(std::min(from->value(), to->value()), std::max(from->value(), to->value())) / rate;
  editor.apply_as_job("Match over a range", [=, cursor = editor.cursor(), to_ik = mode->currentIndex() == 1](
                                                Document& document, const Scene& scene, Notes&) {
    match_limb_over(document, scene, cursor, limb.id, to_ik, seconds.x, seconds.y);
  });
}

}  // namespace

void add_animate_commands(Commands& commands) {
  Editor& editor = commands.editor;
  for (const auto add_section : {add_transport, add_keying, add_clips, add_posing}) {
    commands.menu("Animate");
    add_section(commands, editor);
  }
  commands.menu("Animate");
  commands.add_edit({"switch_ik", "Switch IK/FK", "Switch the selected limb, leaving it where it is", "K"},
                    [&](Document& document, const Scene& scene) {
                      const Limb& limb = chosen_limb(editor);
                      match_limb(document, scene, editor.cursor(), limb.id, editor.keyed()[limb.blend_channel] < 0.5F);
                    });
  commands.add({"match_range", "Switch IK/FK over a range…", "Match and key the selected limb on every frame"},
               [&] { match_over_range(commands); });
}

}  // namespace pinion
