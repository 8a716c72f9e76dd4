#include "rig/cloth/cloth_feature.h"

#include "core/cloth/cloth_solver.h"
#include "core/mesh/topology.h"
#include "core/progress.h"
#include "core/schedule/schedule.h"
#include "rig/cloth/cloth_commands.h"
#include "rig/cloth/cloth_shapes.h"
#include "rig/cloth/surroundings.h"
#include "rig/common/terrain/terrain.h"
#include "rig/framework/authoring/skeleton_edits.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/link_constraints.h"
#include "rig/framework/scene/playback.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

ChannelKey clock_of(const Id& cloth) { return {cloth + "/ctl", "time"}; }
Curve clock_curve(float seconds) {
  return Curve({{0, 0, Interpolation::linear}, {seconds, seconds, Interpolation::linear}});
}

Fabric fabric_of(const Settings& settings, const TriangleMesh& sheet) {
  float edges = 0;
  for (const Triangle& triangle : sheet.triangles)
    edges += distance(sheet.positions[triangle[0]], sheet.positions[triangle[1]]);
  const float gap = settings.number("cloth.gap");
  return {.kilograms_per_square_metre = settings.number("cloth.weight"),
          .stretch_stiffness = settings.number("cloth.stretch"),
          .bend_stiffness = settings.number("cloth.bend"),
          .thickness = gap > 0 ? gap : 0.4F * edges / static_cast<float>(count(sheet.triangles)),
          .friction = settings.number("cloth.friction"),
          .gravity = settings.number("cloth.gravity"),
          .wind = settings.vector("cloth.wind"),
          .gusts = settings.number("cloth.gusts")};
}

// Each vertex in the world, at each frame.
std::vector<std::vector<Vec3>> run_cloth(const Cloth& feature, const Scene& scene, Surroundings& around) {
  const Settings settings(feature.settings);
  const MeshItem& item = scene.meshes[around.sheet()];
  const Welded welded = weld(around.sheet_at(0), vertex_triangles(*item.mesh));
  if (welded.mesh.triangles.empty()) throw Error("'{}' cannot be cloth: it has no triangle with any area", item.name);
  const auto joined = [&]<class Value>(const std::vector<Value>& values) {
    std::vector<Value> once(welded.mesh.positions.size());
    for (int v = 0; v < count(values); ++v) once[welded.vertex[v]] = values[v];
    return once;
  };
  ClothSolver solver(
      welded.mesh,
      joined(pin_weights(feature, *item.mesh, to_modelled_space(item, rest_world_of(scene, item.carrier)))),
      fabric_of(settings, welded.mesh));
  const int settling = static_cast<int>(std::lround(settings.number("cloth.settle") * around.frames_per_second()));
  std::vector<std::vector<Vec3>> frames;
  for (int frame = -settling; frame < around.frames(); ++frame) {
    report_progress(static_cast<float>(frame + settling) / static_cast<float>(around.frames() + settling));
    if (const int to = std::max(frame, 0); frame > -settling)
      solver.advance(1 / around.frames_per_second(), joined(around.sheet_at(to)),
                     around.colliders_between(std::max(to - 1, 0), to));
    if (frame < 0) continue;
    const std::vector<Vec3> positions = solver.positions();
    if (!std::ranges::all_of(positions, is_finite))
      throw Error("the cloth '{}' flew apart; lower its wind or gravity", item.name);
    std::ranges::transform(welded.vertex, std::back_inserter(frames.emplace_back()),
                           [&](int v) { return positions[v]; });
  }
  return frames;
}

// Fades from one blendshape to the next as the clock runs.
struct PlayCloth : Operation {
  int clock = -1;
  std::vector<float> seconds;
  std::vector<int> channels;  // for each moment but the first

  Dependencies dependencies(const Rig& /*rig*/) const override {
    return {.reads_channels = {clock}, .writes_channels = channels};
  }

  void run(const Evaluation& now) const override {
    const float time = std::min(now.pose.channels[clock], seconds.back());
    const int next = static_cast<int>(std::ranges::lower_bound(seconds, time) - seconds.begin());
    if (next == 0) return;
    const float fraction = (time - seconds[next - 1]) / (seconds[next] - seconds[next - 1]);
    now.pose.channels[channels[next - 1]] += fraction;
    if (next > 1) now.pose.channels[channels[next - 2]] += 1 - fraction;
  }
};

