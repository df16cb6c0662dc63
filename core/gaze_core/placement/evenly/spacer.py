"""Hang given panels at even steps, each in its own size, on its own mount and within the rules."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Ints
from ...brief.brief import Group
from ...brief.venues import Size
from ...mounts.mounts import Mounts
from ...mounts.sites import HANGING, SAME_SIZE_M, STANDING, Sites
from ...progress import Work
from ..hang import Hang, Label
from ..rules.constraints import Constraints
from ..rules.relaxation import LOOSEST, Defaults
from .lines import Lines

# How many sites around its step a panel may try, and the gap that it keeps: each round takes the
# panels that the last one left.
ROUNDS = (4, Defaults(gap=0.3)), (40, Defaults(gap=0.1)), (1000, LOOSEST)
MOST_TRIES = 20_000  # in one round
FEW_SIZES = 6  # with more, those of about one width share a line


@dataclass(frozen=True, order=True)
class Piece:
    """All that even spacing knows of a panel."""

    kind: int  # its mount, or `lines.DRAWN`
    group: int
    size: Size
    two_sided: bool


def evenly_spaced(
    pieces: Sequence[Piece], held: Hang, constraints: Constraints, lines: Lines
) -> Work[tuple[Hang, list[int]]]:
    """`held` and the pieces that find room; and which of the pieces those are, in that order."""
    constraints, mounts = replace(constraints, flow=None), lines.mounts
    hang = held
    hung: list[int] = []
    for shares in _tracks(pieces, constraints.groups, lines):
        rows, own = list(shares), [pieces[row] for row in shares]
        # A run can be tried with any size, but a free site is only sure to hold a smaller one.
        size = (max if own[0].kind in (STANDING, HANGING) else min)(piece.size for piece in own)
        line = yield from lines.line(own[0].kind, size, len(own))
        line = line.take(constraints.permits(own[0].group, line))
        steps = {each: share * len(line) for each, share in enumerate(shares.values())}
        for tries, defaults in ROUNDS:
            if not (steps and len(line)):
                break
            tries = max(min(tries, MOST_TRIES // len(steps)), 1)
            rules = constraints.relaxed(defaults)
            more, placed = _nearest_sound(own, steps, tries, line, hang, mounts, rules)
            hang, hung = hang + more, hung + [rows[each] for each in placed]
            for each in placed:
                del steps[each]
    return hang, hung


def _tracks(
    pieces: Sequence[Piece], groups: Sequence[Group], lines: Lines
) -> list[dict[int, float]]:
    """For each line, its pieces' rows, and the share of its length at which each is due.

    All that follow the route share their steps, though each mount and size has its own line.
    """
    families: dict[tuple[tuple[str, ...], int], list[int]] = defaultdict(list)
    for row, piece in enumerate(pieces):
        zones = groups[piece.group].zones if piece.group < len(groups) else ()
        families[zones, STANDING if lines.follows_route(piece.kind) else piece.kind].append(row)
    tracks: list[dict[int, float]] = []
    # Groups with zones have less choice, so they go first.
    for _, rows in sorted(families.items(), key=lambda item: (not item[0][0], item[0])):
        few = len({pieces[row].size for row in rows}) <= FEW_SIZES
        own: dict[tuple[int, Size], dict[int, float]] = defaultdict(dict)
        for rank, each in enumerate(_mixed([pieces[row] for row in rows])):
            piece = pieces[rows[each]]
            size = piece.size if few else (2.0 ** round(math.log2(piece.size[0])), 0.0)
            key = piece.kind, size if lines.follows_route(piece.kind) else (0.0, 0.0)
            own[key][rows[each]] = (rank + 0.5) / len(rows)
        tracks += [own[key] for key in sorted(own, reverse=True)]
    return tracks


def _mixed(pieces: Sequence[Piece]) -> list[int]:
    """An order in which every group, and every size of it, is spread over the whole line."""
    counts, seen = Counter(pieces), Counter[Piece]()
    within: dict[int, list[tuple[float, int]]] = defaultdict(list)
    # Steps of the golden ratio keep sizes that occur once from lining up from small to large.
    phase = {piece: (0.5 + 0.618 * n) % 1 for n, piece in enumerate(sorted(counts))}
    for row, piece in enumerate(pieces):
        within[piece.group].append(((seen[piece] + phase[piece]) / counts[piece], row))
        seen[piece] += 1
    places = [
        ((rank + 0.5) / len(own), group, row)
        for group, own in within.items()
        for rank, (_, row) in enumerate(sorted(own))
    ]
    return [row for *_, row in sorted(places)]


def _nearest_sound(
    pieces: Sequence[Piece],
    steps: dict[int, float],
    tries: int,
    line: Sites,
    hang: Hang,
    mounts: Mounts,
    constraints: Constraints,
) -> tuple[Hang, list[int]]:
    """Each piece that has a step, as near to it as it fits. The widest choose first."""
    waiting = sorted(steps, key=lambda each: -pieces[each].size[0])
    room = np.where(line.is_free, np.inf, line.limits[:, 1] - line.limits[:, 0])
    roomy = {w: np.flatnonzero(room >= w - 1e-3) for w in {pieces[n].size[0] for n in waiting}}
    slots = [_around(roomy[pieces[each].size[0]], steps[each], tries) for each in waiting]
    owner = np.repeat(waiting, [len(own) for own in slots])
    sites = line.take(np.concatenate(slots))
    if not len(sites):
        return hang.take(slice(0)), []
    size = np.array([piece.size for piece in pieces])[owner]
    group = np.array([piece.group for piece in pieces])[owner]
    ends = sites.limits + size[:, :1] / 2 * (1, -1)
    along = np.where(sites.is_single, sites.along, np.clip(sites.along, *ends.T))
    sound = np.ones(len(sites), bool)
    if (np.abs(size - sites.size) >= SAME_SIZE_M).any():
        sites, sound = mounts.moved(sites, along, size)
    two_sided = np.array([piece.two_sided for piece in pieces])[owner]
    sites = replace(sites, two_sided=two_sided)
    for number in np.unique(group).tolist():
        own = sound & (group == number)
        sound[own] = constraints.permits(number, sites.take(own))
        sound[own] &= constraints.clear_of(hang, number, sites.take(own))

    spacing, chosen = constraints.spacing(sites), []
    starts = np.cumsum([0, *map(len, slots)])
    spacing.expect(starts[:-1][np.diff(starts) > 0].tolist())  # most take their first
    for start, end in pairwise(starts):
        if not sound[start:end].any():
            continue
        chosen.append(site := int(start + sound[start:end].argmax()))
        sound[spacing.within_gap(site)] = False
        if rivals := constraints.competitors[group[site]]:
            near = spacing.within_competitor_distance(site)
            sound[near[np.isin(group[near], rivals)]] = False
    rows = np.array(chosen, int)
    return Hang(sites.take(rows), tuple(map(Label, group[rows].tolist()))), owner[rows].tolist()


def _around(slots: Ints, step: float, count: int) -> Ints:
    """The `count` slots that are nearest to the step, the nearest first."""
    middle = int(slots.searchsorted(step))
    near = slots[max(middle - count, 0) : middle + count]
    return near[np.argsort(np.abs(near + 0.5 - step), kind="stable")[:count]]
