#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>

#include "app/editor/panels/panels.h"
#include "app/editor/panels/picker.h"
#include "app/editor/state/selected.h"
#include "app/editor/widgets/form.h"
#include "app/editor/widgets/panel.h"
#include "app/editor/widgets/theme.h"
#include "rig/framework/authoring/pose_edits.h"
#include "viewport/handles.h"

namespace pinion {

PickerView::PickerView(Editor& editor) : editor_(editor) {
  setObjectName("picker");
  setMouseTracking(true);
  setMinimumHeight(260);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PickerView::show_layout(PickerLayout layout) {
  layout_ = std::move(layout);
  scene_ = editor_.workspace().now().scene;
  box_ = {};
  for (const auto& each : layout_.buttons) {
    box_.add({each.place, 0});
    box_.add({-each.place.x, each.place.y, 0});
  }
}

float PickerView::cell() const {
  return std::min({static_cast<float>(width() - 8) / (box_.extent().x + 1),
                   static_cast<float>(height() - 8) / (box_.extent().y + 1), 34.F});
}

QPointF PickerView::on_screen(Vec2 place) const {
  // As the creature is seen from above or behind, its left is on the left.
  const Vec2 offset = (place - Vec2(box_.centre())) * -cell() * (turned ? -1.F : 1.F) * Vec2(flipped ? -1 : 1, 1);
  return QRectF(rect()).center() + QPointF(offset.x, offset.y);
}

const PickerLayout::Button* PickerView::button_at(QPointF pixel) const {
  if (scene_.get() != &editor_.scene()) return nullptr;
  const auto found = std::ranges::find_if(
      layout_.buttons, [&](const auto& each) { return QLineF(on_screen(each.place), pixel).length() < 0.55 * cell(); });
  return found == layout_.buttons.end() ? nullptr : &*found;
}

void PickerView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(kWell);
  painter.drawRoundedRect(rect(), 4, 4);
  painter.setPen(kDimText);
  if (layout_.buttons.empty()) painter.drawText(rect(), Qt::AlignCenter, "Nothing is rigged yet");
  if (scene_.get() != &editor_.scene()) return;
  painter.setPen(QPen(kRule, 0.3 * cell(), Qt::SolidLine, Qt::RoundCap));
  for (const auto& [from, to] : layout_.links) painter.drawLine(on_screen(from), on_screen(to));
  QFont small = font();
  small.setPixelSize(std::max(static_cast<int>(0.48F * cell()), 5));
  small.setBold(true);
  painter.setFont(small);
  for (const auto& each : layout_.buttons) {
    const float radius = 0.38F * cell() * each.size;
    const QPointF at = on_screen(each.place);
    const QRectF area(at - QPointF(radius, radius), at + QPointF(radius, radius));
    if (each.node < 0) {
      const bool in_ik = editor_.keyed()[scene_->limbs[each.limb].blend_channel] >= 0.5F;
      painter.setPen(Qt::NoPen);
      painter.setBrush(in_ik ? kAccent : kRule.lighter(160));
      painter.drawRoundedRect(area.adjusted(-2, 1, 2, -1), 3, 3);
      painter.setPen(in_ik ? Qt::black : Qt::white);
      painter.drawText(area, Qt::AlignCenter | Qt::TextDontClip, in_ik ? "IK" : "FK");
      continue;
    }
    const Node& node = scene_->nodes[each.node];
    const QColor colour = to_colour(colour_of(node.side));
    const bool selected = contains(editor_.selection(), node.id);
    painter.setBrush(selected ? Qt::white : is_shown(*scene_, editor_.pose(), each.node) ? colour : colour.darker(330));
    painter.setPen(selected ? QPen(colour, 2) : QPen(kWell, 1));
    if (node.shape == ControlShape::diamond)
      painter.drawPolygon(QPolygonF(
          {at - QPointF(radius, 0), at - QPointF(0, radius), at + QPointF(radius, 0), at + QPointF(0, radius)}));
    else if (node.shape == ControlShape::ring || node.shape == ControlShape::sphere)
      painter.drawEllipse(area);
    else
      painter.drawRoundedRect(
          node.shape == ControlShape::paddle ? area.adjusted(0.4 * radius, 0, -0.4 * radius, 0) : area, 2, 2);
  }
}

void PickerView::mouseMoveEvent(QMouseEvent* event) {
  const PickerLayout::Button* under = button_at(event->position());
  setToolTip(under == nullptr
                 ? ""
                 : to_qt(under->node < 0 ? "Switch " + scene_->limbs[under->limb].name + " between IK and FK"
                                         : scene_->nodes[under->node].name));
}

void PickerView::mousePressEvent(QMouseEvent* event) {
  const PickerLayout::Button* under = button_at(event->position());
  if (under == nullptr) return editor_.select({});
  if (under->node < 0) {
    const Limb& limb = scene_->limbs[under->limb];
    editor_.perform("switch_ik", at_cursor(editor_.cursor(), {{"item", Ids{{limb.id}}}}));
    return;
  }
  const Node& node = scene_->nodes[under->node];
  event->modifiers().testFlag(Qt::ShiftModifier) ? editor_.toggle_selected(node.id) : editor_.select({node.id});
  editor_.modes.tool = natural_tool(node);
  if (editor_.modes.step == WorkStep::guides) editor_.modes.step = WorkStep::animate;
  editor_.changed(kModes);
}

namespace {

class Picker : public Panel {
 public:
  explicit Picker(Editor& editor) : Panel(editor, kEverything), view_(new PickerView(editor)), switches_(new Form) {
    creature_ = combo_box({}, [this](int) {
      laid_out_.reset();
      refresh();
    });
    creature_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    column(this, {row({creature_,
                       view_switch("turn", "rotate", "Turn the diagram 180°, for a creature facing the other way",
                                   view_->turned),
                       view_switch("flip", "flip", "Flip the diagram, for a creature on the ceiling", view_->flipped)}),
                  view_, switches_});
  }

