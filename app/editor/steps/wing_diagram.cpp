#include "app/editor/steps/wing_diagram.h"

#include <QMouseEvent>
#include <QPainter>
#include <ranges>

#include "app/editor/widgets/parts.h"
#include "app/editor/widgets/theme.h"
#include "rig/wing/groups.h"
#include "rig/wing/wing.h"

namespace pinion {
namespace {

// Andrew's monotone chain.
QPolygonF hull_of(std::vector<QPointF> points) {
  std::ranges::sort(points, {}, [](QPointF point) { return std::pair(point.x(), point.y()); });
  QPolygonF hull;
  for (int half = 0; half < 2; ++half, std::ranges::reverse(points)) {
    const qsizetype start = hull.size();
    for (const QPointF point : points) {
      while (hull.size() >= start + 2) {
        const QPointF before = hull.back() - hull[hull.size() - 2], after = point - hull.back();
        if (before.x() * after.y() > before.y() * after.x()) break;
        hull.pop_back();
      }
      hull << point;
    }
  }
  return hull;
}

bool is_beneath(const std::string& group) { return feather_group(group).kind == FeatherKind::under; }

}  // namespace

WingDiagram::WingDiagram(std::function<void(const Feather&)> clicked) : clicked_(std::move(clicked)) {
  setObjectName("wing_diagram");
  setFixedHeight(170);
  setMouseTracking(true);
}

void WingDiagram::show_wing(const Scene& scene, const Wings& wings, const Transform& frame, Side side) {
  const std::string prefix = feather_control_id(wings, "");
  const Mat4 to_frame = inverse_affine(to_matrix(frame));
  feathers_.clear();
  bounds_ = {};
  for (const MeshItem& mesh : scene.meshes) {
    if (mesh.skin.empty() || !mesh.skin.joints[0].starts_with(prefix)) continue;
    std::vector<std::vector<QPointF>> points(mesh.skin.joints.size() / 2);  // a feather has two joints
    for (int v = 0; v < count(mesh.mesh->positions); ++v) {
      const Vec3 place = transform_point(to_frame, mesh.mesh->positions[v]);
      points[(*mesh.skin.weights)[v][0].joint / 2].emplace_back(-place.x, -place.z);
    }
    for (int f = 0; f < count(points); ++f) {
      const Id& joint = mesh.skin.joints[2 * f];
      const std::string role = joint.substr(prefix.size(), joint.rfind('/') - prefix.size());
      if (!role.ends_with(suffix_of(side))) continue;
      feathers_.push_back({role.substr(0, role.rfind('_', role.size() - 3)), role, hull_of(points[f])});
      bounds_ |= feathers_.back().outline.boundingRect();
    }
  }
  update();
}

void WingDiagram::highlight(const std::string& group, const std::string& role) {
  group_ = group;
  role_ = role;
  // The underwing is hidden from above, so it comes to the top when it is chosen.
  std::ranges::stable_sort(feathers_, {}, [&](const Feather& feather) {
    return is_beneath(feather.group) && feather.group == group
               ? 99
               : &feather_group(feather.group) - feather_groups().data();
  });
  update();
}

QTransform WingDiagram::to_screen() const {
  const double scale = std::min((width() - 16) / bounds_.width(), (height() - 16) / bounds_.height());
  return QTransform()
      .translate(width() / 2.0, height() / 2.0)
      .scale(scale, scale)
      .translate(-bounds_.center().x(), -bounds_.center().y());
}

const WingDiagram::Feather* WingDiagram::feather_at(QPointF pixel) const {
  for (const Feather& feather : std::views::reverse(feathers_)) {
    if (to_screen().map(feather.outline).containsPoint(pixel, Qt::OddEvenFill)) return &feather;
  }
  return nullptr;
}

void WingDiagram::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(kWell);
  painter.drawRoundedRect(rect(), 4, 4);
  painter.setPen(QPen(kWell, 0.7));
  for (const Feather& feather : feathers_) {
    const auto place = static_cast<int>(&feather_group(feather.group) - feather_groups().data());
    painter.setBrush(feather.role == role_     ? Qt::white
                     : feather.group == group_ ? kAccent
                                               : QColor::fromHsv(190 + place * 23 % 60, 55, 85 + 6 * place));
    painter.drawPolygon(to_screen().map(feather.outline));
  }
}

void WingDiagram::mousePressEvent(QMouseEvent* event) {
  if (const Feather* feather = feather_at(event->position())) clicked_(Feather(*feather));
}

void WingDiagram::mouseMoveEvent(QMouseEvent* event) {
  const Feather* feather = feather_at(event->position());
  setToolTip(feather == nullptr ? "" : to_qt(feather_group(feather->group).label + ": " + feather->role));
}

}  // namespace pinion
