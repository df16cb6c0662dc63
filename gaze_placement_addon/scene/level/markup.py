"""Read the designer's markup: places, routes, candidates and volumes."""

from dataclasses import dataclass, field

import bpy
import numpy as np

from gaze_core.arrays import Floats, Ints, length
from gaze_core.errors import BadInput
from gaze_core.level.level import Place, Rectangle, Role, Volume

from ..data.meshes import (
    array_of,
    centre_lines,
    in_metres,
    mesh_of,
    shape_of,
    transformed,
    triangle_count,
    vertices_of,
)
from ..data.rectangles import slab_of
from ..data.roles import PLACES, VOLUMES
from .places import places_of

MIN_VOLUME_M = 0.01
FLAT_VOLUME_M = 3.0  # a plane drawn on the floor stands for the storey above it


@dataclass
class Markup:
    """What objects with a role say about the level, in metres."""

    scale: float
    places: list[Place] = field(default_factory=list)
    # Each route's name, object and world matrix.
    curves: list[tuple[str, bpy.types.Object, Floats]] = field(default_factory=list)
    routes: list[Floats] = field(default_factory=list)
    candidates: list[Rectangle] = field(default_factory=list)
    volumes: list[Volume] = field(default_factory=list)
    ground: dict[str, Floats] = field(default_factory=dict)  # (t, 3, 3) corners, by object
    # The points and edges of what an empty stands for.
    members: dict[str, list[tuple[Floats, Ints]]] = field(default_factory=dict)

    def trace_routes(self) -> None:
        """Turn the curves into routes, and let go of Blender's objects.

        Call it once the render graph is gone, since it makes data-blocks.
        """
        for _, obj, world in sorted(self.curves, key=lambda curve: curve[0]):
            self.routes += [transformed(line, world) for line in centre_lines(obj)]
        self.curves.clear()

    def add_member(self, group: str, obj: bpy.types.Object, matrix: Floats) -> None:
        """Note a mesh that an empty holds or instances.

        The empty marks where its meshes are, since its own origin may be anywhere.
        """
        self.members.setdefault(group, []).append(_wire(obj, in_metres(matrix, self.scale)))

    def add(self, name: str, role: Role, obj: bpy.types.Object, matrix: Floats) -> None:
        """Take in one evaluated object."""
        world = in_metres(matrix, self.scale)
        if not np.isfinite(world).all():
            raise BadInput(
                f"{name} has no valid position: move it onto the level, or take its role away."
            )
        if role in PLACES:
            points, edges = zip(*self.members.get(name) or [_wire(obj, world)], strict=True)
            starts = np.cumsum([0, *map(len, points)])
            joined = np.vstack([own + start for own, start in zip(edges, starts, strict=False)])
            self.places += places_of(name, role, np.vstack(points), joined)
        elif role in VOLUMES:
            self.volumes.append(Volume(name, role, _to_unit(obj, world)))
        elif role is Role.ROUTE:
            if obj.type != "CURVE":
                raise BadInput(
                    f"The route {name} is not a curve: convert it to one, or take its role away."
                )
            self.curves.append((name, obj.original, world))
        elif role is Role.GROUND:
            if obj.type != "MESH" or not triangle_count(mesh := mesh_of(obj)):
                raise BadInput(
                    f"The ground {name} has no faces: use a mesh, or take its role away."
                )
            shape = shape_of(mesh)
            self.ground[name] = transformed(shape.vertices, world)[shape.triangles]
        elif role is Role.VISITOR and obj.type != "CAMERA":
            raise BadInput(
                f"The visitor {name} is not a camera: parent one to it and give that the role."
            )
        elif role is Role.CANDIDATE:
            if obj.type != "MESH":
                raise BadInput(
                    f"The candidate {name} is not a mesh: "
                    "use an upright plane, or take its role away."
                )
            self.candidates.append(slab_of(name, mesh_of(obj), matrix, self.scale)[0])


def _wire(obj: bpy.types.Object, world: Floats) -> tuple[Floats, Ints]:
    """Its points in the world, and (e, 2) edges. What is no sound mesh is joined into one piece."""
    points = transformed(_points(obj), world)
    if obj.type == "MESH" and len((mesh := mesh_of(obj)).vertices) == len(points) and mesh.edges:
        return points, array_of(mesh.attributes[".edge_verts"].data, "value", 2, np.int32)
    return points, np.arange(len(points))[:, None] * (0, 1)


def _points(obj: bpy.types.Object) -> Floats:
    points = vertices_of(mesh_of(obj)) if obj.type == "MESH" else np.array(obj.bound_box)
    points = points[np.isfinite(points).all(axis=1)]
    return points if len(points) and obj.type != "EMPTY" else np.zeros((1, 3))


def _to_unit(obj: bpy.types.Object, world: Floats) -> Floats:
    points = (
        np.array([[-1.0] * 3, [1.0] * 3]) * obj.empty_display_size
        if obj.type == "EMPTY"
        else _points(obj)
    )
    low, high = points.min(axis=0), points.max(axis=0)
    centre = transformed(((low + high) / 2)[None], world)[0]
    half = world[:3, :3].T * ((high - low) / 2)[:, None]
    flat = np.flatnonzero(~(length(half) >= MIN_VOLUME_M / 2))
    if len(flat) > 1:
        raise BadInput(f"{obj.name} encloses no space: give it a size, or take its role away.")
    for axis in flat:
        across = np.cross(half[axis - 1], half[axis - 2])
        across /= length(across)
        lying = abs(across[2]) > 0.9
        half[axis] = across * (FLAT_VOLUME_M / 2 if lying else 0.25)
        centre[2] += FLAT_VOLUME_M / 2 - 0.01 if lying else 0.0
    return np.linalg.inv(np.vstack([np.column_stack([half.T, centre]), [0, 0, 0, 1]]))
