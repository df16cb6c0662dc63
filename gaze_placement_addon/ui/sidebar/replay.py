# mypy: disable-error-code="valid-type"
"""The Replay section: play one simulated visit in the viewport, through the visitor's eyes."""

import time
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.props import FloatProperty, IntProperty, PointerProperty

from gaze_core.errors import BadInput
from gaze_core.progress import Work

from ..layout.widgets import SubPanel, draw_text
from ..operators.base import WorkOperator
from ..operators.place import scoring_again
from ..properties.results import nothing_hangs
from ..runtime import session

if TYPE_CHECKING:
    from gaze_core.replay import Replay

    from ..viewport.replay_screen import ReplayScreen

_TICK_S = 1 / 60
_SKIPS_S = {"LEFT_ARROW": -10.0, "RIGHT_ARROW": 10.0}

_playing: list["ReplayScreen"] = []  # an operator cannot be handed an object


class GAZE_PG_replay(bpy.types.PropertyGroup):
    """Kept on the window manager, so nothing of it is saved with the scene."""

    visitor: IntProperty(name="Visitor", description="Whose visit to play", default=1, min=1)
    speed: FloatProperty(
        name="Playback Speed",
        description="1 is as fast as life; less makes quick glances easier to follow",
        default=1.0,
        min=0.05,
        max=100.0,
        soft_max=8.0,
    )


class GAZE_OT_replay(WorkOperator):
    """Play one simulated visit through the visitor's eyes, with their fixations marked"""

    bl_idname = "gaze_placement.replay"
    bl_label = "Play a Visit"
    bl_options = set()

    poll_message = staticmethod(nothing_hangs)

    def work(self, context: bpy.types.Context) -> Work["Replay"]:
        """Simulate the visit among the panels as they hang now."""
        _need_viewport(context)
        result = yield from scoring_again(context)
        visitor = context.window_manager.gaze_replay.visitor
        return (yield from session.current().pipeline.replay(result, visitor))

    def apply(self, context: bpy.types.Context, result: "Replay") -> None:
        """Take over the viewport."""
        from ..viewport.replay_screen import ReplayScreen

        _need_viewport(context)
        _stop()
        _playing.append(ReplayScreen(result, context.area.spaces.active))
        bpy.ops.gaze_placement.watch_replay("INVOKE_DEFAULT")


class GAZE_OT_watch_replay(bpy.types.Operator):
    """Play the visit until its end or Esc"""

    bl_idname = "gaze_placement.watch_replay"
    bl_label = "Watch the Visit"
    bl_options = {"INTERNAL"}

    _screen = cast("ReplayScreen", None)  # Blender takes annotations here for properties
    _timer = cast(Any, None)
    _paused, _last_s = False, 0.0

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """It runs only when Play a Visit has left a replay for it."""
        return bool(_playing)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Start the clock."""
        self._screen, self._last_s = _playing[0], time.monotonic()
        self._timer = context.window_manager.event_timer_add(_TICK_S, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Keep to the clock, however slowly the level draws. No key reaches the scene."""
        screen, key = self._screen, event.type if event.value == "PRESS" else ""
        now_s, speed = time.monotonic(), context.window_manager.gaze_replay.speed
        played_s = 0.0 if self._paused else (now_s - self._last_s) * speed
        time_s = max(screen.time_s + played_s + _SKIPS_S.get(key, 0.0), 0.0)
        self._last_s, self._paused = now_s, self._paused != (key == "SPACE")
        over = key in ("ESC", "RIGHTMOUSE") or time_s >= screen.replay.seconds
        if over or screen not in _playing or not screen.show(time_s):
            self.cancel(context)
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Remove the timer, and give the view back."""
        context.window_manager.event_timer_remove(self._timer)
        if self._screen in _playing:
            _stop()


class GAZE_PT_replay(SubPanel):
    """One visit through the visitor's eyes"""

    bl_label = "Replay"
    bl_order = 55

    def draw(self, context: bpy.types.Context) -> None:
        """Whose visit, how fast, and the button."""
        column = self.layout.column(align=True)
        for name in ("visitor", "speed"):
            column.prop(context.window_manager.gaze_replay, name)
        self.layout.operator(GAZE_OT_replay.bl_idname, icon="PLAY")
        draw_text(self.layout, "The gaze is simulated. Esc stops it.", dim=True)


def _need_viewport(context: bpy.types.Context) -> None:
    if bpy.app.background or not context.area or context.area.type != "VIEW_3D":
        raise BadInput(
            "This plays in a 3D viewport: press its button there, or use the replay command."
        )


@bpy.app.handlers.persistent
def _stop(*_: object) -> None:
    while _playing:
        _playing.pop().close()


def register() -> None:
    """Give the window manager its `gaze_replay`."""
    bpy.types.WindowManager.gaze_replay = PointerProperty(type=GAZE_PG_replay)


def unregister() -> None:
    """End any replay."""
    _stop()
    del bpy.types.WindowManager.gaze_replay


CLASSES = [GAZE_PG_replay, GAZE_OT_replay, GAZE_OT_watch_replay, GAZE_PT_replay]
# A file is saved with the user's own view, and one that is loaded without its layout inherits it.
HANDLERS = {"load_pre": _stop, "save_pre": _stop}
