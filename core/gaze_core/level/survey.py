"""From triangles to the visitors' floor and its bare walls."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..brief.level import LevelSettings
from ..errors import BadInput
from ..progress import Progress, Work
from .backs import Backs
from .boxes import BoxTest
from .edit import Edit
from .floor.confinement import LEAST_GIVEN_SHARE, given_ground, lies_on
from .floor.floor import Floor, Network
from .floor.ground import find_ground, is_wide_and_bare
from .floor.grounds import is_open_country, without_grounds
from .floor.listing import Space, doubts_about
from .floor.network import build_floor
from .floor.outlook import Outlook
from .floor.passages import Passages, closed_doors, uncut_ramps
from .floor.patches import find_patches
from .floor.picks import Picks
from .floor.sky import without_sky
from .floor.spaces import Choice, Spaces
from .floor.uprights import Uprights
from .level import Level
from .outdoors.outdoors import find_ways
from .pictures import Pictures, find_pictures
from .rays import Rays
from .room_names import room_names
from .scale.estimate import ScaleEstimate
from .scale.verdict import checked_scale
from .venue_advice import advise_venue, refuse_open_country
from .walls.rescan import Scanned
from .walls.strips import Strips, find_strips
from .walls.walls import Walls, find_walls

Scan = Callable[[Strips, Level, Rays], Work[Walls]]

NOWHERE = np.zeros((0, 3))
FARTHEST_PICK_M = 1.5  # from the floor, for a point of the brief
NO_RIVAL = 1e-4  # a likelihood that no lamp and camera could raise to a close call
FAR_OFF_M = 1e12  # where no point picks a cell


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
    spaces: tuple[Space, ...] = ()  # those taken, the main one first, then the likeliest others
    is_mended: bool = False  # made from an earlier one, so not just as a first run would find it

    @property
    def is_contested(self) -> bool:
        """Whether a lamp or a camera somewhere else could change its spaces or its doubts."""
        rivals = any((space.likelihood or 0) > NO_RIVAL for space in self.spaces[1:])
        return not self.outdoors and (rivals or bool(self.doubts))

    @cached_property
    def boxes(self) -> BoxTest:
        """The exact test of whether a box cuts the level, which all mounts share."""
        return BoxTest(self.level)

    @cached_property
    def room_names(self) -> tuple[str, ...]:
        """What each of the network's rooms is called."""
        return room_names(self.level, self.solid, self.floor, self.network)

    @cached_property
    def backs(self) -> Backs:
        """The sides of faces that an engine does not draw."""
        return Backs(self.level, self.solid, self.network.points, self.outdoors)


def survey_level(
    level: Level,
    settings: LevelSettings,
    viewpoints: Floats = NOWHERE,
    ground_kind: str = "rooms",
    halls: bool = False,
    earlier: Survey | None = None,
) -> Work[Survey]:
    """Find the visitors' floor and its bare walls.

    A space that holds several of the (k, 3) `viewpoints` of hung works is visited, even if no way
    leads to it. The `ground_kind` "yards" is rooms with all the open air that they lead to.
    With `halls`, great rooms are usual. Of an `earlier` survey with the same settings, the walls
    are kept that no edit since can have touched.
    """
    level, uprights = yield from without_sky(level)
    yield Progress("Measuring the level", 1.0)
    solid, sight = Rays.solid_and_sight(level)
    edit = Edit.between(earlier.level, level) if earlier and not earlier.outdoors else None
    scan = Scanned(earlier.walls, edit).again if earlier and edit is not None else find_walls
    with checked_scale(level, solid, settings, ground_kind, halls) as scale:
        survey = yield from _survey(
            level, uprights, solid, sight, settings, viewpoints, ground_kind, scan
        )
    yield Progress("Finding the walls", 1.0)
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
    scan: Scan,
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
    if not yards:
        yield from refuse_open_country(level, uprights, solid, settings)
    ground = yield from find_ground(level, uprights, solid, settings)
    if (given := given_ground(level, settings)) is not None:
        ground = ground.take(lies_on(given, ground.points))
    if not len(ground.steps):
        raise _no_floor()
    patches = yield from find_patches(ground, solid)
    ramps = uncut_ramps(ground, patches, solid, settings.head_room)
    spaces = Spaces.rate(Outlook.of(level, solid, ground, patches, ramps.pairs))
    if not np.isfinite(spaces.odds).any():
        raise _no_floor()
    choice = _first_choice(spaces, settings, viewpoints, confined=given is not None)
    if yards and is_open_country(spaces.outlook, choice.taken, is_a_guess=not choice.told.any()):
        return (yield from _open_survey(level, uprights, solid, sight, settings, "country"))
    whole = yards or given is not None
    choice, walls, doors = yield from _past_doors(choice, settings.open_doors, whole, scan)
    pictures = find_pictures(level, solid)
    yield Progress("Finding the rooms")
    visited = _patches_of(choice, choice.taken, whole)
    floor, network = yield from build_floor(ground, patches, visited, doors + ramps, solid)
    listed = choice.listed(visited)
    advice = () if whole else (yield from advise_venue(choice, settings))
    return Survey(
        *(level, solid, sight, floor, network, walls, pictures),
        doubts=(*advice, *doubts_about(listed, told=bool(choice.told.any()))),
        spaces=listed,
    )


