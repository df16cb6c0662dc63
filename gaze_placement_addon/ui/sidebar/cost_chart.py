"""The cost over the last search, small enough for the sidebar. The report has it in full."""

from collections.abc import Sequence

import bpy

from ..layout.images import THUMBNAIL_PX as SIZE
from ..layout.widgets import draw_picture, draw_text
from ..properties.results import outcome_of
from ..runtime import session
from .results import OfResults

MARGIN = 30
BACKGROUND, RULE, LETTERS, CURRENT, BEST = (
    (40, 40, 40),
    (80, 80, 80),
    (200, 200, 200),
    (226, 128, 96),
    (110, 200, 235),
)


def chart_png(costs: Sequence[tuple[int, float, float]]) -> bytes:
    """A square plot of (step, current cost, best cost)."""
    import numpy as np

    from gaze_core.drawing import canvas
    from gaze_core.report.cost_plot import log_axis

    steps, *curves = np.array(costs, float).T
    heights, ticks = log_axis(np.array(curves))
    low, high = min(ticks), max(ticks)
    right, bottom = SIZE - 8, SIZE - MARGIN
    image = np.full((SIZE, SIZE, 3), BACKGROUND, np.uint8)
    image[[MARGIN, bottom], 8:right] = RULE
    xs = np.interp(steps, (0, steps[-1]), (8, right))
    for values, colour, width in zip(heights, (CURRENT, BEST), (1, 2), strict=True):
        canvas.lines(
            image,
            np.column_stack([xs, np.interp(values, (0, 1), (bottom, MARGIN))])[None],
            colour,
            width,
        )
    canvas.text(image, f"{high:.4g}", (8, MARGIN / 2), 16, LETTERS)
    canvas.text(image, f"{low:.4g}", (8, SIZE - MARGIN / 2), 16, LETTERS)
    canvas.text(image, f"{steps[-1]:,.0f} steps", (right, SIZE - MARGIN / 2), 16, LETTERS, align=1)
    canvas.text(image, "Best", (right, MARGIN / 2), 16, BEST, align=1)
    canvas.text(image, "Current", (right - 48, MARGIN / 2), 16, CURRENT, align=1)
    return canvas.png(image)


class GAZE_PT_cost(OfResults):
    """How the cost fell during the last search"""

    bl_label = "Cost Plot"

    def draw(self, context: bpy.types.Context) -> None:
        """The chart, which is plotted once for each result."""
        outcome = outcome_of(context.scene)
        if outcome is None or len(outcome.costs) < 2:
            draw_text(self.layout, "No search ran for this result.", dim=True)
            return
        path = session.current().folder / f"cost-{context.scene.gaze_placement.results.key}.png"
        if not path.exists():
            path.write_bytes(chart_png(outcome.costs))
        draw_picture(self.layout, path)


CLASSES = [GAZE_PT_cost]
