#include <QToolButton>

#include "app/editor/panels/panels.h"
#include "app/editor/widgets/panel.h"
#include "app/editor/widgets/parts.h"
#include "app/editor/widgets/theme.h"
#include "rig/common/anatomy/body.h"
#include "rig/common/terrain/route.h"

namespace pinion {
namespace {

struct StepText {
  const char* name;
  const char* advice;
};
constexpr std::array<StepText, kWorkSteps> kSteps{{
    {"Model", "Open a model, or drop one on the window"},
    {"Guides", "Press 'Bring to life', or fit a skeleton under Guides"},
    {"Bind", "Bind the mesh to its skeleton"},
    {"Features", "Add wings or a coat, or go on to animate"},
    {"Animate", "Pose a control, and press S to key it"},
    {"Export", "Export FBX or glTF"},
}};

// The clips that come with wings or a coat are there unasked, so they do not count.
bool is_animated(const Document& document) {
  const auto has_keys = [](const Shared<Curves>& curves) {
    return std::ranges::any_of(*curves, [](const auto& entry) { return !entry.second.empty(); });
  };
  const auto is_keyed = [&](const Clip& clip) {
    return has_keys(clip.curves) || std::ranges::any_of(clip.layers, has_keys, &Layer::curves);
  };
  return std::ranges::any_of(document.clips, is_keyed) || !document.setup.features.all<Routed>().empty();
}

class StepBar : public Panel {
 public:
  explicit StepBar(Commands& commands) : Panel(commands.editor, kDocument | kModes | kSelection), advice_(hint("")) {
    QWidget* steps = row({});
    for (int s = 0; s < kWorkSteps; ++s) {
      auto* step = buttons_[s] = new QToolButton;
      step->setObjectName(QString("step_") + kSteps[s].name);
      step->setProperty("step", true);
      step->setText(kSteps[s].name);
      step->setToolTip(kSteps[s].advice);
      step->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
      step->setCheckable(true);
      connect(step, &QToolButton::clicked, this, [this, s] { choose(static_cast<WorkStep>(s)); });
      if (s > 0) steps->layout()->addWidget(hint("›"));
      steps->layout()->addWidget(step);
    }
    creatures_ =
        combo_box({}, [this](int index) { editor_.choose_creature(creatures_of(editor_.document())[index]->id); });
    creatures_->setObjectName("creatures");
    creatures_->setToolTip("The creature that the pages and the menus work on");
    creatures_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    advice_->setWordWrap(false);
    advice_->setIndent(14);
    column(this,
           {row({creatures_, steps, advice_, nullptr, icon_button(commands["undo"]), icon_button(commands["redo"]),
                 icon_button(commands["palette"])})},
           1);
  }

 private:
  void choose(WorkStep step) {
    editor_.modes.step = step;
    if (editor_.modes.tool > Tool::scale) editor_.modes.tool = Tool::move;
    editor_.changed(kModes);
  }

  void refresh() override {
    const Document& document = editor_.document();
    const Scene& scene = editor_.scene();
    const std::array<bool, kWorkSteps> done{
        !scene.meshes.empty(),
        std::ranges::count(scene.nodes, NodeKind::joint, &Node::kind) > 0,
        std::ranges::any_of(scene.meshes, [](const MeshItem& mesh) { return !mesh.skin.empty(); }),
        std::ranges::any_of(document.setup.features,
                            [](const Feature& feature) { return dynamic_cast<const Body*>(&feature) == nullptr; }),
        is_animated(document),
        editor_.modes.exported == editor_.workspace().settled().document};
    const std::vector<const Creature*> creatures = creatures_of(document);
    QStringList names;
    for (const Creature* creature : creatures) names << to_qt(creature->name);
    show_items(*creatures_, names, index_of(creatures, editor_.creature()));
    creatures_->setVisible(count(creatures) > 1);
    // A step that was passed over, as Features often is, is not asked for again.
    int next = kWorkSteps;
    while (next > 0 && !done[next - 1]) --next;
    if (const int missing = index_of(done, false); missing >= 0 && missing < static_cast<int>(WorkStep::features))
      next = missing;
    for (int s = 0; s < kWorkSteps; ++s) {
      buttons_[s]->setChecked(s == static_cast<int>(editor_.modes.step));
      buttons_[s]->setProperty("done", done[s]);
      buttons_[s]->setIcon(icons_[done[s] ? 0 : s == next ? 1 : 2]);
    }
    advice_->setText(next < kWorkSteps ? QString("Next: ") + kSteps[next].advice : "The export is up to date");
  }

  std::array<QToolButton*, kWorkSteps> buttons_{};
  std::array<QIcon, 3> icons_{icon_named("done"), icon_named("next"), icon_named("todo")};
  QLabel* advice_;
  QComboBox* creatures_;
};

}  // namespace

QWidget* make_step_bar(Commands& commands) { return new StepBar(commands); }

}  // namespace pinion
