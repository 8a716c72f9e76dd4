"""Ties Pinion's feather joints to the skin again, so that they follow any new animation.

Import the glTF export, and run this file from beside its .json. Each joint's root then rides its point of the skin,
and it turns with the bone that moves that point most.
"""

import json
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector, kdtree


def vertex_finder(skin: Any) -> Any:
    """Importers renumber vertices, so they are found by where they are in the stored pose."""
    posed = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
    tree = kdtree.KDTree(len(posed.data.vertices))
    for vertex in posed.data.vertices:
        tree.insert(posed.matrix_world @ vertex.co, vertex.index)
    tree.balance()
    return tree


def show_stored_pose(rigs: list[Any]) -> None:
    for owner in [*rigs, *bpy.data.shape_keys]:
        if owner.animation_data:
            owner.animation_data.action = None
            for track in owner.animation_data.nla_tracks:
                track.mute = True
    for rig in rigs:
        for bone in rig.pose.bones:
            bone.matrix_basis.identity()
    bpy.context.view_layer.update()


def own_armature(rig: Any, joints: set[str], skins: set[Any]) -> Any:
    """A bone cannot follow a mesh that its own armature deforms, so the feathers move to a copy that follows it."""
    copy = rig.copy()
    copy.name = f"{rig.name}_coat"
    copy.animation_data_clear()
    bpy.context.collection.objects.link(copy)
    for bone in copy.pose.bones:
        if not any(each.name in joints for each in [bone, *bone.parent_recursive]):
            follow = bone.constraints.new("COPY_TRANSFORMS")
            follow.target, follow.subtarget = rig, bone.name
    for item in bpy.data.objects:
        if item.type == "MESH" and item not in skins and item.name.startswith("coat"):
            for modifier in item.modifiers:
                if modifier.type == "ARMATURE" and modifier.object == rig:
                    modifier.object = copy
    return copy


def make_live(path: Path) -> None:
    anchors = json.loads(path.read_text())["anchors"]
    joints = {anchor["joint"] for anchor in anchors}
    meshes = [item for item in bpy.data.objects if item.type == "MESH"]
    skins = {name: next(item for item in meshes if name in (item.name, item.data.name))
             for name in {anchor["mesh"] for anchor in anchors}}
    rigs = [item for item in bpy.data.objects if item.type == "ARMATURE"]
    show_stored_pose(rigs)
    finders = {name: vertex_finder(skin) for name, skin in skins.items()}
    copies = [own_armature(rig, joints, set(skins.values())) for rig in rigs if joints & set(rig.pose.bones.keys())]
    for anchor in anchors:
        skin = skins[anchor["mesh"]]
        group = skin.vertex_groups.new(name=f"anchor_{anchor['joint']}")
        for (x, y, z), weight in zip(anchor["positions"], anchor["weights"]):
            group.add([finders[anchor["mesh"]].find(Vector((x, -z, y)))[1]], weight, "ADD")
        bone = next(copy.pose.bones[anchor["joint"]] for copy in copies if anchor["joint"] in copy.pose.bones)
        ride = bone.constraints.new("COPY_LOCATION")
        ride.target, ride.subtarget = skin, group.name


if __name__ == "__main__":
    make_live(Path(__file__.removesuffix("_blender.py") + ".json"))
