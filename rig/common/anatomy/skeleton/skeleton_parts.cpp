#include "rig/common/anatomy/skeleton/skeleton_parts.h"

#include "rig/common/anatomy/skeleton/limb_joints.h"

namespace pinion {
namespace {

constexpr float kSureMargin = 1;       // of score: a reading that wins by less has odds under three to one
constexpr float kEndJointArea = 0.1F;  // of the bone before: a last joint that moves less only marks the end
constexpr float kNeckThinning = 0.7F;  // of the trunk's greatest radius

using BoneChain = std::vector<int>;

std::optional<PartKind> kind_hinted(NameHint hint) {
  static const std::map<NameHint, PartKind> kinds{
      {NameHint::tail, PartKind::tail},         {NameHint::fin, PartKind::fin},
      {NameHint::jaw, PartKind::jaw},           {NameHint::eye, PartKind::eye},
      {NameHint::ear, PartKind::ear},           {NameHint::prop, PartKind::prop},
      {NameHint::antenna, PartKind::antenna},   {NameHint::digit, PartKind::digit},
      {NameHint::soft_tissue, PartKind::digit}, {NameHint::tentacle, PartKind::tentacle}};
  return kinds.contains(hint) ? std::optional(kinds.at(hint)) : std::nullopt;
}

class PartCutter {
 public:
  PartCutter(const SkeletonEvidence& evidence, const BoneGraph& graph, const Branches& branches,
             const SkeletonReading& reading)
      : evidence_(evidence), graph_(graph), branches_(branches), reading_(reading), owners_(graph.bones.size(), -1) {
    Transform& frame = result.frame;
    frame = {graph[0].place, look_along(reading.heading.forward, kY)};
    frame.translation.y = graph.bounds.low.y;
    add_spine_and_neck();
    add_hind_end();
    add_limbs();
    for (int b = 1; b < count(graph.bones); ++b) {
      if (owners_[b] < 0 && graph[b].total_area > 0 && !is_carried(b)) add_lesser_part(b);
    }
    name_parts();
  }

  BodyFit result;

 private:
  Vec3 own_place(Vec3 place) const { return conjugate(result.frame.rotation) * (place - result.frame.translation); }
  int owner_above(int bone) const {
    do {
      bone = graph_[bone].parent;
    } while (bone >= 0 && owners_[bone] < 0);
    return bone < 0 ? -1 : owners_[bone];
  }
  bool carries(int bone, std::initializer_list<BranchRole> roles) const {
    for (int p = 0; p < count(branches_.pairs); ++p) {
      if (branches_.pairs[p].base == bone && contains(roles, reading_.limbs[p].role)) return true;
    }
    return false;
  }
  bool has(BranchRole role) const { return std::ranges::count(reading_.limbs, role, &SkeletonReading::Limb::role) > 0; }
  bool is_marked(int top, PartKind kind) const {
    return std::ranges::any_of(graph_.subtree(top), [&](int bone) { return graph_[bone].marked == kind; });
  }

  // `end` is left out if it is the last joint's place, or that joint only marks the end itself.
  Part& add_part(PartKind kind, Side side, const BoneChain& chain, Vec3 end) {
    Part part{.kind = kind, .side = side};
    int parent = owner_above(chain.front());
    // A loose limb may lie nearest to the head, but it grows on the chest.
    if (graph_[chain.front()].is_loose && branch_role_of(kind) != BranchRole::lesser &&
        result.parts[parent].kind == PartKind::neck)
      parent = 0;
    for (int i = 0; parent >= 0 && i < count(chains_[parent]); ++i) {
      if (graph_.is_below(chain.front(), chains_[parent][i])) part.attach = i;
    }
    for (const int bone : chain) {
      part.joints.push_back(evidence_.joints[graph_[bone].joint].id);
      part.guides.push_back(graph_[bone].place);
      owners_[bone] = count(chains_);
    }
    const BoneGraph::Bone& last = graph_[chain.back()];
    const bool marks_end = count(chain) > 1 && last.children.empty() &&
                           last.skin.area <= kEndJointArea * graph_[chain.end()[-2]].skin.area;
    if (!marks_end && distance(end, last.place) > 1e-3F * graph_.size()) part.guides.push_back(end);
    if (count(part.guides) < 2) part.guides.push_back(last.place + reading_.heading.forward * (0.02F * graph_.size()));
    chains_.push_back(chain);
    parents_.push_back(parent);
    return result.parts.emplace_back(std::move(part));
  }
  Part& add_part(PartKind kind, Side side, const BoneChain& chain) {
    return add_part(kind, side, chain, graph_[chain.back()].skin.tip);
  }

