# mypy: disable-error-code="valid-type"
"""The Compare section: the alternatives, and what the present hang gains over one of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty
from mathutils import Vector

from gaze_core.errors import BadInput
from gaze_core.report.change_wording import called, gain, gain_span, happened, reads_as_clear, tally
from gaze_core.report.wording import METRICS, amount

from ..layout.widgets import SubPanel, draw_text
from ..properties.alternatives import alternatives_of, compared
from ..runtime import staleness
from ..runtime.comparison import Pair, pair_of, why_stale
from ..view3d import look, select_and_frame
from .results import draw_figures

if TYPE_CHECKING:
    from gaze_core.outcome import Difference

ICONS = {"kept": "GREASEPENCIL", "moved": "FORWARD", "added": "ADD", "removed": "REMOVE"}


def _show_change(rows: GAZE_PG_changes, context: bpy.types.Context) -> None:
    """Frame the panel, or look at where it hung."""
    pair = pair_of(context.scene)
    if not (pair and 0 <= rows.active < len(pair.listed)):
        return
    change, scale = pair.listed[rows.active], pair.after.metres_per_unit
    panel = change.panel
    ours = context.scene.gaze_placement.results.rows
    objects = (row.object for row in ours if pair.after.panels[row.panel] == change.after)
    if obj := next(objects, None):
        select_and_frame(context, obj, (panel, scale))
    else:
        look(context, Vector(panel.eye) / scale, Vector(panel.center) / scale)


class GAZE_PG_change(bpy.types.PropertyGroup):
    """One line of the list. It holds only the name, by which Blender filters."""


class GAZE_PG_changes(bpy.types.PropertyGroup):
    """Blender lists only its own collections. This one is filled as it is drawn, and not saved."""

    key: StringProperty()
    rows: CollectionProperty(type=GAZE_PG_change)
    active: IntProperty(name="Panel", description="Click to look at it", update=_show_change)


class GAZE_UL_changes(bpy.types.UIList):
    """The panels of both hangs."""

    def draw_item(
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: int,
        owner: Any,
        name: str,
        index: int,
    ) -> None:
        """What happened, the name, and the gain; dimmed if its range has gains and losses."""
        if pair := pair_of(context.scene):
            change = pair.listed[index]
            mark = ICONS[change.change] if change.is_changed else "BLANK1"
            layout.label(text=item.name, icon=mark, translate=False)
            right = layout.row()
            right.alignment, right.active = (
                "RIGHT",
                reads_as_clear(change.difference, change.metric),
            )
            right.label(text=gain(change.difference.value, change.metric))


def _draw_alternative(layout: bpy.types.UILayout, alternative: Any) -> None:
    row, name = layout.row(align=True), alternative.name
    hangs = alternative.is_present
    icon = "RADIOBUT_ON" if hangs else "RADIOBUT_OFF"
    row.operator("gaze_placement.flip", text="", icon=icon, depress=hangs).name = name
    row.prop(alternative, "name", text="")
    ghost = row.row(align=True)
    ghost.enabled = not hangs
    if alternative.is_compared:
        ghost.prop(alternative, "is_compared", text="", icon="GHOST_ENABLED")
    else:
        ghost.operator("gaze_placement.compare", text="", icon="GHOST_DISABLED").name = name
    row.operator("gaze_placement.delete_alternative", text="", icon="X").name = name


def _draw_difference(layout: bpy.types.UILayout, found: Difference, metric: str) -> None:
    figures = {
        "That hang": amount(found.before, metric),
        "This hang": amount(found.after, metric),
        "Gain": gain(found.value, metric),
        "Likely": gain_span(found, metric) or gain(found.value, metric),
    }
    draw_figures(layout, figures)
    clear = f"A clear {'gain' if found.value > 0 else 'loss'}."
    draw_text(
        layout,
        clear if reads_as_clear(found, metric) else "No clear difference.",
        dim=True,
        lines=1,
    )


def _draw_pair(layout: bpy.types.UILayout, context: bpy.types.Context, pair: Pair) -> None:
    for group in pair.comparison.groups:
        box = layout.box()
        draw_text(box, f"{group.name or 'All'}: {METRICS[group.metric]}")
        _draw_difference(box, group.difference, group.metric)
    draw_text(layout, f"{tally(pair.comparison).capitalize()}.")
    listed = context.window_manager.gaze_changes
    if listed.key != pair.key:
        listed.key = pair.key
        listed.rows.clear()
        for change in pair.listed:
            listed.rows.add().name = called(change.panel)
    layout.template_list("GAZE_UL_changes", "", listed, "rows", listed, "active", rows=4, maxrows=8)
    if 0 <= listed.active < len(pair.listed):
        change, box = pair.listed[listed.active], layout.box()
        draw_text(box, f"{called(change.panel)}: {happened(change)}")
        _draw_difference(box, change.difference, change.metric)


def _draw_comparison(layout: bpy.types.UILayout, context: bpy.types.Context, other: Any) -> None:
    """It is as high when it is out of date, so that it moves no button below it."""
    seen, pair = staleness.last_seen(context), pair_of(context.scene)
    stale = why_stale(context.scene, seen) if seen else ""
    row = layout.row(align=True)
    score, save = row.row(align=True), row.row(align=True)
    score.enabled, save.enabled = bool(stale), not stale
    score.operator("gaze_placement.compare", text="Score Both").name = other.name
    save.operator("gaze_placement.save_comparison")
    status = layout.column()
    status.alert = bool(stale)
    text = stale.removesuffix(" since the forecast") or f"This hang against {other.name}"
    draw_text(status, f"{text}.", "FILE_REFRESH" if stale else "GHOST_ENABLED", lines=2)
    if pair:
        figures = layout.column()
        figures.active = not stale
        _draw_pair(figures, context, pair)
        if pair.comparison.caveats:
            draw_text(figures, " ".join(pair.comparison.caveats), "INFO")


class GAZE_PT_compare(SubPanel):
    """Keep hangs under names, flip between them, and see what one gains over another"""

    bl_label = "Compare"
    bl_order = 37

    def draw(self, context: bpy.types.Context) -> None:
        """The alternatives, then the comparison with the chosen one."""
        layout, scene = self.layout, context.scene
        layout.operator("gaze_placement.keep_alternative", icon="DUPLICATE")
        try:
            column = layout.column(align=True)
            for alternative in alternatives_of(scene):
                _draw_alternative(column, alternative)
            if other := compared(scene):
                _draw_comparison(layout, context, other)
            elif len(alternatives_of(scene)) > 1:
                draw_text(layout, "Click a ghost to compare with that hang.", dim=True)
        except BadInput as error:
            draw_text(layout, str(error), "ERROR")


CLASSES = [GAZE_PG_change, GAZE_PG_changes, GAZE_UL_changes, GAZE_PT_compare]


def register() -> None:
    """The window manager may be written to while the sidebar is drawn, unlike a scene."""
    bpy.types.WindowManager.gaze_changes = PointerProperty(type=GAZE_PG_changes)


def unregister() -> None:
    """Take the list off the window manager."""
    del bpy.types.WindowManager.gaze_changes
