#include "app/editor/steps/footfall_chart.h"

#include <QMouseEvent>
#include <QPainter>

#include "app/editor/widgets/theme.h"
#include "rig/gait/gait_feature.h"
#include "viewport/handles.h"

namespace pinion {
namespace {

constexpr int kChartRow = 13, kChartMargin = 24;

}  // namespace

FootfallChart::FootfallChart(Editor& editor) : editor_(editor) {
  setObjectName("footfalls");
  setToolTip("Footfalls: a bar is a foot on the ground");
}

void FootfallChart::show_walk(std::shared_ptr<const PlannedWalk> plan, float seconds) {
  plan_ = std::move(plan);
  now_ = seconds;
  span_ = 4 * plan_->gait.natural_period();
  first_ = std::max(std::min(seconds - span_ / 2, plan_->walk.seconds() - span_), 0.F);
  setFixedHeight(kChartRow * 2 * plan_->walker.rows + 6);
  update();
}

double FootfallChart::x_of(float seconds) const {
  return kChartMargin + (width() - kChartMargin) * saturate((seconds - first_) / span_);
}

void FootfallChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), kWell);
  if (!plan_) return;
  QFont small = font();
  small.setPixelSize(10);
  painter.setFont(small);
  painter.setPen(kDimText);
  for (int l = 0; l < count(plan_->walker.legs); ++l) {
    const Walker::Leg& leg = plan_->walker.legs[l];
    const int top = 3 + kChartRow * (leg.row + (leg.side == Side::right ? plan_->walker.rows : 0));
    painter.drawText(QRect(4, top, kChartMargin, kChartRow), Qt::AlignVCenter,
                     QString(leg.side == Side::right ? "R%1" : "L%1").arg(leg.row + 1));
    const std::vector<Walk::Step>& steps = plan_->walk.steps[l];
    for (int s = 0; s < count(steps); ++s) {
      const double from = x_of(steps[s].land_seconds),
                   to = x_of(s + 1 < count(steps) ? steps[s + 1].lift_seconds : kInfinity);
      painter.fillRect(QRectF(from, top + 2, to - from, kChartRow - 4),
                       steps[s].pinned ? kAccent : to_colour(colour_of(leg.side)).darker(120));
    }
  }
  painter.fillRect(QRectF(x_of(now_) - 1, 0, 2, height()), Qt::white);
}

void FootfallChart::mousePressEvent(QMouseEvent* event) {
  editor_.set_time(editor_.on_frame(
      first_ + span_ * static_cast<float>((event->position().x() - kChartMargin) / (width() - kChartMargin))));
}

}  // namespace pinion
