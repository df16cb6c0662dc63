"""Reading a gaze track and casting it into a level: ten times the rows, in time and in memory."""

import csv
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gaze_core import finish
from gaze_core.brief.level import LevelSettings, WallSettings
from gaze_core.brief.tracks import TrackSettings
from gaze_core.brief.venues import VENUES
from gaze_core.level.blockout import Blockout
from gaze_core.level.survey import survey_level
from gaze_core.mounts.wall import WallMount
from gaze_core.visitors.playtests.track_gaze import cast_gaze
from gaze_core.visitors.playtests.tracks import read_tracks

from .measure import Row, seconds

ROWS = 1_000_000
RATE_HZ, VISIT_ROWS = 90, 20_000


def run() -> list[Row]:
    blockout = Blockout()
    blockout.room((0, 0), (30, 20))
    survey = finish(survey_level(blockout.level(), LevelSettings()))
    panels = (
        WallMount(survey, None, WallSettings(), VENUES["transit"].furnishing)
        .sites([(0.8, 0.6)])
        .take(slice(None, None, 6))
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "track.csv"

        def read_and_cast() -> None:
            finish(
                cast_gaze(
                    survey.sight,
                    finish(read_tracks(survey, TrackSettings(str(path), "unity"), 1.6)),
                    panels,
                )
            )

        def measured(rows: int) -> tuple[float, float]:
            _write_track(path, rows)
            return seconds(read_and_cast), _peak_mb(read_and_cast)

        (small_s, small_mb), (large_s, large_mb) = measured(ROWS // 10), measured(ROWS)
        plain_s = seconds(lambda: _plain_reading(path))
    return [
        Row(
            "Ten times the log rows: time",
            large_s / small_s,
            at_most=12,
            detail=f"{large_s:.1f} s for {ROWS:,} rows",
        ),
        Row(
            "Ten times the log rows: memory",
            large_mb / small_mb,
            at_most=12,
            detail=f"{large_mb:.0f} MB",
        ),
        Row(
            "Reading and casting a log, over only parsing it with csv.DictReader", large_s / plain_s
        ),
    ]


def _write_track(path: Path, rows: int) -> None:
    """Visitors who wander about the room and look around, in Unity's axes."""
    visitor, tick = np.divmod(np.arange(rows), VISIT_ROWS)
    time = tick / RATE_HZ
    x, z = -15 + 13 * np.sin(time / 20 + visitor), -10 + 8 * np.cos(time / 13 + visitor)
    columns = (
        visitor,
        time,
        x,
        1.6 + 0.02 * np.sin(9 * time),
        z,
        4 * np.sin(time),
        25 * time % 360,
        np.sin(3 * time),
    )
    header = "visitor,time,pos_x,pos_y,pos_z,rot_x,rot_y,rot_z"
    np.savetxt(
        path, np.column_stack(columns), ["%d"] + 7 * ["%.4f"], ",", header=header, comments=""
    )


def _plain_reading(path: Path) -> None:
    with path.open(newline="") as file:
        np.array([tuple(map(float, row.values())) for row in csv.DictReader(file)])


def _peak_mb(action: Callable[[], None]) -> float:
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
