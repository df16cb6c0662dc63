"""One simulated visit through the visitor's eyes: where they are, where they face, what they fixate.

What is fixated and for how long is the simulation's. This adds only what it takes to show that: a
point for each fixation, a head that turns, and the few steps up to a work.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy  # loads `ndimage` on first use, which most runs never make

from .arrays import Bools, Floats, Ints, azimuth, length, unit
from .errors import BadInput
from .level.faces import LIFT_OFF_M, Faces
from .level.pictures import DEEPEST_M
from .level.rays import Rays
from .mounts.rectangles import sites_of
from .progress import Progress, Work
from .result import Result, as_rectangles
from .vision.viewpoint import Viewpoint
from .visitors.looking import CLUTTER, WAY_AHEAD, Fixations
from .visitors.trajectories import LONGEST_STRIDE_M, Trajectories

STAGE = "Simulating the visit"
CAVEAT = "Simulated gaze (model-labelled)"
ELSEWHERE = {WAY_AHEAD: "The way ahead", CLUTTER: "Surroundings"}
SKY_M = 200.0  # how far off a fixation lies that meets nothing
WALK_UP_S, WALK_UP_SHARE = 1.5, 0.3  # of a stop, at most, to reach the work; as much to go back
# How far the eyes turn before the head must, as shares of the view's width and height. They keep
# the fixation well inside the picture.
EYE_TURN = np.array([0.33, 0.25])
HEAD_ROUNDS, HEAD_RETURN = 30, 0.15  # of smoothing; and each round's pull back to straight ahead
_SPOTS = np.array(np.meshgrid(*[np.linspace(-0.45, 0.45, 9)] * 2)).reshape(2, -1)  # on a face


@dataclass(frozen=True, eq=False)
class Replay:
    """Arrays have one row for each of `fixations`, in the order of time."""

    result: Result  # the hang, whose forecaster has this visitor's route alone
    visitor: int  # from 1
    fixations: Fixations
    things: tuple[str, ...]  # names by target: the panels, then the level's own pictures
    eye: Floats  # (k, 3) in the middle of each fixation
    point: Floats  # (k, 3) what is fixated
    head: Floats  # (k, 2) yaw, unwrapped, and pitch in radians
    view_deg: Floats  # (k,) the camera's horizontal field of view, which a broadcast's zoom changes
    sight: Rays

    @cached_property
    def start_s(self) -> Floats:
        """When each fixation begins."""
        return np.cumsum(self.fixations.seconds) - self.fixations.seconds

    @property
    def middle_s(self) -> Floats:
        """When each fixation is half over."""
        return self.start_s + self.fixations.seconds / 2

    @property
    def seconds(self) -> float:
        """The length of the visit."""
        return float(self.fixations.seconds.sum())

    @cached_property
    def totals(self) -> dict[int, float]:
        """Seconds by target, in the order in which they were first looked at."""
        target, seconds = self.fixations.target, self.fixations.seconds
        return {
            each: float(seconds[target == each].sum()) for each in dict.fromkeys(target.tolist())
        }

    def name(self, target: int) -> str:
        """What a target is called."""
        return ELSEWHERE.get(target) or self.things[target]

    def kind(self, target: int) -> str:
        """One of "panel", "picture", "way ahead" and "surroundings"."""
        if target < 0:
            return "way ahead" if target == WAY_AHEAD else "surroundings"
        return "panel" if target < len(self.result.panels) else "picture"

    def fixation_at(self, time_s: float) -> int:
        """The row of the fixation that is under way."""
        return max(int(self.start_s.searchsorted(time_s, "right")) - 1, 0)

    def view_at(self, time_s: float) -> Viewpoint:
        """The game's camera at the visitor's eye. It cuts where it would pass through a wall."""
        times, eyes, cuts, heads = self._motion
        time_s = min(max(time_s, times[0]), times[-1])
        key = min(int(times.searchsorted(time_s, "right")), len(times) - 1) - 1
        share = (time_s - times[key]) / (times[key + 1] - times[key])
        eye = eyes[key] + (eyes[key + 1] - eyes[key]) * (round(share) if cuts[key] else share)
        yaw, pitch = heads[key] + (heads[key + 1] - heads[key]) * share**2 * (3 - 2 * share)
        ahead = np.array([np.cos(yaw), np.sin(yaw), np.tan(pitch)])
        view_deg = float(self.view_deg[self.fixation_at(time_s)])
        return Viewpoint.facing("Visitor", eye, ahead, view_deg, self.result.brief.camera.aspect)

    def highlights(self, count: int, from_s: float = 0.0, to_s: float = np.inf) -> Ints:
        """At most `count` fixations of this stretch, in order.

        Up to half are of the things that are looked at longest. The rest are spread evenly.
        """
        seconds, target = self.fixations.seconds, self.fixations.target
        rows = np.flatnonzero((self.start_s + seconds > from_s) & (self.start_s < to_s))
        if not len(rows):
            raise BadInput(
                f"This visit lasts {self.seconds:.1f} s: start the replay before its end."
            )
        on_things = rows[target[rows] >= 0]
        longest = np.argsort(-np.bincount(target[on_things], seconds[on_things]), kind="stable")
        chosen = []
        for thing in longest[np.isin(longest, target[on_things])][: (count + 1) // 2]:
            own = on_things[target[on_things] == thing]
            own = own[seconds[own] == seconds[own].max()]
            chosen.append(own[length(self.point[own] - self.eye[own]).argmin()])
        rest = np.setdiff1d(rows, chosen)
        spread = np.linspace(0, len(rest), 2 * min(count - len(chosen), len(rest)) + 1)[1::2]
        return np.union1d(chosen, rest[spread.astype(int)]).astype(int)

    @cached_property
    def _motion(self) -> tuple[Floats, Floats, Bools, Floats]:
        """Key times, the eye at each, whether the view cuts to the next, and the head at each."""
        seconds, stopped = self.fixations.seconds, self.fixations.stopped
        rest_s = (seconds / 2 - np.minimum(WALK_UP_S, WALK_UP_SHARE * seconds))[stopped]
        stops, last = np.flatnonzero(stopped), len(seconds) - 1
        rows = np.concatenate([[0], np.arange(len(seconds)), stops, stops, [last]])
        middle = self.middle_s
        times = np.concatenate(
            [[0], middle, middle[stops] - rest_s, middle[stops] + rest_s, [self.seconds]]
        )
        times, first = np.unique(times, return_index=True)
        eyes = self.eye[rows[first]]
        cuts = ~self.sight.clear(eyes[:-1], eyes[1:])
        return times, eyes, cuts, self.head[rows[first]]


def replay_of(result: Result, visitor: int) -> Work[Replay]:
    """Send one of the result's visitors, counted from 1, past its panels."""
    everyone = result.forecaster.trajectories
    if not 1 <= visitor <= everyone.count:
        raise BadInput(f"There is no visitor {visitor}: choose one from 1 to {everyone.count}.")
    if not result.panels:
        raise BadInput("There are no panels to look at: place or score some first.")
    yield Progress(STAGE)
    route = _route_of(everyone, visitor - 1)
    forecaster, survey = replace(result.forecaster, trajectories=route), result.survey
    panels = sites_of(survey, as_rectangles(result))
    audience, sight = forecaster.audience(panels), forecaster.among(panels).sight
    yield Progress(STAGE, 0.3)
    fixations = audience.look(np.random.default_rng([result.brief.seed, visitor]))
    if not len(fixations.step):
        raise BadInput(f"Visitor {visitor} leaves before a first fixation: choose another.")
    yield Progress(STAGE, 0.8)
    eye = _along(route, fixations, result.brief.visitors.usual.habits.moving_share)
    eye[fixations.stopped] = audience.standpoint[fixations.face[fixations.stopped]]
    point, hidden = _points(fixations, eye, audience.things, sight)
    # A glimpse past an edge may be had only from the very pose that the simulation took.
    glimpsed = hidden & ~fixations.stopped
    eye[glimpsed] = route.poses.eye[route.poses.of_step[fixations.step[glimpsed]]]
    point, _ = _points(fixations, eye, audience.things, sight)
    camera, steps = result.brief.game_camera, route.take(fixations.step)
    view_deg = np.where(steps.lens > 0, steps.lens, camera.field_of_view)
    screen = np.tan(np.radians(view_deg) / 2)[:, None] / (1, camera.aspect)
    head = _head(point - eye, steps.heading, fixations.stopped, screen)
    pictures = (survey.level.part_names[part] or "A picture" for part in survey.pictures.part)
    things = (*(panel.title or panel.id for panel in result.panels), *pictures)
    alone = replace(result, forecaster=forecaster, candidates=None)
    return Replay(alone, visitor, fixations, things, eye, point, head, view_deg, sight)


