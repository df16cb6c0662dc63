"""Where along the visitors' route each work of an exhibition lies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints, dot, rightward
from ...mounts.sites import Sites
from ..existing import most_like
from ..route_order import route_order
from ..rules.relaxation import STRICTEST
from ..solver import allowed_sites
from ..stretches import Stretches
from ..task import Request, Task
from .artwork import Artwork
from .trials import trial, trial_sizes


@dataclass(frozen=True, eq=False)
class Route:
    """All the walls that a group may use, whatever hangs there. A visitor takes them one by one."""

    sites: Sites  # small ones, all along the walls
    wall_of: Ints  # (sites,) walls are numbered as they are met
    middle: Sites  # of each wall
    rightward: Bools  # (walls,) whether each is passed from its left to its right

    @classmethod
    def of(cls, task: Task, group: int, works: Sequence[Artwork]) -> "Route":
        """The same under every step of the defaults."""
        return cls.open_to(task, group, trial(task, group, trial_sizes(works)[0]))

    @classmethod
    def open_to(cls, task: Task, group: int, request: Request) -> "Route":
        """Along the walls that take a request's panels."""
        quiet = task.constraints.relaxed(replace(STRICTEST, quiet_walls=True))
        allowed = allowed_sites(replace(task, constraints=quiet), {group: request}, task.candidates)
        sites = task.candidates.sites.take(allowed[group])
        stretches = Stretches.covering(sites)
        middle = middles_of(task, sites, stretches)
        order, right = route_order(task.forecaster.survey, task.forecaster.trajectories, middle)
        return cls(sites, np.argsort(order)[stretches.of_site], middle.take(order), right[order])

    def places(self, sites: Sites) -> tuple[Ints, Floats]:
        """The number of the wall nearest each site, and the metres past that wall's middle."""
        if not (len(sites) and len(self.sites)):
            return np.zeros(len(sites), int), np.zeros(len(sites))
        wall = self.wall_of[most_like(self.sites, replace(sites, prefab=np.empty(0, object)))]
        right = dot(sites.center - self.middle.center[wall], rightward(self.middle.normal[wall]))
        return wall, np.where(self.rightward[wall], right, -right)


def middles_of(task: Task, sites: Sites, stretches: Stretches) -> Sites:
    """A site in the middle of each of the stretches that cover these sites."""
    first = sites.take(stretches.first)
    return task.mounts.moved(first, stretches.ends.mean(axis=1), first.size)[0]
