"""Count impressions from the spells in which faces are viewable.

A rotating ad's loop is at any point when a visit begins, and each panel's loop runs by itself. So
its figures are expectations over that phase.
"""

from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Bools, Floats, Ints, ragged
from ..impression_rules import ImpressionRules
from .trajectories import Trajectories

CHANCE_STEPS = 255  # a visitor's chance of an impression is kept in a byte
PHASES = 32  # of a loop, averaged where the cool-down outlasts it and no closed form is known
ROUNDING_S = 1e-6


@dataclass(frozen=True, eq=False)
class Spells:
    """Unbroken times in view, in order of face, visitor and time."""

    view: Ints  # face x visitors + visitor
    start: Floats  # seconds into the visit
    seconds: Floats

    @classmethod
    def of(cls, steps: csr_matrix, visits: Trajectories, least_s: float) -> "Spells":
        """Those of `least_s` or more, from the (faces, steps) at which each face is viewable."""
        steps.sort_indices()
        step, clock = steps.indices, visits.clock
        begins = (np.diff(step, prepend=-2) != 1) | (clock.start[step] == 0)
        begins[steps.indptr[:-1][np.diff(steps.indptr) > 0]] = True
        rows = np.flatnonzero(begins)
        first, last = step[rows], step[np.append(rows, len(step))[1:] - 1]
        long = clock.end[last] - clock.start[first] >= least_s - ROUNDING_S
        first, last = first[long], last[long]
        face = steps.indptr.searchsorted(rows[long], "right") - 1
        view = face * visits.count + visits.visitor[first]
        once = cls(view, clock.start[first], clock.end[last] - clock.start[first])
        if visits.passes is None:
            return once
        spell, lap = ragged(visits.passes[first].astype(int))
        laps = once.take(spell)
        laps = replace(laps, start=laps.start + lap * clock.lap[visits.visitor[first[spell]]])
        return laps.take(np.lexsort((lap, laps.view)))

    def take(self, which: Ints | Bools) -> "Spells":
        """Some of the spells."""
        return Spells(*(getattr(self, item.name)[which] for item in fields(self)))

    @property
    def end(self) -> Floats:
        """Seconds into the visit."""
        return self.start + self.seconds


def counted(
    spells: Spells, rules: ImpressionRules, faces: int, visitors: int
) -> tuple[Floats, Floats, csr_matrix]:
    """Impressions and seconds in view per visit, and each visitor's chance of an impression."""
    least_s = rules.least_s
    spells = spells.take(spells.seconds >= least_s - ROUNDING_S)
    if rules.rotates:
        impressions, chance = _slots_seen(spells, rules), _chance_of_a_slot(spells, rules)
        # Over all phases a spell and a slot overlap by their product, less two ends too short.
        in_view_s = (spells.seconds * rules.slot_s - least_s**2) / rules.loop_s
    else:
        impressions = _cooled(spells.view, spells.start + least_s, spells.end, rules.cool_down_s)
        chance, in_view_s = _firsts(spells.view).astype(float), spells.seconds
    face, visitor = np.divmod(spells.view, visitors)
    seen_by = csr_matrix((chance, (face, visitor)), shape=(faces, visitors))
    seen_by.data = np.rint(seen_by.data * CHANCE_STEPS) / CHANCE_STEPS
    seen_by.eliminate_zeros()
    totals = (np.bincount(face, each, faces) / visitors for each in (impressions, in_view_s))
    return next(totals), next(totals), seen_by


def _firsts(view: Ints) -> Bools:
    return np.diff(view, prepend=-1) != 0


def _cooled(view: Ints, earliest: Floats, latest: Floats, cool_down_s: float) -> Bools:
    """Which chances count. Each counts once, as early in its time as the cool-down allows."""
    if not cool_down_s:
        return np.ones(len(view), bool)
    counts, row = np.zeros(len(view), bool), np.flatnonzero(_firsts(view))
    stop, ready = np.append(row[1:], len(view)), np.full(len(row), -np.inf)
    while len(row):  # every view's first chance, then its second
        counts[row] = taken = latest[row] >= ready - ROUNDING_S
        ready = np.where(taken, np.maximum(ready, earliest[row]) + cool_down_s, ready)
        more = row + 1 < stop
        row, stop, ready = row[more] + 1, stop[more], ready[more]
    return counts


def _slot_starts(spells: Spells, rules: ImpressionRules) -> tuple[Floats, Floats]:
    """The earliest and the latest start of a slot that has its least time within each spell."""
    return spells.start + rules.least_s - rules.slot_s, spells.end - rules.least_s


def _slots_seen(spells: Spells, rules: ImpressionRules) -> Floats:
    """The expected number of slots that each spell is the first to make an impression of.

    A cool-down runs from the start of one counted slot to that of the next. For a lone spell of
    d seconds, with none, it is (d + slot - 2 least) / loop.
    """
    earliest, latest = _slot_starts(spells, rules)
    earliest = np.where(_firsts(spells.view), earliest, np.maximum(earliest, np.roll(latest, 1)))
    if rules.cool_down_s <= rules.loop_s + ROUNDING_S:
        return (latest - earliest).clip(0) / rules.loop_s
    seen = np.zeros(len(latest))
    for phase in (np.arange(PHASES) + 0.5) / PHASES:
        first, last = (np.floor(time / rules.loop_s - phase) for time in (earliest, latest))
        spell, later = ragged((last - first).clip(0).astype(int))
        start = (first[spell] + later) * rules.loop_s
        seen += np.bincount(
            spell, _cooled(spells.view[spell], start, start, rules.cool_down_s), len(seen)
        )
    return seen / PHASES


def _chance_of_a_slot(spells: Spells, rules: ImpressionRules) -> Floats:
    """Parts, which add up for each view to the share of phases that give it any impression."""
    earliest, latest = (time / rules.loop_s for time in _slot_starts(spells, rules))
    low = earliest % 1
    high = low + (latest - earliest).clip(0, 1)
    # Arcs of a circle, each cut in two where it wraps; views lie side by side on one line.
    shift = np.tile(2 * np.cumsum(_firsts(spells.view)), 2)
    low, high = np.append(low, 0 * low), np.append(high.clip(0, 1), (high - 1).clip(0))
    order = np.argsort(low + shift)
    low, high = (low + shift)[order], (high + shift)[order]
    covered = np.append(0, np.maximum.accumulate(high))[:-1]
    return np.bincount(order % max(len(earliest), 1), (high - np.maximum(low, covered)).clip(0))
