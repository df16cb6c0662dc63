"""A picture over a 3D viewport: still, foveated under the mouse, or foveated along a scanpath."""

from typing import Any

import blf
import bpy
import cv2
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from gaze_core.arrays import Floats
from gaze_core.vision.drawings import with_ring
from gaze_core.vision.foveation import Foveator
from gaze_core.vision.picture_files import FRAME_S
from gaze_core.vision.pyramid import Pixels

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
_TRIANGLES = ((0, 1, 2), (0, 2, 3))
_CAPTION_PX = 30
# sRGB must be decoded once: by Blender 5's image shader, and in Blender 4 by the texture itself.
_TEXTURE_FORMAT = "RGBA8" if bpy.app.version >= (5, 0) else "SRGB8_A8"


class ImageOverlay:
    """A picture that covers one viewport. `frame` is what shows at present."""

    def __init__(
        self, picture: Pixels, field_of_view: float | None = None, scanpath: Floats | None = None
    ) -> None:
        """Without a field of view the picture is shown as it is."""
        self._picture, self._field_of_view, self._scanpath = picture, field_of_view, scanpath
        self.frame, self._caption = picture, "Click or Esc: close"
        self._fovea, self._fixation, self._began = 0.0, (np.nan, np.nan), 0.0
        self._texture: Any = None

    def open(self, area: bpy.types.Area) -> None:
        """Start drawing over this area."""
        self._handler = bpy.types.SpaceView3D.draw_handler_add(
            self._draw, (area.as_pointer(),), "WINDOW", "POST_PIXEL"
        )
        area.tag_redraw()

    def close(self) -> None:
        """Stop drawing, and free the texture."""
        bpy.types.SpaceView3D.draw_handler_remove(self._handler, "WINDOW")
        self._texture = None

    def update(
        self, area: bpy.types.Area, mouse: tuple[int, int], fovea: float, now: float
    ) -> None:
        """`mouse` is in the window's pixels and `fovea` in degrees."""
        if self._field_of_view is None:
            return
        self._began = self._began or now
        if self._scanpath is None:
            corner, zoom = self._placing(area)
            across, up = (mouse - corner) / zoom
            fixation, counter = (across, len(self._picture) - up), ""
        else:
            step = int((now - self._began) / FRAME_S) % len(self._scanpath)
            fixation, counter = (
                tuple(self._scanpath[step]),
                f"Fixation {step + 1} of {len(self._scanpath)}      ",
            )
        if fovea != self._fovea:
            self._foveator = Foveator.for_camera(self._picture, fovea, self._field_of_view)
        elif fixation == self._fixation:
            return
        self._fovea, self._fixation, self._texture = fovea, fixation, None
        self.frame = self._foveator.at(*fixation)
        if counter:
            with_ring(self.frame, np.array(fixation))
        self._caption = (
            f"{counter}Fovea {fovea:.2g}\N{DEGREE SIGN}      Wheel: resize      Click or Esc: close"
        )
        _main_region(area).tag_redraw()

    def _placing(self, area: bpy.types.Area) -> tuple[Floats, float]:
        """The picture's lower left corner and zoom, to fit between the toolbar and the sidebar."""
        main, widths = _main_region(area), {region.type: region.width for region in area.regions}
        left, right = (
            widths.get(side, 0) * bpy.context.preferences.system.use_region_overlap
            for side in ("TOOLS", "UI")
        )
        room = np.maximum([main.width - left - right, main.height - 2 * _CAPTION_PX], 1)
        size = np.array(self._picture.shape[1::-1])
        zoom = float((room / size).min())
        return np.array([main.x + left, main.y + _CAPTION_PX]) + (room - size * zoom) / 2, zoom

    def _draw(self, area_pointer: int) -> None:
        area, region = bpy.context.area, bpy.context.region
        if area.as_pointer() != area_pointer:
            return
        corner, zoom = self._placing(area)
        corner = corner - (region.x, region.y)
        backdrop = gpu.shader.from_builtin("UNIFORM_COLOR")
        backdrop.uniform_float("color", (0.08, 0.08, 0.09, 1.0))
        _batch(backdrop, pos=_SQUARE * (region.width, region.height)).draw(backdrop)
        self._texture = self._texture or _texture(self.frame)
        shader = gpu.shader.from_builtin("IMAGE")
        shader.bind()
        shader.uniform_sampler("image", self._texture)
        corners = corner + _SQUARE * self._picture.shape[1::-1] * zoom
        _batch(shader, pos=corners, texCoord=_SQUARE * (1, -1) + (0, 1)).draw(shader)
        blf.size(0, 12 * bpy.context.preferences.system.ui_scale)
        blf.color(0, 0.9, 0.9, 0.9, 1.0)
        blf.position(0, corner[0] + 8, corner[1] - 0.7 * _CAPTION_PX, 0)
        blf.draw(0, self._caption)


def _main_region(area: bpy.types.Area) -> bpy.types.Region:
    return next(region for region in area.regions if region.type == "WINDOW")


def _batch(shader: Any, **attributes: Floats) -> Any:
    return batch_for_shader(
        shader,
        "TRIS",
        {name: values.tolist() for name, values in attributes.items()},
        indices=_TRIANGLES,
    )


def _texture(frame: Pixels) -> Any:
    # Blender takes textures from Python only as floats.
    values = np.multiply(cv2.cvtColor(frame, cv2.COLOR_RGB2RGBA), np.float32(1 / 255)).ravel()
    return gpu.types.GPUTexture(
        frame.shape[1::-1],
        format=_TEXTURE_FORMAT,
        data=gpu.types.Buffer("FLOAT", len(values), values),
    )
