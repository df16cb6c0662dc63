"""The base colour of a level's surfaces: paint, times its texture, times vertex colours.

All is kept as the meshes hold it, once for each shared mesh, and worked out only where it is asked.
"""

import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints, Point, dot, length, unit
from .textures import Texture, box_means

MID_GREY = (0.214, 0.214, 0.214)  # linear light; a half in sRGB
BLUR_M = 1.0  # wider than a brick, a cobble or a road marking, and narrower than a pavement
FARTHEST_UV = 1e5  # past this a coordinate is damage


@dataclass(frozen=True)
class Paint:
    """What one material makes of the base colour."""

    colour: Point = MID_GREY  # linear light
    alpha: float = 1.0
    texture: Texture | None = None
    uv_map: str | None = None  # empty for the mesh's own choice; None if UVs do not lay the texture
    uv_transform: tuple[Point, Point] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))  # of (u, v, 1)
    wrap: Literal["repeat", "extend", "mirror"] = "repeat"
    cut_out: bool = False  # whether the texture's alpha counts
    vertex_colours: str | None = None  # the layer that tints it; empty for the mesh's own choice
    one_sided: bool = False  # whether the back of a face is culled
    glow: "Paint | None" = None  # the light that it gives off, as a colour

    @property
    def varies(self) -> bool:
        """Whether its colour can change within a triangle."""
        return self.texture is not None or self.vertex_colours is not None

    @property
    def facts(self) -> tuple[object, ...]:
        """All that decides it, with checksums in place of images."""
        plain = replace(self, texture=None, glow=None)
        return plain, self.texture and self.texture.key, self.glow and self.glow.facts


UNLIT = Paint((0.0, 0.0, 0.0))


@dataclass(frozen=True, eq=False)
class Coat:
    """The paints of one mesh. Its instances follow one another among the level's triangles."""

    paints: tuple[Paint, ...]
    slot: Ints  # (t,) into paints; one past the end means the last
    mirrored: Bools  # (instances,) those whose triangles have their corners in reverse
    corners: Ints | None = None  # (t, 3) into the layers below
    uv_maps: Mapping[str | None, Floats] = field(default_factory=dict)  # each (c, 2)
    vertex_colours: Mapping[str | None, Floats] = field(default_factory=dict)  # each (c, 4), linear


@dataclass(frozen=True, eq=False)
class Appearance:
    """The coats of all of a level's triangles, in their order. With none, all is mid-grey."""

    coats: tuple[Coat, ...] = ()
    kept: Ints | None = None  # (t,) each triangle's place among the coats', if some were dropped

    @cached_property
    def key(self) -> int:
        """A checksum of all that decides a colour. It decodes nothing."""
        paints = {id(paint): paint for coat in self.coats for paint in coat.paints}
        key = zlib.crc32(repr([paint.facts for paint in paints.values()]).encode())
        for coat in self.coats:
            for layer in (coat.slot, *coat.uv_maps.values(), *coat.vertex_colours.values()):
                key = zlib.crc32(np.ascontiguousarray(layer).data, key)
        return key

    def where(self, test: Callable[[Paint], bool], count: int) -> Bools:
        """For each of the level's `count` triangles, whether its paint passes the test."""
        passes = [np.array([test(paint) for paint in coat.paints]) for coat in self.coats]
        if not any(own.any() for own in passes):
            return np.zeros(count, bool)
        flags = np.concatenate(
            [
                np.tile(own.take(coat.slot, mode="clip"), len(coat.mirrored))
                for coat, own in zip(self.coats, passes, strict=True)
            ]
        )
        return flags if self.kept is None else flags[self.kept]

    @cached_property
    def glow(self) -> "Appearance":
        """The light that the same triangles give off, as their colour."""
        coats = (
            replace(coat, paints=tuple(paint.glow or UNLIT for paint in coat.paints))
            for coat in self.coats
        )
        return Appearance(tuple(coats), self.kept)

    def at(self, triangle: Ints, corners: Floats, on: Ints, points: Floats, blur: float) -> Floats:
        """(n, 4) sRGB and alpha at points, each `on` one of the triangles with (t, 3, 3) corners."""
        if not self.coats or not len(points):
            return np.tile([0.5, 0.5, 0.5, 1.0], (len(points), 1))
        numbers: dict[Paint, int] = {}
        paint_of = np.empty(len(triangle), int)
        uvs = np.full((len(triangle), 3, 2), np.nan, np.float32)
        tints = np.ones((len(triangle), 3, 3), np.float32)
        for coat, rows, face, mirrored in self._by_coat(triangle):
            for slot, some in _groups(coat.slot[face].clip(0, len(coat.paints) - 1)):
                paint, own = coat.paints[slot], rows[some]
                paint_of[own] = numbers.setdefault(paint, len(numbers))
                if coat.corners is None:
                    continue
                corner = coat.corners[face[some]]
                corner = np.where(mirrored[some, None], corner[:, ::-1], corner)
                if paint.uv_map in coat.uv_maps:
                    uvs[own] = coat.uv_maps[paint.uv_map][corner]
                if paint.vertex_colours in coat.vertex_colours:
                    tints[own] = coat.vertex_colours[paint.vertex_colours][corner][..., :3]
        rgba = np.empty((len(points), 4), np.float32)
        for paint, (_, rows) in zip(numbers, _groups(paint_of[on]), strict=True):
            colour = np.array([(*paint.colour, paint.alpha)], np.float32)
            if paint.varies:
                own = on[rows]
                weights = _barycentric(corners, own, points[rows])
                colour = colour.repeat(len(rows), axis=0)
                if paint.vertex_colours is not None:
                    colour[:, :3] *= np.einsum("nc,nck->nk", weights, tints[own])
                if paint.texture:
                    colour *= _textured(paint, uvs, corners, own, weights, blur)
            colour = np.nan_to_num(colour, copy=False).clip(0, 1)
            rgba[rows] = np.column_stack([to_srgb(colour[:, :3]), colour[:, 3]])
        return rgba

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum([0, *(len(coat.slot) * len(coat.mirrored) for coat in self.coats)])

    def _by_coat(self, triangle: Ints) -> Iterator[tuple[Coat, Ints, Ints, Bools]]:
        """Each coat with its rows of `triangle`, their faces in its mesh, and which are mirrored."""
        place = triangle if self.kept is None else self.kept[triangle]
        for number, rows in _groups(np.searchsorted(self._starts, place, side="right") - 1):
            coat = self.coats[number]
            instance, face = divmod(place[rows] - self._starts[number], len(coat.slot))
            yield coat, rows, face, coat.mirrored[instance]


