#include "app/editor/panels/key_view.h"

#include <QMouseEvent>

#include "app/editor/widgets/theme.h"

namespace pinion {
namespace {

constexpr int kMargin = 22, kGripOffset = 12;
constexpr double kReach = 6;

}  // namespace

KeyView::KeyView(Editor& editor) : Panel(editor, kDocument | kSelection | kModes) {
  setProperty("shows_keys", true);
  setFocusPolicy(Qt::ClickFocus);
  editor.watch(this, kTime, [this] { update(); });
}

void KeyView::refresh() {
  curves_ = curves_to_show();
  const Clip& clip = editor_.playback().clip();
  if (clip.name != clip_ || clip.seconds != length_) {
    clip_ = clip.name;
    length_ = clip.seconds;
    first_seconds_ = 0;
    last_seconds_ = std::max(clip.seconds, 0.1F);
  }
  update();
}

double KeyView::x_of(float seconds) const {
  return kMargin +
         static_cast<double>(width() - 2 * kMargin) * (seconds - first_seconds_) / (last_seconds_ - first_seconds_);
}

float KeyView::seconds_at(double x) const {
  return mix(first_seconds_, last_seconds_, static_cast<float>((x - kMargin) / (width() - 2 * kMargin)));
}

bool KeyView::is_selected(const ChannelKey& channel, const Key& key) const {
  return std::ranges::binary_search(editor_.modes.keys, KeyRef{channel, key.time});
}

void KeyView::select(std::vector<KeyRef> keys) {
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  editor_.modes.keys = std::move(keys);
  editor_.changed(kModes);
}

std::vector<KeyRef> KeyView::keys_in(const QRectF& area) const {
  std::vector<KeyRef> keys;
  for (const auto& [channel, curve] : curves_) {
    for (const Key& key : curve.keys()) {
      if (area.contains(place_of(channel, key))) keys.push_back({channel, key.time});
    }
  }
  return keys;
}

std::optional<std::pair<float, float>> KeyView::selected_span() const {
  if (editor_.modes.keys.empty()) return std::nullopt;
  const auto [first, last] = std::ranges::minmax(editor_.modes.keys, {}, &KeyRef::time);
  return last.time - first.time > kSameTime ? std::optional(std::pair(first.time, last.time)) : std::nullopt;
}

KeyView::KeyDrag KeyView::changing(const std::string& label, bool copy,
                                   const std::function<void(const ChannelKey&, Key&, QPointF)>& change) {
  std::map<ChannelKey, std::vector<KeyRef>> by_channel;
  for (const KeyRef& key : editor_.modes.keys) by_channel[key.channel].push_back(key);
  return [=, this, original = editor_.modes.keys](Phase phase, QPointF pixel) {
    if (phase != Phase::start && !editor_.in_gesture()) return select(original);
    std::vector<KeyRef> moved;
    editor_.gesture(phase, label, [&](Document& document, const Scene& scene) {
      for (const auto& entry : by_channel)
        append(moved, change_keys(
                          document, scene, editor_.cursor(), entry.second,
                          [&](Key& key) { change(entry.first, key, pixel); }, copy));
    });
    if (!moved.empty()) select(moved);
  };
}

KeyView::KeyDrag KeyView::drag_from(QPointF pixel, Qt::KeyboardModifiers modifiers) {
  if (pixel.y() < kRulerHeight) {
    const auto scrub = [this](Phase, QPointF to) { editor_.set_time(editor_.on_frame(seconds_at(to.x()))); };
    scrub(Phase::start, pixel);
    return scrub;
  }
  if (KeyDrag own = own_drag(pixel)) return own;
  const bool adds = modifiers.testFlag(Qt::ShiftModifier);
  std::vector<KeyRef> under = keys_in({pixel - QPointF(kReach, kReach), pixel + QPointF(kReach, kReach)});
  const auto span = selected_span();
  for (const int end : {-1, 1}) {
    if (!span || std::abs(x_of(end < 0 ? span->first : span->second) + end * kGripOffset - pixel.x()) > 4) continue;
    const float held = end < 0 ? span->first : span->second, pivot = end < 0 ? span->second : span->first;
    return changing("Scale keys", false, [=, this](const ChannelKey&, Key& key, QPointF to) {
      const float factor = std::max(
          (editor_.on_frame(std::max(seconds_at(to.x() - end * kGripOffset), 0.F)) - pivot) / (held - pivot), 0.05F);
      key.time = pivot + (key.time - pivot) * factor;
      key.slope_in /= factor;
      key.slope_out /= factor;
    });
  }
  if (under.empty()) {
    if (!adds) select({});
    return [this, pixel](Phase phase, QPointF to) {
      band_ = QRectF(pixel, to).normalized();
      std::vector<KeyRef> keys = editor_.modes.keys;
      if (phase == Phase::end) append(keys, keys_in(std::exchange(band_, {})));
      select(keys);
    };
  }
  const float nearest =
      under[best_index(count(under), [&](int k) { return -std::abs(x_of(under[k].time) - pixel.x()); })].time;
  std::erase_if(under, [&](const KeyRef& key) { return std::abs(key.time - nearest) > kSameTime; });
  if (adds || contains(editor_.modes.keys, under[0])) append(under, editor_.modes.keys);
  select(under);
  const bool copy = modifiers.testFlag(Qt::ControlModifier);
  const float earliest = std::ranges::min(under, {}, &KeyRef::time).time;
  return changing(copy ? "Copy keys" : "Move keys", copy, [=, this](const ChannelKey& channel, Key& key, QPointF to) {
    key.time += std::max(editor_.on_frame(seconds_at(to.x()) - seconds_at(pixel.x())), -earliest);
    key.value += value_change(channel, pixel.y() - to.y());
  });
}

void KeyView::mousePressEvent(QMouseEvent* event) {
  pressed_at_ = event->position();
  if (event->button() == Qt::LeftButton) {
    drag_ = drag_from(pressed_at_, event->modifiers());
    return;
  }
  drag_ = [this, held = seconds_at(pressed_at_.x())](Phase, QPointF to) {
    const float shift = held - seconds_at(to.x());
    first_seconds_ += shift;
    last_seconds_ += shift;
    update();
  };
}

void KeyView::mouseMoveEvent(QMouseEvent* event) {
  if (drag_ && (dragging_ || (event->position() - pressed_at_).manhattanLength() >= 3))
    drag_(std::exchange(dragging_, true) ? Phase::move : Phase::start, event->position());
}

void KeyView::mouseReleaseEvent(QMouseEvent* event) {
  if (std::exchange(dragging_, false)) drag_(Phase::end, event->position());
  drag_ = nullptr;
}

void KeyView::wheelEvent(QWheelEvent* event) {
  const float pivot = seconds_at(event->position().x()), span = last_seconds_ - first_seconds_;
  const float factor =
      std::clamp(span * std::pow(0.85F, static_cast<float>(event->angleDelta().y()) / 120), 0.05F, 3600.F) / span;
  first_seconds_ = mix(pivot, first_seconds_, factor);
  last_seconds_ = mix(pivot, last_seconds_, factor);
  update();
}

void KeyView::draw_key(QPainter& painter, QPointF place, bool selected, double radius) {
  painter.setPen(QPen(kWell, 1));
  painter.setBrush(selected ? kAccent : QColor(0xd5, 0xd9, 0xdf));
  painter.drawPolygon(QPolygonF({place - QPointF(radius, 0), place - QPointF(0, radius), place + QPointF(radius, 0),
                                 place + QPointF(0, radius)}));
}

void KeyView::paint_ruler(QPainter& painter) {
  const float rate = editor_.frame_rate();
  int step = 1;
  for (int i = 0; x_of(static_cast<float>(step) / rate) - x_of(0) < 44 && step < 1'000'000; ++i)
    step = i % 3 == 1 ? step * 5 / 2 : step * 2;
  painter.fillRect(0, 0, width(), kRulerHeight, QColor(0x25, 0x28, 0x2d));
  for (int frame = std::max(static_cast<int>(seconds_at(0) * rate) / step * step, 0);
       x_of(static_cast<float>(frame) / rate) < width(); frame += step) {
    const double x = x_of(static_cast<float>(frame) / rate);
    painter.fillRect(QRectF(x, kRulerHeight - 3, 1, height()), kRule);
    painter.setPen(kDimText);
    painter.drawText(QRectF(x - 25, 0, 50, kRulerHeight - 2), Qt::AlignCenter, QString::number(frame));
  }
  const QColor outside(0, 0, 0, 80);
  painter.fillRect(QRectF(0, 0, x_of(editor_.modes.range_start), height()), outside);
  painter.fillRect(QRectF(QPointF(x_of(std::min(editor_.modes.range_end, length_)), 0), QPointF(width(), height())),
                   outside);
}

void KeyView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), kWell);
  paint_ruler(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  if (const auto span = selected_span()) {
    const QRectF area(QPointF(x_of(span->first) - kGripOffset, kRulerHeight + 2),
                      QPointF(x_of(span->second) + kGripOffset, height() - 2));
    painter.fillRect(area, QColor(240, 164, 65, 22));
    for (const double x : {area.left(), area.right()})
      painter.fillRect(QRectF(x - 1.5, area.top(), 3, area.height()), kAccent.darker(140));
  }
  const QColor playhead(0x5a, 0xa2, 0xff);
  const double x = x_of(editor_.cursor().seconds);
  painter.fillRect(QRectF(x - 0.5, kRulerHeight - 3, 2, height()), playhead);
  painter.setPen(Qt::NoPen);
  painter.setBrush(playhead);
  const QRectF flag(x - 16, 1, 33, kRulerHeight - 3);
  painter.drawRoundedRect(flag, 3, 3);
  painter.setPen(Qt::black);
  painter.drawText(flag, Qt::AlignCenter,
                   QString::number(std::lround(editor_.cursor().seconds * editor_.frame_rate())));
  painter.setClipRect(rect().adjusted(0, kRulerHeight, 0, 0));
  paint_keys(painter);
  painter.fillRect(band_, QColor(255, 255, 255, 30));
}

}  // namespace pinion
