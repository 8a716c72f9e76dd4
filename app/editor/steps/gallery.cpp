#include "app/editor/steps/gallery.h"

#include "app/editor/view/viewport.h"
#include "rig/common/anatomy/body.h"

namespace pinion {
namespace {

constexpr QSize kThumbnail(58, 72);

Picture thumbnail_of(const InstanceSet& instances, int member, bool face) {
  const Prototype& prototype = instances.prototype_of(member);
  const Vec3 forward = prototype.body.frame.rotation * kZ, extent = prototype.bounds.extent();
  Picture picture{.camera = {.yaw = std::atan2(forward.x, forward.z) + 0.45F,
                             .pitch = 0.1F,
                             .size = Vec2(2 * kThumbnail.width(), 2 * kThumbnail.height()),
                             .scene_size = prototype.bounds.diagonal()},
                  .instance_sets = {{std::make_shared<InstanceSet>(member_alone(instances, member))}}};
  // All share one framing, so that their sizes show. Outstretched arms may be cut off.
  Vec3 middle = prototype.bounds.centre() * prototype.scale;
  float half = prototype.scale * 0.5F * std::max(extent.y, 0.7F * std::max(extent.x, extent.z));
  const auto neck = std::ranges::find(prototype.body.parts, PartKind::neck, &Part::kind);
  if (face && neck != prototype.body.parts.end()) {
    MemberPose pose;
    pose_member(*picture.instance_sets[0].instances, 0, 0, pose);
    const int guide = count(neck->guides) - 2, head = prototype.node(joint_id(prototype.body, *neck, guide));
    half = 0.16F * half * instances.members[member].size;
    if (head >= 0)
      middle = origin_of(pose.world[head]) + unit_or(neck->guides.back() - neck->guides[guide], kY) * (0.6F * half);
  }
  picture.camera.frame(std::array{middle - kY * half, middle + kY * half});
  return picture;
}

}  // namespace

Gallery::Gallery(Commands& commands) : commands_(commands) {
  setObjectName("gallery");
  setViewMode(IconMode);
  setMovement(Static);
  setResizeMode(Adjust);
  setFocusPolicy(Qt::NoFocus);
  setIconSize(kThumbnail);
  setGridSize(kThumbnail + QSize(6, 22));
  setFixedHeight(3 * (kThumbnail.height() + 22) + 8);
  setStyleSheet("QListWidget::item { padding: 0 }");
  // Cells are laid out before their pictures are drawn, so they must not take their size from them.
  for (int i = 0; i < kPage; ++i) {
    addItem("");
    item(i)->setSizeHint(gridSize());
  }
  connect(&idle_, &QTimer::timeout, this, [this] { draw_next(); });
  connect(this, &QListWidget::itemClicked, this, [this] {
    commands_.editor.modes.member = first_ + currentRow() + 1;
    commands_.editor.changed(kModes);
  });
}

void Gallery::show_instances(const std::shared_ptr<const InstanceSet>& instances, bool faces) {
  const int size = pinion::count(instances->members), chosen = std::clamp(commands_.editor.modes.member, 1, size) - 1;
  instances_ = instances;
  faces_ = faces;
  first_ = chosen / kPage * kPage;
  for (int i = 0; i < kPage; ++i) {
    item(i)->setText(QString::number(first_ + i + 1));
    item(i)->setHidden(first_ + i >= size);
  }
  setCurrentRow(chosen - first_);
  if (!idle_.isActive()) idle_.start(10);
}

void Gallery::draw_next() {
  for (int i = 0; i < std::min(kPage, pinion::count(instances_->members) - first_) && isVisible(); ++i) {
    const Member& member = instances_->members[first_ + i];
    const Drawn wanted{instances_->variant_sets[member.variants], member, instances_->left_out[first_ + i], faces_};
    if (drawn_[i] == wanted) continue;
    const QImage image = commands_.viewport.picture_of(thumbnail_of(*instances_, first_ + i, faces_));
    if (image.isNull()) break;
    const QIcon icon(QPixmap::fromImage(
        image.scaled(kThumbnail * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation)));
    item(i)->setIcon(wanted.left_out ? QIcon(icon.pixmap(kThumbnail, QIcon::Disabled)) : icon);
    drawn_[i] = wanted;
    return;
  }
  idle_.stop();
}

}  // namespace pinion
