#include <QLineEdit>
#include <QTest>

#include "app/editor/widgets/parts.h"
#include "rig/examples/examples.h"
#include "rig/gait/gait_feature.h"
#include "rig/wing/wing.h"
#include "tests/editor/artist.h"
#include "tests/editor/window_tests.h"
#include "tests/support/fixtures.h"

using namespace pinion;
using namespace pinion::test;

void WindowTests::each_creature_of_a_scene_is_reached_and_frozen() {
  const TemporaryFolder folder;
  write(hawk(), folder / "hawk.pinion");
  write({make_example("spider")}, folder / "spider.pinion");
  Artist artist;
  Editor& editor = artist.editor;
  artist.open(folder / "hawk.pinion");
  for (const char* file : {"spider.pinion", "hawk.pinion"}) {
    artist.answer_with_file(folder / file);
    artist.command("import model");
  }
  QCOMPARE(editor.creature()->name, "hawk_2");
  artist.answer([&](QWidget& dialog) {
    QTest::keyClicks(&artist.find<QLineEdit>("Name", &dialog), "slow");
    artist.click_button("OK", &dialog);
  });
  artist.command("rename creature");

  artist.click(artist.find("step_Features"));
  artist.click_button("Flight");
  artist.type_number(artist.find("wing.flap.rate"), "1.5");
  QCOMPARE(clip_named(editor.document(), editor.scene(), "slow_flap").seconds, 20.F / 30);
  QCOMPARE(clip_named(editor.document(), editor.scene(), "hawk_flap").seconds, 12.F / 30);
  editor.choose_clip("");
  artist.viewport.setFocus();
  artist.press("Space");
  QCOMPARE(to_qt(editor.cursor().clip), "slow_flap");
  artist.press("Space");
  artist.choose("creatures", "hawk");
  QCOMPARE(editor.cursor().clip, "hawk_flap");

  artist.answer([&](QWidget& dialog) {
    artist.choose("Feature", "wings (wing)", &dialog);
    artist.click_button("OK", &dialog);
  });
  artist.command("freeze");
  QCOMPARE(count(editor.document().setup.features.all<Wings>()), 1);
  QVERIFY(editor.document().setup.features.find("wing") == nullptr);
  artist.press("Ctrl+Z");
  QCOMPARE(count(editor.document().setup.features.all<Wings>()), 2);

  // Selecting anything of a creature chooses it.
  artist.select_in_outliner("spider");
  QCOMPARE(editor.creature()->name, "spider");
  artist.command("clear walk path");
  QVERIFY(first<Walking>(editor.document()).route.empty());
}

void WindowTests::simulating_is_a_job_that_can_be_cancelled() {
  Artist artist;
  Editor& editor = artist.editor;
  artist.command("spider open example");
  const Document before = editor.document();
  editor.perform("set", {{"gait.speed", 0.05}});
  QVERIFY(editor.busy());
  editor.cancel();
  artist.settle();
  QVERIFY(editor.document() == before);

  editor.perform("set", {{"gait.speed", 0.05}});
  artist.settle();
  QCOMPARE(editor.scene().products.of<PlannedWalk>("gait")->gait.speed, 0.05F);
  // What leaves the simulation as it is needs no job.
  editor.perform("set_channel", {{"channel", std::string("head_fk.ry")}, {"value", 10.0}});
  QVERIFY(!editor.busy());
  QCOMPARE(count(editor.document().values), 1);
}
