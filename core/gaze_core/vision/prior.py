"""Where the eye goes in a picture that nobody has been recorded on.

The constants are stated, not fitted to people.

A spot draws the next fixation by its size, by the contrast that it keeps in the foveated picture,
and by its nearness.
"""

from collections.abc import Mapping

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats
from .appearance import Appearance
from .models.combined import WEIGHTS, CombinedModel, Tuning
from .models.searches import Searches
from .models.spots import Spots
from .models.transitions import shares
from .pyramid import BANDS, Pixels, band_weight, laplacian_pyramid

SIZE_POWER = 0.5
# The distance at which a spot draws half as much: about where the last band fades out.
SPAN_SIGMAS = 16.0
BLANK_CONTRAST = 0.004  # one grey level: even a bare wall is looked at now and then
# How many times more a plainly recognisable target draws the eye than its looks alone would.
GUIDANCE = 30.0
HALF_RECOGNISED = 0.06  # the target's contrast at which it gets half of that
_COARSE_BANDS = 2  # of the pyramid's base, which foveation leaves alone
_COARSE_CELLS = 4.0  # the area of a thing that is seen in those


class ContrastPrior:
    """How strongly each spot draws the eye, by the picture alone."""

    def __init__(self, picture: Pixels, spots: Spots, sigma: float) -> None:
        """`picture` is 8-bit sRGB, of the size of the spots' regions. `sigma` is the Foveator's."""
        self._spots, self._sigma = spots, sigma
        *bands, _ = laplacian_pyramid(picture / np.float32(255), BANDS + _COARSE_BANDS)
        self._energy = np.array([self._mean_square(band) for band in bands], np.float32)

    def __call__(self, fixations: Floats) -> Floats:
        """(k, m) each spot's share of the next fixation."""
        spots, distance = self._spots, cdist(fixations, self._spots.points).astype(np.float32)
        fine, coarse = self.detail(distance) ** 2, self._energy[BANDS:].sum(axis=0)
        pull = (np.sqrt(fine + coarse) + BLANK_CONTRAST) * spots.area**SIZE_POWER
        pull /= 1 + np.square(distance / (SPAN_SIGMAS * self._sigma))
        target = spots.region == spots.regions.target
        # Around a small target, coarse contrast belongs to its surroundings and does not help to
        # recognise it.
        own = fine[:, target] + coarse[target] * min(spots.area[target].sum() / _COARSE_CELLS, 1.0)
        pull[:, target] *= 1 + GUIDANCE * own / (own + HALF_RECOGNISED**2)
        return shares(pull)

    def detail(self, distance: Floats) -> Floats:
        """(k, m) RMS contrast left at each spot, at (k, m) pixels from the fixation."""
        kept = [
            band_weight(distance, self._sigma, level) ** 2 * self._energy[level]
            for level in range(BANDS)
        ]
        return np.sqrt(np.sum(kept, axis=0))

    def _mean_square(self, band: Floats) -> Floats:
        owner = self._spots.owner
        squares = cv2.resize(
            np.einsum("ijc,ijc->ij", band, band) / band.shape[2], owner.shape[::-1]
        )
        sums, counts = (
            np.bincount(owner.ravel(), values, len(self._spots))
            for values in (squares.ravel(), None)
        )
        return sums / np.maximum(counts, 1)


Constants = Mapping[str, float]
SHIPPED: Constants = WEIGHTS


class PriorModel:
    """Searches of one picture, with no recordings of it."""

    def __init__(self, appearance: Appearance, constants: Constants = SHIPPED) -> None:
        self.spots = appearance.spots
        prior = ContrastPrior(appearance.picture, self.spots, appearance.sigma)
        tuning = Tuning(weights=tuple(constants.values()))
        self.chain = CombinedModel.fit(self.spots, [], tuning, prior)

    def next_fixations(self, scanpath: Floats) -> Floats:
        """(k, cells) the chance of each cell, after each of one search's (k, 2) fixations."""
        spots = self.spots
        chances = self.chain.chances(scanpath, spots.regions.locate(scanpath))
        return np.array([np.bincount(spots.cell, row, len(spots.grid)) for row in chances])

    def simulate(self, starts: Floats, limit: int, random: np.random.Generator) -> Searches:
        """One search from each of (n, 2) starts, of at most `limit` fixations."""
        return self.chain.simulate(starts, limit, random)
