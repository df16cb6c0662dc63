"""The barrier mount: low boards in rows, on a barrier or on their own feet beside an open way."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, dot, ragged, rightward, unit
from ..brief.level import WallSettings
from ..brief.venues import Furnishing, Size
from ..level.facades.barriers import Barriers, find_barriers
from ..level.faces import PANEL_DEPTH_M, Faces
from ..level.graphs import pairs_within
from ..level.rays import Rays
from ..level.survey import Survey
from ..outcome import Support
from ..visitors.trajectories import Trajectories
from .mounting import CLEARANCE_M, backing_grid
from .sites import BARRIER, Sites, on_runs

JOINT_M = 0.06  # between neighbours in a row, which lets them turn on a bend
PLACES_PER_BOARD = (3, 1)  # along a run: usually, and in a level that would have too many sites
MOST_SITES = 8000
TALLEST_M = 2.0  # of a board that is higher than its barrier: more is a billboard
USUAL_HEIGHT_M = 1.0  # of perimeter boards that stand alone
OFF_GROUND_M, TRIM_M = 0.04, 0.1  # the least below a board, and the most barrier above it
HIGHEST_LIFT_M = 0.7  # on a high barrier, a board stays near the height of a driver's eyes
MOST_FALL = 0.08  # of the ground under a board, over its width: boards are level
MOST_BOW = 0.08  # of a board's width: how far a bend may leave its chord
FEEL_M = 0.8  # the barrier is felt for within this of the chord
FLAT_M = 0.04  # a barrier as even as this takes a board with nothing between
POST_M = 0.06
POSTS_AT = np.array([-0.4, 0.0, 0.4])  # shares of the width from the middle
FOOT_M = 0.35  # how far the foot of a board that stands alone reaches behind it
DEEPEST_POST_M = 1.8  # below a board's lower edge
BRACKET_M, ARM_M = 4.0, 0.15  # beside a road in the air: the longest, and how deep
WAY_M = 0.45  # half the width of a person, which boards keep from where people pass
OWN_FEET_COST = 0.3  # in panels: a board belongs on a barrier where there is one


class BarrierMount:
    """Each run is a barrier or an open edge. `along` follows its curve, and a board is a chord."""

    def __init__(
        self, survey: Survey, trajectories: Trajectories, _: WallSettings, furnishing: Furnishing
    ) -> None:
        self._survey, self._trajectories = survey, trajectories
        self._usual = furnishing.sizes["barrier"]

    @cached_property
    def _barriers(self) -> Barriers:
        return find_barriers(self._survey)

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Sites of every size, so spaced that boards can follow each other with only a joint."""
        size, lengths = np.reshape(sizes, (-1, 2)).astype(float), self._barriers.lines.length
        room = np.where(self._suited(sizes), lengths[:, None] - size[:, 0], -1)
        for places in PLACES_PER_BOARD:
            step = (size[:, 0] + JOINT_M) / places
            counts = np.where(room >= 0, room // step + 1, 0).astype(int).ravel()
            if counts.sum() <= MOST_SITES:
                break
        group, rank = ragged(counts)
        run, kind = np.divmod(group, max(len(size), 1))
        along = lengths[run] / 2 + (rank - (counts[group] - 1) / 2) * step[kind]
        # Barriers come first among the runs, so open edges are the first to be left out.
        run, along, kind = run[:MOST_SITES], along[:MOST_SITES], kind[:MOST_SITES]
        sites, fits = self.fit(run, along, size[kind])
        return sites.take(fits)

    def fit(self, run: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Boards at any place on their runs, and whether each stands clear and in nobody's way."""
        lines, floor, solid = self._barriers.lines, self._survey.floor, self._survey.solid
        (width, height), barrier_m = size.T, self._barriers.height[run]
        curve = lines.at(run[:, None], along[:, None] + width[:, None] * np.linspace(-0.5, 0.5, 7))
        normal = -rightward(unit(curve[:, -1] - curve[:, 0]))
        center = (curve[:, 0] + curve[:, -1]) / 2
        bow = dot(curve - center[:, None], normal[:, None])
        center += normal * bow.max(axis=1, keepdims=True)
        center[:, 2] = curve[..., 2].max(axis=1)
        fits = (along >= width / 2 - 1e-6) & (along <= lines.length[run] - width / 2 + 1e-6)
        fits &= (np.ptp(bow, axis=1) <= MOST_BOW * width) & (width >= height)
        fits &= height <= np.maximum(barrier_m, TALLEST_M)
        fits &= np.ptp(curve[..., 2], axis=1) <= MOST_FALL * width

        high = _highest_ground(solid, center, normal, width)
        cell = floor.nearest(curve[:, 3] + normal)[0]
        lowest = np.maximum(high, floor.points[cell, 2]) + OFF_GROUND_M  # a road may lie on a bank
        # A board is centred on a barrier that is a little higher, and else goes near its top.
        spare = curve[..., 2].min(axis=1) + barrier_m - height - lowest + OFF_GROUND_M
        lift = np.clip(np.maximum(spare / 2, spare - TRIM_M) - OFF_GROUND_M, 0, HIGHEST_LIFT_M)
        center[:, 2] = lowest + lift + height / 2
        nearest, flat = _behind(solid, center + FEEL_M * normal, normal, size, 2 * FEEL_M)
        held = barrier_m > 0
        fits &= np.isfinite(nearest) | ~held
        out = np.where(np.isfinite(nearest) & held, FEEL_M - nearest, 0)
        center += normal * (out + PANEL_DEPTH_M + np.where(flat, 0, POST_M))[:, None]
        center = center.round(4)

        behind = np.where(held, PANEL_DEPTH_M / 2, FOOT_M + PANEL_DEPTH_M)
        half = np.column_stack([size / 2, (CLEARANCE_M + 0.01 + behind) / 2])
        middle = center + normal * (half[:, 2] - behind)[:, None]
        fits[fits] = self._survey.boxes.empty(middle[fits], normal[fits], half[fits])
        posts = _post_depths(solid, center, normal, size)
        stands = flat | np.isfinite(posts).all(axis=1)
        over = np.flatnonzero(fits & ~stands & ~held)
        stands[over] = np.isfinite(_decks(solid, center[over], normal[over], size[over])[0]).all(1)
        fits &= stands
        fits[fits] = ~self._in_the_way(center[fits], normal[fits], size[fits], held[fits])

        span = np.column_stack([np.zeros(len(run)), lines.length[run]])
        faces = Faces(center, normal, size, floor.points[cell, 2], floor.node[cell])
        return on_runs(BARRIER, faces, run, along, span, 0, np.where(held, 0, OWN_FEET_COST)), fits

    def _suited(self, sizes: Sequence[Size]) -> Bools:
        """(runs, sizes) of the venue's usual sizes, a run takes the best for its height."""
        usual = np.array([size in self._usual for size in sizes], bool)
        wanted = np.where(self._barriers.height > 0, self._barriers.height, USUAL_HEIGHT_M)
        spare = wanted[:, None] - np.reshape(sizes, (-1, 2))[:, 1]
        misfit = np.where(spare >= 0, spare, TALLEST_M * 2 - spare)
        misfit = np.where(usual, misfit, np.inf)
        return ~usual | (misfit == misfit.min(axis=1, keepdims=True, initial=np.inf))

    def _in_the_way(self, center: Floats, normal: Floats, size: Floats, held: Bools) -> Bools:
        """Whether visitors pass through each board, or one that is not `held` is on a road."""
        floor, poses = self._survey.floor, self._trajectories.poses
        board, pose = pairs_within(center, poses.tree, size[:, 0].max(initial=0) / 2 + TALLEST_M)
        apart = poses.eye[pose] - center[board]
        ahead = dot(apart, normal[board])
        passed = np.abs(dot(apart, rightward(normal)[board])) < size[board, 0] / 2
        passed &= (ahead > -WAY_M / 2) & (ahead < np.where(held[board], 0, WAY_M))
        in_the_way = np.bincount(board, passed & (apart[:, 2] < TALLEST_M), len(center)) > 0
        cell, distance = floor.nearest(
            _post_tops(center, normal, size) - UP * size[:, 1:, None] / 2
        )
        on_the_road = floor.driven[cell] & (distance < floor.cell_m + WAY_M)
        return in_the_way | (~held & on_the_road.any(axis=1))


def barrier_supports(survey: Survey, sites: Sites) -> list[tuple[Support, ...]]:
    """Nothing for a board that lies flat on its barrier; else posts, with feet or brackets if alone."""
    center, normal, size = sites.center, sites.normal, sites.size
    nearest, flat = _behind(survey.solid, center, normal, size, FOOT_M + PANEL_DEPTH_M)
    flat &= nearest < PANEL_DEPTH_M + FLAT_M
    depths = _post_depths(survey.solid, center, normal, size)
    ahead, deck = _decks(survey.solid, center, normal, size)
    bracket = np.isinf(depths) & np.isfinite(ahead)
    depths = np.minimum(np.where(bracket, deck + ARM_M, depths), size[:, 1:] / 2 + DEEPEST_POST_M)
    supports: list[tuple[Support, ...]] = []
    for row, (width, height) in enumerate(size.tolist()):
        boxes = []
        for post, x in enumerate((POSTS_AT * width).tolist()):
            depth = depths.item(row, post)
            low = x - POST_M / 2, PANEL_DEPTH_M, -depth
            boxes.append(Support(low, (x + POST_M / 2, PANEL_DEPTH_M + POST_M, 0.45 * height)))
            if bracket[row, post]:
                tip = x - POST_M / 2, -ahead.item(row, post) - 2 * ARM_M, -depth
                boxes.append(Support(tip, (x + POST_M / 2, PANEL_DEPTH_M, ARM_M - depth - 0.002)))
            elif not np.isfinite(nearest[row]):
                boxes.append(Support(low, (x + POST_M / 2, FOOT_M, POST_M - depth)))
        supports.append(() if flat[row] else tuple(boxes))
    return supports


def _highest_ground(solid: Rays, foot: Floats, normal: Floats, width: Floats) -> Floats:
    """Its height in the space that each board keeps clear; -inf over a void."""
    across = np.linspace(-0.5, 0.5, 7)[:, None] * (rightward(normal) * width[:, None])[:, None]
    origins = (foot + UP * FEEL_M)[:, None] + across
    origins = origins + normal[:, None] * np.array([0.2, CLEARANCE_M + 0.1])[:, None, None, None]
    return (origins[..., 2] - solid.first(origins, -UP).distance).max(axis=(0, 2))


def _behind(
    solid: Rays, center: Floats, normal: Floats, size: Floats, reach: float
) -> tuple[Floats, Bools]:
    """How far behind each face the nearest surface is, and whether all of it is about as near."""
    face, across, up = backing_grid(size)
    origins = center[face] + rightward(normal)[face] * across[:, None] + UP * up[:, None]
    distance = solid.first(origins, -normal[face], reach).distance
    nearest = np.full(len(size), np.inf)
    np.minimum.at(nearest, face, distance)
    uneven = np.bincount(face, distance >= nearest[face] + FLAT_M, len(size))
    return nearest, uneven == 0


def _post_tops(center: Floats, normal: Floats, size: Floats) -> Floats:
    """(n, posts, 3) in each post, at the height of the board's middle."""
    across = POSTS_AT[:, None] * (rightward(normal) * size[:, :1])[:, None]
    return (center - normal * (PANEL_DEPTH_M + POST_M / 2))[:, None] + across


def _post_depths(solid: Rays, center: Floats, normal: Floats, size: Floats) -> Floats:
    """(n, posts) from the board's middle down to what each post stands on; inf if too far."""
    reach = size[:, 1:] / 2 + DEEPEST_POST_M
    return solid.first(_post_tops(center, normal, size), -UP, reach).distance


def _decks(solid: Rays, center: Floats, normal: Floats, size: Floats) -> tuple[Floats, Floats]:
    """(n, posts) how far before each post a road's deck begins, or inf, and how far below the middle."""
    ahead = np.arange(ARM_M, BRACKET_M, ARM_M)
    probes = _post_tops(center, normal, size)[:, :, None] + normal[:, None, None] * ahead[:, None]
    depth = solid.first(probes, -UP, size[:, 1:, None] / 2 + HIGHEST_LIFT_M).distance
    first = np.isfinite(depth).argmax(axis=2)
    deck = np.take_along_axis(depth, first[..., None], axis=2)[..., 0]
    return np.where(np.isfinite(deck), ahead[first], np.inf), deck
