#include <QListWidget>

#include "app/editor/panels/panels.h"
#include "app/editor/widgets/form.h"
#include "app/editor/widgets/panel.h"
#include "rig/check/check.h"

namespace pinion {
namespace {

class ExportPage : public Panel {
 public:
  explicit ExportPage(Commands& commands)
      : Panel(commands.editor, kDocument), settings_(new Form), findings_(new QListWidget) {
    settings_->add_settings(editor_, "export.");
    findings_->setObjectName("findings"), findings_->setWordWrap(true), findings_->setMinimumHeight(160);
    column(this,
           {heading("Export"), settings_,
            row({main_button(button(commands["export"])), button(commands["export_clip"], "This clip…")}),
            heading("Check"),
            button("Check every clip", "List what would go wrong on export or in motion", [this] { run_check(); }),
            findings_});
  }

 private:
  void refresh() override { settings_->refresh(); }

  void run_check() {
    editor_.run_job("Check", [this, now = editor_.workspace().settled()] {
      return [this, found = check(now.document, *now.scene)] {
        findings_->clear();
        for (const Finding& finding : found) findings_->addItem(to_qt(finding.item + ": " + finding.message));
        if (found.empty()) findings_->addItem("Nothing would go wrong.");
      };
    });
  }

  Form* settings_;
  QListWidget* findings_;
};

}  // namespace

QWidget* make_export_page(Commands& commands) { return new ExportPage(commands); }

}  // namespace pinion
