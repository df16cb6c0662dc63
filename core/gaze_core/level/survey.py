"""From triangles to the visitors' floor and its bare walls."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..brief.level import LevelSettings
from ..errors import BadInput
from ..progress import Progress, Work
from .backs import Backs
from .boxes import BoxTest
from .floor.confinement import LEAST_GIVEN_SHARE, given_ground, lies_on
from .floor.floor import Floor, Network
from .floor.ground import Ground, find_ground, is_wide_and_bare
from .floor.network import build_floor
from .floor.passages import Passages, closed_doors, uncut_ramps, without_closets
from .floor.patches import Patches, find_patches
from .floor.sky import without_sky
from .floor.spaces import (
    Spaces,
    first_choice,
    galleries,
    is_open_country,
    markers,
    without_outdoors,
)
from .floor.uprights import Uprights
from .graphs import components
from .level import Level
from .outdoors.outdoors import find_ways
from .pictures import Pictures, find_pictures
from .rays import Rays
from .scale.estimate import ScaleEstimate
from .scale.verdict import checked_scale
from .walls.strips import Strips, find_strips
from .walls.walls import Walls, find_walls

NOWHERE = np.zeros((0, 3))


@dataclass(frozen=True, eq=False)
class Survey:
    """A level with what later stages need of it: ray casters, floor, network and walls."""

    level: Level
    solid: Rays
    sight: Rays  # these pass through glass
    floor: Floor
    network: Network
    walls: Walls
    pictures: Pictures
    outdoors: bool = False  # then it has one storey and one room, and `walls` is empty
    doubts: tuple[str, ...] = ()  # what was guessed, and how to settle it
    scale: ScaleEstimate = ScaleEstimate()  # noqa: RUF009 (it is frozen)

    @cached_property
    def boxes(self) -> BoxTest:
        """The exact test of whether a box cuts the level, which all mounts share."""
        return BoxTest(self.level)

    @cached_property
    def backs(self) -> Backs:
        """The sides of faces that an engine does not draw."""
        return Backs(self.level, self.solid, self.network.points, self.outdoors)


def survey_level(
    level: Level, settings: LevelSettings, viewpoints: Floats = NOWHERE, ground_kind: str = "rooms"
) -> Work[Survey]:
    """Find the visitors' floor and its bare walls.

    A space that holds several of the (k, 3) `viewpoints` of hung works is visited, even if no way
    leads to it. The `ground_kind` "yards" is rooms with all the open air that they lead to.
    """
    level, uprights = yield from without_sky(level)
    yield Progress("Measuring the level", 1.0)
    solid, sight = Rays.solid_and_sight(level)
    with checked_scale(level, solid, settings, ground_kind) as scale:
        survey = yield from _survey(
            level, uprights, solid, sight, settings, viewpoints, ground_kind
        )
    doubts = (scale.doubt,) * bool(scale.doubt) + survey.doubts + survey.backs.doubts
    return replace(survey, scale=scale, doubts=doubts)


def _survey(
    level: Level,
    uprights: Uprights,
    solid: Rays,
    sight: Rays,
    settings: LevelSettings,
    viewpoints: Floats,
    ground_kind: str,
) -> Work[Survey]:
    if ground_kind not in ("rooms", "yards"):
        return (yield from _open_survey(level, uprights, solid, sight, settings, ground_kind))
    if not len(uprights.area):
        raise BadInput(
            "The level has no walls: check that it is upright (Z up in Blender) and that its walls "
            "render. For open ground, choose the venue road or street."
        )
    yards = ground_kind == "yards"
    if yards and is_wide_and_bare(uprights):
        return (yield from _open_survey(level, uprights, solid, sight, settings, "country"))
    ground = yield from find_ground(level, uprights, solid, settings)
    if (given := given_ground(level, settings)) is not None:
        ground = ground.take(lies_on(given, ground.points))
    if not len(ground.steps):
        raise _no_floor()
    patches = yield from find_patches(ground, solid)
    ramps = uncut_ramps(ground, patches, solid, settings.head_room)
    spaces = Spaces.rate(ground, patches, ramps.pairs)
    if not spaces.score.any():
        raise _no_floor()
    if yards and is_open_country(spaces, ground, patches, level, _start_of(level, settings)):
        return (yield from _open_survey(level, uprights, solid, sight, settings, "country"))
    chosen, walls, doors = yield from _visited(
        level, settings, ground, patches, spaces, solid, viewpoints, yards
    )
    floor, network = yield from build_floor(ground, patches, chosen, doors + ramps, solid)
    return Survey(level, solid, sight, floor, network, walls, find_pictures(level, solid))


def _open_survey(
    level: Level, uprights: Uprights, solid: Rays, sight: Rays, settings: LevelSettings, ground: str
) -> Work[Survey]:
    floor, network, doubts = yield from find_ways(level, uprights, solid, settings, ground)
    walls = yield from find_walls(Strips.none(), level, solid)
    return Survey(
        *(level, solid, sight, floor, network, walls, find_pictures(level, solid)),
        outdoors=True,
        doubts=doubts,
    )


def _visited(
    level: Level,
    settings: LevelSettings,
    ground: Ground,
    patches: Patches,
    spaces: Spaces,
    solid: Rays,
    viewpoints: Floats,
    keep_outdoors: bool,
) -> Work[tuple[Bools, Walls, Passages]]:
    """The patches that visitors reach, with the walls they see and the closed doors they pass."""
    start = _start_of(level, settings)
    first = first_choice(spaces, ground, patches, level, start) | galleries(
        spaces, ground, patches, viewpoints
    )
    confined = bool(settings.ground or len(level.ground))
    if confined and start is None:
        first |= spaces.area >= LEAST_GIVEN_SHARE * spaces.area.max()
    starts_outdoors = (
        start is not None
        and not patches.indoors[
            np.linalg.norm(ground.points[patches.cell] - start, axis=1).argmin()
        ]
    )

    def patches_of(chosen: Bools) -> Bools:
        own = chosen[spaces.of_patch]
        return own if confined or keep_outdoors else without_outdoors(own, patches, starts_outdoors)

    def walls_of(chosen: Bools) -> Work[Walls]:
        return (
            yield from find_walls(
                (yield from find_strips(ground, patches, chosen, solid)), level, solid
            )
        )

    walls = yield from walls_of(patches_of(first))
    if not settings.open_doors:
        return patches_of(first), walls, Passages(NOWHERE, np.zeros((0, 2), np.intp))
    doors = closed_doors(*walls.doors(), ground, patches, solid)
    others = spaces.indoors & (spaces.score > 0) & ~first
    free_to_choose = start is None and not len(markers(level)) and not len(viewpoints)
    # A storey that is cut off may score higher than any one room of a flat, but lower than its
    # rooms together.
    rivalled = free_to_choose and spaces.score[others].sum() > spaces.score[first].sum()
    if not rivalled and not others[spaces.of_patch[doors.pairs]].any():
        return patches_of(first), walls, doors
    rooms = first | others
    all_walls = yield from walls_of(patches_of(rooms))
    doors = closed_doors(*all_walls.doors(), ground, patches, solid)
    doors = without_closets(doors, spaces, first)
    flat = components(len(rooms), spaces.of_patch[doors.pairs])
    reached = np.isin(
        flat, np.bincount(flat, spaces.score * rooms).argmax() if free_to_choose else flat[first]
    )
    has_doors = np.bincount(flat, rooms)[flat] > 1
    # A flat with a front door of its own is in the same building.
    if start is None and has_doors[reached].any():
        reached |= has_doors
    chosen = patches_of(rooms & reached)
    return chosen, (yield from walls_of(chosen)), doors


def _start_of(level: Level, settings: LevelSettings) -> Floats | None:
    return None if settings.start is None else np.multiply(settings.start, level.metres_per_unit)


def _no_floor() -> BadInput:
    return BadInput(
        "The level has no floor that a visitor could stand on: "
        "add one, or check --scale and that Z is up."
    )
