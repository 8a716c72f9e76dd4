#include "rig/wing/fold.h"

namespace pinion {
namespace {

// Down the shell, in its heights: the elbow, the wrist and the tip of the hand.
constexpr std::array kJointPlaces{-0.5F, 0.35F, 0.5F};
constexpr float kFoldedUnderwingScale = 0.2F;

}  // namespace

Fold::Fold(const Arm& arm, const Trunk& trunk, const Layout& layout, float tail_half_width, const Settings& settings)
    : arm_(arm), camber_(layout.camber), tip_raise_(settings.number("wing.fold.tips")) {
  fit_shell(trunk, layout, tail_half_width, radians(settings.number("wing.fold.height")));
  const std::array rest{arm.joints[0], arm.joints[1], arm.joints[2], arm.joints.back()};
  const Vec3 normal = shell_.rotation * kY;
  plane_ = shell_.rotation * conjugate(look_along(arm.back, arm.normal));
  Vec3 joint = rest[0];
  Quat above = plane_;
  for (int bone = 0; bone < 3; ++bone) {
    const Vec3 next =
        reach_shell(joint, distance(rest[bone], rest[bone + 1]), kJointPlaces[bone] * height_, bone == 1 ? -1 : 1);
    const Quat turn = look_along(next - joint, normal) * conjugate(look_along(rest[bone + 1] - rest[bone], arm.normal));
    Quat& bend = bends_[bone] = conjugate(above) * turn;
    // The elbow closes forwards and the wrist backwards, even if the other way round is shorter.
    const float about_normal = dot(Vec3(bend.x, bend.y, bend.z), arm.normal) * (bone == 1 ? -1.F : 1.F);
    if ((bone > 0 && std::abs(bend.w) < 0.5F ? about_normal : bend.w) < 0) bend = -bend;
    above = turn;
    joint = next;
  }
  std::vector<Motion> motions;
  motions_at(1, 1, motions);
  folded_.set(arm, motions);
}

// It touches the upper flank where the body is widest, and curves in towards the tail as far as the body lets it.
void Fold::fit_shell(const Trunk& trunk, const Layout& layout, float tail_half_width, float raise) {
  const float shoulder_z = arm_.joints[0].z, length = layout.length;
  const float z = std::clamp(trunk.widest_z(), shoulder_z - 0.25F * length, shoulder_z - 0.1F * length);
  const Box section = trunk.section(z);
  const float half_height = std::clamp(section.extent().y / 2, 0.06F * length, 0.2F * length);
  // The wing leans onto a plump body's back. On a slender one it stands upright, or its lower edge would jut out.
  const float tilt = radians(mix(5.F, 27.F, smoothstep(0.095F, 0.13F, section.high.x / length))) + raise;

  height_ = std::min(0.85F * half_height, 0.14F * length);
  end_ =
      std::max(z - shoulder_z + distance(arm_.joints[2], arm_.joints.back()) + layout.primary_length, 0.25F * length);
  const float y = std::min(section.high.y, arm_.joints[0].y + 0.8F * half_height) - half_height * (0.68F - raise);
  shell_ = {{section.high.x, y, z}, look_along(-kZ, {std::cos(tilt), std::sin(tilt), 0})};
  const auto deepest = [&](float from, float to) {
    float depth = -0.5F * length;
    for (int u = 0; u <= 12; ++u) {
      for (int v = -3; v <= 3; ++v)
        depth = std::max(
            depth,
            trunk.depth(on_shell({mix(from, to, static_cast<float>(u) / 12), height_ * static_cast<float>(v) / 4}),
                        shell_.rotation * kY, 0));
    }
    return depth;
  };
  curve_ = std::max(section.high.x - tail_half_width, 0.F) / square(end_);
  for (int round = 0; round < 12 && deepest(0, end_) > deepest(0, 0) + 0.01F * length; ++round) curve_ *= 0.85F;
  shell_.translation += shell_.rotation * kY * std::max(deepest(z - shoulder_z, end_), -0.5F * section.high.x);
}

Vec3 Fold::on_shell(Vec2 place) const {
  return shell_.translation +
         shell_.rotation * Vec3(-place.y, -curve_ * square(place.x) - camber_ * square(place.y), place.x);
}

Vec2 Fold::place_of(Vec3 point) const {
  const Vec3 local = conjugate(shell_.rotation) * (point - shell_.translation);
  return {local.z, -local.x};
}

// The bones lie just under the shell, in the body's own plumage.
Vec3 Fold::reach_shell(Vec3 from, float length, float down, float way) const {
  float near = 0, far = length;
  const auto goal = [&](float behind) {
    return on_shell({place_of(from).x + way * behind, down}) - shell_.rotation * kY * arm_.radius;
  };
  for (int round = 0; round < 20; ++round)
    (distance(goal((near + far) / 2), from) < length ? near : far) = (near + far) / 2;
  return from + normalize(goal(std::max(near, 0.5F * length)) - from) * length;
}

void Fold::turns_at(float fraction, std::vector<Quat>& turns) const {
  const auto part_of = [](Quat turn, float part) { return angleAxis(angle(turn) * part, axis(turn)); };
  const float closed = mix(fraction, std::sin(fraction * kPi / 2), 0.7F);
  Quat turn = slerp(Quat(1, 0, 0, 0), plane_, smoothstep(0.2F, 1.F, fraction));
  turns.clear();
  for (int bone = 0; bone < arm_.bone_count(); ++bone) {
    if (bone < 3) turn *= part_of(bends_[bone], closed);
    turns.push_back(turn);
  }
}

void Fold::motions_at(float fraction, float scale, std::vector<Motion>& motions) const {
  thread_local std::vector<Quat> turns;
  turns_at(fraction, turns);
  motions.clear();
  for (int bone = 0; bone < count(turns); ++bone) {
    const Vec3 joint = arm_.joints[bone];
    motions.push_back(
        {(bone == 0 ? joint : motions.back().of(joint)) - turns[bone] * (joint * scale), turns[bone], scale});
  }
}

void Fold::seat(Seat& seat, const FeatherGroup& group, BladeForm form) const {
  // The underwing is out of sight by then, and at full size would add a third to the stack.
  const float scale = group.kind == FeatherKind::under ? kFoldedUnderwingScale : 1;
  form = form.scaled(scale);
  const Transform base = seat.base(arm_, folded_);
  Vec2 start = place_of(base.translation);
  start.x -= 2 * arm_.radius * seat.lead;
  start.y = std::clamp(start.y, -(0.6F + group.over_back) * height_, 0.6F * height_);
  // All point at one place beyond the wing's tip.
  const Vec2 way = normalize(Vec2(2 * end_ + form.length / 2, -(0.2F + tip_raise_) * height_) - start),
             middle = start + way * (form.length / 2);
  const Vec3 quill = on_shell(start), tip = on_shell(start + way * form.length);
  const Vec3 normal = shell_.rotation * normalize(Vec3(-2 * camber_ * middle.y, 1, 2 * curve_ * middle.x));
  const float arch = 4 * dot(on_shell(middle) - (quill + tip) / 2.F, normal);
  // The rows in front slope down to the breast, and the scapulars over towards the back.
  const Quat lean = angleAxis(-0.01F * square(seat.lead), kX) * angleAxis(-radians(1.F) - 0.7F * group.over_back, kZ);
  const Quat back = conjugate(base.rotation);
  seat.folded = {back * (quill - base.translation), back * look_along(tip - quill, normal) * lean,
                 (form.bow - arch) / form.length, scale};
}

}  // namespace pinion
