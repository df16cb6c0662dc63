"""One pass over the render graph, copying out everything that a level needs.

Nothing kept here points into Blender.
"""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from gaze_core.arrays import Floats
from gaze_core.errors import BadInput
from gaze_core.level.appearance import Paint
from gaze_core.level.level import Light, Role

from ..data.materials import is_fog, is_glass
from ..data.meshes import Shape, array_of, colours_of, mesh_of, shape_of, triangle_count, uvs_of
from ..data.paints import Paints
from ..data.rectangles import as_point
from ..data.roles import NOT_GEOMETRY, PLACES, is_navmesh, is_under_helper, role_of
from ..data.tags import UNREAD_TEXTURE, is_placed
from .markup import Markup
from .own_signs import OwnSign

MAX_TRIANGLES = 30_000_000
MAX_INSTANCES = 1_000_000
TEXTURES_UNREAD = (
    "Blender cannot read this level's KTX2, AVIF or DDS textures, so painted doors and clear parts "
    "count as wall: export it with PNG, JPEG or WebP textures."
)


@dataclass(frozen=True)
class Surface:
    """What a material means to a visitor."""

    name: str = ""
    glass: bool = False
    fog: bool = False
    paint: Paint = field(default=Paint(), hash=False)


@dataclass
class Batch:
    """All the objects and instances that show one mesh in the same materials."""

    shape: Shape
    surfaces: tuple[Surface, ...]  # by material slot
    glass: bool  # by its role, whatever the materials
    names: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # into the capture's matrices
    uv_maps: dict[str | None, Floats] = field(default_factory=dict)
    vertex_colours: dict[str | None, Floats] = field(default_factory=dict)

    def take_layers(self, mesh: bpy.types.Mesh) -> None:
        """Copy those of the mesh's UV maps and vertex colours that its paints use."""
        paints = [surface.paint for surface in self.surfaces]
        laid = (each for paint in paints for each in (paint, paint.glow, paint.mask))
        for paint in filter(None, laid):
            for name, layers, read in (
                (paint.uv_map, self.uv_maps, uvs_of),
                (paint.vertex_colours, self.vertex_colours, colours_of),
            ):
                if name is None or name in layers:
                    continue
                if (layer := read(mesh, name)) is not None:
                    layers[name] = layer


