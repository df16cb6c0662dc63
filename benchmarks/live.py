"""One step of a drag, from the panel's new place through Blender's update to the labels' text."""

import time
from statistics import median
from unittest.mock import patch

import bpy
from mathutils import Vector

import gaze_placement_addon
import sample_scenes
from gaze_core.level.blockout import Blockout
from gaze_placement_addon.scene.panels.hang import panel_objects
from gaze_placement_addon.ui.runtime import dragging
from gaze_placement_addon.ui.viewport import live

from .measure import Row

FRAME_MS = 1000 / 30
PANELS, STEPS, STEP_M = 5, 20, 0.1  # that are dragged, and of each drag
ROOMS, ROOM_M = 12, 8.0  # along each side of the large gallery


def run() -> list[Row]:
    gaze_placement_addon.register()
    try:
        sample_scenes.build("museum")
        few, about_few = _step_ms("museum", 20)
        sample_scenes.build("station")
        totems, about_totems = _step_ms("transit", 6, "standing")
        _large_gallery()
        many, about_many = _step_ms("museum", 1000)
    finally:
        gaze_placement_addon.unregister()
    return [
        Row("A step of a drag in the sample museum, CPU", few, "ms", None, FRAME_MS, about_few),
        Row("With 1,000 panels, against the museum", many / few, at_most=3, detail=about_many),
        Row("A totem in the sample station, with its plinth", totems, "ms", detail=about_totems),
    ]


def _step_ms(venue: str, count: int, mount: str = "wall") -> tuple[float, str]:
    """The median, and more in words. Only the window is stood in for."""
    bpy.ops.gaze_placement.add_group()
    brief = bpy.context.scene.gaze_placement.brief
    brief.visitors.venue, group = venue, brief.groups[0]
    group.use_count, group.count, group.mounts.add().value = True, count, mount
    bpy.ops.gaze_placement.place()
    panels, times, drops = panel_objects(bpy.context.scene), [], []
    for obj in panels[:: len(panels) // PANELS]:
        with patch.multiple(dragging, has_window=lambda: True, views_of_drag=list):
            times += _drag(obj)
        began = time.process_time()
        dragging._watch()
        drops.append(1000 * (time.process_time() - began))
    first, rest = times[0], sorted(times[1:])
    about = f"{len(panels):,} panels: {median(rest):.1f} ms, the slowest {rest[-1]:.0f}"
    about += f", the first after a forecast {first:.0f}, and a drop {median(drops):.0f}"
    return median(rest), about


def _drag(obj: bpy.types.Object) -> list[float]:
    """Along its wall and a little off it."""
    layer, start, times = bpy.context.view_layer, obj.matrix_world.copy(), []
    for other in layer.objects.selected[:]:
        other.select_set(False)
    obj.select_set(True)
    layer.objects.active = obj
    for step in range(1, STEPS + 1):
        began = time.process_time()
        obj.location = start @ Vector((step * STEP_M, -0.1, 0))
        layer.update()
        labels = live.labels(bpy.context)
        times.append(1000 * (time.process_time() - began))
        assert any("total" in text for text, _ in labels[-1].lines)
    return times


def _large_gallery() -> None:
    """Like rooms in a grid, with a doorway in every inner wall."""
    blockout, doorway = Blockout(), (ROOM_M / 2 - 0.6, ROOM_M / 2 + 0.6)
    blockout.room((0, 0), (ROOMS * ROOM_M, ROOMS * ROOM_M))
    for line in range(1, ROOMS):
        for cell in range(ROOMS):
            across, along = line * ROOM_M, cell * ROOM_M
            blockout.wall((across, along), (across, along + ROOM_M), doorway=doorway)
            blockout.wall((along, across), (along + ROOM_M, across), doorway=doorway)
    level = blockout.level()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    mesh = bpy.data.meshes.new("Gallery")
    mesh.from_pydata(level.vertices.tolist(), [], level.triangles.tolist())
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Gallery", mesh))
