"""Cast recorded gaze into the level, to find how long each visitor looked at each panel."""

from dataclasses import replace

import numpy as np

from ...arrays import dot, length
from ...errors import BadInput
from ...level.faces import Faces
from ...level.level import Level
from ...level.rays import Rays
from ...progress import Progress, Work, slices
from .dwell import Dwell
from .tracks import Tracks

FRAME_M = 0.03  # what is this near in front of a panel is its own wall, frame or glazing


def cast_gaze(sight: Rays, tracks: Tracks, panels: Faces) -> Work[Dwell]:
    """Each sample counts for the first panel whose face its ray meets with nothing opaque in between."""
    samples = np.flatnonzero(length(tracks.gaze) > 0.5)
    if not len(samples):
        raise BadInput(f"{tracks.name} has no gaze or rotation that is valid: record one.")
    if np.median(abs(tracks.gaze[samples, 2])) > 0.9:
        raise BadInput(
            f"The gaze in {tracks.name} points at the floor or the sky: record the camera's rotation."
        )
    faces, _ = Rays.solid_and_sight(Level.from_triangles(panels.triangles))
    panel = np.full(len(tracks.eye), -1)
    for part in slices(len(samples), 100_000):
        yield Progress("Casting gaze", part.start / len(samples))
        rays = samples[part]
        hits = faces.first(tracks.eye[rays], tracks.gaze[rays])
        met = hits.triangle // 2
        front = (met >= 0) & (dot(tracks.gaze[rays], panels.normal[met]) < 0)
        rays, met = rays[front], met[front]
        spot = (
            tracks.eye[rays]
            + tracks.gaze[rays] * hits.distance[front, None]
            + FRAME_M * panels.normal[met]
        )
        panel[rays] = np.where(sight.clear(tracks.eye[rays], spot), met, -1)
    seen = panel >= 0
    if not seen.any():
        raise BadInput(
            f"No gaze in {tracks.name} meets a panel: check the axes and the choice of panels."
        )
    shape = (int(tracks.visit[-1]) + 1, len(panels.center))
    dwell = Dwell.of_looks(tracks.visit[seen], panel[seen], tracks.seconds[seen], shape)
    lost = 1 - len(samples) / len(panel)
    warning = f"{lost:.0%} of the samples in {tracks.name} have no gaze, and count for no panel."
    return replace(dwell, warnings=(warning,) if lost > 0.2 else ())
