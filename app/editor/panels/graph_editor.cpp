#include <QGuiApplication>
#include <QListWidget>
#include <QMouseEvent>

#include "app/editor/panels/key_view.h"
#include "app/editor/panels/panels.h"
#include "app/editor/state/selected.h"
#include "app/editor/widgets/parts.h"
#include "app/editor/widgets/theme.h"

namespace pinion {
namespace {

constexpr double kTangentPixels = 38;
constexpr int kMostCurves = 60, kMostTangents = 12, kPadding = 14;

QColor colour_for(const ChannelKey& key) {
  const int which = index_of(kNodeChannelNames, key.channel);
  return which < 0
             ? QColor(0xc9, 0xa0, 0xff)
             : std::array{QColor(0xf5, 0x62, 0x62), QColor(0x86, 0xd9, 0x4e), QColor(0x5a, 0x9c, 0xff)}[which % 3];
}

// Curves of one unit share a scale; metres, degrees and the rest each fill the height.
std::string unit_of(const ChannelKey& key) {
  const int which = index_of(kNodeChannelNames, key.channel);
  return which < 0 ? key.channel : std::array{"m", "°", "×"}[which / 3];
}

class Graph : public KeyView {
 public:
  Graph(Editor& editor, QListWidget* list) : KeyView(editor), list_(list) {
    setObjectName("graph");
    setMinimumHeight(120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(list, &QListWidget::itemSelectionChanged, this, [this] { refresh_soon(); });
  }
  QPointF place_of(const ChannelKey& channel, const Key& key) const override {
    return {x_of(key.time),
            height() - kPadding - (key.value - ranges_.at(unit_of(channel)).x) / value_change(channel, 1)};
  }

 private:
  float value_change(const ChannelKey& channel, double pixels) const override {
    const Vec2 range = ranges_.at(unit_of(channel));
    return static_cast<float>(pixels * (range.y - range.x) / (height() - kRulerHeight - 2 * kPadding));
  }

  Curves curves_to_show() const override {
    Curves curves = chosen_curves(editor_, false);
    for (int i = 0; i < count(listed_) && !list_->selectedItems().empty(); ++i) {
      if (!list_->item(i)->isSelected()) curves.erase(listed_[i]);
    }
    while (count(curves) > kMostCurves) curves.erase(std::prev(curves.end()));
    return curves;
  }

  void refresh() override {
    list_channels();
    KeyView::refresh();
    if (!editor_.in_gesture()) ranges_.clear();
    std::map<std::string, Vec2> fresh;
    for (const auto& [channel, curve] : curves_) {
      Vec2& range = fresh.try_emplace(unit_of(channel), kInfinity, -kInfinity).first->second;
      for (const Key& key : curve.keys()) range = {std::min(range.x, key.value), std::max(range.y, key.value)};
    }
    for (auto& [unit, range] : fresh) {
      if (range.y - range.x < 1e-4F)
        range += Vec2(-1, 1) * (unit == "°" ? 45 : unit == "m" ? 0.2F * editor_.scene().size() : 1);
    }
    ranges_.merge(fresh);
  }

  void list_channels() {
    std::vector<ChannelKey> channels;
    for (const auto& [channel, curve] : chosen_curves(editor_, false)) channels.push_back(channel);
    if (std::exchange(listed_, channels) == channels) return;
    const QSignalBlocker quiet(list_);
    list_->clear();
    for (const ChannelKey& key : channels)
      (new QListWidgetItem(to_qt(key.channel + "  " + editor_.scene().name_of(key.item)), list_))
          ->setForeground(colour_for(key));
  }

  // The end of a tangent's handle; `way` is -1 for the one that comes in.
  QPointF handle_of(const ChannelKey& channel, const Key& key, int way) const {
    const QPointF slope(x_of(1) - x_of(0), -(way < 0 ? key.slope_in : key.slope_out) / value_change(channel, 1));
    return place_of(channel, key) + slope * (way * kTangentPixels / std::hypot(slope.x(), slope.y()));
  }

  void each_tangent(const std::function<void(const ChannelKey&, const Key&, int)>& visit) const {
    if (count(editor_.modes.keys) > kMostTangents) return;
    for (const auto& [channel, curve] : curves_) {
      for (const Key& key : curve.keys()) {
        if (key.interpolation <= Interpolation::bezier && is_selected(channel, key)) {
          visit(channel, key, -1);
          visit(channel, key, 1);
        }
      }
    }
  }

  KeyDrag own_drag(QPointF pixel) override {
    KeyDrag drag;
    each_tangent([&](const ChannelKey& channel, const Key& key, int way) {
      if (QLineF(handle_of(channel, key, way), pixel).length() > 6) return;
      drag = [=, this, from = place_of(channel, key)](Phase phase, QPointF to) {
        const float slope = value_change(channel, way * (from.y() - to.y())) /
                            (seconds_at(std::max(way * (to.x() - from.x()), 1.0)) - seconds_at(0));
        const bool broken = QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier);
        editor_.gesture(phase, "Set tangent", [&](Document& document, const Scene& scene) {
          change_keys(document, scene, editor_.cursor(), {{channel, key.time}}, [&](Key& changed) {
            changed.interpolation = Interpolation::bezier;
            if (way < 0 || !broken) changed.slope_in = slope;
            if (way > 0 || !broken) changed.slope_out = slope;
          });
        });
      };
    });
    return drag;
  }

