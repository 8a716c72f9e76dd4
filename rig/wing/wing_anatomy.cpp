#include "rig/wing/wing_anatomy.h"

#include "core/animation/path.h"
#include "core/parallel.h"
#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

constexpr float kArmThickness = 0.014F;  // half of it, as a share of the arm's length

constexpr float kUprightTrunk = 0.7F;  // the sine of its pitch

// A wing's root runs back by this share of the arm's length, to this share of the rump's height, at this slope at most.
constexpr float kRootChord = 0.5F, kRootHeight = 0.85F, kSteepestRoot = 0.4F;

// In the tail's length. A perched bird's closed fan is aimed so far under the modelled tip, to have its top there.
constexpr float kClosedFanDepth = 0.04F;

const Part* first_part(const Body& body, PartKind kind) {
  const auto found = std::ranges::find(body.parts, kind, &Part::kind);
  return found == body.parts.end() ? nullptr : &*found;
}

// The part and the bone that each joint belongs to. A joint with no role counts as its parent does; a finger, as its
// limb.
class Owners {
 public:
  struct Owner {
    const Part* part = nullptr;
    int bone = 0;
  };

  Owners(const Body& body, const Assembly& earlier) : earlier_(earlier) {
    for (const Part& part : body.parts) {
      const Part* limb = part.kind == PartKind::digit ? find_by_id(body.parts, part.parent) : nullptr;
      for (int g = 0; g < count(part.guides); ++g)
        owners_[joint_id(body, part, g)] = limb != nullptr ? Owner{limb, std::max(part.attach, 1)} : Owner{&part, g};
    }
  }

  Owner of(const Id& joint) const {
    for (const Node* node = earlier_.find(joint); node != nullptr; node = earlier_.find(node->parent)) {
      if (owners_.contains(node->id)) return owners_.at(node->id);
    }
    return {};
  }

 private:
  const Assembly& earlier_;
  std::map<Id, Owner> owners_;
};

void measure_along(Arm& arm) {
  const float hand = Path(std::span(arm.joints).subspan(2)).length();
  arm.alongs = {0, 1, 2};
  for (int j = 3; j < count(arm.joints); ++j)
    arm.alongs.push_back(arm.alongs.back() + std::max(distance(arm.joints[j - 1], arm.joints[j]) / hand, 1e-4F));
  arm.radius = kArmThickness * arm.length();
}

// Riggers run their joints to the tip of a modelled wing. A bird's hand ends well before, and leaves room for
// primaries.
void shorten_hand(WingAnatomy::Wing& wing) {
  Arm& arm = wing.arm;
  const Path hand(std::span(arm.joints).subspan(2));
  const float kept = std::max(0.72F * wing.length - distance(arm.joints[0], arm.joints[2]), 0.3F * hand.length());
  if (wing.length == 0 || kept >= hand.length()) return;
  while (count(arm.joints) > 4 && hand.distance_nearest(arm.joints.end()[-2]) > 0.9F * kept) arm.joints.pop_back();
  arm.joints.back() = hand.at(kept);
  measure_along(arm);
}

Arm arm_of(const WingAnatomy::Wing& wing, const Mat4& to_trunk) {
  const Part& part = *wing.part;
  Arm arm;
  for (const Vec3 guide : std::span(part.guides).subspan(std::min(part.ik_first, count(part.guides))))
    arm.joints.push_back(wing.sided(transform_point(to_trunk, guide)));
  if (count(arm.joints) < 4)
    throw Error("the wing '{}' needs guides for a shoulder, an elbow, a wrist and a tip, and has {}", part.id,
                count(arm.joints));
  const float hand = Path(std::span(arm.joints).subspan(2)).length();
  const std::array lengths{distance(arm.joints[0], arm.joints[1]), distance(arm.joints[1], arm.joints[2]), hand};
  for (int bone = 0; bone < 3; ++bone) {
    if (lengths[bone] > 0.02F * arm.length() && lengths[bone] > 1e-7F) continue;
    constexpr std::array kNames{"shoulder", "elbow", "wrist", "tip"};
    throw Error("the {} and {} guides of '{}' coincide; move them apart", kNames[bone], kNames[bone + 1], part.id);
  }
  measure_along(arm);
  return arm;
}

