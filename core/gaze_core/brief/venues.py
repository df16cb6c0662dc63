"""The venues, as one table of data. A new kind of place is a new row."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from ..impression_rules import USUAL_COOL_DOWN_S

Size = tuple[float, float]  # width and height in metres

FORMATS: dict[str, Size] = {
    "4-sheet": (1.016, 1.524),
    "6-sheet": (1.2, 1.8),
    "48-sheet": (6.096, 3.048),
    "subway-2-sheet": (1.524, 1.168),
}
# The digital formats are shapes of any size: width over height.
SHAPES = {"16:9": 16 / 9, "4:3": 4 / 3, "1:1": 1.0, "2:1": 2.0, "6:1": 6.0, "9:16": 9 / 16}
MOUNT_NAMES = ("wall", "standing", "hanging", "barrier")  # add last: a .blend stores the number
VIEW_NAMES = ("auto", "seat", "chase", "spectators", "players", "broadcast")  # likewise
MountSizes = Mapping[str, tuple[Size, ...]]  # by the name of the mount

# A totem is a 6-sheet, what hangs overhead is wide, and a board on a barrier is low.
FOR_WALKERS: MountSizes = {
    "standing": (FORMATS["6-sheet"],),
    "hanging": ((2.4, 0.8),),
    "barrier": ((2.4, 0.6), (2.7, 0.9)),
}


@dataclass(frozen=True)
class Furnishing:
    """How such a place is usually hung, where the brief does not say."""

    mounts: tuple[str, ...]
    sizes: MountSizes  # of every mount, since a brief may ask for any
    bare_wall_m: float  # beside each panel
    floor_m2: float  # for each panel, at least
    across_pits: bool  # whether a wall beyond a track bed takes panels
    high_walls: bool = True  # whether, among rooms, very tall panels go higher up

    def sizes_on(self, mounts: tuple[str, ...]) -> MountSizes:
        """The usual sizes of these mounts, or of the venue's own if none is named."""
        return {name: self.sizes[name] for name in MOUNT_NAMES if name in (mounts or self.mounts)}


@dataclass(frozen=True)
class Habits:
    """How visitors walk and look.

    Museum figures are summaries of BIRD (Worm, Marchal and Castagnos 2025). The defaults come
    from the trade's rules and from drivers passing billboards in VR.
    """

    speed: float  # m/s while walking
    attention: str  # "free" or "busy", unless the brief says
    moving_share: float = 1.0  # of a visit, platform waits aside
    task: float = 0.55  # how much the way ahead pulls at the eye, against what it does for a driver
    looks_around: float = 0.0  # how readily any direction is looked in, by turning the head
    interest_s: float = 1.8  # the gaze in which a thing's pull falls by e
    lingering: float = 0.8  # the chance that a fixation is followed by another on the same thing
    least_look_s: float = 0.0  # less gaze than this does not count as having looked
    gaze_dispersion_s: float = 3.0  # a total's variance over its mean where few pass: one long look
    stops: bool = False  # whether visitors walk up to a work and stand before it
    # A search prefers the faces that were lucky with its visitors (the winner's curse). This many
    # deviations cover that luck in benchmarks/guarantees.py and in the sample station.
    luck: float = 1.5
    far_sight: float = 1.0  # low faces count this many times farther where they are long boards


@dataclass(frozen=True)
class Venue:
    """A row of defaults for one kind of place."""

    mover: str  # how its visitors move, by its name in `visitors/movers`
    habits: Habits
    furnishing: Furnishing
    shows_ads: bool = False  # rather than paintings
    ground: str = "rooms"  # what visitors keep to: "rooms", "yards" or a finder in `level/outdoors`
    has_halls: bool = False  # so a great bare room casts no doubt on the scale
    eye_height_m: float = 1.6
    cool_down_s: float = USUAL_COOL_DOWN_S  # between impressions; a poster in a room has none
    camera_deg: float = 90.0  # the horizontal field of view of such a game's camera
    views: tuple[str, ...] = ("auto",)  # whose eyes can be chosen; the first is the default
    visit_min: float | None = None  # how long a visit is, where its route does not say

    @property
    def takes_journeys(self) -> bool:
        """Whether a brief's journeys and waits apply."""
        return self.mover in ("journey", "drive", "stroll")


