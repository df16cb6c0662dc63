"""Simulated visitors look at a hang: they notice panels, choose among them, stop or glance, and tire.

This is what the shipped models learn from, so their labels are model-labelled. Museum constants follow summaries of
BIRD (Worm, Marchal and Castagnos 2025); transit constants follow the billboard figures named in docs/forecasts.md.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import UP, Floats, Ints, dot, length, unit
from ..brief.visitors import VisitorSettings
from ..level.faces import Faces
from ..level.rays import Rays
from .exposure import GRAZING_COS, STOREYS_APART
from .habits import heed as heed_at
from .habits import off_eye_level, prominence
from .habits import sight as sight_of
from .trajectories import Trajectories

SIZE_POWER = (
    0.26  # larger works are both chosen more often and looked at for longer, by this power of area
)
FALL_PER_M = 1.4  # of the wish to look, away from eye level
LIGHT_GAIN = 0.25
HALF_TIRED_S = 3600.0
MEMORY_S = 60.0  # of recent looking
WAITING_GLANCE_S = 25.0  # someone who stays in view this long glances once more


@dataclass(frozen=True, eq=False)
class Looks:
    visitor: Ints
    panel: Ints
    step: Ints  # at which the visitor noticed the panel
    seconds: Floats

    def mean_gaze(self, panels: int, visitors: int) -> Floats:
        return np.bincount(self.panel, self.seconds, panels) / visitors


def viewing_distance(area: Floats) -> Floats:
    """The median distance at which museum visitors stop before a work."""
    return 0.94 + 0.58 * np.sqrt(area)


class Audience:
    """Visits and a hang, ready to be looked at any number of times."""

    def __init__(
        self,
        faces: Faces,
        light: Floats,
        visits: Trajectories,
        settings: VisitorSettings,
        sight: Rays,
    ) -> None:
        self.visits, self.taste, area = visits, settings.usual.habits, faces.size.prod(axis=1)
        first, pose = visits.poses
        heed, weight = _in_view(faces, visits.eye[first], visits.heading[first], settings, sight)
        rate = (heed * weight * settings.usual.habits.notice_rate * np.sqrt(area[:, None])).astype(
            np.float32
        )
        self.starts = np.searchsorted(visits.visitor, np.arange(visits.count))
        self.dose = np.cumsum(rate[:, pose] * visits.seconds, axis=1)
        self.in_view_s = np.add.reduceat(
            heed.astype(np.float32)[:, pose] * visits.seconds, self.starts, axis=1
        ).T
        self.size_gain = area**SIZE_POWER
        off = off_eye_level(faces.center[:, 2] - faces.floor_z, settings.eye_height)
        self.appeal = self.size_gain * np.exp(-FALL_PER_M * off) * (1 + LIGHT_GAIN * light)
        self.rivals = _rivals(faces, settings, sight)

    def look(self, random: np.random.Generator) -> Looks:
        visits, taste, everyone = self.visits, self.taste, np.arange(self.visits.count)
        noticed_at = self._notice(random)
        keenness = random.lognormal(-0.1, 0.45, visits.count)
        recent, last_s, spent = np.zeros((3, visits.count))
        budget, found = np.bincount(visits.visitor, visits.seconds), []
        for panel in np.argsort(
            noticed_at, axis=1, kind="stable"
        ).T:  # each visitor's first panel, then their second
            step = noticed_at[everyone, panel]
            noticed, now_s = (
                step < len(visits.seconds),
                visits.elapsed[np.minimum(step, len(visits.seconds) - 1)],
            )
            recent *= np.exp(-np.maximum(now_s - last_s, 0) / MEMORY_S)
            energy = 1 / (1 + now_s / HALF_TIRED_S) / (1 + recent / taste.sated_by_s)
            wish = taste.odds * keenness * energy * self.appeal[panel] / (1 + self.rivals[panel])
            chosen, in_view_s = (
                noticed & (random.random(visits.count) < -np.expm1(-1.3 * wish)),
                self.in_view_s[everyone, panel],
            )
            again = taste.returns + (0 if taste.stops else in_view_s / WAITING_GLANCE_S)
            times = chosen * (1 + random.poisson(again, visits.count))
            left = budget - spent if taste.stops else np.minimum(budget - spent, in_view_s)
            for turn in range(times.max(initial=0)):
                seconds = np.minimum(
                    random.lognormal(*taste.look_log_s, visits.count) * self.size_gain[panel], left
                )
                seconds *= times > turn
                left, spent, recent = left - seconds, spent + seconds, recent + seconds
                found.append(np.stack([everyone, panel, step, seconds])[:, seconds > 0])
            last_s = now_s
        *numbers, seconds = np.concatenate([np.zeros((4, 0)), *found], axis=1)
        visitor, panel, step = (row.astype(int) for row in numbers)
        return Looks(visitor, panel, step, seconds)

    def _notice(self, random: np.random.Generator) -> Ints:
        """(visitors, panels) the step at which each visitor has seen enough of each panel; past the last if never."""
        steps = len(self.visits.seconds)
        before = np.where(self.starts > 0, self.dose[:, self.starts - 1], 0)
        needed = before + random.exponential(size=before.shape)
        step = np.stack(
            [np.searchsorted(dose, need) for dose, need in zip(self.dose, needed, strict=True)],
            axis=1,
        )
        return np.where(step < np.append(self.starts[1:], steps)[:, None], step, steps)


def _in_view(
    faces: Faces, eye: Floats, heading: Floats, settings: VisitorSettings, sight: Rays
) -> tuple[Floats, Floats]:
    """(panels, poses) how readily each panel is noticed from each pose, and its prominence there."""
    habits, to_eye = settings.usual.habits, eye - faces.center[:, None]
    distance = length(to_eye)
    facing = dot(to_eye, faces.normal[:, None]) / distance
    seen = (facing > GRAZING_COS) & (
        length(to_eye * STOREYS_APART) < sight_of(faces.size.prod(axis=1), habits.sight_m)[:, None]
    )
    seen[seen] = ~sight.blocked(
        (faces.center + 0.02 * faces.normal)[np.nonzero(seen)[0]], to_eye[seen]
    )
    return seen * heed_at(-dot(to_eye, heading) / distance, settings), prominence(facing, distance)


def _rivals(faces: Faces, settings: VisitorSettings, sight: Rays) -> Floats:
    """How much else catches the eye of someone who faces each panel, beside the panel itself."""
    area = faces.size.prod(axis=1)
    distance = viewing_distance(area)
    eye = faces.center + faces.normal * distance[:, None]
    eye += UP * (faces.floor_z + settings.eye_height - eye[:, 2])[:, None]
    to_other = faces.center + 0.02 * faces.normal - eye[:, None]
    facing = -dot(unit(to_other), faces.normal).clip(max=0)
    in_front = (0.6 - 0.4 * dot(unit(to_other), faces.normal[:, None])).clip(0)
    share = (
        facing
        * in_front
        * (distance[:, None] / np.maximum(length(to_other), distance[:, None])) ** 2
    )
    share *= ~sight.blocked(eye[:, None], to_other)
    np.fill_diagonal(share, 0)
    return share.sum(axis=1)
