#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "tests/editor/artist.h"
#include "tests/editor/window_tests.h"
#include "tests/support/fixtures.h"

using namespace pinion;
using namespace pinion::test;

void WindowTests::a_model_is_corrected_and_exported_for_a_target() {
  const TemporaryFolder folder;
  Snapshot stretched = sausage();
  stretched.document.clips[0].curves.edit()[{"j1", "sy"}] = Curve({{0, 1}, {1, 2}});
  write(stretched, folder / "model.glb");
  Artist artist;
  artist.open(folder / "model.glb");
  QWidget& dialog = artist.find("import");
  const auto& summary = artist.find<QLabel>("size", &dialog);
  QVERIFY(summary.text().startsWith("3 m high"));
  artist.type_number(artist.find("import_scale", &dialog), "0.0254");
  QVERIFY(summary.height() >= summary.heightForWidth(summary.width()));
  artist.type_number(artist.find("import_height", &dialog), "1.5");
  QCOMPARE(summary.text().left(10), "1.5 m high");
  artist.click_button("Apply", &dialog);
  QVERIFY(std::abs(artist.editor.scene().bounds.extent().y - 1.5F) < 1e-4F);

  artist.command("export for a program");
  QWidget& exporting = artist.find("export_dialog");
  const auto findings = [&] {
    artist.settle();
    return artist.find<QListWidget>("findings", &exporting).item(0)->text();
  };
  QVERIFY(findings().contains("shear"));
  artist.click_button("Apply the fixes", &exporting);
  QCOMPARE(findings(), "Nothing would go wrong.");
  artist.choose("export.target", "unreal", &exporting);
  artist.answer_with_file(folder / "out.fbx");
  artist.click_button("Export…", &exporting);
  QVERIFY(open_file(folder / "out.fbx").document.origin->z_up);
  const auto* left_open = artist.window.findChild<QWidget*>("export_dialog");
  QVERIFY(left_open == nullptr || left_open->isHidden());
}

void WindowTests::a_crashing_importer_leaves_the_work() {
  const TemporaryFolder folder;
  write(sausage(), folder / "work.pinion");
  write(sausage(), folder / "model.glb");
  write_file(folder / "importer", "#!/bin/sh\nkill -SEGV $$\n");
  permissions(folder / "importer", std::filesystem::perms::owner_all);
  Artist artist;
  artist.open(folder / "work.pinion");
  qputenv("PINION_IMPORTER", (folder / "importer").c_str());
  artist.open(folder / "model.glb");
  qunsetenv("PINION_IMPORTER");
  QVERIFY(artist.message().contains("model.glb: the importer crashed"));
  QVERIFY(artist.editor.document() == sausage().document);
}

void WindowTests::saving_over_a_changed_file_asks() {
  const TemporaryFolder folder;
  write(sausage(), folder / "work.pinion");
  Artist artist;
  artist.open(folder / "work.pinion");
  write_file(folder / "work.pinion", "somebody else's");
  for (const char* answer : {"Cancel", "Save"}) {
    QCOMPARE(read_file(folder / "work.pinion"), "somebody else's");
    artist.answer([&](QWidget& dialog) { artist.click_button(answer, &dialog); });
    artist.press("Ctrl+S");
  }
  QVERIFY(open_file(folder / "work.pinion").document == sausage().document);
}

void WindowTests::a_damaged_project_offers_its_autosave() {
  const TemporaryFolder folder;
  write(sausage(), folder / "work.pinion");
  Artist artist;
  artist.open(folder / "work.pinion");
  artist.press("Ctrl+S");
  artist.press("Ctrl+N");
  std::string bytes = read_file(folder / "work.pinion");
  bytes[bytes.find("arrays.bin") + 200] ^= 1;
  write_file(folder / "work.pinion", bytes);

  QString question;
  artist.answer_with_file(folder / "work.pinion");
  artist.answer([&](QWidget& dialog) {
    question = artist.find<QLabel>("qt_msgbox_label", &dialog).text();
    artist.click_button("Open", &dialog);
  });
  artist.press("Ctrl+O");
  QVERIFY(question.contains("arrays.bin"));
  QVERIFY(artist.editor.document() == sausage().document);
  QVERIFY(artist.window.isWindowModified());
}
