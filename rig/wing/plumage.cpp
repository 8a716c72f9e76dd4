#include "rig/wing/plumage.h"

#include "core/parallel.h"
#include "core/schedule/evaluate.h"

namespace pinion {
namespace {

// The chord's turn that gives 45° at the tip.
constexpr float kBendForFullFlex = 0.417F;
// In radians: the most that the tail lifts the folded wings, and how far for each radian that it swings under them.
constexpr float kMostTailLift = 0.4F, kLiftForSwing = 2.5F;
// In a full wind: the radians by which a covert's chord rises, at the crest of a gust and in its trough,
constexpr float kCrestLift = 0.22F, kTroughLift = 0.1F;
// and the gusts that are on the wing at once, from its root to its tip and from front to back.
constexpr float kGustsAlong = 1.7F, kGustsAcross = 0.6F;

Motion motion_of(const Mat4& matrix) {
  const Transform parts = decompose(matrix);
  return {parts.translation, parts.rotation,
          std::max(std::abs(parts.scale.x + parts.scale.y + parts.scale.z) / 3, 1e-6F)};
}

Quat small_turn(Vec3 angles) { return angles == Vec3(0) ? Quat(1, 0, 0, 0) : from_euler(angles, RotationOrder::zxy); }

float wind_lift(const Fan::Feather& feather, const Fan::Dials& values) {
  const float strength = values[Fan::wind] * feather.wind_gain;
  if (strength == 0) return 0;
  const float wave = values[Fan::gust] - kGustsAlong * feather.seat.along / 3 + kGustsAcross * feather.seat.lead;
  return strength * mix(kTroughLift, kCrestLift, square(std::sin(kPi * wave)));
}

// The radians by which a raised or swung tail lifts the folded wing that lies on it, about the shoulder.
float lift_by_tail(const Fan& wing, float fold, std::span<const Blade> tail) {
  if (tail.empty()) return 0;
  const auto pitch_of = [&](Vec3 place) {
    return std::atan2(place.y - wing.arm.joints[0].y, wing.arm.joints[0].z - place.z);
  };
  const Vec3 tip = tail_tip(tail);
  const float raised = std::max(pitch_of(tip) - pitch_of(wing.closed_tail_tip), 0.F);
  const float swung = std::abs(tip.x - wing.closed_tail_tip.x) / distance(tip, wing.arm.joints[0]);
  return seat_share(fold / kFullFold) * std::min(raised + kLiftForSwing * swung, kMostTailLift);
}

// Poses one fan, and writes its nodes.
class FanPoser {
 public:
  void pose(const Plumage& plumage, int index, const Evaluation& now, const Mat4& to_trunk,
            std::span<const Blade> tail) {
    const Fan& fan = plumage.fans[index];
    fan_ = &fan;
    now_ = &now;
    Fan::Dials dials{};
    for (int d = 0; d < Fan::kDials; ++d) dials[d] = fan.dials[d] < 0 ? 0 : now.pose.channels[fan.dials[d]];
    motions_.clear();
    parents_.clear();
    turns_.clear();
    blades.clear();
    for (int b = 0; b < count(fan.bones); ++b) {
      const Mat4 in_trunk = to_trunk * now.pose.world[fan.bones[b]];
      const Motion motion = motion_of(in_trunk * plumage.from_rests[index][b]);
      motions_.push_back({sided(motion.shift), sided(motion.turn), motion.scale});
      parents_.push_back(motion_of(inverse_affine(in_trunk)));
    }
    posed_.set(fan.arm, motions_);
    for (const Fan::Handle& handle : fan.handles) {
      turns_.push_back(angles_of(handle.node));
      Transform place = fan.placed(handle.seat, posed_, dials[Fan::fold] / kFullFold);
      place.rotation *= small_turn(turns_.back());
      place.scale = Vec3(posed_.scale);
      write(handle.node, handle.seat, place);
    }
    lift_ = lift_by_tail(fan, dials[Fan::fold], tail);
    fan.start_stack(stack_, dials[Fan::fold], posed_.scale, tail);
    for (const Fan::Feather& feather : fan.feathers) pose_feather(feather, dials);
  }

  std::vector<Blade> blades;

 private:
  template <class Value>
  Value sided(const Value& value) const {
    return fan_->mirror ? mirrored(value) : value;
  }

  Vec3 triple(int node, int first) const {
    const float* values = &now_->pose.channels[now_->rig.nodes[node].first_channel + first];
    return {values[0], values[1], values[2]};
  }
  Vec3 angles_of(int node) const { return radians(triple(node, kRotate)) * (fan_->mirror ? Vec3(1, -1, -1) : Vec3(1)); }

  void write(int node, const Seat& seat, const Transform& place) const {
    const Motion& parent = parents_[fan_->arm.bone_at(seat.along)];
    now_->pose.local[node] = {parent.of(sided(place.translation)), parent.turn * sided(place.rotation),
                              parent.scale * place.scale};
  }

