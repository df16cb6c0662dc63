"""Simulated annealing over hangs: a greedy start, then reversible jumps as the temperature falls.

A goal is a constraint whose penalty adapts: it grows while the goal is missed and shrinks while
it is met. So taste gives way no further than it must, and a guarantee keeps trying one panel fewer.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...brief.brief import MOST_PANELS
from ...progress import Progress, Work
from .moves import Moves
from .problem import Pick, Problem
from .state import State, Tempering

Costs = tuple[tuple[int, float, float], ...]  # step, cost, best cost so far

LEAST_STEPS, STEPS_PER_PANEL, MOST_STEPS = 450, 5, 1200
STEPS_PER_NEW_PANEL = 50  # among settled ones: what each of ten panels gets in a first run
HEAT_PER_STEP, HOTTEST, COOLING = 0.0025, 0.2, 200  # a hang may melt only as far as steps can mend
# Among few sites, such as a designer's rectangles, a target is met only by rare combinations. A
# chain that stays warm passes most hangs, and the best of them is kept.
FEW_SITES, STEPS_AMONG_FEW, WARM_AMONG_FEW, COOLING_AMONG_FEW = 48, 1200, 1.0, 3
QUENCHED_SHARE = 0.1  # of each round, at its end, which goes downhill from the best hang
QUENCH = 1e-9  # a temperature at which only downhill moves are taken
SNAP = 0.1  # in panels
FIRST_PENALTY = {"most": 1.0, "target": 1.0, "guarantee": 300.0}
LEAST_PENALTY, MOST_PENALTY = 1.0, 3000.0
# How often in one round a penalty could go from its least to its most. A target's rises slowly, so
# that the cheapest remedy is found first; each swing of a guarantee's is a try with one panel fewer.
PENALTY_SWINGS = {"target": 1.3, "guarantee": 6.0}
BUILD_TRIES = 256
STEPS_PER_SLICE = 32
MOST_COSTS = 150  # kept for the plot


@dataclass(frozen=True)
class Round:
    """A part of the schedule. Between two, the sites of exactly even rows join the problem."""

    start: float  # as shares of all the steps
    end: float
    rhythm: float  # the share of its weight; at the full weight, no panel could leave an even row
    slack: float  # in panels, on targets


ROUNDS = (Round(0.0, 0.55, 0.2, 0.3), Round(0.55, 0.75, 1.0, 0.08), Round(0.75, 1.0, 1.0, 0.0))


def build(
    state: State, pools: Mapping[int, Ints], rng: np.random.Generator, tight: bool = False
) -> Work[None]:
    """Hang each group's planned number greedily from its pool, then more while that pays.

    The groups take turns. Where room is `tight`, counts come first, from the smallest pool up.
    """
    goals = state.problem.goals

    def turn(group: int) -> tuple[float, float]:
        owed = tight and state.counts[group] < goals[group].fewest
        share = (state.counts[group] + 0.5) / goals[group].planned
        return len(pools[group]) if owed else np.inf, share

    state.tempering = tempering = _tempering(state, ROUNDS[0].rhythm, ROUNDS[0].slack)
    # A group that has panels from the last run gets only as many more as its goal needs.
    started = {group for group, _ in state.picks if goals[group].binding}
    planned = {
        group: goal.prior or goal.fewest if group in started else goal.planned
        for group, goal in goals.items()
    }
    waiting = [group for group, goal in goals.items() if state.counts[group] < goal.most]
    while waiting and sum(state.counts) < MOST_PANELS:
        group = min(waiting, key=turn)
        goal, count = goals[group], state.counts[group]
        # Else the first panels would grab all they can for a target, and the last have to hide.
        for other, its in goals.items():
            left = max(planned[other] - state.counts[other] - (other == group), 0)
            tempering.pending[other] = its.target * left / its.planned * (its.aim == "target")
        site, energy = _best_site(state, group, pools[group], rng)
        due = count < (goal.fewest if goal.aim == "guarantee" else max(planned[group], goal.fewest))
        if energy < (np.inf if due else state.energy):
            state.add(group, site)
        if state.counts[group] in (count, goal.most):
            waiting.remove(group)
        if len(state.owner) % STEPS_PER_SLICE == 0:
            yield Progress("Hanging", min(len(state.owner) / state.problem.planned, 1.0))


class Annealer:
    """One schedule, which may run over several ever finer problems."""

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        search, self._rng, self._planned = problem.search, rng, problem.planned
        usual = min(LEAST_STEPS + STEPS_PER_PANEL * problem.planned, MOST_STEPS)
        unsettled = max(problem.planned - len(problem.settled), 1)
        if problem.settled:
            usual = min(usual, STEPS_PER_NEW_PANEL * unsettled)
        few = problem.bias.shape[1] <= FEW_SITES
        steps = (STEPS_AMONG_FEW if few else usual) if search.steps is None else search.steps
        warm = min(HEAT_PER_STEP * (steps + 1) / unsettled, HOTTEST)
        start = search.start_temperature or (WARM_AMONG_FEW if few else warm)
        end = min(search.end_temperature or start / (COOLING_AMONG_FEW if few else COOLING), start)
        self._temperatures = np.geomspace(start, end, steps).tolist()
        self._costs: dict[int, float] = {}  # by step

    @property
    def costs(self) -> Costs:
        """Per planned panel, for the paper's figure 7."""
        costs = np.array(list(self._costs.values())) / self._planned
        best = np.minimum.accumulate(costs)
        return tuple(zip(self._costs, costs.tolist(), best.tolist(), strict=True))

    def run(self, state: State, part: Round) -> Work[None]:
        """Make one round of moves, and leave the state on the best hang that they passed."""
        first, last = (round(share * len(self._temperatures)) for share in (part.start, part.end))
        moves, best = Moves(state, self._rng), _judged(state, part)
        self._costs[first] = state.cost()
        if part.start:
            state.tempering = _tempering(state, part.rhythm, ROUNDS[0].slack)
            for done, row in enumerate(filter(None, state.rhythm.members)):
                if state.may_be_evened(row):
                    moves.respace(row[0], QUENCH, scatter=QUENCH)
                if done % STEPS_PER_SLICE == 0:
                    yield Progress("Searching", part.start)
            best = min(best, _judged(state, part))
        state.tempering = _tempering(state, part.rhythm, part.slack)
        quenched = last - round(QUENCHED_SHARE * (last - first))
        for step in range(first, last):
            if not (part.slack or any(goal.binding for goal in state.problem.goals.values())):
                break
            if step == quenched:
                state.restore(best[1])
            moves.step(self._temperatures[step] if step < quenched else QUENCH)
            _adapt(state, last - first)
            if state.cost(part.rhythm, part.slack) < best[0]:
                best = _judged(state, part)
            if step % (1 + len(self._temperatures) // MOST_COSTS) == 0:
                self._costs[step + 1] = state.cost()
            if step % STEPS_PER_SLICE == 0:
                yield Progress("Searching", step / len(self._temperatures))
        state.restore(best[1])
        self._costs[last] = state.cost()


def _judged(state: State, part: Round) -> tuple[float, list[Pick]]:
    return state.cost(part.rhythm, part.slack), state.picks


def _tempering(state: State, rhythm: float, slack: float) -> Tempering:
    penalty = {group: FIRST_PENALTY[goal.aim] for group, goal in state.problem.goals.items()}
    return Tempering(rhythm, slack, SNAP, penalty)


def _adapt(state: State, steps: int) -> None:
    tempering = state.tempering
    for group, goal, total, count in state.standings():
        if goal.binding and goal.insisted:
            growth = MOST_PENALTY ** (PENALTY_SWINGS[goal.aim] / steps)
            missed = goal.miss(total, count, tempering.slack)
            penalty = tempering.penalty[group] * (growth if missed else 1 / growth)
            tempering.penalty[group] = min(max(penalty, LEAST_PENALTY), MOST_PENALTY)


def _best_site(state: State, group: int, pool: Ints, rng: np.random.Generator) -> tuple[int, float]:
    """The best of a sample of the pool's free sites, and the energy with a panel there."""

    def sample(sites: Ints) -> Ints:
        return (
            sites
            if len(sites) <= BUILD_TRIES
            else state.problem.sample(group, sites, BUILD_TRIES, rng)
        )

    sites = state.free_among(group, sample(pool))
    if len(sites) < BUILD_TRIES // 8:
        sites = sample(state.free_among(group, pool))
    if not len(sites):
        return -1, np.inf
    energies = state.energies_with(group, sites)
    return int(sites[energies.argmin()]), float(energies.min())
