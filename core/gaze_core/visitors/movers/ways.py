"""What tours and journeys share: the nodes of a place, and the ways that people prefer between nodes."""

import numpy as np
from scipy.sparse import csr_matrix

from ...arrays import Floats, Ints, length
from ...level.floor.floor import Network
from ...level.level import Place, Role

EDGE_DISLIKE_M = 0.3  # this near to the floor's edge, a metre counts as two
FARTHEST_PLACE_M = 6.0  # from the floor
PLATFORM_RADIUS_M = 8.0  # around a platform that is marked by an empty


def nodes_of(place: Place, network: Network) -> Ints:
    """Where visitors stand at a place: all over a platform, and at the nearest node otherwise. May be empty."""
    low, high = np.array(place.low), np.array(place.high)
    gap = place.nearest(network.points, below=2.0, above=0.3) - network.points
    away = length(gap * (1, 1, 4))
    if place.role == Role.PLATFORM:
        reach = 0.1 if place.low != place.high else PLATFORM_RADIUS_M
        return (
            np.flatnonzero(away <= away.min() + reach)
            if away.min() < FARTHEST_PLACE_M
            else np.zeros(0, int)
        )
    foot = np.append((low[:2] + high[:2]) / 2, low[2])
    nearest = (away + 0.3 * length(network.points - foot)).argmin()
    return np.array([nearest] if away[nearest] < FARTHEST_PLACE_M else [], int)


def efforts(network: Network, whim: Floats | float = 1.0) -> csr_matrix:
    """The cost of each edge: its length, more beside a wall or a drop, times the visitor's `whim` at its nodes."""
    dislike = (1 + EDGE_DISLIKE_M / np.maximum(network.to_edge, EDGE_DISLIKE_M)) * whim
    dislike *= network.dislike
    edges = network.lengths.tocoo()
    return csr_matrix(
        (edges.data * (dislike[edges.row] + dislike[edges.col]) / 2, (edges.row, edges.col)),
        edges.shape,
    )


def trace(previous: memoryview | list[int] | dict[int, int], node: int) -> list[int]:
    """The nodes from one node back to the source of a shortest-path tree."""
    nodes = []
    while node >= 0:
        nodes.append(node)
        node = previous[node]
    return nodes


def spread_over(weights: Floats, count: int, random: np.random.Generator) -> Ints:
    """`count` picks in proportion to the weights, evenly rather than by chance, so that few visitors are enough."""
    total = np.cumsum(weights)
    return np.searchsorted(
        total, (np.arange(count) + random.random()) / count * total[-1], side="right"
    )
