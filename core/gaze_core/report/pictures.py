"""Users' pictures, made small enough to travel inside a page or a GLB."""

import io
from pathlib import Path

from PIL import Image, ImageOps

LARGEST_TEXTURE = 4096
UNREADABLE = (OSError, ValueError, Image.DecompressionBombError)


def small_jpeg(path: Path, longest: int) -> bytes | None:
    """The picture, upright and at most `longest` pixels long; None if it cannot be read."""
    try:
        with Image.open(path) as image:
            image.draft("RGB", (longest, longest))
            picture = _eight_bit(ImageOps.exif_transpose(image)).convert("RGB")
    except UNREADABLE:
        return None
    picture.thumbnail((longest, longest))
    return _encoded(picture, "JPEG")


def texture(content: bytes) -> bytes:
    """A picture as a PNG or JPEG that engines take. Its pixels stay as stored, and its camera's notes are dropped."""
    with Image.open(io.BytesIO(content)) as image:
        plain = image.format in ("PNG", "JPEG") and image.mode in ("RGB", "RGBA") and not image.getexif()
        if plain and max(image.size) <= LARGEST_TEXTURE and not {"icc_profile", "gamma"} & set(image.info):
            return content
        kind = "JPEG" if image.format in ("JPEG", "MPO") else "PNG"
        picture = _eight_bit(image).convert("RGB")
    picture.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
    return _encoded(picture, kind)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips 16-bit greys to white."""
    return image.convert("I").point(lambda value: value / 257) if image.mode.startswith("I") else image


def _encoded(picture: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    picture.info.clear()
    picture.save(buffer, kind, quality=88, compress_level=3)
    return buffer.getvalue()
