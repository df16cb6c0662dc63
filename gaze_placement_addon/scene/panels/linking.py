"""The collections that panels hang in, and taking panels out of them in this scene alone."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import bpy

from ..data.meshes import world_matrix
from ..data.tags import MADE
from .parts import parts_by_panel
from .picture_paths import images_of

COLLECTION = "Gaze Panels"
_Layer: TypeAlias = bpy.types.LayerCollection


def leave_edit_mode(objects: Iterable[bpy.types.Object]) -> None:
    """Go to Object Mode, if any of these is in another."""
    if any(obj.mode != "OBJECT" for obj in objects):
        bpy.ops.object.mode_set(mode="OBJECT")


def _rendered(parent: _Layer, and_visible: bool = False) -> Iterator[tuple[_Layer, _Layer]]:
    """Each collection below `parent` that renders, after the one that holds it."""
    for layer in parent.children:
        hidden = and_visible and layer.collection.hide_viewport
        if not (layer.exclude or layer.collection.hide_render or hidden):
            yield parent, layer
            yield from _rendered(layer, and_visible)


def in_use(view_layer: bpy.types.ViewLayer) -> set[bpy.types.Collection]:
    """The collections that render."""
    root = view_layer.layer_collection
    return {root.collection, *(layer.collection for _, layer in _rendered(root))}


def of_other_scenes(scene: bpy.types.Scene) -> set[bpy.types.Collection]:
    """The collections that any other scene has."""
    roots = [other.collection for other in bpy.data.scenes if other != scene]
    return {collection for root in roots for collection in (root, *root.children_recursive)}


def collection_for_panels(context: bpy.types.Context) -> bpy.types.Collection:
    """One of ours in which new panels will show, and in this scene alone."""
    shared = of_other_scenes(context.scene)
    for _, layer in _rendered(context.view_layer.layer_collection, and_visible=True):
        is_ours = MADE in layer.collection and layer.collection.is_editable
        if is_ours and layer.collection not in shared:
            return layer.collection
    collection = bpy.data.collections.new(COLLECTION)
    collection[MADE] = True
    context.scene.collection.children.link(collection)
    return collection


def shown_here_alone(context: bpy.types.Context) -> set[bpy.types.Object]:
    """The objects that show, and are neither in another scene nor put away."""
    shared = of_other_scenes(context.scene)
    elsewhere = shared | (set(bpy.data.collections) - in_use(context.view_layer))
    spared = {obj for collection in elsewhere for obj in collection.objects}
    layer = context.view_layer
    return {obj for obj in layer.objects if obj.visible_get(view_layer=layer)} - spared


def take_down(context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
    """Delete these panels, or unlink those that are also in another scene or put away.

    Their parts go with them, as do those that the user's deleting of a panel left behind.
    """
    parts = parts_by_panel()
    strays = [part for part in parts[None] if part.name in context.scene.objects]
    objects = [*objects, *(part for obj in objects for part in parts[obj]), *strays]
    if not objects:
        return
    leave_edit_mode(objects)
    going, shared = set(objects), of_other_scenes(context.scene)
    stop_sharing(context, going, shared)
    here = in_use(context.view_layer)
    elsewhere = {*bpy.data.collections, *shared} - here
    spared = going & {obj for collection in elsewhere for obj in collection.objects}
    for collection in here if spared else ():
        for obj in spared.intersection(collection.objects):
            collection.objects.unlink(obj)
    context.view_layer.update()
    delete(going - spared)


def stop_sharing(
    context: bpy.types.Context,
    going: set[bpy.types.Object],
    shared: set[bpy.types.Collection],
) -> None:
    """Give this scene its own copy of each shared collection that is about to lose panels."""
    while True:
        layers = _rendered(context.view_layer.layer_collection)
        sharing = (pair for pair in layers if pair[1].collection in shared)
        losing = (pair for pair in sharing if going.intersection(pair[1].collection.objects))
        parent, layer = next(losing, (None, None))
        if parent is None or layer is None:
            return
        own = layer.collection.copy()
        if parent.collection in shared:
            layer.exclude = True
        else:
            parent.collection.children.unlink(layer.collection)
        context.scene.collection.children.link(own)
        context.view_layer.update()


def delete(objects: set[bpy.types.Object]) -> None:
    """Remove these from the file, with the data of ours that they alone use."""
    _release_children(objects)
    meshes = _left_unused(obj.data for obj in objects)
    materials = _left_unused(material for mesh in meshes for material in mesh.materials if material)
    images = _left_unused(image for material in materials for image in images_of(material))
    bpy.data.batch_remove([*objects, *meshes, *materials, *images])  # each call scans the file


def _release_children(parents: set[bpy.types.Object]) -> None:
    """What the user parented to a panel stays where it is."""
    for obj in bpy.data.objects:
        if obj.parent in parents and obj not in parents:
            world = world_matrix(obj)
            obj.parent = None
            obj.matrix_world = world


def _left_unused(uses: Iterable[bpy.types.ID]) -> list[bpy.types.ID]:
    """Our data that has no other uses than these."""
    return [data for data, count in Counter(uses).items() if MADE in data and data.users <= count]
