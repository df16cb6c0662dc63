"""The marks of a wayfinding plan: ways, decision points, signs and destinations, and their key."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...arrays import Floats, length, unit
from ...drawing import canvas
from ...drawing.canvas import GREY, INK, PAPER, Colour, Pixels
from .frame import FOOTER, MARGIN, LabelPlacer
from .legend import PLACE, badge

# Blue and orange also differ with colour blindness.
RIGHT, WRONG, SIGN = (40, 120, 200), (232, 100, 27), (14, 110, 72)
WIDEST_PX = 18  # of the busiest way
BADGE_PX, LINE_PX, LETTERS_PX, ARROW_PX = 12.0, 22, 16, 8.5
GAUGE_PX = 44  # the bar under a decision point's share
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
UP = np.array([0.0, -1.0])
SignRow = tuple[Floats, str]  # a unit direction on the sheet, and the words beside its arrow


def draw_way(image: Pixels, path: Floats, share: float, colour: Colour) -> None:
    """A line through (k, 2) pixels, as wide as its share of the busiest way's visitors."""
    corners = cv2.approxPolyDP(path.astype(np.float32), 0.5, False)  # each joint leaves a bump
    canvas.lines(image, corners.reshape(1, -1, 2).astype(float), colour, WIDEST_PX * min(share, 1))


def draw_dead_end(image: Pixels, path: Floats, share: float) -> None:
    """The arrowhead at the end of a wrong turn."""
    size = 4 + WIDEST_PX * share * 0.7
    behind = path[length(path - path[-1]) > size]
    if len(behind):
        _arrowhead(image, path[-1], unit(path[-1] - behind[-1]), size, WRONG)


def draw_start(image: Pixels, at: Floats) -> None:
    """A ring, where visitors set out."""
    for radius, colour in ((13, PAPER), (11.5, RIGHT), (8, PAPER)):
        canvas.disc(image, at, radius, colour)


def draw_decision(
    image: Pixels, labels: LabelPlacer, at: Floats, number: int, right: float
) -> Floats:
    """Its number, and the share who choose rightly. Gives the pixel where the number is."""
    half = np.array([BADGE_PX + GAUGE_PX / 2 + 6, BADGE_PX + 4])
    spot = _callout(image, labels, at, unit(np.array([1.0, -1.0])), half, INK)
    canvas.disc(image, at, 6, PAPER)
    canvas.disc(image, at, 4.5, INK)
    return _decision_plate(image, spot, half, number, right)


def _decision_plate(image: Pixels, spot: Floats, half: Floats, number: int, right: float) -> Floats:
    _plate(image, spot, half, PAPER, INK)
    middle = spot - (half[0] - BADGE_PX - 3, 0)
    badge(image, middle, str(number), BADGE_PX - 1)
    left = middle[0] + BADGE_PX + 3
    canvas.text(image, f"{right:.0%}", (left + GAUGE_PX / 2, spot[1] - 4), 17, INK, 0.5)
    x, y = round(left), round(spot[1] + 7)
    image[y : y + 5, x : x + GAUGE_PX] = WRONG
    image[y : y + 5, x : x + round(GAUGE_PX * right)] = RIGHT
    return middle


def draw_sign(image: Pixels, at: Floats, out: Floats, colour: Colour) -> None:
    """A bar, with a half disc on the side from which it is read."""
    along = out[::-1] * (1, -1)
    angles = np.linspace(0, np.pi, 9)
    bulge = np.outer(np.cos(angles), along) + np.outer(np.sin(angles), out)
    for rim, ink in ((1.5, PAPER), (0, colour)):
        bar = SQUARE * (10 + rim, 2 + rim) @ np.array([along, out])
        canvas.polygons(image, at + bar[None], [ink])
        canvas.polygons(image, at + bulge[None] * (6.5 + rim), [ink])


