"""Axes that move and turn with a level, so that its forecast does not depend on where it stands."""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Floats, azimuth, compass
from .uprights import Uprights

SECTOR_RAD = 0.6  # where a quarter begins: off the axes and the diagonals, which symmetry favours


@dataclass(frozen=True, eq=False)
class Frame:
    """A level's own axes: the world's, turned by `angle` radians and moved to `origin`."""

    angle: float  # about Z
    origin: Floats  # (3,)

    @classmethod
    def of(cls, uprights: Uprights) -> "Frame":
        """Square to most wall area, midway between the outer walls.

        Small edits to the level change neither.
        """
        if not len(uprights.area):
            return cls(0.0, np.zeros(3))
        turn = azimuth(uprights.normal)
        degree = np.round(np.degrees(turn)).astype(int) % 90
        usual = degree == np.bincount(degree, np.minimum(uprights.area, 100.0)).argmax()
        angle = round(
            float(np.angle(np.sum(uprights.area[usual] * np.exp(4j * turn[usual])))) / 4, 4
        )
        origin = np.zeros(3)
        for axis in compass(4, angle)[:2]:
            across = np.abs(uprights.normal @ axis) > 0.7
            across |= not across.any()
            origin += axis * _middle(uprights.center[across] @ axis, uprights.area[across])
        # Of the four ways to lie square, the one with most wall toward +X, so that a quarter turn
        # of the level changes nothing either.
        heavy_side = np.average(uprights.center, axis=0, weights=uprights.area) - origin
        quarters = (azimuth(heavy_side[None].round(3))[0] - angle + SECTOR_RAD) // (np.pi / 2)
        return cls(angle + quarters % 4 * np.pi / 2, origin)

    @property
    def axes(self) -> Floats:
        """(3, 3) rows: the frame's x, y and z in world axes."""
        return np.vstack([compass(4, self.angle)[:2], UP])

    def local(self, points: Floats) -> Floats:
        """(..., 3) world points in this frame."""
        return (points - self.origin) @ self.axes.T


def _middle(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    total = np.cumsum(weights[order])
    return round(
        float(values[order[np.searchsorted(total, total[-1] * np.array([0.03, 0.97]))]].mean()), 3
    )
