"""Learn how playtests differ from a model's forecast, and how far that lesson holds in rooms it was not learnt in."""

from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from ..arrays import Floats
from ..progress import Progress, Work
from .train_data import Rows

TREES = 40
PANEL_SPREAD = 0.35  # of log gaze, between like panels in like places: content, which geometry cannot tell
LEVEL_SPREAD = 0.7  # of log gaze, between a shipped model and a new audience
DOUBT = 2.5  # standard errors that the held-out gain must pass before the forest counts at all
LEAST_PANELS = 20  # to learn more than the overall amount of gaze


@dataclass(frozen=True, eq=False)
class Correction:
    """log(gaze) changes by offset + trust * the forest's prediction."""

    forest: RandomForestRegressor
    trust: float
    offset: float

    def factor(self, values: Floats) -> Floats:
        return np.exp(self.offset + self.trust * self.forest.predict(values))


def fit_correction(rows: Rows, seed: int, progress: Progress) -> Work[Correction]:
    rows = rows.take(rows.expected > 0)  # no factor changes a forecast of nothing
    target, weight = log_ratios(rows)
    held_out = np.zeros(len(rows))
    if len(rows) >= LEAST_PANELS:
        for held in rows.folds():
            yield progress
            rest = ~held
            guess = _forest(rows.values[rest], target[rest], weight[rest], seed).predict(rows.values[held])
            held_out[held] = guess - np.average(target[rest], weights=weight[rest])
    yield progress
    forest, trust = _forest(rows.values, target, weight, seed), _trust(rows, held_out, target, weight)
    reshaped = rows.expected * np.exp(trust * forest.predict(rows.values))
    return Correction(forest, trust, _offset(rows, reshaped))


def log_ratios(rows: Rows) -> tuple[Floats, Floats]:
    """Each panel's log of observed over expected gaze, beside the rest of its level, and the weight it deserves.

    One look is added to both sides. So a zero is a finite number, and says little where little was expected.
    """
    observed, expected = (np.bincount(rows.level, part)[rows.level] for part in (rows.observed, rows.expected))
    looks = rows.expected * (observed + rows.one_look) / expected / rows.one_look
    ratio = np.log((rows.observed / rows.one_look + 1) / (looks + 1))
    ratio += looks / (2 * (looks + 1) ** 2)  # the log of a noisy count is too low by this much on average
    weight = 1 / (PANEL_SPREAD**2 + 1 / looks)
    return ratio - np.average(ratio, weights=weight), weight


def _forest(values: Floats, target: Floats, weight: Floats, seed: int) -> RandomForestRegressor:
    forest = RandomForestRegressor(
        TREES, max_depth=4, min_samples_leaf=4, max_samples=min(len(target), 2000), random_state=seed
    )
    return forest.fit(values, target, weight)


def _trust(rows: Rows, held_out: Floats, target: Floats, weight: Floats) -> float:
    """The slope of what happened on what was predicted for held-out rooms, shrunk to 0 unless it is clearly real."""
    energy = weight @ held_out**2
    if energy < 1e-12 or (slope := weight @ (held_out * target) / energy) <= 0:
        return 0.0
    # Panels in one room err together, so the slope's error is summed room by room.
    by_room = np.bincount(rows.room, weight * held_out * (target - slope * held_out))
    error = np.sqrt(by_room @ by_room) / energy
    return float(np.clip(slope * (1 - (DOUBT * error / slope) ** 2), 0, 1))


def _offset(rows: Rows, forecast: Floats) -> float:
    """The log of the factor that makes the totals agree, less so when few looks or few visitors stand behind it."""
    seen, expected = (float(np.sum(part / rows.one_look)) for part in (rows.observed, forecast))
    visits = rows.visits[np.unique(rows.level, return_index=True)[1]].sum()
    noise = 1 / max(seen, expected) + LEVEL_SPREAD**2 / 2 / visits + PANEL_SPREAD**2 / len(rows)
    return float(np.log((seen + 0.5) / (expected + 0.5)) * LEVEL_SPREAD**2 / (LEVEL_SPREAD**2 + noise))
