"""A racing circuit of 1.2 km in rolling country, lapped anticlockwise."""

import numpy as np

from ..kit import camera
from ..scenery import daylight
from . import buildings, terrain, track
from .lap import centre_line


def build() -> None:
    """The start line is at the origin, and the main straight runs along +X."""
    lap = centre_line()
    track.lay(lap)
    track.barriers(lap)
    terrain.landscape(lap, np.random.default_rng(2))
    buildings.pits()
    buildings.grandstand()
    buildings.footbridge()
    daylight()
    camera((230, -170, 120), (30, 60, 0), 30)
