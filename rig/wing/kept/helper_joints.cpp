#include "rig/wing/kept/helper_joints.h"

#include <set>

#include "rig/framework/scene/scene.h"
#include "rig/wing/kept/sheet_binding.h"

namespace pinion::kept {
namespace {

constexpr int kEasingPasses = 2;  // of relaxing the knots and then easing the weights, since each helps the other
// By this share of the fold the sheet is under full tension, whatever the dial says.
constexpr float kTenseByFold = 0.25F;
// Radians that a folded card is turned on its shaft, like a tile, so that inner ones lie over outer ones.
constexpr float kCardRoll = radians(9.F);

// What is worked out when the wing is built, and shared by every pose.
struct Helpers {
  struct CardSeat {
    std::array<CarriedPoint, 3> shaft;  // its quill, middle and tip
    Vec3 normal;
    float length;
    float layer;
  };
  std::shared_ptr<const WingSkeleton> skeleton;
  Sheet sheet;
  Relaxation relaxation;
  std::vector<CardSeat> cards;

  // The frames of the knots, and then two for each card. `motions` comes with the joints' and gains the knots'.
  void pose(Motions& motions, const SheetDials& dials, float twist, std::vector<Transform>& frames) const {
    thread_local std::vector<Vec3> shifts;
    const int first_knot = count(motions);
    sheet.pose(motions, dials, frames);
    add_knot_motions(sheet, frames, motions);
    if (dials.tension > 0) relaxation.solve(motions, Relaxation::kLiveRounds, shifts);
    for (int k = 0; k < count(frames) && dials.tension > 0; ++k) {
      frames[k].translation += shifts[k] * dials.tension;
      motions[first_knot + k][3] += Vec4(shifts[k] * dials.tension, 0);
    }
    add_card_frames(motions, closed_share(dials.fold), twist, frames);
  }

  void add_card_frames(const Motions& motions, float closed, float twist, std::vector<Transform>& frames) const {
    const Quat roll = angleAxis(mix(twist, kCardRoll, closed), kZ);
    for (const CardSeat& card : cards) {
      const Vec3 normal = unit_or(card.shaft[1].turned(card.normal, motions), kY);
      const Vec3 quill = card.shaft[0].at(motions), middle = card.shaft[1].at(motions), tip = card.shaft[2].at(motions);
      const Transform first{quill + normal * (card.layer * closed), look_along(middle - quill, normal) * roll};
      frames.push_back(first);
      frames.push_back(
          {first.translation + first.rotation * kZ * (card.length / 2), look_along(tip - middle, normal) * roll});
    }
  }
};

// Wing space mirrors a right wing, and its joints must not be mirrored.
Mat4 unmirrored(const WingSkeleton& skeleton, Transform frame) {
  frame.scale.x *= sign_of(skeleton.part->side);
  return to_matrix(frame);
}

struct PoseHelpers : Operation {
  struct Target {
    int frame;
    Id id;
    bool follows_last = false;  // it hangs from the frame before, and not from a bone
    int node = -1;
  };
  std::shared_ptr<const Helpers> helpers;
  float side = 1;
  std::vector<Target> targets;
  std::vector<int> joints;  // the nodes of the skeleton's; -1 for those that move nothing here
  int fold = -1;
  int unfurl = -1;
  int tension = -1;
  int spread = -1;
  int twist = -1;
  std::array<int, 3> lifts{-1, -1, -1};

  Dependencies dependencies(const Rig& rig) const override {
    Dependencies uses{.reads_channels = {fold, unfurl, tension, spread, twist, lifts[0], lifts[1], lifts[2]},
                      .reads_worlds = joints};
    std::erase(uses.reads_channels, -1);
    for (const Target& target : targets) {
      uses.writes_locals.push_back(target.node);
      if (!target.follows_last) uses.reads_worlds.push_back(rig.nodes[target.node].parent);
    }
    return uses;
  }

