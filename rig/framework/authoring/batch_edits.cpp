#include "rig/framework/authoring/batch_edits.h"

#include <regex>

#include "core/random.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

std::string replace_text(std::string text, const std::string& search, const std::string& replacement) {
  for (std::size_t at = text.find(search); at != std::string::npos; at = text.find(search, at + replacement.size())) {
    text.replace(at, search.size(), replacement);
  }
  return text;
}

std::regex compile(const std::string& pattern) {
  try {
    return std::regex(pattern);
  } catch (const std::regex_error& error) {
    throw Error("'{}' is not a regular expression: {}", pattern, error.what());
  }
}

}  // namespace

std::map<Id, std::string> renamed(const Scene& scene, std::vector<Id> items, const Renaming& how) {
  std::map<Id, std::string> names;
  if (how.search.empty()) return names;
  std::set<Id> chosen(items.begin(), items.end());
  for (const Node& node : scene.nodes) {
    if (how.with_children && chosen.contains(node.parent) && chosen.insert(node.id).second &&
        node.kind != NodeKind::helper)
      items.push_back(node.id);
  }
  const std::regex pattern = compile(how.regular_expression ? how.search : "");
  for (const Id& id : items) {
    if (scene.node(id) < 0 && scene.mesh(id) < 0) continue;
    const std::string old = scene.name_of(id);
    std::string name = how.regular_expression ? std::regex_replace(old, pattern, how.replacement)
                                              : replace_text(old, how.search, how.replacement);
    if (name != old) names[id] = std::move(name);
  }
  return names;
}

void rename_items(Document& document, const Scene& scene, const std::map<Id, std::string>& names) {
  // A mesh and the node that carries it are one thing to the artist.
  std::map<Id, std::string> all = names;
  for (const MeshItem& mesh : scene.meshes) {
    if (names.contains(mesh.id) && !mesh.carrier.empty()) all[mesh.carrier] = names.at(mesh.id);
    if (all.contains(mesh.carrier)) all[mesh.id] = all[mesh.carrier];
  }
  std::map<std::string, int> uses;
  const auto count_use = [&](const Id& id, const std::string& name) {
    ++uses[lower_case(all.contains(id) ? all[id] : name)];
  };
  for (const Node& node : scene.nodes) count_use(node.id, node.name);
  for (const MeshItem& mesh : scene.meshes) {
    if (mesh.carrier.empty()) count_use(mesh.id, mesh.name);
  }
  for (const auto& [id, name] : all) {
    if (name.empty()) throw Error("'{}' would have no name", scene.name_of(id));
    if (uses[lower_case(name)] > 1)
      throw Error("'{}' cannot be called '{}': another item has that name", scene.name_of(id), name);
    if (Node* node = find_by_id(document.setup.nodes.edit(), id)) {
      node->name = name;
    } else if (MeshItem* mesh = find_by_id(document.setup.meshes, id)) {
      mesh->name = name;
    } else {
      document.setup.names[id] = name;
    }
  }
}

void change_all(Document& document, const Scene& scene, const Cursor& cursor, const std::vector<Id>& items,
                const BatchChange& change) {
  if (change.kind == BatchChange::Kind::randomise && change.value > change.high)
    throw Error("the range's low end is above its high end");
  const std::vector<float> keyed = playback_at(document, scene, cursor).channels_at(cursor.seconds);
  ChannelValues values;
  for (const ChannelKey& key : keyable_channels(scene, items)) {
    if (key.channel != change.channel) continue;
    values[key] = change.kind == BatchChange::Kind::set ? change.value
                  : change.kind == BatchChange::Kind::offset
                      ? keyed[scene.channel(key)] + change.value
                      : mix(change.value, change.high, hashed_unit(change.seed, key.item + "." + key.channel));
  }
  if (values.empty()) throw Error("nothing selected has an unlocked channel '{}'", change.channel);
  set_channels(document, scene, cursor, values);
}

}  // namespace pinion
