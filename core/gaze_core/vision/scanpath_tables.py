"""Recorded searches in a table: a plain CSV, or an export from Tobii or EyeLink."""

from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import BadInput
from ..tables import tobii
from ..tables.header import label_key, name_key
from ..tables.numbers import NO_VALUE
from ..tables.table import Table, read_table
from . import eyelink
from .json_input import FURTHEST, picture_size
from .scanpath_values import MOST_FIXATIONS, MOST_TRIALS, check_count, target_box, truth
from .scanpaths import Recording, Scanpath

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
        for what in ("image", "scene", "stimulus", "picture", "media", "stimuli", "img", "stim")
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


def read_scanpath_table(path: Path) -> list[Recording]:
    """One recording for each picture and target."""
    table = read_table(path, eyelink.with_columns(_COLUMNS), required=("subject", "x", "y"))
    if eyelink.is_report(table):
        return _recordings(eyelink.searches(table))
    table = table.without(eyelink.OWN_COLUMNS)
    if name_key(table.header("x")).startswith("fixationpoint") or table.has("event_type"):
        table = _one_row_a_fixation(table)
    return _recordings(table)


def _recordings(table: Table) -> list[Recording]:
    check_count(table.name, len(table), MOST_FIXATIONS, "fixations")
    (images, image), (targets, target), (subjects, subject), (_, session), (_, trial) = (
        _keys(table, name) for name in ("image", "target", "subject", "session", "trial")
    )
    _, firsts, scene = np.unique(
        image * len(targets) + target, return_index=True, return_inverse=True
    )
    trials = _trials(table, np.column_stack([scene, subject, session, trial]))
    if eyelink.is_report(table) and not table.has("image") and len(trials) > len(subjects):
        raise BadInput(
            f"{table.name} does not say which picture each trial showed: "
            "export that trial variable too, and head it 'image'."
        )
    sizes = _per_scene(table, ("width", "height"), firsts, scene)
    boxes = _per_scene(table, _CORNERS, firsts, scene)
    points = np.column_stack([_pixels(table, "x"), _pixels(table, "y")]) - _corners(table)
    seconds, correct = _seconds(table), table.text("correct")
    paths: list[list[Scanpath]] = [[] for _ in firsts]
    for rows in trials:
        first = rows[0]
        found = truth(correct[first], f"{table.name}, line {table.lines[first]},")
        timed = None if seconds is None else seconds[rows]
        paths[scene[first]].append(Scanpath(subjects[subject[first]], points[rows], found, timed))
    targets_on = np.bincount(image[firsts])
    recordings = []
    for index, first in enumerate(firsts):
        name = images[image[first]]
        where = f"{table.name}, image '{name}',"
        size = None if sizes is None else picture_size(sizes[index, 0], sizes[index, 1], where)
        box = None if boxes is None else target_box(boxes[index], where)
        # A trial variable may hold a mere code, so it serves only to tell targets apart.
        sought = targets[target[first]] if targets_on[image[first]] > 1 else ""
        recordings.append(Recording(name, size, box, tuple(paths[index]), sought))
    return recordings


def _seconds(table: Table) -> Floats | None:
    if not table.has("duration"):
        return None
    return tobii.durations(table, "duration", eyelink.unit_of(table.header("duration")))


def _corners(table: Table) -> Floats:
    """Where each row's picture was on the screen, from whose corner trackers count."""
    for place in ("media x", "media y"), ("image left", "image top"):
        if any(map(table.has, place)):
            return np.column_stack([table.numbers(column, blank=0.0) for column in place])
    if (screen := _together(table, ("screen width", "screen height"))) is None:
        return np.zeros((len(table), 2))
    if (size := _together(table, ("width", "height"))) is None:
        raise BadInput(
            f"{table.name} gives the screen's size but not the picture's on it: "
            "add image_width and image_height."
        )
    return (screen - size) / 2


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
    check_count(table.name, int((~same_trial).sum()) + 1, MOST_TRIALS, "trials")
    return np.split(order, np.flatnonzero(~same_trial) + 1)


def _together(table: Table, columns: tuple[str, ...]) -> Floats | None:
    """Columns of pixels, of which a table has all or none."""
    if not any(map(table.has, columns)):
        return None
    if missing := [column for column in columns if not table.has(column)]:
        raise BadInput(f"{table.name} has no column '{missing[0]}': add it.")
    return np.column_stack([_pixels(table, column) for column in columns])


def _per_scene(table: Table, columns: tuple[str, ...], firsts: Ints, scene: Ints) -> Floats | None:
    if (values := _together(table, columns)) is None:
        return None
    if (differs := (values != values[firsts][scene]).any(axis=1)).any():
        problem = (
            f"{', '.join(columns)} change within one image: "
            "give each picture and target its own image name"
        )
        raise table.fault(int(differs.argmax()), problem)
    return values[firsts]
