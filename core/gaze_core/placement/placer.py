"""One placement from start to finish: pins, fixed locations, exhibitions, then all other groups."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Bools, length
from ..brief.brief import Group, Search
from ..errors import BadInput
from ..outcome import GroupResult
from ..progress import Work
from .content import Content, Sizes
from .doubts import cramped_panels, doubtful_pins, dropped_candidates
from .earlier import Earlier
from .exhibition.recognition import recognized
from .exhibition.trials import trial_sizes
from .existing import SAME_PLACE_M, as_found_again, as_hang, still_sound, with_fixed
from .goals.goal import GoalCost
from .goals.measures import MEASURES
from .goals.results import Figures, figures_of, short_of, with_range
from .hang import Hang
from .ids import with_ids
from .pictures import with_pictures
from .revision import revised
from .route_order import route_order
from .search.annealer import Costs
from .solver import solve
from .task import Request, Requests, Task

if TYPE_CHECKING:  # most runs hang no exhibition, and do not wait for its modules
    from .exhibition.exhibition import Shown

LOWEST_TARGET, HIGHEST_TARGET = 0.001, 1e6
BUNCHED = "The target is met only by hanging panels close together: try a lower count."


@dataclass(frozen=True)
class Placed:
    """What a placement gives."""

    figures: Figures
    unhung: tuple[tuple[str, str], ...]  # a work's title, and why it does not hang
    costs: Costs


@dataclass(frozen=True, eq=False)
class _Draft:
    hang: Hang
    held: Hang  # the part of it that was there before the search
    shows: dict[int, Shown]
    costs: Costs
    warnings: list[str]


class Placer:
    """Hangs a brief around the panels that are there."""

    def __init__(self, task: Task, content: Content, sizes: Sizes, earlier: Earlier) -> None:
        self.task, self.earlier, self._content = task, earlier, content
        self._groups, pins = task.constraints.groups, earlier.pins
        self._held = as_hang(task.constraints.survey, self._groups, pins, adopt=True)
        doubts = doubtful_pins(task, pins, self._held)
        self._warnings = (*content.warnings, *earlier.warnings, *doubts)
        self._requests = {
            number: Request(self._groups[number], own) for number, own in sizes.items()
        }
        for number, request in self._requests.items():
            if request.group.fixed:
                self._held = with_fixed(task, number, request, self._held)
            _refuse_surplus(request.group, int((self._held.group == number).sum()))

    def place(self, goal_costs: Mapping[str, GoalCost], edited: bool = False) -> Work[Placed]:
        """Hang every group. `goal_costs` replaces the goals of the groups that it names.

        In a level that is known to be `edited`, a first run would not give the same hang again.
        """
        task, earlier = self.task, self.earlier
        requests = {
            number: replace(request, cost=goal_costs.get(request.group.name))
            for number, request in self._requests.items()
        }
        draft = None
        if earlier.unchanged and not (earlier.pins or edited):
            # What a first run gave, it gives again, with its warnings and the costs of its search.
            draft = yield from self._draft(requests, earlier.without_free())
        if draft is None or not earlier.is_same_as(draft.hang):
            draft = yield from self._draft(requests, earlier)
        hang, held, shows, costs = draft.hang, draft.held, draft.shows, draft.costs
        warnings = [*self._warnings, *draft.warnings]
        for number, works in self._content.works.items():
            from .exhibition.order import broken_order

            warnings += broken_order(task, hang, number, works)
            sizes = trial_sizes(works)[:1]
            on_mounts = dict.fromkeys(self._content.usual[number], sizes)
            requests[number] = Request(replace(self._groups[number], sizes=sizes), on_mounts)
        warnings += dropped_candidates(task, requests, hang)

        warnings += cramped_panels(task, hang)
        figures = yield from figures_of(hang, self._groups, task.forecaster, placed=True)
        results = list(figures.groups)
        for number, group in enumerate(self._groups):
            if group.name in goal_costs:
                results[number] = replace(results[number], met=True, shortfall="")
            results[number] = yield from self._explained(
                number, results[number], held, shows.get(number)
            )
        unhung = tuple(work for n in shows for work in (*self._content.unhung[n], *shows[n].unhung))
        return Placed(
            Figures(figures.panels, tuple(results), (*figures.warnings, *warnings)), unhung, costs
        )

    def achievable(self) -> Work[dict[str, tuple[float, float]]]:
        """By group name, the least and the most that its target could be."""
        ranges = {}
        for number, request in self._requests.items():
            ranges[request.group.name] = yield from self._range(number, self._held)
        return ranges

    def _range(self, number: int, held: Hang) -> Work[tuple[float, float]]:
        """Two searches without taste, for targets out of reach. For a guarantee, what is sure."""
        request, measure = self._requests[number], MEASURES[self._groups[number].metric]
        ends = []
        # The faintest wish for spread keeps the elbow room, so that the least is not a bunch.
        for target, spread in (LOWEST_TARGET, 1e-6), (min(HIGHEST_TARGET, measure.most), 0.0):
            tasteless = Search(spread_weight=spread, regularity_weight=0.0, mix_weight=0.0)
            group = replace(request.group, goal="target", target=target, prior_count=None)
            task, alone = (
                replace(self.task, search=tasteless),
                {number: Request(group, request.sizes)},
            )
            solution = yield from solve(task, alone, held, held.take(slice(0)), give_up=False)
            total, panels = (
                solution.totals[number],
                len(solution.hang) + int((held.group == number).sum()),
            )
            sure = measure.sure(total, panels, task.forecaster)
            ends.append(float(sure if request.group.aim == "guarantee" else total))
        return max(ends[0], 0.0), ends[1]

    def _explained(
        self, number: int, result: GroupResult, held: Hang, show: Shown | None
    ) -> Work[GroupResult]:
        """A group's result with all that falls short of its brief."""
        constraints, wanted = self.task.constraints, self._groups[number].count
        limits = {
            "min_gap": constraints.rules.min_gap,
            "min_gaze": constraints.rules.min_gaze,
            "its zones": self._groups[number].zones,
            "competitor_distance": constraints.competitors[number],
        }
        rules = "".join(f", or ease {name}" for name, given in limits.items() if given)
        if not result.met:
            result = with_range(
                result, (yield from self._range(number, held)), counted=bool(wanted)
            )
        if wanted and result.count < wanted:
            remedy = f"lower the count, or give smaller sizes{rules}"
            fit = "fit"
            if MEASURES[result.metric].viewable:
                fit = "fit where they get impressions"
                remedy = f"lower the count, or give other sizes{rules}"
            return short_of(result, f"Only {result.count} of the {wanted} panels {fit}: {remedy}.")
        if show and ((unfit := self._content.unhung[number]) or show.unhung):
            listed = len(self._content.works[number]) + len(unfit)
            share = f"{len(show.unhung) + len(unfit)} of the {listed} works"
            return short_of(result, f"{share} cannot hang: see the list of unhung works.")
        if not result.count:
            return short_of(
                result, f"Other panels take all of its walls: lower their counts{rules}."
            )
        return result

    def _draft(self, requests: Requests, earlier: Earlier) -> Work[_Draft]:
        """Exhibitions, then all other groups, each from what `earlier` has of it."""
        task, hang = self.task, _with_earlier_labels(self._held, earlier)
        warnings: list[str] = []
        shows: dict[int, Shown] = {}
        costs: Costs = ()
        for number, works in self._content.works.items():
            from .exhibition.revising.revise import revise

            shows[number] = yield from revise(
                task, number, works, hang, earlier.shown[number], earlier.unchanged
            )
            hang, costs = shows[number].hang, shows[number].costs
            warnings += shows[number].warnings
        held, found = hang, set[str]()
        if requests:
            free = [panel for number in requests for panel in earlier.free[number]]
            fixed = {label.id for label in held.labels}
            free = [panel for panel in free if panel.name not in fixed]
            kept = yield from still_sound(task, held, free)
            kept = kept.take(_as_asked(requests, kept))
            requests = {
                number: replace(request, count_before=earlier.count_of(number, request.group))
                for number, request in requests.items()
            }
            unchanged = earlier.unchanged and len(kept) == len(free)
            solution, notes = yield from revised(task, requests, held, kept, unchanged)
            hang, costs = held + solution.hang, solution.costs
            found = _unmoved(kept, solution.hang)
            warnings += [BUNCHED] * solution.bunched + notes
        for number, pictures in self._content.pictures.items():
            hang = with_pictures(hang, number, pictures)
        if earlier.staying:
            hang = as_found_again(task, hang, found)
        hang = with_ids(
            self._in_order(hang), self._groups, task.constraints.survey.level, earlier.hung
        )
        return _Draft(hang, held, shows, costs, warnings)

    def _in_order(self, hang: Hang) -> Hang:
        """Group by group: works as they are listed, and other panels as a visitor meets them."""
        if not len(hang):
            return hang
        forecaster = self.task.forecaster
        rank = np.argsort(route_order(forecaster.survey, forecaster.trajectories, hang.sites)[0])
        for number, works in self._content.works.items():
            rows = recognized(hang, number, works)[1]
            rank[list(rows.values())] = list(rows)
        return hang.take(np.lexsort((rank, hang.group)))


