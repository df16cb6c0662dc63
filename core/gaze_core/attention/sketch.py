"""Forecast a few sites of each wall of a large level, and estimate those between them.

The search begins on the estimates, and ends on true forecasts of the sites that it has chosen.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints, best_of_each, distinct_rows, steady
from ..mounts.sites import SPACING_M, WALL, Sites
from .forecast import Forecast

LONG_WALLS_M = 2000.0  # in all. Every site of shorter ones is forecast within a second.
APART_M = 2.0  # between forecasts: the finest tile in which visits are gathered


@dataclass(frozen=True, eq=False)
class Sketch:
    """The sites that are forecast, and where each of all the `sites` lies among those."""

    sites: Sites
    samples: Sites
    rank: Floats  # into `samples`: 3.25 is a quarter of the way from one to the next
    estimated: Bools

    @classmethod
    def of(cls, sites: Sites) -> "Sketch | None":
        """None if the walls are short. Sites of all sizes are sampled at the same places."""
        on_wall = (sites.kind == WALL) & ~sites.sized_by_mount
        _, first = np.unique(sites.run_key[on_wall], return_index=True)
        if np.diff(sites.span[np.flatnonzero(on_wall)[first]]).sum() < LONG_WALLS_M:
            return None
        alone = np.arange(len(sites)) * ~on_wall
        millimetres = np.rint(1000 * sites.size).astype(np.int64)
        row = distinct_rows(np.column_stack([sites.run_key, millimetres, alone]))[1]
        from_middle = sites.along - sites.span.mean(axis=1)
        sampled = np.abs(from_middle - APART_M * np.rint(from_middle / APART_M)) < SPACING_M / 2
        sampled[best_of_each(row, np.abs(from_middle))] = True

        # With the rows laid end to end, one interpolation serves them all.
        place = from_middle + row * (np.ptp(from_middle) + APART_M)
        samples = np.flatnonzero(sampled)[np.argsort(place[sampled], kind="stable")]
        rank = np.interp(place, place[samples], np.arange(len(samples)))
        ends = row[samples].searchsorted(np.arange(row.max() + 2))
        return cls(sites, sites.take(samples), rank.clip(ends[row], ends[row + 1] - 1), ~sampled)

    def filled_in(self, of_samples: Forecast) -> Forecast:
        """Of all sites. An estimate has the features and the rivals of the nearest sample."""
        nearest: Ints = np.rint(self.rank).astype(int)
        alone = steady(np.interp(self.rank, np.arange(len(self.samples)), of_samples.alone))
        alone = np.where(self.estimated, alone, of_samples.alone[nearest])
        return replace(
            of_samples.take(nearest), sites=self.sites, alone=alone, estimated=self.estimated
        )
