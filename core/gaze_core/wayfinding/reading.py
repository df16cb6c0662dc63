"""Whether visitors find a sign with their eyes and read it, and which way it then sends them.

The eye's law is that of the other visitors (`vision/conspicuity.py`), and someone who seeks a
sign is guided toward what looks like one, as in visual search.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from ..arrays import UP, Bools, Floats, Ints, dot, elevation_deg, length, ragged, unit
from ..brief.visitors import VisitorSettings
from ..level.faces import LIFT_OFF_M, Faces
from ..level.graphs import pairs_within, point_tree
from ..progress import slices
from ..signage import ARROWS, LEGIBLE_FROM, SignLine, letter_height
from ..vision import conspicuity as eye_law
from ..visitors.clutter import clutter_at
from ..visitors.looking import FIXATION_S, background_pull
from .arrows import FACED_COS, arrow_directions
from .decisions import MOST_OPTIONS, Decisions
from .errands import stands_for

Lines = Sequence[SignLine]

SIGN_REACH_M = 8.0  # a sign speaks of the decisions within this walk
STEP_M = 1.0  # between two poses of an approach
# People halt where they must choose, and look all round; for longer where they begin.
PAUSE_S, FIRST_PAUSE_S, PAUSE_HEED = 2.0, 5.0, 0.5
# The share of fixations on a sign in which it is read. It is set so that a small exit sign
# straight ahead is read by 38%, as in Galea's trials; 97% of those followed it (Xie et al. 2012).
READ_SHARE, FOLLOWED = 0.203, 0.97
AD_LIKENESS = 0.5  # to a sign: it has the shape and the place of one, but not the colours
READABLE_COS = 0.25  # letters cannot be made out from over 75 degrees to the side
EYESIGHT_POWER = 8  # people differ, so the share who can read falls off over a fifth of the limit
RIVALS_WITHIN_M = 30.0
ARROW_DEG, NO_SUCH_WAY_DEG = 20.0, 65.0  # the doubt in an arrow's aim; beyond this it means no way
# For a way that takes stairs which the sign does not show; and for one that lacks those it shows.
UNSHOWN_STAIRS, WRONG_STAIRS = 0.3, 0.03
GOAL_SIDE_M, RECOGNISED_DEG = (
    2.0,
    4.0,
)  # a goal shows as a doorway does, and is known from this size
CLIMBS = {"": 0, "up": 1, "down": -1}
_ACROSS = np.array([-0.4, 0.0, 0.4])  # of a sign's width: the name and either arrow must show


class Approaches:
    """The poses on the way to each decision, and all but signs that draws the eye there."""

    def __init__(self, decisions: Decisions, settings: VisitorSettings) -> None:
        self.decisions, self._settings = decisions, settings
        lookout, survey = decisions.lookout, decisions.lookout.survey
        poses = [np.zeros((0, 7))] + [self._poses(number) for number in range(len(decisions))]
        self.counts = np.array([len(each) for each in poses[1:]], int)
        self.first = np.cumsum(self.counts) - self.counts
        self.eye, self.heading, seconds = np.split(np.concatenate(poses), [3, 6], axis=1)
        self.eye = self.eye + UP * lookout.eye_m
        self.fixations = seconds[:, 0] / FIXATION_S
        clutter = clutter_at(self.eye, survey.floor.angle, survey.sight)
        # Finding the way is their task, so they are busy with another only if the brief says so.
        attention = "busy" if settings.attention == "busy" else "free"
        self.background = background_pull(replace(settings, attention=attention), clutter)

    def pull(self, pose: Ints, center: Floats, side: Floats, facing: Floats) -> Floats:
        """Of one thing from each pose, before any guidance. `side` is the root of its area."""
        offset = center - self.eye[pose]
        size = eye_law.apparent_size(side, facing.clip(0), length(offset) + 1e-9)
        turn = np.degrees(np.arccos(dot(unit(offset * (1, 1, 0)), self.heading[pose]).clip(-1, 1)))
        heed = eye_law.heed(turn, self._settings.field_of_view, 0.0)
        heed = np.where(self.heading[pose].any(axis=1), heed, PAUSE_HEED)
        heed *= eye_law.heed_of_elevation(elevation_deg(unit(offset)))
        return size * heed * eye_law.kept_on_average(size)

    def rivalry(self, rivals: Faces) -> csr_matrix:
        """(poses, rivals) the pull of ads and paintings."""
        lookout, shape = self.decisions.lookout, (len(self.eye), len(rivals))
        if not all(shape):
            return csr_matrix(shape)
        reach = RIVALS_WITHIN_M * lookout.scale
        pose, rival = pairs_within(self.eye, point_tree(rivals.center), reach)
        center, normal = rivals.center[rival], rivals.normal[rival]
        facing = dot(unit(self.eye[pose] - center), normal)
        pull = self.pull(pose, center, np.sqrt(rivals.size[rival].prod(axis=1)), facing)
        pull *= lookout.survey.sight.clear(center + LIFT_OFF_M * normal, self.eye[pose])
        return csr_matrix((pull * eye_law.guidance(AD_LIKENESS), (pose, rival)), shape)

    @cached_property
    def goal_advice(self) -> Floats:
        """(decisions, options) the hazard of seeing the goal itself, which needs no reading."""
        lookout, decision = self.decisions.lookout, ragged(self.counts)[0]
        goals = lookout.points[[each.goal for each in self.decisions.each]].reshape(-1, 3)
        goal, pose = goals[decision] + UP * lookout.eye_m, np.arange(len(decision))
        side, facing = np.full(len(pose), GOAL_SIDE_M * lookout.scale), np.ones(len(pose))
        size = eye_law.apparent_size(side, facing, length(goal - self.eye) + 1e-9)
        pull = self.pull(pose, goal, side, facing) * eye_law.guidance(1.0)
        found = pull / (pull + self.background) * _within(RECOGNISED_DEG, size)
        found *= lookout.survey.sight.clear(self.eye, goal)
        advice = np.zeros((len(self.decisions), MOST_OPTIONS))
        advice[:, 0] = np.bincount(decision, found * self.fixations, len(advice))
        return advice

    def near(self, faces: Faces, reach_m: float = SIGN_REACH_M) -> tuple[Ints, Ints, Floats]:
        """Each face with each decision that it could speak of, and the metres between them."""
        decisions, lookout = self.decisions, self.decisions.lookout
        if not (len(faces) and len(decisions)):
            return np.zeros(0, int), np.zeros(0, int), np.zeros(0)
        reach, points = reach_m * lookout.scale, lookout.points[decisions.node]
        feet = np.column_stack([faces.center[:, :2], faces.floor_z])
        face, decision = pairs_within(feet, point_tree(points), reach)
        # One beyond a wall is not near. Walks on the grid are longer than straight lines.
        on_foot, limit = np.zeros(len(face), bool), 1.25 * reach
        for node in np.unique(decisions.node[decision]):
            walk = dijkstra(lookout.survey.network.lengths, indices=node, limit=limit)
            own = decisions.node[decision] == node
            on_foot[own] = np.isfinite(walk[faces.node[face[own]]])
        order = np.lexsort((decision, face))
        face, decision = face[order[on_foot[order]]], decision[order[on_foot[order]]]
        metres = length(feet[face] - points[decision])
        # Of two junctions that follow each other, people take a sign to mean the nearer.
        meant = np.ones(len(face), bool)
        for one, other in decisions.successive:
            rows = np.flatnonzero(decision == one)
            rows = rows[np.isin(face[rows], face[decision == other])]
            meant[rows] &= metres[rows] <= length(feet[face[rows]] - points[other])
        return face[meant], decision[meant], metres[meant]

    def _poses(self, number: int) -> Floats:
        """(k, 7) feet, heading and seconds. The last is the pause, which has no heading."""
        decision, lookout = self.decisions.each[number], self.decisions.lookout
        metres, points = lookout.metres(decision.approach), lookout.points[decision.approach]
        step = STEP_M * lookout.scale
        at = metres[-1] - np.arange(step / 2, metres[-1], step)

        def feet(along: Floats) -> Floats:
            return np.column_stack([np.interp(along, metres, axis) for axis in points.T])

        heading = unit((feet(at + 2 * step) - feet(at - 2 * step)) * (1, 1, 0))
        walking = np.column_stack(
            [feet(at), heading, np.full(len(at), step / self.decisions.speed)]
        )
        pause_s = PAUSE_S if decision.heading.any() else FIRST_PAUSE_S
        return np.vstack([walking, (*lookout.points[decision.node], 0, 0, 0, pause_s)])


@dataclass(frozen=True, eq=False)
class Glimpses:
    """One row for each pose from which the level lets a sign be read."""

    pair: Ints  # into the readings
    pose: Ints
    pull: Floats
    legible: Floats  # the share who could make it out
    hidden_by: Ints  # (k, 3) the panel before each of three points of it, or -1


@dataclass(frozen=True, eq=False)
class Readings:
    """One row for each sign and each decision about a destination that it names, sign by sign."""

    approaches: Approaches
    sign: Ints
    decision: Ints
    sends: Floats  # (pairs, options) where its readers go; less than all if its arrow means no way
    glimpses: Glimpses

    def read(self, rivalry: Floats, gone: Bools | None = None, readiness: float = 1.0) -> Floats:
        """(pairs,) the share who read it, given each pose's `rivalry`, if some panels are `gone`."""
        seen, pose = self.glimpses, self.glimpses.pose
        hidden = seen.hidden_by >= 0
        if gone is not None:
            hidden &= ~np.append(gone, False)[seen.hidden_by]
        share = seen.pull / (seen.pull + self.approaches.background[pose] + rivalry[pose])
        reads = share * seen.legible * self.approaches.fixations[pose] * ~hidden.any(axis=1)
        return -np.expm1(-readiness * READ_SHARE * np.bincount(seen.pair, reads, len(self.sign)))

    def advice(self, read: Floats) -> Floats:
        """(pairs, options) the hazard of being sent each way, if these shares read."""
        return -np.log1p(-FOLLOWED * read)[:, None] * self.sends

    def summed(self, advice: Floats) -> Floats:
        """(decisions, options) the advice of all pairs, and of the goal itself."""
        total = self.approaches.goal_advice.copy()
        np.add.at(total, self.decision, advice)
        return total


