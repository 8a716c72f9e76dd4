#pragma once

#include <QWidget>

#include "app/editor/panels/picker_layout.h"
#include "app/editor/state/editor.h"

namespace pinion {

// Draws a picker's layout, and turns clicks on it into selections and IK/FK switches.
class PickerView : public QWidget {
 public:
  explicit PickerView(Editor& editor);

  // Of the editor's scene as it is now.
  void show_layout(PickerLayout layout);
  const std::vector<PickerLayout::Button>& buttons() const { return layout_.buttons; }
  QPointF on_screen(Vec2 place) const;

  bool turned = false;
  bool flipped = false;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  float cell() const;
  const PickerLayout::Button* button_at(QPointF pixel) const;

  Editor& editor_;
  std::shared_ptr<const Scene> scene_;
  PickerLayout layout_;
  Box box_;
};

}  // namespace pinion
