#include <QPushButton>

#include "app/editor/panels/panels.h"
#include "app/editor/state/selected.h"
#include "app/editor/steps/director_page.h"
#include "app/editor/steps/footfall_chart.h"
#include "app/editor/widgets/number_text.h"
#include "rig/gait/gait_edits.h"
#include "rig/gait/gait_feature.h"

namespace pinion {
namespace {

std::string walk_summary(const PlannedWalk& plan) {
  if (!plan.refusal.empty()) return plan.refusal;
  if (!plan.troubles.empty()) return plan.troubles.front().message;
  const std::string pace = fmt::format("{} at {}/s", plan.gait.name, length_text(plan.gait.speed, 2).toStdString());
  constexpr float kShortest = 0.05F;  // seconds: with no path, there are only cycles
  return plan.walk.seconds() < kShortest ? pace : fmt::format("{}, for {:.1f} s", pace, plan.walk.seconds());
}

class WalkPage : public DirectorPage {
 public:
  explicit WalkPage(Commands& commands) : DirectorPage(commands, "gait", "add_walk") {}

 private:
  void fill(Form& form, const Feature& gait) override {
    auto* chart = new FootfallChart(editor_);
    QLabel* summary = hint("");
    form.add(chart);
    form.add(summary);
    form.on_refresh([=, this, id = gait.id] {
      const auto plan = editor_.scene().products.of<PlannedWalk>(id);
      if (plan == nullptr) return;
      chart->show_walk(plan, editor_.keyed()[editor_.scene().channel({gait_control_id(id), "time"})]);
      summary->setText(to_qt(walk_summary(*plan)));
    });

    form.add(
        Setting::number("progress", "Progress", 0, 0, 1, "of the path",
                        "Changing it keys the progress at this frame, in place of the speed"),
        [this, id = gait.id] {
          const Curve& keyed = editor_.document().setup.features.at<Walking>(id).progress;
          return keyed.empty() ? progress_at(editor_.scene(), id, editor_.cursor().seconds)
                               : keyed.at(editor_.cursor().seconds);
        },
        [this, id = gait.id](const SettingValue& value, Phase phase) {
          editor_.gesture(phase, "key_progress",
                          on_feature(id, {{"time", static_cast<double>(editor_.cursor().seconds)},
                                          {"progress", argument_for(value)}}));
        });
    form.add(row({short_button("clear_progress", "Clear keys"), short_button("pin_footprints", "Pin"),
                  short_button("bake_walk", "Bake")}));
    form.add(heading("Legs"));
    std::vector<const Part*> legs = walking_legs(editor_.document().setup.features.at<Body>(gait.input));
    std::ranges::sort(legs, {}, [](const Part* leg) { return std::pair(leg->id.size(), leg->id); });
    for (const Part* leg : legs) {
      if (leg->side == Side::right) continue;
      const std::string name = leg->id.substr(0, leg->id.size() - std::string_view(suffix_of(leg->side)).size());
      form.add_channels(editor_, in_words(name),
                        {{gait_control_id(gait.id), leg->id}, {gait_control_id(gait.id), name + "_R"}});
    }
    form.add(heading("Gait"));
    form.add_settings(editor_, "gait.", gait.id);
    add_step_fields(form, gait.id, legs);
  }

  // They show the gait's own curves until the chosen foot is given others.
  void add_step_fields(Form& form, const Id& gait, const std::vector<const Part*>& legs) {
    std::vector<std::string> names(legs.size());
    std::ranges::transform(legs, names.begin(), &Part::id);
    if (!contains(names, foot_)) foot_ = names.front();
    form.add(heading("One foot's step"));
    form.add(
        Setting::choice("step_foot", "Foot", names, "Whose step the fields below shape"), [this] { return foot_; },
        [this, &form](const SettingValue& value, Phase) {
          foot_ = std::get<std::string>(value);
          form.refresh();
        });
    for (const std::string key : kStepSettings) {
      const std::string parameter = key.substr(key.find('.') + 1);
      Setting field = setting_for(key);
      field.key = "step_" + parameter;
      form.add(
          field,
          [=, this] {
            const auto& walking = editor_.document().setup.features.at<Walking>(gait);
            const auto own = walking.legs.find(foot_);
            return Settings(own != walking.legs.end() && own->second.contains(key) ? own->second : walking.settings)
                .value(key);
          },
          [=, this](const SettingValue& value, Phase phase) {
            editor_.gesture(phase, "set_step", on_feature(gait, {{"leg", foot_}, {parameter, argument_for(value)}}));
          });
    }
    auto* reset = new QPushButton("Step as the others do");
    connect(reset, &QPushButton::clicked, this,
            [=, this] { editor_.perform("set_step", on_feature(gait, {{"leg", foot_}})); });
    form.add(reset);
  }

  Id foot_;
};

class SwarmPage : public DirectorPage {
 public:
  explicit SwarmPage(Commands& commands) : DirectorPage(commands, "swarm", "add_swarm") {}

 private:
  void fill(Form& form, const Feature& swarm) override {
    form.add(row({short_button("zone_emit", "Emit"), short_button("zone_seek", "Seek"),
                  short_button("zone_flee", "Flee"), short_button("zone_avoid", "Avoid")}));
    add_member_field(form);
    form.add(button(commands_["release_member"]));
    form.add(heading("Swarm"));
    form.add_settings(editor_, "swarm.", swarm.id);
    form.add(heading("Gait"));
    form.add_settings(editor_, "gait.", swarm.id);
  }
};

}  // namespace

QWidget* make_walk_page(Commands& commands) { return new WalkPage(commands); }
QWidget* make_swarm_page(Commands& commands) { return new SwarmPage(commands); }

}  // namespace pinion
