"""The state of the search: which panels hang, and their cost (equation 1), kept up move by move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...attention.forecast import time_left_at
from ..goals.goal import Goal
from ..goals.tallies import GazeTally, Tally
from .problem import Pick, Problem
from .rhythm import Rhythm
from .spread import Spread

# Gaze that panels take from each other costs too, times the spread's weight. It is nearly what
# a low target gains by it, so the search prefers quiet walls to bunching.
CROWDING_WEIGHT = 0.8
# Times `regularity_weight`, whose default then gives up about a third of a row's gaze to even it.
RHYTHM_WEIGHT = 3.5


@dataclass
class Tempering:
    """How the energy that the moves follow differs from the cost, at one moment of the search."""

    rhythm: float = 1.0  # the share of the rhythm's weight
    slack: float = 0.0  # in panels: a target is blunted within it, so that panels can move singly
    # In panels, added to a missed goal: one move that meets it then beats many, and a guarantee
    # that is missed by a hair is still worth one more panel.
    snap: float = 0.0
    penalty: dict[int, float] = field(default_factory=dict)  # on each group's error; 1 if absent
    pending: dict[int, float] = field(default_factory=dict)  # what unhung panels should add


class State:
    """A hang of a problem's sites. Rules are never broken: a site that would break one costs inf."""

    def __init__(self, problem: Problem, picks: Sequence[Pick] = ()) -> None:
        groups, forecast, search = len(problem.bias), problem.forecast, problem.search
        self.problem, self.tempering = problem, Tempering()
        self.owner: dict[int, int] = {}  # the group of each movable panel, by its site
        self.counts = [0] * groups
        self.rhythm, self._spread = Rhythm(problem.rows), Spread(problem.quotas)
        self._rhythm_weight = RHYTHM_WEIGHT * search.regularity_weight
        kinds = [goal.measure.tally for goal in problem.goals.values()]
        kinds += [GazeTally] * (problem.least_gaze is not None)
        self._tallies: dict[object, Any] = {
            kind: kind(forecast, groups) for kind in dict.fromkeys(kinds)
        }
        self._blocked = np.zeros(problem.bias.shape, np.int32)
        # Crowding is the sites' lone worth less the total, so its first part belongs to the bias.
        self._crowding, self._prices, self._bias = {}, problem.bias.copy(), 0.0
        for group, goal in problem.goals.items():
            counts = goal.measure.crowded and goal.aim != "guarantee"
            self._crowding[group] = counts * CROWDING_WEIGHT * search.spread_weight / goal.per_panel
            self._prices[group] += self._crowding[group] * forecast.alone
        problem.spacing.expect([site for _, site in (*problem.held, *picks)])
        for group, site in problem.held:
            self._bias += self._crowding.get(group, 0.0) * forecast.alone[site]
            self._count(group, site, 1)
        for pick in picks:
            self.add(*pick)

    @property
    def picks(self) -> list[Pick]:
        """The panels that can move."""
        return [(group, site) for site, group in self.owner.items()]

    def standings(self) -> list[tuple[int, Goal, float, int]]:
        """Each placed group's number, goal, total and count."""
        totals = {kind: tally.totals.tolist() for kind, tally in self._tallies.items()}
        return [
            (group, goal, totals[goal.measure.tally][group], self.counts[group])
            for group, goal in self.problem.goals.items()
        ]

    @property
    def missing(self) -> int:
        """How many panels the counts lack."""
        goals = self.problem.goals.items()
        return sum(max(goal.fewest - self.counts[group], 0) for group, goal in goals)

    def cost(self, rhythm: float = 1.0, slack: float = 0.0) -> float:
        """What is minimized, with this share of the rhythm's weight and this slack on targets."""
        cost, weight = self._taste(rhythm), self.problem.search.goal_weight
        left = self._time_left()
        for group, goal, total, count in self.standings():
            cost += self._group_cost(group, goal, total, count, _EXACT, left)
            cost += weight * goal.miss_cost(total, count, slack)
        return cost

    @property
    def energy(self) -> float:
        """The tempered cost, which moves are accepted by."""
        left = self._time_left()
        groups = (self._group_cost(*each, self.tempering, left) for each in self.standings())
        return self._taste(self.tempering.rhythm) + sum(groups)

    def energies_with(self, group: int, sites: Ints) -> Floats:
        """The energy with one more panel, in each of `sites`."""
        tempering, problem = self.tempering, self.problem
        energies = self._spread.prices(group, sites) + self._prices[group][sites]
        if weight := self._rhythm_weight * tempering.rhythm:
            energies += weight * self.rhythm.prices(sites)
        totals = {kind: tally.totals_with(group, sites) for kind, tally in self._tallies.items()}
        rest, left = self._taste(tempering.rhythm), self._time_left(totals.get(GazeTally))
        for other, goal in problem.goals.items():
            total, count = totals[goal.measure.tally][other], self.counts[other] + (other == group)
            rest += self._group_cost(other, goal, total, count, tempering, left)
        energies += rest
        energies[self._barred(group, sites)] = np.inf
        return energies

    def may_be_evened(self, row: Sequence[int]) -> bool:
        """Whether a row of panels can move, and has one that is not kept from the last run."""
        movable = bool(row) and row[0] in self.owner
        return movable and not all(self.problem.is_kept(self.owner.get(at, -1), at) for at in row)

    def free_among(self, group: int, sites: Ints) -> Ints:
        """Those of the sites that no hung panel is too close to."""
        return sites[self._blocked[group][sites] == 0]

    def admits(self, group: int, site: int) -> bool:
        """Whether the rules let the group hang a panel there."""
        return self._prices[group, site] < np.inf and not self._barred(group, np.array([site]))[0]

    def add(self, group: int, site: int) -> None:
        """Hang a panel."""
        self.owner[site] = group
        self._bias += self._prices.item(group, site)
        self._count(group, site, 1)

    def remove(self, site: int) -> None:
        """Take a panel down."""
        group = self.owner.pop(site)
        self._bias -= self._prices.item(group, site)
        self._count(group, site, -1)

    def restore(self, picks: Sequence[Pick]) -> None:
        """Become this hang."""
        for _, site in sorted(set(self.picks) - set(picks)):
            self.remove(site)
        for pick in sorted(set(picks) - set(self.picks)):
            self.add(*pick)

    def _barred(self, group: int, sites: Ints) -> Any:
        barred = self._blocked[group][sites] > 0
        if self.problem.least_gaze is not None:
            barred |= self._tallies[GazeTally].starves(group, sites, self.problem.least_gaze)
        return barred

    def _count(self, group: int, site: int, sign: int) -> None:
        spacing = self.problem.spacing
        self.counts[group] += sign
        self.rhythm.count(site, sign)
        tallies: Iterable[Tally | Spread] = (self._spread, *self._tallies.values())
        for tally in tallies:
            tally.count(group, site, sign)
        for other in self.problem.goals:
            self._blocked[other][spacing.within_gap(site)] += sign
        for other in self.problem.competitors[group]:
            self._blocked[other][spacing.within_competitor_distance(site)] += sign

    def _taste(self, rhythm: float) -> float:
        return self._spread.cost + self._bias + rhythm * self._rhythm_weight * self.rhythm.cost

    def _time_left(self, gaze: Floats | None = None) -> Any:
        if GazeTally not in self._tallies:
            return 1.0
        gaze = self._tallies[GazeTally].totals if gaze is None else gaze
        return time_left_at(gaze.sum(axis=0), self.problem.forecast.budget_s)

    def _group_cost(
        self, group: int, goal: Goal, total: Any, count: int, tempering: Tempering, left: Any
    ) -> Any:
        # Taste is weighed against the gaze that a hang earns before time runs short. Else a full
        # hang would care little for good walls, and would count the lack of time as crowding.
        search, earned = self.problem.search, total / left if goal.measure.crowded else total
        cost = goal.wish(total if goal.custom else earned, count)
        if goal.binding:
            error = goal.error(total + tempering.pending.get(group, 0.0), count)
            if tempering.slack and goal.aim == "target":
                error = (error * error + tempering.slack**2) ** 0.5
            elif tempering.snap:
                error = error + tempering.snap * (error > goal.tolerance(count))
            cost = cost + tempering.penalty.get(group, 1.0) * error
        cost = search.goal_weight * cost - self._crowding[group] * earned
        return cost + goal.count_cost(count, search.prior_weight)


_EXACT = Tempering()
