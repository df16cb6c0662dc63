"""A replay in a 3D viewport: borrow its view, mark the fixations, and give the view back."""

import math
from copy import copy
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from gaze_core.replay import CAVEAT, EYE_TURN, Replay
from gaze_core.report.wording import clock
from gaze_core.vision.viewpoint import Viewpoint

# What a replay changes, of the viewport and of its view.
_SPACE = ("lens", "clip_start", "clip_end", "lock_object", "lock_bone", "lock_cursor")
_VIEW = ("view_perspective", "view_rotation", "view_location", "view_distance")
_SENSOR_MM = 72.0  # of a viewport, along its longer side
_LEAST_CLEAR = 0.1  # of its width, beside its middle; less would stretch the view beyond use
_TRAIL = 4  # earlier fixations that still show
_ON_A_THING, _ELSEWHERE, _SHADE = (1.0, 0.62, 0.05), (1.0, 1.0, 1.0), (0.02, 0.02, 0.03)
_RING_PX, _MARGIN_PX = 18, 24
_KEYS = "Space: pause      Left, Right: skip      Esc: stop"


class ReplayScreen:
    """It keeps the viewport's address, not the viewport, which may be closed meanwhile."""

    def __init__(self, replay: Replay, space: bpy.types.SpaceView3D) -> None:
        self.replay, self.time_s = replay, 0.0
        self._address = space.as_pointer()
        self._before = [
            {name: _kept(getattr(owner, name)) for name in names}
            for owner, names in ((space, _SPACE), (space.region_3d, _VIEW))
        ]
        self._handler = bpy.types.SpaceView3D.draw_handler_add(
            self._draw, (), "WINDOW", "POST_PIXEL"
        )

    def show(self, time_s: float) -> bool:
        """Look through the visitor's eyes at this time. False if the viewport is gone."""
        area, space = self._viewport()
        if area is None or area.spaces.active != space:
            return False
        self.time_s, scale = time_s, self.replay.result.metres_per_unit
        seen, view = self.replay.view_at(time_s), space.region_3d
        region = [region for region in area.regions if region.type == "WINDOW"][-1]
        space.lens = _lens(area, region, seen)
        space.clip_start, space.clip_end = 2 * seen.near / scale, seen.far / scale
        space.lock_object, space.lock_cursor = None, False
        view.view_perspective, view.view_distance = "PERSP", 1 / scale
        view.view_rotation = Matrix(seen.axes.T.tolist()).to_quaternion()
        view.view_location = (seen.eye - seen.axes[2]) / scale
        region.tag_redraw()
        return True

    def close(self) -> None:
        """Stop drawing, and put the view back."""
        bpy.types.SpaceView3D.draw_handler_remove(self._handler, "WINDOW")
        area, space = self._viewport()
        if area is None:
            return
        for owner, values in zip((space, space.region_3d), self._before, strict=True):
            for name, value in values.items():
                setattr(owner, name, bpy.data.objects.get(value) if type(value) is tuple else value)
        area.tag_redraw()

    def _viewport(self) -> tuple[Any, Any]:
        areas = (area for screen in bpy.data.screens for area in screen.areas)
        spaces = ((area, space) for area in areas for space in area.spaces)
        return next(
            (pair for pair in spaces if pair[1].as_pointer() == self._address), (None, None)
        )

    def _draw(self) -> None:
        context, replay = bpy.context, self.replay
        space = context.space_data
        if space.as_pointer() != self._address or context.region_data != space.region_3d:
            return
        now, size = replay.fixation_at(self.time_s), context.preferences.system.ui_scale
        gpu.state.blend_set("ALPHA")
        for row in range(max(now - _TRAIL, 0), now + 1):
            point = Vector(replay.point[row] / replay.result.metres_per_unit)
            if at := location_3d_to_region_2d(context.region, context.region_data, point):
                colour = _ON_A_THING if replay.fixations.target[row] >= 0 else _ELSEWHERE
                radius, alpha = (_RING_PX, 1.0) if row == now else (5, 0.8 - 0.15 * (now - row))
                _ring(at, radius * size, 3 * size, (*_SHADE, alpha))
                _ring(at, radius * size, 1.5 * size, (*colour, alpha))
        name = replay.name(replay.fixations.target[now])
        progress = f"{clock(self.time_s)} of {clock(replay.seconds)}"
        toolbar = next(region for region in context.area.regions if region.type == "TOOLS")
        left = toolbar.width * context.preferences.system.use_region_overlap + _MARGIN_PX * size
        about = f"Visitor {replay.visitor}      {progress}      {CAVEAT}"
        _caption([(_KEYS, 11), (about, 11), (name, 18)], left, size)
        gpu.state.blend_set("NONE")


def _lens(area: bpy.types.Area, region: bpy.types.Region, seen: Viewpoint) -> float:
    """Wide enough for the game's whole frame, and for no fixation to lie behind the sidebar."""
    angle = math.radians(seen.field_of_view)
    covered = max(side.width for side in area.regions if side.type in ("TOOLS", "UI"))
    covered *= bpy.context.preferences.system.use_region_overlap
    clear = max(region.width / 2 - covered - _MARGIN_PX, _LEAST_CLEAR * region.width)
    whole = min(region.width, region.height * seen.aspect) / 2
    focal_px = min(whole / math.tan(angle / 2), clear / math.tan(EYE_TURN[0] * angle))
    return _SENSOR_MM * focal_px / max(region.width, region.height)


def _kept(value: Any) -> Any:
    """A copy; for an object, its key in `bpy.data.objects`."""
    if isinstance(value, bpy.types.Object):
        return value.name, value.library and value.library.filepath
    return copy(value)


def _ring(at: Vector, radius: float, half_width: float, colour: tuple[float, ...]) -> None:
    turns = np.exp(1j * np.linspace(0, 2 * np.pi, 41))
    rim = complex(*at) + np.outer(turns, [radius - half_width, radius + half_width]).ravel()
    _strip(np.column_stack([rim.real, rim.imag]).tolist(), colour)


def _caption(lines: list[tuple[str, int]], left: float, size: float) -> None:
    """Lines with their heights, from the bottom up. It lies above the overlay's legend."""
    bottom, width = 100 * size, 0.0
    for words, height in lines:
        blf.size(0, height * size)
        width = max(width, blf.dimensions(0, words)[0])
    top, pad = bottom + sum(1.5 * height * size for _, height in lines), 8 * size
    corners = [(x, y) for x in (left - pad, left + width + pad) for y in (bottom - pad, top)]
    _strip(corners, (*_SHADE, 0.8))
    blf.color(0, 0.95, 0.95, 0.95, 1.0)
    for words, height in lines:
        blf.size(0, height * size)
        blf.position(0, left, bottom, 0)
        blf.draw(0, words)
        bottom += 1.7 * height * size


def _strip(corners: list[Any], colour: tuple[float, ...]) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", colour)
    batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)
