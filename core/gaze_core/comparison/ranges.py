"""The range of a difference between two forecasts for the same visitors.

A panel's forecast errs by three factors, as in `Measure.bounds`. Two panels share an error as far
as they are alike in place, facing and size, or show the same picture. The difference is a
sum of panels, the earlier ones counted negative, so its variance is w' K w for their signed errors
w and correlations K. A panel that stays cancels; one that shifts a little nearly does.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats, Ints
from ..outcome import Basis, Difference, Panel
from ..progress import slices

# The model's error for one panel, but for what the level shares, by its causes. From the errors of
# 171 works (BIRD) and 40 billboards (nomcomm/vr_billboard_p), less those of their samples: next-door
# neighbours differ by 0.6 of it or more. The full simulation, whose pictures are alike, shows that
# 0.1 is the very spot's, so 0.5 is the picture's own and goes wherever the picture goes.
OF_PICTURE, OF_SPOT, OF_AREA = 0.5, 0.1, 0.4
# Distances over which errors fall to 1/e of alike, for panels up to a metre on a side; those of
# larger ones go with their side. The second fits those works, and 48 posters' errors of route.
SPOT_M, AREA_M = 2.0, 10.0
ROWS_AT_ONCE = 64  # of the table of pairs, which then stays in the cache
TURN_M, RESIZE_M = 4.0, 2.0  # how far apart a quarter turn, and sides e times as long, put two
NEARLY_ALL = 0.9995  # keeps the count of sightings behind a reach finite
LEAST_CHANGE = 1e-4  # of a figure, or of 1: less is the rounding of a report or of a scene


@dataclass(frozen=True, eq=False)
class Members:
    """Some panels of one hang, and their total in one metric."""

    total: float
    places: Floats  # (n, 8) middle, normal, width and height
    figures: Floats  # (n, 2) as `figure` gives them
    pictures: Ints  # (n,) numbers that are the same for one panel in both hangs


def figure(panel: Panel, metric: str) -> tuple[float, float]:
    """A panel's forecast in this metric, and the top of its range."""
    if metric == "gaze":
        return panel.gaze_s, panel.gaze_high_s
    value = getattr(panel, metric)
    return value, (getattr(panel, f"{metric}_range") or (value, value))[1]


def members_of(
    total: float, panels: Sequence[Panel], pictures: Sequence[int], metric: str
) -> Members:
    """These panels, which together get `total`."""
    places = [(*panel.center, *panel.normal, panel.width, panel.height) for panel in panels]
    figures = [figure(panel, metric) for panel in panels]
    return Members(
        total, np.reshape(places, (-1, 8)), np.reshape(figures, (-1, 2)), np.array(pictures, int)
    )


def paired(before: Members, after: Members, metric: str, basis: Basis) -> Difference:
    """The difference between two sets of panels which the same visitors saw."""
    (half, skew), change = _error(before, after, metric, basis), after.total - before.total
    if max(abs(change), half) < LEAST_CHANGE * max(after.total, 1):
        return Difference(after.total, after.total, 0.0, 0.0)
    down, up = (half * scipy.special.exprel([-skew, skew])).tolist()
    return Difference(before.total, after.total, change - down, change + up)


def unpaired(before: tuple[float, float, float], after: tuple[float, float, float]) -> Difference:
    """For forecasts that share no error. Each is a value, its low and its high."""
    change = after[0] - before[0]
    down = math.hypot(after[0] - after[1], before[2] - before[0])
    up = math.hypot(after[2] - after[0], before[0] - before[1])
    return Difference(before[0], after[0], change - down, change + up)


def _error(before: Members, after: Members, metric: str, basis: Basis) -> tuple[float, float]:
    """Half the range's width if it were even, and the logarithm of the factor that skews it.

    An error is a factor, so a panel that is added can gain far more than forecast, but hardly lose.
    Errors of opposite signs even that out, as their third moments cancel.
    """
    places = np.vstack([before.places, after.places])
    if not len(places):
        return 0.0, 0.0
    figures = np.vstack([before.figures, after.figures])
    sign = np.repeat([-1.0, 1.0], [len(before.places), len(after.places)])
    slope = 1.0
    if metric == "reach":  # errors are factors of the sightings, of which reach is a saturation
        figures = _sightings(figures)
        reach = np.array([before.total, after.total])
        all_alone = figures[:, 0].sum()
        slope = float((1 - reach.mean()) * _sightings(reach).sum() / max(all_alone, 1e-12))
    value, high = figures.T
    model = math.log(basis.model_spread) * (metric == "gaze")
    shared = math.log(basis.shared_spread) * (metric == "gaze")
    routes = math.log(basis.gaze_route_spread if metric == "gaze" else basis.view_route_spread)
    # Chance is what is left of a panel's own range.
    whole = np.log((high + 1e-9) / (value + 1e-9))
    chance = (value + 1e-9) * np.expm1(np.sqrt(np.maximum(whole**2 - model**2 - routes**2, 0)))

    value, chance = sign * value * slope, sign * chance * math.sqrt(min(slope, 1))
    by_picture = np.bincount(np.append(before.pictures, after.pictures), value)
    by_spot, by_area, by_chance = _shared_by_neighbours(places, value, chance)
    own = OF_PICTURE * by_picture @ by_picture + OF_SPOT * by_spot + OF_AREA * by_area
    variance = (
        (shared * value.sum()) ** 2
        + max(model**2 - shared**2, 0) * own
        + routes**2 * by_area
        + by_chance
    )
    half, spread = math.sqrt(max(variance, 0)), math.hypot(model, routes)
    one_sided = ((spread * by_picture / max(half, 1e-12)) ** 3).sum()
    return half, spread * float(np.clip(one_sided, -1, 1))


def _shared_by_neighbours(places: Floats, value: Floats, chance: Floats) -> Floats:
    """The variance of the sum of errors that are shared within a spot, within an area, and by chance.

    How unlike two panels are is counted in metres at the scale of a panel of a metre.
    """
    side = max(float(np.median(np.sqrt(places[:, 6] * places[:, 7]))), 1.0)
    scale = np.repeat([1 / side, TURN_M / math.sqrt(2), RESIZE_M], [3, 3, 2])
    points = np.hstack([places[:, :6], np.log(places[:, 6:])]) * scale
    sums = np.zeros(3)
    for rows in slices(len(points), ROWS_AT_ONCE):
        apart = scipy.spatial.distance.cdist(points[rows], points[rows.start :])
        apart[apart <= 1e-3] = 0  # less is the rounding of a report or of a scene
        spot, area = np.exp(apart / -SPOT_M), np.exp(apart / -AREA_M)
        twice = 1 + (np.arange(rows.start, len(points)) >= rows.stop)  # for the pairs not met again
        for at, (errors, alike) in enumerate(((value, spot), (value, area), (chance, spot))):
            sums[at] += errors[rows] @ alike @ (errors[rows.start :] * twice)
    return sums


def _sightings(reach: Floats) -> Floats:
    return -np.log1p(-np.minimum(reach, NEARLY_ALL))
