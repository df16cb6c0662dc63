# mypy: disable-error-code="valid-type"
"""Settle a scale that was refused or is in doubt."""

import bpy
from bpy.props import BoolProperty
from mathutils import Vector

from gaze_core.level.scale.estimate import ScaleEstimate

from ...scene.data.units import metres_per_unit
from .. import view3d
from ..properties.units import as_typed
from ..runtime import session
from .base import Operator

_CHEST_M, _SEEN_FROM_M = 1.1, 4.0
_CLIPPING_M = (0.05, 500.0)


def on_offer(scene: bpy.types.Scene) -> ScaleEstimate | None:
    """The last run's estimate, if it is to be settled and the scale is still that run's."""
    estimate = session.current().scales.get(scene.session_uid)
    level = scene.gaze_placement.brief.level
    now = metres_per_unit(scene, as_typed(level.scale) if level.use_scale else None)
    return estimate if estimate and estimate.clues and estimate.used == now else None


class _WithEstimate(Operator):
    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs an estimate."""
        return "" if on_offer(context.scene) else "The level's scale is not in doubt"


class GAZE_OT_use_scale(_WithEstimate):
    """Read the level at this many metres per unit from now on. Your objects are not changed"""

    bl_idname = "gaze_placement.use_scale"
    bl_label = "Use the Estimated Scale"

    keep: BoolProperty(
        name="Keep", description="Confirm the present scale instead", options={"SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context) -> None:
        """State the scale in the brief."""
        estimate = session.current().scales.pop(context.scene.session_uid)
        level = context.scene.gaze_placement.brief.level
        level.use_scale, level.scale = True, estimate.used if self.keep else estimate.best


class GAZE_OT_show_figure(_WithEstimate):
    """Look at a person of average height, who stands in the level at the estimated scale"""

    bl_idname = "gaze_placement.show_figure"
    bl_label = "Show the Figure"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> None:
        """Look from the side with the most room, with clipping that suits the estimate."""
        estimate = session.current().scales[context.scene.session_uid]
        chest = Vector(estimate.spot) + Vector((0, 0, _CHEST_M / estimate.best))
        graph, farthest = context.evaluated_depsgraph_get(), _SEEN_FROM_M / estimate.best

        def way_back(direction: Vector) -> Vector:
            blocked, obstacle, *_ = context.scene.ray_cast(
                graph, chest, direction, distance=farthest
            )
            return 0.9 * (obstacle - chest) if blocked else direction * farthest

        ways = [Vector((x, y, 0)).normalized() for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
        view3d.look(context, chest + max(map(way_back, ways), key=lambda way: way.length), chest)
        if (space := context.space_data) and space.type == "VIEW_3D":
            near, far = (metres / estimate.best for metres in _CLIPPING_M)
            space.clip_start, space.clip_end = min(space.clip_start, near), max(space.clip_end, far)


CLASSES = [GAZE_OT_use_scale, GAZE_OT_show_figure]
