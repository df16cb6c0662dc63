"""Times written as text: ISO 8601, or a clock's reading after any date."""

import re
from datetime import UTC, datetime

import numpy as np

from ..arrays import Floats
from .table import Table

_HOUR_S, _DAY_S = 3600, 86_400
_LONGEST_PAUSE_S = 300  # over the turn of an hour; a smaller jump back is a clock that starts again
_ISO = re.compile(r"\d{4}-?\d\d-?\d\d[T ](\d\d:\d\d:|\d{4})\d\d([.,]\d+)?(Z|[-+][\d:]+)?")
# Unreal writes 2027.01.04-14.03.22, and some loggers put a colon before the milliseconds.
# Excel saves a time that has a fraction as 03:22.1, without its hour.
_CLOCK = re.compile(
    r"(?i)(?:(?:.*[\sT_-])?(\d+)([:.-])(\d\d?)\2|(\d+):)(\d\d?)(?:[.,:](\d+))?"
    r"\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|[-+]\d\d:?\d\d)?",
)


def clock_seconds(table: Table, column: str) -> Floats | None:
    """Seconds from some start, or None if the column holds numbers and not times of day."""
    if not re.search(r"\d:\d|\d-\d+[.-]\d|\dT\d", first := table.first(column)):
        return None
    dated = _ISO.fullmatch(first)
    seconds = np.empty(len(table))
    for row, cell in enumerate(table.text(column)):
        try:
            seconds[row] = _since_epoch(cell) if dated else _since_midnight(cell[:60])
        except ValueError:
            problem = f"'{cell[:40]}' is no time: write it like 2027-01-31T14:03:22.125"
            raise table.fault(row, f"{table.header(column)} {problem}") from None
    if dated:
        return seconds
    if seconds.max() < _HOUR_S:
        return np.unwrap(seconds, _HOUR_S - _LONGEST_PAUSE_S, period=_HOUR_S)
    # Other dates are not read, since 01/02 is either of two days: visits run on past midnight.
    return np.unwrap(seconds, period=_DAY_S)


def _since_epoch(cell: str) -> float:
    moment = datetime.fromisoformat(cell)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _since_midnight(cell: str) -> float:
    if not (match := _CLOCK.fullmatch(cell)):
        raise ValueError(cell)
    hours, _, minutes, only_minutes, seconds, fraction, half = match.groups("0")
    hour = int(hours) if half == "0" else int(hours) % 12 + 12 * (half in "pP")
    return _HOUR_S * hour + 60 * (int(minutes) + int(only_minutes)) + float(f"{seconds}.{fraction}")
