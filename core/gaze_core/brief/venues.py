"""The venues, as one table of data. A new kind of place is a new row."""

from dataclasses import dataclass

Size = tuple[float, float]  # width and height in metres

FORMATS: dict[str, Size] = {
    "4-sheet": (1.016, 1.524),
    "6-sheet": (1.2, 1.8),
    "48-sheet": (6.096, 3.048),
    "subway-2-sheet": (1.524, 1.168),
}


@dataclass(frozen=True)
class Furnishing:
    """How such a place is usually hung, where the brief does not say."""

    mounts: tuple[str, ...]
    sizes: tuple[Size, ...]
    bare_wall_m: float  # beside each panel
    floor_m2: float  # for each panel, at least
    across_pits: bool  # whether a wall beyond a track bed takes panels


@dataclass(frozen=True)
class Habits:
    """How visitors walk and look.

    Museum figures are summaries of BIRD (Worm, Marchal and Castagnos 2025). Transit figures come
    from the trade's rules and from drivers passing billboards in VR.
    """

    speed: float  # m/s while walking
    moving_share: float  # of a visit, platform waits aside
    sight_m: float  # the farthest that a panel of ordinary size draws a look from
    looks_around: float  # how much is noticed outside the field of view, by turning the head
    notice_rate: float  # per second, for a square metre seen squarely, before distance counts
    gaze_dispersion_s: float  # a total's variance over its mean where few pass: one long look
    odds: float  # of choosing to look at a square metre at eye level, once noticed, when fresh
    look_log_s: tuple[float, float]  # mean and deviation of the logarithm of a look's length
    returns: float  # the share who look a second time
    sated_by_s: float  # this much recent looking halves the wish to look again
    stops: bool  # whether a look may outlast the time that the panel is in view on the route


@dataclass(frozen=True)
class Venue:
    """A row of defaults for one kind of place."""

    mover: str  # how its visitors move, by its name in `visitors/movers`
    habits: Habits
    furnishing: Furnishing
    shows_ads: bool = False  # rather than paintings

    @property
    def takes_journeys(self) -> bool:
        """Whether a brief's journeys and waits apply."""
        return self.mover == "journey"


VENUES = {
    "museum": Venue(
        mover="tour",
        habits=Habits(
            speed=0.58,
            moving_share=0.4,
            sight_m=12.0,
            looks_around=0.5,
            notice_rate=1.5,
            gaze_dispersion_s=12.0,
            odds=0.92,
            look_log_s=(2.16, 1.06),
            returns=0.11,
            sated_by_s=120.0,
            stops=True,
        ),
        furnishing=Furnishing(
            mounts=("wall",),
            sizes=((1.4, 1.0), (1.0, 0.75), (0.7, 0.9)),
            bare_wall_m=3.0,
            floor_m2=7.0,
            across_pits=False,
        ),
    ),
    "transit": Venue(
        mover="journey",
        shows_ads=True,
        habits=Habits(
            speed=1.3,
            moving_share=1.0,
            sight_m=20.0,
            looks_around=0.05,
            notice_rate=3.0,
            gaze_dispersion_s=2.0,
            odds=0.9,
            look_log_s=(0.3, 0.8),
            returns=0.3,
            sated_by_s=6.0,
            stops=False,
        ),
        furnishing=Furnishing(
            mounts=("wall",),
            sizes=(FORMATS["6-sheet"], FORMATS["subway-2-sheet"]),
            bare_wall_m=6.0,
            floor_m2=30.0,
            across_pits=True,
        ),
    ),
}


def shows_ads(venue: str) -> bool:
    """Whether a model's panels are ads. A studio's own model may name a venue that has no row."""
    return venue in VENUES and VENUES[venue].shows_ads
