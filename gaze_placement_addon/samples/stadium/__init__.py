"""A football stadium. The pitch lies along X about the origin, with the main stand to the north."""

from ..kit import camera
from ..scenery import daylight
from . import bowl, pitch, surroundings


def build() -> None:
    """The camera looks across the pitch at the main stand."""
    pitch.turf()
    pitch.markings()
    pitch.goals()
    bowl.boards()
    bowl.stands()
    bowl.tunnel()
    bowl.roof()
    surroundings.floodlights()
    surroundings.forecourt()
    daylight()
    camera((-62, -58, 24), (0, 8, 0), 22)
