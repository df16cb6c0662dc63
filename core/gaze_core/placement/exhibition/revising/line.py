"""The walls of a route laid end to end, so that a place on them is one number."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Bools, Floats, Ints, dot, rightward
from ....mounts.sites import Sites
from ...solver import allowed_sites
from ...stretches import Stretches
from ...task import Request, Task
from ..route import Route

WALLS_APART_M = 1e4  # farther than any wall is long


@dataclass(frozen=True, eq=False)
class Line:
    """The walls that are open to a group, in the order of the route."""

    route: Route
    middle: Sites
    ends: Floats  # (walls, 2) in `along`
    quality: Floats  # from 0 to 1
    usable: Bools  # under the present defaults; works may hang on the others already

    @classmethod
    def of(cls, task: Task, group: int, request: Request) -> "Line":
        """Of the walls that take a request's panels, which may be none."""
        usable = allowed_sites(task, {group: request}, task.candidates)[group]
        if not usable.any():
            none = task.candidates.sites.take(slice(0))
            route = Route(none, np.zeros(0, int), none, usable[:0])
            return cls(route, none, np.zeros((0, 2)), np.zeros(0), usable[:0])
        route = Route.open_to(task, group, request)
        stretches, ends = Stretches.covering(route.sites), np.zeros((len(route.middle), 2))
        ends[route.wall_of[stretches.first]] = stretches.ends
        wall = route.places(task.candidates.sites.take(usable))[0]
        sites = np.bincount(wall, minlength=len(ends))
        gaze = np.bincount(wall, task.candidates.alone[usable], len(ends)) / np.maximum(sites, 1)
        return cls(route, route.middle, ends, gaze / gaze.max(initial=1e-9), sites > 0)

    def places(self, sites: Sites, wall: Ints | None = None) -> Floats:
        """Where each site is on the line; by default by the wall that is nearest."""
        if not len(self.middle):
            return np.zeros(len(sites))
        wall = self.route.places(sites)[0] if wall is None else wall
        middle = self.middle.take(wall)
        offset = dot(sites.center - middle.center, rightward(middle.normal))
        offset = np.where(sites.run_key == middle.run_key, sites.along - middle.along, offset)
        return wall * WALLS_APART_M + np.where(self.route.rightward[wall], offset, -offset)


def wall_at(place: Floats | float) -> Ints:
    """The number of the wall that a place on the line lies on."""
    return np.rint(np.divide(place, WALLS_APART_M)).astype(int)
