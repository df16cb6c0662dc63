"""Array types, and the few vector helpers that several stages share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# The names are for readers: numpy 1.26 and 2 disagree about the dtypes that their functions return.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[Any]
Point = tuple[float, float, float]

UP = np.array([0.0, 0.0, 1.0])
GOLDEN = 0.6180339887  # its multiples spread evenly over 0 to 1


def dot(first: Floats, second: Floats) -> Floats:
    """Dot products along the last axis."""
    return np.einsum("...i,...i->...", first, second)


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Unit vectors; a zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-30)[..., None]


def steady(values: Floats) -> Floats:
    """Drop the last bits, which can differ between equal calls of exp and log: ties must break alike in each run."""
    return values.astype(np.float32).astype(float)


def azimuth(vectors: Floats) -> Floats:
    """Radians from +X toward +Y, the same in every run.

    With AVX-512, numpy 1.26 has two routines for arctan2, whose last bits differ. For a column of
    an array it chooses between them by where in memory the result happens to lie.
    """
    return steady(np.arctan2(vectors[..., 1], vectors[..., 0]))


def elevation_deg(directions: Floats) -> Floats:
    """Degrees above the horizon, of unit vectors."""
    return np.degrees(np.arcsin(directions[..., 2].clip(-1, 1)))


def rightward(normals: Floats) -> Floats:
    """The level direction to the right hand of someone who faces surfaces with these normals."""
    return unit(
        np.stack([-normals[..., 1], normals[..., 0], np.zeros_like(normals[..., 0])], axis=-1)
    )


def ragged(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of these sizes laid end to end, each item's group and its rank in that group."""
    return spread(0, counts)


def spread(first: Ints | int, counts: Ints) -> tuple[Ints, Ints]:
    """For ranges of whole numbers laid end to end, each item's range and its number."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) + (first + counts - np.cumsum(counts)).take(group)


def runs(flags: Bools) -> tuple[Ints, Ints]:
    """Where each unbroken run of true flags begins, and one past where it ends."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return changes[::2], changes[1::2]


def best_of_each(group: Ints, cost: Floats) -> Ints:
    """The index of the cheapest item of each group that occurs, in the order of the groups."""
    if len(group) and not 0 <= group.min() <= group.max() < 4 * len(group):
        group = distinct_rows(group[:, None])[1]
    least = np.full(group.max(initial=-1) + 1, np.inf)
    cost = np.fmin(np.minimum(cost, np.finfo(float).max, dtype=float), np.inf)  # NaN is dearest
    np.minimum.at(least, group, cost)
    cheapest = np.flatnonzero(cost == least.take(group))
    first = np.full(len(least), len(group))
    np.minimum.at(first, group.take(cheapest), cheapest)
    return first[first < len(group)]


def median_of_each(group: Ints, values: Floats) -> Floats:
    """The lower median of each group, for groups numbered from 0 with none missing."""
    counts = np.bincount(group)
    return values[np.lexsort((values, group))[np.cumsum(counts) - counts + (counts - 1) // 2]]


def range_of_each(group: Ints, values: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest value of each group, for groups numbered from 0."""
    low, high = np.full((2, group.max(initial=-1) + 1), np.inf)
    np.minimum.at(low, group, values)
    np.minimum.at(high, group, -values)
    return low, -high


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The index of the first of each distinct row, and each row's number among the distinct ones."""
    columns = _packed(np.ascontiguousarray(rows.T))
    order = np.lexsort(columns[::-1])
    new = np.arange(len(rows)) == 0
    for column in columns:
        ordered = column[order]
        new[1:] |= ordered[1:] != ordered[:-1]
    number = np.empty(len(rows), np.intp)
    number[order] = np.cumsum(new) - 1
    return order[new], number


def _packed(columns: Ints) -> Ints:
    """Columns of whole numbers as one that sorts alike, if they fit in it: one sort then does."""
    if columns.dtype != np.int64 or not columns.size:
        return columns
    low = columns.min(axis=1, keepdims=True)
    spans = columns.max(axis=1) - low[:, 0].astype(object) + 1
    if spans.prod() >= 2**63:
        return columns
    return np.ravel_multi_index(tuple(columns - low), spans.tolist())[None]


def row_keys(rows: Floats) -> Ints:
    """A 64-bit hash of each row of an (n, k) table of numbers, or of other such keys."""
    keys = np.zeros(len(rows), np.uint64)
    for column in rows.T:  # adding zero turns -0 into 0
        keys ^= column if column.dtype == np.uint64 else (column + np.float64(0)).view(np.uint64)
        for _ in range(2):
            keys ^= keys >> np.uint64(32)
            keys *= np.uint64(0x9E3779B97F4A7C15)
    return keys


def found_among(keys: Ints, known: Ints) -> Ints:
    """The index of each key among the known ones, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    order = np.argsort(known)
    found = order[np.minimum(known[order].searchsorted(keys), len(known) - 1)]
    return np.where(known[found] == keys, found, -1)


def compass(count: int, start: float = 0.0) -> Floats:
    """(count, 3) level unit vectors, evenly round the horizon from the angle `start`."""
    angles = start + np.arange(count) * 2 * np.pi / count
    return np.stack([np.cos(angles), np.sin(angles), np.zeros(count)], axis=1)
