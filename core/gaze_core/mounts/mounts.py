"""What a mount is, the kinds that there are, and all the mounts of one level as one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..brief.level import WallSettings
from ..brief.venues import MOUNT_NAMES, Furnishing, MountSizes, Size
from ..level.backs import Backs
from ..level.survey import Survey
from ..level.walls.strips import COLUMN_M
from ..outcome import Support
from ..progress import Progress, Work
from ..visitors.trajectories import Trajectories
from .barrier import BarrierMount, barrier_supports
from .facade import wall_mount
from .free import FreeMount
from .hanging import HangingMount, hanging_supports
from .mounting import WALL_GAP_M
from .rectangles import RectangleMount
from .sites import BARRIER, STANDING, WALL, Sites
from .standing import StandingMount, standing_supports
from .wall import WallMount

STAGE = "Finding the sites"


class Mount(Protocol):
    """One way to hold panels in rows. Those that hold them singly are `FreeMount`s."""

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Every site for panels of these sizes, about SPACING_M apart along each run."""

    def fit(self, run: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Sites at any place on these runs, and whether a panel can go at each."""


MOUNTS: dict[str, Callable[[Survey, Trajectories, WallSettings, Furnishing], Mount | FreeMount]] = {
    "wall": wall_mount,
    "standing": StandingMount,
    "hanging": HangingMount,
    "barrier": BarrierMount,
}
# Where the wall behind a face is tried for a culled back, in shares of its size from its middle.
TRIED_ACROSS, TRIED_UP = 0.48 * np.array([[0, -1, 1, -1, 1], [0, -1, -1, 1, 1]])
# What holds each face. It follows from the face and the level alone, so a panel may be moved.
SUPPORTS: dict[str, Callable[[Survey, Sites], Sequence[tuple[Support, ...]]]] = {
    "standing": standing_supports,
    "hanging": hanging_supports,
    "barrier": barrier_supports,
}


def supports_of(survey: Survey, sites: Sites) -> list[tuple[Support, ...]]:
    """The boxes that hold each site. A designer's own rectangle gets none.

    Nor does a prefab that stands on its own foot.
    """
    footed = [name for name, prefab in survey.level.prefabs.items() if prefab.stands]
    held = sites.sized_by_mount | (np.isin(sites.prefab, footed) & (sites.kind == STANDING))
    found: dict[int, tuple[Support, ...]] = {}
    for name, supports in SUPPORTS.items():
        rows = np.flatnonzero((sites.kind == MOUNT_NAMES.index(name)) & ~held)
        if len(rows):
            found.update(zip(rows.tolist(), supports(survey, sites.take(rows)), strict=True))
    return [found.get(row, ()) for row in range(len(sites))]


@dataclass(frozen=True, eq=False)
class Mounts:
    """The mounts that are wanted in one level, and last the designer's own rectangles."""

    names: tuple[str, ...]  # of all but the last
    kinds: tuple[Mount | FreeMount, ...]
    margin: float  # between a run's limits and its ends
    backs: Backs

    @classmethod
    def of(
        cls,
        survey: Survey,
        trajectories: Trajectories,
        settings: WallSettings,
        furnishing: Furnishing,
        wanted: Collection[str],
    ) -> Work["Mounts"]:
        """Find the runs of each mount that is wanted, if the settings allow it."""
        names = tuple(name for name in MOUNTS if name in wanted and not settings.only_candidates)
        found: list[Mount | FreeMount] = []
        for name in names:
            yield Progress(STAGE, len(found) / len(names) / 2)
            found.append(MOUNTS[name](survey, trajectories, settings, furnishing))
        margin = max(settings.margin, COLUMN_M)
        return cls(names, (*found, RectangleMount(survey)), margin, survey.backs)

    @property
    def doubts(self) -> tuple[str, ...]:
        """What the mounts guessed, and how to settle it."""
        return tuple(doubt for mount in self.kinds for doubt in getattr(mount, "doubts", ()))

    def sites(self, sizes: MountSizes) -> Work[Sites]:
        """Every site of each mount in its own sizes, and of the designer's rectangles in any."""
        drawn = self.kinds[-1].sites(sorted(set(sum(sizes.values(), ()))))
        held: list[Sites] = []
        for name, mount in zip(self.names, self.kinds, strict=False):
            yield Progress(STAGE, (1 + len(held) / len(self.names)) / 2)
            held.append(mount.sites(sizes[name]) if name in sizes else drawn.take(slice(0)))
        sites = self._joined([*held, drawn])
        return sites.take(~self._on_culled_backs(sites))

    def follow(self, earlier: "Mounts") -> None:
        """Take over the sites that an edit since the `earlier` mounts has left as they were."""
        for now, then in zip(self.kinds, earlier.kinds, strict=False):
            if isinstance(now, WallMount) and isinstance(then, WallMount):
                now.follow(then)

    def moved(self, sites: Sites, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """The sites slid along their runs and resized, and whether each fits there."""
        rows = [np.flatnonzero(sites.mount == number) for number in range(len(self.kinds))]
        fitted = [
            mount.resized(sites.take(own), along[own], size[own])
            if isinstance(mount, FreeMount)
            else mount.fit(sites.run[own], along[own], size[own])
            for mount, own in zip(self.kinds, rows, strict=True)
        ]
        parts, fits = zip(*fitted, strict=True)
        order = np.argsort(np.concatenate(rows))
        moved = self._joined(parts).take(order)
        return moved, np.concatenate(fits)[order] & ~self._on_culled_backs(moved)

    def adopted(self, sites: Sites, first_run: int) -> tuple[Sites, Bools]:
        """Free panels where they are, on new runs of their mounts, and whether each is sound."""
        number, sound = np.zeros(len(sites), int), np.zeros(len(sites), bool)
        for each, mount in enumerate(self.kinds):
            if isinstance(mount, FreeMount):
                own = sites.kind == mount.kind
                number[own], sound[own] = each, mount.holds(sites.take(own))
        return replace(sites, mount=number, run=first_run + np.arange(len(sites))), sound

    def _on_culled_backs(self, sites: Sites) -> Bools:
        """Whether each would float in an engine. A designer's own rectangle is their choice."""
        if not self.backs.matter:
            return np.zeros(len(sites), bool)
        floats = np.isin(sites.kind, (WALL, BARRIER)) & ~sites.sized_by_mount
        points = sites.points(TRIED_ACROSS, TRIED_UP)[floats]
        floats[floats] = self.backs.met(points, -sites.normal[floats, None], WALL_GAP_M).any(axis=1)
        return floats

    def _joined(self, parts: Sequence[Sites]) -> Sites:
        mount = np.arange(len(parts)).repeat([len(part) for part in parts])
        return replace(Sites.join(parts), mount=mount)
