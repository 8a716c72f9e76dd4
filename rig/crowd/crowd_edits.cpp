#include "rig/crowd/crowd_edits.h"

#include <fmt/format.h>

#include <set>

#include "rig/body/fitting.h"
#include "rig/common/instances/own_rig.h"
#include "rig/crowd/crowd_feature.h"
#include "rig/crowd/face.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/framework/document/creatures.h"
#include "rig/framework/document/names.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/largest_mesh.h"
#include "rig/swarm/swarm_edits.h"

namespace pinion {
namespace {

// The meshes of a character, and its body if it has a skeleton.
std::pair<std::vector<Id>, const Body*> character_in(Document& document, const Scene& scene, const Id& subject,
                                                     Notes& notes) {
  std::vector<Id> meshes = subject_meshes(document, subject);
  const auto item = [&](const Id& id) { return find_by_id(document.setup.meshes, id); };
  if (std::ranges::any_of(meshes, [&](const Id& id) { return !item(id)->skin.empty(); })) {
    const auto* body = document.setup.features.find<Body>(required_body(document, scene, subject, notes));
    return {body->meshes, body};
  }
  std::erase_if(meshes, [&](const Id& id) { return item(id)->mesh->polygon_count() == 0; });
  if (meshes.empty()) throw Error("there is no mesh to make a crowd of");
  return {meshes, nullptr};
}

void require_trait(const Scene& scene, const Id& crowd, const std::string& trait, bool or_blendshape) {
  std::vector<std::string> known;
  for (const auto& variants : instances_named(scene, crowd).variant_sets) {
    for (const Trait& each : variants->traits) {
      if (!contains(known, each.name)) known.push_back(each.name);
    }
    for (const BakedScene::Mesh& mesh : variants->prototype->baked.meshes) {
      if (or_blendshape && contains(mesh.target_names, trait)) return;
    }
  }
  if (!contains(known, trait))
    throw Error("there is no trait '{}'; they are {}{}", trait, fmt::join(known, ", "),
                or_blendshape ? ", and any blendshape" : "");
}

// Means and factors that give the examples' own covariance.
void learn(std::span<const TraitValues> examples, Learnt& learnt) {
  const auto size = static_cast<float>(count(examples));
  learnt.means.clear();
  learnt.factors.assign(examples.begin(), examples.end());
  for (const TraitValues& example : examples) {
    for (const auto& [name, value] : example) learnt.means[name] += value / size;
  }
  for (TraitValues& factor : learnt.factors) {
    for (const auto& [name, mean] : learnt.means) factor[name] = (factor[name] - mean) / std::sqrt(size - 1);
  }
}

}  // namespace

Id add_crowd(Document& document, const Scene& scene, const Id& subject, const SettingValues& settings, Notes& notes) {
  Features& features = document.setup.features;
  const auto [meshes, body] = character_in(document, scene, subject, notes);
  const auto* old = features.find_if<Crowd>([&, &own = meshes](const Crowd& other) {
    return subject.empty() || other.meshes == own ||
           std::ranges::find_first_of(other.meshes, own) != other.meshes.end();
  });
  Crowd& crowd = old != nullptr ? features.edit<Crowd>(old->id) : features.add(Crowd());
  for (const auto& [key, value] : settings) crowd.settings[key] = value;
  if (old != nullptr) return crowd.id;
  const int largest = best_index(
      count(meshes), [&, &own = meshes](int m) { return scene.meshes[scene.mesh(own[m])].mesh->polygon_count(); });
  crowd.name = meshes.empty() ? "member" : scene.name_of(meshes[largest]);
  crowd.input = body != nullptr ? body->id : Id();
  crowd.meshes = meshes;
  if (!meshes.empty() && seems_to_have_face(scene, body, meshes))
    crowd.variation.edit().features = fit_features(scene, body, meshes);
  return crowd.id;
}

Variation& variation_of(Document& document, const Id& crowd) {
  return document.setup.features.edit<Crowd>(crowd).variation.edit();
}

void fit_default_features(Document& document, const Scene& scene, const Id& crowd) {
  const Crowd& feature = document.setup.features.edit<Crowd>(crowd);
  const std::vector<ShapeFeature> fitted =
      fit_features(scene, document.setup.features.find<Body>(feature.input), feature.meshes);
  std::vector<ShapeFeature>& features = variation_of(document, crowd).features;
  std::erase_if(features, [&](const ShapeFeature& old) {
    return contains(feature.meshes, old.mesh) && find_by_name(fitted, old.name) != nullptr;
  });
  append(features, fitted);
}

void set_bounds(Document& document, const Scene& scene, const Id& crowd, const std::string& type,
                const std::string& trait, Bounds bounds) {
  if (!(bounds.low <= bounds.high))
    throw Error("the lower bound of '{}', {}, is above its upper bound, {}", trait, bounds.low, bounds.high);
  const bool is_blendshape = std::ranges::any_of(
      scene.meshes, [&](const MeshItem& mesh) { return find_by_name(mesh.morphs, trait) != nullptr; });
  if (!is_blendshape && scene.products.of<InstanceSet>(crowd) != nullptr) require_trait(scene, crowd, trait, true);
  Variation& variation = variation_of(document, crowd);
  MemberType* own = find_by_name(variation.types, type);
  if (own == nullptr && !type.empty()) throw Error("there is no type '{}'", type);
  (own != nullptr ? own->bounds : variation.bounds)[trait] = bounds;
}

void set_type(Document& document, const Id& crowd, const std::string& name, float share, const Document* base,
              Notes& notes) {
  if (name.empty() || !(share >= 0)) throw Error("a type needs a name, and a share of 0 or more");
  std::vector<Id> meshes;
  std::vector<ShapeFeature> features;
  if (base != nullptr) {
    Document character = *base;
    const auto scene = build(character);
    const auto [own, skeleton] = character_in(character, *scene, "", notes);
    if (seems_to_have_face(*scene, skeleton, own)) features = fit_features(*scene, skeleton, own);
    const std::string prefix = add_scenery(document, character, Ownership(document.setup).creature_of(crowd + "/"));
    for (const Id& mesh : own) meshes.push_back(prefix + mesh);
    for (ShapeFeature& feature : features) feature.mesh = prefix + feature.mesh;
  }
  Variation& variation = variation_of(document, crowd);
  if (find_by_name(variation.types, name) == nullptr) variation.types.push_back({name});
  MemberType& type = *find_by_name(variation.types, name);
  type.share = share;
  if (base != nullptr) {
    type.meshes = meshes;
    append(variation.features, features);
  }
}

Individual& individual_numbered(Document& document, const Id& crowd, int number) {
  Crowd& feature = document.setup.features.edit<Crowd>(crowd);
  const int size = Settings(feature.settings).integer("crowd.count");
  if (number < 1 || number > size) throw Error("there is no member {}; they go from 1 to {}", number, size);
  return feature.individuals[number];
}

void set_member_value(Document& document, const Scene& scene, const Id& crowd, int number, const std::string& trait,
                      float value) {
  require_trait(scene, crowd, trait, false);
  individual_numbered(document, crowd, number).values[trait] = value;
}

int duplicate_member(Document& document, const Id& crowd, int number) {
  Individual copy = individual_numbered(document, crowd, number);
  copy.removed = false;
  copy.like = copy.like > 0 ? copy.like : number;
  const int added = Settings(document.setup.features.edit<Crowd>(crowd).settings).integer("crowd.count") + 1;
  set_setting(document, "crowd.count", static_cast<double>(added), crowd);
  individual_numbered(document, crowd, added) = copy;
  return added;
}

Id promote_member(Document& document, const Scene& scene, const Id& crowd, int number) {
  if (const Population* swarm = partner_of(document, document.setup.features.edit<Crowd>(crowd)))
    return release_member(document, scene, Id(swarm->id), number);
  const InstanceSet& instances = instances_named(scene, crowd);
  const int member = instances.member_numbered(number);
  Document alone = member_with_own_rig(document, scene, instances, member);
  const Transform placed = instances.motion->placement(instances, member, 0);
  const Body* body = alone.setup.features.find<Body>(instances.prototype_of(member).body.id);
  if (body != nullptr) {
    const Transform change =
        decompose(inverse_affine(to_matrix(body->frame)) * to_matrix(placed) * to_matrix(body->frame));
    const Vec3 angles = degrees(to_euler(change.rotation, RotationOrder::xyz));
    for (int k = 0; k < 6; ++k)
      alone.values[{root_control_id(*body), kNodeChannelNames[k]}] = k < 3 ? change.translation[k] : angles[k - 3];
  }
  for (Node& node : alone.setup.nodes.edit()) {
    if (body == nullptr && node.parent.empty()) node.rest = decompose(to_matrix(placed) * to_matrix(node.rest));
  }
  const std::string prefix = add_model(document, alone);
  individual_numbered(document, crowd, number).removed = true;
  return body != nullptr ? prefix + body->id : Id();
}

std::string add_shape_feature(Document& document, const Id& crowd, const std::string& name, const Id& mesh, Vec3 place,
                              float radius) {
  if (!(radius > 0) || !is_finite(place)) throw Error("the feature '{}' needs a place, and a radius above 0", name);
  std::vector<ShapeFeature>& features = variation_of(document, crowd).features;
  UniqueNames names;
  for (const ShapeFeature& feature : features) names.claim(feature.name);
  const Body* body = document.setup.features.find<Body>(document.setup.features.edit<Crowd>(crowd).input);
  const bool is_aside = body != nullptr && std::abs(body->mirror_plane().height(place)) > radius / 2;
  return features
      .emplace_back(ShapeFeature{.name = names.claim(name),
                                 .set = "own",
                                 .mesh = mesh,
                                 .place = place,
                                 .reach = Vec3(radius),
                                 .grow = Vec3(0.3F),
                                 .pair = is_aside})
      .name;
}

Transform frame_of(const Scene& scene, const ShapeFeature& feature) {
  for (const auto& instances : scene.products.all<InstanceSet>()) {
    for (const auto& variants : instances->variant_sets) {
      if (find_by_id(variants->prototype->source.setup.meshes, feature.mesh) != nullptr)
        return variants->prototype->body.frame;
    }
  }
  return {};
}

void paint_shape_feature(Document& document, const Id& crowd, const std::string& name, const Scene& scene,
                         ShapeFeature::Dab dab) {
  ShapeFeature* feature = find_by_name(variation_of(document, crowd).features, name);
  if (feature == nullptr) throw Error("choose a feature to paint first");
  const Transform frame = frame_of(scene, *feature);
  const Plane plane{frame.translation, frame.rotation * kX};
  if (feature->pair && plane.height(dab.place) * plane.height(feature->place) < 0) dab.place = plane.mirror(dab.place);
  if (feature->dabs.empty() || distance(feature->dabs.back().place, dab.place) > 0.25F * dab.radius ||
      feature->dabs.back().weight != dab.weight)
    feature->dabs.push_back(dab);
}

void set_accessory(Document& document, const Scene& scene, const Id& crowd, const Accessory& accessory) {
  if (scene.mesh(accessory.mesh) < 0) throw Error("an accessory must be a mesh");
  if (document.setup.features.edit<Crowd>(crowd).meshes == std::vector{accessory.mesh})
    throw Error("'{}' is the character itself", scene.name_of(accessory.mesh));
  std::vector<Accessory>& accessories = variation_of(document, crowd).accessories;
  const auto old = std::ranges::find(accessories, accessory.mesh, &Accessory::mesh);
  (old != accessories.end() ? *old : accessories.emplace_back()) = accessory;
  if (count(accessories) > kMostAccessories) throw Error("a crowd can have {} accessories at most", kMostAccessories);
}

void add_accessory(Document& document, const Id& crowd, const Document& model, const Accessory& like) {
  if (model.setup.meshes.empty()) throw Error("the accessory has no mesh");

  Document single;
  single.setup.meshes = {largest_mesh(model, "the accessory")};
  single.setup.nodes.edit().push_back({single.setup.meshes[0].carrier = "place", single.setup.meshes[0].name});
  const std::string prefix = add_model(document, single);
  std::vector<Accessory>& accessories = variation_of(document, crowd).accessories;
  accessories.emplace_back(like).mesh = prefix + single.setup.meshes[0].id;
  if (count(accessories) > kMostAccessories) throw Error("a crowd can have {} accessories at most", kMostAccessories);
}

Colouring& colouring_for(Document& document, const Scene& scene, const Id& crowd, const std::string& material) {
  std::set<std::string> known;
  for (const auto& variants : instances_named(scene, crowd).variant_sets) {
    for (const BakedScene::Mesh& mesh : variants->prototype->baked.meshes) {
      for (const Material& each : mesh.materials) known.insert(each.name);
    }
  }
  if (!known.contains(material))
    throw Error("there is no material '{}'; they are {}", material, fmt::join(known, ", "));
  std::vector<Colouring>& colourings = variation_of(document, crowd).colourings;
  const auto found = std::ranges::find(colourings, material, &Colouring::material);
  return found != colourings.end() ? *found : colourings.emplace_back(Colouring{material});
}

void learn_from_members(Document& document, const Scene& scene, const Id& crowd, const std::vector<int>& numbers) {
  if (count(numbers) < 2) throw Error("learning needs two or more example members");
  const InstanceSet& instances = instances_named(scene, crowd);
  std::vector<TraitValues> examples;
  for (const int number : numbers) {
    const int member = instances.member_numbered(number);
    TraitValues& values = examples.emplace_back();
    for (int t = 0; t < count(instances.members[member].values); ++t)
      values[instances.variants_of(member).traits[t].name] = instances.members[member].values[t];
    individual_numbered(document, crowd, number).values = values;
  }
  learn(examples, variation_of(document, crowd).learnt);
}

void learn_from_models(Document& document, const Scene& scene, const Id& crowd,
                       const std::vector<std::pair<std::string, Document>>& models) {
  const std::vector<Id> meshes = document.setup.features.edit<Crowd>(crowd).meshes;
  Learnt learnt;
  // The base is an example too, with none of any shape.
  std::vector<TraitValues> examples(1);
  for (const auto& [name, model] : models) {
    const std::string trait = fmt::format("example_{}", count(examples));
    for (const MeshItem& example : model.setup.meshes) {
      const auto same = std::ranges::find_if(meshes, [&](const Id& id) {
        const Mesh& base = *scene.meshes[scene.mesh(id)].mesh;
        return count(base.positions) == count(example.mesh->positions) &&
               base.corner_vertices == example.mesh->corner_vertices;
      });
      if (same == meshes.end())
        throw Error("{} has another topology: its mesh '{}', of {} vertices, matches none of the character's", name,
                    example.name, count(example.mesh->positions));
      learnt.shapes.push_back(
          {*same,
           {trait, Morph{target_between(scene.meshes[scene.mesh(*same)].mesh->positions, example.mesh->positions)}}});
    }
    if (model.setup.meshes.empty()) throw Error("{} has no mesh to learn from", name);
    examples.push_back({{trait, 1}});
  }
  learn(examples, learnt);
  variation_of(document, crowd).learnt = std::move(learnt);
}

}  // namespace pinion
