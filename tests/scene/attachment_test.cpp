#include "rig/coat/coat.h"
#include "rig/coat/coat_feature.h"
#include "rig/gait/gait_feature.h"
#include "rig/wing/wing.h"
#include "tests/scene/scenes.h"
#include "tests/support/coat_measures.h"

TEST_CASE("Wings, walks, coats and keys survive a refit", "[attachment]") {
  Snapshot bird = hawk();
  perform(bird, "add_walk");
  perform(bird, "add_coat", {"coat.count=50", "region=head"});
  perform(bird, "add_keys", {"clip=nod", "channel=head_fk.rx", "keys=0,0 0.25,30"});
  perform(bird, "tweak_feathers", {"role=primary", "scale=1.2"});
  Snapshot refitted = bird;
  perform(refitted, "rig", {"template=bird"});
  CHECK(kinds_in(refitted) == kinds_in(bird));
  CHECK(first<Body>(refitted.document).parts != first<Body>(bird.document).parts);
  CHECK(first<Wings>(refitted.document) == first<Wings>(bird.document));
  CHECK(first<Groom>(refitted.document).region == std::vector<Id>{"body/head"});
  CHECK(refitted.document.clips == bird.document.clips);
  CHECK(distance(place_of(refitted, "body/wing_tip_L"), place_of(bird, "body/wing_tip_L")) < 1e-4F);
  for (const char* clip : {"flap", "walk", "nod"}) {
    const auto motion = [&](const Snapshot& of) {
      return largest_gap(surface_of(of, {clip, -1, 0}).positions,
                         surface_of(of, {clip, -1, 0.6F * clip_of(of, clip).seconds}).positions);
    };
    CAPTURE(clip);
    CHECK(motion(refitted) > 0.25F * motion(bird));
    CHECK(motion(bird) > 0.005F);
  }
}

TEST_CASE("A refit that could not carry what is on the body is refused", "[attachment]") {
  Snapshot bird = hawk();

  perform(bird, "remove_wings");
  perform(bird, "add_joint", {"place=0.3,0.3,0", "parent=wing_wrist_L", "name=ring"});
  CHECK_THROWS_WITH(perform(bird, "rig", {"template=quadruped"}), Contains("'ring' depends on 'wing_wrist_L'"));
  perform(bird, "rig", {"template=bird"});
  CHECK(find_by_name(bird.scene->nodes, "ring")->parent == "body/wing_wrist_L");
}

TEST_CASE("Modelled wings are not refitted as a body without any", "[attachment]") {
  SKIP_WITHOUT_MODELS();
  Snapshot bird = open_model("creatures/bird.glb");
  perform(bird, "add_wings");
  CHECK_THROWS_WITH(perform(bird, "rig", {"template=quadruped"}),
                    Contains("cannot carry 'wings'") && Contains("no wings"));
}

TEST_CASE("A bird whose mesh shows no wings is given arms that spread", "[attachment]") {
  Snapshot bird{document_of(*hawk().document.setup.meshes[0].mesh)};
  const float length = bounds_of(bird.document.setup.meshes[0].mesh->positions).diagonal();
  perform(bird, "add_wings");
  CHECK(find_by_name(bird.scene->meshes, "wing_arm_L") != nullptr);
  CHECK(distance(place_of(bird, "body/wing_tip_L"), place_of(bird, "body/wing_tip_R")) > 0.7F * length);
}

TEST_CASE("A posed feather stays in its place whatever the count", "[attachment]") {
  Snapshot coated = sausage();
  perform(coated, "add_coat", {"coat.count=300"});
  const Id control = perform(coated, "pose_feather", {"place=0.2,2,0"}).items->at(0);
  const Vec3 place = place_of(coated, control);
  const auto posed_feather = [&] {
    const int number = coated.scene->products.of<Coat>("coat")->controls.begin()->first;
    return placed(coated).at(number - 1);
  };
  for (const char* count : {"coat.count=2000", "coat.count=20", "coat.seed=7", "coat.count=0", "coat.count=300"}) {
    CAPTURE(count);
    perform(coated, "set", {count});
    CHECK(distance(place_of(coated, control), place) < 1e-4F);
    set(coated, {{{control, "rx"}, 0}});
    const Placement level = posed_feather();
    CHECK(distance(level.position, place) < 1e-4F);
    set(coated, {{{control, "rx"}, -40}});
    CHECK(degrees(angle_between(posed_feather().rotation, level.rotation)) == Approx(40).margin(0.1));
  }
}

TEST_CASE("Changes to a generated clip keep in step with its rate and the frame rate", "[attachment]") {
  Snapshot bird = hawk();
  const float beat = clip_of(bird, "flap").seconds;
  perform(bird, "add_keys", {"clip=flap", "channel=head_fk.ry", fmt::format("keys=0,0 {},40 {},0", beat / 2, beat)});
  perform(bird, "add_layer", {"clip=flap"});
  perform(bird, "set_channel",
          {"clip=flap", "layer=1", fmt::format("time={}", beat / 4), "channel=jaw_fk.rx", "value=10"});
  for (const char* change : {"export.fps=60", "wing.flap.rate=1", "export.fps=25"}) {
    CAPTURE(change);
    perform(bird, "set", {change});
    const Clip flap = clip_of(bird, "flap");
    CHECK(flap.seconds != beat);
    const std::vector<Key>& keys = flap.curves->at({"body/head_fk", "ry"}).keys();
    CHECK(keys.at(1).time == Approx(flap.seconds / 2));
    CHECK(keys.at(2).time == Approx(flap.seconds));
    CHECK(flap.layers.at(0).curves->begin()->second.keys().at(0).time == Approx(flap.seconds / 4));
  }
  // A key that is added at the new rate joins the old ones where they now are.
  perform(bird, "add_keys", {"clip=flap", "channel=head_fk.ry", "keys=0.25,-10"});
  perform(bird, "set", {"wing.flap.rate=0.5"});
  CHECK(clip_of(bird, "flap").curves->at({"body/head_fk", "ry"}).at(0.5F) == Approx(-10));
  CHECK(clip_of(bird, "flap").curves->at({"body/head_fk", "ry"}).at(1) == Approx(40));
}

TEST_CASE("Keys on a walk stay at their place on the path when its speed changes", "[attachment]") {
  Snapshot spider = walking_spider();
  perform(spider, "gait_set_path", {"points=0,0,-0.1 0,0,0.1", "gait.speed=0.04"});
  perform(spider, "add_keys", {"clip=walk", "channel=head_fk.ry", "keys=2,30"});
  const Vec3 place = place_of(spider, "body/root", {"walk", -1, 2});
  perform(spider, "set", {"gait.speed=0.08"});
  const float seconds = clip_of(spider, "walk").curves->at({"body/head_fk", "ry"}).keys().at(0).time;
  CHECK(distance(place_of(spider, "body/root", {"walk", -1, seconds}), place) < 0.02F);
}
