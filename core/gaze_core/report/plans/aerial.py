"""A level from straight above: its own colours, muted, with shaded relief and outlined buildings."""

import math

import cv2
import numpy as np

from ...arrays import UP, Bools, Floats, Ints, compass, length, unit
from ...drawing.canvas import Pixels
from ...level.level import Level
from ...level.survey import Survey
from .frame import FOOTER, HEADER, Frame

MOST_RAYS = 800_000  # about a third of a second; a larger sheet is drawn from a coarser picture
COLOUR_BLOCK = 2  # rays to a side that share one look-up of a triangle's colour
LOWEST_CLOUD_M = 8.0  # above the nearest way; bridges and gantries are lower
CLEAR_AIR_M = 4.0  # beneath something that floats
MOST_CLOUD_LAYERS = 3
OUTLINED_M = 1.5  # a step in height that is a building or a wall, not a kerb or a car
SUN = unit(np.array([-1.0, -1.0, 1.4]))  # from the sheet's top left, as on printed relief maps
SATURATION, PALENESS = 0.55, 0.36  # so that routes and panels stand out
WATER, WATER_NAMES = (0.42, 0.66, 0.82), "water|river|lake|sea|ocean|pond|canal"
VOID = 0.98


def aerial_view(survey: Survey, frame: Frame) -> tuple[Pixels, Floats]:
    """The drawing between header and footer, and the height of what each of its pixels shows."""
    size = frame.width, frame.height - HEADER - FOOTER
    coarser = max(math.sqrt(size[0] * size[1] / MOST_RAYS), 1.0)
    across, down = (
        (np.arange(count := round(side / coarser)) + 0.5) * side / count - 0.5 for side in size
    )
    points = frame.world(np.stack(np.meshgrid(across, down + HEADER), axis=-1))
    triangle, normal = _tops(survey, points)
    hit = triangle >= 0
    points[~hit, 2] = points[hit, 2].min(initial=survey.floor.points[:, 2].min())
    heights = points[..., 2].astype(np.float32)
    normal[..., :2] = frame.turned(normal)
    light = _shading(heights, normal, coarser / frame.scale)
    colours = _muted(_colours(survey.level, triangle, points)) * light[..., None]
    colours[~hit] = VOID
    picture = cv2.convertScaleAbs(cv2.GaussianBlur(colours, (3, 3), 0.5), alpha=255)
    return cv2.resize(picture, size), cv2.resize(heights, size, interpolation=cv2.INTER_NEAREST)


def _tops(survey: Survey, points: Floats) -> tuple[Ints, Floats]:
    """Drop (h, w, 3) points onto the level, through what floats. Gives triangles and normals."""
    level = survey.level
    points[..., 2] = level.vertices[:, 2].max() + 1
    hits = survey.solid.first(points, -UP)
    triangle, facing, drop = hits.triangle, hits.facing, hits.distance
    floats, undersides = _floating(survey)
    for _ in range(MOST_CLOUD_LAYERS):
        again = floats[level.part[triangle]] & (triangle >= 0)
        if not again.any():
            break
        points[again, 2] = undersides[level.part[triangle[again]]] - 0.01
        hits = survey.solid.first(points[again], -UP)
        triangle[again], facing[again], drop[again] = hits.triangle, hits.facing, hits.distance
    points[..., 2] -= drop
    facing[triangle < 0] = UP
    return triangle, unit(facing) * np.copysign(1, facing[..., 2:])


def _floating(survey: Survey) -> tuple[Bools, Floats]:
    """For each part, whether it hangs in the air as clouds and birds do; and its lowest height.

    A roof has walls round the air beneath it, and what is sunk in a hill has the hill above it.
    """
    level = survey.level
    starts = np.flatnonzero(np.diff(level.part, prepend=-1))
    low, high = np.zeros((2, len(level.part_names), 3))
    corners = level.vertices.astype(np.float32)[level.triangles.ravel()]
    low[level.part[starts]] = np.minimum.reduceat(corners, 3 * starts)
    high[level.part[starts]] = np.maximum.reduceat(corners, 3 * starts)
    beneath = np.column_stack([(low + high)[:, :2] / 2, low[:, 2] - 1])
    part = np.flatnonzero(low[:, 2] > survey.floor.points[:, 2].min() + LOWEST_CLOUD_M)
    way = survey.floor.points[survey.floor.nearest(beneath[part])[0]]
    part = part[low[part, 2] > way[:, 2] + LOWEST_CLOUD_M]
    reach = length((high - low)[part, :2]) / 2 + 1
    walled = survey.solid.blocked(beneath[part, None], compass(8) * reach[:, None, None])
    over = survey.solid.first(beneath[part], UP).triangle
    floats = np.zeros(len(low), bool)
    floats[part] = (
        (walled.mean(axis=1) <= 0.5)
        & ~survey.solid.blocked(beneath[part], -CLEAR_AIR_M * UP)
        & ((over < 0) | (low[level.part[over], 2] > beneath[part, 2]))
    )
    return floats, low[:, 2]


def _colours(level: Level, triangle: Ints, points: Floats) -> Floats:
    """(h, w, 3) sRGB. Water that has no colour of its own is blue."""
    rows, columns = (np.arange(count) // COLOUR_BLOCK for count in triangle.shape)
    block = rows[:, None] * (columns[-1] + 1) + columns
    key = block.astype(np.int64) << 32 | triangle.clip(0)
    _, first, same = np.unique(key.ravel(), return_index=True, return_inverse=True)
    asked = triangle.ravel()[first].clip(0)
    colours = level.colour_at(asked, points.reshape(-1, 3)[first])
    clear = level.named(WATER_NAMES)[asked] | level.glass[asked]
    colours[clear & (np.ptp(colours, axis=1) < 0.05)] = WATER
    return colours.astype(np.float32)[same].reshape(points.shape)


def _muted(colours: Floats) -> Floats:
    mix = SATURATION * np.eye(3) + (1 - SATURATION) * np.array([0.30, 0.59, 0.11])
    return cv2.transform(colours, np.column_stack([mix * (1 - PALENESS), [PALENESS] * 3]))


def _shading(heights: Floats, normal: Floats, step_m: float) -> Floats:
    """(h, w) light, 1 on level ground: slopes by the sun, shade in hollows, and dark outlines."""
    light = 1 + 0.33 * (normal @ SUN - SUN[2]).astype(np.float32)
    sunward = cv2.blur(heights, (7, 7), anchor=(6, 6))
    light *= 1 - 0.2 * np.clip((sunward - heights) / max(3 * step_m, OUTLINED_M) - 0.3, 0, 1)
    # A steep slope also falls far within a pixel, but its normal says so.
    steepness = length(normal[..., :2]) / normal[..., 2].clip(0.1)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    expected = step_m * cv2.dilate(steepness.astype(np.float32), cross)
    light[heights - cv2.erode(heights, cross) - expected > OUTLINED_M] *= 0.55
    return light