def to_linear(srgb: Floats) -> Floats:
    """Linear light from sRGB, both from 0 to 1 (IEC 61966-2-1)."""
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Floats) -> Floats:
    """sRGB from linear light, both from 0 to 1."""
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def _groups(numbers: Ints) -> Iterator[tuple[int, Ints]]:
    """Each number that occurs, from the least, with the rows that have it."""
    order = np.argsort(numbers, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        yield int(numbers[rows[0]]), rows


def _barycentric(corners: Floats, on: Ints, points: Floats) -> Floats:
    """(n, 3) weights of the corners. A point outside its triangle is brought onto the edge."""
    normal = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    slopes = np.cross(normal[:, None], corners[:, [2, 0, 1]] - corners[:, [1, 2, 0]])
    at_first = dot(slopes, corners[:, :1] - corners[:, [1, 2, 0]])
    offsets = points - corners[:, 0].take(on, axis=0)
    areas = np.einsum("nck,nk->nc", slopes.take(on, axis=0), offsets) + at_first.take(on, axis=0)
    areas = areas.clip(1e-300)
    return areas / (areas @ np.ones(3))[:, None]


def _textured(
    paint: Paint, uvs: Floats, corners: Floats, on: Ints, weights: Floats, blur: float
) -> Floats:
    """(n, 4) what the texture multiplies the paint by. Where it has no UVs, that is its mean."""
    texels = paint.texture.texels if paint.texture else None
    if texels is None:
        return np.array([*MID_GREY, 1.0]) if min(paint.colour) == 1 else np.ones(4)
    transform = np.array(paint.uv_transform)
    uvs = uvs @ transform[:, :2].T + transform[:, 2]
    laid = (np.abs(uvs) < FARTHEST_UV).all(axis=(1, 2))
    low, high = _footprints(np.where(laid[:, None, None], uvs, 0), corners, on, weights, blur)
    if not laid[on].all():
        high = np.where(laid[on, None], high, 1)
    if paint.wrap == "extend":
        low, high = low.clip(0, 1 - 1e-9), high.clip(0, 1 - 1e-9)
    elif paint.wrap == "mirror":
        texels = np.pad(texels, [(0, len(texels)), (0, texels.shape[1]), (0, 0)], "symmetric")
        low, high = low / 2, high / 2
    rgba = box_means(texels, low, high).astype(np.float32)
    rgba[:, :3] = to_linear(rgba[:, :3])
    if not paint.cut_out:
        rgba[:, 3] = 1.0
    return rgba


def _footprints(
    uvs: Floats, corners: Floats, on: Ints, weights: Floats, blur: float
) -> tuple[Floats, Floats]:
    """The box in UV round each point.

    It stays within the box of its triangle, which so keeps its own swatch of a palette or atlas.
    """
    middle = np.einsum("nc,nck->nk", weights, uvs.take(on, axis=0))
    if not blur:
        return middle, middle
    edges_m = length(corners - corners[:, [1, 2, 0]]).clip(1e-9)
    per_metre = (np.abs(uvs - uvs[:, [1, 2, 0]]) / edges_m[..., None]).max(axis=1)
    reach, low, high = per_metre[on] * blur / 2, uvs.min(axis=1)[on], uvs.max(axis=1)[on]
    return np.maximum(middle - reach, low), np.minimum(middle + reach, high)
