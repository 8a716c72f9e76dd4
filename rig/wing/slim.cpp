#include "core/parallel.h"
#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/rest_shape.h"
#include "rig/wing/wing_anatomy.h"

namespace pinion {
namespace {

// In the arm's radius: half its chord and thickness, and its size at the shoulder and at the tip.
constexpr float kArmChord = 1.5F, kArmDepth = 0.85F, kShoulderGirth = 1.1F, kTipGirth = 0.45F;
// In the tail's length: the rump lies this far under the fan.
constexpr float kRumpUnderFan = 0.015F;

// What is left of a modelled tail.
struct Rump {
  float length;      // in the tail's
  float root_width;  // at the most, in the tail's half width
  float end_width;
};
// A closed tail can stay under the fan, as its coverts.
constexpr Rump kOpenRump{0.5F, 1.1F, 0.3F}, kClosedRump{0.9F, 2, 1};

// In the trunk's greatest half width: the least that it is drawn in to.
constexpr float kNarrowestBack = 0.55F;
// In the radius of the ellipse through the back and the flanks: how far out the skin may stay.
constexpr float kRoundBack = 1.04F;

// In the trunk's half width.
constexpr float kSharedRidge = 0.5F;

// Half the flesh's chord and thickness, tapering to the hand.
Vec2 girth_at(const Arm& arm, float along) {
  return Vec2(kArmChord, kArmDepth) * (arm.radius_at(along) * mix(kShoulderGirth, kTipGirth, along / 3));
}

// Offsets from the bones are squeezed into the arm's girth, keeping their order, so no face turns over.
// Near the body the trailing edge also slides up to the shoulder, or it would leave a web from the flank to the elbow.
Vec3 on_slim_arm(const Arm& arm, Vec3 place) {
  const float nearest = arm.along_nearest(place);
  const Vec3 offset = place - arm.place(nearest);
  const float slide = 2 * std::max(dot(offset, arm.back) - arm.radius, 0.F) / distance(arm.joints[0], arm.joints[2]) *
                      (1 - smoothstep(1.F, 2.2F, nearest));
  const float slid = std::max(nearest - slide, 0.F), along = slid * smoothstep(0.2F, 1.F, slid);
  const Vec3 bone = arm.place(along), normal = arm.normal_at(along);
  const Vec2 girth = girth_at(arm, along);
  const Vec3 level = flattened(offset, normal) / girth.x, high = normal * (dot(offset, normal) / girth.y);
  return bone + (level * girth.x + high * girth.y) / std::sqrt(1 + length_squared(level + high));
}

// The root of a modelled wing would stay as a shelf along the body.
Vec3 on_flank(const WingAnatomy& anatomy, const Arm& arm, Vec3 place) {
  const float widest = std::max(anatomy.belly.section(place.z).high.x, kNarrowestBack * anatomy.flank),
              start = 0.7F * widest;
  if (place.x <= start) return place;
  const float squeezed = start + (widest - start) * std::tanh((place.x - start) / (widest - start));
  const float in_root = smoothstep(-0.6F, -0.1F, (place.y - arm.joints[0].y) / anatomy.flank + 0.4F) *
                        (1 - smoothstep(0.4F, 0.9F, (place.z - arm.joints[0].z) / anatomy.flank));
  return {mix(place.x, squeezed, std::max(in_root, smoothstep(1.F, 1.1F, place.x / anatomy.flank))), place.y, place.z};
}

// What is left of it would stay as a corner between the back and the flank, and hold the folded wing off both.
Vec3 on_round_back(const WingAnatomy& anatomy, const Arm& arm, Vec3 place) {
  const Box spine = anatomy.midline.section(place.z);
  const float half_width = std::max(anatomy.belly.section(place.z).high.x, kNarrowestBack * anatomy.flank);
  const float half_height = std::clamp(spine.extent().y / 2, 0.5F * half_width, 1.5F * half_width);
  const Vec3 middle(0, spine.high.y - half_height, place.z), offset = place - middle;
  if (offset.x <= 0 || offset.y <= 0) return place;
  const float outside = length(Vec2(offset.x / half_width, offset.y / half_height));
  const float near_wing = 1 - smoothstep(0.4F, 0.9F, (place.z - arm.joints[0].z) / anatomy.flank);
  return outside <= kRoundBack ? place : mix(place, middle + offset * (kRoundBack / outside), near_wing);
}

// The rump tapers away under the fan.
Vec3 on_rump(const WingAnatomy::Tail& tail, Vec3 place) {
  const Rump& rump = tail.is_closed ? kClosedRump : kOpenRump;
  Vec3 local = conjugate(tail.root.rotation) * (place - tail.root.translation);
  const float fraction = local.z / tail.length;
  if (fraction <= 0) return place;
  local.y = mix(local.y, std::min(local.y, -kRumpUnderFan * tail.length), smoothstep(0.F, 0.1F, fraction));
  const float widest = tail.half_width * mix(rump.root_width, rump.end_width, saturate(fraction));
  local.x = mix(local.x, local.x / std::sqrt(1 + square(local.x / widest)), smoothstep(0.F, 0.2F, fraction));
  local.z *= rump.length;
  return tail.root.translation + tail.root.rotation * local;
}

void add_arm_weights(WeightSum& sum, const Arm& arm, Vec3 place, float fraction,
                     const std::function<int(int)>& joint_of_bone) {
  constexpr float kBlend = 0.12F;
  const float along = arm.along_nearest(place);
  for (const float offset : {-kBlend, 0.F, kBlend}) sum.add(joint_of_bone(arm.bone_at(along + offset)), fraction / 3);
}

class MeshSlimmer {
 public:
  MeshSlimmer(const WingAnatomy& anatomy, const Body& body, const MeshItem& source, const Assembly& earlier)
      : anatomy_(anatomy), body_(body), earlier_(earlier), item(RestPlacement(source, earlier).frozen()) {
    item.skin = source.skin;
    item.skin.inverse_binds.clear();
    if (source.skin.empty())
      item.skin = {.joints = {source.carrier}, .weights = Weights(source.mesh->positions.size(), {{{0, 1}}})};
    for (const Id& joint : std::vector(item.skin.joints)) {
      off_the_wing_.push_back(joint_index(below_wing(joint)));
      with_a_role_.push_back(joint_index(nearest_with_role(below_wing(joint))));
    }
  }

