"""Posters for things that anyone might sell, with no real brand."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from .canvas import Canvas, Colour, blend, colours
from .paintings import PALETTES, hills

# Ground, second ground, figure, lettering.
_SCHEMES = [
    colours("e63946 a4161a ffd166 ffffff"),
    colours("ffd23f ff9f1c 1b2a49 1b2a49"),
    colours("0466c8 023e7d 7ae7c7 ffffff"),
    colours("06a77d 005f56 fff3b0 ffffff"),
    colours("3c096c 10002b ff6d9e ffffff"),
]
# Of width over height: where each layout starts.
SQUARE, WIDE, BANNER = 0.9, 1.25, 2.8
BANNER_REPEAT = 5.5  # a longer banner shows its message again, as boards around a pitch do
MOST_REPEATS = 12
Box = tuple[float, float, float, float]


class _Layout(NamedTuple):
    product: tuple[float, float]
    headline: Box
    slogan: Box
    one_line: bool = False


def ad(canvas: Canvas, number: int) -> Image.Image:
    """A poster with a product, a headline and a slogan. `number` picks campaign and colours."""
    campaigns = (
        (_bottle, "STAY\nFRESH", "Sparkling, no sugar"),
        (None, "GO\nNORTH", "Night trains, every Friday"),
        (_record, "JAZZ\nNIGHTS", "Live by the river, all June"),
        (_cup, "WAKE\nUP", "Roasted this morning"),
    )
    draw, headline, line = campaigns[number % len(campaigns)]
    ground, shade, figure, ink = _SCHEMES[number % len(_SCHEMES)]
    is_banner = canvas.aspect >= BANNER
    canvas.fade(0, 1, ground, shade)
    if draw is None and not is_banner:  # on a banner the words would lie across the hills
        ink = PALETTES[number % len(PALETTES)][0]
        hills(canvas, PALETTES[number % len(PALETTES)])
    for layout in _banners(canvas.aspect) if is_banner else [_poster(canvas.aspect)]:
        if draw or is_banner:
            canvas.disc(*layout.product, 0.33 + 0.09 * is_banner, blend(ground, ink, 0.18))
            (draw or _peaks)(canvas, *layout.product, figure, shade)
        words = headline.replace("\n", " ") if layout.one_line else headline
        canvas.text(words, layout.headline, ink, bold=True)
        if not is_banner:
            canvas.box(0, 0.88, 1, 1, (250, 250, 246))
        canvas.text(line, layout.slogan, ink if is_banner else (24, 26, 36))
    return canvas.finished()


def _poster(aspect: float) -> _Layout:
    slogan = 0.06, 0.915, 0.94, 0.968
    if aspect < SQUARE:
        return _Layout((0.5, 0.59), (0.08, 0.06, 0.92, 0.29), slogan)
    if aspect < WIDE:
        return _Layout((0.5, 0.525), (0.08, 0.035, 0.92, 0.155), slogan, one_line=True)
    middle = min(0.74, 1 - 0.38 / aspect)
    return _Layout((middle, 0.46), (0.06, 0.08, min(0.48, middle - 0.37 / aspect), 0.56), slogan)


def _banners(aspect: float) -> Iterator[_Layout]:
    """Each has its product on the left. Lengths here are in heights of the banner."""
    count = min(max(int(aspect / BANNER_REPEAT), 1), MOST_REPEATS)
    room = aspect / count
    used = min(room, BANNER_REPEAT)
    for start in (room * (each + 0.5) - used / 2 for each in range(count)):
        left, right = (start + 1.2) / aspect, (start + used - 0.2) / aspect
        product = (start + 0.6) / aspect, 0.5
        yield _Layout(product, (left, 0.14, right, 0.62), (left, 0.69, right, 0.88), True)


def _spans(canvas: Canvas) -> tuple[float, float]:
    """The shorter side, as shares of the width and of the height."""
    return min(1 / canvas.aspect, 1), min(canvas.aspect, 1)


def _bottle(canvas: Canvas, x: float, y: float, figure: Colour, shade: Colour) -> None:
    across, down = _spans(canvas)
    parts = ((0.04, -0.33, -0.05, figure), (0.05, -0.36, -0.31, shade), (0.12, -0.14, 0.34, figure))
    for half, top, bottom, colour in parts:
        canvas.box(
            x - half * across,
            y + top * down,
            x + half * across,
            y + bottom * down,
            colour,
            corner=half * 0.6,
        )
    canvas.disc(x, y + 0.1 * down, 0.08, shade)
    uniform = canvas.chance.uniform
    for side in (-1, 1) * 6:
        canvas.disc(
            x + side * uniform(0.16, 0.3) * across,
            y + uniform(-0.3, 0.25) * down,
            uniform(0.01, 0.03),
            figure,
        )


def _record(canvas: Canvas, x: float, y: float, figure: Colour, shade: Colour) -> None:
    for groove in range(10):
        canvas.disc(x, y, 0.3 - 0.018 * groove, (16, 16, 20) if groove % 2 == 0 else (44, 44, 52))
    canvas.disc(x, y, 0.11, blend(figure, (255, 255, 255), 0.2))
    canvas.disc(x, y, 0.015, shade)


def _cup(canvas: Canvas, x: float, y: float, figure: Colour, shade: Colour) -> None:
    across, down = _spans(canvas)
    china = (250, 248, 240)
    canvas.disc(x, y, 0.28, figure)
    canvas.box(x, y - 0.035 * down, x + 0.29 * across, y + 0.035 * down, china, corner=0.03)
    for radius, colour in ((0.2, china), (0.17, (176, 116, 62)), (0.145, (84, 48, 26))):
        canvas.disc(x, y, radius, colour)


def _peaks(canvas: Canvas, x: float, y: float, figure: Colour, shade: Colour) -> None:
    across, down = _spans(canvas)
    canvas.disc(x + 0.16 * across, y - 0.18 * down, 0.08, (250, 248, 240))
    for middle, top, half, colour in ((0.14, -0.05, 0.2, shade), (-0.08, -0.25, 0.26, figure)):
        corners = (middle - half, 0.2), (middle, top), (middle + half, 0.2)
        canvas.polygon([(x + right * across, y + low * down) for right, low in corners], colour)