def _route_of(visits: Trajectories, visitor: int) -> Trajectories:
    own = np.flatnonzero(visits.visitor == visitor)
    return replace(visits.take(own), visitor=np.zeros_like(own))


def _along(route: Trajectories, fixations: Fixations, moving_share: float) -> Floats:
    """(k, 3) the eye within each fixation's step, so that it moves on evenly."""
    step, spans = fixations.step, route.seconds * moving_share
    ends, moving = np.cumsum(spans), fixations.seconds * ~fixations.stopped
    clock = np.clip(np.cumsum(moving) - moving / 2, (ends - spans)[step], ends[step])
    share = (clock - ends[step]) / np.maximum(spans[step], 1e-9) + 0.5  # from the step's middle
    neighbour = np.clip(step + np.sign(share).astype(int), 0, len(spans) - 1)
    stride = route.eye[neighbour] - route.eye[step]
    walked = length(stride) < LONGEST_STRIDE_M
    return route.eye[step] + stride * (np.abs(share) * walked)[:, None]


def _points(fixations: Fixations, eye: Floats, things: Faces, sight: Rays) -> tuple[Floats, Bools]:
    """(k, 3) on a thing, its most central spot in sight; elsewhere, what the gaze meets.

    Also whether each is on a thing of which no spot is in sight.
    """
    reach = np.clip(sight.first(eye, fixations.direction).distance, 0.1, SKY_M)
    point = eye + fixations.direction * reach[:, None]
    rows, unseen = np.flatnonzero(fixations.target >= 0), np.zeros(len(eye), bool)
    if len(rows):
        faces = things.take(fixations.face[rows])
        spots = faces.points(*_SPOTS)
        normal = faces.normal[:, None]
        hidden = ~sight.clear(spots + LIFT_OFF_M * normal, eye[rows, None])
        # A sign's rectangle may take in its hangers, and the air between them.
        hollow = ~sight.blocked(spots + LIFT_OFF_M * normal, -DEEPEST_M * normal)
        flaws = 2 * hidden + hollow + np.hypot(*_SPOTS)
        point[rows] = spots[np.arange(len(rows)), flaws.argmin(axis=1)]
        unseen[rows] = hidden.all(axis=1)
    return point, unseen


def _head(gaze: Floats, heading: Floats, stopped: Bools, screen: Floats) -> Floats:
    """(k, 2) the calmest turning that keeps each fixation in view, and faces a work at a stop.

    `screen` is (k, 2): half the width and height of each view, a metre from the eye.
    """
    yaw = np.unwrap(azimuth(gaze))
    eyes = np.column_stack([yaw, np.arcsin(unit(gaze)[:, 2].clip(-0.999, 0.999))])
    turn = (azimuth(heading) - yaw + np.pi) % (2 * np.pi) - np.pi
    ahead = np.column_stack([yaw + turn, np.arcsin(heading[:, 2].clip(-0.999, 0.999))])
    slack = EYE_TURN * 2 * np.arctan(screen) * ~stopped[:, None]
    head = ahead
    for _ in range(HEAD_ROUNDS):
        calmer = scipy.ndimage.gaussian_filter1d(
            head + HEAD_RETURN * (ahead - head), 1.5, axis=0, mode="nearest"
        )
        head = np.clip(calmer, eyes - slack, eyes + slack)
    return head
