"""The few lines of sight that matter to a face, and whether another face stands in them."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, dot, length, rightward
from ..level.faces import LIFT_OFF_M, Faces, face_targets
from ..level.graphs import pairs_within, point_tree
from ..level.rays import Rays
from ..progress import slices
from .flow import Flow

LINES = 32
SIDES_AWAY, LEAST_REACH_M = 15.0, 8.0  # farther than 15 sides, a face looks under 4 degrees across
NEAREST_SIDES = 2.0  # from nearer than this, a face draws the eye no more
CELLS_IN_REACH = 6
AHEAD_COS, GLANCE = 0.4, 0.03  # what lies wider than 66 degrees of the heading gets only a glance
HIDDEN_FROM = 0.08  # of a face's open lines: two may graze the edge of another panel
FACES_AT_ONCE = 2000
# A whole view is sought from the eyes nearest to points so many sides away, and so far off the normal.
TRIED_SIDES, TRIED_RAD, TRIED_EYES = (2.0, 5.0, 10.0), (0.0, -0.6, 0.6, -1.1, 1.1), 3
LEAST_FACING = 0.25  # the cosine of the most slanting view that counts
CORNERS = 0.35 * np.array([(0, -1, 1, -1, 1), (0, -1, -1, 1, 1)])  # across and up, with the middle


@dataclass(frozen=True, eq=False)
class Views:
    """For each face, lines to visitors who are drawn by how strongly it pulls at their eyes."""

    start: Floats  # (n, LINES, 3) on the face
    eye: Floats  # (n, LINES, 3)
    clear: Bools  # (n, LINES) of the level
    pull: Floats  # (n,) along the clear lines; it only compares faces

    @classmethod
    def empty(cls, faces: int) -> "Views":
        """Of faces that nobody sees."""
        start, eye = np.zeros((2, faces, LINES, 3))
        return cls(start, eye, np.zeros((faces, LINES), bool), np.zeros(faces))

    @classmethod
    def of(cls, faces: Faces, flow: Flow) -> "Views":
        """Each row depends on its own face alone."""
        views = cls.empty(len(faces))
        views.fill(faces, np.arange(len(faces)), flow)
        return views

    def fill(self, faces: Faces, rows: Ints, flow: Flow) -> None:
        """Work out some of the rows."""
        cell_m = 2 ** np.floor(np.log2(reach_of(faces.size[rows]) / CELLS_IN_REACH))
        for each in np.unique(cell_m).tolist():
            alike = rows[cell_m == each]
            for own in (alike[batch] for batch in slices(len(alike), FACES_AT_ONCE)):
                some = faces.take(own)
                start = some.points(*face_targets(LINES).T) + LIFT_OFF_M * some.normal[:, None]
                eye, pull = _drawn(some, flow, each)
                clear = flow.survey.sight.clear(start, eye) & (pull[:, None] > 0)
                self.start[own], self.eye[own], self.clear[own] = start, eye, clear
                self.pull[own] = pull * clear.mean(axis=1)

    def hidden_by(self, rows: Ints, screens: Faces, share: float = HIDDEN_FROM) -> Bools:
        """Whether the face of each row is hidden by its screen, or all by the only one."""
        center, axes = screens.center[:, None], (screens.normal, rightward(screens.normal))
        axes = np.stack([*axes, np.broadcast_to(UP, screens.normal.shape)], axis=2)
        start, eye = (self.start[rows] - center) @ axes, (self.eye[rows] - center) @ axes
        # Where a line meets the screen's plane, times a factor that saves dividing.
        out, back = np.abs(start[..., 0]), np.abs(eye[..., 0])
        crosses = self.clear[rows] & (start[..., 0] * eye[..., 0] < 0)
        for axis, half in enumerate(screens.size.T[:, :, None] / 2, 1):
            crosses &= np.abs(start[..., axis] * back + eye[..., axis] * out) < half * (out + back)
        return crosses.sum(axis=1) > share * self.clear[rows].sum(axis=1)


def reach_of(size: Floats) -> Floats:
    """How far the lines of faces of these (n, 2) sizes go."""
    return np.maximum(SIDES_AWAY * np.sqrt(size.prod(axis=1)), LEAST_REACH_M)


def may_hide(screens: Faces, faces: Faces) -> Bools:
    """Whether each screen stands before its face, and within its reach. Either may be only one."""
    apart = screens.center - faces.center
    before = dot(apart, faces.normal) > -screens.size[:, 0] / 2
    return before & (length(apart) < reach_of(faces.size))


def is_seen_whole(faces: Faces, eyes: Floats, sight: Rays) -> Bools:
    """Whether nothing hides a part of each face, from at least one of the (n, 3) eyes."""
    tree, seen = point_tree(eyes), np.zeros(len(faces), bool)
    for sides, turn in product(TRIED_SIDES, TRIED_RAD):
        some = faces.take(rows := np.flatnonzero(~seen))
        way = np.cos(turn) * some.normal + np.sin(turn) * rightward(some.normal)
        wish = some.center + way * sides * np.sqrt(some.size.prod(axis=1))[:, None]
        eye = eyes[tree.query(wish, [*range(1, min(TRIED_EYES, len(eyes)) + 1)])[1]]
        to_eye = eye - some.center[:, None]
        face, tried = np.nonzero(dot(to_eye, some.normal[:, None]) > LEAST_FACING * length(to_eye))
        start = some.points(*CORNERS) + LIFT_OFF_M * some.normal[:, None]
        seen[rows[face[sight.clear(start[face], eye[face, tried, None]).all(axis=1)]]] = True
    return seen


def _drawn(faces: Faces, flow: Flow, cell_m: float) -> tuple[Floats, Floats]:
    """(n, LINES, 3) eyes at even steps through each face's pull, and the whole of that."""
    streams, reach = flow.streams(cell_m), reach_of(faces.size)
    # This ball holds all that is within reach and less than 60 degrees off the normal.
    ball = faces.center + faces.normal * reach[:, None] / 2
    face, stream = pairs_within(ball, streams.tree, 0.87 * reach.max())
    to_eye = streams.eye[stream] - faces.center[face]
    distance, out = length(to_eye) + 1e-9, dot(to_eye, faces.normal[face])
    kept = np.flatnonzero((out > 0) & (distance < reach[face]))
    kept = kept[length(streams.eye[stream[kept]] - ball[face[kept]]) < 0.87 * reach[face[kept]]]
    kept = kept[np.argsort(face[kept] * len(streams.eye) + stream[kept])]
    face, stream, to_eye, distance, out = (
        column[kept] for column in (face, stream, to_eye, distance, out)
    )
    if not len(face):
        return np.zeros((len(faces), LINES, 3)), np.zeros(len(faces))
    ahead = -dot(to_eye, streams.heading[stream]) / distance
    side = np.sqrt(faces.size.prod(axis=1))[face]
    pull = streams.seconds[stream] * np.clip((ahead - AHEAD_COS) / (1 - AHEAD_COS), GLANCE, 1)
    pull *= np.sqrt(out / distance) * side / np.maximum(distance, NEAREST_SIDES * side)
    whole = np.bincount(face, pull, len(faces))
    marks = (np.cumsum(whole) - whole)[:, None] + whole[:, None] * (np.arange(LINES) + 0.5) / LINES
    return streams.eye[stream[np.cumsum(pull).searchsorted(marks).clip(0, len(face) - 1)]], whole
