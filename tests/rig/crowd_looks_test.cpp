#include <set>

#include "rig/common/instances/bake_members.h"
#include "rig/crowd/builds.h"
#include "rig/crowd/crowd_edits.h"
#include "rig/crowd/oklab.h"
#include "rig/crowd/unwrap.h"
#include "rig/examples/loft.h"
#include "tests/support/crowd_measures.h"
#include "tests/support/testing.h"

namespace {

Oklch exported_colour_at(const InstanceSet& instances, int member, Vec3 place) {
  return Oklch::of(colour_near(instances.prototype_of(member).baked, member_at_rest(instances, member), place));
}

bool is_natural_skin(Oklch tone) { return tone.hue > 25 && tone.hue < 80 && tone.chroma < 0.12F; }

std::vector<std::string> regions_with(const Snapshot& crowd, RegionRole role) {
  std::vector<std::string> names;
  for (const ColourRegion& region : instances_in(crowd).variants_of(0).regions) {
    if (region.role == role) names.push_back(region.name);
  }
  return names;
}

constexpr Vec3 kCheek{0.03F, 1.62F, 0.2F};
constexpr Vec3 kBreast{0.08F, 1.32F, 0.3F};
constexpr Vec3 kThigh{0.1F, 0.7F, 0.2F};

}  // namespace

TEST_CASE("The regions of one picture are found, and each varies as its kind does", "[crowds]") {
  const Snapshot crowd = crowd_of(painted_man(), {{"crowd.count", 12.0}});
  const InstanceSet& instances = instances_in(crowd);
  CHECK(regions_with(crowd, RegionRole::skin) == Texts{"skin"});
  CHECK(regions_with(crowd, RegionRole::hair) == Texts{"hair"});
  CHECK(contains(regions_with(crowd, RegionRole::cloth), "top"));
  CHECK(contains(regions_with(crowd, RegionRole::cloth), "legwear"));
  std::set<int> complexions;
  std::set<int> top_hues;
  for (int m = 0; m < 12; ++m) {
    const Oklch skin = exported_colour_at(instances, m, kCheek);
    CHECK(is_natural_skin(skin));
    complexions.insert(static_cast<int>(10 * skin.lightness));
    top_hues.insert(static_cast<int>(std::floor(exported_colour_at(instances, m, kBreast).hue / 45)));
  }
  CHECK(count(complexions) >= 3);
  CHECK(count(top_hues) >= 4);
}

TEST_CASE("With no variety a member has its character's colours, and no tint makes skin unnatural", "[crowds]") {
  Snapshot crowd = crowd_of(painted_man(), {{"crowd.count", 8.0}, {"crowd.variety", 0.0}});
  const BakedScene& base = instances_in(crowd).prototype_of(0).baked;
  const BakedScene member = member_at_rest(instances_in(crowd), 0);
  for (const Vec3 place : {kCheek, kBreast, kThigh})
    CHECK(colour_difference(colour_near(base, member, place), colour_near(base, base, place)) < 0.01F);
  perform(crowd, "set_colours", {"material=painted", "tint=0.6"});
  for (int m = 0; m < 8; ++m) CHECK(is_natural_skin(exported_colour_at(instances_in(crowd), m, kCheek)));
}

TEST_CASE("The artist corrects regions, and that is saved", "[crowds]") {
  Snapshot crowd = crowd_of(painted_man(), {{"crowd.count", 2.0}});
  const Vec3 before =
      colour_near(instances_in(crowd).prototype_of(0).baked, instances_in(crowd).prototype_of(0).baked, kThigh);
  perform(crowd, "set_colour_region", {"region=legwear", "role=fixed"});
  perform(crowd, "set_colour_region", {"region=top", "palette=0,0,1", "marks=none"});
  perform(crowd, "paint_colour_region", {"region=badge", "place=0.08,1.32,0.12", "radius=0.07"});
  perform(crowd, "set_colour_region", {"region=badge", "palette=1,0,0"});
  const TemporaryFolder folder;
  write(crowd, folder / "crowd.pinion");
  const Snapshot reopened = open_file(folder / "crowd.pinion");
  CHECK(reopened.document == crowd.document);
  const auto shown = [&](Vec3 place) { return exported_colour_at(instances_in(reopened), 1, place).linear(); };
  CHECK(colour_difference(shown(kThigh), before) < 0.01F);
  CHECK(colour_difference(shown(kBreast), kX) < 0.03F);
  CHECK(colour_difference(shown(kBreast * Vec3(-1, 1, 1)), kZ) < 0.03F);
  CHECK_THROWS_WITH(perform(crowd, "set_colour_region", {"region=cape"}), Contains("no colour region 'cape'"));
}

