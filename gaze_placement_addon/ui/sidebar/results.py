"""The Results section: each group against its goal, the list of panels, and their reasons."""

from __future__ import annotations

from contextlib import suppress
from fnmatch import fnmatch
from typing import TYPE_CHECKING, Any

import bpy

from gaze_core.brief.brief import Group
from gaze_core.brief.venues import shows_ads
from gaze_core.errors import BadInput
from gaze_core.report.change_wording import over_even
from gaze_core.report.wording import (
    METRICS,
    amount,
    counted,
    lower_edge,
    mount_name,
    span,
    verdict,
    viewability,
    with_span,
)

from ...scene.data.tags import NAME, STATE
from ..layout.widgets import SubPanel, draw_text
from ..operators.edit_panels import STATES
from ..properties.results import outcome_of, panel_of
from ..properties.units import length_text
from ..runtime import staleness

if TYPE_CHECKING:
    from gaze_core.outcome import GroupResult, Outcome, Panel

MOST_NOTES = 8


class OfResults(SubPanel):
    """A section that shows only when there is an outcome."""

    bl_parent_id = "GAZE_PT_results"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """Whether the scene stores an outcome that can be read."""
        with suppress(BadInput):  # the top of the sidebar shows it
            return outcome_of(context.scene) is not None
        return False


def figures_column(layout: bpy.types.UILayout, context: bpy.types.Context) -> bpy.types.UILayout:
    """A column for figures of the stored result, which is dimmed while they are out of date."""
    column = layout.column()
    column.active = not staleness.notice(context)
    return column


def draw_stale_mark(section: bpy.types.Panel, context: bpy.types.Context) -> None:
    """As a section's `draw_header_preset`. In the header, it shifts nothing."""
    if staleness.notice(context):
        draw_mark(section.layout)


def draw_mark(layout: bpy.types.UILayout) -> None:
    """The words that go with dimmed figures."""
    row = layout.row()
    row.alert = True
    row.label(text=f"{staleness.MARK}  ")


def _row_name(row: Any) -> str:
    """A work's title, or else the panel's name, or else its object's."""
    return row.name or (str(row.object.get(NAME) or row.object.name) if row.object else "Deleted")


class GAZE_UL_panels(bpy.types.UIList):
    """The panels, with the most looked-at first."""

    is_stale = False  # Results sets it, once for all rows

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str
    ) -> None:
        """Name, state and gaze; dimmed if the panel is gone or forbidden."""
        state = item.object.get(STATE) if item.object else None
        mark = STATES[state][2] if state in ("pinned", "forbidden") else "NONE"
        layout.active = bool(item.object and item.object.users_collection) and state != "forbidden"
        layout.label(text=_row_name(item), icon=mark, translate=False)
        figure = _right(layout)
        figure.active = not GAZE_UL_panels.is_stale
        figure.label(text=amount(item.gaze_s), icon="NONE" if figure.active else "FILE_REFRESH")

    def filter_items(self, context: Any, data: Any, name: str) -> tuple[list[int], list[int]]:
        """Filter and sort by the name that a row shows, which Blender does not know."""
        names = (
            [_row_name(row).lower() for row in data.rows]
            if self.filter_name or self.use_filter_sort_alpha
            else []
        )
        shown = [
            self.bitflag_filter_item * fnmatch(name, f"*{self.filter_name.lower()}*")
            for name in names
        ]
        by_name = bpy.types.UI_UL_list.sort_items_helper(
            list(enumerate(names)), key=lambda pair: pair[1]
        )
        return shown, by_name if self.use_filter_sort_alpha else []


