#include "rig/framework/document/creatures.h"

#include <set>

#include "core/mesh/topology.h"
#include "rig/framework/document/feature_kind.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

// Fewer are more likely a prop's or a weapon's than a creature's.
constexpr int kLeastJointsInCreature = 8;

// Added models' ids start with "model3:" or the like.
std::string model_of(const Id& id) { return id.substr(0, id.rfind(':') + 1); }

struct Candidate {
  std::vector<Id> meshes;
  std::set<Id> joints;
  Box skinned;
  bool has_body = false;
};

// Meshes that a skeleton or a body holds together. A group above several skeletons does not join them.
std::vector<Candidate> held_together(const Document& document, const std::vector<const MeshItem*>& meshes) {
  const std::vector<Node>& nodes = *document.setup.nodes;
  std::unordered_map<Id, int> indices;
  for (int n = 0; n < count(nodes); ++n) indices[nodes[n].id] = count(meshes) + n;
  for (int m = 0; m < count(meshes); ++m) indices[meshes[m]->id] = m;
  Groups groups(count(meshes) + count(nodes));
  const auto join = [&](const Id& a, const Id& b) {
    if (indices.contains(a) && indices.contains(b)) groups.join(indices[a], indices[b]);
  };
  std::set<Id> in_skeleton;
  for (const Node& node : nodes) {
    if (node.kind == NodeKind::joint || in_skeleton.contains(node.parent)) in_skeleton.insert(node.id);
  }
  for (const Node& node : nodes) {
    if (in_skeleton.contains(node.parent)) join(node.id, node.parent);
  }
  for (const MeshItem* mesh : meshes) {
    for (const Id& joint : mesh->skin.joints) join(mesh->id, joint);
    if (in_skeleton.contains(mesh->carrier)) join(mesh->id, mesh->carrier);
  }
  std::set<Id> on_bodies;
  for (const Feature& feature : document.setup.features) {
    if (!feature.symmetry() || !feature.input.empty() || feature.kind().is_object) continue;
    for (const Id& mesh : feature.meshes) join(mesh, feature.meshes.front());
    on_bodies.insert(feature.meshes.begin(), feature.meshes.end());
  }
  std::map<int, int> places;
  std::vector<Candidate> found;
  for (int m = 0; m < count(meshes); ++m) {
    if (places.try_emplace(groups.leader(m), count(found)).second) found.emplace_back();
    Candidate& candidate = found[places[groups.leader(m)]];
    const MeshItem& mesh = *meshes[m];
    candidate.meshes.push_back(mesh.id);
    candidate.joints.insert(mesh.skin.joints.begin(), mesh.skin.joints.end());
    candidate.has_body = candidate.has_body || on_bodies.contains(mesh.id);
    if (mesh.skin.empty() || mesh.mesh->positions.empty()) continue;
    const Box box = bounds_of(mesh.mesh->positions);
    candidate.skinned.add(box.low);
    candidate.skinned.add(box.high);
  }
  return found;
}

bool overlap(const Box& a, const Box& b) { return all(lessThan(a.low, b.high)) && all(lessThan(b.low, a.high)); }

// The meshes of each creature in one model.
std::vector<std::vector<Id>> creatures_in(const Document& document, const std::vector<const MeshItem*>& meshes) {
  const std::vector<Candidate> candidates = held_together(document, meshes);
  std::vector<std::vector<Id>> bodies;
  std::vector<const Candidate*> skeletons;
  for (const Candidate& candidate : candidates) {
    if (candidate.has_body) bodies.push_back(candidate.meshes);
    if (count(candidate.joints) >= kLeastJointsInCreature) skeletons.push_back(&candidate);
  }
  if (!bodies.empty()) return bodies;
  // Clothes may come with a copy of their wearer's skeleton, which stands in the same place.
  const auto stands_apart = [&](const Candidate* one) {
    return std::ranges::none_of(
        skeletons, [&](const Candidate* other) { return other != one && overlap(one->skinned, other->skinned); });
  };
  std::vector<std::vector<Id>> found;
  if (count(skeletons) > 1 && std::ranges::all_of(skeletons, stands_apart)) {
    std::ranges::transform(skeletons, std::back_inserter(found), &Candidate::meshes);
  } else {
    std::ranges::transform(meshes, std::back_inserter(found.emplace_back()), &MeshItem::id);
  }
  return found;
}

std::string name_of_largest(const Document& document, const std::vector<Id>& meshes) {
  const auto mesh = [&](int index) { return find_by_id(document.setup.meshes, meshes[index]); };
  return mesh(best_index(count(meshes), [&](int m) { return mesh(m)->mesh->polygon_count(); }))->name;
}

}  // namespace

Ownership::Ownership(const Setup& setup) {
  for (const Node& node : *setup.nodes) parents_[node.id] = node.parent;
  for (const Creature& creature : setup.creatures) {
    for (const Id& item : creature.meshes) creatures_[item] = creature.id;
    for (const Id& node : creature.nodes) creatures_[top_of(node)] = creature.id;
  }
  for (const MeshItem& mesh : setup.meshes) {
    if (!creatures_.contains(mesh.id)) continue;
    const Id creature = creatures_[mesh.id];
    for (const Id& node : mesh.skin.empty() ? std::vector{mesh.carrier} : mesh.skin.joints) {
      if (!parents_.contains(node)) continue;
      creatures_.try_emplace(node, creature);
      if (const Id top = top_of(node); parents_.contains(top)) creatures_.try_emplace(top, creature);
    }
  }
  // An input is always of an earlier kind.
  std::vector<const Feature*> features = setup.features.all();
  std::ranges::stable_sort(features, {}, [](const Feature* feature) { return feature->kind().order; });
  for (const Feature* feature : features) {
    if (feature->kind().of_scene) continue;
    Id creature = creature_of(feature->input);
    if (creature.empty() && !feature->meshes.empty()) creature = creature_of(feature->meshes.front());
    if (feature->input.empty() && feature->meshes.empty()) {
      for (const Id& id : ids_in(AnyFeature(*feature))) creature = creature.empty() ? creature_of(id) : creature;
    }
    creatures_[feature->id + "/"] = creature;
  }
}

