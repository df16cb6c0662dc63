"""Offer an estimated scale: its buttons, and a human figure of that size on the level's floor."""

import math

import bpy
from mathutils import Vector
from mathutils.geometry import tessellate_polygon

from gaze_core.level.scale.estimate import ScaleEstimate

from ..layout.widgets import draw_text
from ..operators.scale import GAZE_OT_show_figure, GAZE_OT_use_scale, on_offer

HEIGHT_M = 1.75
_HEAD_M = (0.085, 0.115)  # half its width and height
# The right half of the body, from the neck round the arm and the leg: metres across and up.
_BODY_M = (
    *((0.045, 1.55), (0.055, 1.48), (0.19, 1.44), (0.23, 1.37), (0.27, 1.1), (0.29, 0.8)),
    *((0.26, 0.75), (0.225, 0.82), (0.195, 1.09), (0.16, 1.28), (0.145, 1.08), (0.175, 0.9)),
    *((0.155, 0.48), (0.135, 0.08), (0.18, 0.0), (0.06, 0.0), (0.05, 0.48), (0.01, 0.8)),
)
_ORANGE = (1.0, 0.45, 0.1)
# It shows faintly through walls, so that it can be found from outside.
_PASSES = (("NONE", 0.35), ("LESS_EQUAL", 1.0))

_handlers: list[object] = []


def figure(estimate: ScaleEstimate, toward: Vector) -> list[Vector]:
    """The corners of a flat figure's triangles, in the scene's units. It faces `toward`."""
    body = [*_BODY_M, *((-x, z) for x, z in reversed(_BODY_M))]
    turns = [step * math.tau / 20 for step in range(20)]
    head = [(_HEAD_M[0] * math.sin(a), HEIGHT_M + _HEAD_M[1] * (math.cos(a) - 1)) for a in turns]
    heading = math.atan2(toward.y, toward.x)
    right, up = Vector((-math.sin(heading), math.cos(heading), 0)), Vector((0, 0, 1))
    return [
        Vector(estimate.spot) + (right * outline[i][0] + up * outline[i][1]) / estimate.best
        for outline in (body, head)
        for triangle in tessellate_polygon([[(x, z, 0) for x, z in outline]])
        for i in triangle
    ]


def draw_offer(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """The estimate's grounds and its buttons, while there is one to settle."""
    if not (estimate := on_offer(context.scene)):
        return
    box = layout.box()
    draw_text(box, f"Check the scale: {estimate.grounds}.", "ERROR")
    column = box.column(align=True)
    if estimate.best != estimate.used:
        column.operator(GAZE_OT_use_scale.bl_idname, text=f"Use {estimate.best:g} m per Unit")
    keep = column.operator(GAZE_OT_use_scale.bl_idname, text=f"Keep {estimate.used:g} m per Unit")
    keep.keep = True
    box.operator(GAZE_OT_show_figure.bl_idname, icon="USER")
    draw_text(box, f"It is {HEIGHT_M:g} m tall at {estimate.best:g} m per unit.", dim=True)


def _draw() -> None:
    context = bpy.context
    if not context.space_data.overlay.show_overlays or not (estimate := on_offer(context.scene)):
        return
    import gpu
    from gpu_extras.batch import batch_for_shader

    corners = figure(estimate, context.region_data.view_rotation @ Vector((0, -1, 1)))
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    batch = batch_for_shader(shader, "TRIS", {"pos": corners})
    gpu.state.blend_set("ALPHA")
    for depth_test, alpha in _PASSES:
        gpu.state.depth_test_set(depth_test)
        shader.uniform_float("color", (*_ORANGE, alpha))
        batch.draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def register() -> None:
    """Draw in every 3D viewport."""
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    """Remove the draw handler."""
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
