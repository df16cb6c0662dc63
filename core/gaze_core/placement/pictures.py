"""A folder of pictures, and which panel gets which."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from ..errors import BadInput
from .hang import Hang

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".tga")
MOST_PICTURES = 2000
MOST_MEGAPIXELS = 178  # Pillow opens none that is larger


@dataclass(frozen=True)
class Picture:
    path: Path
    pixels: tuple[int, int]  # across and down, when it stands upright
    dots_per_inch: float  # 0 if the file does not say
    orientation: int = field(default=1, repr=False)  # EXIF's number for how it is stored

    @property
    def aspect(self) -> float:
        return self.pixels[0] / self.pixels[1]


def read_picture(path: Path) -> Picture:
    """A picture's shape as it is meant to be seen."""
    from PIL import Image

    try:
        # Without "..", a path comes back the same from a scene, which keeps it relative.
        whole = path.parent.resolve() / path.name if ".." in path.parts else path.absolute()
        status = whole.stat()
        return _measured(whole, (status.st_mtime_ns, status.st_size))
    except Image.DecompressionBombError as error:
        raise BadInput(
            f"{path.name} has too many pixels for a texture, over {MOST_MEGAPIXELS} million: "
            "scale it down."
        ) from error
    except (OSError, ValueError) as error:
        raise BadInput(
            f"{path.name} cannot be read as a picture: save it as PNG or JPEG, or remove it."
        ) from error


@lru_cache(maxsize=2 * MOST_PICTURES)  # a PNG may give its orientation after all of its pixels
def _measured(path: Path, version: object) -> Picture:
    from PIL import ExifTags, Image

    with Image.open(path) as image:
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        # Pillow gives a TIFF's size upright, and any other's as stored.
        on_its_side = orientation in (5, 6, 7, 8) and image.format != "TIFF"
        pixels = (image.height, image.width) if on_its_side else image.size
        return Picture(path, pixels, float(image.info.get("dpi", (0,))[0]), orientation)


def read_pictures(folder: Path) -> list[Picture]:
    """In the order that a file browser shows: 2 before 10."""
    try:
        paths = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in SUFFIXES and path.name[0] != "."
        ]
    except OSError as error:
        raise BadInput(
            f"Cannot read the folder {folder} ({error.strerror}): check the path."
        ) from error
    if not 1 <= len(paths) <= MOST_PICTURES:
        raise BadInput(
            f"{folder} holds {len(paths):,} pictures: give a folder of 1 to {MOST_PICTURES:,} PNG or JPEG."
        )
    paths.sort(
        key=lambda path: (
            re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()),
            path.name,
        )
    )
    return [read_picture(path) for path in paths]


def with_pictures(hang: Hang, group: int, pictures: Sequence[Picture]) -> Hang:
    """Give each of the group's blank panels a picture of about its shape, and of those the least used."""
    uses, labels = Counter(label.image for label in hang.labels), list(hang.labels)
    for row, (width, height) in enumerate(hang.sites.size.tolist()):
        if labels[row].group == group and not labels[row].image:
            misfits = [
                abs(math.log(each.aspect * height / width)) + 0.3 * uses[str(each.path)]
                for each in pictures
            ]
            labels[row] = replace(
                labels[row], image=str(pictures[misfits.index(min(misfits))].path)
            )
            uses[labels[row].image] += 1
    return hang.labelled(labels)
