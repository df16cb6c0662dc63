"""All that placement is given."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..arrays import Bools
from ..attention.forecast import Forecast
from ..attention.forecaster import Forecaster
from ..brief.brief import Group, Search
from ..brief.venues import Furnishing, Size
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
    sizes: tuple[Size, ...]
    cost: GoalCost | None = None  # in place of the goal's own
    count_before: int = 0  # how many panels the same brief gave it the last time

    def suits(self, sites: Sites) -> Bools:
        """Whether each site is of a size for the group. Without sizes, a rectangle is used whole."""
        if self.group.given_sizes:
            return sites.has_size(self.sizes)
        return sites.whole | (sites.has_size(self.sizes) & ~sites.sized_by_mount)


Requests = Mapping[int, Request]  # by the number of the group
