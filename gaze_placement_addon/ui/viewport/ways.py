"""Draw the right ways, the wrong turns and the decision points, through walls.

They come from the stored outcome, so they follow undo and show in a file that was just opened.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import bpy

from gaze_core.errors import BadInput

from ..properties.results import outcome_of
from ..runtime import staleness
from .overlay import coloured, draw_labels

if TYPE_CHECKING:
    from gaze_core.outcome import Outcome
    from gaze_core.signage import Way, Wayfinding

RIGHT, WRONG = (0.16, 0.55, 1.0), (1.0, 0.5, 0.0)  # these also differ with colour blindness
FAINTEST = 0.3  # the opacity of a way that nobody takes
WIDTH_PX, LIFT_M = 4, 0.05

_handlers: list[object] = []
_batches: dict[str, tuple[Any, Any]] = {}  # by the key of the stored outcome


def _shown(context: bpy.types.Context) -> "Outcome | None":
    if context.scene.gaze_placement.overlay.ways and context.space_data.overlay.show_overlays:
        with suppress(BadInput):  # the top of the sidebar shows it
            return outcome_of(context.scene)
    return None


def _ways(found: "Wayfinding") -> Iterator[tuple["Way", tuple[float, ...]]]:
    """Each with its colour, which is stronger the more people walk it."""
    wrong = [way for point in found.decisions for way in point.wrong_turns]
    for ways, colour in ((wrong, WRONG), (found.routes, RIGHT)):
        for way in ways:
            yield way, (*colour, FAINTEST + (1 - FAINTEST) * min(way.share, 1.0) ** 0.5)


def _draw_ways() -> None:
    context = bpy.context
    if not ((outcome := _shown(context)) and outcome.wayfinding):
        return
    import gpu

    key, scale = context.scene.gaze_placement.results.key, outcome.metres_per_unit
    if key not in _batches:
        ends = [
            ((x / scale, y / scale, (z + LIFT_M) / scale), colour)
            for way, colour in _ways(outcome.wayfinding)
            for step in pairwise(way.path)
            for x, y, z in step
        ]
        _batches.clear()
        _batches[key] = coloured("LINES", [end[0] for end in ends], [end[1] for end in ends])
    shader, batch = _batches[key]
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", WIDTH_PX * context.preferences.system.ui_scale)
    if batch:
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def _draw_labels() -> None:
    context = bpy.context
    if (outcome := _shown(context)) and (found := outcome.wayfinding):
        mark = f" ({staleness.MARK.lower()})" if staleness.notice(context) else ""
        labels = [(f"{it.number}: {it.right:.0%}{mark}", it.point) for it in found.decisions]
        labels += [(each.to, each.point) for each in found.destinations]
        scale = outcome.metres_per_unit
        in_units = ((text, [v / scale for v in at]) for text, at in labels)
        draw_labels(context, in_units, 14, is_stale=bool(mark))


def register() -> None:
    """Draw in every 3D viewport."""
    for draw, stage in ((_draw_ways, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    """Remove the draw handlers, and free what they drew."""
    _batches.clear()
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
