#pragma once

#include "rig/build/scene.h"
#include "rig/coat/coat.h"
#include "viewport/camera.h"
#include "viewport/lines.h"

namespace pinion {

enum class Shading { shaded, wireframe, xray, weights };

// Everything that one picture shows.
struct Picture {
  struct Item {
    const MeshItem* mesh;
    std::shared_ptr<const Deformer> deformer;
    const DeformedMesh* deformed;
    Vec4 highlight{0};
    int weight_joint = -1;  // of the mesh's skin, for weight shading
  };

  struct PlacedCoat {
    const Coat* coat;
    std::vector<Placement> placed;
  };

  Camera camera;
  float pixel_ratio = 1;
  Vec3 background{0.2F, 0.215F, 0.24F};
  Shading shading = Shading::shaded;
  std::vector<Item> items;
  std::vector<PlacedCoat> coats;  // drawn as instances
  std::vector<ReferenceImage> references;
  std::vector<Line> lines;      // hidden by meshes in front of them
  std::vector<Line> top_lines;  // never hidden

  // Those that the document does not hide.
  void add_coats(const Document& document, const Scene& scene, const Playback& playback, float seconds,
                 const Pose& pose, std::span<const DeformedMesh> meshes) {
    for (const auto& coat : scene.coats) {
      if (!contains(document.hidden, coat->control()))
        place_coat(*coat, scene, playback, seconds, pose, meshes, coats.emplace_back(coat.get()).placed);
    }
  }
  void add_mesh(const Scene& scene, int mesh, const DeformedMesh& deformed) {
    items.push_back({&scene.meshes[mesh], scene.rig().meshes[mesh].deformer, &deformed});
  }
};

// Draws into the current framebuffer with OpenGL 3.3. Its context must be current whenever it is used or destroyed.
class Renderer {
 public:
  using GlFunction = void (*)();
  explicit Renderer(GlFunction (*find_function)(const char*));
  ~Renderer();
  void draw(const Picture& picture);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace pinion
