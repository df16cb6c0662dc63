# mypy: disable-error-code="valid-type"
"""What is saved in the .blend: `scene.gaze_placement`."""

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from gaze_core.brief.brief import Brief
from gaze_core.errors import BadInput

from .alternatives import GAZE_PG_alternative, GAZE_PG_alternatives
from .derived import property_group, settings_of
from .results import GAZE_PG_results, GAZE_PG_row

FORMAT = 1


def _switch(name: str, description: str, default: bool = True) -> object:
    return BoolProperty(name=name, description=description, default=default, options=set())


class GAZE_PG_overlay(bpy.types.PropertyGroup):
    """Which layers the overlay shows."""

    show: _switch(
        "Overlay", "Show the walkable floor, the routes and the heat along the walls", default=False
    )
    floor: _switch("Walkable Floor", "Tint the floor that visitors can reach")
    routes: _switch("Routes", "Draw the routes of a few visitors")
    heat: _switch("Heat", "Colour the free sites by what a lone panel would get there")
    metric: EnumProperty(
        name="Heat Shows",
        description="What the heat shows",
        items=[
            ("gaze", "Gaze", "Seconds that a visitor is expected to look, per visit", 0),
            ("impressions", "Impressions", "Viewable impressions per visit", 1),
            ("reach", "Reach", "The share of visitors with at least one impression", 2),
        ],
        options=set(),
    )
    spaces: _switch(
        "Show in Viewport",
        "Tint and number the spaces: blue if taken, orange for a close call, and else grey",
        default=False,
    )
    ways: _switch(
        "Show in Viewport",
        "Draw the right ways in blue, wrong turns in orange, and each decision point's share",
        default=False,
    )
    live: _switch(
        "Live Numbers", "While you move or resize a panel, show its and its neighbours' forecasts"
    )
    xray: _switch("Through Walls", "Show the overlay through roofs and walls", default=False)
    storey: IntProperty(
        name="Storey",
        description="Show one storey, counted from the lowest; 0 shows all",
        min=0,
        options=set(),
    )


class GAZE_PG_scene(bpy.types.PropertyGroup):
    """All that the add-on keeps in a scene about placing."""

    # Files that never stored it are of the first format.
    format: IntProperty(default=1, options={"HIDDEN"})
    brief: PointerProperty(type=property_group(Brief))
    assumed: StringProperty(options={"HIDDEN"})  # a sentence, if the brief was guessed
    active_group: IntProperty(
        name="Group", description="The group whose goal is shown below", options=set()
    )
    results: PointerProperty(type=GAZE_PG_results)
    overlay: PointerProperty(type=GAZE_PG_overlay)
    keep_on_mount: _switch(
        "Keep on Mount", "A panel that you drag stays on a wall, or on its posts or rods"
    )
    alternatives: PointerProperty(type=GAZE_PG_alternatives)


def check_format(scene: bpy.types.Scene) -> None:
    """Refuse settings of a newer format."""
    if scene.gaze_placement.format > FORMAT:
        raise BadInput("This file's settings come from a newer Gaze Placement: update the add-on.")


def brief_of(scene: bpy.types.Scene) -> Brief:
    """The scene's brief. Settings of a newer format are refused."""
    check_format(scene)
    return settings_of(scene.gaze_placement.brief)


CLASSES = [
    GAZE_PG_row,
    GAZE_PG_results,
    GAZE_PG_overlay,
    GAZE_PG_alternative,
    GAZE_PG_alternatives,
    GAZE_PG_scene,
]


def register() -> None:
    """Give scenes their `gaze_placement`."""
    bpy.types.Scene.gaze_placement = PointerProperty(type=GAZE_PG_scene)


def unregister() -> None:
    """Take `gaze_placement` off scenes. Its values stay in the file."""
    del bpy.types.Scene.gaze_placement
