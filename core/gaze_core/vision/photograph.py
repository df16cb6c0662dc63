"""The designer's question, asked of a photograph or a screenshot."""

from pathlib import Path

from ..brief.vision import SearchSettings
from ..errors import BadInput
from ..progress import Work
from .findings import Findings, find, recordings_for, write_findings
from .labelme import read_labels
from .picture_files import as_rgb, read_picture, resized
from .question import View
from .regions import from_clusters
from .scanpaths import size_of
from .viewpoint import working_size


def search_photograph(
    path: Path,
    labels: Path | None,
    target: str,
    field_of_view: float,
    settings: SearchSettings,
    seed: int,
    folder: Path,
) -> Work[Findings]:
    """Search a photograph for the target.

    Its objects are LabelMe's shapes, or else clusters of the recorded fixations and the recordings'
    target box.
    """
    picture = as_rgb(read_picture(path))
    original, size = size_of(picture), working_size(picture.shape[1] / picture.shape[0])
    (recording,) = recordings_for(settings, {path.stem: original}, target)
    recording = recording and recording.scaled_to(size)
    if labels and target:
        regions = read_labels(labels).regions(target, original, size)
    elif recording and recording.target_box and not labels:
        regions = from_clusters(recording.scanpaths, recording.target_box, size)
    else:
        raise BadInput(
            "A picture does not say what is in it: "
            "give --labels and --target, or --recordings with a target box."
        )
    shown = regions.target in regions.labels()
    view = View(
        path.stem,
        resized(picture, size),
        field_of_view,
        regions if shown else None,
        "outside the picture",
    )
    findings = Findings(
        target or (recording and recording.target) or "Target",
        settings,
        ((yield from find(view, recording, settings, seed, folder, 1)),),
    )
    write_findings(folder, findings)
    return findings
