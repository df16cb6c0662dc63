"""Fit the prior's constants to people's searches, by likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from .appearance import Appearance
from .models.logit import Choices, best_weights
from .models.transitions import shares
from .prior import SHIPPED, Constants, PriorModel, trails_of
from .scanpaths import Saccades, Scanpath

# Each saccade is weighed against this many other spots, drawn mostly from near by, and not against
# all. With their odds corrected for the draw, the fit tends to the same constants (McFadden).
_RIVALS = 40
_NEAR = 0.1  # of the picture's width


def fit_prior(searched: Sequence[tuple[Appearance, Sequence[Scanpath]]]) -> Constants:
    """From pictures and the scanpaths on each, in the pictures' own pixels.

    The fit starts from nothing, so it owes the shipped constants only their names.
    """
    random, choices = np.random.default_rng(0), []
    for appearance, scanpaths in searched:
        paths = [appearance.spots.regions.until_found(path) for path in scanpaths]
        if any(len(path.points) > 1 for path in paths):
            choices.append(_choices(PriorModel(appearance), paths, random))
    weights = best_weights(choices, np.zeros(len(SHIPPED)), stiffness=0.1)
    return dict(zip(SHIPPED, weights.tolist(), strict=True))


def _choices(model: PriorModel, paths: list[Scanpath], random: np.random.Generator) -> Choices:
    spots, moves = model.spots, Saccades.of(paths)
    trails = np.concatenate([trails_of(path.points)[:-1] for path in paths])
    apart = cdist(moves.start, spots.points, "sqeuclidean") / spots.grid.size[0] ** 2
    drawn = shares(spots.area / (_NEAR**2 + apart))
    rows = np.arange(len(drawn))[:, None]
    ladder = (drawn.cumsum(axis=1) + rows).ravel()
    rivals = np.searchsorted(ladder, rows + random.random((len(rows), _RIVALS))) - rows * len(spots)
    to = np.column_stack([spots.under(moves.end), rivals.clip(0, len(spots) - 1)])
    cues = model.cues(trails, to)
    return Choices(
        np.stack([cues[name] for name in SHIPPED], axis=1).astype(np.float32),
        (model.stated(moves.start, to) - np.log(drawn[rows, to])).astype(np.float32),
        np.zeros(len(to), int),
    )
