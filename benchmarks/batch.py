"""Twenty levels with two jobs on two cores, against one job on one core; and a batch in which nothing has changed."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gaze_core.level.blockout import Blockout

from .measure import Row, process

LEVELS = 20


def run() -> list[Row]:
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        return []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(LEVELS):
            _write_gallery(
                folder / "levels" / f"gallery_{number}.obj",
                rooms=2 + number % 5,
                depth=6 + number / 4,
            )
        one = _batch(folder, "one", cores[:1])
        two = _batch(folder, "two", cores[:2])
        again = _batch(folder, "two", cores[:2])
    return [
        Row(
            f"Batch of {LEVELS} levels, two jobs against one",
            one / two,
            at_least=1.7,
            detail=f"{two:.1f} s, {one:.1f} s",
        ),
        Row("Unchanged batch against its first run", two / again, detail=f"{again:.2f} s"),
    ]


def _batch(folder: Path, out: str, cores: Sequence[int]) -> float:
    pinned = (
        "taskset",
        "--cpu-list",
        ",".join(map(str, cores)),
        sys.executable,
        "-m",
        "gaze_placement_addon.cli",
    )
    return process(
        [
            *pinned,
            "batch",
            folder / "levels",
            "--out",
            folder / out,
            "--jobs",
            len(cores),
            "--previews",
            0,
        ]
    )[0]


def _write_gallery(path: Path, rooms: int, depth: float) -> None:
    blockout = Blockout()
    blockout.room((0, 0), (8 * rooms, depth))
    for room in range(1, rooms):
        blockout.wall((8 * room, 0), (8 * room, depth), doorway=(2, 3.5))
    level = blockout.level()
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        np.savetxt(file, level.vertices[:, [0, 2, 1]] * (1, 1, -1), "v %g %g %g")  # OBJ has Y up
        np.savetxt(file, level.triangles + 1, "f %d %d %d")
