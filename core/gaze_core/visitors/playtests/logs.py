"""What all playtest logs share: their files, their headers, and which visit a row belongs to."""

import glob
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from ...arrays import Ints
from ...errors import BadInput
from ...progress import Work
from ...tables.header import Columns, label_key, name_key
from ...tables.table import Table, find_columns, reading_table
from .track_settings import TrackSettings

MOST_FILES = 10_000


def _vector(name: str, *stems: str, axes: str = "xyz") -> dict[str, tuple[str, ...]]:
    return {f"{name}{axis}": tuple(f"{stem} {axis}" for stem in stems) for axis in axes}


_PEOPLE = ("visitor", "participant", "player", "subject", "user", "wearer")
WHO: Columns = {
    "visitor": (*(f"{person} {label}" for person in _PEOPLE for label in ("id", "", "name")), "ppid"),
    "recording": ("recording id", "recording name", "session id", "session", "session num", "visit"),
}
DWELL: Columns = {
    "panel": ("aoi label", "aoi", "aoi name", "panel id", "painting", "artwork", "work", "ad", "object", "target"),
    "dwell": (
        *("dwell time", "total fixation duration", "total duration of fixations", "gaze event duration"),
        *("fixation duration", "gaze duration", "gaze", "duration", "seconds", "milliseconds", "ms"),
    ),
    "event": ("eye movement type index", "fixation id", "fixation index"),
    "event_type": ("eye movement type",),
    "aoi hit*": (),
}
TRACK: Columns = {
    "time": ("timestamp", "t", "elapsed", "elapsed time", "game time", "seconds", "milliseconds"),
    **_vector("", "pos", "position", "location", "loc", "gaze origin", "origin", "eye", "head", "head pos", "camera"),
    **_vector("gaze_", "gaze direction", "gaze dir", "gaze point", "direction", "dir", "hit", "forward", "look"),
    **_vector("rot_", "rotation", "euler", "q", "quat", "quaternion", "head rot", axes="xyzw"),
    "yaw": ("rot yaw", "head yaw"),
    "pitch": ("rot pitch", "head pitch"),
}


def log_files(pattern: str) -> list[Path]:
    """A file, the tables in a folder, or the files that match a pattern such as logs/**/head_*.csv."""
    path = Path(pattern)
    if path.is_dir():
        files = [file for file in path.glob("[!.]*") if file.suffix.lower() in (".csv", ".tsv")]
    elif path.exists():
        files = [path]
    else:
        files = [Path(name) for name in glob.iglob(pattern, recursive=True)]  # noqa: PTH207 (it may be absolute)
    if not files:
        raise BadInput(f"There is no log at {pattern}: give a CSV file, or a folder of them.")
    if len(files) > MOST_FILES:
        raise BadInput(f"{pattern} has over {MOST_FILES:,} files: give fewer.")
    return sorted(files)


def is_track(settings: TrackSettings) -> bool:
    """Whether the logs hold positions over time, and not dwell on named panels."""
    found = log_columns(log_files(settings.file)[0], settings.columns)
    has_dwell = "dwell" in found and not ("x" in found and found["dwell"] == found.get("time"))  # both can be "seconds"
    return not (has_dwell and "panel" in found) if "x" in found else "time" in found and not has_dwell


def log_columns(path: Path, mapping: str) -> dict[str, list[int]]:
    return find_columns(path, _with_mapping({**DWELL, **TRACK}, mapping))


def read_log(path: Path, columns: Columns, required: Collection[str], mapping: str) -> Work[Table]:
    """A log's table. `mapping`, such as "x=HeadX, time=Clock", names headers that replace the usual ones."""
    columns = _with_mapping(columns, mapping)
    table = yield from reading_table(path, columns, required)
    for name, header in _mapped_headers(mapping).items():
        if name in columns and not (table.has(name) and name_key(table.header(name)).startswith(name_key(header))):
            raise BadInput(f"{path.name} has no column '{header}' to use as {name}: correct the column mapping.")
    return table


def visits_of_rows(table: Table) -> Ints:
    """Each row's visit, numbered from 0. A visitor who was recorded twice made two visits."""
    visit = np.zeros(len(table), np.int64)
    for column in filter(table.has, WHO):
        names, codes = table.labels(column)
        if "" in names and len(names) > 1:
            row = int(np.argmax(codes == names.index("")))
            raise table.fault(row, f"{table.header(column)} is empty: fill it in on every row")
        _, same = np.unique([label_key(name) for name in names], return_inverse=True)
        visit = visit * len(names) + same[codes]
    return np.unique(visit, return_inverse=True)[1]


def _with_mapping(columns: Columns, mapping: str) -> Columns:
    mapped = _mapped_headers(mapping)
    return {name: (mapped[name], name) if name in mapped else usual for name, usual in {**WHO, **columns}.items()}


def _mapped_headers(mapping: str) -> dict[str, str]:
    known = [name for name in (*WHO, *DWELL, *TRACK) if "*" not in name]
    headers = {}
    for entry in filter(str.strip, re.split("[,;]", mapping)):
        name, _, header = (part.strip() for part in entry.partition("="))
        if name.lower() not in known or not header:
            raise BadInput(
                f"Cannot map the column '{entry.strip()}': write NAME=HEADER, with one of {', '.join(known)}."
            )
        headers[name.lower()] = header
    return headers
