#include "rig/stage/stage.h"

#include "rig/stage/bake_stage.h"
#include "rig/stage/stage_commands.h"

namespace pinion {
namespace {

Assembly stand_and_target(const BuildContext& context, ControlShape shape) {
  const Feature& feature = context.feature;
  const Settings settings(feature.settings);
  const Vec3 place = settings.vector(feature.kind().name + ".place"),
             target = settings.vector(feature.kind().name + ".target");
  const float size = 0.02F * std::max(distance(place, target), 1e-3F);
  Assembly out(&context.earlier);
  out.add_control(stand_id(feature.id), feature.name + "_ctl", "", {place}, shape, size, Side::centre).free_channels =
      kTranslates;
  out.add_control(target_id(feature.id), feature.name + "_target", "", {target}, ControlShape::diamond, 0.6F * size,
                  Side::centre)
      .free_channels = kTranslates;
  out.attributes.push_back({{stand_id(feature.id), "roll"}, 0, -3600, 3600, "Degrees about the line to its target"});
  return out;
}

// The setting is where the channel starts.
void add_keyable(const Feature& feature, const char* name, Assembly& out) {
  const Setting& setting = setting_for(feature.kind().name + "." + name);
  out.attributes.push_back({{stand_id(feature.id), name},
                            Settings(feature.settings).number(setting.key),
                            static_cast<float>(setting.low),
                            static_cast<float>(setting.high),
                            setting.help});
}

float stand_channel(const Feature& feature, const char* name, const Scene& scene, const Pose& pose) {
  return pose.channels[scene.channel({stand_id(feature.id), name})];
}

Aim aim_at(const Feature& feature, const Scene& scene, const Pose& pose) {
  const Vec3 place = origin_of(pose.world[scene.node(stand_id(feature.id))]);
  const Vec3 back = place - origin_of(pose.world[scene.node(target_id(feature.id))]), way = unit_or(back, kZ);
  const Quat roll = angleAxis(radians(stand_channel(feature, "roll", scene, pose)), kZ);
  return {place, look_along(way, std::abs(way.y) > 0.9999F ? -kZ : kY) * roll, std::max(length(back), 1e-4F)};
}

template <class Choice>
Choice light_choice(const Settings& settings, const char* key) {
  return static_cast<Choice>(index_of(setting_for(key).choices, settings.choice(key)));
}

Assembly build_camera(const StageCamera& camera, const BuildContext& context) {
  Assembly out = stand_and_target(context, ControlShape::box);
  for (const char* name : {"focal_length", "focus_distance", "f_stop"}) add_keyable(camera, name, out);
  return out;
}

Assembly build_light(const StageLight& light, const BuildContext& context) {
  Assembly out = stand_and_target(context, ControlShape::sphere);
  add_keyable(light, "intensity", out);
  return out;
}

}  // namespace

Lens lens_at(const StageCamera& camera, const Scene& scene, const Pose& pose) {
  const Aim aim = aim_at(camera, scene, pose);
  const float focus = stand_channel(camera, "focus_distance", scene, pose);
  return {aim, stand_channel(camera, "focal_length", scene, pose), focus > 0 ? focus : aim.distance,
          stand_channel(camera, "f_stop", scene, pose)};
}

Light light_at(const StageLight& light, const Scene& scene, const Pose& pose) {
  const Settings settings(light.settings);
  return {.kind = light_choice<LightKind>(settings, "light.kind"),
          .aim = aim_at(light, scene, pose),
          .colour = pow(settings.vector("light.colour"), Vec3(2.2F)),
          .intensity = stand_channel(light, "intensity", scene, pose),
          .role = light_choice<LightRole>(settings, "light.gives"),
          .softness = radians(settings.number("light.softness")) / 2,
          .half_cone = radians(settings.number("light.cone")) / 2,
          .edge = settings.number("light.edge"),
          .gobo_width = settings.number("light.gobo_width"),
          .gobo = light.gobo,
          .only = light.only};
}

std::vector<Light> lights_at(const Document& document, const Scene& scene, const Pose& pose) {
  std::vector<Light> lights;
  for (const StageLight* light : document.setup.features.all<StageLight>()) {
    if (scene.node(stand_id(light->id)) >= 0 && !contains(document.hidden, stand_id(light->id)))
      lights.push_back(light_at(*light, scene, pose));
  }
  return lights;
}

void fields(StageLight& light, Fields& f) {
  fields(static_cast<Feature&>(light), f);
  f("gobo", light.gobo);
  f.ids("only", light.only);
}

FeatureKind camera_kind() {
  return {.name = "camera",
          .noun = "camera",
          .data = data_of<StageCamera>(),
          .settings = camera_settings(),
          .commands = shot_commands,
          .of_scene = true,
          .build = build_camera,
          .bake_stage = BakeStage::finished,
          .bake = bake_stage};
}

FeatureKind light_kind() {
  return {.name = "light",
          .noun = "light",
          .data = data_of<StageLight>(),
          .settings = light_settings(),
          .commands = lighting_commands,
          .of_scene = true,
          .build = build_light,
          .bake_stage = BakeStage::finished,
          .bake = bake_stage};
}

}  // namespace pinion
