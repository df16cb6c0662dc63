"""Go on, doubt or refuse: the level's scale against the evidence."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...brief.level import LevelSettings
from ...errors import BadInput
from ...progress import finish
from ..floor.scale import RoomHeight
from ..floor.uprights import find_uprights
from ..level import Level
from ..rays import Rays
from .estimate import ScaleEstimate


@contextmanager
def checked_scale(
    level: Level, solid: Rays, settings: LevelSettings, ground_kind: str
) -> Iterator[ScaleEstimate]:
    """Refuse a level of the wrong size: at once, or if its survey fails within this block."""
    uprights, size = finish(find_uprights(level)), None
    if ground_kind in ("rooms", "yards") and len(uprights.area):
        size = RoomHeight.measure(uprights, solid, level.metres_per_unit)
        size.refuse_too_large(stated=settings.scale is not None)
    try:
        yield ScaleEstimate(level.metres_per_unit, level.metres_per_unit)
    except BadInput:
        if size:
            size.refuse_too_small()
        raise
