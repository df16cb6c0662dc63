"""What the report costs beside the placement, and how it grows with ten times the area, triangles and panels."""

import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from gaze_core.brief.brief import Brief, Group
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Level
from gaze_core.pipeline import Pipeline
from gaze_core.progress import finish
from gaze_core.report.write import write_report

from .measure import Row, seconds

ROOM_M = 10


def run() -> list[Row]:
    _, small = _times(across=5, deep=2, triangles=500_000, panels=100)
    placing, large = _times(across=10, deep=10, triangles=5_000_000, panels=1000)
    return [
        Row("Report of 5 million triangles and 1,000 panels, against a tenth", large / small, at_most=12,
            detail=f"{large:.2f} s, {small:.2f} s"),
        Row("That report against its placement", large / placing, detail=f"{placing:.1f} s"),
    ]  # fmt: skip


def _times(across: int, deep: int, triangles: int, panels: int) -> tuple[float, float]:
    level, pipeline, outcomes = _rooms(across, deep, triangles), Pipeline(), []
    brief = replace(Brief(), groups=(Group(count=panels, sizes=((0.8, 0.6),)),))
    placing = seconds(lambda: outcomes.append(finish(pipeline.place(level, brief))), repeats=1)
    with tempfile.TemporaryDirectory() as folder:
        return placing, seconds(lambda: finish(write_report(Path(folder), outcomes[0])), repeats=2)


def _rooms(across: int, deep: int, triangles: int) -> Level:
    """A grid of rooms, each with a sculpture of small triangles that the plan must cut through."""
    blockout, random = Blockout(), np.random.default_rng(0)
    blockout.room((0, 0), (across * ROOM_M, deep * ROOM_M))
    sculpture = random.uniform((-0.3, -0.3, 0), (0.3, 0.3, 2), (triangles // (across * deep), 1, 3))
    sculpture = sculpture + random.normal(0, 0.005, (len(sculpture), 3, 3))
    for x, y in product(range(0, across * ROOM_M, ROOM_M), range(0, deep * ROOM_M, ROOM_M)):
        blockout.add(sculpture + np.array([x + ROOM_M / 2, y + ROOM_M / 2, 0]))
        if x:
            blockout.wall((x, y), (x, y + ROOM_M), doorway=(4, 6))
        if y:
            blockout.wall((x, y), (x + ROOM_M, y), doorway=(4, 6))
    return blockout.level()