  void mouseDoubleClickEvent(QMouseEvent* event) override {
    const float seconds = editor_.on_frame(std::max(seconds_at(event->position().x()), 0.F));
    for (const auto& [channel, curve] : curves_) {
      if (std::abs(place_of(channel, {seconds, curve.at(seconds)}).y() - event->position().y()) > 6) continue;
      Cursor cursor = editor_.cursor();
      cursor.seconds = seconds;
      editor_.perform("key", at_cursor(cursor, {{"channel", Ids{{channel.item, channel.channel}}}}), {}, "Insert key");
      return;
    }
  }

  void paint_keys(QPainter& painter) override {
    painter.setPen(kDimText);
    if (curves_.empty()) painter.drawText(rect(), Qt::AlignCenter, "Select something that has keys in this clip");
    QStringList highs, lows;
    for (const auto& [unit, range] : ranges_) {
      highs << to_qt(fmt::format("{:.3g} {}", range.y, unit));
      lows << to_qt(fmt::format("{:.3g} {}", range.x, unit));
    }
    painter.drawText(rect().adjusted(28, kRulerHeight, 0, 0), Qt::AlignTop, highs.join("    "));
    painter.drawText(rect().adjusted(28, 0, 0, 0), Qt::AlignBottom, lows.join("    "));
    for (const auto& [channel, curve] : curves_) {
      QPolygonF line;
      for (int x = 0; x <= width(); x += 3) line << place_of(channel, {seconds_at(x), curve.at(seconds_at(x))});
      painter.setPen(QPen(colour_for(channel), 1));
      painter.drawPolyline(line);
    }
    each_tangent([&](const ChannelKey& channel, const Key& key, int way) {
      painter.setPen(kAccent);
      painter.setBrush(kWell);
      painter.drawLine(place_of(channel, key), handle_of(channel, key, way));
      painter.drawEllipse(handle_of(channel, key, way), 3, 3);
    });
    for (const auto& [channel, curve] : curves_) {
      for (const Key& key : curve.keys()) draw_key(painter, place_of(channel, key), is_selected(channel, key), 4.5);
    }
  }

  QListWidget* list_;
  std::vector<ChannelKey> listed_;
  std::map<std::string, Vec2> ranges_;  // by unit; they hold still during a drag
};

}  // namespace

QWidget* make_graph_editor(Commands& commands) {
  auto* list = new QListWidget;
  list->setObjectName("graph_channels");
  list->setFixedWidth(170);
  list->setSelectionMode(QListWidget::ExtendedSelection);
  list->setFocusPolicy(Qt::NoFocus);
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto *panel = new QWidget, *tangents = new QWidget;
  column(tangents,
         {button(commands["smooth"], "Smooth"), button(commands["bezier"], "Bézier"),
          button(commands["linear"], "Linear"), button(commands["stepped"], "Stepped"), nullptr},
         0);
  column(panel, {row({list, new Graph(commands.editor, list), tangents})}, 4);
  return panel;
}

}  // namespace pinion
