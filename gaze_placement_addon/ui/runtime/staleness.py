"""Say when the numbers in the sidebar do not describe the scene."""

import bpy

from gaze_core.errors import BadInput

from ..properties.results import settings_key
from ..properties.scene import brief_of
from ..view3d import redraw
from . import session

MARK = "Out of date"
_PAUSE_S = 0.3
_asking_window = 0


def what_changed(scene: bpy.types.Scene, seen: tuple[str, str]) -> str:
    """What differs from when the stored forecast was made; empty if nothing does."""
    results = scene.gaze_placement.results
    if seen[0] != results.level_key:
        return "The level has changed since the forecast"
    if seen[1] != results.panels_key:
        return "Panels have changed since the forecast"
    return "Settings have changed since the forecast" if settings_changed(scene) else ""


def settings_changed(scene: bpy.types.Scene, key: str | None = None) -> bool:
    """Whether they differ from those with this key, by default the stored forecast's."""
    try:
        return settings_key(brief_of(scene)) != (key or scene.gaze_placement.results.brief_key)
    except BadInput:  # the next run says what is wrong with them
        return True


def notice(context: bpy.types.Context) -> str:
    """For drawing: why the stored figures are out of date; empty if they are not, or are none."""
    seen = context.scene.gaze_placement.results.key and last_seen(context)
    return what_changed(context.scene, seen) if seen else ""


def is_overlay_stale(context: bpy.types.Context) -> bool:
    """For drawing: whether the level or the settings differ from those that the overlay shows."""
    seen, (level, settings) = last_seen(context), session.current().layers_key
    return bool(seen and seen[0] != level) or settings_changed(context.scene, settings)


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
    state = session.current()
    before = state.seen
    for window in (window for window in windows if window.as_pointer() == _asking_window):
        with bpy.context.temp_override(window=window):
            state.catch_up(bpy.context)
    redraw(bpy.context, sidebar_only=state.seen == before)
    return None


def unregister() -> None:
    """Stop the timer, if it waits."""
    if bpy.app.timers.is_registered(_look_again):
        bpy.app.timers.unregister(_look_again)
