"""Small placements for the tests of reports, each made once."""

from functools import cache

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import overlay
from gaze_core.level.blockout import Blockout
from gaze_core.pipeline import Pipeline
from gaze_core.progress import finish


def two_rooms(doorway=(2.03, 3.21), north_wall=True):
    """Inside faces at x = 0.1, 7.9, 8.1 and 13.9, and at y = 0.1 and 5.9."""
    blockout = Blockout()
    for z in (-0.2, 3.2):
        blockout.box((0, 0, z), (14, 6, z + 0.2))
    blockout.wall((0, 0), (14, 0))
    blockout.wall((0, 0), (0, 6))
    blockout.wall((14, 0), (14, 6))
    blockout.wall((8, 0), (8, 6), doorway=doorway)
    if north_wall:
        blockout.wall((0, 6), (14, 6))
    return blockout


def brief_with(**group):
    settings = {"visitors": {"simulated": 30}, "level": {"start": [4, 3, 0]}}
    return overlay(Brief(), settings | {"group": {"sizes": ["0.8x0.6"]} | group})


@cache
def placed(**group):
    """The result of a placement in `two_rooms`."""
    return finish(Pipeline().place(two_rooms().level(), brief_with(**group or {"count": 8})))
