"""The Signs section: where visitors must get to, the active sign, and how many find their way."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy

from gaze_core.errors import BadInput
from gaze_core.report.wording import span

from ...scene.data.tags import is_placed
from ..layout.widgets import SubPanel, draw_settings, draw_text
from ..operators.signs import ARROWS, lines_shown
from ..properties.results import outcome_of
from ..properties.units import length_text
from .results import OfResults, draw_figures, draw_stale_mark, figures_column

if TYPE_CHECKING:
    from gaze_core.signage import Wayfinding

MOST_DECISIONS = 12


def _draw_active(layout: bpy.types.UILayout, obj: bpy.types.Object | None) -> None:
    from ...scene.data.sign_lines import POINTS, TO, keys_to

    if obj is None:
        return
    try:
        lines = lines_shown(obj)
    except BadInput as error:
        for key in (key for key in (TO, POINTS) if key in obj):
            layout.prop(obj, f'["{key}"]', text="")
        draw_text(layout, str(error), "ERROR")
        return
    if not lines and not is_placed(obj):
        layout.operator("gaze_placement.set_role", text="Mark as Sign").role = "sign"
    keys = keys_to(obj)
    for number, line in enumerate(lines, 1):
        row = layout.row(align=True)
        if keys:
            row.prop(obj, f'["{keys[number - 1]}"]', text="")
        else:
            row.label(text=line.to, translate=False)
        for points, (_, icon) in ARROWS.items():
            button = row.operator(
                "gaze_placement.set_arrow", text="", icon=icon, depress=points == line.points
            )
            button.points, button.line = points, number


def _draw_wayfinding(layout: bpy.types.UILayout, found: Wayfinding, scene: bpy.types.Scene) -> None:
    box = layout.box()
    draw_text(box, "Arrive without a wrong turn", dim=True)
    figures = {
        "With signs": f"{found.direct:.0%}",
        "Likely": span(*found.direct_range, "direct"),
        "Without": f"{found.direct_unsigned:.0%}",
        "Mean detour": length_text(found.detour_m, scene),
    }
    draw_figures(box, figures)
    if len(found.destinations) > 1:
        draw_figures(box, {each.to: f"{each.direct:.0%}" for each in found.destinations})
    if found.decisions:
        box = layout.box()
        draw_text(box, "Choose rightly (without signs)", dim=True)
        worst = sorted(found.decisions, key=lambda point: point.right)[:MOST_DECISIONS]
        shares = {
            f"Point {point.number}": f"{point.right:.0%} ({point.right_unsigned:.0%})"
            for point in found.decisions
            if point in worst
        }
        draw_figures(box, shares)
        if more := len(found.decisions) - len(worst):
            draw_text(box, f"The report lists {more} more.", dim=True)
    draw_text(layout, found.basis, dim=True)


class GAZE_PT_signs(SubPanel):
    """Direction signs that get first-time visitors to a destination"""

    bl_label = "Signs"
    bl_order = 35

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        """The mark, if there are figures of signs and they are out of date."""
        if (
            OfResults.poll(context)
            and (outcome := outcome_of(context.scene))
            and outcome.wayfinding
        ):
            draw_stale_mark(self, context)

    def draw(self, context: bpy.types.Context) -> None:
        """Destinations and share, the buttons, the active sign's lines, and the last figures."""
        layout, scene = self.layout, context.scene
        settings = scene.gaze_placement.brief.signs
        layout.operator("gaze_placement.add_destinations", icon="RESTRICT_SELECT_OFF")
        draw_settings(layout, settings, "to")
        draw_settings(layout, settings, "direct")
        column = layout.column(align=True)
        button = column.row(align=True)
        button.scale_y = 1.4
        button.operator("gaze_placement.place_signs", icon="FORWARD")
        row = column.row(align=True)
        row.operator("gaze_placement.score_signs")
        row.operator("gaze_placement.signs_afresh")
        layout.prop(scene.gaze_placement.overlay, "ways")
        _draw_active(layout.column(align=True), context.view_layer.objects.active)
        outcome = outcome_of(scene) if OfResults.poll(context) else None
        if outcome and outcome.wayfinding:
            _draw_wayfinding(figures_column(layout, context), outcome.wayfinding, scene)


class GAZE_PT_sign_options(SubPanel):
    """Where visitors start, and what the signs may be like"""

    bl_label = "Starts and Mounts"
    bl_parent_id = "GAZE_PT_signs"

    def draw(self, context: bpy.types.Context) -> None:
        """The settings that have a good default."""
        settings = context.scene.gaze_placement.brief.signs
        draw_settings(self.layout, settings, "origins", "count", "mounts", "letter_height")


CLASSES = [GAZE_PT_signs, GAZE_PT_sign_options]