Id Ownership::top_of(Id node) const {
  // Bounded, since a damaged file's nodes may form a circle.
  for (std::size_t step = 0; step <= parents_.size(); ++step) {
    const auto parent = parents_.find(node);
    if (parent == parents_.end() || parent->second.empty()) break;
    node = parent->second;
  }
  return node;
}

Id Ownership::creature_of(const Id& item) const {
  Id node = item;
  for (std::size_t step = 0; step <= parents_.size() && !node.empty(); ++step) {
    if (const auto found = creatures_.find(node); found != creatures_.end()) return found->second;
    const auto parent = parents_.find(node);
    if (parent == parents_.end()) break;
    node = parent->second;
  }
  const auto feature = creatures_.find(node.substr(0, node.find('/')) + "/");
  return feature == creatures_.end() ? Id() : feature->second;
}

std::vector<Id> skins_of(const Document& document, const Creature& creature) {
  std::vector<Id> skins;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (contains(creature.meshes, mesh.id) && !is_scenery(document, mesh.id)) skins.push_back(mesh.id);
  }
  return skins;
}

std::vector<const Creature*> creatures_of(const Document& document) {
  std::vector<const Creature*> found;
  for (const Creature& creature : document.setup.creatures) {
    if (!creature.nodes.empty() || !skins_of(document, creature).empty()) found.push_back(&creature);
  }
  return found;
}

std::string names_in_words(std::span<const Creature* const> creatures) {
  std::string text;
  for (const Creature* creature : creatures) text += (text.empty() ? "" : ", ") + creature->name;
  return text;
}

const Creature& creature_named(const Document& document, const std::string& name) {
  const std::vector<const Creature*> creatures = creatures_of(document);
  for (const Creature* creature : creatures) {
    if (lower_case(creature->name) == lower_case(name)) return *creature;
  }
  throw UsageError("there is no creature '{}'; the scene has {}", name,
                   creatures.empty() ? "none" : names_in_words(creatures));
}

Creature& add_creature(Document& document, const std::string& name, const std::vector<Id>& meshes) {
  UniqueNames ids;
  UniqueNames names;
  for (const Creature& other : document.setup.creatures) {
    ids.claim(other.id);
    names.claim(other.name);
  }
  const Id id = ids.claim("creature");
  document.setup.creatures.push_back({id, names.claim(name.empty() ? "creature" : name)});
  give_meshes(document, id, meshes);
  return *find_by_id(document.setup.creatures, id);
}

void give_meshes(Document& document, const Id& creature, const std::vector<Id>& meshes) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the id may belong to the list that is changed here.
  const Id taker = creature;
  std::vector<Id> emptied;
  for (Creature& other : document.setup.creatures) {
    if (other.id == taker) {
      for (const Id& mesh : meshes) {
        if (!contains(other.meshes, mesh)) other.meshes.push_back(mesh);
      }
    } else if (std::erase_if(other.meshes, [&](const Id& id) { return contains(meshes, id); }) > 0 &&
               other.meshes.empty()) {
      emptied.push_back(other.id);
    }
  }
  for (Clip& clip : document.clips) {
    if (contains(emptied, clip.creature)) clip.creature = taker;
  }
  std::erase_if(document.setup.creatures, [&](const Creature& other) { return contains(emptied, other.id); });
}

void find_creatures(Document& document, const std::string& name) {
  if (!document.setup.creatures.empty()) return;
  std::map<std::string, std::vector<const MeshItem*>> models;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (!is_scenery(document, mesh.id)) models[model_of(mesh.id)].push_back(&mesh);
  }
  std::vector<std::vector<Id>> found;
  for (const auto& [prefix, meshes] : models) append(found, creatures_in(document, meshes));
  for (const std::vector<Id>& meshes : found)
    add_creature(document, count(found) == 1 ? name : name_of_largest(document, meshes), meshes);
  if (found.empty() && std::ranges::count(*document.setup.nodes, NodeKind::joint, &Node::kind) > 0) {
    Creature& skeleton = add_creature(document, name, {});
    for (const Node& node : *document.setup.nodes) {
      if (node.parent.empty()) skeleton.nodes.push_back(node.id);
    }
  }
  hand_out_clips(document);
}

void hand_out_clips(Document& document) {
  const std::vector<Creature>& creatures = document.setup.creatures;
  const Ownership ownership(document.setup);
  for (Clip& clip : document.clips) {
    if (!clip.creature.empty()) continue;
    std::set<Id> moved;
    for (const auto& [key, curve] : *clip.curves) moved.insert(ownership.creature_of(key.item));

    if (clip.generated.empty() && count(moved) == 1) clip.creature = *moved.begin();
    if (count(creatures) == 1 && (!clip.generated.empty() || moved.contains(creatures.front().id)))
      clip.creature = creatures.front().id;
  }
}

}  // namespace pinion
