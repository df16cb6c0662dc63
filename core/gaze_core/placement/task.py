"""All that placement is given."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools
from ..attention.forecast import Forecast
from ..attention.forecaster import Forecaster
from ..brief.brief import Group, Search
from ..brief.venues import MOUNT_NAMES, Furnishing, MountSizes
from ..mounts.mounts import Mounts
from ..mounts.sites import Sites
from .goals.goal import GoalCost
from .rules.constraints import Constraints


@dataclass(frozen=True, eq=False)
class Task:
    """A level with its forecasts, and the rules and weights to hang it under."""

    candidates: Forecast  # of every free site, in the sizes of all groups
    forecaster: Forecaster  # for sites between those
    mounts: Mounts
    furnishing: Furnishing
    constraints: Constraints
    search: Search
    seed: int


@dataclass(frozen=True)
class Request:
    """What one search is to hang for one group."""

    group: Group
    sizes: MountSizes
    cost: GoalCost | None = None  # in place of the goal's own
    count_before: int = 0  # how many panels the last run gave it

    def suits(self, sites: Sites) -> Bools:
        """Whether each site is of a mount, a size and sides for the group.

        A designer's rectangle is used whole if the group gives no sizes.
        """
        group = self.group
        asks = group.sizes or group.formats
        drawn = sites.has_size(sum(self.sizes.values(), ())) if asks else sites.whole
        drawn &= self.takes_drawn(sites)
        ours = sites.is_among(self.sizes)
        if group.sides != "auto":
            ours &= ~sites.is_free | (sites.two_sided == (group.sides == "two"))
        return np.where(sites.sized_by_mount, drawn, ours) & (sites.prefab == group.prefab)

    def takes_drawn(self, sites: Sites) -> Bools:
        """A group that names no mounts takes a designer's rectangle, whatever holds it."""
        names = self.group.mounts or MOUNT_NAMES
        return np.isin(sites.kind, [MOUNT_NAMES.index(name) for name in names])


Requests = Mapping[int, Request]  # by the number of the group
