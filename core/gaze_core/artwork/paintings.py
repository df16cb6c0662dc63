"""Paintings in seven manners."""

import math
from functools import cache

import numpy as np
from PIL import Image, ImageChops

from .canvas import LONG_SIDE, Canvas, Colour, blend, colours

# Each runs from dark to light, with an accent last.
PALETTES = [
    colours("14273f 27566b 6fa3a0 f2dfb4 e2683c"),
    colours("2b1a2f 7a2e3b d4744a f6dcae f2b134"),
    colours("16302b 3f6b4f a3b565 f3ebc8 d1495b"),
    colours("101c4a 2450a4 7fb2dd f4eedd f0b323"),
    colours("33202a 86586a d9a08f f7e7d4 2f7f79"),
    colours("1f2421 8c3b1f d98e32 f4e4bc 2d6a8a"),
    colours("1d1b3a 52489c e08dac fbe3c4 f6ae2d"),
    colours("0e3b43 357266 c9b458 f5f0dc b5341f"),
]
Palette = list[Colour]


def painting(canvas: Canvas, number: int) -> Image.Image:
    """A painting with brush marks. `number` picks manner and palette."""
    manners = (hills, _tiles, _still_life, _sea, _rings, _meadow, _fields)
    manners[number % len(manners)](canvas, PALETTES[number * 3 % len(PALETTES)])
    picture = canvas.finished()
    return ImageChops.multiply(picture, _brushwork().crop((0, 0, *picture.size)))


def hills(canvas: Canvas, palette: Palette) -> None:
    """Paint ranges of hills under a sun, darker towards the front."""
    dark, deep, middle, light, accent = palette
    uniform = canvas.chance.uniform
    canvas.fade(0, 0.7, blend(middle, light, 0.35), light)
    canvas.disc(uniform(0.2, 0.8), uniform(0.22, 0.34), uniform(0.08, 0.14), accent)
    for rank, colour in enumerate(
        (blend(middle, light, 0.4), middle, blend(middle, deep, 0.6), deep, dark)
    ):
        waves = [
            (uniform(0.7, 1.3) * 4 * 2.1**octave, uniform(0, 7), 0.06 / 2.2**octave)
            for octave in range(4)
        ]
        ridge = [
            (
                x / 60,
                0.42
                + 0.115 * rank
                + sum(rise * math.sin(pace * x / 60 + phase) for pace, phase, rise in waves),
            )
            for x in range(61)
        ]
        canvas.polygon([*ridge, (1, 1), (0, 1)], colour)


def _sea(canvas: Canvas, palette: Palette) -> None:
    dark, deep, middle, light, accent = palette
    uniform = canvas.chance.uniform
    horizon, sun = uniform(0.48, 0.6), uniform(0.25, 0.45)
    canvas.fade(0, horizon, middle, blend(light, accent, 0.25))
    canvas.disc(sun, horizon - 0.14, 0.07, accent)
    canvas.fade(horizon, 1, blend(deep, middle, 0.6), dark)
    for _ in range(110):
        x, depth = uniform(-0.05, 1), uniform(0, 1) ** 1.6
        glint = accent if abs(x + 0.03 - sun) < 0.07 else blend(deep, light, uniform(0, 0.5))
        y = horizon + 0.01 + depth * (1 - horizon)
        canvas.line(
            [(x, y), (x + uniform(0.02, 0.06) + 0.06 * depth, y)], 0.004 + 0.008 * depth, glint
        )
    for x, size in ((uniform(0.62, 0.72), 0.2), (uniform(0.84, 0.9), 0.1)):
        keel, half = horizon + size * 0.4, size * 0.4 / max(canvas.aspect, 0.7)
        canvas.polygon(
            [(x, keel - size), (x + half, keel - 0.01), (x - half / 2, keel - 0.01)], light
        )
        canvas.line([(x - half * 0.7, keel), (x + half, keel)], size * 0.1, dark)


def _tiles(canvas: Canvas, palette: Palette) -> None:
    rows = 4 if canvas.aspect < 1.2 else 3
    columns = min(max(round(rows * canvas.aspect), 1), 12)
    for column in range(columns):
        for row in range(rows):
            ground, figure = canvas.chance.sample(palette, 2)
            canvas.box(
                column / columns, row / rows, (column + 1) / columns, (row + 1) / rows, ground
            )
            side, level = canvas.chance.choice([(0, 0), (0, 1), (1, 0), (1, 1)])
            curve = [
                (math.cos(step * math.pi / 32), math.sin(step * math.pi / 32)) for step in range(17)
            ]
            outline = [(0, 0), *(curve if canvas.chance.random() < 0.7 else [(1, 0), (0, 1)])]
            points = (
                ((column + abs(side - x)) / columns, (row + abs(level - y)) / rows)
                for x, y in outline
            )
            canvas.polygon(points, figure)


