#include "rig/common/anatomy/fit.h"

#include "rig/common/anatomy/shape/reading_parts.h"
#include "rig/common/anatomy/shape/study.h"
#include "rig/common/anatomy/shape/trial.h"

namespace pinion {
namespace {

constexpr float kFlatterThan = 0.002F;  // of its length: a snake is ten times as thick
constexpr float kFarthestMark = 0.15F;  // of the model's size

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
  const fitting::Study found = fitting::study_creature(std::move(subject.surface), plan, hints);
  if (hints.reading < 0 || hints.reading >= count(found.readings))
    throw Error("there is no reading {}: the mesh has {}; mark a limb's end instead", hints.reading + 1,
                count(found.readings));
  const fitting::Reading& reading = found.readings[hints.reading];
  // A reading that the artist chose has no rivals.
  const std::span<const fitting::Reading> rivals =
      hints.reading == 0 ? found.readings : std::span<const fitting::Reading>();
  std::vector<Part> parts = parts_of(*found.body, reading, doubts_about(reading, rivals), plan != nullptr);
  const fitting::Trial trial = try_skeleton(*found.body, reading, parts);
  for (int p = 0; p < count(parts); ++p) parts[p].doubtful |= fails_trial(trial.faults[p], parts[p].kind);
  const Transform frame = frame_of(*found.body, reading, parts.front());
  for (int p = 0; p < count(found.props); ++p) parts.push_back(prop_part(found.props[p], p + 1, parts));
  return {frame,
          std::move(parts),
          reading.layout->symmetric,
          reading.plan->name,
          count(found.readings),
          std::move(subject.floors)};
}

}  // namespace pinion
