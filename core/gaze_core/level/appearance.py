"""The base colour and alpha of surfaces: paint, times its texture, times vertex colours.

All is kept as the meshes hold it, once for each shared mesh, and worked out only where it is asked.
"""

import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints, Point, dot, length, unit
from .textures import Texture, box_means

MID_GREY = (0.214, 0.214, 0.214)  # linear light; a half in sRGB
BLUR_M = 1.0  # wider than a brick, a cobble or a road marking, and narrower than a pavement
FARTHEST_UV = 1e5  # past this a coordinate is damage


Wrap = Literal["repeat", "extend", "mirror"]
SAME_UVS = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))
OPAQUE_FROM = 250  # of 255; compression wears a little off full alpha


@dataclass(frozen=True)
class Mask:
    """What varies a material's alpha: an image, vertex alpha or both. They lie as a paint's do."""

    texture: Texture | None = None
    uv_map: str | None = None
    uv_transform: tuple[Point, Point] = SAME_UVS
    wrap: Wrap = "repeat"
    vertex_colours: str | None = None
    alpha: float = 1.0  # multiplies all else
    grey: bool = False  # whether the image's brightness counts, and not its alpha
    clip: float | None = None  # texels from this up are opaque, and the others clear
    inverted: bool = False  # after clipping

    @cached_property
    def alphas(self) -> Ints | None:
        """(rows, columns, 1) to 255; None if there is no image that can be read."""
        if self.texture is None:
            return None
        texels = self.texture.greys if self.grey else self.texture.alphas
        if texels is None:
            return None
        if self.clip is not None:
            texels = (texels >= 255 * self.clip) * np.uint8(255)
        return 255 - texels if self.inverted else texels

    def shade(self, tint: Floats, means: Callable[[Ints], Floats]) -> Floats:
        """(n, 1) alpha, from (n, 4) vertex colours and the `means` of an image at those points."""
        alpha = tint[:, 3:] * self.alpha
        return (alpha if self.alphas is None else alpha * means(self.alphas)).clip(0, 1)


