"""What all playtest logs share: their files, their headers, and which visit a row belongs to."""

import glob
import re
from collections.abc import Collection
from itertools import product
from pathlib import Path

import numpy as np

from ...arrays import Floats, Ints
from ...brief.tracks import TrackSettings
from ...errors import BadInput
from ...progress import Progress, Work
from ...tables import tobii
from ...tables.header import Columns, label_key, name_key, split_mapping
from ...tables.table import METRES, Table, find_columns, reading_table
from ...tables.vectors import is_vector, vector_parts

MOST_FILES = 10_000
# What a spreadsheet leaves of a long number, such as a Steam ID: many people then share it.
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")


def _joined(*choices: str) -> tuple[str, ...]:
    """Each way to take one word from every list. Words are divided by |, and may be empty."""
    return tuple(map(" ".join, product(*(choice.split("|") for choice in choices))))


def _vector(name: str, *stems: str, axes: str = "xyz") -> dict[str, tuple[str, ...]]:
    """A column for each part of a vector. That of x may also hold all of them in one cell."""
    parts = {f"{name}{axis}": tuple(f"{stem} {axis}" for stem in stems) for axis in axes}
    return parts | {f"{name}x": (*parts[f"{name}x"], *stems)}


def _eye(side: str, marks: str) -> Columns:
    """The gaze and the validity flag of one eye."""
    gaze = "|".join((*_joined("gaze|eye gaze", f"{_RAY}|"), *_joined("eye", _RAY)))
    return {
        **_vector(f"{side}_gaze_", *_joined(marks, gaze), *_joined(gaze, marks)),
        f"{side}_valid": (*_joined(marks, "|eye|gaze", _FLAG), *_joined("|eye|gaze", _FLAG, marks)),
    }


_HEAD = "head|hmd|headset|helmet|camera|cam"
_BODY = f"|world|{_HEAD}|player|pawn|actor"
_PLACE = "pos|position|location|loc"
_TURN = "rot|rotation|euler|q|quat|quaternion|orientation"
_FLAG = "valid|is valid|validity|status|tracked|valid mask"
_SPACE = "|world|local|relative"
_RAY = "direction|dir|direct|direction normalized|forward|vector|ray"
_PEOPLE = ("visitor", "participant", "player", "subject", "user", "wearer")
WHO: Columns = {
    "visitor": (
        *(f"{person} {label}" for person in _PEOPLE for label in ("id", "", "name")),
        "ppid",
    ),
    "recording": (
        "recording id",
        "recording name",
        "session id",
        "session",
        "session num",
        "visit",
    ),
}
DWELL: Columns = {
    "panel": (
        "aoi label",
        "aoi",
        "aoi name",
        "panel id",
        "painting",
        "artwork",
        "work",
        "ad",
        "object",
        "target",
    ),
    "dwell": (
        *("dwell time", "total fixation duration", "total duration of fixations"),
        *tobii.DURATION_HEADERS,
        *(
            "fixation duration",
            "gaze duration",
            "gaze",
            "duration",
            "seconds",
            "milliseconds",
            "ms",
        ),
    ),
    "event": ("eye movement type index", "fixation id", "fixation index", "event"),
    "event_type": ("eye movement type",),
    "aoi hit*": (),
}
TRACK: Columns = {
    "time": (
        *("timestamp", "t", "elapsed", "elapsed time", "game time", "seconds", "milliseconds"),
        *_joined("capture|device|recording|unix|epoch|utc|system|log|date|raw", "time|timestamp"),
        *("relative to unix epoch timestamp", "time utc", "timestamp utc"),
        *("epoch", "unix", "ticks", "clock"),
    ),
    # The head comes first, because a headset gives the origin of its gaze relative to the head.
    **_vector("", *_joined(_BODY, _PLACE), *_joined(f"{_HEAD}|gaze origin|origin|eye")),
    **_vector(
        "gaze_",
        *_joined(_SPACE, "|combined|eye", "gaze", f"|{_RAY}"),
        *_joined("gaze", f"|{_RAY}", "world|local|combined|c"),
        *_joined(_SPACE, "eye|combined", _RAY),
        *("gaze point", "direction", "dir", "hit", "hit point", "forward", "look"),
    ),
    **_vector("facing_", *_joined(_HEAD, "forward|direction|dir"), "forward"),
    **_vector("rot_", *_joined(_BODY, _TURN), axes="xyzw"),
    **{angle: _joined(_BODY, "|rot|rotation", angle) for angle in ("yaw", "pitch", "roll")},
    **_eye("left", "left|l"),
    **_eye("right", "right|r"),
    "valid": (
        *_joined("gaze|combined gaze|combined|eye|eyes|eye tracking|tracking|", _FLAG),
        *_joined("is|valid", "gaze|gaze valid"),
        *_joined("gaze|eye|", _FLAG, "combined|c"),
    ),
    "confidence": _joined("gaze|eye", "confidence"),
    "blink": ("is blink", "blinking", "is blinking", "eyes closed"),
}
_WHOLE_VECTORS = {"position": "x", **{name[:-2]: name for name in TRACK if name.endswith("_x")}}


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
    has_panels = "panel" in found or bool(found.keys() - {*WHO, *DWELL, *TRACK})
    # A dwell table may have a "location" in words.
    looks = found.keys() & {"y", "z", "gaze_x", "rot_x", "yaw"}
    placed = "x" in found and (bool(looks) or not has_panels)
    # "Seconds" and "gaze" head a dwell table's durations, and also a track's times and directions.
    shared = [found.get("time"), found.get("gaze_x")] if placed and "time" in found else []
    has_dwell = "dwell" in found and found["dwell"] not in shared
    return not (has_dwell and has_panels) if placed else "time" in found and not has_dwell


