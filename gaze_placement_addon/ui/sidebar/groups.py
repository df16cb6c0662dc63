"""The Groups and Goals section: what to hang, how much attention it should get, and the rules."""

from itertools import count
from typing import Any

import bpy

from gaze_core.brief.brief import MOST_GROUPS, Group
from gaze_core.brief.venues import VENUES, shows_ads
from gaze_core.errors import BadInput
from gaze_core.report.wording import TARGET_UNITS, span

from ...scene.data.tags import GROUP_NUMBER
from ..layout.widgets import SubPanel, draw_settings, draw_text
from ..operators.base import Operator
from ..operators.place import ranges_key
from ..properties.derived import store
from ..properties.scene import brief_of
from ..runtime import session, staleness


def active_group(context: bpy.types.Context) -> Any:
    """The chosen group's properties; None if the brief stores no group."""
    settings = context.scene.gaze_placement
    groups = settings.brief.groups
    return groups[min(max(settings.active_group, 0), len(groups) - 1)] if groups else None


class GAZE_OT_add_group(Operator):
    """Add a set of panels with a goal of its own, such as one exhibition or one advertiser"""

    bl_idname = "gaze_placement.add_group"
    bl_label = "Add Group"

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """The brief may be full."""
        full = len(context.scene.gaze_placement.brief.groups) >= MOST_GROUPS
        return f"A brief can have up to {MOST_GROUPS} groups" if full else ""

    def run(self, context: bpy.types.Context) -> None:
        """Add a group under an unused name, and choose it."""
        settings = context.scene.gaze_placement
        groups = settings.brief.groups
        name = next(
            f"Group {number}"
            for number in count(len(groups) + 1)
            if f"Group {number}" not in groups
        )
        store(Group(name=name) if groups else Group(), groups.add())
        settings.active_group = len(groups) - 1


class GAZE_OT_remove_group(Operator):
    """Remove the chosen group. Its panels go when you place again"""

    bl_idname = "gaze_placement.remove_group"
    bl_label = "Remove Group"

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """The last group must stay."""
        return (
            ""
            if len(context.scene.gaze_placement.brief.groups) > 1
            else "A brief needs at least one group"
        )

    def run(self, context: bpy.types.Context) -> None:
        """Remove the group, and mark its panels as belonging to none."""
        from ...scene.panels.hang import panel_objects

        settings = context.scene.gaze_placement
        groups = settings.brief.groups
        for obj in panel_objects(context.scene):
            if obj.get("gaze_group") == active_group(context).name:
                obj[GROUP_NUMBER] = -1  # or the next new group would pass for this one, renamed
        groups.remove(groups[:].index(active_group(context)))
        settings.active_group = max(settings.active_group - 1, 0)


class GAZE_UL_groups(bpy.types.UIList):
    """The brief's groups."""

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str
    ) -> None:
        """A name that a double click edits."""
        layout.prop(item, "name", text="", emboss=False)


class GAZE_PT_groups(SubPanel):
    """What to hang, and how much attention it should get"""

    bl_label = "Groups and Goals"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        """The list, then the chosen group's goal, range and count."""
        layout, settings, group = self.layout, context.scene.gaze_placement, active_group(context)
        if group is None:
            draw_text(
                layout,
                "With no goal, Place seeks the most attention, "
                "with as many panels as suit the walls.",
            )
            layout.operator(GAZE_OT_add_group.bl_idname, text="Set a Goal", icon="ADD")
            return
        row = layout.row()
        row.template_list(
            "GAZE_UL_groups", "", settings.brief, "groups", settings, "active_group", rows=3
        )
        buttons = row.column(align=True)
        buttons.operator(GAZE_OT_add_group.bl_idname, text="", icon="ADD")
        buttons.operator(GAZE_OT_remove_group.bl_idname, text="", icon="REMOVE")
        draw_settings(layout, group, "goal", "metric")
        if group.goal != "most" or group.use_target:
            column = layout.column(align=True)
            column.prop(group, "use_target")
            if group.use_target:
                column.prop(group, "target", text=TARGET_UNITS[group.metric])
        _draw_range(layout, context, group)
        draw_settings(layout, group, "count", "prior_count")


def _draw_range(layout: bpy.types.UILayout, context: bpy.types.Context, group: Any) -> None:
    ranges = session.current().ranges
    try:
        key = ranges and ranges_key(brief_of(context.scene), staleness.last_seen(context))
        found = ranges.get(key or "")
    except BadInput:  # the button then says what is wrong
        found = None
    if found and group.name in found:
        layout.label(text=f"Achievable: {span(*found[group.name], group.metric)}")
    else:
        layout.operator("gaze_placement.survey", text="Find Achievable Range")


class _OfGroup(SubPanel):
    bl_parent_id = "GAZE_PT_groups"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_group(context) is not None


class GAZE_PT_pictures(_OfGroup):
    """The sizes of this group's panels, and what they show"""

    bl_label = "Sizes and Pictures"

    def draw(self, context: bpy.types.Context) -> None:
        """Mounts, sizes, ad formats and the folder of images."""
        group = active_group(context)
        draw_settings(self.layout, group, "mounts")
        usual = VENUES[context.scene.gaze_placement.brief.visitors.venue].furnishing.mounts
        if {"standing", "hanging"} & set([each.value for each in group.mounts] or usual):
            draw_settings(self.layout, group, "sides")
        draw_settings(self.layout, group, "sizes", "formats", "images", "each_once")
        draw_settings(self.layout, group, "prefab", "prefab_file")


class GAZE_PT_impressions(_OfGroup):
    """How this group's impressions are counted"""

    bl_label = "Impressions"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """At a venue with ads, or for a goal that counts them."""
        group, venue = active_group(context), context.scene.gaze_placement.brief.visitors.venue
        return group is not None and (shows_ads(venue) or group.metric != Group.metric)

    def draw(self, context: bpy.types.Context) -> None:
        """The creative, the cool-down and any rotation."""
        group = active_group(context)
        draw_settings(self.layout, group, "creative", "cool_down", "share_of_time")
        if group.share_of_time < 100:  # percent
            draw_settings(self.layout, group, "slot_length")


class GAZE_PT_works(_OfGroup):
    """Hang a list of works, each at its own size"""

    bl_label = "Curator's List"

    def draw(self, context: bpy.types.Context) -> None:
        """The list's file, and the columns that it needs."""
        draw_settings(self.layout, active_group(context), "works")
        if active_group(context).works:
            draw_settings(self.layout, active_group(context), "work_columns")
        draw_text(
            self.layout,
            "A CSV or .xlsx with title, and dimensions or width and height; if you like, image, "
            "artist, inventory number, priority, section, order, series, hook drop.",
        )
        group = active_group(context)
        if group.works or group.each_once:
            draw_settings(self.layout, group, "rows", "label_room")


class GAZE_PT_rules(_OfGroup):
    """Where panels may hang, and how far apart"""

    bl_label = "Rules"

    def draw(self, context: bpy.types.Context) -> None:
        """The chosen group's rules, then those for all groups."""
        draw_settings(self.layout, active_group(context), "zones", "fixed", "competitors")
        self.layout.separator(type="LINE")
        draw_text(self.layout, "For all groups", dim=True)
        draw_settings(self.layout, context.scene.gaze_placement.brief.rules)


CLASSES = [
    GAZE_OT_add_group,
    GAZE_OT_remove_group,
    GAZE_UL_groups,
    GAZE_PT_groups,
    GAZE_PT_pictures,
    GAZE_PT_impressions,
    GAZE_PT_works,
    GAZE_PT_rules,
]
