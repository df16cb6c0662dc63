"""Simulated annealing over hangs: a greedy start, reversible jumps as the temperature falls, and a polish."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from ...progress import Progress, Work
from .goals import AIMED_WITHIN
from .greedy import MOST_SWEPT, Greedy
from .hang import Hang
from .moves import TRIES, Moves
from .problem import Pick, Problem

STEPS, STEPS_AMONG_FEW = 400, 2100  # among few sites, each step prices fewer hangs
STEPS_WHEN_LARGE = 150  # no affordable number melts a large hang, and its draft leaves little to gain
HEAT_PER_STEP, HOTTEST, COOLING = 0.005, 1.5, 25
INSISTENCE = 5.0  # how much heavier the goal gets, each time that it is still missed
MOST_INSISTED = 4
STEPS_PER_SLICE = 32
MOST_COSTS = 400  # kept for the plot

Costs = tuple[tuple[int, float, float], ...]


class Annealer:
    def __init__(self, problem: Problem, rng: np.random.Generator, start: Iterable[Pick] = ()) -> None:
        self.hang = Hang(problem)
        self.hang.restore(start)
        self._greedy, self._rng = Greedy(self.hang, rng), rng
        self._costs: list[float] = []

    @property
    def costs(self) -> Costs:
        """Step, cost and best cost so far, for the paper's figure 7."""
        steps = np.unique(np.linspace(0, len(self._costs) - 1, min(MOST_COSTS, len(self._costs))).astype(int))
        best = np.minimum.accumulate(self._costs)
        return tuple((int(step), self._costs[step], float(best[step])) for step in steps)

    def build(self) -> Work[None]:
        yield from _reported(self._greedy.build(), "Hanging", self.hang.problem.planned)

    def search(self) -> Iterator[None]:
        """Improve the built hang, pausing after each step. It ends on the best hang that was seen."""
        self._costs.append(self.hang.cost)
        yield from self._greedy.draft()
        for stage in (self._greedy.polish, self._anneal, self._greedy.polish_pairs, self._greedy.polish):
            for _ in stage():
                self._costs.append(self.hang.cost)
                yield
        self._costs.append(self.hang.cost)

    def solve(self) -> Work[None]:
        yield from _reported(self.search(), "Searching", self._steps() + self.hang.problem.planned + 4 * MOST_SWEPT)
        yield from self.insist()

    def polish(self) -> Work[None]:
        """Downhill moves alone."""
        steps = chain(self._greedy.draft(), self._greedy.polish())
        yield from _reported(steps, "Polishing", self.hang.problem.planned + 2 * MOST_SWEPT)

    def insist(self) -> Work[None]:
        """Where taste has outweighed a goal, make the goals heavier until they are met."""
        hang, missed = self.hang, self.hang.unmet(AIMED_WITHIN)
        for turn in range(MOST_INSISTED):
            hang.goal_weight *= INSISTENCE
            for _ in range(1 + len(hang.picks) // (2 * MOST_SWEPT)):
                if hang.unmet(AIMED_WITHIN):
                    yield from _reported(self._greedy.polish(), "Polishing", 2 * MOST_SWEPT)
            if not turn:
                tasteful = hang.picks
        hang.goal_weight = hang.problem.search.goal_weight
        if all(hang.problem.goals[group].is_far_too_low(hang.totals[group]) for group in missed):
            hang.restore(tasteful)  # the panels were tucked away in vain

    def _steps(self) -> int:
        problem = self.hang.problem
        usual = STEPS_WHEN_LARGE if problem.planned > MOST_SWEPT else STEPS
        usual = STEPS_AMONG_FEW if problem.bias.shape[1] <= TRIES else usual
        return usual if problem.search.steps is None else problem.search.steps

    def _anneal(self) -> Iterator[None]:
        problem, steps = self.hang.problem, self._steps()
        # A hang may be melted only as far as there are steps to rebuild it.
        start = problem.search.start_temperature or min(
            HEAT_PER_STEP * (steps + 1) / max(len(self.hang.picks), 1), HOTTEST
        )
        moves = Moves(self.hang, self._rng)
        for temperature in np.geomspace(
            start, min(problem.search.end_temperature or start / COOLING, start), steps
        ).tolist():
            moves.step(temperature * problem.share)
            yield
        self.hang.restore(moves.best.picks)


def _reported(steps: Iterator[None], stage: str, expected: int) -> Work[None]:
    for done, _ in enumerate(steps, 1):
        if done % STEPS_PER_SLICE == 0:
            yield Progress(stage, min(done / expected, 1.0))
