"""The object or collection that a group names as its prefab. It is read, and never changed."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import bpy
import numpy as np

from gaze_core.arrays import Floats, unit
from gaze_core.errors import BadInput, choices
from gaze_core.level.level import Role
from gaze_core.level.prefab import Prefab

from ..data.materials import is_glass
from ..data.meshes import in_metres, mesh_of, shape_of, transformed, triangle_count
from ..data.paints import Paints
from ..data.roles import NOT_GEOMETRY, ROLE, role_of
from ..data.tags import BROUGHT_AS, MADE, PREFAB, UNIT, is_panel, is_placed, users_own
from ..data.units import metres_per_unit
from .face import Mark, Surface, measure

MOST_TRIANGLES, MOST_PARTS = 1_000_000, 1000
_FACE_WORDS = {"screen", "ad", "ads", "advert", "poster", "display", "face", "picture", "canvas"}
_BODY_WORDS = {"frame", "bezel", "case", "housing", "body", "post", "pole", "stand", "base"}


@dataclass(frozen=True, eq=False)
class Part:
    """One mesh or lamp of a prefab."""

    name: str
    data: bpy.types.ID  # the prefab's own, or else a mesh with its modifiers applied
    materials: tuple[bpy.types.Material | None, ...]
    matrix: Floats  # (4, 4) to the world, in metres


@dataclass(frozen=True, eq=False)
class Source:
    """A prefab as Blender has it. Do not keep one: it points into Blender's data."""

    data: bpy.types.ID  # the object or collection
    prefab: Prefab
    parts: tuple[Part, ...]
    to_face: Floats  # (4, 4) from the world, in metres


def find(name: str) -> bpy.types.ID | None:
    """The collection or object of this name, in a scene or not. Case counts only between two."""
    every = users_own()
    exact = (each for each in every if each.name == name)
    alike = (each for each in every if each.name.casefold() == name.strip().casefold())
    brought = (each for each in bpy.data.collections if each.get(BROUGHT_AS) == name)
    return next(brought, None) or next(exact, None) or next(alike, None)


def present(names: Collection[str]) -> list[str]:
    """Those of these prefabs that the file has."""
    return [name for name in names if name and find(name)]


def objects_of(data: bpy.types.ID) -> list[bpy.types.Object]:
    """A collection's objects, or an object with all that is parented to it."""
    every = data.all_objects if data.id_type == "COLLECTION" else (data, *data.children_recursive)
    return sorted((obj for obj in every if not is_placed(obj)), key=lambda obj: obj.name)


@contextmanager
def opened(context: bpy.types.Context, name: str, scale: float) -> Iterator[Source]:
    """The prefab of this name. Meshes that are made for it go afterwards, unless they are used."""
    data = find(name)
    if data is None:
        known = choices(name, (each.name for each in users_own()))
        raise BadInput(
            f"The prefab {name!r} is no object or collection of this file: "
            f"{known or 'link it'}, or give its prefab_file."
        )
    baked: dict[int, bpy.types.Mesh] = {}
    try:
        parts, surfaces = _read(context, data, data.get(UNIT, scale), baked)
        prefab, to_face = measure(name, surfaces)
        yield Source(data, prefab, tuple(parts), to_face)
    finally:
        if unused := [mesh for mesh in baked.values() if not mesh.users]:
            bpy.data.batch_remove(unused)


def measured(
    context: bpy.types.Context, names: Collection[str], scale: float | None
) -> dict[str, Prefab]:
    """The prefabs of these names, and those of the scene's panels that can still be used."""
    in_use = {str(obj.get(PREFAB, "")) for obj in context.scene.objects if is_panel(obj)}
    prefabs = {}
    for name in sorted({*names, *in_use} - {""}):
        passed_over = () if name in names else (BadInput,)
        units = metres_per_unit(context.scene, scale)
        with suppress(*passed_over), opened(context, name, units) as source:
            prefabs[name] = source.prefab
    return prefabs


def _read(
    context: bpy.types.Context, data: bpy.types.ID, scale: float, baked: dict[int, bpy.types.Mesh]
) -> tuple[list[Part], list[Surface]]:
    parts, surfaces, triangles = list[Part](), list[Surface](), 0
    with _evaluated(context, _shown(data)) as (depsgraph, originals):
        for instance in depsgraph.object_instances:
            obj, own = instance.object, instance.object.original
            left_out = own not in originals and (own.hide_render or role_of(own) in NOT_GEOMETRY)
            if obj.type not in ("MESH", "LIGHT") or left_out or not instance.show_self:
                continue
            own, matrix = originals.get(own, own), in_metres(instance.matrix_world, scale)
            if obj.type == "LIGHT":
                parts.append(Part(own.name, own.data, (), matrix))
                continue
            triangles += (count := triangle_count(mesh_of(obj)))
            if triangles > MOST_TRIANGLES or len(parts) >= MOST_PARTS:
                raise BadInput(
                    f"The prefab {data.name!r} is over the limit of {MOST_TRIANGLES:,} triangles "
                    f"or {MOST_PARTS:,} parts: name one board, not the level."
                )
            if count and np.isfinite(matrix).all():
                materials = [slot.material for slot in obj.material_slots]
                originals_of = tuple(each and each.original for each in materials)
                parts.append(Part(own.name, _mesh(obj, own, baked), originals_of, matrix))
                surfaces += _surfaces(parts[-1], mesh_of(obj), own, is_whole=own == data)
    if not surfaces:
        raise BadInput(f"The prefab {data.name!r} has no faces: name a mesh, or what holds some.")
    return parts, surfaces


