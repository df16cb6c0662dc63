"""The font for some words: Pillow's own, or for other scripts one that the host program lends."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL import ImageFont, features

LARGE_BYTES = 1_000_000

_lent: list[Path] = []


def lend_fonts(paths: Iterable[Path]) -> None:
    """Letter what Pillow's font cannot with these. The largest are slow to open, and come last."""
    _lent[:] = sorted(paths, key=lambda path: (path.stat().st_size > LARGE_BYTES, path.name))
    font_for.cache_clear()


@lru_cache(maxsize=256)
def font_for(words: str, size: int) -> Any | None:
    """The first font that has all the letters, if there is one and it can join them."""
    if words.isascii():
        return font(size)
    joins = any(unicodedata.bidirectional(letter) in ("R", "AL", "NSM") for letter in words)
    if joins and not features.check("raqm"):
        return None
    for path in (None, *_lent):
        with suppress(OSError):  # this Pillow cannot read it
            face = font(size, path)
            missing = bytes(face.getmask("\U0010ffff"))
            if all(bytes(face.getmask(letter)) != missing for letter in set(words) - {" "}):
                return face
    return None


@lru_cache
def font(size: int, path: Path | None = None) -> Any:
    """A font file at a size in pixels; without one, Pillow's own, alike on every machine."""
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)
