"""Point the 3D viewport at a panel, and redraw it."""

from typing import TYPE_CHECKING

import bpy
from mathutils import Vector

if TYPE_CHECKING:
    from gaze_core.outcome import Panel

_FRAMED_SIZES = 2.2  # the distance from a framed panel, in its own largest sizes
_CLEARANCE_M = 0.2  # more than a panel is deep


def select_and_frame(
    context: bpy.types.Context, obj: bpy.types.Object, forecast: "tuple[Panel, float] | None"
) -> None:
    """Select a panel and face it from its room. `forecast` comes with its metres per unit.

    Blender's own framing keeps the view's direction, so it often ends inside a wall.
    """
    layer = context.view_layer
    if context.mode != "OBJECT" or layer.objects.get(obj.name) != obj:
        return
    for other in layer.objects.selected[:]:
        other.select_set(False)
    obj.select_set(True)
    layer.objects.active = obj
    if forecast:
        panel, scale = forecast
        middle = obj.matrix_world @ (sum(map(Vector, obj.bound_box), Vector()) / 8)
        room = (Vector(panel.eye) - Vector(panel.center)).length
        distance = min(_FRAMED_SIZES * max(panel.width, panel.height), room)
        normal, clearance = Vector(panel.normal), _CLEARANCE_M / scale
        eye = middle + normal * distance / scale
        graph, start = context.evaluated_depsgraph_get(), middle + normal * clearance
        blocked, obstacle, *_ = context.scene.ray_cast(
            graph, start, normal, distance=distance / scale
        )
        look(context, obstacle - normal * clearance / 2 if blocked else eye, middle)


def look(context: bpy.types.Context, eye: Vector, target: Vector) -> None:
    """The view then orbits about the target."""
    areas = [context.area, *(context.screen.areas if context.screen else ())]
    for area in [area for area in areas if area and area.type == "VIEW_3D"][:1]:
        view = area.spaces.active.region_3d
        view.view_perspective = "PERSP"
        view.view_location, view.view_distance = target, (target - eye).length
        view.view_rotation = (target - eye).to_track_quat("-Z", "Y")
        area.tag_redraw()


def redraw(context: bpy.types.Context, sidebar_only: bool = False) -> None:
    """A heavy level is slow to draw, so progress redraws the sidebar alone."""
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and (region.type == "UI" or not sidebar_only):
                    region.tag_redraw()
