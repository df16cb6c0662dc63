"""The town's plan: blocks whose outlines are the centre lines of its streets."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..outlines import offset

KERB_M, FRONT_M = 4.5, 8.0  # from a street's centre line to its kerb, and to the house fronts
KERB_HEIGHT_M = 0.14
BLOCK_M, CANAL_M = 68.0, 36.0  # between centre lines, at most
MARGIN_M = 18.0  # from the ring road's centre line to the boundary wall
USES = {"houses": 0.85, "diagonal": 0.07, "park": 0.05, "square": 0.03}  # shares of the blocks


@dataclass(frozen=True)
class Layout:
    blocks: list[tuple[str, np.ndarray]]  # a use and an outline
    ring_road: np.ndarray

    def plots(self, use: str) -> list[np.ndarray]:
        """The land behind the pavement, in each block of this use."""
        outlines = (outline for its_use, outline in self.blocks if its_use == use)
        return [offset(outline, FRONT_M, KERB_HEIGHT_M) for outline in outlines]


def lay_out(size_m: float, random: np.random.Generator) -> Layout:
    """A bent lattice of streets with some diagonals. One row of its blocks is the canal."""
    half = size_m / 2 - MARGIN_M
    columns, rows = math.ceil(2 * half / BLOCK_M), math.ceil((2 * half - CANAL_M) / BLOCK_M)
    canal = rows // 2
    depths = np.insert(np.full(rows, (2 * half - CANAL_M) / rows), canal, CANAL_M)
    x, y = np.meshgrid(
        np.linspace(-half, half, columns + 1), np.append(0, depths.cumsum()) - half, indexing="ij"
    )
    nodes = np.stack([x, y, np.zeros_like(x)], axis=2)
    nodes[1:-1, :, 0] += 7 * np.sin(y[1:-1] / 42 + x[1:-1] / 150)
    nodes[:, 1:-1, 1] += 8 * np.sin(x[:, 1:-1] / 55 + y[:, 1:-1] / 210)

    middle = columns // 2
    fixed = {(middle - 1, canal + 1): "square", (middle, canal - 1): "park", (0, 0): "diagonal"}
    blocks = []
    for column, row in np.ndindex(columns, rows + 1):
        if row == canal:
            continue
        outline = _outline(nodes[column : column + 2, row : row + 2])
        drawn = random.choice(list(USES), p=list(USES.values()))
        central = abs(column - middle) <= 2 and abs(row - canal) <= 2
        use = fixed.get((column, row), "houses" if central else drawn)
        if use == "diagonal":
            blocks += [("park", outline[[0, 1, 3]]), ("houses", outline[1:])]
        else:
            blocks.append((use, outline))
    crossings = np.linspace(0, columns, max(3, columns // 2) + 1).round().astype(int)
    banks = nodes[:, canal : canal + 2]
    blocks += [("canal", _outline(banks[west : east + 1])) for west, east in pairwise(crossings)]
    return Layout(blocks, _outline(nodes))


def _outline(nodes: np.ndarray) -> np.ndarray:
    """The rim of a part of the lattice, from its south-west corner."""
    return np.vstack([nodes[:-1, 0], nodes[-1, :-1], nodes[:0:-1, -1], nodes[0, :0:-1]])
