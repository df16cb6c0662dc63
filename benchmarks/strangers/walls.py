"""Walls in a level's own style, with their doors, windows, painted features and props."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from . import props, textures
from .model import Face, Frame, Model, Span, box, prism, sheet
from .textures import Feature, Finish, plain

# The least and most width, and the bottom and top, in metres.
FEATURES = {
    "doorway": (1.0, 1.6, 0.0, 2.1),
    "door": (0.85, 1.05, 0.0, 2.1),
    "flush door": (0.85, 1.05, 0.0, 2.05),
    "roller door": (2.4, 3.0, 0.0, 2.4),
    "window": (1.0, 1.8, 0.9, 2.1),
    "painted door": (0.9, 1.1, 0.0, 2.1),
    "painted window": (1.0, 1.6, 0.95, 2.1),
    "painted sign": (0.8, 1.6, 1.4, 1.9),
    "painted light strip": (0.18, 0.25, 0.3, 2.4),
    "wardrobe": (1.2, 2.0, 0.0, 1.9),
    "crate": (1.8, 2.4, 0.0, 1.8),
    "seats": (1.3, 2.0, 0.0, 0.9),
}
OPENINGS = ("doorway", "door", "flush door", "roller door", "window")
PROPS = {"wardrobe": props.wardrobe, "crate": props.crates, "seats": props.seats}
PAINTED = tuple(kind for kind in FEATURES if kind.startswith("painted"))


@dataclass(frozen=True)
class Style:
    """How one maker builds all walls."""

    build: str  # "boxes", "skins" or "kit"
    thickness: float
    module: float
    seam: float
    bevel: float
    skirting: bool
    patterns: tuple[str, ...]
    kinds: tuple[str, ...]  # of the features that this level has

    @classmethod
    def draw(cls, model: Model, kinds: tuple[str, ...]) -> "Style":
        """Some style, with some of these features."""
        build, textured = model.pick(("boxes", "skins", "kit")), model.chance(0.7, "textured")
        model.traits.add(build)
        kinds = tuple(each for each in kinds if textured or each not in PAINTED)
        return cls(
            build,
            thickness=model.between(0.12, 0.35),
            module=model.pick((1.0, 1.5, 2.0, 2.0, 3.0)),
            seam=model.pick((0.0, 0.002, 0.005, 0.008)),
            bevel=model.pick((0.0, 0.005, 0.01, 0.02)),
            skirting=model.chance(0.3),
            patterns=textures.PATTERNS[1:] if textured else ("plain",),
            kinds=tuple(each for each in kinds if model.chance(0.6)),
        )

    def finish(self, model: Model) -> Finish:
        """Some bare wall."""
        return textures.patterned(model.pick(self.patterns), model.random)


def feature(model: Model, kind: str, left: float) -> Feature:
    """A feature of a usual size."""
    least, most, bottom, top = FEATURES[kind]
    return Feature(kind, left, left + model.between(least, most), bottom, top)


def scatter(model: Model, kinds: tuple[str, ...], length: float) -> list[Feature]:
    """Features along a wall, clear of its corners and with bare stretches between them."""
    found, left = [], model.between(1.4, 4.0)
    while kinds and (each := feature(model, model.pick(kinds), left)).right < length - 1.4:
        found.append(each)
        left = each.right + model.between(0.6, 4.5)
    return found


def wall(
    model: Model,
    style: Style,
    frame: Frame,
    size: tuple[float, float],
    finish: Finish,
    features: list[Feature],
    two_sided: bool = False,
) -> None:
    """A wall behind the frame's plane. A skin has a second face only if it is `two_sided`."""
    length, height = size
    pictured = [each for each in features if each.kind in PAINTED]
    front = textures.painted(finish, size, pictured, model.random) if pictured else finish
    openings = [each for each in features if each.kind in OPENINGS]
    skin: list[Face] = []
    for along, up in _pieces(style, size, openings):
        if style.build != "skins":
            model.add("Wall", _block(style, frame, along, up, front, finish))
        else:
            skin += sheet(frame, along, up, front)
            if two_sided:
                other = (length - along[1], length - along[0])
                skin += sheet(frame.behind(length, style.thickness), other, up, finish)
        if style.skirting and up[0] == 0:
            model.add("Skirting", box(frame, (along[0], 0, 0), (along[1], 0.015, 0.1), props.STEEL))
    if skin:
        model.add(
            "Wall",
            skin + [each for hole in openings for each in _reveal(style, frame, hole, finish)],
        )
    back = frame.behind(length, style.thickness * (two_sided or style.build != "skins"))
    model.walls += [side.surface("wall", (0, length), (0, height)) for side in (frame, back)]
    for each in features:
        fit(model, frame, each)
    for each in openings:
        along = (length - each.right, length - each.left)
        model.features.append(back.surface(each.kind, along, each.up))