void install(const SimulatedCloth& cloth, Scene& scene, Rig& rig) {
  const int mesh = scene.mesh(cloth.mesh), own_morphs = count(scene.meshes[mesh].morphs);
  PlayCloth play;
  play.clock = scene.channel(clock_of(cloth.feature));
  play.seconds = cloth.shape_seconds;
  for (const MorphItem& shape : std::span(cloth.item.morphs).subspan(own_morphs)) {
    play.channels.push_back(
        add_attribute({.key = {cloth.mesh, shape.name}, .help = "A moment of the cloth"}, scene, rig));
    scene.channels[play.channels.back()].locked = true;
  }
  scene.meshes[mesh] = cloth.item;
  rig.meshes[mesh].deformer = cloth.deformer;
  append(rig.meshes[mesh].morph_channels, play.channels);
  rig.add_operation("the cloth " + cloth.item.name, std::move(play));
}

Assembly build_cloth(const Cloth& feature, const BuildContext& context) {
  if (context.meshes.empty()) throw Error("the cloth '{}' has lost its mesh; remove it first", feature.name);
  const MeshItem& item = context.meshes.front();
  const Mat4 to_world = to_modelled_space(item, context.earlier.rest_world(item.carrier));
  Box box;
  for (const Vec3 position : item.mesh->positions) box.add(transform_point(to_world, position));
  Assembly out(&context.earlier);
  out.add_control(clock_of(feature.id).item, item.name + "_cloth_ctl", "",
                  {box.centre() + kY * (0.6F * box.extent().y)}, ControlShape::cross, 0.02F * box.diagonal(),
                  Side::centre)
      .free_channels = 0;
  out.attributes.push_back({clock_of(feature.id), 0, 0, 1e30F, "The moment of the simulation, in seconds"});
  return out;
}

void simulate_cloth(const Cloth& feature, const Simulation& simulation) {
  Scene& scene = simulation.scene;
  // Walks and earlier cloths have added operations.
  simulation.rig.steps = schedule(simulation.rig);
  const std::optional<Clip> driver = find_clip(simulation.document, scene, feature.clip);
  if (!driver && !feature.clip.empty())
    scene.notes.push_back(fmt::format("the cloth '{}' cannot move with the clip '{}', which is gone or depends on it",
                                      feature.name, feature.clip));
  Surroundings around(feature, simulation,
                      driver ? *driver : Clip{.seconds = Settings(feature.settings).number("cloth.seconds")});
  const auto cloth = simulation.cache.simulations.get(
      feature.id + "/cloth", std::tuple(feature, around.inputs(), driver ? driver->creature : Id()), [&] {
        SimulatedCloth made{
            feature.id, feature.meshes.front(),     driver ? driver->generated : "",  driver ? driver->creature : Id(),
            !driver,    around.frames_per_second(), run_cloth(feature, scene, around)};
        turn_into_shapes(made, scene, around, Settings(feature.settings).number("cloth.error"));
        return made;
      });
  install(*cloth, scene, simulation.rig);
  scene.products.add(feature.id, cloth);
  Clip clip = driver ? *driver : Clip();
  clip.name = clip.generated = "cloth";
  clip.seconds = cloth->seconds();
  clip.loops = false;
  clip.beat = 0;
  clip.curves.edit()[clock_of(feature.id)] = clock_curve(clip.seconds);
  scene.clips.push_back(std::move(clip));
}

void add_cloth_clocks(Scene& scene) {
  for (const auto& cloth : scene.products.all<SimulatedCloth>()) {
    for (Clip& clip : scene.clips) {
      // One that was simulated with nothing playing moves along with whatever runs on a clock of its own and ends.
      const bool is_timed =
          !clip.loops && clip.generated != "cloth" &&
          std::ranges::any_of(*clip.curves, [](const auto& entry) { return entry.first.channel == kClockChannel; });
      const bool is_its_driver =
          clip.generated == cloth->clip && (cloth->creature.empty() || clip.creature == cloth->creature);
      if (cloth->held_still ? is_timed : is_its_driver)
        clip.curves.edit()[clock_of(cloth->feature)] = clock_curve(cloth->seconds());
    }
  }
}