  void pose_feather(const Fan::Feather& feather, const Fan::Dials& dials) {
    Vec3 turn = angles_of(feather.control);
    for (int k = 0; k < 3; ++k)
      turn += turns_[k] * feather.main_shares[k] + turns_[feather.first_group_handle + k] * feather.group_shares[k];
    Blade blade = fan_->wanted(feather, posed_, dials, turn);
    blade.quill += blade.chord * sided(triple(feather.control, kTranslate)) * posed_.scale;
    if (const float layering = dials[Fan::layering]; layering > 0) {
      const Quat lift = angleAxis(layering * lift_, kX);
      blade.quill = posed_.joints[0] + lift * (blade.quill - posed_.joints[0]);
      blade.chord = lift * blade.chord;
      const Blade laid = stack_.lay(blade);
      blade = layering == 1 ? laid
                            : Blade{blade.form, mix(blade.quill, laid.quill, layering),
                                    slerp(blade.chord, laid.chord, layering), mix(blade.bend, laid.bend, layering)};
    }
    blades.push_back(blade);
    if (feather.flexes_by_shape) blade = blade.straightened();
    Transform place = blade.first_joint();
    place.scale = Vec3(posed_.scale);
    write(feather.control, feather.seat, place);
    Transform& joint = now_->pose.local[feather.joint];
    joint = now_->pose.local[feather.control];
    joint.scale.x *= blade.form.x_high / (feather.form.x_high * posed_.scale);
    now_->pose.local[feather.second_joint] = blade.second_joint(feather.form.length);
  }

  const Fan* fan_ = nullptr;
  const Evaluation* now_ = nullptr;
  std::vector<Motion> motions_;
  std::vector<Motion> parents_;  // from the trunk's axes into each bone
  std::vector<Vec3> turns_;
  PosedArm posed_;
  float lift_ = 0;
  Stack stack_;
};

}  // namespace

Vec3 tail_tip(std::span<const Blade> tail) {
  Vec3 mean(0);
  for (const Blade& blade : tail)
    mean += (blade.quill + blade.chord * kZ * blade.form.length) / static_cast<float>(count(tail));
  return mean;
}

Fan::Dials Fan::dials_at(float fold_value) {
  Dials values{};
  values[fold] = fold_value;
  values[layering] = 1;

  return values;
}

void Fan::start_stack(Stack& stack, float fold_value, float scale, std::span<const Blade> tail) const {
  Stack::Ground posed = ground;
  posed.size *= scale;
  posed.firmness = is_tail ? 0 : seat_share(fold_value / kFullFold);
  stack.start(posed);
  for (const Blade& blade : tail) stack.add(mirror ? mirrored(blade) : blade);
}

Transform Fan::placed(const Seat& seat, const PosedArm& posed, float fold_share) const {
  const float fraction = is_tail ? smoothstep(0.F, 0.45F, fold_share) : seat_share(fold_share);
  const Transform base = seat.base(arm, posed);
  return {base.translation + base.rotation * (mix(seat.spread.offset, seat.folded.offset, fraction) * posed.scale),
          base.rotation * (fraction == 0 ? seat.spread.turn : slerp(seat.spread.turn, seat.folded.turn, fraction))};
}

Blade Fan::wanted(const Feather& feather, const PosedArm& posed, const Dials& values, Vec3 turn) const {
  const float fold_share = values[fold] / kFullFold, folded = seat_share(fold_share), free = 1 - folded;
  const Transform place = placed(feather.seat, posed, fold_share);
  const float flex = free * feather.flex_gain * kBendForFullFlex *
                         dot(feather.main_shares, Vec3(values[flex_tip], values[flex_middle], values[flex_end])) +
                     wind_lift(feather, values);
  turn.y -= free * values[spread] * feather.spread_radians;
  turn.z -= free * radians(values[twist]) * feather.twist_gain;
  if (feather.alula) turn += values[alula] * Vec3(-0.35F, -0.3F, 0);
  // Flex leaves the shaft at the quill as it is, so the chord turns with it.
  BladeForm form = feather.form;
  form.camber += values[cup] * full_cup;
  return {form.narrowed(mix(1.F, folded_width, folded)).scaled(posed.scale), place.translation,
          place.rotation * small_turn(turn - kX * flex), flex + folded * feather.seat.folded.bend};
}

std::vector<std::vector<Blade>> Plumage::at_rest() const {
  std::vector<std::vector<Blade>> all;
  for (const Fan& fan : fans) {
    const PosedArm posed = PosedArm::at_rest(fan.arm);
    Stack stack;
    fan.start_stack(stack, 0, 1, !fan.is_tail && fans[0].is_tail ? all[0] : std::span<const Blade>());
    std::vector<Blade>& blades = all.emplace_back();
    for (const Fan::Feather& feather : fan.feathers)
      blades.push_back(stack.lay(fan.wanted(feather, posed, Fan::dials_at(0), Vec3(0))));
  }
  return all;
}

Dependencies Plumage::dependencies(const Rig& /*rig*/) const {
  Dependencies uses{.reads_worlds = {chest}};
  for (const Fan& fan : fans) {
    append(uses.reads_worlds, fan.bones);
    append(uses.reads_channels, fan.dials);
    // Writing a control's local transform comes after its channels are final, so they may be read too.
    for (const Fan::Handle& handle : fan.handles) uses.writes_locals.push_back(handle.node);
    for (const Fan::Feather& feather : fan.feathers)
      append(uses.writes_locals, std::array{feather.control, feather.joint, feather.second_joint});
  }
  return uses;
}

void Plumage::run(const Evaluation& now) const {
  thread_local FanPoser poser;
  const Mat4 to_trunk = inverse_affine(chest < 0 ? frame_in_chest : now.pose.world[chest] * frame_in_chest);
  // Copied, because this thread may take up another pose's work while it waits for the wings.
  std::vector<Blade> tail;
  const int first_wing = fans[0].is_tail ? 1 : 0;
  if (first_wing == 1) {
    poser.pose(*this, 0, now, to_trunk, {});
    tail = poser.blades;
  }
  parallel_each(count(fans) - first_wing, 1, [&](int wing) {
    thread_local FanPoser wing_poser;
    wing_poser.pose(*this, first_wing + wing, now, to_trunk, tail);
  });
}

}  // namespace pinion
