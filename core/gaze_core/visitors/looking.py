"""Simulated visitors who see: they move through time, and fixate one thing after another.

Each fixation goes to a panel, a picture that hangs already, the way ahead or the clutter, by the
law in `vision/conspicuity.py`. Where visitors stop for works, a first fixation may lead them to
walk up to one. The shipped models learn from this, so their labels are model-labelled.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, azimuth, dot, elevation_deg, length, rightward, unit
from ..brief.visitors import VisitorSettings
from ..level.faces import LIFT_OFF_M, Faces
from ..level.rays import Rays
from ..level.survey import Survey
from ..progress import slices
from ..vision import conspicuity as eye_law
from .clutter import clutter_at, standing_room, viewing_distance
from .exposure import GRAZING_COS, SMALLEST_DEG
from .trajectories import Trajectories

WAY_AHEAD, CLUTTER = -1, -2  # what a fixation is on, if it is on no thing
FIXATION_S = 0.3  # the median on pictures is 267 ms (IntCDC), and a saccade takes the rest
MOST_IN_VIEW = 12  # things that compete at one pose; weaker ones have next to no share
# The points of a face that say how much of it is hidden: one in each quarter, across and up.
QUARTERS = np.array([[-3, -1, 1, 3], [1, -3, 3, -1]]) / 8
# The pull of the way ahead, in degrees of apparent size. Both are set from the total gaze of free
# and of busy drivers (nomcomm/vr_billboard_p).
TASK_PULL = {"free": 55.0, "busy": 700.0}
CLUTTER_PULL = 50.0  # of a view that is all edges; an empty highway has far less than a street
BUSY_STOPS = 0.3  # as often as free visitors: 21% of busy drivers look at a board, and 69% of free
RECOVERY_S = 600.0  # in which a thing becomes as interesting again as it was at first

# Walking up to a work. These follow summaries of BIRD (Worm, Marchal and Castagnos 2025).
STOP_ODDS = 2.3  # for a square metre at eye level, once it is fixated by a visitor who is fresh
STOP_LOG_S = (2.16, 1.06)  # mean and deviation of the logarithm of a stop's length
SIZE_POWER = 0.23  # larger works are chosen more often, and looked at longer, by this power of area
RIVALRY = 5.0  # of the pull of neighbours at the standpoint, against that of the work itself
CRAMPED_POWER = 2.0  # of the share of standing room: a guess
RETURNS = 0.11  # the share who stop a second time
HALF_TIRED_S = 700.0
SATED_BY_S, MEMORY_S = 120.0, 60.0  # so much recent looking halves the wish; and how fast it fades


def background_pull(settings: VisitorSettings, clutter: Floats) -> Floats:
    """The pull of all that is no panel or picture."""
    return (
        settings.usual.habits.task * TASK_PULL[settings.settled_attention] + CLUTTER_PULL * clutter
    )


def interest_s(settings: VisitorSettings, visit_s: float) -> float:
    """The gaze in which a thing's pull falls by e. A longer visit gives it time to recover."""
    return settings.usual.habits.interest_s * (1 + visit_s / RECOVERY_S)


@dataclass(frozen=True, eq=False)
class Fixations:
    """One row for each fixation or stop, in the order of time for each person."""

    person: Ints
    step: Ints  # of the trajectories
    target: Ints  # a panel's number, then a picture's; or WAY_AHEAD or CLUTTER
    seconds: Floats
    direction: Floats  # (k, 3) of the gaze
    stopped: Bools  # whether the person has walked up to the target, and stands before it
    face: Ints  # as `target`, but the back of a panel has a number of its own

    def dwell(self, people: int, panels: int) -> Floats:
        """(people, panels) seconds of gaze."""
        on_panel = (self.target >= 0) & (self.target < panels)
        cell = self.person[on_panel] * panels + self.target[on_panel]
        return np.bincount(cell, self.seconds[on_panel], people * panels).reshape(people, panels)


