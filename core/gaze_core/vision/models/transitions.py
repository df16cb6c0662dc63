"""Count the moves between objects, and smooth the counts of few people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..regions import NOTHING, Regions
from ..scanpaths import Saccades, Scanpath

# Sixteen points that stand in for a unit Gaussian: the medians of its inner and outer half, in
# eight directions.
_ANGLES = np.arange(16) * np.pi / 8
_SCATTER = np.tile([0.76, 1.67], 8)[:, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SCATTER_SHARE = 0.25  # of the mean saccade length


@dataclass(frozen=True, eq=False)
class ObjectMoves:
    """Steps from one fixation on an object to the next, up to the target.

    The object may stay the same.
    """

    regions: Regions
    start: Floats  # (k, 2)
    left: Ints  # (k,)
    reached: Ints  # (k,)
    weight: Floats  # (k,)
    path: Ints  # (k,)

    @classmethod
    def of(cls, regions: Regions, scanpaths: Sequence[Scanpath]) -> "ObjectMoves":
        """The moves in these scanpaths, passing over fixations on no object."""
        points = np.concatenate([np.zeros((0, 2)), *(path.points for path in scanpaths)])
        path = np.repeat(
            np.arange(len(scanpaths)), np.array([len(path.points) for path in scanpaths], int)
        )
        objects = regions.locate(points)
        found_before = _earlier_in_path(objects[:, None] == regions.target, path)[:, 0]
        kept = np.flatnonzero((objects != NOTHING) & ~found_before)
        same_path = path[kept[:-1]] == path[kept[1:]]
        first, second = kept[:-1][same_path], kept[1:][same_path]
        weight = np.array([path.weight for path in scanpaths])[path[first]]
        return cls(regions, points[first], objects[first], objects[second], weight, path[first])

    def changes(self) -> tuple[Ints, Ints, Bools]:
        """For each move to another object: the one left, the one reached, (k, n) those seen."""
        here = self.left[:, None] == np.arange(len(self.regions))
        moved = self.left != self.reached
        return (
            self.left[moved],
            self.reached[moved],
            (here | _earlier_in_path(here, self.path))[moved],
        )

    def counts(self, scatter: Floats = np.zeros((1, 2))) -> Floats:  # noqa: B008
        """(n, n) moves between objects, each shared among those at `scatter` from its start."""
        count = len(self.regions)
        left = self.regions.locate((self.start[:, None] + scatter).reshape(-1, 2))
        reached, weight = (
            self.reached.repeat(len(scatter)),
            self.weight.repeat(len(scatter)) / len(scatter),
        )
        kept = (left != NOTHING) & (left != reached) & (left != self.regions.target)
        return (
            np.bincount(left[kept] * count + reached[kept], weight[kept], count**2).reshape(
                count, count
            )
            * 1.0
        )


@dataclass(frozen=True, eq=False)
class SoftCounts:
    """Moves between objects, shared with the objects beside their start, and their prior."""

    counts: Floats  # (n, n)
    expected: Floats  # (n, n) shares

    @classmethod
    def of(cls, regions: Regions, scanpaths: Sequence[Scanpath]) -> "SoftCounts":
        """Count the moves, with a scatter in proportion to the mean saccade."""
        moves = ObjectMoves.of(regions, scanpaths)
        saccade = Saccades.of(scanpaths).mean_length(regions.size)
        nearness = np.exp(-np.minimum(regions.distances / saccade, 50.0))
        np.fill_diagonal(nearness, 0.0)
        return cls(
            moves.counts(_SCATTER * _SCATTER_SHARE * saccade), _balanced(nearness, moves.counts())
        )

    def smoothed(self, smoothing: float) -> Floats:
        """Transitions as if `smoothing` more moves had left each object, all as expected."""
        return shares(self.counts + smoothing * self.expected)


def shares(weights: Floats) -> Floats:
    """Each row over its sum; a row of zeros stays so."""
    return weights / np.maximum(weights.sum(axis=-1, keepdims=True), np.finfo(weights.dtype).tiny)


def _balanced(nearness: Floats, counts: Floats) -> Floats:
    """Transitions that prefer near objects, yet reach each about as often as people did.

    Found by iterative proportional fitting.
    """
    leaving, arriving = counts.sum(axis=1) + 0.5, counts.sum(axis=0) + 0.5
    pull = arriving
    for _ in range(8):
        pull = shares(pull * arriving / (leaving @ shares(nearness * pull) + 1e-9))
    return shares(nearness * pull)


def _earlier_in_path(marks: Bools, path: Ints) -> Bools:
    """(k, n) whether an earlier row of the same path has each mark."""
    before = marks.cumsum(axis=0) - marks
    return before > before[np.searchsorted(path, path)]
