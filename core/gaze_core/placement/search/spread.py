"""The cost of an uneven share-out: every cell of the layout, and every size, is due its part of the panels."""

import numpy as np

from ...arrays import Floats, Ints
from ...brief.brief import MOST_SIZES
from .problem import Problem


class Spread:
    """The sum over cells of weight x (panels - due)^2 / max(due, 1), for each group and for all of them together."""

    def __init__(self, problem: Problem) -> None:
        layout = problem.layout
        self._cells = np.column_stack([layout.cells, layout.cells.max() + 1 + layout.kind])
        self.cost = 0.0
        several = len(problem.goals) > 1
        quotas = [_quota(problem, self._cells, group, 0.5 if several else 1.0) for group in range(len(problem.goals))]
        if several:
            quotas.append(
                (np.sum([due for due, _ in quotas], axis=0), _weights(problem, self._cells, 0.5, 0.0) * problem.share)
            )
        self._tables = [(group, -1) if several else (group,) for group in range(len(problem.goals))]
        self._step, self._price = [], []
        for due, weight in quotas:
            weight = weight / np.maximum(due, 1)
            self.cost += float(weight @ due**2)
            self._step.append(2 * weight)
            self._price.append(weight * (1 - 2 * due))

    def prices(self, group: int, sites: Ints) -> Floats:
        """What one more panel would add, in each of `sites`."""
        cells = self._cells[sites]
        return sum(self._price[table][cells] for table in self._tables[group]).sum(axis=1)  # type: ignore[union-attr]

    def add(self, group: int, slot: int) -> None:
        cells = self._cells[slot]
        for table in self._tables[group]:
            price = self._price[table][cells]
            self.cost += price.sum()
            self._price[table][cells] = price + self._step[table][cells]

    def remove(self, group: int, slot: int) -> None:
        cells = self._cells[slot]
        for table in self._tables[group]:
            self._price[table][cells] = price = self._price[table][cells] - self._step[table][cells]
            self.cost -= price.sum()


def _quota(problem: Problem, cells: Ints, group: int, part: float) -> tuple[Floats, Floats]:
    """The panels of one group that are due in each cell, and each cell's weight."""
    goal, allowed = problem.goals[group], problem.allowed[group]
    if not len(allowed):
        return np.zeros(cells.max() + 1), np.zeros(cells.max() + 1)
    wall = problem.layout.wall[allowed]
    due = np.bincount(cells[allowed].ravel(), (wall / wall.sum()).repeat(cells.shape[1]), cells.max() + 1)
    sizes = np.unique(cells[allowed, -1])
    due[sizes] = 1 / len(sizes)
    # The fewest panels are the largest ones, so a guarantee without a count mixes nothing.
    mixes = 1 < len(sizes) <= MOST_SIZES and (goal.exact or goal.aim != "guarantee")
    return due * goal.planned, _weights(problem, cells, part, float(mixes)) / max(goal.planned, 1)


def _weights(problem: Problem, cells: Ints, spread: float, mix: float) -> Floats:
    layers = np.append(problem.layout.weights * spread * problem.search.spread_weight, mix * problem.search.mix_weight)
    return layers[np.searchsorted(cells.max(axis=0), np.arange(cells.max() + 1))]
