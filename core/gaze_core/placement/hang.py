"""A hang: panels on their sites, and whose each is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints
from ..mounts.sites import Sites
from ..signage import SignLine


@dataclass(frozen=True)
class Label:
    """All that is known of a panel but its place."""

    group: int  # into the brief's groups; one past the last for a panel of any other group
    pinned: bool = False
    id: str = ""  # empty until it is named
    other_group: str = ""  # the name of its group, if the brief has none of that name
    title: str = ""
    image: str = ""
    section: str = ""
    hook_drop: float | None = None
    lines: tuple[SignLine, ...] = ()
    inventory_number: str = ""
    artist: str = ""
    series: str = ""
    priority: float = 0.0


@dataclass(frozen=True, eq=False)
class Hang:
    """One label for each site."""

    sites: Sites
    labels: tuple[Label, ...]

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, other: "Hang") -> "Hang":
        return Hang(Sites.join([self.sites, other.sites]), self.labels + other.labels)

    @property
    def group(self) -> Ints:
        """The number of each panel's group."""
        return np.array([label.group for label in self.labels], int)

    def take(self, which: Ints | Bools | Sequence[int] | slice) -> "Hang":
        """Some of the panels."""
        rows = np.arange(len(self))[which]
        return Hang(self.sites.take(rows), tuple(self.labels[row] for row in rows))

    def labelled(self, labels: Iterable[Label]) -> "Hang":
        """The same sites with other labels."""
        return Hang(self.sites, tuple(labels))
