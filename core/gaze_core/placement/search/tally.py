"""Each group's total as panels come and go, and what it would be with one more panel."""

import numpy as np

from ...arrays import Floats, Ints, dot
from ...attention.forecast import Forecast
from ...visitors.viewability import Viewability

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).sum(axis=1)


class GazeTally:
    """Gaze with crowding, exactly. Each spot lists the hung panels that it competes with, so a move costs the same
    on any size of level. Panels are known by their slot; the number after the last slot marks an empty entry.
    """

    def __init__(self, forecast: Forecast, groups: int) -> None:
        self._forecast, self._nobody = forecast, len(forecast.alone)
        self._alone, self._pull = np.append(forecast.alone, 0.0), np.append(forecast.pull, 0.0)
        self._load = np.ones(self._nobody + 1)  # 1 + crowding
        self._owner = np.zeros(self._nobody + 1, np.intp)
        self._who = np.full((forecast.rivalry.shape[0], 4), self._nobody)
        self._rivalry = np.zeros(self._who.shape)
        self._entries: dict[int, tuple[Ints, Ints]] = {}
        self._sums = np.zeros(groups)

    @property
    def totals(self) -> Floats:
        whole = self._sums.sum()
        return self._sums if whole <= self._forecast.budget_s else self._sums * (self._forecast.budget_s / whole)

    def totals_with(self, group: int, sites: Ints) -> Floats:
        """(groups, sites)"""
        spots, groups = self._forecast.spot[sites], len(self._sums)
        who, rivalry = self._who[spots], self._rivalry[spots]
        load, alone = self._load[who], self._alone[who]
        change = alone / (load + rivalry * self._pull[sites, None]) - alone / load
        if groups == 1:
            sums = change.sum(axis=1)[None] + self._sums[0]
        else:
            bins = self._owner[who] * len(sites) + np.arange(len(sites))[:, None]
            sums = np.bincount(bins.ravel(), change.ravel(), groups * len(sites)).reshape(groups, -1)
            sums = sums + self._sums[:, None]
        sums[group] += self._alone[sites] / (1 + dot(rivalry, self._pull[who]))
        whole, budget = sums.sum(axis=0), self._forecast.budget_s
        return sums if whole.max() <= budget else sums * np.minimum(budget / np.maximum(whole, 1e-30), 1)

    def lack(self, least: float) -> float:
        """How far the panels' gaze falls short of `least`, in all, as a share of it."""
        hung = list(self._entries)
        return float(_lack(self._alone[hung] / self._load[hung], least).sum())

    def lack_with(self, sites: Ints, least: float) -> Floats:
        spots = self._forecast.spot[sites]
        who, rivalry = self._who[spots], self._rivalry[spots]
        load, alone = self._load[who], self._alone[who]
        theirs = _lack(alone / (load + rivalry * self._pull[sites, None]), least) - _lack(alone / load, least)
        own = _lack(self._alone[sites] / (1 + dot(rivalry, self._pull[who])), least)
        return self.lack(least) + theirs.sum(axis=1) + own

    def add(self, group: int, slot: int) -> None:
        spot, table = self._forecast.spot[slot], self._forecast.rivalry
        self._load[slot] = 1 + self._rivalry[spot] @ self._pull[self._who[spot]]
        self._owner[slot] = group
        self._weigh_in(slot, 1.0)
        row = slice(table.indptr[spot], table.indptr[spot + 1])
        spots = table.indices[row]
        entry = self._entries[slot] = spots, self._free_columns(spots)
        self._who[entry], self._rivalry[entry] = slot, table.data[row]

    def remove(self, slot: int) -> None:
        entry = self._entries.pop(slot)
        self._who[entry], self._rivalry[entry] = self._nobody, 0.0
        self._weigh_in(slot, -1.0)

    def _weigh_in(self, slot: int, sign: float) -> None:
        spot = self._forecast.spot[slot]
        who = self._who[spot]
        before, alone = self._load[who], self._alone[who]
        self._load[who] = after = before + self._rivalry[spot] * (sign * self._pull[slot])
        self._sums = self._sums + np.bincount(self._owner[who], alone / after - alone / before, len(self._sums))
        self._sums[self._owner[slot]] += sign * self._alone[slot] / self._load[slot]

    def _free_columns(self, spots: Ints) -> Ints:
        columns = self._who[spots].argmax(axis=1)
        if (self._who[spots, columns] == self._nobody).all():
            return columns
        more = ((0, 0), (0, 2 + self._who.shape[1] // 4))
        self._who, self._rivalry = np.pad(self._who, more, constant_values=self._nobody), np.pad(self._rivalry, more)
        return self._free_columns(spots)


def _lack(gaze: Floats, least: float) -> Floats:
    return np.maximum(1 - gaze / least, 0)


class ImpressionTally:
    """One group's viewable impressions, which simply add up."""

    def __init__(self, viewability: Viewability) -> None:
        self._each, self.total = viewability.impressions, 0.0

    def total_with(self, sites: Ints) -> Floats:
        return self.total + self._each[sites]

    def count(self, slot: int, sign: int) -> None:
        self.total += sign * float(self._each[slot])


class ReachTally:
    """The share of visitors who see at least one of a group's panels."""

    def __init__(self, viewability: Viewability) -> None:
        seen_by = viewability.seen_by
        self._visitors = seen_by.shape[1]
        self._seen_by = np.zeros((seen_by.shape[0], (self._visitors + 7) // 8), np.uint8)  # a bit for each visitor
        slot, visitor = seen_by.nonzero()
        np.bitwise_or.at(self._seen_by, (slot, visitor // 8), (128 >> visitor % 8).astype(np.uint8))
        self._times = np.zeros(self._visitors, int)
        self.total = 0.0

    def total_with(self, sites: Ints) -> Floats:
        return _BITS[self._seen_by[sites] | np.packbits(self._times > 0)].sum(axis=1) / self._visitors

    def count(self, slot: int, sign: int) -> None:
        self._times += sign * np.unpackbits(self._seen_by[slot], count=self._visitors).astype(int)
        self.total = np.count_nonzero(self._times) / self._visitors
