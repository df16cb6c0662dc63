"""A small drawing surface whose coordinates run from 0 to 1, across and down."""

import random
from collections.abc import Iterable, Sequence
from functools import cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

Colour = tuple[int, ...]
LONG_SIDE = 320
SHORT_SIDE, LONGEST_SIDE = 128, 2048  # a banner gets more pixels, so that its lettering is sharp
OVERSAMPLING = 2  # Pillow draws without anti-aliasing


def colours(codes: str) -> list[Colour]:
    """RGB colours from hex codes with spaces between them."""
    return [ImageColor.getrgb(f"#{code}") for code in codes.split()]


def blend(first: Colour, second: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from the first to the second."""
    (r, g, b), (red, green, blue) = first, second
    return (
        round(r + (red - r) * share),
        round(g + (green - g) * share),
        round(b + (blue - b) * share),
    )


class Canvas:
    """One picture in the making, with the random numbers that vary it."""

    def __init__(self, aspect: float, chance: random.Random) -> None:
        self.aspect, self.chance = aspect, chance
        long = min(max(LONG_SIDE, SHORT_SIDE * max(aspect, 1 / aspect)), LONGEST_SIDE)
        sides = (long * min(aspect, 1), long / max(aspect, 1))
        self._width, self._height = (max(round(side), 8) * OVERSAMPLING for side in sides)
        self._image = Image.new("RGB", (self._width, self._height))
        self._draw = ImageDraw.Draw(self._image)

    def box(
        self,
        left: float,
        top: float,
        right: float,
        bottom: float,
        colour: Colour,
        corner: float = 0,
    ) -> None:
        """Fill a rectangle. The corners' radius is a share of the shorter side."""
        self._draw.rounded_rectangle(
            self._pixels([(left, top), (right, bottom)]), corner * self._short, colour
        )

    def fade(
        self, top: float, bottom: float, first: Colour, second: Colour, bands: int = 20
    ) -> None:
        """Fill the whole width with a vertical gradient."""
        for band in range(bands):
            upper, lower = (
                round((top + (bottom - top) * edge / bands) * self._height)
                for edge in (band, band + 1)
            )
            self._image.paste(blend(first, second, band / bands), (0, upper, self._width, lower))

    def disc(
        self, x: float, y: float, radius: float, colour: Colour, start: float = 0, end: float = 360
    ) -> None:
        """The radius is a share of the shorter side."""
        ((across, down),), reach = self._pixels([(x, y)]), radius * self._short
        self._draw.pieslice(
            (across - reach, down - reach, across + reach, down + reach), start, end, colour
        )

    def polygon(self, points: Iterable[tuple[float, float]], colour: Colour) -> None:
        """Fill the outline through these points."""
        self._draw.polygon(self._pixels(points), colour)

    def line(self, points: Iterable[tuple[float, float]], width: float, colour: Colour) -> None:
        """Stroke a polyline. The width is a share of the shorter side."""
        self._draw.line(self._pixels(points), colour, max(round(width * self._short), 1))

    def text(self, words: str, box: Sequence[float], colour: Colour, bold: bool = False) -> None:
        """As large as fits the box (left, top, right, bottom), at its left and halfway down."""
        (left, top), (right, bottom) = self._pixels([(box[0], box[1]), (box[2], box[3])])
        lettering = _lettering(words, bold)
        zoom = min((right - left) / lettering.width, (bottom - top) / lettering.height)
        size = max(round(lettering.width * zoom), 1), max(round(lettering.height * zoom), 1)
        corner = round(left), round((top + bottom - size[1]) / 2)
        self._image.paste(colour, corner, lettering.resize(size, Image.Resampling.BILINEAR))

    def finished(self) -> Image.Image:
        """The picture at its final size, with smooth edges."""
        return self._image.reduce(OVERSAMPLING)

    @property
    def _short(self) -> int:
        return min(self._width, self._height)

    def _pixels(self, points: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
        return [(x * self._width, y * self._height) for x, y in points]


@cache
def _lettering(words: str, bold: bool) -> Image.Image:
    mask = Image.new("L", (1200, 400))
    ImageDraw.Draw(mask).text(
        (8, 8), words, 255, ImageFont.load_default(100 if bold else 50), stroke_width=3 * bold
    )
    return mask.crop(mask.getbbox())
