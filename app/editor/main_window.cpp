#include "app/editor/main_window.h"

#include <QCloseEvent>
#include <QDir>
#include <QDockWidget>
#include <QMenu>
#include <QMimeData>
#include <QPointer>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>

#include "app/editor/desktop/desktop.h"
#include "app/editor/messages.h"
#include "app/editor/panels/panels.h"
#include "app/editor/state/preferences.h"
#include "app/editor/state/selected.h"
#include "app/editor/view/views.h"
#include "app/editor/widgets/parts.h"

namespace pinion {
namespace {

QWidget* scrolling(QWidget* panel) {
  auto* area = new QScrollArea;
  area->setWidget(panel);
  area->setWidgetResizable(true);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setMinimumWidth(300);
  area->setFocusPolicy(Qt::NoFocus);
  return area;
}

}  // namespace

MainWindow::MainWindow()
    : views_(new Views(editor_)), commands_(editor_, files_, *views_, sound_, *this), pages_(new QStackedWidget) {
  load_preferences();
  setAcceptDrops(true);
  pages_->addWidget(make_start_page(commands_));
  pages_->addWidget(make_view());
  auto* middle = new QWidget;
  QVBoxLayout* layout = column(middle, {make_recovery_offers(files_), make_messages(editor_, *this), pages_}, 0);
  layout->setSpacing(0);
  layout->setStretch(2, 1);
  setCentralWidget(middle);

  QToolBar* steps = addToolBar("Steps");
  steps->setObjectName("Steps");
  steps->setMovable(false);
  QWidget* bar = make_step_bar(commands_);
  bar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  steps->addWidget(bar);
  resize(QSize(1500, 920).boundedTo(screen()->availableSize()));
  add_docks();
  add_help_commands(commands_);
  restore_shortcuts(commands_);
  first_layout_ = saveState();
  restoreGeometry(QSettings().value("geometry").toByteArray());

  // The start page stands alone.
  steps->hide();
  for (QDockWidget* dock : findChildren<QDockWidget*>()) dock->hide();
  files_.opened = [this] { show_workspace(); };
  files_.model_opened = [this] { show_import_dialog(commands_); };
  editor_.watch(pages_, kDocument, [this] {
    if (editor_.workspace().position() > 0 && pages_->currentIndex() == 0) show_workspace();
  });
}

MainWindow::~MainWindow() {
  // Our widgets watch the editor, which goes before QWidget would delete them. The tab bars and splitters that Qt put
  // between the docks must stay: its layout uses them while a dock is removed.
  std::vector<QPointer<QWidget>> ours;
  for (QWidget* child : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    if (!child->inherits("QTabBar") && !child->objectName().startsWith("qt_")) ours.emplace_back(child);
  }
  for (const QPointer<QWidget>& child : ours) delete child.data();
}

void MainWindow::show_workspace() {
  if (pages_->currentIndex() == 0) {
    pages_->setCurrentIndex(1);
    // Though hidden, the start page would keep its height from the panels below.
    pages_->widget(0)->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    if (!restoreState(QSettings().value("layout").toByteArray())) restoreState(first_layout_);
  }
  const Scene& scene = editor_.scene();
  const bool has_controls = std::ranges::count(scene.nodes, NodeKind::control, &Node::kind) > 0;
  editor_.modes.view.joints = !has_controls;
  if (has_controls)
    editor_.modes.step = chosen_feature(editor_, "wing") != nullptr ? WorkStep::features : WorkStep::animate;
  for (const Feature* feature : features_on_show(editor_)) turn_to(editor_, feature->id);
  editor_.changed(kModes);
  editor_.modes.looked_through.clear();
  if (editor_.workspace().position() == 0 && viewport().camera().orthographic) viewport().look_from("perspective");
  views_->frame_all();
  viewport().setFocus();
  if (!editor_.document().film.shots.empty()) turn_to_shot(editor_, editor_.document().film.shots.front().name);
}

QWidget* MainWindow::make_view() {
  auto* tools = new QToolBar;
  tools->setOrientation(Qt::Vertical);
  tools->setIconSize({20, 20});
  for (const auto& group : {std::vector{"move", "rotate", "scale"},
                            {"local", "snap"},
                            {"draw_joints", "paint"},
                            {"shaded", "wireframe", "xray", "weights"},
                            {"frame"}}) {
    if (!tools->actions().empty()) tools->addSeparator();
    for (const char* id : group) tools->addAction(commands_[id]);
  }
  QWidget* view = row({tools, views_});
  views_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  view->layout()->setSpacing(0);
  return view;
}

QWidget* MainWindow::make_step_pages() {
  auto* stack = new QStackedWidget;
  for (const auto make :
       {make_model_page, make_guides_page, make_bind_page, make_features_page, make_animate_page, make_export_page})
    stack->addWidget(scrolling(make(commands_)));
  editor_.watch(stack, kModes, [this, stack] { stack->setCurrentIndex(static_cast<int>(editor_.modes.step)); });
  return stack;
}

QDockWidget* MainWindow::add_dock(const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
  auto* dock = new QDockWidget(title, this);
  dock->setObjectName(title);
  dock->setWidget(panel);
  addDockWidget(area, dock);
  commands_.add({qPrintable("show_" + title), title, "Show this panel"}, [dock] {
    dock->show();
    dock->raise();
    if (dock->widget()->focusProxy() != nullptr) dock->widget()->setFocus();
  });
  return dock;
}

void MainWindow::add_docks() {
  QWidget* script_panel = make_script_panel(commands_, scripts_);
  add_script_commands(commands_, scripts_);
  commands_.menu("Window");
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::South);
  QDockWidget* step = add_dock("Tools", make_step_pages(), Qt::LeftDockWidgetArea);
  QDockWidget* outliner = add_dock("Outliner", make_outliner(editor_), Qt::RightDockWidgetArea);
  QDockWidget* channels = add_dock("Channels", scrolling(make_channel_box(editor_)), Qt::RightDockWidgetArea);
  tabifyDockWidget(outliner, add_dock("Picker", scrolling(make_picker(commands_)), Qt::RightDockWidgetArea));
  tabifyDockWidget(outliner, add_dock("History", make_history(commands_), Qt::RightDockWidgetArea));
  outliner->raise();
  QDockWidget* graph = add_dock("Graph", make_graph_editor(commands_), Qt::BottomDockWidgetArea);
  QDockWidget* timeline = add_dock("Timeline", make_timeline(commands_), Qt::BottomDockWidgetArea);
  splitDockWidget(graph, timeline, Qt::Vertical);
  QDockWidget* sheet = add_dock("Dope sheet", make_dope_sheet(commands_), Qt::BottomDockWidgetArea);
  tabifyDockWidget(graph, sheet);
  QDockWidget* script = add_dock("Script", script_panel, Qt::BottomDockWidgetArea);
  tabifyDockWidget(graph, script);
  timeline->setTitleBarWidget(new QWidget);
  graph->hide();
  sheet->hide();
  script->hide();
  commands_["show_Dope sheet"]->setShortcut(Qt::Key_D);
  commands_["show_Graph"]->setShortcut(Qt::Key_G);
  commands_["show_Script"]->setShortcut(Qt::Key_F4);
  resizeDocks({step, outliner}, {310, 300}, Qt::Horizontal);
  resizeDocks({outliner, channels}, {520, 320}, Qt::Vertical);
  commands_.menu("Window");
  commands_.add({"reset_layout", "Reset layout", "Put the panels back where they started"},
                [this] { restoreState(first_layout_); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!files_.may_leave()) return event->ignore();
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  if (pages_->currentIndex() == 1) settings.setValue("layout", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // After the drop has ended, since opening may ask a question.
  QTimer::singleShot(0, this, [this, path = event->mimeData()->urls().value(0).toLocalFile()] {
    if (!QDir::match(to_qt(command_named("add_sound").parameter("file")->choices.front()), QFileInfo(path).fileName()))
      return files_.open(path);
    editor_.guarded([&] { commands_.run("add_sound", {{"file", path.toStdString()}}); });
  });
}

}  // namespace pinion
