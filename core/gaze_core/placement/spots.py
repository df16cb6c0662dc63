"""How far apart two works hang, and whether a work is sound at a spot."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from ..mounts.sites import Sites
from .artwork import Artwork
from .rules.constraints import Constraints
from .task import Task

CLOSEST_M = 0.1  # a hand's width, to get a frame off its hooks
SMALL_M = 0.5  # a work with no longer side is lost on a wall by itself
SAME_HEIGHT_M = 0.005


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
    return max(work.size) <= SMALL_M and not (work.priority or work.series)


def sound_at(
    task: Task, group: int, on: Sites, along: Floats, size: Floats, z: Floats | None = None
) -> tuple[Sites, Bools]:
    """Works on the runs of `on`, and whether each is backed, permitted and can be stood back from.

    They hang on the centre line, or with their middles at the heights `z`.
    """
    sites, fits = task.mounts.moved(on, along, size)
    if z is not None:
        # A mount hangs on its centre line, so it is asked for a panel that reaches as far.
        reach = size + 2 * np.abs(z - sites.center[:, 2])[:, None] * (0, 1)
        tall, fits = task.mounts.moved(on, along, reach)
        fits &= np.abs(z - tall.center[:, 2]) <= (reach - size)[:, 1] / 2 + SAME_HEIGHT_M
        sites = replace(tall, center=np.column_stack([tall.center[:, :2], z]), size=size)
    constraints = task.constraints
    return sites, constraints.roomy(sites, fits & constraints.permits(group, sites))
