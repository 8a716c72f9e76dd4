#include "rig/common/anatomy/body.h"
#include "rig/crowd/builds.h"
#include "rig/crowd/traits.h"

namespace pinion {
namespace {

// For each node, how its flesh and its children stretch about it, in the world's axes at rest.
using Stretches = std::vector<Mat3>;

class Proportions {
 public:
  Proportions(const Prototype& prototype, bool has_builds)
      : prototype_(prototype),
        body_(prototype.body),
        bound_(bind_worlds(prototype)),
        legs_(walking_legs(prototype.body)) {
    add_trunk();
    add_limbs(PartKind::leg, "leg", "foot", 0.08F);
    for (const Part* pair : count(legs_) > 4 ? legs_ : std::vector<const Part*>()) {
      if (pair->side != Side::left) continue;
      const Part* twin = twin_of(body_, *pair);
      add(pair->id.substr(0, pair->id.size() - 2) + "_length", 0.07F, [&] {
        each_bone(PartKind::leg, [&](const Part& part, int, int node, Vec3 along) {
          lengthen(node, along, &part == pair || &part == twin ? 1 : 0);
        });
      });
    }
    add_limbs(PartKind::arm, "arm", "hand", 0.07F);
    for (const PartKind kind : {PartKind::tail, PartKind::wing, PartKind::antenna}) {
      const std::string name = kPartNames[static_cast<int>(kind)];
      add(name + "_length", kind == PartKind::wing ? 0.1F : 0.16F,
          [&] { each_bone(kind, [&](const Part&, int, int node, Vec3 along) { lengthen(node, along); }); });
      if (kind == PartKind::tail)
        add("tail_girth", 0.16F,
            [&] { each_bone(kind, [&](const Part&, int, int node, Vec3 along) { thicken(node, along, 1); }); });
    }
    if (!has_builds) return;
    add_stoop();
    add_lesser_parts();
    if (count(legs_) >= 6) add_abdomen();
  }

  std::vector<Trait> traits;

 private:
  int node_of(const Part& part, int guide) const { return prototype_.node(joint_id(body_, part, guide)); }
  Vec3 at(int node) const { return origin_of(prototype_.rest_worlds[node]); }

  template <class Visit>
  void each_bone(PartKind kind, Visit visit) {
    for (const Part& part : body_.parts) {
      for (int g = 0; part.kind == kind && g + 1 < count(part.guides); ++g) {
        const Vec3 along = unit_or(part.guides[g + 1] - part.guides[g], kY);
        if (node_of(part, g) >= 0) visit(part, g, node_of(part, g), along);
      }
    }
  }
  // With the twist joints that lie along its bone.
  void stretch(int node, const Mat3& by) {
    stretches_[node] += by;
    for (int n = node + 1; n < count(stretches_); ++n) {
      if (prototype_.parents[n] == node && prototype_.baked.nodes[n].name.contains("twist")) stretches_[n] += by;
    }
  }
  void lengthen(int node, Vec3 along, float amount = 1) { stretch(node, outerProduct(along, along) * amount); }
  void thicken(int node, Vec3 along, float amount) { stretch(node, (Mat3(1) - outerProduct(along, along)) * amount); }
  void enlarge(int top) {
    std::vector<bool> below(stretches_.size());
    for (int n = top; n < count(below); ++n) {
      below[n] = n == top || (prototype_.parents[n] >= 0 && below[prototype_.parents[n]]);
      if (below[n]) stretches_[n] += Mat3(1);
    }
  }

  void add_trunk() {
    const Vec3 side = body_.frame.rotation * kX;
    const int bones = count(body_.parts.front().guides) - 1;
    add("spine_length", 0.08F,
        [&] { each_bone(PartKind::spine, [&](const Part&, int, int node, Vec3 along) { lengthen(node, along); }); });
    for (const auto& [name, middle] : {std::pair{"hip", 0.F}, {"waist", 0.5F}, {"chest", 1.F}}) {
      const auto share = [&, centre = middle](int guide) {
        return saturate(
            1 - 2 * std::abs((bones > 1 ? static_cast<float>(guide) / static_cast<float>(bones - 1) : 0) - centre));
      };
      add(std::string(name) + "_width", 0.15F, [&] {
        each_bone(PartKind::spine, [&](const Part&, int g, int node, Vec3) { lengthen(node, side, share(g)); });
      });
      add(std::string(name) + "_depth", 0.18F, [&] {
        each_bone(PartKind::spine, [&](const Part&, int g, int node, Vec3 along) {
          lengthen(node, unit_or(cross(side, along), kZ), share(g));
        });
      });
    }
    const auto is_head = [](const Part& part, int guide) {
      return guide + 2 == count(part.guides) || guide + 1 == count(part.joints);
    };
    add("neck_length", 0.18F, [&] {
      each_bone(PartKind::neck, [&](const Part& part, int g, int node, Vec3 along) {
        lengthen(node, along, is_head(part, g) ? 0 : 1);
      });
    });
    add("neck_girth", 0.12F, [&] {
      each_bone(PartKind::neck,
                [&](const Part& part, int g, int node, Vec3 along) { thicken(node, along, is_head(part, g) ? 0 : 1); });
    });
    add("head_size", count(legs_) == 2 ? 0.06F : 0.1F, [&] {
      each_bone(PartKind::neck, [&](const Part& part, int g, int node, Vec3) {
        if (is_head(part, g)) enlarge(node);
      });
    });
  }