def fit(model: Model, frame: Frame, each: Feature) -> None:
    """Build what fills an opening or stands before the wall, and keep panels off it."""
    at, width = frame.moved(each.left), each.right - each.left
    model.features.append(frame.surface(each.kind, each.along, each.up))
    leaf = plain("Leaf", model.random)
    if each.kind in PROPS:
        PROPS[each.kind](model, at, width)
    elif each.kind == "door":
        faces = box(at, (0, -0.08, 0), (width, -0.04, each.top), leaf)
        faces += box(at, (0.06, -0.13, 1.0), (0.2, 0.01, 1.03), props.STEEL)
        model.add("Door", faces + _casing(at, width, each))
    elif each.kind == "flush door":
        model.add(
            "Door", box(at, (0.003, -0.05, 0.003), (width - 0.003, 0, each.top - 0.003), leaf)
        )
    elif each.kind == "roller door":
        faces = box(at, (0, -0.08, 0), (width, -0.06, each.top), props.STEEL)
        for z in np.arange(0, each.top - 0.05, 0.1):
            faces += box(at, (0, -0.06, z), (width, -0.045, z + 0.08), props.STEEL)
        model.add("Shutter", faces)
    elif each.kind == "window":
        glass = Finish("Glass", (0.3, 0.45, 0.6), alpha=model.pick((0.25, 1.0)), culls=False)
        pane = sheet(at.moved(out=-0.06), (0, width), each.up, glass)
        sill = box(at, (-0.06, -0.1, each.bottom - 0.04), (width + 0.06, 0.05, each.bottom), leaf)
        model.add("Window", pane + sill + _casing(at, width, each))


def _pieces(
    style: Style, size: tuple[float, float], openings: list[Feature]
) -> list[tuple[Span, Span]]:
    """The rectangles that are left round the openings, cut into modules if it is a kit."""
    length, height = size
    pieces: list[tuple[Span, Span]] = []
    ends = [0.0, *(end for each in openings for end in each.along), length]
    for left, right in zip(ends[::2], ends[1::2], strict=True):
        joints = np.arange(left + style.module, right - 0.2, style.module)
        cuts = [left, *(joints if style.build == "kit" else ()), right]
        pieces += [(along, (0, height)) for along in pairwise(cuts)]
    for each in openings:
        spans = ((0, each.bottom), (each.top, height))
        pieces += [(each.along, up) for up in spans if up[1] > up[0]]
    return pieces


def _block(
    style: Style, frame: Frame, along: Span, up: Span, front: Finish, rest: Finish
) -> list[Face]:
    """A solid piece of wall. Only its front shows what is painted."""
    seam, bevel = (style.seam, style.bevel) if style.build == "kit" else (0, 0)
    left, right = along[0] + seam / 2, along[1] - seam / 2
    plan = [(left, -style.thickness), (right, -style.thickness), (right, -bevel)]
    plan += [(right - bevel, 0), (left + bevel, 0)] if bevel else []
    plan += [(left, -bevel)]
    fronts, others = prism(frame, plan, up, front), prism(frame, plan, up, rest)
    return others[:5] + fronts[5:]  # the bottom, the top, two ends and the back come first


def _reveal(style: Style, frame: Frame, hole: Feature, finish: Finish) -> list[Face]:
    """The four faces that line an opening in a skin."""
    low, high = (hole.left, -style.thickness, hole.bottom), (hole.right, 0, hole.top)
    faces = box(frame, low, high, finish)
    return [flipped(faces[side]) for side in (0, 1, 2, 4)]


def _casing(frame: Frame, width: float, hole: Feature) -> list[Face]:
    trim = Finish("Trim", (0.9, 0.9, 0.88))
    faces = box(frame, (-0.07, -0.1, hole.top), (width + 0.07, 0.02, hole.top + 0.07), trim)
    for left in (-0.07, width):
        faces += box(frame, (left, -0.1, hole.bottom), (left + 0.07, 0.02, hole.top), trim)
    return faces


def flipped(face: Face) -> Face:
    """The face with its normal the other way."""
    return replace(face, corners=face.corners[::-1], uv=face.uv[::-1])
