"""The whole evaluation: on new people, and on new pictures where there are any."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import BadInput
from ...progress import Work
from ..models.spots import CELL_PX
from ..models.tuning import FOLDS
from ..scanpaths import Recording
from .new_people import on_new_people
from .new_pictures import on_new_pictures
from .provenance import caveat, was_fitted_to
from .scenes import read_scenes

FORMAT = 1
MOST_CELLS = 8_200  # a 4K picture


def evaluate(
    recordings: Sequence[Recording], pictures: Path | None = None, field_of_view: float = 30.0
) -> Work[dict[str, Any]]:
    """The figures of docs/methods/search-models.md, as nested plain values.

    `pictures` is a folder of what was searched, which people saw `field_of_view` degrees wide.
    """
    _check(recordings, field_of_view)
    summary = {"format": FORMAT, **(yield from on_new_people(recordings))}
    scenes, notes = (
        (yield from read_scenes(recordings, pictures, field_of_view)) if pictures else ([], [])
    )
    if figures := (yield from on_new_pictures(scenes)):
        fitted = sum(map(was_fitted_to, figures["difficulty"]["image"]))
        figures |= {"field_of_view": field_of_view, "scenes_that_shipped_was_fitted_to": fitted}
        notes.append(caveat(fitted, figures["scenes"]))
    else:
        notes.append(
            "Search without recordings was not tested: that takes searches of at least "
            f"{FOLDS} pictures, in a folder named pictures beside the file or after --pictures."
        )
    return summary | {"new_pictures": figures, "notes": notes}


def _check(recordings: Sequence[Recording], field_of_view: float) -> None:
    if not 0 < field_of_view < 180:
        raise BadInput("No picture spans that angle: give a field of view between 0 and 180.")
    subjects = {path.subject for recording in recordings for path in recording.scanpaths}
    if len(subjects) < FOLDS:
        raise BadInput(
            f"{FOLDS} folds need at least {FOLDS} people, and there are {len(subjects)}: "
            "record more."
        )
    for recording in recordings:
        name = recording.image or "The picture"
        if recording.size is None or recording.target_box is None:
            raise BadInput(
                f"{name} lacks its width, height or target box: add them to the scanpaths' file."
            )
        if (np.array(recording.target_box[:2]) >= recording.size).any() or min(
            recording.target_box[2:]
        ) <= 0:
            raise BadInput(
                f"{name} has its target box outside the picture: give both in the same pixels."
            )
        if recording.size[0] * recording.size[1] > MOST_CELLS * CELL_PX**2:
            raise BadInput(
                f"{name} is over the limit of 3840 x 2160 pixels: "
                "scale its size and fixations down."
            )
