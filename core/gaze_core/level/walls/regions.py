"""Split a wall's map into connected regions. Its first axis runs along, and its second up."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Regions:
    """Connected cells of a map. Region 0 holds the edges between the others."""

    label: Ints  # (columns, rows)
    left: Ints  # its first column
    right: Ints  # one past its last
    bottom: Ints
    top: Ints
    area: Ints  # in cells
    cell: tuple[Ints, Ints]  # the column and row of one cell of each

    @classmethod
    def between(cls, edges: Bools) -> "Regions":
        """The connected regions that a mask of edges leaves."""
        count, label, boxes, _ = cv2.connectedComponentsWithStats(
            (~edges).view(np.uint8), connectivity=4
        )
        one, each = np.zeros(count, np.intp), label.ravel()
        ends = np.append(np.flatnonzero(each[1:] != each[:-1]), len(each) - 1)
        one[each[ends]] = ends
        bottom, left, rows, columns, area = np.maximum(boxes, 0).T
        cell = divmod(one, edges.shape[1])
        return cls(label, left, left + columns, bottom, bottom + rows, area, cell)

    def __len__(self) -> int:
        return len(self.left)


def changes(values: Floats | Ints, step: Floats | None = None) -> Bools:
    """The cells on both sides of every change, or of each greater than its column's `step`."""
    if step is None:
        sideways, upward = values[1:] != values[:-1], values[:, 1:] != values[:, :-1]
    else:
        limit = step.astype(values.dtype)[:, None]
        sideways = np.abs(np.diff(values, axis=0)) > limit[1:]
        upward = np.abs(np.diff(values, axis=1)) > limit
    edges = np.zeros(values.shape, bool)
    edges[1:] |= sideways
    edges[:-1] |= sideways
    edges[:, 1:] |= upward
    edges[:, :-1] |= upward
    return edges


def grown(values: Floats | Bools, columns: int, rows: int) -> Floats | Bools:
    """The greatest value within so many cells of each, either way."""
    box = np.ones((2 * columns + 1, 2 * rows + 1), np.uint8)
    if values.dtype == bool:
        return cv2.dilate(values.view(np.uint8), box).view(bool)
    return cv2.dilate(values, box)
