#include "rig/examples/posed_template.h"

#include "rig/build/build.h"
#include "rig/common/anatomy/templates.h"
#include "rig/skin/bind.h"

namespace pinion {

Document posed_template(const std::string& shape, std::vector<MeshItem> meshes,
                        const std::map<Id, std::vector<Vec3>>& guides) {
  Module body{.id = "body", .kind = "body", .name = meshes[0].name};
  for (const BodyTemplate::Piece& piece : find_template(shape).pieces) {
    if (!guides.contains(piece.part.id)) continue;
    Part& part = body.parts.emplace_back(piece.part);
    part.guides = guides.at(part.id);
    part.labels.erase(part.labels.begin() + count(part.guides) - 1, part.labels.end() - 1);
    if (part.side == Side::left) body.parts.push_back(mirrored_part(part, {}));
  }
  Document document;
  document.setup.nodes = std::vector<Node>{{"place", "place"}};
  for (MeshItem& mesh : meshes) mesh.carrier = "place", body.meshes.push_back(mesh.id);
  document.setup.meshes = std::move(meshes);
  const auto unrigged = build(document);
  document.setup.modules = {body};
  std::erase_if(document.setup.modules[0].parts, [](const Part& part) { return part.kind == PartKind::wing; });
  bind_body(document, *unrigged, body.id);
  document.setup.modules = {body};
  return document;
}

}  // namespace pinion
