#include <numeric>
#include <set>

#include "core/image.h"
#include "core/mesh/simplify.h"
#include "core/mesh/surface_query.h"
#include "rig/common/instances/bake_members.h"
#include "rig/common/terrain/terrain.h"
#include "rig/crowd/crowd_edits.h"
#include "rig/examples/examples.h"
#include "rig/examples/loft.h"
#include "rig/examples/people.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/gait/gait_edits.h"
#include "tests/support/crowd_measures.h"
#include "tests/support/testing.h"
#include "tests/support/walk_measures.h"

namespace {

const Snapshot& two_dozen() {
  static const Snapshot made = crowd_of(man(), {});
  return made;
}

Snapshot with_setting(const Snapshot& crowd, const std::string& key, const SettingValue& value) {
  return crowd.edited([&](Document& document, const Scene&) { set_setting(document, key, value); });
}

std::vector<float> values_of(const Snapshot& crowd, const std::string& trait) {
  const InstanceSet& instances = instances_in(crowd);
  std::vector<float> values(instances.members.size());
  for (int m = 0; m < count(values); ++m)
    values[m] = instances.members[m].values.at(find_by_name(instances.variants_of(m).traits, trait) -
                                               instances.variants_of(m).traits.data());
  return values;
}

float average(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.F) / static_cast<float>(count(values));
}
float covariance(const std::vector<float>& a, const std::vector<float>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.F) / static_cast<float>(count(a)) -
         average(a) * average(b);
}
float correlation(const std::vector<float>& a, const std::vector<float>& b) {
  return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
}

Vec3 member_joint(const InstanceSet& instances, int member, const Id& joint, float seconds) {
  MemberPose pose;
  pose_member(instances, member, seconds, pose);
  return origin_of(pose.world[instances.prototype_of(member).node(joint)]);
}

}  // namespace

TEST_CASE("Members differ, stay symmetric and stand on the floor", "[crowds]") {
  const Snapshot crowd = with_setting(two_dozen(), "crowd.seed", static_cast<double>(GENERATE(1, 2, 3)));
  const std::vector<float> distances = pair_distances(instances_in(crowd));
  CHECK(distances.front() > 0.002F);
  CHECK(distances.front() > 0.3F * distances[distances.size() / 2]);
  for (int m = 0; m < 24; m += 4) {
    const Box box = bounds_of(member_shape(instances_in(crowd), m));
    CHECK(box.low.y == Approx(0).margin(0.004));
    CHECK(box.centre().x == Approx(0).margin(0.002));
  }
}

TEST_CASE("Changing the count or one member leaves the others as they were", "[crowds]") {
  const std::vector<Member>& before = instances_in(two_dozen()).members;
  const Snapshot more = with_setting(two_dozen(), "crowd.count", 60.0);
  CHECK(std::ranges::equal(std::span(instances_in(more).members).first(24), before));

  const Snapshot edited = two_dozen().edited([](Document& document, const Scene& scene) {
    set_member_value(document, scene, "crowd", 3, "leg_length", 0.3F);
    ++individual_numbered(document, "crowd", 3).roll;
    CHECK(duplicate_member(document, "crowd", 3) == 25);
    individual_numbered(document, "crowd", 7).removed = true;
  });
  const InstanceSet& after = instances_in(edited);
  for (int m = 0; m < 24; ++m) CHECK((after.members[m] == before[m]) == (m != 2));
  CHECK(values_of(edited, "leg_length")[2] == 0.3F);
  CHECK(values_of(edited, "arm_length")[2] != values_of(two_dozen(), "arm_length")[2]);
  CHECK(after.members[24].values == after.members[2].values);
  CHECK(after.left_out[6]);
}

