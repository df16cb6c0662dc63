"""Placing again in 50,000 m2, over the first run: after a change of the brief, and after an edit.

`python -m benchmarks.again core|sidebar PANELS` times one case in a process of its own.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gaze_core import Brief, Group, Level, Pipeline, finish
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import HungPanel
from gaze_core.outcome import Outcome
from gaze_core.result import as_rectangles

from .large_levels import FURNITURE, building, write_level
from .measure import Row

PANELS = 100, 1000
RESOLVE_BAR, EDIT_BAR = 0.05, 0.2
LOWER_TARGET = 0.85  # of the most that the first run found
CRATE = np.array(FURNITURE["Crate"])
CRATE_AT = np.array([45.0, 45.0, CRATE[2] / 2])
BEFORE_PANEL_M = 0.9  # to the crate's middle


class Core:
    """Through `Pipeline`, given the panels of the last run."""

    def __init__(self, level: Level) -> None:
        self._building, self._pipeline = level, Pipeline()
        self.hung: Sequence[HungPanel] = ()
        self.move_crate(CRATE_AT)

    def move_crate(self, to: np.ndarray) -> None:
        blockout = Blockout()
        blockout.add(self._building.vertices[self._building.triangles], "Building")
        blockout.box(tuple(to - CRATE / 2), tuple(to + CRATE / 2), "Crate")
        self._level = blockout.level(lights=self._building.lights)

    def place(self, count: int, target: float | None = None) -> Outcome:
        brief = Brief(groups=(Group(count=count, target=target),))
        result = finish(self._pipeline.place(self._level, brief, self.hung))
        self.hung = [replace(each, brief_key=result.brief_key) for each in as_rectangles(result)]
        return result


class Sidebar:
    """Through the operator, which also reads the scene, and writes and keeps the result."""

    def __init__(self, level: Level) -> None:
        import bpy

        import gaze_placement_addon

        with tempfile.TemporaryDirectory() as folder:
            write_level(Path(folder) / "level.blend", level)
        bpy.ops.mesh.primitive_cube_add(size=1, location=CRATE_AT, scale=CRATE)
        self._bpy, self._crate = bpy, bpy.context.object
        gaze_placement_addon.register()
        bpy.ops.gaze_placement.add_group()

    def move_crate(self, to: np.ndarray) -> None:
        self._crate.location = to
        self._bpy.context.view_layer.update()

    def place(self, count: int, target: float | None = None) -> Outcome:
        from gaze_placement_addon.ui.properties.results import outcome_of

        scene = self._bpy.context.scene
        group = scene.gaze_placement.brief.groups[0]
        group.use_count, group.count = True, count
        group.use_target, group.target = bool(target), target or 1.0
        self._bpy.ops.gaze_placement.place()
        return outcome_of(scene)  # as the sidebar's next redraw does


def measure(door: str, panels: int) -> dict[str, tuple[float, float]]:
    """The seconds and the CPU seconds of each step."""
    caller = {"core": Core, "sidebar": Sidebar}[door](building(50_000, storeys=5, lights=500))
    times = {}

    def timed(step: str, place: Callable[[], Outcome]) -> Outcome:
        start = time.perf_counter(), time.process_time()
        outcome = place()
        times[step] = time.perf_counter() - start[0], time.process_time() - start[1]
        assert outcome.met
        return outcome

    timed("first", lambda: caller.place(panels - panels // 20))
    hung = timed("a twentieth more panels", lambda: caller.place(panels))

    panel = min(hung.panels, key=lambda each: np.linalg.norm(each.center - CRATE_AT))
    to = np.add(panel.center, np.multiply(BEFORE_PANEL_M, panel.normal))
    to[2] = panel.floor_z + CRATE[2] / 2
    caller.move_crate(to)
    edited = timed("a crate moved before a panel", lambda: caller.place(panels))
    assert panel.center not in {each.center for each in edited.panels}

    target = LOWER_TARGET * edited.groups[0].gaze_s
    timed("a lower target", lambda: caller.place(panels, target))
    if isinstance(caller, Core):
        caller.hung = ()
        timed("a lower target and no panel kept", lambda: caller.place(panels, 0.99 * target))
    return times


def run() -> list[Row]:
    rows = []
    for door in ("core", "sidebar"):
        for panels in PANELS:
            command = [sys.executable, "-m", __name__, door, str(panels)]
            said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
            times = json.loads(next(line for line in said.splitlines() if line.startswith("{")))
            first, first_cpu = times.pop("first")
            rows += [
                Row(
                    f"{door.capitalize()}, {panels:,} panels: {step}",
                    wall / first,
                    at_most=EDIT_BAR if "crate" in step else RESOLVE_BAR,
                    detail=f"{wall:.2f} of {first:.1f} s; in CPU time {cpu / first_cpu:.3f}",
                )
                for step, (wall, cpu) in times.items()
            ]
    return rows


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]))), flush=True)
