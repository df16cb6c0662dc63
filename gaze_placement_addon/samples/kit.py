"""Model with boxes, in metres. A span is a pair of coordinates along one axis, in either order."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeAlias

import bpy
import numpy as np
from mathutils import Matrix, Vector

from .outlines import offset

Span = tuple[float, float]
Point = Sequence[float] | np.ndarray
Material: TypeAlias = bpy.types.Material


class Model:
    """Faces that will become one object."""

    def __init__(self) -> None:
        self.vertices: list[Point] = []
        self.faces: list[tuple[list[int], Material, bool]] = []  # corners, material, smooth

    def add(
        self,
        vertices: Iterable[Point],
        faces: Iterable[Sequence[int]],
        material: Material,
        smooth: bool = False,
    ) -> None:
        first = len(self.vertices)
        self.vertices += vertices
        self.faces += [([first + corner for corner in face], material, smooth) for face in faces]

    def face(self, corners: Sequence[Point] | np.ndarray, material: Material) -> None:
        """One face, whose corners run anticlockwise as seen from its front."""
        self.add(map(tuple, corners), [range(len(corners))], material)

    def loft(self, rows: Sequence[np.ndarray], material: Material, closed: bool = False) -> None:
        """A skin over rows of points. It faces up where each row lies left of the one before."""
        points, index = np.unique(np.concatenate(rows), axis=0, return_inverse=True)
        grid = index.reshape(len(rows), -1)
        if closed:
            grid = np.column_stack([grid, grid[:, 0]])
        quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
        faces = (list(dict.fromkeys(quad)) for quad in quads.reshape(-1, 4).tolist())
        self.add(points.tolist(), [face for face in faces if len(face) > 2], material)

    def sweep(
        self, path: np.ndarray, profile: Sequence[Span], material: Material, closed: bool = False
    ) -> None:
        """A profile of distances to the left and heights, drawn along a path from right to left."""
        self.loft([offset(path, left, up, closed) for left, up in profile], material, closed)

    def beam(self, start: Point, end: Point, width: float, material: Material) -> None:
        """A square bar between two points."""
        along = Vector(end) - Vector(start)
        with self.moved(Matrix.Translation(start) @ along.to_track_quat("Z").to_matrix().to_4x4()):
            self.box(around(0, width), around(0, width), (0, along.length), material)

    @contextmanager
    def moved(self, matrix: Matrix) -> Iterator[None]:
        """What is modelled inside is then moved by this matrix."""
        first = len(self.vertices)
        yield
        self.vertices[first:] = [matrix @ Vector(point) for point in self.vertices[first:]]

    def mesh(self, name: str) -> bpy.types.Mesh:
        """The faces as a mesh, which any number of objects can share."""
        materials = list(dict.fromkeys(material for _, material, _ in self.faces))
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(self.vertices, [], [corners for corners, _, _ in self.faces])
        mesh.polygons.foreach_set(
            "material_index", [materials.index(material) for _, material, _ in self.faces]
        )
        mesh.polygons.foreach_set("use_smooth", [smooth for _, _, smooth in self.faces])
        for material in materials:
            mesh.materials.append(material)
        return mesh

    def box(self, x: Span, y: Span, z: Span, material: Material) -> None:
        (left, right), (bottom, top) = sorted(x), sorted(z)
        self.prism([(left, bottom), (right, bottom), (right, top), (left, top)], y, material)

    def prism(self, outline: Sequence[Span], y: Span, material: Material) -> None:
        """An outline in X and Z, drawn out along Y."""
        count = len(outline)
        sides = [
            (at, at + count, (at + 1) % count + count, (at + 1) % count) for at in range(count)
        ]
        ends = [range(count), range(2 * count - 1, count - 1, -1)]
        self.add(
            [(x, depth, z) for depth in sorted(y) for x, z in outline], [*ends, *sides], material
        )

    def lathe(
        self,
        at: Point,
        profile: Sequence[Span],
        material: Material,
        sides: int = 20,
        smooth: bool = True,
    ) -> None:
        """A profile of radii and heights, turned about the vertical."""
        turns = [
            (math.cos(math.tau * side / sides), math.sin(math.tau * side / sides))
            for side in range(sides)
        ]
        points = [
            (at[0] + radius * x, at[1] + radius * y, at[2] + z)
            for radius, z in profile
            for x, y in turns
        ]
        edges = [
            (row + side, row + (side + 1) % sides)
            for row in range(0, len(points) - sides, sides)
            for side in range(sides)
        ]
        self.add(points, [(a, b, b + sides, a + sides) for a, b in edges], material, smooth)

    def text(
        self, words: str, at: Point, facing_deg: float, size: float, material: Material
    ) -> None:
        """Upright lettering centred on `at`. At 0 degrees it faces -Y, and at 90 it faces +X."""
        curve = bpy.data.curves.new(words, "FONT")
        curve.body, curve.size, curve.resolution_u, curve.offset = words, size, 3, size * 0.012
        curve.align_x = curve.align_y = "CENTER"
        obj = bpy.data.objects.new(words, curve)
        mesh = obj.to_mesh()
        place = (
            Matrix.Translation(at)
            @ Matrix.Rotation(math.radians(facing_deg), 4, "Z")
            @ Matrix.Rotation(math.pi / 2, 4, "X")
        )
        self.add(
            [place @ vertex.co for vertex in mesh.vertices],
            [face.vertices[:] for face in mesh.polygons],
            material,
        )
        bpy.data.batch_remove([obj, curve])

    def wall(
        self,
        x: Span,
        y: Span,
        z: Span,
        material: Material,
        doors: Sequence[Span] = (),
        head: float = 0,
    ) -> None:
        """A box with doorways: spans along its longer side, open up to the height `head`."""
        along_x = abs(x[1] - x[0]) > abs(y[1] - y[0])
        cuts = sorted([*(x if along_x else y), *(end for door in doors for end in door)])
        for rank, span in enumerate(pairwise(cuts)):
            bottom = max(z[0], head) if rank % 2 else z[0]
            if bottom < z[1]:
                self.box(span if along_x else x, y if along_x else span, (bottom, z[1]), material)


@contextmanager
def model(name: str, turn_deg: float = 0, bevel: float = 0) -> Iterator[Model]:
    """Build an object, and then turn it about the world's Z axis."""
    built = Model()
    yield built
    mesh = built.mesh(name)
    mesh.transform(Matrix.Rotation(math.radians(turn_deg), 4, "Z"))
    obj = put(name, mesh)
    if bevel:
        modifier = obj.modifiers.new("Bevel", "BEVEL")
        modifier.width, modifier.segments = bevel, 2


