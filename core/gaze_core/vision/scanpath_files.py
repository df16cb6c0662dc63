"""Read recorded searches from JSON or CSV."""

from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import BadInput
from ..tables import tobii
from ..tables.header import label_key, name_key
from ..tables.numbers import NO_VALUE
from ..tables.table import Table, read_table
from .json_input import FURTHEST, entries, entry, numbers, picture_size, read_json
from .scanpaths import Bounds, Recording, Scanpath

FORMAT = 1
MOST_FIXATIONS = 2_000_000
MOST_FIXATIONS_A_PICTURE = 50_000

_CORNERS = ("target x0", "target y0", "target x1", "target y1")
_COLUMNS = {
    "subject": (
        "participant",
        "participant name",
        "observer",
        "person",
        "subject id",
        "participant id",
    ),
    "x": ("fixation x", "fix x", "fixation point x DACS px", "fixation point x", "gaze x"),
    "y": ("fixation y", "fix y", "fixation point y DACS px", "fixation point y", "gaze y"),
    "image": tuple(
        f"{shown} {what} {label}"
        for what in ("image", "scene", "stimulus", "picture", "media", "stimuli")
        for shown in ("", "presented")
        for label in ("", "name", "id", "file", "file name")
    ),
    "trial": ("trial id", "trial number", "recording name", "recording id", "recording"),
    "fixation": ("fixation index", "fixation id", "order", "eye movement type index"),
    "event_type": ("eye movement type", "gaze event type", "event_type"),
    "duration": ("dur", "fixation duration", *tobii.DURATION_HEADERS),
    "correct": ("found", "target found"),
    "width": ("image width", "presented media width"),
    "height": ("image height", "presented media height"),
    "media x": ("presented media position x",),
    "media y": ("presented media position y",),
    **dict.fromkeys(_CORNERS, ()),
}
_TRUTH = dict.fromkeys(("1", "1.0", "true", "yes", "y", ""), True) | dict.fromkeys(
    ("0", "0.0", "false", "no", "n"), False
)


def read_recordings(path: Path) -> list[Recording]:
    """One recording for each picture and target: from JSON if so named, and otherwise CSV."""
    recordings = _from_json(path) if path.suffix.lower() == ".json" else _from_table(path)
    counts = [sum(len(path.points) for path in recording.scanpaths) for recording in recordings]
    if not sum(counts):
        raise BadInput(f"{path.name} has no fixations: add some, or choose another file.")
    _check_count(path, sum(counts), MOST_FIXATIONS, "fixations")
    _check_count(path, max(counts), MOST_FIXATIONS_A_PICTURE, "fixations on one picture")
    recordings = [recording for recording in recordings if recording.scanpaths]
    _check_pixels(path, recordings)
    return recordings


def _check_pixels(path: Path, recordings: list[Recording]) -> None:
    """Trackers also export shares of the picture, or offsets from its middle.

    Either would read as nobody finding.
    """
    points = [
        np.concatenate([scanpath.points for scanpath in each.scanpaths]) for each in recordings
    ]
    remedy = "convert them to pixels from the top left."
    if np.mean((np.abs(np.concatenate(points)) <= 1).all(axis=1)) > 0.5:
        raise BadInput(
            f"Most fixations in {path.name} are between 0 and 1, like shares of the picture: "
            f"{remedy}"
        )
    outside = [
        (at < 0) | (at > (each.size or np.inf)) for at, each in zip(points, recordings, strict=True)
    ]
    if np.concatenate(outside).any(axis=1).mean() > 0.5:
        raise BadInput(f"Most fixations in {path.name} lie outside the picture: {remedy}")


