"""The operators that run the pipeline: place, score and survey."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy

from gaze_core.brief.brief import Brief
from gaze_core.brief.brief_toml import fingerprint
from gaze_core.progress import Progress, Work
from gaze_core.report.wording import amount, counted

from ..checksum import checksum
from ..properties.derived import store
from ..properties.results import keep_outcome, nothing_hangs, outcome_of, own_pictures, settings_key
from ..properties.scene import FORMAT, brief_of
from ..properties.versioning import upgrade
from ..runtime import session
from .base import WorkOperator

if TYPE_CHECKING:
    from gaze_core.level.level import HungPanel, Level
    from gaze_core.outcome import Outcome
    from gaze_core.result import Result

Ranges = dict[str, tuple[float, float]]


def summary(outcome: Outcome) -> str:
    """The count of panels and their total gaze, and what signs do, in one line."""
    panels, parts = [panel for panel in outcome.panels if not panel.lines], []
    if panels or not outcome.wayfinding:
        total = sum(panel.gaze_s for panel in panels)
        parts.append(f"{counted(len(panels), 'panel')}, {amount(total)} of gaze per visit")
    if found := outcome.wayfinding:
        parts.append(f"{counted(len(found.signs), 'sign')}, {found.direct:.0%} arrive directly")
    return "; ".join(parts)


def ranges_key(brief: Brief, seen: tuple[str, str] | None) -> str:
    """What the achievable ranges depend on: all but the targets, which a designer picks from them.

    The range of a guarantee is in cautious forecasts, so it differs from that of the other goals.
    """
    groups = tuple(
        replace(group, target=None, goal="guarantee" if group.aim == "guarantee" else "auto")
        for group in brief.groups
    )
    return checksum([fingerprint(replace(brief, groups=groups)), seen and seen[0]])


def inputs_of(context: bpy.types.Context) -> Work[tuple[Level, Brief, tuple[HungPanel, ...]]]:
    """The open scene's level, brief and panels."""
    yield Progress("Starting")
    from ...scene.panels.hang import read_panels

    upgrade(context.scene)  # the add-on may have been enabled after the file was opened
    brief = brief_of(context.scene)
    level = yield from session.current().level(context)
    return level, brief, read_panels(context, level.metres_per_unit)


def placement(context: bpy.types.Context, afresh: bool = False) -> Work[Result]:
    """Place for the open scene and its brief, without changing the scene's objects."""
    pipeline, (level, brief, hung) = session.current().pipeline, (yield from inputs_of(context))
    result = yield from pipeline.place(level, brief, hung, afresh=afresh)
    if context.scene.gaze_placement.results.key:
        return result
    return (yield from pipeline.since(level, result, hung))  # as a command's placed.blend has none


def _scoring(context: bpy.types.Context, names: Collection[str]) -> Work[Result]:
    yield Progress("Starting")
    from ...scene.scoring.score import score_objects

    upgrade(context.scene)
    state = session.current()
    state.look_again(context)
    return (yield from score_objects(context, state.pipeline, brief_of(context.scene), names))


def scoring_again(context: bpy.types.Context) -> Work[Result]:
    """Score the panels and the objects that were scored last, without changing the scene."""
    from ...scene.panels.hang import panel_objects

    if theirs := own_pictures(context.scene):
        names = theirs | {obj.name for obj in panel_objects(context.scene)}
        return (yield from _scoring(context, names))
    inputs = yield from inputs_of(context)
    return (yield from session.current().pipeline.score(*inputs))


def show(context: bpy.types.Context, result: Result) -> None:
    """Feed the overlay. A close call turns on the spaces, which it is about."""
    from ..runtime.overlay_shapes import Layers

    state = session.current()
    state.layers = Layers(result, context.scene.session_uid, state.layers)
    state.layers_key = state.seen[0] if state.seen else "", settings_key(brief_of(context.scene))
    state.scales.pop(context.scene.session_uid, None)
    if (scale := result.forecaster.survey.scale).doubt:
        state.scales[context.scene.session_uid] = scale
    if any(space.close_call for space in result.survey.spaces):
        context.scene.gaze_placement.overlay.spaces = True


