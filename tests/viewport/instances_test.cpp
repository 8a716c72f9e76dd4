#include "tests/support/crowd_measures.h"
#include "tests/support/testing.h"
#include "viewport/offscreen.h"

TEST_CASE("Members are drawn as their export is, culled, and coarser from afar", "[viewport]") {
  const Snapshot crowd = crowd_of(man(), {{"crowd.count", 12.0}});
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
    differing += std::abs(drawn.rgba[i] - wanted.rgba[i]) > 24 ? 1 : 0;
    on_members += drawn.rgba[i] != drawn.rgba[0] ? 1 : 0;
  }
  CHECK(on_members > 3000);
  CHECK(differing < on_members / 10);
  CHECK(near.members < 12);

  picture(crowd, corner, 40);
  CHECK(renderer.drawn().members == 12);
  CHECK(renderer.drawn().triangles / 12 < near.triangles / near.members / 3);
}
