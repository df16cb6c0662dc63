"""A line of text as flat triangles, in Blender's own font."""

import re
import unicodedata
from functools import cache, lru_cache

import bpy
import numpy as np

from gaze_core.arrays import Floats

from ..data.meshes import shape_of

BOLDER, WIDER = 0.016, 1.06  # sign lettering is heavier and more open than that of a page
CURVE_STEPS = 3
_RIGHT_TO_LEFT = ("R", "AL")
_ARABIC_FORMS = range(0xFB50, 0xFF00)
_FORM_NAMES = {(0, 0): "<isolated>", (0, 1): "<initial>", (1, 1): "<medial>", (1, 0): "<final>"}


def lettering(text: str) -> Floats:
    """(t, 3, 2) corners, from x = 0 along the base line. A capital is 1 high."""
    corners = _outlines(as_displayed(text))
    if not len(corners):
        return corners
    capital = _outlines("H")[..., 1]
    return (corners - (corners[..., 0].min(), capital.min())) / np.ptp(capital)


def as_displayed(text: str) -> str:
    """Its letters from left to right. Blender neither joins Arabic nor turns a script round."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    kinds = "".join(map(_direction, text))
    runs = [
        _joined(text[run.start() : run.end()])[::-1] if run[1] else text[run.start() : run.end()]
        for run in re.finditer(r"(R(?:[R ]*R)?)|[LN](?:[LN ]*[LN])?| ", kinds)
    ]
    return "".join(runs[::-1] if kinds.lstrip("N ").startswith("R") else runs)


def _direction(letter: str) -> str:
    """Right, left, number or neutral."""
    kind = unicodedata.bidirectional(letter)
    return "R" if kind in _RIGHT_TO_LEFT else {"L": "L", "EN": "N", "AN": "N"}.get(kind, " ")


def _joined(word: str) -> str:
    """Each Arabic letter in the form that its neighbours call for."""
    forms = _arabic_forms()
    links = [
        int(("<initial>", one) in forms and ("<final>", other) in forms)
        for one, other in zip(f" {word}", f"{word} ", strict=True)
    ]
    return "".join(
        forms.get((_FORM_NAMES[links[at], links[at + 1]], letter), letter)
        for at, letter in enumerate(word)
    )


@cache
def _arabic_forms() -> dict[tuple[str, str], str]:
    parts = ((chr(code), unicodedata.decomposition(chr(code)).split()) for code in _ARABIC_FORMS)
    return {(of[0], chr(int(of[1], 16))): form for form, of in parts if len(of) == 2}


@lru_cache(maxsize=256)
def _outlines(text: str) -> Floats:
    curve = bpy.data.curves.new("Lettering", "FONT")
    holder, font = bpy.data.objects.new("Lettering", curve), curve.font
    try:
        curve.body, curve.resolution_u = text, CURVE_STEPS
        curve.offset, curve.space_character = BOLDER, WIDER
        mesh = holder.to_mesh()
        if not (mesh and mesh.polygons):
            return np.empty((0, 3, 2))
        shape = shape_of(mesh)
        return shape.vertices[shape.triangles][..., :2].astype(float)
    finally:
        holder.to_mesh_clear()
        bpy.data.batch_remove([holder, curve])
        if not font.users:
            bpy.data.fonts.remove(font)