// The chord lies as the modelled wing's does.
void set_plane(WingAnatomy::Wing& wing) {
  Arm& arm = wing.arm;
  const Vec3 out = unit_or((arm.joints.back() - arm.joints.front()) * Vec3(1, 1, 0), kX), up = cross(kZ, out);
  Vec2 sums(1e-20F, 0);
  for (const Triangle& triangle : wing.modelled.triangles) {
    const std::vector<Vec3>& positions = wing.modelled.positions;
    const Vec3 middle = (positions[triangle[0]] + positions[triangle[1]] + positions[triangle[2]]) / 3.F;
    const Vec3 offset = middle - arm.place(arm.along_nearest(middle));
    if (dot(middle - arm.joints.back(), out) < 0)
      sums += length(area_normal(positions, triangle)) * -offset.z * Vec2(-offset.z, dot(offset, up));
  }
  arm.back = normalize(up * std::clamp(sums.y / sums.x, -0.7F, 0.7F) - kZ);
  arm.normal = cross(out, arm.back);
}

// Those of the creature's triangles whose every vertex `counts`.
template <class Counts>
std::vector<Triangle> triangles_where(const WingAnatomy& anatomy, const Counts& counts) {
  std::vector<char> counted(anatomy.flesh.size());
  parallel_each(count(counted), kVerticesInTask, [&](int v) { counted[v] = counts(v) ? 1 : 0; });
  std::vector<Triangle> kept;
  kept.reserve(anatomy.triangles.size());
  std::ranges::copy_if(anatomy.triangles, std::back_inserter(kept), [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle, [&](int v) { return counted[v] != 0; });
  });
  return kept;
}

// Below the wings' roots nothing but the trunk is wide.
Trunk belly_of(const WingAnatomy& anatomy) {
  const auto trunk_where = [&](const std::function<bool(const WingAnatomy::SkinVertex&)>& counts) {
    const auto is_in = [&](int v) { return anatomy.flesh[v].trunk && counts(anatomy.flesh[v]); };
    return Trunk({anatomy.positions(), triangles_where(anatomy, is_in)});
  };
  const Trunk middle = trunk_where([&](const WingAnatomy::SkinVertex& flesh) { return flesh.wing < 0; });
  return trunk_where([&](const WingAnatomy::SkinVertex& flesh) {
    const Box section = middle.section(flesh.position.z);
    return flesh.position.y < mix(section.low.y, section.high.y, 0.55F) &&
           std::abs(flesh.position.x) < 0.75F * section.extent().y;
  });
}

Trunk midline_of(const WingAnatomy& anatomy) {
  TriangleMesh cuts;
  for (const Triangle& triangle : anatomy.triangles) {
    if (!anatomy.flesh[triangle[0]].trunk) continue;
    std::vector<Vec3> cut;
    for (int k = 0; k < 3; ++k) {
      const Vec3 a = anatomy.flesh[triangle[k]].position, b = anatomy.flesh[triangle[(k + 1) % 3]].position;
      if ((a.x < 0) != (b.x < 0)) cut.push_back(mix(a, b, a.x / (a.x - b.x)));
    }
    if (!cut.empty()) cuts.add(cut, std::vector<Triangle>{{0, 1, 1}});
  }
  return Trunk(cuts);
}

void read_flesh(WingAnatomy& anatomy, const Body& body, const std::vector<MeshItem>& meshes, const Assembly& earlier) {
  const Owners owners(body, earlier);
  const Mat4 to_trunk = inverse_affine(to_matrix(anatomy.frame));
  TriangleMesh surface = rest_surface(meshes, earlier);
  anatomy.triangles = std::move(surface.triangles);
  anatomy.flesh.reserve(surface.positions.size());
  for (const MeshItem& mesh : meshes) {
    std::vector<Owners::Owner> by_joint;
    for (const Id& joint : mesh.skin.empty() ? std::vector{mesh.carrier} : mesh.skin.joints)
      by_joint.push_back(owners.of(joint));
    for (int v = 0; v < count(mesh.mesh->positions); ++v) {
      const auto [part, bone] = by_joint[mesh.skin.empty() ? 0 : (*mesh.skin.weights)[v][0].joint];
      WingAnatomy::SkinVertex flesh{transform_point(to_trunk, surface.positions[anatomy.flesh.size()])};
      const PartKind kind = part == nullptr ? PartKind::spine : part->kind;
      for (int w = 0; w < count(anatomy.wings); ++w) flesh.wing = anatomy.wings[w].part == part ? w : flesh.wing;
      flesh.tail = kind == PartKind::tail;
      flesh.leg = kind == PartKind::leg;
      flesh.trunk = kind == PartKind::spine || flesh.tail || flesh.wing >= 0 ||
                    (bone == 0 && (kind == PartKind::neck || kind == PartKind::leg ||
                                   (kind == PartKind::arm && part->ik_first > 0)));
      anatomy.flesh.push_back(flesh);
    }
  }
}

