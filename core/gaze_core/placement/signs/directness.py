"""The measure that signs are placed for, and its tally.

It is in the logarithm of the share who arrive directly, where each decision adds its own part.
A destination counts only up to the share that is wanted, so none makes up for another.
"""

from functools import partial

import numpy as np

from ...arrays import Floats, Ints, ragged
from ...attention.forecast import Forecast
from ...outcome import Range
from ...visitors.sampling import Sampling
from ...wayfinding.chances import Chances, Flow
from ...wayfinding.reading import Readings
from ..goals.measures import Measure

NOBODY = 1e-200  # keeps the logarithm finite


class Directness(Measure):
    """`advice` is that of each of the readings, and `given` what is there before any site is used."""

    unit, field, viewable = "of visitors", "", False

    def __init__(
        self, chances: Chances, given: Floats, readings: Readings, advice: Floats, wanted: float
    ) -> None:
        self.chances, self.given, self.readings, self.advice = chances, given, readings, advice
        self.ceiling = np.log(wanted)
        before = chances.flow(chances.choices(given)).direct
        self.floor = np.minimum(np.log(before + NOBODY), self.ceiling)
        self.most = float((self.ceiling - self.floor).sum())
        self.tally = partial(DirectnessTally, self)

    def worth(self, forecast: Forecast) -> Floats:
        """What each site would add if it held the only sign."""
        alone = DirectnessTally(self, forecast, 1).totals_with(0, np.arange(len(forecast.sites)))
        return np.maximum(alone[0], 0)

    def by_chance(self, total: float, panels: int, sampling: Sampling, deviations: float) -> Range:
        """No visitor is drawn by chance."""
        return total, total


class DirectnessTally:
    """Its total is exact. That with one more sign is too, unless the sign serves two routes."""

    def __init__(self, measure: Directness, forecast: Forecast, groups: int) -> None:
        self._measure, self._advice = measure, measure.given.copy()
        self._first = measure.readings.sign.searchsorted(np.arange(len(forecast.sites) + 1))
        self._errand = measure.readings.approaches.decisions.errand
        self._known: tuple[Floats, Flow] | None = None

    @property
    def totals(self) -> Floats:
        """Of the one group."""
        return self._total(np.log(self._now()[1].direct + NOBODY)[None])

    def totals_with(self, group: int, sites: Ints) -> Floats:
        """(1, sites)"""
        choices, flow = self._now()
        row, decision, then = self._with_one_more(sites)
        errands = len(flow.direct)
        gain = ((then - choices[decision]) * flow.onward[decision]).sum(axis=1)
        errand = self._errand[decision]
        ratio = 1 + gain * flow.reached[decision] / (flow.direct[errand] + NOBODY)
        logs = np.log(np.maximum(ratio, NOBODY))
        change = np.bincount(row * errands + errand, logs, len(sites) * errands)
        return self._total(np.log(flow.direct + NOBODY) + change.reshape(-1, errands))[None]

    def relief(self, sites: Ints) -> Floats:
        """About how many wrong turns each site would save, of those who do not yet arrive enough.

        On a long route hardly anyone gets far without one, so the total shows no gain at first.
        """
        chances, (choices, flow) = self._measure.chances, self._now()
        row, decision, then = self._with_one_more(sites)
        wanting = np.log(flow.direct + NOBODY) < self._measure.ceiling
        passing = chances.walked(choices)[0] * wanting[self._errand]
        gain = ((then - choices[decision]) * chances.is_right[decision]).sum(axis=1)
        return np.bincount(row, gain * passing[decision], len(sites))

    def count(self, group: int, site: int, sign: int) -> None:
        """Put a sign up, with 1, or take it down, with -1."""
        own = slice(self._first[site], self._first[site + 1])
        decision = self._measure.readings.decision[own]
        changed = self._advice[decision] + sign * self._measure.advice[own]
        self._advice[decision], self._known = np.maximum(changed, 0), None

    def _with_one_more(self, sites: Ints) -> tuple[Ints, Ints, Floats]:
        """For each reading of these sites: the site's row, the decision, and its new choices."""
        measure = self._measure
        row, rank = ragged(self._first[sites + 1] - self._first[sites])
        pair = self._first[sites][row] + rank
        decision = measure.readings.decision[pair]
        advice = self._advice[decision] + measure.advice[pair]
        return row, decision, measure.chances.choices(advice, decision)

    def _now(self) -> tuple[Floats, Flow]:
        if self._known is None:
            choices = self._measure.chances.choices(self._advice)
            self._known = choices, self._measure.chances.flow(choices)
        return self._known

    def _total(self, logs: Floats) -> Floats:
        return (np.minimum(logs, self._measure.ceiling) - self._measure.floor).sum(axis=1)
