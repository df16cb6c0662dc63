"""python -m benchmarks.revising: how many other panels move when one thing is changed."""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Level, Place, Role
from gaze_core.outcome import Outcome
from gaze_core.result import as_placed

Row = tuple[str, int, int]  # a title, and its width and height in centimetres
Edit = Callable[[list[Row], random.Random], tuple[list[Row], set[str]]]
SIZES_CM = ((40, 30), (60, 50), (80, 60), (100, 80), (50, 70), (120, 90), (150, 100), (200, 140))
SIDE_M = 7.0
VISITORS = VisitorSettings(simulated=30)


def enfilade(rooms: int) -> Level:
    """Square rooms in a row, entered at one end."""
    blockout = Blockout()
    blockout.room((0, 0), (rooms * SIDE_M, SIDE_M))
    for x in np.arange(1, rooms) * SIDE_M:
        blockout.wall((x, 0), (x, SIDE_M), doorway=(SIDE_M / 2 - 0.6, SIDE_M / 2 + 0.6))
    door = (1.0, SIDE_M / 2, 0.0)
    return blockout.level(places=(Place("Entrance", Role.ENTRANCE, door, door),))


def some_works(count: int, whim: random.Random) -> list[Row]:
    """Works of mixed sizes."""
    return [(f"Work {number}", *whim.choice(SIZES_CM)) for number in range(count)]


def added(rows: list[Row], whim: random.Random) -> tuple[list[Row], set[str]]:
    """The list with one more work, anywhere in its order; and the titles that the edit is about."""
    at, title = whim.randint(0, len(rows)), f"New {whim.random():.6f}"
    return [*rows[:at], (title, *whim.choice(SIZES_CM)), *rows[at:]], {title}


def dropped(rows: list[Row], whim: random.Random) -> tuple[list[Row], set[str]]:
    """With one fewer."""
    gone = whim.choice(rows)
    return [row for row in rows if row != gone], {gone[0]}


def replaced(rows: list[Row], whim: random.Random) -> tuple[list[Row], set[str]]:
    """With another work, of any size, in the place of one."""
    gone, new = whim.choice(rows), (f"New {whim.random():.6f}", *whim.choice(SIZES_CM))
    return [new if row == gone else row for row in rows], {gone[0], new[0]}


def swapped(rows: list[Row], whim: random.Random) -> tuple[list[Row], set[str]]:
    """With two works in each other's places."""
    one, other = whim.sample(rows, 2)
    return [{one: other, other: one}.get(row, row) for row in rows], {one[0], other[0]}


def resized(rows: list[Row], whim: random.Random) -> tuple[list[Row], set[str]]:
    """With one work a third wider."""
    old = whim.choice(rows)
    return [(old[0], old[1] * 4 // 3, old[2]) if row == old else row for row in rows], {old[0]}


EDITS: tuple[Edit, ...] = (added, dropped, replaced, swapped, resized)


def exhibition(rows: list[Row], path: Path) -> Brief:
    """Write the list to `path`, and give the brief that hangs it."""
    lines = (f"{title},{width},{height},cm,{n}" for n, (title, width, height) in enumerate(rows))
    path.write_text("\n".join(["title,width,height,unit,order", *lines]), encoding="utf-8")
    return Brief(groups=(Group(works=str(path)),), visitors=VISITORS)


def moved_works(before: Outcome, after: Outcome) -> set[str]:
    """The titles that hang in both, but not in the very same place."""
    was = {panel.title: panel.center for panel in before.panels}
    return {each.title for each in after.panels if was.get(each.title, each.center) != each.center}


def moved_panels(before: Outcome, after: Outcome) -> int:
    """How many places were given up, beyond those that a lower count takes."""
    left = {panel.center for panel in before.panels} - {panel.center for panel in after.panels}
    return len(left) - max(len(before.panels) - len(after.panels), 0)


def _shows(pipeline: Pipeline, level: Level, trials: int, path: Path) -> Iterator[str]:
    for count in (16, 40, 52):
        rows = some_works(count, random.Random(count))
        first = finish(pipeline.place(level, exhibition(rows, path)))
        for edit in EDITS:
            moved, disordered, unhung = [], 0, 0
            for trial in range(trials):
                edited, about = edit(rows, random.Random(trial))
                after = finish(pipeline.place(level, exhibition(edited, path), as_placed(first)))
                moved.append(len(moved_works(first, after) - about))
                disordered += any("order" in each for each in {*after.warnings} - {*first.warnings})
                unhung += len(after.unhung) > len(first.unhung)
            yield f"{count} works, {edit.__name__} | {_spread(moved)} | {disordered} | {unhung}"


def _groups(pipeline: Pipeline, level: Level, trials: int) -> Iterator[str]:
    edits: dict[str, Callable[[Group, float], Group]] = {
        "one more": lambda group, _: replace(group, count=(group.count or 0) + 1),
        "one fewer": lambda group, _: replace(group, count=(group.count or 0) - 1),
        "target 5% lower": lambda group, total: replace(group, target=0.95 * total),
        "target 5% higher, any count": lambda g, total: replace(g, target=1.05 * total, count=None),
        "one more, same total": lambda g, total: replace(g, target=total, count=(g.count or 0) + 1),
    }
    for count in (16, 48):
        group = Group(count=count, sizes=((1.0, 0.8),))
        briefs = [Brief(seed, groups=(group,), visitors=VISITORS) for seed in range(trials)]
        firsts = [finish(pipeline.place(level, brief)) for brief in briefs]
        for name, edit in edits.items():
            moved, missed = [], 0
            for brief, first in zip(briefs, firsts, strict=True):
                edited = replace(brief, groups=(edit(group, first.groups[0].value),))
                after = finish(pipeline.place(level, edited, as_placed(first)))
                moved.append(moved_panels(first, after))
                missed += not after.met
            yield f"{count} panels, {name} | {_spread(moved)} | | {missed}"


def _spread(moved: list[int]) -> str:
    return f"{np.mean(moved):.1f} | {max(moved)}"


def main() -> None:
    """Print a table."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.revising", description=__doc__)
    parser.add_argument("--trials", type=int, default=10, help="random edits of each kind")
    parser.add_argument("--only", choices=("works", "panels"))
    args, pipeline, level = parser.parse_args(), Pipeline(), enfilade(4)
    print("Edit | Others moved, mean | Most | Order broken | Not met")
    with tempfile.TemporaryDirectory() as folder:
        works = _shows(pipeline, level, args.trials, Path(folder, "works.csv"))
        for name, lines in ("works", works), ("panels", _groups(pipeline, level, args.trials)):
            for line in lines if args.only in (None, name) else ():
                print(line, flush=True)


if __name__ == "__main__":
    main()
