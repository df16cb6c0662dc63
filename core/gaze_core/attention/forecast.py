"""The gaze that any choice of sites would get."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Bools, Floats, Ints
from ..mounts.sites import Sites
from ..visitors.viewability import Viewability
from .features import Features

FULLEST_VISIT = 0.9  # of a visit: a total above this would take hangs far beyond any real one


def time_left(whole: Any, budget_s: Any) -> Any:
    """The share of a hang's `whole` gaze that visitors have time for: the total nears the budget."""
    return (1 + (whole / budget_s) ** 2) ** -0.5


def time_left_at(total: Any, budget_s: float) -> Any:
    """The same share, for a hang that gets this total in the end."""
    return (1 - (total / budget_s) ** 2) ** 0.5


@dataclass(frozen=True, eq=False)
class Forecast:
    """crowding_ij is rivalry[spot[i], spot[j]] * pull[j]: sites of several sizes share a spot, and its row."""

    sites: Sites
    features: Features
    alone: Floats  # seconds per visit with no other panel in the level
    spot: Ints
    rivalry: csr_matrix
    pull: Floats
    budget_s: float  # of a visit, which all gaze together cannot exceed
    base: Floats  # 1 + the crowding by the level's own pictures, which `alone` allows for already
    viewability: Viewability | None = None  # only where it was asked for
    roomy: Bools | None = None  # whether visitors can stand back from each, if they stop for works
    estimated: Bools | None = None  # whether each is only told from its neighbours, in a `Sketch`

    @classmethod
    def of_no_gaze(cls, sites: Sites) -> "Forecast":
        """For a search whose measure is not attention."""
        none, spot = np.zeros(len(sites)), np.zeros(len(sites), int)
        return cls(
            sites, Features(none[:, None]), none, spot, csr_matrix((1, 1)), none, 1.0, none + 1
        )

    def take(self, which: Ints | Bools) -> "Forecast":
        """The forecast for some of the sites."""
        return replace(
            self,
            sites=self.sites.take(which),
            features=self.features.take(which),
            alone=self.alone[which],
            spot=self.spot[which],
            pull=self.pull[which],
            base=self.base[which],
            viewability=self.viewability and self.viewability.take(which),
            roomy=None if self.roomy is None else self.roomy[which],
            estimated=None if self.estimated is None else self.estimated[which],
        )

    @property
    def is_exact(self) -> Bools:
        """Whether each site has a forecast of its own."""
        return np.ones(len(self.alone), bool) if self.estimated is None else ~self.estimated

    def for_group(self, group: int) -> "Forecast":
        """With impressions as this group counts them."""
        return replace(self, viewability=self.viewability and self.viewability.of(group))

    def crowding(self, chosen: Ints) -> Floats:
        """For each chosen site, the sum of the others' crowding."""
        spot, pull = self.spot[chosen], self.pull[chosen]
        among = self.rivalry[spot][:, spot]
        return (among @ pull - among.diagonal() * pull) / self.base[chosen]

    def gaze(self, chosen: Ints) -> Floats:
        """Seconds per visit for each chosen site, when all of them hang."""
        gaze = self.alone[chosen] / (1 + self.crowding(chosen))
        return gaze * time_left(gaze.sum(), self.budget_s)
