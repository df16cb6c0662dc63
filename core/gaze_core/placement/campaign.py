"""Place the groups whose sizes and walls are the search's to choose: search, tidy, and retouch."""

from dataclasses import dataclass, replace

import numpy as np

from ..progress import Work
from .attempts import Attempt, first_hang
from .offer import Sizes, free_walls, offer_of
from .panels import Panels
from .posing import Wishes, usual_count
from .retouch import Retouched, miss, retouch
from .search.goals import Goal
from .search.problem import total_of
from .site import Site
from .tidy import tidy

COUNT_SLACK = 1.15  # a hang that is up to this much fuller than its walls now suggest is left alone


@dataclass(frozen=True, eq=False)
class Hung:
    panels: Panels  # without those that were held
    costs: tuple[tuple[int, float, float], ...]


class Campaign:
    def __init__(self, site: Site, sizes: Sizes, held: Panels, wishes: Wishes) -> None:
        self._site, self._sizes, self._held, self._wishes = site, sizes, held, wishes
        self._rng = np.random.default_rng(site.brief.seed)

    def hang(self, kept: Panels) -> Work[Hung]:
        """`kept` is what is still sound of the last run. It stays, unless the goals cannot be met around it."""
        kept = yield from self._without_surplus(kept)
        result, costs = yield from self._around(kept)
        if len(kept) and result.miss:
            afresh, fresh_costs = yield from self._around(kept.take(np.zeros(0, int)))
            if not afresh.miss or afresh.miss < result.miss - 0.05:
                result, costs = afresh, fresh_costs
        return Hung(result.panels, costs)

    def _around(self, kept: Panels) -> Work[tuple[Retouched, tuple[tuple[int, float, float], ...]]]:
        held = self._held + kept
        attempt = yield from first_hang(self._site, self._sizes, held, self._wishes, self._rng)
        yield from attempt.annealer.solve()
        found = attempt.panels
        neat = tidy(attempt.site, attempt.walls, held, found)
        result = yield from self._settled(attempt, kept + neat, keep_counts=True)
        if result.miss:
            rough = yield from self._settled(attempt, kept + found, keep_counts=False)
            result = min(result, rough, key=lambda each: each.miss)
        if lacking := attempt.lacks(self._wishes):
            result = replace(result, miss=result.miss + lacking)
        return result, attempt.annealer.costs

    def _settled(self, attempt: Attempt, loose: Panels, keep_counts: bool) -> Work[Retouched]:
        hang = attempt.annealer.hang
        goals = tuple(
            _to_keep(*each, keep_counts) for each in zip(hang.problem.goals, hang.totals, hang.counts, strict=True)
        )
        if all(goal.aim == "score" for goal in goals) or not len(loose):
            return Retouched(loose, 0.0)
        panels = loose + self._held
        offer = yield from offer_of(attempt.site, panels.slots, {})
        totals = [
            total_of(goal.metric, offer.forecast, offer.viewability, panels.group == group)
            for group, goal in enumerate(goals)
        ]
        if not miss(goals, totals, hang.counts):
            return Retouched(loose, 0.0)
        return (yield from retouch(attempt.site, attempt.walls, self._sizes, self._held, loose, goals, self._rng))

    def _without_surplus(self, kept: Panels) -> Work[Panels]:
        """Drop each group's least seen panels where new pins, or fewer walls, leave it too many."""
        if not len(kept):
            return kept
        walls = yield from free_walls(self._site, self._sizes)
        alone, stays = (yield from self._site.study.forecast(kept.slots)).alone, np.ones(len(kept), bool)
        for number in self._sizes:
            group, rows = self._site.brief.groups[number], np.flatnonzero(kept.group == number)
            if group.count or (group.aim == "most" and not group.prior_count):
                most = group.count or int(usual_count(self._site, walls, number) * COUNT_SLACK) + 1
                room = max(most - int((self._held.group == number).sum()), 0)
                stays[rows[np.argsort(-alone[rows], kind="stable")[room:]]] = False
        return kept.take(stays)


def _to_keep(goal: Goal, total: float, count: int, keep_count: bool) -> Goal:
    """A goal as it matters once the hang is made: only targets and guarantees are worth an untidy change."""
    if goal.custom:
        return replace(goal, planned=count, exact=True, good_enough=float(goal.cost(total, count)))
    if goal.aim not in ("target", "guarantee"):
        return Goal("score", "gaze", 1.0, count)
    return replace(goal, planned=count, exact=goal.exact or keep_count)
