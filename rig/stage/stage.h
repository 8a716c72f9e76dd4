#pragma once

#include "rig/framework/scene/scene.h"
#include "rig/framework/scene/steps.h"

// The camera and light features. Each is a control that looks at a second one, so both are keyed and constrained like
// any other.
namespace pinion {

struct Stand : Feature {
  bool operator==(const Stand&) const = default;
};

struct StageCamera : Stand {
  bool operator==(const StageCamera&) const = default;
};

struct StageLight : Stand {
  Image gobo;
  std::vector<Id> only;  // the objects that it lights; empty for all
  bool operator==(const StageLight&) const = default;
};

FeatureKind camera_kind();
FeatureKind light_kind();
std::vector<Setting> camera_settings();
std::vector<Setting> light_settings();
std::vector<Setting> render_settings();

inline Id stand_id(const Id& stand) { return main_control_id(stand); }
inline Id target_id(const Id& stand) { return stand + "/target"; }

inline constexpr float kFilmWidthMillimetres = 36;

// It looks down its own -Z.
struct Aim {
  Vec3 place{0};
  Quat rotation{1, 0, 0, 0};
  float distance = 1;  // to its target
  Vec3 forward() const { return rotation * -kZ; }
};

struct Lens {
  Aim aim;
  float focal_millimetres = 50;
  float focus_distance = 1;
  float f_stop = 0;  // 0: all is sharp
};
Lens lens_at(const StageCamera& camera, const Scene& scene, const Pose& pose);

enum class LightKind { spot, sun, point, sky };
enum class LightRole { light_and_shadow, light_only, shadow_only };

struct Light {
  LightKind kind = LightKind::sun;
  Aim aim;
  Vec3 colour{1};       // linear
  float intensity = 1;  // 1 shows a white surface at its target as white
  LightRole role = LightRole::light_and_shadow;
  float softness = 0.02F;  // its radius as seen from its target, in radians
  float half_cone = 0.5F;
  float edge = 0.2F;     // the share of the cone that fades
  float gobo_width = 2;  // of a sun's, in metres
  Image gobo;
  std::vector<Id> only;  // the objects that it lights; empty for all
};
Light light_at(const StageLight& light, const Scene& scene, const Pose& pose);
// Those that the document does not hide.
std::vector<Light> lights_at(const Document& document, const Scene& scene, const Pose& pose);

}  // namespace pinion
