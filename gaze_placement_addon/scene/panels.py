"""Read, write and clear the panels that this add-on hangs. They are known by a property, never by their names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import bpy

from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel
from gaze_core.outcome import Outcome

from .panel_mesh import MOST_VERTICES
from .panel_object import PanelMaker, image_shape
from .panel_properties import read_panel, state_of, world_matrix, write_forecast, write_identity, write_label
from .roles import MADE, is_panel

COLLECTION = "Gaze Panels"


def panel_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return sorted((obj for obj in scene.objects if is_panel(obj) and obj.type == "MESH"), key=lambda obj: obj.name)


def read_panels(context: bpy.types.Context, scale: float) -> tuple[HungPanel, ...]:
    objects = panel_objects(context.scene)
    if objects:
        context.view_layer.update()
    return tuple(read_panel(obj, scale) for obj in objects)


def write_panels(context: bpy.types.Context, outcome: Outcome, seed: int = 0) -> Outcome:
    """Replace the free panels; pinned and forbidden ones stay. Returns the outcome with the objects' names as ids."""
    for image in {panel.image for panel in outcome.panels if panel.image and not panel.pinned}:
        image_shape(image)  # a bad image is refused before anything changes
    old = panel_objects(context.scene)
    pinned = {obj.name: obj for obj in old if state_of(obj) == "pinned"}
    free = [obj for obj in old if state_of(obj) == "free"]
    for obj in filter(_is_remodelled, free):
        raise BadInput(f"{obj.name} was remodelled or joined with other geometry, and would be lost: pin or delete it.")
    _remove(context, free)
    maker = PanelMaker(outcome.model.venue, seed, outcome.metres_per_unit)
    collection, named = _collection(context), []
    for index, panel in enumerate(outcome.panels):
        obj = pinned.get(panel.id) if panel.pinned else None
        if obj is None:
            obj = maker.make(panel, index)
            collection.objects.link(obj)
        write_identity(obj, panel, outcome.brief_key)
        write_label(obj, panel, index + 1)
        write_forecast(obj, panel)
        named.append(replace(panel, id=obj.name))
    return replace(outcome, panels=tuple(named))


def write_forecasts(context: bpy.types.Context, outcome: Outcome) -> None:
    """Give this add-on's panels their new numbers. Nothing moves, and the user's own objects are not written to."""
    objects = {obj.name: obj for obj in panel_objects(context.scene)}
    for panel in outcome.panels:
        if panel.id in objects:
            write_forecast(objects[panel.id], panel)


def clear_panels(context: bpy.types.Context) -> int:
    """Remove all of this add-on's panels from the scene, and say how many there were. Remodelled ones stay."""
    objects = [obj for obj in panel_objects(context.scene) if not _is_remodelled(obj)]
    _remove(context, objects)
    ours = (item for item in context.scene.collection.children_recursive if MADE in item and item.is_editable)
    bpy.data.batch_remove([item for item in ours if not item.objects and not item.children])
    return len(objects)


def _is_remodelled(obj: bpy.types.Object) -> bool:
    obj.update_from_editmode()
    return len(obj.data.vertices) > MOST_VERTICES


def _shown(parent: bpy.types.LayerCollection) -> Iterator[bpy.types.Collection]:
    for layer in parent.children:
        if not (layer.exclude or layer.collection.hide_render or layer.collection.hide_viewport):
            yield layer.collection
            yield from _shown(layer)


def _collection(context: bpy.types.Context) -> bpy.types.Collection:
    """One of ours in which new panels will show."""
    for collection in _shown(context.view_layer.layer_collection):
        if MADE in collection and collection.is_editable:
            return collection
    collection = bpy.data.collections.new(COLLECTION)
    collection[MADE] = True
    context.scene.collection.children.link(collection)
    return collection


def _remove(context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
    if not objects:
        return
    if any(obj.mode != "OBJECT" for obj in objects):
        bpy.ops.object.mode_set(mode="OBJECT")
    context.view_layer.update()
    _release_children(set(objects))
    meshes = {obj.data for obj in objects}
    materials = {material for mesh in meshes for material in mesh.materials if material and material.node_tree}
    images = {node.image for item in materials for node in item.node_tree.nodes if getattr(node, "image", None)}
    bpy.data.batch_remove(objects)
    for data in (meshes, materials, images):
        _remove_unused(data)


def _release_children(parents: set[bpy.types.Object]) -> None:
    """What the user parented to a panel stays where it is."""
    for obj in bpy.data.objects:
        if obj.parent in parents and obj not in parents:
            world = world_matrix(obj)
            obj.parent = None
            obj.matrix_world = world


def _remove_unused(data: Iterable[bpy.types.ID]) -> None:
    bpy.data.batch_remove([item for item in data if MADE in item and not item.users])
