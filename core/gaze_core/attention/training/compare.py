"""The placement paper's comparison of regressors (its section 7.1): grid search, 10 folds, RMSE."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold, ParameterGrid
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from ...arrays import Floats
from ...errors import BadInput
from ...progress import Progress, Work
from .data import Rows

FOLDS = 10
TEST_SHARE = 0.25
MOST_PANELS = 2000  # SVR's time grows faster than the square of this


@dataclass(frozen=True)
class Regressor:
    name: str
    chosen: str  # the settings that the grid search chose
    folds_rmse_s: float
    test_rmse_s: float


def compare_regressors(rows: Rows, seed: int) -> Work[tuple[Regressor, ...]]:
    """Each is tuned on three quarters of the panels and tested on the rest. The grids hold the paper's choices."""
    if len(rows) < (least := round(FOLDS / (1 - TEST_SHARE)) + 1):
        raise BadInput(
            f"Comparing regressors in {FOLDS} folds needs {least} panels, not {len(rows)}: leave it out."
        )
    order = np.random.default_rng(seed).permutation(len(rows))[:MOST_PANELS]
    test, train = np.split(order, [round(TEST_SHARE * len(order))])
    values = StandardScaler().fit(rows.values[train]).transform(rows.values)
    longest = float(rows.observed.max())
    target = rows.observed / longest  # from 0 to 1, as in the paper
    results = []
    for name, (regressor, grid) in _contenders(seed).items():
        scored = []
        for number, options in enumerate(ParameterGrid(grid)):
            progress = Progress(f"Comparing: {name}", number / len(ParameterGrid(grid)))
            tuned = clone(regressor).set_params(**options)
            scored.append(
                (
                    (yield from _folds_rmse(tuned, values[train], target[train], progress)),
                    tuned,
                    options,
                )
            )
        error, best, options = min(scored, key=lambda entry: entry[0])
        tested = rmse(best.fit(values[train], target[train]).predict(values[test]), target[test])
        chosen = ", ".join(f"{key}={value}" for key, value in options.items())
        results.append(Regressor(name, chosen, error * longest, tested * longest))
    return tuple(results)


def rmse(predicted: Floats, observed: Floats) -> float:
    return float(np.sqrt(np.mean((predicted - observed) ** 2)))


def _contenders(seed: int) -> dict[str, tuple[Any, dict[str, list[float]]]]:
    return {
        "SVR": (SVR(), {"C": [0.1, 1, 10, 1000], "epsilon": [0.01, 0.1]}),
        "Tree": (DecisionTreeRegressor(random_state=seed), {"max_depth": [2, 3, 5, 8]}),
        "Forest": (
            RandomForestRegressor(random_state=seed),
            {"max_depth": [3, 5], "n_estimators": [5, 30]},
        ),
    }


def _folds_rmse(regressor: Any, values: Floats, target: Floats, progress: Progress) -> Work[float]:
    """Fold by fold, where GridSearchCV would block the window until it ends."""
    predicted = np.empty(len(target))
    for rest, held in KFold(FOLDS).split(values):
        yield progress
        predicted[held] = regressor.fit(values[rest], target[rest]).predict(values[held])
    return rmse(predicted, target)