@dataclass(frozen=True)
class Paint:
    """What one material makes of the base colour."""

    colour: Point = MID_GREY  # linear light
    alpha: float = 1.0
    texture: Texture | None = None
    uv_map: str | None = None  # empty for the mesh's own choice; None if UVs do not lay the texture
    uv_transform: tuple[Point, Point] = SAME_UVS  # of (u, v, 1)
    wrap: Wrap = "repeat"
    mask: Mask | None = None
    vertex_colours: str | None = None  # the layer that tints it; empty for the mesh's own choice
    one_sided: bool = False  # whether the back of a face is culled
    glow: "Paint | None" = None  # the light that it gives off, as a colour
    unlit: bool = False  # whether it shows its colour whatever light falls on it
    additive: bool = False  # whether it adds that colour to all that lies behind it

    @property
    def cut_out(self) -> bool:
        """Whether its own texture's alpha counts."""
        mask = self.mask
        if not (mask and mask.texture and self.texture) or mask.grey:
            return False
        return mask.texture.source == self.texture.source  # FBX's importer copies the image

    @cached_property
    def opacity(self) -> Mask:
        """All that decides its alpha."""
        return replace(self.mask or Mask(), alpha=self.alpha)

    @cached_property
    def has_holes(self) -> bool:
        """Whether its mask may lower its alpha anywhere."""
        texels = self.opacity.alphas
        by_image = texels is not None and texels.min() < OPAQUE_FROM
        return bool(by_image or self.opacity.vertex_colours is not None)

    @property
    def mask_is_unreadable(self) -> bool:
        """Whether its mask has an image that is missing, damaged or of an unknown kind."""
        return self.opacity.texture is not None and self.opacity.alphas is None

    def shade(self, tint: Floats, means: Callable[[Ints], Floats]) -> Floats:
        """(n, 3) sRGB, from (n, 4) vertex colours and the `means` of an image at those points."""
        colour = tint[:, :3] * np.array(self.colour, np.float32)
        if self.texture and self.texture.texels is not None:
            colour *= to_linear(means(self.texture.texels)[:, :3])
        elif self.texture and min(self.colour) == 1:
            colour *= MID_GREY
        return to_srgb(colour.clip(0, 1))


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
        key = zlib.crc32(repr(list(paints.values())).encode())
        for coat in self.coats:
            for layer in (coat.slot, *coat.uv_maps.values(), *coat.vertex_colours.values()):
                key = zlib.crc32(np.ascontiguousarray(layer).data, key)
        return key

    def where(self, test: Callable[[Paint], bool], count: int) -> Bools:
        """For each of the level's `count` triangles, whether its paint passes the test."""
        passes = [np.array([test(paint) for paint in coat.paints]) for coat in self.coats]
        if not any(own.any() for own in passes):
            return np.zeros(count, bool)
        return self._by_triangle(passes)

    def plain_colours(self, count: int) -> Ints:
        """For each of the `count` triangles, a number for its colour; -1 if that may vary."""
        numbers: dict[Point, int] = {}

        def number(paint: Paint) -> int:
            varies = paint.texture or paint.vertex_colours is not None
            return -1 if varies else numbers.setdefault(paint.colour, len(numbers))

        found = [np.array(list(map(number, coat.paints)), np.int32) for coat in self.coats]
        return self._by_triangle(found) if found else np.zeros(count, np.int32)

    def keys(self, count: int) -> Ints:
        """For each of the level's `count` triangles, a checksum of its paint and its mesh's maps."""
        paints = {id(paint): paint for coat in self.coats for paint in coat.paints}
        words = {number: repr(paint).encode() for number, paint in paints.items()}
        keys = []
        for coat in self.coats:
            key = 0
            for layer in (*coat.uv_maps.values(), *coat.vertex_colours.values()):
                key = zlib.crc32(np.ascontiguousarray(layer).data, key)
            keys.append(np.array([zlib.crc32(words[id(it)], key) for it in coat.paints], np.uint64))
        return self._by_triangle(keys) if keys else np.zeros(count, np.uint64)

    def _by_triangle(self, by_paint: list[Ints]) -> Ints:
        """From a value for each paint of each coat."""
        values = np.concatenate(
            [
                np.tile(own.take(coat.slot, mode="clip"), len(coat.mirrored))
                for coat, own in zip(self.coats, by_paint, strict=True)
            ]
        )
        return values if self.kept is None else values[self.kept]

    @cached_property
    def glow(self) -> "Appearance":
        """The light that the same triangles give off, as their colour."""
        coats = (
            replace(coat, paints=tuple(paint.glow or UNLIT for paint in coat.paints))
            for coat in self.coats
        )
        return Appearance(tuple(coats), self.kept)

    def at(
        self, triangle: Ints, corners: Floats, on: Ints, points: Floats, blur: float, alpha: bool
    ) -> Floats:
        """(n, 3) sRGB or (n, 1) alpha at points, each `on` a triangle with (t, 3, 3) corners."""
        shades = np.tile(np.array([1.0] if alpha else [0.5] * 3, np.float32), (len(points), 1))
        if not self.coats or not len(points):
            return shades
        numbers: dict[Paint | Mask, int] = {}
        layer_at = np.empty(len(triangle), int)
        uvs = np.full((len(triangle), 3, 2), np.nan, np.float32)
        tints = np.ones((len(triangle), 3, 4), np.float32)
        for coat, rows, face, mirrored in self._by_coat(triangle):
            for slot, some in _groups(coat.slot[face].clip(0, len(coat.paints) - 1)):
                paint, own = coat.paints[slot], rows[some]
                layer = paint.opacity if alpha else paint
                layer_at[own] = numbers.setdefault(layer, len(numbers))
                if coat.corners is None:
                    continue
                corner = coat.corners[face[some]]
                corner = np.where(mirrored[some, None], corner[:, ::-1], corner)
                if layer.uv_map in coat.uv_maps:
                    uvs[own] = coat.uv_maps[layer.uv_map][corner]
                if layer.vertex_colours in coat.vertex_colours:
                    tints[own] = coat.vertex_colours[layer.vertex_colours][corner]
        for layer, (_, rows) in zip(numbers, _groups(layer_at[on]), strict=True):
            own, tint, weights = on[rows], np.ones((1, 4), np.float32), np.zeros((0, 3))
            if layer.texture or layer.vertex_colours is not None:
                weights = _barycentric(corners, own, points.take(rows, 0))
                tint = tint.repeat(len(rows), axis=0)
            if layer.vertex_colours is not None:
                tint[:] = np.nan_to_num(np.einsum("nc,nck->nk", weights, tints.take(own, 0)))
            means = partial(_means, layer, uvs, corners, own, weights, blur)
            shades[rows] = layer.shade(tint, means)
        return shades

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum([0, *(len(coat.slot) * len(coat.mirrored) for coat in self.coats)])

    def _by_coat(self, triangle: Ints) -> Iterator[tuple[Coat, Ints, Ints, Bools]]:
        """Each coat with its rows of `triangle`, their faces in its mesh, and if mirrored."""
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


def _means(
    paint: Paint | Mask,
    uvs: Floats,
    corners: Floats,
    on: Ints,
    weights: Floats,
    blur: float,
    texels: Ints,
) -> Floats:
    """(n, channels) of an image round each point. Where it has no UVs, that is its mean."""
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
    return box_means(texels, low, high).astype(np.float32)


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
    of_triangle = per_metre * blur / 2, uvs.min(axis=1), uvs.max(axis=1)
    reach, low, high = (each.take(on, 0) for each in of_triangle)
    return np.maximum(middle - reach, low), np.minimum(middle + reach, high)
