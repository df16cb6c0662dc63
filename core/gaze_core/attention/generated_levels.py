"""Seeded, varied rooms, streets and roads with hangs, for the shipped models to learn from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Floats, length
from ..level.blockout import Blockout
from ..level.graphs import symmetric
from ..level.level import Level, Light, Place, Rectangle, Role
from ..level.survey import Survey
from ..mounts.mounts import Mount
from ..mounts.rectangles import sites_of
from ..mounts.sites import Sites

Random = np.random.Generator


def rooms(spans: tuple[float, ...], roles: tuple[Role, ...], random: Random) -> Level:
    """Rooms, halls and corridors on an uneven grid, with pillars, screens, lamps and places."""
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
        elif size.min() > 4.5 and random.random() < 0.4:  # a screen close before a wall
            y += size[1] / 2 - random.uniform(1.1, 2.0)
            blockout.box((x - size[0] / 4, y - 0.1, 0), (x + size[0] / 4, y, 2.6))

    def anywhere(z: float) -> tuple[float, float, float]:
        room = random.integers(len(centres))
        x, y = centres[room] + random.uniform(-0.35, 0.35, 2) * sizes[room]
        return x, y, z

    lamps = random.choice([0, 1, 2, 5]) * len(centres)
    lights = tuple(Light(anywhere(height - 0.4), random.lognormal(4.5, 0.8)) for _ in range(lamps))
    marked = [role for role in roles if random.random() < 0.6] if random.random() < 0.75 else []
    places = tuple(
        Place(f"{role} {n}", role, at := anywhere(0), at) for n, role in enumerate(marked)
    )
    return blockout.level(lights=lights, places=places)


def street(random: Random) -> Level:
    """Between two rows of buildings, with a tall one at each end and some kiosks."""
    metres, width, blockout = random.uniform(30, 130), random.uniform(6, 20), Blockout()
    blockout.box((0, 0, -0.2), (metres, width, 0))
    for x in -1, metres:
        blockout.box((x, -1, 0), (x + 1, width + 1, 22))
    for x, y in product(np.arange(0, metres, 15.0), (-1, width)):
        blockout.box((x, y, 0), (min(x + 15, metres), y + 1, random.uniform(6, 20)))
    for x, y in random.uniform((6, 1), (metres - 8, width - 3), (random.integers(5), 2)):
        blockout.box((x, y, 0), (x + 2, y + 2, 2.6))
    return blockout.level(
        places=_ends((2, width / 2, 0), (metres - 2, width / 2, 0)), lights=sun(random)
    )


def road(random: Random) -> Level:
    """Straight, through anything from an empty plain to a town."""
    metres, blockout = random.uniform(250, 900), Blockout()
    blockout.box((0, -3, -0.2), (metres, 3, 0))
    for x in random.uniform(0, metres, int(random.choice([0, 0, 0.01, 0.04]) * metres)):
        y, half = random.choice([-1, 1]) * random.uniform(22, 70), random.uniform(1, 9)
        blockout.box((x - half, y - half, 0), (x + half, y + half, random.uniform(4, 30)))
    return blockout.level(places=_ends((1, 0, 0), (metres - 1, 0, 0)), lights=sun(random))


_GALLERY_PLACES = Role.ENTRANCE, Role.EXIT, Role.STAIRS, Role.ESCALATOR, Role.LIFT
gallery: Callable[[Random], Level] = partial(rooms, (2.5, 4, 5, 7, 9, 13), _GALLERY_PLACES)
station: Callable[[Random], Level] = partial(
    rooms, (3, 4, 6, 10, 16, 28), (*_GALLERY_PLACES, Role.EXIT, Role.PLATFORM)
)


def wall_hang(
    walls: Mount, side_m: float, highest_m: float, random: Random, ends_only: bool = False
) -> Sites:
    """Panels of all sizes about `side_m`, from a few far apart to a wall hung frame to frame.

    With `ends_only`, they face along X, as those at the ends of a street do.
    """
    sites = walls.sites([(0.4, 0.4)])
    sites = sites.take(np.abs(sites.normal[:, 0]) >= 0.9 * ends_only)
    sites = sites.take(random.permutation(len(sites))[:500])
    size = _sizes(side_m, len(sites), random)
    usual, any_height = (
        random.normal(1.55, 0.12, len(sites)),
        random.uniform(0.7, highest_m, len(sites)),
    )
    above = np.maximum(
        np.where(random.random(len(sites)) < 0.6, usual, any_height), size[:, 1] / 2 + 0.2
    )
    center = np.column_stack([sites.center[:, :2], sites.floor_z + above])
    fits = np.abs(sites.along[:, None] - sites.span).min(axis=1) > size[:, 0] / 2
    gap, most = random.choice([0.05, 0.3, 1.0, 3.0]), random.choice([2, 5, 12, 30, 100])
    return apart(replace(sites, center=center, size=size).take(fits), gap, most)


def roadside_hang(survey: Survey, random: Random) -> Sites:
    """Free-standing boards beside a road that runs along X, near and far, low and high."""
    metres = survey.floor.points[:, 0].max()
    count = int(metres / random.choice([20, 35, 70, 200])) + 1
    size, side = _sizes(random.uniform(2.5, 8), count, random), random.choice([-1, 1], count)
    aside = side * (4 + size[:, 0] / 2 + random.exponential(12, count))
    above = size[:, 1] / 2 + 0.3 + random.exponential(5, count)
    center = np.column_stack([random.uniform(0, metres, count), aside, above])
    turn = np.clip(random.uniform(-0.4, 2.0, count), 0, np.pi / 2)  # from head-on to parallel
    normal = np.column_stack([-np.cos(turn), -side * np.sin(turn), np.zeros(count)])
    boards = [Rectangle("", *row, *its) for *row, its in zip(center, normal, size, strict=True)]
    return apart(replace(sites_of(survey, boards), normal=normal), 1.0, count)


def _sizes(side_m: float, count: int, random: Random) -> Floats:
    side = side_m * random.lognormal(0, 0.5, count).clip(0.22, 4)
    return side[:, None] * random.lognormal(0, 0.2, (count, 1)) ** np.array([1, -1])


def apart(sites: Sites, gap: float, most: int) -> Sites:
    """The first sites that keep this gap between them."""
    chosen: list[int] = []
    for site in range(len(sites)):
        away = length(sites.center[chosen, :2] - sites.center[site, :2])
        if (
            len(chosen) < most
            and (away - (sites.size[chosen, 0] + sites.size[site, 0]) / 2 > gap).all()
        ):
            chosen.append(site)
    return sites.take(np.array(chosen, int))


def _ends(
    start: tuple[float, float, float], end: tuple[float, float, float]
) -> tuple[Place, Place]:
    return Place("Entrance", Role.ENTRANCE, start, start), Place("Exit", Role.EXIT, end, end)


def sun(random: Random) -> tuple[Light, ...]:
    """Half of the time, a sun from any side."""
    x, y = random.normal(0, 1, 2)
    return (Light((0, 0, 50), 3.0, "sun", (x, y, -1.0)),) * (random.random() < 0.5)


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
