"""Bring prefabs in from files of their own, so that one brief serves levels that lack them."""

from pathlib import Path

import bpy

from gaze_core.brief.brief import Brief
from gaze_core.errors import BadInput, choices

from ..data.tags import BROUGHT_AS, UNIT
from ..data.units import metres_per_unit
from ..prefabs.source import objects_of
from .formats import check_level_file
from .levels import import_file, reading

STAMP = "gaze_file"  # the name, size and date of the file that a collection was brought from


def bring_in_prefabs(context: bpy.types.Context, brief: Brief) -> None:
    """Each becomes a collection in no scene. It is brought again only if its file has changed."""
    for group in (group for group in brief.groups if group.prefab_file):
        path = Path(group.prefab_file)
        check_level_file(path)
        stamp = f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}"
        earlier = [each for each in bpy.data.collections if each.get(BROUGHT_AS) == group.prefab]
        if earlier and earlier[0].get(STAMP) == stamp:
            continue
        with reading(path):
            is_blend = path.suffix.lower() == ".blend"
            objects, unit = _linked(path, group.prefab) if is_blend else _imported(context, path)
        outdated = [obj for each in earlier for obj in each.objects if not obj.library]
        bpy.data.batch_remove([*earlier, *(obj for obj in outdated if obj.users == 1)])
        collection = bpy.data.collections.new(group.prefab)
        collection[BROUGHT_AS], collection[STAMP], collection[UNIT] = group.prefab, stamp, unit
        for obj in objects:
            collection.objects.link(obj)


def _linked(path: Path, name: str) -> tuple[list[bpy.types.Object], float]:
    """The objects of what has this name, or else the file's, and its metres per unit."""
    if path == Path(bpy.data.filepath):
        raise BadInput(f"{path.name} is the level itself: leave prefab_file out.")
    with bpy.data.temp_data() as aside:
        with aside.libraries.load(str(path)) as (there, here):
            here.scenes = there.scenes[:1]
        unit = metres_per_unit(here.scenes[0], None) if here.scenes else 1.0
    with bpy.data.libraries.load(str(path), link=True, relative=True) as (there, here):
        names = [*there.collections, *there.objects]
        here.collections = [name] * (name in there.collections)
        here.objects = [] if here.collections else there.objects[:]  # a parent brings no children
    if named := [each for each in (*here.collections, *here.objects) if each.name == name]:
        return objects_of(named[0]), unit
    if name != path.stem:
        remedy = choices(name, names) or "choose another file"
        raise BadInput(f"{path.name} has no object or collection {name!r}: {remedy}.")
    return here.objects, unit


def _imported(context: bpy.types.Context, path: Path) -> tuple[list[bpy.types.Object], float]:
    """All that the file holds. Importers differ over Unit Scale, so theirs is a scene in metres."""
    before, scene = set(bpy.data.collections), bpy.data.scenes.new("Gaze Prefab")
    window, own = context.window, context.scene
    try:
        window.scene = scene
        import_file(path)
        return scene.objects[:], 1.0
    finally:
        window.scene = own
        bpy.data.batch_remove([scene, *(set(bpy.data.collections) - before)])
