"""A line of text as flat triangles, in Blender's own font."""

import re
import unicodedata
from functools import cache, lru_cache

import bpy
import numpy as np

from gaze_core.arrays import Floats

from ..data.meshes import array_of, vertices_of
from .glyphs import filled

BOLDER, WIDER = 0.016, 1.06  # sign lettering is heavier and more open than that of a page
CURVE_STEPS = 3
PLAIN_ONE = "\N{MATHEMATICAL SANS-SERIF DIGIT ONE}"  # the font's own 1 looks like an I
_RIGHT_TO_LEFT = ("R", "AL")
# Of Devanagari, Bengali, Gurmukhi, Gujarati, Tamil and Malayalam: typed after their consonant.
_VOWEL_BEFORE = re.compile("(.)([\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0bc6-\u0bc8\u0d46-\u0d48])")
_ARABIC_FORMS = range(0xFB50, 0xFF00)
_FORM_NAMES = {(0, 0): "<isolated>", (0, 1): "<initial>", (1, 1): "<medial>", (1, 0): "<final>"}


def lettering(text: str) -> Floats:
    """(t, 3, 2) corners, from x = 0 along the base line. A capital is 1 high."""
    corners = _triangles(as_displayed(text).replace("1", PLAIN_ONE))
    if not len(corners):
        return corners
    capital = _triangles("H")[..., 1]
    return (corners - (corners[..., 0].min(), capital.min())) / np.ptp(capital)


def letter(text: str) -> tuple[Floats, float]:
    """(t, 3, 2) corners from where the pen stands, and how far it moves on. A capital is 1 high."""
    text, capital = text.replace("1", PLAIN_ONE), _triangles("H")
    advance = _triangles(f"{text}H")[..., 0].max() - capital[..., 0].max()
    height = np.ptp(capital[..., 1])
    return _triangles(text) / height, float(advance / height)


def as_displayed(text: str) -> str:
    """Its letters from left to right. Blender neither joins them nor puts them in order."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = _VOWEL_BEFORE.sub(r"\2\1", text)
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
def _triangles(text: str) -> Floats:
    curve = bpy.data.curves.new("Lettering", "FONT")
    holder, font = bpy.data.objects.new("Lettering", curve), curve.font
    try:
        curve.body, curve.resolution_u = text, CURVE_STEPS
        curve.fill_mode, curve.space_character = "NONE", WIDER
        mesh = holder.to_mesh()
        if not (mesh and mesh.edges):
            return np.empty((0, 3, 2))
        edges = array_of(mesh.edges, "vertices", 2, np.int32)
        closing = edges[abs(edges[:, 0] - edges[:, 1]) > 1].max(axis=1)
        loops = np.split(vertices_of(mesh)[:, :2].astype(float), np.sort(closing)[:-1] + 1)
        return filled(loops, BOLDER)
    finally:
        holder.to_mesh_clear()
        bpy.data.batch_remove([holder, curve])
        if not font.users:
            bpy.data.fonts.remove(font)
