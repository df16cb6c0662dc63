"""The run that a command revises: the one in the level, in the output folder, or one named."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gaze_core.brief.brief import Brief
from gaze_core.brief.terms import can_stay
from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel, Level
from gaze_core.outcome import Outcome
from gaze_core.pipeline import Pipeline
from gaze_core.placement.existing import SAME_PLACE_M
from gaze_core.progress import Work
from gaze_core.report import document
from gaze_core.report.earlier import is_of_level, panels_of
from gaze_core.report.wording import counted


@dataclass(frozen=True)
class LastRun:
    """What hung before this run."""

    panels: tuple[HungPanel, ...]  # the level's own, and those of the report
    report: document.Report | None = None  # None if the level holds them all
    path: Path | None = None  # of the report

    def start_for(self, hung: Sequence[HungPanel], brief: Brief, signs: bool) -> list[HungPanel]:
        """The level's panels, with this run's `signs` or its other panels in place of theirs.

        A report of which nothing can stay leaves no trace, so that a seed always gives one hang.
        """
        if not self._staying(brief, signs):
            return list(hung)
        own = (each for each in self.panels if bool(each.lines) == signs)
        return [*(each for each in hung if bool(each.lines) != signs), *own]

    def note(self, outcome: Outcome, brief: Brief, signs: bool) -> str:
        """How many of its `signs` or other panels stay, and how not to keep them."""
        was = {each.name: each.center for each in self._staying(brief, signs)}
        moves = (math.dist(was[each.id], each.center) for each in outcome.panels if each.id in was)
        kept = sum(move < SAME_PLACE_M for move in moves)
        source = f"the run in {self.path}" if self.path else "the level's last run"
        what = counted(kept, "sign" if signs else "panel")
        return f"{what} kept from {source}; --afresh starts anew." * bool(kept)

    def _staying(self, brief: Brief, signs: bool) -> list[HungPanel]:
        """The free panels that are on the terms of any group."""
        free = [each for each in self.panels if each.state == "free" and bool(each.lines) == signs]
        groups = (None,) if signs else brief.groups
        keys = {each.brief_key for each in free}
        keys = {key for key in keys if any(can_stay(key, brief, group) for group in groups)}
        return [each for each in free if each.brief_key in keys]


def last_run(
    pipeline: Pipeline,
    level: Level,
    brief: Brief,
    hung: Sequence[HungPanel],
    out: Path,
    after: Path | None = None,
) -> Work[LastRun]:
    """The run named `after`, or the level's free panels, or a placement of this level in `out`.

    `hung` are the level's panels. Its pinned and forbidden ones hold in each case.
    """
    path = after if after and not after.is_dir() else (after or out) / document.REPORT
    report = document.load(path) if after else None
    if not after:
        with suppress(BadInput):  # a file that is no report is no run
            report = document.load(path)
    if report is None or not (after or report.outcome.brief_key):
        return LastRun(tuple(hung))
    # Signs and other panels are placed apart, so each kind has its own last run.
    in_level = {bool(panel.lines) for panel in hung if panel.state == "free" and not after}
    marked = {panel.name for panel in hung if panel.state != "free"}
    earlier = [
        panel
        for panel in panels_of(report, brief)
        if bool(panel.lines) not in in_level and panel.name not in marked
    ]
    if not earlier:
        return LastRun(tuple(hung))
    if not is_of_level(report, (yield from pipeline.survey(level, brief))):
        if after:
            raise BadInput(
                f"Most panels of {path} have no place in this level: "
                "give --after a run of the same level, or leave it out."
            )
        return LastRun(tuple(hung))
    reported = {bool(panel.lines) for panel in earlier}
    own = (panel for panel in hung if panel.state != "free" or bool(panel.lines) not in reported)
    return LastRun((*own, *earlier), report, path)
