"""Recorded searches in JSON: our own scenes, or the layout of a public data set."""

from pathlib import Path
from typing import Any

import numpy as np

from ..errors import BadInput
from ..tables.header import label_key
from . import search_datasets
from .json_input import entries, entry, numbers, picture_size, read_json
from .scanpath_values import MOST_TRIALS, check_count, subject_name, target_box, truth
from .scanpaths import Recording, Scanpath

FORMAT = 1


def read_scanpath_json(path: Path) -> list[Recording]:
    """The keys of the first entry tell which layout a file has."""
    content = read_json(path)
    if isinstance(content, dict):
        if any(isinstance(value, dict) and "X" in value for value in content.values()):
            return search_datasets.from_visions(content.items(), path.name)
        if content.get("format", FORMAT) != FORMAT:
            raise BadInput(
                f"{path.name} is in a format other than {FORMAT}: update Gaze Placement to read it."
            )
        content = [content] if "trials" in content else entries(content, "scenes", path.name)
    if not isinstance(content, list):
        raise BadInput(
            f"{path.name} holds no scanpaths: give a list of scenes, each with its trials."
        )
    if content and isinstance(content[0], dict) and "X" in content[0]:
        if "name" in content[0]:
            return search_datasets.from_coco(content, path.name)
        named = [(entry(trial, "image", f"A trial of {path.name}"), trial) for trial in content]
        return search_datasets.from_visions(named, path.name)
    scenes = {f"{path.name}, scene {number},": scene for number, scene in enumerate(content, 1)}
    trials = sum(len(entries(scene, "trials", where)) for where, scene in scenes.items())
    check_count(path.name, trials, MOST_TRIALS, "trials")
    return [_scene(scene, where) for where, scene in scenes.items()]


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
        box = target_box(numbers(scene, "target_box", where, (4,)), where)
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
    subject = subject_name(entry(trial, "subject", where))
    return Scanpath(subject, points, truth(str(trial.get("correct", True)), where), seconds)
