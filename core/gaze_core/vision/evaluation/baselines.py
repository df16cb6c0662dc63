"""What can be said of the next fixation without seeing the picture or knowing the target.

Pictures may differ in shape, so places are shares of their sides, and lengths of their widths.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats
from ..appearance import bell
from ..models.combined import with_floor
from ..models.logit import Choices, best_weights
from ..models.spots import CELL_PX, SHORTEST_SACCADE, Grid
from ..models.walks import softmax
from ..prior import trails_of
from ..scanpaths import Saccades, Scanpath

Searched = tuple[Grid, Sequence[Scanpath]]  # one picture

_BANDWIDTHS = (20.0, 32.0, 48.0, 72.0, 110.0, 170.0)  # pixels
_FLOORS = np.array([0.003, 0.03, 0.1, 0.3, 0.9])
_BESIDE, _AROUND = 0.04, 0.12  # people return to the very spot, but shun its surroundings
# A fit to n saccades loses about cues / 2n nats against one to all: 0.01 bits.
_MOST_SACCADES = 1200


@dataclass(frozen=True, eq=False)
class CentreBias:
    """The kernel density of where people look in other pictures."""

    places: Floats  # (k, 2)
    bandwidth: float
    floor: float
    _sums: dict[Grid, Floats] = field(default_factory=dict)

    @classmethod
    def fit(cls, pictures: Sequence[Searched]) -> "CentreBias":
        """With the bandwidth and floor that best predict each picture from the others."""
        places = [Saccades.of(paths).end / own.size for own, paths in pictures]
        grid, scores = pictures[0][0], np.zeros((len(_BANDWIDTHS), len(_FLOORS)))
        for row, bandwidth in enumerate(_BANDWIDTHS):
            sums = [_kernel_sum(grid, own, bandwidth) for own in places]
            for own, others in zip(places, np.sum(sums, axis=0) - sums, strict=True):
                density = with_floor(others, _FLOORS[:, None])
                scores[row] += np.log(density[:, grid.cells(own * grid.size)]).sum(axis=1)
        best, floor = np.unravel_index(scores.argmax(), scores.shape)
        return cls(np.concatenate(places), _BANDWIDTHS[best], float(_FLOORS[floor]))

    def density(self, grid: Grid, without: Sequence[Scanpath] = ()) -> Floats:
        """(cells,) the chance that each is fixated next, leaving out some training scanpaths."""
        if grid not in self._sums:
            self._sums[grid] = _kernel_sum(grid, self.places, self.bandwidth)
        own = _kernel_sum(grid, Saccades.of(without).end / grid.size, self.bandwidth)
        return with_floor((self._sums[grid] - own).clip(0), self.floor)


@dataclass(frozen=True, eq=False)
class SaccadeHabits:
    """The centre bias, and how likely each length and direction of saccade is.

    It has the prior's memory too, so what the prior gains over it is owed to picture and target.
    """

    bias: CentreBias
    weights: Floats

    @classmethod
    def fit(cls, pictures: Sequence[Searched]) -> "SaccadeHabits":
        """By likelihood, from at least two pictures that have saccades."""
        bias, random, choices = CentreBias.fit(pictures), np.random.default_rng(0), []
        for grid, paths in pictures:
            moves = Saccades.of(paths)
            count = -(-_MOST_SACCADES * len(moves.start) // len(bias.places))
            kept = random.permutation(len(moves.start))[:count]
            # With the picture's own fixations in it, the bias would seem better than it is.
            cues = _cues(bias.density(grid, without=paths), grid, _trails(paths)[kept])
            choices.append(Choices(cues, np.zeros(len(grid)), grid.cells(moves.end[kept])))
        bias_alone = np.eye(cues.shape[1])[0]
        return cls(bias, best_weights(choices, bias_alone, stiffness=2.0))

    def chances(self, grid: Grid, paths: Sequence[Scanpath]) -> Floats:
        """(k, cells) the chance that each is fixated next, for each saccade of these scanpaths."""
        cues = _cues(self.bias.density(grid), grid, _trails(paths))
        return softmax(self.weights.astype(np.float32) @ cues)


def _trails(paths: Sequence[Scanpath]) -> Floats:
    return np.concatenate([trails_of(path.points)[:-1] for path in paths])


def _kernel_sum(grid: Grid, places: Floats, bandwidth: float) -> Floats:
    return grid.kernel_sum(places * grid.size, np.ones(len(places)), bandwidth)


def _cues(bias: Floats, grid: Grid, trails: Floats) -> Floats:
    """(k, cues, cells), scaled so that their weights are of like size."""
    rows, columns = np.divmod(np.arange(len(grid)), grid.shape[1])
    middles = (np.column_stack([columns, rows]) + 0.5) * CELL_PX
    # Each is (fixations back, k, cells), and NaN before a search's start.
    from_x, from_y = (
        np.subtract(end, start[..., None], dtype=np.float32) / grid.size[0]
        for end, start in zip(middles.T, trails.T, strict=True)
    )
    across, down, apart = from_x[0], from_y[0], np.sqrt(from_x**2 + from_y**2)
    length, first = apart[0], np.isnan(trails[:, 1, :1])
    revisit = np.where(first, 1.0, np.fmin.reduce(apart[1:]))
    last = np.nan_to_num(trails[:, 0] - trails[:, 1])
    last /= np.hypot(*last.T)[:, None] + 1.0
    padded = length + SHORTEST_SACCADE
    cosine, sine = across / padded, down / padded
    # Short saccades keep the eye central by themselves, so the bias may have to widen.
    off_centre = np.square(2 * middles / grid.size - 1).T
    cues = (
        *(np.log(bias), *off_centre),
        *(np.log(padded), 4 * length, 4 * length**2, 4 * np.exp(-length / SHORTEST_SACCADE)),
        *(cosine, sine, 2 * np.abs(cosine), 2 * np.abs(sine), 2 * sine**2, 4 * np.abs(down)),
        *(4 * first * off_centre.sum(axis=0), cosine * last[:, :1] + sine * last[:, 1:]),
        *(bell(revisit, _BESIDE), bell(revisit, _AROUND)),
    )
    return np.stack(np.broadcast_arrays(*cues), axis=1, dtype=np.float32)
