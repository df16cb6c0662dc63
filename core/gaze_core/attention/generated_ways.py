"""Seeded, varied towns and circuits, for the shipped models to learn from. No name tells what is what."""

from itertools import pairwise, product

import numpy as np

from ..arrays import UP, Floats, Point, rightward
from ..level.blockout import Blockout
from ..level.level import Level
from .generated_levels import Random, sun

ROAD, PAVING, GROUND, WATER, BUILT = "ABCDE"  # the materials
GRASS, SAND, BLUE = (0.35, 0.55, 0.2), (0.75, 0.6, 0.35), (0.15, 0.4, 0.7)
KERB_M = 0.12


def town(random: Random) -> Level:
    """Blocks of houses with pavements, and here and there a square, a lawn or a pond."""
    blockout, street_m, pavement_m = Blockout(), random.uniform(6, 12), random.uniform(2.5, 5)
    xs, ys = (np.cumsum([0, *random.uniform(35, 60, random.integers(2, 4))]) for _ in "xy")
    asphalt, paving = _grey(random.uniform(0.15, 0.4)), _grey(random.uniform(0.5, 0.8))
    blockout.box((-40, -40, -0.4), (xs[-1] + 40, ys[-1] + 40, -0.03), "", GROUND, GRASS)
    low, high = -street_m / 2, (xs[-1] + street_m / 2, ys[-1] + street_m / 2)
    blockout.box((low, low, -0.2), (*high, 0), "", ROAD, asphalt)
    for number, (across, along) in enumerate(product(pairwise(xs), pairwise(ys))):
        near, far = np.transpose([across, along]) + np.array([[1], [-1]]) * street_m / 2
        blockout.box((near[0], near[1], 0), (far[0], far[1], KERB_M), "", PAVING, paving)
        near, far = near + pavement_m, far - pavement_m
        use = random.choice(["houses"] * 4 + ["square", "lawn", "pond"]) if number > 1 else "houses"
        if use == "houses":
            edges = np.linspace(near[0], far[0], random.integers(2, 5))
            for left, right in pairwise(edges):
                top = (right, far[1] - random.choice([0, 0, 4]), random.uniform(5, 24))
                blockout.box((left, near[1], 0), top, "", BUILT, _grey(0.7))
        elif use != "square":
            look = (GROUND, GRASS) if use == "lawn" else (WATER, BLUE)
            blockout.box((near[0], near[1], 0), (far[0], far[1], KERB_M + 0.02), "", *look)
    return blockout.level(lights=sun(random))


def circuit(random: Random) -> Level:
    """A lap of 0.5 to 1.3 km on grass or sand, with a start line and some sheds."""
    turn, blockout = np.linspace(0, 2 * np.pi, 181), Blockout()
    waves = np.sum(
        [random.uniform(0, 0.5 / n) * np.cos(n * turn + random.uniform(0, 7)) for n in (2, 3, 4)],
        axis=0,
    )
    radius: Floats = random.uniform(80, 170) * (1 + waves)
    middle = np.stack([radius * np.cos(turn), radius * np.sin(turn), 0 * turn], axis=1)
    half_m, reach = random.uniform(4, 8), radius.max() + 40
    country = GRASS if random.random() < 0.6 else SAND
    blockout.box((-reach, -reach, -1), (reach, reach, -0.05), "", GROUND, country)
    blockout.add(ribbon(middle, half_m), "", ROAD, _grey(random.uniform(0.12, 0.45)))
    blockout.add(ribbon(middle, half_m)[[0, len(turn) - 1]] + 0.02 * UP, "", PAVING, _grey(0.95))
    for at in random.integers(len(turn), size=random.choice([0, 4, 20])):
        x, y, _ = middle[at] * (1 + random.choice([-1, 1]) * random.uniform(35, 50) / radius[at])
        side = random.uniform(2, 7)
        top = (x + side, y + side, random.uniform(4, 15))
        blockout.box((x - side, y - side, -0.05), top, "", BUILT, _grey(0.7))
    return blockout.level(lights=sun(random))


def ribbon(middle: Floats, half_m: float) -> Floats:
    """(t, 3, 3) a strip along (k, 3) points: first each piece's left triangle, then its right."""
    closed = np.allclose(middle[0], middle[-1])
    ends = (middle[-2:-1], middle[1:2]) if closed else (middle[:1], middle[-1:])
    padded = np.vstack([ends[0], middle, ends[1]])
    aside = rightward(padded[2:] - padded[:-2]) * half_m
    left, right = middle + aside, middle - aside
    halves = (left[:-1], right[:-1], left[1:]), (right[:-1], right[1:], left[1:])
    return np.concatenate([np.stack(corners, axis=1) for corners in halves])


def _grey(value: float) -> Point:
    return value, value, value
