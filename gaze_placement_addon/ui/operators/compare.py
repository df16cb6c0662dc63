# mypy: disable-error-code="valid-type"
"""Operators that compare the present hang with an alternative, and save that as a page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy

from gaze_core.errors import BadInput
from gaze_core.progress import Progress, Work
from gaze_core.report.change_wording import one_line

from ..properties.alternatives import compare_with, compared, named, present
from ..properties.derived import settings_of
from ..properties.results import (
    keep_document,
    outcome_of,
    own_pictures,
    parsed,
    pictures_in,
    renamed_outcome,
    settings_key,
)
from ..properties.scene import brief_of
from ..runtime import session
from ..runtime.comparison import figures_of, pair_of, why_not_for, why_stale
from ..runtime.staleness import what_changed
from .alternatives import name_property
from .base import WorkOperator
from .file_browser import FileSaver, only
from .place import Forecasting, scoring_again

if TYPE_CHECKING:
    from gaze_core.result import Result


def rescoring(context: bpy.types.Context, alternative: Any) -> Work[Result]:
    """Score what is put away, in its own groups, for the present level and visitors."""
    from ...scene.panels.put_away import read_put_away
    from ...scene.scoring.score import score_objects

    state = session.current()
    brief = replace(brief_of(context.scene), groups=settings_of(alternative.brief).groups)
    level = yield from state.level(context)
    hung = read_put_away(alternative.panels, level.metres_per_unit) if alternative.panels else []
    if theirs := pictures_in(alternative.results):
        return (yield from score_objects(context, state.pipeline, brief, theirs, hung))
    if not (hung or level.signs or brief.signs.to):
        raise BadInput(f"{alternative.name} has no panels: flip to it, and place some.")
    return (yield from state.pipeline.score(level, brief, hung, against_even=False))


class GAZE_OT_compare(Forecasting):
    """Compare the present hang with this one. Figures that are out of date are scored again"""

    bl_idname = "gaze_placement.compare"
    bl_label = "Compare"

    name: name_property("The alternative to compare the present hang with")

    def work(self, context: bpy.types.Context) -> Work[tuple[Result | None, Result | None]]:
        """New figures for the present hang and for the other; None for each that needs none."""
        yield Progress("Starting")
        from gaze_core.comparison.compare import compare

        scene, other = context.scene, named(context.scene, self.name)
        if other.is_present:
            raise BadInput(f"{other.name} is the present hang: choose another to compare it with.")
        seen, ours, after = session.current().look_again(context), None, outcome_of(scene)
        if after is None or what_changed(scene, seen):
            after = ours = yield from scoring_again(context)
        figures = figures_of(other)
        paired = bool(figures.key) and compare(parsed(figures), after).paired
        if why_not_for(other, seen[0], settings_key(brief_of(scene)), paired):
            return ours, (yield from rescoring(context, other))
        return ours, None

    def apply(self, context: bpy.types.Context, result: Any) -> None:
        """The other's own results stay: they go with its own settings."""
        (ours, theirs), scene = result, context.scene
        if ours:
            super().apply(context, ours)
        other = named(scene, self.name)
        if theirs:
            level_key = scene.gaze_placement.results.level_key
            theirs = replace(theirs, brief=brief_of(scene))
            keep_document(other.rescored, theirs, (level_key, other.panels_key))
        compare_with(scene, other)
        if pair := pair_of(scene):
            self.report({"INFO"}, f"Against {other.name}: {one_line(pair.comparison)}")


class GAZE_OT_save_comparison(FileSaver, WorkOperator):
    """Save one web page with what moved, on a plan, and what each panel and group gained"""

    bl_idname = "gaze_placement.save_comparison"
    bl_label = "Save Comparison"
    bl_options = set()
    filter_glob: only("*.html")
    suffix, name_end = ".html", "comparison"

    def work(self, context: bpy.types.Context) -> Work[str]:
        """The page's text. Figures that are out of date are refused."""
        yield Progress("Starting")
        from gaze_core.report.change_page import comparison_page
        from gaze_core.report.outline import outline_of

        scene, state = context.scene, session.current()
        if not ((other := compared(scene)) and (own := present(scene))):
            raise BadInput("Nothing is compared: click the ghost beside an alternative.")
        if stale := why_stale(scene, state.look_again(context)):
            raise BadInput(f"{stale}: score both before you save the comparison.")
        before, names = parsed(figures_of(other)), (other.name, own.name)
        level = yield from state.level(context, without=own_pictures(scene))
        after = yield from state.pipeline.recall(level, brief_of(scene), renamed_outcome(scene))
        return comparison_page(before, after, names, outline_of(after))

    def apply(self, context: bpy.types.Context, result: str) -> None:
        """A file in the way is kept under another name, unless it is as we wrote it."""
        with self.saving() as path:
            path.write_text(result, encoding="utf-8")


CLASSES = [GAZE_OT_compare, GAZE_OT_save_comparison]
