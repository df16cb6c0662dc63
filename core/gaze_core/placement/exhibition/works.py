"""A curator's list, from a CSV or a folder of pictures."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...brief.brief import Group, Size
from ...errors import BadInput
from ...tables.header import label_key, unit_named
from ...tables.table import METRES, Table, read_table
from ..pictures import MOST_PICTURES, Picture, read_picture, read_pictures
from ..planning import shaped
from .artwork import Artwork

COLUMNS = {
    "title": ("name", "work", "artwork"),
    "width": ("w", "breadth"),
    "height": ("h",),
    "unit": ("units",),
    "image": ("file", "picture", "image file", "filename", "image path"),
    "priority": ("highlight",),
    "section": ("theme",),
    "order": ("sequence",),
    "hook drop": ("wire drop", "drop"),
    "inventory number": ("inv no", "accession number", "object number"),
    "artist": ("maker", "creator"),
    "series": ("pair",),
}
PRIORITIES = {
    "yes": 1,
    "y": 1,
    "x": 1,
    "true": 1,
    "high": 1,
    "medium": 2,
    "low": 0,
    "no": 0,
    "n": 0,
    "false": 0,
    "": 0,
}
LEAST_SIZE_M = 0.02
LEAST_PRINT_DPI = 100  # programs write 72 or 96 when they know no size


def read_works(group: Group, usual_sizes: Sequence[Size]) -> tuple[list[Artwork], list[str]]:
    """A group's works in the order of their sections, and warnings about them."""
    if not group.works:
        return _from_pictures(read_pictures(Path(group.images)), group.given_sizes or usual_sizes)
    works, warnings = _from_table(Path(group.works), Path(group.images or Path(group.works).parent))
    return _in_sequence(works), warnings


def _from_table(path: Path, folder: Path) -> tuple[list[Artwork], list[str]]:
    table = read_table(path, COLUMNS, ("title", "width", "height"))
    if len(table) > MOST_PICTURES:
        raise BadInput(f"{path.name} lists over the limit of {MOST_PICTURES:,} works: split it.")
    widths, heights, drops = (
        _metres(table, "width"),
        _metres(table, "height"),
        _metres(table, "hook drop", math.nan),
    )
    orders, priorities, sections = (
        table.numbers("order", blank=math.nan),
        _priorities(table),
        _sections(table),
    )
    numbers, artists, series = map(table.text, ("inventory number", "artist", "series"))
    works, warnings = [], []
    for row, (title, image) in enumerate(
        zip(table.text("title"), table.text("image"), strict=True)
    ):
        size, title = (
            (float(widths[row]), float(heights[row])),
            " ".join(title.split()) or "Untitled",
        )
        if min(size) < LEAST_SIZE_M:
            raise table.fault(
                row, f"{title[:40]!r} is {size[0]:g} x {size[1]:g} m: check its size and unit"
            )
        if not (math.isnan(drops[row]) or 0 <= drops[row] <= size[1]):
            raise table.fault(
                row,
                f"the hook drop of {title[:40]!r} lies outside its height: check it and its unit",
            )
        picture = _picture(table, row, folder / image.replace("\\", "/")) if image else None
        if picture and _is_turned(picture, size):
            warnings.append(
                f"{title!r} hangs {size[0]:g} m wide as listed, but its picture is the other way round."
            )
        order, drop = (
            None if math.isnan(value) else float(value) for value in (orders[row], drops[row])
        )
        works.append(
            Artwork(
                title,
                size,
                str(picture.path) if picture else "",
                priorities[row],
                sections[row],
                order,
                drop,
                numbers[row],
                artists[row],
                series[row],
            )
        )
    return works, warnings


def _metres(table: Table, column: str, blank: float | None = None) -> Floats:
    """Lengths by the unit in the cell, else in the row's unit column, else in the header."""
    header = table.unit(column) if table.has(column) and table.unit(column) in METRES else ""
    by_unit = {unit: table.numbers(column, blank, METRES, unit) for unit in METRES}
    values = []
    for row, typed in enumerate(table.text("unit")):
        unit = unit_named(typed.rstrip(".")) or header
        if unit and unit not in METRES:
            raise table.fault(row, f"{typed[:20]!r} is not a unit: choose from {', '.join(METRES)}")
        bare = abs(by_unit["m"][row] - by_unit["cm"][row]) > 0
        if bare and not unit:
            raise table.fault(
                row, f"the {column} has no unit: give one in a unit column, or write {column} (cm)"
            )
        if bare and header and unit != header:
            raise table.fault(
                row, f"the unit is {unit} but the {column} column says {header}: make them agree"
            )
        values.append(by_unit[unit or "m"][row])
    return np.round(values, 6)


def _priorities(table: Table) -> list[float]:
    ranks = []
    for row, text in enumerate(table.text("priority")):
        if whole := re.fullmatch(r"(\d{1,6})([.,]0*)?", text):
            ranks.append(int(whole[1]))
        elif text.casefold() in PRIORITIES:
            ranks.append(PRIORITIES[text.casefold()])
        else:
            raise table.fault(
                row, f"{text[:20]!r} is not a priority: write 1 for the highest, then 2, 3, or yes"
            )
    return [1 / rank if rank else 0.0 for rank in ranks]


def _sections(table: Table) -> list[str]:
    """Spelt as where each first occurs, so that "Sea" and "sea." are one section."""
    first: dict[str, str] = {}
    return [first.setdefault(label_key(name), name) for name in table.text("section")]


def _picture(table: Table, row: int, path: Path) -> Picture:
    try:
        return read_picture(path)
    except BadInput as error:
        missing = isinstance(error.__cause__, FileNotFoundError)
        problem = (
            f"there is no picture {str(path)!r}: correct the name, or leave it empty"
            if missing
            else str(error)
        )
        raise table.fault(row, problem.rstrip(".")) from error


def _is_turned(picture: Picture, size: Size) -> bool:
    shape, picture_shape = math.log(size[0] / size[1]), math.log(picture.aspect)
    return abs(shape) > 0.1 and abs(shape + picture_shape) < 0.05


def _in_sequence(works: list[Artwork]) -> list[Artwork]:
    """Sections come by their lowest order, or else as they first occur. Works without an order end their section."""

    def order(work: Artwork) -> float:
        return math.inf if work.order is None else work.order

    names = list(dict.fromkeys(work.section for work in works))
    lowest = {name: min(order(work) for work in works if work.section == name) for name in names}
    rank = {name: number for number, name in enumerate(sorted(names, key=lowest.__getitem__))}
    return sorted(works, key=lambda work: (rank[work.section], order(work)))


def _from_pictures(
    pictures: list[Picture], usual_sizes: Sequence[Size]
) -> tuple[list[Artwork], list[str]]:
    works, guessed = [], 0
    for picture in pictures:
        title, size = _title_and_size(picture)
        guessed += size is None
        works.append(Artwork(title, size or shaped(picture.aspect, usual_sizes), str(picture.path)))
    warning = (
        f"{guessed} of {len(works)} pictures give no true size and hang at a usual one: "
        "end their names in a size such as 80x60cm, or list them in a CSV."
    )
    return works, [warning] * bool(guessed)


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
