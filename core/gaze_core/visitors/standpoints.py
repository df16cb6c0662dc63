"""Where a panel shows well from: a place to stand before it, or a pose on a visitor's route."""

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, dot, length, rightward, unit
from ..brief.visitors import Camera, VisitorSettings
from ..level.faces import LIFT_OFF_M, TWO_SIDED_DEPTH_M, Faces
from ..level.rays import Rays
from ..level.survey import Survey
from ..outcome import Shot
from .trajectories import Trajectories

RUNNING_M_S = 2.0  # where people break into a run
EYE_LEVEL_M = 2.1  # the highest lower edge that is still looked at from a few steps away
MOST_STEPS = 20_000  # that are tried: about one to a metre of a square kilometre's streets
MOST_TRIED = 96  # of those, by rays
SCREEN_SHARE = 0.035  # twice what an impression needs: easily read, with its surroundings in view
IN_FRAME = 0.92  # of the way from the middle of the screen to its edge
# Flaws of a view, where seeing a panel at e times or 1/e of that share costs 1.
EDGE_FLAW, CUT_OFF_FLAW, HIDDEN_FLAW = 0.8, 8.0, 16.0
TURNED_FLAW = 2.0  # for leaving the visitor's heading, and again for each radian to the panel
TURN_SHORT = 0.6  # of half the view's height: a turn stops short, to keep the way in the picture
# What is nearer than half way to the panel is foreground: stairs, a column, a door post. Farther
# than this, the floor itself comes into the picture.
FOREGROUND_M = 2.5
FOREGROUND_FLAW = 8.0  # if it fills the picture. An eighth is as bad as standing 40% nearer

_TURNS = np.radians([20, -20, 0, 40, -40, 60, -60])
_SHARES = np.array([1.0, 0.8, 0.6, 0.45, 0.3])
# Close enough together to meet a pole.
_SAMPLES = np.stack([np.linspace(-0.55, 0.55, 16), np.resize([-0.5, 0.5, 0], 16)], axis=1)
# Across and up a picture, a metre from the eye. It is wide, as a preview may turn along the wall.
_PICTURE = np.stack([np.linspace(-1.1, 1.1, 36), np.resize([-0.35, 0.4, 0], 36)], axis=1)


def is_walked_up_to(faces: Faces, survey: Survey, visitors: VisitorSettings) -> Bools:
    """Whether each face is at the eye level of people who walk through rooms."""
    walking = not survey.outdoors and visitors.usual.habits.speed < RUNNING_M_S
    return walking & (faces.center[:, 2] - faces.size[:, 1] / 2 - faces.floor_z < EYE_LEVEL_M)


