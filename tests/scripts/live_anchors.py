"""Run by Blender: makes an export's anchors live, poses the rig anew, and fails if a feather leaves the skin."""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy
from mathutils import Quaternion, Vector

numpy.bool = bool  # Blender 3.4's glTF add-on predates NumPy 1.24


def posed(name):
    return bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())


def skin_points():
    skin = posed("dragon")
    return [skin.matrix_world @ vertex.co for vertex in skin.data.vertices]


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    subprocess.run([sys.argv[-1], "example", "dragon", "--set", "coat.count=10", "--set", "coat.export=joints",
                    "--clip", "hackles", "-o", folder / "a.glb", "--anchors", folder / "a.json"], check=True)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "a.glb"))
    (rig,) = [item for item in bpy.data.objects if item.type == "ARMATURE"]
    runpy.run_path(str(folder / "a_blender.py"), run_name="__main__")
    anchors = json.loads((folder / "a.json").read_text())["anchors"]

rest = skin_points()
for bone in ("neck_1", "neck_3", "spine_2", "tail_2", "tail_5"):
    rig.pose.bones[bone].rotation_quaternion = Quaternion((1, 0.6, 0.3), 0.8)
bpy.context.view_layer.update()
moved, feathers = skin_points(), posed(f"{rig.name}_coat")
slide = travel = 0.0
for anchor in anchors:
    corners = [min(range(len(rest)), key=lambda v: (rest[v] - Vector((x, -z, y))).length_squared)
               for x, y, z in anchor["positions"]]
    socket = sum((moved[v] * weight for v, weight in zip(corners, anchor["weights"])), Vector())
    slide = max(slide, (feathers.matrix_world @ feathers.pose.bones[anchor["joint"]].head - socket).length)
    travel = max(travel, (moved[corners[0]] - rest[corners[0]]).length)
print(f"{len(anchors)} anchors travel up to {travel:.2f} m, and slide {slide:.1e} m")
assert travel > 0.5 and slide < 1e-4
