#include "rig/framework/scene/scene.h"

namespace pinion {

int Scene::node(const Id& id) const {
  const auto found = node_indices.find(id);
  return found == node_indices.end() ? -1 : found->second;
}

int Scene::mesh(const Id& id) const {
  const MeshItem* found = find_by_id(meshes, id);
  return found == nullptr ? -1 : static_cast<int>(found - meshes.data());
}

int Scene::channel(const ChannelKey& key) const {
  const int which = index_of(kNodeChannelNames, key.channel), owner = which < 0 ? -1 : node(key.item);
  if (owner >= 0) return rig().nodes[owner].first_channel + which;
  const auto found = other_channels.find(key);
  return found == other_channels.end() ? -1 : found->second;
}

std::string Scene::name_of(const Id& id) const {
  if (node(id) >= 0) return nodes[node(id)].name;
  if (mesh(id) >= 0) return meshes[mesh(id)].name;
  const ConstraintItem* constraint = find_by_id(constraints, id);
  if (constraint == nullptr) return id;
  const Id& moved = constraint->nodes.empty() ? constraint->driven.item : constraint->nodes.front();
  return fmt::format("{} on {}", kConstraintNames[static_cast<int>(constraint->kind)],
                     moved == id ? id : name_of(moved));
}

std::vector<int> Scene::channels_of(const Id& item) const {
  std::vector<int> found;
  for (auto at = other_channels.lower_bound({item, ""}); at != other_channels.end() && at->first.item == item; ++at) {
    found.push_back(at->second);
  }
  for (int k = 0; k < kNodeChannels && node(item) >= 0; ++k) found.push_back(rig().nodes[node(item)].first_channel + k);
  std::ranges::sort(found);
  return found;
}

bool Scene::is_below(int node, int ancestor) const {
  while (node > ancestor) {
    node = rig().nodes[node].parent;
    if (node == ancestor) return true;
  }
  return false;
}

}  // namespace pinion
