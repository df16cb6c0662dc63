"""What the sidebar's panels share: their place, wrapped text, and the drawing of settings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import blf
import bpy

from ..properties.derived import Field, fields_of
from .images import THUMBNAIL_PX, icon_of

_MARGINS_PX = 62  # the tabs, and the padding of a panel and a box
_ICON_PX = 22


class Panel(bpy.types.Panel):
    """A panel in the Gaze tab of the 3D viewport's sidebar."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Gaze"


class SubPanel(Panel):
    """A collapsed section. Give it `bl_label`, `bl_order` and `draw`; name it GAZE_PT_something.

    Orders: level 10, visitors 20, groups 30, results 40, previews 50, advanced 90.

    So that no button moves from under the pointer, a section comes before those that its buttons
    fill, and text above a button has a fixed number of `lines`.
    """

    bl_options = {"DEFAULT_CLOSED"}


def draw_settings(
    layout: bpy.types.UILayout, properties: bpy.types.PropertyGroup, *names: str
) -> None:
    """Draw the named settings of a derived property group, or all of them."""
    fields = fields_of(properties.settings_class)
    column = layout.column()
    for name in names or fields:
        if fields[name].is_list:
            _draw_list(column, properties, fields[name])
        else:
            _draw_setting(column, properties, fields[name])


def _draw_setting(layout: bpy.types.UILayout, owner: Any, field: Field) -> None:
    """Numbers carry their label inside, since the sidebar is too narrow for a column of labels."""
    label = field.about.label
    if field.optional:
        layout = layout.column(align=True)
        layout.prop(owner, f"use_{field.name}")
        if getattr(owner, f"use_{field.name}"):
            layout.row(align=True).prop(owner, field.shown_name, text="")
    elif field.kind is str or field.vector_size:
        labelled_row(layout, label, stacked=not field.about.choices).prop(
            owner, field.shown_name, text=""
        )
    else:
        layout.prop(owner, field.shown_name)


def labelled_row(
    layout: bpy.types.UILayout, label: str, stacked: bool = False
) -> bpy.types.UILayout:
    """A row for controls, with a label beside it or, if `stacked`, above it."""
    holder = layout.column(align=True) if stacked else layout.split(factor=0.42, align=True)
    holder.label(text=label)
    return holder.row(align=True)


def _draw_list(layout: bpy.types.UILayout, owner: Any, field: Field) -> None:
    path = owner.path_from_id(field.name)
    column = layout.column(align=True)
    header = column.row()
    header.label(text=field.about.label)
    header.operator("gaze_placement.add_entry", text="", icon="ADD", emboss=False).path = path
    for index, item in enumerate(getattr(owner, field.name)):
        row = (column.box() if field.item.is_group else column).row(align=True)
        if field.item.is_group:
            draw_settings(row, item)
        else:
            row.prop(item, field.item.shown_name, text="")
        remove = row.operator("gaze_placement.remove_entry", text="", icon="X", emboss=False)
        remove.path, remove.index = path, index


def draw_text(
    layout: bpy.types.UILayout, text: str, icon: str = "NONE", dim: bool = False, lines: int = 0
) -> None:
    """Blender cuts long labels short, so break the text to the sidebar's width.

    With `lines` it is always that high, and the last line is cut short if need be.
    """
    column = layout.column(align=True)
    column.scale_y, column.active = 0.8, not dim
    broken = list(_lines(text, _MARGINS_PX + _ICON_PX * (icon != "NONE")))
    if lines:
        broken += [""] * lines
        broken[lines - 1 :] = [" ".join(broken[lines - 1 :]).strip()]
    for number, line in enumerate(broken):
        column.label(
            text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False
        )


def _lines(text: str, margins_px: int) -> Iterator[str]:
    preferences = bpy.context.preferences
    scale = preferences.system.ui_scale
    blf.size(0, preferences.ui_styles[0].widget.points * scale)
    line = ""
    for word in text.split():
        if (
            line
            and blf.dimensions(0, f"{line} {word}")[0]
            > bpy.context.region.width - margins_px * scale
        ):
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
    yield line


def draw_picture(layout: bpy.types.UILayout, path: Path) -> None:
    """As wide as the sidebar allows."""
    width_px = bpy.context.region.width / bpy.context.preferences.system.ui_scale - _MARGINS_PX
    layout.template_icon(icon_of(path), scale=min(width_px, THUMBNAIL_PX) / 20)
