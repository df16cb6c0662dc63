# mypy: disable-error-code="valid-type"
"""What is saved in the .blend: `scene.gaze_placement`."""

import bpy
from bpy.props import IntProperty, PointerProperty

from gaze_core.errors import BadInput
from gaze_core.placement.brief import Brief

from .derived import property_group, settings_of

FORMAT = 1


class GAZE_PG_scene(bpy.types.PropertyGroup):
    format: IntProperty(default=1, options={"HIDDEN"})  # files that never stored it are of the first format
    brief: PointerProperty(type=property_group(Brief))
    active_group: IntProperty(name="Group", description="The group whose goal is shown below", options=set())


def brief_of(scene: bpy.types.Scene) -> Brief:
    if scene.gaze_placement.format > FORMAT:
        raise BadInput("This file's settings come from a newer Gaze Placement: update the add-on.")
    return settings_of(scene.gaze_placement.brief)


CLASSES = [GAZE_PG_scene]


def register() -> None:
    bpy.types.Scene.gaze_placement = PointerProperty(type=GAZE_PG_scene)


def unregister() -> None:
    del bpy.types.Scene.gaze_placement