def label_sign(
    image: Pixels,
    labels: LabelPlacer,
    at: Floats,
    out: Floats,
    name: str,
    rows: Sequence[SignRow],
    colour: Colour,
) -> None:
    """A plate with its name, and each line with an arrow the way that it sends people."""
    indent = _width(name) + 14
    words = max(_width(text) for _, text in rows)
    half = np.array([indent + 2 * ARROW_PX + words + 12, LINE_PX * len(rows) + 4]) / 2
    spot = _callout(image, labels, at, -out, half, colour)
    _plate(image, spot, half, colour, PAPER)
    left, top = spot - half + (0, 2 + LINE_PX / 2)
    canvas.text(image, name, (left + 6, top), LETTERS_PX, PAPER)
    for index, (toward, text) in enumerate(rows):
        middle = np.array([left + indent + ARROW_PX, top + index * LINE_PX])
        _arrow(image, middle, toward, PAPER)
        canvas.text(image, text, (middle[0] + ARROW_PX + 6, middle[1]), LETTERS_PX, PAPER)


def draw_destination(image: Pixels, labels: LabelPlacer, at: Floats, words: str) -> None:
    """A target, and a plate with these words."""
    half = np.array([_width(words) / 2 + 7, LINE_PX / 2 + 2])
    spot = _callout(image, labels, at, UP, half, PLACE)
    _target(image, at)
    _plate(image, spot, half, PLACE, PAPER)
    canvas.text(image, words, spot, LETTERS_PX, PAPER, 0.5)


def draw_key(image: Pixels, busiest: float) -> None:
    """Explain the marks, in a sheet's footer. `busiest` is the share of the widest line."""
    upper, lower = (len(image) - FOOTER + down for down in (36, 78))
    first, second, third = (MARGIN + right for right in (0, 330, 810))
    wedge = np.array([[[0, -0.5], [44, -WIDEST_PX / 2], [44, WIDEST_PX / 2], [0, 0.5]]])
    for y, colour, words in ((upper, RIGHT, "Right way"), (lower, WRONG, "Wrong turn")):
        canvas.polygons(image, np.add(wedge, (first, y)), [colour])
        canvas.text(image, f"{words}, 0 to {busiest:.0%} of visitors", (first + 54, y), 16, GREY)
    _decision_plate(image, np.array([second + 40, upper]), np.array([40, 16]), 1, 0.75)
    canvas.text(
        image, "Decision point: the share who choose rightly", (second + 92, upper), 16, GREY
    )
    draw_sign(image, np.array([second + 14, lower + 2]), UP, SIGN)
    _plate(image, np.array([second + 58, lower]), np.array([22, 12]), SIGN, PAPER)
    _arrow(image, np.array([second + 58, lower]), np.array([1.0, 0.0]), PAPER)
    words = "Sign, read from its round side; where it points"
    canvas.text(image, words, (second + 92, lower), 16, GREY)
    draw_start(image, np.array([third + 10, lower]))
    canvas.text(image, "Start", (third + 30, lower), 16, GREY)
    _target(image, np.array([third + 10, upper]))
    canvas.text(image, "Destination: who arrive directly", (third + 30, upper), 16, GREY)


def _callout(
    image: Pixels, labels: LabelPlacer, at: Floats, toward: Floats, half: Floats, colour: Colour
) -> Floats:
    """The middle of a free box near a pixel, with a line to it."""
    spot = labels.nearest(at, toward, half + 2)
    canvas.lines(image, np.array([[at, spot]]), colour)
    return spot


def _plate(image: Pixels, middle: Floats, half: Floats, colour: Colour, rim: Colour) -> None:
    corners = np.rint(middle + SQUARE * np.array([half + 1, half])[:, None])
    canvas.polygons(image, corners, [rim, colour])


def _target(image: Pixels, at: Floats) -> None:
    for radius, colour in ((12, PAPER), (10, PLACE), (6.5, PAPER), (3.5, PLACE)):
        canvas.disc(image, at, radius, colour)


def _arrow(image: Pixels, middle: Floats, toward: Floats, colour: Colour) -> None:
    shaft = SQUARE * (ARROW_PX / 2, 0.8) - (ARROW_PX / 2, 0)
    canvas.polygons(image, middle + shaft[None] @ [toward, toward[::-1] * (1, -1)], [colour])
    _arrowhead(image, middle + toward * 0.5, toward, 5.3, colour)


def _arrowhead(image: Pixels, base: Floats, toward: Floats, half: float, colour: Colour) -> None:
    aside = toward[::-1] * (1, -1)
    canvas.polygons(image, base + half * np.array([[aside, toward * 1.5, -aside]]), [colour])


def _width(words: str) -> int:
    return canvas.lettering(words, LETTERS_PX).shape[1]
