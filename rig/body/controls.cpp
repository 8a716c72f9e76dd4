#include "rig/body/controls.h"

#include "core/operations/limb_ik.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

// A control's radius: in the radius of the skin around its bone, so that it stands clear, and at least this of the
// bone.
constexpr float kClearOfSkin = 1.3F, kLeastOfBone = 0.2F;
// In the creature's size: the smallest control that can be picked, and the largest that does not hide others.
constexpr float kSmallestControl = 0.006F, kLargestControl = 0.1F;

constexpr int kSkinSamples = 3000;
constexpr auto kLinear = Interpolation::linear;

class PartControls {
 public:
  PartControls(const Body& body, const Part& part, const BodySizes& sizes, Assembly& out)
      : body_(body), part_(part), sizes_(sizes), out_(out), mode_{switch_id(body, part), "ik"} {}

  void add() {
    const bool spline = (part_.kind <= PartKind::tail || part_.kind == PartKind::tentacle) && count(part_.guides) > 4;
    if (has_ik(part_) || spline) add_switch();
    for (int g = 0; g + 1 < count(part_.guides); ++g) add_fk(g, has_ik(part_) && g >= part_.ik_first);
    if (has_ik(part_)) add_ik();
    if (spline) add_spline();
  }

 private:
  Id joint(int guide) const { return joint_id(body_, part_, guide); }
  Transform rest(int guide) const { return decompose(out_.rest_world(joint(guide))); }
  float radius(int guide) const { return sizes_.radii.at(joint(std::min(guide, count(part_.guides) - 2))); }
  std::string name_of(const Id& id) const { return id.substr(body_.id.size() + 1); }
  Id helper(const std::string& role, const Id& parent, const Transform& in_world) {
    const Id id = body_item(body_, part_.id + "_" + role);
    return out_.place({id, name_of(id), parent, NodeKind::helper, {in_world.translation, in_world.rotation}}).id;
  }
  Node& ik_control(const Id& id, const Id& parent, const Transform& in_world, ControlShape shape, float size) {
    Node& control =
        out_.add_control(id, name_of(id), parent, {in_world.translation, in_world.rotation}, shape, size, part_.side);
    control.shown_by = mode_;
    control.shown_above = 0.01F;
    return control;
  }

  void add_switch() {
    const int guide = has_ik(part_) ? part_.ik_first + 1 : count(part_.guides) / 2;
    const Vec3 aside = body_.frame.rotation * (part_.kind == PartKind::leg ? kX * sign_of(part_.side) : kY);
    out_.add_control(mode_.item, name_of(mode_.item), joint(guide),
                     {part_.guides[guide] + aside * (radius(guide) + 0.06F * sizes_.footprint), body_.frame.rotation},
                     ControlShape::cross, 0.035F * sizes_.footprint, part_.side)
        .free_channels = 0;
    // An imported skeleton starts in FK, where its own clips play untouched.
    const bool in_ik = part_.kind == PartKind::leg && part_.joints.empty() && !contains(part_.labels, "tarsus");
    out_.attributes.push_back({mode_, in_ik ? 1.F : 0.F, 0, 1, "0 is FK and 1 is IK"});
  }

  void add_fk(int guide, bool hidden_in_ik) {
    const Node target = *out_.find(joint(guide));
    const Id id = fk_control_id(body_, part_, guide);
    const Vec3 bone = conjugate(rest(guide).rotation) * (part_.guides[guide + 1] - part_.guides[guide]);
    out_.add({offset_of(id), name_of(id) + "_offset", target.parent, NodeKind::helper, target.rest, target.order});
    Node& control = out_.add({.id = id,
                              .name = name_of(id),
                              .parent = offset_of(id),
                              .kind = NodeKind::control,
                              .order = target.order,
                              .side = part_.side,
                              .free_channels = part_.parent.empty() && guide == 0 ? kTranslates | kRotates : kRotates,
                              .shape_placement = {bone * 0.35F, rotation_between(kZ, bone), Vec3(radius(guide))}});
    if (!part_.joints.empty()) control.free_channels = kAllChannels;  // imported clips may use any channel
    if (part_.parent.empty() && guide == 0) control.shape = ControlShape::box;
    if (hidden_in_ik) {
      control.shown_by = mode_;
      control.shown_below = 0.99F;
    }
    out_.constraints.push_back({id + "/fk", ConstraintKind::fk_control, {target.id}, {{id}}});
  }

