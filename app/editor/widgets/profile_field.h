#pragma once

#include <QWidget>

#include "app/editor/state/editor.h"

namespace pinion {

// A `profile` setting as a curve whose points are dragged up and down. A double click adds a point, and a right
// click takes one away.
class ProfileField : public QWidget {
 public:
  ProfileField(const Setting& setting, std::function<void(const Numbers&, Phase)> changed);
  void show_values(const Numbers& values);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  QPointF place(double share, double value) const;
  double share_of(int point) const { return static_cast<double>(point) / std::max(count(values_) - 1, 1); }
  void resample(int points);

  double low_;
  double high_;
  std::function<void(const Numbers&, Phase)> changed_;
  Numbers values_;
  double bottom_ = 0;  // of what is shown, which holds still during a drag
  double top_ = 1;
  int held_ = -1;
};

}  // namespace pinion