TEST_CASE("Generated UVs give every polygon a place of its own", "[crowds]") {
  Mesh mesh = ball(Vec3(0), 1);
  append_mesh(mesh, ball(Vec3(0.5F), GENERATE(0.1F, 3.F)));
  unwrap_by_axes(mesh);
  const SplitMesh split = split_at_seams(mesh);
  Dice dice(1);
  int covered = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Vec3 place(dice.between(0, 1), dice.between(0, 1), 0);
    const auto layers = std::ranges::count_if(split.triangles, [&](const Triangle& triangle) {
      const auto side = [&](int k) {
        const Vec3 from(split.uvs[triangle[k]], 0);
        return cross(Vec3(split.uvs[triangle[(k + 1) % 3]], 0) - from, place - from).z > 0;
      };
      return side(0) == side(1) && side(1) == side(2);
    });
    REQUIRE(layers <= 1);
    covered += static_cast<int>(layers);
  }
  CHECK(covered > 90);
}

TEST_CASE("Builds differ at a glance, and can be chosen", "[crowds]") {
  Snapshot crowd = crowd_of(man(), {});
  std::map<std::string, Vec3> sums;  // of height, the waist's depth, and how far ahead the crown is
  for (int m = 0; m < 24; ++m) {
    const std::vector<Vec3> shape = member_shape(instances_in(crowd), m);
    const Vec3 crown = std::ranges::max(shape, {}, [](Vec3 point) { return point.y; });
    Box waist;
    for (const Vec3 point : shape) {
      if (std::abs(point.y / crown.y - 0.62F) < 0.03F && std::abs(point.x) < 0.1F) waist.add(point);
    }
    sums.try_emplace(kBuilds.at(instances_in(crowd).members[m].build).name, 0).first->second +=
        Vec3(crown.y, waist.extent().z, crown.z) / 4.F;
  }
  REQUIRE(count(sums) == 6);
  CHECK(sums["tall"].x > 1.12F * sums["stocky"].x);
  CHECK(sums["heavy"].y > 1.4F * sums["slight"].y);
  CHECK(sums["stocky"].y > 1.1F * sums["slight"].y);
  CHECK(sums["stooped"].z > sums["average"].z + 0.08F);

  perform(crowd, "set_member", {"member=1", "build=stooped"});
  CHECK(instances_in(crowd).members[0].age > 0.75F);
  CHECK_THROWS_WITH(perform(crowd, "set_member", {"member=1", "build=huge"}), Contains("no build 'huge'"));
}

TEST_CASE("A released project keeps its members", "[crowds][files]") {
  const Snapshot project = open_file(sample_path("version_2.pinion"));
  const InstanceSet& instances = instances_in(project);
  const Variants& variants = instances.variants_of(0);
  CHECK(variants.regions.empty());
  const auto girth = find_by_name(variants.traits, "leg_girth") - variants.traits.data();
  // Of each member's size and leg_girth, before there were builds.
  const std::array<Vec2, 3> then{{{-0.0675623F, 0.1734685F}, {0.0274439F, -0.1837811F}, {0.0112317F, 0.078495F}}};
  for (int m = 0; m < 3; ++m)
    CHECK(distance(Vec2(instances.members[m].values[0], instances.members[m].values[girth]), then[m]) < 1e-5F);
}

TEST_CASE("Real characters have the regions that an artist would name", "[crowds][models]") {
  SKIP_WITHOUT_MODELS();
  const auto [model, wanted] = GENERATE(table<std::string, Texts>(
      {{"creatures/sintel.glb", {"skin", "hair", "irises", "top", "legwear", "shoes", "gloves"}},
       {"zoo/witch.glb", {"skin", "hair", "hat", "top", "legwear", "shoes", "trim"}},
       {"zoo/man.fbx", {"skin", "hair", "top", "legwear"}},
       {"zoo/husky.glb", {"coat", "marking", "details"}},
       {"creatures/fox.glb", {"coat", "marking"}},
       {"creatures/wasp.fbx", {"coat", "marking", "wings"}}}));
  CAPTURE(model);
  const Snapshot crowd = crowd_of(open_model(model), {{"crowd.count", 1.0}});
  for (const std::string& name : wanted) {
    CAPTURE(name);
    CHECK(find_by_name(instances_in(crowd).variants_of(0).regions, name) != nullptr);
  }
}