  // In radians. A small turn is linear too, so a stoop is part of the rest pose and shows in every clip.
  void add_stoop() {
    constexpr float kShortening = -0.2F;  // makes up for the length that a turn gains by being linear
    const Vec3 side = body_.frame.rotation * kX;
    const auto tip = [&](int node, Vec3 along, float amount) {
      stretch(node, Mat3(cross(side, kX), cross(side, kY), cross(side, kZ)) * amount);
      lengthen(node, along, kShortening * std::abs(amount));
    };
    add("stoop", 0.2F, [&] {
      each_bone(PartKind::spine, [&](const Part& part, int g, int node, Vec3 along) {
        const float up_the_back = static_cast<float>(g + 1) / static_cast<float>(count(part.guides) - 1);
        if (stands_upright(body_) && g > 0) tip(node, along, 1.3F * square(up_the_back));
      });
      each_bone(PartKind::neck, [&](const Part& part, int g, int node, Vec3 along) {
        // A head that is near the floor already has no room to sink.
        const float height = (part.guides.back().y - body_.frame.translation.y) / Path(part.guides).length();
        if (g + 2 < count(part.guides)) tip(node, along, 1.3F * smoothstep(0.5F, 1.5F, height));
      });
    });
  }

  void add_lesser_parts() {
    for (const PartKind kind : {PartKind::ear, PartKind::fin}) {
      add(std::string(kPartNames[static_cast<int>(kind)]) + "_size", 0.2F, [&] {
        each_bone(kind, [&](const Part&, int g, int node, Vec3) {
          if (g == 0) enlarge(node);
        });
      });
    }
    add("tentacle_length", 0.2F,
        [&] { each_bone(PartKind::tentacle, [&](const Part&, int, int node, Vec3 along) { lengthen(node, along); }); });
    add("tentacle_girth", 0.2F, [&] {
      each_bone(PartKind::tentacle, [&](const Part&, int, int node, Vec3 along) { thicken(node, along, 1); });
    });
  }

  // An insect's abdomen may be a chain of joints that hangs from the spine and is in no part.
  void add_abdomen() {
    std::vector<std::optional<PartKind>> kinds(prototype_.parents.size());
    for (const Part& part : body_.parts) {
      for (int g = 0; g < count(part.guides); ++g) {
        if (node_of(part, g) >= 0) kinds[node_of(part, g)] = part.kind;
      }
    }
    std::vector<bool> is_loose(kinds.size());
    std::map<int, Vec3> bones;
    for (int n = 0; n < count(kinds); ++n) {
      const int parent = prototype_.parents[n];
      is_loose[n] = !kinds[n] && parent >= 0 && (is_loose[parent] || kinds[parent] == PartKind::spine);
      if (is_loose[n] && is_loose[parent]) bones.try_emplace(parent, unit_or(at(n) - at(parent), kY));
    }
    add("abdomen_length", 0.16F, [&] {
      for (const auto& [node, along] : bones) lengthen(node, along);
    });
    add("abdomen_girth", 0.16F, [&] {
      for (const auto& [node, along] : bones) thicken(node, along, 1);
    });
  }

  int end_of(const Part& limb) const {
    return limb.kind == PartKind::leg && count(limb.guides) > 2 ? ankle_guide(body_, limb)
                                                                : limb.ik_first + limb.ik_bones;
  }

  void add_limbs(PartKind kind, const std::string& name, const std::string& end_name, float bound) {
    const auto is_long_bone = [&](const Part& part, int g) { return g >= part.ik_first && g < end_of(part); };
    add(name + "_length", bound, [&] {
      each_bone(kind, [&](const Part& part, int g, int node, Vec3 along) {
        lengthen(node, along, is_long_bone(part, g) ? 1 : 0);
      });
    });
    // Thickness fades towards the wrist or the ankle.
    add(name + "_girth", 0.2F, [&] {
      each_bone(kind, [&](const Part& part, int g, int node, Vec3 along) {
        thicken(node, along, !is_long_bone(part, g) ? 0 : g + 1 == end_of(part) ? 0.65F : 1);
      });
    });
    add(end_name + "_size", 0.08F, [&] {
      each_bone(kind, [&](const Part& part, int g, int node, Vec3) {
        if (g == end_of(part)) enlarge(node);
      });
    });
  }

