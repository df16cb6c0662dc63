"""Wall numbers and room names on a plan. The page lays a link of the same size over each."""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, best_of_each, length, unit
from ...drawing import canvas
from ...drawing.canvas import INK, PAPER, Colour, Pixels
from ...drawing.fonts import font_for
from ...level.survey import Survey
from ...placement.whereabouts import HungWall
from .frame import Frame, LabelPlacer

WALL_INK = (36, 102, 127)
MOST_LETTERS = 28
WALL_PX, ROOM_PX = 16, 18  # the sizes of their letters
LEAST_NAMED_M2 = 8.0  # a smaller room is named only if something hangs in it
CLEAR_M = 1.5  # a name keeps this far from the walls, where it can
PLACES_ON_WALL = 24  # that are tried for its number
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True)
class Tag:
    """Words on a plate, in pixels."""

    name: str
    words: str  # the name, cut short if it is long
    x: float  # of its middle
    y: float
    width: float
    height: float


def draw_wall_tag(
    image: Pixels, frame: Frame, labels: LabelPlacer, wall: HungWall, name: str, clear: float
) -> Tag:
    """`clear` pixels out from the wall: before its widest gap, or else the nearest free place."""
    stops = np.concatenate([[0], wall.from_left, [wall.ends.metres.sum()]])
    gap = int(np.diff(stops).argmax())
    out, half = unit(frame.turned(wall.ends.normal[0, 0])), _half_of(name)
    distance, wanted = clear + np.abs(out) @ half, stops[gap : gap + 2].mean()
    inset = min((np.abs(out[::-1]) @ half) / frame.scale, stops[-1] / 2)
    metres = np.append(wanted, np.linspace(inset, stops[-1] - inset, PLACES_ON_WALL))
    metres = metres[np.argsort(np.abs(metres - wanted), kind="stable")]
    anchors = frame.pixels(wall.ends.point[0, 0] + wall.ends.outward[0, 1] * metres[:, None])
    anchor = next(
        (at for at in anchors if labels.is_free(at + distance * out, half + 1)), anchors[0]
    )
    spot = labels.find(anchor, out, distance, half + 1)
    canvas.lines(image, np.array([[anchor, spot]]), WALL_INK, 2)
    return wall_tag(image, spot, name)


def wall_tag(image: Pixels, at: Floats, name: str) -> Tag:
    """Draw a wall's number in a box, where a panel's is on a disc."""
    half = _half_of(name)
    canvas.polygons(image, at + CORNERS * np.array([[half], [half - 2]]), [WALL_INK, PAPER])
    return _lettered(image, Tag(name, name, *at.tolist(), *(2 * half).tolist()), WALL_PX, WALL_INK)


def draw_room_tags(
    image: Pixels,
    frame: Frame,
    labels: LabelPlacer,
    survey: Survey,
    storey: int,
    hung: Collection[str],
) -> Iterator[Tag]:
    """Each room's name, on its floor and near its middle. `hung` are those with panels."""
    network = survey.network
    nodes = np.flatnonzero((network.storey == storey) & (network.area > 0))
    names, named = np.unique(np.array(survey.room_names, object), return_inverse=True)
    room, points = named[network.room[nodes]], network.points[nodes]
    area = np.bincount(room, network.area[nodes])
    sums = np.column_stack([np.bincount(room, axis * network.area[nodes]) for axis in points.T])
    cost = length(points - sums[room] / area[room, None])
    cost += 3 * np.maximum(CLEAR_M - network.clearance[nodes], 0)
    for node in best_of_each(room, cost.round(3)):
        name = names[room[node]]
        if area[room[node]] < LEAST_NAMED_M2 and name not in hung:
            continue
        words = name if len(name) <= MOST_LETTERS else f"{name[: MOST_LETTERS - 3]}..."
        half = np.array([_width(words) / 2 + 6, 13])
        spot = labels.find(frame.pixels(points[node]), np.array([0.0, -1.0]), 0, half)
        canvas.polygons(image, spot + CORNERS[None] * half, [PAPER])
        yield _lettered(image, Tag(name, words, *spot.tolist(), *(2 * half).tolist()), ROOM_PX, INK)


def _half_of(wall: str) -> Floats:
    return np.array([5 * len(wall) + 9, 11])


def _lettered(image: Pixels, tag: Tag, size: int, colour: Colour) -> Tag:
    if font_for(tag.words, size):
        canvas.text(image, tag.words, (tag.x, tag.y), size, colour, 0.5)
    return tag


def _width(words: str) -> float:
    if font_for(words, ROOM_PX):
        return canvas.lettering(words, ROOM_PX).shape[1]
    letters = (letter for letter in words if not unicodedata.combining(letter))
    return ROOM_PX * sum(
        1 if unicodedata.east_asian_width(each) in "WF" else 0.58 for each in letters
    )
