"""The kinds of evidence that a space is meant for people. None of them decides alone.

Each gives every space a value, from -1 against it to 1 for it. Its weight turns that into
natural log odds. The weights are our judgement, and are tried on generated levels.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, median_of_each
from ..level import Level, Role
from .outlook import NEAR_WALL_M, Outlook
from .patches import LOOK_HEIGHT_M

AMPLE_M2 = 1000.0  # a larger floor is no likelier: a shell or a ground plane is the largest
CRAMPED_M2 = (4.0, 12.0)  # from a cupboard to a small room
HEAD_ROOM_M = (1.9, 2.3)  # from a crawl space to the lowest ceiling that is usual in homes
BOX_PLANES, USUAL_PLANES, RICH_PLANES = 4, 8, 64
BOX_M2 = (150.0, 1000.0)  # from a large room to a hall that would need columns
LIKE_STOREY_M, STACKED, MOST_STOREYS = 0.3, 0.8, 300  # in head room; of its plan; that are compared
KNEE_M, PROP_M = 0.5, 0.3  # a prop is met at this height, this far before the wall behind it
FURNISHED = 0.15  # of the directions meet a prop in a furnished room
HAND_HELD_M = 3.0  # a higher camera shows the level from outside
MARKER_M = 2.9  # a higher marker is a sign
THICKEST_WALL_M = 0.6
BUILT = 0.35  # how far walls of two faces speak for a room, and closed blocks for their street
STREET = 0.3  # of its spots have a house on either hand; round a lone house none has
BEHIND_M, FLOOR_WITHIN_M = 1.0, 0.8  # floor behind a wall is sought so far, and must be so near
SHELL_M, SHELL_GAP_M = 5.0, (1.0, 1.0, 1.8)  # its least height, and its gap round what it holds
EMPTY = 0.95  # of its plan is floor, as nothing stands on it
TRACK_LENGTH_M, TRACK_WIDTHS, LEAST_TRACK_WIDTH_M = 8.0, 3.0, 1.0
PLATFORM_M = (0.6, 1.6)  # above the track bed
PLATFORM_GAP_M = 2.0
LIFT_REACH_M = ((1.5, 1.5, 0.5), (1.5, 1.5, -1.5))  # beyond its low and its high corner


@dataclass(frozen=True)
class Evidence:
    """One kind, with what is said of a space that it speaks for, or against."""

    measure: Callable[[Outlook], Floats]
    weight: float
    pro: str = ""
    con: str = ""


def markers(level: Level) -> Floats:
    """(k, 3) points that a designer put on the visitors' floor: empties and route points."""
    empties = [np.array([place.low]) for place in level.places if place.low == place.high]
    return np.concatenate([np.zeros((0, 3)), *empties, *level.routes])


def _size(outlook: Outlook) -> Floats:
    """Alone among the kinds it has no limit below: twice the floor is twice the odds."""
    cramped = np.interp(outlook.area, CRAMPED_M2, (3, 0))
    return np.log(np.minimum(outlook.worth, AMPLE_M2)) - cramped


def _marked(outlook: Outlook) -> Floats:
    walled = outlook.mean(outlook.sees) > 0
    marked = outlook.holds(markers(outlook.level), MARKER_M) & walled
    return np.where(marked, 1.0, -0.5 * marked.any())


def _served_by_a_lift(outlook: Outlook) -> Floats:
    patches, served = outlook.patches, np.zeros(len(outlook.area))
    points, (below, above) = outlook.ground.points[patches.cell], np.array(LIFT_REACH_M)
    for lift in (place for place in outlook.level.places if place.role == Role.LIFT):
        beside = ((points > lift.low - below) & (points < lift.high + above)).all(axis=1)
        served[outlook.of_patch[beside & patches.roofed]] = 1.0
    return served


def _facing(outlook: Outlook) -> Floats:
    """Faces that point any way at all come to nothing."""
    return 1 - 2 * outlook.share_of_walls(outlook.backs)


def _culled(outlook: Outlook) -> Floats:
    return -outlook.share_of_walls(outlook.backs & outlook.level.one_sided[outlook.walls.triangle])


def _walled(outlook: Outlook) -> Floats:
    return outlook.mean(outlook.sees) - 1