VENUES = {
    "museum": Venue(
        mover="tour",
        cool_down_s=0.0,
        habits=Habits(
            speed=0.58,
            moving_share=0.4,
            attention="free",
            task=1.0,
            looks_around=0.3,
            interest_s=0.1,
            lingering=0.0,
            least_look_s=1.5,
            gaze_dispersion_s=12.0,
            stops=True,
        ),
        furnishing=Furnishing(
            mounts=("wall",),
            sizes={**FOR_WALKERS, "wall": ((1.4, 1.0), (1.0, 0.75), (0.7, 0.9))},
            bare_wall_m=3.0,
            floor_m2=7.0,
            across_pits=False,
            high_walls=False,
        ),
    ),
    "transit": Venue(
        mover="journey",
        has_halls=True,
        cool_down_s=0.0,
        shows_ads=True,
        habits=Habits(speed=1.3, attention="busy", luck=2.25),
        furnishing=Furnishing(
            mounts=("wall",),
            sizes={**FOR_WALKERS, "wall": (FORMATS["6-sheet"], FORMATS["subway-2-sheet"])},
            bare_wall_m=6.0,
            floor_m2=30.0,
            across_pits=True,
        ),
    ),
    "road": Venue(
        mover="drive",
        shows_ads=True,
        ground="road",
        eye_height_m=1.2,  # in a car's seat
        views=("seat", "chase"),
        habits=Habits(speed=14.0, attention="free", task=1.0),
        furnishing=Furnishing(
            mounts=("wall", "standing", "hanging", "barrier"),
            sizes={
                "wall": (FORMATS["48-sheet"],),
                "standing": (FORMATS["48-sheet"],),
                "hanging": ((8.0, 2.0),),
                "barrier": ((3.6, 0.6), (5.4, 0.9), (6.0, 1.5)),
            },
            bare_wall_m=40.0,
            floor_m2=600.0,
            across_pits=True,
        ),
    ),
    "street": Venue(
        mover="stroll",
        shows_ads=True,
        ground="street",
        habits=Habits(speed=1.3, attention="free", luck=2.25),
        furnishing=Furnishing(
            mounts=("wall", "standing"),
            sizes={
                **FOR_WALKERS,
                "wall": (FORMATS["6-sheet"], FORMATS["48-sheet"]),
                "standing": (FORMATS["6-sheet"], FORMATS["48-sheet"]),
                "hanging": ((6.0, 1.5),),
            },
            bare_wall_m=20.0,
            floor_m2=300.0,
            across_pits=True,
        ),
    ),
    "arena": Venue(
        mover="roam",
        ground="yards",
        visit_min=10.0,
        camera_deg=103.0,  # shooters take a wider view than other games
        views=("players",),
        shows_ads=True,
        habits=Habits(speed=5.0, attention="busy"),
        furnishing=Furnishing(
            mounts=("wall",),
            sizes={**FOR_WALKERS, "wall": ((3.2, 1.8),), "hanging": ((3.2, 1.8),)},
            bare_wall_m=10.0,
            floor_m2=100.0,
            across_pits=True,
        ),
    ),
    "stadium": Venue(
        mover="match",
        visit_min=90.0,
        views=("auto", "spectators", "players", "broadcast"),  # auto is a mix of the three
        shows_ads=True,
        ground="pitch",
        habits=Habits(speed=2.0, attention="busy", far_sight=2.0),
        furnishing=Furnishing(
            mounts=("wall", "barrier"),
            sizes={
                "wall": ((5.4, 0.9), (10.8, 1.8)),
                "standing": (FORMATS["48-sheet"],),
                "hanging": ((8.0, 2.0),),
                "barrier": ((3.6, 0.6), (5.4, 0.9)),
            },
            bare_wall_m=6.0,
            floor_m2=300.0,
            across_pits=True,
        ),
    ),
}


def format_of(size: Size) -> str:
    """The name of the standard format with this size, to a centimetre; empty if there is none."""
    return next((name for name, own in FORMATS.items() if math.dist(own, size) < 0.01), "")


def shape_of(size: Size) -> str:
    """Width to height, such as "16:9", to within about a hundredth."""
    exact = size[0] / size[1]
    ratios = (Fraction(exact).limit_denominator(most) for most in (4, 9, 16, 1000))
    ratio = next((each for each in ratios if abs(each / exact - 1) < 0.01), Fraction(1, 1000))
    return f"{ratio.numerator}:{ratio.denominator}"


def shows_ads(venue: str) -> bool:
    """Whether a model's panels are ads. A studio's own model may name a venue that has no row."""
    return venue in VENUES and VENUES[venue].shows_ads