class Audience:
    """A level's visitors and a hang, ready to be looked at any number of times.

    `things` are the panels and the pictures, and `light` (n,) is the direct light on each.
    `sight` holds the panels too, so they hide each other. `owner` (n,) is the thing that each
    one counts for, which for the back of a panel is its front.
    """

    def __init__(
        self,
        things: Faces,
        light: Floats,
        trajectories: Trajectories,
        settings: VisitorSettings,
        survey: Survey,
        sight: Rays,
        owner: Ints | None = None,
    ) -> None:
        self._owner = np.arange(len(things)) if owner is None else owner
        self.things, self.trajectories, self._settings = things, trajectories, settings
        self._contrast = eye_law.contrast(light)
        poses = trajectories.poses
        views = [
            self._view(poses.eye[some], poses.heading[some], poses.zoom[some], sight)
            for some in slices(len(poses.eye), 2000)
        ]
        self._thing, self._pull, self._size, self._direction = map(
            np.concatenate, zip(*views, strict=True)
        )
        self._clutter = CLUTTER_PULL * clutter_at(poses.eye, survey.floor.angle, survey.sight)
        # Where someone stands before each thing, and how much they then want to stay.
        room = standing_room(things, settings.eye_m, survey.solid)
        back = room * viewing_distance(things.size.prod(axis=1))
        self.standpoint = things.center + things.normal * back[:, None]
        self.standpoint[:, 2] = things.floor_z + settings.eye_m
        self._appeal = self._appeal_of(sight) * room**CRAMPED_POWER

    def look(self, random: np.random.Generator, repeats: int = 1) -> Fixations:
        """Send `repeats` people along each trajectory. Person n takes trajectory n % their count."""
        visits, settings, habits = self.trajectories, self._settings, self._settings.usual.habits
        ends = np.cumsum(visits.seconds * habits.moving_share)
        last = np.tile(visits.visitor.searchsorted(np.arange(visits.count), "right") - 1, repeats)
        finish, people = ends[last], np.arange(len(last))
        lengths = np.tile(np.bincount(visits.visitor, visits.seconds), repeats)
        clock = finish - lengths * habits.moving_share + FIXATION_S * random.random(len(people))
        gaze = visits.heading[np.minimum(ends.searchsorted(clock), last)]
        target, looked = np.full(len(people), WAY_AHEAD), np.zeros((len(people), len(self.things)))
        stops = _Stops(self._appeal, self.things, settings, lengths, random)
        rows: list[tuple[Floats, ...]] = [
            (people[:0], people[:0], people[:0], clock[:0], gaze[:0], people[:0] > 0)
        ]
        while len(people := people[clock[people] < finish[people]]):
            step = ends.searchsorted(clock[people])
            target[people], gaze[people] = self._next(
                step, target[people], gaze[people], looked, people, random
            )
            seconds = np.full(len(people), FIXATION_S)
            rows.append((people, step, target[people], seconds, gaze[people], seconds < 0))
            on_thing = target[people] >= 0
            who, step = people[on_thing], step[on_thing]
            if habits.stops:
                first = looked[who, target[who]] == 0
                new = who[first]
                stay_s = stops.before(new, target[new], visits.elapsed[step[first]])
                stop = new, step[first], target[new], stay_s, gaze[new], stay_s > 0
                rows.append(tuple(column[stay_s > 0] for column in stop))
            looked[who, target[who]] += FIXATION_S
            clock += FIXATION_S
        person, step, face, seconds, gaze, stopped = map(np.concatenate, zip(*rows, strict=True))
        target = face.copy()
        target[face >= 0] = self._owner[face[face >= 0]]
        return Fixations(person, step, target, seconds, gaze, stopped, face)

    def _next(
        self,
        step: Ints,
        target: Ints,
        gaze: Floats,
        looked: Floats,
        people: Ints,
        random: np.random.Generator,
    ) -> tuple[Ints, Floats]:
        """Each person's next target, and the direction of their gaze."""
        visits, settings, rows = self.trajectories, self._settings, np.arange(len(step))
        pose = visits.poses.of_step[step]
        thing, direction, in_view = self._thing[pose], self._direction[pose], self._pull[pose]
        off_fovea = np.degrees(np.arccos(np.clip(dot(direction, gaze[:, None]), -1, 1)))
        pull = in_view * eye_law.kept_at(self._size[pose], off_fovea)
        pull *= np.exp(-looked[people[:, None], thing] / interest_s(settings, visits.visit_s))
        task = np.full(len(step), background_pull(settings, np.zeros(())))
        running = np.column_stack([pull, self._clutter[pose], task]).cumsum(axis=1)
        choice = (running < random.random(len(step))[:, None] * running[:, -1:]).sum(axis=1)

        # Nobody keeps looking at what they have passed.
        passed = dot(direction, visits.heading[step][:, None]) < 0
        held = (thing == target[:, None]) & (in_view > 0) & ~passed
        stays = held.any(axis=1) & (random.random(len(step)) < settings.usual.habits.lingering)
        choice = np.where(stays, held.argmax(axis=1), choice)
        column, elsewhere = np.minimum(choice, thing.shape[1] - 1), choice - thing.shape[1]
        scatter = np.radians(
            np.where(elsewhere == 0, settings.field_of_view / 4, eye_law.LEVEL_DEG / 2)
        )
        aside = random.normal(0, scatter[:, None], (len(step), 2))
        ahead = visits.heading[step]
        around = unit(ahead + rightward(ahead) * aside[:, :1] + UP * aside[:, 1:] / 2)
        return (
            np.where(elsewhere < 0, thing[rows, column], np.where(elsewhere, WAY_AHEAD, CLUTTER)),
            np.where(elsewhere[:, None] < 0, direction[rows, column], around),
        )

    def _view(
        self, eye: Floats, heading: Floats, zoom: Floats, sight: Rays
    ) -> tuple[Ints, Floats, Floats, Floats]:
        """(poses, MOST_IN_VIEW) the things that pull most: number, pull, degrees across, direction."""
        pull, size, direction = self._pulls(
            eye, heading, self._settings.usual.habits.looks_around, sight, zoom[:, None]
        )
        strongest = np.argsort(-pull, axis=1, kind="stable")[:, :MOST_IN_VIEW]
        rows = np.arange(len(eye))[:, None]
        return strongest, pull[rows, strongest], size[rows, strongest], direction[rows, strongest]

    def _pulls(
        self,
        eye: Floats,
        heading: Floats,
        looks_around: float,
        sight: Rays,
        zoom: Floats | float = 1.0,
    ) -> tuple[Floats, Floats, Floats]:
        """(poses, things) before the fovea has its say; 0 for what is hidden."""
        things = self.things
        to_thing = things.center - eye[:, None]
        direction = unit(to_thing)
        facing = -dot(direction, things.normal)
        size = eye_law.apparent_size(
            np.sqrt(things.size.prod(axis=1)), facing.clip(0), length(to_thing) / zoom + 1e-9
        )
        seen = (facing > GRAZING_COS) & (size > SMALLEST_DEG / 2)
        pose, thing = np.nonzero(seen)
        points = things.points(*QUARTERS) + LIFT_OFF_M * things.normal[:, None]
        unhidden = np.zeros(seen.shape)
        unhidden[seen] = sight.clear(points[thing], eye[pose, None]).mean(axis=1)
        turn = (np.degrees(azimuth(direction) - azimuth(heading)[:, None]) + 180) % 360 - 180
        heed = eye_law.heed(turn * zoom, self._settings.field_of_view, looks_around)
        rise = elevation_deg(direction) - elevation_deg(heading)[:, None]
        heed *= eye_law.heed_of_elevation(rise * zoom)
        return unhidden * size * heed * self._contrast, size, direction

    def _appeal_of(self, sight: Rays) -> Floats:
        """Of stopping before each thing: less if it is off eye level, or others catch the eye there."""
        things, area = self.things, self.things.size.prod(axis=1)
        pull, size, _ = self._pulls(self.standpoint, -things.normal, 0.0, sight)
        np.fill_diagonal(pull, 0)
        rivals = (pull * eye_law.kept_on_average(size)).sum(axis=1)
        rivals /= np.maximum(size.diagonal(), SMALLEST_DEG)
        rise = things.center[:, 2] - self.standpoint[:, 2]
        level = eye_law.heed_of_elevation(np.degrees(np.arctan(rise / viewing_distance(area))))
        return area**SIZE_POWER * level * self._contrast / (1 + RIVALRY * rivals)


