#include <QDropEvent>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>

#include "app/editor/panels/panels.h"
#include "app/editor/widgets/panel.h"
#include "app/editor/widgets/parts.h"
#include "app/editor/widgets/theme.h"
#include "rig/framework/authoring/batch_edits.h"
#include "rig/framework/authoring/skeleton_edits.h"

namespace pinion {
namespace {

enum Column { kName, kShown, kLocked };

Id id_of(const QTreeWidgetItem* item) {
  return item == nullptr ? Id() : item->data(kName, Qt::UserRole).toString().toStdString();
}

struct Entry {
  Id id;
  Id parent;
  std::string name;
  const char* icon;
  bool operator==(const Entry&) const = default;
};

// Parents first. Helpers are left out, and so are the hundreds of feather joints, which no one edits.
std::vector<Entry> entries_of(const Document& document, const Scene& scene) {
  std::vector<Entry> entries;
  entries.reserve(scene.meshes.size() + scene.nodes.size());
  for (const MeshItem& mesh : scene.meshes) entries.push_back({mesh.id, "", mesh.name, "mesh"});
  for (const ReferenceImage& reference : document.references)
    entries.push_back({reference.id, "", reference.image.name, "image"});
  std::vector<Id> listed_as(scene.nodes.size());
  for (int n = 0; n < count(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    const int parent = scene.rig().nodes[n].parent;
    listed_as[n] = parent < 0 ? Id() : listed_as[parent];
    if (node.kind == NodeKind::helper || node.feather) continue;
    entries.push_back({node.id, std::exchange(listed_as[n], node.id), node.name,
                       node.kind == NodeKind::joint     ? "joint"
                       : node.kind == NodeKind::control ? "control"
                                                        : "group"});
  }
  for (const ConstraintItem& item : document.setup.constraints) {
    entries.push_back({item.id, item.nodes.empty() ? item.driven.item : item.nodes[0],
                       in_words(kConstraintNames[static_cast<int>(item.kind)]).toStdString(), "constraint"});
  }
  return entries;
}

class Tree : public QTreeWidget {
 public:
  std::function<void(const Id&)> dropped_on;

 protected:
  // The document moves the items; the tree only shows the result.
  void dropEvent(QDropEvent* event) override {
    event->setDropAction(Qt::IgnoreAction);
    event->accept();
    setState(NoState);
    dropped_on(id_of(itemAt(event->position().toPoint())));
  }
};

class Outliner : public Panel {
 public:
  explicit Outliner(Editor& editor) : Panel(editor, kDocument | kSelection), search_(new QLineEdit), tree_(new Tree) {
    search_->setPlaceholderText("Search");
    search_->setClearButtonEnabled(true);
    tree_->setObjectName("outliner");
    tree_->setColumnCount(3);
    tree_->setHeaderHidden(true);
    tree_->setIndentation(9);
    tree_->setUniformRowHeights(true);
    tree_->setIconSize({14, 14});
    tree_->setSelectionMode(QTreeWidget::ExtendedSelection);
    tree_->setDragDropMode(QTreeWidget::DragDrop);
    tree_->setEditTriggers(QTreeWidget::DoubleClicked);
    tree_->setExpandsOnDoubleClick(false);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setMinimumSectionSize(20);
    tree_->header()->setSectionResizeMode(kName, QHeaderView::Stretch);
    tree_->setColumnWidth(kShown, 22);
    tree_->setColumnWidth(kLocked, 22);
    column(this, {search_, tree_}, 4);
    connect(search_, &QLineEdit::textChanged, this, [this] { filter(tree_->invisibleRootItem()); });
    connect(tree_, &QTreeWidget::itemSelectionChanged, this, [this] { take_selection(); });
    connect(tree_, &QTreeWidget::itemClicked, this,
            [this](const QTreeWidgetItem* item, int which) { toggle(id_of(item), which); });
    connect(tree_, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) { rename(item); });
    tree_->dropped_on = [this](const Id& parent) {
      Arguments arguments{{"items", Ids{editor_.selection()}}};
      if (!parent.empty()) arguments["parent"] = Ids{{parent}};
      editor_.perform(parent.empty() ? "unparent" : "parent", arguments);
    };
  }

 private:
  void refresh() override {
    if (editor_.in_gesture()) return;
    const QSignalBlocker quiet(tree_);
    if (std::vector<Entry> entries = entries_of(editor_.document(), editor_.scene()); entries != entries_)
      fill(std::move(entries));
    for (const auto& [id, item] : items_) {
      show_icon(item, kShown, contains(editor_.document().hidden, id) ? "hidden" : "eye");
      show_icon(item, kLocked, contains(editor_.document().locked, id) ? "lock" : "unlocked");
      if (const bool selected = contains(editor_.selection(), id); selected != item->isSelected())
        item->setSelected(selected);
    }
    if (std::exchange(revealed_, editor_.lead()) != editor_.lead() && items_.contains(revealed_))
      tree_->scrollToItem(items_[revealed_]);
  }

  void show_icon(QTreeWidgetItem* item, int which, const char* name) {
    if (!icons_.contains(name)) icons_[name] = icon_named(name);
    if (item->icon(which).cacheKey() != icons_[name].cacheKey()) item->setIcon(which, icons_[name]);
  }

  void fill(std::vector<Entry> entries) {
    std::map<Id, bool> expanded;
    for (const auto& [id, item] : std::exchange(items_, {})) expanded[id] = item->isExpanded();
    tree_->clear();
    entries_ = std::move(entries);
    for (const Entry& entry : entries_) {
      auto* item = new QTreeWidgetItem(
          items_.contains(entry.parent) ? items_[entry.parent] : tree_->invisibleRootItem(), {to_qt(entry.name)});
      item->setData(kName, Qt::UserRole, to_qt(entry.id));
      item->setFlags(item->flags() | Qt::ItemIsEditable);
      item->setToolTip(kName, item->text(kName));
      item->setToolTip(kShown, "Show or hide");
      item->setToolTip(kLocked, "A locked item cannot be picked or moved");
      show_icon(item, kName, entry.icon);
      items_[entry.id] = item;
    }
    constexpr int kFewChildren = 12;
    for (const auto& [id, item] : items_)
      item->setExpanded(expanded.contains(id) ? expanded[id] : item->childCount() < kFewChildren);
    if (!search_->text().isEmpty()) filter(tree_->invisibleRootItem());
  }

  // Whether the item, or anything below it, matches.
  bool filter(QTreeWidgetItem* item) {
    bool below = false;
    for (int i = 0; i < item->childCount(); ++i) below = filter(item->child(i)) || below;
    const bool matches = item->text(kName).contains(search_->text(), Qt::CaseInsensitive);
    item->setHidden(!below && !matches);
    if (below && !search_->text().isEmpty()) item->setExpanded(true);
    return below || matches;
  }

  // The order of selection matters to constraints, so the old items stay in front.
  void take_selection() {
    std::vector<Id> selection = editor_.selection();
    std::erase_if(selection, [&](const Id& id) { return !items_.contains(id) || !items_[id]->isSelected(); });
    for (const QTreeWidgetItem* item : tree_->selectedItems()) {
      if (!contains(selection, id_of(item))) selection.push_back(id_of(item));
    }
    editor_.select(selection);
  }

  void toggle(const Id& id, int which) {
    if (which == kName) return;
    const Document& document = editor_.document();
    if (which == kShown)
      return editor_.perform("hide", {{"items", Ids{{id}}}, {"hidden", !contains(document.hidden, id)}});
    editor_.perform("lock", {{"items", Ids{{id}}}, {"locked", !contains(document.locked, id)}});
  }

  void rename(const QTreeWidgetItem* item) {
    editor_.perform("set_name", {{"item", Ids{{id_of(item)}}}, {"name", item->text(kName).toStdString()}});
    entries_.clear();  // a refused name must not stay on show
  }

  QLineEdit* search_;
  Tree* tree_;
  std::vector<Entry> entries_;
  std::map<Id, QTreeWidgetItem*> items_;
  std::map<std::string, QIcon> icons_;
  Id revealed_;
};

}  // namespace

QWidget* make_outliner(Editor& editor) { return new Outliner(editor); }

}  // namespace pinion
