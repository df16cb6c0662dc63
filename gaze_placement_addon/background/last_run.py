"""The run that a command revises: the one in the level, in the output folder, or one named."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gaze_core.brief.brief import Brief
from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel, Level
from gaze_core.pipeline import Pipeline
from gaze_core.progress import Work
from gaze_core.report import document
from gaze_core.report.earlier import is_of_level, panels_of

REPORT = "report.json"


@dataclass(frozen=True)
class LastRun:
    """What hung before this run."""

    panels: tuple[HungPanel, ...]  # the level's own, and those of the report
    report: document.Report | None = None  # None if the level holds them all
    path: Path | None = None  # of the report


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
    path = after if after and not after.is_dir() else (after or out) / REPORT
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
