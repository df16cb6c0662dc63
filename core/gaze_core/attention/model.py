"""The gaze model as plain arrays: log(alone) = offset + a smooth trend + a forest's correction of it.

A forest alone moves in steps and is flat beyond its data; the trend lets a billboard get more than a poster.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, steady
from ..outcome import ModelCard
from ..progress import slices
from .crowding import Crowding
from .features import FEATURES, Features
from .lookers import Lookers

REVISION = 2  # of the simulated visitors and the features that the shipped models rest on
LEAF = -1
SHARED_ERROR = 0.2  # of the variance of a forecast's logarithm
_LOGGED = np.array([feature.trend == "log" for feature in FEATURES.values()])


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of many trees, end to end. A node's children come after it; the prediction is the sum of the leaves."""

    roots: Ints
    feature: Ints  # LEAF at a leaf
    threshold: Floats
    children: (
        Ints  # (nodes, 2) for a value up to the threshold, and above it; a leaf points to itself
    )
    value: Floats

    @classmethod
    def none(cls) -> "Trees":
        return cls(
            np.zeros(0, int), np.zeros(0, int), np.zeros(0), np.zeros((0, 2), int), np.zeros(0)
        )

    def plus(self, forest: Any, weight: float) -> "Trees":
        """These trees and a fitted scikit-learn forest, whose mean counts `weight` times."""
        parts = [(self.roots, self.feature, self.threshold, self.children, self.value)]
        start = len(self.value)
        for tree in (estimator.tree_ for estimator in forest.estimators_):
            leaf, own = tree.children_left < 0, np.arange(tree.node_count)[:, None]
            children = np.where(
                leaf[:, None], own, np.stack([tree.children_left, tree.children_right], axis=1)
            )
            value = tree.value[:, 0, 0] * weight / len(forest.estimators_)
            parts.append(
                (
                    np.array([start]),
                    np.where(leaf, LEAF, tree.feature),
                    tree.threshold,
                    children + start,
                    value,
                )
            )
            start += tree.node_count
        return Trees(*map(np.concatenate, zip(*parts, strict=True)))

    def predict(self, values: Floats) -> Floats:
        total, children = np.zeros(len(values)), self.children.ravel()
        for batch in slices(len(values), 1024):
            rows = values[batch].astype(np.float32)  # as scikit-learn compares them
            start = np.arange(len(rows))[:, None] * rows.shape[1]
            node = np.broadcast_to(self.roots, (len(rows), len(self.roots)))
            while ((feature := self.feature[node]) != LEAF).any():
                node = children[2 * node + (rows.ravel()[start + feature] > self.threshold[node])]
            total[batch] = self.value[node].sum(axis=1)
        return total


@dataclass(frozen=True, eq=False)
class Model:
    card: ModelCard
    offset: float
    trend: Floats  # a weight for each feature
    trees: Trees
    crowding: Crowding
    lookers: Lookers
    spread: float  # a panel's range runs from its forecast over this to its forecast times this
    known: Floats  # (3, features) the least, the median and the greatest that it was trained on

    def alone(self, features: Features) -> Floats:
        """Seconds per visit for each site, were it the only panel; 0 where nobody can see it."""
        return np.where(
            features["noticed"] > 0, steady(np.exp(self.log_alone(features.values))), 0.0
        )

    def log_alone(self, values: Floats) -> Floats:
        return self.offset + trend_terms(values) @ self.trend + self.trees.predict(values)

    @property
    def shared_spread(self) -> float:
        """The part of the spread that all panels of a level share."""
        return float(self.spread ** np.sqrt(SHARED_ERROR))

    def spread_of(self, panels: int) -> float:
        """The spread of a total. Each panel's own error averages out; the error that a whole level shares does not."""
        return float(self.spread ** np.sqrt(SHARED_ERROR + (1 - SHARED_ERROR) / max(panels, 1)))


def trend_terms(values: Floats) -> Floats:
    terms = values.copy()
    terms[:, _LOGGED] = np.log(np.maximum(values[:, _LOGGED], 1e-9))
    return terms
