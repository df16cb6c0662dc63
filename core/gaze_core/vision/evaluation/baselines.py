"""What can be said of the next fixation without seeing the picture or knowing the target.

Pictures may differ in shape, so places are shares of their sides, and lengths of their widths.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats
from ..models.combined import with_floor
from ..models.logit import Choices, best_weights
from ..models.spots import CELL_PX, Grid
from ..models.walks import softmax
from ..scanpaths import Saccades

Moves = tuple[Grid, Saccades]  # on one picture

_BANDWIDTHS = (20.0, 32.0, 48.0, 72.0, 110.0, 170.0)  # pixels
_FLOORS = np.array([0.003, 0.03, 0.1, 0.3, 0.9])
_SHORTEST = 0.03  # about one cell
# A fit to n saccades loses about cues / 2n nats against one to all: 0.01 bits.
_MOST_SACCADES = 1000


@dataclass(frozen=True, eq=False)
class CentreBias:
    """The kernel density of where people look in other pictures."""

    places: Floats  # (k, 2)
    bandwidth: float
    floor: float
    _densities: dict[Grid, Floats] = field(default_factory=dict)

    @classmethod
    def fit(cls, pictures: Sequence[Moves]) -> "CentreBias":
        """With the bandwidth and floor that best predict each picture from the others."""
        places, grid = [moves.end / own.size for own, moves in pictures], pictures[0][0]
        scores = np.zeros((len(_BANDWIDTHS), len(_FLOORS)))
        for row, bandwidth in enumerate(_BANDWIDTHS):
            sums = [_kernel_sum(grid, own, bandwidth) for own in places]
            for own, others in zip(places, np.sum(sums, axis=0) - sums, strict=True):
                density = with_floor(others, _FLOORS[:, None])
                scores[row] += np.log(density[:, grid.cells(own * grid.size)]).sum(axis=1)
        best, floor = np.unravel_index(scores.argmax(), scores.shape)
        return cls(np.concatenate(places), _BANDWIDTHS[best], float(_FLOORS[floor]))

    def density(self, grid: Grid) -> Floats:
        """(cells,) the chance that each is fixated next, wherever the eye is."""
        if grid not in self._densities:
            sums = _kernel_sum(grid, self.places, self.bandwidth)
            self._densities[grid] = with_floor(sums, self.floor)
        return self._densities[grid]


@dataclass(frozen=True, eq=False)
class SaccadeHabits:
    """The centre bias, and how likely each length and direction of saccade is."""

    bias: CentreBias
    weights: Floats

    @classmethod
    def fit(cls, pictures: Sequence[Moves]) -> "SaccadeHabits":
        """By likelihood, from at least two pictures that have saccades."""
        bias, random, choices = CentreBias.fit(pictures), np.random.default_rng(0), []
        for grid, moves in pictures:
            count = -(-_MOST_SACCADES * len(moves.start) // len(bias.places))
            kept = random.permutation(len(moves.start))[:count]
            cues = _cues(bias, grid, moves.start[kept])
            choices.append(Choices(cues, np.zeros(len(grid)), grid.cells(moves.end[kept])))
        bias_alone = np.eye(cues.shape[1])[0]
        return cls(bias, best_weights(choices, bias_alone, stiffness=2.0))

    def chances(self, grid: Grid, starts: Floats) -> Floats:
        """(k, cells) the chance that each is fixated next, from (k, 2) fixations."""
        return softmax(self.weights.astype(np.float32) @ _cues(self.bias, grid, starts))


def _kernel_sum(grid: Grid, places: Floats, bandwidth: float) -> Floats:
    return grid.kernel_sum(places * grid.size, np.ones(len(places)), bandwidth)


def _cues(bias: CentreBias, grid: Grid, starts: Floats) -> Floats:
    """(k, cues, cells), scaled so that their weights are of like size."""
    rows, columns = np.divmod(np.arange(len(grid)), grid.shape[1])
    middles = (np.column_stack([columns, rows]) + 0.5) * CELL_PX
    across, down = (
        np.subtract(end, start[:, None], dtype=np.float32) / grid.size[0]
        for end, start in zip(middles.T, starts.T, strict=True)
    )
    length = np.sqrt(across**2 + down**2)
    padded = length + _SHORTEST
    cosine, sine = across / padded, down / padded
    # Short saccades keep the eye central by themselves, so the bias may have to widen.
    off_centre = np.square(2 * middles / grid.size - 1).T
    cues = (
        *(np.log(bias.density(grid)), *off_centre),
        *(np.log(padded), 4 * length, 4 * length**2, 4 * np.exp(-length / _SHORTEST)),
        *(cosine, sine, 2 * np.abs(cosine), 2 * np.abs(sine), 2 * sine**2, 4 * np.abs(down)),
    )
    return np.stack(np.broadcast_arrays(*cues), axis=1, dtype=np.float32)
