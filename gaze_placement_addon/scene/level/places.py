"""The places that one object marks: a mesh may hold all the doors of a hall."""

from itertools import combinations

import numpy as np

from gaze_core.arrays import Floats, Ints, distinct_rows, length
from gaze_core.level.graphs import components, point_tree
from gaze_core.level.level import Place, Role

APART_M = 2.0  # the leaves and posts of one gate lie closer, and platforms across a track do not
CELL_M = 0.5  # corners are welded within this
MOST_PARTS = 64  # more are a scatter, and no set of doors
UPRIGHT_WAYS = (Role.STAIRS, Role.ESCALATOR, Role.LIFT)  # one of these has a part on each storey


def places_of(name: str, role: Role, points: Floats, edges: Ints) -> list[Place]:
    """One for each set of (n, 3) points that edges or nearness join: `Name`, or `Name#1` and on."""
    spread = points * (1, 1, role not in UPRIGHT_WAYS)
    first, cell = distinct_rows(np.floor(spread / CELL_M).astype(np.int64))
    near = point_tree(spread[first]).query_pairs(APART_M, output_type="ndarray")
    part = components(len(first), np.vstack([cell[edges], near]))
    if not 0 < part.max() < MOST_PARTS:
        return [Place.around(name, role, points)]
    part = _merged([spread[first[part == each]] for each in range(part.max() + 1)], role)[part][
        cell
    ]
    names = [f"{name}#{each + 1}" for each in range(part.max() + 1)] if part.any() else [name]
    return [Place.around(own, role, points[part == each]) for each, own in enumerate(names)]


def _merged(parts: list[Floats], role: Role) -> Ints:
    """A new number for each part. A bench in the middle of a platform is far from its corners."""
    boxes = [Place.around("", role, points) for points in parts]

    def reaches(one: int, other: int) -> bool:
        return length(boxes[one].nearest(parts[other]) - parts[other]).min() < APART_M

    pairs = [
        (a, b) for a, b in combinations(range(len(parts)), 2) if reaches(a, b) or reaches(b, a)
    ]
    return components(len(parts), np.array(pairs, int).reshape(-1, 2))