  // A parent for the IK controls that follows the root, the body or the world, as `space` says.
  Id add_space(const Id& control) {
    const Id root = root_control_id(body_), space = helper("space", root, body_.frame);
    std::vector<Id> parents{root, out_.find(joint(part_.ik_first))->parent, ""};
    SpaceSwitch choice{control, {control, "space"}, {"root", "body", "world"}};
    if (part_.kind == PartKind::wing) {
      std::swap(parents[0], parents[1]);
      std::swap(choice.labels[0], choice.labels[1]);
    }
    const Id constraint = out_.constrain(ConstraintKind::parent, space, parents).id;
    out_.attributes.push_back(
        {choice.channel, 0, 0, 2,
         fmt::format("What it follows: 0 the {}, 1 the {}, 2 the world", choice.labels[0], choice.labels[1])});
    for (int i = 0; i < count(parents); ++i) {
      const auto own = static_cast<float>(i);
      out_.drive(choice.channel, {constraint, fmt::format("weight_{}", i + 1)},
                 Curve({{own - 1, -1, kLinear}, {own, 0, kLinear}, {own + 1, -1, kLinear}}));
    }
    out_.spaces.push_back(choice);
    return space;
  }

  // A reverse foot: rolling back pivots on the heel; forwards, on the ball and then on the toe.
  Id add_foot_roll(const Id& control, int ankle) {
    const Vec3 up = body_.frame.rotation * kY, tip = part_.guides.back();
    const ChannelKey roll{control, "roll"};
    out_.attributes.push_back(
        {roll, 0, -60, 120, "Degrees: below 0 rocks on the heel; above, lifts it on the ball and then on the toe"});
    const Id heel =
        helper("heel", control, {part_.guides[ankle] - up * dot(part_.guides[ankle] - tip, up), body_.frame.rotation});
    Id last = helper("toe", heel, {tip, body_.frame.rotation});
    const bool has_ball = ankle + 2 < count(part_.guides);
    const float on_ball = has_ball ? 35 : 0;
    out_.drive(roll, {heel, "rx"}, Curve({{-60, -60, kLinear}, {0, 0, kLinear}}));
    out_.drive(roll, {last, "rx"}, Curve({{on_ball, 0, kLinear}, {120, 120 - on_ball, kLinear}}));
    if (!has_ball) return last;
    const Id toes = body_item(body_, part_.id + "_toes");
    ik_control(toes, last, rest(ankle + 1), ControlShape::ring, radius(ankle + 1)).free_channels = kRotates;
    out_.constrain(ConstraintKind::orient, joint(ankle + 1), {toes}).driver = mode_;
    last = helper("ball", last, {part_.guides[ankle + 1], body_.frame.rotation});
    out_.drive(roll, {last, "rx"}, Curve({{0, 0, kLinear}, {on_ball, on_ball, kLinear}}));
    return last;
  }

