"""The sections of a list and the order of its works."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from ....errors import BadInput
from ....tables.header import label_key, unit_named
from ....tables.table import METRES, Table
from ..artwork import Artwork
from .columns import Listing
from .words import plain

_HEADING = re.compile(
    r"(?i)(?:section|sektion|room|raum|saal|salle|zaal|gallery|part|chapter|kapitel|theme) "
    r"(?:\d+|[ivx]+|[a-z]|one|two|three|four|five|six)\b.*|.*:"
)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{4}"
    r"|\d\d?[-. ]+(?:jan|feb|ma[ry]|mai|apr|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
)
_DOTTED = re.compile(r"(\d+)[.,](\d+)")
_ROMAN = {
    "x" * tens + ones: 10 * tens + value
    for tens in range(4)
    for value, ones in enumerate(("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))
}
Key = tuple[tuple[int, str], ...]


def headings(listing: Listing) -> dict[int, str]:
    """The rows that are no works, and the section that each names, or "" for a remark.

    A title alone is a work with no size, unless it reads like a heading or the list opens with
    such a row and keeps to that habit.
    """
    table, sizes = listing.table, [size.name for size in listing.sizes]
    cells = {name: table.text(name) for name in table.columns}
    lone, found = {}, {}
    for row in range(len(table)):
        filled = [name for name in cells if cells[name][row]]
        words = (word for name in filled for word in re.findall(r"\w+", cells[name][row]))
        if "title" not in filled and all(unit_named(word) in METRES for word in words):
            found[row] = ""  # a rule, or the header's units
        elif len(filled) == 1 and filled[0] not in sizes:
            lone[row] = filled[0]
    credited = table.has("artist") or table.has("inventory number")
    habit = 0 in lone and (credited or len(lone) > 1) and not any(cells.get("section", ()))
    for row, name in lone.items():
        text, leads = cells[name][row], row + 1 < len(table) and row + 1 not in lone
        if name == "title":
            if leads and (habit or _HEADING.fullmatch(text)):
                found[row] = text
        elif name == "section" or re.search(r"[^\W\d]{3}", text):
            found[row] = text if name in ("section", *listing.leading) else ""
    return found


def sections(table: Table, heads: dict[int, str]) -> tuple[list[str], bool]:
    """Each row's section, and whether any was carried down from above.

    It is spelt as where it first occurs, so that "Sea" and "sea." are one section.
    """
    typed = [" ".join(name.split()) for name in table.text("section")]
    own = [label_key(name) for row, name in enumerate(typed) if row not in heads]
    named = list(filter(None, own))
    # Where a section is typed on row after row, an empty cell means that a work has none.
    on_each_row = any(one and one == other for one, other in pairwise(own))
    once = not on_each_row and len(own) - len(named) > len(named) - len(set(named))
    names = list(typed)
    for row, text in heads.items():
        names[row] = names[row] or ("" if named else " ".join(text.split()).rstrip(": "))
    if once:
        for row in range(1, len(names)):
            names[row] = names[row] or names[row - 1]
    first: dict[str, str] = {}
    carried = any(names[row] != typed[row] for row in range(len(table)) if row not in heads)
    return [first.setdefault(label_key(name), name) for name in names], carried


def orders(table: Table) -> tuple[list[float | None], list[str]]:
    """Each row's place along the route, if it has one, and warnings.

    Plain numbers stand for themselves. Labels such as 1.10, 2a or II.3 give their ranks.
    """
    cells = [plain(cell[:60]) for cell in table.text("order")]
    for row, cell in enumerate(cells):
        if _DATE.fullmatch(cell):
            problem = (
                f"the order {cell!r} has become a date: format that column as text, and retype"
            )
            raise table.fault(row, f"{problem} it")
    cells, warnings = _with_lost_zeros(table, cells)
    ranks = _ranks(cells)
    try:
        numbers = table.only(["order"]).numbers("order", blank=math.nan).tolist()
    except BadInput:
        return ranks, warnings
    if warnings or _counts_on(cells):
        return ranks, warnings
    both = sorted((n, r, c) for n, r, c in zip(numbers, ranks, cells, strict=True) if r and n > 0)
    for (_, rank, one), (_, next_rank, other) in pairwise(both):
        if rank > next_rank and _DOTTED.fullmatch(one) and _DOTTED.fullmatch(other):
            warnings = [
                f"{table.name}: the order was read as decimals, so {one} comes before {other}. "
                "If it is not meant so, give each as many digits, as in 1.05 and 1.25."
            ]
    return [None if math.isnan(number) else number for number in numbers], warnings


def in_sequence(works: Sequence[Artwork]) -> list[Artwork]:
    """Sections come by their lowest order, or else as they first occur.

    Works without an order end their section.
    """

    def order(work: Artwork) -> float:
        return math.inf if work.order is None else work.order

    names = list(dict.fromkeys(work.section for work in works))
    lowest = {name: min(order(work) for work in works if work.section == name) for name in names}
    rank = {name: number for number, name in enumerate(sorted(names, key=lowest.__getitem__))}
    return sorted(works, key=lambda work: (rank[work.section], order(work)))


def _with_lost_zeros(table: Table, cells: list[str]) -> tuple[list[str], list[str]]:
    """A spreadsheet makes 1.1 of 1.10, which shows where it repeats, or follows 1.9 in a run."""
    tenths = {cell for cell in cells if re.fullmatch(r"\d+[.,]10", cell)}
    if any(cells.count(cell) > 1 and f"{cell[:-2]}90" in cells for cell in tenths):
        cells = [re.sub(r"(?<=[.,]\d)0$", "", cell) for cell in cells]  # shown with two decimals
    mended, lines = list(cells), []
    for row, cell in enumerate(cells):
        if not (found := re.fullmatch(r"(\d+[.,])([1-9])", cell)) or f"{cell}0" in mended:
            continue
        before, after = (f"{found[1]}{10 * int(found[2]) + step}" for step in (-1, 1))
        between = cells[max(row - 1, 0) : row + 2] == [before, cell, after]
        if between or (before in cells and cell in cells[:row]):
            mended[row] += "0"
            lines.append(f"{cell} on line {table.lines[row]} as {mended[row]}")
    warning = (
        f"{table.name}: a spreadsheet seems to have dropped zeros from the order. The run took "
        f"{', '.join(lines[:5])}: format that column as text, and retype them."
    )
    return mended, [warning] * bool(lines)


def _counts_on(cells: list[str]) -> bool:
    """Whether the part after the point runs on past 9, as in 1.9 and 1.10, and is no decimal."""
    parts = [found.groups() for found in map(_DOTTED.fullmatch, cells) if found]
    short = {(whole, part) for whole, part in parts if len(part) == 1}
    return any(
        (short and re.fullmatch(r"[1-9]0", part)) or (part == "11" and (whole, "9") in short)
        for whole, part in parts
    )


def _ranks(cells: list[str]) -> list[float | None]:
    split = [re.findall(r"\d+|[^\W\d]+", cell) for cell in cells]
    leading = [words[0] for words in split if words and words[0].isalpha() and len(words[0]) < 3]
    roman = all(word in _ROMAN for word in leading)
    keys = [_key(words, roman) for words in split]
    rank = {key: float(number) for number, key in enumerate(sorted(set(filter(None, keys))), 1)}
    return [rank.get(key) for key in keys]


def _key(words: list[str], roman: bool) -> Key:
    """Empty for a word such as TBC. A word before the number, as in "Cat. 12", does not count."""
    if roman and words and words[0] in _ROMAN:
        words = [str(_ROMAN[words[0]]), *words[1:]]
    if words and words[0].isalpha() and words[0] in ("cat", "kat", "no", "nr"):
        words = words[1:]
    if not any(word.isdecimal() for word in words) and len("".join(words)) != 1:
        return ()
    return tuple((int(word), "") if word.isdecimal() else (10**60, word) for word in words)
