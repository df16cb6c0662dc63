"""Call an operator without evaluating the scene for a viewport that nobody sees."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy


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
