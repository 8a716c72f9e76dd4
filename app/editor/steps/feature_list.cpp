#include <QComboBox>
#include <QPushButton>

#include "app/editor/panels/panels.h"
#include "app/editor/state/selected.h"
#include "app/editor/widgets/form.h"
#include "app/editor/widgets/panel.h"
#include "app/editor/widgets/parts.h"

namespace pinion {
namespace {

class FeatureList : public Panel {
 public:
  explicit FeatureList(Commands& commands)
      : Panel(commands.editor, kDocument | kModes | kSelection), full_(new QWidget), settings_(new Form) {
    features_ = combo_box({}, [this](int index) {
      shown_ = features_on_show(editor_)[index]->id;
      refresh();
    });
    features_->setObjectName("all_features");
    features_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    const auto for_shown = [&](const char* text, const char* command, const char* help) {
      return button(text, help, [this, command] { editor_.perform(command, on_feature(shown_)); });
    };
    column(full_,
           {features_,
            row({for_shown("Freeze", "freeze", "Turn its result into plain meshes, joints and keys"),
                 for_shown("Remove", "remove_feature", "With all that is built on it")}),
            settings_},
           0);
    column(this, {hint("Every feature of this creature."), full_, nullptr});
  }

 private:
  void refresh() override {
    const std::vector<const Feature*> features = features_on_show(editor_);
    full_->setVisible(!features.empty());
    const int chosen = best_index(count(features), [&](int f) { return features[f]->id == shown_ ? 1 : 0; });
    shown_ = chosen < 0 ? Id() : features[chosen]->id;
    QStringList names;
    for (const Feature* feature : features) names << to_qt(feature->name + " (" + feature->kind().name + ")");
    show_items(*features_, names, chosen);
    if (settings_->start_if_new(shown_) && chosen >= 0)
      settings_->add_settings(editor_, features[chosen]->kind().name + ".", shown_);
    settings_->refresh();
  }

  QWidget* full_;
  Form* settings_;
  QComboBox* features_;
  Id shown_;
};

}  // namespace

QWidget* make_feature_list(Commands& commands) { return new FeatureList(commands); }

}  // namespace pinion
