"""Print the CPU seconds of each stage of some surveys: `survey_stages.py LEVEL REPEATS`.

It runs on today's product and on release 1.0, whose modules lie elsewhere.
"""

import json
import os
import sys
import time
from collections import defaultdict
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy

from gaze_core import Brief, Level, finish
from gaze_core.level.survey import survey_level


def scene_module(today: str, released: str) -> Any:
    """One of the add-on's, by its name in either version."""
    try:
        return import_module(f"gaze_placement_addon.scene.{today}")
    except ModuleNotFoundError:
        return import_module(f"gaze_placement_addon.scene.{released}")


def stages(level: Level) -> dict[str, float]:
    """By the names that the progress bar shows."""
    marks = [("Measuring the level", time.process_time())]
    work = survey_level(replace(level), Brief().level)  # a copy, which has nothing cached
    finish(work, lambda progress: marks.append((progress.stage, time.process_time())))
    ends = [*(at for _, at in marks[1:]), time.process_time()]
    seconds: dict[str, float] = defaultdict(float)
    for (stage, start), end in zip(marks, ends, strict=True):
        seconds[stage] += end - start
    return seconds


if __name__ == "__main__":
    os.environ["GAZE_THREADS"] = "1"  # the bar comes from Recast, which uses one
    scene_module("files.levels", "files").open_level(Path(sys.argv[1]))
    read = finish(scene_module("level.read", "read").read_level(bpy.context, Brief().level))
    print(json.dumps([stages(read) for _ in range(int(sys.argv[2]))]), flush=True)
    os._exit(0)  # before Blender prints its own last line
