# mypy: disable-error-code="valid-type"
"""The Fovea section, and the operators that put a picture over the viewport."""

import time
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.props import IntProperty, StringProperty

from gaze_core.errors import BadInput
from gaze_core.progress import Work

from ..layout.widgets import SubPanel, draw_settings, draw_text
from ..operators.base import Operator, WorkOperator
from ..properties import visual_search
from ..properties.scene import brief_of

if TYPE_CHECKING:
    from ..viewport.fovea_screen import ImageOverlay

_TIPS = {
    "scanpath": "Show a typical search, from blue to red",
    "heat": "Show where searches look before they find the target",
    "objects": "Show the outline of each object",
    "foveated": "Play a typical search as the eye sees it",
    "view": "Look at this view with a fovea that follows the mouse",
}
_WHEEL = {"WHEELUPMOUSE": 1.2, "WHEELDOWNMOUSE": 1 / 1.2}
_CLOSERS = {"ESC", "RIGHTMOUSE", "LEFTMOUSE", "RET", "SPACE"}

_waiting: list["ImageOverlay"] = []  # an operator cannot be handed an object
_showing: list["ImageOverlay"] = []


class GAZE_OT_watch(bpy.types.Operator):
    """Show a picture over the viewport until a click or Esc"""

    bl_idname = "gaze_placement.watch"
    bl_label = "Watch"
    bl_options = {"INTERNAL"}

    _screen = cast("ImageOverlay", None)  # Blender takes annotations here for properties
    _timer = cast(Any, None)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """It runs only when another operator has left a picture for it."""
        return bool(_waiting)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Show the waiting picture, with a timer that plays a scanpath."""
        self._screen = _waiting.pop()
        self._screen.open(context.area)
        _showing.append(self._screen)
        self._timer = context.window_manager.event_timer_add(0.1, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Follow the mouse, resize the fovea with the wheel, and close on a click."""
        if (event.type in _CLOSERS and event.value == "PRESS") or context.area is None:
            self.cancel(context)
            return {"FINISHED"}
        if event.type in _WHEEL:
            context.scene.gaze_search.settings.fovea *= _WHEEL[event.type]
        fovea = context.scene.gaze_search.settings.fovea
        self._screen.update(context.area, (event.mouse_x, event.mouse_y), fovea, time.monotonic())
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Remove the picture and the timer."""
        context.window_manager.event_timer_remove(self._timer)
        unregister()
        if context.area:
            context.area.tag_redraw()


def _watch(context: bpy.types.Context, screen: "ImageOverlay") -> None:
    if bpy.app.background or not context.area or context.area.type != "VIEW_3D":
        raise BadInput(
            "This shows over a 3D viewport: press its button there, or use the foveate command."
        )
    _waiting[:] = [screen]
    bpy.ops.gaze_placement.watch("INVOKE_DEFAULT")


class GAZE_OT_foveate(WorkOperator):
    """Render this view as an eye sees it: sharp under the mouse, and blurred further out"""

    bl_idname = "gaze_placement.foveate"
    bl_label = "Follow the Mouse"
    bl_options = set()

    def work(self, context: bpy.types.Context) -> Work["ImageOverlay"]:
        """Render the chosen viewpoint."""
        from ...scene.data import units
        from ...scene.render import cameras
        from ..viewport.fovea_screen import ImageOverlay

        viewpoint, brief = visual_search.chosen_viewpoint(context), brief_of(context.scene)
        scale = units.metres_per_unit(context.scene, brief.level.scale)
        (picture,) = yield from cameras.photograph(context, [viewpoint], brief.output, scale)
        return ImageOverlay(picture, viewpoint.field_of_view)

    def apply(self, context: bpy.types.Context, result: "ImageOverlay") -> None:
        """Put the picture over the viewport."""
        _watch(context, result)


class GAZE_OT_show_view(Operator):
    """Show a picture of the last search over the viewport"""

    bl_idname = "gaze_placement.show_view"
    bl_label = "Show"
    bl_options = {"INTERNAL"}

    index: IntProperty(min=0)
    kind: StringProperty(default="view")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        """Each kind of picture has a tooltip of its own."""
        return _TIPS.get(properties.kind, "")

    poll_message = staticmethod(visual_search.no_result)

    def run(self, context: bpy.types.Context) -> None:
        """Foveate the view live, or show one of the search's files as it is."""
        from gaze_core.vision.picture_files import read_picture

        from ..viewport.fovea_screen import ImageOverlay

        result = visual_search.last_result()
        assert result is not None
        finding = result.findings.views[self.index]
        view = finding.view
        if self.kind == "view":
            screen = ImageOverlay(view.picture, view.field_of_view)
        elif self.kind == "foveated" and finding.answer:
            screen = ImageOverlay(view.picture, view.field_of_view, finding.answer.typical.points)
        else:
            screen = ImageOverlay(read_picture(result.folder / finding.files[self.kind]))
        _watch(context, screen)


class GAZE_PT_fovea(SubPanel):
    """A view as an eye sees it"""

    bl_label = "Fovea"
    bl_order = 65

    def draw(self, context: bpy.types.Context) -> None:
        """The fovea's size, the button, and which view it renders."""
        question = context.scene.gaze_search
        draw_settings(self.layout, question.settings, "fovea")
        self.layout.operator(GAZE_OT_foveate.bl_idname, icon="HIDE_OFF")
        source = "the camera of Visual Search" if question.source == "CAMERA" else "this viewport"
        draw_text(self.layout, f"Renders the view from {source}.", dim=True)


def unregister() -> None:
    """Close any picture that is showing."""
    while _showing:
        _showing.pop().close()


CLASSES = [GAZE_OT_watch, GAZE_OT_foveate, GAZE_OT_show_view, GAZE_PT_fovea]
