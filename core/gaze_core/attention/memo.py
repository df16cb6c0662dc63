"""What has been worked out for single sites, as a run asks about the same panels several times."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from ..arrays import Ints, row_keys
from ..mounts.sites import Sites
from ..progress import Work

MOST_ROWS = 20_000  # ten hangs of the most panels


class Table(Protocol):
    """One row for each site."""

    def take(self, which: Ints) -> Self:
        """Some of the rows."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The rows of all the parts, end to end."""


Rows = TypeVar("Rows", bound=Table)


class Memo:
    """For one level with its visitors."""

    def __init__(self) -> None:
        self._known: dict[Hashable, dict[int, tuple[Any, int]]] = {}

    def of(self, topic: Hashable, sites: Sites, work: Callable[[Sites], Work[Rows]]) -> Work[Rows]:
        """What the work gives, which is done only for new sites. `topic` is all else that counts."""
        if not 0 < len(sites) <= MOST_ROWS // 4:
            return (yield from work(sites))
        if sum(map(len, self._known.values())) > MOST_ROWS:
            self._known.clear()
        known = self._known.setdefault(topic, {})
        own = sites.center, sites.normal, sites.size, sites.floor_z, sites.node, sites.two_sided
        keys = row_keys(np.column_stack(own)).tolist()
        if new := [row for row, key in enumerate(keys) if key not in known]:
            table = yield from work(sites.take(np.array(new)))
            known.update((keys[row], (table, rank)) for rank, row in enumerate(new))
        wanted: dict[Any, list[tuple[int, int]]] = {}
        for row, key in enumerate(keys):
            table, rank = known[key]
            wanted.setdefault(table, []).append((row, rank))
        parts = [table.take(np.array(pairs)[:, 1]) for table, pairs in wanted.items()]
        rows = [row for pairs in wanted.values() for row, _ in pairs]
        return parts[0].join(parts).take(np.argsort(rows))
