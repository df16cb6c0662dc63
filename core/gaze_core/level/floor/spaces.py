"""Choose, among the connected spaces that could be stood in, those that make the level."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import UP, Bools, Floats, Ints, best_of_each, distinct_rows, range_of_each
from ...errors import BadInput
from ..graphs import components
from ..level import Level, Role
from .ground import CELL_M, Ground
from .patches import HIGHEST_ROOF_M, LOOK_HEIGHT_M, Patches

LEAST_SPACE_M2 = 1.0
NEAR_WALL_M = 8.0
BOX_PLANES = 4
LEAST_ARENA_M2, OPEN_TO_ENCLOSED = 250.0, 4.0
LEAST_WORKS = 3  # fewer than this in a sealed space are hidden there, not shown


@dataclass(frozen=True, eq=False)
class Spaces:
    """The connected components of the patches. `of_patch` gives each patch's; area is in m2."""

    of_patch: Ints
    area: Floats
    score: Floats  # how much each is like a place made for people
    indoors: Bools
    sees_walls: Bools

    @classmethod
    def rate(cls, ground: Ground, patches: Patches, ramps: Ints) -> "Spaces":
        """Score each space by its indoor floor near walls, and the variety seen from it.

        A void sees only a few planes.
        """
        space = components(len(patches.cell), np.concatenate([patches.pairs, ramps]))
        area = np.bincount(space, patches.area)

        def mean(values: Floats | Bools) -> Floats:
            return np.bincount(space, patches.area * values) / area

        walled = (patches.around < NEAR_WALL_M).mean(axis=1) + 0.02
        shelter = np.where(patches.indoors, np.where(patches.roofed, 1.0, 0.6), 0.1 * walled)
        sights = np.stack([space.repeat(patches.seen.shape[1]), patches.seen.ravel()], axis=1)
        variety = np.bincount(sights[distinct_rows(sights)[0], 0])
        # A hint only: normals are often wrong.
        right_side_up = 1 - 0.25 * mean(ground.from_behind[patches.cell])
        size = np.where(area >= LEAST_SPACE_M2, area**0.8, 0)
        score: Floats = size * mean(walled * shelter) * variety**0.7 * right_side_up
        # A sealed, bare box is more likely the inside of a solid block than a room, the more so if
        # there are many.
        sealed = mean(patches.roofed & np.isfinite(patches.around).all(axis=1)) > 0.99
        bare_box = sealed & (variety <= BOX_PLANES) & (score > 0)
        score[bare_box] *= 0.1 / max(bare_box.sum(), 1)
        points = np.column_stack(
            [ground.column[patches.cell] * CELL_M, ground.points[patches.cell, 2]]
        )
        low, high = np.stack([range_of_each(space, axis) for axis in points.T], axis=2)
        ceiling = range_of_each(
            space, points[:, 2] + np.minimum(ground.head_room[patches.cell], HIGHEST_ROOF_M)
        )[1]
        empty = sealed & (score > 0) & (area > (high - low)[:, :2].prod(axis=1))
        score[_shells(low, high, ceiling, empty, walled=area * mean(walled > 0.55) > 10)] *= 0.001
        score[_track_beds(low, high, area)] *= 0.1
        return cls(
            space,
            area,
            score,
            mean(patches.indoors) > 0.7,
            mean(np.isfinite(patches.around).any(axis=1)) > 0,
        )


def _shells(low: Floats, high: Floats, ceiling: Floats, empty: Bools, walled: Bools) -> Ints:
    """Sealed spaces with an empty floor, though a walled floor of some size hangs in their air."""
    shell = np.flatnonzero(empty & (ceiling - high[:, 2] > 5))[:, None]
    inside = (low[walled] > low[shell] + (1, 1, 1.8)) & (
        high[walled] < high[shell] + (-1, -1, np.inf)
    )
    return shell[(inside.all(axis=2) & (low[walled, 2] < ceiling[shell] - 2)).any(axis=1), 0]


def _track_beds(low: Floats, high: Floats, area: Floats) -> Ints:
    """Long, flat, narrow spaces with a platform about a metre up along half their length."""
    extent = high - low
    width, span = np.sort(extent[:, :2], axis=1).T
    platform = np.flatnonzero((span > 20) & (area > 1.5 * span))
    bed = platform[(span[platform] > 3 * width[platform]) & (extent[platform, 2] < 0.5)][:, None]
    shared = (np.minimum(high[bed], high[platform]) - np.maximum(low[bed], low[platform]))[..., :2]
    beside = (shared.min(axis=2) > -2) & (shared.max(axis=2) > 0.5 * span[bed])
    return bed[(beside & (np.abs(low[platform, 2] - low[bed, 2] - 1.1) < 0.5)).any(axis=1), 0]


def markers(level: Level) -> Floats:
    """(k, 3) points that a designer put on the visitors' floor: empties and route points."""
    empties = [np.array([place.low]) for place in level.places if place.low == place.high]
    return np.concatenate([np.zeros((0, 3)), *empties, *level.routes])


