"""How each panel sits on its wall, measured by rays. A report keeps this, so that `check` can tell what changed."""

from collections.abc import Sequence

import numpy as np

from ..arrays import UP, Floats, Ints, ragged, rightward, unit
from ..level.level import Rectangle
from ..level.rays import Rays
from ..level.survey import Survey
from ..outcome import Mounting, Panel
from .boxes import points_at
from .sites import faces_at

WALL_GAP_M = 0.15  # the farthest that a wall may lie behind a panel's face
CLEARANCE_M = 0.4
VIEW_M = 2.0  # most visitors look from nearer than this
FOOTHOLD_M = 0.05  # a wider gap under a post or over a rod shows
BACKING_M = 0.35  # the most between the points at which the wall behind a large panel is tried
ACROSS, UPWARD = (
    15,
    7,
)  # rays over a face; more across, since what stands in the way is mostly upright


def mountings(panels: Sequence[Panel | Rectangle], survey: Survey) -> tuple[Mounting, ...]:
    """How each of these panels sits in the level."""
    solid, sight = survey.solid, survey.sight
    if not panels:
        return ()
    points, normals = face_points(panels)
    backed = solid.first(points, -normals, WALL_GAP_M).triangle >= 0
    clear = solid.clear(points, points + normals * CLEARANCE_M)
    view = np.quantile(
        np.minimum(sight.first(points, normals, VIEW_M).distance, VIEW_M),
        0.1,
        axis=1,
        method="lower",
    )
    rows = np.column_stack([backed.mean(axis=1), clear.mean(axis=1), view]).round(3)
    return tuple(
        Mounting(backed, clear, view_m, _footholds(panel, solid))
        for (backed, clear, view_m), panel in zip(rows.tolist(), panels, strict=True)
    )


def _footholds(panel: Panel | Rectangle, solid: Rays) -> int:
    if not (isinstance(panel, Panel) and panel.supports):
        return 0
    low, high = np.array([(each.low, each.high) for each in panel.supports]).transpose(1, 0, 2)
    face = faces_at(np.array([panel.center]), np.array([panel.normal]), (panel.width, panel.height))
    middle = points_at(face, *(low + high).T / 2)[0]
    reach = (high - low)[:, 2:] / 2 + FOOTHOLD_M
    return sum(int(solid.blocked(middle, way * reach).sum()) for way in (-UP, UP))


def face_points(panels: Sequence[Panel | Rectangle]) -> tuple[Floats, Floats]:
    """(n, k, 3) points just in front of each face, and (n, 1, 3) unit normals."""
    normals = unit(np.array([panel.normal for panel in panels], float))[:, None]
    right = rightward(normals)
    across = right * np.array([panel.width for panel in panels])[:, None, None]
    upward = np.cross(normals, right) * np.array([panel.height for panel in panels])[:, None, None]
    u, v = (
        axis.reshape(-1, 1)
        for axis in np.meshgrid(*(np.linspace(-0.48, 0.48, n) for n in (ACROSS, UPWARD)))
    )
    return np.array([panel.center for panel in panels])[
        :, None
    ] + normals * 0.002 + across * u + upward * v, normals


def backing_grid(size: Floats) -> tuple[Ints, Floats, Floats]:
    """Points all over faces of (n, 2) sizes: each one's face, and metres right and up on it."""
    gaps = 6 * np.ceil(size / (6 * BACKING_M)).astype(int)
    face, rank = ragged((gaps + 1).prod(axis=1))
    up, across = np.divmod(rank, gaps[face, 0] + 1)
    offsets = 0.96 * size[face] * (np.column_stack([across, up]) / gaps[face] - 0.5)
    return face, offsets[:, 0], offsets[:, 1]
