"""Where a visitor would stand to take in a panel and its surroundings."""

import numpy as np

from ..arrays import UP, Floats, length, rightward
from ..level.faces import LIFT_OFF_M, Faces
from ..level.survey import Survey

_TURNS = np.radians([20, -20, 0, 40, -40, 60, -60])
_SHARES = np.array([1.0, 0.8, 0.6, 0.45, 0.3])
# Close enough together to meet a pole.
_SAMPLES = np.stack([np.linspace(-0.55, 0.55, 16), np.resize([-0.5, 0.5, 0], 16)], axis=1)


def standpoints(faces: Faces, survey: Survey, eye_height: float) -> Floats:
    """(n, 3) eyes over the floor, a few metres back and a little to one side, with the whole panel in sight."""
    wanted = 2.6 + 1.1 * faces.size.max(axis=1, initial=0)
    right = rightward(faces.normal)
    turn, share = (grid.ravel() for grid in np.meshgrid(_TURNS, _SHARES))
    outward = faces.normal[:, None] * np.cos(turn)[:, None] + right[:, None] * np.sin(turn)[:, None]
    feet = faces.center[:, None] + outward * (wanted[:, None] * share)[..., None]
    feet[..., 2] = faces.floor_z[:, None]
    eyes = survey.floor.points[survey.floor.nearest(feet)[0]] + UP * eye_height

    offsets = _SAMPLES * faces.size[:, None]
    samples = (
        (faces.center + LIFT_OFF_M * faces.normal)[:, None]
        + right[:, None] * offsets[..., :1]
        + UP * offsets[..., 1:]
    )
    hidden = ~survey.sight.clear(eyes[:, :, None], samples[:, None])
    to_eye = eyes - faces.center[:, None]
    distance = length(to_eye) + 1e-9
    slant = np.arccos(np.clip((to_eye * faces.normal[:, None]).sum(axis=2) / distance, -1, 1))
    flaws = (
        2 * hidden.sum(axis=2)
        + 2 * np.abs(np.log(distance / wanted[:, None]))
        + np.abs(slant - _TURNS[0])
    )
    return eyes[np.arange(len(eyes)), flaws.round(4).argmin(axis=1)]
