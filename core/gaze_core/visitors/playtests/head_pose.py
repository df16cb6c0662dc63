"""The head's rotation in a log: a quaternion, Euler angles, yaw and pitch, or the way it faces."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...arrays import Floats, Ints, length, unit
from ...axes import Axes
from ...progress import Work
from ...tables.table import Table
from .logs import vector_of

# Turns a vector of the head, or one for each of the given rows, into the world.
Turn = Callable[[Floats, Ints], Floats]


def head_pose(table: Table, axes: Axes) -> Work[Turn | None]:
    """None if the log does not say. Turned vectors are NaN on rows that have no rotation."""
    parts = yield from vector_of(table, "rot_")
    if parts.keys() == set("xyzw"):
        quaternions = unit(np.column_stack([parts[axis] for axis in "xyzw"]))
        return partial(
            _by_quaternion,
            np.where(length(quaternions)[:, None] > 0.5, quaternions, np.nan),
        )
    order, column = list("xyz"), "rot_x"
    if parts.keys() not in (set("xyz"), set("pyr")):
        named = filter(table.has, ("yaw", "pitch", "roll"))
        parts, column = {name[0]: table.numbers(name, np.nan) for name in named}, "yaw"
    if "x" not in parts:
        if "y" not in parts or axes.forward[axes.up]:  # Blender has no agreed zero of yaw
            return (yield from _facing(table, axes))
        order = ["y" if at == axes.up else "r" if axes.forward[at] else "p" for at in range(3)]
    angles = np.column_stack([parts.get(name, np.zeros(len(table))) for name in order])
    usually = axes.degrees or (abs(angles) > 4 * np.pi).any()
    degrees = {"deg": True, "rad": False}.get(table.unit(column), usually)
    return partial(_by_angles, axes, (np.radians(angles) if degrees else angles) * axes.euler_signs)


def _facing(table: Table, axes: Axes) -> Work[Turn | None]:
    """From the head's forward direction, taking the head to be upright."""
    parts = yield from vector_of(table, "facing_")
    if parts.keys() != set("xyz"):
        return None
    ahead = unit(np.column_stack([parts[axis] for axis in "xyz"]))
    side = unit(np.cross(np.eye(3)[axes.up], ahead))
    up, forward = camera_up(axes), np.array(axes.forward)
    world = np.stack([side, np.cross(ahead, side), ahead], axis=-1)
    matrices = world @ np.array([np.cross(up, forward), up, forward])
    return lambda local, rows: (matrices[rows] @ local[..., None])[..., 0]


def camera_up(axes: Axes) -> Floats:
    """The top of a camera with no rotation. Blender's looks straight down."""
    return np.eye(3)[1 if axes.forward[axes.up] else axes.up]


def _by_quaternion(quaternions: Floats, local: Floats, rows: Ints) -> Floats:
    axis, scalar = quaternions[rows, :3], quaternions[rows, 3:]
    return local + 2 * np.cross(axis, np.cross(axis, local) + scalar * local)


def _by_angles(axes: Axes, radians: Floats, local: Floats, rows: Ints) -> Floats:
    """Turns about the fixed axes. This is many times quicker than through quaternions."""
    radians = radians[rows]
    direction = local + np.zeros_like(radians)
    for axis in map("xyz".index, axes.euler_order):
        first, second = direction[:, (axis + 1) % 3], direction[:, (axis + 2) % 3]
        cos, sin = np.cos(radians[:, axis]), np.sin(radians[:, axis])
        first[:], second[:] = cos * first - sin * second, sin * first + cos * second
    return direction
