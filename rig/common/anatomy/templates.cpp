#include "rig/common/anatomy/templates.h"

#include <nlohmann/json.hpp>
#include <set>

#include "core/animation/path.h"
#include "resources/resources.h"

namespace pinion {
namespace {

using Json = nlohmann::json;

constexpr Vec2 kUprightPitch{60, 105};  // degrees, where a template gives none
constexpr Vec2 kLevelPitch{-20, 40};

Vec3 vector_at(const Json& list, int first) {
  return {list.at(first).get<float>(), list.at(first + 1).get<float>(), list.at(first + 2).get<float>()};
}

BodyTemplate::Piece parse_piece(const Json& json, const BodyTemplate& earlier, std::set<std::string>& labels) {
  BodyTemplate::Piece piece{
      .lift = json.value("lift", 0.F), .optional = json.value("optional", false), .fan = json.value("fan", false)};
  if (json.contains("inset")) piece.inset = vector_at(json.at("inset"), 0);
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

void find_places(BodyTemplate& shape) {
  std::vector<Vec3> points = shape.typical(shape.pieces.front().part);
  append(points, shape.typical(shape.first(PartKind::neck)->part));
  const Path trunk(points);
  const BodyTemplate::Piece* tail = shape.first(PartKind::tail);
  const float behind = tail == nullptr ? 0
                                       : Path(shape.typical(tail->part)).length() +
                                             distance(points.front(), shape.typical(tail->part).front());
  const Vec2 tails(tail != nullptr && tail->optional ? 0 : behind, behind);
  for (BodyTemplate::Piece& piece : shape.pieces) {
    const std::vector<Vec3> guides = shape.typical(piece.part);
    piece.place = (tails + trunk.distance_nearest(guides.front())) / (tails + trunk.length() + 1e-20F);
    if (tail != nullptr && piece.part.parent == tail->part.id) {
      const Path way(shape.typical(tail->part));
      piece.place = Vec2(way.length() - way.distance_nearest(guides.front())) / (behind + trunk.length() + 1e-20F);
    }
    piece.span = std::max(Path(guides).length() / (tails.x + trunk.length() + 1e-20F), 1e-6F);
  }
}

}  // namespace

std::vector<std::string> template_names() { return resource_names("templates"); }

const std::vector<BodyTemplate>& bundled_templates() {
  static const std::vector<BodyTemplate> all = [] {
    std::vector<BodyTemplate> parsed;
    for (const std::string& name : template_names()) parsed.push_back(find_template(name));
    return parsed;
  }();
  return all;
}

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
    shape.flat_tail = parsed.value("flat_tail", 0.F);
    shape.rarity = parsed.value("rarity", 0.F);
    shape.pitch = shape.upright ? kUprightPitch : kLevelPitch;
    if (parsed.contains("pitch"))
      shape.pitch = {parsed.at("pitch").at(0).get<float>(), parsed.at("pitch").at(1).get<float>()};
    std::set<std::string> labels{"root"};
    for (const Json& part : parsed.at("parts")) {
      where = fmt::format("{}, part {}", source, part.value("name", "?"));
      shape.pieces.push_back(parse_piece(part, shape, labels));
    }
    where = source;
    if (shape.first(PartKind::neck) == nullptr) throw Error("a template needs a spine and a neck");
    find_places(shape);
    return shape;
  } catch (const std::exception& error) {
    throw Error("{}: {}", where, error.what());
  }
}

const BodyTemplate::Piece* BodyTemplate::first(PartKind kind) const {
  const auto found = std::ranges::find_if(pieces, [&](const Piece& piece) { return piece.part.kind == kind; });
  return found == pieces.end() ? nullptr : &*found;
}

std::vector<Vec3> BodyTemplate::typical(const Part& part) const {
  std::vector<Vec3> guides = part.guides;
  for (Vec3& guide : guides) guide *= proportions * Vec3(0.5F, 1, 0.5F);
  return guides;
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
