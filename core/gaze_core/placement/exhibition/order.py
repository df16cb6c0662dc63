"""Say where a finished hang breaks the list's order, a series or a section, whatever the cause."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ...arrays import dot, length, rightward
from ...mounts.sites import Sites
from ..doubts import some_of
from ..hang import Hang
from ..rules.spacing import SAME_WALL_M
from ..task import Task
from .artwork import Artwork
from .recognition import recognized
from .route import Route

SAME_FACING_COS = 0.99
SAME_COLUMN_M = 0.05  # works whose middles are this close along a wall hang one above the other
PARTED_M = 1.5  # of bare wall between two works of a series


def broken_order(task: Task, hang: Hang, group: int, works: Sequence[Artwork]) -> Iterator[str]:
    """Warnings. A wall is read as the route passes it, top first, but a series from the left."""
    if not any(work.series or work.section or work.order is not None for work in works):
        return
    row_of = dict(sorted(recognized(hang, group, works)[1].items()))
    numbers, sites = list(row_of), hang.sites.take(np.array(list(row_of.values()), int))
    wall, metres = Route.of(task, group, works).places(sites)
    met = np.lexsort((metres, wall))
    column = np.cumsum(np.abs(np.diff(metres[met], prepend=np.inf)) > SAME_COLUMN_M)
    met = met[np.lexsort((-sites.center[met, 2], column, wall[met]))]
    turn = np.argsort(met)

    series = defaultdict(list)
    for at, number in enumerate(numbers):
        if works[number].series:
            series[works[number].section, works[number].series].append(at)
    for (_, name), members in series.items():
        if np.ptp(turn[members]) < len(members) and _in_a_row(sites.take(np.array(members))):
            met[np.sort(turn[members])] = members
        else:
            yield (
                f"The series {name!r} does not hang side by side and in order on one wall: "
                "unpin its works, start afresh, or make it shorter."
            )
    passed = [numbers[at] for at in met]
    for rank, fault in (
        (_ranks(works), "out of order"),
        (_section_ranks(works), "among other sections"),
    ):
        ranked = [number for number in passed if number in rank]
        kept = longest_rise([rank[number] for number in ranked])
        if strays := {n: repr(works[n].title) for at, n in enumerate(ranked) if at not in kept}:
            yield (
                f"{some_of(list(strays.values()))} {'hangs' if len(strays) == 1 else 'hang'} "
                f"{fault} along the route: unpin works, start afresh, or move them in the list to "
                "where a wall takes them."
            )
        passed = [number for number in passed if number not in strays]


def _in_a_row(sites: Sites) -> bool:
    """Whether they follow each other closely from left to right, on one wall."""
    step, normal = np.diff(sites.center, axis=0), sites.normal[1:]
    flush = (dot(normal, sites.normal[:-1]) > SAME_FACING_COS) & (
        np.abs(dot(step, normal)) < SAME_WALL_M
    )
    bare = length(step) - (sites.size[1:, 0] + sites.size[:-1, 0]) / 2
    return bool((flush & (dot(step, rightward(normal)) > 0) & (bare < PARTED_M)).all())


def _ranks(works: Sequence[Artwork]) -> dict[int, tuple[int, float]]:
    """Of the works that have an order. It runs through the list, unless each section starts anew."""
    ordered = {
        n: (work.section, work.order) for n, work in enumerate(works) if work.order is not None
    }
    places = set(ordered.values())
    anew = len({order for _, order in places}) < len(places)
    changes = (anew and one.section != other.section for one, other in pairwise(works))
    section = np.cumsum([0, *changes]).tolist()
    return {number: (section[number], order) for number, (_, order) in ordered.items()}


def _section_ranks(works: Sequence[Artwork]) -> dict[int, tuple[int, float]]:
    """Of the works that have a section, whose own order may be free."""
    turn = {name: at for at, name in enumerate(dict.fromkeys(work.section for work in works))}
    return {number: (turn[work.section], 0) for number, work in enumerate(works) if work.section}


def longest_rise(ranks: Sequence[Any]) -> set[int]:
    """The most places whose ranks never fall."""
    ends: list[int] = []
    before = []
    for at, rank in enumerate(ranks):
        count = bisect_right(ends, rank, key=ranks.__getitem__)
        before.append(ends[count - 1] if count else -1)
        ends[count : count + 1] = [at]
    kept, at = set(), ends[-1] if ends else -1
    while at >= 0:
        kept.add(at)
        at = before[at]
    return kept


def rising(numbers: Sequence[int]) -> list[int]:
    """The most of these numbers that never fall, in their order."""
    return [numbers[at] for at in sorted(longest_rise(numbers))]