  // The neck starts past the last limb; with no limb at the chest, where the names say or the body thins.
  int neck_start(const BoneChain& path) const {
    using enum BranchRole;
    int start = 1;
    const int head = count(path) - 1;
    for (int p = 0; p < count(branches_.pairs); ++p) {
      if (reading_.limbs[p].role == lesser) continue;
      // Riggers may hang forelegs from the hips, so where a limb starts counts as well as what it hangs from.
      const Vec3 place =
          (graph_[branches_.pairs[p].tops.front()].place + graph_[branches_.pairs[p].tops.back()].place) / 2.F;
      const int beside = best_index(head, [&](int i) {
        return -distance(place, nearest_on_segment(place, graph_[path[i]].place, graph_[path[i + 1]].place));
      });
      const bool is_neck = beside >= 0 && graph_[path[beside]].hint == NameHint::neck;
      const int base = graph_[branches_.pairs[p].tops.front()].is_loose ? 0 : index_of(path, branches_.pairs[p].base);
      start = std::max({start, base + 1, is_neck ? beside : beside + 1});
    }
    if (start >= head) return graph_[path[head]].marked == PartKind::neck ? std::max(head, 1) : start;
    for (int i = start; i < head; ++i) {
      if (graph_[path[i]].hint == NameHint::neck) return i;
    }
    if (has(arm) || has(wing) || std::ranges::count(reading_.limbs, leg, &SkeletonReading::Limb::role) > 1)
      return start;
    float thickest = 0;
    for (int i = 0; i < head && has(leg); ++i) {
      if (i >= start && graph_[path[i]].skin.radius < kNeckThinning * thickest) return i;
      thickest = std::max(thickest, graph_[path[i]].skin.radius);
    }
    return head;
  }

  void add_spine_and_neck() {
    const BoneChain path = graph_.path_to(reading_.heading.head);
    const int start = neck_start(path);
    const bool has_neck = start < count(path);
    add_part(PartKind::spine, Side::centre, {path.begin(), path.begin() + start},
             has_neck ? graph_[path[start]].place : graph_[path.back()].skin.tip);
    if (has_neck) add_part(PartKind::neck, Side::centre, {path.begin() + start, path.end()});
    result.parts.back().doubtful = reading_.head_margin < kSureMargin;
  }

  BoneChain middle_chain(int top) const {
    BoneChain chain{top};
    for (;;) {
      const std::vector<int>& children = graph_[chain.back()].children;
      const auto way_on = [&](int c) {
        const BoneGraph::Bone& child = graph_[children[c]];
        return branches_.on_middle[children[c]] ? distance(graph_[chain.back()].place, child.place) + child.reach : -1;
      };
      const int next = best_index(count(children), way_on);
      if (next < 0 || way_on(next) < 0) return chain;
      chain.push_back(children[next]);
    }
  }

  // How much a branch of the middle line is the rest of the body; not at all, at 0 or below.
  float hind_end_score(int top) const {
    if (!branches_.on_middle[top] || owners_[top] >= 0 || owners_[graph_[top].parent] != 0) return 0;
    const BoneChain chain = middle_chain(top);
    const NameHint hint = common_hint(graph_, chain);
    const auto has_legs = [&](int bone) { return carries(bone, {BranchRole::leg}); };
    if (is_marked(top, PartKind::tail)) return 3;
    if (std::ranges::any_of(chain, has_legs)) return 2;
    if (hint == NameHint::tail) return 1 + graph_[top].total_area;
    const Vec3 run = own_place(graph_[chain.back()].skin.tip) - own_place(graph_[graph_[top].parent].place);
    if (own_place(graph_[chain.back()].place).z > own_place(graph_[top].place).z + 0.5F * graph_[top].reach) return 0;
    const bool ends_body = run.z < -0.3F * length(run) || (!has(BranchRole::leg) && run.y < 0);
    return ends_body && !kind_hinted(hint) && !has(BranchRole::tentacle) ? graph_[top].total_area : 0;
  }

