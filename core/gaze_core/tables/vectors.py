"""Vectors in one cell, as engines print them: (1.0, 2.0, 3.0), X=1 Y=2 Z=3 or P=0 Y=90 R=0."""

import re

import numpy as np

from ..arrays import Floats
from .numbers import CELL_BREAK, NO_VALUE
from .table import Table

_LABEL = re.compile(r"""(?i)([a-z])[a-z]*["']?\s*[=:]""")
_TYPE_OR_LABEL = re.compile(r"""(?i)\(ind\)|[a-z]+(?:\d?\s*\(|["']?\s*[=:])""")
_PUNCTUATION = str.maketrans(dict.fromkeys("()[]{}<>,;|'\"", " "))


def is_vector(cell: str) -> bool:
    """Whether a cell holds two or more numbers in brackets, or three without."""
    return bool(re.search(r"[(\[].*\d[ ,;].*\d|\d[ ,;|]+\D{0,9}\d\S*?[ ,;|].*\d", cell[:200]))


def vector_parts(table: Table, column: str) -> dict[str, Floats]:
    """Each part's numbers, or NaN, by the initial of its label or else as x, y, z and w."""
    cells = ["" if cell.lower() in NO_VALUE else cell for cell in table.text(column)]
    text = CELL_BREAK.join(cells)
    if re.search(r"\d,?[ ;]+[^\d\0]*\d", text[:100_000]):
        # Gaps divide the parts, so a comma between digits is a decimal or a thousands mark.
        text = re.sub(r",(?<=\d,)(?=\d)", "" if "." in text else ".", text)
    bare = _TYPE_OR_LABEL.sub(" ", text).translate(_PUNCTUATION).split(CELL_BREAK)
    first = next(row for row, cell in enumerate(cells) if cell)
    parts = np.full((len(table), min(len(bare[first].split()), 4)), np.nan)
    for row in filter(cells.__getitem__, range(len(cells))):
        try:
            parts[row] = np.array(bare[row].split(), float).reshape(parts.shape[1])
        except ValueError:
            problem = f"'{cells[row][:40]}' is no vector like the others: write it as (1, 2, 3)"
            raise table.fault(row, f"{table.header(column)} {problem}") from None
    parts[np.isinf(parts)] = np.nan
    return dict(zip(_LABEL.findall(cells[first].lower()) or "xyzw", parts.T, strict=False))
