"""The works of an exhibition, from a curator's list or a folder of pictures."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from ...brief.brief import Group, Size
from ...errors import BadInput
from ...tables.table import METRES
from ..pictures import Picture, read_pictures
from ..planning import shaped
from .artwork import Artwork
from .checklist.reader import Checklist, read_checklist
from .checklist.sizes import LEAST_SIZE_M

LEAST_PRINT_DPI = 100  # programs write 72 or 96 when they know no size


def read_works(group: Group, usual_sizes: Sequence[Size]) -> Checklist:
    """A group's works. Pictures that give no size of their own take a usual one."""
    if not group.works:
        return _from_pictures(read_pictures(Path(group.images)), group.given_sizes or usual_sizes)
    path = Path(group.works)
    return read_checklist(path, Path(group.images or path.parent), group.work_columns)


def _from_pictures(pictures: list[Picture], usual_sizes: Sequence[Size]) -> Checklist:
    works, guessed = [], 0
    for picture in pictures:
        title, size = _title_and_size(picture)
        guessed += size is None
        works.append(Artwork(title, size or shaped(picture.aspect, usual_sizes), str(picture.path)))
    warning = (
        f"{guessed} of {len(works)} pictures give no true size and hang at a usual one: "
        "end their names in a size such as 80x60cm, or list them in a CSV."
    )
    return Checklist(works, [warning] * bool(guessed))


def _title_and_size(picture: Picture) -> tuple[str, Size | None]:
    """A size in the name may have either number first: the picture's own shape says which is the height."""
    name, number = picture.path.stem.replace("_", " "), r"(\d+(?:[.,]\d+)?)"
    found = re.search(
        rf"{number} ?[x\u00d7] ?{number} ?({'|'.join(METRES)})\b", name, re.IGNORECASE
    )
    if not found:
        width, height = (
            round(each / max(picture.dots_per_inch, 1) * METRES["in"], 3) for each in picture.pixels
        )
        printed = picture.dots_per_inch >= LEAST_PRINT_DPI and min(width, height) >= 0.1
        return name.strip(), (width, height) if printed else None
    short, long = sorted(
        round(float(each.replace(",", ".")) * METRES[found[3].lower()], 6)
        for each in found.group(1, 2)
    )
    size = (long, short) if picture.aspect > 1 else (short, long)
    if (
        short < LEAST_SIZE_M
        or abs(math.log(size[0] / size[1] / picture.aspect)) > 0.05 + math.log(long / short) / 2
    ):
        raise BadInput(
            f"The shape of {picture.path.name} does not tell which of its sizes is the height: "
            "correct its name, or list the works in a CSV with width and height columns."
        )
    return (name[: found.start()] + name[found.end() :]).strip(" -,()[]") or "Untitled", size