  // A rigger may run the hierarchy backwards from the root to the hips. Those bones are a second spine.
  void add_hind_end() {
    using enum BranchRole;
    const int top = best_index(count(graph_.bones), [&](int b) { return b == 0 ? 0 : hind_end_score(b); });
    if (top == 0) return;
    const BoneChain chain = middle_chain(top);
    auto tail = chain.begin();
    for (auto bone = chain.begin(); bone != chain.end(); ++bone) {
      // Fins are on the trunk while most of the body lies behind them.
      const bool has_fins =
          carries(*bone, {fin}) && graph_[*bone].hint != NameHint::tail && graph_[*bone].total_area > 0.5F;
      if (has_fins || carries(*bone, {leg, arm, wing}) || graph_[*bone].marked == PartKind::spine) tail = bone + 1;
    }
    const bool has_tail = tail != chain.end() && graph_[*tail].total_area > 0;
    if (tail != chain.begin()) {
      add_part(PartKind::spine, Side::centre, {chain.begin(), tail},
               tail != chain.end() ? graph_[*tail].place : graph_[chain.back()].skin.tip);
    }
    if (has_tail) {
      add_part(PartKind::tail, Side::centre, {tail, chain.end()});
    } else if (const int other =
                   best_index(count(graph_.bones), [&](int b) { return b == 0 ? 0 : hind_end_score(b); })) {
      add_part(PartKind::tail, Side::centre, middle_chain(other));
    }
  }

  Side side_of(const Branches::Pair& pair, int top) const {
    if (count(pair.tops) == 1) return own_place(graph_[top].total_middle).x > 0 ? Side::left : Side::right;
    const bool lateral_is_left = dot(cross(kY, reading_.heading.forward), branches_.lateral) > 0;
    return (top == pair.tops.front()) == lateral_is_left ? Side::left : Side::right;
  }

  void add_limb(PartKind kind, Side side, int top) {
    if (kind == PartKind::fin || kind == PartKind::tentacle) {
      add_part(kind, side, graph_.longest_chain(top));
      return;
    }
    const Transform& frame = result.frame;
    const LimbJoints limb = find_limb_joints(evidence_, graph_, top, kind, {frame.translation, frame.rotation * kX});
    Part& part = add_part(kind, side, limb.chain, limb.end);
    part.ik_first = limb.ik_first;
    part.ik_bones = limb.ik_bones;
  }

  void add_limbs() {
    for (int p = 0; p < count(branches_.pairs); ++p) {
      const Branches::Pair& pair = branches_.pairs[p];
      const auto [role, next_best, margin] = reading_.limbs[p];
      for (const int top : pair.tops) {
        const Side side = side_of(pair, top);
        for (const int bone : graph_.subtree(top)) sides_[bone] = side;
        if (role != BranchRole::lesser) {
          add_limb(part_kind_of(role), side, top);
        } else if (margin < kSureMargin) {
          add_lesser_part(top);
        }
        if (margin < kSureMargin) result.parts.back().doubtful = true;
      }
    }
  }

  // A twist joint or a limbs' anchor needs no part, as long as the file's hierarchy moves it with the right one.
  bool is_carried(int b) const {
    const BoneGraph::Bone& bone = graph_[b];
    if (bone.is_loose) return false;
    if (bone.hint == NameHint::twist) return true;
    return std::ranges::any_of(graph_.subtree(b), [&](int below) { return owners_[below] >= 0; });
  }