  void slim(std::span<const WingAnatomy::SkinVertex> flesh, std::span<const Vec3> positions, float amount) {
    Mesh& mesh = item.mesh.edit();
    Weights& weights = item.skin.weights.edit();
    const Mat4 to_world = to_matrix(anatomy_.frame);
    for (int v = 0; v < count(flesh); ++v) {
      if (positions[v] != flesh[v].position) mesh.positions[v] = transform_point(to_world, positions[v]);
      weights[v] = rebound(weights[v], flesh[v], positions[v], amount);
    }
    const std::vector<Vec3> normals = smooth_normals(mesh.positions, vertex_triangles(mesh));
    parallel_each(count(mesh.corner_normals), kVerticesInTask, [&](int corner) {
      const int v = mesh.corner_vertices[corner];
      if (flesh[v].wing_weight > 0.5F || flesh[v].sinks != Vec3(0))
        mesh.corner_normals[corner] = unit_or(mix(mesh.corner_normals[corner], normals[v], amount), normals[v]);
    });
    for (MorphItem& morph : item.morphs) {
      for (MorphTarget& target : morph.targets.edit()) {
        for (int i = 0; i < count(target.vertices); ++i)
          target.offsets[i] *= 1 - amount * flesh[target.vertices[i]].wing_weight;
      }
    }
  }

  void add_press_shapes(std::span<const WingAnatomy::SkinVertex> flesh, std::span<const Vec3> positions) {
    for (const Side side : {Side::left, Side::right}) {
      MorphTarget target;
      for (int v = 0; v < count(flesh); ++v) {
        // The two shapes share the ridge of the back, or each alone would leave a step there.
        const float share = smoothstep(-kSharedRidge, kSharedRidge, sign_of(side) * positions[v].x / anatomy_.flank);
        if (flesh[v].yields * share == Vec3(0)) continue;
        target.vertices.push_back(v);
        target.offsets.push_back(anatomy_.frame.rotation * flesh[v].yields * share);
      }
      if (!target.vertices.empty()) item.morphs.push_back({press_shape_name(side), Morph{target}});
    }
  }

 private:
  int joint_index(const Id& id) {
    if (!contains(item.skin.joints, id)) item.skin.joints.push_back(id);
    return index_of(item.skin.joints, id);
  }

  // For a joint of a feathered wing, the joint that carries that wing; any other joint stands for itself.
  Id below_wing(const Id& joint) const {
    for (const Node* node = earlier_.find(joint); node != nullptr; node = earlier_.find(node->parent)) {
      for (const WingAnatomy::Wing& wing : anatomy_.wings) {
        if (node->id == joint_id(body_, *wing.part, wing.part->ik_first))
          return node->parent.empty() ? joint : node->parent;
      }
    }
    return joint;
  }

  // A folded wing's own joints have no role once a spread one has taken its place.
  Id nearest_with_role(const Id& joint) const {
    const std::vector<BodyBone> bones = bones_of(body_);
    for (const Node* node = earlier_.find(joint); node != nullptr; node = earlier_.find(node->parent)) {
      if (std::ranges::count(bones, node->id, &BodyBone::joint) > 0) return node->id;
    }
    return joint;
  }

