"""The one reader of CSV tables, as people and spreadsheets save them."""

import csv
import io
import math
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, compress, count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import BadInput
from ..files import read_text
from ..progress import Progress, Work, finish
from .header import (
    LINES_SEARCHED,
    Columns,
    Header,
    find_header,
    likeliest_header,
    split_unit,
    unit_named,
)
from .numbers import CELL_BREAK, NO_VALUE, parse_quantity, plain_numbers, shows_decimal_mark
from .rows import TOTAL, data_blocks
from .workbook import SUFFIXES, read_sheets

LIMIT_MB = 300
LIMIT_ROWS = 5_000_000
LIMIT_LINE = 50_000  # characters
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ticks": 1e-7, "ns": 1e-9, "min": 60.0}


class Sheet(NamedTuple):
    """The lines of a CSV file, or of one sheet of a workbook."""

    name: str
    first_lines: list[str]  # they hold the header
    later_lines: Iterator[str]
    line_count: int


@dataclass(frozen=True, eq=False)
class Table:
    """The wanted columns of a file.

    Each is kept as a few long strings, a tenth of the size of separate cells.
    """

    name: str  # of the file
    lines: Ints  # (rows,) each row's line in the file, counted from 1
    _header: Header
    _blocks: dict[int, list[str]]  # by place in the header

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def columns(self) -> list[str]:
        """The wanted columns that the file has."""
        return list(self._header.places)

    def has(self, column: str) -> bool:
        """Whether the file has this wanted column."""
        return column in self._header.places

    def header(self, column: str) -> str:
        """A column's header as the file has it."""
        return self._header.cells[self._header.places[column][0]].strip()

    def unit(self, column: str) -> str:
        """The unit in a column's header, by its short name ("cm", "ms"), or ""."""
        return split_unit(self.header(column))[1]

    def fault(self, row: int, problem: str) -> BadInput:
        """An error to raise about a row.

        `problem` gives the cause and the remedy, with no full stop.
        """
        return BadInput(f"{self.name}, line {self.lines[row]}: {problem}.")

    def text(self, column: str) -> list[str]:
        """A column's cells, trimmed. They are all empty if the file lacks the column."""
        return list(self._cells(column)) if self.has(column) else [""] * len(self)

    def first(self, column: str) -> str:
        """A column's first cell that has a value."""
        return next((cell for cell in self._cells(column) if cell.lower() not in NO_VALUE), "")

    def take(self, rows: Bools) -> "Table":
        """Only these rows, of which there is at least one."""
        kept = {at: compress(_split(blocks), rows.tolist()) for at, blocks in self._blocks.items()}
        blocks = {at: [CELL_BREAK.join(cells)] for at, cells in kept.items()}
        return replace(self, lines=self.lines[rows], _blocks=blocks)

    def without(self, columns: Collection[str]) -> "Table":
        """As if the file lacked these columns."""
        places = {name: at for name, at in self._header.places.items() if name not in columns}
        return replace(self, _header=replace(self._header, places=places))

    def only(self, columns: Collection[str]) -> "Table":
        """With these columns alone, so that no other has a say in the decimal mark."""
        table = self.without(set(self.columns) - set(columns))
        places = chain(*table._header.places.values())
        return replace(table, _blocks={at: self._blocks[at] for at in places})

    def choose(self, column: str, header: str, number: int = 1) -> "Table":
        """Of several that fit `column`, use the `number`th headed exactly so, or else alike."""
        fitting = self._header.places[column]
        exact = [at for at in fitting if self._header.cells[at].strip() == header] or fitting
        if not 0 < number <= len(exact):
            raise BadInput(f"{self.name} has no column '{header}#{number}': correct the mapping.")
        chosen = exact[number - 1]
        places = {
            name: [at for at in others if at != chosen] or others  # it is nobody else's twin
            for name, others in self._header.places.items()
        }
        return replace(self, _header=replace(self._header, places=places | {column: [chosen]}))

    def labels(self, column: str) -> tuple[list[str], Ints]:
        """A column's distinct texts in order of appearance, and each row's index among them."""
        seen: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, self._cells(column)), np.int64, len(self))
        return list(seen), codes

    def numbers(
        self,
        column: str,
        blank: float | None = None,
        units: Mapping[str, float] | None = None,
        unit: str = "",
    ) -> Floats:
        """A column's numbers.

        An empty cell, or a missing column, counts as `blank`; without that it is refused.

        With `units`, such as METRES, each number is multiplied by the worth of the unit typed after
        it, or else of `unit`, or else of the header's unit. A number with none of these is refused.
        """
        if not self.has(column) and blank is not None:
            return np.full(len(self), blank)
        worth = {"": 1.0, self.unit(column): 1.0} if units is None else dict(units)
        if units is not None and (usual := unit or self.unit(column)) in units:
            worth[""] = units[usual]
        decimal = self.decimal_mark(column)
        parts: list[Floats] = [np.zeros(0)]
        start = 0
        own = self._own(column)
        for at in range(0, len(own), 16):  # numpy parses long runs quicker
            block = CELL_BREAK.join(own[at : at + 16])
            values = plain_numbers(block, decimal) if "" in worth else None
            if values is None or (blank is None and np.isnan(values).any()):
                cells = enumerate(block.split(CELL_BREAK), start)
                parts.append(
                    np.array([self._number(column, *cell, decimal, blank, worth) for cell in cells])
                )
            else:
                parts.append(np.where(np.isnan(values), blank or 0.0, values * worth[""]))
            start += len(parts[-1])
        return np.concatenate(parts)

    def _own(self, column: str) -> list[str]:
        """A column's blocks. Two columns of one name matter only if they are used, and differ."""
        first, *others = self._header.places[column]
        for other in (at for at in others if self._blocks[at] != self._blocks[first]):
            both = " and ".join(f"'{self._header.cells[at].strip()}'" for at in (first, other))
            raise BadInput(f"{self.name} has two {column} columns, {both}: remove or rename one.")
        return self._blocks[first]

    def _cells(self, column: str) -> Iterator[str]:
        blocks = (unicodedata.normalize("NFC", block) for block in self._own(column))
        return map(str.strip, _split(blocks))

    def decimal_mark(self, column: str) -> str | None:
        """The mark that the column's numbers show, or else the other columns'.

        None if it stays open.
        """
        own = self._own(column)
        commas = any("," in block for block in own)
        if not commas and (self._header.separator == "," or not any("." in block for block in own)):
            return "."
        for block in chain(own, *self._blocks.values()):
            for mark in ".,":
                if shows_decimal_mark(block, mark):
                    return mark
        # Semicolons come from countries where 1.234 is over a thousand.
        return None if commas or self._header.separator == ";" else "."

    def _number(
        self,
        column: str,
        row: int,
        cell: str,
        decimal: str | None,
        blank: float | None,
        worth: dict[str, float],
    ) -> float:
        cell = cell.strip()
        if cell.lower() in NO_VALUE:
            if blank is None:
                raise self.fault(
                    row, f"{self.header(column)} has no value: fill it in, or remove the row"
                )
            return blank
        try:
            value, typed = parse_quantity(cell[:100], decimal)
            if not math.isfinite(value) or len(cell) > 100:
                raise ValueError("is too large: correct it")
            if unit_named(typed) not in worth:
                known = ", ".join(filter(None, worth))
                raise ValueError(
                    f"needs a unit: add one of {known} to the header"
                    if known
                    else "is not a number"
                )
        except ValueError as error:
            raise self.fault(row, f"{self.header(column)} '{cell[:40]}' {error}") from None
        return value * worth[unit_named(typed)]


