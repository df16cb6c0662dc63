"""Seeded, varied arenas and stadiums, for the shipped models to learn from."""

from itertools import pairwise, product

import numpy as np

from ..arrays import Point
from ..level.blockout import Blockout
from ..level.level import Level, Light, Place, Role

Random = np.random.Generator

STAND_STYLES = ("steps", "seats", "slope")
ROW_M = 0.85
TURF, CONCRETE = (0.2, 0.5, 0.15), (0.55, 0.55, 0.55)
SUN = Light((0.0, 0.0, 100.0), 3.0, "sun", (0.3, 0.4, -0.866))


def arena(random: Random) -> Level:
    """A walled yard with blocks for cover, partly roofed, and often with a deck up some stairs."""
    (long, wide), height = random.uniform((28, 22), (70, 50)), random.uniform(5, 9)
    blockout = Blockout()
    blockout.box((0, 0, -0.2), (long, wide, 0))
    for corner in (0.0, wide), (long, 0.0):
        blockout.wall((0, 0), corner, height=height)
        blockout.wall(corner, (long, wide), height=height)
    if roofed := random.choice([0, 0.4, 1]):
        blockout.box((0, 0, height), (roofed * long, wide, height + 0.2))
    if random.random() < 0.6:
        top = blockout.stairs((3.0, 0.1, 0.0), 3.0, width=3.0)
        blockout.box((top, 0, 2.8), (long, 4.5, 3.0))
    for x, y in product(np.arange(4, long - 10, 11.0), np.arange(7, wide - 9, 11.0)):
        if random.random() < 0.7:
            size = random.uniform(1.5, 7.5, 2)
            blockout.box((x, y, 0), (x + size[0], y + size[1], random.choice([1.2, 3, height])))
    corners = [(x, y, 0.0) for x in (1.5, long - 1.5) for y in (5.5, wide - 1.5)]
    spawns = (Place(f"Spawn {n}", Role.ENTRANCE, at, at) for n, at in enumerate(corners))
    return blockout.level(places=tuple(spawns) if random.random() < 0.4 else (), lights=(SUN,))


def stadium(random: Random) -> Level:
    """From an indoor court to a football ground, with two to four stands."""
    indoor = random.random() < 0.25
    long = random.uniform(30, 45) if indoor else random.uniform(80, 118)
    return sports_ground(
        (long, long * random.uniform(0.58, 0.7)),
        stands=random.choice([2, 3, 4, 4]),
        rows=random.integers(6, 14 if indoor else 30),
        style=random.choice(STAND_STYLES),
        rake=random.uniform(0.35, 0.65),
        boards_m=random.uniform(0.9, 1.3),
        indoor=indoor,
    ).level(lights=(SUN,))


def sports_ground(
    size: tuple[float, float],
    stands: int = 4,
    rows: int = 16,
    style: str = "steps",
    rake: float = 0.5,
    boards_m: float = 1.0,
    indoor: bool = False,
) -> Blockout:
    """A field of this size between its boards, centred on the origin and long in X.

    The stands are built along -Y first, then +Y, and then at the ends. Their corners are open.
    """
    blockout, (half_x, half_y) = Blockout(), np.divide(size, 2)
    gap, depth = 2.5, rows * ROW_M
    far_x, far_y = (half + gap + depth + (1 if indoor else 15) for half in (half_x, half_y))
    if indoor:
        blockout.room((-far_x, -far_y), (far_x, far_y), -0.02, rake * depth + 7)
    else:
        blockout.box((-far_x, -far_y, -0.2), (far_x, far_y, -0.02), colour=CONCRETE)
    blockout.box((-half_x, -half_y, -0.02), (half_x, half_y, 0), colour=TURF)
    sides = (0, -1), (0, 1), (-1, 0), (1, 0)
    for number, (east, north) in enumerate(sides):
        front, half = (half_x, half_y) if east else (half_y, half_x)

        def at(along: float, out: float, z: float, way: tuple[int, int] = (east, north)) -> Point:
            return (way[0] * out, along, z) if way[0] else (along, way[1] * out, z)

        if boards_m:
            blockout.box(at(-half + 1, front, 0), at(half - 1, front + 0.15, boards_m))
        if number >= stands:
            continue
        outs = front + gap + ROW_M * np.arange(rows + 1)
        tops = 1.2 + rake * (outs - outs[0])
        blockout.box(at(-half, outs[-1], 0), at(half, outs[-1] + 0.3, tops[-1] + 4))
        blockout.box(at(-half, outs[0] - 0.2, 0), at(half, outs[0], tops[0]))
        if style == "slope":
            ends = (-half, 0), (half, 0), (half, -1), (-half, -1)
            blockout.quad([at(along, outs[row], tops[row]) for along, row in ends])
            continue
        for (near, far), top in zip(pairwise(outs), tops, strict=False):
            blockout.box(at(-half, near, 0), at(half, far, top))
            if style == "seats":
                blockout.box(at(-half, far - 0.45, top), at(half, far - 0.08, top + 0.42))
                blockout.box(at(-half, far - 0.08, top), at(half, far - 0.02, top + 0.8))
    return blockout
