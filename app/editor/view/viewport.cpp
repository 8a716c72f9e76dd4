#include "app/editor/view/viewport.h"

#include <QMouseEvent>
#include <QOpenGLContext>
#include <QOpenGLFramebufferObject>
#include <QRubberBand>

#include "rig/body/body_edits.h"

namespace pinion {
namespace {

constexpr float kDragPixels = 3;

Vec2 pixel_of(const QMouseEvent& event) { return {event.position().x(), event.position().y()}; }

}  // namespace

Viewport::Viewport(Editor& editor)
    : editor_(editor), contents_(editor), band_(new QRubberBand(QRubberBand::Rectangle, this)) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(320, 200);
  editor.watch(this, kEverything, [this] {
    if (!editor_.in_gesture()) camera_.scene_size = std::max(editor_.scene().size(), framed_size_);
    film_.restart();
    follow_travellers();
    follow_camera();
    update();
  });
}

Viewport::~Viewport() {
  if (context() != nullptr) disconnect(context(), nullptr, this, nullptr);
  release_graphics();
}

void Viewport::follow_camera() {
  const auto* own = editor_.document().setup.features.find<StageCamera>(editor_.modes.looked_through);
  if (own != nullptr && editor_.scene().node(stand_id(own->id)) >= 0) {
    camera_.look_through(lens_at(*own, editor_.scene(), editor_.pose()));
    framed_ = false;
  } else {
    camera_.roll = camera_.aperture = 0;
  }
}

// A view that holds them all, or that was looking at something else, stays where it is.
void Viewport::follow_travellers() {
  const std::optional<std::pair<Vec3, float>> now = contents_.travellers();
  if (!now) return travellers_at_.reset();
  const auto [middle, radius] = *now;
  const auto shows = [&](Vec3 point, float reach) {
    const Vec2 room = camera_.size / 2.F - abs(camera_.to_screen(point) - camera_.size / 2.F);
    return camera_.in_front(point) && std::min(room.x, room.y) * camera_.metres_per_pixel(point) >= reach;
  };
  const Vec3 before = std::exchange(travellers_at_, middle).value_or(middle);
  // An edit moves them too, but the view must hold still while a path is drawn.
  const std::pair moment{editor_.cursor().clip, editor_.cursor().seconds};
  if (std::exchange(travellers_moment_, moment) == moment) return;
  if (editor_.modes.view.follow && !dragging_ && shows(before, -0.25F * radius) && !shows(middle, radius))
    camera_.target += middle - before;
}

void Viewport::leave_camera() {
  if (!std::exchange(editor_.modes.looked_through, {}).empty()) editor_.changed(kModes);
}

void Viewport::release_graphics() {
  makeCurrent();
  overlay_.reset();
  renderer_.reset();
  doneCurrent();
}

void Viewport::initializeGL() {
  connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release_graphics(); });
  editor_.guarded([this] {
    renderer_.emplace([](const char* name) { return QOpenGLContext::currentContext()->getProcAddress(name); });
    overlay_.emplace();
  });
}

void Viewport::paintGL() {
  if (!renderer_ || !overlay_) return;
  Picture picture = contents_.picture(camera_, hovered_);
  picture.pixel_ratio = static_cast<float>(devicePixelRatioF());
  picture.moving = editor_.playing() || dragging_ || navigation_ != Navigation::none;
  if (const std::optional<Gizmo> gizmo = contents_.gizmo())
    append(picture.top_lines, gizmo->lines(camera_, lit_handle_));
  if (editor_.modes.tool >= Tool::paint && !editor_.playing() && underMouse()) {
    const float reach = editor_.modes.tool == Tool::groom ? editor_.modes.mark().radius : editor_.modes.brush.radius;
    const float radius = reach * editor_.scene().size();
    const std::optional<MeshHit> hit = contents_.mesh_under(camera_.ray_through(mouse_));
    if (hit)
      Pen{picture.top_lines, kSelectedColour}.circle(hit->position, camera_.rotation() * kX * radius,
                                                     camera_.rotation() * kY * radius, 40);
  }
  if (editor_.modes.view.lit && picture.shading == Shading::shaded && count(picture.lights) <= kMostLights) {
    // A highlight that came and went would stay in the mean.
    for (Picture::Item& item : picture.items) item.highlight = Vec4(0);
    editor_.modes.view.lit = editor_.guarded([&] {
      if (film_.draw(*renderer_, picture, editor_.document()) && !editor_.playing()) update();
    });
  } else {
    renderer_->draw(picture);
  }
  const std::string caption =
      find_guide(editor_.document(), hovered_) ? contents_.name_of(hovered_) : contents_.statistics();
  if (overlay_->draw(picture, caption, editor_.modes.view)) update();
}

