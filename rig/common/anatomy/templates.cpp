#include "rig/common/anatomy/templates.h"

#include <nlohmann/json.hpp>
#include <set>

#include "resources/resources.h"

namespace pinion {
namespace {

using Json = nlohmann::json;

Vec3 vector_at(const Json& list, int first) {
  return {list.at(first).get<float>(), list.at(first + 1).get<float>(), list.at(first + 2).get<float>()};
}

BodyTemplate::Piece parse_piece(const Json& json, const BodyTemplate& earlier, std::set<std::string>& labels) {
  BodyTemplate::Piece piece{.inset = vector_at(json.value("inset", Json{0, 0, 0}), 0),
                            .lift = json.value("lift", 0.F),
                            .optional = json.value("optional", false),
                            .fan = json.value("fan", false)};
  Part& part = piece.part;
  const int kind = index_of(kPartNames, json.at("kind").get<std::string>());
  if (kind < 0) throw Error("{} is not a kind of part", json.at("kind").dump());
  part.kind = static_cast<PartKind>(kind);
  part.side = json.value("pair", false) ? Side::left : Side::centre;
  part.id = json.at("name").get<std::string>() + suffix_of(part.side);
  part.attach = std::max(json.value("attach", 0), 0);
  part.ik_first = std::max(json.value("ik_first", 0), 0);
  part.ik_bones = std::max(json.value("ik_bones", 2), 0);
  for (const Json& guide : json.at("guides")) {
    part.labels.push_back(guide.at(0));
    part.guides.push_back(vector_at(guide, 1));
    if (!labels.insert(part.labels.back()).second) throw Error("two guides are called '{}'", part.labels.back());
  }
  if (count(part.guides) < (piece.fan ? 4 : 2)) throw Error("it has too few guides");
  const std::string parent = json.value("parent", "");
  for (const BodyTemplate::Piece& other : earlier.pieces) {
    if (other.part.id == part.id) throw Error("another part has its name");
    if (other.part.id == parent + suffix_of(other.part.side)) part.parent = other.part.id;
  }
  if (part.parent.empty() != earlier.pieces.empty())
    throw Error("its parent must be listed before it, and the first part has none");
  if (earlier.pieces.empty() && part.kind != PartKind::spine) throw Error("the first part must be the spine");
  return piece;
}

}  // namespace

std::vector<std::string> template_names() { return resource_names("templates"); }

BodyTemplate find_template(const std::string& name) {
  const auto found = resources().find("templates/" + name + ".json");
  if (found == resources().end()) throw Error("there is no template '{}'; 'pinion rig --help' lists them", name);
  return parse_template(found->second, name);
}

BodyTemplate parse_template(std::string_view json, const std::string& source) {
  std::string where = source;
  try {
    const Json parsed = Json::parse(json);
    BodyTemplate shape{parsed.at("name"), glm::max(vector_at(parsed.at("proportions"), 0), Vec3(1e-3F)),
                       parsed.value("upright", false), parsed.value("head_bulk", 0.F), parsed.value("slender", false)};
    std::set<std::string> labels{"root"};
    for (const Json& part : parsed.at("parts")) {
      where = fmt::format("{}, part {}", source, part.value("name", "?"));
      shape.pieces.push_back(parse_piece(part, shape, labels));
    }
    where = source;
    if (shape.first(PartKind::neck) == nullptr) throw Error("a template needs a spine and a neck");
    return shape;
  } catch (const std::exception& error) {
    throw Error("{}: {}", where, error.what());
  }
}

const BodyTemplate::Piece* BodyTemplate::first(PartKind kind) const {
  const auto found = std::ranges::find_if(pieces, [&](const Piece& piece) { return piece.part.kind == kind; });
  return found == pieces.end() ? nullptr : &*found;
}

Part mirrored_part(Part part, const Plane& plane) {
  const std::string own = suffix_of(part.side), other = suffix_of(opposite(part.side));
  for (Id* id : {&part.id, &part.parent}) {
    if (id->ends_with(own)) id->replace(id->size() - own.size(), own.size(), other);
  }
  part.side = opposite(part.side);
  for (Vec3& guide : part.guides) guide = plane.mirror(guide);
  return part;
}

}  // namespace pinion
