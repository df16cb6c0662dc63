"""Seeded pictures for panels that have none of their own.

A few milliseconds each, and no Blender needed.
"""

import io
import random
from functools import lru_cache

from .ads import ad
from .canvas import Canvas
from .paintings import painting


@lru_cache(maxsize=256)  # a re-solve hangs the same pictures again
def artwork(is_ad: bool, seed: int, number: int, aspect: float) -> bytes:
    """A JPEG whose width over height is `aspect`.

    Consecutive numbers differ in style and colour.
    """
    canvas = Canvas(aspect, random.Random(f"{seed}/{number}"))
    picture = (ad if is_ad else painting)(canvas, seed + number)
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