def _rings(canvas: Canvas, palette: Palette) -> None:
    uniform = canvas.chance.uniform
    canvas.fade(0, 1, palette[0], palette[1])
    for radius in (0.5, 0.36, 0.24, 0.13):
        x, y, turn = uniform(0.15, 0.85), uniform(0.15, 0.85), uniform(0, 180)
        for ring in range(5, 0, -1):
            for half, colour in enumerate(canvas.chance.sample(palette, 2)):
                canvas.disc(
                    x, y, radius * ring / 5, colour, turn + 180 * half, turn + 180 * half + 180
                )


def _fields(canvas: Canvas, palette: Palette) -> None:
    dark, deep, middle, light, accent = palette
    split = canvas.chance.uniform(0.35, 0.62)
    canvas.fade(0, 1, deep, blend(deep, dark, 0.5))
    for top, bottom, colour in (
        (0.05, split - 0.01, accent),
        (split + 0.01, 0.95, blend(middle, light, 0.3)),
    ):
        for layer in range(8):
            inset = 0.003 * layer
            shade = blend(deep, colour, (layer + 1) / 8)
            canvas.box(0.05 + inset, top + inset, 0.95 - inset, bottom - inset, shade, corner=0.03)


def _still_life(canvas: Canvas, palette: Palette) -> None:
    dark, deep, middle, light, accent = palette
    uniform = canvas.chance.uniform
    canvas.fade(0, 0.7, dark, deep)
    canvas.fade(0.7, 1, blend(middle, light, 0.7), blend(middle, deep, 0.4))
    for x, colour in ((0.5, middle), (0.28, light), (0.7, accent)):
        foot, tall, belly = (
            uniform(0.78, 0.85),
            uniform(0.32, 0.62),
            uniform(0.1, 0.14) / max(canvas.aspect, 1),
        )
        widest = uniform(0.25, 0.45)
        profile = [
            (0.3 + 0.7 * math.exp(-(((step / 24 - widest) / 0.3) ** 2)), step / 24)
            for step in range(25)
        ]
        left = [(x - belly * girth, foot - tall * rise) for girth, rise in profile]
        for lit in (1.0, 0.6, 0.2):
            right = [
                (x + belly * girth * lit, foot - tall * rise) for girth, rise in reversed(profile)
            ]
            canvas.polygon(left + right, blend(colour, dark, 0.5 * (lit - 0.2)))
    for x in (0.42, 0.56):
        canvas.disc(
            x + uniform(-0.03, 0.03),
            uniform(0.85, 0.9),
            0.05,
            blend(accent, light, uniform(0, 0.5)),
        )


def _meadow(canvas: Canvas, palette: Palette) -> None:
    dark, deep, middle, light, accent = palette
    uniform = canvas.chance.uniform
    canvas.fade(0, 0.42, blend(middle, light, 0.5), light)
    for _ in range(60):
        canvas.disc(
            uniform(0, 1),
            uniform(0.34, 0.43),
            uniform(0.02, 0.05),
            blend(dark, deep, uniform(0.2, 1)),
        )
    canvas.fade(0.42, 1, middle, deep)
    for _ in range(170):
        x, near = uniform(0, 1), uniform(0, 1) ** 1.4
        y = 0.44 + 0.58 * near
        blade = blend(canvas.chance.choice((dark, light)), middle, uniform(0.3, 0.9))
        canvas.line(
            [(x, y), (x + uniform(-0.015, 0.015), y - 0.015 - 0.07 * near)],
            0.005 + 0.008 * near,
            blade,
        )
        if canvas.chance.random() < 0.35:
            canvas.disc(
                x, y - 0.07 * near, 0.005 + 0.02 * near, blend(accent, light, uniform(0, 0.35))
            )


@cache
def _brushwork() -> Image.Image:
    """Streaks and grain to multiply a flat picture by."""
    noise = np.random.default_rng(0)

    def layer(rows: int, columns: int) -> np.ndarray:
        coarse = Image.fromarray(noise.random((rows, columns), np.float32))
        return np.asarray(coarse.resize((LONG_SIDE, LONG_SIDE), Image.Resampling.BICUBIC))

    shade = 266 - 20 * layer(130, 22) - 14 * layer(9, 9) - 14 * layer(260, 260)
    return Image.fromarray(shade.clip(0, 255).astype(np.uint8)).convert("RGB")