  // For each node, in the world.
  std::vector<Vec3> displacements() const {
    std::vector<Vec3> moves(stretches_.size(), Vec3(0));
    for (int n = 0; n < count(moves); ++n) {
      if (const int parent = prototype_.parents[n]; parent >= 0)
        moves[n] = moves[parent] + stretches_[parent] * (at(n) - at(parent));
    }
    return moves;
  }
  float rise_of(const Part& leg, const std::vector<Vec3>& moves) const {
    int guide = count(leg.guides) - 1;
    while (guide > 0 && node_of(leg, guide) < 0) --guide;
    const int node = node_of(leg, guide);
    Vec3 sole = leg.guides.back();
    if (std::abs(sole.y - body_.frame.translation.y) < 0.1F * Path(leg.guides).length())
      sole.y = body_.frame.translation.y;
    return node < 0 ? 0 : (moves[node] + stretches_[node] * (sole - at(node))).y;
  }

  // Gives how far the feet rise together, after stretching each leg so that they do.
  float level_feet() {
    float mean = 0;
    const std::vector<Vec3> moves = displacements();
    for (const Part* leg : legs_) mean += rise_of(*leg, moves) / static_cast<float>(count(legs_));
    for (const Part* leg : legs_) {
      const int end = end_of(*leg), first = std::min(leg->ik_first, end);
      const float drop = leg->guides[first].y - leg->guides[end].y, excess = rise_of(*leg, moves) - mean;
      for (int g = first; g < end && drop > 0.6F * Path(leg->guides).length(); ++g) {
        if (node_of(*leg, g) >= 0)
          lengthen(node_of(*leg, g), unit_or(leg->guides[g + 1] - leg->guides[g], kY), excess / drop);
      }
    }
    return mean;
  }

  template <class Fill>
  void add(const std::string& name, float bound, Fill fill) {
    stretches_.assign(prototype_.parents.size(), Mat3(0));
    fill();
    if (std::ranges::count(stretches_, Mat3(0)) == count(stretches_)) return;
    const float rise = level_feet();

    Trait trait{.name = name, .bounds = {-bound, bound}, .joints = std::vector(stretches_.size(), Vec3(0))};
    Stretches local(stretches_.size());
    for (int n = 0; n < count(local); ++n) {
      const Mat3 axes(prototype_.rest_worlds[n]);
      local[n] = Mat3(inverse_affine(prototype_.rest_worlds[n])) * stretches_[n] * axes;
      if (prototype_.parents[n] >= 0)
        trait.joints[n] = local[prototype_.parents[n]] * prototype_.baked.nodes[n].local.translation;
    }
    if (const int top = node_of(body_.parts.front(), 0); top >= 0)
      trait.joints[top] -= transform_vector(
          prototype_.parents[top] < 0 ? Mat4(1) : inverse_affine(prototype_.rest_worlds[prototype_.parents[top]]),
          kY * rise);
    move_binds(prototype_, bound_, trait);

    // For each mesh and joint, the offset as a function of the place.
    std::vector<std::vector<Mat4>> maps(bound_.size());
    for (int m = 0; m < count(maps); ++m) {
      for (int j = 0; j < count(prototype_.baked.meshes[m].joints); ++j) {
        const int node = prototype_.baked.meshes[m].joints[j];
        const Mat3 linear = Mat3(bound_[m][node]) * local[node] * Mat3(prototype_.inverse_bind(m, j));
        maps[m].emplace_back(linear)[3] = Vec4(trait.binds[m][j] - linear * origin_of(bound_[m][node]), 1);
      }
    }
    trait.field = [maps, prototype = &prototype_](int mesh, int vertex, Vec3 place) {
      Vec3 offset(0);
      if (maps[mesh].empty()) return offset;
      for (const auto& [joint, weight] : used(prototype->baked.meshes[mesh].deformer->weights_of(vertex)))
        offset += transform_point(maps[mesh][joint], place) * weight;
      return offset;
    };
    sample_field(prototype_, trait);
    traits.push_back(std::move(trait));
  }

  const Prototype& prototype_;
  const Body& body_;
  std::vector<std::vector<Mat4>> bound_;
  std::vector<const Part*> legs_;
  Stretches stretches_;
};

}  // namespace

std::vector<Trait> proportion_traits(const Prototype& prototype, bool has_builds) {
  return prototype.body.parts.empty() ? std::vector<Trait>() : Proportions(prototype, has_builds).traits;
}

}  // namespace pinion
