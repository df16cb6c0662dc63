"""The centre lines of a curve, as Blender draws them."""

import bpy
import numpy as np

from gaze_core.arrays import Floats

from .meshes import vertices_of


def centre_lines(obj: bpy.types.Object) -> list[Floats]:
    """A polyline for each spline, in the object's own axes, whatever bevel or fill the curve has."""
    obj.update_from_editmode()
    bare = obj.data.copy()
    bare.dimensions, bare.bevel_mode = "3D", "ROUND"
    bare.bevel_depth = bare.extrude = bare.offset = 0.0
    holder = bpy.data.objects.new(obj.name, bare)
    try:
        wire = holder.to_mesh()
        vertices, edges = (
            vertices_of(wire),
            np.array([edge.vertices[:] for edge in wire.edges], int).reshape(-1, 2),
        )
    finally:
        bpy.data.batch_remove([holder, bare])
    runs = np.split(edges, np.flatnonzero(edges[1:, 0] != edges[:-1, 1]) + 1)
    lines = [vertices[np.append(run[:, 0], run[-1, 1])] for run in runs if len(run)]
    return [line for line in lines if np.isfinite(line).all()]
