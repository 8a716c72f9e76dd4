

#include "app/editor/panels/panels.h"
#include "app/editor/state/importer.h"
#include "app/editor/state/selected.h"
#include "app/editor/steps/wing_diagram.h"
#include "app/editor/widgets/form.h"
#include "app/editor/widgets/panel.h"
#include "rig/wing/groups.h"
#include "rig/wing/wing.h"
#include "rig/wing/wing_edits.h"

namespace pinion {
namespace {

enum Section { kGroup, kShape, kLook, kFold, kFlight };

class WingsPage : public Panel {
 public:
  explicit WingsPage(Commands& commands)
      : Panel(commands.editor, kEverything),
        commands_(commands),
        empty_(new QWidget),
        full_(new QWidget),
        top_(new Form),
        form_(new Form) {
    column(empty_,
           {hint("Wings go on a bare mesh, on an imported skeleton, and on creatures that have none."),
            main_button(button(commands["add_wings"]))},
           0);
    diagram_ = new WingDiagram([this](const WingDiagram::Feather& feather) {
      group_ = feather.group;
      role_ = feather.role;
      section_ = kGroup;
      editor_.select({feather_control_id(*chosen<Wings>(editor_), role_)});
      refresh();
    });
    side_ = combo_box({"Left", "Right"}, [this](int) {
      drawn_.reset();
      role_.clear();
      refresh();
    });
    side_->setToolTip("The wing that the diagram shows");
    QWidget* tabs = row({});
    for (const char* name : {"Group", "Shape", "Look", "Fold", "Flight"}) {
      QPushButton* tab = tabs_.emplace_back(button(name, "", [this, section = count(tabs_)] {
        section_ = section;
        refresh();
      }));
      tab->setCheckable(true);
      tab->setStyleSheet("QPushButton { padding: 5px 2px }");
      tabs->layout()->addWidget(tab);
    }
    column(full_, {top_, diagram_, tabs, form_}, 0);
    column(this, {row({heading("Wings"), nullptr, side_}), empty_, full_, nullptr});
  }

 private:
  Side side() const { return side_->currentIndex() == 0 ? Side::left : Side::right; }

  void refresh() override {
    const Wings* wings = chosen<Wings>(editor_);
    empty_->setVisible(wings == nullptr);
    full_->setVisible(wings != nullptr);
    side_->setVisible(wings != nullptr);
    if (wings == nullptr) return;
    if (std::exchange(wings_, wings->id) != wings->id) drawn_.reset();
    if (std::exchange(drawn_, editor_.workspace().now().scene) != editor_.workspace().now().scene) {
      diagram_->show_wing(editor_.scene(), *wings, editor_.document().setup.features.at<Body>(wings->input).frame,
                          side());
    }
    diagram_->highlight(group_, role_);
    for (int t = 0; t < count(tabs_); ++t) tabs_[t]->setChecked(t == section_);
    if (top_->start_if_new(wings_)) {
      top_->add_setting(editor_, setting_for("wing.preset"), wings_);
      top_->add_channels(editor_, "Fold", {{wing_control_id(*wings, Side::centre), "fold"}});
    }
    if (form_->start_if_new(
            fmt::format("{} {} {} {} {} {}", wings_, section_, group_, role_, scope_, side_->currentIndex())))
      fill();
    top_->refresh();
    form_->refresh();
  }

  void fill() {
    if (section_ == kGroup) return fill_group();
    if (section_ == kShape) {
      for (const Setting& setting : all_settings()) {
        if (setting.section() == "wing" && std::ranges::count(setting.key, '.') == 1 && setting.key != "wing.preset")
          form_->add_setting(editor_, setting, wings_);
      }
      return form_->add(row({button(commands_["fit_arms"]), button(commands_["remove_wings"])}));
    }
    if (section_ == kLook) form_->add_settings(editor_, "wing.feather.", wings_);
    form_->add_settings(editor_,
                        section_ == kLook   ? "wing.colour."
                        : section_ == kFold ? "wing.fold."
                                            : "wing.flap.",
                        wings_);
    if (section_ == kFlight) form_->add(button(commands_["fly"]));
  }

  void fill_group() {
    QStringList labels;
    for (const FeatherGroup& group : feather_groups()) labels << to_qt(group.label);
    QComboBox* groups = combo_box(labels, [this](int index) {
      group_ = feather_groups()[index].name;
      role_.clear();
      refresh();
    });
    groups->setCurrentText(to_qt(feather_group(group_).label));
    form_->add(groups);
    form_->add_settings(editor_, feather_group(group_).key(""), wings_);

    std::vector<std::string> roles{group_, group_ + suffix_of(side())};
    QStringList scopes{"The group, both sides", "The group, this side"};
    if (!role_.empty()) {
      roles.push_back(role_);
      scopes << to_qt(role_);
    }
    QComboBox* scope = combo_box(scopes, [this](int index) {
      scope_ = index;
      refresh();
    });
    scope->setCurrentIndex(std::min(scope_, count(roles) - 1));
    form_->add(heading("Your own changes"));
    form_->add("Apply to", "Click a feather in the diagram to change it alone", scope);
    add_tweaks(roles[scope->currentIndex()]);
    form_->add(button("Rebuild group", "Forget every change to this group's settings and feathers. Keys stay",
                      [this] { editor_.perform("rebuild_group", on_feature(wings_, {{"group", group_}})); }));
  }

  template <class Field>
  void add_tweak(const char* key, const char* label, const std::string& role, Field Tweak::* field) {
    constexpr bool kIsToggle = std::is_same_v<Field, bool>;
    const Parameter& parameter = *command_named("tweak_feathers").parameter(key);
    const std::string name = std::string("feather_") + key;
    const auto read = [=, this] {
      const auto& tweaks = editor_.document().setup.features.at<Wings>(wings_).tweaks;
      return static_cast<std::conditional_t<kIsToggle, bool, double>>(tweaks.contains(role) ? tweaks.at(role).*field
                                                                                            : Tweak().*field);
    };
    form_->add(kIsToggle ? Setting::toggle(name, label, false, parameter.help)
                         : Setting::number(name, label, 0, parameter.low, parameter.high, "", parameter.help),
               read, [=, this](const SettingValue& value, Phase phase) {
                 editor_.gesture(phase, "tweak_feathers",
                                 on_feature(wings_, {{"role", role}, {key, argument_for(value)}}));
               });
  }

  void add_tweaks(const std::string& role) {
    add_tweak("scale", "Scale", role, &Tweak::scale);
    add_tweak("turn", "Turn", role, &Tweak::turn_degrees);
    add_tweak("removed", "Remove", role, &Tweak::removed);
    const auto load = [this, role] { commands_.run("feather_mesh", on_feature(wings_, {{"role", role}})); };
    const auto forget = [this, role] { editor_.perform("feather_built_in", on_feature(wings_, {{"role", role}})); };
    form_->add("Mesh", "",
               row({button("Load…",
                           "Your own feather: quill at the origin and length along +Z, or as it is found to lie", load),
                    button("Pinion's", "Back to the generated feather", forget)}));
  }

  Commands& commands_;
  QWidget *empty_, *full_;
  Form *top_, *form_;
  WingDiagram* diagram_;
  QComboBox* side_;
  std::vector<QPushButton*> tabs_;
  std::shared_ptr<const Scene> drawn_;
  Id wings_;
  int section_ = kGroup;
  int scope_ = 2;
  std::string group_ = "primary";
  std::string role_;
};

}  // namespace

QWidget* make_wings_page(Commands& commands) { return new WingsPage(commands); }

}  // namespace pinion
