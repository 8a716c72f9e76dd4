#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>
#include <limits>
#include <numbers>
#include <span>

#include "core/base.h"

// Lengths are metres, Y is up, a creature faces +Z and its left is +X. Angles are radians unless named otherwise.
namespace pinion {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using Quat = glm::quat;
using Mat3 = glm::mat3;
using Mat4 = glm::mat4;

using glm::degrees;
using glm::mix;
using glm::radians;
using glm::smoothstep;

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

inline float saturate(float value) { return std::clamp(value, 0.F, 1.F); }
inline float square(float value) { return value * value; }
inline float length_squared(Vec3 vector) { return dot(vector, vector); }
inline bool is_finite(Vec3 vector) { return std::isfinite(vector.x + vector.y + vector.z); }

inline Vec3 unit_or(Vec3 vector, Vec3 fallback) {
  const float squared = dot(vector, vector);
  return squared > 1e-30F ? vector / std::sqrt(squared) : fallback;
}
// The part of `vector` at right angles to `unit_axis`.
inline Vec3 flattened(Vec3 vector, Vec3 unit_axis) { return vector - unit_axis * dot(vector, unit_axis); }
Vec3 any_perpendicular(Vec3 unit_vector);

inline Vec3 origin_of(const Mat4& matrix) { return {matrix[3]}; }
inline Vec3 transform_vector(const Mat4& matrix, Vec3 vector) {
  return Vec3(matrix[0]) * vector.x + Vec3(matrix[1]) * vector.y + Vec3(matrix[2]) * vector.z;
}
inline Vec3 transform_point(const Mat4& matrix, Vec3 point) {
  return transform_vector(matrix, point) + origin_of(matrix);
}
// A collapsed matrix gives a huge but finite inverse, so that a scale keyed to zero spreads no NaN.
Mat4 inverse_affine(const Mat4& matrix);

// Scale, then rotate, then translate.
struct Transform {
  Vec3 translation{0};
  Quat rotation{1, 0, 0, 0};
  Vec3 scale{1};
  bool operator==(const Transform&) const = default;
};

Mat4 to_matrix(const Transform& transform);
// Shear is dropped; a mirror becomes a negative X scale.
Transform decompose(const Mat4& matrix);
inline Quat rotation_of(const Mat4& matrix) { return decompose(matrix).rotation; }
Transform blend(const Transform& from, const Transform& to, float share);

// Axes in the order that they are applied, as in Maya and FBX.
enum class RotationOrder { xyz, xzy, yzx, yxz, zxy, zyx };
inline constexpr int kRotationOrders = 6;

Quat from_euler(Vec3 angles, RotationOrder order);
// Of all the angles that give `rotation`, those nearest to `near`.
Vec3 to_euler(Quat rotation, RotationOrder order, Vec3 near = {});

Quat rotation_between(Vec3 from, Vec3 to);
float angle_between(Vec3 a, Vec3 b);
float angle_between(Quat a, Quat b);
float signed_angle(Vec3 from, Vec3 to, Vec3 unit_axis);
float twist_about(Quat rotation, Vec3 unit_axis);
// Turns +Z to `forward`, and +Y as near to `up` as that allows.
Quat look_along(Vec3 forward, Vec3 up);

// How far along the segment, from 0 to 1, the point nearest to `point` lies.
inline float share_along(Vec3 point, Vec3 start, Vec3 end) {
  return saturate(dot(point - start, end - start) / std::max(length_squared(end - start), 1e-30F));
}
inline Vec3 nearest_on_segment(Vec3 point, Vec3 start, Vec3 end) {
  return mix(start, end, share_along(point, start, end));
}

struct Plane {
  Vec3 point{0};
  Vec3 normal = kX;
  float height(Vec3 place) const { return dot(place - point, normal); }
  Vec3 mirror(Vec3 place) const { return place - 2 * height(place) * normal; }
  bool operator==(const Plane&) const = default;
};

struct Ray {
  Vec3 origin;
  Vec3 direction;
  Vec3 at(float distance) const { return origin + direction * distance; }
};

struct Box {
  Vec3 low{kInfinity};
  Vec3 high{-kInfinity};
  void add(Vec3 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  bool empty() const { return low.x > high.x; }
  Vec3 centre() const { return empty() ? Vec3(0) : (low + high) / 2.F; }
  Vec3 extent() const { return empty() ? Vec3(0) : high - low; }
  float diagonal() const { return length(extent()); }
};
Box bounds_of(std::span<const Vec3> points);

}  // namespace pinion
