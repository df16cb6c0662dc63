"""Blender's cameras as viewpoints, and pictures taken from viewpoints."""

import math
from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from gaze_core.arrays import Floats, unit
from gaze_core.brief.brief import Output
from gaze_core.brief.visitors import Camera
from gaze_core.errors import BadInput
from gaze_core.progress import Work
from gaze_core.vision.picture_files import resized
from gaze_core.vision.pyramid import Pixels
from gaze_core.vision.viewpoint import Viewpoint

from .studio import studio


def camera_named(scene: bpy.types.Scene, name: str) -> bpy.types.Object:
    """The scene's camera of this name; the refusal lists those that there are."""
    cameras = {obj.name: obj for obj in scene.objects if obj.type == "CAMERA"}
    if name not in cameras:
        remedy = (
            f"choose from {', '.join(list(cameras)[:10])}"
            if cameras
            else "add one, or search along the route"
        )
        raise BadInput(f"The level has no camera named '{name}': {remedy}.")
    return cameras[name]


def camera_viewpoint(
    context: bpy.types.Context, camera: bpy.types.Object, scale: float
) -> Viewpoint:
    """The frame that a render from this camera would have, whatever its sensor fit and shift."""
    camera = camera.evaluated_get(context.evaluated_depsgraph_get())
    if camera.data.type != "PERSP":
        raise BadInput(
            f"{camera.name} is not a perspective camera, so it is no one's eye: "
            "set its type to Perspective."
        )
    corners = np.array(camera.data.view_frame(scene=context.scene))
    corners = corners[:, :2] / -corners[:, 2:]
    width, height = np.ptp(corners, axis=0).tolist()
    return Viewpoint(
        camera.name,
        *_pose(camera.matrix_world, scale),
        field_of_view=math.degrees(2 * math.atan(width / 2)),
        aspect=width / height,
        shift=tuple((corners.mean(axis=0) / width).tolist()),
        near=camera.data.clip_start * scale,
        far=camera.data.clip_end * scale,
    )


def viewport_viewpoint(context: bpy.types.Context, game: Camera, scale: float) -> Viewpoint:
    """The game's camera, standing where the 3D viewport looks from."""
    view = getattr(context.space_data, "region_3d", None)
    if view is None or not view.is_perspective:
        raise BadInput(
            "This needs a 3D viewport in perspective: press Numpad 5 in one, or choose a camera."
        )
    return Viewpoint(
        "Viewport", *_pose(view.view_matrix.inverted(), scale), game.field_of_view, game.aspect
    )


def photograph(
    context: bpy.types.Context, viewpoints: Sequence[Viewpoint], output: Output, scale: float
) -> Work[list[Pixels]]:
    """A picture from each viewpoint, at its working size.

    It is rendered at most as wide as a preview.
    """
    pictures = {}
    for size in dict.fromkeys(viewpoint.size for viewpoint in viewpoints):
        with studio(context, render_size(output, size), scale) as photographer:
            for viewpoint in (viewpoint for viewpoint in viewpoints if viewpoint.size == size):
                aim(photographer.camera, viewpoint, scale)
                pictures[viewpoint] = resized((yield from photographer.picture()), size)
    return [pictures[viewpoint] for viewpoint in viewpoints]


def render_size(output: Output, size: tuple[int, int]) -> Output:
    """The settings for a picture of this size, shrunk to be at most as wide as a preview."""
    shrink = min(max(output.width / max(size), 32 / min(size)), 1.0)
    width, height = (max(round(side * shrink), 32) for side in size)
    return replace(output, width=width, height=height)


def _pose(matrix: Matrix, scale: float) -> tuple[Floats, Floats]:
    values = np.array(matrix, float)
    return values[:3, 3] * scale, unit(values[:3, :3].T)


def aim(camera: bpy.types.Object, viewpoint: Viewpoint, scale: float) -> None:
    """Give a camera this viewpoint's place and lens."""
    camera.matrix_world = (
        Matrix.Translation(viewpoint.eye / scale) @ Matrix(viewpoint.axes.T.tolist()).to_4x4()
    )
    lens = camera.data
    lens.sensor_fit, lens.angle_x = "HORIZONTAL", math.radians(viewpoint.field_of_view)
    lens.shift_x, lens.shift_y = viewpoint.shift
    lens.clip_start, lens.clip_end = viewpoint.near / scale, viewpoint.far / scale