def _right(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    row = layout.row()
    row.alignment = "RIGHT"
    return row


def draw_figures(layout: bpy.types.UILayout, figures: dict[str, str]) -> None:
    """Rows of a label and its value."""
    column = layout.column(align=True)
    column.scale_y = 0.85
    for label, value in figures.items():
        row = column.row()
        left = row.row()
        left.alignment, left.active = "LEFT", False
        left.label(text=label)
        _right(row).label(text=value)


def _for_ads(outcome: Outcome) -> bool:
    """Whether viewability matters: at a venue with ads, or to a goal with a metric of its own."""
    metrics = {group.metric for group in outcome.groups} - {"direct"}
    return shows_ads(outcome.model.venue) or bool(metrics - {Group.metric})


def _draw_group(layout: bpy.types.UILayout, group: GroupResult, outcome: Outcome) -> None:
    icon = "ERROR" if not group.met else "NONE" if group.target is None else "CHECKMARK"
    of_signs = group.metric == "direct"
    count = counted(group.count, "sign" if of_signs else "panel")
    draw_text(layout, f"{group.name or 'All'}: {count}", icon)
    draw_text(layout, METRICS[group.metric].capitalize(), dim=True)
    figures = (
        {}
        if group.target is None
        else {group.goal.capitalize(): amount(group.target, group.metric)}
    )
    figures |= {
        "Forecast": amount(group.value, group.metric),
        "Likely": span(group.low, group.high, group.metric),
    }
    draw_figures(layout, figures)
    if _for_ads(outcome) and not of_signs:
        others = {"Gaze": with_span(group.gaze_s, group.gaze_range_s)} | viewability(group)
        others.pop(group.metric.capitalize(), None)
        draw_figures(layout, others)
    if said := group.shortfall or verdict(group, outcome.model):
        draw_text(layout, said)
    if even := over_even(group):
        draw_text(layout, even, dim=True)


def _draw_panel(
    layout: bpy.types.UILayout, panel: Panel, scene: bpy.types.Scene, outcome: Outcome
) -> None:
    figures = {
        "Gaze": amount(panel.gaze_s),
        "Likely": span(panel.gaze_low_s, panel.gaze_high_s),
        "Who look": f"{panel.looked:.0%}",
        "Width": length_text(panel.width, scene),
        "Height": length_text(panel.height, scene),
    }
    if outcome.outdoors or panel.mount != "wall":
        figures |= {"Mount": mount_name(panel), "Lower edge": length_text(lower_edge(panel), scene)}
    if not outcome.outdoors:
        figures["Storey"] = str(panel.storey + 1)
    if _for_ads(outcome) and not panel.lines:
        figures |= viewability(panel)
    if (obj := bpy.context.view_layer.objects.active) and NAME in obj:
        layout.prop(obj, f'["{NAME}"]', text="Name")
    draw_figures(layout, figures)
    reasons = layout.column(align=True)
    for reason in panel.reasons:
        draw_text(reasons, reason[:1].upper() + reason[1:], "DOT")


def _draw_steering(layout: bpy.types.UILayout) -> None:
    column = layout.column(align=True)
    column.operator("gaze_placement.view_as_visitor", icon="HIDE_OFF")
    row = column.row(align=True)
    for state, (label, _, _) in STATES.items():
        row.operator("gaze_placement.set_state", text=label).state = state
    row = column.row(align=True)
    row.operator("gaze_placement.move")
    row.operator("gaze_placement.resize")


def _draw_notes(layout: bpy.types.UILayout, outcome: Outcome) -> None:
    notes = [
        *outcome.warnings,
        *(f"{title} is not hung. {reason}" for title, reason in outcome.unhung),
    ]
    for note in notes[:MOST_NOTES]:
        draw_text(layout, note, "INFO")
    if len(notes) > MOST_NOTES:
        draw_text(layout, f"The report lists {len(notes) - MOST_NOTES} more.", dim=True)


class GAZE_PT_results(SubPanel):
    """Each group against its goal, and each panel's forecast"""

    bl_label = "Results"
    bl_order = 40

    draw_header_preset = draw_stale_mark

    def draw(self, context: bpy.types.Context) -> None:
        """The list and the buttons, which keep their places; then all figures and notes."""
        layout, scene = self.layout, context.scene
        layout.operator("gaze_placement.score_selected", icon="RESTRICT_SELECT_OFF")
        outcome = outcome_of(scene) if OfResults.poll(context) else None
        if not outcome:
            draw_text(layout, "Place panels, or select pictures that hang already and score them.")
            return
        results, GAZE_UL_panels.is_stale = (
            scene.gaze_placement.results,
            bool(staleness.notice(context)),
        )
        layout.template_list(
            "GAZE_UL_panels", "", results, "rows", results, "active_row", rows=5, maxrows=5
        )
        _draw_steering(layout)
        figures = figures_column(layout, context)
        if found := panel_of(scene, context.view_layer.objects.active):
            _draw_panel(figures.box(), found[0], scene, outcome)
        for group in outcome.groups:
            _draw_group(figures.box(), group, outcome)
        if results.since:
            draw_text(figures, results.since)
        if outcome.range_advice:
            draw_text(figures, outcome.range_advice, dim=True)
        _draw_notes(figures, outcome)


class GAZE_PT_model(OfResults):
    """Where the forecast's numbers come from"""

    bl_label = "Model"

    def draw(self, context: bpy.types.Context) -> None:
        """What the model was trained and tested on."""
        outcome = outcome_of(context.scene)
        assert outcome is not None
        card = outcome.model
        facts = {
            "Name": card.name,
            "Trained on": card.trained_on,
            "Tested on": card.tested_on,
            "Likely range": f"It is meant to hold {card.range_coverage:.0%} of true values.",
            "Impressions": (
                "A forecast against the IAB/MRC in-game limits, not an accredited measurement."
            ),
        }
        for heading, text in facts.items():
            column = self.layout.column(align=True)
            draw_text(column, heading, dim=True)
            draw_text(column, text)


CLASSES = [GAZE_UL_panels, GAZE_PT_results, GAZE_PT_model]