std::vector<Setting> cloth_settings() {
  return {
      Setting::number("cloth.seconds", "Length", 4, 0.1, 120, "seconds",
                      "Of the clip 'cloth', unless it moves with another clip"),
      Setting::number("cloth.settle", "Settle", 1, 0, 30, "seconds", "How long it hangs before the first frame"),
      Setting::toggle("cloth.pin_top", "Pin the top", true,
                      "Hold the highest edge of a sheet that hangs, as well as what is painted"),
      Setting::number("cloth.gravity", "Gravity", 9.81, 0, 100, "metres a second squared", "Downwards"),
      Setting::vector("cloth.wind", "Wind", {0, 0, 0}, "In metres a second"),
      Setting::number("cloth.gusts", "Gusts", 0.6, 0, 2, "", "How much the wind varies"),
      Setting::number("cloth.weight", "Weight", 0.2, 0.01, 10, "kilograms a square metre",
                      "Light cloth goes with the wind"),
      Setting::number("cloth.stretch", "Stretch stiffness", 1, 0, 1, "", "1 is woven, and 0 is elastic"),
      Setting::number("cloth.bend", "Bend stiffness", 0.4, 0, 1, "", "0 is silk, and 1 is card"),
      Setting::choice("cloth.collide", "Collide with", {"meshes", "stand_ins", "nothing"},
                      "Stand-ins are a box for each joint or prop"),
      Setting::number("cloth.gap", "Gap", 0, 0, 10, "metres",
                      "That it keeps from colliders; 0 suits the size of its polygons"),
      Setting::number("cloth.friction", "Friction", 0.4, 0, 2, "", "Against colliders"),
      Setting::number("cloth.error", "Shape error", 0.002, 0, 1, "metres",
                      "How far the blendshapes may stray from the simulation; more needs fewer"),
  };
}

// A cloth follows the walks that may push it, unless it is walked on.
bool is_walked_on(const Cloth& cloth, const Document& document) { return is_terrain(document, cloth.meshes.front()); }

bool has_driver(const Cloth& cloth) { return !cloth.clip.empty(); }

}  // namespace

std::vector<float> pin_weights(const Cloth& cloth, const Mesh& mesh, const Mat4& to_pins) {
  std::vector<Vec3> places = mesh.positions;
  for (Vec3& place : places) place = transform_point(to_pins, place);
  const Box box = bounds_of(places);
  // A sheet that lies flat has no top edge.
  float level = 0, upright = 0;
  for (const Triangle& triangle : vertex_triangles(mesh)) {
    const Vec3 area = area_normal(places, triangle);
    level += std::abs(area.y);
    upright += length(flattened(area, kY));
  }
  const bool hangs = Settings(cloth.settings).on("cloth.pin_top") && upright > level;
  std::vector<float> pins(places.size());
  for (int v = 0; v < count(pins); ++v) {
    pins[v] = hangs && places[v].y > box.high.y - 0.01F * box.extent().y ? 1 : 0;
    for (const Pin& pin : *cloth.pins) {
      const float reach = 1 - smoothstep(0.6F, 1.F, distance(places[v], pin.place) / std::max(pin.radius, 1e-9F));
      pins[v] = mix(pins[v], saturate(pin.weight), saturate(pin.strength) * reach);
    }
  }
  return pins;
}

void fields(Pin& pin, Fields& f) {
  f("place", pin.place);
  f("radius", pin.radius);
  f("weight", pin.weight);
  f("strength", pin.strength);
}

void fields(Cloth& cloth, Fields& f) {
  fields(static_cast<Feature&>(cloth), f);
  f("pins", cloth.pins);
  f.ids("colliders", cloth.colliders);
  f("clip", cloth.clip);
  if (f.validating() && count(cloth.meshes) != 1) throw Error("the cloth '{}' names no single mesh", cloth.name);
}

void Cloth::resize(float factor) {
  for (Pin& pin : pins.edit()) {
    pin.place *= factor;
    pin.radius *= factor;
  }
}

void Cloth::follow_clip(const std::string& old_name, const std::string& new_name) {
  if (clip == old_name) clip = new_name;
}

FeatureKind cloth_kind() {
  return {.name = "cloth",
          .noun = "cloth",
          .data = data_of<Cloth>(),
          .settings = cloth_settings(),
          .commands = cloth_commands,
          .build = build_cloth,
          .simulate = simulate_cloth,
          .simulates_first = is_walked_on,
          .plays_clips = has_driver,
          .after_simulations = add_cloth_clocks};
}

}  // namespace pinion
