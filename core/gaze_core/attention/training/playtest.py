"""Join a level's panels with the log of a playtest in it."""

from collections.abc import Sequence
from dataclasses import replace

from ...brief.brief import Brief
from ...level.level import Rectangle
from ...progress import Work
from ...study import Study
from ...visitors.playtests.dwell import read_dwell
from ...visitors.playtests.logs import is_track
from ...visitors.playtests.track_gaze import cast_gaze
from ...visitors.playtests.tracks import read_tracks
from .data import Playtest


def starting_brief(brief: Brief) -> Brief:
    """The brief to study a playtest's level with: the shipped model, and generated routes.

    People walk to what they look at, so their own routes would leak the answer into the features. So would a model
    that has been trained on the same log before.
    """
    return replace(brief, tracks=replace(brief.tracks, file=""), visitors=replace(brief.visitors, model=""))


def read_playtest(name: str, study: Study, panels: Sequence[Rectangle], log: str, brief: Brief) -> Work[Playtest]:
    """`study` is up to date for the `starting_brief`. `log` is a dwell table or gaze tracks."""
    settings, sites = replace(brief.tracks, file=log), study.sites_of(panels)
    notes: tuple[str, ...] = ()
    if is_track(settings):
        tracks = yield from read_tracks(study.survey, settings, brief.visitors.eye_height)
        dwell, notes = (yield from cast_gaze(study.survey.sight, tracks, sites)), (tracks.floor_note,)
    else:
        dwell = yield from read_dwell(settings, [panel.name for panel in panels])
    forecast = yield from study.forecast(sites)
    return Playtest(name, forecast, study.survey.network.room[sites.node], dwell, notes)