  PartKind kind_on_head(const BoneChain& chain) const {
    const BoneGraph::Bone& first = graph_[chain.front()];
    const BoneGraph::Bone& head = graph_[reading_.heading.head];
    const Vec3 offset = own_place(first.total_middle) - own_place(head.skin.middle);
    if (!sides_.contains(chain.front())) return offset.z > 0 && offset.y < 0 ? PartKind::jaw : PartKind::digit;
    if (first.reach < 0.6F * head.skin.radius && offset.z > 0) return PartKind::eye;
    if (offset.y < 0 && offset.z > 0) return PartKind::jaw;
    return first.reach > 8 * first.skin.radius && first.skin.flatness < 0.5F ? PartKind::antenna : PartKind::ear;
  }

  PartKind lesser_kind(const BoneChain& chain) const {
    const BoneGraph::Bone& first = graph_[chain.front()];
    if (first.marked && *first.marked > PartKind::neck && branch_role_of(*first.marked) == BranchRole::lesser)
      return *first.marked;
    if (const auto named = kind_hinted(common_hint(graph_, chain))) return *named;
    const PartKind above = result.parts[owner_above(chain.front())].kind;
    const bool on_middle = branches_.on_middle[chain.front()];
    if (on_middle && has(BranchRole::tentacle) && count(chain) > 3) return PartKind::tentacle;
    if (on_middle && above == PartKind::spine && first.hint == NameHint::trunk) return PartKind::spine;
    const bool on_head = reading_.heading.head > 0 && graph_.is_below(chain.front(), reading_.heading.head);
    if (above == PartKind::neck) return kind_on_head(chain);
    if (on_head) return PartKind::digit;
    if (on_middle && has(BranchRole::fin) && first.skin.flatness > 0.5F) return PartKind::fin;
    // A piece of its own, in a hand that is otherwise one skin with its fingers.
    const bool is_held = above == PartKind::arm && first.children.empty() && first.skin.contacts.empty() &&
                         !graph_[first.parent].skin.contacts.empty();
    return is_held ? PartKind::prop : PartKind::digit;
  }

  void add_lesser_part(int top) {
    BoneChain chain = branches_.on_middle[top] ? middle_chain(top) : graph_.longest_chain(top);
    chain.erase(std::ranges::find_if(chain, [&](int bone) { return owners_[bone] >= 0; }), chain.end());
    add_part(lesser_kind(chain), sides_.contains(top) ? sides_.at(top) : Side::centre, chain);
  }

  // Parts of one kind and side are counted from the front. The first spine keeps its plain name.
  void name_parts() {
    std::vector<Part>& parts = result.parts;
    const auto front = [&](int p) {
      const float z = own_place(parts[p].guides.front()).z + own_place(graph_[chains_[p].back()].place).z;
      return std::pair(p == 0 ? kInfinity : z, -p);
    };
    for (int p = 0; p < count(parts); ++p) {
      Part& part = parts[p];
      int number = 1;
      int alike = 0;
      for (int q = 0; q < count(parts); ++q) {
        if (parts[q].kind != part.kind || parts[q].side != part.side) continue;
        ++alike;
        number += front(q) > front(p) ? 1 : 0;
      }
      std::string name = kPartNames[static_cast<int>(part.kind)];
      if (p > 0 && (alike > 1 || part.kind == PartKind::leg)) name += fmt::format("_{}", number);
      part.id = name + suffix_of(part.side);
      for (int g = 0; g < count(part.guides); ++g)
        part.labels.push_back(g + 1 < count(part.guides) ? fmt::format("{}_bone_{}", name, g + 1) : name + "_tip");
      if (parents_[p] >= 0) part.parent = parts[parents_[p]].id;
    }
  }

  const SkeletonEvidence& evidence_;
  const BoneGraph& graph_;
  const Branches& branches_;
  const SkeletonReading& reading_;
  std::vector<int> owners_;        // for each bone, its part or -1
  std::map<int, Side> sides_;      // of the bones off the middle line
  std::vector<BoneChain> chains_;  // for each part
  std::vector<int> parents_;
};

}  // namespace

BodyFit parts_of_reading(const SkeletonEvidence& evidence, const BoneGraph& graph, const Branches& branches,
                         const SkeletonReading& reading) {
  return PartCutter(evidence, graph, branches, reading).result;
}

}  // namespace pinion
