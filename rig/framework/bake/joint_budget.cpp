#include "rig/framework/bake/joint_budget.h"

#include "core/parallel.h"
#include "rig/framework/bake/blend_fit.h"
#include "rig/framework/bake/game_feathers.h"
#include "rig/framework/bake/restructure.h"

namespace pinion {
namespace {

constexpr int kPosesInClip = 12, kMostClips = 8;

// How each joint moves the skin, in a sample of the clips' poses.
class Motions {
 public:
  explicit Motions(const BakedScene& baked) : matrices_(baked.nodes.size()) {
    std::vector<std::optional<Mat4>> inverse_binds(baked.nodes.size());
    for (const BakedScene::Mesh& mesh : baked.meshes) {
      for (int j = 0; j < count(mesh.joints); ++j) {
        if (baked.nodes[mesh.joints[j]].feather) inverse_binds[mesh.joints[j]] = mesh.inverse_binds[j];
      }
    }
    // The bones that carry feathers may stand for them too.
    for (int n = 0; n < count(baked.nodes); ++n) {
      if (const auto& carrier = baked.nodes[n].carrier_inverse_bind) inverse_binds[baked.nodes[n].parent] = carrier;
    }
    BakedScene posed{.nodes = baked.nodes};
    const auto add_pose = [&] {
      const std::vector<Mat4> worlds = posed.worlds();
      for (int n = 0; n < count(worlds); ++n) {
        if (inverse_binds[n]) matrices_[n].push_back(worlds[n] * *inverse_binds[n]);
      }
      ++poses;
    };
    add_pose();
    for (int c = 0; c < count(baked.clips); c += 1 + count(baked.clips) / kMostClips) {
      const std::vector<BakedScene::NodeTracks>& tracks = baked.clips[c].nodes;
      for (int i = 0; i < kPosesInClip; ++i) {
        const int frame = i * (count(tracks[0].rotation.times) - 1) / (kPosesInClip - 1);
        for (int n = 0; n < count(tracks); ++n)
          posed.nodes[n].local = {tracks[n].translation.values[frame], tracks[n].rotation.values[frame],
                                  tracks[n].scale.values[frame]};
        add_pose();
      }
    }
    for (const auto& each : inverse_binds) binds.push_back(each.value_or(Mat4(1)));
  }

  bool moves_feathers(int node) const { return !matrices_[node].empty(); }
  // Four wide, as the processor's vectors are.
  Vec4 moved(const Vec3& point, int node, int pose) const {
    const Mat4& matrix = matrices_[node][pose];
    return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
  }

  int poses = 0;
  std::vector<Mat4> binds;  // inverse

 private:
  std::vector<std::vector<Mat4>> matrices_;
};

// A vertex of a feather, and where it truly is in each pose.
struct Point {
  Vec3 rest;
  std::vector<Vec4> path;

  Point(const BakedScene::Mesh& mesh, int vertex, const Motions& motions)
      : rest(mesh.deformer->mesh().positions[vertex]), path(motions.poses, Vec4(0)) {
    for (const auto& [joint, weight] : used((*mesh.deformer->weights())[vertex])) {
      for (int p = 0; p < motions.poses; ++p) path[p] += weight * motions.moved(rest, mesh.joints[joint], p);
    }
  }

  // The error that following that joint alone would make.
  Vec4 miss(const Motions& motions, int node, int pose) const { return motions.moved(rest, node, pose) - path[pose]; }

