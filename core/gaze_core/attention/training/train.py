"""Train a model on playtests, starting from an existing one, and judge it on what it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import spearmanr

from ...arrays import Floats
from ...errors import BadInput
from ...outcome import ModelCard
from ...progress import Progress, Work
from ..features import NAMES
from ..forecast import time_left
from ..model import Model
from .compare import Regressor, compare_regressors, rmse
from .data import Playtest, Rows
from .fit import fit_correction
from .words import lesson_in_words, notes_on

LEAST_TO_JUDGE = 6  # panels
PRIOR_PANELS = 50  # the starting model's range counts as much as this many held-out panels


@dataclass(frozen=True)
class Score:
    name: str
    spearman: float  # within each level; 0 for a forecast that ranks nothing
    rmse_s: float
    total_ratio: float  # forecast over observed


@dataclass(frozen=True, eq=False)
class Training:
    model: Model
    held_out: str  # "rooms" or "levels"
    scores: tuple[Score, ...]  # of the new model, the one it started from, and area alone
    lesson: str  # what has changed, in words
    regressors: tuple[Regressor, ...]
    notes: tuple[str, ...]


def train(
    start: Model, playtests: Sequence[Playtest], name: str, seed: int = 0, compare: bool = False
) -> Work[Training]:
    """`playtests` hold the forecasts of `start`."""
    rows = _checked_rows(playtests)
    regressors = (yield from compare_regressors(rows, seed)) if compare else ()
    trained, by_area = yield from _held_out_forecasts(rows, seed)
    correction = yield from fit_correction(rows, seed, Progress("Training", 0.9))
    budgets = np.array([playtest.forecast.budget_s for playtest in playtests])
    scores = (
        score("Trained", _within_visits(trained, rows, budgets), rows),
        score("Shipped", _within_visits(rows.expected, rows, budgets), rows),
        replace(score("Area alone", by_area, rows), spearman=score("", _area(rows), rows).spearman),
    )
    if not correction.lessons:  # its ranking is then exactly the starting model's
        scores = (replace(scores[0], spearman=scores[1].spearman), *scores[1:])
    held_out = "levels" if rows.by_level else "rooms"
    card = _card(start.card, name, playtests, held_out, scores)
    model = replace(
        correction.added_to(start),
        card=card,
        spread=_spread(start, trained, rows),
        known=_known(start, rows),
    )
    notes = tuple(
        f"{playtest.name}: {note}" for playtest in playtests for note in notes_on(playtest)
    )
    return Training(model, held_out, scores, lesson_in_words(correction, rows), regressors, notes)


def score(name: str, forecast: Floats, rows: Rows) -> Score:
    levels = [rows.level == level for level in np.unique(rows.level)]
    ranks = [_rank_correlation(forecast[own], rows.observed[own]) for own in levels]
    spearman = float(np.average(ranks, weights=[own.sum() for own in levels]))
    return Score(
        name, spearman, rmse(forecast, rows.observed), float(forecast.sum() / rows.observed.sum())
    )


def _rank_correlation(first: Floats, second: Floats) -> float:
    return float(spearmanr(first, second).statistic) if np.ptp(first) and np.ptp(second) else 0.0


def _checked_rows(playtests: Sequence[Playtest]) -> Rows:
    for playtest in playtests:
        if not playtest.dwell.mean[playtest.forecast.alone > 0].any():
            raise BadInput(
                f"The log of {playtest.name} has no gaze on a panel that visitors can see: check both."
            )
    rows = Rows.of(playtests)
    if (seen := np.count_nonzero(rows.expected)) < LEAST_TO_JUDGE:
        raise BadInput(
            f"Training needs {LEAST_TO_JUDGE} panels that visitors can see, not {seen}: add playtests."
        )
    return rows


def _area(rows: Rows) -> Floats:
    return rows.values[:, NAMES.index("area")].round(4)


def _held_out_forecasts(rows: Rows, seed: int) -> Work[tuple[Floats, Floats]]:
    """Each panel's forecast from the whole of training, trust included, and from its area, without its own room."""
    trained, by_area, size = np.zeros(len(rows)), np.zeros(len(rows)), np.sqrt(_area(rows))
    seen = rows.expected > 0
    folds = rows.take(seen).folds()
    for number, fold in enumerate(folds):
        held = np.zeros(len(rows), bool)
        held[seen] = fold
        correction = yield from fit_correction(
            rows.take(~held), seed, Progress("Training", 0.9 * number / len(folds))
        )
        trained[held] = rows.expected[held] * correction.factor(rows.values[held])
        by_area[held | ~seen] = size[held | ~seen] * rows.observed[~held].sum() / size[~held].sum()
    return trained, by_area


def _within_visits(forecast: Floats, rows: Rows, budgets: Floats) -> Floats:
    unlimited = forecast / rows.time_left
    return unlimited * time_left(np.bincount(rows.level, unlimited), budgets)[rows.level]


def _spread(start: Model, trained: Floats, rows: Rows) -> float:
    misses = abs(np.log((rows.observed + rows.one_look / 2) / (trained + rows.one_look / 2)))
    told = trained > rows.one_look  # where less than one look is expected, a log cannot show a miss
    own = np.quantile(misses[told], start.card.range_coverage) if told.any() else 0.0
    return float(
        np.exp(np.average([np.log(start.spread), own], weights=[PRIOR_PANELS, told.sum()]))
    )


def _known(start: Model, rows: Rows) -> Floats:
    least, usual, greatest = start.known
    values = rows.values[rows.expected > 0]
    return np.stack(
        [np.minimum(least, values.min(axis=0)), usual, np.maximum(greatest, values.max(axis=0))]
    )


def _card(
    start: ModelCard,
    name: str,
    playtests: Sequence[Playtest],
    held_out: str,
    scores: Sequence[Score],
) -> ModelCard:
    visits, panels = np.sum([playtest.dwell.seconds.shape for playtest in playtests], axis=0)
    levels = ", ".join(playtest.name for playtest in playtests)
    own, before, area = (f"{score.spearman:.2f}" for score in scores)
    return replace(
        start,
        name=name,
        trained_on=f"Playtests of {levels} ({visits} visits, {panels} panels), starting from: {start.trained_on}",
        tested_on=f"Held-out {held_out} of its own playtests: Spearman {own} (shipped {before}, area alone {area}).",
        human_tested=True,
    )
