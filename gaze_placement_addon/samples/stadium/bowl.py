"""The perimeter boards, two tiers of stands around them, the tunnel and the main stand's roof."""

import numpy as np

from ..kit import around, model, pose
from ..outlines import UP, offset, rectangle, rounded, spaced
from ..palette import tint
from ..seating import TREAD_M, seats, terrace

FRONT = rounded(rectangle(61.5, 42), 12, 9)  # the foot of the stands
BOARDS_M, BOARD_HEIGHT_M = 3.0, 1.0  # in front of the stands, and tall
LOWER, UPPER = range(14), range(14)
LOWER_FLOOR_M, LOWER_RISE_M, UPPER_RISE_M = 1.3, 0.4, 0.55
LOWER_DEPTH_M, LOWER_TOP_M = len(LOWER) * TREAD_M, LOWER_FLOOR_M + len(LOWER) * LOWER_RISE_M
FASCIA_M = (LOWER_TOP_M + 2.3, LOWER_TOP_M + 4.1)
UPPER_FLOOR_M = FASCIA_M[1] - 0.7
DEPTH_M, TOP_M = LOWER_DEPTH_M + len(UPPER) * TREAD_M, UPPER_FLOOR_M + len(UPPER) * UPPER_RISE_M
TUNNEL_M, TUNNEL_ROWS = 4.4, 6  # its width, and the rows that it cuts


def boards() -> None:
    """Blank boards all round, but for the way to the tunnel."""
    line = offset(_from_tunnel(), BOARDS_M, closed=False)
    profile = [(-0.45, 0), (-0.12, BOARD_HEIGHT_M), (0, BOARD_HEIGHT_M), (0, 0)]
    with model("Perimeter Boards") as part:
        part.sweep(line, profile, tint("Navy"))
        for end, order in ((0, -1), (-1, 1)):
            cap = [offset(line, left, up, closed=False)[end] for left, up in profile]
            part.face(cap[::order], tint("Navy"))


def stands() -> None:
    """The upper tier stands behind the lower one, over a plain fascia."""
    cut, lower = _from_tunnel() + LOWER_FLOOR_M * UP, FRONT + LOWER_FLOOR_M * UP
    upper = offset(FRONT, -LOWER_DEPTH_M, UPPER_FLOOR_M)
    with model("Lower Tier") as tier:
        tier.sweep(cut, [(0, 0), (0, 0.5), (0.2, 0.5), (0.2, -LOWER_FLOOR_M)], tint("Concrete"))
        terrace(tier, cut, LOWER[:TUNNEL_ROWS], LOWER_RISE_M, closed=False)
        terrace(tier, lower, LOWER[TUNNEL_ROWS:], LOWER_RISE_M, closed=True)
    with model("Boxes") as boxes:
        glazing = [(-LOWER_DEPTH_M, FASCIA_M[0]), (-LOWER_DEPTH_M, LOWER_TOP_M)]
        boxes.sweep(FRONT, glazing, tint("Window"), closed=True)
        for point, ahead in zip(*spaced(offset(FRONT, -LOWER_DEPTH_M), 4), strict=True):
            with boxes.moved(pose(point, ahead)):
                boxes.box(around(0, 0.25), (0, 0.15), (LOWER_TOP_M, FASCIA_M[0]), tint("Concrete"))
    with model("Fascia") as fascia:
        low, high = (z - UPPER_FLOOR_M for z in FASCIA_M)
        profile = [(0, 0), (0, high), (0.5, high), (0.5, low), (0, low)]
        fascia.sweep(upper, profile, tint("White"), closed=True)
    with model("Upper Tier") as tier:
        terrace(tier, upper, UPPER, UPPER_RISE_M, closed=True)
    with model("Seats") as part:
        seats(part, lower, LOWER, LOWER_RISE_M, tint("Blue"), closed=True, gap=_in_tunnel)
        for band, colour in ((UPPER[:6], "Blue"), (UPPER[6:8], "White"), (UPPER[8:], "Blue")):
            seats(part, upper, band, UPPER_RISE_M, tint(colour), closed=True)
    _outer_wall()


def tunnel() -> None:
    """A covered way through the lowest rows of the main stand, to a pair of doors."""
    mouth = FRONT[:, 1].max() - 0.4
    doors, head = mouth + 0.4 + TUNNEL_ROWS * TREAD_M, LOWER_FLOOR_M + TUNNEL_ROWS * LOWER_RISE_M
    with model("Tunnel") as part:
        for x in around(0, TUNNEL_M):
            part.box(around(x, 0.3), (mouth, doors), (0, head - 0.3), tint("White"))
        part.box(around(0, TUNNEL_M + 0.5), (mouth - 0.2, doors), (head - 0.3, head), tint("Navy"))
        part.box(around(0, TUNNEL_M), (doors - 0.1, doors), (0, head - 0.3), tint("Iron"))
        part.box(around(0, TUNNEL_M), (mouth, doors), (0, 0.02), tint("Red"))


def roof() -> None:
    """A canopy that hangs by stays from masts behind the main stand."""
    tip, back = FRONT[:, 1].max() + 4, FRONT[:, 1].max() + DEPTH_M + 0.9
    low, high = TOP_M + 4, TOP_M + 6.5
    with model("Roof") as part:
        with part.moved(pose(along=(0, 1))):
            section = [(tip, high), (back, low), (back, low + 0.5), (tip, high + 0.5)]
            part.prism(section, around(0, 104), tint("White"))
        for x in np.linspace(-49, 49, 8):
            masthead = (x, back, high + 8)
            part.beam((x, back, 0), masthead, 0.7, tint("Steel"))
            part.beam(masthead, (x, tip + 3, high), 0.22, tint("Steel"))
            part.beam((x, back, low - 0.2), (x, tip + 0.5, high - 0.2), 0.45, tint("Steel"))


def _outer_wall() -> None:
    """Brick below and cladding above, with a band of glass between them, and fins."""
    rim, top = offset(FRONT, -DEPTH_M), TOP_M + 1.2
    with model("Outer Wall") as wall:
        for profile, colour in (
            ([(-0.4, 0), (-0.4, 6)], "Brick"),
            ([(-0.4, 6), (-0.4, 9)], "Window"),
            ([(-0.4, 9), (-0.4, top), (0, top), (0, TOP_M)], "White"),
        ):
            wall.sweep(rim, profile, tint(colour), closed=True)
        for point, ahead in zip(*spaced(rim, 9), strict=True):
            with wall.moved(pose(point, ahead)):
                wall.box(around(0, 0.5), (-1.3, -0.3), (0, top), tint("Navy"))


def _in_tunnel(points: np.ndarray) -> np.ndarray:
    x, y, _ = points.T
    doors = FRONT[:, 1].max() + TUNNEL_ROWS * TREAD_M
    return (np.abs(x) < TUNNEL_M / 2 + 0.5) & (y > 0) & (y < doors - 0.01)


def _from_tunnel() -> np.ndarray:
    """The front of the stands as an open path, from one side of the tunnel round to the other."""
    north = FRONT[:, 1].max()
    rest = np.roll(FRONT, len(FRONT) // 2, axis=0)
    return np.vstack([(-TUNNEL_M / 2, north, 0), rest, (TUNNEL_M / 2, north, 0)])
