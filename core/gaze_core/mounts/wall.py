"""The wall mount: panels hung flat on bare wall, along the centre line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, found_among, ragged, row_keys, runs, steady
from ..brief.level import WallSettings
from ..brief.venues import Furnishing, Size
from ..errors import BadInput
from ..level.edit import Edit
from ..level.facades.buildings import boundary_strips
from ..level.faces import PANEL_DEPTH_M, Faces
from ..level.survey import Survey
from ..level.walls.relief import DEEPEST_JOINT_M
from ..level.walls.rescan import STEPS_PER_M, touched_strips
from ..level.walls.strips import COLUMN_M, EVEN_FLOOR_M, ROW_M, ROWS
from ..level.walls.walls import Walls
from ..visitors.trajectories import Trajectories
from .sites import SPACING_M, WALL, Sites, floor_before, on_runs

LOWEST_EDGE_M = 0.45  # a panel too tall for the centre line keeps its lower edge this high
MOST_UNEVEN_M = 0.06  # of the wall behind one panel: twice the panel's depth
PIT_FROM_M = 0.35  # ground that lies deeper than two steps below the floor
MOST_SITES = 3_000_000
# People hang away from corners: the cost of a panel that touches one, and how fast that fades.
CORNER_COST, CORNER_M = 0.25, 0.4
FIXINGS = np.linspace(-0.48, 0.48, 7)  # shares of a panel's width, as in its backing grid
BAND_ROWS = 4  # a run is bare for this height, along the centre line
MOST_LIFT_ROWS = 6  # higher than this, a panel is out of easy view
LIFT_BELOW_SHARE = 0.2  # of the wall that is bare higher up
LIFTED = (
    "Next to no wall is bare on the centre line, as over a high wainscot, so panels hang above "
    "{:.1f} m: set centre_line to choose their height."
)


class WallMount:
    """Each run is a length of wall that is bare along the centre line."""

    def __init__(
        self, survey: Survey, _: Trajectories, settings: WallSettings, furnishing: Furnishing
    ) -> None:
        walls = survey.walls
        bare, self._lowest_edge, self.doubts = hanging_band(walls, settings)
        first, end = runs(bare & ~boundary_strips(survey)[walls.strip])
        # The columns beside a run are not bare because they are next to its end, beyond them.
        columns = np.stack([np.full(len(first), -1), end - first + 1], axis=1)
        self._span = (walls.number[first, None] + columns) * COLUMN_M
        self._survey, self._first_column = survey, first
        self._centre_line, self._margin = settings.centre_line, max(settings.margin, COLUMN_M)
        self._gaps_before = np.append(0, np.cumsum(walls.gap))
        self._deepest_drop = np.inf if furnishing.across_pits else PIT_FROM_M
        # The sizes that were last asked for, the runs whose sites are known, and those sites.
        self._known: tuple[Sequence[Size], Bools, Sites] | None = None

    def follow(self, earlier: "WallMount") -> None:
        """Know the sites of the runs that an edit since the `earlier` mount has not touched."""
        then, now = earlier._survey, self._survey
        edit = Edit.between(then.level, now.level)
        if edit is None or not earlier._known or earlier._lowest_edge != self._lowest_edge:
            return
        sizes, was_known, sites = earlier._known
        run = found_among(earlier._run_keys(), self._run_keys())
        node = then.network.twins_in(now.network)[sites.node]
        sound = was_known & (run >= 0) & (np.bincount(sites.run, node < 0, len(run)) == 0)
        known = np.bincount(run[sound], minlength=len(self._span)) == 1
        known &= ~touched_strips(now.walls.strips, edit)[now.walls.strip[self._first_column]]
        kept = (sound & np.append(known, False)[run])[sites.run]
        self._known = sizes, known, replace(sites, run=run[sites.run], node=node).take(kept)

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Sites of every size, SPACING_M apart from the middle of each run outward."""
        size = np.array(sizes, float).reshape(-1, 2)
        room = np.diff(self._span) - size[:, 0] - 2 * self._margin + 1e-6
        counts = np.where(room >= 0, 2 * (room // (2 * SPACING_M)) + 1, 0).astype(int).ravel()
        if counts.sum() > MOST_SITES:
            raise BadInput(
                f"These sizes make over {MOST_SITES:,} sites on this level: use fewer sizes, or split it."
            )
        parts = []
        if self._known and self._known[0] == sizes:
            counts[self._known[1].repeat(len(size))] = 0
            parts.append(self._known[2])
        group, rank = ragged(counts)
        run, kind = np.divmod(group, max(len(size), 1))
        along = self._span[run].mean(axis=1) + (rank - counts[group] // 2) * SPACING_M
        sites, fits = self.fit(run, along, size[kind])
        sites = sites.take(fits)
        if parts:
            sites = Sites.join([*parts, sites])
            sites = sites.take(np.argsort(sites.run, kind="stable"))
        self._known = sizes, np.ones(len(self._span), bool), sites
        return sites

    def fit(self, run: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Sites at any place on their runs, and whether each is wholly backed and clear."""
        walls, span, first = self._survey.walls, self._span[run], self._first_column[run]
        height = np.maximum(self._centre_line, self._lowest_edge + size[:, 1] / 2)
        ends = along[:, None] + (size[:, :1] / 2 + self._margin - 1e-6) * (-1, 1)
        bare = span + np.array([1.001, -1.001]) * COLUMN_M
        into_run = np.clip(ends, bare[:, :1], bare[:, 1:]) - bare[:, :1]
        columns = first[:, None] + (into_run // COLUMN_M).astype(int)
        rows = ((height[:, None] + (size[:, 1:] / 2 - 1e-6) * (-1, 1)) // ROW_M).astype(int)
        nearest, farthest = _depth_range(walls.depth, columns, np.minimum(rows, ROWS - 1))

        fits = (ends[:, 0] >= span[:, 0]) & (ends[:, 1] <= span[:, 1])
        fits &= (rows[:, 1] < ROWS) & np.isfinite(nearest)
        fits[fits] = nearest[fits] - farthest[fits] <= MOST_UNEVEN_M
        fits &= walls.drop[columns.sum(axis=1) // 2] < self._deepest_drop

        strip, out = walls.strip[first], np.where(fits, nearest, 0) + PANEL_DEPTH_M
        center = walls.strips.point(strip, along, height, out).round(4)
        normal = walls.strips.normal[strip]
        floor_z, node = floor_before(self._survey, center, normal)
        fits &= np.abs(floor_z - walls.strips.floor_z[strip]) <= EVEN_FLOOR_M

        to_corner = np.minimum(along - span[:, 0], span[:, 1] - along) - size[:, 0] / 2
        faces = Faces(center, normal, size, floor_z, node)
        bridging = fits & (self._gaps_before[columns[:, 1] + 1] > self._gaps_before[columns[:, 0]])
        fits[bridging] = self._has_fixings(faces.take(bridging))
        return on_runs(WALL, faces, run, along, span, self._margin, corner_cost(to_corner)), fits

    def _run_keys(self) -> Ints:
        strips, strip = self._survey.walls.strips, self._survey.walls.strip[self._first_column]
        own = strips.normal[strip], strips.offset[strip], strips.floor_z[strip], self._span
        return row_keys(np.rint(np.column_stack(own) * STEPS_PER_M))

    def _has_fixings(self, faces: Faces) -> Bools:
        """Whether each column of fixings meets wall, high or low, and not only an open seam."""
        behind = -(PANEL_DEPTH_M + MOST_UNEVEN_M + DEEPEST_JOINT_M) * faces.normal[:, None]
        solid, points = self._survey.solid, faces.points(FIXINGS, np.full_like(FIXINGS, FIXINGS[1]))
        met = solid.blocked(points, behind)
        row, column = np.nonzero(~met)
        rise = (FIXINGS[-2] - FIXINGS[1]) * faces.size[row, 1:] * UP
        met[row, column] = solid.blocked(points[row, column] + rise, behind[row, 0])
        return met.all(axis=1)


def hanging_band(walls: Walls, settings: WallSettings) -> tuple[Bools, float, tuple[str, ...]]:
    """The columns that are bare where panels hang, the lowest edge of one, and any doubts."""
    row = round(settings.centre_line / ROW_M) - BAND_ROWS // 2
    bare, lift = _lowest_bare_band(walls.depth, row)
    lowest_edge = (row + lift) * ROW_M if lift else LOWEST_EDGE_M
    return bare, lowest_edge, walls.doubts + (LIFTED.format(lowest_edge),) * (lift > 0)


def _lowest_bare_band(depth: Floats, row: int) -> tuple[Bools, int]:
    """Which columns are bare from this row up, and by how many rows a wainscot lifts that band."""
    starts = range(row, min(row + MOST_LIFT_ROWS, ROWS - BAND_ROWS) + 1) or [row]
    bands = (np.isfinite(depth[:, start : start + BAND_ROWS]).all(axis=1) for start in starts)
    bare = [next(bands)]
    if bare[0].sum() < LIFT_BELOW_SHARE * len(depth):  # or else no higher band could outdo it
        bare += bands
    counts = np.sum(bare, axis=1)
    if counts[0] >= LIFT_BELOW_SHARE * counts.max():
        return bare[0], 0
    lift = int((counts >= (1 - LIFT_BELOW_SHARE) * counts.max()).argmax())
    return bare[lift], lift


def corner_cost(to_corner: Floats) -> Floats:
    """The awkwardness of panels whose edges are this far from the end of their wall."""
    return CORNER_COST * steady(np.exp(-np.maximum(to_corner, 0) / CORNER_M))


def is_too_tall(size: Size, centre_line: float) -> bool:
    """Whether a panel would reach above the wall that is surveyed at eye level."""
    return max(centre_line + size[1] / 2, LOWEST_EDGE_M + size[1]) >= ROWS * ROW_M


def _depth_range(depth: Floats, columns: Ints, rows: Ints) -> tuple[Floats, Floats]:
    """The greatest and least depth in each block of cells, given by its first and last column and row."""
    high, low = np.zeros((2, len(columns)))
    kinds = rows @ (ROWS, 1)
    for kind in np.unique(kinds):
        which = np.flatnonzero(kinds == kind)
        which = which[
            np.argsort(columns[which, 0])
        ]  # reduceat also reduces the gaps between blocks
        begun, ended = (
            np.bincount(edge, minlength=len(depth) + 2) for edge in (columns[which] + (0, 2)).T
        )
        used = np.flatnonzero(
            np.cumsum(begun - ended)
        )  # each block's columns, and the one after them
        band = depth[used, kind // ROWS : kind % ROWS + 1]
        bounds = np.searchsorted(used, columns[which] + (0, 1)).ravel()
        high[which] = np.maximum.reduceat(band.max(axis=1), bounds)[::2]
        low[which] = np.minimum.reduceat(band.min(axis=1), bounds)[::2]
    return high, low
