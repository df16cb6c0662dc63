"""How far a forecast may stray because real visitors take other routes than the simulated ones."""

from dataclasses import dataclass, replace

from ..brief.visitors import VisitorSettings
from ..level.level import Level, Role

# Neighbours err together, so the logarithm of a total's error falls only with this power of its
# number of panels. Fitted to runs of 1 to 48 neighbouring posters in the concourse below.
AVERAGING = 0.25


@dataclass(frozen=True)
class RouteError:
    """Four panels in five lie within these factors of their forecast on real tracks."""

    gaze: float = 1.0
    views: float = 1.0  # impressions, and the chances of being seen that add up to reach
    advice: str = ""  # what would narrow the ranges

    def spread_of(self, panels: int, viewable: bool) -> float:
        """The factor for a total of gaze or, if `viewable`, of views."""
        return float((self.views if viewable else self.gaze) ** max(panels, 1) ** -AVERAGING)


# From 48 posters in Grand Central's concourse, against the tracks of 1,000 people (Yi, Li and Wang
# 2015). The journeys' shares came from other people. No other venue has such a measurement.
KNOWN = RouteError()
JOURNEYS = RouteError(
    1.2, 1.55, "The ways between places are guessed: recorded tracks would narrow the ranges."
)
GUESSED = RouteError(
    1.5, 2.3, "The routes are guessed: giving journeys or recorded tracks would narrow the ranges."
)
TOUR_ADVICE = "The routes are guessed: recorded tracks would narrow the ranges."
PLAY_ADVICE = "The play is guessed: recorded tracks or cameras would narrow the ranges."
DRIVE_ADVICE = "The drivers' line is guessed: a route curve or tracks would narrow the ranges."


def route_error(level: Level, settings: VisitorSettings, recorded: bool) -> RouteError:
    """By how much the level and the brief say of where visitors go."""
    if recorded or level.cameras or level.routes:
        return KNOWN
    if settings.usual.mover == "tour":  # which takes no journeys
        return replace(GUESSED, advice=TOUR_ADVICE)
    if settings.usual.mover in ("roam", "match"):
        return replace(GUESSED, advice=PLAY_ADVICE)
    if settings.usual.mover == "drive":
        marked = {Role.ENTRANCE, Role.EXIT} <= {place.role for place in level.places}
        return replace(JOURNEYS if marked or settings.journeys else GUESSED, advice=DRIVE_ADVICE)
    return JOURNEYS if settings.journeys else GUESSED
