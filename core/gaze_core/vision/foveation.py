"""Foveate a picture (Bastos, section III), recomputing only the part that a fixation changes.

Far from the fixation every band's weight vanishes and the result is the blurred frame, which is made once.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from ..arrays import Bools, Floats
from ..errors import BadInput
from .patches import Box, Patch, around
from .pyramid import BANDS, Pixels, band_weight, laplacian_pyramid

MAX_MEGAPIXELS = 100

# How many grey levels of each band may be left out. Their sum is under one, so a rounded pixel is at most one off
# the whole-frame result. The coarsest band reaches furthest, so it gets most.
_LEFT_OUT = (0.05, 0.05, 0.08, 0.7)
_TILE = 2**BANDS  # pixels; no coefficient spreads further than one tile when it is expanded
_FAR = 1e12  # pixels: past any fovea's reach, and still exact in a float
_STRIP_TILES = 6  # a strip this high stays in the processor's cache between being expanded and being rounded


class Foveator:
    """A picture as it is seen from any fixation: sharp there, and ever more blurred further out.

    `image` is grey, RGB or RGBA, in uint8, uint16 or floats. `sigma` is the fovea's size in each pyramid level's
    own pixels. Building one takes a few whole-frame passes; `at` is then quick.
    """

    def __init__(self, image: Pixels, sigma: float) -> None:
        image = np.asarray(image)
        _check(image, sigma)
        self.sigma = float(sigma)
        self._shape = image.shape
        *self._bands, self._base = (Patch.whole(level) for level in laplacian_pyramid(image))
        grey_level = _grey_level(image)
        reaches = [self._reach(level, left_out * grey_level) for level, left_out in enumerate(_LEFT_OUT)]
        self._radii = [float(reach.max()) for reach in reaches]
        self._squared_reach = np.max(reaches, axis=0) ** 2
        self._blurred = np.empty(self._bands[0].pixels.shape, image.dtype)
        blurred = self._base
        for band in reversed(self._bands):
            blurred = blurred.expanded(band.box)
        _store(blurred.pixels, self._blurred)

    @classmethod
    def for_camera(cls, image: Pixels, fovea_deg: float, field_of_view_deg: float) -> "Foveator":
        """With sigma in degrees, for a perspective camera with this horizontal field of view."""
        return cls(image, sigma_in_pixels(fovea_deg, field_of_view_deg, np.atleast_2d(image).shape[1]))

    def at(self, x: float, y: float) -> Pixels:
        """A new image of the input's shape and type, fixated at column x and row y, which may lie outside it."""
        if not (math.isfinite(x) and math.isfinite(y)):
            raise BadInput(f"A fixation cannot be at {x}, {y}: give ordinary numbers.")
        x, y = (min(max(float(at), -_FAR), _FAR) for at in (x, y))
        result = Patch.whole(self._blurred.copy())
        strips = [strip.overlap(result.box) for strip in _strips(self._changed_tiles(x, y))]
        if strips:
            half = self._rebuilt(1, around(strips).coarser(), x, y)
            for strip in strips:
                _store(self._refined(half, 0, strip, x, y).pixels, result.cut(strip))
        return result.pixels.reshape(self._shape)

    def _reach(self, level: int, tolerance: float) -> Floats:
        """For each tile, how near a fixation must come, in full-size pixels, for this band to matter there."""
        peaks = _tile_peaks(self._bands[level].pixels, _TILE >> level)
        return self.sigma * 2**level * np.sqrt(2 * np.log(np.maximum(peaks / tolerance, 1.0)))

    def _changed_tiles(self, x: float, y: float) -> Bools:
        rows, columns = (
            np.maximum(np.abs(np.arange(_TILE / 2 - at, count * _TILE - at, _TILE)) - _TILE / 2, 0.0) ** 2
            for count, at in zip(self._squared_reach.shape, (y, x), strict=True)
        )
        reached = rows[:, None] + columns < self._squared_reach
        return cv2.dilate(reached.view(np.uint8), None).view(bool)

    def _rebuilt(self, level: int, box: Box, x: float, y: float) -> Patch:
        """One box of a level of the foveated picture (eq. 6 and 7)."""
        if level == BANDS:
            return self._base
        box = box.overlap(self._bands[level].box)
        return self._refined(self._rebuilt(level + 1, box.coarser(), x, y), level, box, x, y)

    def _refined(self, coarse: Patch, level: int, box: Box, x: float, y: float) -> Patch:
        """`coarse` expanded to `box`, plus this level's weighted band (eq. 4 and 5)."""
        patch, lit = coarse.expanded(box), self._lit(level, x, y).overlap(box)
        if not lit.empty:
            band, scale = self._bands[level].cut(lit), 2**level
            down = band_weight(np.arange(lit.top, lit.bottom) * scale - y, self.sigma, level).astype(np.float32)
            across = band_weight(np.arange(lit.left, lit.right) * scale - x, self.sigma, level).astype(np.float32)
            weights = np.dot(down[:, None], across.repeat(band.shape[2])[None])
            cv2.accumulateProduct(band, weights.reshape(band.shape), patch.cut(lit))
        return patch

    def _lit(self, level: int, x: float, y: float) -> Box:
        """The box of a level outside which its weighted band is nothing."""
        radius = self._radii[level]
        return Box(*[math.ceil(edge / 2**level) for edge in (y - radius, y + radius, x - radius, x + radius)])


