"""Reading Blender's data, writing panels, and previews, each beside what Blender itself takes."""

import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import bpy
import numpy as np

import sample_scenes
from gaze_core.brief.brief import Brief, Output
from gaze_core.brief.level import LevelSettings
from gaze_core.pipeline import Pipeline
from gaze_core.progress import finish
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.level.read import read_level
from gaze_placement_addon.scene.panels.hang import write_panels
from gaze_placement_addon.scene.render.previews import render_previews

from .measure import Row, seconds


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        return [*_triangles(Path(folder)), *_instances(Path(folder)), *_previews(Path(folder))]


def _read() -> None:
    finish(read_level(bpy.context, LevelSettings()))


def _longest_slice() -> float:
    times = [time.perf_counter()]
    finish(
        read_level(bpy.context, LevelSettings()), lambda progress: times.append(time.perf_counter())
    )
    return max(later - earlier for earlier, later in pairwise([*times, time.perf_counter()]))


def _tenfold(build: Callable[[int], None], size: int) -> tuple[float, float]:
    """Seconds to read a tenth of the size, and the whole, which stays open."""
    times = []
    for count in (size // 10, size):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        build(count)
        times.append(seconds(_read))
    return times[0], times[1]


def _grid(triangles: int) -> None:
    side = round((triangles / 2) ** 0.5)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, size=100)


def _triangles(folder: Path) -> list[Row]:
    tenth, whole = _tenfold(_grid, 5_000_000)
    longest = _longest_slice()
    bpy.ops.export_scene.gltf(filepath=str(folder / "grid.glb"))
    importing = seconds(lambda: open_level(folder / "grid.glb"), repeats=1)
    return [
        Row(
            "Read 5 million triangles, over Blender's glTF import",
            seconds(_read) / importing,
            at_most=0.5,
        ),
        Row("Read ten times the triangles", whole / tenth, at_most=12, detail=f"{whole:.2f} s"),
        Row("Longest slice in reading 5 million triangles", longest, "s"),
    ]


def _scatter(count: int) -> None:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=6)
    kit = bpy.data.collections.new("Kit")
    kit.objects.link(bpy.context.object)
    for place in np.random.default_rng(0).uniform(0, 200, (count, 3)):
        obj = bpy.data.objects.new("Instance", None)
        obj.location, obj.instance_type, obj.instance_collection = place, "COLLECTION", kit
        bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.update()


def _instances(folder: Path) -> list[Row]:
    tenth, whole = _tenfold(_scatter, 20_000)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scatter.blend"))
    opening = seconds(lambda: open_level(folder / "scatter.blend"))
    return [
        Row("Read 20,000 instances, over Blender's opening of the file", whole / opening),
        Row("Read ten times the instances", whole / tenth, detail=f"{whole:.2f} s"),
        Row("Longest slice in reading 20,000 instances", _longest_slice(), "s"),
    ]


def _previews(folder: Path) -> list[Row]:
    sample_scenes.build("museum")
    outcome = finish(Pipeline().place(finish(read_level(bpy.context, LevelSettings())), Brief()))
    writing = seconds(lambda: write_panels(bpy.context, outcome))
    first = seconds(
        lambda: finish(render_previews(bpy.context, outcome, Output(previews=1), folder)), repeats=1
    )
    return [
        Row(f"Hang {len(outcome.panels)} generated paintings in the sample museum", writing, "s"),
        Row("First preview of the sample museum", first, "s", at_most=10),
    ]
