"""What the ground is made of, and its regions: unbroken stretches of one surface."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from ...arrays import GOLDEN, Bools, Floats, Ints, range_of_each
from ..graphs import alike, components, point_tree
from .terrain import Terrain

KERB_M = 0.06  # a lower step is a marking or a seam
GREY_BELOW = 0.22  # saturation; asphalt is often drawn bluish, which darkness allows for
DARK_BELOW, PALE_FROM = 0.4, 0.72  # value
GREEN_HUES, BLUE_HUES = (62, 170), (170, 250)  # degrees
WATERY_FROM = 0.35  # saturation
OWN_SURFACE_M2 = 2000  # an object with this much ground is no piece of a kit
SAMPLED_CELLS = 4  # between first looks at a triangle's colour
THINNEST_CELLS = 3  # a narrower stripe is a marking on the surface around it
LEAST_REGION_M2 = 20.0  # smaller ones are not measured
MOST_MEASURED = 60_000  # cells, of all regions together
APART_M = 1e5  # keeps regions apart in one tree


class Cover(IntEnum):
    """What a cell looks like."""

    DARK = 0
    PALE = 1
    EARTH = 2
    GREEN = 3
    WATER = 4


PAVED = "road|street|asphalt|tarmac|pavement|sidewalk|paving|cobble|cobblestone|concrete|cement"
# A name settles it where a colour cannot, as in a blockout or where a texture is missing.
NAMED = (
    (Cover.GREEN, "grass|lawn|meadow|hedge|foliage"),
    (Cover.WATER, "water|river|lake|sea|ocean|canal|pond"),
)


@dataclass(frozen=True, eq=False)
class Regions:
    """The first three have a row for each cell, and the others one for each region."""

    of_cell: Ints
    lightness: Floats
    rim: Bools
    surface: Ints  # the same for regions of one material and cover
    cover: Ints
    area: Floats
    perimeter: Floats
    width: Floats  # of a ribbon whose cells lie as far from its edges
    evenness: Floats  # 1 for a ribbon of one width, and less for any other shape

    def mean(self, values: Floats | Bools) -> Floats:
        """Of the cells' values, in each region."""
        return np.bincount(self.of_cell, values) / np.bincount(self.of_cell)


def find_regions(terrain: Terrain) -> Regions:
    """Ground is divided where its material or its cover changes, and at kerbs."""
    level, triangle, cell_m = terrain.level, terrain.cells.triangle, terrain.ground.cell_m
    cover, lightness = _covers(terrain)
    part = level.part[triangle].astype(np.int64)
    own = np.where(np.bincount(part)[part] * cell_m**2 > OWN_SURFACE_M2, part + 1, 0)
    surface = (own * len(level.material_names) + level.material[triangle]) * len(Cover) + cover
    flush = terrain.steps.compress(np.abs(terrain.riser) < KERB_M, 0)
    surface = _without_markings(surface, flush)
    region = components(len(surface), alike(surface, flush))

    inner = alike(region, terrain.steps)
    open_sides = np.maximum(4 - np.bincount(inner.ravel(), minlength=len(region)), 0)
    area, of_region = np.bincount(region) * cell_m**2, np.zeros(region.max() + 1, np.int64)
    of_region[region] = surface
    return Regions(
        *(
            region,
            lightness,
            open_sides > 0,
            np.unique(of_region, return_inverse=True)[1],
            of_region % len(Cover),
        ),
        *(area, np.bincount(region, open_sides) * cell_m),
        *_shapes(terrain, region, area, open_sides > 0),
    )


def _covers(terrain: Terrain) -> tuple[Ints, Floats]:
    level, cells = terrain.level, terrain.cells
    cover, value = _by_colour(terrain)
    paved = level.named(PAVED)
    for kind, words in NAMED:
        cover[(level.named(words) & ~paved)[cells.triangle]] = kind
    cover[paved[cells.triangle] & (cover == Cover.WATER)] = Cover.DARK
    # Clear ground is water too, and so is the bed beneath either.
    water = level.glass.copy()
    water[cells.triangle[cover == Cover.WATER]] = True
    beneath = (cells.overhead >= 0) & water[cells.overhead] & ~paved[cells.triangle]
    cover[water[cells.triangle] | (beneath & ~_is_roof(terrain))] = Cover.WATER
    return cover, value


