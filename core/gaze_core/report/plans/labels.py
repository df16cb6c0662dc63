"""Find room on a sheet for one label after another."""

import numpy as np

from ...arrays import Floats
from .frame import FOOTER, HEADER, Frame

CELL = 4  # pixels
TURNS = np.exp(1j * np.radians([0, 35, -35, 70, -70]))


class LabelRoom:
    def __init__(self, frame: Frame) -> None:
        self._taken = np.zeros((frame.height // CELL + 1, frame.width // CELL + 1), bool)
        self._low, self._high = (
            np.array([0, HEADER]),
            np.array([frame.width, frame.height - FOOTER]),
        )

    def take(self, centre: Floats, half: Floats) -> None:
        self._box(centre, half)[:] = True

    def find(self, anchor: Floats, toward: Floats, distance: float, half: Floats) -> Floats:
        """The middle of a free box, `half` its size, near `distance` from `anchor`; if there is none, right there."""
        steps = (
            (distance + 1.5 * half[1] * np.arange(5))[:, None] * TURNS * complex(*toward)
        ).ravel()
        spots = np.clip(
            anchor + np.column_stack([steps.real, steps.imag]), self._low + half, self._high - half
        )
        spot = next((spot for spot in spots if not self._box(spot, half).any()), spots[0])
        self.take(spot, half)
        return spot

    def _box(self, centre: Floats, half: Floats) -> np.ndarray:
        (x, y), (across, down) = centre.tolist(), half.tolist()
        left, right, top, bottom = (
            max(0, round(edge / CELL)) for edge in (x - across, x + across, y - down, y + down)
        )
        return self._taken[top:bottom, left:right]
