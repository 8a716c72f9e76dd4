#include "app/editor/state/selected.h"
#include "app/editor/view/drags.h"
#include "rig/coat/coat_edits.h"
#include "rig/coat/hide.h"
#include "rig/edit/skeleton_edits.h"

namespace pinion {
namespace {

// The place under the cursor, taken back from the pose to where marks are kept.
std::optional<Mark> mark_under(Editor& editor, ViewContents& contents, const Ray& ray) {
  const std::optional<MeshHit> hit = contents.mesh_under(ray);
  const Module* coat = chosen_coat(editor);
  if (coat == nullptr) editor.say("Add a coat first", Tone::news);
  if (!hit || coat == nullptr || !contains(coat->meshes, editor.scene().meshes[hit->mesh].id)) return std::nullopt;
  const MeshItem& item = editor.scene().meshes[hit->mesh];
  const SplitMesh& split = editor.scene().rig().meshes[hit->mesh].deformer->split();
  const Mat4 to_hide = to_hide_space(item, rest_world_of(editor.scene(), item.carrier));
  const SurfacePoint point{hit->triangle, hit->barycentric};
  const Modes& modes = editor.modes;
  return Mark{modes.mark.kind,
              transform_point(to_hide, point.interpolate(split.positions, split.triangles)),
              unit_or(transform_vector(to_hide, point.interpolate(split.normals, split.triangles)), kY),
              modes.mark.value,
              modes.mark.kind <= Mark::Kind::comb ? modes.brush.radius * editor.scene().size() : 0,
              modes.brush.strength};
}

// Shift starts another row.
float row_number(const Module& coat, bool another) {
  float last = 0;
  for (const Mark& mark : *coat.marks) last = mark.kind == Mark::Kind::row ? std::max(last, mark.value.x) : last;
  return another ? last + 1 : last;
}

}  // namespace

Drag groom_stroke(Editor& editor, ViewContents& contents, const Camera& camera) {
  return [&editor, &contents, camera, last = std::make_shared<std::optional<Vec3>>()](Phase phase, Vec2 pixel,
                                                                                      Qt::KeyboardModifiers modifiers) {
    using enum Mark::Kind;
    if (phase == Phase::end) return editor.commit("Groom");
    std::optional<Mark> mark = mark_under(editor, contents, camera.ray_through(pixel));
    // The brush for the artist's own meshes is the one that picks a feather to pose.
    if (mark && mark->kind == placed && phase == Phase::start) {
      editor.create("Pose a feather", [&, coat = chosen_coat(editor)->id](Document& document, const Scene& scene) {
        return control_feather(document, scene, coat, mark->place);
      });
      editor.modes.tool = Tool::rotate;
      return editor.changed(kModes);
    }
    if (phase == Phase::start) editor.begin_gesture();
    if (!mark || (*last && (mark->kind > comb || distance(**last, mark->place) < 0.3F * mark->radius))) return;
    const std::optional<Vec3> before = std::exchange(*last, mark->place);
    if (mark->kind == comb && !before) return;
    if (mark->kind == comb) mark->value = normalize(mark->place - *before);
    if (mark->kind == row) mark->value = Vec3(row_number(*chosen_coat(editor), modifiers.testFlag(Qt::ShiftModifier)));
    editor.preview([&, coat = chosen_coat(editor)->id](
                       Document& document, const Scene&) { coat_named(document, coat).marks.edit().push_back(*mark); },
                   true);
  };
}

}  // namespace pinion
