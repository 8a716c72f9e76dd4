#pragma once

#include <QPainter>

#include "app/editor/widgets/panel.h"

namespace pinion {

// What the timeline and the graph share: a ruler to scrub on, and keys to select, move, copy (with Ctrl) and scale
// (by the grips at the selection's ends).
class KeyView : public Panel {
 public:
  static constexpr int kRulerHeight = 20;

  explicit KeyView(Editor& editor);
  double x_of(float seconds) const;
  virtual QPointF place_of(const ChannelKey& channel, const Key& key) const = 0;

 protected:
  using KeyDrag = std::function<void(Phase, QPointF)>;

  virtual Curves curves_to_show() const = 0;
  virtual void paint_keys(QPainter& painter) = 0;
  // What a drag of so many pixels upwards adds to a key of the channel.
  virtual float value_change(const ChannelKey& /*channel*/, double /*pixels*/) const { return 0; }
  // A drag of the view's own that starts at this pixel, if any.
  virtual KeyDrag own_drag(QPointF /*pixel*/) { return {}; }

  void refresh() override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

  float seconds_at(double x) const;
  bool is_selected(const ChannelKey& channel, const Key& key) const;
  static void draw_key(QPainter& painter, QPointF place, bool selected, double radius);

  Curves curves_;

 private:
  std::vector<KeyRef> keys_in(const QRectF& area) const;
  std::optional<std::pair<float, float>> selected_span() const;
  KeyDrag changing(const std::string& label, bool copy,
                   const std::function<void(const ChannelKey&, Key&, QPointF)>& change);
  KeyDrag drag_from(QPointF pixel, Qt::KeyboardModifiers modifiers);
  void select(std::vector<KeyRef> keys);
  void paint_ruler(QPainter& painter);

  std::string clip_;
  float length_ = 0;
  float first_seconds_ = 0;  // of what is in view
  float last_seconds_ = 2;
  KeyDrag drag_;
  bool dragging_ = false;
  QPointF pressed_at_;
  QRectF band_;
};

}  // namespace pinion
