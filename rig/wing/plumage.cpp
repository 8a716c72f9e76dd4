#include "rig/wing/plumage.h"

#include "core/parallel.h"
#include "core/schedule/evaluate.h"

namespace pinion {
namespace {

// The chord's turn that gives 45° at the tip.
constexpr float kBendForFullFlex = 0.417F;
constexpr Fan::Dials kRestDials{0, 0, 0, 0, 0, 0, 0, 1};

Motion motion_of(const Mat4& matrix) {
  const Transform parts = decompose(matrix);
  return {parts.translation, parts.rotation,
          std::max(std::abs(parts.scale.x + parts.scale.y + parts.scale.z) / 3, 1e-6F)};
}

Quat small_turn(Vec3 angles) { return angles == Vec3(0) ? Quat(1, 0, 0, 0) : from_euler(angles, RotationOrder::zxy); }

void start_stack(Stack& stack, const Fan& fan, float fold, float scale, std::span<const Blade> tail) {
  Stack::Ground ground = fan.ground;
  ground.size *= scale;
  ground.firmness = fan.is_tail ? 0 : seat_share(fold / kFullFold);

  stack.start(ground);
  for (const Blade& blade : tail) stack.add(fan.mirror ? mirrored(blade) : blade);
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
    for (int d = 0; d < Fan::kDials; ++d) dials[d] = fan.dials[d] < 0 ? kRestDials[d] : now.pose.channels[fan.dials[d]];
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
    start_stack(stack_, fan, dials[Fan::fold], posed_.scale, tail);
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
      const Blade laid = stack_.lay(blade);
      blade = layering == 1 ? laid
                            : Blade{blade.form, mix(blade.quill, laid.quill, layering),
                                    slerp(blade.chord, laid.chord, layering), mix(blade.bend, laid.bend, layering)};
    }
    blades.push_back(blade);
    Transform place = blade.first_joint();
    place.scale = Vec3(blade.form.length / feather.form.length);
    write(feather.joint, feather.seat, place);
    now_->pose.local[feather.control] = now_->pose.local[feather.joint];
    if (feather.flexes_by_shape) blade.bend = 0;
    now_->pose.local[feather.second_joint] = blade.second_joint(feather.form.length);
  }

  const Fan* fan_ = nullptr;
  const Evaluation* now_ = nullptr;
  std::vector<Motion> motions_;
  std::vector<Motion> parents_;  // from the trunk's axes into each bone
  std::vector<Vec3> turns_;
  PosedArm posed_;
  Stack stack_;
};

}  // namespace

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
                     dot(feather.main_shares, Vec3(values[flex_tip], values[flex_middle], values[flex_end]));
  turn.y -= free * values[spread] * feather.spread_radians;
  turn.z -= free * radians(values[twist]) * feather.twist_gain;
  if (feather.alula) turn += values[alula] * Vec3(-0.35F, -0.3F, 0);
  // Flex leaves the shaft at the quill as it is, so the chord turns with it.
  return {feather.form.scaled(posed.scale * mix(1.F, feather.seat.folded.scale, smoothstep(0.3F, 1.F, folded))),
          place.translation, place.rotation * small_turn(turn - kX * flex), flex + folded * feather.seat.folded.bend};
}

std::vector<std::vector<Blade>> Plumage::at_rest() const {
  std::vector<std::vector<Blade>> all;
  for (const Fan& fan : fans) {
    PosedArm posed;
    posed.set(fan.arm, std::vector<Motion>(fan.arm.bone_count()));
    Stack stack;
    start_stack(stack, fan, 0, 1, !fan.is_tail && fans[0].is_tail ? all[0] : std::span<const Blade>());
    std::vector<Blade>& blades = all.emplace_back();
    for (const Fan::Feather& feather : fan.feathers)
      blades.push_back(stack.lay(fan.wanted(feather, posed, kRestDials, Vec3(0))));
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
