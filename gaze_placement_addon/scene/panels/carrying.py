"""Put a panel's object elsewhere while it is dragged, with its supports, and take that back."""

from collections.abc import Callable
from functools import cached_property

import bmesh
import bpy
from mathutils import Matrix, Vector

from gaze_core.level.level import Rectangle

from .edits import resealer
from .objects import PanelMaker
from .supports import AS_BUILT, Supported, needs_supports

ROUNDING = 1e-5  # of a matrix in single precision
PARALLEL_COS = 0.99


def can_be_carried(obj: bpy.types.Object) -> bool:
    """Not if the user has tied it to something, locked it or mirrored it."""
    tied = obj.parent or obj.constraints or any((*obj.lock_location, *obj.lock_rotation))
    return not (tied or obj.matrix_world.is_negative)


def is_same(one: Matrix, other: Matrix) -> bool:
    """Whether two matrices differ by no more than rounding."""
    return all(abs(value) < ROUNDING for row in one - other for value in row)


class Carrier:
    """For one drag of one panel, which had the matrix `rest`. Do not keep it past an undo."""

    def __init__(self, obj: bpy.types.Object, rest: Matrix, scale: float) -> None:
        self.obj, self.rest, self._scale = obj, rest, scale
        self._maker = PanelMaker(False, 0, scale)
        self._mesh: bmesh.types.BMesh | None = None  # as it was, once it has been changed
        self._slots, self._as_built = len(obj.data.materials), obj.data.get(AS_BUILT)

    def put(self, dragged: Rectangle, held: Rectangle) -> None:
        """Shift and turn the object from where its face is to where it is held."""
        matrix = self.obj.matrix_world.copy()
        depth = matrix.col[1].xyz
        if abs(depth.normalized().dot(Vector(dragged.normal))) > PARALLEL_COS:
            # A larger picture is no thicker, or its back would sink into the wall.
            matrix.col[1].xyz = depth.normalized() * self.rest.col[1].xyz.length
        turn = Vector(held.normal[:2]).angle_signed(Vector(dragged.normal[:2]))
        there, here = (Vector(face.center) / self._scale for face in (held, dragged))
        matrix = (
            Matrix.Translation(there)
            @ Matrix.Rotation(turn, 4, "Z")
            @ Matrix.Translation(-here)
            @ matrix
        )
        if not is_same(matrix, self.obj.matrix_world):
            self.obj.matrix_world = matrix

    def support(self, panel: Supported) -> None:
        """Give it these supports, unless its mesh is shared or they are the user's own work."""
        self.restore()
        mesh = self.obj.data
        if mesh.users == 1 and needs_supports(self.obj, panel, self._scale):
            reseal, self._mesh = self._reseal, bmesh.new()
            self._mesh.from_mesh(mesh)
            self._maker.support(self.obj, panel)
            reseal()

    def restore(self) -> None:
        """Give it back the supports that it had. Blender itself restores its place."""
        if self._mesh is None:
            return
        mesh, kept, self._mesh = self.obj.data, self._mesh, None
        kept.to_mesh(mesh)
        if len(mesh.materials) > self._slots:
            mesh.materials.pop()
        if self._as_built is None:
            del mesh[AS_BUILT]
        else:
            mesh[AS_BUILT] = self._as_built
        mesh.update()
        self._reseal()

    @cached_property
    def _reseal(self) -> Callable[[], None]:
        return resealer(self.obj)
