"""The viewport's graph: when it can stand for the render's, and how to do without it."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

_PLAIN_TYPES = "MESH", "EMPTY", "LIGHT", "CAMERA"  # others have a resolution for each graph


def shows_what_renders(context: bpy.types.Context) -> bool:
    """Whether nothing in the file could be evaluated or shown otherwise in a render.

    Then the graph that Blender has already will do. A second takes seconds among 20,000 objects.
    """
    data, scene, layer = bpy.data, context.scene, context.view_layer
    return (
        not (data.actions or scene.rigidbody_world or scene.background_set)
        and not any(each.hide_render or each.hide_viewport for each in data.collections)
        and all(map(_is_plain, data.objects))
        and not any(each.animation_data for each in (scene, *data.shape_keys, *data.lights))
        and all(obj.visible_get(view_layer=layer) for obj in layer.objects)
    )


def _is_plain(obj: bpy.types.Object) -> bool:
    return (
        obj.type in _PLAIN_TYPES
        and obj.mode == "OBJECT"
        and not (obj.hide_render or obj.hide_viewport or obj.modifiers or obj.animation_data)
        and obj.instance_type in ("NONE", "COLLECTION")  # a render hides what the others copy
        and obj.show_instancer_for_render == obj.show_instancer_for_viewport
    )


@contextmanager
def viewport_unevaluated() -> Iterator[None]:
    """Before and after each operator, Blender evaluates the context's scene: give it an empty one.

    After any object is added, that takes over a second among 20,000. With a window, the user's
    own handlers may look at the context, so it stays as it is.
    """
    if not bpy.app.background:
        yield
        return
    empty = bpy.data.scenes.new("Gaze Empty")
    empty.is_runtime_data = True  # which is never saved
    try:
        with bpy.context.temp_override(scene=empty, view_layer=empty.view_layers[0]):
            yield
    finally:
        bpy.data.scenes.remove(empty)