  void add_ik() {
    const int end = part_.ik_first + part_.ik_bones;
    ConstraintItem limb{.id = body_item(body_, part_.id + "_limb"), .kind = ConstraintKind::limb_ik, .driver = mode_};
    LimbIk solver;
    std::vector<Mat4> worlds;
    for (int g = part_.ik_first; g <= end; ++g) {
      limb.nodes.push_back(joint(g));
      solver.chain.push_back(count(worlds));
      worlds.push_back(out_.rest_world(joint(g)));
    }
    solver.set_hinges(worlds, body_.frame.rotation * (part_.kind == PartKind::leg ? kZ : -kZ));

    const Id control = ik_control_id(body_, part_), space = add_space(control), pole = pole_id(body_, part_);
    const bool has_hand = end + 1 < count(part_.guides);
    ik_control(control, space, {part_.guides[end], body_.frame.rotation}, ControlShape::box, radius(end));
    ik_control(pole, space, {solver.matching_pole(worlds), body_.frame.rotation}, ControlShape::diamond,
               0.03F * sizes_.footprint)
        .free_channels = kTranslates;
    const Id target =
        helper("target", part_.kind == PartKind::leg && has_hand ? add_foot_roll(control, end) : control, rest(end));
    limb.targets = {{target}, {pole}};
    limb.settings["constraint.orient_end"] = has_hand;
    out_.constraints.push_back(std::move(limb));
  }

  void add_spline() {
    ConstraintItem spline{
        .id = body_item(body_, part_.id + "_spline"), .kind = ConstraintKind::spline_ik, .driver = mode_};
    const int last = count(part_.guides) - 1, controls = last > 6 ? 4 : 3;
    for (int g = 0; g <= last; ++g) spline.nodes.push_back(joint(g));
    for (int c = 0; c < controls; ++c) {
      const int guide = c * last / (controls - 1);
      const Id id = body_item(body_, fmt::format("{}_ik_{}", part_.id, c + 1));
      // The first FK control, which is never switched off, carries the spline.
      ik_control(id, fk_control_id(body_, part_, 0), {part_.guides[guide], body_.frame.rotation}, ControlShape::sphere,
                 1.15F * radius(guide));
      spline.targets.push_back({id});
    }
    out_.constraints.push_back(std::move(spline));
  }

  const Body& body_;
  const Part& part_;
  const BodySizes& sizes_;
  Assembly& out_;
  ChannelKey mode_;
};

}  // namespace

BodySizes measure_body(const Body& body, const std::vector<MeshItem>& meshes, const Assembly& earlier) {
  const std::vector<BodyBone> bones = bones_of(body);
  std::vector<std::vector<float>> distances(bones.size());
  Box box;
  for (const BodyBone& bone : bones) {
    box.add(bone.start);
    box.add(bone.end);
  }
  for (const MeshItem& mesh : meshes) {
    const RestPlacement placement(mesh, earlier);
    const int vertices = count(mesh.mesh->positions), stride = 1 + vertices * count(meshes) / kSkinSamples;
    for (int v = 0; v < vertices && !bones.empty(); v += stride) {
      const Vec3 place = placement.position(v);
      const auto gap = [&](int b) {
        return length_squared(place - nearest_on_segment(place, bones[b].start, bones[b].end));
      };
      const int nearest = best_index(count(bones), [&](int b) { return -gap(b); });
      distances[nearest].push_back(std::sqrt(gap(nearest)));
    }
  }
  const float scale = Settings(body.settings).number("body.control_size"), size = std::max(box.diagonal(), 1e-6F);
  BodySizes sizes{0.3F * size * scale};
  for (int b = 0; b < count(bones); ++b) {
    std::ranges::sort(distances[b]);
    const float skin = distances[b].empty() ? 0 : distances[b][distances[b].size() * 2 / 3];
    sizes.radii[bones[b].joint] =
        scale *
        std::clamp(std::max(kClearOfSkin * skin, kLeastOfBone * distance(bones[b].start, bones[b].end)),
                   kSmallestControl * size,
                   std::clamp(1.5F * distance(bones[b].start, bones[b].end), 0.01F * size, kLargestControl * size));
  }
  return sizes;
}

void add_controls(const Body& body, const Part& part, const BodySizes& sizes, Assembly& out) {
  PartControls(body, part, sizes, out).add();
}

}  // namespace pinion