  void run(const Evaluation& now) const override {
    thread_local Motions motions;
    thread_local std::vector<Transform> frames;
    const std::vector<WingSkeleton::Joint>& own = helpers->skeleton->joints;
    const WingSkeleton::Joint& chest = own[WingSkeleton::kChest];
    const Mat4 to_world = now.pose.world[joints[WingSkeleton::kChest]] * chest.to_joint * inverse_affine(chest.stored);
    const Mat4 from_world = inverse_affine(to_world);
    motions.resize(own.size());
    for (int j = 0; j < count(own); ++j) {
      if (joints[j] >= 0) motions[j] = from_world * now.pose.world[joints[j]] * own[j].to_joint;
    }
    const auto dial = [&](int channel) { return channel < 0 ? 0 : now.pose.channels[channel]; };
    const float folded = dial(fold) / kFullFold;
    helpers->pose(motions,
                  {folded, dial(unfurl), mix(dial(tension), 1.F, smoothstep(0.F, kTenseByFold, folded)), dial(spread),
                   Vec3(dial(lifts[0]), dial(lifts[1]), dial(lifts[2]))},
                  radians(dial(twist)), frames);
    for (Transform& frame : frames) frame.scale.x *= side;
    for (const Target& target : targets) {
      const Mat4 parent =
          target.follows_last ? to_matrix(frames[target.frame - 1]) : from_world * now.parent_world(target.node);
      now.pose.local[target.node] = decompose(inverse_affine(parent) * to_matrix(frames[target.frame]));
    }
  }
};

class HelperBuilder {
 public:
  HelperBuilder(const Wings& wings, KeptWing& wing, const SheetDials& at_rest, Assembly& out)
      : wings_(wings),
        wing_(wing),
        skeleton_(*wing.skeleton),
        control_(wing_control_id(wings, skeleton_.part->side)),
        out_(out),
        binding_(wing) {
    for (int pass = 0; pass < kEasingPasses; ++pass) {
      settle_fold(wing, binding_.relaxation());
      binding_.ease(binding_.relaxation());
    }
    weights_ = binding_.weights();
    Relaxation relaxation = binding_.relaxation();
    settle_fold(wing, relaxation);
    helpers_ = std::make_shared<Helpers>(wing.skeleton, wing.sheet, std::move(relaxation));
    for (int c = 0; c < count(wing.cards); ++c) seat_card(c);
    for (const Sheet::Knot& knot : wing.sheet.knots) modelled_.push_back(knot.modelled);
    helpers_->add_card_frames(Motions(binding_.first_card_joint(), Mat4(1)), 0, 0, modelled_);
    Motions stored;
    for (const WingSkeleton::Joint& joint : skeleton_.joints) stored.push_back(joint.stored);
    helpers_->pose(stored, at_rest, 0, stored_);
    ids_.resize(modelled_.size());
    add_knot_joints();
    for (int c = 0; c < count(wing.cards); ++c) add_card_joints(c);
  }

  // Vertices that the artist painted keep their weights.
  void bind(std::vector<MeshItem>& meshes) const {
    for (int m = 0, first = 0; m < count(meshes); ++m) {
      MeshItem& mesh = meshes[m];
      for (int v = 0; v < count(mesh.mesh->positions); ++v) {
        const bool is_painted = v < count(*mesh.skin.painted) && (*mesh.skin.painted)[v] != 0;
        if (is_painted || weights_[first + v] == wing_.skin.vertices[first + v].weights) continue;
        if (mesh.skin.empty()) skin_to_carrier(mesh);
        WeightSum sum;
        for (const auto [mover, weight] : used(weights_[first + v])) sum.add(skin_joint(mesh.skin, m, mover), weight);
        mesh.skin.weights.edit()[v] = sum.take();
      }
      first += count(mesh.mesh->positions);
    }
  }

  void link(std::span<const char* const> lift_dials) const {
    PoseHelpers posing;
    posing.helpers = helpers_;
    posing.side = sign_of(skeleton_.part->side);
    posing.targets = targets_;
    out_.linkers.emplace_back(
        [posing, read = joints_read(), control = control_, name = skeleton_.part->id,
         lifts = std::vector(lift_dials.begin(), lift_dials.end())](const Scene& scene, Rig& rig) {
          PoseHelpers linked = posing;
          for (int j = 0; const WingSkeleton::Joint& joint : linked.helpers->skeleton->joints)
            linked.joints.push_back(read.contains(j++) ? scene.node(joint.id) : -1);
          for (PoseHelpers::Target& target : linked.targets) target.node = scene.node(target.id);
          linked.fold = scene.channel({control, "fold"});
          linked.unfurl = scene.channel({control, "unfurl"});
          linked.tension = scene.channel({control, "tension"});
          linked.spread = scene.channel({control, "spread"});
          linked.twist = scene.channel({control, "twist"});
          for (int d = 0; d < count(lifts); ++d) linked.lifts[d] = scene.channel({control, lifts[d]});
          rig.add_operation("the skin of " + name, std::move(linked));
        });
  }

 private:
  const char* suffix() const { return suffix_of(skeleton_.part->side); }
  Transform stored_in_world(int frame) const {
    return decompose(skeleton_.to_world * unmirrored(skeleton_, stored_[frame]));
  }

  void seat_card(int index) {
    const Card& card = wing_.cards[index];
    helpers_->cards.push_back(
        {{binding_.on_sheet(card.quill), binding_.on_sheet((card.quill + card.tip) / 2.F), binding_.on_sheet(card.tip)},
         card.normal,
         distance(card.quill, card.tip),
         card.layer});
    const int joint = binding_.first_card_joint() + 2 * index;
    for (const int v : card.vertices) {
      const float outer = smoothstep(0.25F, 0.75F, share_along(wing_.skin.vertices[v].place, card.quill, card.tip));
      WeightSum sum;
      sum.add(joint, 1 - outer);
      sum.add(joint + 1, outer);
      weights_[v] = sum.take();
    }
  }