class Forecasting(WorkOperator):
    """Work whose result is written to the panels, stored and shown."""

    def write(self, context: bpy.types.Context, result: Result) -> Result:
        """Give the panels their new numbers."""
        from ...scene.panels.hang import write_forecasts

        write_forecasts(context, result)
        return result

    def apply(self, context: bpy.types.Context, result: Result) -> None:
        """Write the result, keep it in the scene, and report it."""
        from ..runtime.fingerprint import of_panels
        from ..runtime.follower import Follower

        state = session.current()
        if context.mode != "OBJECT":
            self._flush_edits(context)
            state.look_again(context)
        assert state.seen is not None
        level_key = state.seen[0]  # as the work found it
        stored = context.scene.gaze_placement
        if assumed := stored.assumed:
            result = replace(result, warnings=(assumed, *result.warnings))
        outcome = self.write(context, result)
        if outcome.brief_key:  # it was placed, so this is the panels' own brief
            stored.property_unset("assumed")
        if not stored.brief.groups:
            store(result.brief.groups[0], stored.brief.groups.add())
        stored.format, state.seen = FORMAT, (level_key, of_panels(context))
        keep_outcome(context.scene, outcome, state.seen)
        show(context, outcome)
        state.follower = Follower(outcome, context.scene)
        shortfalls = [group.shortfall for group in outcome.groups if not group.met]
        self.report({"WARNING" if shortfalls else "INFO"}, " ".join(shortfalls) or summary(outcome))

    def _flush_edits(self, context: bpy.types.Context) -> None:
        if self.options.is_invoke:
            # An undo step in Edit Mode would hold that mesh alone.
            bpy.ops.object.mode_set(mode="OBJECT")
        elif context.mode == "EDIT_MESH":
            for obj in context.objects_in_mode:
                obj.update_from_editmode()


class GAZE_OT_place(Forecasting):
    """Hang panels where visitors will look. Those that hang already stay where they can"""

    bl_idname = "gaze_placement.place"
    bl_label = "Place"
    bl_options = {"REGISTER", "UNDO"}

    def work(self, context: bpy.types.Context) -> Work[Result]:
        """Search for a hang."""
        return placement(context)

    def write(self, context: bpy.types.Context, result: Result) -> Result:
        """Replace the free panels with the new ones."""
        from ...scene.panels.hang import write_panels

        return write_panels(context, result)


class GAZE_OT_start_afresh(Forecasting):
    """Place as if for the first time. Only pinned panels stay"""

    bl_idname = "gaze_placement.start_afresh"
    bl_label = "Start Afresh"
    bl_options = {"REGISTER", "UNDO"}

    poll_message = staticmethod(nothing_hangs)
    write = GAZE_OT_place.write

    def work(self, context: bpy.types.Context) -> Work[Result]:
        """Search for a hang, with none of the last one kept."""
        return placement(context, afresh=True)


class GAZE_OT_score(Forecasting):
    """Forecast again for the panels as they hang now, without moving anything"""

    bl_idname = "gaze_placement.score"
    bl_label = "Score Again"

    poll_message = staticmethod(nothing_hangs)

    def work(self, context: bpy.types.Context) -> Work[Result]:
        """Score the placed panels, and any of the designer's objects that were scored last."""
        return scoring_again(context)


class GAZE_OT_score_selected(Forecasting):
    """Forecast attention for the selected objects as hung pictures. They are not changed"""

    bl_idname = "gaze_placement.score_selected"
    bl_label = "Score Selected"

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs a selected mesh."""
        meshes = any(obj.type == "MESH" for obj in context.view_layer.objects.selected)
        return "" if meshes else "Select the meshes of pictures that hang already"

    def work(self, context: bpy.types.Context) -> Work[Result]:
        """Score the selection as it is at the click."""
        return _scoring(context, {obj.name for obj in context.view_layer.objects.selected})


class GAZE_OT_survey(WorkOperator):
    """Find the floor, routes, wall heat and each group's achievable range. Nothing is placed"""

    bl_idname = "gaze_placement.survey"
    bl_label = "Survey the Level"
    bl_options = set()

    def work(self, context: bpy.types.Context) -> Work[tuple[Ranges, Result]]:
        """Find the ranges, and a result for the overlay that keeps the stored panels."""
        pipeline, (level, brief, hung) = session.current().pipeline, (yield from inputs_of(context))
        ranges = yield from pipeline.achievable(level, brief, hung)
        stored = outcome_of(context.scene)
        result = yield from pipeline.recall(level, brief, None)
        forecaster = replace(result.forecaster, survey=(yield from pipeline.survey(level, brief)))
        panels = stored.panels if stored else ()
        return ranges, replace(result, panels=panels, forecaster=forecaster)

    def apply(self, context: bpy.types.Context, result: tuple[Ranges, Result]) -> None:
        """Keep the ranges for the Groups section, and feed the overlay."""
        state, brief = session.current(), brief_of(context.scene)
        state.ranges = {ranges_key(brief, state.seen): result[0]}
        show(context, result[1])


CLASSES = [
    GAZE_OT_place,
    GAZE_OT_start_afresh,
    GAZE_OT_score,
    GAZE_OT_score_selected,
    GAZE_OT_survey,
]
