#include "rig/examples/bedroom.h"

#include "rig/cloth/cloth_feature.h"
#include "rig/coat/coat_feature.h"
#include "rig/examples/furniture.h"
#include "rig/examples/new_feature.h"
#include "rig/examples/spider.h"
#include "rig/stage/stage.h"
#include "rig/swarm/swarm_feature.h"

namespace pinion {
namespace {

constexpr double kBedroomSeconds = 4, kBedroomRate = 24;

void add_spiders(Document& document) {
  const SettingValues hair{
      {"coat.kind", "hair"}, {"coat.count", 600.0}, {"coat.length", 0.8}, {"coat.export", "weights"}};
  add_new<Groom>(document, "coat", "coat", hair).meshes = {"spider"};
  auto& swarm = add_new<Swarm>(document, "swarm", "spider",
                               {{"swarm.count", 36.0},
                                {"swarm.seconds", kBedroomSeconds},
                                {"swarm.size_range", 0.3},
                                {"swarm.spacing", 0.8},
                                {"swarm.seek", 2.0}},
                               "body");
  swarm.meshes = {"spider"};
  swarm.zones = {{Zone::Kind::emit, {-0.3F, 0.56F, -0.8F}, kY, 0.75F}, {Zone::Kind::seek, {0.6F, 0, 0.6F}, kY}};
  swarm.terrain = {"ground_floor", "ground_walls", "ground_quilt", "ground_pillow", "ground_table"};
}

void add_bedroom_lights(Document& document) {
  const auto add = [&](const char* name, const char* kind, Numbers place, Numbers target, Numbers colour,
                       double intensity) -> StageLight& {
    return add_new<StageLight>(document, name, name,
                               {{"light.kind", kind},
                                {"light.place", place},
                                {"light.target", target},
                                {"light.colour", colour},
                                {"light.intensity", intensity}});
  };
  StageLight& moon = add("moon", "spot", {2.7, 4.2, -5.9}, {-0.25, 0.55, -0.65}, {0.72, 0.82, 1}, 2.2);
  moon.settings.merge(SettingValues{{"light.cone", 20.0}, {"light.softness", 0.9}});
  moon.gobo = branches_gobo();
  add("night", "sky", {0.5, 2.4, 0}, {0, 0, -0.6}, {0.6, 0.7, 1}, 0.13);
  add("lamp", "point", {-1.37, 0.9, -1.7}, {-1.37, 0.9, -1.2}, {1, 0.7, 0.4}, 0.3).settings["light.gives"] =
      "light_only";
}

}  // namespace

Document make_bedroom() {
  Document document = make_spider();
  add_furnished_room(document);
  add_spiders(document);
  for (const std::string mesh : {"curtain_L", "curtain_R"}) {
    auto& cloth = add_new<Cloth>(document, mesh + "_cloth", mesh,
                                 {{"cloth.seconds", kBedroomSeconds},
                                  {"cloth.wind", Numbers{0, 0, 0.9}},
                                  {"cloth.weight", 0.15},
                                  {"cloth.gusts", 0.9},
                                  {"cloth.error", 0.004}});
    cloth.meshes = {mesh};
    cloth.colliders = {"ground_walls", "window"};
  }
  add_bedroom_lights(document);
  add_new<StageCamera>(document, "camera", "camera",
                       {{"camera.place", Numbers{0.75, 1.0, 0.85}},
                        {"camera.target", Numbers{-0.05, 0.8, -0.7}},
                        {"camera.focal_length", 26.0},
                        {"camera.focus_distance", 1.45},
                        {"camera.f_stop", 2.8}});
  const auto push = [](float to) { return Curve({{0, 0}, {kBedroomSeconds, to}}); };
  const Id stand = stand_id("camera");
  document.clips.push_back(
      {.name = "push_in",
       .seconds = kBedroomSeconds,
       .curves = Curves{{{stand, "tx"}, push(-0.2F)}, {{stand, "ty"}, push(-0.08F)}, {{stand, "tz"}, push(-0.25F)}}});
  document.film.shots = {
      {"bedroom", "camera", 0, static_cast<int>(kBedroomSeconds * kBedroomRate) - 1, {"swarm", "push_in"}}};
  document.settings = {{"export.fps", kBedroomRate},
                       {"render.night", 0.5},
                       {"render.shutter", 0.4},
                       {"render.shadow_size", 1024.0},
                       {"render.background", Numbers{0.25, 0.33, 0.5}}};
  return document;
}

}  // namespace pinion
