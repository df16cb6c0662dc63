"""How the visitors of each venue behave.

Museum figures are summaries of BIRD (Worm, Marchal and Castagnos 2025). Transit figures come from the trade's rules
and from drivers passing billboards in VR, since we know of no public recordings of walkers and ads.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..brief.visitors import VisitorSettings


@dataclass(frozen=True)
class Habits:
    speed: float  # m/s while walking
    moving_share: float  # of a visit, platform waits aside
    sight_m: float  # the farthest that a panel of ordinary size draws a look from
    looks_around: float  # how much is noticed outside the field of view, by turning the head
    notice_rate: (
        float  # per second, for a square metre seen squarely, before the fall with distance
    )
    gaze_dispersion_s: float  # a total's variance over its mean where few pass: about one long look

    def pace(self, settings: VisitorSettings) -> float:
        """Metres of route per second of the visit, stops included."""
        return (settings.speed or self.speed) * self.moving_share

    def heed(self, off_heading_cos: Floats, settings: VisitorSettings) -> Floats:
        """How readily something is noticed at this angle from the heading: 1 ahead, halving at the edge of view."""
        off = np.arccos(np.clip(off_heading_cos, -1, 1)) / np.radians(settings.field_of_view / 2)
        return self.looks_around + (1 - self.looks_around) * 0.5 ** (off**4)

    def sight(self, area: Floats) -> Floats:
        """How far a panel draws looks from: farther, in whole steps, for a billboard."""
        return self.sight_m * np.ceil(np.clip(8 * np.sqrt(area) / self.sight_m, 1, 4))


def off_eye_level(height: Floats, eye_height: float) -> Floats:
    """Metres above or below the eyes. The first 0.2 m count for little, since people differ in height by that much."""
    return np.hypot(height - eye_height, 0.2) - 0.2


def prominence(facing_cos: Floats, distance: Floats) -> Floats:
    """The solid angle of a square metre, levelling off within arm's reach, where no more of it can be taken in."""
    return facing_cos / (distance**2 + 4)


HABITS = {
    "museum": Habits(
        speed=0.58,
        moving_share=0.4,
        sight_m=12.0,
        looks_around=0.5,
        notice_rate=1.5,
        gaze_dispersion_s=12.0,
    ),
    "transit": Habits(
        speed=1.3,
        moving_share=1.0,
        sight_m=20.0,
        looks_around=0.05,
        notice_rate=3.0,
        gaze_dispersion_s=2.0,
    ),
}