class _Stops:
    """Who walks up to a work that has caught their eye, and for how long. They tire, and are sated."""

    def __init__(
        self,
        appeal: Floats,
        things: Faces,
        settings: VisitorSettings,
        visit_s: Floats,
        random: np.random.Generator,
    ) -> None:
        self._appeal, self._random = appeal, random
        self._size_gain = things.size.prod(axis=1) ** SIZE_POWER
        odds = STOP_ODDS * (BUSY_STOPS if settings.is_busy else 1.0)
        self._keenness = odds * random.lognormal(-0.1, 0.45, len(visit_s))
        self._left_s = visit_s * (1 - settings.usual.habits.moving_share)
        self._recent_s, self._last_s = np.zeros((2, len(visit_s)))

    def before(self, people: Ints, work: Ints, now_s: Floats) -> Floats:
        """Seconds that each of these people stands before their work; 0 for those who walk on."""
        random, count = self._random, len(people)
        recent_s = self._recent_s[people] * np.exp((self._last_s[people] - now_s) / MEMORY_S)
        energy = 1 / (1 + now_s / HALF_TIRED_S) / (1 + recent_s / SATED_BY_S)
        wish = self._keenness[people] * energy * self._appeal[work]
        first, second = random.lognormal(*STOP_LOG_S, (2, count)) * self._size_gain[work]
        seconds = (first + second * (random.random(count) < RETURNS)) * (
            random.random(count) < -np.expm1(-wish)
        )
        seconds = np.minimum(seconds, self._left_s[people])
        self._left_s[people] -= seconds
        self._recent_s[people], self._last_s[people] = recent_s + seconds, now_s
        return seconds
