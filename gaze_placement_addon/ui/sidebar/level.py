# mypy: disable-error-code="valid-type"
"""The Level and Roles section: say what objects mean, and how the level is walked."""

import bpy
from bpy.props import EnumProperty

from gaze_core.errors import BadInput

from ...scene.data.tags import is_placed
from ..layout.widgets import SubPanel, draw_settings, draw_text
from ..operators.base import Operator
from ..operators.signs import mark_as_sign, own_selection

# By the values of gaze_core's Role, which cannot be imported without numpy: label, tooltip, icon.
ROLES = {
    "none": ("None", "An ordinary part of the level, whatever its name suggests", "MESH_CUBE"),
    "entrance": ("Entrance", "Visitors come in here", "IMPORT"),
    "exit": ("Exit", "Visitors leave here", "EXPORT"),
    "stairs": ("Stairs", "Visitors change storey here", "IPO_CONSTANT"),
    "escalator": ("Escalator", "Visitors ride between storeys here", "IPO_LINEAR"),
    "lift": ("Lift", "Visitors take a lift here", "EMPTY_SINGLE_ARROW"),
    "platform": ("Platform", "Transit visitors arrive and wait here", "MESH_PLANE"),
    "route": ("Route", "A curve that visitors follow, in place of generated routes", "CURVE_PATH"),
    "candidate": (
        "Candidate",
        "An upright plane where a panel of that size may hang",
        "IMAGE_PLANE",
    ),
    "keep_out": ("Keep-Out Volume", "No panel may touch this object's box", "CANCEL"),
    "zone": ("Zone", "A box that a group can be confined to, by its name", "CUBE"),
    "ignore": ("Ignore", "Leave this out of the level", "GHOST_DISABLED"),
    "glass": ("Glass", "Blocks walking and takes no panel, but does not block sight", "XRAY"),
    "ground": ("Ground", "Visitors keep to this road, floor or navmesh", "MESH_GRID"),
    "visitor": (
        "Visitor",
        "An animated camera that is a visitor, on the ground or in the air",
        "CAMERA_DATA",
    ),
    "face": ("Prefab's Face", "The part of a prefab that shows the picture", "IMAGE_DATA"),
    "sign": ("Sign", "A direction sign of yours: say what it shows under Signs", "FORWARD"),
}
_NEEDS = {"visitor": "CAMERA", "route": "CURVE"} | dict.fromkeys(
    ("candidate", "ground", "face"), "MESH"
)


class GAZE_OT_set_role(Operator):
    """Say what the selected objects mean to visitors and to placement"""

    bl_idname = "gaze_placement.set_role"
    bl_label = "Give Role"

    role: EnumProperty(
        name="Role",
        items=[(key, *about, index) for index, (key, about) in enumerate(ROLES.items())],
    )

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs a selection."""
        return "" if context.view_layer.objects.selected else "Select the objects to give a role"

    def run(self, context: bpy.types.Context) -> None:
        """Give all of the objects the role, or none if one cannot take it."""
        from gaze_core.level.level import Role

        from ...scene.data.roles import set_role

        objects = own_selection(context)
        if not objects:
            raise BadInput("Placed panels take no role: select objects of the level.")
        for obj in objects:
            if not obj.is_editable:
                raise BadInput(
                    f"{obj.name} is linked from a library: give it the role in its own file."
                )
            if obj.type != _NEEDS.get(self.role, obj.type):
                raise BadInput(
                    f"{obj.name} cannot be a {self.role}: select a {_NEEDS[self.role].lower()}."
                )
        for obj in objects:
            set_role(obj, None if self.role == "none" else Role(self.role))
            if self.role == "sign":
                mark_as_sign(context.scene, obj)
            obj.update_tag(refresh={"OBJECT"})


class GAZE_OT_start_at_cursor(Operator):
    """Use the floor under the 3D cursor as the visitors' floor, when the wrong space was chosen"""

    bl_idname = "gaze_placement.start_at_cursor"
    bl_label = "Start at 3D Cursor"

    def run(self, context: bpy.types.Context) -> None:
        """Turn the start point on, at the cursor."""
        level = context.scene.gaze_placement.brief.level
        level.use_start, level.start = True, context.scene.cursor.location


class GAZE_PT_level(SubPanel):
    """What objects mean, and how the level is walked"""

    bl_label = "Level and Roles"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        """The active object's role, then the settings of floor and walls."""
        layout, brief = self.layout, context.scene.gaze_placement.brief
        layout.operator_menu_enum(GAZE_OT_set_role.bl_idname, "role")
        draw_text(layout, *_role_text(context.object), lines=2)
        layout.separator()
        draw_settings(layout, brief.level, "scale", "start")
        layout.operator(GAZE_OT_start_at_cursor.bl_idname, icon="CURSOR")
        draw_settings(layout, brief.level, "ground", "step_height", "head_room", "open_doors")
        draw_settings(layout, brief.walls)


def _role_text(obj: bpy.types.Object | None) -> tuple[str, str]:
    from ...scene.data.roles import role_of

    if obj is None:
        return "No object is active", "BLANK1"
    if is_placed(obj):
        return "A placed panel is active", "IMAGE_DATA"
    try:
        role = role_of(obj)
    except BadInput as error:
        return str(error), "ERROR"
    label, _, icon = ROLES[role or "none"]
    return f"{obj.name}: {label.lower() if role else 'no role'}", icon


CLASSES = [GAZE_OT_set_role, GAZE_OT_start_at_cursor, GAZE_PT_level]
