"""The open scene and a log of a playtest in it, as something to train on."""

from dataclasses import replace

import bpy

from gaze_core.attention.training.data import Playtest
from gaze_core.attention.training.playtest import read_playtest, starting_brief
from gaze_core.brief.brief import Brief
from gaze_core.pipeline import Pipeline
from gaze_core.progress import Work
from gaze_core.result import as_rectangles

from .score import matching, score_objects


def playtest_of(
    context: bpy.types.Context, name: str, brief: Brief, pattern: str | None, log: str
) -> Work[Playtest]:
    """`pattern` names the objects that hung in the playtest; None stands for the placed panels."""
    outcome = yield from score_objects(
        context, Pipeline(), starting_brief(brief), matching(context, pattern)
    )
    panels, tracks = as_rectangles(outcome), replace(brief.tracks, file=log)
    playtest = yield from read_playtest(name, outcome.forecaster, panels, tracks)
    return replace(playtest, notes=(*outcome.warnings, *playtest.notes))