def readings_of(
    approaches: Approaches, signs: Faces, lines: Sequence[Lines], panels: Faces
) -> Readings:
    """`lines` is what each sign says. `panels` may hide them."""
    decisions = approaches.decisions
    sign, decision, _ = approaches.near(signs)
    said = {
        each: [_line_for(each, errand.name) for errand in decisions.errands]
        for each in set(map(tuple, lines))
    }
    line = [
        said[tuple(lines[row])][errand]
        for row, errand in zip(sign, decisions.errand[decision], strict=True)
    ]
    speaks = np.array([each is not None for each in line], bool)
    sign, decision = sign[speaks], decision[speaks]
    sends = _sends(decisions, decision, signs.normal[sign], [each for each in line if each])
    letters = np.array(
        [
            letter_height(width, height, [each.to for each in own])
            for (width, height), own in zip(signs.size.tolist(), lines, strict=True)
        ]
    )
    return Readings(
        approaches,
        sign,
        decision,
        sends,
        _glimpses(approaches, signs, letters, sign, decision, panels),
    )


def _line_for(lines: Lines, destination: str) -> SignLine | None:
    """The line that names it most fully: `Exit North` before `Exit`."""
    naming = [line for line in lines if stands_for(line.to, destination)]
    return max(naming, key=lambda line: len(line.to), default=None)


