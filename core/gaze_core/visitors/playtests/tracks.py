"""Recorded tracks as eyes in the level, and as the visits that stand in for generated routes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, length, ragged, unit
from ...brief.tracks import TrackSettings
from ...brief.visitors import VisitorSettings
from ...level.survey import Survey
from ...progress import Progress, Work, slices
from ..trajectories import STEP_M, Trajectories
from .logs import log_files
from .track_floor import GOOD_SHARE, fitting_frame, footing, is_flight, positions
from .track_reading import Recording, read_recording

LOWEST_EYES_M = 1.1  # seated; lower positions are feet, or the middle of a character's capsule
TELEPORT_M_S, TELEPORT_PACES = 15.0, 3.0  # a jump is faster than this, and than so many usual paces
STEP_S = 2.0  # of someone who stands and looks about
MOST_STEPS = 150_000  # longer logs take coarser steps, so that later stages cost no more


@dataclass(frozen=True, eq=False)
class Tracks:
    """Samples in order, visit after visit."""

    name: str
    visit: Ints  # (n,) numbered from 0
    eye: Floats  # (n, 3)
    gaze: Floats  # (n, 3) unit vectors; zero where unknown
    seconds: Floats  # (n,) until the next sample
    continues: Bools  # (n,) whether the visitor went straight on to the next sample
    on_floor: Bools  # (n,)
    flown: Bools  # (n,) part of a flight, which needs no floor

    @property
    def floor_share(self) -> float:
        return float(self.on_floor.mean())

    @property
    def floor_note(self) -> str:
        if self.flown.any():
            return f"{self.flown.mean():.0%} of {self.name} is taken for a camera in the air."
        advice = (
            "" if self.floor_share >= GOOD_SHARE else ": check the axes, the unit and the level"
        )
        return f"{self.floor_share:.0%} of {self.name} lands on the floor{advice}."


def read_tracks(survey: Survey, settings: TrackSettings, eye_height: float) -> Work[Tracks]:
    """All the files that the settings name. The visitors of different files are different people."""
    parts, visits = [], 0
    for path in log_files(settings.file):
        recording = yield from read_recording(path, settings)
        eye, gaze, on_floor, flown = yield from _eyes(survey, recording, settings, eye_height)
        yield Progress("Finding the tracks' floor", 1.0)
        parts.append(
            (recording.visit + visits, eye, gaze, *_steps(recording, eye), on_floor, flown)
        )
        visits += int(recording.visit[-1]) + 1
    return Tracks(
        Path(settings.file).name, *(np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    )


def recorded_visits(
    survey: Survey, settings: TrackSettings, visitors: VisitorSettings
) -> Work[tuple[Trajectories, tuple[str, ...]]]:
    """The recorded visits, without what lies off the floor, and a note on how much that is."""
    tracks = yield from read_tracks(survey, settings, visitors.eye_m)
    return _resampled(tracks), (tracks.floor_note,)


def _eyes(
    survey: Survey, recording: Recording, settings: TrackSettings, eye_height: float
) -> Work[tuple[Floats, Floats, Bools, Bools]]:
    frame = fitting_frame(survey, recording, settings)
    eye = positions(survey.floor, frame, recording.position)
    floor_z, on_floor = np.empty(len(eye)), np.empty(len(eye), bool)
    for part in slices(len(eye), 20_000):
        yield Progress("Finding the tracks' floor", part.start / len(eye))
        floor_z[part], on_floor[part] = footing(survey.floor, eye[part])
    flown = np.full(len(eye), recording.position.shape[1] == 3 and is_flight(survey, eye))
    height = eye_height if flown[0] else float(np.median((eye[:, 2] - floor_z)[on_floor]))
    if recording.position.shape[1] == 2:
        eye[:, 2] = floor_z + eye_height
    elif settings.positions == "feet" or (settings.positions == "auto" and height < LOWEST_EYES_M):
        eye += UP * (eye_height - height)
    if recording.gaze is None:
        return eye, np.zeros_like(eye), on_floor, flown
    gaze = frame.vectors(recording.gaze)
    known = length(gaze) > 0  # trackers write zeros or nothing when they lose the eyes
    return (
        eye,
        np.where(known[:, None], unit(gaze - eye if recording.gaze_is_point else gaze), 0.0),
        on_floor,
        flown,
    )


def _steps(recording: Recording, eye: Floats) -> tuple[Floats, Bools]:
    """Each sample's seconds, and whether it leads on. The last one before a gap lasts as long as a usual one."""
    steps = np.diff(recording.time_s, append=np.inf)
    steps[:-1][np.diff(recording.visit) != 0] = np.inf
    usual, slow = np.quantile(steps[np.isfinite(steps) & (steps > 0)], (0.5, 0.9), method="lower")
    unbroken = steps <= max(1.0, 10 * slow)
    metres = length(np.diff(eye, axis=0, append=eye[-1:]))
    timed = unbroken & (steps > 0)
    fastest = max(TELEPORT_M_S, TELEPORT_PACES * np.median(metres[timed] / steps[timed]))
    walked = metres <= fastest * steps + STEP_M
    return np.where(unbroken, steps, usual), unbroken & walked


def _resampled(tracks: Tracks) -> Trajectories:
    """Steps that are even in distance while a visitor walks, and in time while they stand."""
    stride = np.diff(tracks.eye, axis=0, append=tracks.eye[-1:]) * tracks.continues[:, None]
    kept = np.flatnonzero((tracks.on_floor | tracks.flown) & (tracks.seconds > 0))
    worth = np.maximum(length(stride[kept]) / STEP_M, tracks.seconds[kept] / STEP_S)
    worth *= min(1.0, MOST_STEPS / worth.sum())
    ends, clock = (np.append(0, np.cumsum(part)) for part in (worth, tracks.seconds[kept]))
    _, first = np.unique(tracks.visit[kept], return_index=True)
    totals = np.add.reduceat(worth, first)
    counts = np.ceil(totals).astype(int)
    visitor, rank = ragged(counts)
    start, middle, end = (
        ends[first[visitor]] + (rank + np.array([[0], [0.5], [1]])) * (totals / counts)[visitor]
    )
    within = np.searchsorted(ends, middle) - 1
    sample = kept[within]
    eye = tracks.eye[sample] + stride[sample] * ((middle - ends[within]) / worth[within])[:, None]
    heading = _headings(visitor, eye, tracks.gaze[sample])
    return Trajectories(
        visitor, eye, heading, np.interp(end, ends, clock) - np.interp(start, ends, clock)
    )


def _headings(visitor: Ints, eye: Floats, gaze: Floats) -> Floats:
    """The gaze where it is known, else the way of travel, else the last heading."""
    travel = (
        np.diff(eye, axis=0, append=eye[-1:])
        * (1, 1, 0)
        * (np.diff(visitor, append=-1) == 0)[:, None]
    )
    heading = np.where(length(gaze)[:, None] > 0, gaze, travel)
    known = np.flatnonzero(length(heading) > 0.05)
    if not len(known):
        return np.tile([1.0, 0.0, 0.0], (len(eye), 1))
    return unit(
        heading[known[np.maximum(np.searchsorted(known, np.arange(len(eye)), "right") - 1, 0)]]
    )