  VertexWeights rebound(const VertexWeights& old, const WingAnatomy::SkinVertex& flesh, Vec3 place, float amount) {
    const std::vector<int>& instead = flesh.sinks != Vec3(0) ? with_a_role_ : off_the_wing_;
    if (flesh.wing_weight == 0 && flesh.put_away == 0 &&
        std::ranges::all_of(used(old), [&](Influence each) { return instead[each.joint] == each.joint; }))
      return old;
    sum_.add(old, 1 - amount);
    for (const auto& [joint, weight] : used(old))
      sum_.add(instead[joint], weight * amount * (1 - flesh.wing_weight) * (1 - flesh.put_away));
    if (flesh.put_away > 0) {
      const Part& wing = *anatomy_.wings.front().part;
      sum_.add(joint_index(below_wing(joint_id(body_, wing, wing.ik_first))), amount * flesh.put_away);
    }
    if (flesh.wing_weight > 0) {
      const WingAnatomy::Wing& wing = anatomy_.wings[flesh.wing];
      add_arm_weights(sum_, wing.arm, wing.sided(place), amount * flesh.wing_weight,
                      [&](int bone) { return joint_index(joint_id(body_, *wing.part, wing.part->ik_first + bone)); });
    }
    return sum_.take();
  }

  const WingAnatomy& anatomy_;
  const Body& body_;
  const Assembly& earlier_;
  std::vector<int> off_the_wing_;
  std::vector<int> with_a_role_;
  WeightSum sum_;

 public:
  MeshItem item;
};

}  // namespace

std::vector<Vec3> slimmed_positions(const WingAnatomy& anatomy, float amount, bool tail) {
  std::vector<Vec3> positions(anatomy.flesh.size());
  parallel_each(count(positions), kVerticesInTask, [&](int v) {
    const WingAnatomy::SkinVertex& flesh = anatomy.flesh[v];
    Vec3 goal = flesh.position + flesh.sinks;
    for (const WingAnatomy::Wing& wing : anatomy.wings) {
      if (flesh.trunk && !flesh.tail && wing.length > 0)
        goal = wing.sided(on_round_back(anatomy, wing.arm, on_flank(anatomy, wing.arm, wing.sided(goal))));
    }
    if (flesh.wing_weight > 0) {
      const WingAnatomy::Wing& wing = anatomy.wings[flesh.wing];
      goal = mix(goal, wing.sided(on_slim_arm(wing.arm, wing.sided(flesh.position))), flesh.wing_weight);
    } else if (tail && flesh.trunk && flesh.wing < 0) {
      goal = on_rump(anatomy.tail, goal);
    }
    positions[v] = flesh.position + (goal - flesh.position) * amount;
  });
  return positions;
}

std::vector<MeshItem> slimmed_meshes(const WingAnatomy& anatomy, std::span<const Vec3> positions, float amount,
                                     const Body& body, const std::vector<MeshItem>& meshes, const Assembly& earlier) {
  std::vector<MeshItem> changed;
  for (std::size_t first = 0; const MeshItem& mesh : meshes) {
    const auto flesh = std::span(anatomy.flesh).subspan(first, mesh.mesh->positions.size());
    const auto moved = positions.subspan(first, flesh.size());
    first += flesh.size();
    const auto yields = [](const WingAnatomy::SkinVertex& vertex) { return vertex.yields != Vec3(0); };
    if (std::ranges::equal(flesh, moved, {}, &WingAnatomy::SkinVertex::position) && std::ranges::none_of(flesh, yields))
      continue;
    MeshSlimmer slimmer(anatomy, body, mesh, earlier);
    slimmer.slim(flesh, moved, amount);
    slimmer.add_press_shapes(flesh, moved);
    changed.push_back(std::move(slimmer.item));
  }
  return changed;
}

MeshItem arm_mesh(const WingAnatomy& anatomy, const WingAnatomy::Wing& wing, const Body& body) {
  constexpr int kRings = 19, kAround = 8;
  MeshItem item;
  for (int bone = 0; bone < wing.arm.bone_count(); ++bone)
    item.skin.joints.push_back(joint_id(body, *wing.part, wing.part->ik_first + bone));
  Mesh& mesh = item.mesh.edit();
  WeightSum sum;
  for (int ring = 0; ring < kRings; ++ring) {
    const float along = 3.F * static_cast<float>(ring) / (kRings - 1);
    const Vec2 girth = girth_at(wing.arm, along) * (ring + 1 == kRings ? 0.1F : 1);
    for (int step = 0; step < kAround; ++step) {
      const float angle = 2 * kPi * static_cast<float>(step) / kAround;
      mesh.positions.push_back(wing.arm.place(along) + wing.arm.back * (girth.x * std::cos(angle)) +
                               wing.arm.normal_at(along) * (girth.y * std::sin(angle)));
      add_arm_weights(sum, wing.arm, wing.arm.place(along), 1, std::identity());
      item.skin.weights.edit().push_back(sum.take());
      const int here = ring * kAround + step, beside = ring * kAround + (step + 1) % kAround;
      if (ring > 0) mesh.add_polygon({here - kAround, beside - kAround, beside, here});
    }
  }
  transform_mesh(mesh, to_matrix(anatomy.frame) * to_matrix({.scale = wing.sided(Vec3(1))}));
  return item;
}

}  // namespace pinion
