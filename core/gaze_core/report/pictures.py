"""Users' pictures, made small enough to travel inside a page or a GLB."""

import io
from collections.abc import Iterable
from pathlib import Path

from PIL import ExifTags, Image, ImageOps, ImageStat

from ..outcome import Panel

LARGEST_TEXTURE = 4096
THUMBNAIL_PX, MOST_THUMBNAILS = 240, 200
UNREADABLE = (OSError, ValueError, Image.DecompressionBombError)
# Of 255. Lighter ink than this has under 2:1 of contrast with white, and over 10:1 with black.
LIGHTEST_ON_WHITE = 185
_HARMLESS_NOTES = {"jfif", "jfif_version", "jfif_unit", "jfif_density", "dpi"}
_UNDOING = {6: 8, 8: 6}  # EXIF's quarter turns; each other orientation undoes itself


def small_jpeg(path: Path, longest: int) -> bytes | None:
    """The picture, upright and at most `longest` pixels long; None if it cannot be read."""
    try:
        with Image.open(path) as image:
            image.draft("RGB", (longest, longest))
            picture = _opaque(ImageOps.exif_transpose(image))
    except UNREADABLE:
        return None
    picture.thumbnail((longest, longest))
    return _encoded(picture, "JPEG")


def thumbnails(panels: Iterable[Panel]) -> dict[str, tuple[int, bytes]]:
    """A number and a small JPEG for each picture of these panels that can be read, by its path."""
    paths = list(dict.fromkeys(panel.image for panel in panels if panel.image))
    return {
        path: (number, jpeg)
        for number, path in enumerate(paths[:MOST_THUMBNAILS])
        if (jpeg := small_jpeg(Path(path), THUMBNAIL_PX))
    }


def texture(content: bytes, with_alpha: bool = False) -> bytes:
    """A picture as a PNG or JPEG that engines take, opaque unless `with_alpha`.

    Its pixels lie as stored, which is how Blender maps them. Its notes, which may name people and
    folders, are dropped.
    """
    with Image.open(io.BytesIO(content)) as image:
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        plain = image.format in ("PNG", "JPEG") and image.mode == "RGB"
        if plain and max(image.size) <= LARGEST_TEXTURE and set(image.info) <= _HARMLESS_NOTES:
            return content
        kind = "JPEG" if image.format in ("JPEG", "MPO") else "PNG"
        picture = image.convert("RGBA") if with_alpha and kind == "PNG" else _opaque(image)
        if image.format == "TIFF":  # the one format that Pillow turns upright unasked
            picture.getexif()[ExifTags.Base.Orientation] = _UNDOING.get(orientation, orientation)
            picture = ImageOps.exif_transpose(picture)
    picture.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
    return _encoded(picture, kind)


def background_of(image: Image.Image) -> str:
    """What shows through clear parts, if there are any: "white", or "black" behind light ink."""
    if not image.has_transparency_data:
        return ""
    grey, alpha = image.convert("RGBA").convert("LA").split()
    if alpha.getextrema()[0] == 255:
        return ""
    ink = ImageStat.Stat(grey, alpha)
    return "black" if ink.sum[0] > LIGHTEST_ON_WHITE * ink.count[0] else "white"


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit greys to white
        image = image.convert("I").point(lambda value: value / 257)
    if ground := background_of(image):
        image = Image.alpha_composite(Image.new("RGBA", image.size, ground), image.convert("RGBA"))
    return image.convert("RGB")


def _encoded(picture: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    picture.info.clear()
    picture.save(buffer, kind, quality=88, compress_level=3)
    return buffer.getvalue()