class RouteViews:
    """Finds the step of the visitors' routes from which a face shows best."""

    def __init__(self, visits: Trajectories, camera: Camera, sight: Rays) -> None:
        some = np.arange(0, len(visits.eye), len(visits.eye) // MOST_STEPS + 1)
        self._eye, self._heading = visits.eye[some], visits.heading[some]
        lens = visits.lens[some]
        self._view_deg = np.where(lens > 0, lens, camera.field_of_view)
        # Half the width and height of each view, a metre from the eye.
        self._screen = np.tan(np.radians(self._view_deg) / 2)[:, None] / (1, camera.aspect)
        self._aspect, self._sight = camera.aspect, sight

    def best(self, face: Faces, two_sided: bool) -> tuple[Floats, Shot]:
        """The eye and the shot for one face.

        The heading is the visitor's own. Only if no step has a fair view is it turned to the face.
        """
        to_face = face.center - self._eye
        distance = length(to_face) + 1e-9
        facing = -(to_face @ face.normal[0]) / distance
        facing = (np.abs(facing) if two_sided else facing).clip(1e-6)
        share = face.size.prod() * facing / distance**2 / (4 * self._screen.prod(axis=1))
        flaws = np.abs(np.log(share / SCREEN_SHARE)) - np.log(facing)
        ahead = (dot(to_face, self._heading) / distance).clip(-1, 1)
        off_centre = (1 / ahead.clip(1e-3) ** 2 - 1) / self._screen[
            :, 0
        ] ** 2  # 1 at the side of the screen
        own_flaws = flaws + EDGE_FLAW * off_centre
        turned_flaws = flaws + TURNED_FLAW * (1 + np.arccos(ahead))
        place = np.rint(to_face / face.size.max()).astype(np.int64) @ (1, 1 << 20, 1 << 40)
        own, turned = _shortlist(own_flaws, place), _shortlist(turned_flaws, place)
        steps = np.append(own, turned)
        short = TURN_SHORT * self._screen[turned, 1:] * self._heading[turned]
        forward = np.vstack([self._heading[own], unit(unit(to_face[turned]) + short)])
        flaws = np.append(own_flaws[own], turned_flaws[turned]) + self._faults(face, steps, forward)
        chosen = flaws.round(4).argmin()
        heading, view_deg = tuple(forward[chosen].tolist()), float(self._view_deg[steps[chosen]])
        return self._eye[steps[chosen]], Shot(heading, view_deg, self._aspect)

    def _faults(self, face: Faces, steps: Ints, forward: Floats) -> Floats:
        """What it costs each view that parts of the face are hidden or out of the picture."""
        eyes = self._eye[steps, None]
        spans = face.points(*_SAMPLES.T) - eyes
        from_behind = spans @ face.normal[0] > 0
        lift = np.where(from_behind, -TWO_SIDED_DEPTH_M - LIFT_OFF_M, LIFT_OFF_M)
        hidden = self._sight.blocked(eyes, spans + lift[..., None] * face.normal)
        right = rightward(forward)
        on_screen = np.abs(spans @ np.stack([right, np.cross(forward, right)], axis=2))
        edges = self._screen[steps, None] * dot(spans, forward[:, None])[..., None]
        cut_off = (on_screen > IN_FRAME * edges).any(axis=(1, 2))
        return HIDDEN_FLAW * hidden.mean(axis=1) + CUT_OFF_FLAW * cut_off


def _shortlist(flaws: Floats, place: Ints) -> Ints:
    """The best step of each of the best places, so that one obstacle cannot hide all of them."""
    flaws = flaws.round(4)
    count = min(MOST_STEPS // 4, len(flaws))
    good = np.flatnonzero(~(flaws > np.partition(flaws, count - 1)[count - 1 : count]))
    steps = good[np.argsort(flaws[good], kind="stable")[:count]]
    first = np.unique(place[steps], return_index=True)[1]
    return steps[np.sort(first)[:MOST_TRIED]]


def standpoints(faces: Faces, survey: Survey, eye_height: float) -> Floats:
    """(n, 3) eyes over the floor, a few metres back and a little to one side.

    They have the whole panel in sight, and little in the foreground.
    """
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
    to_eye = eyes - faces.center[:, None]
    distance = length(to_eye) + 1e-9
    slant = np.arccos(np.clip((to_eye * faces.normal[:, None]).sum(axis=2) / distance, -1, 1))
    flaws = 2 * np.abs(np.log(distance / wanted[:, None])) + np.abs(slant - _TURNS[0])
    # A steeper slant than the wanted one narrows the panel, as distance does.
    flaws -= 2 * np.log(np.cos(slant).clip(1e-3, np.cos(_TURNS[0])))
    # What rays find only adds to a flaw, so they are cast until the best eye has had them.
    rows, tested = np.arange(len(eyes)), np.zeros(flaws.shape, bool)
    while not tested[rows, (best := flaws.round(4).argmin(axis=1))].all():
        row = rows[~tested[rows, best]]
        eye = eyes[row, best[row]]
        hidden = ~survey.sight.clear(eye[:, None], samples[row])
        foreground = _foreground(eye, faces.center[row] - eye, survey.solid)
        flaws[row, best[row]] += 2 * hidden.sum(axis=1) + FOREGROUND_FLAW * foreground
        tested[row, best[row]] = True
    return eyes[rows, best]


def _foreground(eyes: Floats, to_face: Floats, solid: Rays) -> Floats:
    """The share of each eye's picture that near things fill, glass included."""
    forward = unit(to_face * (1, 1, 0))[:, None]
    rays = unit(forward + rightward(forward) * _PICTURE[:, :1] + UP * _PICTURE[:, 1:])
    reach = np.minimum(length(to_face) / 2, FOREGROUND_M)[:, None, None]
    return solid.blocked(eyes[:, None], rays * reach).mean(axis=1)
