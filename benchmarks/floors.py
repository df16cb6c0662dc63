"""Finding the floor and its rooms, and the whole survey, against release 1.0 on the same files.

`python -m benchmarks.floors NAME ...` runs only the levels of those names.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from .measure import Row, line
from .release import script_with_both, shared_level

LEVELS = {"recast_dungeon": 7, "godot_zdm2": 5, "taipei_station": 2}  # and their repeats
FLOOR = ("Finding the floor", "Finding the rooms")
MEASURING, WALLS = "Measuring the level", "Finding the walls"


def run(names: Sequence[str] = ()) -> list[Row]:
    """Rows for the levels of these names, or for all that are present."""
    levels = {name: shared_level(name) for name in names or LEVELS}
    return [row for name, found in levels.items() if found for row in _rows(name, found[0])]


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
