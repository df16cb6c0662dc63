"""A grid of rooms with panels, for the tests of trained models."""

from dataclasses import replace
from itertools import product

import numpy as np

from gaze_core import Pipeline
from gaze_core.brief.brief import Brief
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Place, Rectangle, Role
from gaze_core.mounts.rectangles import sites_of
from gaze_core.progress import finish


def gallery(columns, rows, stairs):
    """The forecast for four panels in each room of a grid, and their rooms."""
    blockout, panels, random = Blockout(), [], np.random.default_rng(columns)
    blockout.room((0, 0), (6 * columns, 6 * rows))
    for x, y in product(range(0, 6 * columns, 6), range(0, 6 * rows, 6)):
        for end in [(x, y + 6)] * (x > 0) + [(x + 6, y)] * (y > 0):
            blockout.wall((x, y), end, doorway=(2.3, 3.7))
        for along, (across, facing) in product((1.2, 4.8), ((0.13, 1), (5.87, -1))):
            size = random.uniform(0.6, 1.4, 2)
            panels.append(
                Rectangle(f"P{len(panels)}", (x + along, y + across, 1.5), (0, facing, 0), *size)
            )
    places = [Place("Entrance", Role.ENTRANCE, (1, 3, 0), (1, 3, 0))]
    places += [Place("Stairs", Role.STAIRS, (*at, 0), (*at, 0)) for at in stairs]
    brief = Brief(visitors=VisitorSettings(simulated=40))
    study = finish(Pipeline().forecaster(blockout.level(places=tuple(places)), brief))
    sites = sites_of(study.survey, panels)
    return replace(finish(study.forecast(sites)), budget_s=1e6), study.survey.network.room[
        sites.node
    ]
