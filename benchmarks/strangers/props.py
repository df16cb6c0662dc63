"""Things that stand in a level. Each is built from its frame's origin, along and out."""

from itertools import product

import numpy as np

from gaze_core.arrays import Point

from . import textures
from .model import Face, Frame, Model, box, face, prism, sheet, sides
from .textures import Finish, plain

STEEL = Finish("Steel", (0.35, 0.36, 0.38))
GOING_M, FLIGHT_WIDTH_M, HEAD_ROOM_M = 0.28, 1.2, 2.5


def wardrobe(model: Model, frame: Frame, width: float) -> None:
    """A carcass on a plinth, with two leaves."""
    wood, height = plain("Wood", model.random), model.between(1.9, 2.3)
    faces = box(frame, (0.03, 0.05, 0), (width - 0.03, 0.55, 0.08), wood)
    faces += box(frame, (0, 0.02, 0.08), (width, 0.6, height), wood)
    for left, knob in ((0.01, width / 2 - 0.08), (width / 2 + 0.005, width / 2 + 0.06)):
        faces += box(frame, (left, 0.6, 0.1), (left + width / 2 - 0.015, 0.62, height - 0.02), wood)
        faces += box(frame, (knob, 0.62, 1.0), (knob + 0.02, 0.65, 1.15), STEEL)
    model.add("Wardrobe", faces)
    _forbid(model, "wardrobe", frame, (0, 0.02, 0), (width, 0.62, height))


def crates(model: Model, frame: Frame, width: float) -> None:
    """A stack, two wide and two high, of crates with battens at their edges."""
    wood, side = textures.patterned("planks", model.random), width / 2
    for left, z in product((0, side), (0, side)):
        at = frame.moved(left, 0.05, z)
        faces = box(at, (0.02, 0.02, 0), (side - 0.02, side - 0.02, side), wood)
        for x, y in product((0.005, side - 0.085), repeat=2):
            faces += box(at, (x, y, 0), (x + 0.08, y + 0.08, side), wood)
        model.add("Crate", faces)
    _forbid(model, "crate", frame, (0, 0.05, 0), (width, side + 0.05, width))


def seats(model: Model, frame: Frame, width: float) -> None:
    """A row of chairs, or a bench."""
    wood, height = plain("Wood", model.random), model.between(0.42, 0.48)
    chairs = model.chance(0.5)
    wide = 0.45 if chairs else width
    for left in np.arange(0, width - 0.45, 0.6) if chairs else [0]:
        at = frame.moved(left, 0.08)
        faces = box(at, (0, 0, height - 0.05), (wide, 0.45, height), wood)
        faces += box(at, (0, 0, height), (wide, 0.04, 0.9), wood)
        for x, y in product((0, wide - 0.04), (0, 0.41)):
            faces += box(at, (x, y, 0), (x + 0.04, y + 0.04, height - 0.05), wood)
        model.add("Chair" if chairs else "Bench", faces)


def van(model: Model, frame: Frame) -> None:
    """A box van, 5 m long and 2 m wide, on four wheels."""
    paint, height = plain("Body", model.random, 0.3, 0.95), model.between(2.2, 2.5)
    tyre = Finish("Tyre", (0.05, 0.05, 0.05))
    faces = box(frame, (0, 0, 0.35), (3.6, 2, height), paint)
    faces += box(frame, (3.6, 0.05, 0.35), (5, 1.95, 1.2), paint)
    faces += box(frame, (3.6, 0.1, 1.2), (4.5, 1.9, 1.9), Finish("Screen", (0.1, 0.15, 0.2)))
    rim = [(0.36 * np.cos(turn), 0.36 * np.sin(turn)) for turn in np.arange(12) * np.pi / 6]
    for x, y in product((0.9, 4.1), (0.22, 2.02)):
        axle = Frame(frame.place((x, y, 0.36)), frame.axes[[0, 2, 1]] * [[1], [1], [-1]])
        faces += prism(axle, rim, (0, 0.24), tyre)
    model.add("Van", faces)
    _forbid(model, "vehicle", frame, (0, 0, 0), (3.6, 2, height))


def screen(model: Model, frame: Frame, length: float, height: float) -> None:
    """A fence or a sheet of glass between two posts."""
    finish = textures.fence() if model.chance(0.5) else textures.textured_glass()
    model.add(finish.name, sheet(frame, (0, length), (0, height), finish))
    for x in (-0.06, length):
        model.add("Post", box(frame, (x, -0.03, 0), (x + 0.06, 0.03, height), STEEL))
    _forbid(model, "clear surface", frame, (0, -0.01, 0), (length, 0.01, height))


def shaft(model: Model, frame: Frame, length: float, height: float) -> None:
    """The card of a shaft of light."""
    finish = textures.light_shaft((length, height))
    model.add("Shaft", sheet(frame, (0, length), (0, height), finish))
    _forbid(model, "light shaft", frame, (0, -0.01, 0), (length, 0.01, height))


def rail(model: Model, frame: Frame, length: float, rise: float = 0.0) -> None:
    """A handrail on posts, which climbs by `rise`."""
    height = model.between(0.9, 1.1)
    sloped = Frame(frame.origin, frame.axes + np.outer((rise / length, 0, 0), (0, 0, 1)))
    faces = box(sloped, (0, -0.025, height - 0.05), (length, 0.025, height), STEEL)
    for x in np.linspace(0, length - 0.03, int(length / 0.5) + 2):
        faces += box(sloped, (x, -0.015, 0), (x + 0.03, 0.015, height - 0.05), STEEL)
    model.add("Rail", faces)


def flight(model: Model, frame: Frame, steps: int, rise: float, finish: Finish) -> None:
    """Straight stairs along a wall, solid or of open treads."""
    riser, length, solid = rise / steps, steps * GOING_M, model.chance(0.6)
    faces: list[Face] = []
    for step in range(steps):
        top = (step + 1) * riser
        low = (step * GOING_M, 0, 0 if solid else top - 0.05)
        faces += box(frame, low, ((step + 1) * GOING_M, FLIGHT_WIDTH_M, top), finish)
        # The wall under open treads is bare, and so is the flank of solid ones.
        along = (step * GOING_M, (step + 1) * GOING_M)
        model.features.append(frame.surface("stairs", along, (low[2], rise + HEAD_ROOM_M)))
        if solid:
            model.walls.append(frame.moved(out=FLIGHT_WIDTH_M).surface("wall", along, (0, top)))
    model.add("Steps", faces)
    if model.chance(0.7):
        rail(model, frame.moved(0, FLIGHT_WIDTH_M - 0.04, riser / 2), length, rise)


def ground(model: Model, low: Point, high: Point, finish: Finish) -> None:
    """A level rectangle at the height of `low`, which faces up."""
    corners = [(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])]
    frame = Frame.along((0, 0), (1, 0), low[2])
    model.add("Ground", [face(frame, [(*corner, 0) for corner in corners], finish)])


def _forbid(model: Model, kind: str, frame: Frame, low: Point, high: Point) -> None:
    """No panel hangs on a side of this box."""
    extent = frame.region(kind, low, high)
    for side, length in sides(extent.low[:2], extent.high[:2], extent.low[2], inward=False):
        if length > 0.1:
            model.features.append(side.surface(kind, (0, length), (0, high[2] - low[2])))
