#include "rig/common/anatomy/shape/face_guides.h"

#include "rig/common/anatomy/shape/facing.h"

namespace pinion::fitting {
namespace {

constexpr int kProfileRays = 64;
constexpr float kChinRise = 0.06F;    // of an upright head's height: the jaw's bone lies inside the chin
constexpr float kHingeHeight = 0.3F;  // of an upright head's height, from the chin
constexpr float kChinSlope = 1.3F;    // the chin is the farthest skin forwards and, by this much more, down
constexpr float kDeepCleft = 0.2F;    // of a muzzle's length: a mouth that is modelled open
constexpr float kHingeAlong = 0.3F;   // of a muzzle's length
constexpr float kJawDepth = 0.65F;    // of the way from the head's bone to its underside

// The skin in the head's middle plane, as it is seen from in front, from the bottom up.
std::vector<Vec3> profile_of(const BodySurface& body, Vec3 bottom, Vec3 top, Vec3 ahead, float reach) {
  std::vector<Vec3> profile;
  for (int i = 0; i <= kProfileRays; ++i) {
    const Vec3 start = mix(bottom, top, static_cast<float>(i) / kProfileRays) + ahead * reach;
    if (const std::optional<SurfaceHit> hit = body.query.cast({start, -ahead}, 0, reach))
      profile.push_back(hit->position);
  }
  return profile;
}

std::vector<Vec3> upright_jaw(const BodySurface& body, const Reading& reading, const HeadBone& head) {
  const float height = distance(head.joint, head.tip);
  const Vec3 up = (head.tip - head.joint) / height;
  const Vec3 ahead = unit_or(cross(reading.left, up), reading.forward());
  const std::vector<Vec3> face =
      profile_of(body, head.joint - up * (0.15F * height), mix(head.joint, head.tip, 0.4F), ahead, height);
  if (face.empty()) return {};
  // Below the chin the profile falls back to the throat, and only then meets the chest.
  int lowest = best_index(count(face), [&](int i) { return -dot(face[i], ahead); });
  if (lowest > count(face) / 2) lowest = 0;
  const Vec3 chin = std::ranges::max(std::span(face).subspan(lowest), {},
                                     [&](Vec3 place) { return dot(place, ahead - kChinSlope * up); });
  const float depth = dot(chin - head.joint, ahead);
  return {chin + up * (kHingeHeight * height) - ahead * (0.85F * depth), chin + (up - ahead) * (kChinRise * height)};
}

std::vector<Vec3> muzzle_jaw(const BodySurface& body, const Reading& reading, const HeadBone& head) {
  const float length = distance(head.joint, head.tip);
  const Vec3 ahead = (head.tip - head.joint) / length;
  const Vec3 down = unit_or(cross(reading.left, ahead), -reading.up);
  const float radius = reading.axis->radius(mix(head.share, 1.F, kHingeAlong));
  const auto underside = [&](float share) {
    // From outside, since the ray would otherwise stop at the roof of the mouth.
    const Vec3 start = mix(head.joint, head.tip, share);
    const std::optional<SurfaceHit> hit = body.query.cast({start + down * (2 * radius), -down}, 0, 2 * radius);
    return hit ? mix(start, hit->position, kJawDepth) : start + down * (radius * (1 - share) / 2);
  };
  std::vector<Vec3> guides{underside(kHingeAlong), underside(0.9F)};
  const std::vector<Vec3> face = profile_of(body, head.joint + down * (2 * radius), head.joint, ahead, 1.5F * length);
  // An open lower jaw stands out below a cleft.
  float deepest = kDeepCleft * length;
  for (int lip = 0; lip < count(face); ++lip) {
    for (int cleft = lip + 1; cleft < count(face); ++cleft) {
      const float depth = dot(face[lip] - face[cleft], ahead);
      if (depth <= deepest || dot(face[lip] - head.joint, ahead) < length / 2) continue;
      deepest = depth;
      guides.back() = face[lip];
    }
  }
  return guides;
}

}  // namespace

std::vector<Vec3> jaw_guides(const BodySurface& body, const Reading& reading, const HeadBone& head) {
  if (distance(head.joint, head.tip) < body.graph.spacing) return {};
  return reading.plan->upright ? upright_jaw(body, reading, head) : muzzle_jaw(body, reading, head);
}

std::vector<Vec3> eye_guides(const BodySurface& body, const Reading& reading, const HeadBone& head, float side) {
  const float length = distance(head.joint, head.tip);
  const std::vector<SurfacePiece>& pieces = body.source.pieces;
  const auto aside = [&](int p) {
    return side * dot(pieces[p].centre - nearest_on_segment(pieces[p].centre, head.joint, head.tip), reading.left);
  };
  const auto size_as_eye = [&](int p) {
    const float across = pieces[p].box.diagonal();
    const bool is_on_head =
        across < 0.8F * length && distance(pieces[p].centre, mix(head.joint, head.tip, 0.55F)) < 0.7F * length;
    const bool is_ear = reading.plan->upright && dot(pieces[p].centre - head.joint, reading.forward()) < aside(p) / 2;
    return is_on_head && !is_ear && aside(p) > 0.15F * across && is_eyeball(body, p) ? across : 0;
  };
  const int eye = best_index(count(pieces), size_as_eye);
  if (size_as_eye(eye) == 0) return {};
  const Vec3 centre = pieces[eye].box.centre();
  const Vec3 gaze = reading.plan->upright ? reading.forward() : normalize(reading.forward() + side * reading.left);
  return {centre, centre + gaze * (0.3F * size_as_eye(eye))};
}

}  // namespace pinion::fitting