QImage Viewport::picture_of(const Picture& picture) {
  if (!renderer_) return {};
  makeCurrent();
  QOpenGLFramebufferObject target(static_cast<int>(picture.camera.size.x), static_cast<int>(picture.camera.size.y),
                                  QOpenGLFramebufferObject::Depth);
  target.bind();
  renderer_->draw(picture);
  return target.toImage();
}

void Viewport::resizeEvent(QResizeEvent* event) {
  camera_.size = {width(), height()};
  follow_camera();
  if (framed_) frame();
  QOpenGLWidget::resizeEvent(event);
}

void Viewport::look_from(std::string_view view) {
  leave_camera();
  camera_.look_from(view);
  frame();
}

void Viewport::frame() {
  leave_camera();
  camera_.half_height = Camera().half_height;
  const std::vector<Vec3> points = contents_.points_to_frame();
  // Members and walkers go far beyond where the scene rests.
  framed_size_ = editor_.document().setup.features.all<Routed>().empty() ? 0 : bounds_of(points).diagonal();
  camera_.scene_size = std::max(editor_.scene().size(), framed_size_);
  camera_.frame(points);
  framed_ = editor_.selection().empty();
  update();
}

Viewport::Navigation Viewport::navigation_for(const QMouseEvent& event) const {
  const auto held = [&](Qt::KeyboardModifier key) { return event.modifiers().testFlag(key); };
  const bool left = event.button() == Qt::LeftButton, middle = event.button() == Qt::MiddleButton;
  if (left && !held(Qt::AltModifier)) return Navigation::none;
  if (editor_.modes.blender_navigation)
    return held(Qt::ShiftModifier) ? Navigation::pan : held(Qt::ControlModifier) ? Navigation::zoom : Navigation::orbit;
  return middle ? Navigation::pan : left || !held(Qt::AltModifier) ? Navigation::orbit : Navigation::zoom;
}

void Viewport::select(const std::vector<Id>& items, Qt::KeyboardModifiers modifiers) {
  std::vector<Id> chosen =
      modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier) ? editor_.selection() : std::vector<Id>();
  for (const Id& item : items) {
    const bool was_in = std::erase(chosen, item) > 0;
    if (!modifiers.testFlag(Qt::ControlModifier) && (!was_in || count(items) > 1)) chosen.push_back(item);
  }
  editor_.select(chosen);
}

Drag Viewport::box_selection() {
  return [this](Phase phase, Vec2 pixel, Qt::KeyboardModifiers modifiers) {
    band_->setGeometry(QRectF(QPointF(pressed_at_.x, pressed_at_.y), QPointF(pixel.x, pixel.y)).normalized().toRect());
    band_->setVisible(phase != Phase::end);
    if (phase == Phase::end)
      select(contents_.handles().inside(camera_, pressed_at_, pixel, editor_.document().locked), modifiers);
  };
}

