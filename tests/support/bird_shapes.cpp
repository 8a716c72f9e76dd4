#include "tests/support/bird_shapes.h"

#include "rig/common/anatomy/body.h"
#include "rig/wing/wing_edits.h"

namespace pinion::test {

Snapshot random_bird_body(Dice& dice, bool perched) {
  const Vec3 scale(dice.between(0.7F, 1.6F), dice.between(0.8F, 1.5F), dice.between(0.75F, 1.3F));
  const float rump_slope = dice.between(-0.3F, 0.3F), neck_slope = dice.between(0, 0.8F),
              taper = dice.between(-1.5F, 1.5F);
  return hawk().edited([&](Document& document, const Scene&) {
    document.setup.features.remove("wing");
    Body& body = first<Body>(document);
    const Vec3 hips = body.parts.front().guides.front(), chest = body.parts.front().guides.back();
    const auto reshaped = [&](Vec3 place) {
      const float lift = rump_slope * std::max(hips.z - place.z, 0.F) + neck_slope * std::max(place.z - chest.z, 0.F);
      return Vec3(place.x * (1 + taper * place.z), place.y + lift, place.z) * scale;
    };
    for (MeshItem& item : document.setup.meshes) {
      for (Vec3& position : item.mesh.edit().positions) position = reshaped(position);
    }
    if (perched) std::erase_if(body.parts, [](const Part& part) { return part.kind == PartKind::wing; });
    for (Part& part : body.parts) {
      const Vec3 root_move = reshaped(part.guides.front()) - part.guides.front();
      for (Vec3& guide : part.guides) guide = part.kind == PartKind::wing ? guide + root_move : reshaped(guide);
    }
  });
}

Snapshot with_feathers(const Snapshot& creature, const SettingValues& settings) {
  Notes notes;
  return creature.edited(
      [&](Document& document, const Scene& scene) { add_wings(document, scene, "", settings, notes); });
}

Snapshot bare_model(const std::string& name) {
  const TemporaryFolder folder;
  write(open_model(name), folder / "bare.obj");
  return open_file(folder / "bare.obj");
}

}  // namespace pinion::test
