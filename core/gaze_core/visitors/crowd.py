"""A level's visitors, generated or recorded, in the forms that forecasts need."""

from dataclasses import dataclass, replace

from ..brief.tracks import TrackSettings
from ..brief.visitors import VisitorSettings
from ..level.survey import Survey
from ..progress import Work
from .exposure import Traffic
from .movers.movers import generate_visits
from .route_error import route_error
from .sampling import Sampling
from .trajectories import Trajectories


@dataclass(frozen=True, eq=False)
class Crowd:
    """`warnings` are about the recordings."""

    trajectories: Trajectories
    traffic: Traffic
    sampling: Sampling
    warnings: tuple[str, ...]


def gather(survey: Survey, settings: VisitorSettings, tracks: TrackSettings) -> Work[Crowd]:
    """The recorded visitors if there are any, or else generated ones."""
    warnings: tuple[str, ...] = ()
    if tracks.file:
        from .playtests.tracks import recorded_visits  # slow to load, and most runs have none

        trajectories, warnings = yield from recorded_visits(survey, tracks, settings)
    else:
        # Not the brief's seed: that gives another hang, and must not change a hang's forecast.
        trajectories = yield from generate_visits(survey, settings, seed=0)
    # Cameras, curves and roads leave nothing to chance.
    drawn = bool(tracks.file) or not (
        survey.level.cameras or survey.level.routes or settings.usual.mover == "drive"
    )
    floor_m2 = float(survey.network.area.sum())
    sampling = Sampling.of(trajectories, settings.usual.habits, floor_m2, drawn)
    sampling = replace(sampling, routes=route_error(survey.level, settings, bool(tracks.file)))
    return Crowd(
        trajectories, Traffic.of(trajectories, survey, settings), sampling, tuple(warnings)
    )
