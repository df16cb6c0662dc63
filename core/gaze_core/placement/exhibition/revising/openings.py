"""The sites that the walls offer a work of some size, whichever other works hang there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Bools, Floats, Ints
from ....brief.venues import Size
from ....mounts.sites import Sites
from ...hang import Hang
from ...spots import SAME_HEIGHT_M, sound_at
from ...task import Task
from ..gaps import Gaps
from .line import Line, wall_at

STEP_M = 0.04  # between the places that are tried
VACANT_REWARD = 10.0  # for a place that a work has left: above what bare wall can gain


@dataclass(frozen=True, eq=False)
class Options:
    """Sites for one work."""

    sites: Sites
    place: Floats
    cost: Floats

    def take(self, which: Ints | Bools) -> "Options":
        """Some of them."""
        return Options(self.sites.take(which), self.place[which], self.cost[which])


class Openings:
    """They keep clear of `held`. `vacant` are the sites that works have left."""

    def __init__(
        self, task: Task, group: int, line: Line, gaps: Gaps, held: Hang, vacant: Sequence[Sites]
    ) -> None:
        self._task, self._group, self._line = task, group, line
        self._held, self._vacant = held, vacant
        self._label_room = max(gaps.label - task.mounts.margin, 0.0)  # at a wall's right end
        self._vacant_places = line.places(Sites.join(vacant)).tolist() if vacant else []
        self._along: dict[tuple[Size, int], Options] = {}
        self._vacated: dict[Size, list[Options]] = {}

    def along(self, size: Size, wall: int) -> Options:
        """At small steps along one wall."""
        if (size, wall) not in self._along:
            middle = self._line.middle.take(np.array([wall]))
            along = middle.along
            if not middle.is_single[0]:
                left, right = self._line.ends[wall]
                left, right = left + size[0] / 2, right - size[0] / 2 - self._label_room
                steps = int((right - left) // (2 * STEP_M)) * 2 + 3 if right >= left else 0
                along = np.linspace(left, right, steps)
            on = middle.take(np.zeros(len(along), int))
            self._along[size, wall] = self._checked(size, on, along, np.full(len(along), wall))
        return self._along[size, wall]

    def vacant_between(self, low: float, high: float) -> bool:
        """Whether a work has left a place in this part of the line."""
        return any(low <= place <= high for place in self._vacant_places)

    def vacated(self, size: Size) -> list[Options]:
        """Just where other works have hung."""
        if size not in self._vacated:
            self._vacated[size] = [self._in_place_of(old, size) for old in self._vacant]
        return self._vacated[size]

    def _in_place_of(self, old: Sites, size: Size) -> Options:
        usual = self._task.mounts.moved(old, old.along, old.size)[0]
        stacked = abs(usual.center[0, 2] - old.center[0, 2]) > SAME_HEIGHT_M
        wall = wall_at(self._line.places(old))
        found = self._checked(size, old, old.along, wall, old.center[:, 2] if stacked else None)
        right = old.along + size[0] / 2 + self._label_room
        if not (old.is_single[0] or size[0] <= old.size[0, 0] or right <= old.limits[:, 1]):
            found = found.take(np.zeros(0, int))
        return replace(found, cost=found.cost - VACANT_REWARD)

    def _checked(
        self, size: Size, on: Sites, along: Floats, wall: Ints, z: Floats | None = None
    ) -> Options:
        if not len(along):
            return Options(on, along, along)
        sites, sound = sound_at(self._task, self._group, on, along, np.tile(size, (len(on), 1)), z)
        sound[sound] = self._task.constraints.clear_of(self._held, self._group, sites.take(sound))
        return Options(sites, self._line.places(sites, wall), np.zeros(len(sites))).take(sound)
