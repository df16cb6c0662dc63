"""Export the add-on's panels as they hang now, without the level, for a game engine."""

from pathlib import Path, PureWindowsPath

import bpy
import numpy as np

from gaze_core.errors import BadInput
from gaze_core.files import write_atomically
from gaze_core.report.engines import FORECASTS, NAMES, Pose, transforms_csv
from gaze_core.report.glb import GENERATOR, Finish, Surface, panels_glb
from gaze_core.report.pictures import UNREADABLE, texture

from ..data.meshes import array_of
from ..data.units import metres_per_unit
from ..panels.custom_properties import read_panel, state_of, world_matrix
from ..panels.hang import panel_objects

# What our own files have near their start.
SIGNATURES = {
    ".glb": f'"generator":"{GENERATOR}',
    ".csv": ",".join(("id", *NAMES, "x")),
}


def export_panels(
    context: bpy.types.Context,
    path: Path,
    engine: str = "blender",
    scale: float | None = None,
    level_units: bool = False,
) -> int:
    """Write a .glb, or a .csv for `engine`, and say of how many panels.

    `scale` replaces the scene's Unit Scale.
    """
    check_target(path)
    context.view_layer.update()
    objects = [obj for obj in panel_objects(context.scene) if state_of(obj) != "forbidden"]
    if not objects:
        raise BadInput(
            "There are no placed panels to export: "
            "place some, or give the placed.blend of a placement."
        )
    scale = metres_per_unit(context.scene, scale)
    poses, unit = [_pose(obj, scale) for obj in objects], scale if level_units else 1.0
    if path.suffix.lower() == ".csv":
        write_atomically(path, transforms_csv(poses, engine, unit))
    else:
        finishes: dict[object, Finish] = {}
        panels = [
            (pose, _surfaces(obj, pose, scale, finishes))
            for obj, pose in zip(objects, poses, strict=True)
        ]
        write_atomically(path, panels_glb(panels, unit))
    return len(objects)


def check_target(path: Path) -> None:
    """Refuse to replace any file but an earlier export.

    A .glb may be the level, and a .csv the list of works.
    """
    if path.suffix.lower() not in SIGNATURES:
        raise BadInput(f"Cannot export to {path.name}: end its name with .glb or .csv.")
    try:
        with path.open("rb") as file:
            start = file.read(200)
    except OSError:  # not there; any other trouble shows when writing
        return
    if start and SIGNATURES[path.suffix.lower()].encode() not in start:
        raise BadInput(
            f"{path} is not an earlier export, so it will not be replaced: choose another name."
        )


def _pose(obj: bpy.types.Object, scale: float) -> Pose:
    panel = read_panel(obj, scale)
    names = {"group": panel.group, "title": panel.title, "image": PureWindowsPath(panel.image).name}
    forecasts = {
        key: obj.get(key if key.startswith("gaze_") else f"gaze_{key}") for key in FORECASTS
    }
    numbers = {key: round(value, 6) for key, value in forecasts.items() if isinstance(value, float)}
    facts = names | numbers | {key: str(obj.get(f"gaze_{key}", "")) for key in ("slot", "reasons")}
    facts["name"] = panel.listed_as
    return Pose(
        obj.name, np.array(panel.center), np.array(panel.normal), panel.width, panel.height, facts
    )


def _surfaces(
    obj: bpy.types.Object, pose: Pose, scale: float, finishes: dict[object, Finish]
) -> list[Surface]:
    """The mesh by material, with its scale applied, so that exported nodes have a scale of one."""
    mesh, matrix = obj.to_mesh(), np.array(world_matrix(obj)) * scale
    winding = slice(None, None, 1 if np.linalg.det(matrix[:3, :3]) > 0 else -1)
    points = (
        array_of(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3] - pose.center
    ) @ pose.turn
    corners = points[array_of(mesh.loop_triangles, "vertices", 3, np.int32)[:, winding]]
    loops = array_of(mesh.loop_triangles, "loops", 3, np.int32)[:, winding]
    uv = (
        array_of(mesh.uv_layers[0].uv, "vector", 2)[loops]
        if mesh.uv_layers
        else np.zeros((*loops.shape, 2))
    )
    slot = array_of(mesh.loop_triangles, "material_index", 1, np.int32)
    obj.to_mesh_clear()
    surfaces = []
    for index in np.unique(slot).tolist():
        material = obj.material_slots[index].material if index < len(obj.material_slots) else None
        if material not in finishes:
            finishes[material] = _finish(material)
        surfaces.append(Surface(corners[slot == index], uv[slot == index], finishes[material]))
    return surfaces


def _finish(material: bpy.types.Material | None) -> Finish:
    if material is None:
        return Finish("Plain")
    nodes = material.node_tree.nodes if material.node_tree else ()
    image = next((node.image for node in nodes if node.type == "TEX_IMAGE" and node.image), None)
    picture = image and _picture(image)
    shader = next((node.inputs for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
    if shader is None:
        return Finish(material.name, picture=picture)
    glow = shader["Emission Strength"].default_value * shader["Emission Color"].is_linked
    values = (
        *shader["Base Color"].default_value[:3],
        shader["Metallic"].default_value,
        shader["Roughness"].default_value,
    )
    red, green, blue, metallic, roughness, glow = np.clip([*values, glow], 0, 1).tolist()
    return Finish(material.name, (red, green, blue), metallic, roughness, picture, glow)


def _picture(image: bpy.types.Image) -> bytes:
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    try:
        return texture(image.packed_file.data if image.packed_file else path.read_bytes())
    except UNREADABLE as error:
        raise BadInput(
            f"Cannot read the image {image.name} at {path}: restore it, or save it as PNG or JPEG."
        ) from error
