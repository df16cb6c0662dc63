"""Plans of what moved, from two outcomes and an outline: the shapes of an SVG, in its pixels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, rightward
from ..comparison.changes import KEPT, MOVED, PanelChange
from ..outcome import Panel
from .document import Outline
from .plans.frame import sheet_axes
from .wording import storey_name

WIDTH, TALLEST, MARGIN = 1000, 760, 44  # pixels
MOST_PIXELS_PER_M = 70.0
SHORTEST_MARK, BADGE, OFF_WALL = 8.0, 12.0, 7.0  # pixels; `BADGE` is a radius
MOST_BADGES = 80  # on one plan: more would hide it
BEND = 0.15  # of an arrow's length, so that the arrows of two works that swap do not overlap
HEAD = 10.0
BADGE_TURNS = np.radians([0, 45, -45, 90, -90, 180])


@dataclass(frozen=True)
class Mark:
    """A panel on a plan."""

    kind: str  # its change, or "left" for the place that a moved one had
    path: str
    label: str
    badge: tuple[float, float] | None


@dataclass(frozen=True)
class ChangePlan:
    """One storey. Each text is the `d` of a path."""

    title: str
    height: int
    floor: str
    lines: str  # routes, or else the walls behind the panels where the floor is not known
    marks: tuple[Mark, ...]
    arrows: str
    heads: str
    bar: tuple[float, float]  # a scale bar's metres and pixels


@dataclass(frozen=True, eq=False)
class _Sheet:
    turn: Floats  # (2, 2) from the world's axes to the sheet's, whose y is down
    origin: Floats
    scale: float

    def pixels(self, points: Floats | Sequence[float]) -> Floats:
        return np.asarray(points)[..., :2] @ self.turn * self.scale + self.origin


def change_plans(
    rows: Sequence[tuple[str, PanelChange]], outline: Outline | None, outdoors: bool
) -> list[ChangePlan]:
    """A plan for each storey with a change, or for each with panels if none has one."""

    def storeys(changes: Iterable[PanelChange]) -> list[int]:
        sides = (side for each in changes for side in (each.before, each.after) if side)
        return sorted({0 if outdoors else side.storey for side in sides})

    changes = [change for _, change in rows]
    wanted = storeys(each for each in changes if each.is_changed) or storeys(changes)
    return [_plan(rows, outline, None if outdoors else storey) for storey in wanted]


def _plan(
    rows: Sequence[tuple[str, PanelChange]], outline: Outline | None, storey: int | None
) -> ChangePlan:
    def is_here(panel: Panel | None) -> bool:
        return panel is not None and storey in (None, panel.storey)

    shown: list[tuple[str, str, Panel, bool]] = []  # kind, label, panel, whether it has a badge
    moves = []
    for label, each in rows:
        if each.change == MOVED and each.before and is_here(each.before):
            shown.append(("left", label, each.before, not is_here(each.after)))
            moves += [(each.before, each.panel)] * is_here(each.after)
        if is_here(each.panel):
            kind = "edited" if each.change == KEPT and each.edits else each.change
            shown.append((kind, label, each.panel, each.is_changed))

    floors = outline.floors[storey or 0 :][:1] if outline else ()
    rings = [np.reshape(ring, (-1, 2)) / 10 for floor in floors for ring in floor]
    lines = [np.reshape(route, (-1, 2)) / 10 for route in outline.routes] if outline else []
    if not outline and storey is not None:
        walled = (panel for _, _, panel, _ in shown if panel.mount == "wall")
        lines = [_across(panel, panel.wall_left, panel.wall_right) for panel in walled]
    faces = [_across(panel, panel.width / 2, panel.width / 2) for _, _, panel, _ in shown]
    # Outdoors the ground may reach far beyond all that visitors pass.
    extent = np.vstack([*faces, *lines, *(rings if storey is not None else ())])
    sheet, height = _fitted(extent, outline.angle if outline else 0.0)

    badged = sum(badge for *_, badge in shown) <= MOST_BADGES
    taken: list[Floats] = []
    marks = [
        Mark(
            kind,
            _path(_long_enough(sheet.pixels(face))),
            label,
            _badge(panel, sheet, taken) if badge and badged else None,
        )
        for (kind, label, panel, badge), face in zip(shown, faces, strict=True)
    ]
    arrows = [_arrow(*(_before(panel, sheet, OFF_WALL) for panel in move)) for move in moves]
    bar_m = 10 ** math.floor(math.log10(WIDTH / 5 / sheet.scale))
    return ChangePlan(
        "Map" if storey is None else storey_name(storey),
        height,
        "".join(_path(sheet.pixels(ring)) + "z" for ring in rings),
        "".join(_path(sheet.pixels(line)) for line in lines),
        tuple(sorted(marks, key=lambda mark: (mark.kind != KEPT, mark.kind != "left"))),
        "".join(shaft for shaft, _ in arrows),
        "".join(head for _, head in arrows),
        (bar_m, bar_m * sheet.scale),
    )


def _fitted(points: Floats, angle: float) -> tuple[_Sheet, int]:
    """A sheet that holds the points, turned as the report's plans are; and its height."""
    turn = sheet_axes(points, angle).T
    low, high = (points @ turn).min(axis=0), (points @ turn).max(axis=0)
    room = np.array([WIDTH, TALLEST]) - 2 * MARGIN
    scale = min(float((room / np.maximum(high - low, 1e-6)).min()), MOST_PIXELS_PER_M)
    height = math.ceil((high - low)[1] * scale) + 2 * MARGIN
    return _Sheet(turn, np.array([WIDTH, height]) / 2 - (low + high) / 2 * scale, scale), height


def _across(panel: Panel, left: float, right: float) -> Floats:
    return (panel.center + np.outer([-left, right], rightward(np.array([panel.normal]))[0]))[:, :2]


def _long_enough(ends: Floats) -> Floats:
    stretch = max(SHORTEST_MARK / max(math.dist(*ends), 1e-9), 1)
    return ends.mean(axis=0) + (ends - ends.mean(axis=0)) * stretch


def _before(panel: Panel, sheet: _Sheet, pixels: float, turn: float = 0.0) -> Floats:
    x, y = np.array(panel.normal[:2]) @ sheet.turn
    way = math.atan2(y, x) + turn
    return sheet.pixels(panel.center) + pixels * np.array([math.cos(way), math.sin(way)])


def _badge(panel: Panel, sheet: _Sheet, taken: list[Floats]) -> tuple[float, float]:
    """Behind the panel, since the arrows run before it; and clear of the others if it can be."""
    spots = [
        _before(panel, sheet, -BADGE * far, turn) for far in (1.6, 2.6) for turn in BADGE_TURNS
    ]
    free = (at for at in spots if all(math.dist(at, other) > 2 * BADGE for other in taken))
    taken.append(spot := next(free, spots[0]))
    return round(float(spot[0]), 1), round(float(spot[1]), 1)


def _arrow(start: Floats, end: Floats) -> tuple[str, str]:
    """Its shaft and its head; nothing for a move that is too short to show one."""
    if math.dist(start, end) < HEAD:
        return "", ""
    bend = (start + end) / 2 + BEND * (end - start)[::-1] * (1, -1)
    way = (end - bend) / math.dist(end, bend)
    neck, side = end - HEAD * way, 0.4 * HEAD * way[::-1] * (1, -1)
    shaft = f"{_path([start])}Q{_path([bend, neck])[1:]}"
    return shaft, _path([end, neck + side, neck - side]) + "z"


def _path(points: Iterable[Floats]) -> str:
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points)
