"""The overlay's floor, routes and wall heat as arrays, in metres. Nothing here needs a GPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gaze_core.arrays import UP, Floats, Ints, rightward
from gaze_core.attention.forecast import Forecast
from gaze_core.drawing.colours import heat
from gaze_core.level.floor.floor import CELL_M, Floor
from gaze_core.mounts.sites import SPACING_M
from gaze_core.outcome import Panel
from gaze_core.report.heat import comparable, scale_ticks
from gaze_core.result import Result
from gaze_core.visitors.trajectories import Trajectories

LIFT_M = 0.03  # clear of the floor, so that the two do not flicker
BAND_HIGH_M, BAND_DEEP_M = 0.7, 0.3
ROUTES = 6  # more would hide the floor
_QUAD = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True, eq=False)
class Shapes:
    """The quads or lines of one layer."""

    corners: Floats  # (n, 6, 3) of two triangles each, or (n, 2, 3) of lines
    storey: Ints  # (n,)
    colours: Floats | None = None  # (n, 3) sRGB


class Layers:
    """One result as the overlay shows it.

    Shapes are made when first drawn, so placing does not wait.
    """

    def __init__(self, result: Result, scene: int) -> None:
        self.scene, self.metres_per_unit, self._result = scene, result.metres_per_unit, result
        self.has_heat = result.candidates is not None
        self.batches: dict[tuple[str, int], Any] = {}  # by layer and storey

    @cached_property
    def _walls(self) -> tuple[Shapes, list[float]]:
        result = self._result
        assert result.candidates is not None
        return wall_shapes(result.candidates, result.survey.network.storey, result.panels)

    @property
    def legend(self) -> list[float]:
        """The heat scale's ticks, in seconds. The last is its top."""
        return self._walls[1]

    def shapes(self, layer: str) -> Shapes:
        """Those of the layer "floor", "routes" or "heat"."""
        floor, forecaster = self._result.survey.floor, self._result.forecaster
        if layer == "heat":
            return self._walls[0]
        if layer == "floor":
            return floor_shapes(floor)
        return route_shapes(forecaster.trajectories, floor, forecaster.eye_height)


def floor_shapes(floor: Floor) -> Shapes:
    """Runs of level cells are joined, so that a large level is a few thousand strips."""
    along = np.array([np.cos(floor.angle), np.sin(floor.angle), 0.0])
    across = np.cross(UP, along)
    column, row = (
        np.rint((floor.points - floor.points[0]) @ axis / CELL_M).astype(int)
        for axis in (along, across)
    )
    height = np.rint(floor.points[:, 2] / (LIFT_M / 2)).astype(int)
    order = np.lexsort((column, row, height))
    goes_on = (
        (np.diff(column[order]) == 1) & (np.diff(row[order]) == 0) & (np.diff(height[order]) == 0)
    )
    first, last = order[np.append(True, ~goes_on)], order[np.append(~goes_on, True)]
    middles = (floor.points[first] + floor.points[last]) / 2 + UP * LIFT_M
    lengths = (column[last] - column[first] + 1) * CELL_M
    return Shapes(
        _quads(middles, lengths[:, None] * along, CELL_M * across[None]), floor.storey[first]
    )


def route_shapes(visits: Trajectories, floor: Floor, eye_height: float) -> Shapes:
    """A few visitors' routes, as lines just above the floor."""
    steps = [np.stack([line[:-1], line[1:]], axis=1) for line in visits.polylines(ROUTES)]
    ends = np.concatenate([np.empty((0, 2, 3)), *steps]) - UP * (eye_height - 2 * LIFT_M)
    return Shapes(ends, floor.storey[floor.nearest(ends[:, 0])[0]])


def wall_shapes(
    forecast: Forecast, node_storey: Ints, panels: Sequence[Panel]
) -> tuple[Shapes, list[float]]:
    """The heat, and its legend. A designer's candidate is coloured in full.

    Free wall gets a band that leans against its foot: that hides no picture, and shows from
    above as well.
    """
    shown = comparable(forecast.sites, panels)
    sites, gaze = forecast.sites.take(shown), forecast.alone[shown]
    legend, free = scale_ticks(gaze, panels), ~sites.whole[:, None]
    foot = np.column_stack([sites.center[:, :2], sites.floor_z + LIFT_M])
    middles = np.where(
        free,
        foot + (UP * BAND_HIGH_M + sites.normal * BAND_DEEP_M) / 2,
        sites.center + sites.normal * 0.005,
    )
    wide = rightward(sites.normal) * np.where(free, SPACING_M, sites.size[:, :1])
    high = np.where(free, UP * BAND_HIGH_M - sites.normal * BAND_DEEP_M, UP * sites.size[:, 1:])
    return Shapes(
        _quads(middles, wide, high), node_storey[sites.node], heat(gaze / legend[-1])
    ), legend


def _quads(middles: Floats, wide: Floats, high: Floats) -> Floats:
    return middles[:, None] + _QUAD[:, :1] * wide[:, None] + _QUAD[:, 1:] * high[:, None]
