"""Blender's meshes and materials as the surfaces of an export."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from gaze_core.arrays import Floats, unit
from gaze_core.errors import BadInput
from gaze_core.level.appearance import Paint
from gaze_core.report.glb import Finish, Surface
from gaze_core.report.pictures import UNREADABLE, texture

from ..data.materials import is_glass
from ..data.meshes import array_of, transformed, uvs_of
from ..data.paints import Paints
from ..data.rectangles import as_point
from ..data.tags import MADE
from ..panels.picture_paths import images_of

GLASS_ALPHA = 0.2  # in place of transmission, which engines' standard materials lack


class Surfaces:
    """Reads each material once, however many objects show it."""

    def __init__(self) -> None:
        self._paints = Paints()
        self._known: dict[object, tuple[Finish, Paint]] = {None: (Finish("Plain"), Paint())}

    def of(self, obj: bpy.types.Object, matrix: Floats) -> list[Surface]:
        """An object's mesh by material, with the (4, 4) `matrix` applied."""
        mesh, surfaces = obj.to_mesh(), []
        winding = slice(None, None, 1 if np.linalg.det(matrix) > 0 else -1)
        points = transformed(array_of(mesh.vertices, "co", 3), matrix)
        corners = points[array_of(mesh.loop_triangles, "vertices", 3, np.int32)[:, winding]]
        loops = array_of(mesh.loop_triangles, "loops", 3, np.int32)[:, winding]
        normals = unit(array_of(mesh.corner_normals, "vector", 3) @ np.linalg.pinv(matrix[:3, :3]))
        slot = array_of(mesh.loop_triangles, "material_index", 1, np.int32)
        materials = [each.material for each in obj.material_slots]
        for index in np.unique(slot).tolist():
            finish, paint = self._finish(materials[index] if index < len(materials) else None)
            own, uv = loops[slot == index], uvs_of(mesh, paint.uv_map or "")
            uv = np.zeros((*own.shape, 2)) if uv is None else uv[own]
            mapping = np.array(paint.uv_transform)
            uv = uv @ mapping[:, :2].T + mapping[:, 2]
            surfaces.append(Surface(corners[slot == index], uv, finish, normals[own]))
        obj.to_mesh_clear()
        return surfaces

    def _finish(self, material: bpy.types.Material | None) -> tuple[Finish, Paint]:
        if material not in self._known:
            assert material is not None
            paint = self._paints.of(material)
            self._known[material] = _with_shading(_painted(material, paint), material), paint
        return self._known[material]


def _painted(material: bpy.types.Material, paint: Paint) -> Finish:
    source = paint.texture and paint.texture.source
    if MADE in material and not source:  # a picture with clear parts, over a plain colour
        images = (
            each.packed_file.data if each.packed_file else _path(each)
            for each in images_of(material)
        )
        source = next(images, None)
    is_pane = is_glass(material) and not paint.cut_out
    return Finish(
        material.name,
        as_point(np.clip(paint.colour, 0, 1) if paint.texture or not source else (1, 1, 1)),
        picture=_picture(source, paint.cut_out, material.name) if source else None,
        alpha=float(np.clip(GLASS_ALPHA if is_pane and paint.alpha > 0.5 else paint.alpha, 0, 1)),
        cut_out=paint.cut_out,
        repeats=MADE not in material and paint.wrap != "extend",
        double_sided=MADE not in material and not material.use_backface_culling,
    )


def _with_shading(finish: Finish, material: bpy.types.Material) -> Finish:
    nodes = material.node_tree.nodes if material.node_tree else ()
    shader = next((node.inputs for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
    if shader is None:
        return finish
    glow = shader["Emission Strength"].default_value * shader["Emission Color"].is_linked
    values = shader["Metallic"].default_value, shader["Roughness"].default_value, glow
    metallic, roughness, glow = np.clip(values, 0, 1).tolist()
    return replace(finish, metallic=metallic, roughness=roughness, glow=glow)


def _path(image: bpy.types.Image) -> Path:
    return Path(bpy.path.abspath(image.filepath, library=image.library))


def _picture(source: bytes | Path, with_alpha: bool, material: str) -> bytes:
    try:
        return texture(source if isinstance(source, bytes) else source.read_bytes(), with_alpha)
    except UNREADABLE as error:
        where = "" if isinstance(source, bytes) else f" at {source}"
        raise BadInput(
            f"Cannot read the image of {material}{where}: restore it, or save it as PNG or JPEG."
        ) from error
