"""The overlay's floor, routes and wall heat as arrays, in metres. Nothing here needs a GPU."""

import time
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gaze_core.arrays import UP, Floats, Ints, best_of_each, distinct_rows, rightward
from gaze_core.attention.forecast import Forecast
from gaze_core.attention.forecaster import Forecaster
from gaze_core.drawing.colours import heat
from gaze_core.level.floor.floor import Floor
from gaze_core.level.survey import Survey
from gaze_core.mounts.sites import SPACING_M, Sites
from gaze_core.placement.goals.measures import MEASURES
from gaze_core.progress import finish, slices
from gaze_core.report.heat import comparable, scale_ticks
from gaze_core.report.wording import SPACE_COLOURS
from gaze_core.result import Result
from gaze_core.visitors.trajectories import Trajectories
from gaze_core.visitors.viewability import Viewability

LIFT_M = 0.03  # clear of the floor, so that the two do not flicker
LIFT_SHARE = 0.1  # of a cell's side, so that a large cell clears a slope of one in five
BAND_HIGH_M, BAND_DEEP_M = 0.7, 0.3
OUTDOOR_BAND_M = 1.5  # the width of a site's heat, which shows from across a street
ROUTES = 6  # more would hide the floor
SITES_AT_ONCE = 16  # few enough to count between two redraws
_QUAD = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True, eq=False)
class Shapes:
    """The quads or lines of one layer."""

    corners: Floats  # (n, 6, 3) of two triangles each, or (n, 2, 3) of lines
    storey: Ints  # (n,)
    colours: Floats | None = None  # (n, 3) sRGB


class WallViews:
    """The impressions of the coloured sites. They take seconds, so they are counted in slices."""

    def __init__(self, sites: Sites, forecaster: Forecaster) -> None:
        self.found: Viewability | None = None
        self.fraction = 0.0
        self._work = self._count(sites, forecaster)

    def advance(self, seconds: float) -> None:
        """Count on for about this long."""
        until = time.perf_counter() + seconds
        for fraction in self._work:
            self.fraction = fraction
            if time.perf_counter() >= until:
                return

    def _count(self, sites: Sites, forecaster: Forecaster) -> Iterator[float]:
        parts = []
        for batch in slices(len(sites), SITES_AT_ONCE):
            yield batch.start / len(sites)
            parts.append(finish(forecaster.viewability(sites.take(batch))))
        self.found = Viewability.join(parts)


class Layers:
    """One result as the overlay shows it.

    Shapes are made when first drawn, so placing does not wait. Impressions are counted only when
    they are asked for, and those of the `earlier` layers are kept if they still hold.
    """

    def __init__(self, result: Result, scene: int, earlier: "Layers | None" = None) -> None:
        self.scene, self.metres_per_unit, self._result = scene, result.metres_per_unit, result
        self.survey = result.survey
        self.has_heat, self.outdoors = result.candidates is not None, result.outdoors
        self.batches: dict[Hashable, Any] = {}  # by layer, storey, metric and staleness
        self._walls: dict[str, tuple[Shapes, list[float]]] = {}  # by metric
        self._views: dict[Hashable, WallViews] = {}  # by the camera and the choice of sites
        if earlier and earlier._result.candidates is result.candidates:
            self._views = earlier._views

    def uncounted(self, metric: str) -> WallViews | None:
        """What must still be counted before the heat can show this metric."""
        return (
            self._wall_views if MEASURES[metric].viewable and not self._wall_views.found else None
        )

    def legend(self, metric: str = "gaze") -> list[float]:
        """The heat scale's ticks, in the metric's unit. The last is its top."""
        return self._heat(metric)[1]

    def shapes(self, layer: str, metric: str = "gaze") -> Shapes:
        """Those of the layer "floor", "routes", "heat" or "spaces"."""
        floor, forecaster = self._result.survey.floor, self._result.forecaster
        if layer == "heat":
            return self._heat(metric)[0]
        if layer == "spaces":
            return space_shapes(self.survey)
        if layer == "floor":
            return floor_shapes(floor)
        return route_shapes(forecaster.trajectories, floor, forecaster.eye_height)

    @cached_property
    def _coloured(self) -> Forecast:
        candidates = self._result.candidates
        assert candidates is not None
        return candidates.take(comparable(candidates.sites, self._result.panels))

    @cached_property
    def _wall_views(self) -> WallViews:
        sites, forecaster = self._coloured.sites, self._result.forecaster
        key = forecaster.camera, forecaster.rules, sites.size.tobytes()
        return self._views.setdefault(key, WallViews(sites, forecaster))

    def _heat(self, metric: str) -> tuple[Shapes, list[float]]:
        if metric not in self._walls:
            forecast, measure = self._coloured, MEASURES[metric]
            if measure.viewable:
                self._wall_views.advance(np.inf)
                forecast = replace(forecast, viewability=self._wall_views.found)
            values, storey = measure.worth(forecast), self._result.survey.network.storey
            legend = scale_ticks(values, self._result.panels, measure.field)
            sites, width = forecast.sites, OUTDOOR_BAND_M if self.outdoors else SPACING_M
            if self.outdoors:  # a spot has sites at several heights and angles
                spot = distinct_rows(np.floor(sites.center[:, :2] / width).astype(int))[1]
                best = best_of_each(spot, -values)
                sites, values = sites.take(best), values[best]
            self._walls[metric] = wall_shapes(sites, storey, values / legend[-1], width), legend
        return self._walls[metric]


