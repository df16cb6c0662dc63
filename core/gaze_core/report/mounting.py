"""How each panel sits on its wall, measured by rays. A report keeps this, so that `check` can tell what changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, rightward, unit
from ..outcome import Panel

if TYPE_CHECKING:
    from ..level.rays import Rays

WALL_GAP_M = 0.15  # the farthest that a wall may lie behind a panel's face
CLEARANCE_M = 0.4
VIEW_M = 2.0  # most visitors look from nearer than this
ACROSS, UPWARD = 15, 7  # rays over a face; more across, since what stands in the way is mostly upright


@dataclass(frozen=True)
class Mounting:
    backed: float = 1.0  # share of the face with wall just behind it
    clear: float = 1.0  # share of the face with nothing just in front of it, and not sunk into anything
    view_m: float = 0.0  # how far straight ahead nine tenths of the face can be seen from


def mountings(panels: Sequence[Panel], solid: "Rays", sight: "Rays") -> tuple[Mounting, ...]:
    if not panels:
        return ()
    points, normals = face_points(panels)
    backed = solid.first(points, -normals, WALL_GAP_M).triangle >= 0
    clear = solid.clear(points, points + normals * CLEARANCE_M)
    view = np.quantile(np.minimum(sight.first(points, normals, VIEW_M).distance, VIEW_M), 0.1, axis=1, method="lower")
    rows = np.column_stack([backed.mean(axis=1), clear.mean(axis=1), view]).round(3)
    return tuple(Mounting(*row) for row in rows.tolist())


def face_points(panels: Sequence[Panel]) -> tuple[Floats, Floats]:
    """(n, k, 3) points just in front of each face, and (n, 1, 3) unit normals."""
    normals = unit(np.array([panel.normal for panel in panels], float))[:, None]
    right = rightward(normals)
    across = right * np.array([panel.width for panel in panels])[:, None, None]
    upward = np.cross(normals, right) * np.array([panel.height for panel in panels])[:, None, None]
    u, v = (axis.reshape(-1, 1) for axis in np.meshgrid(*(np.linspace(-0.48, 0.48, n) for n in (ACROSS, UPWARD))))
    return np.array([panel.center for panel in panels])[:, None] + normals * 0.002 + across * u + upward * v, normals
