"""How often a level is taken, or advised, within a factor of two of its true scale.

python -m benchmarks.scale FOLDER, where FOLDER/*levels/index.json list levels and their scales.
"""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path

import bpy

from gaze_core.brief.level import LevelSettings
from gaze_core.brief.venues import VENUES, Venue
from gaze_core.level.floor.sky import without_sky
from gaze_core.level.level import Level
from gaze_core.level.rays import Rays
from gaze_core.level.scale.verdict import judge
from gaze_core.progress import finish
from gaze_placement_addon.cli.terminal import own_terminal
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.level.read import read_level

FACTORS = (0.01, 0.1, 0.4, 1, 3, 8, 39.37, 100)


def trial(level: Level, factor: float, venue: Venue) -> tuple[str, float]:
    """What comes of the level if it is so many times life size, and the CPU seconds of judging."""
    level, _ = finish(
        without_sky(replace(level, vertices=level.vertices * factor, metres_per_unit=1.0))
    )
    solid, start = Rays.solid_and_sight(level)[0], time.process_time()
    verdict = judge(level, solid, False, venue.ground, venue.has_halls)
    seconds = time.process_time() - start
    if factor == 1 and verdict.estimate.doubt:
        return "doubted", seconds
    if 0.5 <= factor * (verdict.estimate.best if verdict.refusal else 1) <= 2:
        return "refused" if verdict.refusal and factor == 1 else "right", seconds
    return "wrong" if verdict.refusal else "doubt" if verdict.estimate.doubt else "silent", seconds


def main() -> None:
    """Print a row for each level: as its file is, and then at each factor of life size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    indexes = sorted(parser.parse_args().folder.glob("*levels/index.json"))
    print(f"{'':16}", *(f"{each:>7}" for each in ("file", *FACTORS, "ms")))
    for index in indexes:
        for entry in json.loads(index.read_text()):
            open_level(index.parent / entry["file"])
            scale, venue = entry["metres_per_unit"], VENUES[entry.get("venue", "museum")]
            level = finish(read_level(bpy.context, LevelSettings(scale=scale)))
            trials = [trial(level, factor, venue) for factor in (1 / scale, *FACTORS)]
            words = (f"{word:>7}" for word, _ in trials)
            print(f"{entry['name']:16}", *words, f"{1000 * trials[0][1]:7.0f}", flush=True)


if __name__ == "__main__":
    with own_terminal(mute_blender=True):
        main()