  // Of the fourth power, so that the few feathers and poses that would stray far count before the many that stray
  // little.
  [[gnu::flatten]] double cost(const Motions& motions, int node, float model_size) const {
    float sum = 0;
    for (int p = 0; p < motions.poses; ++p) {
      const Vec4 error = miss(motions, node, p) * (1 / model_size);
      sum += square(dot(error, error));
    }
    return sum;
  }
};

struct Feather {
  int mesh;
  std::vector<int> vertices;
  std::vector<double> costs;  // of following each node alone
};

// A feather's first joint, or its second, which alone shows how it flexes.
bool may_be_kept(const BakedScene& baked, int node) {
  const BakedScene::Node& own = baked.nodes[node];
  return own.carrier_inverse_bind || (own.feather && own.parent >= 0 && baked.nodes[own.parent].carrier_inverse_bind);
}

std::vector<Feather> feathers_of(const BakedScene& baked, const Motions& motions, float model_size) {
  std::map<int, Feather> by_root;
  for (int m = 0; m < count(baked.meshes); ++m) {
    const BakedScene::Mesh& mesh = baked.meshes[m];
    if (mesh.joints.empty() || !baked.nodes[mesh.joints[0]].feather) continue;
    for (int v = 0; v < count(*mesh.deformer->weights()); ++v) {
      const int joint = mesh.joints[(*mesh.deformer->weights())[v][0].joint], parent = baked.nodes[joint].parent;
      by_root.try_emplace(baked.nodes[parent].feather ? parent : joint, m).first->second.vertices.push_back(v);
    }
  }
  std::vector<Feather> feathers;
  feathers.reserve(by_root.size());
  for (auto& [root, feather] : by_root) feathers.push_back(std::move(feather));
  parallel_each(count(feathers), 4, [&](int f) {
    constexpr int kSamples = 4;
    Feather& feather = feathers[f];
    feather.costs.assign(baked.nodes.size(), 0);
    for (int i = 0; i < kSamples; ++i) {
      const Point point(baked.meshes[feather.mesh],
                        feather.vertices[i * (count(feather.vertices) - 1) / (kSamples - 1)], motions);
      for (int n = 0; n < count(baked.nodes); ++n) {
        const bool may_stay = motions.moves_feathers(n) && (!baked.nodes[n].feather || may_be_kept(baked, n));
        feather.costs[n] += may_stay ? point.cost(motions, n, model_size) : kInfinity;
      }
    }
  });
  return feathers;
}

// Greedily: each next joint is the one that takes most off the feathers' error. Each is then chosen again among the
// rest.
std::vector<bool> choose_joints(const BakedScene& baked, std::span<const Feather> feathers, int spare) {
  constexpr int kRounds = 2;
  std::vector<int> bones, chosen;
  for (int n = 0; n < count(baked.nodes); ++n) {
    if (!baked.nodes[n].feather) bones.push_back(n);
  }
  const auto best_further = [&] {
    std::vector<double> gains(baked.nodes.size(), 0);
    for (const Feather& feather : feathers) {
      double least = kInfinity;
      for (const std::vector<int>* nodes : {&bones, &chosen}) {
        for (const int n : *nodes) least = std::min(least, feather.costs[n]);
      }
      for (int n = 0; n < count(gains); ++n) gains[n] += std::max(least - feather.costs[n], 0.0);
    }
    return best_index(count(gains),
                      [&](int n) { return may_be_kept(baked, n) && !contains(chosen, n) ? gains[n] : -1; });
  };
  const int wanted = std::min(spare, count(feathers));
  for (int step = 0; step < kRounds * wanted; ++step) {
    if (step >= wanted) chosen.erase(chosen.begin());
    chosen.push_back(best_further());
  }
  std::vector<bool> kept(baked.nodes.size());
  for (int n = 0; n < count(kept); ++n) kept[n] = !baked.nodes[n].feather || contains(chosen, n);
  return kept;
}

[[gnu::flatten]] std::pair<VertexWeights, double> best_blend(const Point& point, const Motions& motions,
                                                             std::span<const int> joints) {
  const int size = count(joints);
  SharedErrors errors{};
  std::array<Vec4, kMostBlended> misses{};
  for (int p = 0; p < motions.poses; ++p) {
    for (int a = 0; a < size; ++a) {
      misses[a] = point.miss(motions, joints[a], p);
      for (int b = 0; b <= a; ++b) errors[b][a] = errors[a][b] += dot(misses[a], misses[b]);
    }
  }
  return least_error_blend(errors, joints);
}

// All of a feather blends the same joints, so that its weights change smoothly along it.
std::vector<int> joints_for(const BakedScene& baked, const Feather& feather, const Motions& motions,
                            const std::vector<bool>& kept, int influences) {
  constexpr int kTried = 10;
  std::vector<int> near, joints;
  for (int n = 0; n < count(kept); ++n) {
    if (kept[n] && motions.moves_feathers(n)) near.push_back(n);
  }
  std::ranges::sort(near, {}, [&](int n) { return feather.costs[n]; });
  near.resize(std::min(count(near), kTried));
  const Point first(baked.meshes[feather.mesh], feather.vertices.front(), motions),
      last(baked.meshes[feather.mesh], feather.vertices.back(), motions);
  while (count(joints) < std::min(influences, kMostBlended) && !near.empty()) {
    joints.push_back(0);
    const int best = best_index(count(near), [&](int i) {
      joints.back() = near[i];
      return -best_blend(first, motions, joints).second - best_blend(last, motions, joints).second;
    });
    joints.back() = near[best];
    near.erase(near.begin() + best);
  }
  return joints;
}

// How far vertices are from where they should be, over the poses.
struct Stray {
  double total = 0;
  double worst = 0;
  double samples = 0;

