"""What surrounds a plan: its title, the colour scale, the key, a scale bar and the world's axes."""

import numpy as np

from ...drawing import canvas
from ...drawing.canvas import GREY, INK, PAPER, Pixels
from ...drawing.colours import heat, ticks
from .backdrop import FLOOR, GLASS, ROUTE, WALL
from .frame import FOOTER, HEADER, MARGIN, Frame
from .outdoor import FOOTWAY, ROAD, TRAIL, draw_mark
from .tags import wall_tag

PLACE = (178, 44, 92)
RULE = (222, 225, 230)
BAR = 380  # pixels


def draw_legend(
    image: Pixels,
    frame: Frame,
    title: str,
    subtitle: str,
    scale_s: list[float],
    outdoors: bool,
    walls: bool = False,
) -> None:
    """Draw the header and footer. `scale_s` are the colour scale's ticks, in seconds."""
    top = frame.height - FOOTER
    draw_surround(image, frame, title, subtitle)
    _colour_scale(image, top, scale_s)
    _key(image, MARGIN + BAR + 70, top, outdoors, walls)


def draw_surround(image: Pixels, frame: Frame, title: str, subtitle: str) -> None:
    """Draw what every sheet has: the title, the rules, the scale bar and the world's axes."""
    width = canvas.text(image, title, (MARGIN, HEADER / 2 + 4), 28)
    canvas.text(image, subtitle, (MARGIN + width + 18, HEADER / 2 + 7), 18, GREY)
    top = frame.height - FOOTER
    image[[HEADER, top], MARGIN:-MARGIN] = RULE
    _scale_bar(image, frame, top)
    _axes(image, frame)


def _colour_scale(image: Pixels, top: int, scale_s: list[float]) -> None:
    canvas.text(image, "Predicted gaze, seconds per visit", (MARGIN, top + 26), 17)
    image[top + 46 : top + 64, MARGIN : MARGIN + BAR] = heat(np.linspace(0, 1, BAR)) * 255
    for value in scale_s:
        x = MARGIN + round((BAR - 1) * value / scale_s[-1])
        image[top + 64 : top + 70, x] = GREY
        canvas.text(
            image,
            f"{value:g} s" if value == scale_s[-1] else f"{value:g}",
            (x, top + 83),
            16,
            GREY,
            0.5,
        )


def _key(image: Pixels, left: int, top: int, outdoors: bool, walls: bool) -> None:
    middling = heat(np.array(0.55)) * 255
    swatches = {
        "Free wall": (middling, 7),
        "Wall": (WALL, 4),
        "Glass": (GLASS, 3),
        "Floor": (FLOOR, 16),
        "Route": (ROUTE, 2),
    }
    names = ["Panel", *swatches, "Place", *["Wall number"] * walls]
    if outdoors:
        swatches = {"Road": (ROAD, 16), "On foot": (FOOTWAY, 16), "Visitors": (TRAIL, 2)}
        names = ["Panel", "Its facing", "Free site", *swatches, "Place"]
    for index, name in enumerate(names):
        x, y = left + 130 * (index // 2), top + 38 + 34 * (index % 2)
        if name in swatches:
            colour, height = swatches[name]
            image[y - height // 2 : y - height // 2 + height, x : x + 26] = colour
        elif name == "Panel":
            badge(image, np.array([x + 13, y]), "1", 12)
        elif name == "Wall number":
            wall_tag(image, np.array([x + 11, y]), "W1")
        elif name == "Its facing":
            draw_mark(image, np.array([x + 13, y + 4]), np.diag([1, -1]), 10, middling, False)
        elif name == "Free site":
            canvas.disc(image, (x + 13, y), 2.5, middling.tolist())
        else:
            place_mark(image, np.array([x + 13, y]))
        canvas.text(image, name, (x + 35, y), 16, GREY)


def badge(image: Pixels, at: np.ndarray, number: str, radius: float) -> None:
    """Draw a panel's number on a disc, at a pixel."""
    canvas.disc(image, at, radius + 1.5, PAPER)
    canvas.disc(image, at, radius, INK)
    canvas.text(image, number, at + 0.5, badge_px(number, radius), PAPER, 0.5)


def badge_px(number: str, radius: float) -> int:
    """The size of the digits on a badge."""
    return round(radius * min(1.25, 3.0 / len(number)))


def place_mark(image: Pixels, at: np.ndarray) -> None:
    """Draw the diamond that marks a named place, at a pixel."""
    diamond = np.array([[-1, 0], [0, -1], [1, 0], [0, 1]])
    canvas.polygons(image, at + np.array([diamond * 10, diamond * 7]), [PAPER, PLACE])


def _scale_bar(image: Pixels, frame: Frame, top: int) -> None:
    metres = ticks(90 / frame.scale, 1)[-1]
    edges = (
        np.linspace(frame.width - MARGIN - metres * frame.scale, frame.width - MARGIN, 5)
        .round()
        .astype(int)
    )
    image[top + 51 : top + 60, edges[0] : edges[-1]] = INK
    for left, right in (edges[1:3], edges[3:5]):
        image[top + 52 : top + 59, left : right - 1] = PAPER
    canvas.text(image, "0", (edges[0], top + 78), 16, GREY, 0.5)
    canvas.text(image, f"{metres:g} m", (edges[-1], top + 78), 16, GREY, 0.5)


def _axes(image: Pixels, frame: Frame) -> None:
    directions = frame.turned(np.eye(2))
    origin = np.array([frame.width - MARGIN - 20, HEADER / 2]) - directions.sum(axis=0) * 14
    for name, direction in zip("XY", directions, strict=True):
        canvas.lines(image, np.array([[origin, origin + direction * 20]]), GREY)
        canvas.text(image, name, origin + direction * 30, 14, GREY, 0.5)