void find_modelled_wing(WingAnatomy& anatomy, int index) {
  WingAnatomy::Wing& wing = anatomy.wings[index];
  const auto reaches = [&](const WingAnatomy::SkinVertex& flesh) {
    return flesh.wing == index && wing.arm.along_nearest(wing.sided(flesh.position)) > 1.7F;
  };
  if (std::ranges::none_of(anatomy.flesh, reaches)) return;
  const bool alone = std::ranges::count(anatomy.wings, wing.right(), &WingAnatomy::Wing::right) == 1;
  for (WingAnatomy::SkinVertex& flesh : anatomy.flesh) {
    const Vec3 place = wing.sided(flesh.position);
    wing.modelled.positions.push_back(place);
    // The root of the trailing edge is often bound to the spine.
    if (place.x <= 0 || (flesh.wing != index && !(alone && flesh.trunk && !flesh.tail))) continue;
    const float beyond_elbow = flesh.wing == index ? smoothstep(0.7F, 1.F, wing.arm.along_nearest(place)) *
                                                         smoothstep(0.F, 1.F, place.y / anatomy.flank - 1.5F)
                                                   : 0;
    flesh.wing_weight = std::max(smoothstep(1.02F, 1.3F, place.x / anatomy.flank), beyond_elbow);
    if (flesh.wing_weight > 0) {
      flesh.wing = index;
      wing.length = std::max(wing.length, distance(place, wing.arm.joints[0]));
    }
  }
  for (const Triangle& triangle : anatomy.triangles) {
    if (std::ranges::any_of(
            triangle, [&](int v) { return anatomy.flesh[v].wing == index && anatomy.flesh[v].wing_weight > 0.5F; }))
      wing.modelled.triangles.push_back(triangle);
  }
}

WingAnatomy::Tail tail_of(const WingAnatomy& anatomy, const Part* part) {
  if (part == nullptr) return {};
  const Mat4 to_trunk = inverse_affine(to_matrix(anatomy.frame));
  std::vector<Vec3> guides = part->guides;
  for (Vec3& guide : guides) guide = transform_point(to_trunk, guide) * Vec3(0, 1, 1);
  const Path way(guides);
  const Vec3 base = way.at_share(0.3F);
  WingAnatomy::Tail tail{part, best_index(count(guides) - 1, [&](int g) { return -distance(guides[g], base); })};
  tail.root = {base, look_along(unit_or(guides.back() - base, -kZ), kY)};
  tail.length = 0.7F * way.length();
  tail.is_closed = anatomy.wings[0].length == 0;
  std::vector<Vec3> in_tail = anatomy.positions();
  for (Vec3& place : in_tail) place = conjugate(tail.root.rotation) * (place - base);
  Box waist;
  for (const Triangle& triangle : anatomy.triangles) {
    for (int k = 0; k < 3 && anatomy.flesh[triangle[0]].trunk && anatomy.flesh[triangle[0]].wing < 0; ++k) {
      const Vec3 &a = in_tail[triangle[k]], &b = in_tail[triangle[(k + 1) % 3]];
      if (anatomy.flesh[triangle[k]].tail) tail.length = std::max(tail.length, a.z);
      if ((a.z < 0) != (b.z < 0)) waist.add(mix(a, b, a.z / (a.z - b.z)));
    }
  }
  // A mesh with only a rump gets the tail of a typical bird.
  tail.length = std::max(tail.length, 0.3F * anatomy.wings[0].arm.length());
  tail.half_width = std::clamp(waist.extent().x / 2, 0.08F * tail.length, 0.3F * tail.length);
  if (waist.empty()) return tail;
  // The fan starts high on the rump, and still ends where the modelled tail does.
  const float under_tip = tail.is_closed ? kClosedFanDepth : 0;
  const Vec3 tip = base + tail.root.rotation * Vec3(0, -under_tip, 1) * tail.length;
  tail.root.translation += tail.root.rotation * kY * mix(waist.low.y, waist.high.y, 0.8F);
  tail.root.rotation = look_along(tip - tail.root.translation, kY);
  return tail;
}

}  // namespace

Transform trunk_frame(const Body& body) {
  const Part& spine = body.parts.front();
  const Plane plane = body.mirror_plane();
  const Part* tail = first_part(body, PartKind::tail);
  // A long spine speaks for itself; a bird's is short, and its tail steadies it.
  const bool bird_like = tail != nullptr && std::ranges::count(body.parts, PartKind::leg, &Part::kind) <= 2;
  const Vec3 rear = bird_like ? Path(tail->guides).at_share(0.4F) : spine.guides.front();
  const Vec3 forward = unit_or(flattened(spine.guides.back() - rear, plane.normal), body.frame.rotation * kZ);
  const Vec3 middle = (spine.guides.front() + spine.guides.back()) / 2.F;
  return {middle - plane.normal * plane.height(middle), look_along(forward, cross(forward, plane.normal))};
}

