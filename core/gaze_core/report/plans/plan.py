"""Plans and maps with their sites coloured by gaze (figure 6 of Alghofaili et al.)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, distinct_rows, rightward, unit
from ...cores import in_parallel, parts_in_a_slice
from ...drawing import canvas
from ...drawing.canvas import INK, PAPER, Pixels
from ...drawing.colours import heat
from ...mounts.sites import SPACING_M, WALL
from ...outcome import Panel
from ...placement.whereabouts import HungWall
from ...progress import slices
from ...result import Result
from ..heat import comparable, scale_ticks
from ..wording import counted, storey_name, wall_name
from .backdrop import backdrop, route_mask
from .frame import Frame, LabelPlacer, floor_axes
from .key_plan import KeyPlan
from .legend import badge, badge_px, draw_legend
from .outdoor import draw_marks, draw_sites, label_anchor, map_backdrop, map_frame
from .places import draw_places, places_on
from .section import Sections
from .tags import Tag, draw_room_tags, draw_wall_tag

BADGE_PX = 14.0  # its radius, which keeps three digits legible

Underlay = Callable[[Pixels, Frame, int], None]  # draws on a storey's sheet, beneath the panels


@dataclass(frozen=True, eq=False)
class Plan:
    """The finished picture of a storey or an open level, of `size` (width, height) pixels."""

    storey: int
    title: str
    png: bytes
    size: tuple[int, int]
    badges: dict[int, Floats]  # a panel's number, from 1, and the pixel where it is written
    badge_radius: float
    walls: Sequence[Tag] = ()
    rooms: Sequence[tuple[Tag, int]] = ()  # each with the number of its first panel, or 0
    key: KeyPlan | None = None  # if it has walls of the hanging sheet

    def badge_px(self, number: int) -> int:
        """The size of the digits on a panel's badge."""
        return badge_px(str(number), self.badge_radius)

    @property
    def file_name(self) -> str:
        """Such as storey_1.png or map.png."""
        return f"{self.title.lower().replace(' ', '_')}.png"


class Plans:
    """The plans of one hang. They share one colour scale and one orientation."""

    def __init__(
        self, result: Result, underlay: Underlay | None = None, walls: Sequence[HungWall] = ()
    ) -> None:
        self._underlay, self._walls = underlay, walls
        self._result, self._panels, self._floor = result, result.panels, result.survey.floor
        self._sections, self._axes = Sections(result.survey.level), floor_axes(self._floor)
        self._free = _free_wall(result)
        self.scale_s = scale_ticks(self._free[:, 7], result.panels)

    def __iter__(self) -> Iterator[Plan]:
        if self._result.survey.outdoors:
            yield self._map()
            return
        storeys = np.flatnonzero(np.bincount(self._floor.storey)).tolist()
        for some in slices(len(storeys), parts_in_a_slice()):
            yield from in_parallel(self._plan, storeys[some])

    def _map(self) -> Plan:
        visits, top_s = self._result.forecaster.trajectories, self.scale_s[-1]
        centres = np.array([panel.center for panel in self._panels]).reshape(-1, 3)
        frame = map_frame(np.vstack([visits.eye, centres]), self._floor.angle, len(centres))
        image, labels = map_backdrop(self._result.survey, frame, visits), LabelPlacer(frame)
        draw_sites(image, frame, self._free[:, :3], self._free[:, 7] / top_s)
        if self._underlay:
            self._underlay(image, frame, 0)
        draw_marks(image, frame, labels, list(self._panels), top_s)
        badges = {}
        for number, panel in enumerate(self._panels, 1):
            badges[number] = _draw_badge(image, labels, *label_anchor(frame, panel), number)
        draw_places(image, frame, labels, self._result.survey.level.places)
        draw_legend(image, frame, "Map", _facts(self._panels), self.scale_s, outdoors=True)
        return Plan(0, "Map", canvas.png(image), (frame.width, frame.height), badges, BADGE_PX)

    def _plan(self, storey: int) -> Plan:
        cells, free = (
            self._floor.points.compress(self._floor.storey == storey, 0),
            self._free[self._free[:, 8] == storey],
        )
        hung = {
            number: panel for number, panel in enumerate(self._panels, 1) if panel.storey == storey
        }
        centres = np.array([panel.center for panel in hung.values()]).reshape(-1, 3)
        frame = Frame.around(np.vstack([cells, free[:, :3], centres]), self._axes, len(hung))
        eyes = cells[:, 2] + self._result.forecaster.eye_height
        routes = route_mask(
            frame, self._result.forecaster.trajectories, eyes.min() - 0.3, eyes.max() + 0.3
        )
        segments, glass = self._sections.above(cells)
        image = backdrop(frame, cells, self._floor.cell_m, segments, glass, routes)
        if self._underlay:
            self._underlay(image, frame, storey)
        pen, room = float(np.clip(0.2 * frame.scale, 5, 11)), LabelPlacer(frame)
        top_s, walled = self.scale_s[-1], free[:, 9] == WALL
        on_walls = [panel for panel in hung.values() if panel.mount == "wall"]
        others = [panel for panel in hung.values() if panel.mount != "wall"]
        _draw_free_wall(image, frame, free[walled], top_s, pen)
        draw_sites(image, frame, free[~walled, :3], free[~walled, 7] / top_s)
        _draw_panels(image, frame, room, on_walls, top_s, pen)
        draw_marks(image, frame, room, others, top_s)
        badges = {}
        for number, panel in hung.items():
            out = unit(frame.turned(np.array(panel.normal)))
            anchor = frame.pixels(np.array(panel.center)) + out * (pen + 5)
            if panel.mount != "wall":
                anchor, out = label_anchor(frame, panel)
            badges[number] = _draw_badge(image, room, anchor, out, number)
        walls = [
            draw_wall_tag(image, frame, room, wall, wall_name(number), pen + 8)
            for number, wall in enumerate(self._walls, 1)
            if wall.rows[0] + 1 in hung
        ]
        draw_places(image, frame, room, places_on(self._result.survey, storey))
        firsts = {panel.room_name: number for number, panel in reversed(hung.items())}
        tags = draw_room_tags(image, frame, room, self._result.survey, storey, firsts)
        rooms = [(tag, firsts.get(tag.name, 0)) for tag in tags]
        key = KeyPlan.of(frame, cells, self._floor.cell_m, segments) if walls else None
        title, height = storey_name(storey), round(self._floor.storey_z[storey], 1) + 0.0
        facts = f"floor at {height:.1f} m  ·  {_facts(list(hung.values()))}"
        draw_legend(image, frame, title, facts, self.scale_s, outdoors=False, walls=bool(walls))
        size = frame.width, frame.height
        return Plan(storey, title, canvas.png(image), size, badges, BADGE_PX, walls, rooms, key)


