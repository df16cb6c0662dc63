"""Find the pictures that recordings were made on."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath, PureWindowsPath

from ...errors import BadInput
from ...progress import Progress, Work
from ...tables.header import label_key
from ..appearance import Appearance
from ..picture_files import SUFFIXES, as_rgb, read_picture, resized
from ..regions import from_clusters
from ..scanpaths import Recording, Scanpath
from ..viewpoint import working_size

MOST_SCENES = 500  # each holds a few megabytes


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture with one target, as `search` would see it, and people's searches of it."""

    name: str
    checksum: int  # of the pixels: scenes that share a picture have the same, whatever its name
    appearance: Appearance
    scanpaths: tuple[Scanpath, ...]  # each up to its first fixation on the target


def read_scenes(
    recordings: Sequence[Recording], folder: Path, field_of_view: float
) -> Work[tuple[list[Scene], list[str]]]:
    """The recordings whose pictures are in `folder` or below it, and notes on the others."""
    files: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in SUFFIXES:
            files[picture_key(path.name)].append(path)
    shown = [recording for recording in recordings if picture_key(recording.image) in files]
    scenes, reasons = [], []
    for done, recording in enumerate(shown[:MOST_SCENES]):
        yield Progress("Reading the pictures", done / len(shown[:MOST_SCENES]))
        try:
            path = _likeliest(recording.image, files[picture_key(recording.image)])
            scenes.append(_scene(recording, path, field_of_view))
        except BadInput as error:
            reasons.append(str(error))
    reasons += [
        f"{folder} has no picture named '{recording.image}': add it, or give --pictures."
        for recording in recordings
        if recording not in shown
    ]
    if len(shown) > MOST_SCENES:
        reasons.append(f"The limit is {MOST_SCENES} scenes: evaluate the rest from another file.")
    left_out = f"{len(recordings) - len(scenes)} of {len(recordings)} scenes"
    return scenes, [f"Left out of the test on new pictures: {left_out}. {r}" for r in reasons[:1]]


def picture_key(name: str) -> str:
    """A picture's name without its folders, its suffix and its letter case."""
    path = PureWindowsPath(name)  # which splits at both kinds of slash
    return label_key(path.stem if path.suffix.lower() in SUFFIXES else path.name)


def _likeliest(name: str, files: list[Path]) -> Path:
    """Of files with one key, that which has most of the folders and the suffix in `name`."""

    def parts(path: PurePath) -> set[str]:
        return set(map(label_key, path.parts))

    merits = [len(parts(path) & parts(PureWindowsPath(name))) for path in files]
    best = [path for path, merit in zip(files, merits, strict=True) if merit == max(merits)]
    if others := [path for path in best[1:] if path.read_bytes() != best[0].read_bytes()]:
        raise BadInput(f"'{name}' could be {best[0]} or {others[0]}: remove one.")
    return best[0]


def _scene(recording: Recording, path: Path, field_of_view: float) -> Scene:
    picture = as_rgb(read_picture(path))
    size = working_size(picture.shape[1] / picture.shape[0])
    picture, recording = resized(picture, size), recording.scaled_to(size)
    assert recording.target_box
    # No clusters: regions that were drawn from the fixations would give them away.
    regions = from_clusters([], recording.target_box, size)
    return Scene(
        recording.image,
        zlib.crc32(picture.data),
        Appearance.of(picture, regions, field_of_view),
        tuple(map(regions.until_found, recording.scanpaths)),
    )
