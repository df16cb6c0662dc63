"""Pictures and signs that already hang in a level, and compete with panels for gaze."""

from dataclasses import dataclass

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, best_of_each, dot, range_of_each, rightward
from .level import Level
from .rays import Rays

NAMES = "painting|picture|poster|artwork|canvas|billboard|sign|advert|ad|banner|display"
NOT_PICTURES = "door|window|mirror|curtain|radiator|cabinet|cupboard|shelf|pilaster|trim"
MOST_TRIANGLES = 2000  # of one picture with its frame
SIDES_M = (0.2, 20.0)
LONGEST_ASPECT = 8.0  # longer things are rails and trim
DEEPEST_M, DEEPEST_SHARE = 0.15, 0.1  # whichever is more; the share is of its width
LEAST_RISE_M = 0.3  # from the floor: what stands on it is a door or furniture
PROUD_M = 0.003  # the least that an unnamed picture stands out from its wall
PARALLEL_COS = 0.95
SAME_PICTURE_M = 0.25  # a frame and its canvas have their middles within one cell of this size


@dataclass(frozen=True, eq=False)
class Pictures:
    """One row for each face that shows; a hanging sign has two."""

    center: Floats  # (n, 3)
    normal: Floats  # (n, 3)
    size: Floats  # (n, 2) width and height
    part: Ints  # of the level

    def __len__(self) -> int:
        return len(self.part)

    def take(self, which: Ints | Bools) -> "Pictures":
        """Some of the rows."""
        return Pictures(self.center[which], self.normal[which], self.size[which], self.part[which])


def find_pictures(level: Level, solid: Rays) -> Pictures:
    """Flat, upright objects that are named as pictures, or that hang on a wall as pictures do."""
    small = np.bincount(level.part)[level.part] <= MOST_TRIANGLES
    usable = small & ~level.glass & ~level.named(NOT_PICTURES)
    usable[usable] = np.isfinite(level.vertices[level.triangles[usable]]).all(axis=(1, 2))
    slabs = _slabs(level, np.flatnonzero(usable))
    named = np.zeros(len(level.part_names), bool)
    named[level.part[level.named(NAMES)]] = True
    in_the_open = ~solid.blocked(slabs.center + 0.002 * slabs.normal, 0.3 * slabs.normal)
    found = slabs.take(in_the_open & (named[slabs.part] | _hangs_on_a_wall(slabs, solid)))
    cells = np.column_stack([found.center / SAME_PICTURE_M, found.normal]).round()
    same = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
    return found.take(best_of_each(same, -found.size.prod(axis=1)))


def covers(center: Floats, normal: Floats, pictures: Pictures) -> Bools:
    """Whether panels lie over pictures, pair by pair, as a new board does over an old one."""
    apart = center - pictures.center
    offsets = np.stack([dot(apart, rightward(pictures.normal)), apart[..., 2]], axis=-1)
    on_it = np.abs(dot(apart, pictures.normal)) < DEEPEST_M
    on_it &= dot(normal, pictures.normal) > PARALLEL_COS
    return on_it & (np.abs(offsets) < pictures.size / 2).all(axis=-1)


def _slabs(level: Level, triangles: Ints) -> Pictures:
    """Both large faces of each part that is thin, upright and of a picture's size."""
    parts, part = np.unique(level.part[triangles], return_inverse=True)
    corners = level.vertices[level.triangles[triangles]]
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, :2] @ (1, 1j)
    # Doubling the angles makes opposite faces agree.
    doubled = facing**2 / np.maximum(np.abs(facing), 1e-30)
    turn = np.angle(np.bincount(part, doubled.real) + 1j * np.bincount(part, doubled.imag)) / 2
    normal = np.stack([np.cos(turn), np.sin(turn), 0 * turn], axis=1)
    axes = rightward(normal), np.broadcast_to(UP, normal.shape), normal
    ranges = [
        range_of_each(part.repeat(3), dot(corners, axis[part, None]).ravel()) for axis in axes
    ]
    low, high = np.transpose(ranges, (1, 2, 0))
    size, depth = (high - low)[:, :2], (high - low)[:, 2]
    middle = np.sum(
        [axis * along[:, None] for axis, along in zip(axes, (low + high).T / 2, strict=True)],
        axis=0,
    )
    flat = depth <= np.maximum(DEEPEST_M, DEEPEST_SHARE * size[:, 0])
    flat &= (size >= SIDES_M[0]).all(axis=1) & (size <= SIDES_M[1]).all(axis=1)
    row = np.flatnonzero(flat & (size.max(axis=1) <= LONGEST_ASPECT * size.min(axis=1))).repeat(2)
    outward = normal[row] * np.resize([1.0, -1.0], len(row))[:, None]
    return Pictures(middle[row] + outward * depth[row, None] / 2, outward, size[row], parts[row])


def _hangs_on_a_wall(slabs: Pictures, solid: Rays) -> Bools:
    """Whether each has wall a little way back all round it, and is well off the floor."""
    front, half = slabs.center + 0.01 * slabs.normal, slabs.size / 2 + 0.03
    right, up = rightward(slabs.normal) * half[:, :1], UP * half[:, 1:]
    back = solid.first(front + np.stack([right, -right, up, -up]), -slabs.normal).distance - 0.01
    raised = solid.first(front + 0.05 * slabs.normal, -UP).distance > half[:, 1] + LEAST_RISE_M
    return ((back > PROUD_M) & (back < 2 * DEEPEST_M)).all(axis=0) & raised
