"""How long each visitor looked at each panel, and reading that from dwell tables."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ...arrays import Bools, Floats, Ints
from ...brief.tracks import TrackSettings
from ...errors import BadInput
from ...progress import Work
from ...tables import tobii
from ...tables.header import name_key
from ...tables.table import Table
from .logs import DWELL, TRACK, WHO, log_columns, log_files, read_log, visits_of_rows

LONGEST_S = 4 * 3600.0  # a longer look is a mistaken unit


@dataclass(frozen=True, eq=False)
class Dwell:
    seconds: sparse.csr_array  # (visits, panels)
    warnings: tuple[str, ...] = ()

    @classmethod
    def of_looks(cls, visit: Ints, panel: Ints, seconds: Floats, shape: tuple[int, int]) -> "Dwell":
        """Several looks add up, and no look means zero."""
        return cls(sparse.csr_array((seconds, (visit, panel)), shape=shape))

    @property
    def visits(self) -> int:
        return self.seconds.shape[0]

    @property
    def mean(self) -> Floats:
        """(panels,) seconds per visit, counting those who never looked."""
        return self.seconds.sum(axis=0) / self.visits


def read_dwell(settings: TrackSettings, panels: Sequence[str]) -> Work[Dwell]:
    """The dwell on the named panels. The visitors of different files are different people."""
    files = log_files(settings.file)
    by_name = _PanelNames(panels)
    parts = []
    for path in files:
        by_area = log_columns(path, settings.columns).keys() - {*WHO, *DWELL, *TRACK}
        table = yield from read_log(
            path, DWELL, ["dwell"] if by_area else ["panel", "dwell"], settings.columns
        )
        if len(files) == 1 and not any(table.has(who) and table.first(who) for who in WHO):
            raise BadInput(
                f"{table.name} has no visitor column that is filled in: head one 'visitor', "
                "or give a file for each visitor."
            )
        parts.append(_dwell_of(table, by_name, settings.time_unit))
    seconds = sparse.csr_array(sparse.vstack([part.seconds for part in parts]))
    warnings = [warning for part in parts for warning in part.warnings]
    return Dwell(seconds, (*by_name.check(files[0].name), *warnings[:3]))


class _PanelNames:
    """Finds panels by the names in a log. Engines change letter case and punctuation, so those need not match."""

    def __init__(self, panels: Sequence[str]) -> None:
        self.panels = list(panels)
        self._exact = {name: index for index, name in enumerate(panels)}
        self._loose: dict[str, int] = {}
        for index, key in enumerate(map(name_key, panels)):
            self._loose[key] = -1 if key in self._loose else index
        self._found: dict[str, int] = {}

    def index(self, label: str) -> int:
        """-1 for a label that names no panel."""
        return self._found.setdefault(
            label, self._exact.get(label, self._loose.get(name_key(label), -1))
        )

    def check(self, log: str) -> tuple[str, ...]:
        """Warnings about what did not match. A likely misspelling is refused: its panel would count as unseen."""
        unknown = [label for label, index in self._found.items() if label and index < 0]
        seen = set(self._found.values())
        unseen = [name for index, name in enumerate(self.panels) if index not in seen]
        if len(unseen) == len(self.panels):
            example = f" (it has '{unknown[0]}')" if unknown else ""
            raise BadInput(
                f"{log} names none of the panels{example}: use object names, such as '{unseen[0]}'."
            )
        for label in unknown[:200]:
            for near in difflib.get_close_matches(label, unseen, 1, 0.8):
                raise BadInput(
                    f"{log} names '{label}', which is no panel, and never names '{near}': "
                    "correct the name, or remove its rows."
                )
        notes = {
            "Names left out as they are no panels": unknown,
            "Panels with no row, taken as 0 s": unseen,
        }
        return tuple(
            f"{note}: {len(names)}, such as '{names[0]}'." for note, names in notes.items() if names
        )


def _dwell_of(table: Table, by_name: _PanelNames, time_unit: str) -> Dwell:
    visit, written = visits_of_rows(table), _durations(table, time_unit)
    seconds = np.nan_to_num(written)
    event, counts = _events(table, visit, seconds), tobii.fixation_rows(table)
    rows, panel = (
        np.concatenate(part)
        for part in zip(*_hits(table, by_name, counts, np.isnan(written)), strict=True)
    )
    _, once = np.unique(event[rows] * len(by_name.panels) + panel, return_index=True)
    rows, shape = rows[once], (int(visit.max()) + 1, len(by_name.panels))
    untimed = table.lines[rows[np.isnan(written[rows])]]
    dwell = Dwell.of_looks(visit[rows], panel[once], seconds[rows], shape)
    if not len(untimed):
        return dwell
    warning = f"Looks with no time, taken as 0 s: {len(untimed)}, such as {table.name}, line {untimed[0]}."
    return replace(dwell, warnings=(warning,))


def _durations(table: Table, time_unit: str) -> Floats:
    seconds = tobii.durations(table, "dwell", "" if time_unit == "auto" else time_unit)
    for row in np.flatnonzero((seconds < 0) | (seconds > LONGEST_S))[:1]:
        raise table.fault(
            row, f"a look cannot last {seconds[row]:g} s: correct it, or the time unit"
        )
    return seconds


def _events(table: Table, visit: Ints, seconds: Floats) -> Ints:
    """A number for each row, shared by the rows that repeat one fixation's duration, as Tobii's do."""
    if not (table.has("event") or tobii.repeats_durations(table, "dwell")):
        return np.arange(len(table))
    marks = [
        visit,
        seconds,
        *(table.labels(name)[1] for name in ("event", "event_type") if table.has(name)),
    ]
    order = np.argsort(visit, kind="stable")
    order = order[seconds[order] > 0]  # a row for a key press or a marker does not end a fixation
    event = np.zeros(len(table), np.int64)
    event[order] = np.cumsum(
        np.any([np.diff(mark[order], prepend=-1) != 0 for mark in marks], axis=0)
    )
    return event


def _hits(
    table: Table, by_name: _PanelNames, counts: Bools, untimed: Bools
) -> Iterator[tuple[Ints, Ints]]:
    """Rows and the panels that they hit, from a column of names or from Tobii's column of 0 and 1 for each area."""
    areas = [column for column in table.columns if column not in DWELL and column not in WHO]
    for area in areas:
        panel = by_name.index(
            re.sub(r"^[^\[]*\[(.*? - )?|\]$", "", area)
        )  # AOI hit [stimulus - name]
        rows = np.flatnonzero(counts & (table.numbers(area, blank=0.0) > 0) & (panel >= 0))
        yield rows, np.full(len(rows), panel)
    if not areas:
        labels, label = table.labels("panel")
        if "" in labels:  # a remark under the table must not count as a visitor
            for row in np.flatnonzero(counts & (label == labels.index("")) & untimed)[:1]:
                raise table.fault(
                    row,
                    "there is no panel and no time: remove the row, or write 0 if nothing was seen",
                )
        panels = np.array([by_name.index(name) for name in labels])[label]
        rows = np.flatnonzero(counts & (panels >= 0))
        yield rows, panels[rows]
