"""Notice that a level which is read as rooms is an open town, a circuit or a stadium."""

import numpy as np

from ..arrays import UP, compass
from ..brief.level import LevelSettings
from ..errors import BadInput, WrongVenue
from ..progress import Work
from .floor.frame import Frame
from .floor.ground import searched_m2
from .floor.grounds import OPEN_TO_ENCLOSED
from .floor.outlook import NEAR_WALL_M
from .floor.spaces import Choice
from .floor.uprights import Uprights
from .level import Level
from .outdoors.pitch import find_pitch, surrounded
from .outdoors.roads import find_road
from .outdoors.streets import IN_TOWN_M, to_facade
from .outdoors.terrain import Terrain, scan
from .rays import Rays

LEAST_OPEN_M2 = 800.0  # a square with a few houses; less is one building's garden
FIELD_M = 15.0  # from the middle of a small pitch to its stands
LEAST_PITCH_M2, LEAST_PITCH_SHARE = 600.0, 0.02  # of all ground; a clearing in hills is less
STANDS = 0.7  # as `surrounded` counts: walls all round give 0.4, and stands on two sides this
OPEN_HORIZON = 0.75  # walls close more of it in an arena or a courtyard
BUILT_UP = 1 / 3  # of a town's roads, or more, have a building near
PROBES = 200
VAST_M2 = 200_000  # searching more ground for rooms takes half a minute
LEAST_ROOMS_SHARE = 1 / 400  # of that ground; less is the inside of some sheds
HIGHEST_CEILING_M, WIDEST_ROOM_M, EYE_M = 20.0, 60.0, 1.5
ROOM_PROBES, LOOKS, WALLED_SHARE = 4000, 12, 0.8
TRUE = 0.02  # the slope of a built floor, and the lean of a built wall
KINDS = {"street": "an open town", "road": "a road or a circuit", "stadium": "a stadium"}


def refuse_open_country(
    level: Level, uprights: Uprights, solid: Rays, settings: LevelSettings
) -> Work[None]:
    """Name the venue at once, if a coarse scan of a vast level finds hardly a room."""
    is_told = settings.start is not None or settings.take or settings.ground or len(level.ground)
    if is_told or level.places or np.ptp(level.vertices[:, :2], axis=0).prod() < VAST_M2:
        return
    if (ground_m2 := searched_m2(uprights)) < VAST_M2:
        return
    try:
        terrain = yield from scan(level, Frame.of(uprights), solid, settings, None)
    except BadInput:  # too large for the open venues as well
        return
    if len(terrain.steps) and _rooms_m2(terrain) < LEAST_ROOMS_SHARE * ground_m2:
        venue = "stadium" if _has_a_pitch(terrain) else _way_through(terrain)
        raise WrongVenue(
            f"The level looks like {KINDS[venue]}, with next to no rooms: use --venue {venue}. "
            "To read it as rooms all the same, give --start."
        )


def _rooms_m2(terrain: Terrain) -> float:
    """The level floor that has a ceiling, and plumb walls nearly all round."""
    feet = terrain.points[(terrain.cells.head_room < HIGHEST_CEILING_M) & (terrain.slope < TRUE)]
    every = len(feet) // ROOM_PROBES + 1
    hits = terrain.solid.first(feet[::every, None] + EYE_M * UP, compass(LOOKS), WIDEST_ROOM_M)
    walls = (hits.triangle >= 0) & (np.abs(hits.normal[..., 2]) < TRUE)
    return float((walls.mean(axis=1) > WALLED_SHARE).sum() * every * terrain.ground.cell_m**2)


def advise_venue(choice: Choice, settings: LevelSettings) -> Work[tuple[str, ...]]:
    """A doubt that names the venue to try, if the level is plainly in the open."""
    outlook = choice.spaces.outlook
    patches, space = outlook.patches, outlook.of_patch
    to_wall = patches.to_wall
    open_m2 = np.bincount(space, patches.area * ~patches.roofed * (to_wall < NEAR_WALL_M))
    rooms_m2 = patches.area[choice.taken[space] & patches.roofed].sum()
    if open_m2.max() < max(LEAST_OPEN_M2, OPEN_TO_ENCLOSED * rooms_m2):
        return ()
    own = space == open_m2.argmax()
    is_open = np.isfinite(patches.around[own]).mean() < OPEN_HORIZON
    if not is_open and not (np.isfinite(to_wall) & (to_wall > FIELD_M)).any():
        return ()
    try:
        terrain = yield from scan(
            outlook.level, outlook.ground.frame, outlook.solid, settings, None
        )
    except BadInput:  # too large for the open venues as well
        return ()
    venue = "stadium" if _has_a_pitch(terrain) else _way_through(terrain) if is_open else ""
    advice = f"The level looks like {KINDS.get(venue)}, but was read as rooms: try --venue {venue}."
    return (advice,) * bool(venue)


def _has_a_pitch(terrain: Terrain) -> bool:
    try:
        pitch = find_pitch(terrain).chosen
    except BadInput:  # nothing is flat
        return False
    is_large = pitch.sum() * terrain.ground.cell_m**2 > LEAST_PITCH_M2
    stands = surrounded(terrain, terrain.points[pitch].mean(axis=0, keepdims=True))[0]
    return bool(is_large and pitch.mean() > LEAST_PITCH_SHARE and stands > STANDS)


def _way_through(terrain: Terrain) -> str:
    road = find_road(terrain)
    feet = terrain.points[road.chosen]
    feet = feet[:: len(feet) // PROBES + 1]
    built_up = np.isfinite(to_facade(feet, terrain.ground.frame, terrain.solid, IN_TOWN_M)).mean()
    return "street" if road.doubt or built_up > BUILT_UP else "road"
