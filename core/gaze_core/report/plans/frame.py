"""The layout of a sheet: where a storey lies on it, and where its labels find room."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...drawing import canvas
from ...level.floor.floor import Floor

WIDTH, MOST_WIDTH = 1400, 3600
HEADER, FOOTER, MARGIN = 64, 112, 64
PIXELS_PER_PANEL = 9000  # room for each panel's number
BEYOND_M = 0.8  # shows the walls round the floor
FINEST = 130.0  # pixels per metre
LABEL_CELL_PX = 4  # pixels
LABEL_GAPS_PX = (18, 28, 42, 60, 85, 115, 150)  # between a mark and its label
EDGE_PX = (16, 0)  # kept clear at the sides, where another drawing may adjoin
LABEL_COST_PX = 20  # a label goes this much further rather than cover one cell of another
LABEL_TURNS = np.exp(1j * np.radians([0, 35, -35, 70, -70]))


@dataclass(frozen=True, eq=False)
class Frame:
    """The mapping from world metres to the pixels of one sheet."""

    axes: Floats  # (2, 2): world x and y to metres rightward and downward on the sheet
    centre: Floats  # (2,) those metres at the middle of the drawing
    scale: float  # pixels per metre
    width: int
    height: int

    @classmethod
    def around(
        cls, points: Floats, axes: Floats, panels: int, tallest: float = 0.7, abreast: int = 1
    ) -> "Frame":
        """The sheet for (n, 3) points, at most `tallest` times as high as wide.

        It grows for a crowd of panels. So many sheets `abreast` share the width of one.
        """
        flat = axes @ points[:, :2].T
        low, high = flat.min(axis=1) - BEYOND_M, flat.max(axis=1) + BEYOND_M
        across, down = high - low
        crowded = math.sqrt(panels * PIXELS_PER_PANEL * across / down)
        whole = min(max(WIDTH, round(crowded)), MOST_WIDTH)
        inside = whole // abreast - 2 * MARGIN
        highest = (tallest if crowded < WIDTH else 1.0) * (whole - 2 * MARGIN)
        scale = min(inside / across, highest / down, FINEST)
        return cls(
            axes,
            (low + high) / 2,
            scale,
            inside + 2 * MARGIN,
            round(down * scale) + HEADER + FOOTER + 2 * MARGIN,
        )

    @cached_property
    def middle(self) -> Floats:
        """(2,) the pixel in the middle of the drawing, between header and footer."""
        return np.array([self.width, self.height + HEADER - FOOTER]) / 2

    def pixels(self, points: Floats) -> Floats:
        """(..., 2) places on the sheet of world points."""
        places = self.turned(points) * self.scale
        for axis, shift in enumerate((self.middle - self.centre * self.scale).tolist()):
            places[..., axis] += shift  # NumPy is slow over rows as short as two
        return places

    def world(self, pixels: Floats) -> Floats:
        """(..., 3) world points at height 0, of (..., 2) places on the sheet."""
        flat = (pixels - self.middle) / self.scale + self.centre
        return flat @ np.column_stack([self.axes, [0.0, 0.0]])

    def turned(self, directions: Floats) -> Floats:
        """(..., 2) world directions along the sheet's axes, unscaled."""
        return directions[..., :2] @ self.axes.T


def sheet_axes(points: Floats, angle: float) -> Floats:
    """Blender's top view, turned so that walls at `angle` are square and the long side is level."""
    angle = (angle + math.pi / 4) % (math.pi / 2) - math.pi / 4
    across, down = np.ptp(_axes(angle) @ points[:, :2].T, axis=1)
    return _axes(angle + math.pi / 2 * (down > 1.3 * across))


def floor_axes(floor: Floor) -> Floats:
    """Those that all plans of a floor share. Its outermost cells are enough to tell."""
    return sheet_axes(floor.points[floor.edge], floor.angle)


def _axes(angle: float) -> Floats:
    return np.array([[math.cos(angle), math.sin(angle)], [math.sin(angle), -math.cos(angle)]])


class LabelPlacer:
    """Keeps labels apart, by a coarse grid of what is taken."""

    def __init__(self, frame: Frame) -> None:
        self._taken = np.zeros(
            (frame.height // LABEL_CELL_PX + 1, frame.width // LABEL_CELL_PX + 1), bool
        )
        self._lined = np.zeros(self._taken.shape, np.uint8)
        self._low, self._high = (
            np.array([0, HEADER]),
            np.array([frame.width, frame.height - FOOTER]),
        )

    def take(self, centre: Floats, half: Floats) -> None:
        """Reserve a box, given by its centre and half its size in pixels."""
        self._box(centre, half)[:] = True

    def is_free(self, centre: Floats, half: Floats) -> bool:
        """Whether nothing has been put in such a box."""
        return not self._box(centre, half).any()

    def find(self, anchor: Floats, toward: Floats, distance: float, half: Floats) -> Floats:
        """The middle of a free box, `half` its size, near `distance` from `anchor`.

        If none is free, the box lies at that distance all the same.
        """
        spot = (anchor + distance * toward).clip(self._low + half, self._high - half)
        if self.is_free(spot, half):
            self.take(spot, half)
            return spot
        steps = (
            (distance + 1.5 * half[1] * np.arange(5))[:, None] * LABEL_TURNS * complex(*toward)
        ).ravel()
        steps = np.concatenate([steps, 1j * steps, -1j * steps])  # failing that, to either side
        spots = np.clip(
            anchor + np.column_stack([steps.real, steps.imag]), self._low + half, self._high - half
        )
        spot = next((spot for spot in spots if self.is_free(spot, half)), spots[0])
        self.take(spot, half)
        return spot

    def avoid(self, path: Floats) -> None:
        """Have `nearest` keep off a line through (k, 2) pixels, where it can."""
        canvas.lines(self._lined, path[None] / LABEL_CELL_PX, (255,), 4)

    def nearest(self, anchor: Floats, toward: Floats, half: Floats) -> Floats:
        """The middle of the box round `anchor` that is near, hides least and lies `toward` a side."""
        turns = np.exp(2j * np.pi * np.arange(16) / 16)
        ways = np.column_stack([turns.real, turns.imag])
        reach = (half / np.maximum(np.abs(ways), 1e-9)).min(axis=1)  # to the box's own edge
        gaps = np.array(LABEL_GAPS_PX)[:, None]
        spots = (anchor + (reach + gaps)[..., None] * ways).reshape(-1, 2)
        spots = np.clip(spots, self._low + half + EDGE_PX, self._high - half - EDGE_PX)
        hidden = [
            LABEL_COST_PX * self._box(spot, half).sum()
            + self._lined[self._cells(spot, half)].mean()
            for spot in spots
        ]
        spot = spots[np.argmin(hidden + (gaps - 5 * ways @ toward).ravel())]
        self.take(spot, half)
        return spot

    def _box(self, centre: Floats, half: Floats) -> np.ndarray:
        return self._taken[self._cells(centre, half)]

    def _cells(self, centre: Floats, half: Floats) -> tuple[slice, slice]:
        (x, y), (across, down) = centre.tolist(), half.tolist()
        return _cells_within(y, down), _cells_within(x, across)


def _cells_within(middle: float, half: float) -> slice:
    low, high = round((middle - half) / LABEL_CELL_PX), round((middle + half) / LABEL_CELL_PX)
    return slice(max(0, low), max(0, high))