TEST_CASE("Values keep to their bounds, distribution, correlations and types", "[crowds]") {
  Notes notes;
  const Document child = make_person(Person::child);
  const Snapshot crowd =
      with_setting(two_dozen(), "crowd.count", 3000.0).edited([&](Document& document, const Scene& scene) {
        set_bounds(document, scene, "crowd", "", "arm_length", {0.1F, 0.2F});
        set_bounds(document, scene, "crowd", "", "chin", {0.5F, 0.5F});
        set_type(document, "crowd", "adult", 3, nullptr, notes);
        set_type(document, "crowd", "child", 1, &child, notes);
        set_bounds(document, scene, "crowd", "child", "head_size", {0.2F, 0.3F});
      });
  const std::vector<float> arms = values_of(crowd, "arm_length"), heads = values_of(crowd, "head_size");
  CHECK((std::ranges::min(arms) >= 0.1F && std::ranges::max(arms) <= 0.2F));
  CHECK(std::sqrt(covariance(arms, arms)) == Approx(0.1 / std::sqrt(12)).epsilon(0.1));
  CHECK(std::ranges::count(values_of(crowd, "chin"), 0.5F) == 3000);
  CHECK(correlation(values_of(crowd, "leg_girth"), values_of(crowd, "waist_width")) > 0.45F);
  const std::vector<Member>& members = instances_in(crowd).members;
  CHECK(static_cast<double>(std::ranges::count(members, 1, &Member::type)) == Approx(750).margin(80));
  for (int m = 0; m < 3000; ++m) REQUIRE((heads[m] >= 0.2F) == (members[m].type == 1));
  CHECK(bounds_of(member_shape(instances_in(crowd), std::ranges::find(members, 1, &Member::type)->number - 1)).high.y <
        1.55F);

  const std::vector<float> gathered =
      values_of(with_setting(crowd, "crowd.distribution", std::string("normal")), "arm_length");
  CHECK(std::sqrt(covariance(gathered, gathered)) == Approx(0.02).epsilon(0.1));
}

TEST_CASE("A crowd learns from example members and from meshes", "[crowds]") {
  Snapshot crowd = with_setting(two_dozen(), "crowd.count", 2000.0);
  SECTION("members") {
    crowd.apply([](Document& document, const Scene& scene) {
      for (const int n : {1, 2, 3}) {
        set_member_value(document, scene, "crowd", n, "arm_length", 0.1F * static_cast<float>(n));
        set_member_value(document, scene, "crowd", n, "ears", -0.2F * static_cast<float>(n));
      }
    });
    crowd.apply(
        [](Document& document, const Scene& scene) { learn_from_members(document, scene, "crowd", {1, 2, 3}); });
    const std::vector<float> arms = values_of(crowd, "arm_length");
    CHECK(average(arms) == Approx(0.2).margin(0.01));
    CHECK(std::sqrt(covariance(arms, arms)) == Approx(0.1).epsilon(0.15));
    CHECK(correlation(arms, values_of(crowd, "ears")) < -0.99F);
  }
  SECTION("meshes") {
    Mesh taller = *man().document.setup.meshes[0].mesh;
    transform_mesh(taller, to_matrix({.scale = {1, 1.2F, 1}}));
    crowd.apply([&](Document& document, const Scene& scene) {
      learn_from_models(document, scene, "crowd", {{"tall.obj", document_of(taller)}});
    });
    CHECK(average(values_of(crowd, "example_1")) == Approx(0.5).margin(0.06));
    crowd.apply([](Document& document, const Scene& scene) {
      set_setting(document, "crowd.variety", 0.0);
      set_member_value(document, scene, "crowd", 1, "example_1", 1);
    });
    CHECK(largest_gap(std::span<const Vec3>(member_shape(instances_in(crowd), 0)).first(taller.positions.size()),
                      taller.positions) < 1e-4F);
    CHECK(member_joint(instances_in(crowd), 0, "body/head", 0).y == Approx(1.2 * 1.57).margin(0.03));
    CHECK_THROWS_WITH(crowd.edited([](Document& document, const Scene& scene) {
      learn_from_models(document, scene, "crowd", {{"tube.obj", document_of(tube(3, 4, 1, 1))}});
    }),
                      Contains("tube.obj has another topology"));
  }
}

