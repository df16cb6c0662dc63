"""The level's own direction signs: where their faces are, and what they say."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import bpy
import numpy as np

from gaze_core.arrays import Floats, unit
from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel, Level
from gaze_core.level.rays import Rays
from gaze_core.signage import SignLine
from gaze_core.wayfinding.errands import stands_for

from ..data.meshes import Shape, in_metres, transformed
from ..data.rectangles import as_point, axes_of, is_upright, main_normal
from ..data.roles import ROLE
from ..data.sign_lines import POINTS, TO, lines_given, lines_of

BOARD_SHARE = 0.25  # of the largest triangle; smaller ones are letters, rods and trim
ONE_SIDED = 0.5  # the share of a board's area that no opposite face makes up for
WALL_WITHIN_M = 0.5  # nobody stands in less room than this to read a sign
BELOW_M, CLEAR_OF_M = 0.05, 0.0005


@dataclass
class OwnSign:
    """One that renders, as captured. Nothing here points into Blender."""

    lines: tuple[SignLine, ...]
    by_name: bool  # nothing but its name says that it is one
    forward: Floats  # its own -Y in the world
    corners: list[Floats] = field(default_factory=list)  # each (t, 3, 3), in metres

    @classmethod
    def of(cls, obj: bpy.types.Object, matrix: Floats) -> "OwnSign":
        """What an object with the role says. One that says nothing is refused."""
        if not (lines := lines_given(obj)):
            raise BadInput(
                f"The sign {obj.name} names no destination: "
                f"give it {TO} and {POINTS}, or take its role away."
            )
        return cls(lines, not (lines_of(obj) or obj.get(ROLE)), -unit(np.array(matrix)[:3, 1]))

    def add(self, shape: Shape, matrix: Floats, scale: float) -> None:
        """Take in one of its meshes."""
        corners = transformed(shape.vertices, in_metres(matrix, scale))[shape.triangles]
        corners = corners[np.isfinite(corners).all(axis=(1, 2))]
        self.corners.append(corners[:, ::-1] if np.linalg.det(matrix) < 0 else corners)


def signs_in(level: Level, captured: dict[str, OwnSign]) -> tuple[HungPanel, ...]:
    """A name alone makes no sign of "Sign Post Left": its destination must be in the level."""
    if not captured:
        return ()
    names = [*(place.name for place in level.places), *dict(level.markers), *level.part_names]
    found = list(_readable(captured, names))
    rays = Rays.solid_and_sight(level)[0] if found else None
    return tuple(_panel(*each, rays) for each in found if rays)


def _readable(
    captured: dict[str, OwnSign], names: list[str]
) -> Iterator[tuple[str, OwnSign, Floats]]:
    is_there = cache(lambda to: any(stands_for(to, name) for name in names))
    for name, sign in sorted(captured.items()):
        if sign.by_name and not is_there(sign.lines[0].to):
            continue
        normal = main_normal(np.concatenate(sign.corners))
        if normal.any() and is_upright(normal):
            yield name, sign, normal
        elif not sign.by_name:
            raise BadInput(f"The sign {name} has no upright face: turn it, or take its role away.")


def _panel(name: str, sign: OwnSign, normal: Floats, rays: Rays) -> HungPanel:
    corners = np.concatenate(sign.corners)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) @ normal
    board = abs(areas) >= BOARD_SHARE * abs(areas).max()
    one_sided = abs(areas[board].sum()) > ONE_SIDED * abs(areas[board]).sum()
    front = areas[board].sum() if one_sided else sign.forward @ normal
    axes = axes_of(normal if front >= 0 else -normal)
    local = corners[board].reshape(-1, 3) @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    depths = corners @ axes[2]
    faces = np.array([[*(low + high)[:2] / 2, depth] for depth in (depths.max(), depths.min())])
    faces, ways = faces @ axes, np.array([axes[2], -axes[2]])
    width, height, _ = (high - low).tolist()
    side = int(_is_back_to_front(faces - axes[1] * (height / 2 + BELOW_M), ways, rays))
    return HungPanel(
        name, as_point(faces[side]), as_point(ways[side]), width, height, lines=sign.lines
    )


def _is_back_to_front(faces: Floats, ways: Floats, rays: Rays) -> bool:
    """Whether a wall is at its front and none at its back. `faces` are points just below the two.

    A thin wall that it is sunk into lies before neither face, so its middle is tried too.
    """
    for origins in (faces + ways * CLEAR_OF_M, faces.mean(axis=0) + ways * CLEAR_OF_M):
        front, back = rays.blocked(origins, ways * WALL_WITHIN_M).tolist()
        if front != back:
            return bool(front)
    return False
