#include "tests/support/skin_measures.h"

#include "core/mesh/topology.h"
#include "core/shape/pieces.h"
#include "rig/common/motion/retarget.h"

namespace pinion::test {

float most_shared(const Skin& skin, const Id& first, const Id& second) {
  float most = 0;
  for (const VertexWeights& weights : *skin.weights) {
    most = std::max(most, std::min(weight_of(weights, index_of(skin.joints, first)),
                                   weight_of(weights, index_of(skin.joints, second))));
  }
  return most;
}

Snapshot with_run(const Snapshot& character) {
  const Document run = open_model("motion/run.fbx").document;
  return character.edited([&](Document& document, const Scene& scene) { retarget(document, scene, "", run, "run"); });
}

float growth_in_run(const Snapshot& character) {
  const Snapshot running = with_run(character);
  const TriangleMesh rest = surface_of(running);
  const int first = count(rest.positions) - count(running.scene->meshes.back().mesh->positions);
  float most = 0;
  for (int step = 0; step < 12; ++step) {
    const std::vector<Vec3> posed =
        surface_of(running, {"run", -1, running.document.clips[0].seconds * step / 12}).positions;
    for (const Triangle& triangle : rest.triangles) {
      for (int k = 0; k < 3 && triangle[0] >= first; ++k) {
        const int a = triangle[k];
        const int b = triangle[(k + 1) % 3];
        most = std::max(most, distance(posed[a], posed[b]) - distance(rest.positions[a], rest.positions[b]));
      }
    }
  }
  return most / character.scene->size();
}

int loose_groups(const TriangleMesh& surface, float reach) {
  const std::vector<SurfacePiece> pieces = find_pieces(weld(surface.positions, surface.triangles).mesh).pieces;
  Groups groups(count(pieces));
  for (int a = 0; a < count(pieces); ++a) {
    for (int b = 0; b < a; ++b) {
      const Vec3 gap = glm::max(pieces[a].box.low - pieces[b].box.high, pieces[b].box.low - pieces[a].box.high);
      if (length(glm::max(gap, Vec3(0))) < reach) groups.join(a, b);
    }
  }
  return label_count(groups.labels());
}

}  // namespace pinion::test
