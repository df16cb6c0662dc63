"""Label the panels that are being moved and their neighbours with their figures and changes."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import blf
import bpy
from mathutils import Vector

from gaze_core.report.change_wording import gain
from gaze_core.report.wording import amount

from ...scene.data.tags import is_panel
from ..runtime import dragging, staleness
from .overlay import draw_bar

if TYPE_CHECKING:
    from gaze_core.live.forecast import Figure

MOST_NEIGHBOURS = 8  # more labels would hide the panels
# A gain is blue and a loss orange, which also differ with colour blindness.
WHITE, GAIN, LOSS = (1.0, 1.0, 1.0), (0.5, 0.8, 1.0), (1.0, 0.68, 0.3)
FAULT, DIM = (1.0, 0.45, 0.42), (0.62, 0.62, 0.62)
PLATE = (0.05, 0.05, 0.05, 0.82)
LARGE_PT, SMALL_PT, PADDING_PX = 14, 12, 5
SCORE_AGAIN = "Score Again for live numbers"
Line = tuple[str, tuple[float, float, float]]

_handlers: list[object] = []


class Label(NamedTuple):
    """Lines of text in their colours, at a point of the scene."""

    point: Vector
    lines: list[Line]
    is_moved: bool = True


def labels(context: bpy.types.Context) -> list[Label]:
    """Those of the last move, for as long as its panels stay selected. Its own come last."""
    scene, objects = context.scene, context.view_layer.objects
    if not (objects.active and is_panel(objects.active) and scene.gaze_placement.results.key):
        return []
    seen, follower = staleness.last_seen(context), dragging.follower_of(scene)
    reading = follower and follower.reading
    if not reading:
        if not scene.gaze_placement.overlay.live or dragging.views_of_drag() is None:
            return []
        why = f"Live numbers follow up to {dragging.MOST_FOLLOWED} panels, moved alone"
        point = objects.active.matrix_world.translation
        return [Label(point, [(why if follower else SCORE_AGAIN, DIM)])]
    moved = {name: objects.get(name) for name in reading.faults}
    if not all(obj and obj.select_get() and not obj.hide_render for obj in moved.values()):
        return []
    is_stale = bool(seen) and staleness.settings_changed(scene)
    shown = reading.figures.panels if scene.gaze_placement.overlay.live else ()
    others = [each for each in shown if each.name not in moved and _change(each)]
    others.sort(key=lambda each: -abs(each.now - (each.before or 0)))
    found = [
        Label(reading.centers[each.name], [_line(each, is_stale)], False)
        for each in others[:MOST_NEIGHBOURS]
    ]
    for number, (name, obj) in enumerate(moved.items(), 1):
        lines = [_line(each, is_stale) for each in shown if each.name == name]
        if lines and number == len(moved):
            lines += _totals(reading.figures.groups, is_stale)
        if fault := reading.faults[name]:
            lines.append((fault, FAULT))
        if lines:
            found.append(Label(reading.centers.get(name, obj.matrix_world.translation), lines))
    return found


def _change(figure: "Figure") -> str:
    """Empty if it is too small to show."""
    text = "" if figure.before is None else gain(figure.now - figure.before, figure.metric)
    return text if text.startswith(("+", "-")) else ""


def _line(figure: "Figure", is_stale: bool, title: str = "") -> Line:
    change = _change(figure)
    unit = {"impressions": " impressions", "reach": " reached"}.get(figure.metric, "")
    text = f"{title}{amount(figure.now, figure.metric)}{unit}" + f"  ({change})" * bool(change)
    return text, DIM if is_stale else {"+": GAIN, "-": LOSS, "": WHITE}[change[:1]]


def _totals(groups: Sequence["Figure"], is_stale: bool) -> Iterator[Line]:
    for each in groups:
        if len(groups) == 1 or _change(each):
            yield _line(each, is_stale, f"{each.name or 'All'} total: ")
    if is_stale:
        yield f"{staleness.MARK}: settings have changed", DIM


def _draw() -> None:
    context = bpy.context
    if not (context.space_data.overlay.show_overlays and (found := labels(context))):
        return
    from bpy_extras.view3d_utils import location_3d_to_region_2d

    for label in found:
        if at := location_3d_to_region_2d(context.region, context.region_data, label.point):
            _draw_label(label, at, context.preferences.system.ui_scale)


def _draw_label(label: Label, at: Vector, scale: float) -> None:
    """A moved panel's lies below its middle, clear of the pointer and the gizmo's arrows."""
    import gpu

    size, padding = (LARGE_PT if label.is_moved else SMALL_PT) * scale, PADDING_PX * scale
    blf.size(0, size)
    step, width = 1.35 * size, max(blf.dimensions(0, text)[0] for text, _ in label.lines)
    height = step * len(label.lines)
    left, top = at.x - width / 2, at.y + (-2 * step if label.is_moved else height / 2)
    if label.is_moved:
        low, high = _uncovered(bpy.context)
        left = max(min(left, high - width - 2 * padding), low + 2 * padding)
    gpu.state.blend_set("ALPHA")
    draw_bar(
        left - padding, top - height - padding, width + 2 * padding, height + padding, [PLATE] * 2
    )
    gpu.state.blend_set("NONE")
    for number, (text, colour) in enumerate(label.lines, 1):
        blf.color(0, *colour, 1.0)
        blf.position(0, left, top - step * number + 0.15 * size, 0)
        blf.draw(0, text)


def _uncovered(context: bpy.types.Context) -> tuple[int, int]:
    """The pixels from the toolbar to the sidebar, which may lie over the view."""
    overlap = context.preferences.system.use_region_overlap
    widths = {region.type: region.width * overlap for region in context.area.regions}
    return widths["TOOLS"], context.region.width - widths["UI"]


def register() -> None:
    """Draw in every 3D viewport."""
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    """Remove the draw handler."""
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