void Viewport::press_left(Qt::KeyboardModifiers modifiers) {
  hover();
  const Tool tool = editor_.modes.tool;
  const bool on_joint = editor_.scene().node(hovered_) >= 0;
  click_ = [this, item = hovered_, modifiers] { select({item}, modifiers); };
  if (const auto member =
          editor_.scene().node(hovered_) < 0 ? contents_.member_under(camera_.ray_through(mouse_)) : std::nullopt) {
    click_ = [this, member] {
      std::tie(editor_.modes.directed, editor_.modes.member) = *member;
      editor_.select({});
      editor_.changed(kModes);
    };
  }
  // A face is covered with markers, which would take every click that is meant for its colours.
  const bool takes_markers =
      tool < Tool::paint && (tool != Tool::place || editor_.modes.placing < Placing::colour_region);
  if (find_by_id(editor_.scene().markers, hovered_) != nullptr && modifiers == Qt::NoModifier && takes_markers) {
    editor_.select({hovered_});
    drag_ = marker_drag(editor_, contents_, camera_, hovered_);
    click_ = nullptr;
  } else if (tool == Tool::place && editor_.modes.placing == Placing::limb_end) {
    click_ = [this] { mark_limb_under(editor_, contents_, camera_.ray_through(pressed_at_)); };
  } else if (tool == Tool::place) {
    drag_ = (is_on_skin(editor_.modes.placing) ? feature_stroke : placing_stroke)(editor_, contents_, camera_);
    click_ = [this, stroke = drag_, modifiers] {
      stroke(Phase::start, pressed_at_, modifiers);
      stroke(Phase::end, pressed_at_, modifiers);
    };
  } else if (tool == Tool::joint) {
    if (!on_joint || modifiers.testFlag(Qt::ControlModifier))
      click_ = [this] { draw_joint(editor_, camera_, pressed_at_); };
  } else if (tool >= Tool::paint) {
    drag_ = (tool == Tool::paint   ? paint_stroke
             : tool == Tool::groom ? groom_stroke
             : tool == Tool::pin   ? pin_stroke
                                   : feature_stroke)(editor_, contents_, camera_);
    if (!on_joint || tool != Tool::paint)
      click_ = [this, stroke = drag_, modifiers] {
        stroke(Phase::start, pressed_at_, modifiers);
        stroke(Phase::end, pressed_at_, modifiers);
      };
  } else if (lit_handle_ >= 0) {
    drag_ = gizmo_drag(editor_, camera_, *contents_.gizmo(), lit_handle_, mouse_);
    click_ = nullptr;
  } else if (find_guide(editor_.document(), hovered_) && modifiers == Qt::NoModifier) {
    if (!contains(editor_.selection(), hovered_)) editor_.select({hovered_});
    if (const std::optional<Gizmo> gizmo = contents_.gizmo())
      drag_ = gizmo_drag(editor_, camera_, *gizmo, Gizmo::kCentre, mouse_);
  } else {
    drag_ = box_selection();
  }
}

void Viewport::hover() {
  const std::optional<Gizmo> gizmo = contents_.gizmo();
  const int handle = gizmo ? gizmo->handle_at(camera_, mouse_) : -1;
  const Id item = handle < 0 ? contents_.item_under(camera_, mouse_) : Id();
  if (handle != lit_handle_ || item != hovered_ || editor_.modes.tool >= Tool::paint) update();
  if (item != hovered_) setToolTip(QString::fromStdString(contents_.name_of(item)));
  lit_handle_ = handle;
  hovered_ = item;
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  if (event->buttons() != event->button()) return;
  pressed_at_ = mouse_ = pixel_of(*event);
  navigation_ = navigation_for(*event);
  if (navigation_ != Navigation::none) return;
  if (!overlay_ || !overlay_->covers(mouse_)) return press_left(event->modifiers());
  overlay_->set_mouse(mouse_, true);
  update();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  const Vec2 moved = pixel_of(*event) - std::exchange(mouse_, pixel_of(*event));
  if (navigation_ != Navigation::none) leave_camera();
  if (navigation_ == Navigation::orbit) camera_.orbit(moved);
  if (navigation_ == Navigation::pan) camera_.pan(moved);
  if (navigation_ == Navigation::zoom) camera_.zoom((moved.x - moved.y) / 30);
  if (navigation_ != Navigation::none) {
    framed_ = false;
    update();
  } else if (drag_ && (dragging_ || distance(mouse_, pressed_at_) >= kDragPixels)) {
    drag_(std::exchange(dragging_, true) ? Phase::move : Phase::start, mouse_, event->modifiers());
  } else if (event->buttons() == Qt::NoButton) {
    hover();
  }
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  if (event->buttons() != Qt::NoButton) return;
  if (overlay_) overlay_->set_mouse(mouse_, false);
  const Drag drag = std::exchange(drag_, nullptr);
  const std::function<void()> click = std::exchange(click_, nullptr);
  if (std::exchange(dragging_, false))
    drag(Phase::end, mouse_, event->modifiers());
  else if (click)
    click();
  navigation_ = Navigation::none;
  update();
}

void Viewport::wheelEvent(QWheelEvent* event) {
  leave_camera();
  camera_.zoom(static_cast<float>(event->angleDelta().y()) / 120);
  framed_ = false;
  update();
}

void Viewport::leaveEvent(QEvent* /*event*/) {
  hovered_.clear();
  update();
}

}  // namespace pinion
