"""Notice that panels are moved, by whatever tool, and have the session's follower follow them."""

from typing import TYPE_CHECKING

import bpy
from mathutils import Matrix

from ...scene.data.tags import STATE, is_panel
from ..view3d import redraw
from . import session

if TYPE_CHECKING:
    from .follower import Follower

MOST_FOLLOWED = 12  # panels at once; each takes some milliseconds of every step
_DRAGS = ("TRANSFORM_OT_", "OBJECT_OT_duplicate_move")  # G, S, R, their gizmos, and Shift+D
_WATCH_S = 0.05


def has_window() -> bool:
    """In a background run nobody drags or watches."""
    return not bpy.app.background


def views_of_drag() -> list[Matrix] | None:
    """Where the perspective views look from, in a window with a drag under way; else None."""
    for window in bpy.context.window_manager.windows:
        if any(operator.bl_idname.startswith(_DRAGS) for operator in window.modal_operators):
            areas = (area for area in window.screen.areas if area.type == "VIEW_3D")
            views = (area.spaces.active.region_3d for area in areas)
            return [view.view_matrix.inverted() for view in views if view.is_perspective]
    return None


def follower_of(scene: bpy.types.Scene) -> "Follower | None":
    """None until a forecast is made in this session, and after the level has changed."""
    state = session.current()
    if not (state.follower and state.follower.holds_for(scene) and state.seen):
        return None
    return state.follower if state.seen[0] == scene.gaze_placement.results.level_key else None


class _Drag:
    views: list[Matrix] | None = None  # of the one under way, until its last step has been seen


@bpy.app.handlers.persistent
def _edited(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    state = session.current()
    if not state.follower or depsgraph.mode != "VIEWPORT" or not has_window():
        return
    changes = [update for update in depsgraph.updates if update.id.id_type == "OBJECT"]
    shifted = [update.id.original for update in changes if update.is_updated_transform]
    if bpy.context.mode != "OBJECT":
        state.follower.lose([update.id.original for update in changes])
        return
    panels = [obj for obj in shifted if is_panel(obj) and obj.get(STATE) != "forbidden"]
    if not (moved := state.follower.moved_among(panels)):
        return
    if state.is_own_turn:  # such as a flip to another hang
        state.follower.lose(moved)
        return
    state.note_moved_panels()
    # Panels that go along with their wall are left to do so.
    alone = all(map(is_panel, bpy.context.view_layer.objects.selected))
    if not (follower_of(scene) and alone and len(moved) <= MOST_FOLLOWED):
        state.follower.lose(moved)
        return
    views = views_of_drag()
    is_late = views is None and _Drag.views is not None
    _Drag.views = _Drag.views if is_late else views
    holding = _Drag.views if scene.gaze_placement.keep_on_mount else None
    state.follower.follow(scene, moved, holding, is_late)
    if views is None:
        _drop()
    elif not bpy.app.timers.is_registered(_watch):
        bpy.app.timers.register(_watch, first_interval=_WATCH_S)


def _watch() -> float | None:
    """A drag that is confirmed where it is ends without any update."""
    if views_of_drag() is not None:
        return _WATCH_S
    bpy.context.view_layer.update()  # its last step may still be due
    _drop()
    redraw(bpy.context)
    return None


def _drop() -> None:
    _Drag.views = None
    if follower := session.current().follower:
        follower.drop()


@bpy.app.handlers.persistent
def _undone(*_: object) -> None:
    _Drag.views = None
    if (follower := session.current().follower) and has_window():
        with session.current().own_turn(bpy.context):
            follower.mend_undo(bpy.context.scene)


HANDLERS = {"depsgraph_update_post": _edited, "undo_post": _undone, "redo_post": _undone}


def unregister() -> None:
    """Stop the timer, if it waits."""
    if bpy.app.timers.is_registered(_watch):
        bpy.app.timers.unregister(_watch)
