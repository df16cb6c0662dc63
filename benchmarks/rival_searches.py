"""Greedy search and a plain annealer, for a race with the optimizer.

Both get its cost, kept up move by move, its rules and its greedy start, so that only the search
differs. Each runs for so many seconds of CPU time and gives the best hang that it passed.
"""

import math
import random
import time

import numpy as np

from gaze_core import finish
from gaze_core.placement.search.annealer import SNAP, build
from gaze_core.placement.search.problem import Pick
from gaze_core.placement.search.spread import NEAR_LAYERS
from gaze_core.placement.search.state import State, Tempering

COOLING = 200  # from the first temperature to the last
JUMP_SHARE, NEAR_SHARE = 0.3, 0.5  # of all moves, where a count is free; of those that move a panel
LEAST_GAIN = 1e-9


class _Run:
    """A clock, and the best hang so far. A missed goal costs a fixed `penalty` for each panel's worth."""

    def __init__(self, state: State, seconds: float, penalty: float) -> None:
        self._state, self._seconds, self._start = state, seconds, time.process_time()
        self.tempering = Tempering(snap=SNAP, penalty=dict.fromkeys(state.problem.goals, penalty))
        state.tempering, self.best, self._cost = self.tempering, state.picks, state.cost()

    @property
    def spent(self) -> float:
        """As a share of the time."""
        return (time.process_time() - self._start) / self._seconds

    def note(self) -> None:
        if (cost := self._state.cost()) < self._cost:
            self.best, self._cost = self._state.picks, cost


def greedy(state: State, seconds: float, seed: int, penalty: float) -> list[Pick]:
    """Give each panel in turn the best of all sites, or none, and add one where that pays.

    When no such change helps, start again from another greedy hang.
    """
    run, rng, problem = _Run(state, seconds, penalty), np.random.default_rng(seed), state.problem
    while run.spent < 1:
        before = state.energy
        turns = [*state.picks, *((group, None) for group in problem.goals)]
        for group, site in (turns[at] for at in rng.permutation(len(turns))):
            if run.spent >= 1:
                return run.best
            if site is not None:
                state.remove(site)
            sites = state.free_among(group, problem.allowed[group])
            if len(sites) and state.counts[group] < problem.goals[group].most:
                energies = state.energies_with(group, sites)
                if energies.min() < state.energy:
                    state.add(group, int(sites[energies.argmin()]))
            run.note()
        if state.energy > before - LEAST_GAIN:
            state.restore([])
            finish(build(state, problem.allowed, rng))
            state.tempering = run.tempering
    return run.best


def annealed(state: State, seconds: float, seed: int, penalty: float, heat: float) -> list[Pick]:
    """Metropolis: add, remove or move one panel to one random site, and cool by the clock."""
    run, whim, problem = _Run(state, seconds, penalty), random.Random(seed), state.problem
    free = [group for group, goal in problem.goals.items() if goal.fewest < goal.most]
    energy = state.energy
    while (spent := run.spent) < 1:
        draw = whim.random() if free else 1.0
        if draw < JUMP_SHARE / 2 or not state.owner:
            group, old = whim.choice(free), None
        else:
            old = whim.choice(list(state.owner))
            group = state.owner[old]
        pool = problem.allowed[group]
        if old is not None and whim.random() < NEAR_SHARE:
            pool = problem.near(group, old, whim.randrange(NEAR_LAYERS))
        removing = old is not None and draw < JUMP_SHARE
        new = None if removing else int(pool[whim.randrange(len(pool))])
        if old is not None:
            state.remove(old)
        if new is None:
            proposed = state.energy
        elif state.counts[group] < problem.goals[group].most and state.admits(group, new):
            proposed = float(state.energies_with(group, np.array([new]))[0])
        else:
            proposed = math.inf
        accepted = proposed - energy < -heat * COOLING**-spent * math.log(1 - whim.random())
        if (site := new if accepted else old) is not None:
            state.add(group, site)
        if accepted:
            energy = proposed
            run.note()
    return run.best