def floor_shapes(floor: Floor) -> Shapes:
    """Runs of level cells are joined, so that a large level is a few thousand strips."""
    along = np.array([np.cos(floor.angle), np.sin(floor.angle), 0.0])
    across = np.cross(UP, along)
    column, row = (
        np.rint((floor.points - floor.points[0]) @ axis / floor.cell_m).astype(int)
        for axis in (along, across)
    )
    height = np.rint(floor.points[:, 2] / (_lift(floor) / 2)).astype(int)
    order = np.lexsort((column, row, height))
    goes_on = (
        (np.diff(column[order]) == 1) & (np.diff(row[order]) == 0) & (np.diff(height[order]) == 0)
    )
    first, last = order[np.append(True, ~goes_on)], order[np.append(~goes_on, True)]
    middles = (floor.points[first] + floor.points[last]) / 2 + UP * _lift(floor)
    lengths = (column[last] - column[first] + 1) * floor.cell_m
    return Shapes(
        _quads(middles, lengths[:, None] * along, floor.cell_m * across[None]), floor.storey[first]
    )


def space_shapes(survey: Survey) -> Shapes:
    """The floor of each space, in the colour of its verdict.

    Outdoors, ground that is left out would tint all the land, so it has only its number.
    """
    corners, colours = [], []
    for space in (each for each in survey.spaces if each.taken or not survey.outdoors):
        storey = np.zeros(len(space.cells), int)
        corners.append(
            floor_shapes(replace(survey.floor, points=space.cells, storey=storey)).corners
        )
        colours += [SPACE_COLOURS[space.verdict]] * len(corners[-1])
    return Shapes(np.concatenate(corners), np.zeros(len(colours), int), np.divide(colours, 255))


def route_shapes(visits: Trajectories, floor: Floor, eye_height: float) -> Shapes:
    """A few visitors' routes, as lines just above the floor."""
    steps = [np.stack([line[:-1], line[1:]], axis=1) for line in visits.polylines(ROUTES)]
    ends = np.concatenate([np.empty((0, 2, 3)), *steps]) - UP * (eye_height - 2 * _lift(floor))
    return Shapes(ends, floor.storey[floor.nearest(ends[:, 0])[0]])


def wall_shapes(sites: Sites, node_storey: Ints, fractions: Floats, width: float) -> Shapes:
    """The heat, from each site's share of the scale. A designer's candidate is coloured in full.

    Free wall gets a band that leans against its foot: that hides no picture, and shows from
    above as well.
    """
    free = ~sites.whole[:, None]
    foot = np.column_stack([sites.center[:, :2], sites.floor_z + LIFT_M])
    middles = np.where(
        free,
        foot + (UP * BAND_HIGH_M + sites.normal * BAND_DEEP_M) / 2,
        sites.center + sites.normal * 0.005,
    )
    wide = rightward(sites.normal) * np.where(free, width, sites.size[:, :1])
    high = np.where(free, UP * BAND_HIGH_M - sites.normal * BAND_DEEP_M, UP * sites.size[:, 1:])
    return Shapes(_quads(middles, wide, high), node_storey[sites.node], heat(fractions))


def _lift(floor: Floor) -> float:
    return max(LIFT_M, LIFT_SHARE * floor.cell_m)


def _quads(middles: Floats, wide: Floats, high: Floats) -> Floats:
    return middles[:, None] + _QUAD[:, :1] * wide[:, None] + _QUAD[:, 1:] * high[:, None]
