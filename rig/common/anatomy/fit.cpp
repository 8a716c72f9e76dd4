#include "rig/common/anatomy/fit.h"

#include "core/progress.h"
#include "rig/common/anatomy/shape/accessories.h"
#include "rig/common/anatomy/shape/reading_parts.h"

namespace pinion {
namespace {

constexpr float kFlatterThan = 0.002F;  // of its length: a snake is ten times as thick
constexpr float kFarthestMark = 0.15F;  // of the model's size
constexpr float kSameSideCosine = 0.9F;
constexpr float kLeastPropGain = 1;  // in the cost of the best reading: any simpler body costs a little less
constexpr float kUprightCosine = 0.9F;

// A surface and its readings, which point into it.
struct Study {
  std::unique_ptr<fitting::BodySurface> body;
  std::vector<fitting::Reading> readings;
};

void require_volume(const TriangleMesh& mesh) {
  if (mesh.triangles.empty()) throw Error("the mesh has no triangles with any area, so it has no shape to rig");
  const Moments moments = surface_moments(mesh);
  Box box;
  for (const Vec3 position : mesh.positions) box.add((position - moments.centre) * moments.axes);
  if (box.extent().z < kFlatterThan * box.diagonal())
    throw Error("the mesh is flat, so it has no inside for a skeleton; rig a model with some thickness");
}

void require_marks_on(const TriangleMesh& mesh, std::span<const LimbMark> marks) {
  const float size = bounds_of(mesh.positions).diagonal();
  for (const auto& [role, place] : marks) {
    const char* name = kPartNames[static_cast<int>(role)];
    if (!contains(markable_role_names(), name))
      throw Error("a {} cannot be marked; mark the end of a neck, tail, arm, leg, wing, fin, tentacle, ear or antenna",
                  name);
    if (!is_finite(place) || !SurfaceQuery(mesh).nearest(place, kFarthestMark * size))
      throw Error("the {} mark at {:.3g},{:.3g},{:.3g} is far from the mesh; give a place on its skin", name, place.x,
                  place.y, place.z);
  }
}

Study study(PiecedSurface surface, const BodyTemplate* plan, const FitHints& hints, Vec3 up = kY) {
  Study made{std::make_unique<fitting::BodySurface>(std::move(surface), hints.marks, up)};
  const std::span<const BodyTemplate> plans = plan != nullptr ? std::span(plan, 1) : bundled_templates();
  made.readings = find_readings(*made.body, plans, plan == nullptr, hints);
  if (made.readings.empty())
    throw Error("the mesh has no two ends to run a spine between; check its marks, if it has any");
  return made;
}

// A piece that the artist marked is part of the creature, whatever it looks like.
void keep_marked(const PiecedSurface& surface, std::span<const LimbMark> marks, std::vector<bool>& dropped) {
  for (const LimbMark& mark : marks) {
    const int triangle = SurfaceQuery(surface.mesh).nearest(mark.place)->point.triangle;
    dropped[surface.piece_of[surface.mesh.triangles[triangle][0]]] = false;
  }
}

// Studies the body again without what may be props, and gives those if it then makes better sense.
std::vector<fitting::Prop> set_props_aside(Study& current, Vec3 left, const BodyTemplate* plan, const FitHints& hints) {
  if (current.readings.front().layout->symmetric) return {};
  std::vector<fitting::Prop> props = find_props(*current.body, left);
  std::vector<bool> dropped(current.body->source.pieces.size(), false);
  for (const fitting::Prop& prop : props) {
    for (const int piece : prop.pieces) dropped[piece] = true;
  }
  keep_marked(current.body->source, hints.marks, dropped);
  std::erase_if(props, [&](const fitting::Prop& prop) {
    return !std::ranges::all_of(prop.pieces, [&](int piece) { return dropped[piece]; });
  });
  if (props.empty()) return {};
  Study bare = study(without_pieces(current.body->source, dropped), plan, hints, current.readings.front().up);
  if (bare.readings.front().costs.total() + kLeastPropGain > current.readings.front().costs.total()) return {};
  current = std::move(bare);
  return props;
}

// On the ground below the middle of the spine.
Transform frame_of(const fitting::BodySurface& body, const fitting::Reading& reading, const Part& spine) {
  const Vec3 middle = Path(spine.guides).at_share(0.5F);
  float ground = kInfinity;
  for (const Vec3 position : body.source.mesh.positions) ground = std::min(ground, dot(position - middle, reading.up));
  return {middle + reading.up * ground, look_along(reading.forward(), reading.up)};
}

}  // namespace

std::vector<std::string> markable_role_names() {
  return {"leg", "arm", "wing", "fin", "tentacle", "tail", "neck", "ear", "antenna"};
}

BodyFit fit_body(const TriangleMesh& mesh, const BodyTemplate* plan, const FitHints& hints) {
  Subject subject = find_subject(mesh);
  require_volume(subject.surface.mesh);
  require_marks_on(subject.surface.mesh, hints.marks);
  std::vector<bool> garments = fitting::find_garments(subject.surface);
  keep_marked(subject.surface, hints.marks, garments);
  if (contains(garments, true)) subject.surface = without_pieces(subject.surface, garments);
  report_progress(0.1F);
  Study found = study(std::move(subject.surface), plan, hints);
  if (const Vec3 up = found.readings.front().up; up.y < kUprightCosine)
    found = study(found.body->source, plan, hints, up);
  report_progress(0.4F);
  // A large prop can spoil the reading, but seldom the plane in which most of the surface mirrors itself.
  const Vec3 mirror = found.body->symmetries.front().plane.normal;
  const Vec3 left = found.readings.front().left;
  std::vector<fitting::Prop> props = set_props_aside(found, left, plan, hints);
  if (props.empty() && std::abs(dot(mirror, left)) < kSameSideCosine)
    props = set_props_aside(found, mirror, plan, hints);
  if (hints.reading < 0 || hints.reading >= count(found.readings))
    throw Error("there is no reading {}: the mesh has {}; mark a limb's end instead", hints.reading + 1,
                count(found.readings));
  const fitting::Reading& reading = found.readings[hints.reading];
  // A reading that the artist chose has no rivals.
  const std::span<const fitting::Reading> rivals =
      hints.reading == 0 ? found.readings : std::span<const fitting::Reading>();
  std::vector<Part> parts = parts_of(*found.body, reading, doubts_about(reading, rivals), plan != nullptr);
  const Transform frame = frame_of(*found.body, reading, parts.front());
  for (int p = 0; p < count(props); ++p) parts.push_back(prop_part(props[p], p + 1, parts));
  return {frame,
          std::move(parts),
          reading.layout->symmetric,
          reading.plan->name,
          count(found.readings),
          std::move(subject.floors)};
}

}  // namespace pinion
