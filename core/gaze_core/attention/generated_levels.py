"""Seeded, varied levels and hangs, for the shipped models to learn from."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Floats, length
from ..brief.venues import VENUES
from ..level.blockout import Blockout
from ..level.graphs import symmetric
from ..level.level import Level, Light, Place, Role
from ..mounts.sites import Sites
from ..mounts.wall import WallMount

Random = np.random.Generator


def generated_level(venue: str, random: Random) -> Level:
    """Rooms, halls and corridors on an uneven grid, with pillars, screens, lamps and places of interest."""
    spans = (3, 4, 6, 10, 16, 28) if VENUES[venue].takes_journeys else (2.5, 4, 5, 7, 9, 13)
    xs, ys = (
        np.append(
            0, np.cumsum(random.choice(spans, random.integers(1, 6)) * random.uniform(1, 1.2))
        )
        for _ in "xy"
    )
    xs, ys = (edges * max(1, 6 / edges[-1]) for edges in (xs, ys))
    height, blockout = random.uniform(3, 6), Blockout()
    blockout.room((0, 0), (xs[-1], ys[-1]), height=height)
    _partition(blockout, xs, ys, height, random)
    centres = np.array(list(product((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2)))
    sizes = np.array(list(product(np.diff(xs), np.diff(ys))))
    for (x, y), size in zip(centres, sizes, strict=True):
        if size.min() > 6 and random.random() < 0.5:
            half = random.permutation([0.3, random.choice([0.3, 2.0])])
            blockout.box((x - half[0], y - half[1], 0), (x + half[0], y + half[1], height))

    def anywhere(z: float) -> tuple[float, float, float]:
        x, y = (
            centres[room := random.integers(len(centres))]
            + random.uniform(-0.35, 0.35, 2) * sizes[room]
        )
        return x, y, z

    lamps = random.choice([0, 1, 2, 5]) * len(centres)
    lights = tuple(Light(anywhere(height - 0.4), random.lognormal(4.5, 0.8)) for _ in range(lamps))
    roles = [Role.ENTRANCE, Role.EXIT, Role.STAIRS, Role.ESCALATOR, Role.LIFT] + [
        Role.EXIT,
        Role.PLATFORM,
    ] * VENUES[venue].takes_journeys
    marked = [role for role in roles if random.random() < 0.6] if random.random() < 0.75 else []
    places = tuple(
        Place(f"{role} {n}", role, at := anywhere(0), at) for n, role in enumerate(marked)
    )
    return blockout.level(lights=lights, places=places)


def _partition(blockout: Blockout, xs: Floats, ys: Floats, height: float, random: Random) -> None:
    """Walls between the cells, with enough doorways and gaps that every cell can be reached."""
    cell = np.arange((len(xs) - 1) * (len(ys) - 1)).reshape(len(xs) - 1, -1)
    walls = [
        (cell[i - 1, j], cell[i, j], (xs[i], ys[j]), (xs[i], ys[j + 1]))
        for i, j in np.argwhere(cell >= 0)
        if i
    ]
    walls += [
        (cell[i, j - 1], cell[i, j], (xs[i], ys[j]), (xs[i + 1], ys[j]))
        for i, j in np.argwhere(cell >= 0)
        if j
    ]
    pairs = np.array([wall[:2] for wall in walls], int).reshape(-1, 2)
    needed = minimum_spanning_tree(symmetric(cell.size, pairs, random.uniform(1, 2, len(pairs))))
    openness = random.uniform(0, 0.5)
    for a, b, start, end in walls:
        if random.random() < openness:
            continue
        whole = np.subtract(end, start).sum()
        width = min(random.uniform(1.1, 2.6), whole - 0.6)
        begin = random.uniform(0.3, whole - 0.3 - width + 1e-9)
        has_door = needed[a, b] or needed[b, a] or random.random() < 0.35
        blockout.wall(
            start, end, height=height, doorway=(begin, begin + width) if has_door else None
        )


def generated_hang(walls: WallMount, venue: str, random: Random) -> Sites:
    """Panels of all sizes and heights, from a few far apart to a wall hung frame to frame."""
    sites = walls.sites([(0.4, 0.4)])
    sites = sites.take(random.permutation(len(sites))[:500])
    side = random.lognormal(0.4 if VENUES[venue].shows_ads else -0.1, 0.55, len(sites)).clip(
        0.2, 4.3
    )
    size = side[:, None] * random.lognormal(0, 0.18, (len(sites), 1)) ** np.array([1, -1])
    above = np.where(
        random.random(len(sites)) < 0.6,
        random.normal(1.55, 0.12, len(sites)),
        random.uniform(0.7, 3, len(sites)),
    )
    center = np.column_stack(
        [sites.center[:, :2], sites.floor_z + np.maximum(above, size[:, 1] / 2 + 0.2)]
    )
    gap, most = random.choice([0.05, 0.3, 1.0, 3.0]), random.choice([5, 20, 60, 120])
    fits = np.abs(sites.along[:, None] - sites.span).min(axis=1) > size[:, 0] / 2
    chosen: list[int] = []
    for site in np.flatnonzero(fits):
        apart = (
            length(center[chosen, :2] - center[site, :2]) - (size[chosen, 0] + size[site, 0]) / 2
        )
        if len(chosen) < most and (apart > gap).all():
            chosen.append(site)
    return replace(sites, center=center, size=size).take(np.array(chosen, int))
