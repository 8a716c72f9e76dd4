#include "rig/framework/bake/targets.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

// A target's share from `from` to `to`, as a further target's share from 0 to 1.
struct Excess {
  int target;
  float from;
  float to;
};

std::vector<Excess> excesses_of(const BakedScene& baked, int index, float visible) {
  const BakedScene::Mesh& mesh = baked.meshes[index];
  std::vector<Excess> excesses;
  for (int t = 0; t < count(mesh.target_weights); ++t) {
    float low = mesh.target_weights[t], high = low, reach = 0;
    for (const BakedScene::Clip& clip : baked.clips) {
      for (const std::vector<float>& shares : clip.meshes[index].values) {
        low = std::min(low, shares[t]);
        high = std::max(high, shares[t]);
      }
    }
    for (const Vec3 offset : mesh.deformer->target(t).offsets) reach = std::max(reach, length(offset));
    if (-low * reach > visible) excesses.push_back({t, 0, low});
    if ((high - 1) * reach > visible) excesses.push_back({t, 1, high});
  }
  return excesses;
}

}  // namespace

void keep_weights_in_range(BakedScene& baked, float model_size, Notes& notes) {
  for (int m = 0; m < count(baked.meshes); ++m) {
    BakedScene::Mesh& mesh = baked.meshes[m];
    const std::vector<Excess> excesses = excesses_of(baked, m, 1e-5F * model_size);
    if (excesses.empty()) continue;
    std::vector<Shared<Morph>> morphs = mesh.deformer->morphs();
    UniqueNames names;
    for (const std::string& name : mesh.target_names) names.claim(name);
    for (const auto& [target, from, to] : excesses) {
      MorphTarget further = mesh.deformer->target(target);
      further.full_weight = 1;
      for (Vec3& offset : further.offsets) offset *= to - from;
      morphs.emplace_back(Morph{std::move(further)});
      mesh.target_names.push_back(names.claim(mesh.target_names[target] + (to < from ? "_below" : "_beyond")));
    }
    const auto share_out = [&](std::vector<float>& shares) {
      for (const auto& [target, from, to] : excesses) {
        shares.push_back(saturate((shares[target] - from) / (to - from)));
        if (shares.back() > 0) shares[target] = from;
      }
    };
    share_out(mesh.target_weights);
    for (BakedScene::Clip& clip : baked.clips) std::ranges::for_each(clip.meshes[m].values, share_out);
    mesh.deformer =
        std::make_shared<Deformer>(mesh.deformer->mesh(), mesh.deformer->weights(), morphs, mesh.deformer->split());
    notes.push_back(
        fmt::format("blendshapes of '{}' go past 0 or 1, where some readers stop; shapes such as '{}' hold the rest",
                    mesh.name, mesh.target_names.back()));
  }
}

}  // namespace pinion