  // A knot hangs from the bone that carries it, so that a player that blends between frames swings it with the wing.
  Id bone_of_knot(int knot) const {
    const int bone = skeleton_.joints[wing_.sheet.knots[knot].carrier].bone;
    const bool is_exported = out_.find(skeleton_.joints[WingSkeleton::joint_of(bone)].id)->kind == NodeKind::joint;
    return skeleton_.joints[WingSkeleton::joint_of(is_exported ? bone : skeleton_.wrist)].id;
  }

  void add_knot_joints() {
    std::set<int> movers;
    for (const VertexWeights& weights : weights_) {
      for (const Influence& influence : used(weights)) movers.insert(influence.joint);
    }
    for (int k = 0; k < count(wing_.sheet.knots); ++k) {
      if (!movers.contains(binding_.first_knot() + k)) continue;
      const std::string name = wing_.sheet.knots[k].name + suffix();
      ids_[k] = wings_.id + "/" + name;
      add_joint(k, name, bone_of_knot(k));
      targets_.push_back({k, ids_[k]});
    }
  }

  void add_joint(int frame, const std::string& name, const Id& parent) {
    out_.place({.id = ids_[frame],
                .name = name,
                .parent = parent,
                .kind = NodeKind::joint,
                .rest = stored_in_world(frame),
                .side = skeleton_.part->side,
                .free_channels = 0});
  }

  void add_card_joints(int index) {
    const std::string role = wing_.cards[index].role;
    const int frame = count(wing_.sheet.knots) + 2 * index;
    const Helpers::CardSeat& seat = helpers_->cards[index];
    const Id control = feather_control_id(wings_, role + suffix());
    Node& handle =
        out_.add_control(control, "wing_" + role + "_ctl" + suffix(),
                         bone_of_knot(seat.shaft[0].weights()[0].joint - binding_.first_knot()), stored_in_world(frame),
                         ControlShape::paddle, 0.15F * seat.length, skeleton_.part->side);
    handle.shape_placement.translation = kZ * seat.length;
    handle.shown_by = {control_, "detail"};
    handle.shown_above = 0.5F;
    for (int k = 0; k < 2; ++k) {
      const std::string name = fmt::format("wing_{}_{}{}", role, k + 1, suffix());
      ids_[frame + k] = wings_.id + "/" + name;
      add_joint(frame + k, name, k == 0 ? control : ids_[frame]);
    }
    targets_.push_back({frame, offset_of(control)});
    targets_.push_back({frame + 1, ids_[frame + 1], true});
  }

  static void skin_to_carrier(MeshItem& mesh) {
    mesh.skin.joints = {std::exchange(mesh.carrier, Id())};
    mesh.skin.inverse_binds = {Mat4(1)};
    mesh.skin.weights = Weights(mesh.mesh->positions.size(), wholly_on(0));
  }

  int skin_joint(Skin& skin, int mesh, int mover) const {
    const int frame = mover - binding_.first_knot();
    const Id& id = frame < 0 ? skeleton_.joints[mover].id : ids_[frame];
    if (const int found = index_of(skin.joints, id); found >= 0) return found;
    skin.joints.push_back(id);
    if (!skin.inverse_binds.empty()) {
      const Mat4 to_joint =
          frame < 0 ? skeleton_.joints[mover].to_joint : inverse_affine(unmirrored(skeleton_, modelled_[frame]));
      skin.inverse_binds.push_back(to_joint * skeleton_.from_meshes[mesh]);
    }
    return count(skin.joints) - 1;
  }

  std::set<int> joints_read() const {
    std::set<int> read{WingSkeleton::kChest};
    for (const Sheet::Knot& knot : wing_.sheet.knots) {
      for (const CarriedPoint* point : {&knot.ridden, &knot.taut, &knot.spars})
        std::ranges::copy(point->joints(), std::inserter(read, read.end()));
    }
    for (const Relaxation::Vertex& vertex : helpers_->relaxation.vertices()) {
      for (const Influence& influence : used(vertex.weights)) read.insert(influence.joint);
    }
    return read;
  }

  const Wings& wings_;
  const KeptWing& wing_;
  const WingSkeleton& skeleton_;
  Id control_;
  Assembly& out_;
  SheetBinding binding_;
  Weights weights_;
  std::shared_ptr<Helpers> helpers_;
  // For each knot, and then two for each card.
  std::vector<Transform> modelled_;
  std::vector<Transform> stored_;
  std::vector<Id> ids_;
  std::vector<PoseHelpers::Target> targets_;
};

}  // namespace

void add_helper_joints(const Wings& wings, KeptWing& wing, std::span<const char* const> lift_dials,
                       const SheetDials& at_rest, std::vector<MeshItem>& meshes, Assembly& out) {
  const HelperBuilder builder(wings, wing, at_rest, out);
  builder.bind(meshes);
  builder.link(lift_dials);
}

}  // namespace pinion::kept
