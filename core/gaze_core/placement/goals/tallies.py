"""Each group's total as panels come and go, and what it would be with one more panel."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from ...arrays import Bools, Floats, Ints, dot
from ...attention.forecast import Forecast, time_left
from ...visitors.impressions import CHANCE_STEPS

# By the chance of an impression. It stays finite, so that a panel can be taken down again.
_LOG_MISSED = np.log(np.maximum(1 - np.arange(CHANCE_STEPS + 1) / CHANCE_STEPS, 1e-12))


class Tally(Protocol):
    """The running totals of one measure. Panels are known by their site."""

    def __init__(self, forecast: Forecast, groups: int) -> None: ...

    @property
    def totals(self) -> Floats:
        """(groups,)"""

    def totals_with(self, group: int, sites: Ints) -> Sequence[Any] | Floats:
        """For each group, its total with one more panel in each of `sites`, or one number for all."""

    def count(self, group: int, site: int, sign: int) -> None:
        """Hang a panel, with the sign 1, or take it down, with -1."""


class GazeTally:
    """Gaze with crowding, exactly.

    Each spot lists the hung panels that it competes with, so a move costs the same on any size of
    level. The number after the last site marks an empty entry.
    """

    def __init__(self, forecast: Forecast, groups: int) -> None:
        self._forecast, self._nobody = forecast, len(forecast.alone)
        self._alone, self._pull = (
            np.append(forecast.alone * forecast.base, 0.0),
            np.append(forecast.pull, 0.0),
        )
        self._load = np.ones(
            self._nobody + 1
        )  # the forecast's base, and the other panels' crowding
        self._owner = np.zeros(self._nobody + 1, np.intp)
        self._who = np.full((forecast.rivalry.shape[0], 4), self._nobody)
        self._rivalry = np.zeros(self._who.shape)
        self._entries: dict[int, tuple[Ints, Ints]] = {}
        self._sums = np.zeros(groups)

    @property
    def totals(self) -> Floats:
        return self._sums * time_left(float(self._sums.sum()), self._forecast.budget_s)

    def totals_with(self, group: int, sites: Ints) -> Floats:
        sums = self._sums_with(group, sites)
        return sums * time_left(sums.sum(axis=0), self._forecast.budget_s)

    def starves(self, group: int, sites: Ints, least: Floats) -> Bools:
        """Whether one more panel, in each of `sites`, would leave any with less than its `least`."""
        whole, budget = self._sums_with(group, sites).sum(axis=0), self._forecast.budget_s
        who, _, load, own = self._crowded(sites)
        hung, least = np.array(list(self._entries), int), np.append(least, 0.0)

        def need(panels: Ints, load: Floats) -> Floats:
            return least[panels] * load / np.maximum(self._alone[panels], 1e-30)

        needed = np.maximum(need(who, load).max(axis=1), need(sites, own))
        needed = np.maximum(needed, need(hung, self._load[hung]).max(initial=0))
        return needed > time_left(whole, budget)

    def count(self, group: int, site: int, sign: int) -> None:
        spot, table = self._forecast.spot[site], self._forecast.rivalry
        if sign < 0:
            entry = self._entries.pop(site)
            self._who[entry], self._rivalry[entry] = self._nobody, 0.0
        who, rivalry = self._who[spot], self._rivalry[spot]
        before, alone = self._load[who], self._alone[who]
        self._load[who] = after = before + rivalry * (sign * self._pull[site])
        self._load[site], self._owner[site] = (
            self._forecast.base[site] + rivalry @ self._pull[who],
            group,
        )
        changes = np.bincount(self._owner[who], alone / after - alone / before, len(self._sums))
        changes[group] += sign * self._alone[site] / self._load[site]
        self._sums = self._sums + changes
        if sign > 0:
            row = slice(table.indptr[spot], table.indptr[spot + 1])
            spots = table.indices[row].astype(np.intp)
            entry = self._entries[site] = spots, self._free_columns(spots)
            self._who[entry], self._rivalry[entry] = site, table.data[row]

    def _crowded(self, sites: Ints) -> tuple[Ints, Floats, Floats, Floats]:
        """The rivals of a new panel in each site, their loads before and after, and its own load."""
        spots = self._forecast.spot[sites]
        who, rivalry = self._who.take(spots, axis=0), self._rivalry.take(spots, axis=0)
        before = self._load[who]
        after = before + rivalry * self._pull[sites][:, None]
        return who, before, after, self._forecast.base[sites] + dot(rivalry, self._pull[who])

    def _sums_with(self, group: int, sites: Ints) -> Floats:
        """(groups, sites) before the visit's length limits them."""
        who, before, after, own = self._crowded(sites)
        change, groups = self._alone[who] * (1 / after - 1 / before), len(self._sums)
        bins = self._owner[who] * len(sites) + np.arange(len(sites))[:, None]
        sums = np.bincount(bins.ravel(), change.ravel(), groups * len(sites)).reshape(groups, -1)
        sums[group] += self._alone[sites] / own
        return sums + self._sums[:, None]

    def _free_columns(self, spots: Ints) -> Ints:
        columns = self._who.take(spots, axis=0).argmax(axis=1)
        if self._who[spots, columns].min(initial=self._nobody) == self._nobody:
            return columns
        more = ((0, 0), (0, 2 + self._who.shape[1] // 4))
        self._who = np.pad(self._who, more, constant_values=self._nobody)
        self._rivalry = np.pad(self._rivalry, more)
        return self._free_columns(spots)


class ImpressionTally:
    """Viewable impressions, which simply add up."""

    def __init__(self, forecast: Forecast, groups: int) -> None:
        assert forecast.viewability
        self._each = [forecast.viewability.of(group).impressions for group in range(groups)]
        self.totals = np.zeros(groups)

    def totals_with(self, group: int, sites: Ints) -> list[Any]:
        totals = self.totals.tolist()
        totals[group] += self._each[group][sites]
        return totals

    def count(self, group: int, site: int, sign: int) -> None:
        self.totals[group] += sign * self._each[group][site]


class ReachTally:
    """The share of visitors who see at least one of a group's panels."""

    def __init__(self, forecast: Forecast, groups: int) -> None:
        assert forecast.viewability
        views = [forecast.viewability.of(group) for group in range(groups)]
        tables = {
            each: (each.seen_by * CHANCE_STEPS).rint().astype(np.uint8) for each in set(views)
        }
        dense = {each: table.toarray() for each, table in tables.items()}
        self._chance = [dense[each] for each in views]
        self._log_missed = np.zeros((groups, self._chance[0].shape[1]))
        self._missed = np.ones(self._log_missed.shape, np.float32)
        self.totals = np.zeros(groups)

    def totals_with(self, group: int, sites: Ints) -> list[Any]:
        totals, missed = self.totals.tolist(), self._missed[group]
        gained = np.einsum("sv,v->s", self._chance[group][sites], missed).astype(float)
        totals[group] += gained / (CHANCE_STEPS * len(missed))
        return totals

    def count(self, group: int, site: int, sign: int) -> None:
        self._log_missed[group] += sign * _LOG_MISSED[self._chance[group][site]]
        self._missed[group] = missed = np.exp(self._log_missed[group]).round(9)
        self.totals[group] = (1 - missed).sum() / len(missed)
