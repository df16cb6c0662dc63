"""Write a generated level as a .glb, through Blender's own exporter."""

import tempfile
from functools import cache
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from gaze_core.level.appearance import to_linear
from gaze_placement_addon.scene.data.quiet import quietly

from .levels import Stranger
from .model import Face
from .textures import Finish


def save(level: Stranger, path: Path) -> None:
    """It replaces whatever Blender has open."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    link = bpy.context.scene.collection.objects.link
    with tempfile.TemporaryDirectory() as pictures, quietly():
        material_of = cache(lambda finish: _material(level, finish, Path(pictures)))
        for name, faces in level.parts:
            finishes = list(dict.fromkeys(face.finish for face in faces))
            mesh = _mesh(level, name if level.named else "Cube", faces)
            for finish in finishes:
                mesh.materials.append(material_of(finish))
            slots = [finishes.index(face.finish) for face in faces]
            mesh.polygons.foreach_set("material_index", slots)
            link(bpy.data.objects.new(mesh.name, mesh))
        for position in level.lamps:
            lamp = bpy.data.objects.new("Point", bpy.data.lights.new("Point", "POINT"))
            lamp.location = level.truth.to_file(np.array(position))
            lamp.data.energy = 150 / level.truth.metres_per_unit**2
            link(lamp)
        bpy.ops.export_scene.gltf(filepath=str(path), export_lights=True, export_animations=False)


def _mesh(level: Stranger, name: str, faces: list[Face]) -> bpy.types.Mesh:
    corners = level.truth.to_file(np.concatenate([face.corners for face in faces]))
    ends = np.cumsum([len(face.corners) for face in faces])
    polygons = [each.tolist() for each in np.split(np.arange(ends[-1]), ends[:-1])]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners.tolist(), [], polygons)
    mesh.uv_layers.new().data.foreach_set("uv", np.concatenate([face.uv for face in faces]).ravel())
    return mesh


def _material(level: Stranger, finish: Finish, folder: Path) -> bpy.types.Material:
    material = bpy.data.materials.new(finish.name if level.named else "Material")
    if not material.node_tree:
        material.use_nodes = True
    material.use_backface_culling = level.culls if finish.culls is None else finish.culls
    tree = material.node_tree
    shader = tree.nodes["Principled BSDF"].inputs
    shader["Base Color"].default_value = (*to_linear(np.array(finish.colour)), 1)
    shader["Alpha"].default_value = finish.alpha
    if finish.picture is not None:
        file = folder / f"Image_{len(bpy.data.images)}.png"
        texels = (finish.picture[::-1] * 255).round().astype(np.uint8)
        Image.fromarray(texels).save(file, compress_level=1)
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.load(str(file))
        tree.links.new(texture.outputs["Color"], shader["Base Color"])
        if texels[..., 3].min() < 255:
            tree.links.new(texture.outputs["Alpha"], shader["Alpha"])
    return material