def _check_count(path: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadInput(f"{path.name} is over the limit of {limit:,} {what}: leave some trials out.")


def _from_json(path: Path) -> list[Recording]:
    scenes = read_json(path)
    if isinstance(scenes, dict):
        if scenes.get("format", FORMAT) != FORMAT:
            raise BadInput(
                f"{path.name} is in a format other than {FORMAT}: update Gaze Placement to read it."
            )
        scenes = [scenes] if "trials" in scenes else entries(scenes, "scenes", path.name)
    if not isinstance(scenes, list):
        raise BadInput(
            f"{path.name} holds no scanpaths: give a list of scenes, each with its trials."
        )
    return [
        _scene(scene, f"{path.name}, scene {number},") for number, scene in enumerate(scenes, 1)
    ]


def _scene(scene: Any, where: str) -> Recording:
    trials = entries(scene, "trials", where)
    paths = tuple(
        _trial(trial, f"{where} trial {number},") for number, trial in enumerate(trials, 1)
    )
    size = box = None
    if "width" in scene or "height" in scene:
        size = picture_size(
            float(numbers(scene, "width", where, ())),
            float(numbers(scene, "height", where, ())),
            where,
        )
    if "target_box" in scene:
        box = _target_box(numbers(scene, "target_box", where, (4,)), where)
    return Recording(
        label_key(str(scene.get("image") or "")),
        size,
        box,
        tuple(path for path in paths if len(path.points)),
    )


def _trial(trial: Any, where: str) -> Scanpath:
    x = numbers(trial, "x", where, (-1,))
    points = np.column_stack([x, numbers(trial, "y", where, x.shape)])
    seconds = (
        None if trial.get("dur_ms") is None else numbers(trial, "dur_ms", where, x.shape) / 1000
    )
    subject = entry(trial, "subject", where)
    subject = f"{subject:.15g}" if isinstance(subject, float) else label_key(str(subject))
    return Scanpath(subject, points, _truth(str(trial.get("correct", True)), where), seconds)


def _truth(text: str, where: str) -> bool:
    if text.lower() not in _TRUTH:
        raise BadInput(f"{where} has '{text[:20]}' for correct: write true or false.")
    return _TRUTH[text.lower()]


def _target_box(corners: Floats, where: str) -> Bounds:
    x0, y0, x1, y1 = corners.tolist()
    if x1 <= x0 or y1 <= y0:
        raise BadInput(
            f"{where} has an empty target box: "
            "give left, top, right and bottom, not a width and height."
        )
    return x0, y0, x1, y1


def _from_table(path: Path) -> list[Recording]:
    table = read_table(path, _COLUMNS, required=("subject", "x", "y"))
    if name_key(table.header("x")).startswith("fixationpoint") or table.has("event_type"):
        table = _one_row_a_fixation(table)
    _check_count(path, len(table), MOST_FIXATIONS, "fixations")
    (images, image), (subjects, subject), (_, trial) = (
        _keys(table, name) for name in ("image", "subject", "trial")
    )
    # Tobii counts from the corner of the screen, and says where on it the picture was.
    corner = np.column_stack([table.numbers(f"media {axis}", blank=0.0) for axis in "xy"])
    points = np.column_stack([_pixels(table, "x"), _pixels(table, "y")]) - corner
    seconds = tobii.durations(table, "duration") if table.has("duration") else None
    correct = table.text("correct")
    paths: list[list[Scanpath]] = [[] for _ in images]
    for rows in _trials(table, np.column_stack([image, subject, trial])):
        first = rows[0]
        found = _truth(correct[first], f"{table.name}, line {table.lines[first]},")
        timed = None if seconds is None else seconds[rows]
        paths[image[first]].append(Scanpath(subjects[subject[first]], points[rows], found, timed))
    sizes, boxes = _per_image(table, ("width", "height"), image), _per_image(table, _CORNERS, image)
    return [
        Recording(
            name,
            None
            if sizes is None
            else picture_size(sizes[index, 0], sizes[index, 1], f"{table.name}, image '{name}',"),
            None if boxes is None else _target_box(boxes[index], f"{table.name}, image '{name}',"),
            tuple(paths[index]),
        )
        for index, name in enumerate(images)
    ]


def _one_row_a_fixation(table: Table) -> Table:
    """Tobii repeats a fixation for each sample, among saccades and rows between stimuli."""
    kept = tobii.fixation_rows(table)
    for column in filter(table.has, ("image", "x", "y", "width")):
        names, codes = table.labels(column)
        kept &= ~np.isin(np.char.lower(names), [*NO_VALUE, "eyetracker calibration"])[codes]
    if not kept.any():
        raise BadInput(f"{table.name} has no fixations on a stimulus: export with a gaze filter.")
    table = table.take(kept)
    marks = [_keys(table, column)[1] for column in ("subject", "trial", "image")]
    marks += [table.numbers(column, blank=0.0) for column in ("fixation", "x", "y")]
    return table.take(np.diff(marks, prepend=-1).any(axis=0))


def _keys(table: Table, column: str) -> tuple[list[str], Ints]:
    if not table.has(column):
        return [""], np.zeros(len(table), int)
    names, codes = table.labels(column)
    if "" in names:
        raise table.fault(
            int(np.argmax(codes == names.index(""))), f"{table.header(column)} is empty: fill it in"
        )
    keys = {key: index for index, key in enumerate(dict.fromkeys(map(label_key, names)))}
    return list(keys), np.array([keys[label_key(name)] for name in names])[codes]


def _pixels(table: Table, column: str) -> Floats:
    if table.unit(column) not in ("", "px", "dacspx", "dacs px"):
        raise BadInput(
            f"{table.name} gives {table.header(column)}: convert it to pixels from the top left."
        )
    values = table.numbers(column, units={"px": 1.0}, unit="px")
    if (wrong := np.abs(values) > FURTHEST).any():
        raise table.fault(
            int(wrong.argmax()), f"{table.header(column)} is far outside any picture: give pixels"
        )
    return values


def _trials(table: Table, keys: Ints) -> list[Ints]:
    """The rows of each trial, in the order of the fixation column or else of the file."""
    rank = table.numbers("fixation") if table.has("fixation") else np.arange(len(table))
    order = np.lexsort((rank, *keys.T[::-1]))
    same_trial = (np.diff(keys[order], axis=0) == 0).all(axis=1)
    if (twice := same_trial & (np.diff(rank[order]) == 0)).any():
        problem = (
            "this fixation's number came before: "
            "give one row a fixation, and a trial column for repeats"
        )
        raise table.fault(int(order[twice.argmax() + 1]), problem)
    return np.split(order, np.flatnonzero(~same_trial) + 1)


def _per_image(table: Table, columns: tuple[str, ...], image: Ints) -> Floats | None:
    if not any(map(table.has, columns)):
        return None
    if missing := [column for column in columns if not table.has(column)]:
        raise BadInput(f"{table.name} has no column '{missing[0]}': add it.")
    values = np.column_stack([_pixels(table, column) for column in columns])
    firsts = values[np.unique(image, return_index=True)[1]]
    if (differs := (values != firsts[image]).any(axis=1)).any():
        problem = (
            f"{', '.join(columns)} change within one image: "
            "give each picture and target its own image name"
        )
        raise table.fault(int(differs.argmax()), problem)
    return firsts
