"""The sizes and the number of panels that a person would choose, and from those a group's goal."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from ..arrays import Bools, Floats, range_of_each
from ..attention.forecast import FULLEST_VISIT, Forecast, time_left, time_left_at
from ..attention.forecaster import Forecaster
from ..brief.brief import MOST_PANELS
from ..brief.venues import Furnishing, Size
from ..level.floor.floor import Network
from ..level.graphs import point_tree
from ..mounts.sites import HANGING, Sites
from .goals.goal import Goal
from .goals.measures import MEASURES, Measure
from .rules.constraints import SIDES_APART
from .rules.standing_free import GANTRIES_APART
from .stretches import Stretches
from .task import Request, Task

MOST_BY_DEFAULT = 200
FEWEST_BY_DEFAULT = 3  # the usual sizes shrink until a level has room for this many
SHORT_WALL_SHARE = 0.4  # of walls too short for a panel and its bare wall, this many get one
CLOSE_ROW_GAP_M = 0.05  # smaller panels would lose more gaze than rows as close as this
FREE_PITCH = 2.0  # free panels show from all round, so they stand this much sparser than on walls
CHOICE_GAIN = 1.25  # how much better than the median the walls of a spread hang are
COUNT_SLACK = 0.25  # a level that suits this share more or fewer panels than it has keeps its count


def suitable_count(sites: Sites, network: Network, furnishing: Furnishing) -> int:
    """As many panels as furnish the runs that have these sites, without crowding them."""
    if not len(sites):
        return 0
    pitch = np.median(sites.size[:, 0]) + furnishing.bare_wall_m
    lengths = Stretches.covering(sites.take(~sites.is_free)).lengths
    by_wall = np.maximum(lengths / pitch, SHORT_WALL_SHARE).sum()
    free = sites.take(sites.is_free)
    # A small level still gets a few, as smaller panels would not make more room for these.
    a_few = min(_places_for(free, SIDES_APART / 2, 0.0), FEWEST_BY_DEFAULT)
    by_wall += max(_places_for(free, SIDES_APART, FREE_PITCH * pitch), a_few)
    by_floor = max(network.area.sum() / furnishing.floor_m2, FEWEST_BY_DEFAULT)
    return max(round(min(by_wall, by_floor)), 1)


def capacity(sites: Sites) -> int:
    """How many panels hang in close rows on the runs that have these sites."""
    free, sites = sites.take(sites.is_free), sites.take(~sites.is_free)
    stretches = Stretches.covering(sites)
    pitch = range_of_each(stretches.of_site, sites.size[:, 0])[0] + CLOSE_ROW_GAP_M
    in_rows = np.maximum((stretches.lengths + CLOSE_ROW_GAP_M) // pitch, 1).sum()
    return int(in_rows) + _places_for(free, SIDES_APART / 2, 0.0)


def capacity_outdoors(sites: Sites) -> int:
    """The same in plan, as a facade has runs at several heights and takes a panel on one."""
    apart = SIDES_APART / 2 * np.sqrt(sites.size.prod(axis=1))
    apart *= np.where(sites.kind == HANGING, GANTRIES_APART, 1)
    apart = np.where(sites.is_free, apart, sites.size[:, 0])
    kinds = ~sites.is_free, sites.kind == HANGING, sites.is_free & (sites.kind != HANGING)
    return sum(_packed(sites.center[own] * (1, 1, 0), apart[own]) for own in kinds)


def shaped(aspect: float, sizes: Sequence[Size]) -> Size:
    """A size of this width over height, with the mean area of `sizes`."""
    area = sum(width * height for width, height in sizes) / len(sizes)
    return round(math.sqrt(area * aspect), 3), round(math.sqrt(area / aspect), 3)


def goal_for(
    task: Task, request: Request, worths: Floats, suitable: Callable[[], int], held: int
) -> Goal:
    """A group's goal, from what its sites are worth alone. `held` of its panels hang already."""
    group, forecaster = request.group, task.forecaster
    measure, planned = MEASURES[group.metric], group.count or group.prior_count
    sure_from: Callable[[int], float] | None = None
    fewest, most = (group.count, group.count) if group.count else (max(held, 1), MOST_PANELS)
    if group.aim == "most" or group.target is None:
        planned = max(planned or min(suitable(), MOST_BY_DEFAULT), held)
        target = scale = _ceiling(measure, worths, planned)
        if not (group.count or group.prior_count):
            most = max(MOST_BY_DEFAULT, held)
            before = request.count_before
            if before and abs(before - planned) <= COUNT_SLACK * planned + 1:
                fewest = most = max(before, fewest)
    else:
        target = group.target
        if group.aim == "guarantee":
            sure_from = cache(partial(_least_sure, forecaster, measure, target))
        total = sure_from(suitable()) if sure_from else target
        budget_s, earned = forecaster.budget_s, total
        if measure.crowded:
            earned /= time_left_at(min(total, FULLEST_VISIT * budget_s), budget_s)
        planned = max(planned or _count_for(group.aim, measure, earned, worths, suitable()), held)
        # Beyond these, a wild target would flatten all errors, and a tiny one outweigh all taste.
        ceiling = _ceiling(measure, worths, planned)
        ceiling *= time_left(ceiling * measure.crowded, budget_s)
        scale = float(np.clip(total, ceiling / 2, ceiling))
    return Goal(
        *(group.aim, measure, target, planned, fewest, most, scale),
        prior=None if group.count else group.prior_count,
        grain=measure.grain(forecaster),
        custom=np.vectorize(request.cost, otypes=[float]) if request.cost else None,
        sure_from=sure_from,
    )