def first_choice(
    spaces: Spaces, ground: Ground, patches: Patches, level: Level, start: Floats | None
) -> Bools:
    """For each space: whether it holds the start or a marker, or else is the best scored."""
    points = ground.points[patches.cell]
    chosen = np.zeros(len(spaces.area), bool)
    if start is not None:
        chosen[_space_at_start(spaces, ground, patches, start)] = True
        return chosen
    chosen[_spaces_near(markers(level), points, spaces)] = True
    if not chosen.any():
        chosen[spaces.score.argmax()] = True
    for lift in (place for place in level.places if place.role == Role.LIFT):
        beside = (
            (points > np.subtract(lift.low, (1.5, 1.5, 0.5)))
            & (points < np.add(lift.high, (1.5, 1.5, -1.5)))
        ).all(axis=1)
        served = spaces.of_patch[beside]
        if chosen[served].any():
            chosen[served] |= spaces.indoors[served] & (
                spaces.score[served] > 0.05 * spaces.score[chosen].max()
            )
    return chosen


def is_open_country(
    spaces: Spaces, ground: Ground, patches: Patches, level: Level, start: Floats | None
) -> bool:
    """Whether a level is a few buildings in the open, where rooms would be a small part of it."""
    chosen = first_choice(spaces, ground, patches, level, start)[spaces.of_patch]
    enclosed = patches.area[chosen & patches.indoors].sum()
    is_a_guess = start is None and not len(markers(level))
    # One house may be the best of rooms. An arena that stands on a wide plane has more floor.
    rivals = ~patches.indoors & (chosen | (is_a_guess and enclosed < LEAST_ARENA_M2))
    return bool(patches.area[rivals].sum() > OPEN_TO_ENCLOSED * enclosed)


def galleries(spaces: Spaces, ground: Ground, patches: Patches, viewpoints: Floats) -> Bools:
    """Whether each space shows several works, given the eye-level points they are seen from."""
    if not len(viewpoints):
        return np.zeros(len(spaces.area), bool)
    distance, cell = ground.tree.query(viewpoints - UP * LOOK_HEIGHT_M)
    works = np.bincount(
        spaces.of_patch[patches.of_cell[cell[distance < 1]]], minlength=len(spaces.area)
    )
    return (works >= LEAST_WORKS) & spaces.indoors & (spaces.score > 0)


def without_outdoors(chosen: Bools, patches: Patches, keep_outdoors: bool) -> Bools:
    """Drop the grounds around a building or, in open-air levels, the ground far from any wall."""
    at_a_wall = patches.area * (patches.around.min(axis=1) < 1.2) * chosen
    is_a_building = at_a_wall[patches.indoors].sum() > 0.4 * at_a_wall.sum() and not keep_outdoors
    near_a_wall = chosen & (patches.around.min(axis=1) < 1.5 * NEAR_WALL_M)
    kept = (chosen & patches.indoors) | (near_a_wall & (not is_a_building))
    # Under the eaves, scraps of the grounds pass for indoors, but they are small and cut off from
    # the rooms.
    piece = components(len(kept), patches.pairs[kept[patches.pairs].all(axis=1)])
    weight = np.bincount(piece, patches.area * kept * np.isfinite(patches.around).mean(axis=1) ** 4)
    touches_grounds = np.zeros(len(weight), bool)
    touches_grounds[piece[patches.pairs[~kept[patches.pairs].all(axis=1)]]] = True
    kept &= (~touches_grounds | (weight >= 0.1 * weight.max()))[piece]
    # The open side of a roofless set is no grounds: nothing is seen from there but its inner walls.
    inner_walls = patches.seen[kept & ~patches.roofed]
    rest = np.flatnonzero(near_a_wall & ~kept)
    kept[rest] = (np.isin(patches.seen[rest], inner_walls) | np.isinf(patches.around[rest])).all(
        axis=1
    )
    return kept if kept.any() else chosen


def _space_at_start(spaces: Spaces, ground: Ground, patches: Patches, start: Floats) -> int:
    offset = ground.points - start
    # A start at eye level counts as well as one at the feet.
    miss = (
        np.hypot(offset[:, 0], offset[:, 1])
        + np.maximum(offset[:, 2] - 0.3, 0) * 3
        + np.maximum(-offset[:, 2] - 2, 0) * 3
    )
    space = spaces.of_patch[patches.of_cell]
    miss = np.where(spaces.score[space] > 0, miss, np.inf)
    if miss.min() > 1.5:
        raise BadInput(
            "There is no floor to stand on at the start point: "
            "give a point on the floor, in the file's units."
        )
    return int(space[(miss + 0.2 * np.abs(offset[:, 2])).argmin()])


def _spaces_near(marks: Floats, points: Floats, spaces: Spaces) -> Ints:
    """For each marker, the best space with floor around its foot."""
    found = cKDTree(marks - UP * 0.7).sparse_distance_matrix(
        cKDTree(points), 2.2, output_type="ndarray"
    )
    # Not the roof above a sign on the ceiling.
    usable = ((spaces.score > 0) & spaces.sees_walls)[spaces.of_patch]
    found = found[(points[found["j"], 2] < marks[found["i"], 2] + 0.6) & usable[found["j"]]]
    space = spaces.of_patch[found["j"]]
    return space[best_of_each(found["i"], 3 * found["v"] - np.log(spaces.score[space]))]
