"""Placing through the sidebar's operator: the first run, a re-solve, and the longest wait between redraws."""

import time
from collections.abc import Callable
from itertools import pairwise

import bpy

import gaze_placement_addon
import sample_scenes
from gaze_core.progress import finish
from gaze_placement_addon.ui.operators import place
from gaze_placement_addon.ui.runtime import session

from .measure import Row, seconds

CLUTTER = 20_000


def run() -> list[Row]:
    gaze_placement_addon.register()
    try:
        _first_run(lambda: sample_scenes.build("museum"))  # pays for the imports
        levels = {
            name: lambda name=name: sample_scenes.build(name) for name in ("museum", "station")
        }
        levels[f"museum with {CLUTTER:,} objects"] = _cluttered_museum
        return [row for name, build in levels.items() for row in _rows(name, build)]
    finally:
        gaze_placement_addon.unregister()


def _rows(name: str, build: Callable[[], object]) -> list[Row]:
    wait, stage = _longest_slice(build)
    first = _first_run(build)
    group = bpy.context.scene.gaze_placement.brief.groups[0]

    def change_goal() -> None:
        group.count += 1
        bpy.ops.gaze_placement.place()

    again = seconds(change_goal)
    relink = seconds(_add_an_object)
    look = seconds(lambda: session.current().look_again(bpy.context))
    return [
        Row(f"Operator, {name}: first place", first, "s"),
        Row(f"Operator, {name}: re-solve over first place", again / first, detail=f"{again:.2f} s"),
        Row(
            f"Operator, {name}: Blender's share of a re-solve",
            relink / again,
            detail="to add any one object",
        ),
        Row(f"Operator, {name}: longest slice between redraws", wait, "s", detail=stage),
        Row(f"Operator, {name}: noticing an edit", look, "s"),
    ]


def _add_an_object() -> None:
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Empty", None))
    bpy.context.view_layer.update()


def _open(build: Callable[[], object]) -> None:
    build()
    bpy.ops.gaze_placement.add_group()
    brief = bpy.context.scene.gaze_placement.brief
    brief.visitors.venue = "transit" if "Sign Exit" in bpy.data.objects else "museum"
    brief.groups[0].use_count, brief.groups[0].count = True, 20


def _first_run(build: Callable[[], object]) -> float:
    _open(build)
    return seconds(bpy.ops.gaze_placement.place, repeats=1)


def _longest_slice(build: Callable[[], object]) -> tuple[float, str]:
    """Of the work that the modal operator drives, and of the writing that ends it; with the stage that it began in."""
    from gaze_placement_addon.scene.panels.hang import write_panels

    _open(build)
    marks = [(time.perf_counter(), "Starting")]
    work = place.placement(bpy.context)
    outcome = finish(work, lambda progress: marks.append((time.perf_counter(), progress.stage)))
    write_panels(bpy.context, outcome)
    marks.append((time.perf_counter(), ""))
    return max((end - start, stage) for (start, stage), (end, _) in pairwise(marks))


def _cluttered_museum() -> None:
    """Pebbles around the building: every object costs time to check, whatever its size."""
    sample_scenes.build("museum")
    mesh = bpy.data.meshes.new("Pebble")
    mesh.from_pydata(
        [(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0), (0, 0, 0.1)], [], [(0, 1, 3), (1, 2, 3), (2, 0, 3)]
    )
    for index in range(CLUTTER):
        pebble = bpy.data.objects.new(f"Pebble {index}", mesh)
        pebble.location = -1 - index % 100 * 0.12, index // 100 * 0.12 - 12, -1
        bpy.context.scene.collection.objects.link(pebble)
