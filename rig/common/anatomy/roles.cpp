#include "rig/common/anatomy/roles.h"

#include "rig/common/anatomy/chains.h"
#include "rig/framework/document/names.h"
#include "rig/framework/document/unscaler.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

struct Joint {
  int node;
  int parent;
  Vec3 world;
  Vec3 place{0};         // in the creature's axes
  Vec3 flesh{0};         // the middle of what it moves, in the world
  float mass = 0;        // the area that it moves
  float total_mass = 0;  // with all below it
  float reach = 0;       // the longest way down from it
  bool central = false;
  std::vector<int> children;
};

using Chain = std::vector<int>;

class Recogniser {
 public:
  Recogniser(const Scene& scene, int top, const std::vector<MeshItem>& meshes) : scene_(scene) {
    gather(top, meshes);
    if (count(joints_) < 2) return;
    find_frame();
    add_trunk();
    for (int p = 0; p < count(chains_); ++p) add_branches(p);
    name_parts();
  }
  BodyFit fit;

 private:
  bool hints(int joint, std::initializer_list<const char*> words) const {
    const std::string name = lower_case(scene_.nodes[joints_[joint].node].name);
    return std::ranges::any_of(words, [&](const char* word) { return name.contains(word); });
  }
  bool hints(const Chain& chain, std::initializer_list<const char*> words) const {
    return std::ranges::any_of(chain, [&](int joint) { return hints(joint, words); });
  }
  Vec3 at(int joint) const { return joints_[joint].place; }
  float length_of(const Chain& chain) const {
    float sum = 0;
    for (int i = 1; i < count(chain); ++i) sum += distance(at(chain[i - 1]), at(chain[i]));
    return sum;
  }

  void gather(int top, const std::vector<MeshItem>& meshes) {
    std::map<int, int> index;
    for (int n = top; n < count(scene_.nodes); ++n) {
      const int above = scene_.rig().nodes[n].parent;
      if (is_unscaler(scene_.nodes[n].id) && index.contains(above)) index[n] = index[above];
      if (n != top && (!index.contains(above) || scene_.nodes[n].kind != NodeKind::joint)) continue;
      index[n] = count(joints_);
      joints_.push_back({n, n == top ? -1 : index[above], origin_of(scene_.rest_worlds[n])});
    }
    for (const MeshItem& item : meshes) {
      const TriangleMesh surface = rest_surface({item}, scene_);
      for (const Vec3 position : surface.positions) points_.push_back(position);
      for (const Triangle& triangle : surface.triangles) {
        for (const int v : triangle) {
          for (const auto& [joint, weight] : used((*item.skin.weights)[v])) {
            const auto found = index.find(scene_.node(item.skin.joints[joint]));
            const float area = weight * length(area_normal(surface.positions, triangle));
            if (found != index.end())
              joints_[found->second].mass += area, joints_[found->second].flesh += surface.positions[v] * area;
          }
        }
      }
    }
    for (int j = count(joints_) - 1; j >= 0; --j) {
      Joint& joint = joints_[j];
      joint.flesh = joint.mass > 0 ? joint.flesh / joint.mass : joint.world;
      if (meshes.empty()) joint.mass = 1, points_.push_back(joint.world);
      joint.total_mass += joint.mass;
      // A joint that moves nothing is an IK target or the like, unless it ends a bone that does.
      if (j == 0 || (joint.total_mass == 0 && (joints_[joint.parent].mass == 0 || !joint.children.empty()))) continue;
      Joint& parent = joints_[joint.parent];
      parent.children.insert(parent.children.begin(), j);
      parent.total_mass += joint.total_mass;
      parent.reach = std::max(parent.reach, joint.reach + distance(joint.world, parent.world));
    }
    size_ = std::max(bounds_of(points_).diagonal(), 1e-9F);
  }

  // The upright plane in which the most joints have twins, with the fewest of them on it.
  void find_frame() {
    Vec3 best_normal = kX, best_point = joints_[0].world;
    float best = kInfinity;
    for (int step = 0; step < 72; ++step) {
      const Vec3 normal = angleAxis(kPi * static_cast<float>(step) / 72, kY) * kX;
      const Plane plane{joints_[body_start()].world, step == 36 ? -kZ : normal};
      float error = 0;
      for (const Joint& joint : joints_) {
        float nearest = 0.1F * size_;
        for (const Joint& other : joints_)
          nearest = std::min(nearest, distance(plane.mirror(joint.world), other.world));
        error += nearest;
      }
      if (error < best) best = error, best_normal = plane.normal, best_point = plane.point;
    }
    fit.frame = {best_point, look_along(cross(best_normal, kY), kY)};
    place_joints();
    if (facing() < 0) fit.frame.rotation = look_along(-cross(best_normal, kY), kY);
    fit.frame.translation.y = bounds_of(points_).low.y;
    place_joints();
  }

