"""The thesis's semantic model (section IV-B): a Markov chain over a picture's objects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from ...arrays import Bools, Floats, Ints
from ..regions import Regions
from ..scanpaths import Scanpath
from .searches import Searches, walk_objects
from .transitions import ObjectMoves, SoftCounts, shares

_STAGE_WIDTH = 0.35  # in the logarithm of the number of objects visited


def _as_many_seen(first: Bools, second: Bools) -> Floats:
    return np.exp(
        -0.5 * np.square(np.log(first.sum(axis=1)[:, None] / second.sum(axis=1)) / _STAGE_WIDTH)
    )


def _the_same_seen(first: Bools, second: Bools) -> Floats:
    return np.exp(-cdist(first, second, "cityblock"))


# Ways in which two searches are alike so far, each with the number of moves that it takes to be
# believed.
_LIKENESSES = ((_as_many_seen, 4.0), (_the_same_seen, 1.0))


@dataclass(frozen=True, eq=False)
class _Precedents:
    """Where people went after certain objects, against where the chain expected them to go."""

    likeness: Callable[[Bools, Bools], Floats]
    visited: Bools  # (u, n) distinct rows
    made: Floats  # (u, n) moves to each object
    expected: Floats  # (u, n)
    doubt: float  # moves that are added to both

    def factor(self, visited: Bools) -> Floats:
        """(k, n) on each object's odds."""
        alike = self.likeness(visited, self.visited)
        return (alike @ self.made + self.doubt) / (alike @ self.expected + self.doubt)


@dataclass(frozen=True, eq=False)
class SemanticModel:
    """The odds of looking from each of n objects to each other."""

    regions: Regions
    transitions: Floats  # (n, n) eq. 12; the row of an object that nobody left is all zero
    revisit: float = 0.0  # what is left of an object's odds once it has been visited
    precedents: tuple[_Precedents, ...] = ()

    @classmethod
    def fit(cls, regions: Regions, scanpaths: Sequence[Scanpath]) -> "SemanticModel":
        """As the thesis has it: the plain shares of the moves in correct trials, and no repeats."""
        return cls(
            regions,
            shares(ObjectMoves.of(regions, [path for path in scanpaths if path.correct]).counts()),
        )

    @classmethod
    def smoothed(
        cls, regions: Regions, scanpaths: Sequence[Scanpath], smoothing: float, revisit: float
    ) -> "SemanticModel":
        """From all trials.

        People do look back, and where they go depends on what they have seen already.
        """
        chain = cls(regions, SoftCounts.of(regions, scanpaths).smoothed(smoothing), revisit)
        left, reached, visited = ObjectMoves.of(regions, scanpaths).changes()
        distinct, which = np.unique(visited, axis=0, return_inverse=True)
        for likeness, doubt in _LIKENESSES:
            made, expected = np.zeros((2, *distinct.shape))
            np.add.at(made, (which.ravel(), reached), 1.0)
            np.add.at(expected, which.ravel(), shares(chain.odds(left, visited)))
            learnt = _Precedents(likeness, distinct, made, expected, doubt)
            chain = replace(chain, precedents=(*chain.precedents, learnt))
        return chain

    def odds(self, current: Ints, visited: Bools) -> Floats:
        """(k, n) for the next object, from k current objects and what each search has visited."""
        odds = self.transitions[current]
        for precedents in self.precedents:
            odds *= precedents.factor(visited)
        return np.multiply(odds, self.revisit, out=odds, where=visited)

    def simulate(self, starts: Floats, limit: int, random: np.random.Generator) -> Searches:
        """One search from each of (n, 2) starts, drawing each next object by its odds."""

        def choose(current: Ints, visited: Bools) -> Ints:
            running_sum = self.odds(current, visited).cumsum(axis=1)
            chosen = (
                running_sum > (random.random(len(current)) * running_sum[:, -1])[:, None]
            ).argmax(axis=1)
            # At a dead end every successor has been visited, or there is none: take the nearest
            # object that is left.
            stuck = running_sum[:, -1] == 0
            chosen[stuck] = np.where(
                visited[stuck], np.inf, self.regions.distances[current[stuck]]
            ).argmin(axis=1)
            return chosen

        return walk_objects(self.regions, choose, starts, limit, random)
