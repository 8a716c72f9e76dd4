#include "rig/crowd/face.h"

#include "core/mesh/surface_query.h"
#include "rig/common/anatomy/body.h"
#include "rig/common/anatomy/legs.h"
#include "rig/framework/document/names.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

bool is_upright_biped(const Body* body) {
  return body != nullptr && count(walking_legs(*body)) == 2 &&
         std::ranges::count(body->parts, PartKind::arm, &Part::kind) == 2;
}

class FeatureFitter {
 public:
  FeatureFitter(const Scene& scene, const Body* body, const MeshItem& skin) : skin_(skin.id) {
    TriangleMesh surface = rest_surface({skin}, scene);
    const Box box = bounds_of(surface.positions);
    frame_ = body != nullptr ? body->frame : Transform{{box.centre().x, box.low.y, box.centre().z}};
    for (Vec3& position : surface.positions) position = conjugate(frame_.rotation) * (position - frame_.translation);
    surface_.emplace(std::move(surface));
    measure_head();
    add_face();
    if (is_upright_biped(body)) add_body(body->parts.front());
  }

  std::vector<ShapeFeature> features;

 private:
  // A head is about 1.4 times as high as its skull is wide.
  void measure_head() {
    const std::vector<Vec3>& points = surface_->mesh().positions;
    whole_ = bounds_of(points);
    const auto crown = [&](float depth) {
      Box box;
      for (const Vec3 point : points) {
        if (point.y > whole_.high.y - depth) box.add(point);
      }
      return box;
    };
    unit_ = 0.09F * whole_.extent().y;
    while (unit_ < whole_.extent().y && unit_ < 1.42F * crown(unit_ / 2).extent().x) unit_ *= 1.02F;
    skull_ = crown(unit_ / 2);
    nose_ = {0, 0, -kInfinity};
    for (int i = 0; i <= 30; ++i) {
      const Vec3 front = on_front(0, whole_.high.y - unit_ * mix(0.52F, 0.76F, static_cast<float>(i) / 30));
      if (front.z > nose_.z) nose_ = front;
    }
  }

  Vec3 on_front(float x, float y) const {
    const std::optional<SurfaceHit> hit = surface_->cast({{skull_.centre().x + x, y, whole_.high.z + unit_}, -kZ});
    return hit ? hit->position : Vec3(skull_.centre().x + x, y, skull_.high.z);
  }
  // In head heights from the tip of the nose, on the skin.
  Vec3 on_face(float x, float y) const { return on_front(x * unit_, nose_.y + y * unit_); }

  void add(const char* name, Vec3 place, Vec3 reach, Vec3 move, Vec3 grow, bool pair = false) {
    features.push_back(
        {name, set_, skin_, frame_.translation + frame_.rotation * place, reach * unit_, move * unit_, grow, pair});
  }

