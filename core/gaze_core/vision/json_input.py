"""Read JSON files, and take values from them with a message that says where a wrong one is."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import BadInput
from ..files import read_text
from .scanpaths import Size

LIMIT_MB = 100
LONGEST_SIDE = 20_000  # pixels
FURTHEST = 1e6  # pixels, of any coordinate


def read_json(path: Path) -> Any:
    """A file's JSON value. A refusal names the line at fault."""
    text = read_text(path, LIMIT_MB)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{path.name}, line {error.lineno}, is not JSON ({error.msg}): correct it there."
        ) from error
    except (RecursionError, ValueError) as error:
        raise BadInput(
            f"{path.name} is nested too deeply or has an endless number: export it again."
        ) from error


def entry(item: Any, key: str, where: str) -> Any:
    """The value of a required key. `where` names the item in a refusal."""
    if not isinstance(item, dict) or item.get(key) is None:
        raise BadInput(f"{where} has no '{key}': add it.")
    return item[key]


def entries(item: Any, key: str, where: str) -> list[Any]:
    """The list under a required key."""
    if not isinstance(found := entry(item, key, where), list):
        raise BadInput(f"{where} has a '{key}' that is not a list: put it in square brackets.")
    return found


def numbers(item: Any, key: str, where: str, shape: tuple[int, ...]) -> Floats:
    """An array of this shape, in which -1 is any length."""
    given = entry(item, key, where)
    try:
        values = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        values = np.array(np.nan)
    fits = values.ndim == len(shape) and all(
        want in (-1, got) for want, got in zip(shape, values.shape, strict=True)
    )
    if not (fits and (np.abs(values) <= FURTHEST).all()):
        count = f"{shape[0]} " if shape and shape[0] >= 0 else ""
        wanted = ("a number", f"a list of {count}numbers", "a list of [x, y] numbers")[len(shape)]
        raise BadInput(
            f"{where} has a wrong '{key}': give {wanted}, no larger than {FURTHEST:,.0f}."
        )
    return values


def picture_size(width: float, height: float, where: str) -> Size:
    """Width and height as whole pixels, refused beyond LONGEST_SIDE."""
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE):
        raise BadInput(
            f"{where} cannot be {width:g} x {height:g} pixels: "
            f"give sides from 1 to {LONGEST_SIDE:,}."
        )
    return round(width), round(height)
