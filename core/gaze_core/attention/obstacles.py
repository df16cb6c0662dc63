"""What stands between panels and the visitors who pass them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import UP, Floats, Ints, rightward
from ..level.faces import LIFT_OFF_M
from ..level.rays import Rays
from ..mounts.sites import Sites
from ..vision import conspicuity as eye_law
from ..visitors.exposure import COARSE_SAMPLES, LARGE_M, TARGETS, sightlines
from .features import size_class
from .forecaster import Forecaster

PASSING = 0.2  # of the mean visitor's view of a panel: one who has less does not pass it
_NOTHING_IN_THE_WAY = Rays(np.zeros(3), [])


@dataclass(frozen=True, eq=False)
class Obstacles:
    """One row for each panel. A view counts by how strongly it would pull at the eye."""

    hidden: csr_matrix  # the share of its views that each part of the level blocks, then each panel
    passing: Floats  # the share of visitors who have a clear view of it


def obstacles(panels: Sites, which: Ints, forecaster: Forecaster) -> Obstacles:
    """For some of the panels that the forecaster is `among`; the others' rows are empty.

    Walls hide a panel from other rooms as they should, so a blocked view counts only from its own
    room, unless nobody comes there.
    """
    survey, traffic = forecaster.survey, forecaster.traffic
    face, viewpoint, pull = _open_views(panels.take(which), forecaster)
    face = which[face]
    samples = np.concatenate(
        [
            tier.samples[:, np.arange(COARSE_SAMPLES) % tier.samples.shape[1]]
            for tier in traffic.tiers
        ]
    )
    eye = samples[viewpoint, viewpoint % COARSE_SAMPLES]
    room = np.concatenate([tier.room for tier in traffic.tiers])
    at_home = room[viewpoint] == survey.network.room[panels.node][face]
    at_home |= np.bincount(face, at_home, len(panels))[face] == 0

    # As in the forecast, views take turns to test the parts of a large face, and only those.
    spread = panels.size * (panels.size.min(axis=1, keepdims=True) >= LARGE_M)
    across, up = (TARGETS[viewpoint % len(TARGETS)] * spread[face]).T
    start = (panels.center + LIFT_OFF_M * panels.normal)[face] + up[:, None] * UP
    start += across[:, None] * rightward(panels.normal)[face]
    clear = forecaster.sight.clear(start, eye)
    lost = np.flatnonzero(~clear & at_home)
    share = pull / np.maximum(np.bincount(face, pull * (clear | at_home))[face], 1e-30)
    blocker = _nearest_thing(start[lost], eye[lost], panels, forecaster)
    shape = len(panels), len(survey.level.part_names) + len(panels)

    by_visitor = traffic.by_visitor(share[clear], face[clear], viewpoint[clear], len(panels))
    return Obstacles(
        csr_matrix((share[lost], (face[lost], blocker)), shape),
        (by_visitor > PASSING * by_visitor.mean(axis=1, keepdims=True)).mean(axis=1),
    )


def _open_views(faces: Sites, forecaster: Forecaster) -> Sequence[Floats]:
    """The face, the viewpoint and the pull of each view, were nothing in the way."""
    classes = size_class(faces)
    parts: list[tuple[Ints, Ints, Floats]] = []
    for size in np.unique(classes, axis=0):
        own = np.flatnonzero((classes == size).all(axis=1))
        some, traffic = faces.take(own), forecaster.traffic
        storey = traffic.seen_only_from(some, forecaster.survey, forecaster.eye_height)
        lines = sightlines(some.center, some.normal, size, traffic, _NOTHING_IN_THE_WAY, storey)
        size_deg = eye_law.apparent_size(np.sqrt(size.prod()), lines.facing, lines.distance)
        pull = size_deg * eye_law.kept_on_average(size_deg) * lines.heeded_s
        pull *= eye_law.heed_of_elevation(lines.elevation_deg)
        parts.append((own[lines.face], lines.viewpoint, pull))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _nearest_thing(start: Floats, eye: Floats, panels: Sites, forecaster: Forecaster) -> Ints:
    """What each blocked line meets first: a part of the level, or after those a panel."""
    level = forecaster.survey.level
    wall = forecaster.survey.sight.first(start, eye - start)
    either = forecaster.sight.first(start, eye - start)
    thing, by_panel = level.part[wall.triangle].astype(int), either.distance < wall.distance
    if by_panel.any():
        screens = np.flatnonzero(forecaster.screens(panels))
        thing[by_panel] = len(level.part_names) + screens[either.triangle[by_panel] // 2]
    return thing
