"""What an object means: its `gaze_role` custom property if it has one, else its name."""

import re

import bpy

from gaze_core.errors import BadInput
from gaze_core.level.level import Role
from gaze_core.report.godot import hint_pattern

from .sign_lines import has_lines, line_in_name
from .tags import is_part, is_placed

ROLE = "gaze_role"
PLAIN = "none"  # as a role: ordinary geometry, whatever its name suggests

PLACES = frozenset(
    {Role.ENTRANCE, Role.EXIT, Role.STAIRS, Role.ESCALATOR, Role.LIFT, Role.PLATFORM}
)
VOLUMES = frozenset({Role.KEEP_OUT, Role.ZONE})
NOT_GEOMETRY = VOLUMES | {Role.ROUTE, Role.CANDIDATE, Role.IGNORE}

_PREFIXES = {
    "entrance": Role.ENTRANCE,
    "exit": Role.EXIT,
    "stairs": Role.STAIRS,
    "escalator": Role.ESCALATOR,
    "elevator": Role.LIFT,
    "platform": Role.PLATFORM,
    "path": Role.ROUTE,
    "candidate": Role.CANDIDATE,
    "keepout": Role.KEEP_OUT,
    "keep_out": Role.KEEP_OUT,
    "zone": Role.ZONE,
}
_PREFIX = re.compile("|".join(_PREFIXES))
# Unreal's collider prefixes, other colliders, and every level of detail but the first.
_ENGINE_HELPER = re.compile(r"^u(cx|bx|sp|cp)_|_lod0*[1-9]|[-_]collider[\s\d._]*$")
# Godot deletes a node that is not to be imported, and a mesh that only occludes, with all below
# them. A mesh that only collides it replaces, and keeps what is below.
_NOT_IMPORTED, _OCCLUDER, _COLLIDER = map(hint_pattern, ("noimp", "occonly", "(conv)?colonly"))
_BUILDING = re.compile("wall|floor|ceiling|roof")
_FITTING = re.compile("wall|ceiling|(?<!de)sign|lamp|(?<!f)light")
_BOX_VERTICES = 36  # a box whose triangles share no corners


def role_of(obj: bpy.types.Object) -> Role | None:
    """An object's role; None for ordinary geometry. An unknown one is refused."""
    given = obj.get(ROLE)
    if given is None or given == "":
        return Role.SIGN if has_lines(obj) and not is_placed(obj) else _role_by_name(obj)
    given = str(given).strip().lower()
    if given == PLAIN:
        return None
    try:
        return Role(given)
    except ValueError:
        choices = ", ".join([*Role, PLAIN])
        raise BadInput(
            f"{obj.name} has the unknown {ROLE} {given!r}: choose from {choices}."
        ) from None


def set_role(obj: bpy.types.Object, role: Role | None) -> None:
    """Give an object a role. None makes it ordinary geometry, even if its name suggests a role."""
    if role is None and _role_by_name(obj) is None and not has_lines(obj):
        obj.pop(ROLE, None)
    else:
        obj[ROLE] = PLAIN if role is None else role.value


def is_navmesh(obj: bpy.types.Object) -> bool:
    """Whether it is named as an engine's navigation mesh, which no player sees."""
    return bool(re.search(r"nav(igation)?[-_ ]?mesh", obj.name.lower()))


def is_under_helper(obj: bpy.types.Object) -> bool:
    """Whether Godot deletes it along with something above it. A role given to either keeps it."""
    above = None if obj.get(ROLE) or is_placed(obj) else obj.parent
    while above and not above.get(ROLE):
        if _is_deleted(above):
            return True
        above = above.parent
    return False


def _is_deleted(obj: bpy.types.Object) -> bool:
    return bool(_NOT_IMPORTED.search(obj.name)) or _mesh_says(obj, _OCCLUDER)


def _mesh_says(obj: bpy.types.Object, hint: re.Pattern[str]) -> bool:
    return obj.type not in {"EMPTY", "LIGHT", "CAMERA", "ARMATURE"} and bool(hint.search(obj.name))


def _role_by_name(obj: bpy.types.Object) -> Role | None:
    name = obj.name.lower()
    is_helper = _ENGINE_HELPER.search(name) or is_navmesh(obj)
    if (is_helper or _is_deleted(obj) or _mesh_says(obj, _COLLIDER)) and not is_part(obj):
        return Role.IGNORE
    if line_in_name(name) and not is_placed(obj):
        return Role.SIGN
    prefix = _PREFIX.match(name)
    if not prefix or is_placed(obj) or obj.type in {"LIGHT", "CAMERA"}:
        return None
    role = _PREFIXES[prefix.group()]
    if role is Role.ROUTE:
        return role if obj.type == "CURVE" else None
    if role in PLACES:
        # A fitting, such as "Exit sign", is no place.
        return None if _FITTING.search(name) and not _is_bare_empty(obj) else role
    return role if _is_bare_empty(obj) or _is_marker_box(obj, role) else None


def _is_bare_empty(obj: bpy.types.Object) -> bool:
    return obj.type == "EMPTY" and obj.instance_type == "NONE" and not obj.children


def _is_marker_box(obj: bpy.types.Object, role: Role) -> bool:
    """Whether a mesh is a mere marker.

    A name alone must not take part of the building, such as "Zone2_Walls" or "Zone1_Crate", out of
    the level.
    """
    if (
        obj.type != "MESH"
        or len(obj.data.vertices) > _BOX_VERTICES
        or _BUILDING.search(obj.name.lower())
    ):
        return False
    return role is not Role.ZONE or obj.hide_render or not any(obj.data.materials)
