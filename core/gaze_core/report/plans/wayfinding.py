"""Plans of where first-time visitors go wrong: without the signs, and with them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Point, rightward, unit
from ...drawing import canvas
from ...drawing.canvas import GREY, Pixels
from ...level.survey import Survey
from ...result import Result
from ...signage import DIRECT, SignScore, Way, Wayfinding
from ..wording import NOTABLE_SHARE, amount, counted, sign_label, storey_name
from . import wayfinding_marks as marks
from .backdrop import backdrop
from .frame import FOOTER, HEADER, MARGIN, Frame, LabelPlacer, sheet_axes
from .legend import draw_surround
from .outdoor import map_backdrop, map_frame
from .places import draw_places, lettered, places_on
from .plan import Plan
from .section import Sections

MOST_ABREAST = 14  # labels that still leave a half-width drawing in view
LEAST_SHRINK = 0.62  # two drawings lie side by side if each keeps this much of its scale
VEIL = 0.45  # of white over an aerial view, whose colours would compete with the ways
TALLEST = 0.6  # of a storey's drawing, over the sheet's width


@dataclass(frozen=True, eq=False)
class _Stretch:
    """The part of a way that lies on one storey."""

    way: Way
    path: Floats  # (k, 3)
    ends: bool  # whether the way ends here

    def share(self, signed: bool) -> float:
        """Of all visitors, with the signs or without."""
        return self.way.share if signed else self.way.share_unsigned


def wayfinding_plans(result: Result) -> Iterator[Plan]:
    """One for each storey that the ways touch, or one map. Their badges are decision points."""
    if (ways := result.wayfinding) is None:
        return
    survey, sections = result.survey, Sections(result.survey.level)
    routes = _by_storey(survey, ways.routes)
    turns = _by_storey(survey, [way for point in ways.decisions for way in point.wrong_turns])
    marked = {item.storey for item in (*ways.destinations, *ways.decisions, *ways.signs)}
    for storey in [0] if survey.outdoors else sorted({*marked, *routes, *turns}):
        yield _Storey(survey, ways, storey, routes.get(storey, []), turns.get(storey, [])).plan(
            sections
        )


def sends(sign: SignScore, points: str) -> Floats:
    """(3,) the way in the world that an arrow on this sign sends whoever faces it."""
    normal = np.array(sign.normal)
    right = rightward(normal)
    return {"ahead": -normal, "left": -right, "back": normal, "right": right}[points]


def _by_storey(survey: Survey, ways: Sequence[Way]) -> dict[int, list[_Stretch]]:
    """A step from one storey to another shows on both."""
    found: dict[int, list[_Stretch]] = {}
    for way in ways:
        path = np.array(way.path).reshape(-1, 3)
        storeys = survey.floor.storey[survey.floor.nearest(path)[0]] * (not survey.outdoors)
        for run in np.split(np.arange(len(path)), np.flatnonzero(np.diff(storeys)) + 1):
            if len(path) > 1:
                shown = path[max(run[0] - 1, 0) : run[-1] + 2]
                stretch = _Stretch(way, shown, run[-1] == len(path) - 1)
                found.setdefault(int(storeys[run[0]]), []).append(stretch)
    return found


def _traffic(stretches: Sequence[_Stretch], signed: bool) -> dict[tuple[Point, ...], float]:
    """The share who walk each step, by its two ends. Ways that run together add up."""
    shares: dict[tuple[Point, ...], float] = defaultdict(float)
    for stretch in stretches:
        for step in pairwise(map(tuple, stretch.path.tolist())):
            shares[tuple(sorted(step))] += stretch.share(signed)
    return shares


class _Storey:
    """What one sheet shows."""

    def __init__(
        self,
        survey: Survey,
        ways: Wayfinding,
        storey: int,
        routes: list[_Stretch],
        turns: list[_Stretch],
    ) -> None:
        def here(other: int) -> bool:
            return survey.outdoors or other == storey

        self._survey, self._ways, self._storey = survey, ways, storey
        self._routes, self._turns = routes, turns
        self._decisions = [point for point in ways.decisions if here(point.storey)]
        self._arrivals = [arrival for arrival in ways.destinations if here(arrival.storey)]
        self._signs = {
            sign_label(index): sign for index, sign in enumerate(ways.signs) if here(sign.storey)
        }
        self._names = {
            arrival.to: f"Destination {number}"
            for number, arrival in enumerate(ways.destinations, 1)
        }

    def plan(self, sections: Sections) -> Plan:
        """Both drawings on one sheet, or one if the level has no signs."""
        cases = (False, True) if self._ways.signs else (False,)
        frame, abreast = self._frame(1), False
        if self._ways.signs and len(self._decisions) + len(self._signs) <= MOST_ABREAST:
            half = self._frame(2)
            if abreast := half.scale >= LEAST_SHRINK * frame.scale:
                frame = half
        ground = self._ground(frame, sections)
        drawings, badges = zip(*(self._draw(ground, frame, case) for case in cases), strict=True)
        body = np.concatenate([drawing[:-FOOTER] for drawing in drawings], axis=int(abreast))
        image = np.pad(body, ((HEADER, FOOTER), (0, 0), (0, 0)), constant_values=255)
        sheet = replace(frame, width=image.shape[1], height=len(image))
        title = "Map" if self._survey.outdoors else storey_name(self._storey)
        facts = counted(len(self._decisions), "decision point"), counted(len(self._signs), "sign")
        draw_surround(image, sheet, title, "  ·  ".join(facts))
        marks.draw_key(image)
        corner = sheet.width - frame.width, sheet.height - frame.height  # of the last drawing
        linked = {number: at + corner for number, at in badges[-1].items()}
        size = sheet.width, sheet.height
        return Plan(self._storey, title, canvas.png(image), size, linked, marks.BADGE_PX)

    def _frame(self, abreast: int) -> Frame:
        floor, labels = self._survey.floor, len(self._decisions) + 2 * len(self._signs)
        spots = [item.point for item in (*self._decisions, *self._arrivals)]
        spots += [sign.center for sign in self._signs.values()]
        paths = [stretch.path for stretch in self._routes + self._turns]
        points = np.vstack([np.reshape(spots, (-1, 3)), *paths])
        if self._survey.outdoors:
            return map_frame(points if paths else floor.points, floor.angle, labels, abreast)
        points = np.vstack([points, floor.points[floor.storey == self._storey]])
        return Frame.around(points, sheet_axes(floor.points, floor.angle), labels, TALLEST, abreast)

    def _ground(self, frame: Frame, sections: Sections) -> Pixels:
        if self._survey.outdoors:
            return (map_backdrop(self._survey, frame) * (1 - VEIL) + 255.5 * VEIL).astype(np.uint8)
        floor = self._survey.floor
        cells = floor.points[floor.storey == self._storey]
        no_routes = np.zeros((frame.height, frame.width), np.uint8)
        return backdrop(frame, cells, floor.cell_m, *sections.above(cells), no_routes)

    def _draw(self, ground: Pixels, frame: Frame, signed: bool) -> tuple[Pixels, dict[int, Floats]]:
        """One drawing under its heading, and where its decision points' numbers are."""
        image, labels = ground.copy(), LabelPlacer(frame)
        self._draw_ways(image, frame, labels, signed)
        signs = self._signs if signed else {}
        spots = [item.point for item in (*self._decisions, *self._arrivals)]
        for spot in spots + [sign.center for sign in self._signs.values()]:
            labels.take(frame.pixels(np.array(spot)), np.full(2, 12.0))
        places = places_on(self._survey, self._storey)
        starts = [place for place in places if place.role in ("entrance", "platform")]
        draw_places(image, frame, labels, [at for at in starts if at.name not in self._names])
        badges = {}
        for point in self._decisions:
            at, right = frame.pixels(np.array(point.point)), point.right_unsigned
            right = point.right if signed else right
            badges[point.number] = marks.draw_decision(image, labels, at, point.number, right)
        for arrival in self._arrivals:
            share = amount(arrival.direct if signed else arrival.direct_unsigned, DIRECT)
            at = frame.pixels(np.array(arrival.point))
            marks.draw_destination(image, labels, at, f"{self._name(arrival.to)}  {share}")
        for name, sign in signs.items():
            self._draw_sign(image, frame, labels, name, sign)
        heading = "With signs" if signed else "Without signs"
        direct = amount(self._ways.direct if signed else self._ways.direct_unsigned, DIRECT)
        left = MARGIN + 14 + canvas.text(image, heading, (MARGIN, HEADER - 24), 22)
        canvas.text(image, f"{direct} of all arrive directly", (left, HEADER - 22), 18, GREY)
        return image, badges

    def _draw_ways(self, image: Pixels, frame: Frame, labels: LabelPlacer, signed: bool) -> None:
        """One destination's wrong turn can be another's right way, so the narrower lies on top."""
        steps = [
            (share, step, colour)
            for stretches, colour in ((self._routes, marks.RIGHT), (self._turns, marks.WRONG))
            for step, share in _traffic(stretches, signed).items()
        ]
        for share, step, colour in sorted(steps, reverse=True):
            ends = frame.pixels(np.array(step))
            labels.avoid(ends)  # also where it is not drawn, so that both drawings label alike
            if share >= NOTABLE_SHARE:
                marks.draw_way(image, ends, share, colour)
        for turn in self._turns:
            if turn.ends and turn.share(signed) >= NOTABLE_SHARE:
                marks.draw_dead_end(image, frame.pixels(turn.path), turn.share(signed))

    def _draw_sign(
        self, image: Pixels, frame: Frame, labels: LabelPlacer, name: str, sign: SignScore
    ) -> None:
        at, out = frame.pixels(np.array(sign.center)), unit(frame.turned(np.array(sign.normal)))
        misleads = sign.worth <= -NOTABLE_SHARE
        colour = marks.WRONG if misleads else marks.SIGN
        rows = [
            (
                unit(frame.turned(sends(sign, line.points))),
                self._name(line.to) + f", {line.climbs}" * bool(line.climbs),
            )
            for line in sign.lines
        ]
        marks.label_sign(image, labels, at, out, name + " misleads" * misleads, rows, colour)
        marks.draw_sign(image, at, out, colour)

    def _name(self, to: str) -> str:
        return lettered(to, self._names.get(to, "Elsewhere"))
