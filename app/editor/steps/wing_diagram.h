#pragma once

#include <QWidget>

#include "rig/framework/scene/scene.h"
#include "rig/wing/wing.h"

namespace pinion {

// One wing and the tail, from their real outlines at rest. A click chooses a feather and its group.
class WingDiagram : public QWidget {
 public:
  struct Feather {
    std::string group;
    std::string role;  // such as "primary_03_L"
    QPolygonF outline;
  };

  explicit WingDiagram(std::function<void(const Feather&)> clicked);
  void show_wing(const Scene& scene, const Wings& wings, const Transform& frame, Side side);
  void highlight(const std::string& group, const std::string& role);
  const std::vector<Feather>& feathers() const { return feathers_; }
  QTransform to_screen() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  const Feather* feather_at(QPointF pixel) const;

  std::function<void(const Feather&)> clicked_;
  std::vector<Feather> feathers_;  // in the order of painting
  QRectF bounds_;
  std::string group_;
  std::string role_;
};

}  // namespace pinion
