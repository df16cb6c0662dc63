"""What is particular to Tobii Pro Lab's exports, which have a row for each sample of a fixation."""

import numpy as np

from ..arrays import Bools, Floats
from .header import name_key
from .table import SECONDS, Table

DURATION_HEADERS = ("eye movement event duration", "gaze event duration")
_LONGEST_USUAL_FIXATION_S = 20.0  # most last a quarter of a second, so more is in microseconds


def repeats_durations(table: Table, column: str) -> bool:
    """Whether the column gives a fixation's whole duration on each of its rows."""
    header = name_key(table.header(column)) if table.has(column) else ""
    return header.startswith(tuple(map(name_key, DURATION_HEADERS)))


def durations(table: Table, column: str, unit: str = "") -> Floats:
    """Seconds, or NaN. Tobii leaves the unit out of its headers unless it is asked to add it."""
    sampled = repeats_durations(table, column)
    tobii = sampled or table.header(column) == "Total_duration_of_fixations"
    assumed = tobii and not unit and not table.unit(column)
    seconds = table.numbers(column, blank=np.nan, units=SECONDS, unit="ms" if assumed else unit)
    too_long = (seconds > _LONGEST_USUAL_FIXATION_S).sum() > (seconds > 0).sum() / 2
    return seconds / 1000 if assumed and too_long and sampled else seconds


def fixation_rows(table: Table) -> Bools:
    """Which rows belong to fixations, by the column `event_type`. Without it, all do."""
    if not table.has("event_type"):
        return np.ones(len(table), bool)
    kinds, kind = table.labels("event_type")
    return np.array([name.casefold() == "fixation" for name in kinds])[kind]
