"""Ten times the works: the time and memory of a first hang, and of a revision by one work.

`python -m benchmarks.works LIST AREA` hangs one list through `gaze_core` and prints its figures.
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.result import as_placed

from .large_levels import building
from .measure import Row, Usage, peak_megabytes, process

FEW, MANY, MOST_GROWTH = 200, 2000, 12
AREA_PER_WORK_M2 = 7.2  # about 14 works to a room, which cover half of its walls
IN_SECTION, PRIORITY_EVERY = 25, 20
WRITE_LEVEL = (
    "import sys, pathlib; from benchmarks.large_levels import *; "
    "write_level(pathlib.Path(sys.argv[1]), building(float(sys.argv[2])))"
)


def checklist(count: int, path: Path) -> Path:
    """Works in sections and in order, nearly each of a size of its own, from 20 cm to 3 m."""
    random = np.random.default_rng(count)
    sizes = random.lognormal(np.log(85), 0.5, (count, 1)) * random.uniform(0.75, 1.25, (count, 2))
    lines = (
        f"Work {n},{width:.1f},{height:.1f},cm,Part {n // IN_SECTION},{n},"
        + "1" * (n % PRIORITY_EVERY == 0)
        for n, (width, height) in enumerate(sizes.clip(20, (300, 240)))
    )
    header = "title,width,height,unit,section,order,priority"
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    return path


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        return list(_rows(Path(scratch)))


def _rows(folder: Path) -> Iterator[Row]:
    cases = (MANY, MANY), (FEW, MANY), (FEW, FEW)  # works, and those that the building is made for
    lists = {count: checklist(count, folder / f"{count}.csv") for count in (FEW, MANY)}
    core, command = [], []
    for count, room_for in cases:
        area, level = room_for * AREA_PER_WORK_M2, folder / f"{room_for}.blend"
        if not level.exists():
            process([sys.executable, "-c", WRITE_LEVEL, level, area])
        core.append(process([sys.executable, "-m", "benchmarks.works", lists[count], area]))
        place = [sys.executable, "-m", "gaze_placement_addon.cli", "place", level, "--previews", 0]
        out = folder / f"{count} in {room_for}"
        command.append(process([*place, "--works", lists[count], "--out", out]))
    figures = [json.loads(usage.said) for usage in core]
    first_hangs = [Usage(0.0, each["first_s"], each["megabytes"], "") for each in figures]
    for door, (many, *fewer) in ("`gaze_core`", first_hangs), ("`place`", command):
        for where, few in zip(("one building", "a building that grows"), fewer, strict=True):
            yield from _growth(f"{door}, ten times the works in {where}", many, few)
    large, _, small = figures
    detail = f"{large['revision_s']:.1f} s; {small['revision_s']:.2f} s among {FEW}"
    share = large["revision_s"] / large["first_s"]
    yield Row(f"Replace one work of {MANY:,}, over the first hang", share, detail=detail)


def _growth(what: str, many: Usage, few: Usage) -> Iterator[Row]:
    for name, unit, more, less in (
        (what, "CPU s", many.cpu_s, few.cpu_s),
        ("  memory", "MB", many.megabytes, few.megabytes),
    ):
        detail = f"{more:,.1f} against {less:,.1f} {unit}"
        yield Row(name, more / less, at_most=MOST_GROWTH, detail=detail)


def _hang_and_revise(path: Path, area_m2: float) -> dict[str, float]:
    level, pipeline = building(area_m2), Pipeline()
    start = time.process_time()
    first = finish(pipeline.place(level, Brief(groups=(Group(works=str(path)),))))
    figures = {"first_s": time.process_time() - start, "megabytes": peak_megabytes()}
    lines, edited = path.read_text(encoding="utf-8").split("\n"), path.with_stem("edited")
    middle = len(lines) // 2
    lines[middle] = "New,160,120," + lines[middle].split(",", 3)[3]
    edited.write_text("\n".join(lines), encoding="utf-8")
    start = time.process_time()
    after = finish(
        pipeline.place(level, Brief(groups=(Group(works=str(edited)),)), as_placed(first))
    )
    assert first.met and after.met, "every work hangs"
    return figures | {"revision_s": time.process_time() - start}


if __name__ == "__main__":
    print(json.dumps(_hang_and_revise(Path(sys.argv[1]), float(sys.argv[2]))))