def sigma_in_pixels(fovea_deg: float, field_of_view_deg: float, width: int) -> float:
    """The pixels that `fovea_deg` spans at the middle of a perspective picture."""
    if not (0 < fovea_deg < 90 and 0 < field_of_view_deg < 180):
        raise BadInput("These angles fit no camera: give a fovea under 90 degrees and a field of view under 180.")
    return width / 2 * math.tan(math.radians(fovea_deg)) / math.tan(math.radians(field_of_view_deg / 2))


def _check(image: Pixels, sigma: float) -> None:
    if image.ndim not in (2, 3) or not image.size or np.atleast_3d(image).shape[2] > 4:
        raise BadInput(f"An array of shape {image.shape} is not a picture: give height x width, with 1 to 4 channels.")
    if image.dtype not in (np.uint8, np.uint16) and image.dtype.kind != "f":
        raise BadInput(f"A picture cannot be of type {image.dtype}: convert it to uint8, uint16 or floats.")
    if image.shape[0] * image.shape[1] > MAX_MEGAPIXELS * 1e6:
        raise BadInput(f"The picture is over the limit of {MAX_MEGAPIXELS} megapixels: scale it down.")
    if image.dtype.kind == "f" and not np.isfinite(image).all():
        raise BadInput("The picture has infinite or undefined values: replace them with ordinary numbers.")
    if not 0 < sigma <= 1e9:
        raise BadInput(f"sigma cannot be {sigma}: give the fovea's size as a positive number of pixels.")


def _grey_level(image: Pixels) -> float:
    """The smallest step that matters. Floats are treated as 16 bits over their range, or over 0 to 1 if less."""
    if image.dtype.kind != "f":
        return 1.0
    return (min(float(image.max()) - float(image.min()), 1.0) or 1.0) / 65535


def _tile_peaks(band: Floats, side: int) -> Floats:
    peaks = np.maximum.reduceat(np.abs(band).reshape(len(band), -1), np.arange(0, len(band), side))
    return np.maximum.reduceat(peaks, np.arange(0, peaks.shape[1], side * band.shape[2]), axis=1).astype(float)


def _strips(tiles: Bools) -> Iterator[Box]:
    """Boxes of pixels, one below the other, that cover the marked tiles."""
    rows = np.flatnonzero(tiles.any(axis=1)).tolist()
    for top in range(rows[0], rows[-1] + 1, _STRIP_TILES) if rows else ():
        bottom = min(top + _STRIP_TILES, rows[-1] + 1)
        if columns := tiles[top:bottom].any(axis=0).nonzero()[0].tolist():
            yield Box(top * _TILE, bottom * _TILE, columns[0] * _TILE, (columns[-1] + 1) * _TILE)


def _store(values: Floats, into: Pixels) -> None:
    """Round and clip to the picture's type. `values` is used up."""
    if into.dtype == np.uint8:
        # Two of OpenCV's vectorised passes are several times quicker than numpy's three.
        cv2.threshold(values, 0, 0, cv2.THRESH_TOZERO, values)
        cv2.convertScaleAbs(values, into)
    elif into.dtype == np.uint16:
        into[:] = np.rint(values.clip(0, 65535, out=values), out=values)
    else:
        into[:] = values
