"""The lines along which panels are evenly spaced: sites in order, each for an equal length."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints, azimuth, best_of_each, distinct_rows, dot, length
from ...attention.forecast import Forecast
from ...attention.forecaster import Forecaster
from ...brief.venues import MOUNT_NAMES, Size
from ...level.faces import LIFT_OFF_M
from ...mounts.flow import Flow
from ...mounts.free import FreeMount
from ...mounts.mounts import Mounts
from ...mounts.sites import BARRIER, HANGING, STANDING, WALL, Sites
from ...mounts.views import Views
from ...progress import Work
from ..goals.measures import MEASURES
from ..rules.constraints import HIDDEN_BELOW

DRAWN = -1  # in place of a mount: the designer's own rectangles
# Nobody would count a wall as usable unless visitors come by: within this many of a panel's sides,
# where it spans 5 degrees, or within a room's width.
PASSED_SIDES, PASSED_M = 12.0, 8.0
IN_FRONT_M, EYES_TRIED = 1.5, 3
ROUTE_STEP_M = 4.0  # the shortest piece of a route that gets a site of its own
STOPS_EACH, MORE_STOPS = 4, (1, 5, 1000)  # that are tried for each panel, until enough have room
ROOM_TO_CHOOSE = 2  # sites for each panel
MOST_JUDGED = 400  # facade sites, where no forecast of them is at hand
BUSIEST = 16  # times as many panels as the quietest piece of a route is due
MOST_LINES = 16  # that are remembered


@dataclass(frozen=True, eq=False)
class Lines:
    """Of one level with its visitors. `candidates` save finding again what a placement found."""

    forecaster: Forecaster
    mounts: Mounts
    candidates: Forecast | None
    metric: str  # by which the best of the candidates at one place is told
    _known: dict[tuple[int, Size, int], Sites] = field(default_factory=dict)

    def follows_route(self, kind: int) -> bool:
        """Whether this mount's line is the visitors' route, and not the walls or barriers."""
        return kind in (STANDING, HANGING) or (kind == WALL and self.forecaster.survey.outdoors)

    def line(self, kind: int, size: Size, count: int) -> Work[Sites]:
        """Sites of one mount and size, with room for `count` panels if the level has it."""
        key = kind, size, count * self.follows_route(kind)
        if key not in self._known:
            if len(self._known) >= MOST_LINES:
                self._known.clear()
            self._known[key] = yield from self._line(kind, size, count)
        return self._known[key]

    def _line(self, kind: int, size: Size, count: int) -> Work[Sites]:
        if kind == DRAWN:
            return self._round_the_rooms((yield from self.mounts.sites({})))
        name = MOUNT_NAMES[kind]
        found = None
        if self.candidates:
            sites = self.candidates.sites
            own = sites.is_among({name: (size,)}) & ~sites.sized_by_mount & (sites.prefab == "")
            found = sites.take(own)
            if found and self.follows_route(kind):
                worth = MEASURES[self.metric].worth(self.candidates)
                return self._along_the_route(found, worth[own])
        mount = dict(zip(self.mounts.names, self.mounts.kinds, strict=False)).get(name)
        if found and kind == WALL:  # which comes first, and so has one number, among any mounts
            sites = found
        elif isinstance(mount, FreeMount):
            for more in MORE_STOPS:
                sites = mount.along_route(size, STOPS_EACH * more * count)
                if len(sites) >= ROOM_TO_CHOOSE * count:
                    break
            sites = replace(sites, mount=np.full(len(sites), self.mounts.names.index(name)))
        else:
            sites = yield from self.mounts.sites({name: (size,)})
            sites = sites.take(~sites.sized_by_mount)
        if not len(sites):
            return sites
        if self.follows_route(kind):
            sites = sites.take(slice(None, None, len(sites) // max(MOST_JUDGED, 4 * count) + 1))
            return self._along_the_route(sites, Views.of(sites, self._flow).pull)
        if (passed := self._is_passed(sites)).any():
            sites = sites.take(passed)
        if kind == BARRIER:
            return sites.take(np.lexsort((sites.along, sites.run)))
        return self._round_the_rooms(sites)

    @cached_property
    def _flow(self) -> Flow:
        free = (mount.flow for mount in self.mounts.kinds if isinstance(mount, FreeMount))
        return next(free, None) or Flow(self.forecaster.survey, self.forecaster.trajectories)

    def _is_passed(self, sites: Sites) -> Bools:
        """Whether a visitor near its front has a clear view of each site."""
        poses, side = self.forecaster.trajectories.poses, float(np.sqrt(sites.size[0].prod()))
        first, spot = distinct_rows(np.column_stack([sites.run, sites.along // max(side, 1.0)]))
        center, normal = sites.center[first, None], sites.normal[first, None]
        ahead = max(IN_FRONT_M, side) * 2.0 ** np.arange(EYES_TRIED)[:, None]
        eye = poses.eye[poses.tree.query(center + normal * ahead)[1]]
        sees = length(eye - center) < max(PASSED_SIDES * side, PASSED_M)
        sees &= dot(eye - center, normal) > 0
        sees &= self.forecaster.survey.sight.clear(center + LIFT_OFF_M * normal, eye)
        return sees.any(axis=1)[spot]

    def _round_the_rooms(self, sites: Sites) -> Sites:
        survey = self.forecaster.survey
        local, room = survey.floor.frame.local, survey.network.room[sites.node]
        bearing = azimuth(local(sites.center) - local(survey.network.room_centre[room]))
        return sites.take(np.lexsort((bearing.round(5), room)))

    def _along_the_route(self, sites: Sites, merit: Floats) -> Sites:
        """The best site by each piece of the route, as they are walked; but none that is hidden.

        The steps are even for the mean visitor, so a piece is repeated as far as it is busy.
        """
        poses, frame = self.forecaster.trajectories.poses, self.forecaster.survey.floor.frame
        cells = frame.local(poses.eye) // max(ROUTE_STEP_M, sites.size[0, 0])
        piece_of = distinct_rows(cells.astype(np.int64))[1]
        pose: Ints = poses.tree.query(sites.center)[1]
        best = best_of_each(piece_of[pose], -merit.round(6))
        if (merit > 0).any():
            best = best[merit[best] >= HIDDEN_BELOW * np.median(merit[best][merit[best] > 0])]
        first_step = poses.steps.indices[poses.steps.indptr[pose[best]]]
        best = best[np.argsort(first_step, kind="stable")]
        steps = np.bincount(piece_of, np.diff(poses.steps.indptr))[piece_of[pose[best]]]
        return sites.take(best.repeat(np.ceil(BUSIEST * steps / steps.max()).astype(int)))