def share_of_walls(task: Task, forecast: Forecast, allowed: Bools, group: int) -> int:
    """A group's part of the panels that suit its runs, which other groups may share."""
    own, runs = allowed[group], forecast.sites.run_key
    suitable = suitable_count(
        forecast.sites.take(own), task.forecaster.survey.network, task.furnishing
    )
    own_runs = np.unique(runs[own])
    sharers = sum(np.isin(own_runs, runs[other]).sum() for other in allowed)
    return max(round(suitable * len(own_runs) / max(sharers, 1)), 1)


def _places_for(free: Sites, sides_apart: float, least_m: float) -> int:
    """How many of these sites lie so far from each other, taken first come, first served."""
    apart = np.maximum(sides_apart * np.sqrt(free.size.prod(axis=1)), least_m)
    return _packed(free.center, apart)


def _packed(points: Floats, apart: Floats) -> int:
    tree, taken, count = point_tree(points), np.zeros(len(points), bool), 0
    for site in range(len(points)):
        if not taken[site]:
            taken[tree.query_ball_point(points[site], apart[site])] = True
            count += 1
    return count


def _count_for(aim: str, measure: Measure, total: float, worths: Floats, suitable: int) -> int:
    """The number of panels to expect for a total."""
    if not worths.any():
        return 1
    median, high = np.percentile(worths[worths > 0], [50, 95])
    usual = measure.panels_for(total, min(CHOICE_GAIN * median, high), suitable)
    fewest = measure.panels_for(total, high, suitable)
    count = fewest if aim == "guarantee" else max(min(usual, suitable), fewest)
    return int(np.clip(round(count), 1, min(3 * suitable, MOST_PANELS)))


def _ceiling(measure: Measure, worths: Floats, count: int) -> float:
    """More than `count` panels can get: each as good as the best few sites, with no crowding."""
    best = float(np.sort(worths)[-count:].mean() * count) if worths.any() else 1.0
    return min(best, measure.most)


def _least_sure(forecaster: Forecaster, measure: Measure, guarantee: float, count: int) -> float:
    """The least total that is sure of the guarantee, with a hair to spare for rounding."""
    least, most = 0.0, guarantee * 100
    for _ in range(40):
        middle = (least + most) / 2
        sure = measure.sure(middle, count, forecaster) >= guarantee
        least, most = (least, middle) if sure else (middle, most)
    return most * (1 + 1e-5)
