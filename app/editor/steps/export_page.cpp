#include <QDialog>
#include <QListWidget>
#include <QPointer>

#include "app/editor/panels/panels.h"
#include "app/editor/widgets/form.h"
#include "app/editor/widgets/panel.h"
#include "io/io.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/framework/check/check.h"

namespace pinion {
namespace {

class ExportPage : public Panel {
 public:
  explicit ExportPage(Commands& commands)
      : Panel(commands.editor, kDocument), settings_(new Form), findings_(new QListWidget) {
    settings_->add_settings(editor_, "export.");
    findings_->setObjectName("findings");
    findings_->setWordWrap(true);
    findings_->setMinimumHeight(160);
    column(this,
           {heading("Export"), settings_,
            row({main_button(button(commands["export"])), button(commands["export_clip"], "This clip…")}),
            button(commands["export_clips"]), heading("Check"),
            button("Check every clip", "List what would go wrong on export or in motion", [this] { run_check(); }),
            findings_,
            button("Apply the fixes", "Make the settings that the findings suggest", [this] { apply_fixes(); })});
  }

  bool checks_by_itself = false;

 private:
  void refresh() override {
    settings_->refresh();
    if (checks_by_itself && !editor_.busy() && !editor_.in_gesture()) run_check();
  }

  void apply_fixes() {
    Arguments settings;
    for (const std::string& fix : std::exchange(fixes_, {}))
      settings.merge(parse_arguments(command_named("set"), {fix}));
    editor_.apply("Apply the fixes", [&](Document& document, const Scene& scene) {
      Notes ignored;
      run_command(command_named("set"), settings, document, scene, local_files(), ignored);
    });
  }

  void run_check() {
    editor_.run_job("Check", [page = QPointer(this), now = editor_.workspace().settled()] {
      return [page, found = check(now.document, *now.scene)] {
        if (page == nullptr) return;
        page->findings_->clear();
        page->fixes_.clear();
        for (const Finding& finding : found) {
          page->findings_->addItem(
              to_qt(finding.item + ": " + finding.message + (finding.fix.empty() ? "" : "\nFix: " + finding.fix)));
          if (!finding.fix.empty()) page->fixes_.push_back(finding.fix);
        }
        if (found.empty()) page->findings_->addItem("Nothing would go wrong.");
      };
    });
  }

  Form* settings_;
  QListWidget* findings_;
  std::vector<std::string> fixes_;
};

}  // namespace

QWidget* make_export_page(Commands& commands) { return new ExportPage(commands); }

void show_export_dialog(Commands& commands) {
  auto* dialog = new QDialog(&commands.window);
  auto* page = new ExportPage(commands);
  page->checks_by_itself = true;
  dialog->setObjectName("export_dialog");
  dialog->setWindowTitle("Export for a program");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setMinimumWidth(440);
  column(dialog, {page}, 4);
  dialog->show();
}

}  // namespace pinion
