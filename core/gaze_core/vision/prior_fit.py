"""Fit the prior's constants to people's searches, by likelihood."""

from collections.abc import Sequence

import numpy as np

from .appearance import Appearance
from .models.combined import WEIGHTS
from .models.tuning import _best_weights, _Choices
from .prior import Constants, PriorModel
from .scanpaths import Saccades, Scanpath


def fit_prior(searched: Sequence[tuple[Appearance, Sequence[Scanpath]]]) -> Constants:
    """From pictures and the scanpaths on each, in the pictures' own pixels."""
    choices = []
    for appearance, scanpaths in searched:
        moves = Saccades.of(list(map(appearance.spots.regions.until_found, scanpaths)))
        choices.append(_Choices.of(PriorModel(appearance).chain, moves.start[::8], moves.end[::8]))
    weights = _best_weights(choices, np.array(list(WEIGHTS.values())))
    return dict(zip(WEIGHTS, weights.tolist(), strict=True))
