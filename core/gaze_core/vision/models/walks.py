"""Searches that move from spot to spot."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints
from ...progress import slices
from .searches import Searches
from .spots import CELL_PX, Spots
from .transitions import shares

# From the (n, k) spots that searches have visited last, at most RECENT, to each one's next.
Step = Callable[[Ints, np.random.Generator], Ints]
RECENT = 5
_TICKETS = 4096


class Chain:
    """Draws the next spot by the current one. `chances` gives (k, m) for k current spots.

    Each spot deals out tickets by those chances when it is first reached, so a draw is one look-up.
    The rounding is random, so that a rare move is as likely as it should be on average.
    """

    def __init__(self, count: int, chances: Callable[[Ints], Floats]) -> None:
        self._chances, self._dealt = chances, np.zeros(count, bool)
        self._tickets = np.empty((count, _TICKETS), np.min_scalar_type(count))

    def draw(self, current: Ints, random: np.random.Generator) -> Ints:
        """The next spot, for each of these."""
        new = np.unique(current[~self._dealt[current]])
        for part in slices(len(new), 64) if len(new) else ():
            self._deal(new[part], random)
        ticket = current * _TICKETS + random.integers(_TICKETS, size=current.shape)
        return self._tickets.ravel()[ticket].astype(int)

    def _deal(self, rows: Ints, random: np.random.Generator) -> None:
        ladder = self._chances(rows).cumsum(axis=1, dtype=float)
        ends = (ladder / ladder[:, -1:] * _TICKETS + random.random((len(rows), 1))).astype(int)
        spots = np.tile(np.arange(ends.shape[1], dtype=self._tickets.dtype), len(rows))
        self._tickets[rows] = spots.repeat(np.diff(ends, prepend=0).ravel()).reshape(len(rows), -1)
        self._dealt[rows] = True


def walk_spots(
    spots: Spots, step: Step, starts: Floats, limit: int, random: np.random.Generator
) -> Searches:
    """One search from each of (n, 2) starts, of at most `limit` fixations."""
    target = spots.regions.target
    searches = Searches.starting(starts, spots.regions.locate(starts), target, limit)
    running = np.flatnonzero(~searches.found)
    visited = np.zeros((limit, len(starts)), np.int32)
    visited[0] = spots.owning(starts)
    for count in range(1, limit):
        if not len(running):
            break
        current = step(visited[max(count - RECENT, 0) : count, running].T, random)
        visited[count, running] = current
        scatter = (random.random((len(current), 2)) - 0.5) * CELL_PX
        points = spots.points[current] + scatter * spots.area[current, None].clip(max=1.0)
        running = running[searches.extend(running, points, spots.region[current], target)]
    return searches


def mixed(first: Step, second: Step, share: float) -> Step:
    """A step that is the `first` one with the chance `share`."""

    def step(visited: Ints, random: np.random.Generator) -> Ints:
        chosen, by_first = np.empty(len(visited), int), random.random(len(visited)) < share
        for rows, each in ((by_first, first), (~by_first, second)):
            if rows.any():
                chosen[rows] = each(visited[rows], random)
        return chosen

    return step


def softmax(scores: Floats) -> Floats:
    """Shares along the last axis, in proportion to the exponential of each score."""
    return shares(np.exp(scores - scores.max(axis=-1, keepdims=True)))
