"""A level while it is built: its parts, and what is true of them."""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.random import Generator

from gaze_core.arrays import Floats, Point

from .textures import Finish
from .truth import Region

Plan = tuple[float, float]
Span = tuple[float, float]
BEHIND_M, BEFORE_M = 0.04, 0.2  # a panel whose face is this near to a surface hangs on it


@dataclass(frozen=True, eq=False)
class Frame:
    """Axes on a wall: along it, out of it (to the left of along), and up."""

    origin: Floats
    axes: Floats  # (3, 3), one to a row

    @classmethod
    def along(cls, start: Plan, end: Plan, z: float = 0.0) -> "Frame":
        """The frame of the wall from `start` to `end`."""
        x, y = np.subtract(end, start) / np.hypot(*np.subtract(end, start))
        return cls(np.array([*start, z], float), np.array([(x, y, 0), (-y, x, 0), (0, 0, 1.0)]))

    def place(self, points: Floats) -> Floats:
        """Its own points in the level's axes."""
        return self.origin + np.asarray(points, float) @ self.axes

    def moved(self, along: float = 0.0, out: float = 0.0, up: float = 0.0) -> "Frame":
        """The same axes from another origin."""
        return Frame(self.place((along, out, up)), self.axes)

    def behind(self, length: float, thickness: float) -> "Frame":
        """The frame of the other side of its wall."""
        return Frame(self.place((length, -thickness, 0)), self.axes * [[-1], [-1], [1]])

    def region(self, kind: str, low: Point, high: Point, faces: bool = False) -> Region:
        """A box in a frame that is square to the level."""
        ends = self.place([low, high])
        return Region(kind, ends.min(axis=0), ends.max(axis=0), self.axes[1] if faces else None)

    def surface(self, kind: str, along: Span, up: Span) -> Region:
        """Where the face of a panel is, if it hangs on this rectangle."""
        return self.region(kind, (along[0], -BEHIND_M, up[0]), (along[1], BEFORE_M, up[1]), True)


WORLD = Frame.along((0, 0), (1, 0))


@dataclass(frozen=True, eq=False)
class Face:
    """A flat polygon, anticlockwise from its front."""

    corners: Floats
    uv: Floats
    finish: Finish


def face(frame: Frame, corners: Floats, finish: Finish) -> Face:
    """A polygon with its texture projected along the frame's nearest axis."""
    own = np.asarray(corners, float)
    across = np.abs(np.cross(own[1] - own[0], own[2] - own[1])).argmax()
    return Face(frame.place(own), np.delete(own, across, axis=1) / finish.span, finish)


def sheet(frame: Frame, along: Span, up: Span, finish: Finish) -> list[Face]:
    """An upright rectangle with no thickness, which faces out."""
    corners = [(along[i], 0, up[k]) for i, k in ((0, 0), (0, 1), (1, 1), (1, 0))]
    return [face(frame, corners, finish)]


def prism(frame: Frame, plan: list[Plan], up: Span, finish: Finish) -> list[Face]:
    """A convex, anticlockwise plan as a solid. Its first two faces are its bottom and top."""
    bottom, top = ([(*point, z) for point in plan] for z in up)
    sides = [(bottom[i - 1], bottom[i], top[i], top[i - 1]) for i in range(len(plan))]
    return [face(frame, corners, finish) for corners in (bottom[::-1], top, *sides)]


def box(frame: Frame, low: Point, high: Point, finish: Finish) -> list[Face]:
    """A solid between two corners."""
    a, b, c, d = product((low[0], high[0]), (low[1], high[1]))
    return prism(frame, [a, c, d, b], (low[2], high[2]), finish)


@dataclass
class Model:
    """The parts so far, each with a telling name, and the lists of a `Truth`."""

    random: Generator
    parts: list[tuple[str, list[Face]]] = field(default_factory=list)
    lamps: list[Point] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)  # for people who look into a fault
    walls: list[Region] = field(default_factory=list)
    features: list[Region] = field(default_factory=list)
    meant: list[Region] = field(default_factory=list)
    allowed: list[Region] = field(default_factory=list)
    closed: list[Region] = field(default_factory=list)

    def add(self, name: str, faces: list[Face]) -> None:
        """One object."""
        self.parts.append((name, faces))

    def chance(self, share: float, trait: str = "") -> bool:
        """True so often, and then the level has the trait."""
        happens = self.random.random() < share
        if happens and trait:
            self.traits.add(trait)
        return happens

    def pick(self, choices: tuple) -> object:
        """One of the choices."""
        return choices[self.random.integers(len(choices))]

    def between(self, least: float, most: float) -> float:
        """A length, to the centimetre."""
        return round(float(self.random.uniform(least, most)), 2)


def sides(low: Plan, high: Plan, z: float, inward: bool) -> list[tuple[Frame, float]]:
    """The frame and length of a rectangle's south, east, north and west walls."""
    corners = [low, (high[0], low[1]), high, (low[0], high[1])]
    ends = zip(corners, corners[1:] + corners[:1], strict=True)
    return [
        (Frame.along(*((a, b) if inward else (b, a)), z), float(np.hypot(*np.subtract(a, b))))
        for a, b in ends
    ]
