"""What is particular to the fixation reports of EyeLink Data Viewer."""

import numpy as np

from ..errors import BadInput
from ..tables.header import Columns, name_key
from ..tables.numbers import NO_VALUE
from ..tables.table import Table

# These come before any other header, since a trial variable may be called x, trial or duration.
_HEADERS = {
    "x": ("CURRENT_FIX_X",),
    "y": ("CURRENT_FIX_Y",),
    "duration": ("CURRENT_FIX_DURATION",),
    "fixation": ("CURRENT_FIX_INDEX", "CURRENT_FIX_START"),
    "trial": ("TRIAL_INDEX",),
}
_SESSION = ("RECORDING_SESSION_LABEL", "DATA_FILE")
# Read in these reports only. Other tables are in the picture's pixels, with a name for each target.
OWN_COLUMNS = {
    "session": (*_SESSION, "session"),
    "own x": ("x", "fixation x", "fix x", "gaze x"),
    "target": ("target name", "target object"),
    "image left": ("picture left",),
    "image top": ("picture top",),
    "screen width": ("display width",),
    "screen height": ("display height",),
}
_UNSET = (*NO_VALUE, "undefined", "undefinednull")  # a variable that a trial did not send


def with_columns(columns: Columns) -> Columns:
    """`columns`, and a report's. A variable that names the person comes before their session."""
    firsts = {name: (*headers, name, *columns[name]) for name, headers in _HEADERS.items()}
    lasts = {
        "subject": (*columns["subject"], *_SESSION),
        "trial": (*firsts["trial"], "TRIAL_LABEL"),
    }
    return {**columns, **firsts, **lasts, **OWN_COLUMNS}


def is_report(table: Table) -> bool:
    """Whether a table that was read `with_columns` is a fixation report."""
    return name_key(table.header("x")).startswith(name_key(_HEADERS["x"][0]))


def unit_of(header: str) -> str:
    """Milliseconds for a report's durations, whose header names no unit. Otherwise ""."""
    return "ms" if name_key(header) == name_key(_HEADERS["duration"][0]) else ""


def searches(table: Table) -> Table:
    """Without the rows that have no fixation, no picture or no target."""
    if table.has("trial"):  # Experiment Builder's users often have a trial_index of their own
        table = table.choose("trial", _HEADERS["trial"][0])
    _check_one_x(table)
    kept = np.ones(len(table), bool)
    for column in filter(table.has, ("x", "y", "image", "target", "target x0")):
        names, codes = table.labels(column)
        kept &= np.array([name.lower() not in _UNSET for name in names])[codes]
        if not kept.any():
            raise BadInput(
                f"{table.name} has no fixation with a value for {table.header(column)}: "
                "export the searches' trials, with that variable set."
            )
    return table if kept.all() else table.take(kept)


def _check_one_x(table: Table) -> None:
    """An x that changes within a trial is no trial variable, but someone's own correction."""
    if not table.has("own x"):
        return
    columns = filter(table.has, ("own x", "subject", "session", "trial", "image"))
    moved, *others = (np.diff(table.labels(column)[1]) != 0 for column in columns)
    if (moved & ~np.any(others, axis=0)).any():
        raise BadInput(
            f"{table.name} has two x columns, '{table.header('x')}' and "
            f"'{table.header('own x')}': remove or rename one, and likewise for y."
        )
