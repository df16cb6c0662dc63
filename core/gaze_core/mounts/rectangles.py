"""A designer's own rectangles, whether candidates or works that hang already, and the way that each one faces."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, dot, rightward, unit
from ..brief.venues import MOUNT_NAMES, Size
from ..level.faces import LIFT_OFF_M, face_targets
from ..level.floor.patches import LOOK_HEIGHT_M
from ..level.graphs import point_tree
from ..level.level import HungPanel, Rectangle
from ..level.survey import Survey
from ..level.walls.strips import FARTHEST_WALL_M
from .sites import HANGING, NO_MOUNT, SAME_SIZE_M, STANDING, WALL, Sites, faces_at, floor_before

VIEWING_M = 1.0
BACKED_M = 0.35  # the deepest frame or light box on a wall
OVERHEAD_M = 1.9  # people walk under what hangs
FAVOUR = (
    0.1  # in panels: where a designer drew a rectangle, it beats free wall that is a little better
)
SIZE_SLACK_M, PLACE_SLACK_M = 0.005, 0.01  # a scene keeps only single precision


class RectangleMount:
    """The designer's candidates. Each is a run that holds one panel, in its middle."""

    def __init__(self, survey: Survey) -> None:
        self._whole = sites_of(survey, survey.level.candidates)

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Each rectangle whole, then in each other size that it holds."""
        run = np.arange(len(self._whole)).repeat(len(sizes))
        size = np.tile(np.reshape(sizes, (-1, 2)), (len(self._whole), 1))
        smaller, fits = self.fit(run, self._whole.along[run], size)
        fits &= (np.abs(size - smaller.own_size) >= SAME_SIZE_M).any(axis=1)
        return Sites.join([self._whole, smaller.take(fits)])

    def fit(self, run: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """A panel fits if it is no larger than its rectangle, and has not left the middle."""
        whole = self._whole.take(run)
        fits = (size <= whole.size + SIZE_SLACK_M).all(axis=1)
        return replace(whole, size=size), fits & (np.abs(along - whole.along) < PLACE_SLACK_M)


def sites_of(survey: Survey, rectangles: Sequence[Rectangle]) -> Sites:
    """Rectangles as sites on runs of their own, each turned to the side where there is a room.

    One of our panels keeps its mount and its sides, and has no size of its own unless it lies on
    one of the designer's candidates.
    """
    center, normal = _facing_the_room(survey, rectangles)
    size = np.array([(item.width, item.height) for item in rectangles], float).reshape(-1, 2)
    along = dot(center, rightward(normal))
    kind, two_sided = _as_built(rectangles)
    ours = kind >= 0
    kind[~ours] = _held_by(survey, center[~ours], normal[~ours], size[~ours])
    if drawn := [each.center for each in survey.level.candidates]:
        ours &= point_tree(np.array(drawn)).query(center)[0] > PLACE_SLACK_M
    return Sites(
        *(center, normal, size, *floor_before(survey, center, normal)),
        mount=np.full(len(size), NO_MOUNT),
        run=np.arange(len(size)),
        along=along,
        limits=along[:, None] + size[:, :1] / 2 * (-1, 1),
        span=along[:, None] + _wall_ends(survey, center, normal, size[:, 0] / 2),
        awkwardness=np.full(len(size), -FAVOUR),
        own_size=size * ~ours[:, None],
        kind=kind,
        two_sided=two_sided,
        prefab=np.array([getattr(item, "prefab", "") for item in rectangles], object),
    )


def viewpoints_off_the_floor(survey: Survey, rectangles: Sequence[Rectangle]) -> Floats:
    """(k, 3) a point in front of each rectangle that has room there, but none of the visitors' floor."""
    center, normal = _facing_the_room(survey, rectangles)
    roomy = ~survey.solid.blocked(center + LIFT_OFF_M * normal, VIEWING_M * normal)
    return (center + VIEWING_M * normal)[roomy & ~has_floor(survey, center, normal)]


def _as_built(rectangles: Sequence[Rectangle]) -> tuple[Ints, Bools]:
    """The number of each one's mount, or -1 if it is not known; and whether it has two sides."""
    known = [
        (MOUNT_NAMES.index(each.mount) if each.mount else -1, each.two_sided)
        if isinstance(each, HungPanel)
        else (-1, False)
        for each in rectangles
    ]
    kind, two_sided = np.array(known, int).reshape(-1, 2).T
    return kind, two_sided > 0


def _held_by(survey: Survey, center: Floats, normal: Floats, size: Floats) -> Ints:
    """A wall if there is one behind half of it; else the ceiling if it is overhead and near."""
    points = faces_at(center, normal, size).points(*face_targets(8).T * 0.9)
    start = points + LIFT_OFF_M * normal[:, None]
    backed = survey.solid.blocked(start, -BACKED_M * normal[:, None]).mean(axis=1) >= 0.5
    front = center + BACKED_M * normal
    below, above = (survey.solid.first(front, way).distance for way in (-UP, UP))
    overhead = (above < below) & (below - size[:, 1] / 2 > OVERHEAD_M)
    return np.where(backed, WALL, np.where(overhead, HANGING, STANDING))


def _facing_the_room(survey: Survey, rectangles: Sequence[Rectangle]) -> tuple[Floats, Floats]:
    """Centres, and normals that point away from the wall behind; failing that, toward the floor."""
    center = np.array([item.center for item in rectangles], float).reshape(-1, 3)
    normal = unit(np.array([item.normal for item in rectangles], float).reshape(-1, 3))
    sides = np.stack([normal, -normal])
    front, back = np.minimum(survey.solid.first(center + 0.001 * sides, sides).distance, 0.35)
    floor_in_front, floor_behind = has_floor(survey, center, sides)
    sunk_in_the_wall = (front < LIFT_OFF_M) & floor_in_front & ~floor_behind
    turned = (
        np.where(np.abs(front - back) > 0.01, front < back, floor_behind & ~floor_in_front)
        & ~sunk_in_the_wall
    )
    kind, two_sided = _as_built(rectangles)
    turned &= (kind <= WALL) & ~two_sided
    return center, np.where(turned[:, None], -normal, normal)


def has_floor(survey: Survey, center: Floats, normal: Floats) -> Bools:
    """Whether a visitor could stand near each rectangle, on this side, with nothing between them."""
    cell, distance = survey.floor.nearest(center + VIEWING_M * normal - UP * LOOK_HEIGHT_M)
    eye = survey.floor.points[cell] + UP * LOOK_HEIGHT_M
    in_sight = survey.sight.clear(center + LIFT_OFF_M * normal, eye)
    return (distance < FARTHEST_WALL_M) & (dot(eye - center, normal) > 0) & in_sight


def _wall_ends(survey: Survey, center: Floats, normal: Floats, least: Floats) -> Floats:
    """(n, 2) metres to where the wall behind ends or meets another: negative to the left, positive to the right."""
    steps = np.arange(0.025, 20, 0.05)
    sideways = rightward(normal)[:, None] * np.array([[-1.0], [1.0]])
    before = (center + 0.05 * normal)[:, None]
    corner = survey.solid.first(before, sideways).distance
    backed = steps < corner[..., None] + 0.05  # only so far need be probed
    row, side, step = np.nonzero(backed)
    probes = before[row, 0] + sideways[row, side] * steps[step, None]
    backed[row, side, step] = survey.solid.blocked(probes, -0.25 * normal[row])
    ends = np.minimum(np.logical_and.accumulate(backed, axis=2).sum(axis=2) * 0.05, corner)
    return np.maximum(ends, least[:, None]) * (-1, 1)
