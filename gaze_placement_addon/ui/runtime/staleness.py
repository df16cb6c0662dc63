"""Say when the numbers in the sidebar no longer describe the scene."""

import bpy

from ..properties.results import settings_key
from ..properties.scene import brief_of
from ..view3d import redraw
from . import session

_PAUSE_S = 0.3
_asking_window = 0


def what_changed(scene: bpy.types.Scene, seen: tuple[str, str]) -> str:
    """What differs from when the stored forecast was made; empty if nothing does."""
    results = scene.gaze_placement.results
    if seen[0] != results.level_key:
        return "The level has changed since the forecast"
    if seen[1] != results.panels_key:
        return "Panels have changed since the forecast"
    return (
        ""
        if settings_key(brief_of(scene)) == results.brief_key
        else "Settings have changed since the forecast"
    )


def last_seen(context: bpy.types.Context) -> tuple[str, str] | None:
    """The last checksums, for drawing.

    They are taken again shortly after an edit, not during it.
    """
    global _asking_window
    state = session.current()
    if not state.has_seen(context) and not bpy.app.timers.is_registered(_look_again):
        # Each window has its own scene, and a timer gets the first's.
        _asking_window = context.window.as_pointer()
        bpy.app.timers.register(_look_again, first_interval=_PAUSE_S)
    return state.seen


def _is_busy(window: bpy.types.Window) -> bool:
    modal = any(
        operator.bl_idname.startswith(("TRANSFORM", "GAZE")) for operator in window.modal_operators
    )
    return modal or window.screen.is_animation_playing or bpy.app.is_job_running("RENDER")


def _look_again() -> float | None:
    windows = bpy.context.window_manager.windows
    if any(map(_is_busy, windows)):
        return _PAUSE_S
    for window in (window for window in windows if window.as_pointer() == _asking_window):
        with bpy.context.temp_override(window=window):
            session.current().look_again(bpy.context)
    redraw(bpy.context, sidebar_only=True)
    return None


def unregister() -> None:
    """Stop the timer, if it waits."""
    if bpy.app.timers.is_registered(_look_again):
        bpy.app.timers.unregister(_look_again)
