"""What a run changed since the last."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gaze_core.comparison.compare import compare
from gaze_core.errors import BadInput
from gaze_core.level.level import Level
from gaze_core.pipeline import Pipeline
from gaze_core.progress import Work
from gaze_core.report import document
from gaze_core.report.earlier import is_of_level
from gaze_core.result import Result

from .last_run import LastRun


def since_placed(result: Result, last: LastRun, pipeline: Pipeline, level: Level) -> Work[Result]:
    """Against the last run's report if that tells all, or else its panels as they score today."""
    before = last.report and last.report.outcome
    reported = {panel.id for panel in before.panels} if before else set()
    if any(panel.name not in reported and panel.state != "forbidden" for panel in last.panels):
        return (yield from pipeline.since(level, result, last.panels))
    return replace(result, since=compare(before, result)) if before else result


def since_scored(result: Result, out: Path) -> Result:
    """Against a report of the same level in the output folder."""
    with suppress(BadInput):  # a file that is no report is no run
        report = document.load(out / document.REPORT)
        same = report.outcome.basis == result.basis or is_of_level(report, result.survey)
        if same:
            return replace(result, since=compare(report.outcome, result))
    return result
