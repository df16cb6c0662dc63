"""A temporary copy of the user's scene, so that nothing of theirs is changed and put back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from gaze_core.errors import BadInput
from gaze_core.level.level import Role

from .quiet import quietly
from .roles import set_role
from .viewport_graph import viewport_unevaluated


class TempScene:
    """A scene that shares the user's objects and has settings and a camera of its own."""

    def __init__(self, context: bpy.types.Context) -> None:
        self._made: list[bpy.types.ID] = []
        self._layer = context.view_layer.name
        self.scene = self.own(context.scene.copy())
        self.scene.animation_data_clear()
        self.scene.timeline_markers.clear()  # they can switch cameras
        self.camera = self.scene.camera = self.add(bpy.data.cameras.new("Gaze Camera"))
        for layer in self.scene.view_layers:
            layer.use = layer.name == self._layer
        render = self.scene.render
        # The compositor stays off above all because its File Output nodes would overwrite the
        # user's renders.
        render.use_compositing = render.use_sequencer = render.use_freestyle = False
        render.use_border = render.use_multiview = render.use_stamp = render.use_motion_blur = False
        render.resolution_percentage, render.use_render_cache = 100, False
        if hasattr(render.image_settings, "media_type"):  # from Blender 5
            render.image_settings.media_type = "IMAGE"
        # Blender refuses small or single pictures in a video format.
        render.image_settings.file_format = "PNG"
        render.pixel_aspect_x = render.pixel_aspect_y = 1.0

    def own(self, data: Any) -> Any:
        """Have this data-block removed with the scene."""
        self._made.append(data)
        return data

    def link(self, obj: bpy.types.Object) -> bpy.types.Object:
        """Put a new object into this scene, to be removed with it."""
        self.scene.collection.objects.link(self.own(obj))
        return obj

    def add(self, data: bpy.types.ID) -> bpy.types.Object:
        """A new object for a new camera, light or mesh."""
        return self.link(bpy.data.objects.new(data.name, self.own(data)))

    def twin(self, obj: bpy.types.Object) -> bpy.types.Object:
        """A copy that is evaluated even if the original is hidden, and is no part of the level."""
        twin = self.link(obj.copy())
        twin.hide_render = False
        set_role(twin, Role.IGNORE)
        return twin

    def render(self, write: bool = False) -> None:
        """Render the user's view layer, and save the picture if `write`."""
        with quietly(), viewport_unevaluated():
            bpy.ops.render.render(scene=self.scene.name, layer=self._layer, write_still=write)

    def remove(self) -> None:
        """Delete the scene and all that it owns."""
        bpy.data.batch_remove(self._made)


@contextmanager
def temp_scene(context: bpy.types.Context) -> Iterator[TempScene]:
    """A temporary scene that leaves nothing in the file, not even a render result."""
    if bpy.app.is_job_running("RENDER"):
        raise BadInput("Blender is rendering: wait for it to finish, or cancel it.")
    had_result = any(image.type == "RENDER_RESULT" for image in bpy.data.images)
    temp = TempScene(context)
    try:
        yield temp
    finally:
        for image in bpy.data.images:
            if image.type == "RENDER_RESULT" and not had_result:
                temp.own(image)
        temp.remove()


def with_render_graph(temp: TempScene, visit: Callable[[bpy.types.Depsgraph], None]) -> None:
    """Call `visit` on the scene as it renders, by posing as a render engine.

    Blender hands that graph to render engines alone. The viewport's would lack a roof hidden for
    editing, keep hidden cutters, and use viewport modifier settings.
    """
    # The Blender program takes Ctrl-C and Esc for itself, and then skips the render.
    errors: list[BaseException] = [KeyboardInterrupt()]

    class Reader(bpy.types.RenderEngine):
        bl_idname = "GAZE_PLACEMENT_READER"
        bl_label = "Gaze Placement"

        def render(self, depsgraph: bpy.types.Depsgraph) -> None:
            try:
                errors.clear()
                visit(depsgraph)
            except BaseException as error:  # Blender would print it and carry on, even after Ctrl-C
                errors.append(error)

    render = temp.scene.render
    render.resolution_x = render.resolution_y = 4
    bpy.utils.register_class(Reader)
    try:
        render.engine = Reader.bl_idname
        temp.render()
    finally:
        bpy.utils.unregister_class(Reader)
    if errors:
        raise errors[0]
