"""What can be said of the next fixation without seeing the picture or knowing the target.

Pictures may differ in shape, so places are shares of their sides, and lengths of their widths.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from ...arrays import Floats, Ints
from ..models.combined import with_floor
from ..models.spots import CELL_PX, Grid
from ..models.transitions import shares
from ..scanpaths import Saccades, Size

Moves = tuple[Size, Saccades]  # on one picture

_BANDWIDTHS = (12.0, 20.0, 32.0, 48.0, 72.0, 110.0, 170.0)  # pixels
_FLOORS = np.array([0.003, 0.01, 0.03, 0.1, 0.3, 0.9])
# Saccades are binned by the square root of their length, since most are short.
_LENGTHS, _DIRECTIONS = 24, 16
_PLACES = 8  # along each side
_DOUBT = 2.0  # saccades that are added to each bin's made and expected counts
_ROUNDS = 12
_MOST_STARTS = 1500  # for the expected counts, which depend little on the starts


@dataclass(frozen=True, eq=False)
class CentreBias:
    """The kernel density of where people look in other pictures."""

    places: Floats  # (k, 2)
    bandwidth: float
    floor: float

    @classmethod
    def fit(cls, pictures: Sequence[Moves]) -> "CentreBias":
        """With the bandwidth and floor that best predict each picture from the others."""
        places, grid = [moves.end / size for size, moves in pictures], Grid(pictures[0][0])
        scores = np.zeros((len(_BANDWIDTHS), len(_FLOORS)))
        for row, bandwidth in enumerate(_BANDWIDTHS):
            sums = [_kernel_sum(grid, own, bandwidth) for own in places]
            for own, others in zip(places, np.sum(sums, axis=0) - sums, strict=True):
                density = with_floor(others, _FLOORS[:, None])
                scores[row] += np.log(density[:, grid.cells(own * grid.size)]).sum(axis=1)
        best, floor = np.unravel_index(scores.argmax(), scores.shape)
        return cls(np.concatenate(places), _BANDWIDTHS[best], float(_FLOORS[floor]))

    def density(self, grid: Grid) -> Floats:
        """(cells,) the share of fixations in each."""
        return with_floor(_kernel_sum(grid, self.places, self.bandwidth), self.floor)


class SaccadeHabits:
    """The centre bias, times a factor for each length and direction of saccade.

    Short saccades keep the eye central by themselves, so a factor for each part of the picture is
    fitted with them. Both tables are found by proportional fitting, which maximises the likelihood.
    """

    def __init__(self, pictures: Sequence[Moves]) -> None:
        self._bias = CentreBias.fit(pictures)
        self._densities: dict[Grid, Floats] = {}
        self._factors = [np.ones(_LENGTHS * _DIRECTIONS), np.ones(_PLACES**2)]
        made, options = [np.zeros_like(table) for table in self._factors], []
        stride = -(-sum(len(moves.start) for _, moves in pictures) // _MOST_STARTS)
        for size, moves in pictures:
            grid, starts = Grid(size), moves.start[::stride]
            reached = _bins(size, moves.start, _middles(grid)[grid.cells(moves.end)])
            for counts, bins in zip(made, reached, strict=True):
                counts += np.bincount(bins, minlength=len(counts))
            bins_open = _bins(size, starts[:, None], _middles(grid))
            options.append((grid, bins_open, len(moves.start) / len(starts)))
        for _ in range(_ROUNDS):
            for table, factors in enumerate(self._factors):
                expected = np.zeros_like(factors)
                for grid, bins_open, weight in options:
                    chances = self._chances(grid, bins_open)
                    bins = np.broadcast_to(bins_open[table], chances.shape)
                    expected += weight * np.bincount(bins.ravel(), chances.ravel(), len(factors))
                factors[:] = _blurred(made[table], table) / _blurred(expected / factors, table)

    def centre_bias(self, grid: Grid) -> Floats:
        """(cells,) the chance that each is fixated next, wherever the eye is."""
        if grid not in self._densities:
            self._densities[grid] = self._bias.density(grid)
        return self._densities[grid]

    def chances(self, grid: Grid, starts: Floats) -> Floats:
        """(k, cells) the chance that each is fixated next, from (k, 2) fixations."""
        return self._chances(grid, _bins(grid.size, starts[:, None], _middles(grid)))

    def _chances(self, grid: Grid, bins: tuple[Ints, Ints]) -> Floats:
        (by_saccade, by_place), (saccade, place) = self._factors, bins
        return shares(by_saccade[saccade] * (by_place[place] * self.centre_bias(grid)))


def _blurred(counts: Floats, table: int) -> Floats:
    shape, mode = [((_LENGTHS, _DIRECTIONS), ("reflect", "wrap")), ((_PLACES, _PLACES), "reflect")][table]
    return gaussian_filter(counts.reshape(shape), _BLUR[table], mode=mode).ravel() + _DOUBT


def _kernel_sum(grid: Grid, places: Floats, bandwidth: float) -> Floats:
    return grid.kernel_sum(places * grid.size, np.ones(len(places)), bandwidth)


def _middles(grid: Grid) -> Floats:
    rows, columns = np.divmod(np.arange(len(grid)), grid.shape[1])
    return (np.column_stack([columns, rows]) + 0.5) * CELL_PX


def _bins(size: Size, starts: Floats, ends: Floats) -> tuple[Ints, Ints]:
    """The bin of each saccade's length and direction, and that of each end's place."""
    across, down = np.moveaxis(ends - starts, -1, 0) / size[0]
    length = np.minimum(np.hypot(across, down) ** 0.5 * _LENGTHS, _LENGTHS - 1).astype(int)
    direction = np.rint(np.arctan2(down, across) / (2 * np.pi) * _DIRECTIONS).astype(int)
    column, row = np.minimum(ends / size * _PLACES, _PLACES - 1).astype(int).T
    return length * _DIRECTIONS + direction % _DIRECTIONS, row * _PLACES + column
