"""The points by which a designer chooses spaces: the start, and those to take or to leave."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Point, length
from ...brief.level import LevelSettings
from ...errors import BadInput

UNDER_M, OVER_M = 0.3, 2.0  # a point at eye level counts as well as one at the feet
HEIGHT_COST, TIE_COST = 3.0, 0.2  # of a metre of height beyond those, and within them


@dataclass(frozen=True, eq=False)
class Picks:
    """The cell that each of the brief's points stands for."""

    start: Ints  # none or one
    take: Ints
    leave: Ints
    points: tuple[Point, ...]  # those to take, then those to leave, as the brief gives them

    @classmethod
    def among(
        cls, cells: Floats, settings: LevelSettings, metres_per_unit: float, reach_m: float
    ) -> "Picks":
        """Among (c, 3) cells. A point with none within reach is refused."""

        def found(points: tuple[Point, ...], name: Callable[[Point], str]) -> Ints:
            metres = (np.multiply(point, metres_per_unit) for point in points)
            nearest = [_nearest(cells, point, reach_m) for point in metres]
            for point in (point for point, cell in zip(points, nearest, strict=True) if cell < 0):
                raise BadInput(
                    f"There is no floor to stand on at {name(point)}: "
                    "give a point on the floor, in the file's units."
                )
            return np.array(nearest, int)

        return cls(
            found((settings.start,) if settings.start else (), lambda _: "the start point"),
            found(settings.take, lambda point: f"--take {as_flag(point)}"),
            found(settings.leave, lambda point: f"--leave {as_flag(point)}"),
            settings.take + settings.leave,
        )


def as_flag(point: Point) -> str:
    """A point as the command line takes it."""
    return ",".join(f"{value + 0.0:.10g}" for value in point)


def nothing_left() -> BadInput:
    """The refusal of a brief that leaves out every space."""
    return BadInput("Every space of the level is left out: drop a point of --leave.")


def _nearest(cells: Floats, point: Floats, reach_m: float) -> int:
    offset = cells - point
    beyond = np.maximum(offset[:, 2] - UNDER_M, 0) + np.maximum(-offset[:, 2] - OVER_M, 0)
    miss = length(offset[:, :2]) + HEIGHT_COST * beyond
    return int((miss + TIE_COST * np.abs(offset[:, 2])).argmin()) if miss.min() <= reach_m else -1
