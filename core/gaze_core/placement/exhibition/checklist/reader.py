"""Turn a list's rows into works, and say how it was read."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....arrays import Bools
from ....errors import BadInput
from ....tables.header import label_key
from ....tables.numbers import NO_VALUE
from ....tables.table import METRES, Table
from ...pictures import MOST_PICTURES, Picture, read_picture
from ..artwork import Artwork
from .columns import MOST_ROWS, Listing, read_listing
from .sequence import headings, in_sequence, orders, sections
from .sizes import Sizes, is_turned

PRIORITIES = (
    dict.fromkeys(("yes", "y", "x", "true", "high", "✓", "★", "ja", "oui", "wahr", "vrai"), 1)
    | dict.fromkeys(("low", "no", "n", "false", "", "-", "nein", "nee", "non", "falsch", "faux"), 0)
    | {"medium": 2}
)
MOST_NAMED, MOST_UNUSED = 3, 12  # works and columns that one warning names
_NO_NUMBER = {*NO_VALUE, "tbc", "tbd", "tba", "?", "unknown", "loan", "\u2013", "\u2014"}
_ADDRESS = re.compile(r"(?i)https?://")
# What the run says of the rows that `Sizes` has noted.
_NOTES = {
    "height first": (
        "dimensions were read height first, as museums write them, for {works}. If the width "
        "comes first, add (W x H) to their header"
    ),
    "turned": "dimensions were read width first for {works}, as the pictures show",
    "against the picture": (
        "the picture is the other way round from the size for {works}. The size was followed: "
        "check both"
    ),
    "exchanged": (
        "the width and height columns disagree with the text of dimensions for {works}: they are "
        "the other way round. The text was followed, height first unless it says otherwise"
    ),
    "different": (
        "the width and height columns disagree with the text of dimensions for {works}. A framed "
        "size was followed, or else the columns: check them"
    ),
}


class Checklist(NamedTuple):
    """What a group is to hang."""

    works: list[Artwork]  # in the order of their sections
    warnings: list[str]
    unhung: tuple[tuple[str, str], ...] = ()  # the title of each that no wall could take, and why


def read_checklist(path: Path, folder: Path, mapping: str = "") -> Checklist:
    """A CSV or .xlsx list, whose pictures lie in `folder`.

    `mapping`, such as "title=Werk, dimensions=Format", names headers that replace the usual ones.
    """
    listing = read_listing(path, mapping)
    table = listing.table
    if len(table) > MOST_ROWS or len(table) - len(heads := headings(listing)) > MOST_PICTURES:
        raise BadInput(f"{path.name} lists over the limit of {MOST_PICTURES:,} works: split it.")
    names, carried = sections(table, heads)
    repeats = _repeats(table)
    rows = [row for row in range(len(table)) if row not in heads and row not in repeats]
    if not rows:
        raise BadInput(f"{table.name} lists no works: add some, or choose another file.")
    reader = _Rows(listing, np.isin(range(len(table)), rows), folder)
    works, unhung = reader.works([names[row] for row in rows])
    notes = list(reader.notes())
    if carried:
        notes.append("each section runs from where it is named to the next")
    if repeats:
        lines = ", ".join(str(table.lines[row]) for row in repeats[:MOST_UNUSED])
        notes.append(f"a work that is listed twice hangs once (line {lines})")
    warnings = [f"{table.name}: {note}." for note in notes]
    return Checklist(in_sequence(works), [*warnings, *reader.warnings], tuple(unhung))


class _Rows:
    """The rows of a list that are works."""

    def __init__(self, listing: Listing, rows: Bools, folder: Path) -> None:
        self._listing, self._folder = listing, folder
        self._table = table = listing.table.take(rows)
        self._sizes = Sizes(table, listing.sizes)
        self._titles = [title or "Untitled" for title in _one_line(table, "title")]
        self._numbers = _numbers(table)
        self._orders, self.warnings = orders(table)
        self._images, self._drops = table.text("image"), table.text("hook drop")

    def works(self, section_names: Sequence[str]) -> tuple[list[Artwork], list[tuple[str, str]]]:
        """Those that can hang, and the others' titles with the reasons."""
        table, works, unhung = self._table, [], []
        priorities, artists = _priorities(table), _artists(table)
        series = _labels(table, "series")
        for row, title in enumerate(self._titles):
            if obstacle := self._sizes.obstacle(row):
                number = f" ({self._numbers[row]})" * bool(self._numbers[row])
                where = f"line {table.lines[row]} of {table.name}{number}"
                unhung.append((title, f"The work on {where} {obstacle}."))
                continue
            picture = self._picture(row)
            size = self._sizes.size(row, picture)
            if picture and is_turned(size, picture):
                self._sizes.noted["against the picture"].append(row)
            work = Artwork(
                title,
                (size.width, size.height),
                image=str(picture.path) if picture else "",
                priority=priorities[row],
                section=section_names[row],
                order=self._orders[row],
                hook_drop=self._hook_drop(row, size.height),
                inventory_number=self._numbers[row],
                artist=artists[row],
                series=series[row],
            )
            works.append(work)
        if not works:
            raise BadInput(f"No work in the list can hang. {unhung[0][1]}")
        return works, unhung

    def notes(self) -> Iterator[str]:
        """What was assumed, doubted or passed over while the works were read."""
        noted = self._sizes.noted
        for kind, note in _NOTES.items():
            if noted[kind]:
                yield note.format(works=self._named(noted[kind]))
        if noted["framed"]:
            rest = f"; there is none for {self._named(noted['unframed'])}" * bool(noted["unframed"])
            yield f"the framed size was used for {self._named(noted['framed'])}{rest}"
        for doubt, rows in self._sizes.doubts.items():
            yield f"{'each of ' * (len(rows) > 1)}{self._named(rows)} {doubt}"
        sharing = defaultdict(list)
        for row, number in enumerate(self._numbers):
            sharing[label_key(number)].append(row)
        for rows in [rows for key, rows in sharing.items() if key and rows[1:]][:MOST_NAMED]:
            number = self._numbers[rows[0]][:40]
            yield f"{self._named(rows)} share the number {number}: give each its own"
        if online := [row for row, image in enumerate(self._images) if _ADDRESS.match(image)]:
            yield f"pictures are not fetched from the web, for {self._named(online)}: save them"
        if unused := self._unused():
            more = f" and {len(unused) - MOST_UNUSED} more" * (len(unused) > MOST_UNUSED)
            yield f"these columns were not used: {', '.join(unused[:MOST_UNUSED])}{more}"

    def _named(self, rows: Sequence[int]) -> str:
        titles = ", ".join(self._called(row) for row in rows[:MOST_NAMED])
        return f"{titles} and {len(rows) - MOST_NAMED} more" if rows[MOST_NAMED:] else titles

    def _called(self, row: int) -> str:
        title = self._titles[row]
        shared = self._titles.count(title) > 1
        return repr(title[:40]) + f" (line {self._table.lines[row]})" * shared

    def _unused(self) -> list[str]:
        """Those that hold something, with the ones that seemed to be sizes first."""
        table, listing = self._table, self._listing
        names = *(size.name for size in listing.sizes), "classification", "medium", *listing.others
        unused = (name for name in names if name not in self._sizes.used and any(table.text(name)))
        return [
            " ".join(table.header(name).split())[:40] or "one with no header" for name in unused
        ]

    def _picture(self, row: int) -> Picture | None:
        image = self._images[row]
        if image.lower() in (*NO_VALUE, "#value!") or _ADDRESS.match(image):
            return None
        path = self._folder / image.replace("\\", "/")
        try:
            return read_picture(path)
        except BadInput as error:
            problem = str(error).rstrip(".")
            if isinstance(error.__cause__, FileNotFoundError):
                remedy = "correct the name, leave it empty, or map the column away with image="
                problem = f"there is no picture {str(path)!r}: {remedy} and no header"
            raise self._table.fault(row, problem) from error

    def _hook_drop(self, row: int, height: float) -> float | None:
        table = self._table
        if self._drops[row].lower() in _NO_NUMBER:
            return None
        unit = table.unit("hook drop")
        drop = round(self._sizes.length(row, "hook drop", unit if unit in METRES else ""), 6)
        if not 0 <= drop <= height:
            fault = "is no length" if math.isnan(drop) else "lies outside its height"
            title = self._titles[row][:40]
            raise table.fault(row, f"the hook drop of {title!r} {fault}: check it and its unit")
        return drop


