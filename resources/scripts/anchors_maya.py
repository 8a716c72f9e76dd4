"""Ties Pinion's feather joints to the skin again, so that they follow any new animation.

Import the FBX export, and run this file from beside its .json. It has not been tried in Maya.
"""

import json
from pathlib import Path

from maya import cmds


def make_live(path: Path) -> None:
    for anchor in json.loads(path.read_text())["anchors"]:
        # FBX keeps the vertices' order. A locator rides each corner, and the joint takes their weighted mean.
        shape = cmds.listRelatives(anchor["mesh"], shapes=True, noIntermediate=True, fullPath=True)[0]
        cmds.cutKey(anchor["joint"], clear=True)
        for vertex, weight in zip(anchor["vertices"], anchor["weights"]):
            corner = cmds.spaceLocator(name=f"{anchor['joint']}_corner_{vertex}")[0]
            cmds.setAttr(f"{corner}.visibility", False)
            rider = cmds.createNode("closestPointOnMesh")
            cmds.connectAttr(f"{shape}.outMesh", f"{rider}.inMesh")
            cmds.setAttr(f"{rider}.inPosition", *cmds.pointPosition(f"{shape}.vtx[{vertex}]", local=True))
            uv = [cmds.getAttr(f"{rider}.parameter{axis}") for axis in "UV"]
            cmds.delete(rider)
            pin = cmds.createNode("uvPin")
            cmds.connectAttr(f"{shape}.worldMesh[0]", f"{pin}.deformedGeometry")
            cmds.setAttr(f"{pin}.coordinate[0]", *uv)
            cmds.connectAttr(f"{pin}.outputMatrix[0]", f"{corner}.offsetParentMatrix")
            cmds.pointConstraint(corner, anchor["joint"], weight=weight)


if __name__ == "__main__":
    make_live(Path(__file__.removesuffix("_maya.py") + ".json"))
