"""Make room for one more grouping on full walls, by exchanging others between them.

A deal keeps the list's order, so it leaves a scrap at the end of each wall. Here one wall is
overfilled, and then sends its wide works to walls that have scraps, for narrower ones in return.
"""

import numpy as np

from ...arrays import Bools
from .dealing import Dealer, Rows

WALLS_TRIED, MOST_EXCHANGES = 6, 16  # for one grouping
LEAST_GAIN_M = 0.005
SLACK_M = 1e-6


class Exchanges:
    """Only the `movable` groupings of `rows` change walls."""

    def __init__(self, dealer: Dealer, rows: Rows, movable: Bools) -> None:
        self._dealer, self._movable = dealer, movable
        self._takes = dealer.widths + dealer.gap
        self._room = (dealer.lengths + dealer.gap - 2 * dealer.end_room) * ~dealer.single
        self.wall = np.full(len(movable), -1)  # of each grouping; -1 if it does not hang
        for wall, row in enumerate(rows):
            self.wall[row] = wall
        self._failed: list[int] = []

    def hang(self, number: int) -> bool:
        """Give a grouping a wall. If none can be cleared for it, nothing changes."""
        fits, takes = self._dealer.fits, self._takes
        for other in self._failed:  # the walls only fill
            if takes[other] <= takes[number] and (fits[:, other] >= fits[:, number]).all():
                return False
        walls, before = np.flatnonzero(fits[:, number]), self.wall
        roomiest = walls[np.argsort(-self._spare()[0][walls], kind="stable")]
        for wall in roomiest[:WALLS_TRIED].tolist():
            self.wall = before.copy()
            self.wall[number] = wall
            if self._relieved(wall):
                return True
        self.wall = before
        self._failed.append(number)
        return False

    def _spare(self) -> tuple[np.ndarray, np.ndarray]:
        """The metres that each wall has left, and the length of its row."""
        hung, walls = self.wall >= 0, len(self._room)
        taken = np.bincount(self.wall[hung], self._takes[hung], walls)
        return self._room - taken, np.bincount(self.wall[hung], minlength=walls)

    def _relieved(self, full: int) -> bool:
        """Each exchange gains the most, up to what is lacking, and of those it is the nearest."""
        fits, takes, walls = self._dealer.fits, self._takes, np.arange(len(self._room))
        for _ in range(MOST_EXCHANGES):
            spare, count = self._spare()
            if count[full] == 1 or spare[full] > -SLACK_M:
                return True
            leaving = np.flatnonzero(self._movable & (self.wall == full))
            coming = np.flatnonzero(self._movable & (self.wall >= 0) & fits[full])
            # A wall may also take one and give nothing back.
            to = np.append(self.wall[coming], walls)
            gain = takes[leaving, None] - np.append(takes[coming], np.zeros(len(walls)))
            alone = np.append(count[self.wall[coming]] == 1, count == 0)
            possible = (alone | (gain < spare[to] + SLACK_M)) & (gain > LEAST_GAIN_M) & (to != full)
            one, other = np.nonzero(possible & fits[np.ix_(to, leaving)].T)
            if not len(one):
                return False
            useful = np.minimum(gain[one, other], -spare[full]).round(6)
            best = np.lexsort((np.abs(to[other] - full), -useful))[0]
            self.wall[leaving[one[best]]] = to[other[best]]
            if other[best] < len(coming):
                self.wall[coming[other[best]]] = full
        return False
