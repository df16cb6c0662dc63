"""The boards that a designer's meshes show: one mesh may hold several, and several may make one.

Meshes are taken apart into their loose parts, and the parts that make one picture are joined again.
The limits are ordinary sizes of frames and signs.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaze_core.arrays import Bools, Floats, length
from gaze_core.errors import BadInput
from gaze_core.level.level import Rectangle

from ..data.loose_parts import WELD_M, loose_part_of
from ..data.rectangles import as_point, axes_of, is_upright, main_normal

MOST_PARTS = 20_000  # of one mesh
TOUCHING_M = 0.01
LAYER_GAP_M = 0.05  # between a frame, its canvas and its glass
SLAT_GAP_M = 0.1  # between the slats or letters of one mesh
DEEPEST_FRAME_M = 0.3
WIDEST_TRIM_M = 0.15
TRIM_ASPECT = 4  # a frame's bar is at least so many times as long as it is wide
LONGEST_TRIM = 1.5  # of the picture's longer side; a rail runs on
LEAST_CANVAS = 1 / 6  # of its frame's area: less is a picture that hangs on a board
NESTED = 0.9  # of the smaller face, covered by the larger
SAME_SIZE = 0.98  # the smaller area over the larger
PARALLEL = 0.95  # the cosine of 18 degrees
OPEN = 0.1  # the share of a surface that no opposite face makes up for

Blocked = Callable[[Floats, Floats], Bools]  # whether the level lies along spans from origins


@dataclass(frozen=True, eq=False)
class Board:
    """A loose part of a mesh, or several that make one picture. Lengths are metres."""

    objects: frozenset[str]
    points: Floats  # (n, 3)
    axes: Floats  # (3, 3) right, up and normal
    front: Floats  # (3,) the sum of its open faces' areas; zero for a solid

    @property
    def upright(self) -> bool:
        """Whether it stands as a panel does."""
        return is_upright(self.axes[2])

    @property
    def size(self) -> Floats:
        """Width, height and depth."""
        return np.ptp(self.points @ self.axes.T, axis=0)

    def bounds(self, axes: Floats) -> Floats:
        """(2, 3) its least and greatest corner along `axes`."""
        local = self.points @ axes.T
        return np.array([local.min(axis=0), local.max(axis=0)])

    def middle(self, name: str) -> Rectangle:
        """The rectangle midway through it, since either side may face the room."""
        normal = self.axes[2] * (np.sign(self.front @ self.axes[2]) or 1)
        center = self.bounds(self.axes).mean(axis=0) @ self.axes
        return Rectangle(name, as_point(center), as_point(normal), *self.size[:2].tolist())


def loose_parts(name: str, corners: Floats) -> Iterator[Board]:
    """Those of an object's (t, 3, 3) triangles that have an area."""
    part = loose_part_of(corners)
    if part.max() >= MOST_PARTS:
        raise BadInput(f"{name} has over {MOST_PARTS:,} loose parts: separate its pictures.")
    order = np.argsort(part, kind="stable")
    for triangles in np.split(corners[order], np.flatnonzero(np.diff(part[order])) + 1):
        if (normal := main_normal(triangles)).any():
            areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
            is_open = length(areas.sum(axis=0)) > OPEN * length(areas).sum()
            front = areas.sum(axis=0) * is_open
            yield Board(frozenset([name]), triangles.reshape(-1, 3), axes_of(normal), front)


def joined(parts: Sequence[Board], blocked: Blocked) -> list[Board]:
    """Each part joins the largest upright board that it belongs to, until none does."""
    boards: list[Board] = []
    boxes = np.empty((len(parts), 2, 3))
    for part in sorted(parts, key=lambda part: (not part.upright, -part.size[:2].prod())):
        box, others = part.bounds(np.eye(3)), boxes[: len(boards)]
        gaps = np.maximum(box[0] - others[:, 1], others[:, 0] - box[1]).max(axis=1)
        near = np.flatnonzero(gaps <= 2 * SLAT_GAP_M)  # twice, for boards that stand diagonally
        at = next((n for n in near if _belongs(part, boards[n], blocked)), len(boards))
        boards[at : at + 1] = [_with(boards[at], part) if at < len(boards) else part]
        boxes[at] = boards[at].bounds(np.eye(3))
    return boards if len(boards) == len(parts) else joined(boards, blocked)


def _with(board: Board, part: Board) -> Board:
    """It keeps only the corners of its box, so that a frame of many parts stays quick to join."""
    both = replace(board, points=np.concatenate([board.points, part.points]))
    corners = np.stack(np.meshgrid(*both.bounds(board.axes).T), axis=-1).reshape(-1, 3)
    objects, front = board.objects | part.objects, board.front + part.front
    return Board(objects, corners @ board.axes, board.axes, front)


def _belongs(part: Board, board: Board, blocked: Blocked) -> bool:
    own, theirs = part.bounds(board.axes), board.bounds(board.axes)
    low, high = np.maximum(own[0], theirs[0]), np.minimum(own[1], theirs[1])
    gap, size = low - high, own[1] - own[0]  # a gap below zero is an overlap
    aslant = abs(part.axes[2] @ board.axes[2]) < PARALLEL and size[2] > DEEPEST_FRAME_M
    if not board.upright or aslant or gap[2] > LAYER_GAP_M or gap[:2].max() > SLAT_GAP_M:
        return False
    one_mesh, solids = part.objects & board.objects, not (part.front.any() or board.front.any())
    frames = _is_trim(size, board.size, gap) or _is_nested(size, board.size, gap, solids)
    if not (one_mesh or frames):
        return False
    between, normal = (low + high) / 2 @ board.axes, board.axes[2]
    across = normal * (gap[2] + 2 * WELD_M)
    if gap[2] > -WELD_M and blocked(between - across / 2, across):  # each has its side of a wall
        return False
    if part.front @ board.front >= 0:
        return True
    # Faces that look opposite ways are a picture and its back on a wall, and else a two-sided sign.
    reach = normal * (DEEPEST_FRAME_M + board.size[2])
    return bool(blocked(between - reach, 2 * reach))


def _is_trim(size: Floats, picture: Floats, gap: Floats) -> bool:
    short, long = sorted(size[:2])
    is_bar = short <= min(WIDEST_TRIM_M, long / TRIM_ASPECT)
    return is_bar and gap.max() <= TOUCHING_M and long <= LONGEST_TRIM * picture[:2].max()


def _is_nested(size: Floats, other: Floats, gap: Floats, solids: bool) -> bool:
    """Two solids of one size are two boards, back to back."""
    smaller, larger = sorted([size[:2].prod(), other[:2].prod()])
    covered = np.maximum(-gap[:2], 0).prod() >= NESTED * smaller
    back_to_back = solids and smaller > SAME_SIZE * larger
    return covered and smaller >= LEAST_CANVAS * larger and not back_to_back
