#include "io/import/source_polygons.h"
#include "io/import/vetting.h"
#include "rig/common/anatomy/templates.h"
#include "rig/framework/authoring/document_edits.h"
#include "tests/fuzz/fuzz.h"

// Templates, settings, BVH and OBJ, told apart by how they start.
void parse_anything(std::string_view bytes) {
  if (bytes.starts_with('{')) return void(pinion::parse_template(bytes, "template"));
  if (bytes.starts_with('=')) return void(pinion::parse_setting(std::string(bytes.substr(1))));
  if (bytes.starts_with('H')) return void(pinion::vet("nowhere/motion.bvh", bytes));
  const pinion::Mesh mesh = pinion::obj_polygons(pinion::vet("nowhere/model.obj", bytes).changed);
  pinion::validate(mesh, "model");
  pinion::match_polygons(mesh, mesh);
}
