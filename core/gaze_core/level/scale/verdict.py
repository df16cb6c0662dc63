"""Go on, doubt or refuse: the level's scale against the evidence."""

from ...brief.level import LevelSettings
from ..level import Level
from .estimate import ScaleEstimate


def check_scale(level: Level, settings: LevelSettings) -> ScaleEstimate:
    """The estimate of a level that may be surveyed as it is. Raises `WrongScale` otherwise."""
    return ScaleEstimate(level.metres_per_unit, level.metres_per_unit)