def _with_earlier_labels(held: Hang, earlier: Earlier) -> Hang:
    """A panel at a fixed location keeps its id and its picture."""
    labels = list(held.labels)
    for row, label in enumerate(labels):
        for panel in () if label.id else earlier.free.get(label.group, ()):
            if length(held.sites.center[row] - panel.center) < SAME_PLACE_M:
                labels[row] = replace(label, id=panel.name, image=panel.image)
    return held.labelled(labels)


def _unmoved(kept: Hang, hang: Hang) -> set[str]:
    """The ids of the kept panels that hang just where they did."""
    was, now = (
        zip((label.id for label in each.labels), map(tuple, each.sites.center), strict=True)
        for each in (kept, hang)
    )
    return {name for name, _ in set(was) & set(now)}


def _as_asked(requests: Requests, kept: Hang) -> Bools:
    """Whether each panel is of its group's kind. The usual sizes vary with the level and count."""
    asked = np.zeros(len(kept), bool)
    for number, request in requests.items():
        if not (request.group.given_sizes or request.group.formats):
            own = tuple(map(tuple, kept.sites.size.tolist()))
            request = replace(request, sizes=dict.fromkeys(request.sizes, tuple(set(own))))
        asked |= (kept.group == number) & request.suits(kept.sites)
    return asked


def _refuse_surplus(group: Group, held: int) -> None:
    if group.count and held > group.count:
        raise BadInput(
            f"Group {group.name!r} has {held} pinned, edited or fixed panels "
            f"but a count of {group.count}: raise the count, or unpin some."
        )
