"""Where a fixation can land: the cells of a grid, split along the outlines of objects."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from ...arrays import Floats, Ints
from ..regions import Regions
from ..scanpaths import Size

CELL_PX = 32
SHORTEST_SACCADE = 0.03  # about one cell; added to a length, it keeps its logarithm finite


@dataclass(frozen=True)
class Grid:
    """Square cells of CELL_PX over a picture, numbered row by row."""

    size: Size

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return -(-self.size[1] // CELL_PX), -(-self.size[0] // CELL_PX)

    def __len__(self) -> int:
        return self.shape[0] * self.shape[1]

    def cells(self, points: Floats) -> Ints:
        """A point outside the picture counts for the nearest cell."""
        columns, rows = (points.clip(0, np.subtract(self.size, 1)) // CELL_PX).astype(int).T
        return rows * self.shape[1] + columns

    def kernel_sum(self, points: Floats, weight: Floats, bandwidth: float) -> Floats:
        """(cells,) each point's weight as a Gaussian of `bandwidth` pixels, kept inside."""
        across, down = (
            np.diff(ndtr((np.arange(count + 1) * CELL_PX - at.clip(0, end)[:, None]) / bandwidth))
            for count, at, end in zip(self.shape[::-1], points.T, self.size, strict=True)
        )
        return ((down.T * (weight / down.sum(axis=1) / across.sum(axis=1))) @ across).ravel()


@dataclass(frozen=True, eq=False)
class Spots:
    """The m places where a fixation can land. Each lies in one cell and one region."""

    regions: Regions
    grid: Grid
    points: Floats  # (m, 2) the middle of each
    area: Floats  # (m,) in cells
    cell: Ints  # (m,)
    region: Ints  # (m,) or NOTHING
    owner: Ints  # (rows, columns) the spot of each sample of the picture

    @classmethod
    def of(cls, regions: Regions) -> "Spots":
        """Split the grid's cells along the outlines of these regions."""
        grid = Grid(regions.size)
        across, down = (
            np.arange(0.5, end, regions.grain) + (regions.grain - 1) / 2 for end in regions.size
        )
        lattice = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
        # A coarse lattice could miss a small target.
        samples = np.concatenate([lattice, regions.centers])
        keys = grid.cells(samples) * (len(regions) + 1) + regions.locate(samples) + 1
        counts = np.bincount(keys)
        used = np.flatnonzero(counts)
        owner = (np.cumsum(counts > 0) - 1)[keys]
        points = (
            np.column_stack([np.bincount(owner, axis) for axis in samples.T]) / counts[used, None]
        )
        cell, region = np.divmod(used, len(regions) + 1)
        area = counts[used] * (regions.grain / CELL_PX) ** 2
        return cls(
            regions,
            grid,
            points,
            area,
            cell,
            region - 1,
            owner[: len(lattice)].reshape(len(down), -1),
        )

    def __len__(self) -> int:
        return len(self.points)

    def under(self, points: Floats) -> Ints:
        """The nearest spot of the object under each point."""
        apart = cdist(points, self.points, "sqeuclidean")
        return np.argmin(
            apart + 1e12 * (self.regions.locate(points)[:, None] != self.region), axis=1
        )

    def owning(self, points: Floats) -> Ints:
        """The spot that each point lies in, to within the regions' grain."""
        columns, rows = (points // self.regions.grain).astype(int).T
        return self.owner[
            rows.clip(0, len(self.owner) - 1), columns.clip(0, self.owner.shape[1] - 1)
        ]
