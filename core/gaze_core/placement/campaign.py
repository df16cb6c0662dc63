"""Place the groups whose sizes and walls are the search's to choose: search, tidy, and retouch."""

from dataclasses import dataclass, replace

import numpy as np

from ..progress import Work
from .attempts import Attempt, first_hang
from .offer import Sizes, free_walls, offer_of
from .panels import Panels
from .posing import Wishes, usual_count
from .retouch import Retouched, miss, retouch, touchable
from .search.annealer import Costs
from .search.goals import MET_WITHIN, NEAR_MISS, Goal
from .search.problem import total_of
from .site import Site
from .tidy import tidy

COUNT_SLACK = 1.15  # a hang that is up to this much fuller than its walls now suggest is left alone
ELBOW_ROOMS = (1.0, 0.65, 0.35)  # shares of the usual
BUNCHING_FROM = 0.05  # of a target: crowding makes up less without showing


@dataclass(frozen=True, eq=False)
class Hung:
    panels: Panels  # without those that were held
    costs: Costs
    miss: float  # 0 if every count and goal is met as closely as is promised
    bunched: bool = False


class Campaign:
    def __init__(self, site: Site, sizes: Sizes, held: Panels, wishes: Wishes) -> None:
        self._site, self._sizes, self._held, self._wishes = site, sizes, held, wishes
        self._rng = np.random.default_rng(site.brief.seed)

    def hang(self, kept: Panels) -> Work[Hung]:
        """`kept` is what is still sound of the last run. It stays, unless the goals cannot be met around it."""
        kept = yield from self._without_surplus(kept)
        result = yield from self._around(kept)
        if len(kept) and result.miss:
            afresh = yield from self._around(kept.take(np.zeros(0, int)))
            if not afresh.miss or afresh.miss < result.miss - 0.05:
                result = afresh
        panels = result.panels
        while (starved := (yield from self._starved(panels))) is not None:
            panels = panels.take(np.arange(len(panels)) != starved)
        return replace(result, panels=panels)

    def _around(self, kept: Panels) -> Work[Hung]:
        """Elbow room gives way only to close a near miss: a goal that is missed anyway gets a proper hang."""
        held, results = self._held + kept, list[Hung]()
        # Keeping the last run's panels or a preferred count matters more, and giving those up never shows as a miss.
        modest = len(kept) or any(group.prior_count for group in self._site.brief.groups)
        for share in ELBOW_ROOMS[-1:] if modest else ELBOW_ROOMS:
            attempt = yield from first_hang(self._site, self._sizes, held, replace(self._wishes, room=share), self._rng)
            results.append((yield from self._finished(attempt, kept)))
            if not (attempt.site.elbow_room and 0 < results[-1].miss < NEAR_MISS):
                break
        best = min(results, key=lambda each: each.miss)
        return replace(best, bunched=results[0].miss > BUNCHING_FROM) if best.miss < MET_WITHIN else results[0]

    def _finished(self, attempt: Attempt, kept: Panels) -> Work[Hung]:
        yield from attempt.annealer.solve()
        found = attempt.panels
        neat = tidy(attempt.site, attempt.walls, self._held + kept, found)
        if (yield from self._starved(kept + neat)) is not None:
            neat = found
        results: list[Retouched] = []
        # The last run's panels move only if the new ones cannot meet the goals, tidy or not.
        for staying in dict.fromkeys((len(kept), 0)):
            for new in neat, found:
                if all(result.miss for result in results):
                    results.append((yield from self._settled(attempt, kept + new, staying, keep_counts=new is neat)))
        result = min(results, key=lambda each: each.miss)
        return Hung(result.panels, attempt.annealer.costs, result.miss + attempt.lacks(self._wishes))

    def _starved(self, loose: Panels) -> Work[int | None]:
        """The least seen of the panels, if crowding takes it below the designer's minimum gaze."""
        least, panels = self._site.brief.rules.min_gaze, loose + self._held
        if not (least and len(loose)):
            return None
        gaze = (yield from self._site.study.forecast(panels.sites)).gaze(np.arange(len(panels)))[: len(loose)]
        return int(gaze.argmin()) if gaze.min() < least else None

    def _settled(self, attempt: Attempt, loose: Panels, staying: int, keep_counts: bool) -> Work[Retouched]:
        """`loose` brought to the goals, without touching the first `staying` of them."""
        hang = attempt.annealer.hang
        goals = tuple(
            _to_keep(*each, keep_counts) for each in zip(hang.problem.goals, hang.totals, hang.counts, strict=True)
        )
        if all(goal.aim == "score" for goal in goals) or not len(loose):
            return Retouched(loose, 0.0)
        panels = loose + self._held
        offer = yield from offer_of(attempt.site, panels.sites, {})
        totals = [
            total_of(goal.metric, offer.forecast, offer.viewability, panels.group == group)
            for group, goal in enumerate(goals)
        ]
        if not (error := miss(goals, totals, hang.counts)):
            return Retouched(loose, 0.0)
        if staying == len(loose):
            return Retouched(loose, error)
        free = np.append(np.zeros(staying, bool), touchable(len(loose) - staying, error, self._rng))
        left, site = loose.take(~free), attempt.site
        new = yield from retouch(
            site, attempt.walls, self._sizes, self._held + left, loose.take(free), goals, self._rng
        )
        return replace(new, panels=left + new.panels)

    def _without_surplus(self, kept: Panels) -> Work[Panels]:
        """Drop each group's least seen panels where new pins, or fewer walls, leave it too many."""
        if not len(kept):
            return kept
        walls = yield from free_walls(self._site, self._sizes)
        alone, stays = (yield from self._site.study.forecast(kept.sites)).alone, np.ones(len(kept), bool)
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
