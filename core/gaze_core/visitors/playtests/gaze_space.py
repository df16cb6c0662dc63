"""Tell gaze that is relative to the head, as headsets give it, from gaze in the world's axes."""

import re
from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Floats, Ints, dot, length, unit
from ...axes import Axes
from ...errors import BadInput
from .head_pose import camera_up

# In a VR museum (EDVAM) eyes were a median of 8.5 degrees off the head, and 23 at the 90th centile.
USUAL_DEG = 35.0
FURTHEST_DEG = 60.0  # eyes turn no further in the head
CLEARLY = 1.5  # times nearer to the head's direction, or steadier, for one reading to win
ALIKE_DEG = 1.0  # about an eye tracker's accuracy
FIXATION_S = 0.1  # the shortest, over which gaze stays within ALIKE_DEG while the head moves
FEWEST_STEADY = 10  # samples; fewer could be chance
LONGEST_RETREAT_M = 5.0  # nobody walks further backwards


def in_world(
    name: str,
    header: str,
    gaze: Floats,
    turn: Callable[[Floats], Floats],
    axes: Axes,
    time_s: Floats,
) -> Floats:
    """World directions, however the gaze was written. `turn` applies the head's rotation."""
    gaze, forward = unit(gaze), np.array(axes.forward, float)
    facing = turn(forward)
    known = (length(gaze) > 0.5) & (length(facing) > 0.5)
    if re.search("(?i)world", header) or not known.any():
        return gaze

    def apart(first: Floats, second: Floats) -> float:
        return float(_degrees(first, second)[known].mean())

    clock = np.cumsum(abs(np.diff(time_s, prepend=time_s[0])))  # runs on from visit to visit
    later = np.searchsorted(clock, clock + FIXATION_S).clip(max=len(gaze) - 1)
    head_moves = known & (_degrees(facing, facing[later]) > ALIKE_DEG)

    def steadier(first: Floats, second: Floats) -> bool:
        """Eyes hold on to a thing while the head moves, so the right reading stands still more."""
        still = [head_moves & (_degrees(it, it[later]) < ALIKE_DEG) for it in (first, second)]
        return bool(still[0].sum() > CLEARLY * still[1].sum() + FEWEST_STEADY)

    local = _in_camera_axes(gaze, axes, known) if head_moves.any() else gaze
    side = np.cross(camera_up(axes), forward)
    relative, mirrored = turn(local), turn(local - 2 * dot(local, side)[:, None] * side)
    # Vive's SRanipal has x to the left, unless the logger turns it.
    if steadier(mirrored, relative):
        relative = mirrored
    off_relative, off_world = apart(relative, facing), apart(gaze, facing)
    if re.search("(?i)local|relative", header):
        return relative
    if off_relative > min(FURTHEST_DEG, CLEARLY * off_world) or apart(relative, gaze) < ALIKE_DEG:
        return gaze
    if off_world > CLEARLY * off_relative or steadier(relative, gaze):
        return relative
    if steadier(gaze, relative):
        return gaze
    raise BadInput(
        f"The head in {name} turns too little to tell whether '{header}' is relative to it: "
        "head the gaze columns 'local gaze' or 'world gaze', with their x, y and z.",
    )


def check_has_head(
    name: str,
    header: str,
    gaze: Floats,
    metres: Floats,
    visit: Ints,
    axes: Axes,
) -> None:
    """Refuse gaze that is relative to a head whose rotation the log lacks."""
    forward = np.array(axes.forward, float)
    off = _degrees(unit(gaze), forward)[length(gaze) > 0]
    ahead = metres @ forward
    ahead += visit * np.ptp(ahead)  # so that no visit starts behind an earlier one
    retreats = (np.maximum.accumulate(ahead) - ahead).max() > LONGEST_RETREAT_M
    stays_ahead = retreats and len(off) and off.mean() < USUAL_DEG
    if (stays_ahead and "world" not in header.lower()) or re.search("(?i)local|relative", header):
        raise BadInput(
            f"'{header}' in {name} is relative to the head, whose rotation is missing: "
            "add or map its columns, or head the gaze 'world gaze' if it is in the world's axes.",
        )


def _in_camera_axes(gaze: Floats, axes: Axes, known: Bools) -> Floats:
    """Headsets keep x right and y up in any engine: Varjo looks along z, and OpenXR against it."""
    depth = gaze[known, 2].mean()
    if abs(depth) < np.cos(np.radians(FURTHEST_DEG)):
        return gaze
    forward, up = np.array(axes.forward, float), camera_up(axes)
    right = np.cross(forward, up) * np.linalg.det(axes.to_blender)
    return gaze @ np.array([right, up, forward * np.sign(depth)])


def _degrees(first: Floats, second: Floats) -> Floats:
    return np.degrees(np.arccos(dot(first, second).clip(-1, 1)))
