#include "rig/cloth/cloth_shapes.h"

#include "core/parallel.h"

namespace pinion {
namespace {

// Blendshapes come before skinning, so they are in the mesh's own space, though their error is in the world.
struct ShapeFit {
  const std::vector<std::vector<Vec3>>& world;
  const Surroundings& around;
  std::vector<std::vector<Vec3>> own;

  std::vector<Vec3> between(int first, int last, int frame) const {
    const std::vector<Mat4> matrices = around.sheet_matrices(frame);
    std::vector<Vec3> places(matrices.size());
    const float fraction = static_cast<float>(frame - first) / static_cast<float>(last - first);
    for (int v = 0; v < count(places); ++v)
      places[v] = transform_point(matrices[v], mix(own[first][v], own[last][v], fraction));
    return places;
  }

  float miss(int first, int last, int frame) const {
    float worst = 0;
    for (int v = 0; const Vec3 place : between(first, last, frame))
      worst = std::max(worst, distance(place, world[frame][v++]));
    return worst;
  }

  // The farthest frame up to which one fade will do.
  int reach(int first, float error) const {
    constexpr int kLongestFade = 32;
    int last = first + 1;
    for (; last + 1 < std::min(count(own), first + kLongestFade); ++last) {
      for (int frame = last; frame > first; --frame) {
        if (miss(first, last + 1, frame) > error) return last;
      }
    }
    return last;
  }
};

}  // namespace

void turn_into_shapes(SimulatedCloth& cloth, const Scene& scene, const Surroundings& around, float error) {
  ShapeFit fit{cloth.frames, around, cloth.frames};
  parallel_each(count(fit.own), 1, [&](int frame) {
    const std::vector<Mat4> matrices = around.sheet_matrices(frame);
    for (int v = 0; v < count(matrices); ++v)
      fit.own[frame][v] = transform_point(inverse_affine(matrices[v]), fit.own[frame][v]);
  });
  const Deformer& modelled = *scene.rig().meshes[around.sheet()].deformer;
  cloth.item = scene.meshes[around.sheet()];
  Mesh& mesh = cloth.item.mesh.edit();
  mesh.positions = fit.own[0];
  mesh.corner_normals.clear();
  cloth.triangles = vertex_triangles(modelled.mesh());
  cloth.item.materials.resize(modelled.split().slot_count());
  for (Material& material : cloth.item.materials) material.two_sided = true;
  cloth.shape_seconds = {0};
  std::vector<Shared<Morph>> morphs = modelled.morphs();
  for (int first = 0, last = 0; first + 1 < count(fit.own); first = last) {
    last = fit.reach(first, error);
    for (int frame = first + 1; frame < last; ++frame) {
      cloth.error = std::max(cloth.error, fit.miss(first, last, frame));
      cloth.frames[frame] = fit.between(first, last, frame);
    }
    cloth.shape_seconds.push_back(static_cast<float>(last) / cloth.frames_per_second);
    morphs.emplace_back(Morph{target_between(fit.own[0], fit.own[last])});
    cloth.item.morphs.push_back({fmt::format("cloth_{:04}", last), morphs.back()});
  }
  cloth.deformer = std::make_shared<Deformer>(cloth.item.mesh, modelled.weights(), std::move(morphs), modelled.split());
}

}  // namespace pinion
