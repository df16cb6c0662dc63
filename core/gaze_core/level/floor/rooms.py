"""Split the floor into rooms where it narrows."""

import numpy as np

from ...arrays import Floats, Ints

DOORWAY_SHARE = 0.72  # a gap this much narrower than the spaces on both sides divides them
WIDEST_DOORWAY_M = 4.0
LEAST_ROOM_M2 = 3.0


def find_rooms(pairs: Ints, gap: Floats, clearance: Floats, area: Floats, storey: Ints) -> Ints:
    """A watershed on clearance: spaces grow from their most open points and merge unless they meet in a doorway."""
    gap = np.minimum(gap, clearance[pairs].min(axis=1))
    parent, widest, size = list(range(len(area))), clearance.tolist(), area.tolist()

    def root(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    order = np.argsort(-gap.round(3), kind="stable")
    order = order[storey[pairs[order, 0]] == storey[pairs[order, 1]]]
    for (first, second), half_width in zip(pairs[order].tolist(), gap[order].tolist(), strict=True):
        a, b = root(first), root(second)
        if a == b:
            continue
        doorway = half_width < min(DOORWAY_SHARE * min(widest[a], widest[b]), WIDEST_DOORWAY_M / 2)
        if not doorway or min(size[a], size[b]) < LEAST_ROOM_M2:
            parent[b], widest[a], size[a] = a, max(widest[a], widest[b]), size[a] + size[b]
    return np.unique([root(node) for node in range(len(area))], return_inverse=True)[1]
