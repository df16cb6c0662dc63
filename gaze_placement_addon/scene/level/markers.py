"""The empties that have no role, which a designer may name as destinations."""

from collections.abc import Sequence

import bpy
import numpy as np

from gaze_core.arrays import Point

from ..data.meshes import array_of, world_matrix


def markers_of(
    objects: bpy.types.bpy_prop_collection, empties: Sequence[bpy.types.Object], scale: float
) -> tuple[tuple[str, Point], ...]:
    """Each one's name and place. One that holds meshes is at their middle, wherever its origin."""
    if not empties:
        return ()
    held = _middles(objects)
    points = ((obj.name, held.get(obj) or world_matrix(obj).translation) for obj in empties)
    placed = ((name, (x * scale, y * scale, z * scale)) for name, (x, y, z) in points)
    return tuple(sorted(each for each in placed if abs(sum(each[1])) < np.inf))


def _middles(objects: bpy.types.bpy_prop_collection) -> dict[bpy.types.Object, list[float]]:
    """For each parent, the mean middle of the meshes below it."""
    listed = objects[:]
    rows = {obj: row for row, obj in enumerate(listed)}
    parent = np.array([rows.get(obj.parent, -1) for obj in listed])
    meshes = np.array(
        [row for row in np.flatnonzero(parent >= 0) if listed[row].type == "MESH"], int
    )
    if not len(meshes):
        return {}
    own = array_of(objects, "bound_box", 24)[meshes].reshape(-1, 8, 3).mean(axis=1)
    matrices = array_of(objects, "matrix_world", 16)[meshes].reshape(-1, 4, 4)
    middles = np.einsum("ni,nij->nj", np.column_stack([own, np.ones(len(own))]), matrices)
    sums, above = np.zeros((len(listed), 4)), parent[meshes]
    while len(above):
        np.add.at(sums, above, middles)
        above, middles = parent[above][parent[above] >= 0], middles[parent[above] >= 0]
    return {listed[row]: (sums[row, :3] / sums[row, 3]).tolist() for row in sums[:, 3].nonzero()[0]}
