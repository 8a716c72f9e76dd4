#include <QProcess>
#include <QStandardPaths>
#include <iostream>

#include "app/editor/panels/key_view.h"
#include "app/editor/panels/picker.h"
#include "tests/editor/artist.h"
#include "tests/editor/window_tests.h"
#include "tests/support/fixtures.h"

using namespace pinion;
using namespace pinion::test;

namespace {

void click_in_picker(Artist& artist, const std::function<bool(const PickerLayout::Button&)>& wanted) {
  auto& picker = static_cast<PickerView&>(artist.find("picker"));
  const auto found = std::ranges::find_if(picker.buttons(), wanted);
  if (found == picker.buttons().end()) throw Error("the picker has no such button");
  artist.click(picker, picker.on_screen(found->place).toPoint());
}

void draw_joint_in_the_middle(Artist& artist) {
  artist.press("J");
  artist.click(artist.viewport, artist.viewport.rect().center(), Qt::ControlModifier);
  artist.press("Esc");
}

}  // namespace

void WindowTests::bird_gets_wings_plays_and_exports() {
  const TemporaryFolder folder;
  // Without the real models, the hawk's own posed surface stands in.
  if (!have_models()) write(hawk(), folder / "bird.obj");
  Artist artist;
  artist.open(have_models() ? model_path("creatures/bird.glb") : folder / "bird.obj");
  const QImage bare = artist.viewport.grabFramebuffer();
  artist.click_button("Add wings");
  QVERIFY(find_by_name(artist.editor.scene().meshes, "feathers_L") != nullptr);
  const QImage feathered = artist.viewport.grabFramebuffer();
  QVERIFY(feathered != bare);
  artist.press("Space");
  QCOMPARE(artist.editor.cursor().clip, "flap");
  QTRY_VERIFY(artist.editor.cursor().seconds > 0);
  QVERIFY(artist.viewport.grabFramebuffer() != feathered);
  artist.press("Space");
  artist.answer_with_file(folder / "out.fbx");
  artist.press("Ctrl+E");
  const Cursor at{"flap", -1, 0.2F};
  QVERIFY(shape_gap(surface_of(artist.editor.workspace().now(), at), surface_of(open_file(folder / "out.fbx"), at)) <
          1e-4F);
}

