"""Find a table's header among its first lines, with its separator and the unit of each column."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from ..errors import BadInput

# Each column's name, and the other headers that it goes by, best first. The name comes first unless
# it is listed. A name that ends in * stands for all the columns whose headers start that way; each
# is then known by its header.
Columns = Mapping[str, tuple[str, ...]]

SEPARATORS = ",;\t|"
LINES_SEARCHED = 50
LIMIT_COLUMNS = 2000
_SPELLINGS = {
    "s": "s sec secs second seconds",
    "ms": "ms msec millisecond milliseconds",
    "us": "us μs microsecond microseconds",
    "ns": "ns nanosecond nanoseconds",
    "ticks": "ticks 100ns",
    "min": "min mins minute minutes",
    "m": "m metre metres meter meters",
    "cm": "cm centimetre centimetres centimeter centimeters",
    "mm": "mm millimetre millimetres millimeter millimeters",
    "in": 'in inch inches "',
    "ft": "ft foot feet",
    "px": "px pixel pixels",
    "deg": "deg degree degrees °",
    "rad": "rad radian radians",
}
_UNITS = {
    spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()
}


@dataclass(frozen=True)
class Header:
    """A table's line of column names, and where the wanted columns are in it."""

    line: int  # counted from 1
    separator: str
    cells: list[str]
    places: dict[str, list[int]]  # for each column found, the cells that fit it best


_NO_HEADER = Header(0, ",", [], {})


def unit_named(word: str) -> str:
    """The short name of a unit, such as "cm" for "Centimetres". An unknown word stays as it is."""
    return _UNITS.get(word.replace(" ", "").casefold(), word.strip().casefold())


def split_unit(header: str) -> tuple[str, str]:
    """The name and unit in a header such as "Width (cm)", "dwellMs" or "Time in seconds"."""
    text = (
        re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
        .casefold()
        .strip(" :*")
    )
    if match := re.fullmatch(r"(.+?)[(\[](?:in )?([^()\[\]]*)[)\]]", text):
        return match[1], unit_named(match[2])
    words = re.split(r"[ _,./-]+", text)
    if len(words) > 1 and words[-1] in _UNITS:
        return " ".join(words[: -2 if len(words) > 2 and words[-2] == "in" else -1]), _UNITS[
            words[-1]
        ]
    return text, _UNITS.get(text, "")


def find_header(
    file_name: str, lines: list[str], columns: Columns, required: Collection[str]
) -> Header:
    """The first line that names all required columns, split so as to find the most columns."""
    nearest = _NO_HEADER
    for header in _candidates(lines, columns):
        if len(header.places) >= min(2, len(required) or len(columns)) and set(required) <= set(
            header.places
        ):
            return _with_units_below(header, lines)
        nearest = max(nearest, header, key=_merit)
    missing = next(name for name in (*required, *columns) if name not in nearest.places)
    found = ", ".join(cell.strip()[:30] for cell in nearest.cells[:12] if cell.strip())
    if not found:
        raise BadInput(f"{file_name} is empty: give a table with a header row.")
    names = " or ".join(f"'{name}'" for name in dict.fromkeys((missing, *columns[missing][:2])))
    raise BadInput(
        f"{file_name} has no {missing} column (line {nearest.line} has: {found}): head one {names}."
    )


def likeliest_header(lines: list[str], columns: Columns) -> Header:
    """The line that names most columns, to tell what kind of table a file is."""
    return max(_candidates(lines, columns), key=_merit, default=_NO_HEADER)


def header_rows(lines: list[str]) -> list[Header]:
    """Each of the first rows as each separator splits it, most cells first. One may span lines."""
    rows = []
    for separator in SEPARATORS:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):  # under the wrong separator, a quote may never close
            for cells in reader:
                _refuse_wide(reader.line_num, cells)
                rows.append(_with_units_below(Header(reader.line_num, separator, cells, {}), lines))
    return sorted(rows, key=lambda row: (row.line, -len(row.cells)))


def split_mapping(mapping: str) -> Iterator[tuple[str, str | None, int]]:
    """Each name in "x=HeadX, time=Clock#2", its header, and which of the columns so headed.

    The header is None if an entry has no "=". A comma in brackets belongs to its header.
    """
    for entry in filter(str.strip, re.split(r"[,;](?![^()]*\))", mapping)):
        name, equals, header = (part.strip() for part in entry.partition("="))
        nth = re.fullmatch(r"(.+?) *#(\d{1,4})", header)
        yield (name, nth[1], int(nth[2])) if nth else (name, header if equals else None, 1)


def _with_units_below(header: Header, lines: list[str]) -> Header:
    """Instruments give the units in a row of their own, which then counts as part of the header."""
    below = csv.reader(lines[header.line : header.line + 1], delimiter=header.separator)
    units = [unit_named(cell.strip("()[]- ")) for cell in next(below, [])]
    if not any(units[1:]) or not set(units) <= {"", *_SPELLINGS}:
        return header
    cells = list(header.cells)
    for at, (cell, unit) in enumerate(zip(header.cells, units, strict=False)):
        own = split_unit(cell[:200])[1]
        if unit and own != unit:
            if own in _SPELLINGS:
                raise BadInput(
                    f"Line {header.line + 1} of the table gives {unit} under '{cell[:40]}': "
                    "give one unit."
                )
            cells[at] = f"{cell} ({unit})"
    return replace(header, line=header.line + 1, cells=cells)


def _candidates(lines: list[str], columns: Columns) -> Iterator[Header]:
    for number, line in enumerate(lines, 1):
        yield max((_split(number, line, mark, columns) for mark in SEPARATORS), key=_merit)


def _merit(header: Header) -> tuple[int, int]:
    return len(header.places), len(header.cells)


@lru_cache(4096)
def name_key(text: str) -> str:
    """What is left of a name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def label_key(name: str) -> str:
    """The same for all the ways in which one person, picture or object gets typed.

    Inner punctuation counts.
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def _split(number: int, line: str, separator: str, columns: Columns) -> Header:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    _refuse_wide(number, cells)
    return Header(number, separator, cells, places_of(cells, columns))


def _refuse_wide(number: int, cells: list[str]) -> None:
    if len(cells) > LIMIT_COLUMNS:
        raise BadInput(
            f"Line {number} of the table is over the limit of {LIMIT_COLUMNS:,} columns: "
            "remove some."
        )


def places_of(cells: list[str], columns: Columns) -> dict[str, list[int]]:
    """For each of `columns` that is among a header's cells, those that fit it best."""
    whole = [name_key(cell) for cell in cells]
    bare = [name_key(split_unit(cell[:200])[0]) for cell in cells]
    keys = {*whole, *bare}
    places: dict[str, list[int]] = {}
    for name, aliases in columns.items():
        ranks = _ranks(name, aliases)
        if name.endswith("*"):
            places |= {
                cells[at].strip(): [at]
                for at, key in enumerate(whole)
                if key.startswith(name_key(name))
            }
        elif best := min(ranks.keys() & keys, key=ranks.__getitem__, default=""):
            fitting = whole if best in whole else bare
            places[name] = [at for at, key in enumerate(fitting) if key == best]
    return places


@lru_cache(256)
def _ranks(name: str, aliases: tuple[str, ...]) -> dict[str, int]:
    wanted = dict.fromkeys(map(name_key, aliases if name in aliases else (name, *aliases)))
    return {key: rank for rank, key in enumerate(wanted)}
