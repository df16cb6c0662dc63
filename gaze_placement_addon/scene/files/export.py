"""Export the add-on's panels as they hang now, without the level, for a game engine."""

from pathlib import Path, PureWindowsPath

import bpy
import numpy as np

from gaze_core.arrays import Floats
from gaze_core.errors import BadInput
from gaze_core.files import write_atomically
from gaze_core.report.engines import FORECASTS, NAMES, Pose, sign_facts, transforms_csv
from gaze_core.report.glb import GENERATOR, Exported, Surface, panels_glb

from ..data.meshes import in_metres, transformed, world_matrix
from ..data.units import metres_per_unit
from ..panels.custom_properties import is_figure, read_panel, state_of
from ..panels.hang import panel_objects, redraw_signs
from ..panels.parts import parts_by_panel
from .surfaces import Surfaces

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
    redraw_signs(context, scale)
    poses, unit = [_pose(obj, scale) for obj in objects], scale if level_units else 1.0
    if path.suffix.lower() == ".csv":
        write_atomically(path, transforms_csv(poses, engine, unit))
    else:
        write_atomically(path, panels_glb(_exported(objects, poses, scale), unit))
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
    numbers = {key: round(value, 6) for key, value in forecasts.items() if is_figure(value)}
    facts = names | numbers | {key: str(obj.get(f"gaze_{key}", "")) for key in ("slot", "reasons")}
    facts |= {"name": panel.listed_as, "mount": panel.mount, "two_sided": panel.two_sided}
    facts |= {"prefab": panel.prefab} | sign_facts(panel.lines)
    facts |= {"inventory_number": panel.inventory_number, "artist": panel.artist}
    return Pose(
        obj.name, np.array(panel.center), np.array(panel.normal), panel.width, panel.height, facts
    )


def _exported(objects: list[bpy.types.Object], poses: list[Pose], scale: float) -> list[Exported]:
    """Meshes have their scale applied, so that nodes have a scale of one."""
    reader, parts, panels = Surfaces(), parts_by_panel(), []
    prefabs: dict[object, list[Surface]] = {}  # like instances share one mesh
    for obj, pose in zip(objects, poses, strict=True):
        to_panel = np.linalg.inv(np.block([[pose.turn, pose.center[:, None]], [0, 0, 0, 1]]))
        own = to_panel @ in_metres(world_matrix(obj), scale)
        shown = [part for part in parts[obj] if part.type == "MESH" and not part.hide_render]
        placed = [
            (part, own @ np.array(part.matrix_parent_inverse @ part.matrix_basis)) for part in shown
        ]
        key = tuple(_likeness(part, matrix) for part, matrix in placed)
        if key not in prefabs:
            prefabs[key] = [surface for each in placed for surface in reader.of(*each)]
        panels.append(Exported(pose, reader.of(obj, own), prefabs[key]))
    return panels


def _likeness(part: bpy.types.Object, matrix: Floats) -> object:
    """The same for two parts whose boxes agree to a centimetre, which rounding leaves alone."""
    box = transformed(np.array(part.bound_box), matrix).round(2) + 0.0
    return part.data, tuple(slot.material for slot in part.material_slots), box.tobytes()
