"""What a panel's object says about itself.

Plain custom properties need no add-on, and glTF exports them.
"""

from functools import partial
from pathlib import PureWindowsPath
from typing import Any, Literal, TypeGuard, cast, get_args

import bpy
import numpy as np
from mathutils import Vector

from gaze_core.arrays import Floats
from gaze_core.brief.venues import MOUNT_NAMES
from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel, Rectangle
from gaze_core.outcome import Panel
from gaze_core.report.inventory import listing

from ..data.meshes import world_matrix
from ..data.rectangles import main_normal, moved_forward, slab_of
from ..data.sign_lines import TO, has_lines, lines_of
from ..data.tags import GROUP_NUMBER, MADE, NAME, NUMBER, PANEL, PREFAB, STATE, is_part
from .picture_paths import picture_of
from .signs import as_seen, front_of

VERSION = 1
State = Literal["free", "pinned", "forbidden"]
# Centre, normal, width and height in metres, when the forecast was made.
RECTANGLE = "gaze_rectangle"
SINGLE_RELATIVE, SINGLE_ABSOLUTE = 3e-7, 1e-5  # what single precision loses of a length in metres
LARGEST_FIGURE = 1e15
PARALLEL = 0.9  # the cosine of 26 degrees
FLATTER = 2  # a user's mesh faces -Y, unless it is this many times thinner another way


def is_figure(value: object) -> TypeGuard[float]:
    """Whether a property's value is an ordinary number, as those are that we write."""
    return isinstance(value, float) and abs(value) < LARGEST_FIGURE


def state_of(obj: bpy.types.Object) -> State:
    """Whether a panel is free, pinned or forbidden. Any other value is refused."""
    state = obj.get(STATE, "free")
    if state not in get_args(State):
        raise BadInput(
            f"{obj.name} has the unknown {STATE} {state!r}: "
            f"choose from {', '.join(get_args(State))}."
        )
    return cast(State, state)


def set_state(obj: bpy.types.Object, state: State) -> None:
    """Mark a panel as free, pinned or forbidden.

    A forbidden one stays as a wire outline that does not render, to mark the wall that is to stay
    bare.
    """
    if "forbidden" in (state, obj.get(STATE)):
        for each in (obj, *filter(is_part, obj.children)):
            each.hide_render = state == "forbidden"
            each.display_type = "WIRE" if state == "forbidden" else "TEXTURED"
    obj[STATE] = state


def write_identity(obj: bpy.types.Object, panel: Panel, brief_key: str, group_number: int) -> None:
    """Mark an object as a panel, with its group, its picture and the brief that placed it."""
    obj[PANEL], obj[STATE] = VERSION, "pinned" if panel.pinned and STATE in obj else "free"
    obj["gaze_group"], obj["gaze_brief"] = panel.group, brief_key
    obj[GROUP_NUMBER] = group_number
    obj["gaze_title"], obj["gaze_image"] = panel.title, PureWindowsPath(panel.image).name
    obj["gaze_mount"], obj["gaze_two_sided"] = panel.mount, panel.two_sided
    obj[PREFAB] = panel.prefab


def write_label(obj: bpy.types.Object, panel: Panel, number: int) -> None:
    """What the hanging sheet says of a panel, so that scoring it gives the same sheet."""
    obj[NUMBER], obj["gaze_section"] = number, panel.section
    obj["gaze_hook_drop"] = "" if panel.hook_drop is None else panel.hook_drop
    obj["gaze_inventory_number"], obj["gaze_artist"] = panel.inventory_number, panel.artist
    obj["gaze_look"] = "" if panel.look is None else panel.look
    obj["gaze_series"], obj["gaze_priority"] = panel.series, panel.priority


def write_forecast(obj: bpy.types.Object, panel: Panel) -> None:
    """Store a panel's figures, and the exact rectangle that they hold for."""
    for name in ("gaze_s", "gaze_low_s", "gaze_high_s"):
        obj[name] = float(getattr(panel, name))
    for name, value in {"looked": panel.looked, **listing(panel)}.items():
        obj[f"gaze_{name}"] = value if isinstance(value, str) else float(value)
    obj["gaze_reasons"], obj["gaze_slot"] = "; ".join(panel.reasons), panel.slot
    obj["gaze_eye"], obj[RECTANGLE] = [float(value) for value in panel.eye], _numbers(panel)


def stored_rectangle(obj: bpy.types.Object) -> list[Any]:
    """The eight numbers of RECTANGLE; none if that was deleted or given another type."""
    stored = obj.get(RECTANGLE)
    numbers = stored.to_list() if hasattr(stored, "to_list") else []
    return numbers if len(numbers) == 8 and all(map(is_figure, numbers)) else []