def _one_line(table: Table, column: str) -> list[str]:
    return [" ".join(cell.split()) for cell in table.text(column)]


def _labels(table: Table, column: str) -> list[str]:
    """Spelt as where each first occurs, and empty for a dash or the like."""
    first = dict.fromkeys(map(label_key, (*_NO_NUMBER, "no")), "")
    return [first.setdefault(label_key(name), name) for name in _one_line(table, column)]


def _numbers(table: Table) -> list[str]:
    cells = _one_line(table, "inventory number")
    return ["" if cell.lower() in _NO_NUMBER else cell for cell in cells]


def _artists(table: Table) -> list[str]:
    """Without the life and nationality that follow on later lines."""
    first, last = _one_line(table, "artist first name"), _one_line(table, "artist last name")
    whole = (" ".join("".join(cell.splitlines()[:1]).split()) for cell in table.text("artist"))
    return [
        name or " ".join(parts).strip() for name, *parts in zip(whole, first, last, strict=True)
    ]


def _repeats(table: Table) -> list[int]:
    """The rows that have an inventory number and repeat an earlier row in every cell."""
    first: dict[tuple[str, ...], int] = {}
    rows = zip(*map(table.text, table.columns), strict=True)
    return [
        row
        for row, (cells, number) in enumerate(zip(rows, _numbers(table), strict=True))
        if number and first.setdefault(cells, row) != row
    ]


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
