"""How readily a visitor notices a panel, by where it is in their view."""

import numpy as np

from ..arrays import Floats
from ..brief.visitors import VisitorSettings


def heed(off_heading_cos: Floats, settings: VisitorSettings) -> Floats:
    """How readily something is noticed at this angle: 1 ahead, halving at the edge of view."""
    off = np.arccos(np.clip(off_heading_cos, -1, 1)) / np.radians(settings.field_of_view / 2)
    around = settings.usual.habits.looks_around
    return around + (1 - around) * 0.5 ** (off**4)


def sight(area: Floats, sight_m: float) -> Floats:
    """How far a panel draws looks from: farther, in whole steps, for a billboard."""
    return sight_m * np.ceil(np.clip(8 * np.sqrt(area) / sight_m, 1, 4))


def off_eye_level(height: Floats, eye_height: float) -> Floats:
    """Metres above or below the eyes. The first 0.2 m count for little, since people differ in height by that much."""
    return np.hypot(height - eye_height, 0.2) - 0.2


def prominence(facing_cos: Floats, distance: Floats) -> Floats:
    """The solid angle of a square metre, levelling off within arm's reach, where no more of it can be taken in."""
    return facing_cos / (distance**2 + 4)