class Capture:
    """The meshes, lights and markup of a scene. A shared mesh is copied once."""

    def __init__(
        self, scale: float, without: Collection[str], as_seen: bool, parked: Collection[str]
    ) -> None:
        self.batches: dict[tuple[int, tuple[Surface, ...], bool], Batch] = {}
        self.matrices: Floats = np.empty((0, 4, 4))
        self.lights: list[Light] = []
        self.markup = Markup(scale)
        self.signs: dict[str, OwnSign] = {}
        self.warnings: dict[str, None] = {}  # each once, in order
        self.without = without
        self.parked = parked  # prefabs, whose instances elsewhere are part of the level
        self._scale, self._as_seen = scale, as_seen
        self._shapes: dict[int, Shape] = {}
        self._surfaces: dict[int, Surface] = {}
        self._paints = Paints()
        self._roles: dict[int, Role | None] = {}
        self._triangles = self._instances = 0

    def take(self, depsgraph: bpy.types.Depsgraph) -> None:
        """Copy every object instance that renders and belongs to the level."""
        # Curves, text and metaballs come a second time, as instances of the mesh that they render
        # as.
        for row, instance in enumerate(depsgraph.object_instances):
            obj = instance.object
            role = self._role(obj.original)
            outer = self._role(instance.parent.original) if instance.is_instance else None
            if outer in NOT_GEOMETRY or not instance.show_self:
                continue
            if self.parked and (instance.parent or obj).name in self.parked:
                self._keep_out(instance)
                continue
            if role and instance.is_instance and instance.parent.instance_type == "COLLECTION":
                self._take_markup(instance, role)
            if role in NOT_GEOMETRY:
                continue
            if obj.type == "LIGHT":
                self.lights.append(_light(obj.data, instance.matrix_world, self._scale))
            elif obj.type == "MESH" and obj.visible_camera:
                self._take_mesh(instance, row, Role.GLASS in (role, outer), role is Role.SIGN)
        columns = array_of(depsgraph.object_instances, "matrix_world", 16)
        self.matrices = columns.reshape(-1, 4, 4).swapaxes(1, 2)

    def _role(self, obj: bpy.types.Object) -> Role | None:
        key = obj.as_pointer()
        if key not in self._roles:
            left_out = (is_placed(obj) and not self._as_seen) or obj.name in self.without
            left_out |= role_of(obj) is Role.GROUND and is_navmesh(obj)
            left_out |= is_under_helper(obj)
            role = Role.IGNORE if left_out else role_of(obj)
            if role in (None, Role.SIGN):
                role = self._inherited(obj.parent) or role
            self._roles[key] = role
        return self._roles[key]

    def _inherited(self, parent: bpy.types.Object | None) -> Role | None:
        """An empty stands for the group below it, as importers make them."""
        role = self._role(parent) if parent and parent.type == "EMPTY" else None
        return role if role in (Role.IGNORE, Role.GLASS) else None

    def _group(
        self, obj: bpy.types.Object | None, roles: Collection[Role]
    ) -> bpy.types.Object | None:
        """The nearest empty, from this object upward, that has one of these roles."""
        while obj and not (obj.type == "EMPTY" and self._role(obj) in roles):
            obj = obj.parent
        return obj

    def _take_sign(
        self, instance: bpy.types.DepsgraphObjectInstance, sign: bpy.types.Object, shape: Shape
    ) -> None:
        """`sign` is the instance's own object, or an empty that holds it."""
        is_own, name = sign == instance.object.original, sign.name
        if is_own and instance.is_instance and instance.parent.original != sign:
            name = f"{name} in {instance.parent.name}"
        if name not in self.signs:
            self.signs[name] = OwnSign.of(sign, (instance if is_own else sign).matrix_world)
        self.signs[name].add(shape, instance.matrix_world, self._scale)

    def _keep_out(self, instance: bpy.types.DepsgraphObjectInstance) -> None:
        """A prefab that is parked in sight is no part of the level, but no panel may cut it."""
        obj = instance.object
        if obj.type == "MESH" and np.isfinite(instance.matrix_world).all():
            with suppress(BadInput):  # a wire encloses no space
                self.markup.add(obj.name, Role.KEEP_OUT, obj, instance.matrix_world)

    def _take_markup(self, instance: bpy.types.DepsgraphObjectInstance, role: Role) -> None:
        obj = instance.object
        if obj.type == obj.original.type:
            self.markup.add(
                f"{obj.name} in {instance.parent.name}", role, obj, instance.matrix_world
            )

    def _take_mesh(
        self, instance: bpy.types.DepsgraphObjectInstance, row: int, glass: bool, is_sign: bool
    ) -> None:
        obj = instance.object
        mesh = mesh_of(obj)
        count = triangle_count(mesh)
        if not count:
            return
        self._count(count)
        holder = (instance.parent if instance.is_instance else obj).original
        if place := self._group(holder, PLACES):
            self.markup.add_member(place.name, obj, instance.matrix_world)
        pointer = obj.data.as_pointer()
        if pointer not in self._shapes:
            self._shapes[pointer] = shape_of(mesh)
        if sign := obj.original if is_sign else self._group(holder, (Role.SIGN,)):
            self._take_sign(instance, sign, self._shapes[pointer])
        surfaces = tuple(self._surface(slot.material) for slot in obj.material_slots) or (
            Surface(),
        )
        key = pointer, surfaces, glass
        if key not in self.batches:
            self.batches[key] = Batch(self._shapes[pointer], surfaces, glass)
            self.batches[key].take_layers(mesh)
        self.batches[key].names.append(
            (instance.parent if self._as_seen and instance.is_instance else obj).name
        )
        self.batches[key].rows.append(row)

    def _count(self, triangles: int) -> None:
        self._triangles += triangles
        self._instances += 1
        if self._triangles > MAX_TRIANGLES or self._instances > MAX_INSTANCES:
            raise BadInput(
                f"The level is over the limit of {MAX_TRIANGLES:,} triangles or "
                f"{MAX_INSTANCES:,} instances: "
                "give dense detail, such as foliage, the role 'ignore'."
            )

    def _surface(self, material: bpy.types.Material | None) -> Surface:
        if material is None:
            return Surface()
        key = material.as_pointer()
        if key not in self._surfaces:
            original = material.original
            if UNREAD_TEXTURE in original:
                self.warnings[TEXTURES_UNREAD] = None
            self._surfaces[key] = Surface(
                material.name, is_glass(original), is_fog(original), self._paints.of(original)
            )
        return self._surfaces[key]


def _light(light: bpy.types.Light, matrix: Any, scale: float) -> Light:
    # Blender lets light fall off over units, not metres, so a lamp's power goes with the square of
    # the scale.
    watts = (
        light.energy
        * 2 ** getattr(light, "exposure", 0.0)
        * (1.0 if light.type == "SUN" else scale**2)
    )
    return Light(
        position=as_point([value * scale for value in matrix.translation]),
        watts=max(watts, 0.0),
        kind=light.type.lower(),
        direction=as_point(-matrix.col[2].xyz.normalized()),
        cone_deg=math.degrees(light.spot_size) if light.type == "SPOT" else 180.0,
    )
