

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
    const auto add_kind = [this](const char* label, const char* help, const char* kind) {
      return button(label, help, [this, kind] { commands_.run("add_wings", {{"wing.kind", std::string(kind)}}); });
    };
    column(empty_,
           {hint("Wings go on a bare mesh, on an imported skeleton, and on creatures that have none. Membranes stay "
                 "membranes and birds get feathers, unless you choose."),
            main_button(button(commands["add_wings"])),
            row({add_kind("Feathers", "Generated feathers, in place of any modelled wing", "feathers"),
                 add_kind("Membranes", "Keep a bat's or dragon's wings, or grow a pair", "membrane"),
                 add_kind("Its own", "Keep the feathered wings that the model has", "modelled")})},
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
    cover_ = cover_of(wings->settings);
    const bool has_feathers = cover_ == WingCover::feathers;
    side_->setVisible(has_feathers);
    diagram_->setVisible(has_feathers);
    tabs_[kGroup]->setVisible(has_feathers);
    tabs_[kLook]->setVisible(has_feathers);
    if (tabs_[section_]->isHidden()) section_ = kShape;
    if (has_feathers && std::exchange(drawn_, editor_.workspace().now().scene) != editor_.workspace().now().scene) {
      diagram_->show_wing(editor_.scene(), *wings, editor_.document().setup.features.at<Body>(wings->input).frame,
                          side());
    }
    diagram_->highlight(group_, role_);
    for (int t = 0; t < count(tabs_); ++t) tabs_[t]->setChecked(t == section_);
    const std::string shown =
        wings_ + kWingCoverNames[static_cast<int>(cover_)] + Settings(wings->settings).choice("wing.sides");
    if (top_->start_if_new(shown)) {
      add_kind_field();
      if (has_feathers) top_->add_setting(editor_, setting_for("wing.preset"), wings_);
      top_->add_channels(editor_, "Fold", {{wing_control_id(*wings, Side::centre), "fold"}});
    }
    if (form_->start_if_new(
            fmt::format("{} {} {} {} {} {}", shown, section_, group_, role_, scope_, side_->currentIndex())))
      fill();
    top_->refresh();
    form_->refresh();
  }

  void add_kind_field() {
    const auto read = [this] { return SettingValue(std::string(kWingCoverNames[static_cast<int>(cover_)])); };
    top_->add(setting_for("wing.kind"), read, [this](const SettingValue& kind, Phase) {
      commands_.run("set_wing_kind", on_feature(wings_, {{"kind", argument_for(kind)}}));
    });
  }

  // The dials of both sides, and those of the settings that this wing has a use for.
  void fill_kept_shape() {
    const Scene& scene = editor_.scene();
    const auto& wings = editor_.document().setup.features.at<Wings>(wings_);
    for (const auto& [label, dial] : {std::pair{"Spread", "spread"},
                                      {"Curl", "curl"},
                                      {"Billow", "billow"},
                                      {"Flex", "flex_tip"},
                                      {"Unfurl", "unfurl"},
                                      {"Tension", "tension"}}) {
      std::vector<ChannelKey> channels{{wing_control_id(wings, Side::left), dial},
                                       {wing_control_id(wings, Side::right), dial}};
      std::erase_if(channels, [&](const ChannelKey& key) { return scene.channel(key) < 0; });
      if (!channels.empty()) form_->add_channels(editor_, label, channels);
    }
    form_->add_setting(editor_, setting_for("wing.sides"), wings_);
    const auto has = [&](const char* role) {
      return scene.node(wings_ + role + "_L") >= 0 || scene.node(wings_ + role + "_R") >= 0;
    };
    if (scene.mesh(wings_ + "/membrane_L") >= 0 || scene.mesh(wings_ + "/membrane_R") >= 0) {
      form_->add_settings(editor_, "wing.membrane.", wings_);
    } else if (cover_ == WingCover::membrane) {
      form_->add_setting(editor_, setting_for("wing.membrane.pleats"), wings_);
      if (has("/wing_finger_1_1")) form_->add_setting(editor_, setting_for("wing.membrane.fingers"), wings_);
    }
    form_->add(button(commands_["remove_wings"]));
  }

  void fill() {
    if (section_ == kShape && cover_ != WingCover::feathers) return fill_kept_shape();
    if (section_ == kGroup) return fill_group();
    if (section_ == kShape) {
      for (const Setting& setting : all_settings()) {
        if (setting.section() == "wing" && std::ranges::count(setting.key, '.') == 1 && setting.key != "wing.preset" &&
            setting.key != "wing.kind")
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
  WingCover cover_ = WingCover::feathers;
  int section_ = kGroup;
  int scope_ = 2;
  std::string group_ = "primary";
  std::string role_;
};

}  // namespace

QWidget* make_wings_page(Commands& commands) { return new WingsPage(commands); }

}  // namespace pinion
