"""Finding the floor and its rooms, and the whole survey, against release 1.0 on the same files.

`python -m benchmarks.floors NAME ...` runs only the levels of those names; `area` is the growth.
"""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from gaze_core import Brief, finish
from gaze_core.level.survey import survey_level

from .large_levels import building
from .measure import Row, line
from .release import script_with_both, shared_level

LEVELS = {"recast_dungeon": 7, "godot_zdm2": 5, "taipei_station": 2}  # and their repeats
AREAS_M2 = 4_500, 50_000  # whole rooms allow no exact tenth, so the ratio is scaled to ten
FLOOR = ("Finding the floor", "Finding the rooms")
MEASURING, WALLS = "Measuring the level", "Finding the walls"


def run(names: Sequence[str] = ()) -> list[Row]:
    """Rows for the levels of these names, or for all that are present."""
    levels = {name: shared_level(name) for name in names or LEVELS}
    rows = [row for name, found in levels.items() if found for row in _rows(name, found[0])]
    return [*rows, _growth()] if "area" in names or not names else rows


def _growth() -> Row:
    def cpu_s(area_m2: float) -> float:
        level, start = building(area_m2, storeys=5), time.process_time()
        finish(survey_level(level, Brief().level))
        return time.process_time() - start

    small, large = (min(cpu_s(area_m2) for _ in range(3)) for area_m2 in AREAS_M2)
    detail = f"{large:.2f} s against {small:.2f} s"
    times = 10 * (large / small) / (AREAS_M2[1] / AREAS_M2[0])
    return Row("Ten times the area: CPU time of the survey", times, at_most=12, detail=detail)


def _rows(name: str, level: Path) -> list[Row]:
    script = Path(__file__).with_name("survey_stages.py")
    both = [json.loads(run.said) for run in script_with_both(script, level, LEVELS.get(name, 3))]

    def row(what: str, stages: Sequence[str], at_least: float | None = None) -> Row:
        now, then = (min(sum(run.get(each, 0) for each in stages) for run in runs) for runs in both)
        return Row(what, then / now, at_least=at_least, detail=f"{now:.3f} s against {then:.3f} s")

    return [
        row(f"{name}: floor and rooms, times faster in CPU time", FLOOR, at_least=4),
        row("  with the ray trees and the scale before them", (MEASURING, *FLOOR)),
        row("  the whole survey, with its walls", (MEASURING, *FLOOR, WALLS)),
    ]


if __name__ == "__main__":
    print(*map(line, run(sys.argv[1:])), sep="\n")
