"""Read and write the pictures of `foveate` and `search`."""

import io
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from ..errors import BadInput
from .foveation import MAX_MEGAPIXELS
from .pyramid import Pixels
from .scanpaths import Size

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp")
FRAME_S = 0.5  # of an animation: slower than life, so that it can be followed
_DEEP = (".png", ".tif", ".tiff")  # these keep 16 bits
_SWAPS = {3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGRA2RGBA}


def read_picture(path: Path) -> Pixels:
    """Grey, RGB or RGBA, upright and in the file's own depth."""
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            if image.format in ("JPEG", "MPO"):  # cameras store these on their side
                return np.asarray(
                    ImageOps.exif_transpose(image).convert("L" if image.mode == "L" else "RGB")
                )
        # Pillow would cut colour to 8 bits.
        pixels = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    except Image.DecompressionBombError as error:
        raise BadInput(
            f"{path.name} is over the limit of {MAX_MEGAPIXELS} megapixels: scale it down."
        ) from error
    except FileNotFoundError as error:
        raise BadInput(f"There is no file {path}: check the path.") from error
    except (OSError, ValueError):
        pixels = None
    if pixels is None:
        raise BadInput(
            f"{path.name} cannot be read as a picture: "
            "save it as PNG, JPEG, or TIFF of 8 or 16 bits."
        )
    return _swapped(pixels)


def encoded(pixels: Pixels, suffix: str) -> bytes:
    """A still picture, in as much of its depth as the format holds."""
    if suffix not in SUFFIXES:
        raise BadInput(
            f"Pictures cannot be written as '{suffix}': "
            f"end the name in {', '.join(SUFFIXES)} or .gif."
        )
    if suffix not in _DEEP or (pixels.dtype.kind == "f" and suffix == ".png"):
        pixels = as_bytes(pixels)
    done, data = cv2.imencode(suffix, _swapped(pixels))
    if not done:
        raise BadInput(f"This picture cannot be written as '{suffix}': write it as .png.")
    return data.tobytes()


def animated(frames: Iterable[Pixels]) -> bytes:
    """A looping GIF that rests on its last frame."""
    images = [_in_256_colours(Image.fromarray(as_rgb(frame))) for frame in frames]
    durations, buffer = [1000 * FRAME_S] * (len(images) - 1) + [1500], io.BytesIO()
    images[0].save(
        buffer, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )
    return buffer.getvalue()


def as_bytes(pixels: Pixels) -> Pixels:
    """8-bit pixels, from wider integers or from floats of 0 to 1."""
    if pixels.dtype == np.uint8:
        return pixels
    white = 1.0 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
    return np.rint(np.nan_to_num(pixels * np.float32(255 / white)).clip(0, 255)).astype(np.uint8)


def as_rgb(pixels: Pixels) -> Pixels:
    """(height, width, 3) 8-bit pixels, from grey or colour. Alpha is dropped."""
    pixels = np.atleast_3d(as_bytes(pixels))
    return np.ascontiguousarray(pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., [0, 0, 0]])


def resized(pixels: Pixels, size: Size) -> Pixels:
    """At (width, height): averaged if that is smaller, and otherwise interpolated."""
    return cv2.resize(
        pixels,
        size,
        interpolation=cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_LINEAR,
    )


def _in_256_colours(image: Image.Image) -> Image.Image:
    """A palette: half for common colours, to keep blur smooth; half for rare ones, as of signs."""
    sample, palette = image.reduce(max(max(image.size) // 200, 1)), Image.new("P", (1, 1))
    methods = (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE)
    palette.putpalette(
        [
            value
            for method in methods
            for value in (sample.quantize(128, method).getpalette() or [])[:384]
        ]
    )
    return image.quantize(palette=palette, dither=Image.Dither.NONE)


def _swapped(pixels: Pixels) -> Pixels:
    """OpenCV's files put blue first."""
    return (
        cv2.cvtColor(pixels, _SWAPS[pixels.shape[2]])
        if pixels.ndim == 3 and pixels.shape[2] in _SWAPS
        else pixels
    )
