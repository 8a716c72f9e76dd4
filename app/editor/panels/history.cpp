#include <QListWidget>

#include "app/editor/panels/panels.h"
#include "app/editor/widgets/panel.h"
#include "app/editor/widgets/parts.h"
#include "app/editor/widgets/theme.h"

namespace pinion {
namespace {

class History : public Panel {
 public:
  explicit History(Editor& editor) : Panel(editor, kDocument), list_(new QListWidget) {
    column(this, {list_}, 4);
    list_->setFocusPolicy(Qt::NoFocus);
    connect(list_, &QListWidget::itemClicked, this, [this] { editor_.go_to(list_->currentRow()); });
  }

 private:
  void refresh() override {
    if (editor_.in_gesture()) return;
    const Workspace& workspace = editor_.workspace();
    list_->clear();
    for (int step = 0; step < workspace.step_count(); ++step) {
      auto* item = new QListWidgetItem(to_qt(workspace.label(step)), list_);
      if (step > workspace.position()) item->setForeground(kDimText.darker(130));
    }
    list_->setCurrentRow(workspace.position());
  }

  QListWidget* list_;
};

}  // namespace

QWidget* make_history(Editor& editor) { return new History(editor); }

}  // namespace pinion