  void add(const Stray& more) { *this = {total + more.total, std::max(worst, more.worst), samples + more.samples}; }
};

// Sets the feather's own of the mesh's `weights`, which name nodes.
Stray reweigh(const BakedScene& baked, const Feather& feather, const Motions& motions, std::span<const int> joints,
              Weights& weights) {
  Stray stray;
  for (const int v : feather.vertices) {
    const Point point(baked.meshes[feather.mesh], v, motions);
    weights[v] = best_blend(point, motions, joints).first;
    for (int p = 0; p < motions.poses; ++p) {
      Vec4 error(0);
      for (const auto& [node, weight] : used(weights[v])) error += weight * point.miss(motions, node, p);
      stray.add({length(error), length(error), 1});
    }
  }
  return stray;
}

// A second joint that is kept without its first takes that one's place.
void hang_from_kept(BakedScene& baked, const std::vector<bool>& kept) {
  std::vector<int> orphans;
  for (int n = 0; n < count(kept); ++n) {
    if (kept[n] && baked.nodes[n].parent >= 0 && !kept[baked.nodes[n].parent]) orphans.push_back(n);
  }
  change_poses(baked, [&](int, int, std::vector<Transform>& locals) {
    for (const int n : orphans) locals[n] = followed_by(locals[n], locals[baked.nodes[n].parent]);
  });
  for (const int n : orphans) baked.nodes[n].parent = baked.nodes[baked.nodes[n].parent].parent;
}

void drop_nodes(BakedScene& baked, const std::vector<bool>& kept) {
  std::vector<int> places;
  places.reserve(kept.size());
  for (int next = 0; const bool stays : kept) places.push_back(stays ? next++ : -1);
  const auto drop = [&](auto& items) { std::erase_if(items, [&, n = 0](const auto&) mutable { return !kept[n++]; }); };
  drop(baked.nodes);
  for (BakedScene::Clip& clip : baked.clips) drop(clip.nodes);
  for (BakedScene::Node& node : baked.nodes) node.parent = node.parent < 0 ? -1 : places[node.parent];
  for (BakedScene::Mesh& mesh : baked.meshes) {
    mesh.node = places[mesh.node];
    for (int& joint : mesh.joints) joint = places[joint];
  }
}

// `weights` name nodes; the mesh gets a list of just those.
void rebind(BakedScene::Mesh& mesh, Weights weights, const Motions& motions) {
  mesh.joints.clear();
  mesh.inverse_binds.clear();
  for (VertexWeights& vertex : weights) {
    WeightSum sum;
    for (const auto& [node, weight] : used(vertex)) {
      if (!contains(mesh.joints, node)) {
        mesh.joints.push_back(node);
        mesh.inverse_binds.push_back(motions.binds[node]);
      }
      sum.add(index_of(mesh.joints, node), weight);
    }
    vertex = sum.take();
  }
  mesh.deformer = std::make_shared<Deformer>(mesh.deformer->mesh(), std::move(weights), mesh.deformer->morphs());
}

}  // namespace

int joints_without_feathers(const BakedScene& baked) {
  const auto is_needed = [](const BakedScene::Node& node) { return node.joint && !node.feather; };
  return static_cast<int>(std::ranges::count_if(baked.nodes, is_needed));
}

void fit_joint_budget(BakedScene& baked, int joints, int influences, float model_size, Notes& notes) {
  const auto all = static_cast<int>(std::ranges::count(baked.nodes, true, &BakedScene::Node::joint));
  const int needed = joints_without_feathers(baked);
  if (joints < needed)
    throw Error(
        "export.max_joints is {}, but the skeleton has {} joints without its wing feathers; a coat needs none with "
        "coat.export=weights",
        joints, needed);
  if (all <= joints) return;
  const Motions motions(baked);
  const std::vector<Feather> feathers = feathers_of(baked, motions, model_size);
  const std::vector<bool> kept = choose_joints(baked, feathers, joints - needed);

  std::map<int, Weights> weights;
  for (const Feather& feather : feathers)
    weights.try_emplace(feather.mesh, baked.meshes[feather.mesh].deformer->weights()->size());
  std::vector<Stray> strays(feathers.size());
  parallel_each(count(feathers), 4, [&](int f) {
    const std::vector<int> blended = joints_for(baked, feathers[f], motions, kept, influences);
    strays[f] = reweigh(baked, feathers[f], motions, blended, weights.at(feathers[f].mesh));
  });
  Stray stray;
  for (const Stray& each : strays) stray.add(each);
  std::vector<BakedScene::Mesh*> merged;
  for (auto& [m, own] : weights) rebind(*merged.emplace_back(&baked.meshes[m]), std::move(own), motions);
  make_game_feathers(merged);
  hang_from_kept(baked, kept);
  drop_nodes(baked, kept);
  notes.push_back(
      fmt::format("{} feathers share {} fan joints; they stray by {:.2f}% of the model's size on average and {:.1f}% "
                  "at most, and may cross",
                  count(feathers), std::ranges::count(baked.nodes, true, &BakedScene::Node::feather),
                  100 * stray.total / stray.samples / model_size, 100 * stray.worst / model_size));
}

}  // namespace pinion
