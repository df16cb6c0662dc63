"""Reversible jumps: add, remove, modify and swap.

The paper proposes one random slot. Here a move prices a few dozen at once and picks among them by their Boltzmann
weights (a multiple-try move). Each move leaves this distribution over hangs unchanged:

    p(hang) ~ exp(-cost / temperature) x the product over groups of (planned count / allowed sites) ** count

The second factor offsets the sheer number of larger hangs, which makes the paper's chain drift as candidates grow.
"""

import math

import numpy as np

from ...arrays import Floats, Ints
from .best import Best
from .hang import Hang
from .problem import Pick

TRIES = 48
SWAP_SHARE = 0.1  # of the modify moves, when there are several groups
FAR_SHARE = 0.25  # of the modify moves look at the whole level; the others stay within one cell


class Moves:
    def __init__(self, hang: Hang, rng: np.random.Generator, tries: int = TRIES) -> None:
        self._hang, self._problem, self._rng, self._tries = hang, hang.problem, rng, tries
        self.best = Best(hang)

    def step(self, temperature: float) -> None:
        search = self._problem.search
        jumps = search.add + search.remove if self._problem.open_groups else 0.0
        draw = self._rng.random() * (jumps + search.modify)
        if draw < jumps:
            (self.add if draw < search.add else self.remove)(temperature)
        elif not any(self._hang.movable):
            return
        elif len(self._problem.goals) > 1 and self._rng.random() < SWAP_SHARE:
            self.swap(temperature)
        else:
            self.modify(temperature)
        self.best.consider()

    def add(self, temperature: float) -> None:
        """Equation 6, with the mean weight of the tries in place of one slot's."""
        group = self._one_of(self._problem.open_groups)
        sites = self._draw(self._problem.allowed[group])
        costs = self._priced(group, sites)
        if costs.min() < np.inf and self._accepts(self._log_add_ratio(group, costs, temperature)):
            before = self._hang.regularity
            pick = group, self._choose(sites, costs, temperature)
            self._hang.add(*pick)
            if not self._accepts((before - self._hang.regularity) / temperature):
                self._hang.remove(*pick)

    def remove(self, temperature: float) -> None:
        """Equation 7: the inverse of the ratio that adding this panel back would have."""
        group = self._one_of(self._problem.open_groups)
        if not self._hang.movable[group]:
            return
        slot, before = self._one_of(self._hang.movable[group]), self._hang.regularity
        self._hang.remove(group, slot)
        costs = self._priced(group, self._draw(self._problem.allowed[group], slot))
        jumps = self._accepts(-self._log_add_ratio(group, costs, temperature))
        if not (jumps and self._accepts((before - self._hang.regularity) / temperature)):
            self._hang.add(group, slot)

    def modify(self, temperature: float) -> None:
        """Equation 8. The old and the new slot lie in the same cell, so the way back is as likely."""
        group, slot = self._any_panel()
        layer = int(self._rng.random() * self._problem.layout.cells.shape[1])
        far = self._rng.random() < FAR_SHARE
        sites = self._draw(self._problem.allowed[group] if far else self._problem.around(group, slot, layer), slot)
        if len(sites) == 1:
            return
        before = self._hang.regularity
        self._hang.remove(group, slot)
        new = self._choose(sites, self._priced(group, sites), temperature)
        self._hang.add(group, new)
        if new != slot and not self._accepts((before - self._hang.regularity) / temperature):
            self._hang.remove(group, new)
            self._hang.add(group, slot)

    def swap(self, temperature: float) -> None:
        """Two groups trade places, which modifying cannot do when every good slot is taken."""
        first, second = self._any_panel(), self._any_panel()
        before = self._hang.priced_cost
        if _trade(self._hang, first, second) and not self._accepts((before - self._hang.priced_cost) / temperature):
            _trade(self._hang, (first[0], second[1]), (second[0], first[1]))

    def _priced(self, group: int, sites: Ints) -> Floats:
        costs = self._hang.costs_with(group, sites)
        self.best.consider_with(group, sites, costs)
        return costs

    def _log_add_ratio(self, group: int, costs: Floats, temperature: float) -> float:
        search, best = self._problem.search, costs.min()
        odds = search.remove / search.add * self._problem.goals[group].planned / (len(self._hang.movable[group]) + 1)
        mean_weight = np.exp((best - costs) / temperature).mean()
        return math.log(odds * mean_weight) + (self._hang.priced_cost - best) / temperature

    def _draw(self, pool: Ints, including: int | None = None) -> Ints:
        if len(pool) <= self._tries:
            return pool
        sites = pool[(self._rng.random(self._tries) * len(pool)).astype(np.intp)]
        if including is not None:
            sites[0] = including
        return sites

    def _choose(self, sites: Ints, costs: Floats, temperature: float) -> int:
        running = np.exp((costs.min() - costs) / temperature).cumsum()
        return int(sites[running.searchsorted(self._rng.random() * running[-1], "right")])

    def _accepts(self, log_ratio: float) -> bool:
        return log_ratio >= 0 or self._rng.random() < math.exp(log_ratio)

    def _one_of(self, items: list[int]) -> int:
        return items[int(self._rng.random() * len(items))]

    def _any_panel(self) -> Pick:
        rank = int(self._rng.random() * sum(map(len, self._hang.movable)))
        for group, sites in enumerate(self._hang.movable):
            if rank < len(sites):
                return group, sites[rank]
            rank -= len(sites)
        raise IndexError("no panel is movable")


def _trade(hang: Hang, first: Pick, second: Pick) -> bool:
    """Give each of two panels the other's slot, if the rules allow it."""
    traded = (first[0], second[1]), (second[0], first[1])
    if first[0] == second[0] or any(hang.problem.bias[pick] == np.inf for pick in traded):
        return False
    hang.remove(*first)
    hang.remove(*second)
    if hang.is_free(*traded[0]) and hang.is_free(*traded[1]):
        hang.add(*traded[0])
        hang.add(*traded[1])
        return True
    hang.add(*first)
    hang.add(*second)
    return False
