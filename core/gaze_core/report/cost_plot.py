"""The cost over one search, as in figure 7 of Alghofaili et al."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from ..arrays import Floats
from ..drawing.colours import ticks
from .templating import TEMPLATES, render

WIDTH, HEIGHT = 636, 188  # of the axes in cost.svg
MOST_DECADES = 6  # a cost that passes close to zero must not take the whole axis
COST_TICKS, STEP_TICKS = 6, 4  # as many as a phone has room for


def cost_plot(costs: Sequence[tuple[int, float, float]]) -> Markup:
    """An SVG of (step, current cost, best cost) points."""
    table = np.array(costs, float).T
    step_ticks = np.array(ticks(max(table[0].max(), 8), STEP_TICKS))
    xs = WIDTH * table[0] / step_ticks[-1]
    heights, cost_ticks = log_axis(table[1:])
    current, best = (
        " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        for ys in HEIGHT * (1 - heights)
    )
    return render(
        TEMPLATES / "cost.svg",
        current=current,
        best=best,
        step_ticks=zip(step_ticks, step_ticks / step_ticks[-1], strict=True),
        cost_ticks=[(cost, round(HEIGHT * (1 - up), 1)) for cost, up in cost_ticks.items()],
    )


def log_axis(costs: Floats) -> tuple[Floats, dict[float, float]]:
    """Each cost's height from 0 to 1, and round costs with theirs, from the lowest up.

    A missed goal costs a hundred times what is left to gain once it is met, so the axis is
    logarithmic. As an inverse hyperbolic sine it also passes through zero, to negative costs.
    """
    sizes = np.abs(costs[costs != 0]) if costs.any() else np.ones(1)
    linear_below = max(sizes.min() / 10, sizes.max() / 10**MOST_DECADES)
    scaled = np.arcsinh(costs / linear_below)
    even, gap = np.linspace(scaled.min(), scaled.max(), COST_TICKS, retstep=True)
    for digits in range(1, 7):  # the fewest that leave the ticks about evenly spaced
        rounded = [float(f"{cost:.{digits}g}") for cost in np.sinh(even) * linear_below]
        places = np.arcsinh(np.divide(rounded, linear_below))
        if np.abs(places - even).max() <= gap / 4:
            break
    low = min(places[0], even[0])
    span = max(places[-1], even[-1], low + 1e-6) - low
    return (scaled - low) / span, dict(zip(rounded, ((places - low) / span).tolist(), strict=True))
