"""Small things to build test scenes from."""

from itertools import product

import bpy
import numpy as np

from gaze_core.brief.brief import Brief
from gaze_core.brief.level import LevelSettings
from gaze_core.outcome import ModelCard, Panel
from gaze_core.progress import finish
from gaze_core.result import Result
from gaze_placement_addon.scene.level.read import read_level

BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def add(name, data=None, at=(0, 0, 0), into=None):
    obj = bpy.data.objects.new(name, data)
    obj.location = at
    (into or bpy.context.scene.collection).objects.link(obj)
    return obj


def mesh(name, vertices, faces, **where):
    data = bpy.data.meshes.new(name)
    data.from_pydata(vertices, [], faces)
    return add(name, data, **where)


def box(name, low=(0, 0, 0), high=(1, 1, 1), **where):
    return mesh(name, list(product(*zip(low, high, strict=True))), BOX_FACES, **where)


def room(units_per_metre=1):
    """6 x 5 x 3 m, with a corner at the origin."""
    return box("Room", (0, 0, 0), np.multiply((6, 5, 3), units_per_metre))


def collection(name, linked=True):
    made = bpy.data.collections.new(name)
    if linked:
        bpy.context.scene.collection.children.link(made)
    return made


def instance(name, of, at=(0, 0, 0)):
    obj = add(name, at=at)
    obj.instance_type, obj.instance_collection = "COLLECTION", of
    return obj


def read(without=(), as_seen=False, **settings):
    return finish(read_level(bpy.context, LevelSettings(**settings), without, as_seen))


def bounds(level):
    return np.array([level.vertices.min(axis=0), level.vertices.max(axis=0)])


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def inventory():
    """The names of all data-blocks, by kind."""
    kinds = (
        "scenes",
        "objects",
        "collections",
        "meshes",
        "materials",
        "images",
        "cameras",
        "lights",
        "worlds",
    )
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


def values(*structs):
    """Every plain property of these structs."""
    plain = {"BOOLEAN", "INT", "FLOAT", "STRING", "ENUM"}
    return [
        (item.identifier, np.array(getattr(struct, item.identifier)).tolist())
        for struct in structs
        for item in struct.bl_rna.properties
        if item.type in plain and not item.is_readonly and item.identifier != "use_nodes"
    ]


def panel(
    name="Panel", center=(3.0, 4.97, 1.5), normal=(0.0, -1.0, 0.0), width=1.2, height=0.9, **more
):
    eye = tuple(np.add(center, np.multiply(normal, 2.5)))
    forecast = {
        "gaze_s": 4.0,
        "gaze_low_s": 2.0,
        "gaze_high_s": 8.0,
        "looked": 0.4,
        "reasons": ("large",),
    }
    viewing = {"impressions": 1.0, "in_view_s": 5.0, "reach": 0.9, "eye": eye}
    where = {
        "slot": "a",
        "storey": 0,
        "room": 0,
        "floor_z": 0.0,
        "wall_left": 3.0,
        "wall_right": 3.0,
    }
    return Panel(
        name, "Panels", center, normal, width, height, **(forecast | viewing | where | more)
    )


def outcome(*panels, scale=1.0, venue="museum"):
    card = ModelCard(venue, venue, "", "")
    return Result(
        panels, (), card, scale, 60.0, "key", brief=Brief(), forecaster=None, candidates=None
    )