def _sends(decisions: Decisions, decision: Ints, normal: Floats, lines: Lines) -> Floats:
    arrows, rows = (
        np.array([ARROWS.index(line.points) for line in lines], int),
        np.arange(len(lines)),
    )
    arrow = arrow_directions(normal)[rows, arrows]
    # To someone who walks past a sign, an arrow up means "keep going", and not "into this wall".
    heading = np.array([each.heading for each in decisions.each]).reshape(-1, 3)[decision]
    passing = heading.any(axis=1) & (np.abs(dot(heading, normal)) < FACED_COS) & (arrows % 2 == 0)
    arrow[passing] = arrow_directions(-heading)[rows, arrows][passing]
    direction = decisions.table("direction", np.zeros(3))[decision]
    off = np.degrees(np.arccos(dot(direction, arrow[:, None]).clip(-1, 1)))
    off[~direction.any(axis=2)] = 180.0
    shown = np.array([CLIMBS[line.climbs] for line in lines], int)[:, None]
    stairs = np.where(shown == 0, UNSHOWN_STAIRS, WRONG_STAIRS)
    match = np.exp(-((off / ARROW_DEG) ** 2) / 2)
    match *= np.where(decisions.table("climb")[decision] == shown, 1.0, stairs)
    meant = _within(off.min(axis=1, keepdims=True), NO_SUCH_WAY_DEG)
    return meant * match / match.sum(axis=1, keepdims=True)


def _glimpses(
    approaches: Approaches, signs: Faces, letters: Floats, sign: Ints, decision: Ints, panels: Faces
) -> Glimpses:
    pair, rank = ragged(approaches.counts[decision])
    pose, face = approaches.first[decision][pair] + rank, sign[pair]
    to_eye = approaches.eye[pose] - signs.center[face]
    facing = dot(unit(to_eye), signs.normal[face])
    ahead = facing > READABLE_COS
    pair, pose, face, facing = pair[ahead], pose[ahead], face[ahead], facing[ahead]
    legible = _within(length(to_eye[ahead]), LEGIBLE_FROM * letters[face] * np.sqrt(facing))
    side = np.sqrt(signs.size.prod(axis=1))[face]
    pull = approaches.pull(pose, signs.center[face], side, facing) * eye_law.guidance(1.0)

    sight = approaches.decisions.lookout.survey.sight
    points = signs.points(_ACROSS, 0 * _ACROSS) + LIFT_OFF_M * signs.normal[:, None]
    shows, hidden_by = np.zeros(len(pose), bool), np.full((len(pose), len(_ACROSS)), -1)
    with_panels = sight.plus(panels.triangles)
    for rows in slices(len(pose), 100_000):
        start, eye = points[face[rows]], approaches.eye[pose[rows], None]
        shows[rows] = sight.clear(start, eye).all(axis=1)
        if len(panels):  # where the level lets it show, what a ray meets is a panel
            hidden_by[rows] = with_panels.first(start, eye - start, 1.0).triangle // 2
    return Glimpses(pair[shows], pose[shows], pull[shows], legible[shows], hidden_by[shows])


def _within(value: Floats | float, limit: Floats | float) -> Floats:
    """Near 1 below the limit, a half at it, and near 0 above."""
    return 1 / (1 + (np.asarray(value) / (limit + 1e-9)) ** EYESIGHT_POWER)