 private:
  QWidget* view_switch(const char* name, const char* icon, const char* help, bool& mode) {
    auto* made = new QToolButton;
    made->setObjectName(name);
    made->setIcon(icon_named(icon));
    made->setToolTip(help);
    made->setCheckable(true);
    connect(made, &QToolButton::toggled, this, [this, &mode](bool on) {
      mode = on;
      view_->update();
    });
    return made;
  }

  void refresh() override {
    if (std::exchange(laid_out_, editor_.workspace().now().scene) != editor_.workspace().now().scene) lay_out();
    switches_->refresh();
    view_->update();
  }

  void lay_out() {
    const std::vector<PickerSubject> creatures = picker_subjects(editor_.document(), editor_.scene());
    QStringList names;
    for (const PickerSubject& creature : creatures) names << to_qt(creature.name);
    show_items(*creature_, names, std::min(std::max(creature_->currentIndex(), 0), count(creatures) - 1));
    const PickerSubject creature = creatures.empty() ? PickerSubject() : creatures[creature_->currentIndex()];
    view_->show_layout(creatures.empty() ? PickerLayout()
                                         : lay_out_picker(editor_.document(), editor_.scene(), creature));
    switches_->start_if_new(std::to_string(++layouts_));
    for (const Automation& automation : editor_.scene().automations) {
      if (!automation.feature.empty() && automation.feature != creature.body) continue;
      const ChannelKey key = automation.channel;
      QCheckBox* box = check_box(
          to_qt(automation.label), "Switch this procedural motion on or off; hand animation adds to it either way",
          [this, key](bool on) { editor_.pose_channels(Phase::whole, "Switch " + key.channel, {{key, on ? 1 : 0}}); });
      switches_->add(box);
      switches_->on_refresh(
          [this, box, channel = editor_.scene().channel(key)] { box->setChecked(editor_.keyed()[channel] > 0); });
    }
  }

  QComboBox* creature_;
  PickerView* view_;
  Form* switches_;
  std::shared_ptr<const Scene> laid_out_;
  int layouts_ = 0;
};

}  // namespace

QWidget* make_picker(Editor& editor) { return new Picker(editor); }

}  // namespace pinion