def _by_colour(terrain: Terrain) -> tuple[Ints, Floats]:
    """Colours are dear, so every cell is looked up only on triangles that show several covers."""
    cells = terrain.cells

    def at(which: Ints | Bools) -> tuple[Ints, Floats]:
        return cover_of(terrain.level.colour_at(cells.triangle[which], cells.points[which]))

    tile = cells.column // SAMPLED_CELLS @ (1 << 44, 1 << 26) + cells.triangle
    _, first, sample = np.unique(tile, return_index=True, return_inverse=True)
    cover, value = at(first)
    least, most = range_of_each(cells.triangle[first], cover.astype(float))
    cover, value, mixed = cover[sample], value[sample], (least < most)[cells.triangle]
    if mixed.any():
        cover[mixed], value[mixed] = at(mixed)
    return cover, value


def cover_of(colour: Floats) -> tuple[Ints, Floats]:
    """What each of (n, 3) sRGB colours looks like, and its lightness."""
    hue, saturation, value = cv2.cvtColor(colour[None].astype(np.float32), cv2.COLOR_RGB2HSV)[0].T
    coloured = saturation * np.minimum(value / DARK_BELOW, 1) >= GREY_BELOW
    cover = np.where(coloured, Cover.EARTH, np.where(value < PALE_FROM, Cover.DARK, Cover.PALE))
    cover[coloured & (hue > GREEN_HUES[0]) & (hue <= GREEN_HUES[1])] = Cover.GREEN
    blue = coloured & (hue > BLUE_HUES[0]) & (hue < BLUE_HUES[1])
    cover[blue] = np.where(value < PALE_FROM, Cover.DARK, Cover.PALE)[blue]
    cover[blue & (saturation > WATERY_FROM) & (value > DARK_BELOW)] = Cover.WATER
    return cover, value


def _is_roof(terrain: Terrain) -> Bools:
    """Whether what lies over each cell is above the usual ground, as a blue awning or skylight is."""
    cells = terrain.cells
    return cells.points[:, 2] + cells.head_room > np.median(cells.points[:, 2]) + 1.0


def _without_markings(surface: Ints, flush: Ints) -> Ints:
    """Lines, crossings and manholes take the surface of the ground beside them."""
    inner = alike(surface, flush)
    settled = np.bincount(inner.ravel(), minlength=len(surface)) >= 4
    settled[inner.compress(settled[inner[:, 0]] | settled[inner[:, 1]], 0)] = True
    surface, links = surface.copy(), flush
    for _ in range(THINNEST_CELLS):
        links = links.compress(~(settled[links[:, 0]] & settled[links[:, 1]]), 0)
        source, target = np.concatenate([links, links[:, ::-1]]).T
        spreads = settled[source] & ~settled[target]
        surface[target[spreads]], settled[target[spreads]] = surface[source[spreads]], True
    return surface


def _shapes(terrain: Terrain, region: Ints, area: Floats, rim: Bools) -> tuple[Floats, Floats]:
    """Across a ribbon, distances to the edge are spread evenly from 0 to half its width."""
    measured, cell_m = (area >= LEAST_REGION_M2)[region], terrain.ground.cell_m
    width, evenness = np.sqrt(area), np.zeros(len(area))
    if not measured.any():
        return width, evenness
    share = np.clip(MOST_MEASURED / measured.sum(), 100 * cell_m**2 / area, 1)[region]
    sample = np.flatnonzero(measured & (np.arange(len(region)) * GOLDEN % 1 < share))
    places = np.column_stack([terrain.points, APART_M * region])
    distance = point_tree(places[rim & measured]).query(places[sample])[0] + cell_m / 2
    count, total, squares = (np.bincount(region[sample], distance**n, len(area)) for n in range(3))
    known = count > 0
    width[known] = 4 * total[known] / count[known]
    evenness[known] = np.minimum(4 / 3 * total[known] ** 2 / (count * squares)[known], 1)
    return width, evenness