def _hollow(outlook: Outlook) -> Floats:
    """What lies behind the walls tells a room from a solid, whichever way their faces point.

    A room's walls have two faces. A solid has one skin, and a larger space lies
    just outside it. A closed house may have thick walls, but has a street outside them.
    """
    patches, own = outlook.patches, outlook.of_patch[outlook.spot, None]
    roofed = patches.roofed[outlook.spot, None]
    thick, patch = outlook.sees & roofed, np.full(outlook.sees.shape, -1)
    feet, ways, reach = outlook.looks(thick)
    inside_it = feet + ways * (reach + 0.02) + UP * LOOK_HEIGHT_M
    thick[thick] = outlook.solid.blocked(inside_it, ways * THICKEST_WALL_M)
    feet, ways, reach = outlook.looks(outlook.sees)
    patch[outlook.sees] = outlook.patch_near(feet + ways * (reach + BEHIND_M), FLOOR_WITHIN_M)
    space, in_the_open = outlook.of_patch[patch], ~patches.roofed[patch]
    other = (patch >= 0) & (space != own)
    larger = outlook.area[space] * (1 + in_the_open) > outlook.area[own]
    solid = other & ~thick & larger
    house = other & ~roofed & ~in_the_open & ~larger
    between_houses = (house & np.roll(house, len(outlook.ways) // 2, axis=1)).any(axis=1)
    is_a_street = outlook.mean(between_houses) > STREET
    under_a_roof = np.where(solid | (other & is_a_street[space]), -1.0, BUILT * thick)
    return outlook.share_of_walls(np.where(roofed, under_a_roof, BUILT * house * is_a_street[own]))


def _sealed(outlook: Outlook) -> Floats:
    """A blockout's room may be a bare box, but hardly one as wide as a deck or the terrain."""
    closed = outlook.mean(outlook.sees & outlook.patches.roofed[outlook.spot, None]) > 0.99
    return (closed & (outlook.planes <= BOX_PLANES)) * np.interp(outlook.area, BOX_M2, (-0.33, -1))


def _variety(outlook: Outlook) -> Floats:
    return np.interp(np.log(outlook.planes), np.log([1, USUAL_PLANES, RICH_PLANES]), (-1, 0, 1))


def _props(outlook: Outlook) -> Floats:
    met = outlook.sees & (outlook.walls.distance > PROP_M)
    feet, ways, reach = outlook.looks(met)
    spans = ways * np.minimum(reach - PROP_M, NEAR_WALL_M)
    met[met] = outlook.solid.blocked(feet + UP * KNEE_M, spans)
    return np.minimum(outlook.share_of_walls(met) / FURNISHED, 1)


def _lit(outlook: Outlook) -> Floats:
    lamps = [light.position for light in outlook.level.lights if light.kind != "sun"]
    lit = outlook.holds(np.reshape(lamps, (-1, 3)))
    # Where rooms have lamps, one without is dark. The open air needs none.
    roofed = outlook.mean(outlook.patches.roofed[outlook.spot])
    return np.where(lit, 1.0, -0.5 * roofed * (roofed[lit] > 0.5).any())


def _filmed(outlook: Outlook) -> Floats:
    return 1.0 * outlook.holds(np.reshape(outlook.level.still_cameras, (-1, 3)), HAND_HELD_M)


def _textured(outlook: Outlook) -> Floats:
    """Nobody paints faces that are never seen."""
    level = outlook.level
    textured = level.appearance.where(lambda paint: bool(paint.texture), len(level.triangles))
    share = outlook.share_of_walls(textured[outlook.walls.triangle])
    return share - np.average(share, weights=outlook.worth)


def _head_room(outlook: Outlook) -> Floats:
    return outlook.mean(np.interp(outlook.head_room, HEAD_ROOM_M, (-1, 0)))


def _perched(outlook: Outlook) -> Floats:
    """From a roof, a ledge or the top of a crate, the floor ends before any wall begins."""
    return -outlook.mean(outlook.drops)


def _stacked(outlook: Outlook) -> Floats:
    """Storeys lie one above another, and are about equally high."""
    height = median_of_each(
        *(
            each.repeat(outlook.draws)
            for each in (outlook.of_patch[outlook.spot], outlook.head_room)
        )
    )
    rooms = np.argsort(-outlook.area)[:MOST_STOREYS]
    rooms = rooms[(outlook.area[rooms] > CRAMPED_M2[1]) & np.isfinite(height[rooms])]
    (low, high), own = outlook.box, rooms[:, None]
    shared = (np.minimum(high[own], high[rooms]) - np.maximum(low[own], low[rooms]))[..., :2]
    plan, both = (high - low)[:, :2].prod(axis=1), shared.clip(0).prod(axis=2)
    covers = (both > STACKED * plan[own]) & (both > (1 - STACKED) * plan[rooms])
    apart = np.abs(low[own, 2] - low[rooms, 2]) > height[own]
    alike = np.abs(height[own] - height[rooms]) < LIKE_STOREY_M
    return _among(outlook, rooms[(covers & apart & alike).any(axis=1)])


def _shell(outlook: Outlook) -> Floats:
    """A tall, bare box in whose air another floor hangs, clear of all its sides."""
    (low, high), height = outlook.box, outlook.mean(outlook.head_room)
    bare = (outlook.mean(outlook.sees) > 0.99) & (outlook.planes <= USUAL_PLANES)
    bare &= outlook.area > EMPTY * (high - low)[:, :2].prod(axis=1)
    shell = np.flatnonzero(bare & (height > SHELL_M) & np.isfinite(height))[:, None]
    room = (outlook.worth > CRAMPED_M2[1]) & (_perched(outlook) + _walled(outlook) > -0.5)
    far_corner = high[shell] + UP * height[shell, None]
    held = (low[room] > low[shell] + SHELL_GAP_M) & (high[room] < far_corner - SHELL_GAP_M)
    return -_among(outlook, shell[held.all(axis=2).any(axis=1), 0])


def _track_bed(outlook: Outlook) -> Floats:
    """A long, level, narrow floor with a platform about a metre up along half its length."""
    low, high = outlook.box
    width, span = np.sort((high - low)[:, :2], axis=1).T
    long: Bools = (span > TRACK_LENGTH_M) & (outlook.area > LEAST_TRACK_WIDTH_M * span)
    level = (high - low)[:, 2] < PLATFORM_M[0]
    bed = np.flatnonzero(long & level & (span > TRACK_WIDTHS * width))[:, None]
    shared = (np.minimum(high[bed], high[long]) - np.maximum(low[bed], low[long]))[..., :2]
    beside = (shared.min(axis=2) > -PLATFORM_GAP_M) & (shared.max(axis=2) > span[bed] / 2)
    rise = low[long, 2] - low[bed, 2]
    platform = beside & (rise > PLATFORM_M[0]) & (rise < PLATFORM_M[1])
    return -_among(outlook, bed[platform.any(axis=1), 0])


def _among(outlook: Outlook, spaces: Ints) -> Floats:
    return 1.0 * np.isin(np.arange(len(outlook.area)), spaces)


EVIDENCE = {
    "size": Evidence(_size, 1.0, con="it is small beside the main space"),
    "markers": Evidence(_marked, 6.0, "a marker is in it", "the markers are elsewhere"),
    "lift": Evidence(_served_by_a_lift, 4.0, "a lift serves it"),
    "camera": Evidence(_filmed, 3.5, "a camera stands in it"),
    "lights": Evidence(_lit, 2.0, "it has lamps", "other rooms have lamps, and it has none"),
    "props": Evidence(_props, 1.5, "things stand in it"),
    "variety": Evidence(_variety, 1.0, "its view is varied", "there is little to see"),
    "textures": Evidence(_textured, 1.5, "its walls are textured", "its walls lack textures"),
    "facing": Evidence(_facing, 2.5, "its walls face it", "its walls face away"),
    "culling": Evidence(_culled, 2.0, con="an engine would not draw its walls"),
    "walls": Evidence(_walled, 3.0, con="few walls surround it"),
    "hollow": Evidence(_hollow, 3.5, "it has built walls", "it is inside a block or closed house"),
    "sealed": Evidence(_sealed, 3.0, con="it is a sealed, bare box"),
    "storeys": Evidence(_stacked, 2.0, "a like storey lies above or below it"),
    "head room": Evidence(_head_room, 2.0, con="it is as low as a slab"),
    "drops": Evidence(_perched, 6.0, con="it ends in drops, as a roof or a ledge does"),
    "shell": Evidence(_shell, 8.0, con="it is the void round the level"),
    "track bed": Evidence(_track_bed, 6.0, con="it lies below a platform, as tracks do"),
}
