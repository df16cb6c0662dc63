"""Works that hang as one: a series, a cluster of small works, or one above another."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice
from typing import TypeVar

import numpy as np

from ...arrays import Floats
from .artwork import Artwork
from .gaps import Gaps, is_small

MOST_IN_CLUSTER = 4  # side by side: about as many as are taken in from one place
TALLEST_STACK_M = 1.9  # about the centre line, this reaches from the knees to 2.45 m

Column = tuple[int, ...]  # the numbers of one work, or of an upper and a lower one
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Grouping:
    """Columns side by side, at the close gap. Most groupings are one work."""

    works: Sequence[Artwork]  # the whole list
    columns: tuple[Column, ...]
    gaps: Gaps

    @property
    def numbers(self) -> list[int]:
        """Of its works, in the order in which they are read."""
        return [number for column in self.columns for number in column]

    @cached_property
    def sizes(self) -> Floats:
        """(columns, 2) the width and height of each."""
        return np.array([_size_of(self.works, column, self.gaps) for column in self.columns])

    @cached_property
    def whole(self) -> Artwork:
        """All of it as one work."""
        works = [self.works[number] for number in self.numbers]
        if len(works) == 1:
            return works[0]
        width = self.sizes[:, 0].sum() + self.gaps.close * (len(self.columns) - 1)
        size = float(width), float(self.sizes[:, 1].max())
        return replace(works[0], size=size, priority=max(work.priority for work in works))

    def halves(self) -> list["Grouping"]:
        """Two smaller groupings, of one that has several works."""
        columns = self.columns if len(self.columns) > 1 else tuple(zip(self.numbers))
        half = (len(columns) + 1) // 2
        return [replace(self, columns=part) for part in (columns[:half], columns[half:])]

    def singles(self) -> list["Grouping"]:
        """Each work by itself."""
        return [replace(self, columns=((number,),)) for number in self.numbers]


def gathered(works: Sequence[Artwork], numbers: Sequence[int], small_too: bool) -> list[int]:
    """With each series where its first work is; `small_too`, small works without an order."""
    key: dict[int, Hashable] = {n: _series_of(works[n]) or n for n in numbers}
    loose = [n for n in numbers if small_too and is_small(works[n]) and works[n].order is None]
    for _, own in groupby(loose, lambda number: works[number].section):
        for cluster in _evenly(list(own), MOST_IN_CLUSTER):
            key |= dict.fromkeys(cluster, cluster[0])
    first = {key[number]: number for number in reversed(numbers)}
    return sorted(numbers, key=lambda number: first[key[number]])


def groupings_of(
    works: Sequence[Artwork],
    sequence: Sequence[int],
    gaps: Gaps,
    in_cluster: int,
    stacks: int,
    any_order: bool = False,
) -> list[Grouping]:
    """With up to `in_cluster` columns of small works together, and up to `stacks` columns of two.

    In `any_order`, works that no neighbour can be stacked with find a partner elsewhere.
    """

    def kind(column: Column) -> Hashable:
        small = all(is_small(works[number]) for number in column)
        return (works[column[0]].section,) if small else _series_of(works[column[0]]) or column

    found = []
    for _, alike in groupby(_columns(works, sequence, gaps, stacks, any_order), kind):
        columns = list(alike)
        most = len(columns) if works[columns[0][0]].series else in_cluster
        found += [Grouping(works, tuple(part), gaps) for part in _evenly(columns, most)]
    return found


def _series_of(work: Artwork) -> tuple[str, str] | None:
    return (work.section, work.series) if work.series else None


def _columns(
    works: Sequence[Artwork], sequence: Sequence[int], gaps: Gaps, stacks: int, any_order: bool
) -> Iterator[Column]:
    """The lowest pairs of neighbours are stacked. A priority work and a series keep the line."""
    pairs, at = [], 0
    while stacks and at + 1 < len(sequence):
        pair = sequence[at], sequence[at + 1]
        upper, lower = (works[number] for number in pair)
        plain = can_stack(upper) and can_stack(lower)
        height = _size_of(works, pair, gaps)[1]
        alike = upper.section == lower.section and is_small(upper) == is_small(lower)
        if plain and alike and height <= TALLEST_STACK_M + 1e-6:
            pairs.append((height, pair))
            at += 1
        at += 1
    below = dict(pair for _, pair in sorted(pairs)[:stacks])
    if any_order:
        paired = {*below, *below.values()}
        single = [n for n in sequence if n not in paired and can_stack(works[n])]
        below.update(islice(_far_pairs(works, single, gaps), stacks - len(below)))
    lower_ones = set(below.values())
    return ((n, below[n]) if n in below else (n,) for n in sequence if n not in lower_ones)


def can_stack(work: Artwork) -> bool:
    """Whether it may leave the centre line."""
    return not (work.priority or work.series)


def _far_pairs(
    works: Sequence[Artwork], numbers: list[int], gaps: Gaps
) -> Iterator[tuple[int, int]]:
    """A stack saves the width of its narrower work, so the widest are paired with each other."""
    numbers = sorted(numbers, key=lambda number: -works[number].size[0])
    heights = np.array([works[number].size[1] for number in numbers])
    for at, number in enumerate(numbers):
        low = np.flatnonzero(heights[at] + gaps.above + heights[at + 1 :] <= TALLEST_STACK_M + 1e-6)
        if len(low):
            heights[at + 1 + low[0]] = np.inf
            partner = numbers[at + 1 + low[0]]
            yield min(number, partner), max(number, partner)


def _size_of(works: Sequence[Artwork], column: Column, gaps: Gaps) -> tuple[float, float]:
    widths, heights = zip(*(works[number].size for number in column), strict=True)
    return max(widths), sum(heights) + gaps.above * (len(column) - 1)


def _evenly(items: list[Item], most: int) -> list[list[Item]]:
    """In as few parts of up to `most` as it takes, of like lengths."""
    parts = math.ceil(len(items) / most)
    return [items[len(items) * n // parts : len(items) * (n + 1) // parts] for n in range(parts)]