  void place_joints() {
    for (Joint& joint : joints_) joint.place = conjugate(fit.frame.rotation) * (joint.world - fit.frame.translation);
    std::vector<Box> below(joints_.size());
    for (int j = count(joints_) - 1; j >= 0; --j) {
      below[j].add(at(j));
      if (j > 0) below[joints_[j].parent].add(below[j].low), below[joints_[j].parent].add(below[j].high);
    }
    // A stored pose may lean, so the middle line is also whatever carries both sides, or runs on nearly in the plane.
    for (int j = 0; j < count(joints_); ++j) {
      Joint& joint = joints_[j];
      const Vec3 step = at(j) - at(std::max(joint.parent, 0));
      const bool carries_both = std::min(-below[j].low.x, below[j].high.x) > 0.05F * size_;
      const bool in_plane =
          std::abs(joint.place.x) < 0.008F * size_ || (std::abs(step.x) < 0.2F * length(step) && step.y > 0);
      joint.central = carries_both ||
                      (in_plane && (joint.parent < 0 || joints_[joint.parent].central || joint.parent <= body_start()));
    }
  }

  // Above 0 if the creature faces +Z of the frame so far.
  float facing() const {
    float votes = 0.1F * (fit.frame.rotation * kZ).z;
    for (int j = 0; j < count(joints_); ++j) {
      const Side side = side_in_name(scene_.nodes[joints_[j].node].name);
      if (side != Side::centre) votes += 0.2F * sign_of(side) * glm::sign(at(j).x);
      if (!joints_[j].children.empty() || joints_[j].parent < 0) continue;
      // Toes point forwards, and heads are held higher than tails.
      if (!joints_[j].central && joints_[j].world.y - bounds_of(points_).low.y < 0.05F * size_)
        votes += 0.3F * unit_or(at(j) - at(joints_[j].parent), Vec3(0)).z;
      if (joints_[j].central) votes += (at(j).y / size_ + 0.05F) * glm::sign(at(j).z);
    }
    return votes;
  }

  // Below any roots that lie outside the body.
  int body_start() const {
    int joint = 0;
    while (!joints_[joint].children.empty()) {
      const std::vector<int>& children = joints_[joint].children;
      const int heaviest =
          children[best_index(count(children), [&](int c) { return joints_[children[c]].total_mass; })];
      const bool on_floor = points_.size() == joints_.size() && count(children) == 1;
      if (!on_floor && joints_[heaviest].total_mass < 0.995F * joints_[joint].total_mass) break;
      joint = heaviest;
    }
    return joints_[joint].children.empty() ? 0 : joint;
  }

  template <class Score>
  Chain follow(int start, Score score) const {
    Chain chain{start};
    while (!joints_[chain.back()].children.empty()) {
      const std::vector<int>& children = joints_[chain.back()].children;
      const int next = children[best_index(count(children), [&](int c) { return score(children[c]); })];
      if (score(next) == -kInfinity) break;
      chain.push_back(next);
    }
    return chain;
  }
  Chain longest_from(int start) const {
    return follow(start, [&](int j) { return joints_[j].reach + distance(at(j), at(joints_[j].parent)); });
  }
  // How far forward and up the middle line goes below a joint.
  float headward(int joint) const {
    if (!joints_[joint].central) return -kInfinity;
    float best = at(joint).z + at(joint).y + (hints(joint, {"head"}) ? size_ : 0);
    for (const int child : joints_[joint].children) best = std::max(best, headward(child));
    return best;
  }
  bool carries_limb(int joint, const Chain& trunk) const {
    return std::ranges::any_of(joints_[joint].children, [&](int child) {
      const Chain chain = longest_from(child);
      return !contains(trunk, child) && !joints_[chain.back()].central && length_of(chain) > 0.13F * size_;
    });
  }

