#include "rig/body/corrections.h"

#include <sstream>

#include "rig/body/fitting.h"
#include "rig/body/imported_joints.h"
#include "rig/common/anatomy/chains.h"
#include "rig/common/skin/bind.h"

namespace pinion {
namespace {

constexpr float kSameMarkWithin = 0.03F;  // of the scene's size

void fit_again(Document& document, const Scene& scene, const Id& id, FitHints hints, Notes& notes) {
  const Body& body = document.setup.features.at<Body>(id);
  if (on_imported_skeleton(body)) {
    read_skeleton_again(document, scene, id, std::move(hints), notes);
    return;
  }
  rig_from_shape(document, scene, {body.plan, body.own_template, std::move(hints)}, body.meshes, {}, notes);
}

void spread_joints(Body& body, Part& part, int joints) {
  const std::vector<Vec3> old = part.guides;
  const int kept = part.kind == PartKind::neck ? 1 : 0;
  const Path way{std::span(old).first(old.size() - kept)};
  part.labels = labels_for(part, joints + 1);
  part.guides.clear();
  for (int g = 0; g < joints - kept; ++g)
    part.guides.push_back(way.at_share(static_cast<float>(g) / static_cast<float>(joints - kept)));
  append(part.guides, std::span(old).last(1 + kept));
  for (Part& child : body.parts) {
    if (child.parent != part.id) continue;
    const bool is_on_last_bone = child.attach >= count(old) - 2;
    const auto nearness = [&](int g) { return -distance(part.guides[g], old[child.attach]); };
    child.attach = is_on_last_bone ? joints - 1 : best_index(joints, nearness);
  }
}

}  // namespace

void mark_limb(Document& document, const Scene& scene, const Id& body, const LimbMark& mark, Notes& notes) {
  FitHints hints = document.setup.features.at<Body>(body).hints;
  const bool is_one_of_a_kind = mark.role == PartKind::neck || mark.role == PartKind::tail;
  std::erase_if(hints.marks, [&](const LimbMark& old) {
    return distance(old.place, mark.place) < kSameMarkWithin * scene.size() ||
           (is_one_of_a_kind && old.role == mark.role);
  });
  hints.marks.push_back(mark);
  hints.reading = 0;
  fit_again(document, scene, body, std::move(hints), notes);
}

void clear_limb_marks(Document& document, const Scene& scene, const Id& body, Notes& notes) {
  FitHints hints = document.setup.features.at<Body>(body).hints;
  hints.marks.clear();
  hints.reading = 0;
  fit_again(document, scene, body, std::move(hints), notes);
}

void take_next_reading(Document& document, const Scene& scene, const Id& body, Notes& notes) {
  const Body& old = document.setup.features.at<Body>(body);
  if (old.readings < 2) throw Error("'{}' has no other likely reading; mark a limb's end instead", old.name);
  FitHints hints = old.hints;
  hints.reading = (hints.reading + 1) % old.readings;
  fit_again(document, scene, body, std::move(hints), notes);
}

void set_joint_count(Document& document, const Scene& scene, const Id& body, const Id& part, int joints) {
  Body& edited = document.setup.features.edit<Body>(body);
  Part* target = find_by_id(edited.parts, part);
  if (target == nullptr) throw Error("'{}' has no part '{}'", edited.name, part);
  if (!target->joints.empty())
    throw Error("the joints of '{}' are the imported skeleton's, which rigging leaves as it is", part);
  if (has_ik(*target)) throw Error("'{}' is a limb, whose IK needs the joints that it has", part);
  if (target->kind == PartKind::neck && count(target->guides) == 2 && joints > 1)
    throw Error("'{}' is a head with no neck, so it has one joint", part);
  const int fewest = std::min(1 + fixed_end_bones(target->kind), count(target->guides) - 1);
  if (joints < fewest) throw Error("'{}' needs at least {} joints", part, fewest);
  spread_joints(edited, *target, joints);
  const Part* twin = Settings(edited.settings).on("body.symmetric") ? twin_of(edited, *target) : nullptr;
  if (twin != nullptr) spread_joints(edited, *find_by_id(edited.parts, twin->id), joints);
  if (!edited.meshes.empty() && !on_imported_skeleton(edited)) bind_body(document, scene, body);
}

LimbMark parse_mark(const std::string& text) {
  const std::size_t equals = text.find('=');
  const int role = index_of(kPartNames, text.substr(0, equals));
  std::istringstream numbers(equals == std::string::npos ? "" : text.substr(equals + 1));
  numbers.imbue(std::locale::classic());
  Vec3 place(0);
  std::array<char, 2> commas{};
  numbers >> place.x >> commas[0] >> place.y >> commas[1] >> place.z;
  if (numbers.fail() || !numbers.eof() || commas != std::array{',', ','})
    throw Error("the mark '{}' must be ROLE=X,Y,Z, such as leg=0.1,0,0.2", text);
  if (role < 0) throw Error("the mark '{}' names no role; give one such as leg, arm, wing, tail or neck", text);
  return {static_cast<PartKind>(role), place};
}

}  // namespace pinion