WingAnatomy::WingAnatomy(const Body& body, const std::vector<MeshItem>& meshes, const Assembly& earlier)
    : frame(trunk_frame(body)),
      upright(first_part(body, PartKind::arm) != nullptr &&
              dot(frame.rotation * kZ, body.frame.rotation * kY) > kUprightTrunk) {
  for (const Part& part : body.parts) {
    const auto same_side = [&](const Wing& other) { return other.part->side == part.side; };
    if (part.kind != PartKind::wing || part.side == Side::centre || std::ranges::any_of(wings, same_side)) continue;
    Wing& wing = wings.emplace_back(Wing{&part});
    wing.arm = arm_of(wing, inverse_affine(to_matrix(frame)));
  }
  if (wings.empty())
    throw Error("'{}' would have feathers but no wing to grow them on; remove the feathers first", body.name);
  read_flesh(*this, body, meshes, earlier);
  midline = midline_of(*this);
  belly = belly_of(*this);
  flank = std::max(belly.half_width(), 0.02F * wings[0].arm.length());
  for (int w = 0; w < count(wings); ++w) {
    wings[w].flank = flank;
    find_modelled_wing(*this, w);
    if (on_imported_skeleton(body)) shorten_hand(wings[w]);
    set_plane(wings[w]);
    const Arm& arm = wings[w].arm;
    const float behind = kRootChord * arm.length();
    const Box rump = midline.section(arm.joints[0].z - behind);
    wings[w].back_fall =
        std::clamp((arm.joints[0].y - mix(rump.low.y, rump.high.y, kRootHeight)) / behind, 0.F, kSteepestRoot);
  }
  tail = tail_of(*this, first_part(body, PartKind::tail));
}

std::vector<Vec3> WingAnatomy::positions() const {
  std::vector<Vec3> all;
  all.reserve(flesh.size());
  for (const SkinVertex& vertex : flesh) all.push_back(vertex.position);
  return all;
}

void WingAnatomy::keep_wings(const std::function<bool(Side)>& keeps) {
  for (int w = count(wings) - 1; w >= 0; --w) {
    if (keeps(wings[w].part->side)) continue;
    wings.erase(wings.begin() + w);
    for (SkinVertex& each : flesh) {
      if (each.wing == w) each = {.position = each.position, .trunk = each.wing_weight == 0};
      if (each.wing > w) --each.wing;
    }
  }
  if (wings.empty()) throw Error("wing.sides asks for a side on which the creature has no wing");
}

std::vector<MeshItem> meshes_of(const Document& document, const Body& body) {
  std::vector<MeshItem> meshes = document.setup.meshes;
  std::erase_if(meshes, [&](const MeshItem& mesh) { return !contains(body.meshes, mesh.id); });
  return meshes;
}

WingAnatomy anatomy_of(const Document& document, const Scene& scene, const Body& body) {
  Assembly nodes;
  for (const Node& node : scene.nodes) nodes.add(node);
  return {body, meshes_of(document, body), nodes};
}

TriangleMesh trunk_surface(const WingAnatomy& anatomy, std::span<const Vec3> positions) {
  TriangleMesh surface{{positions.begin(), positions.end()}};
  const bool is_train = anatomy.tail.length > anatomy.wings[0].arm.length();
  // A triangle that reaches out onto the arm, or a train of plumes, counts as far as the flank.
  for (int v = 0; v < count(positions); ++v) {
    Vec3& place = surface.positions[v];
    if (anatomy.flesh[v].wing_weight > 0 || anatomy.flesh[v].tail)
      place.x = std::clamp(place.x, -1.05F * anatomy.flank, 1.05F * anatomy.flank);
    if (anatomy.flesh[v].tail && is_train) place.y = std::min(place.y, anatomy.tail.root.translation.y);
  }
  surface.triangles = triangles_where(anatomy, [&](int v) {
    const WingAnatomy::SkinVertex& flesh = anatomy.flesh[v];
    // The tops of the legs lie beside the trunk, and hold the wing off as it does.
    if (flesh.leg && positions[v].y > anatomy.midline.section(positions[v].z).low.y) return true;
    return flesh.trunk && flesh.wing_weight < 0.5F &&
           (flesh.wing < 0 || anatomy.wings[flesh.wing].length > 0 || std::abs(positions[v].x) < 1.3F * anatomy.flank);
  });
  if (surface.triangles.empty()) {
    // With no mesh, the feathers fold against where a body would be.
    const Vec3 shoulder = anatomy.wings[0].arm.joints[0];
    surface.add(
        std::array{shoulder, shoulder - kY * (2 * shoulder.x), shoulder - kZ * (0.5F * anatomy.wings[0].arm.length())},
        std::vector<Triangle>{{0, 1, 2}});
  }
  return surface;
}

}  // namespace pinion
