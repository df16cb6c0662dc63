# mypy: disable-error-code="valid-type"
"""What is saved in the .blend: `scene.gaze_placement`."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from gaze_core.brief.brief import Brief
from gaze_core.errors import BadInput

from .. import navigation as viewport
from .derived import property_group, settings_of

FORMAT = 1


class GAZE_PG_row(bpy.types.PropertyGroup):
    """One line of the results list. It points to its object, so renaming does not lose it."""

    object: PointerProperty(type=bpy.types.Object)
    panel: IntProperty()  # into the outcome's panels
    gaze_s: FloatProperty()


def _active_row(results: "GAZE_PG_results") -> int:
    active = bpy.context.view_layer.objects.active
    return next(
        (index for index, row in enumerate(results.rows) if active and row.object == active), -1
    )


def _choose_row(results: "GAZE_PG_results", index: int) -> None:
    if 0 <= index < len(results.rows) and results.rows[index].object:
        viewport.select_and_frame(bpy.context, results.rows[index].object)


class GAZE_PG_results(bpy.types.PropertyGroup):
    document: StringProperty()  # the outcome, in the form of report.json
    key: StringProperty()  # a checksum of the document; empty if there is none
    level_key: StringProperty()  # checksums of what the outcome was made from
    panels_key: StringProperty()
    brief_key: StringProperty()
    rows: CollectionProperty(type=GAZE_PG_row)
    parts: CollectionProperty(type=GAZE_PG_row)  # the designer's objects, by their names then
    active_row: IntProperty(
        name="Panel",
        description="Click to select and frame it",
        get=_active_row,
        set=_choose_row,
        options=set(),
    )


def _switch(name: str, description: str, default: bool = True) -> object:
    return BoolProperty(name=name, description=description, default=default, options=set())


class GAZE_PG_overlay(bpy.types.PropertyGroup):
    show: _switch(
        "Overlay", "Show the walkable floor, the routes and the gaze along the walls", default=False
    )
    floor: _switch("Walkable Floor", "Tint the floor that visitors can reach")
    routes: _switch("Routes", "Draw the routes of a few visitors")
    heat: _switch(
        "Wall Heat", "Colour the free walls by the gaze that a lone panel would get there"
    )
    xray: _switch("Through Walls", "Show the overlay through roofs and walls", default=False)
    storey: IntProperty(
        name="Storey",
        description="Show one storey, counted from the lowest; 0 shows all",
        min=0,
        options=set(),
    )


class GAZE_PG_scene(bpy.types.PropertyGroup):
    format: IntProperty(
        default=1, options={"HIDDEN"}
    )  # files that never stored it are of the first format
    brief: PointerProperty(type=property_group(Brief))
    assumed: StringProperty(options={"HIDDEN"})  # a sentence, if the brief was guessed
    active_group: IntProperty(
        name="Group", description="The group whose goal is shown below", options=set()
    )
    results: PointerProperty(type=GAZE_PG_results)
    overlay: PointerProperty(type=GAZE_PG_overlay)


def brief_of(scene: bpy.types.Scene) -> Brief:
    if scene.gaze_placement.format > FORMAT:
        raise BadInput("This file's settings come from a newer Gaze Placement: update the add-on.")
    return settings_of(scene.gaze_placement.brief)


CLASSES = [GAZE_PG_row, GAZE_PG_results, GAZE_PG_overlay, GAZE_PG_scene]


def register() -> None:
    bpy.types.Scene.gaze_placement = PointerProperty(type=GAZE_PG_scene)


def unregister() -> None:
    del bpy.types.Scene.gaze_placement
