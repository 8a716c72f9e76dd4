#include "rig/crowd/crowd_feature.h"

#include "core/mesh/surface_query.h"
#include "rig/common/instances/bake_members.h"
#include "rig/common/instances/clip_player.h"
#include "rig/common/skin/weight_mirror.h"
#include "rig/common/terrain/terrain.h"
#include "rig/crowd/crowd_commands.h"
#include "rig/crowd/rolling.h"
#include "rig/crowd/staging.h"
#include "rig/crowd/traits.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/rest_shape.h"
#include "rig/gait/gait_feature.h"
#include "rig/swarm/swarm_feature.h"

namespace pinion {
namespace {

// Skinned where it stands: to its joint, or as the nearest skin is.
MeshItem as_worn(const Accessory& accessory, const Simulation& simulation, const MeshItem& skin) {
  const Scene& scene = simulation.scene;
  const std::function<Mat4(const Id&)> posed = [&](const Id& id) { return simulation.still.world[scene.node(id)]; };
  MeshItem worn = RestPlacement(scene.meshes[scene.mesh(accessory.mesh)], posed).frozen();
  if (skin.skin.empty()) {
    const Mat4 into_carrier = inverse_affine(scene.rest_worlds[scene.node(worn.carrier = skin.carrier)]);
    transform_mesh(worn.mesh.edit(), into_carrier);
    return worn;
  }
  Weights& weights = worn.skin.weights.edit();
  if (scene.node(accessory.joint) >= 0) {
    worn.skin.joints = {accessory.joint};
    weights.assign(worn.mesh->positions.size(), {{{0, 1}}});
    return worn;
  }
  worn.skin.joints = skin.skin.joints;
  const SurfaceQuery surface(rest_surface({skin}, scene));
  std::vector<int> same(skin.skin.joints.size(), -1);
  for (const Vec3 position : worn.mesh->positions) {
    WeightSum sum;
    add_weights_at(sum, surface.mesh(), *skin.skin.weights, surface.nearest(position)->point, same);
    weights.push_back(sum.take());
  }
  return worn;
}

// Each goes to the base whose skeleton has its joint; one on the skin, to every base that it lies near.
std::vector<MeshItem> accessories_for(const Crowd& crowd, const Simulation& simulation, const std::vector<Id>& meshes) {
  const Scene& scene = simulation.scene;
  const std::vector<Accessory>& accessories = crowd.variation->accessories;
  std::vector<MeshItem> skins = scene.meshes, worn;
  std::erase_if(skins, [&](const MeshItem& mesh) {
    return !contains(meshes, mesh.id) || std::ranges::count(accessories, mesh.id, &Accessory::mesh) > 0;
  });
  if (skins.empty()) return worn;
  const MeshItem& skin =
      *std::ranges::max_element(skins, {}, [](const MeshItem& mesh) { return mesh.mesh->polygon_count(); });
  for (const Accessory& accessory : accessories) {
    const bool is_for_another = scene.node(accessory.joint) >= 0 && !skin.skin.empty() &&
                                !contains(skin.skin.joints, accessory.joint) &&
                                !scene.is_below(scene.node(accessory.joint), scene.node(skin.skin.joints.front()));
    if (scene.mesh(accessory.mesh) >= 0 && !is_for_another) worn.push_back(as_worn(accessory, simulation, skin));
  }
  return worn;
}

void add_variants(const Crowd& crowd, const Simulation& simulation, bool walks, InstanceSet& instances,
                  std::vector<int>& type_variants) {
  // A set of variants does not depend on the bounds' values, only on which blendshapes have any.
  Variation shaping = *crowd.variation;
  shaping.clips.clear();
  shaping.rest_clip.clear();
  shaping.learnt.means.clear();
  shaping.learnt.factors.clear();
  for (const MemberType& type : std::exchange(shaping.types, {}))
    shaping.bounds.insert(type.bounds.begin(), type.bounds.end());
  std::erase_if(shaping.bounds, [&](const auto& entry) {
    return std::ranges::none_of(simulation.scene.meshes, [&](const MeshItem& mesh) {
      return find_by_name(mesh.morphs, entry.first) != nullptr;
    });
  });
  for (auto& [name, bounds] : shaping.bounds) bounds = {};

  std::vector<std::vector<Id>> bases;
  for (const MemberType& type : crowd.variation->types.empty() ? std::vector<MemberType>(1) : crowd.variation->types) {
    const std::vector<Id>& meshes = type.meshes.empty() ? crowd.meshes : type.meshes;
    instances.types.push_back(type.name);
    if (!contains(bases, meshes)) {
      const std::shared_ptr<const Prototype> prototype = prototype_of(
          simulation, meshes, walks ? make_ready_to_walk : nullptr, accessories_for(crowd, simulation, meshes));
      const std::string key = fmt::format("{}/cast/{}", crowd.id, count(bases));
      const auto variants = simulation.cache.simulations.get(key, std::pair(prototype, shaping), [&] {
        return make_variants(prototype, shaping, type.name.empty() ? crowd.name : type.name);
      });
      bases.push_back(meshes);
      instances.variant_sets.push_back(variants);
      instances.players.push_back(
          simulation.cache.simulations.get(key + "/player", variants, [&] { return ClipPlayer(variants); }));
    }
    type_variants.push_back(index_of(bases, meshes));
  }
}

void simulate_crowd(const Crowd& crowd, const Simulation& simulation) {
  const Swarm* swarm = dynamic_cast<const Swarm*>(partner_of(simulation.document, crowd));
  InstanceSet instances{.feature = crowd.id, .name = crowd.name, .clip = "crowd"};
  std::vector<int> type_variants;
  add_variants(crowd, simulation, swarm != nullptr && !takes_to_the_air(simulation, *swarm), instances, type_variants);
  instances.members =
      *simulation.cache.simulations.get(crowd.id + "/members", std::pair(crowd, instances.variant_sets),
                                        [&] { return roll_members(crowd, instances.variant_sets, type_variants); });
  instances.left_out.resize(instances.members.size());
  leave_out_removed(crowd, instances);

  for (int f = 0; f < count(crowd.variation->features); ++f)
    simulation.scene.markers.push_back(
        {.kind = Marker::Kind::feature, .id = shape_feature_id(crowd, f), .place = crowd.variation->features[f].place});
  if (swarm != nullptr)
    return simulation.scene.products.add(crowd.id, std::make_shared<const InstanceSet>(std::move(instances)));
  const std::shared_ptr<const Ground> ground = ground_of(crowd, simulation);
  instances.motion =
      *simulation.cache.simulations.get(crowd.id + "/staging", std::tuple(crowd, instances.variant_sets, ground),
                                        [&] { return stage_crowd(crowd, instances, ground); });
  add_instances(std::move(instances), crowd, simulation);
}

std::vector<Setting> crowd_settings() {
  return {
      Setting::integer("crowd.count", "Members", 24, 1, kMostMembers, "",
                       "How many there are; changing it leaves the others as they were"),
      Setting::integer("crowd.seed", "Seed", 1, 0, 1000000, "",
                       "Another number re-rolls every value that is not locked"),
      Setting::choice("crowd.distribution", "Distribution", {"uniform", "normal"},
                      "Whether values fill their bounds evenly, or gather in the middle"),
      Setting::number("crowd.variety", "Variety", 1, 0, 1, "of the bounds",
                      "0 makes every member the middle of its bounds, to shape by hand"),
      Setting::number("crowd.correlation", "Correlation", 1, 0, 1.25, "times",
                      "How much girths go together, and lengths; 0 rolls each alone"),
      Setting::choice("crowd.layout", "Layout", {"automatic", "grid", "scatter", "path"},
                      "Automatic follows a path, scatters over regions or terrain, or else lines up"),
      Setting::integer("crowd.columns", "Columns", 0, 0, 10000, "",
                       "Of the grid, or lanes of the path; 0 suits the count"),
      Setting::number("crowd.spacing", "Spacing", 1, 0.1, 20, "times", "Of the character's own width"),
      Setting::number("crowd.seconds", "Length", 6, 0.1, 600, "seconds",
                      "Of the clip 'crowd', in which each member plays its own"),
      Setting::number("crowd.speed_range", "Speed range", 0.12, 0, 0.8, "",
                      "How much faster or slower a member may play"),
      Setting::number("crowd.stopping", "Stopping", 0, 0, 1, "of the members",
                      "How many blend into the rest clip for a while"),
  };
}

void move_crowd_marker(Document& document, const Scene& scene, const Id& id, const Id& marker, Vec3 place,
                       Vec3 normal) {
  move_population_marker(document, scene, id, marker, place, normal);
  Crowd& crowd = document.setup.features.edit<Crowd>(id);
  for (int f = 0; f < count(crowd.variation->features); ++f) {
    if (shape_feature_id(crowd, f) == marker) crowd.variation.edit().features[f].place = place;
  }
}

void remove_crowd_markers(Document& document, const Scene& scene, const Id& id, const std::vector<Id>& markers) {
  remove_population_markers(document, scene, id, markers);
  Crowd& crowd = document.setup.features.edit<Crowd>(id);
  for (int f = count(crowd.variation->features) - 1; f >= 0; --f) {
    if (!contains(markers, shape_feature_id(crowd, f))) continue;
    std::vector<ShapeFeature>& features = crowd.variation.edit().features;
    features.erase(features.begin() + f);
  }
}

}  // namespace

void fields(Crowd& crowd, Fields& f) {
  fields(static_cast<Population&>(crowd), f);
  f("variation", crowd.variation);
}

std::vector<Id> Crowd::scenery() const {
  std::vector<Id> all = terrain;
  for (const Accessory& accessory : variation->accessories) all.push_back(accessory.mesh);
  for (const MemberType& type : variation->types) append(all, type.meshes);
  return all;
}

FeatureKind crowd_kind() {
  return {.name = "crowd",
          .noun = "crowd",
          .data = data_of<Crowd>(),
          .settings = crowd_settings(),
          .commands = crowd_commands,
          .is_object = true,
          .build = build_population,
          .simulate = simulate_crowd,
          .plays_clips = population_plays_clips,
          .bake_stage = BakeStage::instances,
          .bake = bake_instances,
          .move_marker = move_crowd_marker,
          .remove_markers = remove_crowd_markers};
}

}  // namespace pinion
