"""The plain colours that the outdoor samples share, muted so that an ad stands out from them."""

import bpy
from mathutils import Color

from . import finishes

SRGB = {
    "Asphalt": "55585f",
    "Paving": "bdb6a9",
    "Flagstone": "cdb99b",
    "Stone": "a39b8d",
    "Concrete": "c6c5c0",
    "Gravel": "d6c398",
    "Rock": "8d8a86",
    "Earth": "75684a",
    "Grass": "7fa356",
    "Dark Grass": "71974d",
    "Turf": "62a04a",
    "Dark Turf": "549140",
    "Water": "3f8399",
    "Leaves": "5b8c46",
    "Spring Leaves": "8aad4a",
    "Autumn Leaves": "d09a45",
    "Needles": "3c6b4a",
    "Timber": "7d5a3e",
    "Iron": "30363d",
    "Steel": "9aa3ab",
    "Window": "45627a",
    "White": "edebe4",
    "Red": "bf4438",
    "Blue": "33609c",
    "Navy": "263a5c",
    "Teal": "2f7672",
    "Yellow": "e3b341",
    "Cream Plaster": "e6d8b8",
    "Ochre Plaster": "dcb372",
    "Rose Plaster": "d49f8b",
    "Sage Plaster": "a9b99f",
    "Blue Plaster": "9db4c4",
    "Brick": "a8654f",
    "Roof Tiles": "b05f43",
    "Slate": "59626f",
}
GLOSSY = ("Water", "Window")


def tint(name: str) -> bpy.types.Material:
    """The open file's material of this colour, made when it is first asked for."""
    if material := bpy.data.materials.get(name):
        return material
    colour = Color([byte / 255 for byte in bytes.fromhex(SRGB[name])]).from_srgb_to_scene_linear()
    return finishes.paint(name, colour[:], roughness=0.2 if name in GLOSSY else 0.85)
