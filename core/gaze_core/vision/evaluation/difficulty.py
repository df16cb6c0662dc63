"""Whether a model tells the pictures in which people search long from the easy ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import rankdata

from ...arrays import Floats
from .figures import COMPARED_FIXATIONS, people_found_within, rounded

_RESAMPLES = 2000
_SPLITS = 20
_INTERVAL = (2.5, 97.5)  # percentiles


def difficulty(curve: Floats) -> float:
    """The mean number of fixations that miss the target, among the first COMPARED_FIXATIONS."""
    return float((1 - curve[:COMPARED_FIXATIONS]).sum())


def ranking(forecast: Floats, observed: Floats, rival: Floats | None = None) -> dict[str, Any]:
    """Spearman's correlation over pictures, with a bootstrap interval.

    With a `rival` forecast, also the interval of the lead over it, on the same resamples.
    """
    drawn = np.random.default_rng(0).integers(len(observed), size=(_RESAMPLES, len(observed)))
    resampled = _spearman(forecast[drawn], observed[drawn])
    figures = {
        "spearman": rounded(_spearman(forecast, observed)),
        "spearman_interval": rounded(np.percentile(resampled, _INTERVAL)),
    }
    if rival is not None:
        lead = resampled - _spearman(rival[drawn], observed[drawn])
        figures["lead_over_nearness_interval"] = rounded(np.percentile(lead, _INTERVAL))
    return figures


def reliability(ends: Sequence[Floats]) -> float:
    """How well as many other people would rank the pictures, from each one's trials' `ends`.

    Random halves of the trials are compared, and stepped up by Spearman and Brown's formula.
    """
    random, halves = np.random.default_rng(0), np.empty((2, _SPLITS, len(ends)))
    for split, scene in np.ndindex(halves.shape[1:]):
        dealt = np.array_split(random.permutation(ends[scene]), 2)
        halves[:, split, scene] = [difficulty(people_found_within(half)) for half in dealt]
    agreement = max(float(_spearman(*halves).mean()), 0.0)
    return 2 * agreement / (1 + agreement)


def _spearman(first: Floats, second: Floats) -> Floats:
    """Along the last axis, which scipy's cannot do in batches. It is 0 where all values tie."""
    middle = (first.shape[-1] + 1) / 2
    first, second = (rankdata(values, axis=-1) - middle for values in (first, second))
    spread = np.sqrt(np.square(first).sum(axis=-1) * np.square(second).sum(axis=-1))
    return (first * second).sum(axis=-1) / np.maximum(spread, 1e-12)
