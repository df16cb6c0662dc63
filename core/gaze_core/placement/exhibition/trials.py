"""The sizes in which an exhibition's walls are found and rated, as its works each have their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...brief.venues import Size
from ..task import Request, Task
from .artwork import Artwork


def trial_sizes(works: Sequence[Artwork]) -> tuple[Size, Size]:
    """The size that finds all the walls that any work could use, and that of a usual work."""
    sizes = np.array([work.size for work in works])
    least, usual = np.floor(sizes.min(axis=0) * 100 + 1e-6) / 100, np.median(sizes, axis=0).round(2)
    return (float(least[0]), float(least[1])), (float(usual[0]), float(usual[1]))


def trial(task: Task, group: int, size: Size, count: int | None = None) -> Request:
    """A request for panels of one size, in place of a group's works."""
    counted = replace(task.constraints.groups[group], count=count, sizes=(), formats=())
    return Request(counted, dict.fromkeys(task.furnishing.sizes_on(counted.mounts), (size,)))
