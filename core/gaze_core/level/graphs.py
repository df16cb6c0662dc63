"""Neighbours: graphs given as (k, 2) pairs of node numbers, and trees of points."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints
from ..cores import cores, in_parallel
from ..progress import Result, slices

MANY = 30_000  # coordinates of points, which are worth starting threads for
BATCH = 100_000  # pairs at a time: their arrays stay in cache


def components(count: int, pairs: Ints) -> Ints:
    """The number of each node's connected piece, in the order of their first nodes.

    Nodes that are joined to the next are merged first, which leaves little of a grid.
    """
    starts = np.ones(count + 1, np.int32)

    def merge(some: Ints) -> None:
        here, there = some.T
        starts[there * (there - here == 1)] = 0  # in any order, as all write the same

    in_batches(merge, pairs)
    starts[0] = 0
    run = np.cumsum(starts[:count], dtype=np.int32)

    def between_runs(some: Ints) -> Ints:
        ends = run.take(some)
        here, there = ends.T
        needed = here != there
        needed[1:] &= (here[1:] != here[:-1]) | (there[1:] != there[:-1])
        return ends.compress(needed, 0)

    here, there = np.concatenate(in_batches(between_runs, pairs)).T
    runs = run.max(initial=-1) + 1
    links = coo_matrix((np.ones(len(here)), (here, there)), shape=(runs, runs))
    return connected_components(links, directed=False)[1].take(run)


def both(flags: Bools, pairs: Ints) -> Bools:
    """Whether the two nodes of each pair are flagged."""
    ends = flags.take(pairs)
    return ends[:, 0] & ends[:, 1]


def among(flags: Bools, pairs: Ints) -> Ints:
    """The pairs whose two nodes are both flagged."""
    return pairs.compress(both(flags, pairs), 0)


def within(flags: Bools, pairs: Ints) -> Ints:
    """The same, by their nodes' numbers among those that are flagged."""
    number = np.cumsum(flags) - 1
    return np.concatenate(in_batches(lambda some: number.take(among(flags, some)), pairs))


def in_batches(do: Callable[[Ints], Result], pairs: Ints) -> list[Result]:
    """What `do` gives for each batch of the pairs, of which a large floor has millions."""
    return in_parallel(do, (pairs[batch] for batch in slices(len(pairs), BATCH)))


def alike(values: Ints, pairs: Ints) -> Ints:
    """The pairs whose two nodes have the same value."""
    return pairs.compress(values[pairs[:, 0]] == values[pairs[:, 1]], 0)


def symmetric(count: int, pairs: Ints, values: Floats) -> csr_matrix:
    """A sparse table with each pair's value on both sides of the diagonal."""
    ends = pairs.T.ravel(), pairs.T[::-1].ravel()
    return csr_matrix((np.tile(values, 2), ends), shape=(count, count))


def point_tree(points: Floats) -> cKDTree:
    """A tree that is quick to build, since most here have more points than queries."""
    return cKDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)


def nearest_in(tree: cKDTree, points: Floats) -> tuple[Ints, Floats]:
    """The nearest of the tree's points to each of these, and the distance to it."""
    distance, found = tree.query(points, workers=cores() if points.size > MANY else 1)
    return found, distance


def pairs_within(points: Floats, others: cKDTree, radius: float) -> tuple[Ints, Ints]:
    """The indices of each point and each of the others that is near it."""
    found = point_tree(points).sparse_distance_matrix(others, radius, output_type="ndarray")
    return found["i"], found["j"]
