"""Put a whole hang away, and bring it back.

It waits in a collection that is in no scene, so nothing renders, exports or counts it. Its objects
give up their names meanwhile, which are their ids, so that another hang can have the same.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import bpy

from gaze_core.level.level import HungPanel

from ..data.tags import KNOWN_AS, MADE, STATE, is_panel, is_placed, known_as
from .custom_properties import read_panel, set_state
from .edits import edits_of, seal
from .hang import panel_objects
from .linking import (
    collection_for_panels,
    delete,
    in_use,
    of_other_scenes,
    stop_sharing,
    take_down,
)
from .parts import parts_by_panel

HOMES = "gaze_homes"  # on an object that is put away: the collections that it was in
SCENE_ITSELF = "scene"  # among those, the scene's own, to which nothing can point
Copies: TypeAlias = dict[bpy.types.Object, bpy.types.Object]  # by their originals


def put_away(context: bpy.types.Context) -> tuple[bpy.types.Collection, Copies]:
    """Move the hang into a new collection. Of what another scene has too, it gets a copy."""
    panels, parts = panel_objects(context.scene), parts_by_panel()
    objects = [*panels, *(part for panel in panels for part in parts[panel])]
    shared = of_other_scenes(context.scene)
    stop_sharing(context, set(objects), shared)
    here = in_use(context.view_layer)
    homes = _homes(context.scene, objects, here)
    elsewhere = {obj for each in {*bpy.data.collections, *shared} - here for obj in each.objects}
    staying = [obj for obj in objects if (obj if is_panel(obj) else obj.parent) in elsewhere]
    store, copies = _store_of_copies(staying)
    for obj in objects:
        if obj not in copies:
            store.objects.link(obj)
        kept = copies.get(obj, obj)
        kept[KNOWN_AS], kept[HOMES] = obj.name, homes[obj]
        _give_up_name(kept)
    take_down(context, panels)
    return store, copies


def bring_back(context: bpy.types.Context, store: bpy.types.Collection, as_copy: bool) -> Copies:
    """Hang what was put away. Unless a copy of it is hung, the collection goes."""
    store, copies = _store_of_copies(store.objects[:]) if as_copy else (store, {})
    objects = store.objects[:]
    usable = in_use(context.view_layer) - of_other_scenes(context.scene)
    usual = cache(lambda: collection_for_panels(context))
    for obj in objects:
        homes = obj.get(HOMES, {}).items()
        homes = [context.scene.collection if key == SCENE_ITSELF else to for key, to in homes]
        for home in [home for home in homes if home in usable] or [usual()]:
            if home.objects.get(obj.name) != obj:
                home.objects.link(obj)
        obj.pop(HOMES, None)
    bpy.data.collections.remove(store)
    _take_names_back(objects)
    return copies


def discard(store: bpy.types.Collection) -> None:
    """Delete what was put away, but for any object that the user has linked elsewhere."""
    objects = set(store.objects)
    bpy.data.collections.remove(store)
    delete({obj for obj in objects if not obj.users_collection})


def read_put_away(store: bpy.types.Collection, scale: float) -> list[HungPanel]:
    """Its panels, under the names that they hang by."""
    return [
        replace(read_panel(obj, scale), name=known_as(obj))
        for obj in store.objects
        if is_panel(obj)
    ]


def _homes(
    scene: bpy.types.Scene, objects: Sequence[bpy.types.Object], here: set[bpy.types.Collection]
) -> dict[bpy.types.Object, dict[str, object]]:
    homes: dict[bpy.types.Object, dict[str, object]] = {obj: {} for obj in objects}
    for number, collection in enumerate(here):
        home = {SCENE_ITSELF: True} if collection == scene.collection else {str(number): collection}
        for obj in homes.keys() & set(collection.objects):
            homes[obj] |= home
    return homes


def _give_up_name(obj: bpy.types.Object) -> None:
    obj.name = f"Put away {known_as(obj)}"


def _take_names_back(objects: Sequence[bpy.types.Object]) -> None:
    """If another scene's panel has the name, Blender adds a number. That is no edit."""
    numbered = []
    for obj in objects:
        name = known_as(obj)
        obj.name = name
        holder = bpy.data.objects.get((name, None)) if obj.name != name else None
        if holder and is_placed(holder) and not holder.users_scene:  # it was deleted
            _give_up_name(holder)
            obj.name = name
        if obj.name != name and is_panel(obj):
            numbered.append(obj)
    edited = edits_of(numbered).any
    for obj in objects:
        obj.pop(KNOWN_AS, None)
    seal([obj for obj in numbered if obj not in edited])


def _store_of_copies(objects: Sequence[bpy.types.Object]) -> tuple[bpy.types.Collection, Copies]:
    """Copies with their own meshes, materials and keyframes, and as free as the originals.

    Pictures, prefabs and the user's own meshes and materials are shared.
    """
    panels = [obj for obj in objects if is_panel(obj)]
    edits = edits_of(panels)
    store = bpy.data.collections.new("Gaze Alternative")
    store[MADE] = True
    copies = {obj: obj.copy() for obj in objects}
    own = cache(lambda data: data.copy() if data and MADE in data and data.is_editable else data)
    for obj, copy in copies.items():
        store.objects.link(copy)
        copy[KNOWN_AS] = known_as(obj)
        if obj.parent in copies:
            copy.parent = copies[obj.parent]
            copy.matrix_parent_inverse = obj.matrix_parent_inverse  # a new parent clears it
    for obj in panels:
        copy = copies[obj]
        copy.data = own(obj.data)
        for slot, original in zip(copy.material_slots, obj.material_slots, strict=True):
            if slot.link == "OBJECT" or copy.data != obj.data:
                slot.material = own(original.material)
        if obj.animation_data and obj.animation_data.action:
            copy.animation_data.action = obj.animation_data.action.copy()
        if obj in edits.any and obj.get(STATE, "free") == "free":
            set_state(copy, "pinned")
    seal([copies[obj] for obj in panels if obj not in edits.reworked])
    return store, copies
