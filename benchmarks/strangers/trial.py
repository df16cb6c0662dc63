"""Place panels in a generated level as `place` does, and judge the result."""

import traceback
from dataclasses import dataclass
from pathlib import Path

import bpy

from gaze_core import Brief, Pipeline, finish
from gaze_core.brief.overrides import overlay
from gaze_core.errors import BadInput
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.level.read import read_level

from .judge import SILENT, Fault, Hung, Run, faults, is_near, verdict
from .levels import Stranger
from .saving import save


@dataclass(frozen=True)
class Trial:
    """How one level came out."""

    run: Run
    faults: list[Fault]
    verdict: str


def try_level(level: Stranger, file: Path) -> Trial:
    """Save it, and place with no scale. Good advice on scale is followed, as a user would."""
    save(level, file)
    open_level(file)
    try:
        run = _place(level)
        advised = is_near(run.advice, level.truth) and not level.truth.on_its_side
        if advised:
            run = _place(level, run.advice)
    except Exception:  # it is a finding, and the other levels are still wanted
        return Trial(Run(), [Fault("crashed", detail=traceback.format_exc())], SILENT)
    found = faults(level.truth, run, level.count)
    return Trial(run, found, verdict(found, advised))


def _place(level: Stranger, scale: float | None = None) -> Run:
    asked = {"visitors": {"venue": level.venue}, "group": {"count": level.count}}
    brief = overlay(Brief(), asked | ({"level": {"scale": scale}} if scale else {}))
    try:
        result = finish(Pipeline().place(finish(read_level(bpy.context, brief.level)), brief))
    except BadInput as refusal:
        return Run(refusal=str(refusal))
    panels = [
        Hung(panel.center, panel.normal, panel.width, panel.height, panel.mount)
        for panel in result.panels
    ]
    shortfalls = (group.shortfall for group in result.groups if group.shortfall)
    return Run(result.metres_per_unit, panels, (*result.warnings, *shortfalls))
