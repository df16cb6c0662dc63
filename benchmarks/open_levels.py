"""A town of 1 km2 with 100 panels, against a level of two rooms."""

import json
import sys
import tempfile
from pathlib import Path

from gaze_core.level.blockout import Blockout

from .commands import COMMAND
from .large_levels import write_level
from .measure import Row, process, shared_folder

PANELS = 100


def run() -> list[Row]:
    """Each level is built and placed in a process of its own, without previews."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        town, rooms = folder / "town.blend", shared_folder() / "cases" / "two_rooms.glb"
        process([sys.executable, "-m", "sample_scenes", "town", town, "--size", 1000])
        if not rooms.is_file():
            rooms = folder / "generated_rooms.glb"
            process([sys.executable, "-m", __name__, rooms])
        small, _ = min(_place(rooms, folder / "rooms") for _ in range(3))
        large, megabytes = _place(town, folder / "town", "--venue", "street", "--count", PANELS)
        report = json.loads((folder / "town" / "report.json").read_text(encoding="utf-8"))
    detail = f"{large:.1f} s against {small:.1f} s for {rooms.name}"
    return [
        Row("`place` in 1 km2 of town, in CPU time", large / small, at_most=40, detail=detail),
        Row("  peak memory", megabytes, "MB", at_most=2000),
        Row("  placed", len(report["panels"]), "panels", at_least=PANELS),
    ]


def _place(level: Path, out: Path, *flags: object) -> tuple[float, float]:
    """CPU seconds, on all threads, and peak megabytes."""
    usage = process([*COMMAND, "place", level, "--out", out, "--previews", 0, *flags])
    return usage.cpu_s, usage.megabytes


if __name__ == "__main__":
    blockout = Blockout()
    blockout.room((0, 0), (16, 8))
    blockout.wall((8, 0), (8, 8), doorway=(3, 5))
    write_level(Path(sys.argv[1]), blockout.level())
