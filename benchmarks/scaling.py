"""`gaze_core` on large levels, by stage: ten times the area, triangles or panels."""

import json
import subprocess
import sys

from gaze_core import Brief, Group, Pipeline, finish

from .large_levels import building, with_sculptures
from .measure import Row, Stages, peak_megabytes

CASES = {
    "5,000 m2": (5_000, 0, 50, 100),
    "50,000 m2": (50_000, 0, 500, 100),
    "50,000 m2, 1,000 panels": (50_000, 0, 500, 1000),
    "500,000 triangles": (2_500, 500_000, 25, 25),
    "5 million triangles": (2_500, 5_000_000, 25, 25),
}


def measure(case: str) -> dict:
    area, triangles, lights, panels = CASES[case]
    before = peak_megabytes()
    level = building(area, storeys=1 if triangles else 5, lights=lights)
    level = with_sculptures(level, triangles) if triangles else level
    stages = Stages()
    finish(Pipeline().place(level, Brief(groups=(Group(count=panels),))), stages)
    return {
        "first": stages.stop(),
        "memory": peak_megabytes() - before,
        "stages": str(stages),
    }


def run() -> list[Row]:
    command = [sys.executable, "-m", __name__]
    runs = {
        case: json.loads(subprocess.run([*command, case], check=True, capture_output=True).stdout)
        for case in CASES
    }
    rows = [
        Row(f"Place, {case}", run["first"], "s", detail=run["stages"]) for case, run in runs.items()
    ]
    rows += [
        Row(f"Memory, {case}", runs[case]["memory"], "MB", at_most=4000)
        for case in list(CASES)[2::2]
    ]
    names = list(CASES)
    for what, small, large in (
        ("area", *names[0:2]),
        ("panels", *names[1:3]),
        ("triangles", *names[3:5]),
    ):
        for measured, key in ("time", "first"), ("memory", "memory"):
            rows.append(
                Row(
                    f"Ten times the {what}: {measured}",
                    runs[large][key] / runs[small][key],
                    at_most=12,
                )
            )
    return rows


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1])))
