"""Fit a conditional logit: the weights of the cues by which options are chosen."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from .walks import softmax


@dataclass(frozen=True, eq=False)
class Choices:
    """k choices, each among m options."""

    cues: Floats  # (k, cues, m)
    offset: Floats  # (m,) or (k, m) log odds before the cues
    chosen: Ints  # (k,)

    def likelihood(self, weights: Floats) -> tuple[float, Floats, Floats]:
        """The log likelihood, its gradient and its curvature."""
        chances = softmax(weights.astype(np.float32) @ self.cues + self.offset)
        weighted = self.cues * chances[:, None].astype(np.float32)
        expected, rows = weighted.sum(axis=2, dtype=float), np.arange(len(self.chosen))
        gradient = (self.cues[rows, :, self.chosen] - expected).sum(axis=0)
        curvature = (weighted @ self.cues.transpose(0, 2, 1)).sum(
            axis=0, dtype=float
        ) - expected.T @ expected
        return np.log(chances[rows, self.chosen].astype(float) + 1e-300).sum(), gradient, curvature


def best_weights(choices: list[Choices], stated: Floats, stiffness: float) -> Floats:
    """Newton's method on a concave likelihood, halving any step that overshoots.

    The weights are drawn towards the `stated` ones by `stiffness`.
    """
    best, best_value, step = stated, -np.inf, np.zeros_like(stated)
    for _ in range(30):
        weights = best + step
        terms = zip(*(choice.likelihood(weights) for choice in choices), strict=True)
        value, gradient, curvature = (np.sum(term, axis=0) for term in terms)
        value -= stiffness * np.square(weights - stated).sum() / 2
        if value < best_value:
            step = step / 2
            continue
        best, best_value = weights, value
        gradient -= stiffness * (weights - stated)
        step = np.linalg.solve(curvature + stiffness * np.eye(len(stated)), gradient)
        if step @ gradient < 0.1:
            break
    return best
