#include <QDialog>
#include <QPointer>

#include "app/editor/panels/panels.h"
#include "app/editor/widgets/form.h"
#include "app/editor/widgets/number_text.h"
#include "rig/framework/authoring/model_edits.h"

namespace pinion {

void show_import_dialog(Commands& commands) {
  Editor& editor = commands.editor;
  delete commands.window.findChild<QDialog*>("import");
  auto* dialog = new QDialog(&commands.window, Qt::Tool);
  dialog->setObjectName("import");
  dialog->setWindowTitle("Size and facing");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAttribute(Qt::WA_ShowWithoutActivating);

  const auto correction = std::make_shared<Correction>();
  const Vec3 size = editor.scene().bounds.extent();
  auto* form = new Form;
  QLabel* summary = hint("");
  summary->setObjectName("size");
  // A window does not grow when a label wraps, and longer numbers take a second line.
  summary->setMinimumHeight(2 * summary->fontMetrics().lineSpacing() + 4);
  form->add(summary);
  form->on_refresh([=] {
    const Vec3 now = size * correction->scale;
    const int up = correction->up / 2, facing = correction->facing / 2;
    summary->setText(up == facing
                         ? "It cannot face the way that is up."
                         : QString("%1 high, %2 wide and %3 from front to back")
                               .arg(length_text(now[up]), length_text(now[3 - up - facing]), length_text(now[facing])));
  });
  form->add(
      Setting::number("import_scale", "Scale", 1, 1e-5, 1e5, "times",
                      "0.01 if it was made in centimetres, and 0.0254 for inches"),
      [=] { return correction->scale; },
      [=](const SettingValue& value, Phase) {
        correction->scale = static_cast<float>(std::get<double>(value));
        form->refresh();
      });
  const auto modelled_height = [=] { return std::max(size[correction->up / 2], 1e-9F); };
  form->add(
      Setting::number("import_height", "Height", 1, 1e-6, 1e9, "m", "What it should be, which sets the scale"),
      [=] { return modelled_height() * correction->scale; },
      [=](const SettingValue& value, Phase) {
        correction->scale = static_cast<float>(std::get<double>(value)) / modelled_height();
        form->refresh();
      });
  for (const auto& [key, label, axis] :
       {std::tuple{"import_up", "Its top is", &Correction::up}, {"import_facing", "It faces", &Correction::facing}})
    form->add(
        Setting::choice(key, label, {kAxisNames.begin(), kAxisNames.end()},
                        "As it stands now. The front view, key 1, looks at +z, with +x to the right"),
        [=, own = axis] { return std::string(kAxisNames[*correction.*own]); },
        [=, own = axis](const SettingValue& value, Phase) {
          *correction.*own = index_of(kAxisNames, std::get<std::string>(value));
          form->refresh();
        });
  form->refresh();

  const auto correct = [=, &commands] {
    const Arguments arguments{{"scale", static_cast<double>(correction->scale)},
                              {"up", std::string(kAxisNames[correction->up])},
                              {"facing", std::string(kAxisNames[correction->facing])}};
    commands.editor.perform("size_and_facing", arguments, [&commands, open = QPointer(dialog)](const Outcome&) {
      if (open != nullptr) open->close();
      commands["frame"]->trigger();
    });
  };
  column(dialog,
         {form, row({nullptr, button("It is right", "Leave it as it is", [dialog] { dialog->close(); }),
                     main_button(button("Apply", "Stand it up along +y, facing +z", correct))})},
         12);
  // Going on with the work is an answer too.
  editor.watch(dialog, kScene, [dialog] { dialog->close(); });
  dialog->resize(340, 0);
  dialog->move(commands.window.geometry().bottomRight() - QPoint(360, 260));
  dialog->show();
}

}  // namespace pinion
