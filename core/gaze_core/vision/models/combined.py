"""The model that the thesis leaves to future work: transitions, flow and saccade length together.

The odds of each spot are a product of cues, each raised to a weight, so the weights can be fitted
by likelihood.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...progress import slices
from ..regions import NOTHING
from ..scanpaths import Saccades, Scanpath
from .searches import Searches
from .spatial import SIGMA_SHARE
from .spots import SHORTEST_SACCADE, Spots
from .transitions import SoftCounts, shares
from .walks import Chain, softmax, walk_spots

# Lengths are in widths of the picture, which is taken to fill a screen. These weights serve until
# there are recordings to fit them to. Those for transitions and saccades are rounded from a fit to
# the Interiors set (Bujia et al. 2022).
WEIGHTS = {
    "density": 1.0,  # log of how often people fixate a place
    "transition": 0.8,  # log of how much likelier this move between objects is than expected
    "flow": 0.0,  # the flow at the current object, along the saccade
    "log length": -0.7,
    "length": -2.7,
    "steepness": -1.5,  # sine of the saccade's slope
    "same object": 0.0,
    "target near": 0.0,  # a target is recognised from close by
}
PRIOR_FIXATIONS = 30.0  # the prior counts as much as this many recorded fixations
_NEAR = 0.15
_MATCHING_ROUNDS = 30


@dataclass(frozen=True)
class Tuning:
    """The combined model's constants, which `tune` chooses from recordings."""

    bandwidth: float = 30.0  # pixels, of the kernel density
    floor: float = 0.035  # share of the density that is spread evenly
    smoothing: float = 16.0  # see SoftCounts.smoothed
    revisit: float = 0.6  # see SemanticModel
    weights: tuple[float, ...] = tuple(WEIGHTS.values())


@dataclass(frozen=True, eq=False)
class CombinedModel:
    """Draws each next fixation among the spots, by a weighted sum of cues."""

    spots: Spots
    weights: Floats
    density: Floats  # (cells,) shares
    lift: Floats  # (n + 1, n + 1) the transition cue; the last row and column are for NOTHING
    flow: Floats  # (n + 1, 2) the mean next fixation, from each object
    prior_share: float  # of the fixations, that so few recordings leave to the prior
    extent: Floats  # (m,) each spot's odds before the cues: its area, until `matched` corrects it

    @classmethod
    def fit(cls, spots: Spots, scanpaths: Sequence[Scanpath], tuning: Tuning) -> "CombinedModel":
        """From scanpaths that end where their search did."""
        moves, counts = Saccades.of(scanpaths), SoftCounts.of(spots.regions, scanpaths)
        lift = np.log((counts.smoothed(tuning.smoothing) + 1e-30) / (counts.expected + 1e-30))
        density = with_floor(
            spots.grid.kernel_sum(moves.end, moves.weight, tuning.bandwidth), tuning.floor
        )
        prior_share = PRIOR_FIXATIONS / (PRIOR_FIXATIONS + moves.weight.sum())
        flow = np.pad(_mean_flow(spots, moves), ((0, 1), (0, 0)))
        lift = np.pad(lift, (0, 1)).astype(np.float32)
        return cls(spots, np.array(tuning.weights), density, lift, flow, prior_share, spots.area)

    def matched(self, scanpaths: Sequence[Scanpath]) -> "CombinedModel":
        """Rescaled so that each object draws as many fixations as from people, bar the prior.

        The cues alone do not see to that: the density smears over outlines, and long saccades
        always count against.
        """
        moves, regions = Saccades.of(scanpaths), self.spots.regions
        if not len(moves.start):
            return self
        chances = np.concatenate(
            [self.object_chances(moves.start[part]) for part in slices(len(moves.start), 256)]
        )
        recorded = np.bincount(
            regions.locate(moves.end) % (len(regions) + 1), moves.weight, len(regions) + 1
        )
        wanted = (1 - self.prior_share) * recorded + self.prior_share * (moves.weight @ chances)
        factor = np.ones(len(wanted))
        for _ in range(_MATCHING_ROUNDS):  # proportional fitting
            drawn = moves.weight @ shares(chances * factor)
            factor *= np.divide(wanted, drawn, out=np.ones(len(wanted)), where=drawn > 1e-20)
        return replace(self, extent=self.extent * factor[self.spots.region])

    def cues(self, points: Floats, objects: Ints) -> list[Floats]:
        """From k fixations on these objects, the cues of WEIGHTS for every spot.

        They broadcast to (k, m).
        """
        spots, width = self.spots, self.spots.grid.size[0]
        across, down = (
            np.subtract(ends, starts[:, None], dtype=np.float32)
            for ends, starts in zip(spots.points.T / width, points.T / width, strict=True)
        )
        length = np.sqrt(across**2 + down**2)
        padded = length + SHORTEST_SACCADE
        flow = self.flow[objects].astype(np.float32)
        return [
            np.log(self.density[spots.cell]),
            self.lift[objects][:, spots.region],
            (flow[:, :1] * across + flow[:, 1:] * down) / padded,
            np.log(padded),
            length,
            np.abs(down) / padded,
            (objects[:, None] == spots.region) & (spots.region != NOTHING),
            (spots.region == spots.regions.target) * np.exp(-length / _NEAR),
        ]

    def chances(self, points: Floats, objects: Ints) -> Floats:
        """(k, m) the chance that each spot is fixated next."""
        score = np.tile(np.log(self.extent).astype(np.float32), (len(points), 1))
        for weight, cue in zip(self.weights.tolist(), self.cues(points, objects), strict=True):
            score += np.multiply(weight, cue, dtype=np.float32)
        return softmax(score)

    def object_chances(self, points: Floats) -> Floats:
        """(k, n + 1) the chance that each object is fixated next; the last is NOTHING."""
        regions = self.spots.regions
        return (
            self.chances(points, regions.locate(points))
            @ np.eye(len(regions) + 1)[self.spots.region]
        )

    def simulate(self, starts: Floats, limit: int, random: np.random.Generator) -> Searches:
        """One search from each of (n, 2) starts, of at most `limit` fixations."""
        return walk_spots(self.spots, self.step, starts, limit, random)

    def step(self, visited: Ints, random: np.random.Generator) -> Ints:
        """The next spot of searches that have visited these (n, k) spots."""
        return self._chain.draw(visited[:, -1], random)

    @cached_property
    def _chain(self) -> Chain:
        spots = self.spots
        return Chain(len(spots), lambda rows: self.chances(spots.points[rows], spots.region[rows]))


def with_floor(density: Floats, floor: Floats | float) -> Floats:
    """Shares along the last axis, of which `floor` is spread evenly."""
    return shares((1 - floor) * shares(density) + floor / density.shape[-1])


def _mean_flow(spots: Spots, moves: Saccades) -> Floats:
    """Eq. 9 as a weighted mean in picture widths, shrunk to zero where fixations are few."""
    centers, width = spots.regions.centers, spots.grid.size[0]
    squared = np.square(moves.start - centers[:, None]).sum(axis=-1)
    near = moves.weight * np.exp(-squared / (2 * (SIGMA_SHARE * width) ** 2))
    total = near.sum(axis=1, keepdims=True)
    return (near @ moves.end - total * centers) / (total + 2.0) / width
