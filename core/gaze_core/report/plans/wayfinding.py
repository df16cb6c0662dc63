"""Plans of where first-time visitors go wrong: without the signs, and with them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from ...arrays import Floats, unit
from ...drawing import canvas
from ...drawing.canvas import GREY, Colour, Pixels
from ...level.survey import Survey
from ...result import Result
from ...signage import ARROWS, DIRECT, SignScore, Way, Wayfinding
from ...wayfinding.reading import arrow_directions
from ..wording import NOTABLE_SHARE, amount, counted, labelled_signs, misleads, storey_name
from . import wayfinding_marks as marks
from .backdrop import backdrop
from .frame import FOOTER, HEADER, MARGIN, Frame, LabelPlacer, floor_axes
from .legend import draw_surround
from .outdoor import map_backdrop, map_frame
from .places import lettered
from .plan import Plan
from .section import Sections

MOST_ABREAST = 14  # lines of labels that still leave a half-width drawing in view
LEAST_SHRINK = 0.62  # two drawings lie side by side if each keeps this much of its scale
AMPLE_SCALE = 12.0  # or this many pixels to a metre, at which a corridor is wider than its way
VEIL = 0.45  # of white over an aerial view, whose colours would compete with the ways
GUTTER_PX = 14  # to each side of where two drawings meet
MARK_HALF_PX = np.full(2, 12.0)  # labels keep off this box round each mark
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
    marked = {
        item.storey for items in (ways.destinations, ways.decisions, ways.signs) for item in items
    }
    traffic = (
        share
        for stretches in (*routes.values(), *turns.values())
        for signed in (False, True)
        for share, _ in _traffic(stretches, signed)
    )
    busiest = min(math.ceil(max(traffic, default=1.0) * 10 - 1e-6) / 10, 1.0)
    for storey in [0] if survey.outdoors else sorted({*marked, *routes, *turns}):
        own = routes.get(storey, []), turns.get(storey, [])
        yield _Storey(survey, ways, storey, *own, busiest).plan(sections)


def _on_sheet(frame: Frame, sign: SignScore) -> tuple[Floats, Floats]:
    """Its pixel, and the way that it faces."""
    return frame.pixels(np.array(sign.center)), unit(frame.turned(np.array(sign.normal)))


def _colour(sign: SignScore) -> Colour:
    return marks.WRONG if misleads(sign) else marks.SIGN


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


def _traffic(stretches: Sequence[_Stretch], signed: bool) -> Iterator[tuple[float, Floats]]:
    """(k, 3) lines, each with the share who walk it. Ways that run together add up."""
    walked = [stretch for stretch in stretches if stretch.share(signed) >= NOTABLE_SHARE]
    steps = [list(pairwise(map(tuple, stretch.path.tolist()))) for stretch in walked]
    shares: dict[frozenset[tuple[float, ...]], float] = defaultdict(float)
    for stretch, own in zip(walked, steps, strict=True):
        for step in own:
            shares[frozenset(step)] += stretch.share(signed)
    for own in steps:
        for share, run in groupby(own, lambda step: shares[frozenset(step)]):
            yield share, np.array([end for step in run for end in step])


class _Storey:
    """What one sheet shows. The widest line stands for the `busiest` share, on every sheet."""

    def __init__(
        self,
        survey: Survey,
        ways: Wayfinding,
        storey: int,
        routes: list[_Stretch],
        turns: list[_Stretch],
        busiest: float,
    ) -> None:
        def here(other: int) -> bool:
            return survey.outdoors or other == storey

        self._survey, self._ways, self._storey = survey, ways, storey
        self._routes, self._turns, self._busiest = routes, turns, busiest
        self._decisions = [point for point in ways.decisions if here(point.storey)]
        self._arrivals = [arrival for arrival in ways.destinations if here(arrival.storey)]
        self._signs = {
            label: sign for label, sign in labelled_signs(ways).items() if here(sign.storey)
        }
        spots = [point.point for point in self._decisions] + [each.point for each in self._arrivals]
        self._spots = np.reshape(spots + [sign.center for sign in self._signs.values()], (-1, 3))
        self._names = {
            arrival.to: f"Destination {number}"
            for number, arrival in enumerate(ways.destinations, 1)
        }

    def plan(self, sections: Sections) -> Plan:
        """Both drawings on one sheet, or one if the level has no signs."""
        cases = (False, True) if self._ways.signs else (False,)
        frame, abreast = self._frame(1), False
        rows = len(self._decisions) + sum(len(sign.lines) for sign in self._signs.values())
        if self._ways.signs and rows <= MOST_ABREAST:
            half = self._frame(2)
            if abreast := half.scale >= min(LEAST_SHRINK * frame.scale, AMPLE_SCALE):
                frame = half
        ground = self._ground(frame, sections)
        drawings, badges = zip(*(self._draw(ground, frame, case) for case in cases), strict=True)
        body = np.concatenate([drawing[:-FOOTER] for drawing in drawings], axis=int(abreast))
        image = np.pad(body, ((HEADER, FOOTER), (0, 0), (0, 0)), constant_values=255)
        if abreast:
            image[:, frame.width - GUTTER_PX : frame.width + GUTTER_PX] = 255
        sheet = replace(frame, width=image.shape[1], height=len(image))
        title = "Map" if self._survey.outdoors else storey_name(self._storey)
        facts = counted(len(self._decisions), "decision point"), counted(len(self._signs), "sign")
        draw_surround(image, sheet, title, "  ·  ".join(facts))
        marks.draw_key(image, self._busiest)
        corner = sheet.width - frame.width, sheet.height - frame.height  # of the last drawing
        linked = {number: at + corner for number, at in badges[-1].items()}
        size = sheet.width, sheet.height
        return Plan(self._storey, title, canvas.png(image), size, linked, marks.BADGE_PX)

    def _frame(self, abreast: int) -> Frame:
        floor, labels = self._survey.floor, len(self._decisions) + 2 * len(self._signs)
        paths = [stretch.path for stretch in self._routes + self._turns]
        points = np.vstack([self._spots, *paths])
        if self._survey.outdoors:
            return map_frame(points if paths else floor.points, floor.angle, labels, abreast)
        points = np.vstack([points, floor.points[floor.storey == self._storey]])
        return Frame.around(points, floor_axes(floor), labels, TALLEST, abreast)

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
        for at in frame.pixels(self._spots):
            labels.take(at, MARK_HALF_PX)
        self._draw_starts(image, frame, labels)
        # Without the signs their labels still take their room, so that the others stay in place.
        signage = image if signed else ground.copy()
        for name, sign in self._signs.items():
            self._label_sign(signage, frame, labels, name, sign)
        badges = {}
        for point in self._decisions:
            at = frame.pixels(np.array(point.point))
            right = point.right if signed else point.right_unsigned
            badges[point.number] = marks.draw_decision(image, labels, at, point.number, right)
        for arrival in self._arrivals:
            share = amount(arrival.direct if signed else arrival.direct_unsigned, DIRECT)
            at = frame.pixels(np.array(arrival.point))
            marks.draw_destination(image, labels, at, f"{self._name(arrival.to)}: {share}")
        for sign in self._signs.values():
            marks.draw_sign(signage, *_on_sheet(frame, sign), _colour(sign))
        heading = "With signs" if signed else "Without signs"
        direct = amount(self._ways.direct if signed else self._ways.direct_unsigned, DIRECT)
        left = MARGIN + 14 + canvas.text(image, heading, (MARGIN, HEADER - 24), 22)
        canvas.text(image, f"{direct} of all arrive directly", (left, HEADER - 22), 18, GREY)
        return image, badges

    def _draw_ways(self, image: Pixels, frame: Frame, labels: LabelPlacer, signed: bool) -> None:
        """One destination's wrong turn can be another's right way, so the narrower lies on top."""
        lines = [
            (share, path, colour)
            for stretches, colour in ((self._routes, marks.RIGHT), (self._turns, marks.WRONG))
            for share, path in _traffic(stretches, signed)
        ]
        for share, path, colour in sorted(lines, key=lambda line: -line[0]):
            marks.draw_way(image, frame.pixels(path), share / self._busiest, colour)
        for turn in self._turns:
            if turn.ends and (share := turn.share(signed)) >= NOTABLE_SHARE:
                marks.draw_dead_end(image, frame.pixels(turn.path), share / self._busiest)
        for stretch in self._routes + self._turns:  # drawn or not: both drawings label alike
            labels.avoid(frame.pixels(stretch.path))

    def _draw_starts(self, image: Pixels, frame: Frame, labels: LabelPlacer) -> None:
        """A ring where a right way begins that no other leads to."""
        reached = {point for way in self._ways.routes for point in way.path[1:]}
        for route in self._routes:
            if tuple(route.path[0]) not in reached:
                marks.draw_start(image, at := frame.pixels(route.path[0]))
                labels.take(at, MARK_HALF_PX)

    def _label_sign(
        self, image: Pixels, frame: Frame, labels: LabelPlacer, name: str, sign: SignScore
    ) -> None:
        toward = unit(frame.turned(arrow_directions(np.array([sign.normal]))[0]))
        rows = [
            (
                toward[ARROWS.index(line.points)],
                self._name(line.to) + f", {line.climbs}" * bool(line.climbs),
            )
            for line in sign.lines
        ]
        name += " misleads" * misleads(sign)
        marks.label_sign(image, labels, *_on_sheet(frame, sign), name, rows, _colour(sign))

    def _name(self, to: str) -> str:
        return lettered(to, self._names.get(to, "Elsewhere"))
