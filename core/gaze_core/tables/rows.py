"""Pick the rows that hold data from a table's lines."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice

from ..errors import BadInput
from .header import Header
from .numbers import CELL_BREAK

TOTAL = re.compile(r"(?i)((.{1,40} |sub-?)?total[se]?|sum|summe|gesamt|average|mean) ?(\(.*\))?:?")
_BLOCK_CELLS = 4096  # more rows alive at once make Python stop to collect garbage
_BARE_VECTOR = re.compile(r"\([-+=.\w\0]+\)")

Block = tuple[Sequence[int], list[str]]  # some rows' line numbers, and their cells end to end


def data_blocks(
    file_name: str,
    lines: Iterable[str],
    header: Header,
    keys: Collection[str],
) -> Iterator[Block]:
    """The rows in the `lines` under a header, without empty ones, remarks, totals and headers.

    A row with no gap in the `keys` columns is taken for data.
    """
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    places, width = [header.places[name][0] for name in keys], len(header.cells)
    while True:
        before = reader.line_num
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, _BLOCK_CELLS // width))
        except csv.Error as error:
            where = f"{file_name}, line {_starts(rows, header.line + before)[-1]}"
            problem = "a quote does not close at its cell's end: correct it"
            raise BadInput(f"{where}: {problem}.") from error
        if not rows:
            return
        starts: Sequence[int] = range(header.line + before + 1, header.line + reader.line_num + 1)
        cells = list(chain.from_iterable(rows))
        # What programs write needs no look at each row.
        regular = len(starts) == len(rows) and set(map(len, rows)) == {width}
        filled = all(all(cells[at::width]) for at in places)
        if not (regular and filled) or header.cells in rows:
            fitted = {
                line: _fitted(row, header, f"{file_name}, line {line}")
                for line, row in zip(_starts(rows, header.line + before), rows, strict=False)
            }
            starts = [line for line, row in fitted.items() if _is_data(row, header, places)]
            cells = [cell for line in starts for cell in fitted[line]]
        if starts:
            yield starts, cells


def _starts(rows: list[list[str]], lines_before: int) -> list[int]:
    """The line on which each row starts, and the one after them. A quoted cell can span lines."""
    spans = (1 + "".join(row).count("\n") for row in rows)
    return list(accumulate(spans, initial=lines_before + 1))


def _fitted(row: list[str], header: Header, where: str) -> list[str]:
    """A row at the header's width. Loggers write a vector such as (1, 2, 3) without quotes."""
    width = len(header.cells)
    if len(row) > width:
        joined = _BARE_VECTOR.sub(lambda it: it[0].replace(CELL_BREAK, ","), CELL_BREAK.join(row))
        row = joined.split(CELL_BREAK)
    if any(cell.strip() for cell in row[width:]):
        remedy = f"put quotes around any cell that holds {header.separator!r}"
        raise BadInput(f"{where}: there are more cells than headers: {remedy}.")
    return row[:width] + [""] * (width - len(row))


def _is_data(row: list[str], header: Header, keys: list[int]) -> bool:
    """A row with gaps may be empty, a remark or a total."""
    if all(map(row.__getitem__, keys)):
        return row != header.cells
    first, *others = [cell.strip() for cell in row if cell.strip()] or [""]
    return not (not first or TOTAL.fullmatch(first) or (first.startswith("# ") and not others))
