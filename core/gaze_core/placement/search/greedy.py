"""Downhill moves: a first hang for the annealer to start from, and the polish after it."""

import math
from collections.abc import Generator, Iterator
from contextlib import nullcontext
from itertools import combinations

import numpy as np

from ...arrays import Ints
from ...brief.brief import MOST_PANELS
from .best import Best
from .exchange import exchange
from .hang import Hang
from .layout import BAY_LAYER
from .problem import Pick

SAMPLE = 192  # sites priced from the whole level for one decision, and as many nearby
GAIN = 1e-9  # less is rounding error
MOST_SWEEPS, LEAST_PROGRESS = 4, 0.01  # the share of the cost that makes another sweep worthwhile
MOST_PAIR_TRIALS = 400
EXCHANGES = 3
MOST_SWEPT = 48  # panels in one sweep of the polish, which so costs the same for any count
DRAFT_FROM, DRAFT_MOVES = 16, 400  # the fewest panels that are drafted; the moves after which no sweep is begun


class Greedy:
    """Methods that may take long are generators, which pause after each panel."""

    def __init__(self, hang: Hang, rng: np.random.Generator) -> None:
        self._hang, self._problem, self._rng = hang, hang.problem, rng

    def build(self) -> Iterator[None]:
        """Hang each group's planned number, then more while a guarantee is short."""
        with self._hang.as_draft() if self._problem.planned >= DRAFT_FROM else nullcontext():
            yield from self._hang_by_turns()
        yield from self._cover_guarantees()

    def draft(self) -> Iterator[None]:
        """Move every panel of a large hang under the easier cost, which does most of the work of the polish."""
        hang = self._hang
        if len(hang.picks) < DRAFT_FROM:
            return
        with hang.as_draft():
            for _ in range(min(math.ceil(DRAFT_MOVES / len(hang.picks)), MOST_SWEEPS)):
                before = hang.cost
                yield from self._sweep(hang.picks)
                if self._stalled(before):
                    break

    def _hang_by_turns(self) -> Iterator[None]:
        hang, goals = self._hang, self._problem.goals
        turns = [
            ((count + 0.5) / goal.planned, group)
            for group, goal in enumerate(goals)
            for count in range(hang.counts[group], goal.planned)
        ]
        full = set()
        for _, group in sorted(turns):
            if group in full:
                continue
            # Without this, the first panels would grab all they can for a target and the last would have to hide.
            for other, goal in enumerate(goals):
                left = max(goal.planned - hang.counts[other] - (other == group), 0)
                hang.pending[other] = goal.target * left / max(goal.planned, 1) * (goal.aim == "target")
            wanted = goals[group].exact or goals[group].aim != "guarantee" or group in hang.unmet(0)
            if wanted and not self.add_best(group):
                full.add(group)
            yield
        hang.pending = [0.0] * len(goals)

    def polish(self) -> Iterator[None]:
        """Move, add and remove single panels until none of that helps."""
        for _ in range(MOST_SWEEPS):
            before = self._hang.cost
            yield from self._sweep(self._some_picks())
            yield from self._exchange()
            yield from self._top_up()
            if self._stalled(before):
                break
        for group in self._problem.open_groups:
            while (yield from self._recount(group)):
                pass

    def polish_pairs(self) -> Iterator[None]:
        """Take down every two panels and hang them in the best two sites, if the problem is small enough to try all."""
        hang = self._hang
        if math.comb(len(hang.picks), 2) * self._problem.bias.shape[1] > MOST_PAIR_TRIALS:
            return
        for ranks in [*combinations(range(len(hang.picks)), 2)] * 2:
            best, picks = Best(hang), sorted(hang.picks)
            (group, _), (other, _) = pair = [picks[rank] for rank in ranks]
            hang.restore(set(picks) - set(pair))
            for slot in hang.free_among(group, self._problem.allowed[group]).tolist():
                hang.add(group, slot)
                best.consider_with(other, sites := self._problem.allowed[other], hang.costs_with(other, sites))
                hang.remove(group, slot)
            hang.restore(best.picks)
            yield

    def add_best(self, group: int) -> Pick | None:
        sites = self._hang.free_among(group, self._sample(self._problem.allowed[group]))
        if len(sites) < SAMPLE // 8:
            sites = self._sample(self._hang.free_among(group, self._problem.allowed[group]))
        if not len(sites) or sum(self._hang.counts) >= MOST_PANELS:
            return None
        slot = sites[self._hang.costs_with(group, sites).argmin()]
        if len(self._problem.allowed[group]) > SAMPLE:
            sites = np.append(slot, self._sample(self._problem.around(group, slot, BAY_LAYER)))
            slot = sites[self._hang.costs_with(group, sites).argmin()]
        pick, lack = (group, int(slot)), self._hang.lack
        self._hang.add(*pick)
        if self._hang.lack > lack + GAIN:
            self._hang.remove(*pick)
            return None
        return pick

    def grow(self, group: int) -> bool:
        """Add a panel if that raises its group's total, whatever else it costs."""
        before = self._hang.totals[group]
        pick = self.add_best(group)
        if pick and self._hang.totals[group] <= before * (1 + 1e-5):
            self._hang.remove(*pick)
            return False
        return pick is not None

    def _cover_guarantees(self) -> Iterator[None]:
        hang = self._hang
        hopeful = [group for group in self._problem.open_groups if hang.problem.goals[group].aim == "guarantee"]
        while short := [group for group in hang.unmet(0) if group in hopeful]:
            for group in short:
                if not self.grow(group):
                    hopeful.remove(group)
            yield

    def _stalled(self, before: float) -> bool:
        return before - self._hang.cost < max(LEAST_PROGRESS * min(before, 1), 0.01 * self._problem.share)

    def _some_picks(self) -> list[Pick]:
        picks = self._hang.picks
        return [picks[rank] for rank in self._rng.permutation(len(picks))[:MOST_SWEPT]]

    def _sweep(self, picks: list[Pick]) -> Iterator[None]:
        for pick in picks:
            self._move(*pick)
            yield

    def _move(self, group: int, slot: int) -> None:
        hang, before = self._hang, self._hang.cost
        sites = self._problem.allowed[group]
        if len(sites) > 2 * SAMPLE:
            layers = self._rng.integers(1, self._problem.layout.cells.shape[1], 3)
            near = np.concatenate([self._problem.around(group, slot, layer) for layer in layers])
            sites = np.concatenate([self._sample(near), self._sample(sites)])
        regularity = hang.regularity
        hang.remove(group, slot)
        costs = hang.costs_with(group, sites)
        # Regularity is known only once a panel hangs. The runners-up are worth a try where it could decide.
        for best in costs.argsort(kind="stable")[:3].tolist():
            if sites[best] == slot or costs[best] + regularity * (1 - 1 / max(sum(hang.counts), 1)) > before - GAIN:
                continue
            hang.add(group, int(sites[best]))
            if hang.cost < before - GAIN:
                return
            hang.remove(group, int(sites[best]))
        hang.add(group, slot)

    def _exchange(self) -> Iterator[None]:
        for group, goal in enumerate(self._problem.goals):
            if goal.aim == "target":
                for _ in range(EXCHANGES):
                    exchange(self._hang, group, self._rng)
                    yield

    def _top_up(self) -> Iterator[None]:
        """Add what a count still lacks, and whatever lowers the cost."""
        hang = self._hang
        for group, goal in enumerate(self._problem.goals):
            while not goal.exact or hang.counts[group] < goal.planned:
                before, pick = hang.cost, self.add_best(group)
                if pick and not goal.exact and hang.cost > before - GAIN:
                    hang.remove(*pick)
                    break
                if not pick:
                    break
                yield

    def _recount(self, group: int) -> Generator[None, None, bool]:
        """Try one panel fewer, or one more, with the others moved to suit. Returns whether that was better."""
        hang, goal = self._hang, self._problem.goals[group]
        before, picks = hang.cost, hang.picks
        missed = not goal.custom and goal.miss(hang.totals[group], hang.counts[group])
        if missed and hang.totals[group] < goal.needed(hang.counts[group]):
            changed = self.grow(group)
        else:
            changed = (missed or goal.aim == "guarantee") and self._drop_weakest(group)
        for _ in range(2 * changed):
            for _ in self._sweep(self._some_picks()):
                if hang.cost < before - GAIN:
                    return True
                yield
        hang.restore(picks)
        return False

    def _drop_weakest(self, group: int) -> bool:
        sites = self._hang.movable[group]
        if len(sites) < 2:
            return False
        self._hang.remove(group, sites[self._problem.worth(group)[sites].argmin()])
        return True

    def _sample(self, pool: Ints) -> Ints:
        return pool if len(pool) <= SAMPLE else pool[self._rng.integers(len(pool), size=SAMPLE)]
