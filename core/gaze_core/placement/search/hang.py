"""The state of the search: which panels hang, and the total cost (equation 1), kept up to date move by move."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from .problem import Pick, Problem
from .regularity import Regularity
from .spread import Spread
from .tally import GazeTally, ImpressionTally, ReachTally

CROWDING_WEIGHT = 0.8
LACK_WEIGHT = 100.0  # times the goal's, since the minimum gaze is a rule
DRAFT_SLACK = 1.0  # in panels: how far a draft may stray from a target at little cost
_TALLIES: dict[str, type[ImpressionTally | ReachTally]] = {"impressions": ImpressionTally, "reach": ReachTally}


class Hang:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.movable: list[list[int]] = [[] for _ in problem.goals]
        self.counts = [0] * len(problem.goals)
        self.goal_weight = problem.search.goal_weight
        self.pending = [0.0] * len(problem.goals)  # what panels not yet hung are expected to add to each total
        self._gaze = GazeTally(problem.forecast, len(problem.goals))
        self._views = {
            group: _TALLIES[goal.metric](problem.viewability)
            for group, goal in enumerate(problem.goals)
            if goal.metric != "gaze" and problem.viewability
        }
        self._spread, self._regularity = Spread(problem), Regularity(problem.layout)
        self._blocked = np.zeros(problem.bias.shape, np.int32)
        self._bias, self._draft = 0.0, False
        self._alone: list[Any] = [0.0] * len(problem.goals)  # each group's gaze if no panel crowded another
        for group, slot in problem.fixed:
            self._enter(group, slot)

    @property
    def picks(self) -> list[Pick]:
        """The panels that are not fixed."""
        return [(group, slot) for group, sites in enumerate(self.movable) for slot in sites]

    @property
    def totals(self) -> list[float]:
        totals = self._gaze.totals.tolist()
        for group, tally in self._views.items():
            totals[group] = tally.total
        return totals

    @property
    def cost(self) -> float:
        return self.priced_cost + self.regularity

    @property
    def priced_cost(self) -> float:
        """All of the cost that `costs_with` foresees: everything but regularity, which needs a tour."""
        cost = self._goals_cost(self.totals, self._alone, self.counts) + self._spread.cost + self._bias
        return float(cost + LACK_WEIGHT * self.goal_weight * self.lack)

    @property
    def lack(self) -> float:
        """Of the minimum gaze, over all panels."""
        return self.problem.least_gaze and self._gaze.lack(self.problem.least_gaze)

    @property
    def regularity(self) -> float:
        return self.regularity_after(())

    def regularity_after(self, toggled: Iterable[int]) -> float:
        """If these sites were emptied or filled."""
        weight = 0.0 if self._draft else self.problem.search.regularity_weight
        return weight and weight * self._regularity.cost_after(toggled)

    @contextmanager
    def as_draft(self) -> Iterator[None]:
        """An easier cost: no regularity, which is slow, and a blunt target, which lets panels move one at a time."""
        self._draft = True
        try:
            yield
        finally:
            self._draft = False

    def totals_with(self, group: int, sites: Ints) -> list[Any]:
        """Each group's total with one more panel, in each of `sites`."""
        totals = list(self._gaze.totals_with(group, sites))
        for other, tally in self._views.items():
            totals[other] = tally.total_with(sites) if other == group else tally.total
        return totals

    def costs_with(self, group: int, sites: Ints) -> Floats:
        """The priced cost with one more panel, in each of `sites`; inf where a rule forbids it."""
        counts, alone = self.counts.copy(), self._alone.copy()
        counts[group] += 1
        alone[group] += self.problem.forecast.alone[sites]
        costs = self._spread.prices(group, sites) + self.problem.bias[group][sites] * self.problem.share
        costs += self._goals_cost(self.totals_with(group, sites), alone, counts) + (self._spread.cost + self._bias)
        if least := self.problem.least_gaze:
            costs += LACK_WEIGHT * self.goal_weight * self._gaze.lack_with(sites, least)
        costs[self._blocked[group][sites] > 0] = np.inf
        return costs

    def is_free(self, group: int, slot: int) -> bool:
        return not self._blocked[group, slot] and self.problem.bias[group, slot] < np.inf

    def free_among(self, group: int, sites: Ints) -> Ints:
        return sites[self._blocked[group][sites] == 0]

    def add(self, group: int, slot: int) -> None:
        self.movable[group].append(slot)
        self._bias += self.problem.bias[group, slot] * self.problem.share
        self._enter(group, slot)

    def remove(self, group: int, slot: int) -> None:
        self.movable[group].remove(slot)
        self._bias -= self.problem.bias[group, slot] * self.problem.share
        self._gaze.remove(slot)
        self._spread.remove(group, slot)
        self._count(group, slot, -1)

    def restore(self, picks: Iterable[Pick]) -> None:
        wanted, present = set(picks), set(self.picks)
        for pick in sorted(present - wanted):
            self.remove(*pick)
        for pick in sorted(wanted - present):
            self.add(*pick)

    def unmet(self, within: float) -> list[int]:
        """The groups whose goal is missed by more than the share `within`."""
        results = zip(self.problem.goals, self.totals, self.counts, strict=True)
        return [group for group, (goal, total, n) in enumerate(results) if goal.miss(total, n, within)]

    def _enter(self, group: int, slot: int) -> None:
        self._gaze.add(group, slot)
        self._spread.add(group, slot)
        self._count(group, slot, 1)

    def _count(self, group: int, slot: int, sign: int) -> None:
        self.counts[group] += sign
        self._alone[group] += sign * float(self.problem.forecast.alone[slot])
        self._regularity.toggle(slot)
        if group in self._views:
            self._views[group].count(slot, sign)
        self._blocked[:, self.problem.spacing.within_gap(slot)] += sign
        for competitor in self.problem.competitors[group]:
            self._blocked[competitor, self.problem.spacing.within_competitor_distance(slot)] += sign

    def _goals_cost(self, totals: list[Any], alone: list[Any], counts: list[int]) -> Any:
        cost, search = 0.0, self.problem.search
        for group, goal in enumerate(self.problem.goals):
            own = goal.cost(totals[group] + self.pending[group], counts[group])
            if self._draft and goal.aim == "target" and not goal.custom:
                own = np.sqrt(own * own + (DRAFT_SLACK / goal.planned) ** 2)
            cost += self.goal_weight * own
            cost += search.prior_weight * goal.prior_cost(counts[group])
            if goal.aim in ("target", "most") and goal.metric == "gaze" and search.spread_weight:
                # Gaze that is lost to crowding costs too: it keeps panels apart, even under a low target.
                cost += (alone[group] - totals[group]) * (CROWDING_WEIGHT * search.spread_weight / goal.scale)
        return cost
