"""Survey a level file, and write the findings to a folder."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import Overrides
from gaze_core.errors import BadInput
from gaze_core.ledger import Say, output_folder
from gaze_core.progress import Progress, Work

from ..scene.files.formats import check_level_file

if TYPE_CHECKING:
    from gaze_core.level.survey import Survey
    from gaze_core.report.survey import Findings


def survey_file(level_file: Path, out: Path, overrides: Overrides, say: Say) -> Work[Findings]:
    """A refusal of the scale is one of the findings. It replaces whatever Blender has open."""
    check_level_file(level_file)
    with output_folder(out, say) as stage:
        yield Progress("Opening the level")
        from gaze_core.report.survey import write_survey

        from .saved_brief import open_with_brief

        findings = yield from _findings(open_with_brief(level_file, overrides, say))
        yield Progress("Drawing the plans")
        write_survey(stage, findings, level_file.stem)
    return findings


def _findings(brief: Brief) -> Work[Findings]:
    from gaze_core.level.scale.estimate import WrongScale
    from gaze_core.report.survey import Findings

    try:
        survey = yield from _survey(brief)
    except WrongScale as refusal:
        findings = Findings(brief.visitors.venue, refusal.estimate, None, str(refusal))
    else:
        return Findings(brief.visitors.venue, survey.scale, survey)
    if findings.scale.best == findings.scale.used:
        return findings
    with suppress(BadInput):  # then the refusal is all that is known
        at_best = replace(brief, level=replace(brief.level, scale=findings.scale.best))
        findings = replace(findings, survey=(yield from _survey(at_best)))
    return findings


def _survey(brief: Brief) -> Work[Survey]:
    import bpy

    from gaze_core.pipeline import Pipeline

    from ..scene.files.prefabs import bring_in_prefabs
    from ..scene.level.read import read_level

    bring_in_prefabs(bpy.context, brief)
    level = yield from read_level(bpy.context, brief.level, prefabs=brief.prefabs)
    return (yield from Pipeline().survey(level, brief))
