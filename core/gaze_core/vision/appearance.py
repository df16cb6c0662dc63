"""What a picture shows at each of its spots, as far as it can draw a searcher's eye.

Lengths are for a picture that fills a screen, and is searched at the working size.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial import KDTree

from ..arrays import Bools, Floats, Ints
from ..brief.vision import SearchSettings
from ..errors import BadInput
from .conspicuity import lab, lab_likeness
from .foveation import sigma_in_pixels
from .models.spots import CELL_PX, Spots
from .picture_files import as_rgb, resized
from .pyramid import BANDS, Pixels, band_weight, laplacian_pyramid
from .regions import Regions, from_clusters
from .scanpaths import Bounds, Recording, size_of
from .viewpoint import working_size

BLANK_CONTRAST = 0.004  # one grey level: even a bare wall is looked at now and then
_COARSE_BANDS = 2  # of the pyramid's base, which foveation leaves alone
_MAP_PX = 8  # the side of a feature map's pixel
_CENTRE, _SURROUND = 1.5, 7.0  # in those: about a spot, and about a shelf's worth of things
# The differences at which likeness falls to 0.6: in lightness from 0 to 1, and in log contrast.
_LIGHTNESS_TOLERANCE, _FORM_TOLERANCE = 0.2, 0.4
_HUE_BIN, _HUE_BINS = 4, 64  # CIELAB's two opponents, from -128 to 128
_COLOUR_BIN = 0.1  # a tenth of lightness: colours within about this of each other are confused
_PLAIN_COLOURS = 3  # a background, the other things and the target
_MOST_EXCESS = 1.5  # in log contrast: a bare picture is not taken far beyond the photographs
_RAREST = 0.002  # of the picture: rarer hues are mostly the fringes of others


@dataclass(frozen=True, eq=False)
class Appearance:
    """One picture with one target. It holds nothing that is fitted. Arrays are by spot."""

    spots: Spots
    sigma: float  # of the fovea, in pixels
    energy: Floats  # (bands, m) centre-surround contrast in lightness and both opponents, squared
    corners: Floats  # log contrast in two orientations at once, which things have and edges lack
    clutter: Floats  # the same, coarser, and over the surroundings
    uprights: Floats  # log contrast of upright edges, which are mostly the building's
    lightness: Floats  # from 0 to 1
    like_lightness: Floats  # likeness to the target, from 0 to 1
    like_form: Floats  # the same in the size and orientation of its detail
    like_hue: Floats  # the same in hue; 1 in a grey picture
    hue_share: Floats  # of the picture that has the spot's hue; 1 in a grey picture
    own_detail: float  # the target's log contrast in the finest two bands, above the picture's mean
    crowding: float  # the clutter about the target, above the picture's mean
    uniqueness: float  # of the target's colour, from 0 to 1
    off_target: Floats  # pixels from the nearest part of the target
    off_height: Floats  # pixels above or below it

    @classmethod
    def of(
        cls,
        picture: Pixels,
        regions: Regions,
        field_of_view: float,
        fovea: float = SearchSettings.fovea,
    ) -> "Appearance":
        """`picture` is 8-bit sRGB, of the regions' size. The angles are in degrees."""
        spots, colours = Spots.of(regions), lab(picture / np.float32(255)) / np.float32(100)
        maps = _Maps(spots)
        *bands, _ = laplacian_pyramid(colours, BANDS + _COARSE_BANDS)
        energy = np.array([maps.pooled(maps.small(_dot(band, band))) for band in bands])
        half = cv2.pyrDown(colours)
        quarter = cv2.pyrDown(half)
        fine_corners, _, _ = map(maps.small, _orientations(half))
        corners, uprights, levels = map(maps.small, _orientations(quarter))
        form = np.array(
            [
                *(np.log(pair.sum(axis=0) + BLANK_CONTRAST**2) / 2 for pair in np.split(energy, 3)),
                *(_log(maps.pooled(each)) for each in (uprights, levels, fine_corners)),
            ]
        )
        unlike = np.square(form - maps.of_target(form)[:, None]).mean(axis=0)
        light, target = quarter[..., 0], maps.target_in(quarter)
        depth = cv2.distanceTransform(np.pad(target, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        # The middle of an outline is the thing itself; its rim may be what lies behind.
        sought = np.average(light, weights=depth**2)
        clutter = _log(maps.pooled(corners, _SURROUND))
        aims = spots.points[spots.region == regions.target]
        return cls(
            spots,
            sigma_in_pixels(fovea, field_of_view, regions.size[0]),
            energy,
            form[-1],
            clutter,
            form[-3],
            maps.pooled(maps.small(light)),
            maps.pooled(maps.small(bell(light - sought, _LIGHTNESS_TOLERANCE))),
            bell(np.sqrt(unlike), _FORM_TOLERANCE),
            *_hues(maps, half),
            maps.excess(form[0]),
            maps.excess(clutter),
            _uniqueness(half, maps.target_in(half)),
            KDTree(aims).query(spots.points)[0].astype(np.float32),
            KDTree(aims[:, 1:]).query(spots.points[:, 1:])[0].astype(np.float32),
        )

    @classmethod
    def of_box(cls, picture: Pixels, box: Bounds, field_of_view: float) -> "Appearance":
        """For a grey or RGB 8-bit picture of any size, whose target is (x0, y0, x1, y1)."""
        own = size_of(picture)
        size = working_size(own[0] / own[1])
        scaled = Recording("", own, box, ()).scaled_to(size).target_box
        assert scaled
        regions = from_clusters([], scaled, size)
        if regions.target not in regions.locate(regions.centers.clip(0, size)):
            raise BadInput("The target's box is outside the picture: give both in the same pixels.")
        return cls.of(resized(as_rgb(np.atleast_3d(picture)), size), regions, field_of_view)

    @cached_property
    def target_side(self) -> float:
        """Pixels across a square of the target's area."""
        spots = self.spots
        return CELL_PX * float(np.sqrt(spots.area[spots.region == spots.regions.target].sum()))

    def contrast(self, distance: Floats, to: Ints) -> Floats:
        """The RMS contrast that foveation leaves of these spots, so many pixels from the fixation."""
        kept = self.energy[BANDS:].sum(axis=0)[to]
        for level in range(BANDS):
            # The weight is squared. Its cap keeps the arithmetic clear of slow, denormal numbers.
            capped = np.minimum(distance, 5 * self.sigma * 2**level)
            kept = kept + band_weight(capped, self.sigma, level) ** 2 * self.energy[level][to]
        return np.sqrt(kept)


class _Maps:
    """Carries maps of the picture, of any resolution, over to its spots."""

    def __init__(self, spots: Spots) -> None:
        self.spots = spots
        self._size = [-(-side // _MAP_PX) for side in spots.grid.size]
        self._at = [
            (spots.points[:, axis] * self._size[axis] / spots.grid.size[axis] - 0.5)
            for axis in (1, 0)
        ]

    def small(self, values: Floats) -> Floats:
        shrinks = values.shape[1] > self._size[0]
        return cv2.resize(
            values, self._size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
        )

    def pooled(self, small: Floats, reach: float = _CENTRE) -> Floats:
        blurred = cv2.GaussianBlur(small, (0, 0), reach)
        return map_coordinates(blurred, self._at, order=1, mode="nearest")

    def of_target(self, values: Floats) -> Floats:
        area = self.spots.area * (self.spots.region == self.spots.regions.target)
        return values @ (area / max(area.sum(), 1e-9)).astype(np.float32)

    def excess(self, values: Floats) -> float:
        over = self.of_target(values) - np.average(values, weights=self.spots.area)
        return float(np.clip(over, -_MOST_EXCESS, _MOST_EXCESS))

    def owners(self, level: Floats) -> Ints:
        owner = self.spots.owner.astype(np.int32)
        return cv2.resize(owner, level.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)

    def target_in(self, level: Floats) -> Bools:
        """Which pixels show the target: always one, however small it is."""
        spots = self.spots
        on_target = spots.region == spots.regions.target
        shown = on_target[self.owners(level)]
        column, row = spots.points[on_target.argmax()] / spots.grid.size * level.shape[1::-1]
        shown[min(int(row), len(shown) - 1), min(int(column), shown.shape[1] - 1)] = True
        return shown


def _orientations(colours: Floats) -> tuple[Floats, Floats, Floats]:
    """Contrast in the weaker orientation (the structure tensor's), in uprights and in levels."""
    across, down = (cv2.Scharr(colours, -1, *axis, scale=1 / 32) for axis in ((1, 0), (0, 1)))
    products = _dot(across, across), _dot(down, down), _dot(across, down)
    xx, yy, xy = (cv2.GaussianBlur(product, (0, 0), 1.5) for product in products)
    weaker = (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)
    return np.sqrt(weaker.clip(0)), np.sqrt(products[0]), np.sqrt(products[1])


def _hues(maps: _Maps, colours: Floats) -> tuple[Floats, Floats]:
    """Each spot's likeness to the target in hue, and how common its hue is.

    Rare pixels count for more in both, so that a small thing is not lost in its background.
    """
    bins = np.rint(colours[..., 1:] * (100 / _HUE_BIN) + _HUE_BINS // 2).astype(np.int32)
    hue = (bins[..., 0] * _HUE_BINS + bins[..., 1]).clip(0, _HUE_BINS**2 - 1)
    steps = np.arange(_HUE_BINS, dtype=np.float32) * _HUE_BIN
    alike = lab_likeness((steps[:, None] - steps)[..., None] * (0, 1, 0))

    def shares(shown: Ints) -> Floats:
        counts = np.bincount(shown.ravel(), minlength=_HUE_BINS**2).reshape(_HUE_BINS, -1)
        return (alike @ counts @ alike).ravel() / shown.size

    rarity, own = 1 / np.maximum(shares(hue), _RAREST), hue[maps.target_in(colours)]
    # The hue that best tells the target from the rest, though a loose outline holds others.
    first, second = divmod(int(own[(shares(own) * rarity)[own].argmax()]), _HUE_BINS)
    likeness = np.outer(alike[first], alike[second]).ravel()
    owner = maps.owners(colours).ravel()
    count, rare, like = (
        np.bincount(owner, values, len(maps.spots)) + 1e-9
        for values in (None, rarity[hue.ravel()], (rarity * likeness)[hue.ravel()])
    )
    return (like / rare).astype(np.float32), (count / rare).astype(np.float32)


def _uniqueness(colours: Floats, target: Bools) -> float:
    """How much of all that has the target's colour is the target, times how plain the rest is.

    Nothing pops out of a medley. The target's most telling fifth counts, since an outline may hold
    background too.
    """
    bins = (
        np.rint((colours + np.array((0, 1.3, 1.3), np.float32)) / _COLOUR_BIN)
        .astype(int)
        .clip(0, 26)
    )
    colour = np.ravel_multi_index(tuple(np.moveaxis(bins, -1, 0)), (27, 27, 27))
    plainness = np.sort(np.bincount(colour.ravel()))[-_PLAIN_COLOURS:].sum() / colour.size
    own, everywhere = (
        gaussian_filter(np.bincount(each, minlength=27**3).reshape(27, 27, 27) * 1.0, 1).ravel()
        for each in (colour[target], colour.ravel())
    )
    return float(np.quantile(own[colour[target]] / everywhere[colour[target]], 0.8) * plainness)


def _dot(a: Floats, b: Floats) -> Floats:
    return cv2.transform(a * b, np.ones((1, 3), np.float32)).reshape(a.shape[:2])


def _log(contrast: Floats) -> Floats:
    return np.log(contrast + BLANK_CONTRAST / 2)


def bell(distance: Floats, width: float) -> Floats:
    """1 at no distance, 0.6 at `width`, and next to nothing from three times that."""
    return np.exp(-0.5 * np.square(distance / width).clip(max=50))