def _facts(panels: Sequence[Panel]) -> str:
    gaze = sum(panel.gaze_s for panel in panels)
    return counted(len(panels), "panel") + f"  ·  {gaze:.1f} s of gaze" * bool(panels)


def _free_wall(result: Result) -> Floats:
    """Rows of centre, normal, width, gaze, storey and mount, for the candidates to colour."""
    forecast = result.candidates
    if forecast is None:
        return np.zeros((0, 10))
    shown = comparable(forecast.sites, result.panels)
    sites = forecast.sites.take(shown)
    storey = result.survey.network.storey[sites.node]
    return np.column_stack(
        [sites.center, sites.normal, sites.size[:, 0], forecast.alone[shown], storey, sites.kind]
    )


def _bars(
    frame: Frame, centres: Floats, normals: Floats, widths: Floats, depth: float, rim: float = 0
) -> Floats:
    """(n, 4, 2) corners of bars that stand `depth` pixels out from their walls."""
    out, along = unit(frame.turned(normals))[:, None], frame.turned(rightward(normals))[:, None]
    half = np.maximum(widths * frame.scale, 2)[:, None, None] / 2 + rim
    sides, fronts = (
        np.array([[-1], [1], [1], [-1]]),
        np.array([[-rim], [-rim], [depth + rim], [depth + rim]]),
    )
    return frame.pixels(centres)[:, None] + along * half * sides + out * fronts


def _draw_free_wall(image: Pixels, frame: Frame, free: Floats, top_s: float, pen: float) -> None:
    """Colour the wall about each site's middle, as sites overlap, and to the ends of a run."""
    free = free[
        distinct_rows(
            np.rint(np.hstack([frame.pixels(free[:, :3]) / 3, free[:, 3:5]])).astype(int)
        )[0]
    ]
    # Where walls lie one above another, the better shows.
    free = free[np.argsort(free[:, 7], kind="stable")]
    colours = heat(free[:, 7] / top_s) * 255
    for widths in (free[:, 6], np.minimum(free[:, 6], max(SPACING_M, 3 / frame.scale))):
        canvas.polygons(image, _bars(frame, free[:, :3], free[:, 3:6], widths, pen - 1), colours)


def _draw_panels(
    image: Pixels, frame: Frame, room: LabelPlacer, panels: list[Panel], top_s: float, pen: float
) -> None:
    rows = np.array(
        [(*panel.center, *panel.normal, panel.width, panel.gaze_s) for panel in panels]
    ).reshape(-1, 8)
    widths = np.maximum(rows[:, 6], 7 / frame.scale)
    for rim, colours in (
        (3.5, [PAPER] * len(rows)),
        (2, [INK] * len(rows)),
        (-0.5, heat(rows[:, 7] / top_s) * 255),
    ):
        bars = _bars(frame, rows[:, :3], rows[:, 3:6], widths, pen + 3, rim)
        canvas.polygons(image, bars, colours)
    for middle, size in zip(bars.mean(axis=1), np.ptp(bars, axis=1), strict=True):
        room.take(middle, size / 2)


def _draw_badge(
    image: Pixels, labels: LabelPlacer, anchor: Floats, out: Floats, number: int
) -> Floats:
    at = labels.find(anchor, out, BADGE_PX + 7, np.full(2, BADGE_PX))
    canvas.lines(image, np.array([[anchor, at]]), INK)
    badge(image, at, str(number), BADGE_PX)
    return at
