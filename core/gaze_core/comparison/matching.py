"""Which panel of one hang is which of another."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np
import scipy  # loads `optimize` on first use, which needs several panels to have moved

from ..outcome import Panel

# Less is rounding, or a panel that was read back from its object: no installer would rehang it.
SAME_PLACE_M, SAME_FACING_COS = 0.02, math.cos(math.radians(2))
# Of two panels equally near, the one of like size and facing is the likelier successor.
TURN_M, RESIZE_M = 2.0, 5.0  # what a quarter turn, and sides e times as long, count as


def matches(
    before: Sequence[Panel], after: Sequence[Panel], renamed: Mapping[str, str]
) -> dict[int, int]:
    """For each row of `after` that hung before, its row in `before`.

    `renamed` gives the later name of an earlier group.
    """

    def kind(panel: Panel) -> Hashable:
        return not _is_work(panel) and (renamed.get(panel.group, panel.group), bool(panel.lines))

    # From the surest evidence to the weakest: a key to share, and what else a pair must satisfy.
    passes: list[tuple[Callable[[Panel], Hashable], Callable[[Panel, Panel], bool]]] = [
        (lambda panel: _plain(panel.inventory_number), _anything),
        (lambda panel: _plain(panel.title), _not_numbered_apart),
        (lambda panel: panel.id, lambda old, new: not (_is_work(old) and _is_work(new))),
        (lambda panel: kind(panel) and panel.name and (kind(panel), panel.name), _anything),
        (lambda panel: kind(panel) and (kind(panel), _cell(panel)), is_in_place),
        (kind, _anything),
    ]
    found: dict[int, int] = {}
    for key, allowed in passes:
        alike: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (panels, taken) in enumerate([(before, set(found.values())), (after, found)]):
            for row, panel in enumerate(panels):
                if row not in taken and (own := key(panel)):
                    alike[own][side].append(row)
        for olds, news in alike.values():
            pairs = _cheapest([before[r] for r in olds], [after[r] for r in news], allowed)
            found |= {news[new]: olds[old] for old, new in pairs}
    return found


def is_in_place(old: Panel, new: Panel) -> bool:
    """Whether two panels have the same middle and face the same way."""
    turn = sum(a * b for a, b in zip(old.normal, new.normal, strict=True))
    return math.dist(old.center, new.center) <= SAME_PLACE_M and turn >= SAME_FACING_COS


def _cheapest(
    olds: Sequence[Panel], news: Sequence[Panel], allowed: Callable[[Panel, Panel], bool]
) -> list[tuple[int, int]]:
    """As many pairs as are allowed, with the least movement."""
    if not (olds and news):
        return []
    if len(olds) == len(news) == 1:
        return [(0, 0)] * allowed(olds[0], news[0])
    costs = scipy.spatial.distance.cdist(_coordinates(olds), _coordinates(news))
    # The root prefers one long move and panels that stay, to a whole row that shifts by one.
    costs = np.sqrt(costs)
    barred = np.zeros(costs.shape, bool)
    for row, old in enumerate(() if allowed is _anything else olds):
        barred[row] = [not allowed(old, new) for new in news]
    rows, columns = scipy.optimize.linear_sum_assignment(costs + barred * (costs.sum() + 1))
    return [pair for pair in zip(rows.tolist(), columns.tolist(), strict=True) if not barred[pair]]


def _coordinates(panels: Sequence[Panel]) -> list[list[float]]:
    turn = TURN_M / math.sqrt(2)
    return [
        [
            *panel.center,
            *(turn * axis for axis in panel.normal),
            *(RESIZE_M * math.log(side) for side in (panel.width, panel.height)),
        ]
        for panel in panels
    ]


def _cell(panel: Panel) -> tuple[int, ...]:
    """A pair that a cell's edge parts is still found, by least cost."""
    return tuple(round(axis) for axis in panel.center)


def _is_work(panel: Panel) -> bool:
    return bool(panel.title or panel.inventory_number)


def _anything(*_: Panel) -> bool:
    return True


def _not_numbered_apart(old: Panel, new: Panel) -> bool:
    return not (old.inventory_number and new.inventory_number)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