TEST_CASE("Features and blendshapes vary a mesh that has no skeleton", "[crowds]") {
  Document pipe = document_of(tube(41, 16, 2, 0.2F));
  CHECK_THROWS_WITH(crowd_of({pipe}, {}), Contains("nothing to vary"));
  Notes notes;
  Snapshot crowd = Snapshot{pipe}.edited([&](Document& document, const Scene& scene) {
    add_crowd(document, scene, "", {}, notes);
    add_shape_feature(document, "crowd", "bump", "mesh", {0, 1, 0}, 0.5F);
  });
  crowd.apply([](Document& document, const Scene& scene) {
    set_member_value(document, scene, "crowd", 1, "bump", 1);
    set_member_value(document, scene, "crowd", 1, "size", 0);
  });
  const std::vector<Vec3>& base = pipe.setup.meshes[0].mesh->positions;
  const auto moved_at = [&](int ring) {
    return distance(member_shape(instances_in(crowd), 0)[16 * ring], base[16 * ring]);
  };
  CHECK((moved_at(20) > 0.04F && moved_at(36) == 0));
  crowd.apply([&](Document& document, const Scene& scene) {
    paint_shape_feature(document, "crowd", "bump", scene, {base[16 * 20], 0.1F, 0, 1});
    paint_shape_feature(document, "crowd", "bump", scene, {base[16 * 36], 0.1F, 1, 1});
  });
  CHECK((moved_at(20) == 0 && moved_at(36) > 0.1F));

  const Snapshot bulging = crowd_of(sausage(), {}).edited([](Document& document, const Scene& scene) {
    set_bounds(document, scene, "crowd", "", "bulge", {0, 1});
  });
  CHECK(std::ranges::max(values_of(bulging, "bulge")) > 0.7F);
  CHECK_THROWS_WITH(bulging.edited([](Document& document, const Scene& scene) {
    set_bounds(document, scene, "crowd", "", "bulge", {1, 0});
  }),
                    Contains("lower bound of 'bulge'"));
  CHECK_THROWS_WITH(bulging.edited([](Document& document, const Scene& scene) {
    set_bounds(document, scene, "crowd", "", "wig", {0, 1});
  }),
                    Contains("no trait 'wig'"));
}

TEST_CASE("Accessories come by chance, one of a group, and follow each body", "[crowds]") {
  const Snapshot crowd =
      with_setting(two_dozen(), "crowd.count", 1000.0).edited([](Document& document, const Scene& scene) {
        add_accessory(document, "crowd", document_of(ball({0, 1.8F, 0}, 0.03F)), {"", "body/head", 0.3F, "hats"});
        add_accessory(document, "crowd", document_of(ball({0, 1.82F, 0}, 0.05F)), {"", "body/head", 0.5F, "hats"});
        add_accessory(document, "crowd", document_of(ball({0, 1.1F, 0.11F}, 0.01F)), {"", "", 1});
        colouring_for(document, scene, "crowd", "shirt") = {"shirt", {kX, kZ}, 0, Pattern::checks};
      });
  const InstanceSet& instances = instances_in(crowd);
  std::array<int, 4> hats{};
  for (const Member& member : instances.members) ++hats[member.worn & 3];
  CHECK((std::abs(hats[1] - 300) < 50 && std::abs(hats[2] - 500) < 50 && hats[3] == 0));

  std::set<std::pair<float, std::string>> shirts;
  for (int m = 0; m < 100; ++m) {
    const BakedScene member = member_at_rest(instances, m);
    REQUIRE(count(member.meshes) == ((instances.members[m].worn & 3) == 0 ? 2 : 3));
    const SurfaceQuery skin({member.posed(member.meshes[0]).positions, member.meshes[0].deformer->split().triangles});
    CHECK(skin.nearest(bounds_of(member.posed(member.meshes.back()).positions).centre())->distance < 0.008F);
    if ((instances.members[m].worn & 1) != 0)
      CHECK(skin.nearest(bounds_of(member.posed(member.meshes[1]).positions).centre())->distance < 0.025F);
    shirts.emplace(member.meshes[0].materials[1].colour.r,
                   member.meshes[0].materials[1].maps[Material::colour_map].name);
  }
  CHECK(count(shirts) == 8);
}

TEST_CASE("Members walk a path over hills without skating, and stop in their idle", "[crowds]") {
  const Snapshot crowd = two_dozen().edited([](Document& document, const Scene&) {
    add_terrain(document, "crowd", document_of(rolling_ground(60, 60, 0.5F)), "hills");
    document.setup.features.edit<Population>("crowd").route = {{{0, 0, -20}}, {{0, 0, 20}}};
    document.setup.features.edit<Population>("crowd").individuals[2].clip = "idle";
    variation_of(document, "crowd").clips = {"walk_cycle"};
    set_setting(document, "crowd.stopping", 0.5);
  });
  const InstanceSet& instances = instances_in(crowd);
  const SurfaceQuery ground({rolling_ground(60, 60, 0.5F).positions, vertex_triangles(rolling_ground(60, 60, 0.5F))});
  int stopped = 0;
  for (int m = 0; m < 24; ++m) {
    int planted = 0;
    for (int f = 0; f < 24; ++f) {
      const Vec3 ball = member_joint(instances, m, "body/toes_L", static_cast<float>(f) / 30);
      const Vec3 next = member_joint(instances, m, "body/toes_L", static_cast<float>(f + 1) / 30);
      if (distance(next, ball) > 0.002F) continue;
      ++planted;
      REQUIRE(ground.nearest(ball)->distance == Approx(0.025).margin(0.008));
    }
    CHECK(planted >= 6);
    stopped += distance(member_ball(instances, m, 4.3F).first, member_ball(instances, m, 4.4F).first) < 1e-3F ? 1 : 0;
  }
  CHECK((stopped > 4 && stopped < 20));
  CHECK(member_ball(instances, 1, 0).first == member_ball(instances, 1, 5).first);
  CHECK_THROWS_WITH(
      crowd.edited([](Document& document, const Scene&) { variation_of(document, "crowd").clips = {"dance"}; }),
      Contains("'dance'"));
}

