"""What every level has, however bare: walls of some height, and a breadth."""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, rightward, unit
from .probe import MOST_FACES, NOTHING, Found, Probe, near

SKY_FACES = 9  # a sky box has eight upright triangles, which must not outweigh the level
GIANT_SHARE = 0.015  # of the upright triangles: those that may be towers or a backdrop
LEAST_ROOM_SHARE = 0.15  # of all the samples; fewer are cupboards and gaps
UNBUILT_WEIGHT = 0.05  # of faces with no level edge: cliffs and trees, but also caves
NARROWEST_ROOM = 0.15  # of its height; narrower is the inside of a wall
SHORTEST_ROOM = 0.6  # of its height; shorter is a shaft, or a tower
LEAST_ROOFED_SHARE = 0.55  # of the walls' sides. Half of a hollow tower's are under its roof
LEAST_BUILT_SHARE = 0.55
LOWEST_BUILDING = 1 / 40  # of the breadth; lower may as well be a board or the edge of a slab
LOWEST_WALL = 0.3  # of the upper quartile; lower is furniture
THINNEST_BUILDING = 0.25  # of its height
THICKEST_SLAB = 0.35  # of the free height under it


@dataclass(frozen=True, eq=False)
class Bulk:
    """The level's walls: what they mostly belong to, how high they are and how far they spread."""

    kind: str  # "ceilings", roofless "walls", "buildings", or any "structures" in the open
    heights: Found
    breadth: float
    storeys: Found


@dataclass(frozen=True, eq=False)
class _Sides:
    """What there is in front of a sample of walls, seen from each side that has a floor."""

    foot: Floats  # (k, 3)
    height: Floats  # of the wall's face over that floor; 0 for rock, which has no level edge
    free: Floats  # from that floor to whatever is overhead
    in_a_room: Bools
    inside_out: Bools  # under the back of a face, as within a block
    massive: Bools  # the wall is a building's


def measure_bulk(probe: Probe, outdoors: bool, giant_share: float = 0.0) -> Bulk:
    """Look up and down on both sides of the walls. `outdoors`, ceilings count for nothing.

    The `giant_share` of largest faces count as no larger than the next.
    """
    ground = _breadth(probe.corners[0, probe.area > 0])
    if not len(probe.upright):
        return Bulk("structures", NOTHING, ground, NOTHING)
    face = _by_area(probe, giant_share)
    breadth = max(_breadth(probe.corners[:, face].reshape(-1, 3)), ground * outdoors)
    sides = _look_around(probe, np.tile(face, 2))
    own_height = np.quantile(np.ptp(probe.corners[:, face, 2], axis=0), 0.75)
    lowest = LOWEST_WALL * np.quantile(np.append(sides.height, own_height).clip(own_height), 0.75)
    rooms = sides.in_a_room & (sides.free > lowest)
    outside = (outdoors | np.isinf(sides.free)) & (sides.height > lowest)
    # Normals may be all wrong, so they count only where enough of the level is left.
    if 2 * (outside | rooms & ~sides.inside_out).sum() > (rooms & sides.inside_out).sum():
        rooms &= ~sides.inside_out
    ceilings = Found(sides.free, sides.foot).take(rooms)
    storeys = _storeys(probe, ceilings.foot, ceilings.size)
    enough = max(LEAST_ROOFED_SHARE * (rooms | outside).sum(), LEAST_ROOM_SHARE * len(rooms))
    if not outdoors and rooms.sum() > enough:
        return Bulk("ceilings", ceilings, breadth, storeys)
    built = outside & sides.massive & (sides.height > LOWEST_BUILDING * breadth)
    if built.sum() > LEAST_BUILT_SHARE * outside.sum():
        return Bulk("buildings", Found(sides.height, sides.foot).take(built), breadth, storeys)
    wide_open = outdoors or (outside & sides.massive).sum() >= LEAST_BUILT_SHARE * outside.sum()
    walls = Found(sides.height, sides.foot).take(outside)
    return Bulk("structures" if wide_open else "walls", walls, breadth, storeys)


def _look_around(probe: Probe, face: Ints) -> _Sides:
    """From the front of the first half of these triangles, and the back of the second."""
    corners, front = probe.corners[:, face], unit(probe.normal[face] * (1, 1, 0))
    out = front * np.repeat([1, -1], len(face) // 2)[:, None]
    on_wall, top = corners.mean(axis=0), corners[..., 2].max(axis=0)
    ahead = probe.reach(on_wall + out * 0.02 * np.sqrt(probe.area[face])[:, None], out)
    # Step back from shelves and cornices.
    back = np.fmin(ahead, np.quantile(np.ptp(corners[..., 2], axis=0), 0.75)) / 3
    point = on_wall + out * back[:, None]
    down, (up, ceiling) = probe.reach(point, -UP), probe.cast(point, UP)
    foot, free = point - UP * down[:, None], up + down
    height = top - foot[:, 2]
    stood = np.isfinite(down) & (ahead > NARROWEST_ROOM * np.fmin(free, height))
    height *= np.isin(face, probe.halves[0])
    # A ceiling rests on the wall, as a sky or a cloud does not; and a shaft is no room.
    rests = probe.reach(foot + UP * 0.7 * free[:, None], -out) < back + 0.3 * free
    run = probe.reach(point, rightward(out)) + probe.reach(point, -rightward(out))
    in_a_room = rests & (np.maximum(ahead, run) > SHORTEST_ROOM * free)
    inside_out = ceiling[:, 2] > 0
    massive = np.isfinite(probe.reach(on_wall - out * THINNEST_BUILDING * height[:, None], UP))
    return _Sides(*(each[stood] for each in (foot, height, free, in_a_room, inside_out, massive)))


def _by_area(probe: Probe, giant_share: float) -> Ints:
    """Upright triangles, each as often as its area deserves."""
    area, count = probe.area[probe.upright], MOST_FACES // 2
    area = area * np.where(np.isin(probe.upright, probe.halves[0]), 1, UNBUILT_WEIGHT)
    giants = min(SKY_FACES + int(giant_share * len(area)), (len(area) + 1) // 2)
    total = np.cumsum(np.minimum(area, np.sort(area)[-giants]))
    return probe.upright[total.searchsorted((np.arange(count) + 0.5) / count * total[-1])]


def _storeys(probe: Probe, foot: Floats, free: Floats) -> Found:
    """The height from floor to floor, where a room has one as high above it."""
    upstairs = foot + UP * (1 + 2 * THICKEST_SLAB) * free[:, None]
    down = probe.drop(upstairs)
    pitch = (1 + 2 * THICKEST_SLAB) * free - down
    alike = near((down + probe.reach(upstairs, UP)) / free, 1, 0.15)
    alike &= near(pitch / free, 1 + THICKEST_SLAB / 2, THICKEST_SLAB / 2 + 0.01)
    return Found(pitch[alike], foot[alike])


def _breadth(points: Floats) -> float:
    """The longer side in plan, without strays."""
    if not len(points):
        return 0.0
    return float(np.ptp(np.quantile(points[:, :2], (0.03, 0.97), axis=0), axis=0).max())
