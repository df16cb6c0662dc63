"""Read one file of recorded positions, with the gaze or the head's rotation where it has them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Floats, Ints, length
from ...axes import AXES
from ...brief.tracks import TrackSettings
from ...errors import BadInput
from ...progress import Work
from ...tables.header import name_key
from ...tables.table import METRES, Table
from .gaze_space import check_has_head, in_world
from .head_pose import head_pose
from .logs import TRACK, read_log, vector_of, visits_of_rows
from .track_clock import seconds_of_rows
from .validity import valid_samples


@dataclass(frozen=True, eq=False)
class Recording:
    """Samples by visit and time, in the file's own axes and unit of length."""

    name: str
    visit: Ints  # (n,) numbered from 0
    time_s: Floats  # (n,)
    position: Floats  # (n, 3), or (n, 2) on a plan
    unit: str  # a key of METRES, or "level"
    gaze: Floats | None  # (n, 3) in the world; NaN or zero where the tracker lost the eyes
    gaze_is_point: bool  # what is looked at, not a direction


def read_recording(path: Path, settings: TrackSettings) -> Work[Recording]:
    """The samples that have a position."""
    table = yield from read_log(path, TRACK, ["time", "x"], settings.columns)
    axes, length_unit = AXES[settings.axes], _length_unit(table, settings)
    parts = yield from vector_of(table, "", length_unit)
    if len(parts.keys() & set("xyz")) < 2:
        raise BadInput(f"{table.name} has no y or z column: head them 'y' and 'z', or map them.")
    position = np.column_stack([parts.pop(axis) for axis in "xyz" if axis in parts])
    if np.isfinite(position).all(axis=1).sum() < 2:
        raise BadInput(f"{table.name} has fewer than two positions: give a longer track.")
    visit, metres = visits_of_rows(table), METRES.get(length_unit, 1.0)
    time_s, order = seconds_of_rows(table, visit, position * metres, settings.time_unit)
    visit = np.unique(visit[order], return_inverse=True)[1]
    time_s, position = time_s[order], position[order]
    gaze, header = yield from _eye_gaze(table, length_unit)
    head = yield from head_pose(table, axes)
    is_point = False
    if gaze is not None:
        sizes = length(gaze := gaze[order])
        # Unity prints a vector to one decimal, which changes its length by up to 0.09.
        all_unit = np.count_nonzero(abs(sizes - 1) < 0.1) >= 0.95 * np.count_nonzero(sizes > 0)
        is_point = not (all_unit or re.search("(?i)dir|forward|local|relative", header))
        if not is_point and head:
            gaze = in_world(table.name, header, gaze, lambda it: head(it, order), axes, time_s)
        elif not is_point and position.shape[1] == 3:
            check_has_head(table.name, header, gaze, position * metres, visit, axes)
    elif head:
        gaze = head(np.array(axes.forward), order) * valid_samples(table)[order, None]
    return Recording(table.name, visit, time_s, position, length_unit, gaze, is_point)


def _length_unit(table: Table, settings: TrackSettings) -> str:
    if settings.length_unit != "auto":
        return settings.length_unit
    return table.unit("x") if table.unit("x") in METRES else AXES[settings.axes].unit


def _eye_gaze(table: Table, length_unit: str) -> Work[tuple[Floats | None, str]]:
    """The gaze as written, or else the mean of the eyes that were tracked; and its header."""
    found = {}
    for name in ("gaze", "left_gaze", "right_gaze"):
        parts = yield from vector_of(table, f"{name}_", length_unit)
        if parts.keys() == set("xyz"):
            found[name] = np.column_stack([parts[axis] for axis in "xyz"])
            found[name][~valid_samples(table, name)] = np.nan
            if name == "gaze" and name_key(table.header("gaze_x")) not in ("forward", "forwardx"):
                break
    # "forward" is the head's if the eyes have columns of their own.
    if len(found) > 1:
        found.pop("gaze", None)
    if not found:
        return None, ""
    # A lost eye adds nothing, and a gaze of zero is no gaze.
    eyes = np.array(list(found.values()))
    tracked = length(eyes)[..., None] > 0
    gaze = eyes.sum(axis=0, where=tracked) / tracked.sum(axis=0).clip(1)
    return gaze, table.header(f"{next(iter(found))}_x")