  void add_part(PartKind kind, const Chain& chain, int parent, std::optional<Vec3> end = {}) {
    // A leg that hangs may end across the middle, so its side is that of all its joints.
    float aside = 0;
    for (const int joint : chain) aside += at(joint).x;
    Part part{.kind = kind,
              .side = joints_[chain.back()].central || parent < 0 || kind == PartKind::neck ? Side::centre
                      : aside > 0                                                           ? Side::left
                                                                                            : Side::right};
    for (const int joint : chain)
      part.joints.push_back(scene_.nodes[joints_[joint].node].id), part.guides.push_back(joints_[joint].world);
    const Joint& last = joints_[chain.back()];
    if (!end && (count(chain) == 1 || last.mass > 0.1F * joints_[chain.end()[-2]].mass + 1e-20F))
      end = last.world + 1.6F * (last.flesh - last.world);
    if (end && distance(*end, last.world) > 1e-3F * size_) part.guides.push_back(*end);
    if (count(part.guides) < 2) part.guides.push_back(last.world + fit.frame.rotation * kZ * (0.02F * size_));
    if (parent >= 0) part.attach = std::max(index_of(chains_[parent], joints_[chain.front()].parent), 0);
    if (kind == PartKind::leg || kind == PartKind::arm || kind == PartKind::wing) choose_ik(part);
    fit.parts.push_back(std::move(part));
    chains_.push_back(chain);
    parents_.push_back(parent);
  }

  // IK leaves out collar bones and pelvis halves above, and the foot or hand below.
  void choose_ik(Part& part) const {
    const std::vector<float> shares = shares_along(part.guides);
    const int last = count(part.joints) - 1;
    const auto aside = [&](int g) {
      return std::abs((conjugate(fit.frame.rotation) * (part.guides[g] - fit.frame.translation)).x);
    };
    const auto is_girdle = [&](int g) {
      return shares[g + 1] - shares[g] < 0.09F ||
             (aside(g) < 0.62F * aside(g + 1) && (part.kind == PartKind::wing  ? aside(g) < 0.008F * size_
                                                  : part.kind == PartKind::arm ? g == 0 && last > 2
                                                                               : shares[g + 1] < 0.22F));
    };
    while (part.ik_first + 3 <= last && part.ik_first < 3 && is_girdle(part.ik_first)) ++part.ik_first;
    int end = std::min(part.ik_first + 2, last);
    while (part.kind == PartKind::leg && end < last && shares[end] < 0.78F) ++end;
    part.ik_bones = end - part.ik_first;
  }

  void add_trunk() {
    const Chain trunk = follow(body_start(), [&](int j) { return headward(j); });
    int chest = 0;
    for (int i = 0; i < count(trunk); ++i) chest = carries_limb(trunk[i], trunk) ? i : chest;
    int head = count(trunk) - 1;
    for (int i = head; i > chest; --i) head = hints(trunk[i], {"head"}) ? i : head;
    if (!hints(trunk[head], {"head"}) && head > chest)
      head = chest + 1 + best_index(head - chest, [&](int i) { return joints_[trunk[chest + 1 + i]].mass; });
    upright_ = std::abs(at(trunk[head]).y - at(trunk[0]).y) > 2 * std::abs(at(trunk[head]).z - at(trunk[0]).z);
    const bool has_neck = head > chest;
    add_part(PartKind::spine, Chain(trunk.begin(), trunk.begin() + chest + 1), -1,
             has_neck ? std::optional(joints_[trunk[chest + 1]].world) : std::nullopt);
    if (has_neck) add_part(PartKind::neck, Chain(trunk.begin() + chest + 1, trunk.begin() + head + 1), 0);
  }