TEST_CASE("One scene holds each member under its own name, and a promoted one keeps its shape", "[crowds]") {
  const TemporaryFolder folder;
  const Snapshot few = with_setting(two_dozen(), "crowd.count", 3.0);
  const std::string name = GENERATE("crowd.glb", "crowd.fbx");
  write(few, folder / name);
  const Snapshot exported = open_file(folder / name);
  CHECK(count(exported.scene->meshes) == 3);
  CHECK(distance(track_of(exported, "crowd", "man_002_hand_L")[30],
                 member_joint(instances_in(few), 1, "body/hand_L", 1)) < 1e-4F);
  CHECK(distance(track_of(exported, "walk", "man_003_hips").back(),
                 track_of(exported, "walk", "man_003_hips").front()) > 4);

  const Snapshot promoted =
      few.edited([](Document& document, const Scene& scene) { promote_member(document, scene, "crowd", 2); });
  std::vector<Vec3> wanted = member_shape(instances_in(few), 1);
  for (Vec3& point : wanted)
    point = transform_point(to_matrix(instances_in(few).motion->placement(instances_in(few), 1, 0)), point);
  Pose pose = pose_of(promoted);
  CHECK(largest_gap(deform_all(*promoted.scene, pose).back().positions, wanted) < 1e-3F);
  CHECK(count(promoted.scene->limbs) == 2 * count(few.scene->limbs));
}

TEST_CASE("Less detail keeps weights, morphs and seams, and a normal map keeps the shading", "[crowds]") {
  Document document = sausage().document;
  document.settings = {{"export.detail", 0.3}, {"export.normal_map_size", 128.0}};
  Notes notes;
  const BakedScene coarse = bake(document, *sausage().scene, {}, notes);
  const Deformer &fine = *sausage().scene->rig().meshes[0].deformer, &less = *coarse.meshes[0].deformer;
  CHECK(count(less.split().triangles) < 0.35 * count(fine.split().triangles));
  for (int v = 0; v < count(less.mesh().positions); ++v)
    REQUIRE((*less.weights())[v] == (*fine.weights())[index_of(fine.mesh().positions, less.mesh().positions[v])]);
  CHECK(!less.target(0).vertices.empty());
  CHECK(!coarse.meshes[0].materials[0].maps[Material::normal_map].empty());

  // A ripple that a flat sheet cannot hold comes back as the map's slope.
  Mesh sheet = rolling_ground(80, 1, 0);
  for (Vec3& point : sheet.positions) point.y = 0.002F * std::sin(40 * point.x + 30 * point.z);
  for (const int vertex : sheet.corner_vertices)
    sheet.corner_uvs.push_back(Vec2(sheet.positions[vertex].x, sheet.positions[vertex].z) + 0.5F);
  Mesh flat = rolling_ground(1, 1, 0);
  for (const int vertex : flat.corner_vertices)
    flat.corner_uvs.push_back(Vec2(flat.positions[vertex].x, flat.positions[vertex].z) + 0.5F);
  const Pixels map = bake_normal_map(split_at_seams(sheet), split_at_seams(flat), 0, 64, {});
  for (int x = 4; x < 60; ++x) {
    const double slope = 0.002 * std::cos(40 * ((x + 0.5) / 64 - 0.5) + 30 * (20.5 / 64 - 0.5));
    REQUIRE(map.rgba[4 * (20 * 64 + x)] / 127.5 - 1 == Approx(-40 * slope).margin(0.02));
    REQUIRE(map.rgba[4 * (20 * 64 + x) + 1] / 127.5 - 1 == Approx(30 * slope).margin(0.02));
  }
}

