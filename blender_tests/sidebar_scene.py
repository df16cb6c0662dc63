"""Two small rooms with a doorway between them, and what the sidebar's tests ask of a scene."""

from contextlib import contextmanager

import bpy

import gaze_placement_addon

WALLS = {
    "Floor": ((0, 0, -0.2), (12, 5, 0)),
    "Roof": ((0, 0, 3), (12, 5, 3.2)),
    "South": ((0, -0.2, 0), (12, 0, 3)),
    "North": ((0, 5, 0), (12, 5.2, 3)),
    "West": ((-0.2, 0, 0), (0, 5, 3)),
    "East": ((12, 0, 0), (12.2, 5, 3)),
    "Partition": ((5.9, 0, 0), (6.1, 3.4, 3)),
}
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def add_box(name, low, high, unit=1.0):
    xs, ys, zs = zip(low, high, strict=True)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(
        [(x / unit, y / unit, z / unit) for x in xs for y in ys for z in zs], [], FACES
    )
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.update()
    return obj


def build_rooms(unit=1.0):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.unit_settings.scale_length = unit
    for name, corners in WALLS.items():
        add_box(name, *corners, unit)


@contextmanager
def enabled():
    gaze_placement_addon.register()
    try:
        yield
    finally:
        gaze_placement_addon.unregister()


def ask_for(count):
    """One group of `count` panels, and few visitors to keep it quick."""
    brief = bpy.context.scene.gaze_placement.brief
    brief.visitors.simulated = 20
    bpy.ops.gaze_placement.add_group()
    brief.groups[0].use_count, brief.groups[0].count = True, count
    return brief.groups[0]


def hang_pictures_and_a_totem():
    """In one room, as the two are too small for a totem."""
    build_rooms()
    bpy.data.objects.remove(bpy.data.objects["Partition"])
    ask_for(5)
    bpy.ops.gaze_placement.add_group()
    brief = bpy.context.scene.gaze_placement.brief
    brief.visitors.venue, (pictures, totems) = "transit", brief.groups
    totems.use_count, totems.count = True, 1
    pictures.mounts.add().value, totems.mounts.add().value = "wall", "standing"
    bpy.ops.gaze_placement.place()


def panels():
    return [obj for obj in bpy.data.objects if "gaze_panel" in obj]


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0] if objects else None


def inventory():
    kinds = (
        "objects",
        "meshes",
        "materials",
        "images",
        "collections",
        "scenes",
        "cameras",
        "lights",
        "worlds",
    )
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}
