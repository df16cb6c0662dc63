"""Foveate a picture (Bastos, section III), recomputing only the part that a fixation changes.

Far from the fixation every band's weight vanishes and the result is the blurred frame, which is
made once.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from ..arrays import Bools, Floats
from ..errors import BadInput
from .pyramid import BANDS, Box, Patch, Pixels, around, band_weight, laplacian_pyramid

MAX_MEGAPIXELS = 100

# Grey levels that may be left out. With either all of these, or half a level of rounding and four
# faint bands, the sum is under one, so a rounded pixel is at most one off the whole-frame result.
_FAINT = 0.06  # of any band, anywhere
# Of each band, in a tile that stays blurred; the coarsest reaches furthest.
_UNCHANGED = (_FAINT, _FAINT, _FAINT, 0.7)
_TILE = 2**BANDS  # pixels; no coefficient spreads further than one tile when it is expanded
_FAR = 1e12  # pixels: past any fovea's reach, and still exact in a float
_STRIP_TILES = 6  # lower strips follow the fovea's circle more closely, but take more calls


class Foveator:
    """A picture as it is seen from any fixation: sharp there, and ever more blurred further out.

    `image` is grey, RGB or RGBA, in uint8, uint16 or floats. `sigma` is the fovea's size in each
    pyramid level's own pixels. Building one takes a few whole-frame passes; `at` is then quick.
    """

    def __init__(self, image: Pixels, sigma: float) -> None:
        image = np.asarray(image)
        _check(image, sigma)
        self.sigma = float(sigma)
        self._shape = image.shape
        *self._bands, self._base = (Patch.whole(level) for level in laplacian_pyramid(image))
        grey_level = _grey_level(image)
        peaks = [
            _tile_peaks(band.pixels, _TILE >> level) / grey_level
            for level, band in enumerate(self._bands)
        ]
        self._radii = [
            float(self._reach(level, peaks[level].max() / _FAINT)) for level in range(BANDS)
        ]
        reaches = [self._reach(level, peaks[level] / _UNCHANGED[level]) for level in range(BANDS)]
        self._squared_reach = np.max(reaches, axis=0) ** 2
        blurred = self._base
        for band in reversed(self._bands):
            blurred = blurred.expanded(band.box)
        self._blurred = _rounded(blurred.pixels, image.dtype).astype(
            image.dtype, order="C", copy=False
        )

    @classmethod
    def for_camera(cls, image: Pixels, fovea_deg: float, field_of_view_deg: float) -> "Foveator":
        """With sigma in degrees, for a perspective camera with this horizontal field of view."""
        return cls(
            image, sigma_in_pixels(fovea_deg, field_of_view_deg, np.atleast_2d(image).shape[1])
        )

    def at(self, x: float, y: float) -> Pixels:
        """A new image of the input's shape and type, fixated at column x and row y.

        The fixation may lie outside the image.
        """
        if not (math.isfinite(x) and math.isfinite(y)):
            raise BadInput(f"A fixation cannot be at {x}, {y}: give ordinary numbers.")
        x, y = (min(max(float(at), -_FAR), _FAR) for at in (x, y))
        result = Patch.whole(self._blurred.copy())
        strips = [strip.overlap(result.box) for strip in _strips(self._changed_tiles(x, y))]
        if strips:
            self._redraw(result, strips, x, y)
        return result.pixels.reshape(self._shape)

    def _redraw(self, result: Patch, strips: list[Box], x: float, y: float) -> None:
        """Beyond the finest band, expand in the picture's own type: that is most of the work.

        That needs a half-size picture that is not clipped. A tile or more from the fixation, each
        band's weight is under the next coarser one's all around it, which makes every pixel a
        weighted mean of the picture's own.
        """
        changed = around(strips)
        half = self._rebuilt(1, changed.coarser(), x, y)
        fovea = Box.about(x, y, max(self._radii[0], _TILE)).overlap(changed)
        sharp = None if fovea.empty else self._refined(half, 0, fovea, x, y)
        half = Patch(half.box, _rounded(half.pixels, result.pixels.dtype))
        for strip in strips:
            result.cut(strip)[:] = half.expanded(strip).pixels
        if sharp:
            result.cut(fovea)[:] = _rounded(sharp.pixels, result.pixels.dtype)

    def _reach(self, level: int, excess: Floats) -> Floats:
        """Full-size pixels from a fixation at which a band's weight is one in `excess`."""
        return self.sigma * 2**level * np.sqrt(2 * np.log(np.maximum(excess, 1.0)))

    def _changed_tiles(self, x: float, y: float) -> Bools:
        rows, columns = (
            np.maximum(
                np.abs(np.arange(_TILE / 2 - at, count * _TILE - at, _TILE)) - _TILE / 2, 0.0
            )
            ** 2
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
        patch, scale = coarse.expanded(box), 2**level
        lit = Box.about(x / scale, y / scale, self._radii[level] / scale).overlap(box)
        if not lit.empty:
            band = self._bands[level].cut(lit)
            down = band_weight(
                np.arange(lit.top, lit.bottom) * scale - y, self.sigma, level
            ).astype(np.float32)
            across = band_weight(
                np.arange(lit.left, lit.right) * scale - x, self.sigma, level
            ).astype(np.float32)
            weights = np.dot(down[:, None], across.repeat(band.shape[2])[None])
            cv2.accumulateProduct(band, weights.reshape(band.shape), patch.cut(lit))
        return patch


def sigma_in_pixels(fovea_deg: float, field_of_view_deg: float, width: int) -> float:
    """The pixels that `fovea_deg` spans at the middle of a perspective picture."""
    if not (0 < fovea_deg < 90 and 0 < field_of_view_deg < 180):
        raise BadInput(
            "These angles fit no camera: "
            "give a fovea under 90 degrees and a field of view under 180."
        )
    return (
        width
        / 2
        * math.tan(math.radians(fovea_deg))
        / math.tan(math.radians(field_of_view_deg / 2))
    )


def _check(image: Pixels, sigma: float) -> None:
    if image.ndim not in (2, 3) or not image.size or np.atleast_3d(image).shape[2] > 4:
        raise BadInput(
            f"An array of shape {image.shape} is not a picture: "
            "give height x width, with 1 to 4 channels."
        )
    if image.dtype not in (np.uint8, np.uint16) and image.dtype.kind != "f":
        raise BadInput(
            f"A picture cannot be of type {image.dtype}: convert it to uint8, uint16 or floats."
        )
    if image.shape[0] * image.shape[1] > MAX_MEGAPIXELS * 1e6:
        raise BadInput(
            f"The picture is over the limit of {MAX_MEGAPIXELS} megapixels: scale it down."
        )
    if image.dtype.kind == "f" and not np.isfinite(image).all():
        raise BadInput(
            "The picture has infinite or undefined values: replace them with ordinary numbers."
        )
    if not 0 < sigma <= 1e9:
        raise BadInput(
            f"sigma cannot be {sigma}: give the fovea's size as a positive number of pixels."
        )


def _grey_level(image: Pixels) -> float:
    """The smallest step that matters.

    Floats are treated as 16 bits over their range, or over 0 to 1 if less.
    """
    if image.dtype.kind != "f":
        return 1.0
    return (min(float(image.max()) - float(image.min()), 1.0) or 1.0) / 65535


def _tile_peaks(band: Floats, side: int) -> Floats:
    peaks = np.maximum.reduceat(np.abs(band).reshape(len(band), -1), np.arange(0, len(band), side))
    return np.maximum.reduceat(
        peaks, np.arange(0, peaks.shape[1], side * band.shape[2]), axis=1
    ).astype(float)


def _strips(tiles: Bools) -> Iterator[Box]:
    """Boxes of pixels, one below the other, that cover the marked tiles."""
    rows = np.flatnonzero(tiles.any(axis=1)).tolist()
    for top in range(rows[0], rows[-1] + 1, _STRIP_TILES) if rows else ():
        bottom = min(top + _STRIP_TILES, rows[-1] + 1)
        if columns := tiles[top:bottom].any(axis=0).nonzero()[0].tolist():
            yield Box(top * _TILE, bottom * _TILE, columns[0] * _TILE, (columns[-1] + 1) * _TILE)


def _rounded(values: Floats, dtype: np.dtype) -> Pixels:
    """Round and clip to a type of integers; floats stay as they are. `values` is used up."""
    if dtype == np.uint8:
        # Two of OpenCV's vectorised passes are several times quicker than numpy's three.
        cv2.threshold(values, 0, 0, cv2.THRESH_TOZERO, values)
        return cv2.convertScaleAbs(values).reshape(values.shape)
    if dtype == np.uint16:
        return np.rint(values.clip(0, 65535, out=values), out=values).astype(dtype)
    return values
