"""How far apart two works hang."""

from dataclasses import dataclass

from ...brief.brief import SMALL_WORK_M
from ..rules.constraints import Constraints
from .artwork import Artwork

CLOSEST_M = 0.1  # a hand's width, to get a frame off its hooks


@dataclass(frozen=True)
class Gaps:
    """The least bare wall around an exhibition's works, in metres."""

    usual: float
    close: float  # within a series or a cluster
    above: float  # between the two rows of a double hang
    label: float  # to the right of each work, also at the end of a wall

    @classmethod
    def of(cls, constraints: Constraints, group: int) -> "Gaps":
        """Under the step of the defaults that `constraints` has."""
        least = constraints.rules.min_gap
        label = constraints.groups[group].label_m(least)
        closest = CLOSEST_M if least is None else least
        return cls(max(constraints.gap, closest, label), max(closest, label), closest, label)

    def between(self, one: Artwork, other: Artwork) -> float:
        """For two works side by side."""
        in_series = one.series and one.series == other.series
        return self.close if in_series or (is_small(one) and is_small(other)) else self.usual


def is_small(work: Artwork) -> bool:
    """Whether it hangs in a cluster with others of its kind."""
    return max(work.size) <= SMALL_WORK_M and not (work.priority or work.series)
