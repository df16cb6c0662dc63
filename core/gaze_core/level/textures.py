"""The image textures of a level, which are decoded only when their colours are asked for."""

import io
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Floats, Ints

MAX_TEXELS = 8192**2  # the largest texture that engines commonly take; a larger one is not read
KEPT_SIDE = 512  # a megabyte for each texture, and a centimetre for each texel on a 5 m wall
MOST_FINE, COARSE_SIDE = 1000, 128  # a level's further textures take a sixteenth of that
FORMATS = ("PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF", "DDS")


@dataclass(frozen=True, eq=False, repr=False)
class Texture:
    """An image as it is stored: the bytes of its file, or the path to it."""

    source: bytes | Path
    kept_side: int = KEPT_SIDE

    def __repr__(self) -> str:
        return f"Texture({self.key})"

    @cached_property
    def key(self) -> int:
        """A checksum that changes when the image does."""
        if isinstance(self.source, bytes):
            return zlib.crc32(self.source)
        try:
            status = self.source.stat()
        except OSError:
            return 0
        return zlib.crc32(repr((self.source, status.st_mtime_ns, status.st_size)).encode())

    @cached_property
    def texels(self) -> Ints | None:
        """(rows, columns, 4) sRGB and alpha to 255, from the bottom up; None if unreadable."""
        return self._decoded("RGBA")

    @cached_property
    def alphas(self) -> Ints | None:
        """(rows, columns, 1) as `texels`, but alpha alone. An image with none is not decoded."""
        return self._decoded("A")

    @cached_property
    def greys(self) -> Ints | None:
        """(rows, columns, 1) as `texels`, but brightness alone, as an opacity map holds it."""
        return self._decoded("L")

    def _decoded(self, channels: str) -> Ints | None:
        from PIL import Image

        file = io.BytesIO(self.source) if isinstance(self.source, bytes) else self.source
        try:
            with Image.open(file, formats=FORMATS) as image:
                if image.width * image.height > MAX_TEXELS:
                    return None
                if channels == "A" and not image.has_transparency_data:
                    return np.full((1, 1, 1), 255, np.uint8)
                size = min(image.width, self.kept_side), min(image.height, self.kept_side)
                image.draft(None, size)
                whole = image.convert("RGBA" if channels == "A" else channels)
                texels = np.asarray(whole.getchannel("A") if channels == "A" else whole)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return None
        return np.atleast_3d(cv2.resize(texels, size, interpolation=cv2.INTER_AREA))[::-1].copy()


def box_means(texels: Ints, low: Floats, high: Floats) -> Floats:
    """(n, channels) means from 0 to 1 of a repeating image, between (n, 2) corners in UV.

    A box that is smaller than a texel gives the texel at its middle.
    """
    size = np.array(texels.shape[1::-1])
    middle = np.floor((low + high) / 2 * size).astype(np.int64)
    start = np.minimum(np.rint(low * size).astype(np.int64), middle)
    stop = np.maximum(np.rint(high * size).astype(np.int64), middle + 1)
    if (stop - start == 1).all():
        return texels[middle[:, 1] % size[1], middle[:, 0] % size[0]] / 255
    table = np.atleast_3d(cv2.integral(texels))  # a summed-area table (Crow 1984)
    flat = table.reshape(-1, table.shape[2])
    tiles, (left, bottom) = divmod(start.T, size[:, None])
    last_tiles, (right, top) = divmod(stop.T, size[:, None])

    def below(row: Ints) -> Ints:
        """The sum below each row, from each box's left to its right."""
        at = row * table.shape[1]
        return flat.take(at + right, 0) - flat.take(at + left, 0)

    total = (below(top) - below(bottom)).astype(np.int64)
    # A box that runs over the image's edges holds whole rows, columns and images too.
    over = np.flatnonzero((last_tiles != tiles).any(axis=0))
    across, up = (last_tiles - tiles)[:, over, None]
    total[over] += across * (table[top[over], -1] - table[bottom[over], -1] + up * table[-1, -1])
    total[over] += up * (table[-1, right[over]] - table[-1, left[over]])
    wide, high = (stop - start).T
    return total / (wide * high * 255)[:, None]
