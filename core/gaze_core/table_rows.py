"""Split a table's text into the rows that hold data."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice
from operator import itemgetter

from .errors import BadInput
from .table_header import Header

LIMIT_LINE = 50_000  # characters
TOTAL = re.compile(r"(?i)((.{1,40} |sub-?)?total[se]?|sum|summe|gesamt|average|mean) ?(\(.*\))?:?")


def text_lines(file_name: str, text: str) -> Iterator[str]:
    """The lines of a text, without a second copy of all of it."""
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= LIMIT_LINE else text.rfind("\n", start, start + LIMIT_LINE + 1)
        if end < 0:
            raise BadInput(f"{file_name} has a line over the limit of {LIMIT_LINE:,} characters: give a CSV table.")
        yield from (line + "\n" for line in text[start:end].split("\n"))
        start = end + 1


def data_rows(file_name: str, text: str, header: Header, keys: Collection[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number, as wide as the header, leaving out empty rows, remarks, totals and headers."""
    lines = islice(text_lines(file_name, text), header.line, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    places = [header.places[name][0] for name in keys]
    key_cells = itemgetter(*places, places[0])
    width, line = len(header.cells), header.line + 1
    try:
        for row in reader:
            if len(row) != width:
                if any(cell.strip() for cell in row[width:]):
                    raise BadInput(
                        f"{file_name}, line {line}: there are more cells than headers: "
                        f"put quotes around any cell that holds {header.separator!r}."
                    )
                row = row[:width] + [""] * (width - len(row))
            if (all(key_cells(row)) or not _holds_no_data(row)) and row != header.cells:
                yield line, row
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{file_name}, line {line}: a quote does not close at its cell's end: correct it.") from error


def _holds_no_data(row: list[str]) -> bool:
    """Whether a row with gaps is empty, a remark or a total."""
    filled = [cell.strip() for cell in row if cell.strip()]
    return not filled or bool(TOTAL.fullmatch(filled[0])) or (len(filled) == 1 and filled[0].startswith("# "))
