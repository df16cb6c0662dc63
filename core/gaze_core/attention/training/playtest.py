"""Join a level's panels with the log of a playtest in it."""

from collections.abc import Sequence
from dataclasses import replace

from ...brief.brief import Brief
from ...brief.tracks import TrackSettings
from ...level.level import Rectangle
from ...mounts.rectangles import sites_of
from ...progress import Work
from ...visitors.playtests.dwell import read_dwell
from ...visitors.playtests.logs import is_track
from ...visitors.playtests.track_gaze import cast_gaze
from ...visitors.playtests.tracks import read_tracks
from ..forecaster import Forecaster
from .data import Playtest


def starting_brief(brief: Brief) -> Brief:
    """The brief to study a playtest's level with: the shipped model, and generated routes.

    People walk to what they look at, so their own routes would leak the answer into the features. So would a model
    that has been trained on the same log before.
    """
    return replace(
        brief, tracks=replace(brief.tracks, file=""), visitors=replace(brief.visitors, model="")
    )


def read_playtest(
    name: str, forecaster: Forecaster, panels: Sequence[Rectangle], settings: TrackSettings
) -> Work[Playtest]:
    """`forecaster` is that of the `starting_brief`. The settings name a dwell table or gaze tracks."""
    sites = sites_of(forecaster.survey, panels)
    notes: tuple[str, ...] = ()
    if is_track(settings):
        tracks = yield from read_tracks(forecaster.survey, settings, forecaster.eye_height)
        dwell, notes = (
            (yield from cast_gaze(forecaster.survey.sight, tracks, sites)),
            (tracks.floor_note,),
        )
    else:
        dwell = yield from read_dwell(settings, [panel.name for panel in panels])
    forecast = yield from forecaster.among(sites).forecast(sites)
    return Playtest(name, forecast, forecaster.survey.network.room[sites.node], dwell, notes)
