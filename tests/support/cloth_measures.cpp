#include "tests/support/cloth_measures.h"

#include "rig/cloth/cloth_edits.h"
#include "rig/stage/stage_edits.h"

namespace pinion::test {

Snapshot cloth_among(const Mesh& cloth, const std::vector<Mesh>& others, const SettingValues& settings) {
  Document document = document_of(cloth);
  for (const Mesh& other : others) add_prop(document, document_of(other), Vec3(0));
  add_cloth(document, "mesh");
  first<Cloth>(document).settings = settings;
  return {document};
}

float largest_stretch(const Snapshot& snapshot) {
  const Mesh& rest = *snapshot.document.setup.meshes.at(0).mesh;
  float most = 0;
  for (const std::vector<Vec3>& frame : snapshot.scene->products.all<SimulatedCloth>().at(0)->frames) {
    for (int p = 0; p < rest.polygon_count(); ++p) {
      for (int before = rest.polygon(p).back(); const int v : rest.polygon(p)) {
        most =
            std::max(most, distance(frame[v], frame[before]) / distance(rest.positions[v], rest.positions[before]) - 1);
        before = v;
      }
    }
  }
  return most;
}

}  // namespace pinion::test
