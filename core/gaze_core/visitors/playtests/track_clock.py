"""The times of a track in seconds, also where its header names no unit."""

import numpy as np

from ...arrays import Bools, Floats, Ints, length
from ...errors import BadInput
from ...tables.table import SECONDS, Table
from ...tables.times import clock_seconds
from .dwell import LONGEST_S
from .logs import WHO

UNITS = ("s", "ms", "us", "ticks", "ns")
STEPS_S = (1 / 2500, 60.0)  # from the fastest eye trackers to waypoints
SURELY_SECONDS = 2.0  # a step up to this, in milliseconds, would be faster than any headset
FASTEST_M_S = 40.0  # a motorway
# Each spans a factor of ten, so that it picks at most one unit.
HEADSET_STEPS_S = (1 / 251, 1 / 25.1)
WALKING_M_S = (0.3, 3.0)
# Seconds before 1970 at which the clocks of Unix, Windows and .NET start.
EPOCHS_S = np.array([0, 11_644_473_600, 62_135_596_800])
OUR_CENTURY_S = (946_684_800, 4_102_444_800)  # the years 2000 to 2100


def seconds_of_rows(
    table: Table,
    visit: Ints,
    metres: Floats,
    time_unit: str,
) -> tuple[Floats, Ints]:
    """Each row's time, and the rows that have a position in the order of visit and time.

    Clocks that would silently give wrong dwell are refused, such as several visits taken for one.
    """
    unit = table.unit("time") if time_unit == "auto" else time_unit
    times = clock_seconds(table, "time")
    bare = times is None and unit not in SECONDS and not table.first("time")[-1:].isalpha()
    if times is None:
        times = table.numbers("time", units=SECONDS, unit=unit if unit in SECONDS else "s")
    order = np.lexsort((times, visit))
    order = order[np.isfinite(metres).all(axis=1)[order]]
    steps = np.diff(times[order])[np.diff(visit[order]) == 0]
    step = float(np.median(steps[steps > 0])) if steps.any() else 1.0
    worth = SECONDS[_unit(table.name, step, times[order[0]], visit, metres[order])] if bare else 1.0
    if step * worth < STEPS_S[0] / 10:
        raise BadInput(
            f"The times in {table.name} step by {step * worth:g} s: check the time unit.",
        )
    if not any(map(table.has, WHO)):
        for row in np.flatnonzero(np.diff(times) * worth < -1.0)[:1]:
            raise table.fault(
                row + 1,
                "the time starts again: add a visitor column, or give a file for each visit",
            )
    if np.count_nonzero(steps) <= 0.5 * len(steps):
        raise BadInput(
            f"Most rows of {table.name} repeat a time: add a visitor column or finer times.",
        )
    return times * worth, order


def _unit(name: str, step: float, start: float, visit: Ints, metres: Floats) -> str:
    """The one unit in which the dates, the rate and the visitors' pace make sense."""
    worth = np.array([SECONDS[unit] for unit in UNITS])
    steps = step * worth
    fits = _within(steps, STEPS_S)
    dated = fits & _within(start * worth - EPOCHS_S[:, None], OUR_CENTURY_S).any(axis=0)
    speeds = length(np.diff(metres[:100_000], axis=0)).mean() / steps
    fits &= (steps * np.median(np.bincount(visit)) <= LONGEST_S) & (speeds <= FASTEST_M_S)
    fits = dated if dated.any() else fits
    if step <= SURELY_SECONDS and (fits[0] or not fits.any()):
        return "s"
    if fits.sum() > 1:
        lag = min(20, len(metres) - 1)  # samples, over which jitter is small beside a walk
        paces = np.quantile(length(metres[lag:] - metres[:-lag]), 0.9) / (lag * steps)
        fits &= _within(steps, HEADSET_STEPS_S) | _within(paces, WALKING_M_S)
    if fits.sum() != 1:
        remedy = f"set the time unit ({', '.join(UNITS)})"
        raise BadInput(f"The times in {name} step by {step:g} and have no unit: {remedy}.")
    return UNITS[fits.argmax()]


def _within(values: Floats, limits: tuple[float, float]) -> Bools:
    return (limits[0] <= values) & (values < limits[1])