def read_table(path: Path, columns: Columns, required: Collection[str] = ()) -> Table:
    """Read `columns`, each found by name or alias, whatever its case, spacing and unit."""
    return finish(reading_table(path, columns, required))


def reading_table(path: Path, columns: Columns, required: Collection[str] = ()) -> Work[Table]:
    """`read_table` in slices."""
    sheet = _open(path)
    header = find_header(path.name, sheet.first_lines, columns, required)
    return (yield from reading_rows(sheet, header, required or list(header.places)[:2]))


def sheets_of(path: Path, limit_mb: float) -> Iterator[Sheet]:
    """Those of a workbook, or a CSV file of up to `limit_mb` as the only one."""
    if path.suffix.lower() not in SUFFIXES:
        yield _open(path, limit_mb)
        return
    for name, rows in read_sheets(path):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows)
        text.seek(0)
        yield Sheet(
            f"{path.name}, sheet {name!r}", list(islice(text, LINES_SEARCHED)), text, len(rows)
        )


def reading_rows(
    sheet: Sheet, header: Header, keys: Collection[str], most_rows: int = LIMIT_ROWS
) -> Work[Table]:
    """The table under a header. A row with a gap in the `keys` columns may be a total or remark.

    It stops soon after `most_rows`, for the caller to refuse.
    """
    blocks: dict[int, list[str]] = {at: [] for at in chain(*header.places.values())}
    lines: list[Ints] = [np.zeros(0, int)]
    row_count = 0
    below = chain(sheet.first_lines[header.line :], sheet.later_lines)
    for numbers, cells in data_blocks(sheet.name, below, header, keys):
        lines.append(np.array(numbers))
        for at, column in blocks.items():
            column.append(CELL_BREAK.join(cells[at :: len(header.cells)]))
        if (row_count := row_count + len(numbers)) > most_rows + 1:  # the last may be a total
            break
        yield Progress(f"Reading {sheet.name}", numbers[-1] / (sheet.line_count + 1))
    if len(lines) == 1:
        raise BadInput(
            f"{sheet.name} has no rows under its header: add some, or choose another file."
        )
    return _without_total(Table(sheet.name, np.concatenate(lines), header, blocks))