void WindowTests::fox_is_rigged_animated_undone_and_saved() {
  if (!have_models()) QSKIP("the models are absent");
  Artist artist;
  Editor& editor = artist.editor;
  artist.open(model_path("creatures/fox.glb"));
  const Document original = editor.document();
  const int nodes = count(editor.scene().nodes);

  artist.select_in_outliner("b_Spine01_02");
  draw_joint_in_the_middle(artist);
  QCOMPARE(count(editor.scene().nodes), nodes + 1);
  QCOMPARE(editor.scene().nodes[editor.scene().node(editor.lead())].parent, artist.id_of("b_Spine01_02"));

  const Id hand = artist.id_of("b_LeftHand_011");
  artist.click(artist.viewport, artist.pixel_of(hand));
  QCOMPARE(editor.lead(), hand);
  artist.command("add ik");
  const Id control = editor.lead();
  QCOMPARE(count(editor.scene().limbs), 1);

  artist.press("S");
  const QPoint low = artist.pixel_of(hand);
  artist.type_number(artist.find("frame"), "20");
  artist.drag_gizmo(1, {0, -40});
  QVERIFY(std::abs(artist.pixel_of(hand).y() - (low.y() - 40)) <= 2);
  const auto curve = [&] { return editor.playback().clip().curves->at({control, "ty"}); };
  ChannelKey moved;
  for (const auto& [key, each] : *editor.playback().clip().curves) {
    if (count(each.keys()) == 2 &&
        (moved.empty() ||
         std::abs(each.keys()[1].value) > std::abs(editor.playback().clip().curves->at(moved).keys()[1].value)))
      moved = key;
  }
  QCOMPARE(count(curve().keys()), 2);

  artist.press("G");
  auto& graph = static_cast<KeyView&>(artist.find("graph"));
  const Key before = editor.playback().clip().curves->at(moved).keys()[1];
  const QPoint at = graph.place_of(moved, before).toPoint();
  artist.drag(graph, at, at + QPoint(60, before.value > 0 ? 20 : -20));
  const Key after = editor.playback().clip().curves->at(moved).keys()[1];
  QVERIFY(after.time > before.time && std::abs(after.value) < std::abs(before.value));

  artist.command("picker");
  const QPoint in_ik = artist.pixel_of(hand);
  click_in_picker(artist, [](const auto& each) { return each.limb == 0; });
  QCOMPARE(editor.keyed()[editor.scene().limbs[0].blend_channel], 0.F);
  QVERIFY((artist.pixel_of(hand) - in_ik).manhattanLength() <= 1);
  const Id tail = artist.id_of("b_Tail01_012");
  click_in_picker(artist, [&](const auto& each) { return each.node == editor.scene().node(tail); });
  QCOMPARE(editor.lead(), tail);
  QCOMPARE(editor.modes.tool, Tool::rotate);

  artist.answer([&](QWidget& dialog) {
    QTest::keyClicks(&artist.find("Search", &dialog), "b_Tail");
    QTest::keyClicks(&artist.find("Replace with", &dialog), "brush");
    artist.click(artist.find("With children", &dialog), {8, 8});
    artist.click_button("Rename", &dialog);
  });
  artist.press("F2");
  QCOMPARE(editor.scene().name_of(tail), "brush01_012");
  artist.id_of("brush03_014");

  artist.answer([&](QWidget& dialog) {
    artist.choose("Attribute", "rz", &dialog);
    artist.choose("How", "randomise", &dialog);
    artist.type_number(artist.find("Value, or from", &dialog), "10");
    artist.type_number(artist.find("To", &dialog), "30");
    artist.click_button("OK", &dialog);
  });
  artist.press("Ctrl+R");
  const float turned = editor.keyed()[editor.scene().channel({tail, "rz"})];
  QVERIFY(turned > 10 && turned < 30);

  const Document finished = editor.document();
  const int steps = editor.workspace().position();
  QCOMPARE(steps, 8);
  for (int step = 0; step < steps; ++step) artist.press("Ctrl+Z");
  QVERIFY(editor.document() == original);
  QVERIFY(!artist.window.isWindowModified());
  for (int step = 0; step < steps; ++step) artist.press("Ctrl+Shift+Z");
  QVERIFY(editor.document() == finished);

  const TemporaryFolder folder;
  artist.answer_with_file(folder / "fox");
  artist.press("Ctrl+S");
  QVERIFY(open_file(folder / "fox.pinion").document == finished);
}

int work_until_killed(const char* project) {
  Artist artist;
  artist.open(project);
  draw_joint_in_the_middle(artist);
  const QDir copies(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
  if (!QTest::qWaitFor([&] { return !copies.entryList({"*.pinion"}).empty(); }, 60'000)) return 1;
  std::cout << "kept" << std::flush;
  QTest::qWait(60'000);
  return 1;
}

void WindowTests::killed_work_is_recovered_and_exported() {
  const TemporaryFolder folder;
  const Snapshot saved = have_models() ? open_model("creatures/fox.glb") : sausage();
  write(saved, folder / "work.pinion");
  QProcess other;
  other.start(QCoreApplication::applicationFilePath(), {"--work-until-killed", (folder / "work.pinion").c_str()});
  QVERIFY(other.waitForReadyRead(120'000));
  QVERIFY(Recovery::orphans().empty());  // a living editor's work is not on offer
  other.kill();
  QVERIFY(other.waitForFinished());

  Artist artist;
  artist.click_button("Recover");
  QCOMPARE(count(artist.editor.scene().nodes), count(saved.scene->nodes) + 1);
  QVERIFY(artist.window.isWindowModified());
  artist.answer_with_file(folder / "out.glb");
  artist.press("Ctrl+E");
  QVERIFY(read_file(folder / "out.glb").contains('"' + artist.editor.document().setup.nodes->back().name + '"'));
  artist.press("Ctrl+S");
  QVERIFY(open_file(folder / "work.pinion").document == artist.editor.document());
}

void WindowTests::closing_with_unsaved_work_asks() {
  Artist artist;
  artist.click_button("Empty scene");
  draw_joint_in_the_middle(artist);
  for (const char* answer : {"Cancel", "Discard"}) {
    QVERIFY(artist.window.isVisible());
    artist.answer([&](QWidget& dialog) { artist.click_button(answer, &dialog); });
    artist.press("Ctrl+Q");
  }
  QVERIFY(!artist.window.isVisible());
}