  void add_face() {
    const Vec3 none(0), nose = nose_ - kZ * (0.07F * unit_), eye = on_face(0.14F, 0.17F), mouth = on_face(0, -0.15F);
    const Vec3 middle(skull_.centre().x, nose_.y + 0.1F * unit_, skull_.centre().z);
    const Vec3 ear(skull_.high.x - 0.03F * unit_, nose_.y + 0.07F * unit_, skull_.centre().z - 0.02F * unit_);
    add("nose_length", nose_, {0.15F, 0.22F, 0.18F}, {0, -0.012F, 0.03F}, none);
    add("nose_width", nose, {0.2F, 0.17F, 0.22F}, none, {0.22F, 0.08F, 0});
    add("nose_bridge", on_face(0, 0.12F), {0.09F, 0.14F, 0.14F}, {0, 0, 0.018F}, none);
    add("eye_size", eye - kZ * (0.03F * unit_), {0.16F, 0.14F, 0.2F}, none, {0.16F, 0.2F, 0.1F}, true);
    add("eye_spacing", eye, {0.2F, 0.22F, 0.3F}, {0.016F, 0, 0}, none, true);
    add("brow", on_face(0, 0.27F), {0.42F, 0.14F, 0.26F}, {0, -0.005F, 0.022F}, none);
    add("cheeks", on_face(0.21F, -0.04F), {0.2F, 0.22F, 0.26F}, {0.016F, 0, 0.014F}, none, true);
    add("mouth_width", mouth, {0.26F, 0.13F, 0.24F}, none, {0.13F, 0, 0});
    add("lips", mouth, {0.17F, 0.1F, 0.15F}, {0, 0, 0.012F}, {0, 0.22F, 0});
    add("chin", Vec3(mouth.x, nose_.y - 0.32F * unit_, mouth.z - 0.04F * unit_), {0.26F, 0.2F, 0.3F},
        {0, -0.016F, 0.022F}, none);
    add("jaw_width", {middle.x, nose_.y - 0.24F * unit_, nose_.z - 0.32F * unit_}, {0.6F, 0.3F, 0.5F}, none,
        {0.1F, 0, 0});
    add("ears", ear, {0.17F, 0.24F, 0.2F}, {0.012F, 0, 0}, {0.2F, 0.25F, 0.2F}, true);
    add("face_width", middle, {1.1F, 0.9F, 1.2F}, none, {0.08F, 0, 0});
    add("face_length", middle + kZ * (0.2F * unit_), {0.9F, 1, 0.9F}, none, {0, 0.09F, 0});
  }

  void add_body(const Part& spine) {
    set_ = "body";
    const float hips = (conjugate(frame_.rotation) * (spine.guides.front() - frame_.translation)).y,
                shoulders = whole_.high.y - 1.35F * unit_;
    unit_ = shoulders - hips;
    const Vec3 belly = on_front(0, hips + 0.25F * unit_), bust = on_front(0.14F * unit_, hips + 0.68F * unit_);
    add("belly", belly, {0.45F, 0.5F, 0.36F}, {0, 0, 0.05F}, {0.08F, 0, 0});
    add("bust", bust, {0.24F, 0.24F, 0.24F}, {0, 0, 0.025F}, Vec3(0.08F), true);
    if (const auto back = surface_->cast({{0.12F * unit_, hips, whole_.low.z - unit_}, kZ}))
      add("seat", back->position, {0.28F, 0.34F, 0.26F}, {0.008F, 0, -0.03F}, Vec3(0), true);
  }

  Id skin_;
  Transform frame_;
  std::optional<SurfaceQuery> surface_;  // in the creature's axes
  Box whole_, skull_;
  Vec3 nose_{0};
  float unit_ = 1;
  std::string set_ = "face";
};

}  // namespace

bool seems_to_have_face(const Scene& scene, const Body* body, const std::vector<Id>& meshes) {
  if (body != nullptr) return is_upright_biped(body);
  return std::ranges::any_of(meshes, [&](const Id& mesh) {
    return std::ranges::any_of(scene.meshes[scene.mesh(mesh)].morphs, [](const MorphItem& morph) {
      return std::ranges::any_of(std::array{"eye", "blink", "brow", "mouth", "lip", "jaw", "smile", "viseme"},
                                 [&](const char* word) { return lower_case(morph.name).contains(word); });
    });
  });
}

std::vector<ShapeFeature> fit_features(const Scene& scene, const Body* body, const std::vector<Id>& meshes) {
  // The skin is the most detailed of the meshes that reach up to the head.
  std::vector<Box> boxes(meshes.size());
  Box all;
  for (int m = 0; m < count(meshes); ++m) {
    boxes[m] = bounds_of(rest_surface({scene.meshes[scene.mesh(meshes[m])]}, scene).positions);
    all.add(boxes[m].low);
    all.add(boxes[m].high);
  }
  const int skin = best_index(count(meshes), [&](int m) {
    const bool has_head = boxes[m].high.y > all.high.y - 0.06F * all.extent().y;
    return has_head
               ? boxes[m].extent().y * static_cast<float>(scene.meshes[scene.mesh(meshes[m])].mesh->polygon_count())
               : 0;
  });
  return FeatureFitter(scene, body, scene.meshes[scene.mesh(meshes[skin])]).features;
}

}  // namespace pinion
