"""What a mount is, the kinds that there are, and all the mounts of one level as one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..brief.level import WallSettings
from ..brief.venues import Furnishing, Size
from ..level.survey import Survey
from ..level.walls.relief import COLUMN_M
from ..visitors.trajectories import Trajectories
from .rectangles import RectangleMount
from .sites import Sites
from .wall import WallMount


class Mount(Protocol):
    """One way to hold panels."""

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Every site for panels of these sizes, about SPACING_M apart along each run."""

    def fit(self, run: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Sites at any place on these runs, and whether a panel can go at each."""


MOUNTS: dict[str, Callable[[Survey, Trajectories, WallSettings, Furnishing], Mount]] = {
    "wall": WallMount,
}


@dataclass(frozen=True, eq=False)
class Mounts:
    """The venue's mounts in one level, and last the designer's own rectangles."""

    kinds: tuple[Mount, ...]
    margin: float  # between a run's limits and its ends

    @classmethod
    def of(
        cls,
        survey: Survey,
        trajectories: Trajectories,
        settings: WallSettings,
        furnishing: Furnishing,
    ) -> "Mounts":
        """Find the runs of each mount that the venue and the settings allow."""
        names = () if settings.only_candidates else furnishing.mounts
        found = (MOUNTS[name](survey, trajectories, settings, furnishing) for name in names)
        return cls((*found, RectangleMount(survey)), max(settings.margin, COLUMN_M))

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Every site for panels of these sizes."""
        return self._joined([mount.sites(sizes) for mount in self.kinds])

    def moved(self, sites: Sites, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """The sites slid along their runs and resized, and whether each fits there."""
        rows = [np.flatnonzero(sites.mount == number) for number in range(len(self.kinds))]
        fitted = [
            mount.fit(sites.run[own], along[own], size[own])
            for mount, own in zip(self.kinds, rows, strict=True)
        ]
        parts, fits = zip(*fitted, strict=True)
        order = np.argsort(np.concatenate(rows))
        return self._joined(parts).take(order), np.concatenate(fits)[order]

    def _joined(self, parts: Sequence[Sites]) -> Sites:
        mount = np.arange(len(parts)).repeat([len(part) for part in parts])
        return replace(Sites.join(parts), mount=mount)
