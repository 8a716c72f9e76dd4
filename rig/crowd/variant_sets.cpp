#include "rig/crowd/variant_sets.h"

#include "core/mesh/surface_query.h"
#include "rig/common/instances/clip_player.h"
#include "rig/common/skin/weight_mirror.h"
#include "rig/crowd/dye_maps.h"
#include "rig/crowd/idle.h"
#include "rig/crowd/repertoire.h"
#include "rig/crowd/traits.h"
#include "rig/crowd/unwrap.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/rest_shape.h"
#include "rig/gait/gait_feature.h"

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

// Whether anything may be drawn on it: the artist has asked for that, or it may have fur.
bool may_be_marked(const Variation& variation, const Body& body) {
  const auto has_marks = [](const RegionRule& rule) { return rule.marks > Marks::none; };
  const auto is_round = [](const RegionDab& dab) { return dab.radius > 0; };
  return std::ranges::any_of(variation.region_rules, has_marks) ||
         std::ranges::any_of(variation.region_dabs, is_round) || count(walking_legs(body)) == 4;
}

// To those of its meshes that have neither UVs nor pictures.
void add_missing_uvs(Prototype& prototype) {
  for (BakedScene::Mesh& mesh : prototype.baked.meshes) {
    const auto is_plain = [](const Material& material) { return std::ranges::all_of(material.maps, &Image::empty); };
    if (!mesh.deformer->mesh().corner_uvs.empty() || !std::ranges::all_of(mesh.materials, is_plain)) continue;
    Mesh unwrapped = mesh.deformer->mesh();
    unwrap_by_axes(unwrapped);
    mesh.deformer = std::make_shared<Deformer>(std::move(unwrapped), mesh.deformer->weights(), mesh.deformer->morphs());
  }
}

// A swarm moves its members by itself.
bool makes_clips(const Crowd& crowd, const Swarm* swarm) {
  return swarm == nullptr && Settings(crowd.settings).on("crowd.own_clips");
}

void add_walk_cycle(Document& alone) {
  make_ready_to_walk(alone);
  alone.setup.features.edit(alone.setup.features.all<Walking>().front()->id).settings["gait.cycle"] =
      std::string("in_place");
}

// One that is to follow a path or to walk, and has legs but no clip to do it with, is given the gait's cycle.
std::shared_ptr<const Prototype> base_prototype(const Crowd& crowd, const Simulation& simulation,
                                                const std::vector<Id>& meshes, const Swarm* swarm) {
  const std::vector<MeshItem> worn = accessories_for(crowd, simulation, meshes);
  if (swarm != nullptr && !takes_to_the_air(simulation, *swarm))
    return prototype_of(simulation, meshes, make_ready_to_walk, worn);
  std::shared_ptr<const Prototype> prototype = prototype_of(simulation, meshes, nullptr, worn);
  const bool walks =
      layout_of(crowd) == "path" || std::ranges::count(crowd.variation->transitions, "walk", &Transition::to) > 0;
  if (!makes_clips(crowd, swarm) || !walks || !crowd.variation->clips.empty() ||
      count(walking_legs(prototype->body)) < 2 || prototype->clip_like({"walk", "run", "jog", "fly", "flap"}) >= 0)
    return prototype;
  return prototype_of(simulation, meshes, add_walk_cycle, worn, true);
}

// All that a set of variants depends on: not the bounds' values, but only which blendshapes have any.
Variation shaping_of(const Variation& variation, const Scene& scene) {
  Variation shaping{.bounds = variation.bounds,
                    .features = variation.features,
                    .accessories = variation.accessories,
                    .colourings = variation.colourings,
                    .learnt = {.shapes = variation.learnt.shapes}};
  for (const MemberType& type : variation.types) shaping.bounds.insert(type.bounds.begin(), type.bounds.end());
  std::erase_if(shaping.bounds, [&](const auto& entry) {
    return std::ranges::none_of(
        scene.meshes, [&](const MeshItem& mesh) { return find_by_name(mesh.morphs, entry.first) != nullptr; });
  });
  for (auto& [name, bounds] : shaping.bounds) bounds = {};
  return shaping;
}

// Regions are found once for a prototype, so that neither a palette nor a feature has them found again.
std::shared_ptr<const Variants> with_regions(const std::shared_ptr<const Variants>& shaped, const Variation& variation,
                                             const Simulation& simulation, const std::string& key) {
  std::vector<RegionRule> roles;
  for (const RegionRule& rule : variation.region_rules) {
    if (rule.role != RegionRole::automatic) roles.push_back({rule.name, rule.role});
  }
  std::vector<std::string> left_alone;
  for (const Colouring& colouring : variation.colourings) {
    if (!colouring.palette.empty() || colouring.pattern != Pattern::plain) left_alone.push_back(colouring.material);
  }
  auto& memos = simulation.cache.simulations;
  const auto layout =
      memos.get(key + "/regions", std::tuple(shaped->prototype, roles, variation.region_dabs, left_alone),
                [&] { return lay_out_regions(*shaped->prototype, roles, variation.region_dabs, left_alone); });
  return memos.get(key + "/dyed", std::tuple(shaped, layout, variation.region_rules), [&] {
    Variants variants = *shaped;
    add_regions(*layout, variation.region_rules, variants);
    return variants;
  });
}

}  // namespace

std::vector<int> add_variant_sets(const Crowd& crowd, const Simulation& simulation, const Swarm* swarm,
                                  InstanceSet& instances) {
  const Variation shaping = shaping_of(*crowd.variation, simulation.scene);
  const bool has_builds = Settings(crowd.settings).on("crowd.builds");
  const bool has_colours = Settings(crowd.settings).on("crowd.colours");
  auto& memos = simulation.cache.simulations;
  std::vector<std::vector<Id>> bases;
  std::vector<int> type_variants;
  for (const MemberType& type : crowd.variation->types.empty() ? std::vector<MemberType>(1) : crowd.variation->types) {
    const std::vector<Id>& meshes = type.meshes.empty() ? crowd.meshes : type.meshes;
    instances.types.push_back(type.name);
    if (!contains(bases, meshes)) {
      const std::string key = fmt::format("{}/cast/{}", crowd.id, count(bases));
      const std::shared_ptr<const Prototype> base = base_prototype(crowd, simulation, meshes, swarm);
      const bool needs_uvs = has_colours && may_be_marked(*crowd.variation, base->body);
      const auto prototype = memos.get(key + "/prototype", std::tuple(base, needs_uvs, makes_clips(crowd, swarm)), [&] {
        Prototype readied = *base;
        if (needs_uvs) add_missing_uvs(readied);
        if (makes_clips(crowd, swarm)) add_idles(readied);
        return readied;
      });
      const auto shaped = memos.get(key, std::tuple(prototype, shaping, has_builds), [&] {
        return make_variants(prototype, shaping, has_builds, type.name.empty() ? crowd.name : type.name);
      });
      bases.push_back(meshes);
      instances.variant_sets.push_back(has_colours ? with_regions(shaped, *crowd.variation, simulation, key) : shaped);
      instances.players.push_back(memos.get(key + "/player", shaped, [&] { return ClipPlayer(shaped); }));
    }
    type_variants.push_back(index_of(bases, meshes));
  }
  return type_variants;
}

}  // namespace pinion