  PartKind limb_kind(const Chain& chain, int parent) const {
    const PartKind above = fit.parts[parent].kind;
    if (above == PartKind::neck && length_of(chain) < 0.3F * size_)
      return hints(chain, {"eye"}) ? PartKind::eye : PartKind::antenna;
    if (fit.parts[parent].side != Side::centre || count(chain) < 2 || length_of(chain) < 0.05F * size_)
      return PartKind::digit;
    // The innermost rib of a membrane starts beside its arm, and is far lighter.
    const Joint& first = joints_[chain.front()];
    const auto outweighs = [&](int other) {
      return at(other).x * first.place.x > 0 && !joints_[other].central &&
             joints_[other].total_mass > 3 * first.total_mass;
    };
    if (!contains(chains_[parent], first.parent) && std::ranges::any_of(joints_[first.parent].children, outweighs))
      return PartKind::digit;
    if (hints(chain, {"wing"})) return PartKind::wing;
    const Vec3 run = at(chain.back()) - at(chain.front());
    if (!upright_ && first.total_mass > 0.15F * joints_[0].total_mass && std::abs(run.x) > 2 * std::abs(run.y))
      return PartKind::wing;
    const bool reaches_floor = at(chain.back()).y < 0.06F * size_ && run.y < 0;
    if (above == PartKind::tail && joints_[chain.front()].parent != chains_[parent].front()) return PartKind::digit;
    if (reaches_floor || hints(chain, {"thigh", "leg", "knee"}) ||
        (!upright_ && count(chain) > 2 && run.y < -0.6F * length_of(chain)))
      return PartKind::leg;
    if (length_of(chain) < 0.12F * size_) return PartKind::digit;
    return upright_ ? PartKind::arm : PartKind::wing;
  }

  void add_branch(int start, int parent) {
    Chain chain = joints_[start].central
                      ? follow(start,
                               [&](int j) {
                                 return joints_[j].central ? joints_[j].reach + distance(at(j), at(start)) : -kInfinity;
                               })
                      : longest_from(start);
    if (joints_[start].total_mass == 0) return;
    if (joints_[start].central) {
      const Vec3 run = at(chain.back()) - at(joints_[start].parent);
      const bool tail =
          parent == 0 && (hints(chain, {"tail", "abdomen"}) || (count(chain) > 1 && run.z < -0.5F * length(run)));
      if (!tail && count(chain) == 1 && !joints_[start].children.empty()) {  // an anchor that limbs hang from
        for (const int child : joints_[start].children) add_branch(child, parent);
        return;
      }
      return add_part(tail                                       ? PartKind::tail
                      : fit.parts[parent].kind == PartKind::neck ? PartKind::jaw
                                                                 : PartKind::digit,
                      chain, parent);
    }
    const PartKind kind = limb_kind(chain, parent);
    // A hand or foot is where several digits start near the limb's end.
    for (int i = 2; i + 1 < count(chain) && (kind == PartKind::arm || kind == PartKind::leg); ++i) {
      if (count(joints_[chain[i]].children) < 3 || joints_[chain[i]].reach > 0.4F * length_of(chain)) continue;
      return add_part(kind, Chain(chain.begin(), chain.begin() + i + 1), parent, joints_[chain[i + 1]].world);
    }
    add_part(kind, chain, parent);
  }

  void add_branches(int part) {
    for (const int joint : Chain(chains_[part])) {
      for (const int child : joints_[joint].children) {
        if (std::ranges::none_of(chains_, [&](const Chain& chain) { return contains(chain, child); }))
          add_branch(child, part);
      }
    }
  }

  // Parts of one kind and side are counted from the front.
  void name_parts() {
    const auto front = [&](int p) { return std::pair(at(chains_[p].front()).z + at(chains_[p].back()).z, -p); };
    for (int p = 0; p < count(fit.parts); ++p) {
      Part& part = fit.parts[p];
      int number = 1, alike = 0;
      for (int q = 0; q < count(fit.parts); ++q) {
        if (fit.parts[q].kind != part.kind || fit.parts[q].side != part.side) continue;
        ++alike, number += front(q) > front(p) ? 1 : 0;
      }
      std::string name = kPartNames[static_cast<int>(part.kind)];
      if (alike > 1 || part.kind == PartKind::leg) name += fmt::format("_{}", number);
      part.id = name + suffix_of(part.side);
      for (int g = 0; g < count(part.guides); ++g)
        part.labels.push_back(g + 1 < count(part.guides) ? fmt::format("{}_bone_{}", name, g + 1) : name + "_tip");
      if (parents_[p] >= 0) part.parent = fit.parts[parents_[p]].id;
    }
  }

  const Scene& scene_;
  std::vector<Joint> joints_;
  std::vector<Vec3> points_;
  float size_ = 1;
  bool upright_ = false;
  std::vector<Chain> chains_;  // for each part
  std::vector<int> parents_;
};

}  // namespace

BodyFit recognise_roles(const Scene& scene, int top, const std::vector<MeshItem>& meshes) {
  return Recogniser(scene, top, meshes).fit;
}

}  // namespace pinion
