"""The sheets of an .xlsx workbook as rows of text. Only stored values are read: nothing runs."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import BadInput
from .header import LIMIT_COLUMNS, LINES_SEARCHED

SUFFIXES = (".xlsx", ".xlsm")
LIMIT_MB = 300  # checklists carry photographs, which are not read
LIMIT_GROWTH_MB = 30  # by unpacking; 2,000 rows of 60 columns grow by a quarter of it
LIMIT_ROWS = 20_000  # down to the last one that holds something
LIMIT_CELLS = 2_000_000
LIMIT_CHARACTERS = 50_000_000  # many cells can share one long text
LAST_ROW = 1_048_576  # of the format
LINE_BREAK = "\u2028"  # stands for one inside a cell, so that a row stays one line

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")

Rows = list[list[str]]


def read_sheets(path: Path) -> Iterator[tuple[str, Rows]]:
    """The name and rows of each sheet that is not hidden."""
    from openpyxl import load_workbook

    try:
        _refuse_large(path)
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            book = load_workbook(path, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    with warnings.catch_warnings(action="ignore"):
                        rows = _rows(path, sheet)
                    yield sheet.title, rows
    except BadInput:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise BadInput(f"Cannot read {path} ({error.strerror}): check the path.") from error
    except Exception as error:  # the library passes on whatever its parsers raise
        raise BadInput(
            f"{path.name} cannot be read as a workbook: save it again as .xlsx with no password, "
            "or as 'CSV UTF-8'."
        ) from error


def _too_large(path: Path, limit: str) -> BadInput:
    return BadInput(f"{path.name} is over the limit of {limit}: copy the list to a new workbook.")


def _refuse_large(path: Path) -> None:
    size = path.stat().st_size
    if size > LIMIT_MB * 1e6:
        raise _too_large(path, f"{LIMIT_MB} MB")
    with zipfile.ZipFile(path) as archive:  # it unpacks no more than a part declares
        if sum(part.file_size for part in archive.infolist()) - size > LIMIT_GROWTH_MB * 1e6:
            raise _too_large(path, f"{LIMIT_GROWTH_MB} MB of unpacked cells")


def _rows(path: Path, sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs state them wrongly
    filled, cells, characters = {}, 0, 0
    for number, row in enumerate(islice(sheet.iter_rows(), LAST_ROW)):
        texts = [_text(cell) for cell in row[:LIMIT_COLUMNS]]
        cells, characters = cells + len(row), characters + sum(map(len, texts))
        if cells > LIMIT_CELLS or characters > LIMIT_CHARACTERS:
            raise _too_large(path, f"{LIMIT_CELLS:,} cells or {LIMIT_CHARACTERS:,} characters")
        if any(texts):
            if number >= LIMIT_ROWS:
                raise _too_large(path, f"{LIMIT_ROWS:,} rows")
            filled[number] = texts[: max(at for at, text in enumerate(texts) if text) + 1]
    height, width = max(filled, default=-1) + 1, max(map(len, filled.values()), default=0)
    if height * width > LIMIT_CELLS:
        raise _too_large(path, f"{LIMIT_CELLS:,} cells")
    rows = [(filled.get(number, []) + [""] * width)[:width] for number in range(height)]
    _unmerge(rows, _merged(sheet, height, width))
    if sum(len(text) for row in rows for text in row) > LIMIT_CHARACTERS:
        raise _too_large(path, f"{LIMIT_CHARACTERS:,} characters")
    return rows


def _text(cell: Any) -> str:
    """A number keeps the zeros that its format shows, as in 1.10 or 007, and all of its digits."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if type(value) not in (int, float):
        text = str(value).replace("_x000D_", "").replace("\0", "")
        return LINE_BREAK.join(text.strip().splitlines())
    whole, _, part = f"{value:.15g}".partition(".")
    if (shown := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format or "")) and "e" not in part:
        whole, part = whole.zfill(len(shown[1])), part.ljust(len(shown[2] or ""), "0")
    unit = re.search(r'"\s*(mm|cm|m|in|ft)\.?"', cell.number_format or "")
    return whole + f".{part}" * bool(part) + (f" {unit[1]}" if unit else "")


def _merged(sheet: Any, height: int, width: int) -> list[tuple[range, range]]:
    """The rows and columns of merged cells, which the library leaves out when it streams."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:
        corners = [range_boundaries(found.decode()) for found in _MERGED.findall(source.read())]
    areas = [
        (range(height)[top - 1 : bottom], range(width)[left - 1 : right])
        for left, top, right, bottom in corners
    ]
    if sum(len(down) * len(across) for down, across in areas) > height * width:
        raise ValueError("merged cells overlap")
    return [(down, across) for down, across in areas if down and across]


def _unmerge(rows: Rows, areas: list[tuple[range, range]]) -> None:
    """Each row gets the value of a cell that spans it. A header of two tiers becomes one row."""
    for down, across in areas:
        for number in down[1:]:
            rows[number][across[0]] = rows[down[0]][across[0]]
    tall = {down[0] for down, _ in areas if len(down) == 2 and down[0] < LINES_SEARCHED}
    upper = min(tall, default=None)
    groups = [across for down, across in areas if list(down) == [upper] and len(across) > 1]
    if upper is not None and groups:
        for across in groups:
            for at in across:
                rows[upper + 1][at] = f"{rows[upper + 1][at]} {rows[upper][across[0]][:200]}"
        rows[upper] = [""] * len(rows[upper])
