"""Numbers as spreadsheets in any country write them.

What could be read in two ways is refused, not guessed.
"""

import re
import unicodedata

import numpy as np

from ..arrays import Floats

CELL_BREAK = "\0"  # joins the cells of a column; no text file holds it
NO_VALUE = {"", ".", "-", "na", "n/a", "#n/a", "nan", "-nan(ind)", "nan(ind)", "null", "none"}

_GROUPED = {mark: rf"[1-9]\d{{0,2}}(?:{re.escape(mark)}\d{{3}})+" for mark in ".,"}
_EMPTY = re.compile(r"\0(?![^\0])")
_OTHER = {".": ",", ",": "."}
_QUANTITY = re.compile(r"([-+]?[\d.,]*\d[.,]?(?:e[-+]?\d+)?)\s*([^\d\s.,:/-]*)\.?")
_THOUSANDS_GAP = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")


class AmbiguousNumber(ValueError):
    """A number whose decimal mark is in doubt."""


def shows_decimal_mark(cells: str, mark: str) -> bool:
    """Whether any of these joined cells is a number only if `mark` is the decimal mark."""
    own, other = re.escape(mark), _OTHER[mark]
    fraction = rf"(?!{_GROUPED[mark]}(?![\de]))(?:\d*|{_GROUPED[other]}){own}\d+(?:e[-+]?\d+)?"
    millions = rf"{_GROUPED[other]}{re.escape(other)}\d{{3}}"
    number = rf"(?i)(?<![^\0]) *[-+\u2212]?(?:{fraction}|{millions}) *[a-z]{{0,3}} *(?![^\0])"
    return (mark in cells or other in cells) and bool(
        re.search(number, _THOUSANDS_GAP.sub("", cells))
    )


def plain_numbers(cells: str, decimal: str | None) -> Floats | None:
    """The quick way to read joined cells that each hold a bare number or nothing (NaN).

    None if one holds more.
    """
    if decimal != "." and "." in cells:
        return None
    row = CELL_BREAK + (cells.replace(",", ".") if decimal == "," else cells)
    filled = _EMPTY.sub("\0nan", row)[1:]
    try:
        values = np.loadtxt([filled], delimiter=CELL_BREAK, comments=None, ndmin=1)
    except ValueError:
        return None
    return None if np.isinf(values).any() else values


def parse_quantity(cell: str, decimal: str | None) -> tuple[float, str]:
    """A cell's number and the unit typed after it, if any.

    The ValueError says what to do about the cell.
    """
    typed = unicodedata.normalize("NFKC", cell).lower().replace("\u2212", "-").lstrip("'")
    match = _QUANTITY.fullmatch(_THOUSANDS_GAP.sub("", typed))
    if not match:
        raise ValueError("is not a number: correct it")
    digits, unit = match.groups()
    if decimal is None and (mark := next((mark for mark in ".," if digits.count(mark) == 1), None)):
        whole, part = digits.replace(mark, ""), digits.replace(mark, ".")
        raise AmbiguousNumber(f"could mean {whole} or {part}: write it as {whole} or {part}0")
    decimal = decimal or "."
    thousands = _OTHER[decimal]
    if thousands in digits and not re.fullmatch(
        rf"[-+]?{_GROUPED[thousands]}({re.escape(decimal)}\d*)?", digits
    ):
        raise AmbiguousNumber(
            f"does not use '{decimal}' for decimals as other numbers do: use one decimal mark"
        )
    try:
        return float(digits.replace(thousands, "").replace(decimal, ".")), unit
    except ValueError:
        raise ValueError("is not a number: correct it") from None
