"""The cost over one search, as in figure 7 of Alghofaili et al."""

import math
from collections.abc import Iterator, Sequence

from ..drawing.colours import ticks
from .markup import Markup, tag

WIDTH, HEIGHT = 720, 260
LEFT, RIGHT, TOP, BOTTOM = 64, 700, 28, 216
GREY, RULE, CURRENT, BEST = "#68707e", "#dee1e6", "#e28060", "#2c728e"


def cost_plot(costs: Sequence[tuple[int, float, float]]) -> Markup:
    """An SVG of (step, current cost, best cost) points."""
    steps, current, best = zip(*costs, strict=True)
    step_marks, cost_marks = (
        ticks(max(*steps, 8), 8),
        _marks(min(*best, *current), max(*best, *current)),
    )
    xs = [_between(LEFT, RIGHT, step, step_marks) for step in steps]
    curves: list[tuple[Markup, Markup]] = []
    for name, values, colour, width in (
        ("Current", current, CURRENT, 1.2),
        ("Best so far", best, BEST, 2.2),
    ):
        ys = (_between(BOTTOM, TOP, value, cost_marks) for value in values)
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        line = tag(
            "polyline",
            points=points,
            fill="none",
            stroke=colour,
            stroke_width=width,
            stroke_linejoin="round",
        )
        curves.append(
            (line, tag("text", name, x=RIGHT - 130 + 70 * len(curves), y=14, fill=colour))
        )
    return tag(
        "svg",
        tag("title", "Cost over the search"),
        tag("rect", width=WIDTH, height=HEIGHT, fill="#fff"),
        _grid(step_marks, cost_marks),
        curves,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        role="img",
        font_family="system-ui, sans-serif",
        font_size=11,
        fill=GREY,
    )


def _marks(low: float, high: float) -> list[float]:
    step = ticks(high - low, 5)[1]
    first = math.floor(low / step)
    return [index * step for index in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _between(start: float, end: float, value: float, marks: list[float]) -> float:
    return start + (end - start) * (value - marks[0]) / (marks[-1] - marks[0])


def _grid(step_marks: list[float], cost_marks: list[float]) -> Iterator[Markup]:
    for mark in cost_marks:
        y = _between(BOTTOM, TOP, mark, cost_marks)
        yield tag("path", d=f"M{LEFT} {y:.1f}H{RIGHT}", stroke=RULE)
        yield tag("text", f"{mark:g}", x=LEFT - 8, y=y + 4, text_anchor="end")
    for mark in step_marks:
        yield tag(
            "text",
            f"{mark:,.0f}",
            x=_between(LEFT, RIGHT, mark, step_marks),
            y=BOTTOM + 17,
            text_anchor="middle",
        )
    yield tag("text", "Total cost", x=LEFT, y=14)
    yield tag("text", "Step", x=(LEFT + RIGHT) / 2, y=HEIGHT - 8, text_anchor="middle")
