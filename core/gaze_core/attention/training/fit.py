"""Learn how playtests differ from a model's forecast, and how far that lesson holds in rooms it was not learnt in."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from ...arrays import Floats
from ...progress import Progress, Work
from ..model import Model
from .data import Rows

TREES = 24
PLAIN_EFFECTS = 3
PANEL_SPREAD = (
    0.35  # of log gaze, between like panels in like places: content, which geometry cannot tell
)
LEVEL_SPREAD = 0.7  # of log gaze, between a shipped model and a new audience
DOUBT = 2.5  # standard errors that the held-out gain must pass before the forest counts at all
LEAST_PANELS = 20  # to learn more than the overall amount of gaze


Learner = Callable[
    [Floats, Floats, Floats, int], RandomForestRegressor
]  # from values, target, weight and seed


@dataclass(frozen=True, eq=False)
class Lesson:
    """log(gaze) changes by `trust` times the forest's prediction."""

    forest: RandomForestRegressor
    trust: float


@dataclass(frozen=True, eq=False)
class Correction:
    lessons: tuple[Lesson, ...]
    offset: float = 0.0

    def factor(self, values: Floats) -> Floats:
        changes = (lesson.trust * lesson.forest.predict(values) for lesson in self.lessons)
        return np.exp(sum(changes, np.full(len(values), self.offset)))

    def added_to(self, model: Model) -> Model:
        trees = model.trees
        for lesson in self.lessons:
            trees = trees.plus(lesson.forest, lesson.trust)
        return replace(model, trees=trees, offset=model.offset + self.offset)


def fit_correction(rows: Rows, seed: int, progress: Progress) -> Work[Correction]:
    """First plain effects of one feature, then whatever else. Each is kept as far as held-out rooms bear it out."""
    rows = rows.take(rows.expected > 0)  # no factor changes a forecast of nothing
    lessons = []
    for learner, rounds in ((_one_feature_forest, PLAIN_EFFECTS), (_forest, 1)):
        for _ in range(rounds * (len(rows) >= LEAST_PANELS)):
            if not (lesson := (yield from _lesson(rows, learner, seed, progress))):
                break
            lessons.append(lesson)
            rows = replace(rows, expected=rows.expected * Correction((lesson,)).factor(rows.values))
    return Correction(tuple(lessons), _offset(rows))


def _lesson(rows: Rows, learner: Learner, seed: int, progress: Progress) -> Work[Lesson | None]:
    target, weight = log_ratios(rows)
    held_out = np.zeros(len(rows))
    for held in rows.folds():
        yield progress
        rest = ~held
        guess = learner(rows.values[rest], target[rest], weight[rest], seed).predict(
            rows.values[held]
        )
        held_out[held] = guess - np.average(target[rest], weights=weight[rest])
    trust = _trust(rows, held_out, target, weight)
    return Lesson(learner(rows.values, target, weight, seed), trust) if trust else None


def log_ratios(rows: Rows) -> tuple[Floats, Floats]:
    """Each panel's log of observed over expected gaze, beside the rest of its level, and the weight it deserves.

    One look is added to both sides. So a zero is a finite number, and says little where little was expected.
    """
    observed, expected = (
        np.bincount(rows.level, part)[rows.level] for part in (rows.observed, rows.expected)
    )
    looks = rows.expected * (observed + rows.one_look) / expected / rows.one_look
    ratio = np.log((rows.observed / rows.one_look + 1) / (looks + 1))
    ratio += looks / (
        2 * (looks + 1) ** 2
    )  # the log of a noisy count is too low by this much on average
    weight = 1 / (PANEL_SPREAD**2 + 1 / looks)
    return ratio - np.average(ratio, weights=weight), weight


def _forest(
    values: Floats, target: Floats, weight: Floats, seed: int, depth: int = 4
) -> RandomForestRegressor:
    forest = RandomForestRegressor(TREES, max_depth=depth, min_samples_leaf=3, random_state=seed)
    return forest.fit(values, target, weight)


def _one_feature_forest(
    values: Floats, target: Floats, weight: Floats, seed: int
) -> RandomForestRegressor:
    """A forest on all features blurs a single effect with chance. This one sees only the feature that splits best."""
    stump = DecisionTreeRegressor(max_depth=1, min_samples_leaf=3, random_state=seed).fit(
        values, target, weight
    )
    return _forest(values * (stump.feature_importances_ > 0), target, weight, seed, depth=1)


def _trust(rows: Rows, held_out: Floats, target: Floats, weight: Floats) -> float:
    """The slope of what happened on what was predicted for held-out rooms, shrunk to 0 unless it is clearly real."""
    energy = weight @ held_out**2
    if energy < 1e-12 or (slope := weight @ (held_out * target) / energy) <= 0:
        return 0.0
    # Panels in one room err together, so the slope's error is summed room by room. That is too low when the
    # prediction rests on one or two rooms, so it is never taken below the error of independent panels.
    miss = target - slope * held_out
    by_room = np.bincount(rows.room, weight * held_out * miss)
    error = np.sqrt(max(by_room @ by_room, energy * np.mean(weight * miss**2))) / energy
    return float(np.clip(slope * (1 - (DOUBT * error / slope) ** 4), 0, 1))


def _offset(rows: Rows) -> float:
    """The log of the factor that makes the totals agree, less so when few looks or few visitors stand behind it."""
    seen, expected = (
        float(np.sum(part / rows.one_look)) for part in (rows.observed, rows.expected)
    )
    visits = rows.visits[np.unique(rows.level, return_index=True)[1]].sum()
    noise = 1 / max(seen, expected) + LEVEL_SPREAD**2 / 2 / visits + PANEL_SPREAD**2 / len(rows)
    return float(
        np.log((seen + 0.5) / (expected + 0.5)) * LEVEL_SPREAD**2 / (LEVEL_SPREAD**2 + noise)
    )
