"""The sizes and the number of panels that a person would choose, where the brief gives none."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, range_of_each
from ..brief.brief import FORMATS, MOST_PANELS, Size
from ..level.floor.floor import Network
from ..mounts.sites import Sites

_SMALL: tuple[tuple[Size, ...], ...] = (((0.6, 0.45), (0.45, 0.6)), ((0.3, 0.4),))
# The first set that the walls have room for is used.
SIZES: dict[str, tuple[tuple[Size, ...], ...]] = {
    "museum": (((1.4, 1.0), (1.0, 0.75), (0.7, 0.9)), ((0.8, 0.6), (0.5, 0.7)), *_SMALL),
    "transit": ((FORMATS["6-sheet"], FORMATS["subway-2-sheet"]), ((0.6, 0.85),), *_SMALL),
}
BARE_WALL_M = {"museum": 3.0, "transit": 6.0}  # beside each panel
FLOOR_M2 = {"museum": 7.0, "transit": 30.0}  # for each panel, at least
CLOSE_ROW = 1.8  # widths from one panel to the next, below which smaller ones look better
MOST_BY_DEFAULT = 200
BUNCHED_BELOW, MOST_ELBOW_ROOM_M = 0.65, 4.0  # the first is a share of the even spacing
USUAL_CROWDING = 0.35  # of a well-spaced panel, in a hang of the suitable count
CHOICE_GAIN = 1.25  # how much better than the median the walls of a spread hang are


def suitable_count(sites: Sites, network: Network, venue: str) -> int:
    """As many panels as furnish the walls that have these sites, without crowding them."""
    drawn, on_wall = int((sites.bay < 0).sum()), sites.take(sites.bay >= 0)
    if not len(on_wall):
        return math.ceil(drawn / 2)
    lengths, width = _wall_lengths(on_wall)
    by_wall = np.maximum(lengths / (width + BARE_WALL_M[venue]), 0.4).sum()
    by_floor = max(network.area.sum() / FLOOR_M2[venue], 3)
    return max(round(min(by_wall, by_floor)), 1)


def capacity(sites: Sites) -> int:
    """How many panels hang in close rows on the walls that have these sites."""
    lengths, width = _wall_lengths(sites)
    return int(np.maximum(lengths // (width * CLOSE_ROW), 1).sum())


def elbow_room(sites: Sites, count: int) -> float:
    """Nearer than this, from middle to middle, `count` panels look bunched on the walls that have these sites."""
    if not len(sites) or (sites.bay < 0).any():
        return 0.0
    return min(BUNCHED_BELOW * float(_wall_lengths(sites)[0].sum()) / count, MOST_ELBOW_ROOM_M)


def count_for_total(aim: str, metric: str, total: float, worth: Floats, suitable: int) -> int:
    """The number of panels to expect for a goal, from what each slot is worth alone."""
    worth = worth[worth > 0]
    if not len(worth):
        return 1
    median, high = np.percentile(worth, [50, 95])
    usual, best = (_needed(metric, total, each, suitable) for each in (min(CHOICE_GAIN * median, high), high))
    count = best if aim == "guarantee" else max(min(usual, suitable), best)
    return int(np.clip(round(count), 1, min(3 * suitable, MOST_PANELS)))


def sizes_for_pictures(aspects: Sequence[float], sizes: Sequence[Size]) -> tuple[Size, ...]:
    """Panels about as large as `sizes`, in the pictures' commonest shapes."""
    shapes = np.unique(np.percentile(aspects, [10, 30, 50, 70, 90], method="nearest"))
    return tuple(dict.fromkeys(shaped(aspect, sizes) for aspect in shapes.tolist()))


def shaped(aspect: float, sizes: Sequence[Size]) -> Size:
    area = sum(width * height for width, height in sizes) / len(sizes)
    return round(math.sqrt(area * aspect), 3), round(math.sqrt(area / aspect), 3)


def _wall_lengths(sites: Sites) -> tuple[Floats, float]:
    """How much of each bay the sites cover, and their usual width."""
    left, right = range_of_each(np.unique(sites.bay, return_inverse=True)[1], sites.along)
    width = float(np.median(sites.size[:, 0]))
    return right - left + width, width


def _needed(metric: str, total: float, each: float, suitable: int) -> float:
    if metric == "reach":
        return math.log(1 - min(total, 0.99)) / math.log(1 - min(each, 0.99))
    lost = USUAL_CROWDING * total / suitable * (metric == "gaze")  # from total = count x each / (1 + crowding)
    return total / max(each - lost, each / 3)
