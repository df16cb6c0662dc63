"""The JSON of two public collections of searches, ViSioNS and COCO-Search18."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import BadInput
from ..tables.header import label_key
from .json_input import entry, numbers, picture_size, read_json
from .scanpath_values import MOST_TRIALS, check_count, subject_name, target_box, truth
from .scanpaths import Recording, Scanpath, Size, merged

# The parts of one data set in ViSioNS.
SUBJECTS_FOLDER = "human_scanpaths"
PROPERTIES = "trials_properties.json"
DESCRIPTION = "dataset_info.json"
# COCO-Search18 states no size: its pictures as they were shown, and as its own models take them.
COCO_SHOWN, COCO_REDUCED = (1680, 1050), (512, 320)


def from_visions(trials: Collection[tuple[Any, Any]], file_name: str) -> list[Recording]:
    """From one person's trials, each with the name of its picture."""
    check_count(file_name, len(trials), MOST_TRIALS, "trials")
    recordings = []
    for image, trial in trials:
        where = f"{file_name}, image '{str(image)[:60]}',"
        paths, box = _scanpaths(trial, "target_found", where), None
        if "target_bbox" in trial:
            top, left, bottom, right = numbers(trial, "target_bbox", where, (4,))
            box = target_box(np.array([left, top, right, bottom]), where)
        recordings.append(Recording(label_key(str(image)), _size(trial, where), box, paths))
    return merged(recordings)


def read_properties(path: Path) -> dict[str, Recording]:
    """Each picture's size and target box, by its name without the suffix."""
    if not isinstance(listed := read_json(path), list):
        raise BadInput(f"{path.name} is not a list: give one entry for each picture.")
    check_count(path.name, len(listed), MOST_TRIALS, "trials")
    scenes = []
    for number, scene in enumerate(listed, 1):
        where = f"{path.name}, entry {number},"
        image = label_key(str(entry(scene, "image", where)))
        left, top, width, height = (
            numbers(scene, f"target_{key}", where, ())
            for key in ("matched_column", "matched_row", "width", "height")
        )
        box = target_box(np.array([left, top, left + width, top + height]), where)
        entry(scene, "image_width", where)
        scenes.append(Recording(image, _size(scene, where), box, ()))
    return {scene.stem: scene for scene in scenes}


def from_coco(trials: list[Any], file_name: str) -> list[Recording]:
    """From everyone's trials. Those without the target are left out: there is nothing to find."""
    check_count(file_name, len(trials), MOST_TRIALS, "trials")
    recordings = []
    for number, trial in enumerate(trials, 1):
        where = f"{file_name}, trial {number},"
        image = label_key(str(entry(trial, "name", where)))
        condition = label_key(str(trial.get("condition", "present")))
        if condition == "absent":
            continue
        if condition != "present":
            raise BadInput(f"{where} has the condition '{condition[:20]}': give present or absent.")
        corner, sides = numbers(trial, "bbox", where, (4,)).reshape(2, 2)
        if sides.min() <= 0:
            raise BadInput(f"{where} has an empty 'bbox': give left, top, width and height.")
        box = target_box(np.append(corner, corner + sides), where)
        task = label_key(str(entry(trial, "task", where)))
        paths = _scanpaths(trial, "correct", where)
        recordings.append(Recording(image, _size(trial, where), box, paths, task))
    if not recordings:
        raise BadInput(
            f"{file_name} has only target-absent trials, in which nothing can be found: "
            "use the target-present file."
        )
    size = _coco_size(recordings)
    return merged(replace(each, size=each.size or size) for each in recordings)


def _coco_size(recordings: list[Recording]) -> Size:
    """Searches start in the middle, which at full size is beyond the reduced picture."""
    starts = [path.points[0] for each in recordings for path in each.scanpaths]
    reduced = bool(starts) and (np.median(starts, axis=0) < COCO_REDUCED).all()
    return COCO_REDUCED if reduced else COCO_SHOWN


def _size(item: dict[str, Any], where: str) -> Size | None:
    if "image_width" not in item and "image_height" not in item:
        return None
    width, height = (float(numbers(item, f"image_{key}", where, ())) for key in ("width", "height"))
    return picture_size(width, height, where)


def _scanpaths(trial: Any, found_key: str, where: str) -> tuple[Scanpath, ...]:
    """A trial's scanpath, unless it has no fixations."""
    x = numbers(trial, "X", where, (-1,))
    points = np.column_stack([x, numbers(trial, "Y", where, x.shape)])
    # Both collections cut a scanpath short, but keep all of its durations.
    seconds = numbers(trial, "T", where, (-1,))[: len(x)] / 1000 if trial.get("T") else x[:0]
    path = Scanpath(
        subject_name(entry(trial, "subject", where)),
        points,
        truth(str(trial.get(found_key, True)), where),
        seconds if len(seconds) == len(x) else None,
    )
    return (path,) if len(x) else ()
