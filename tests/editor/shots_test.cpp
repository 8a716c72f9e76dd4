#include <QPushButton>

#include "rig/cloth/cloth_feature.h"
#include "tests/editor/artist.h"
#include "tests/editor/window_tests.h"
#include "tests/support/fixtures.h"

using namespace pinion;
using namespace pinion::test;

void WindowTests::cloth_is_pinned_lit_shot_and_rendered() {
  const TemporaryFolder folder;
  Document start = document_of(sheet(12, 1));
  start.settings = {{"render.samples", 2.0}, {"render.shadow_size", 256.0}};
  write({start}, folder / "flag.pinion");
  Artist artist;
  Editor& editor = artist.editor;
  artist.open(folder / "flag.pinion");
  artist.command("make cloth");
  QCOMPARE(editor.cursor().clip, "cloth");
  artist.click_button("Paint pins");
  artist.click(artist.viewport, artist.pixel_of(Vec3(0.2F, 0.3F, 0)));
  QCOMPARE(count(*first<Cloth>(editor.document()).pins), 1);
  QVERIFY(distance(first<Cloth>(editor.document()).pins->at(0).place, Vec3(0.2F, 0.3F, 0)) < 0.02F);
  artist.type_number(artist.find("cloth.seconds"), "0.2");
  artist.press("Esc");

  const QImage plain = artist.viewport.grabFramebuffer();
  const Camera working = artist.viewport.camera();
  artist.command("add light");
  artist.click_button("Add camera");
  artist.click_button("Add shot");
  QVERIFY(editor.modes.view.lit && artist.viewport.grabFramebuffer() != plain);
  QCOMPARE(editor.document().film.shots.at(0).last_frame, 6);
  QVERIFY(distance(artist.viewport.camera().eye(), working.eye()) < 1e-3F);
  const float half_height = artist.viewport.camera().half_height;
  const Vec2 size = artist.viewport.camera().size;
  QVERIFY(half_height * size.x / size.y * kFilmShape.y > 0.97F * working.half_height);
  artist.type_number(artist.find("focal_length"), "200");
  QVERIFY(artist.viewport.camera().half_height < half_height / 2);

  artist.answer([&](QWidget& question) {
    artist.choose("Output", "Sequence", &question);
    artist.type_number(artist.find("Width", &question), "48");
    artist.type_number(artist.find("Height", &question), "27");
    artist.click_button("Render…", &question);
  });
  artist.answer_with_file(folder / "frame.png");
  artist.press("F12");
  QVERIFY(exists(folder / "frame_0006.png"));
  artist.press("Ctrl+S");
  QVERIFY(open_file(folder / "flag.pinion").document == editor.document());
  for (int step = editor.workspace().position(); step > 0; --step) artist.press("Ctrl+Z");
  QVERIFY(editor.document() == start);
}