def _shown(data: bpy.types.ID) -> list[bpy.types.Object]:
    """Without colliders and cutters. If all are hidden or ignored, the prefab is only parked."""
    objects = [obj for obj in objects_of(data) if obj.type != "EMPTY" or obj.instance_collection]
    for is_helper in (
        lambda obj: role_of(obj) in NOT_GEOMETRY,
        lambda obj: obj.hide_render,
        lambda obj: obj.hide_render and obj.display_type in ("WIRE", "BOUNDS"),
    ):
        if not all(map(is_helper, objects)):
            objects = [obj for obj in objects if obj == data or not is_helper(obj)]
    return objects


@contextmanager
def _evaluated(
    context: bpy.types.Context, objects: Sequence[bpy.types.Object]
) -> Iterator[tuple[bpy.types.Depsgraph, dict[bpy.types.Object, bpy.types.Object]]]:
    """A graph of visible twins, since what is hidden is not evaluated, and each twin's original."""
    scene, originals = bpy.data.scenes.new("Gaze Prefab"), {}
    try:
        scene.frame_current = context.scene.frame_current
        for obj in objects:
            originals[twin := obj.copy()] = obj
            twin.hide_viewport = False
            for modifier in twin.modifiers:
                modifier.show_viewport = modifier.show_render
            scene.collection.objects.link(twin)
        scene.view_layers[0].update()
        yield scene.view_layers[0].depsgraph, originals
    finally:
        bpy.data.batch_remove([scene, *originals])


def _mesh(
    evaluated: bpy.types.Object, own: bpy.types.Object, baked: dict[int, bpy.types.Mesh]
) -> bpy.types.Mesh:
    """Modifiers may refer to other objects, and so give another shape in another place."""
    if own.type == "MESH" and not own.modifiers:
        return own.data
    key = evaluated.data.as_pointer()
    if key not in baked:
        baked[key] = mesh_of(evaluated).copy()
        baked[key][MADE] = True
    return baked[key]


def _surfaces(
    part: Part, mesh: bpy.types.Mesh, obj: bpy.types.Object, is_whole: bool
) -> Iterator[Surface]:
    """One for each material. The name of the whole prefab says nothing about its parts."""
    shape, materials = shape_of(mesh), part.materials or (None,)
    corners = transformed(shape.vertices, part.matrix)[shape.triangles]
    corners = corners[:, ::-1] if np.linalg.det(part.matrix) < 0 else corners
    slot = np.where(
        np.isfinite(corners).all(axis=(1, 2)), shape.slot.clip(0, len(materials) - 1), -1
    )
    _, own_y, own_z = unit(part.matrix[:3, :3].T)
    root_y, root_z = _root_axes(obj, part.matrix)
    for index in np.unique(slot[slot >= 0]).tolist():
        material = materials[index]
        mark = _mark(material, Mark.MATERIAL_NAME) if material else Mark.NONE
        if (of_object := _mark(obj, Mark.NONE if is_whole else Mark.OBJECT_NAME)) is Mark.ROLE:
            mark = of_object
        mark = mark or of_object
        yield Surface(
            corners[slot == index],
            material.name if material else "",
            mark,
            is_textured=bool(material and Paints().of(material).texture),
            is_glass=bool(material and is_glass(material)),
            ups=np.array([root_z, own_y, own_z] if mark else [root_z]),
            front=-root_y,
        )


def _root_axes(obj: bpy.types.Object, matrix: Floats) -> Floats:
    """(2, 3) the Y and Z, in the world, of the object's topmost parent."""
    turn = matrix[:3, :3]
    while obj.parent:
        turn = turn @ np.linalg.pinv((obj.matrix_parent_inverse @ obj.matrix_basis).to_3x3())
        obj = obj.parent
    return unit(turn.T[1:])


def _mark(data: bpy.types.ID, by_name: Mark) -> Mark:
    if str(data.get(ROLE, "")).strip().lower() == Role.FACE:
        return Mark.ROLE
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", data.name)}
    return by_name if words & _FACE_WORDS and not words & _BODY_WORDS else Mark.NONE
