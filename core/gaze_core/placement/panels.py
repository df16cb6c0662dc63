"""Panels on their way to an outcome: where each hangs, and whose it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints
from ..mounts.sites import Sites


@dataclass(frozen=True)
class Tag:
    group: int  # into the brief's groups; one past the last for a panel of any other group
    pinned: bool = False
    id: str = ""  # empty until it is named
    other_group: str = ""  # the name of its group, if the brief has none of that name
    title: str = ""
    image: str = ""
    section: str = ""
    hook_drop: float | None = None


@dataclass(frozen=True, eq=False)
class Panels:
    sites: Sites
    tags: tuple[Tag, ...]

    def __len__(self) -> int:
        return len(self.tags)

    def __add__(self, other: "Panels") -> "Panels":
        return Panels(Sites.join([self.sites, other.sites]), self.tags + other.tags)

    @property
    def group(self) -> Ints:
        return np.array([tag.group for tag in self.tags], int)

    def take(self, which: Ints | Bools | Sequence[int]) -> "Panels":
        rows = np.arange(len(self))[which]
        return Panels(self.sites.take(rows), tuple(self.tags[row] for row in rows))

    def tagged(self, tags: Iterable[Tag]) -> "Panels":
        return Panels(self.sites, tuple(tags))
