"""Unbroken lengths of a run that are open to panels, and even rows along them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..mounts.sites import SPACING_M, Sites

_RUNS_APART_M = 1e5  # lays all runs along one line


@dataclass(frozen=True, eq=False)
class Stretches:
    """Zones, keep-outs and pinned panels cut a run into several of these."""

    first: Ints  # the leftmost site of each
    ends: Floats  # (n, 2) in `along`: how far a panel's edges may go
    of_site: Ints  # for each of the sites that they were made from

    @classmethod
    def covering(cls, sites: Sites) -> "Stretches":
        """The lengths that `sites` cover."""
        edges = sites.along[:, None] + sites.size[:, :1] / 2 * (-1, 1)
        run = np.unique(sites.run_key, return_inverse=True)[1]
        line = edges + (run * _RUNS_APART_M - sites.limits[:, 0])[:, None]
        order = np.argsort(line[:, 0], kind="stable")
        reached = np.append(-np.inf, np.maximum.accumulate(line[order, 1]))[:-1]
        starts = line[order, 0] > reached + np.maximum(SPACING_M - sites.size[order, 0], 0) + 1e-3
        of_site = np.empty(len(sites), int)
        of_site[order] = np.cumsum(starts) - 1
        first = order[starts]
        ends, limits = edges[first], sites.limits[first]
        np.maximum.at(ends[:, 1], of_site, edges[:, 1])
        # Sites come in steps, so the last one stops a little short of what its run allows.
        return cls(first, np.where(np.abs(ends - limits) <= SPACING_M, limits, ends), of_site)

    @property
    def lengths(self) -> Floats:
        """In metres."""
        return self.ends[:, 1] - self.ends[:, 0]


def even_row(ends: Floats, widths: Floats, gap: float, margin: float) -> Floats:
    """The middles of a centred row with equal gaps, at its ends too if that leaves `gap` between."""
    spare = ends[1] - ends[0] - widths.sum()
    between = max((spare + 2 * margin) / (len(widths) + 1), gap)
    between = min(between, spare / max(len(widths) - 1, 1))
    rights = np.cumsum(widths + between) - between
    return (ends[0] + ends[1] - rights[-1]) / 2 + rights - widths / 2