def around(middle: float, size: float) -> Span:
    return middle - size / 2, middle + size / 2


def put(name: str, data: bpy.types.ID | None = None, at: Point = (0, 0, 0)) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    obj.location = at
    bpy.context.scene.collection.objects.link(obj)
    return obj


def pose(at: Point = (0, 0, 0), along: Point = (1, 0), scale: float = 1) -> Matrix:
    """The matrix that moves the origin to `at`, and turns the X axis to the direction `along`."""
    turn = Matrix.Rotation(math.atan2(along[1], along[0]), 4, "Z")
    return Matrix.Translation(at) @ turn @ Matrix.Scale(scale, 4)


def instance(mesh: bpy.types.Mesh, at: Point, along: Point = (1, 0), scale: float = 1) -> None:
    """One more object that shares this mesh."""
    put(mesh.name, mesh).matrix_basis = pose(at, along, scale)


def ceiling_light(at: Point, size: Span, watts: float, colour: Point = (1.0, 0.95, 0.88)) -> None:
    light = bpy.data.lights.new("Light", "AREA")
    light.shape, light.energy, light.color = "RECTANGLE", watts, colour
    light.size, light.size_y = size
    put("Light", light, at).visible_camera = False


def camera(at: Point, towards: Point, lens_mm: float = 20) -> None:
    obj = bpy.context.scene.camera = put("Camera", bpy.data.cameras.new("Camera"), at)
    obj.data.lens, obj.data.clip_end = lens_mm, 5000
    obj.rotation_euler = (Vector(towards) - Vector(at)).to_track_quat("-Z", "Y").to_euler()
