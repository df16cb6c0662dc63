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
        # Of a run of like columns, one stands for all.
        columns = np.ascontiguousarray(edges).view(f"S{edges.shape[1]}")[:, 0]
        starts = np.flatnonzero(np.append(True, columns[1:] != columns[:-1]))
        bounds = np.append(starts, len(edges))
        count, label, boxes, _ = cv2.connectedComponentsWithStats(
            (~edges.take(starts, 0)).view(np.uint8), connectivity=4
        )
        each, widths = label.ravel(), np.diff(bounds)
        one = np.zeros(count, np.intp)
        ends = np.append(np.flatnonzero(each[1:] != each[:-1]), len(each) - 1)
        one[each[ends]] = ends
        bottom, left, rows, across, area = np.maximum(boxes, 0).T
        more = np.flatnonzero(widths > 1)
        weights = np.repeat(widths[more] - 1, edges.shape[1])
        area = area + np.bincount(label[more].ravel(), weights, count).astype(int)
        column, row = divmod(one, edges.shape[1])
        sides = bounds.take(left, mode="clip"), bounds.take(left + across, mode="clip")
        label = label.astype(np.intp).repeat(widths, 0)
        return cls(label, *sides, bottom, bottom + rows, area, (bounds[column + 1] - 1, row))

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
