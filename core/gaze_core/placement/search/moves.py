"""Reversible jumps and moves: add, remove, modify, swap and respace.

The paper proposes one random site. Here a move prices many at once and picks among them by their
Boltzmann weights (a multiple-try move). Each move leaves this distribution over hangs unchanged:

    p(hang) ~ exp(-energy / temperature) x the product over groups of (planned / allowed sites) ** count

The second factor offsets the sheer number of larger hangs, which makes the paper's chain drift
as candidates grow.
"""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from ...arrays import Floats, Ints
from .problem import Pick
from .spread import NEAR_LAYERS
from .state import State

Item = TypeVar("Item")

TRIES = 128  # up to about this many, the calls cost more than the sites
# Shares of the moves that keep the count. The others modify a panel within its cell.
RESPACE_SHARE, SWAP_SHARE, FAR_SHARE = 0.08, 0.08, 0.35
SCATTER_SHARE = 0.05  # of respacing moves, which makes the way back from an even row possible


class Moves:
    """Each method makes one move of the chain at a temperature."""

    def __init__(self, state: State, rng: np.random.Generator, tries: int = TRIES) -> None:
        self._state, self._problem, self._rng, self._tries = state, state.problem, rng, tries
        self._jumpers = [
            group
            for group, goal in state.problem.goals.items()
            if len(state.problem.allowed[group])
            and min(goal.fewest, state.counts[group]) < goal.most
        ]

    def step(self, temperature: float) -> None:
        """Any one move, by the brief's shares."""
        search = self._problem.search
        jumps = search.add + search.remove if self._jumpers else 0.0
        draw = self._rng.random() * (jumps + search.modify)
        if draw < jumps:
            (self.add if draw < search.add else self.remove)(temperature)
        elif sites := self._unsettled():
            draw, site = self._rng.random(), self._one_of(sites)
            if draw < RESPACE_SHARE:
                self.respace(site, temperature)
            elif draw < RESPACE_SHARE + SWAP_SHARE * (len(self._problem.goals) > 1):
                self.swap(site, temperature)
            else:
                self.modify(site, temperature)

    def add(self, temperature: float) -> None:
        """Equation 6, with the mean weight of the tries in place of one site's."""
        group = self._one_of(self._jumpers)
        if self._state.counts[group] < self._problem.goals[group].most:
            sites, energies = self._tried(group, self._problem.allowed[group], temperature)
            if self._accepts(self._log_add_ratio(group, energies, temperature)):
                self._state.add(group, self._choose(sites, energies, temperature))

    def remove(self, temperature: float) -> None:
        """Equation 7: the inverse of the ratio that adding this panel back would have."""
        state, group = self._state, self._one_of(self._jumpers)
        movable = self._movable(group)
        if movable and state.counts[group] > self._problem.goals[group].fewest:
            site = self._one_of(movable)
            state.remove(site)
            energies = self._tried(group, self._problem.allowed[group], temperature, site)[1]
            if not self._accepts(-self._log_add_ratio(group, energies, temperature)):
                state.add(group, site)

    def modify(self, site: int, temperature: float) -> None:
        """Equation 8. The old and the new site lie in the same cell, so the way back is as likely."""
        state, group = self._state, self._state.owner[site]
        pool = self._problem.allowed[group]
        if len(pool) > self._tries and self._rng.random() > FAR_SHARE:
            pool = self._problem.near(group, site, self._one_of(range(NEAR_LAYERS)))
        state.remove(site)
        sites, energies = self._tried(group, pool, temperature, site)
        stuck = energies.min() == np.inf  # by rounding, at the very limit of a rule
        state.add(group, site if stuck else self._choose(sites, energies, temperature))

    def swap(self, site: int, temperature: float) -> None:
        """Two groups trade places, which modifying cannot do when every good site is taken."""
        owner = self._state.owner
        other = self._one_of(list(owner))
        if owner[site] != owner[other]:
            self._replace([site, other], [(owner[site], other), (owner[other], site)], temperature)

    def respace(self, site: int, temperature: float, scatter: float = SCATTER_SHARE) -> None:
        """Move a panel's whole row to the sites nearest to an even one, or now and then anywhere."""
        state, rows = self._state, self._problem.rows
        old = state.rhythm.members[rows.stretch[site]].copy()
        even = [rows.nearest(*each) for each in zip(old, rows.even(old).tolist(), strict=True)]
        choices = [rows.alike(each) for each in old]
        new = (
            [int(self._one_of(each)) for each in choices] if self._rng.random() < scatter else even
        )
        if new == old or (np.diff(rows.place[new]) <= 0).any():
            return
        by_chance = math.log(scatter) - sum(math.log(len(each)) for each in choices)
        if_even = np.logaddexp(by_chance, math.log(1 - scatter))
        back, forth = (if_even if row == even else by_chance for row in (old, new))
        picks = [(state.owner[before], after) for before, after in zip(old, new, strict=True)]
        self._replace(old, picks, temperature, back - forth)

    def _replace(
        self, sites: list[int], picks: list[Pick], temperature: float, log_ratio: float = 0.0
    ) -> None:
        """Hang `picks` in place of the panels at `sites`, if the rules and Metropolis allow it."""
        state = self._state
        if any(self._problem.bias[pick] == np.inf for pick in picks):
            return
        before, old, hung = state.energy, [(state.owner[site], site) for site in sites], []
        for site in sites:
            state.remove(site)
        for pick in picks:
            if not state.admits(*pick):
                break
            state.add(*pick)
            hung.append(pick[1])
        else:
            if self._accepts(log_ratio + (before - state.energy) / temperature):
                return
        for site in hung:
            state.remove(site)
        for pick in old:
            state.add(*pick)

    def _log_add_ratio(self, group: int, energies: Floats, temperature: float) -> float:
        search, lowest = self._problem.search, energies.min()
        if lowest == np.inf:
            return -np.inf
        odds = search.remove / search.add * self._problem.goals[group].planned
        odds /= len(self._movable(group)) + 1
        mean_weight = np.exp((lowest - energies) / temperature).sum() / len(energies)
        return math.log(odds * mean_weight) + (self._state.energy - lowest) / temperature

    def _unsettled(self) -> list[int]:
        owner, settled = self._state.owner, self._problem.settled
        return sorted(owner.keys() - settled) if settled else list(owner)

    def _movable(self, group: int) -> list[int]:
        return [site for site, owner in self._state.owner.items() if owner == group]

    def _tried(
        self, group: int, pool: Ints, temperature: float, including: int | None = None
    ) -> tuple[Ints, Floats]:
        """Sites from a pool, and their energies corrected for how often each is drawn."""
        if len(pool) <= self._tries:
            return pool, self._state.energies_with(group, pool)
        sites = self._problem.sample(group, pool, self._tries, self._rng)
        if including is not None:
            sites[0] = including
        often = np.log(self._problem.promise[group][sites])
        return sites, self._state.energies_with(group, sites) + temperature * often

    def _choose(self, sites: Ints, energies: Floats, temperature: float) -> int:
        running = np.exp((energies.min() - energies) / temperature).cumsum()
        return int(sites[running.searchsorted(self._rng.random() * running[-1], "right")])

    def _accepts(self, log_ratio: float) -> bool:
        return log_ratio >= 0 or self._rng.random() < math.exp(log_ratio)

    def _one_of(self, items: Sequence[Item] | Ints) -> Item:
        return items[int(self._rng.random() * len(items))]