def log_columns(path: Path, mapping: str) -> dict[str, list[int]]:
    return find_columns(path, _with_mapping({**DWELL, **TRACK}, mapping))


def read_log(path: Path, columns: Columns, required: Collection[str], mapping: str) -> Work[Table]:
    """A log's table. `mapping`, such as "x=HeadX, time=Clock", names headers that replace the usual ones."""
    columns = _with_mapping(columns, mapping)
    table = yield from reading_table(path, columns, required)
    for name, (header, number) in _mapped_headers(mapping).items():
        if name not in columns:
            continue
        if not (table.has(name) and name_key(table.header(name)).startswith(name_key(header))):
            raise BadInput(
                f"{path.name} has no column '{header}' to use as {name}: correct the column mapping."
            )
        table = table.choose(name, header, number)
    return table


def vector_of(table: Table, name: str, length_unit: str = "") -> Work[dict[str, Floats]]:
    """The parts that a log has of the vector whose columns start with `name`."""
    if table.has(f"{name}x") and is_vector(table.first(f"{name}x")):
        return vector_parts(table, f"{name}x")
    units = None
    if length_unit in METRES:
        units = {each: worth / METRES[length_unit] for each, worth in METRES.items()}
    axes = [axis for axis in "xyzw" if table.has(name + axis)]
    parts = {}
    for axis in axes if len(axes) > 1 else ():
        yield Progress(f"Reading {table.name}", 1.0)
        parts[axis] = table.numbers(name + axis, blank=np.nan, units=units, unit=length_unit)
    return parts


def visits_of_rows(table: Table) -> Ints:
    """Each row's visit, numbered from 0. A visitor who was recorded twice made two visits."""
    visit = np.zeros(len(table), np.int64)
    for column in filter(table.has, WHO):
        names, codes = table.labels(column)
        if "" in names and len(names) > 1:
            row = int(np.argmax(codes == names.index("")))
            raise table.fault(row, f"{table.header(column)} is empty: fill it in on every row")
        if rounded := next(filter(_ROUNDED_ID.fullmatch, names), None):
            raise table.fault(
                int(np.argmax(codes == names.index(rounded))),
                f"{table.header(column)} '{rounded}' has lost digits in a spreadsheet: "
                "use the original log, or import that column as text",
            )
        _, same = np.unique([label_key(name) for name in names], return_inverse=True)
        visit = visit * len(names) + same[codes]
    return np.unique(visit, return_inverse=True)[1]


def _with_mapping(columns: Columns, mapping: str) -> Columns:
    mapped = _mapped_headers(mapping)
    chosen = {name: (header, name) for name, (header, _) in mapped.items()}
    return {name: chosen.get(name, usual) for name, usual in {**WHO, **columns}.items()}


def _mapped_headers(mapping: str) -> dict[str, tuple[str, int]]:
    """For each name, its header, and which of the columns with that header: "x#2" is the second."""
    known = [name for name in (*WHO, *DWELL, *TRACK) if "*" not in name]
    headers = {}
    for typed, header, number in split_mapping(mapping):
        name = _WHOLE_VECTORS.get(typed.lower(), typed.lower())
        if name not in known or not header:
            raise BadInput(
                f"Cannot map the column '{typed}': write NAME=HEADER, with one of {', '.join(known)}."
            )
        headers[name] = header, number
    return headers
