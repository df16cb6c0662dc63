"""What a panel's object says about itself, in plain custom properties that need no add-on and that glTF exports."""

from dataclasses import asdict
from typing import Any, Literal, cast, get_args

import bpy
import numpy as np
from mathutils import Matrix

from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel, Rectangle
from gaze_core.outcome import Panel

from .rectangles import moved_forward, slab_of
from .roles import PANEL

VERSION = 1
State = Literal["free", "pinned", "forbidden"]
STATE = "gaze_state"
NUMBER = "gaze_number"
RECTANGLE = "gaze_rectangle"  # centre, normal, width and height in metres, when the forecast was made


def state_of(obj: bpy.types.Object) -> State:
    state = obj.get(STATE, "free")
    if state not in get_args(State):
        raise BadInput(f"{obj.name} has the unknown {STATE} {state!r}: choose from {', '.join(get_args(State))}.")
    return cast(State, state)


def set_state(obj: bpy.types.Object, state: State) -> None:
    """A forbidden panel stays as a wire outline that does not render, to mark the wall that is to stay bare."""
    if "forbidden" in (state, obj.get(STATE)):
        obj.hide_render = state == "forbidden"
        obj.display_type = "WIRE" if state == "forbidden" else "TEXTURED"
    obj[STATE] = state


def write_identity(obj: bpy.types.Object, panel: Panel, brief_key: str) -> None:
    obj[PANEL], obj[STATE] = VERSION, "pinned" if panel.pinned and STATE in obj else "free"
    obj["gaze_group"], obj["gaze_brief"] = panel.group, brief_key
    obj["gaze_title"], obj["gaze_image"] = panel.title, panel.image


def write_label(obj: bpy.types.Object, panel: Panel, number: int) -> None:
    """What the hanging sheet says of a panel, so that scoring it gives the same sheet."""
    obj[NUMBER], obj["gaze_section"] = number, panel.section
    obj["gaze_hook_drop"] = "" if panel.hook_drop is None else panel.hook_drop


def write_forecast(obj: bpy.types.Object, panel: Panel) -> None:
    for name in ("gaze_s", "gaze_low_s", "gaze_high_s"):
        obj[name] = float(getattr(panel, name))
    for name in ("looked", "impressions", "in_view_s", "reach"):
        obj[f"gaze_{name}"] = float(getattr(panel, name))
    obj["gaze_reasons"], obj["gaze_slot"] = "; ".join(panel.reasons), panel.slot
    obj["gaze_eye"], obj[RECTANGLE] = [float(value) for value in panel.eye], _numbers(panel)


def read_panel(obj: bpy.types.Object, scale: float) -> HungPanel:
    """The panel where it is now, however it was moved, turned or scaled."""
    if not isinstance(obj[PANEL], int) or obj[PANEL] > VERSION:
        raise BadInput(f"{obj.name} was placed by a newer Gaze Placement: update the add-on.")
    group, title, image, key = (str(obj.get(f"gaze_{name}", "")) for name in ("group", "title", "image", "brief"))
    return HungPanel(
        **asdict(_face(obj, scale)),
        **_label(obj),
        group=group,
        state=state_of(obj),
        title=title,
        image=image,
        brief_key=key,
    )


def _label(obj: bpy.types.Object) -> dict[str, Any]:
    number, drop = obj.get(NUMBER), obj.get("gaze_hook_drop")
    return {
        "number": number if isinstance(number, int) else 0,
        "section": str(obj.get("gaze_section", "")),
        "hook_drop": drop if isinstance(drop, float) else None,
    }


def world_matrix(obj: bpy.types.Object) -> Matrix:
    """Blender does not keep `matrix_world` up to date for what is disabled in the viewport."""
    if obj.constraints or obj.parent_type != "OBJECT" or obj.visible_get():
        return obj.matrix_world.copy()
    if obj.parent is None:
        return obj.matrix_basis.copy()
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def _face(obj: bpy.types.Object, scale: float) -> Rectangle:
    mesh = obj.to_mesh() if obj.data.is_editmode else obj.data
    middle, depth = slab_of(obj.name, mesh, world_matrix(obj), scale, first_faces_front=True)
    face = moved_forward(middle, depth / 2)
    # Blender keeps single precision. A panel that has not moved gets its exact numbers back, and so its forecast.
    exact = list(obj.get(RECTANGLE, ()))
    if len(exact) == 8 and np.allclose(exact, _numbers(face), rtol=3e-7, atol=1e-5):
        return Rectangle(obj.name, tuple(exact[:3]), tuple(exact[3:6]), *exact[6:])
    return face


def _numbers(rectangle: Rectangle | Panel) -> list[float]:
    return [float(value) for value in (*rectangle.center, *rectangle.normal, rectangle.width, rectangle.height)]
