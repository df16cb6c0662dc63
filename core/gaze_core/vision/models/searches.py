"""Many simulated searches, run side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..regions import NOTHING, Regions
from ..scanpaths import Scanpath


@dataclass(frozen=True, eq=False)
class Searches:
    """A batch of n searches, in pixels, padded to one length."""

    points: Floats  # (n, limit, 2) fixations; the first is the start
    objects: Ints  # (n, limit) the region of each; NOTHING after a search's end
    lengths: Ints  # (n,) fixations made
    found: Bools  # (n,) whether the last of them is on the target

    @classmethod
    def starting(cls, points: Floats, objects: Ints, target: int, limit: int) -> "Searches":
        """Searches of one fixation each, at (n, 2) points on these objects."""
        count = len(points)
        blank = np.zeros((count, limit, 2), np.float32), np.full((count, limit), NOTHING, np.int32)
        searches = cls(*blank, np.zeros(count, int), np.zeros(count, bool))
        searches.extend(np.arange(count), points, objects, target)
        return searches

    def extend(self, running: Ints, points: Floats, objects: Ints, target: int) -> Bools:
        """Add a fixation to each of these searches. Returns which of them go on."""
        step = self.lengths[running]
        self.points[running, step], self.objects[running, step] = points, objects
        self.lengths[running] += 1
        self.found[running] = objects == target
        return objects != target

    @property
    def made(self) -> Bools:
        """(n, limit) which fixations took place."""
        return np.arange(self.objects.shape[1]) < self.lengths[:, None]

    def found_within(self) -> Floats:
        """(limit,) the share of searches that have found the target after 1, 2, ... fixations."""
        return np.bincount(
            self.lengths[self.found] - 1, minlength=self.objects.shape[1]
        ).cumsum() / len(self.found)

    def mean_saccade(self) -> float:
        """The mean distance between successive fixations in pixels, or 0 with none."""
        lengths = np.linalg.norm(np.diff(self.points, axis=1), axis=-1)[self.made[:, 1:]]
        return float(lengths.mean(dtype=float)) if len(lengths) else 0.0

    def scanpath(self, index: int) -> Scanpath:
        """One search, in the form of a recorded one."""
        points = self.points[index, : self.lengths[index]].astype(float)
        return Scanpath(f"simulated {index}", points, bool(self.found[index]))


class Searcher(Protocol):
    """What every search model can do."""

    def simulate(self, starts: Floats, limit: int, random: np.random.Generator) -> Searches:
        """One search from each of (n, 2) starts, of at most `limit` fixations."""


def walk_objects(
    regions: Regions,
    choose: Callable[[Ints, Bools], Ints],
    starts: Floats,
    limit: int,
    random: np.random.Generator,
) -> Searches:
    """The thesis's procedure: from the object nearest the start, visit no object twice.

    `choose` takes each search's current object and which it has visited, and gives its next.
    """
    current = regions.nearest(starts)
    # A start that is merely nearest to the target has not found it yet: the next fixation will.
    under = regions.locate(starts)
    searches = Searches.starting(starts, under, regions.target, limit)
    running = np.flatnonzero(under != regions.target)
    current = current[running]
    visited = np.zeros((len(running), len(regions)), bool)
    for _ in range(limit - 1):
        if not len(running):
            break
        visited[np.arange(len(running)), current] = True
        current = np.where(current == regions.target, current, choose(current, visited))
        going = searches.extend(running, regions.sample(current, random), current, regions.target)
        running, current, visited = running[going], current[going], visited[going]
    return searches
