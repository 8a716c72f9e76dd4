#include <QFileInfo>

#include "app/editor/panels/panels.h"
#include "app/editor/widgets/parts.h"
#include "app/editor/widgets/theme.h"
#include "rig/examples/examples.h"

namespace pinion {

QWidget* make_start_page(Commands& commands) {
  auto* mark = new QLabel;
  mark->setPixmap(icon_named("pinion").pixmap(QSize(64, 64), commands.window.devicePixelRatioF()));
  auto* title = new QLabel("Pinion");
  title->setProperty("title", true);
  auto* card = new QWidget;
  card->setFixedWidth(420);
  QVBoxLayout* list =
      column(card, {row({mark, title, nullptr}),
                    hint("Drop a bird, a dragon, a human or a spider here, and rig it in a minute."), heading("Start"),
                    row({main_button(button(commands["open"], "Open a model or a project…")),
                         button(commands["new"], "Empty scene")}),
                    heading("Examples")});
  list->setSpacing(8);
  const auto add_link = [&](const char* icon, QPushButton* link) {
    link->setIcon(icon_named(icon));
    link->setStyleSheet("QPushButton { text-align: left; padding: 8px 12px }");
    list->addWidget(link);
  };
  for (const std::string& name : example_names()) add_link("feather", button(commands[("example_" + name).c_str()]));
  if (!ProjectFiles::recent().empty()) list->addWidget(heading("Recent"));
  for (const QString& path : ProjectFiles::recent())
    add_link("mesh", button(QFileInfo(path).fileName(), path, [&commands, path] { commands.files.open(path); }));
  auto* page = new QWidget;
  column(page, {nullptr, row({nullptr, card, nullptr}), nullptr});
  return page;
}

}  // namespace pinion
