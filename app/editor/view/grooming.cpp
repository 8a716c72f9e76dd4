#include "app/editor/state/selected.h"
#include "app/editor/view/drags.h"
#include "rig/coat/coat_edits.h"
#include "rig/coat/growth_surface.h"
#include "rig/framework/authoring/skeleton_edits.h"

namespace pinion {
namespace {

float world_scale(const MeshItem& item, const Scene& scene) {
  return item.skin.empty() ? 1 : std::max(length(Vec3(RestPlacement(item, scene).matrix(0)[0])), 1e-20F);
}

// The place under the cursor, taken back from the pose to where marks are kept.
std::optional<Mark> mark_under(Editor& editor, ViewContents& contents, const Ray& ray) {
  const std::optional<MeshHit> hit = contents.mesh_under(ray);
  const Groom* coat = chosen<Groom>(editor);
  if (coat == nullptr) editor.say("Add a coat first", Tone::news);
  if (!hit || coat == nullptr || !contains(coat->meshes, editor.scene().meshes[hit->mesh].id)) return std::nullopt;
  const MeshItem& item = editor.scene().meshes[hit->mesh];
  const SplitMesh& split = editor.scene().rig().meshes[hit->mesh].deformer->split();
  const Mat4 to_growth = to_modelled_space(item, rest_world_of(editor.scene(), item.carrier));
  const SurfacePoint point{hit->triangle, hit->barycentric};
  Mark mark = editor.modes.mark();
  mark.place = transform_point(to_growth, point.interpolate(split.positions, split.triangles));
  mark.normal = unit_or(transform_vector(to_growth, point.interpolate(split.normals, split.triangles)), kY);
  // The circle is drawn in the world, and the mesh may have been modelled in other units.
  mark.radius *= editor.scene().size() / world_scale(item, editor.scene());
  // Clearing goes right through, so that one dab bares both sides of a beak.
  if (mark.kind == Mark::Kind::density && mark.value.x == 0) mark.normal = Vec3(0);
  return mark;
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
      editor.perform("pose_feather", on_feature(chosen<Groom>(editor)->id, {{"place", argument_for(mark->place)}}));
      editor.modes.tool = Tool::rotate;
      return editor.changed(kModes);
    }
    if (phase == Phase::start) editor.begin_gesture();
    if (!mark || (*last && (mark->kind > comb || distance(**last, mark->place) < 0.3F * mark->radius))) return;
    const std::optional<Vec3> before = std::exchange(*last, mark->place);
    if (mark->kind == comb && !before) return;
    if (mark->kind == comb) mark->value = normalize(mark->place - *before);
    const Id coat = chosen<Groom>(editor)->id;
    // Shift starts another row.
    if (mark->kind == row)
      return editor.preview(
          editor.as_edit("coat_row", on_feature(coat, {{"points", argument_for(mark->place)},
                                                       {"new_row", modifiers.testFlag(Qt::ShiftModifier)}})),
          true);
    const Arguments dab{{"brush", std::string(kMarkNames[static_cast<int>(mark->kind)])},
                        {"places", argument_for(mark->place)},
                        {"normal", argument_for(mark->normal)},
                        {"value", argument_for(mark->value)},
                        {"radius", static_cast<double>(mark->radius)},
                        {"strength", static_cast<double>(mark->strength)}};
    editor.preview(editor.as_edit("paint_coat", on_feature(coat, dab)), true);
  };
}

}  // namespace pinion
