"""Draw what differs from the compared alternative, through walls.

Where a panel hung is a dashed outline, where it hangs a whole one, and an arrow joins the two.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import bpy
from mathutils import Vector

from gaze_core.errors import BadInput
from gaze_core.report.change_wording import gain

from ..runtime import session
from ..runtime.comparison import Pair, pair_of, why_stale
from .overlay import STALE_OPACITY, coloured, draw_labels

if TYPE_CHECKING:
    from gaze_core.comparison.changes import PanelChange
    from gaze_core.outcome import Panel

THEN, NOW = (1.0, 0.5, 0.0), (0.16, 0.55, 1.0)  # these also differ with colour blindness
WIDTH_PX = 2.5
DASHES = 5  # along each side
HEAD_M, BARB = 0.25, 0.4  # an arrowhead's greatest length, and its half width as a share of that
UP = Vector((0, 0, 1))
_Line = tuple[Vector, Vector]

_handlers: list[object] = []
_batches: dict[tuple[str, bool], tuple[Any, Any]] = {}  # by the pair's key, and if it is stale


def lines_of(pair: Pair) -> Iterator[tuple[Vector, Vector, tuple[float, float, float]]]:
    """The ends of each line, in the scene's units, and its colour."""
    then, now = pair.before.metres_per_unit, pair.after.metres_per_unit
    for change in pair.comparison.changed:
        if change.before:
            yield from ((a / then, b / then, THEN) for a, b in _dashed(_outline(change.before)))
        if change.after:
            yield from ((a / now, b / now, NOW) for a, b in _outline(change.after))
        if change.before and change.after and change.moved_m:
            start = Vector(change.before.center) * now / then
            yield from ((a / now, b / now, THEN) for a, b in _arrow(start, change.after))


def _outline(panel: Panel) -> Iterator[_Line]:
    right, up = UP.cross(Vector(panel.normal)).normalized() * panel.width, UP * panel.height
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return pairwise(Vector(panel.center) + (right * x + up * y) / 2 for x, y in corners)


def _dashed(lines: Iterator[_Line]) -> Iterator[_Line]:
    steps = 2 * DASHES - 1  # so that each corner has a dash on either side
    for start, end in lines:
        for step in range(0, steps, 2):
            yield start.lerp(end, step / steps), start.lerp(end, (step + 1) / steps)


def _arrow(start: Vector, to: Panel) -> Iterator[_Line]:
    """Its head has four barbs, so that it shows both in a plan and in a room."""
    end = Vector(to.center)
    way = (end - start).normalized()
    side = (way.cross(UP) if abs(way.z) < 0.9 else Vector(to.normal)).normalized()
    head = min(HEAD_M, (end - start).length / 3)
    yield start, end
    for barb in (side, -side, way.cross(side), -way.cross(side)):
        yield end, end + (barb * BARB - way) * head


def _shown(context: bpy.types.Context) -> tuple[Pair, bool] | None:
    """The comparison, and whether it is stale."""
    with suppress(BadInput):  # the sidebar shows it
        if context.space_data.overlay.show_overlays and (pair := pair_of(context.scene)):
            seen = session.current().seen
            return pair, bool(seen and why_stale(context.scene, seen))
    return None


def _draw_lines() -> None:
    if not (shown := _shown(bpy.context)):
        return
    import gpu

    pair, stale = shown
    if (key := (pair.key, stale)) not in _batches:
        lines, opacity = list(lines_of(pair)), STALE_OPACITY if stale else 1.0
        points = [end[:] for line in lines for end in line[:2]]
        colours = [(*line[2], opacity) for line in lines for _ in range(2)]
        _batches.clear()
        _batches[key] = coloured("LINES", points, colours)
    shader, batch = _batches[key]
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", WIDTH_PX * bpy.context.preferences.system.ui_scale)
    if batch:
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def _label(change: PanelChange, scale: float) -> tuple[str, Vector]:
    below = Vector(change.panel.center) - UP * change.panel.height / 2
    return gain(change.difference.value, change.metric), below / scale


def _draw_gains() -> None:
    if (shown := _shown(bpy.context)) and not shown[1]:
        changed, scale = shown[0].comparison.changed, shown[0].after.metres_per_unit
        draw_labels(bpy.context, (_label(change, scale) for change in changed), 12)


def register() -> None:
    """Draw in every 3D viewport."""
    for draw, stage in ((_draw_lines, "POST_VIEW"), (_draw_gains, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    """Remove the draw handlers, and free what they drew."""
    _batches.clear()
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