def _open_survey(
    level: Level, uprights: Uprights, solid: Rays, sight: Rays, settings: LevelSettings, ground: str
) -> Work[Survey]:
    floor, network, spaces, doubts = yield from find_ways(level, uprights, solid, settings, ground)
    walls = yield from find_walls(Strips.none(), level, solid)
    return Survey(
        *(level, solid, sight, floor, network, walls, find_pictures(level, solid)),
        outdoors=True,
        doubts=doubts,
        spaces=spaces,
    )


def _first_choice(
    spaces: Spaces, settings: LevelSettings, viewpoints: Floats, confined: bool
) -> Choice:
    outlook = spaces.outlook
    cells = NOWHERE
    if settings.start or settings.take or settings.leave:
        scrap = np.isinf(spaces.odds)[outlook.of_patch[outlook.patches.of_cell]]
        cells = np.where(scrap[:, None], FAR_OFF_M, outlook.ground.points)
    picks = Picks.among(cells, settings, outlook.level.metres_per_unit, FARTHEST_PICK_M)
    given = confined & (outlook.area >= LEAST_GIVEN_SHARE * outlook.area.max())
    return Choice.of(spaces, picks, viewpoints, given)


def _past_doors(
    choice: Choice, open_doors: bool, whole: bool, scan: Scan
) -> Work[tuple[Choice, Walls, Passages]]:
    """The choice with the rooms behind closed doors, the walls of it all, and those doors."""
    outlook = choice.spaces.outlook
    ground, patches, solid = outlook.ground, outlook.patches, outlook.solid

    def walls_of(spaces: Bools) -> Work[Walls]:
        strips = yield from find_strips(ground, patches, _patches_of(choice, spaces, whole), solid)
        return (yield from scan(strips, outlook.level, solid))

    walls = yield from walls_of(choice.taken)
    if not open_doors:
        return choice, walls, Passages(NOWHERE, np.zeros((0, 2), np.intp))
    doors = closed_doors(*walls.doors(), ground, patches, solid)
    if not choice.shut[outlook.of_patch[doors.pairs]].any():
        return choice.through(doors.pairs), walls, doors
    rooms = choice.taken | choice.shut
    walls = yield from walls_of(rooms)
    doors = closed_doors(*walls.doors(), ground, patches, solid)
    choice = choice.through(doors.pairs)
    if (choice.taken != rooms).any():
        walls = yield from walls_of(choice.taken)
    return choice, walls, doors


def _patches_of(choice: Choice, spaces: Bools, whole: bool) -> Bools:
    """Unless they are kept `whole`, a building's grounds go, if no point of the brief is there."""
    outlook, patches = choice.spaces.outlook, choice.spaces.outlook.patches
    if whole:
        return spaces[outlook.of_patch]
    cells = np.append(choice.picks.start, choice.picks.take)
    in_the_open = choice.spaces.at(cells[~patches.indoors[patches.of_cell[cells]]])
    return without_grounds(outlook, spaces, in_the_open)


def _no_floor() -> BadInput:
    return BadInput(
        "The level has no floor that a visitor could stand on: "
        "add one, or check --scale and that Z is up."
    )
