"""The thesis's semantic model (section IV-B): a Markov chain over a picture's objects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..regions import Regions
from ..scanpaths import Scanpath
from .searches import Searches, walk_objects
from .transitions import ObjectMoves, SoftCounts, shares

_STAGE_WIDTH = 0.35  # in the logarithm of the number of objects visited
_STAGE_MOVES = 4.0  # a stage's factor stays near 1 until it rests on more moves than this


@dataclass(frozen=True, eq=False)
class SemanticModel:
    regions: Regions
    transitions: Floats  # (n, n) eq. 12; the row of an object that nobody left is all zero
    revisit: float = 0.0  # what is left of an object's odds once it has been visited
    stages: Floats | None = None  # (n, n) a factor on each object's odds, once 1, 2, ... objects have been visited

    @classmethod
    def fit(cls, regions: Regions, scanpaths: Sequence[Scanpath]) -> "SemanticModel":
        """As the thesis has it: the plain shares of the moves in correct trials, and no repeats."""
        return cls(regions, shares(ObjectMoves.of(regions, [path for path in scanpaths if path.correct]).counts()))

    @classmethod
    def smoothed(
        cls, regions: Regions, scanpaths: Sequence[Scanpath], smoothing: float, revisit: float
    ) -> "SemanticModel":
        """From all trials. People do look back, and look at other things early in a search than late."""
        chain = cls(regions, SoftCounts.of(regions, scanpaths).smoothed(smoothing), revisit)
        left, reached, visited = ObjectMoves.of(regions, scanpaths).changes()
        apart = np.log(np.arange(1, len(regions) + 1)[:, None] / visited.sum(axis=1))
        alike = np.exp(-0.5 * np.square(apart / _STAGE_WIDTH))
        made, expected = alike @ np.eye(len(regions))[reached], alike @ shares(chain.odds(left, visited))
        return replace(chain, stages=(made + _STAGE_MOVES) / (expected + _STAGE_MOVES))

    def odds(self, current: Ints, visited: Bools) -> Floats:
        """(k, n) for the next object, from k current objects and what each search has visited."""
        odds = self.transitions[current]
        if self.stages is not None:
            odds *= self.stages[visited.sum(axis=1) - 1]
        return np.multiply(odds, self.revisit, out=odds, where=visited)

    def simulate(self, starts: Floats, limit: int, random: np.random.Generator) -> Searches:
        def choose(current: Ints, visited: Bools) -> Ints:
            running_sum = self.odds(current, visited).cumsum(axis=1)
            chosen = (running_sum > (random.random(len(current)) * running_sum[:, -1])[:, None]).argmax(axis=1)
            # At a dead end every successor has been visited, or there is none: take the nearest object that is left.
            stuck = running_sum[:, -1] == 0
            chosen[stuck] = np.where(visited[stuck], np.inf, self.regions.distances[current[stuck]]).argmin(axis=1)
            return chosen

        return walk_objects(self.regions, choose, starts, limit, random)
