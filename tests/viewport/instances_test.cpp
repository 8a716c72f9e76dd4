#include "rig/common/instances/bake_members.h"
#include "rig/crowd/crowd_edits.h"
#include "tests/support/crowd_measures.h"
#include "tests/support/testing.h"
#include "viewport/expression_fit.h"
#include "viewport/offscreen.h"

TEST_CASE("Members are drawn as their export is, culled, and coarser from afar", "[viewport]") {
  const Snapshot crowd = crowd_of(GENERATE(true, false) ? man() : painted_man(), {{"crowd.count", 12.0}});
  const TemporaryFolder folder;
  write(crowd, folder / "crowd.glb");
  const Snapshot exported = open_file(folder / "crowd.glb");
  OffscreenRenderer renderer;
  const auto picture = [&](const Snapshot& snapshot, Vec3 middle, float reach) {
    return render_pose(renderer, snapshot.document, *snapshot.scene,
                       playback_at(snapshot.document, *snapshot.scene, {"crowd"}), 1,
                       std::array{middle - reach, middle + reach}, 320, 240);
  };
  const Vec3 corner = member_ball(instances_in(crowd), 0, 1).first;
  const Pixels wanted = picture(exported, corner, 0.7F), drawn = picture(crowd, corner, 0.7F);
  const MemberCounts near = renderer.drawn();
  int differing = 0, on_members = 0;
  for (int i = 0; i < count(drawn.rgba); i += 4) {
    const auto differs = [&](int channel) { return std::abs(drawn.rgba[i + channel] - wanted.rgba[i + channel]) > 24; };
    differing += differs(0) || differs(1) || differs(2) ? 1 : 0;
    on_members += drawn.rgba[i] != drawn.rgba[0] ? 1 : 0;
  }
  CHECK(on_members > 3000);
  CHECK(differing < on_members / 10);
  CHECK(near.members < 12);

  picture(crowd, corner, 40);
  CHECK(renderer.drawn().members == 12);
  CHECK(renderer.drawn().triangles / 12 < near.triangles / near.members / 3);
}

TEST_CASE("An expression is fitted to a member in the viewport as it is on export", "[viewport]") {
  const Snapshot crowd = crowd_of(sausage(), {{"crowd.count", 1.0}}).edited([](Document& document, const Scene& scene) {
    set_member_value(document, scene, "crowd", 1, "size", 0);
    for (const char* trait : {"hip_width", "chest_width"}) set_member_value(document, scene, "crowd", 1, trait, 0.6F);
  });
  const Variants& variants = instances_in(crowd).variants_of(0);
  const Member& member = instances_in(crowd).members[0];
  const Palette unmoved{.matrices = std::vector(variants.prototype->joints_of(0).size(), Mat4(1))};
  const std::vector<float> expression(variants.prototype->baked.meshes[0].target_weights.size(), 0.8F);
  DeformedMesh exported;
  member_at_rest(instances_in(crowd), 0).meshes[0].deformer->deform(unmoved, expression, exported);

  std::vector<float> shares = expression;
  append(shares, member.values);
  DeformedMesh drawn;
  variants.levels[0][0].deformer->deform(unmoved, shares, drawn);
  CHECK(largest_gap(drawn.positions, exported.positions) > 0.01F);
  ExpressionFit().apply(variants, member, 0, expression, drawn.positions);
  CHECK(largest_gap(drawn.positions, exported.positions) < 1e-4F);
}
