"""Split a table's text into the rows that hold data."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter

from ..errors import BadInput
from .header import Header

LIMIT_LINE = 50_000  # characters
TOTAL = re.compile(r"(?i)((.{1,40} |sub-?)?total[se]?|sum|summe|gesamt|average|mean) ?(\(.*\))?:?")
_BLOCK_CELLS = 16_384

Block = tuple[Sequence[int], dict[str, Sequence[str]]]  # some rows' line numbers, and their cells by column


def text_lines(file_name: str, text: str) -> Iterator[str]:
    return (line + "\n" for piece in _pieces(file_name, text) for line in piece.split("\n"))


def data_blocks(file_name: str, text: str, header: Header, keys: Collection[str]) -> Iterator[Block]:
    """The rows under the header. One with no gap in the `keys` columns is taken for data without a closer look."""
    if '"' in text:  # a quoted cell can run from one piece into the next
        lines = islice(text_lines(file_name, text), header.line, None)
        yield from _in_blocks(_data_rows(file_name, lines, header.line, header, keys), header)
        return
    done = header.line
    start = sum(map(len, islice(text_lines(file_name, text), done)))
    for piece in _pieces(file_name, text, start):
        if block := _tidy_block(piece, done, header, keys):
            yield block
        else:
            yield from _in_blocks(_data_rows(file_name, piece.split("\n"), done, header, keys), header)
        done += piece.count("\n") + 1


def _pieces(file_name: str, text: str, start: int = 0) -> Iterator[str]:
    """Runs of whole lines, so that there is never a second copy of all the text."""
    while start < len(text):
        end = len(text) if len(text) - start <= LIMIT_LINE else text.rfind("\n", start, start + LIMIT_LINE + 1)
        if end < 0:
            raise BadInput(f"{file_name} has a line over the limit of {LIMIT_LINE:,} characters: give a CSV table.")
        yield text[start:end]
        start = end + 1


def _tidy_block(piece: str, lines_before: int, header: Header, keys: Collection[str]) -> Block | None:
    """The quick way, for what programs write: one split for all the cells, if every row is whole and plain."""
    mark, stride, count = header.separator, len(header.cells) + 1, piece.count("\n") + 1
    marked = mark + piece.replace("\n", f"{mark}\n{mark}")
    cells = marked.split(mark)[1:]
    if len(cells) != stride * count - 1 or cells[stride - 1 :: stride] != ["\n"] * (count - 1):
        return None
    columns: dict[str, Sequence[str]] = {name: cells[place::stride] for name, (place,) in header.places.items()}
    if f"{mark} " in marked or mark.join(header.cells) in piece or not all(all(columns[key]) for key in keys):
        return None
    return range(lines_before + 1, lines_before + count + 1), columns


def _in_blocks(rows: Iterator[tuple[int, list[str]]], header: Header) -> Iterator[Block]:
    while block := list(islice(rows, _BLOCK_CELLS // len(header.cells))):
        lines, cells = zip(*block, strict=True)
        yield lines, {name: list(map(itemgetter(place), cells)) for name, (place,) in header.places.items()}


def _data_rows(
    file_name: str, lines: Iterable[str], lines_before: int, header: Header, keys: Collection[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number, as wide as the header, leaving out empty rows, remarks, totals and headers."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    places = [header.places[name][0] for name in keys]
    key_cells = itemgetter(*places, places[0])
    width, line = len(header.cells), lines_before + 1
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
            line = lines_before + reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{file_name}, line {line}: a quote does not close at its cell's end: correct it.") from error


def _holds_no_data(row: list[str]) -> bool:
    """Whether a row with gaps is empty, a remark or a total."""
    filled = [cell.strip() for cell in row if cell.strip()]
    return not filled or bool(TOTAL.fullmatch(filled[0])) or (len(filled) == 1 and filled[0].startswith("# "))