TEST_CASE("The example crowd crosses its hills with feet on the ground, and some stand", "[crowds]") {
  const Snapshot example{make_example("crowd")};
  const InstanceSet& instances = instances_in(example);
  REQUIRE(count(instances.members) == 500);
  const MeshItem& hills = example.scene->meshes.back();
  const SurfaceQuery ground({hills.mesh->positions, vertex_triangles(*hills.mesh)});
  std::array<int, 3> types{};
  int standing = 0, crossing = 0;
  for (int m = 0; m < 500; ++m) {
    ++types[instances.members[m].type];
    standing += distance(member_ball(instances, m, 7.9F).first, member_ball(instances, m, 8).first) < 1e-3F ? 1 : 0;
    crossing += member_ball(instances, m, 12).first.z - member_ball(instances, m, 0).first.z > 6 ? 1 : 0;
    const Id body = instances.prototype_of(m).body.id;
    float lower = kInfinity;
    for (const char* tip : {"/leg_1_tip_L", "/leg_1_tip_R"})
      lower = std::min(lower, ground.nearest(member_joint(instances, m, body + tip, 5))->distance);
    // At a heel strike both tips are a little up.
    REQUIRE(lower < 0.06F);
  }
  CHECK(std::ranges::min(types) > 80);
  CHECK((standing > 20 && standing < 120));
  CHECK(crossing > 350);
}

TEST_CASE("Real characters become two dozen individuals", "[crowds][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string model =
      GENERATE("sintel.glb", "human_rigged.glb", "wasp.fbx", "horse_rigged.glb", "spider_rigged.glb", "man_walk.fbx");
  CAPTURE(model);
  const Snapshot base = open_model("creatures/" + model), crowd = crowd_of(base, {});
  const std::vector<float> distances = pair_distances(instances_in(crowd));
  CHECK(distances.front() >= 0.002F);
  CHECK(distances[distances.size() / 2] >= 0.006F);
  const Box rest = bounds_of(surface_of(base).positions);
  for (int m = 0; m < 24 && model != "wasp.fbx"; m += 5)
    CHECK(bounds_of(member_shape(instances_in(crowd), m)).low.y == Approx(rest.low.y).margin(0.01 * rest.diagonal()));

  const Snapshot promoted =
      crowd.edited([](Document& document, const Scene& scene) { promote_member(document, scene, "crowd", 1); });
  Pose pose = pose_of(promoted);
  const BakedScene own = member_at_rest(instances_in(crowd), 0);
  CHECK(bounds_of(deform_all(*promoted.scene, pose).back().positions).extent().y ==
        Approx(bounds_of(own.posed(own.meshes.back()).positions).extent().y).epsilon(1e-3));
}

TEST_CASE("Two dozen faces all differ, and every blink still closes", "[crowds][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot head = open_model("creatures/head_morphs.glb"), crowd = crowd_of(head, {});
  CHECK(pair_distances(instances_in(crowd)).front() > 0.002F);
  const Deformer& base = *head.scene->rig().meshes[0].deformer;
  for (const char* name : {"eye-left-closure", "eye-right-closure"}) {
    const int target = index_of(instances_in(crowd).prototype_of(0).baked.meshes[0].target_names, name);
    const auto closed = [&](const Deformer& face) {
      std::vector<Vec3> points = face.mesh().positions;
      for (int i = 0; i < count(face.target(target).vertices); ++i)
        points[face.target(target).vertices[i]] += face.target(target).offsets[i];
      return points;
    };
    // The lids are the pairs of vertices that the base's blink brings from one above the other to touching or past.
    const std::vector<Vec3> shut = closed(base), &open = base.mesh().positions;
    std::vector<std::array<int, 2>> lids;
    for (const int a : base.target(target).vertices) {
      for (int b = 0; b < count(open); ++b) {
        if (open[a].y - open[b].y > 0.005F && shut[a].y <= shut[b].y && distance(shut[a], shut[b]) < 0.003F)
          lids.push_back({a, b});
      }
    }
    REQUIRE(count(lids) > 5);
    for (int m = 0; m < 24; ++m) {
      const std::vector<Vec3> own = closed(*member_at_rest(instances_in(crowd), m).meshes[0].deformer);
      for (const auto [a, b] : lids) REQUIRE((own[a].y - own[b].y < 2e-4F && distance(own[a], own[b]) < 0.005F));
    }
  }
}
