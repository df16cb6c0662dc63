"""Materials, with textures drawn in code. A picture's first row is its lowest."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from gaze_core.arrays import Floats, Point

TEXELS_PER_M = 64
TILE_M = 2
PATTERNS = ("plain", "plaster", "brick", "planks", "wallpaper", "tiles")


@dataclass(frozen=True, eq=False)
class Finish:
    """A material. Its picture, sRGB and alpha from 0 to 1, repeats every `span` metres."""

    name: str
    colour: Point = (0.7, 0.7, 0.7)
    picture: Floats | None = None
    span: tuple[float, float] = (TILE_M, TILE_M)
    alpha: float = 1.0
    culls: bool | None = None  # None: as the level's other materials do


@dataclass(frozen=True)
class Feature:
    """A rectangle of a wall that is not bare, in metres along the wall and up it."""

    kind: str
    left: float
    right: float
    bottom: float
    top: float

    @property
    def along(self) -> tuple[float, float]:
        return self.left, self.right

    @property
    def up(self) -> tuple[float, float]:
        return self.bottom, self.top


def plain(name: str, random: Generator, darkest: float = 0.1, lightest: float = 0.5) -> Finish:
    """Some flat colour."""
    return Finish(name, tuple(random.uniform(darkest, lightest, 3)))


def patterned(pattern: str, random: Generator) -> Finish:
    """Bare wall in one of `PATTERNS`."""
    pale = random.uniform(0.68, 0.85) + random.uniform(-0.08, 0.08, 3)
    if pattern == "plain":
        return Finish("Paint", tuple(pale))
    up, along = _grid()
    if pattern == "brick":
        rgb = _courses(random, (16, 5), (0.6, 0.32, 0.24), joint=(0.75, 0.72, 0.68), bond=8)
    elif pattern == "planks":
        rgb = _courses(random, (128, 10), (0.58, 0.42, 0.26), joint=(0.2, 0.14, 0.1), bond=45)
        rgb = rgb.swapaxes(0, 1) if random.random() < 0.5 else rgb
    elif pattern == "tiles":
        rgb = _courses(random, (16, 16), pale, joint=(0.45, 0.45, 0.45), bond=0)
    elif pattern == "wallpaper":
        stripes, diamonds = along % 16 < 6, abs(along % 16 - 8) + abs(up % 16 - 8) < 5
        motif = stripes if random.random() < 0.5 else diamonds
        rgb = np.where(motif[..., None], pale * random.uniform(0.55, 0.9, 3), pale)
    else:
        stains = np.sin(along * np.pi / 64 + 2 * np.sin(up * np.pi / 32))
        rgb = pale + 0.03 * stains[..., None]
    rgb = rgb + random.normal(0, 0.012, (*up.shape, 1))
    return Finish(pattern.title(), tuple(rgb.mean(axis=(0, 1))), _with_alpha(rgb, 1.0))


def painted(
    bare: Finish, size: tuple[float, float], features: list[Feature], random: Generator
) -> Finish:
    """One picture for a whole wall of this length and height, with the features on it."""
    columns, rows = (round(metres * TEXELS_PER_M) for metres in size)
    tile = _with_alpha(np.array([[bare.colour]]), 1.0) if bare.picture is None else bare.picture
    picture = tile[np.arange(rows) % len(tile)][:, np.arange(columns) % tile.shape[1]]
    for each in features:
        left, right, bottom, top = (
            round(metres * TEXELS_PER_M)
            for metres in (each.left, each.right, each.bottom, each.top)
        )
        _draw(each.kind, picture[bottom:top, left:right, :3], random)
    return replace(bare, picture=picture, span=size)


def fence() -> Finish:
    """Chain link, which is clear only by its texture."""
    up, along = _grid()
    wire = ((along + up) % 8 == 0) | ((along - up) % 8 == 0)
    return Finish("Fence", picture=_with_alpha(np.full((*up.shape, 3), 0.5), wire), culls=False)


def textured_glass() -> Finish:
    """Streaked glass, which is clear only by its texture."""
    up, along = _grid()
    alpha = 0.2 + 0.08 * np.sin((along + up) * np.pi / 32)
    rgb = np.full((*up.shape, 3), (0.7, 0.85, 0.9))
    return Finish("Glass", picture=_with_alpha(rgb, alpha), culls=False)


def light_shaft(size: tuple[float, float]) -> Finish:
    """A glow that fades toward the floor and the sides of its card."""
    up, along = (each / each.max() for each in _grid())
    rgb = np.full((*up.shape, 3), (1.0, 0.95, 0.75))
    picture = _with_alpha(rgb, 0.45 * up * np.sin(along * np.pi))
    return Finish("Shaft", picture=picture, span=size, culls=False)


def _grid() -> Floats:
    return np.indices((TILE_M * TEXELS_PER_M,) * 2)


def _with_alpha(rgb: Floats, alpha: Floats | float) -> Floats:
    return np.dstack([rgb, np.broadcast_to(alpha, rgb.shape[:2])]).clip(0, 1)


def _courses(
    random: Generator, unit: tuple[int, int], colour: Point, joint: Point, bond: int
) -> Floats:
    """Rows of units of this size in texels, each row shifted by `bond` and each unit shaded."""
    up, along = _grid()
    row = up // unit[1]
    along = (along + row * bond) % len(up)
    shade = random.normal(1, 0.07, up.shape)[row, along // unit[0]]
    joints = (up % unit[1] == 0) | (along % unit[0] == 0)
    return np.where(joints[..., None], joint, shade[..., None] * colour)


def _draw(kind: str, patch: Floats, random: Generator) -> None:
    rows, columns = patch.shape[:2]
    patch[:] = random.choice([0.15, 0.95])  # its frame
    inner = patch[3:-3, 3:-3]
    if kind == "painted door":
        inner[:] = random.uniform(0.1, 0.45, 3)
        for low, high in ((0.1, 0.4), (0.52, 0.88)):
            inner[int(low * rows) : int(high * rows), 10:-10] *= 0.8
        inner[60:64, 2:9] = (0.85, 0.75, 0.4)
    elif kind == "painted window":
        inner[:] = np.linspace(0.6, 1, rows - 6)[:, None, None] * (0.35, 0.55, 0.75)
        patch[:, columns // 2 - 1 : columns // 2 + 1] = patch[0, 0]
    elif kind == "painted sign":
        inner[:] = random.permutation([0.75, 0.15, 0.1])
        letters = inner[rows // 4 : -rows // 4, 5:-5]
        letters[:, random.random(letters.shape[1]) < 0.5] = 1.0
    else:
        patch[:] = 0.2
        inner[:] = (0.85, 1.0, 1.0)
