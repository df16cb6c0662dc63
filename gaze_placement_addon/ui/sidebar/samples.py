# mypy: disable-error-code="valid-type"
"""The Samples section: levels and a curator's list to try the add-on with."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, StringProperty
from mathutils import Vector

from gaze_core.errors import BadInput

from ... import samples
from ..layout.widgets import SubPanel, draw_text
from ..operators.base import Operator
from ..view3d import look

LIST_FOLDER = "works"
_ORBIT_M = 5.0  # the least distance ahead of the sample's camera that the view turns about


class GAZE_OT_add_sample(Operator):
    """Build this sample level as a new scene, and go to it. Your own scenes stay as they are"""

    bl_idname = "gaze_placement.add_sample"
    bl_label = "Add Sample"
    name: EnumProperty(
        name="Sample", items=[(name, name.capitalize(), "") for name in samples.SAMPLES]
    )

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """Going to another scene would leave an edit half done."""
        return "" if context.mode == "OBJECT" else "Switch to Object Mode first"

    def run(self, context: bpy.types.Context) -> None:
        """Build it, choose its venue, and look at it from its camera."""
        scene = context.window.scene = bpy.data.scenes.new(f"Sample {self.name.capitalize()}")
        samples.add(self.name)
        scene.gaze_placement.brief.visitors.venue = samples.SAMPLES[self.name]
        _look_from(context, scene.camera)


def _look_from(context: bpy.types.Context, camera: bpy.types.Object) -> None:
    space, eye = context.space_data, camera.location
    ahead = camera.matrix_world.to_quaternion() @ Vector((0, 0, -1))
    look(context, eye, eye + ahead * max(_ORBIT_M, 2 * eye.z))
    if space and space.type == "VIEW_3D":
        space.shading.color_type = "TEXTURE"
        space.clip_end = max(space.clip_end, camera.data.clip_end)


class GAZE_OT_save_sample_list(Operator):
    """Save a list of forty works for the sample museum, with their pictures, in a folder `works`"""

    bl_idname = "gaze_placement.save_sample_list"
    bl_label = "Save Sample List"
    bl_options = set()
    directory: StringProperty(name="Folder", subtype="DIR_PATH")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Ask where the folder goes."""
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        """A list that is there already is refused, as it may have been edited."""
        from ...samples.exhibition import save_exhibition

        if not self.directory:
            raise BadInput("No folder was chosen: choose one.")
        folder = Path(bpy.path.abspath(self.directory)) / LIST_FOLDER
        self.report({"INFO"}, f"Saved {save_exhibition(folder)}")


class GAZE_PT_samples(SubPanel):
    """Levels and a curator's list to try the add-on with"""

    bl_label = "Samples"
    bl_order = 95

    def draw(self, context: bpy.types.Context) -> None:
        """A button for each level, and one for the list."""
        draw_text(self.layout, "Each opens as a new scene.", dim=True)
        self.layout.column(align=True).operator_enum(GAZE_OT_add_sample.bl_idname, "name")
        self.layout.operator(GAZE_OT_save_sample_list.bl_idname, icon="EXPORT")


CLASSES = [GAZE_OT_add_sample, GAZE_OT_save_sample_list, GAZE_PT_samples]
