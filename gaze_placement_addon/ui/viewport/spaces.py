"""Draw the level's spaces in the 3D viewport, through walls, with the sidebar's numbers."""

from typing import TYPE_CHECKING

import bpy

from ..runtime import session
from .overlay import batch_of, draw_labels

if TYPE_CHECKING:
    from ..runtime.overlay_shapes import Layers

_handlers: list[object] = []


def _shown(context: bpy.types.Context) -> "Layers | None":
    wanted = (
        context.scene.gaze_placement.overlay.spaces and context.space_data.overlay.show_overlays
    )
    return session.current().layers_of(context.scene) if wanted else None


def _draw_floors() -> None:
    if not (layers := _shown(bpy.context)):
        return
    import gpu

    shader, batch = batch_of(layers, "spaces", 0, "")
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE")
    if batch:
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def _draw_numbers() -> None:
    context = bpy.context
    if not (layers := _shown(context)):
        return
    spaces = enumerate(layers.survey.spaces, 1)
    draw_labels(context, ((str(number), space.point) for number, space in spaces), 18)


def register() -> None:
    """Draw in every 3D viewport."""
    for draw, stage in ((_draw_floors, "POST_VIEW"), (_draw_numbers, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    """Remove the draw handlers."""
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
