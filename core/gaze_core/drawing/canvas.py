"""Smooth lines, discs and lettering on an array of pixels.

Positions are (x, y) in pixels, from the top left.
"""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..arrays import Floats
from .fonts import font, font_for

Pixels = NDArray[np.uint8]
Colour = Sequence[float]  # red, green and blue, to 255
Spot = Sequence[float] | Floats

INK, GREY, PAPER = (31, 36, 48), (104, 112, 126), (255, 255, 255)
SHIFT = 4  # OpenCV takes fractions of a pixel as fixed-point numbers


def lines(image: Pixels, paths: Floats, colour: Colour, width: float = 1) -> None:
    """Draw (n, k, 2) polylines."""
    if len(paths):
        cv2.polylines(
            image,
            _fixed(paths),
            False,
            tuple(map(float, colour)),
            max(1, round(width)),
            cv2.LINE_AA,
            SHIFT,
        )


def polygons(image: Pixels, corners: Floats, colours: Sequence[Colour] | Floats) -> None:
    """Fill (n, k, 2) convex polygons, each in its own colour."""
    for shape, colour in zip(_fixed(corners), np.asarray(colours, float).tolist(), strict=True):
        cv2.fillConvexPoly(image, shape, colour, cv2.LINE_AA, SHIFT)


def disc(image: Pixels, centre: Spot, radius: float, colour: Colour) -> None:
    """Fill a circle of `radius` pixels."""
    at = _fixed(np.asarray(centre)).tolist()
    cv2.circle(
        image, at, round(radius * 2**SHIFT), tuple(map(float, colour)), -1, cv2.LINE_AA, SHIFT
    )


def text(
    image: Pixels, words: str, at: Spot, size: int, colour: Colour = INK, align: float = 0.0
) -> int:
    """Letter `words` level with `at`; `align` is 0 to start there and 0.5 to centre them.

    Gives their width.
    """
    mask = lettering(words, size)
    left, top = round(at[0] - mask.shape[1] * align), round(at[1] - mask.shape[0] / 2)
    patch = image[
        max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)
    ]
    cover = mask[max(-top, 0) :, max(-left, 0) :][: patch.shape[0], : patch.shape[1], None]
    patch[:] = patch + (np.asarray(colour, np.float32) - patch) * cover + 0.5
    return mask.shape[1]


@lru_cache(maxsize=256)
def lettering(words: str, size: int) -> Floats:
    """How much each pixel is covered, with capitals and digits centred in height."""
    if len(words) > 1 and words.removeprefix("W").isdigit():  # a plan may have thousands of these
        return np.hstack([lettering(letter, size)[:, :-1] for letter in words])
    face = font_for(words, size) or font(size)
    mask = Image.new("L", (round(face.getlength(words)) + 1, round(size * 1.3)))
    ImageDraw.Draw(mask).text((0.5, size), words, 255, face, anchor="ls")
    return np.asarray(mask, np.float32) / 255


def png(image: Pixels) -> bytes:
    """An RGB image as the bytes of a PNG file."""
    return cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tobytes()


def _fixed(points: Floats) -> NDArray[np.int32]:
    return np.ascontiguousarray(np.rint(np.clip(points, -30_000, 30_000) * 2**SHIFT), np.int32)
