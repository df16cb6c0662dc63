"""Draw the walkable floor, the routes and the wall heat in the 3D viewport, with a legend."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import blf
import bpy

from gaze_core.drawing.colours import STOPS

from ..layout.widgets import Panel
from ..runtime import session, staleness
from ..view3d import redraw

if TYPE_CHECKING:
    from ..runtime.overlay_shapes import Layers, WallViews

_LOOKS = {
    "floor": ("TRIS", (0.62, 0.78, 1.0, 0.3)),
    "routes": ("LINES", (1.0, 0.42, 0.2, 0.7)),
    "heat": ("TRIS", (0.0, 0.0, 0.0, 0.85)),
    "spaces": ("TRIS", (0.0, 0.0, 0.0, 0.35)),
}
STALE_OPACITY = 0.35  # of the usual
_BAR_PX = 220
_SLICE_S = 0.04  # of counting impressions, between which the window answers
# Each metric's title, the factor of its ticks, and the unit that follows the last.
_LEGENDS = {
    "gaze": ("Gaze at a lone panel, seconds per visit", 1, " s"),
    "impressions": ("Impressions of a lone panel, per visit", 1, ""),
    "reach": ("Reach of a lone panel, % of visitors", 100, "%"),
}

_handlers: list[object] = []


def _shown(context: bpy.types.Context) -> "Layers | None":
    wanted = context.scene.gaze_placement.overlay.show and context.space_data.overlay.show_overlays
    return session.current().layers_of(context.scene) if wanted else None


def _uncounted() -> "WallViews | None":
    """The impressions that the overlay waits for, in any window."""
    layers = session.current().layers
    for window in bpy.context.window_manager.windows:
        options = window.scene.gaze_placement.overlay
        wanted = options.show and options.heat
        if wanted and layers and layers.has_heat and layers.scene == window.scene.session_uid:
            return layers.uncounted(options.metric)
    return None


def _count_on() -> float | None:
    """A timer, which pauses while other work runs, and ends when nothing is waited for."""
    if not (views := _uncounted()):
        return None
    if session.current().running:
        return 0.2
    before = int(10 * views.fraction)
    views.advance(_SLICE_S)
    if views.found or int(10 * views.fraction) > before:  # a heavy level is slow to draw
        redraw(bpy.context)
    return 0.001


def batch_of(
    layers: "Layers", name: str, storey: int, metric: str, is_stale: bool = False
) -> tuple[Any, Any]:
    """Made at the first drawing, since a background run has no GPU."""
    import numpy as np

    key = name, storey, metric if name == "heat" else "", is_stale
    if key not in layers.batches:
        shapes, (kind, colour) = layers.shapes(name, metric), _LOOKS[name]
        colours = np.full((*shapes.corners.shape[:2], 4), colour, np.float32)
        if shapes.colours is not None:
            colours[..., :3] = shapes.colours[:, None]
        colours[..., 3] *= STALE_OPACITY if is_stale else 1
        kept = (shapes.storey == storey - 1) | (storey == 0) | layers.outdoors
        points = (shapes.corners[kept] / layers.metres_per_unit).astype(np.float32)
        layers.batches[key] = coloured(kind, points.reshape(-1, 3), colours[kept].reshape(-1, 4))
    return layers.batches[key]


def coloured(kind: str, points: Any, colours: Any) -> tuple[Any, Any]:
    """A shader, and a batch of points with a colour each; None if there are no points."""
    import gpu
    from gpu_extras.batch import batch_for_shader

    shader = gpu.shader.from_builtin("POLYLINE_SMOOTH_COLOR" if kind == "LINES" else "SMOOTH_COLOR")
    return shader, batch_for_shader(shader, kind, {"pos": points, "color": colours}) if len(
        points
    ) else None


def _draw_level() -> None:
    context = bpy.context
    if not (layers := _shown(context)):
        return
    import gpu

    options = context.scene.gaze_placement.overlay
    is_stale = staleness.is_overlay_stale(context)
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE" if options.xray else "LESS_EQUAL")
    for name in (name for name in ("floor", "routes", "heat") if getattr(options, name)):
        if name == "heat" and (not layers.has_heat or layers.uncounted(options.metric)):
            continue
        shader, batch = batch_of(layers, name, options.storey, options.metric, is_stale)
        if name == "routes":
            shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
            shader.uniform_float("lineWidth", 1.2 * context.preferences.system.ui_scale)
        if batch:
            batch.draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _draw_legend() -> None:
    context = bpy.context
    if not (layers := _shown(context)) or not (
        layers.has_heat and context.scene.gaze_placement.overlay.heat
    ):
        return
    import gpu

    toolbar = next(region for region in context.area.regions if region.type == "TOOLS")
    scale, metric = context.preferences.system.ui_scale, context.scene.gaze_placement.overlay.metric
    title, factor, unit = _LEGENDS[metric]
    if views := layers.uncounted(metric):
        title, marks = f"Counting impressions: {views.fraction:.0%}", []
        if not bpy.app.timers.is_registered(_count_on):
            bpy.app.timers.register(_count_on)
    else:
        marks = [mark * factor for mark in layers.legend(metric)]
    if is_stale := staleness.is_overlay_stale(context):
        title = f"{staleness.MARK}: survey the level again"
    opacity = STALE_OPACITY if is_stale else 1.0
    left, bottom = (
        toolbar.width * context.preferences.system.use_region_overlap + 24 * scale,
        44 * scale,
    )
    gpu.state.blend_set("ALPHA")
    with gpu.matrix.push_pop():
        gpu.matrix.translate((left, bottom))
        gpu.matrix.scale_uniform(scale)
        draw_bar(-14, -26, _BAR_PX + 40, 66, [(0.08, 0.08, 0.08, 0.8)] * 2)
        draw_bar(
            0,
            0,
            _BAR_PX,
            12,
            [(*(byte / 255 for byte in bytes.fromhex(stop)), opacity) for stop in STOPS],
        )
    gpu.state.blend_set("NONE")
    blf.size(0, 11 * scale)
    blf.color(0, 0.95, 0.95, 0.95, 1.0)
    _write(title, left, bottom + 21 * scale)
    blf.color(0, 0.95, 0.95, 0.95, opacity)
    for mark in marks:
        middle = left + _BAR_PX * scale * mark / marks[-1] - blf.dimensions(0, f"{mark:g}")[0] / 2
        _write(f"{mark:g}{unit * (mark == marks[-1])}", middle, bottom - 16 * scale)


def draw_bar(
    left: float, bottom: float, width: float, height: float, colours: list[tuple[float, ...]]
) -> None:
    """A rectangle in pixels, whose colours run from left to right."""
    steps = [left + width * index / (len(colours) - 1) for index in range(len(colours))]
    points = [(x, y, 0.0) for x in steps for y in (bottom, bottom + height)]
    shader, batch = coloured("TRI_STRIP", points, [colour for colour in colours for _ in range(2)])
    batch.draw(shader)


def draw_labels(
    context: bpy.types.Context,
    labels: Iterable[tuple[str, Sequence[float]]],
    size: int,
    is_stale: bool = False,
) -> None:
    """Write outlined text at points of the scene."""
    from bpy_extras.view3d_utils import location_3d_to_region_2d

    blf.size(0, size * context.preferences.system.ui_scale)
    blf.color(0, *[0.6 if is_stale else 1.0] * 3, 1.0)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0.0, 0.0, 0.0, 1.0)  # an outline
    for text, point in labels:
        if at := location_3d_to_region_2d(context.region, context.region_data, point):
            _write(text, at.x, at.y)
    blf.disable(0, blf.SHADOW)


def _write(text: str, x: float, y: float) -> None:
    blf.position(0, x, y, 0)
    blf.draw(0, text)


class GAZE_PT_overlay(Panel):
    """Choose what the overlay shows"""

    bl_label = "Overlay"
    bl_region_type = "HEADER"  # so that it shows only as a popover
    bl_category = ""
    bl_ui_units_x = 9

    def draw(self, context: bpy.types.Context) -> None:
        """A switch for each layer, and indoors the storey."""
        column, options = self.layout.column(), context.scene.gaze_placement.overlay
        for name in ("floor", "routes", "heat", "xray"):
            column.prop(options, name)
        if not ((layers := _shown(context)) and layers.outdoors):
            column.prop(options, "storey")


def draw_controls(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """The overlay's switch and popover, and while it is on, one row: its metric, or its need."""
    options = context.scene.gaze_placement.overlay
    row = layout.row(align=True)
    row.prop(options, "show", toggle=True, icon="OVERLAY")
    arrow = row.row(align=True)
    arrow.ui_units_x = 1.2
    arrow.popover("GAZE_PT_overlay", text="")
    if not options.show:
        return
    layers, row = _shown(context), layout.row()
    if not context.space_data.overlay.show_overlays:
        row.label(text="The viewport's overlays are off", icon="INFO")
    elif layers and layers.has_heat and not staleness.is_overlay_stale(context):
        row.active = options.heat
        row.prop(options, "metric", text="")
    else:
        row.operator("gaze_placement.survey", icon="VIEWZOOM")


CLASSES = [GAZE_PT_overlay]


def register() -> None:
    """Draw in every 3D viewport."""
    for draw, stage in ((_draw_level, "POST_VIEW"), (_draw_legend, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    """Remove the draw handlers, and stop counting."""
    if bpy.app.timers.is_registered(_count_on):
        bpy.app.timers.unregister(_count_on)
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
