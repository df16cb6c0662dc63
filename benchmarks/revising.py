"""How many other panels move when one thing is changed."""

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

from .measure import Row

Listed = tuple[str, int, int]  # a title, and its width and height in centimetres
Edit = Callable[[list[Listed], random.Random], tuple[list[Listed], set[str]]]
SIZES_CM = ((40, 30), (60, 50), (80, 60), (100, 80), (50, 70), (120, 90), (150, 100), (200, 140))
SIDE_M = 7.0
TRIALS, SEEDS = 10, 3  # random edits of each kind to a list; first hangs of a group
MOST_MOVED = 3
VISITORS = VisitorSettings(simulated=30)


def enfilade(rooms: int) -> Level:
    """Square rooms in a row, entered at one end."""
    blockout = Blockout()
    blockout.room((0, 0), (rooms * SIDE_M, SIDE_M))
    for x in np.arange(1, rooms) * SIDE_M:
        blockout.wall((x, 0), (x, SIDE_M), doorway=(SIDE_M / 2 - 0.6, SIDE_M / 2 + 0.6))
    door = (1.0, SIDE_M / 2, 0.0)
    return blockout.level(places=(Place("Entrance", Role.ENTRANCE, door, door),))


def some_works(count: int, whim: random.Random) -> list[Listed]:
    """Works of mixed sizes."""
    return [(f"Work {number}", *whim.choice(SIZES_CM)) for number in range(count)]


def added(rows: list[Listed], whim: random.Random) -> tuple[list[Listed], set[str]]:
    """The list with one more work, anywhere in its order; and the titles that the edit is about."""
    at, title = whim.randint(0, len(rows)), f"New {whim.random():.6f}"
    return [*rows[:at], (title, *whim.choice(SIZES_CM)), *rows[at:]], {title}


def dropped(rows: list[Listed], whim: random.Random) -> tuple[list[Listed], set[str]]:
    """With one fewer."""
    gone = whim.choice(rows)
    return [row for row in rows if row != gone], {gone[0]}


def replaced(rows: list[Listed], whim: random.Random) -> tuple[list[Listed], set[str]]:
    """With another work, of any size, in the place of one."""
    gone, new = whim.choice(rows), (f"New {whim.random():.6f}", *whim.choice(SIZES_CM))
    return [new if row == gone else row for row in rows], {gone[0], new[0]}


def swapped(rows: list[Listed], whim: random.Random) -> tuple[list[Listed], set[str]]:
    """With two works in each other's places."""
    one, other = whim.sample(rows, 2)
    return [{one: other, other: one}.get(row, row) for row in rows], {one[0], other[0]}


def resized(rows: list[Listed], whim: random.Random) -> tuple[list[Listed], set[str]]:
    """With one work a third wider."""
    old = whim.choice(rows)
    return [(old[0], old[1] * 4 // 3, old[2]) if row == old else row for row in rows], {old[0]}


EDITS: tuple[Edit, ...] = (added, dropped, replaced, swapped, resized)


def exhibition(rows: list[Listed], path: Path) -> Brief:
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


def run() -> list[Row]:
    """Each edit is made to a first hang in four rooms."""
    pipeline, level = Pipeline(), enfilade(4)
    with tempfile.TemporaryDirectory() as folder:
        return [*_shows(pipeline, level, Path(folder, "works.csv")), *_groups(pipeline, level)]


def _shows(pipeline: Pipeline, level: Level, path: Path) -> Iterator[Row]:
    for count in (16, 40, 52):
        rows = some_works(count, random.Random(count))
        first = finish(pipeline.place(level, exhibition(rows, path)))
        for edit, afresh in (*((edit, False) for edit in EDITS), (added, True)):
            moved, disordered, unhung = [], 0, 0
            for trial in range(TRIALS):
                edited, about = edit(rows, random.Random(trial))
                brief = exhibition(edited, path)
                after = finish(pipeline.place(level, brief, as_placed(first), afresh=afresh))
                moved.append(len(moved_works(first, after) - about))
                disordered += any("order" in each for each in {*after.warnings} - {*first.warnings})
                unhung += len(after.unhung) > len(first.unhung)
            what = f"{count} works, {edit.__name__}{', starting afresh' * afresh}"
            detail = f"order broken in {disordered}, a work unhung in {unhung}"
            yield _row(what, moved, not afresh, detail)


def _groups(pipeline: Pipeline, level: Level) -> Iterator[Row]:
    for count in (16, 48):
        group = Group(count=count, sizes=((1.0, 0.8),))
        briefs = [Brief(seed, groups=(group,), visitors=VISITORS) for seed in range(SEEDS)]
        firsts = [finish(pipeline.place(level, brief)) for brief in briefs]
        for name, more, share in (
            ("one more", 1, None),
            ("one fewer", -1, None),
            ("one more for the same total", 1, 1.0),
            ("a target 5% lower", 0, 0.95),
        ):
            moved, missed = [], 0
            for brief, first in zip(briefs, firsts, strict=True):
                target = share and share * first.groups[0].value
                edited = replace(brief, groups=(replace(group, count=count + more, target=target),))
                after = finish(pipeline.place(level, edited, as_placed(first)))
                moved.append(moved_panels(first, after))
                missed += not after.met
            yield _row(f"{count} panels, {name}", moved, not share, f"not met in {missed}")


def _row(what: str, moved: list[int], has_bar: bool, detail: str) -> Row:
    detail = f"the most of {len(moved)}; mean {np.mean(moved):.1f}; {detail}"
    return Row(what, max(moved), "others moved", None, MOST_MOVED if has_bar else None, detail)
