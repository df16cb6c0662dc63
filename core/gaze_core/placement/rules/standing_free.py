"""What a panel that stands or hangs free owes the others: room, and a clear view of them."""

import numpy as np

from ...arrays import Ints, dot, length, rightward
from ...level.graphs import point_tree
from ...mounts.flow import Flow
from ...mounts.sites import HANGING, Sites
from ...mounts.views import Views, may_hide, reach_of

BETWEEN_M = 0.5  # between the supports of two panels
GANTRY_LEG_M = 4.0  # about how far beyond its panel a gantry reaches
GANTRIES_APART = 5.0  # times as far as other panels: each is a landmark
SAME_FLOOR_M = 2.0


class StandingFree:
    """Answers are symmetric, and a face's lines of sight are found when they are first needed.

    Two free panels in sight of each other keep `sides_apart` times the larger one's side apart.
    """

    def __init__(self, sites: Sites, flow: Flow, sides_apart: float) -> None:
        self._sites, self._flow, self._free = sites, flow, sites.is_free
        self._faces, self._owner = sites.all_faces()
        self._views, self._known = Views.empty(len(self._faces)), np.zeros(len(self._faces), bool)
        self._apart = sides_apart * np.sqrt(sites.size.prod(axis=1))
        self._gantry = gantry = (sites.kind == HANGING) & flow.survey.outdoors
        self._radius = sites.size[:, 0] / 2 + GANTRY_LEG_M * gantry
        self._tree = point_tree(self._faces.center)
        self._reach = max(reach_of(sites.size).max(), self._apart.max(), 2 * self._radius.max())

    def clashing(self, site: int) -> Ints:
        """The sites that cannot hold a panel while this one does."""
        sites, one = self._sites, self._sites.take(np.array([site]))
        reach = self._reach * (GANTRIES_APART if self._gantry[site] else 1) + 1
        faces = np.array(self._tree.query_ball_point(one.center[0], reach), int)
        faces = faces[self._owner[faces] != site]
        if not self._free[site]:
            faces = faces[self._free[self._owner[faces]]]
        others = faces[faces < len(sites)]
        if not len(faces):
            return others
        found = [self._too_near(site, others)]
        screens = sites.take(free := others[self._free[others]])
        for face in np.flatnonzero(self._owner == site)[:, None]:
            before = np.flatnonzero(may_hide(screens, self._faces.take(face)))
            found.append(free[before[self._seen(face).hidden_by(face, screens.take(before))]])
        if self._free[site]:
            behind = faces[may_hide(one, self._faces.take(faces))]
            found.append(self._owner[behind[self._seen(behind).hidden_by(behind, one)]])
        return np.concatenate(found)

    def _seen(self, faces: Ints) -> Views:
        if len(new := faces[~self._known[faces]]):
            self._views.fill(self._faces, new, self._flow)
            self._known[new] = True
        return self._views

    def _too_near(self, site: int, others: Ints) -> Ints:
        sites, both = self._sites, self._free[site] & self._free[others]
        apart = (sites.center[others] - sites.center[site]) * (1, 1, 0)
        distance = length(apart)
        level = np.abs(sites.floor_z[others] - sites.floor_z[site]) < SAME_FLOOR_M + distance / 10
        # A free panel's supports fill a circle, and a panel on a wall or barrier is a line.
        fixed = others if self._free[site] else np.full(len(others), site)
        loose = np.full(len(others), site) if self._free[site] else others
        beside = np.abs(dot(apart, rightward(sites.normal[fixed]))) - self._radius[fixed]
        to_line = np.hypot(np.maximum(beside, 0), dot(apart, sites.normal[fixed]))
        room = np.where(both, distance - self._radius[fixed], to_line) - self._radius[loose]
        wanted = np.maximum(self._apart[site], self._apart[others])
        wanted *= np.where(self._gantry[site] & self._gantry[others], GANTRIES_APART, 1)
        near = both & (level | self._flow.survey.outdoors) & (distance < wanted)
        ends = np.minimum(site, others[near]), np.maximum(site, others[near])
        near[near] = self._flow.survey.sight.clear(*(sites.center[end] for end in ends))
        return others[near | (level & (room < BETWEEN_M))]
