#include "app/editor/state/selected.h"
#include "app/editor/view/drags.h"
#include "rig/cloth/cloth_edits.h"
#include "rig/coat/growth_surface.h"
#include "rig/framework/authoring/skeleton_edits.h"

namespace pinion {

Drag pin_stroke(Editor& editor, ViewContents& contents, const Camera& camera) {
  return [&editor, &contents, camera](Phase phase, Vec2 pixel, Qt::KeyboardModifiers modifiers) {
    if (phase == Phase::end) return editor.commit("Paint pins");
    if (phase == Phase::start) editor.begin_gesture();
    const std::optional<MeshHit> hit = contents.mesh_under(camera.ray_through(pixel));
    const Cloth* cloth = hit ? cloth_of(editor.document(), editor.scene().meshes[hit->mesh].id) : nullptr;
    if (cloth == nullptr) return;

    // Pins are kept on the mesh as it was modelled, not as it hangs.
    const MeshItem& modelled = *find_by_id(editor.document().setup.meshes, cloth->meshes.front());
    const SplitMesh& split = editor.scene().rig().meshes[hit->mesh].deformer->split();
    Vec3 place(0);
    for (int k = 0; k < 3; ++k)
      place += hit->barycentric[k] * modelled.mesh->positions[split.source_vertices[split.triangles[hit->triangle][k]]];
    const Arguments pin{
        {"place", argument_for(transform_point(
                      to_modelled_space(modelled, rest_world_of(editor.scene(), modelled.carrier)), place))},
        {"weight", modifiers.testFlag(Qt::ControlModifier) ? 0.0 : editor.modes.pin_weight},
        {"radius", static_cast<double>(editor.modes.brush.radius * editor.scene().size())},
        {"strength", static_cast<double>(editor.modes.brush.strength)}};
    editor.preview(editor.as_edit("pin_cloth", on_feature(cloth->id, pin)), true);
  };
}

}  // namespace pinion
