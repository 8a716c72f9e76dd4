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
      : Panel(commands.editor, kDocument | kJob), settings_(new Form), findings_(new QListWidget) {
    settings_->add_settings(editor_, "export.");
    // Even if the artist has gone on to another page.
    editor_.watch(this, kJob, [this] {
      if (wants_fixes_) QTimer::singleShot(0, this, [this] { refresh(); });
    });
    findings_->setObjectName("findings");
    findings_->setWordWrap(true);
    findings_->setMinimumHeight(160);
    column(this,
           {heading("Export"), settings_,
            row({main_button(button(commands["export"])), button(commands["export_clip"], "This clip…")}),
            button(commands["export_clips"]), heading("Check"),
            button("Check every clip", "List what would go wrong on export or in motion", [this] { run_check(); }),
            findings_,
            button("Apply the fixes", "Make the settings that the findings suggest", [this] { ask_for_fixes(); })});
  }

  bool checks_by_itself = false;

 private:
  bool is_checked() const { return checked_ == editor_.workspace().settled().document; }

  void refresh() override {
    settings_->refresh();
    if (editor_.busy() || editor_.in_gesture()) return;
    // A check that was cancelled or refused is not started again, and takes the wish to fix with it.
    const bool has_failed = started_ == editor_.workspace().settled().document && !is_checked();
    if (has_failed) wants_fixes_ = false;
    if (is_checked() && wants_fixes_) {
      apply_fixes();
    } else if (!is_checked() && !has_failed && (checks_by_itself || wants_fixes_)) {
      run_check();
    }
  }

  // The fixes are those of the work as it is now, so they wait for its check.
  void ask_for_fixes() {
    wants_fixes_ = true;
    if (editor_.busy()) editor_.say(fmt::format("The fixes will follow '{}'", editor_.job_label()), Tone::news);
    if (!editor_.busy()) started_.reset();
    refresh();
  }

  void apply_fixes() {
    wants_fixes_ = false;
    if (fixes_.empty()) return editor_.say("No setting would mend anything", Tone::news);
    Arguments settings;
    for (const std::string& fix : fixes_) settings.merge(parse_arguments(command_named("set"), {fix}));
    // For every creature, and not the chosen one alone.
    const auto set_all = [&](Document& document, const Scene& scene) {
      Notes ignored;
      run_command(command_named("set"), settings, document, scene, local_files(), ignored);
    };
    editor_.apply("Apply the fixes", RepeatableEdit{set_all, {{"set", settings}}}, [page = QPointer(this)] {
      if (page != nullptr && !page->is_checked()) page->run_check();
    });
  }

  void run_check() {
    if (!editor_.busy()) started_ = editor_.workspace().settled().document;
    editor_.run_job("Check", [page = QPointer(this), now = editor_.workspace().settled()] {
      return [page, document = now.document, found = check(now.document, *now.scene)] {
        if (page != nullptr) page->show_findings(document, found);
      };
    });
  }

  void show_findings(const Document& document, const std::vector<Finding>& found) {
    checked_ = document;
    findings_->clear();
    fixes_.clear();
    for (const Finding& finding : found) {
      findings_->addItem(with_settings_in_words(finding.item + ": " + finding.message +
                                                (finding.fix.empty() ? "" : "\nFix: " + finding.fix)));
      if (!finding.fix.empty()) fixes_.push_back(finding.fix);
    }
    if (found.empty()) findings_->addItem("Nothing would go wrong.");
  }

  Form* settings_;
  QListWidget* findings_;
  std::optional<Document> started_;  // the last that a check was started on
  std::optional<Document> checked_;  // and the one that the findings are of
  std::vector<std::string> fixes_;
  bool wants_fixes_ = false;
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
  // It covers the view, and its work is done once the file is written.
  Editor& editor = commands.editor;
  editor.watch(dialog, kModes, [dialog, &editor, before = editor.modes.exported] {
    if (editor.modes.exported != before) dialog->close();
  });
  dialog->show();
}

}  // namespace pinion
