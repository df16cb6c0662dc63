"""Neighbours: graphs given as (k, 2) pairs of node numbers, and trees of points."""

import numpy as np
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints


def components(count: int, pairs: Ints) -> Ints:
    """The number of each node's connected piece."""
    links = coo_matrix(
        (np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), shape=(count, count)
    )
    return connected_components(links, directed=False)[1]


def among(flags: Bools, pairs: Ints) -> Ints:
    """The pairs whose two nodes are both flagged."""
    return pairs.compress(flags[pairs[:, 0]] & flags[pairs[:, 1]], 0)


def alike(values: Ints, pairs: Ints) -> Ints:
    """The pairs whose two nodes have the same value."""
    return pairs.compress(values[pairs[:, 0]] == values[pairs[:, 1]], 0)


def symmetric(count: int, pairs: Ints, values: Floats) -> csr_matrix:
    """A sparse table with each pair's value on both sides of the diagonal."""
    both = np.concatenate([pairs, pairs[:, ::-1]])
    return csr_matrix((np.tile(values, 2), (both[:, 0], both[:, 1])), shape=(count, count))


def point_tree(points: Floats) -> cKDTree:
    """A tree that is quick to build, since most here have more points than queries."""
    return cKDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)


def pairs_within(points: Floats, others: cKDTree, radius: float) -> tuple[Ints, Ints]:
    """The indices of each point and each of the others that is near it."""
    found = point_tree(points).sparse_distance_matrix(others, radius, output_type="ndarray")
    return found["i"], found["j"]
