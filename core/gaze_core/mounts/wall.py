"""Rectangles that could hold a panel, and where they fit on the bare walls."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, ragged, runs
from ..brief.level import WallSettings
from ..errors import BadInput
from ..level.survey import Survey
from ..level.walls.relief import COLUMN_M, ROW_M, ROWS
from ..level.walls.strips import EVEN_FLOOR_M

PANEL_DEPTH_M = 0.03
LIFT_OFF_M = 0.02  # lines of sight end this far before a panel's face, clear of a wall that it is flush with
SPACING_M = 0.25
LOWEST_EDGE_M = 0.45  # a panel too tall for the centre line keeps its lower edge this far above the floor
MOST_UNEVEN_M = 0.06
MOST_SLOTS = 3_000_000


@dataclass(frozen=True, eq=False)
class Sites:
    center: Floats  # (n, 3) the middle of the visible face
    normal: Floats  # (n, 3)
    size: Floats  # (n, 2) width and height
    floor_z: Floats  # of the floor in front
    node: Ints  # of the walking network, in front
    bay: Ints  # one bare stretch of wall; -1 for a designer's rectangle
    along: Floats  # metres rightward, comparable within a bay
    span: Floats  # (n, 2) the bay's two ends, in `along`

    def __len__(self) -> int:
        return len(self.center)

    def take(self, which: Ints | Bools | slice) -> "Sites":
        return Sites(*(getattr(self, item.name)[which] for item in fields(self)))

    @staticmethod
    def join(parts: Sequence["Sites"]) -> "Sites":
        return Sites(*(np.concatenate([getattr(part, item.name) for part in parts]) for item in fields(Sites)))

    @property
    def names(self) -> list[str]:
        """Ids made from each rectangle's own place and size, so edits elsewhere do not change them."""
        rows = np.round(np.hstack([self.center * 100 + 0.013, self.normal * 10, self.size * 1000])).astype("<i8")
        return [f"{zlib.crc32(row.tobytes()):08x}" for row in rows]


@dataclass(frozen=True, eq=False)
class Bays:
    """Stretches of wall that are bare along the centre line."""

    survey: Survey
    settings: WallSettings
    first: Ints  # column of the walls
    span: Floats  # (b, 2)
    deepest_pit: float

    @classmethod
    def of(cls, survey: Survey, settings: WallSettings, across_pits: bool = True) -> "Bays":
        walls, row = survey.walls, round(settings.centre_line / ROW_M)
        bare = np.isfinite(walls.depth[:, row - 2 : row + 2]).all(axis=1)
        first, end = runs(bare)
        # The columns beside a bay are not bare because they are next to its end, which lies beyond them.
        span = (walls.number[first, None] + np.stack([0 * first - 1, end - first + 1], axis=1)) * COLUMN_M
        return cls(survey, settings, first, span, np.inf if across_pits else 0.35)

    @property
    def margin(self) -> float:
        """The least distance from a panel to the end of its bay."""
        return max(self.settings.margin, COLUMN_M)

    def free_sites(self, sizes: Sequence[tuple[float, float]]) -> Sites:
        """Sites of every size, SPACING_M apart from the middle of each bay outward."""
        size = np.array(sizes, float).reshape(-1, 2)
        room = np.diff(self.span) - size[:, 0] - 2 * self.margin + 1e-6
        counts = np.where(room >= 0, 2 * (room // (2 * SPACING_M)) + 1, 0).astype(int).ravel()
        if counts.sum() > MOST_SLOTS:
            raise BadInput(f"These sizes make over {MOST_SLOTS:,} sites on this level: use fewer sizes, or split it.")
        group, rank = ragged(counts)
        bay, kind = np.divmod(group, max(len(size), 1))
        sites, fits = self.slots_at(
            bay, self.span[bay].mean(axis=1) + (rank - counts[group] // 2) * SPACING_M, size[kind]
        )
        return sites.take(fits)

    def slots_at(self, bay: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Sites at any place in their bays, and whether each is wholly backed and clear."""
        walls, span = self.survey.walls, self.span[bay]
        height = np.maximum(self.settings.centre_line, LOWEST_EDGE_M + size[:, 1] / 2)
        ends = along[:, None] + (size[:, :1] / 2 + self.margin - 1e-6) * (-1, 1)
        bare = span + np.array([1.001, -1.001]) * COLUMN_M
        into_bay = np.clip(ends, bare[:, :1], bare[:, 1:]) - bare[:, :1]
        columns = self.first[bay, None] + (into_bay // COLUMN_M).astype(int)
        rows = ((height[:, None] + (size[:, 1:] / 2 - 1e-6) * (-1, 1)) // ROW_M).astype(int)
        nearest, farthest = _depth_range(walls.depth, columns, np.minimum(rows, ROWS - 1))
        middle = columns.sum(axis=1) // 2
        fits = (ends[:, 0] >= span[:, 0]) & (ends[:, 1] <= span[:, 1]) & (rows[:, 1] < ROWS) & np.isfinite(nearest)
        fits[fits] = nearest[fits] - farthest[fits] <= MOST_UNEVEN_M
        fits &= walls.drop[middle] < self.deepest_pit
        strip = walls.strip[self.first[bay]]
        center = walls.strips.point(strip, along, height, np.where(fits, nearest, 0) + PANEL_DEPTH_M).round(4)
        normal = walls.strips.normal[strip]
        floor_z, node = floor_before(self.survey, center, normal)
        fits &= np.abs(floor_z - walls.strips.floor_z[strip]) <= EVEN_FLOOR_M
        return Sites(center, normal, size, floor_z, node, bay, along, span), fits


def _depth_range(depth: Floats, columns: Ints, rows: Ints) -> tuple[Floats, Floats]:
    """The greatest and least depth in each block of cells, given by its first and last column and row."""
    high, low = np.zeros((2, len(columns)))
    kinds = rows @ (ROWS, 1)
    for kind in np.unique(kinds):
        which = np.flatnonzero(kinds == kind)
        which = which[np.argsort(columns[which, 0])]  # reduceat also reduces the gaps between blocks
        begun, ended = (np.bincount(edge, minlength=len(depth) + 2) for edge in (columns[which] + (0, 2)).T)
        used = np.flatnonzero(np.cumsum(begun - ended))  # each block's columns, and the one after them
        band = depth[used, kind // ROWS : kind % ROWS + 1]
        bounds = np.searchsorted(used, columns[which] + (0, 1)).ravel()
        high[which] = np.maximum.reduceat(band.max(axis=1), bounds)[::2]
        low[which] = np.minimum.reduceat(band.min(axis=1), bounds)[::2]
    return high, low


def floor_before(survey: Survey, center: Floats, normal: Floats) -> tuple[Floats, Ints]:
    """The height of the floor in front of each rectangle, and the network's node there."""
    front = center + 0.4 * normal
    drop = survey.solid.first(front, -UP).distance
    # Over furniture or a pit, what lies beneath is not the floor, but the floor is close to it.
    cell = survey.floor.nearest(front - UP * np.where(np.isfinite(drop), np.maximum(drop - 0.3, 1.2), 1.5)[:, None])[0]
    return survey.floor.points[cell, 2], survey.floor.node[cell]
