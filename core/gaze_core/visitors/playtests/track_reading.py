"""Read one file of recorded positions, with the gaze or the head's rotation where it has them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from ...arrays import Floats, Ints, length, unit
from ...axes import AXES, Axes
from ...errors import BadInput
from ...progress import Progress, Work
from ...tables.table import METRES, SECONDS, Table
from .logs import TRACK, WHO, read_log, visits_of_rows
from .track_settings import TrackSettings

SLOWEST_STEP_S = 5.0  # times with no unit that step by more than this could as well be milliseconds


@dataclass(frozen=True, eq=False)
class Recording:
    """Samples by visit and time, in the file's own axes and unit of length."""

    name: str
    visit: Ints  # (n,) numbered from 0
    time_s: Floats  # (n,)
    position: Floats  # (n, 3), or (n, 2) on a plan
    unit: str  # a key of METRES, or "level"
    gaze: Floats | None  # (n, 3); NaN or zero where the tracker lost the eyes
    gaze_is_point: bool  # what is looked at, not a direction


def read_recording(path: Path, settings: TrackSettings) -> Work[Recording]:
    table = yield from read_log(path, TRACK, ["time", "x"], settings.columns)
    axes = AXES[settings.axes]
    names = [name for name in "xyz" if table.has(name)]
    if len(names) < 2:
        raise BadInput(f"{table.name} has no y or z column: head them 'y' and 'z', or map the columns.")
    length_unit = _length_unit(table, settings)
    position = yield from _vectors(table, names, length_unit)
    gaze, gaze_is_point = yield from _gaze(table, axes, length_unit)
    visit, time_s = visits_of_rows(table), _times(table, settings.time_unit)
    yield Progress(f"Reading {table.name}", 1.0)
    order = np.lexsort((time_s, visit))
    order = order[np.isfinite(position[order]).all(axis=1)]
    if len(order) < 2:
        raise BadInput(f"{table.name} has fewer than two positions: give a longer track.")
    visit = np.unique(visit[order], return_inverse=True)[1]
    gaze = None if gaze is None else gaze[order]
    recording = Recording(table.name, visit, time_s[order], position[order], length_unit, gaze, gaze_is_point)
    _check_clock(table, recording, time_s, settings.time_unit)
    return recording


def _length_unit(table: Table, settings: TrackSettings) -> str:
    if settings.length_unit != "auto":
        return settings.length_unit
    return table.unit("x") if table.unit("x") in METRES else AXES[settings.axes].unit


def _vectors(table: Table, columns: list[str], length_unit: str = "") -> Work[Floats]:
    units = {name: worth / METRES[length_unit] for name, worth in METRES.items()} if length_unit in METRES else None
    vectors = np.empty((len(table), len(columns)))
    for axis, column in enumerate(columns):
        yield Progress(f"Reading {table.name}", 1.0)
        vectors[:, axis] = table.numbers(column, blank=np.nan, units=units, unit=length_unit)
    return vectors


def _times(table: Table, time_unit: str) -> Floats:
    return table.numbers("time", units=SECONDS, unit=time_unit if time_unit != "auto" else table.unit("time") or "s")


def _check_clock(table: Table, recording: Recording, as_written: Floats, time_unit: str) -> None:
    """Refuse clocks that would silently give wrong dwell: several visits taken for one, or a unit guessed wrong."""
    if not any(map(table.has, WHO)):
        for row in np.flatnonzero(np.diff(as_written) < -1.0)[:1]:
            raise table.fault(row + 1, "the time starts again: add a visitor column, or give a file for each visit")
    steps = np.diff(recording.time_s)[np.diff(recording.visit) == 0]
    if np.count_nonzero(steps) <= 0.5 * len(steps):
        raise BadInput(f"Most rows of {table.name} repeat a time: add a visitor column, or record finer times.")
    step = float(np.median(steps[steps > 0]))
    if time_unit == "auto" and not table.unit("time") and step > SLOWEST_STEP_S:
        raise BadInput(
            f"The times in {table.name} step by {step:g} and have no unit: set the time unit (s, ms, us, ns)."
        )


def _gaze(table: Table, axes: Axes, length_unit: str) -> Work[tuple[Floats | None, bool]]:
    columns = [f"gaze_{axis}" for axis in "xyz"]
    if not all(map(table.has, columns)):
        return (yield from _facing(table, axes)), False
    gaze = yield from _vectors(table, columns, length_unit)
    sizes = length(gaze)
    all_unit = np.count_nonzero(abs(sizes - 1) < 0.05) >= 0.95 * np.count_nonzero(sizes > 0)
    return gaze, not (all_unit or re.search("(?i)dir|forward", table.header("gaze_x")))


def _facing(table: Table, axes: Axes) -> Work[Floats | None]:
    """Where the head points, from a quaternion, from Euler angles, or from yaw and pitch."""
    euler = [f"rot_{axis}" for axis in "xyz"]
    if all(map(table.has, [*euler, "rot_w"])):
        quaternions = unit((yield from _vectors(table, [*euler, "rot_w"])))
        known = length(quaternions) > 0.5
        turns = Rotation.from_quat(np.where(known[:, None], quaternions, 1.0))
        return np.where(known[:, None], turns.apply(axes.forward), np.nan)
    if not all(map(table.has, euler)):
        if not table.has("yaw") or axes.forward[axes.up]:  # Blender has no agreed zero of yaw
            return None
        euler = ["yaw" if axis == axes.up else "roll" if axes.forward[axis] else "pitch" for axis in range(3)]
    angles = np.zeros((len(table), 3))
    given = [axis for axis in range(3) if table.has(euler[axis])]
    angles[:, given] = yield from _vectors(table, [euler[axis] for axis in given])
    stated = table.unit(euler[given[0]])
    degrees = stated == "deg" if stated in ("deg", "rad") else axes.degrees or (abs(angles) > 4 * np.pi).any()
    return _turned(axes, (np.radians(angles) if degrees else angles) * axes.euler_signs)


def _turned(axes: Axes, radians: Floats) -> Floats:
    """The forward direction after turns about the fixed axes. This is many times quicker than through quaternions."""
    direction = np.tile(np.array(axes.forward, float), (len(radians), 1))
    for axis in map("xyz".index, axes.euler_order):
        first, second = direction[:, (axis + 1) % 3], direction[:, (axis + 2) % 3]
        cos, sin = np.cos(radians[:, axis]), np.sin(radians[:, axis])
        first[:], second[:] = cos * first - sin * second, sin * first + cos * second
    return direction
