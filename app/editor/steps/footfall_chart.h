#pragma once

#include <QWidget>

#include "app/editor/state/editor.h"
#include "rig/gait/gait_feature.h"

namespace pinion {

// A row for each leg, with a bar wherever its foot is down, for a few cycles around the cursor. A click scrubs.
class FootfallChart : public QWidget {
 public:
  explicit FootfallChart(Editor& editor);
  void show_walk(std::shared_ptr<const PlannedWalk> plan, float seconds);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  double x_of(float seconds) const;

  Editor& editor_;
  std::shared_ptr<const PlannedWalk> plan_;
  float now_ = 0;
  float first_ = 0;
  float span_ = 1;
};

}  // namespace pinion
