"""Centre each lone panel on its wall, and space each row evenly, wherever the rules and the attention allow."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..mounts.sites import Sites
from .offer import Offer
from .panels import Panels
from .site import Site, nearest
from .stretches import Stretches, even_row

FARTHEST_SHIFT_M = 4.0  # on average: along a platform, the middle is not where the search meant a panel to be
LEAST_KEPT = 0.7  # of a row's gaze

Spacer = Callable[[Floats, Floats, Floats], Floats]  # of a stretch's ends, and a row's middles and widths


def tidy(site: Site, walls: Offer, held: Panels, loose: Panels) -> Panels:
    """`loose` moved along their walls. `walls` tells where there is room and how well each place is seen."""
    movable = np.flatnonzero(loose.sites.bay >= 0)
    if not len(movable):
        return loose
    stretch, ends = _stretches_of(site, walls, held, loose)
    order = movable[np.lexsort((loose.sites.along[movable], stretch[movable]))]
    rows = np.split(order, np.flatnonzero(np.diff(stretch[order])) + 1)
    margin, gap = site.study.bays.margin, site.gap

    def whole_wall(ends: Floats, _: Floats, widths: Floats) -> Floats:
        return even_row(ends, widths, gap, margin)

    def same_length(_: Floats, middles: Floats, widths: Floats) -> Floats:
        return even_row(np.array([middles[0] - widths[0] / 2, middles[-1] + widths[-1] / 2]), widths, np.inf, 0.0)

    for spacer in (whole_wall, same_length):
        along = loose.sites.along.copy()
        for row in rows:
            along[row] = spacer(ends[stretch[row[0]]], along[row], loose.sites.size[row, 0])
        loose, rows = _moved_where_possible(site, walls, held, loose, rows, along)
        if not (rows := [row for row in rows if len(row) > 2]):
            break
    return loose


def _stretches_of(site: Site, walls: Offer, held: Panels, loose: Panels) -> tuple[Ints, Floats]:
    """Each loose panel's stretch, and the ends of all stretches. Held panels and the rules cut bays short."""
    sites = walls.sites.take(np.isin(walls.sites.bay, loose.sites.bay[loose.sites.bay >= 0]))
    groups = np.unique(loose.group).tolist()
    is_open = np.any([site.permits(group, sites) & site.clear_of(held, group, sites) for group in groups], axis=0)
    stretches = Stretches.covering(Sites.join([loose.sites, sites.take(is_open)]), site.study.bays.margin)
    return stretches.of_slot[: len(loose)], stretches.ends


def _moved_where_possible(
    site: Site, walls: Offer, held: Panels, loose: Panels, rows: list[Ints], along: Floats
) -> tuple[Panels, list[Ints]]:
    """Rows move as a whole or not at all. Returns the panels, and the rows that stayed."""
    moved, sound = site.slide(loose.sites, along, loose.sites.size)
    both = Sites.join([loose.sites, moved])
    like = nearest(walls.sites, both)[0].reshape(2, -1)
    for group in np.unique(loose.group).tolist():
        sound &= (loose.group != group) | (site.permits(group, moved) & _as_allowed(walls.allowed[group], like))
    before, after = walls.forecast.alone[like]
    shift, moves = np.abs(along - loose.sites.along), np.zeros(len(loose), bool)
    for row in rows:
        worthwhile = shift[row].mean() <= FARTHEST_SHIFT_M and after[row].sum() >= LEAST_KEPT * before[row].sum()
        moves[row] = sound[row].all() and worthwhile
    while True:
        result = Panels(both.take(np.arange(len(loose)) + len(loose) * moves), loose.tags)
        clashing = [max(pair, key=lambda row: row < len(loose) and moves[row]) for pair in site.clashes(result + held)]
        back = [row for row in rows if moves[row[0]] and np.isin(row, clashing).any()] if clashing else []
        if not back:
            return result, [row for row in rows if not moves[row[0]]]
        moves[np.concatenate(back)] = False


def _as_allowed(allowed: Bools, like: Ints) -> Bools:
    """Whether each panel's new place is seen well enough, unless its old one was not either."""
    return allowed[like[1]] | ~allowed[like[0]]