def read_panel(obj: bpy.types.Object, scale: float, unedited: bool = False) -> HungPanel:
    """The panel where it is, however it was moved, turned or scaled. `unedited` is quicker."""
    if not isinstance(obj[PANEL], int) or obj[PANEL] > VERSION:
        raise BadInput(f"{obj.name} was placed by a newer Gaze Placement: update the add-on.")
    group, title, key = (str(obj.get(f"gaze_{name}", "")) for name in ("group", "title", "brief"))
    number, mount = obj.get(GROUP_NUMBER), obj.get("gaze_mount", "wall")
    if not (lines := lines_of(obj)) and has_lines(obj):
        raise BadInput(f"The sign {obj.name} names no destination: fill in {TO}, or delete it.")
    face = (unedited and _still_in_place(obj, scale)) or _face(obj, scale)
    return HungPanel(
        **vars(face),
        **_label(obj),
        group=group,
        state=state_of(obj),
        title=title,
        image=picture_of(obj),
        brief_key=key,
        group_number=number if isinstance(number, int) else None,
        mount=mount if mount in MOUNT_NAMES else "",
        prefab=str(obj.get(PREFAB, "")),
        two_sided=bool(obj.get("gaze_two_sided")),
        lines=as_seen(obj, lines, face.normal),
    )


def _label(obj: bpy.types.Object) -> dict[str, Any]:
    number, drop, look = obj.get(NUMBER), obj.get("gaze_hook_drop"), obj.get("gaze_look")
    priority = obj.get("gaze_priority")
    return {
        "number": number if isinstance(number, int) else 0,
        "look": look if isinstance(look, int) else None,
        "listed_as": str(obj.get(NAME, "")).strip(),
        **{
            name: str(obj.get(f"gaze_{name}", ""))
            for name in ("section", "inventory_number", "artist", "series")
        },
        "hook_drop": drop if is_figure(drop) else None,
        "priority": priority if is_figure(priority) else None,
    }


def _still_in_place(obj: bpy.types.Object, scale: float) -> Rectangle | None:
    """The stored rectangle, if two opposite corners of the frame lie on it."""
    exact, vertices = stored_rectangle(obj), obj.data.vertices
    if len(exact) != 8 or len(vertices) < 8 or obj.data.is_editmode:
        return None
    center, matrix = Vector(exact[:3]), world_matrix(obj)
    diagonal = Vector((-exact[4] * exact[6], exact[3] * exact[6], exact[7])) / 2
    corners = ((vertices[-8], center - diagonal), (vertices[-6], center + diagonal))
    apart = max((matrix @ vertex.co * scale - wanted).length for vertex, wanted in corners)
    near = apart < SINGLE_ABSOLUTE + SINGLE_RELATIVE * center.length
    return Rectangle(obj.name, tuple(exact[:3]), tuple(exact[3:6]), *exact[6:]) if near else None


def _face(obj: bpy.types.Object, scale: float) -> Rectangle:
    mesh = obj.to_mesh() if obj.data.is_editmode else obj.data
    middle, depth = slab_of(obj.name, mesh, world_matrix(obj), scale, partial(_facing, obj))
    face = moved_forward(middle, depth / 2)
    # Blender keeps single precision. A panel that has not moved gets its exact numbers back, and so
    # its forecast.
    exact = stored_rectangle(obj)
    now = _numbers(face)
    if len(exact) == 8 and np.allclose(exact, now, rtol=SINGLE_RELATIVE, atol=SINGLE_ABSOLUTE):
        return Rectangle(obj.name, tuple(exact[:3]), tuple(exact[3:6]), *exact[6:])
    return face


def _facing(obj: bpy.types.Object, corners: Floats) -> Floats:
    """The way that a panel with these triangles faces."""
    if (front := front_of(obj)) is not None:
        return front
    faces = obj.data.polygons
    if MADE in obj.data and len(faces) and faces[0].vertices[:] == (0, 1, 2, 3):
        return main_normal(corners[:1])  # in the mesh that we made, this is the picture
    own = np.array((world_matrix(obj).to_3x3() @ Vector((0, -1, 0))).normalized())
    flat = main_normal(corners)
    allowance = 1 if abs(own @ flat) > PARALLEL else FLATTER
    if np.ptp(corners @ own) < allowance * np.ptp(corners @ flat):
        return own
    last = np.array(stored_rectangle(obj)[3:6] or [0.0] * 3)
    front = last if abs(last @ flat) > PARALLEL > abs(own @ flat) else own
    return flat if front @ flat >= 0 else -flat


def _numbers(rectangle: Rectangle | Panel) -> list[float]:
    return [
        float(value)
        for value in (*rectangle.center, *rectangle.normal, rectangle.width, rectangle.height)
    ]
