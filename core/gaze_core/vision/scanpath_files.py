"""Read recorded searches from a file, or from a folder of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import BadInput
from ..tables.table import LIMIT_MB
from .scanpath_json import read_scanpath_json
from .scanpath_tables import read_scanpath_table
from .scanpath_values import MOST_FIXATIONS, MOST_FIXATIONS_A_PICTURE, check_count
from .scanpaths import Recording, merged
from .search_datasets import DESCRIPTION, PROPERTIES, SUBJECTS_FOLDER, read_properties

MOST_FILES = 1000
_SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xls")


def read_recordings(path: Path) -> list[Recording]:
    """One recording for each picture and target.

    `path` is JSON, a table, a folder of either, or the trials_properties.json in such a folder.
    """
    if path.is_dir():
        recordings = _from_folder(path)
    elif path.name == PROPERTIES and path.exists():
        recordings = _from_folder(path.parent)
    else:
        recordings = _from_file(path)
    name = path.absolute().name
    counts = [recording.fixation_count for recording in recordings]
    if not sum(counts):
        raise BadInput(f"{name} has no fixations: add some, or choose another file.")
    check_count(name, sum(counts), MOST_FIXATIONS, "fixations")
    check_count(name, max(counts), MOST_FIXATIONS_A_PICTURE, "fixations on one picture")
    recordings = [recording for recording in recordings if recording.scanpaths]
    _check_pixels(name, recordings)
    return recordings


def _from_file(path: Path) -> list[Recording]:
    return read_scanpath_json(path) if path.suffix.lower() == ".json" else read_scanpath_table(path)


def _from_folder(folder: Path) -> list[Recording]:
    """Laid out as ViSioNS has it, or with all files side by side."""
    folder = folder.absolute()
    if (folder / SUBJECTS_FOLDER).is_dir():
        folder /= SUBJECTS_FOLDER
    properties = (folder.parent if folder.name == SUBJECTS_FOLDER else folder) / PROPERTIES
    scenes = read_properties(properties) if properties.exists() else {}
    recordings: list[Recording] = []
    fixations = 0
    for path in _files_in(folder):
        recordings += (own := _from_file(path))
        fixations += sum(recording.fixation_count for recording in own)
        check_count(folder.name, fixations, MOST_FIXATIONS, "fixations")
    return merged(
        _completed(each, scenes.get(each.image) or scenes.get(each.stem)) for each in recordings
    )


def _files_in(folder: Path) -> list[Path]:
    files = sorted(
        path
        for path in folder.glob("[!.]*")
        if path.suffix.lower() in _SUFFIXES and path.is_file()
        if path.name not in (PROPERTIES, DESCRIPTION)
    )
    if not files:
        raise BadInput(
            f"{folder} holds no scanpaths: put each person's file in it, or in {SUBJECTS_FOLDER}."
        )
    check_count(folder.name, len(files), MOST_FILES, "files")
    check_count(folder.name, sum(path.stat().st_size for path in files) // 10**6, LIMIT_MB, "MB")
    return files


def _completed(recording: Recording, scene: Recording | None) -> Recording:
    """With the size and the target box of its `scene`, where it has none of its own."""
    if scene is None or scene.size is None:
        return recording
    if recording.size is None:
        recording = recording.scaled_to(scene.size)
    if recording.target_box or recording.target or recording.size is None:
        return recording
    return replace(recording, target_box=scene.scaled_to(recording.size).target_box)


def _check_pixels(name: str, recordings: list[Recording]) -> None:
    """Trackers also export shares of the picture, or offsets from its middle.

    Either would read as nobody finding.
    """
    points = [each.points for each in recordings]
    remedy = "convert them to pixels from the top left."
    if np.mean((np.abs(np.concatenate(points)) <= 1).all(axis=1)) > 0.5:
        raise BadInput(
            f"Most fixations in {name} are between 0 and 1, like shares of the picture: {remedy}"
        )
    outside = [
        (at < 0) | (at > (each.size or np.inf)) for at, each in zip(points, recordings, strict=True)
    ]
    if np.concatenate(outside).any(axis=1).mean() > 0.5:
        raise BadInput(f"Most fixations in {name} lie outside the picture: {remedy}")
