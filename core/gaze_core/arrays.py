"""Array types, and the few vector helpers that several stages share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Point = tuple[float, float, float]

UP = np.array([0.0, 0.0, 1.0])


def dot(first: Floats, second: Floats) -> Floats:
    """Dot products along the last axis."""
    return np.einsum("...i,...i->...", first, second)


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Unit vectors; a zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-30)[..., None]


def rightward(normals: Floats) -> Floats:
    """The level direction to the right hand of someone who faces surfaces with these normals."""
    return unit(np.stack([-normals[..., 1], normals[..., 0], np.zeros_like(normals[..., 0])], axis=-1))


def ragged(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of these sizes laid end to end, each item's group and its rank in that group."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def best_of_each(group: Ints, cost: Floats) -> Ints:
    """The index of the cheapest item of each group that occurs, in the order of the groups."""
    order = np.lexsort((cost, group))
    return order[np.diff(group[order], prepend=-1) != 0]
