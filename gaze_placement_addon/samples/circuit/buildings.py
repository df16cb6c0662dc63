"""What stands along the main straight, where the ground is level at a height of 0."""

from itertools import pairwise

import numpy as np

from ..fittings import ribbon, steps
from ..kit import around, model, pose
from ..palette import tint
from ..seating import TREAD_M, seats, terrace

GARAGES, GARAGE_M = 12, 7.0
BRIDGE_X, BRIDGE_SPAN_M, HEAD_ROOM_M = 88.0, 20.0, 6.0


def pits() -> None:
    """Garages under a glazed gallery, and a control tower, behind the pit lane and its wall."""
    length = around(0, GARAGES * GARAGE_M)
    with model("Pit Lane") as lane:
        x = np.array([-84, -66, -52, 52, 66, 84])
        sides = ([6, 6, 10, 10, 6, 6], [6.2, 13, 23, 23, 13, 6.2])
        lane.loft([np.column_stack([x, y, np.full(6, 0.02)]) for y in sides], tint("Paving"))
    with model("Pit Wall") as wall:
        wall.box(around(0, 104), (9.6, 10), (0, 1.1), tint("Concrete"))
    with model("Pit Building") as pit:
        pit.box(length, (23, 35), (0, 5.4), tint("White"))
        pit.box(around(0, GARAGES * GARAGE_M - 2), (24, 34), (5.4, 8.2), tint("Window"))
        pit.box(around(0, GARAGES * GARAGE_M + 2), (21.5, 35.5), (8.2, 8.7), tint("White"))
        for number, x in enumerate(np.arange(*length, GARAGE_M) + GARAGE_M / 2):
            colour = ("Red", "Blue", "Yellow", "Teal")[number // 2 % 4]
            pit.box(around(x, 5.4), (22.92, 23), (0, 3.6), tint(colour))
            pit.text(str(number + 1), (x, 22.9, 2.4), 0, 1.5, tint("White"))
            pit.box(around(x, 0.25), (23.8, 24), (5.4, 8.2), tint("White"))
        tower = length[1] + 4
        pit.box(around(tower, 8), (23, 31), (0, 13), tint("White"))
        pit.box(around(tower, 9), (22.5, 31.5), (13, 15.6), tint("Window"))
        pit.box(around(tower, 10.5), (21.7, 32.3), (15.6, 16.1), tint("Red"))


def grandstand() -> None:
    """Twelve covered rows that face the pits."""
    half, near, floor, rise, rows = 42.0, -21.0, 2.2, 0.48, range(12)
    front = np.array([(-half, near, floor), (half, near, floor)])
    back, top = near - len(rows) * TREAD_M, floor + len(rows) * rise
    with model("Grandstand Seats") as part:
        for band, colour in ((rows[:5], "Red"), (rows[5:7], "White"), (rows[7:], "Red")):
            seats(part, front, band, rise, tint(colour), closed=False)
    with model("Grandstand") as stand:
        terrace(stand, front, rows, rise, closed=False)
        stand.box((-half, half), (near, near + 0.25), (0, floor + 0.7), tint("White"))
        stand.box((-half, half), (back - 0.3, back), (0, top + 1.2), tint("White"))
        for x in np.linspace(-half, half, 8):
            stand.beam((x, back - 0.5, 0), (x, back - 0.5, top + 3.4), 0.4, tint("Steel"))
            stand.beam((x, back - 0.5, top + 1.4), (x, near - 2, top + 4.3), 0.25, tint("Steel"))
        with stand.moved(pose(along=(0, 1))):
            side = [(back, 0), (near, 0), (near, floor + 0.7), (back, top + 1.2)]
            for end in (-1, 1):
                stand.prism(side, around(end * (half + 0.15), 0.3), tint("White"))
            roof = [(back - 1, 3.3), (near + 1, 4.7), (near + 1, 5), (back - 1, 3.7)]
            stand.prism([(y, top + z) for y, z in roof], around(0, 2 * half + 3), tint("White"))


def footbridge() -> None:
    """A truss over the straight, with a flight of steps at each end."""
    x, deck = BRIDGE_X, HEAD_ROOM_M + 0.4
    joints = np.linspace(-BRIDGE_SPAN_M + 1.5, BRIDGE_SPAN_M - 1.5, 15)
    with model("Footbridge") as bridge:
        bridge.box(
            around(x, 3), around(0, 2 * BRIDGE_SPAN_M + 3), (HEAD_ROOM_M, deck), tint("White")
        )
        for side in around(x, 2.8):
            zigzag = [(side, y, deck + 2.4 * (rank % 2)) for rank, y in enumerate(joints)]
            for start, end in [*pairwise(zigzag), (zigzag[1], zigzag[-2])]:
                bridge.beam(start, end, 0.22, tint("Red"))
        for y in (-BRIDGE_SPAN_M, BRIDGE_SPAN_M):
            bridge.box(around(x, 2.6), around(y, 2.6), (0, HEAD_ROOM_M), tint("Concrete"))
            foot, head = (x - 12.5, 0), (x - 1.5, deck)
            steps(bridge, foot, head, around(y, 2.4), tint("Concrete"), tint("Concrete"))
            for edge in around(y, 2.5):
                ribbon(bridge, foot, head, around(edge, 0.1), (-0.3, 1.1), tint("Red"))
