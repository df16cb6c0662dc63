"""Build a level from boxes, without Blender: for training, tests, benchmarks and Python callers."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ..arrays import Floats, Point
from .appearance import Appearance, Coat, Paint, to_linear
from .level import Level

_CORNERS = np.array(list(product((0, 1), repeat=3)))
_FACES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
_HALVES = np.array([(0, 1, 2), (0, 2, 3)])
Plan = tuple[float, float]
DOOR_HEIGHT_M = 2.1


class Blockout:
    """Collects boxes, walls and rooms, in metres, as the parts of a level."""

    def __init__(self) -> None:
        self._parts: list[tuple[Floats, str, str]] = []
        self._paints: list[Paint] = []

    def add(
        self, triangles: Floats, name: str = "", material: str = "", colour: Point | None = None
    ) -> None:
        """One part, from (t, 3, 3) corners. The material "glass" is glass.

        `colour` is sRGB from 0 to 1.
        """
        self._paints.append(
            Paint(tuple(to_linear(np.array(colour)).tolist())) if colour else Paint()
        )
        self._parts.append((np.asarray(triangles, float), name, material))

    def quad(
        self,
        corners: Sequence[Point],
        name: str = "",
        material: str = "",
        colour: Point | None = None,
    ) -> None:
        """One part, from four corners in order round it."""
        self.add(np.array(corners)[_HALVES], name, material, colour)

    def box(
        self,
        low: Point,
        high: Point,
        name: str = "",
        material: str = "",
        colour: Point | None = None,
    ) -> None:
        """One part, square to the axes, between two opposite corners."""
        self.add(
            np.where(_CORNERS, high, low)[_FACES[:, _HALVES]].reshape(-1, 3, 3),
            name,
            material,
            colour,
        )

    def wall(
        self, start: Plan, end: Plan, z: float = 0, height: float = 3.2, doorway: Plan | None = None
    ) -> None:
        """A wall 0.2 m thick along X or Y.

        `doorway` is where an opening begins and ends, in metres from `start`.
        """
        axis = int(abs(end[1] - start[1]) > abs(end[0] - start[0]))
        whole = end[axis] - start[axis]
        pieces = [(-0.1, whole + 0.1, 0.0)]
        if doorway:
            pieces = [
                (-0.1, doorway[0], 0.0),
                (*doorway, DOOR_HEIGHT_M),
                (doorway[1], whole + 0.1, 0.0),
            ]
        for begin, finish, bottom in pieces:
            low, high = [start[0] - 0.1, start[1] - 0.1], [start[0] + 0.1, start[1] + 0.1]
            low[axis], high[axis] = start[axis] + begin, start[axis] + finish
            self.box((low[0], low[1], z + bottom), (high[0], high[1], z + height))

    def room(self, low: Plan, high: Plan, z: float = 0, height: float = 3.2) -> None:
        """Four walls on a floor, under a ceiling."""
        for level in (z - 0.2, z + height):
            self.box((*low, level), (*high, level + 0.2))
        for corner in ((low[0], high[1]), (high[0], low[1])):
            self.wall(low, corner, z, height)
            self.wall(corner, high, z, height)

    def stairs(self, foot: Point, rise: float, width: float = 1.4) -> float:
        """A flight that climbs along X. Returns the x where it arrives."""
        (x, y, z), steps = foot, int(np.ceil(rise / 0.18))
        for step in range(1, steps + 1):
            top = z + rise * step / steps
            self.box((x + (step - 1) * 0.28, y, top - 0.25), (x + step * 0.28, y + width, top))
        return x + steps * 0.28

    def level(self, **markup: Any) -> Level:
        """All parts so far. `markup` gives further fields of the Level."""
        corners, names, materials = zip(*self._parts, strict=True)
        part = np.repeat(np.arange(len(corners)), [len(triangles) for triangles in corners])
        material_names, material = np.unique(materials, return_inverse=True)
        vertices, glass = (
            np.concatenate(corners).reshape(-1, 3),
            (np.array(materials) == "glass")[part],
        )
        shape = vertices, np.arange(len(vertices)).reshape(-1, 3), part, material[part], glass
        paints = {paint: number for number, paint in enumerate(dict.fromkeys(self._paints))}
        slot = np.array([paints[paint] for paint in self._paints])[part]
        markup.setdefault("appearance", Appearance((Coat(tuple(paints), slot, np.zeros(1, bool)),)))
        return Level(*shape, names, tuple(material_names.tolist()), **markup)