def find_columns(path: Path, columns: Columns) -> dict[str, list[int]]:
    """Which of `columns` a file has, and where, without reading its rows."""
    return likeliest_header(_open(path).first_lines, columns).places


def _split(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(block.split(CELL_BREAK) for block in blocks)


def _open(path: Path, limit_mb: float | None = None) -> Sheet:
    # An .xls may be text, as EyeLink's reports are. A true one is refused when it is decoded.
    if path.suffix.lower() in (*SUFFIXES, ".ods", ".numbers"):
        raise BadInput(f"{path.name} is a workbook: save its sheet as 'CSV UTF-8'.")
    text = read_text(path, limit_mb or LIMIT_MB)
    if CELL_BREAK in text:
        raise BadInput(
            f"{path.name} holds NUL characters, so it is not UTF-8 text: save it as 'CSV UTF-8'."
        )
    if (line_count := text.count("\n")) > LIMIT_ROWS + 1:
        raise BadInput(
            f"{path.name} is over the limit of {LIMIT_ROWS:,} rows: "
            "split it, or keep fewer samples."
        )
    starts = range(0, len(text) - LIMIT_LINE, 1000)
    if any(text.find("\n", at, at + LIMIT_LINE + 1) < 0 for at in starts):
        limit = f"the limit of {LIMIT_LINE:,} characters"
        raise BadInput(f"{path.name} has a line over {limit}: give a CSV table.")
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # StringIO is four times as large
    return Sheet(path.name, list(islice(lines, LINES_SEARCHED)), lines, line_count)


def _without_total(table: Table) -> Table:
    """A full last row that is called a total is dropped only if it adds up.

    A painting may be called Total too.
    """
    last = (blocks[-1].rpartition(CELL_BREAK)[2].strip() for blocks in table._blocks.values())
    if len(table) < 3 or not any(map(TOTAL.fullmatch, last)):
        return table
    for name in table.columns:
        with suppress(BadInput):  # a column of text
            values = table.numbers(name, blank=0.0)
            if values[-1] and math.isclose(values[-1], values[:-1].sum(), rel_tol=1e-3):
                return table.take(table.lines < table.lines[-1])
    return table
