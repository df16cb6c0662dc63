"""Train the shipped models on simulated visitors: `python -m gaze_core.attention.shipped`."""

import argparse
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.ensemble import RandomForestRegressor

from ..arrays import Bools, Floats, Ints
from ..brief.venues import VENUES
from ..mounts.sites import Sites
from ..outcome import ModelCard
from ..progress import finish
from .courses import COURSES, UNTESTED, Course, hangs
from .crowding import Crowding, seen_together
from .features import FEATURES, NAMES, Features, scale_of
from .forecast import time_left
from .forecaster import Forecaster
from .lookers import Lookers
from .model import REVISION, Model, Trees, trend_terms
from .model_file import SHIPPED, save_model

LEAST_HANG_S = 0.2  # a hang with less gaze than this rests on too few looks to count for more
TREES, FOREST_ROUNDS = 24, 2  # the second half of the trees learns what the first half missed


@dataclass(frozen=True, eq=False)
class Examples:
    """Panels of many hangs, with the gaze that simulated visitors gave them."""

    features: Features
    gaze: Floats
    looked: Floats
    hang: Ints
    pairs: Ints  # panels that are seen together
    distance: Floats

    def crowded(self, crowding: Crowding) -> Floats:
        """What each panel's lone gaze is divided by."""
        rivalry, (one, other) = crowding.rivalry(self.distance), self.pairs.T
        pull = crowding.pull(self.features["area"], self.features["busy"])
        taken = np.bincount(one, rivalry * pull[other], len(pull))
        return 1 + taken + np.bincount(other, rivalry * pull[one], len(pull))

    def together(self, alone: Floats, crowding: Crowding) -> Floats:
        """Each panel's gaze in its hang, as `Forecast.gaze` works it out."""
        gaze = alone / self.crowded(crowding)
        whole = np.bincount(self.hang, gaze)[self.hang]
        return gaze * time_left(whole, 60 * self.features["visit_minutes"] * crowding.time_share)

    def forecast(self, model: Model) -> Floats:
        """What a model expects of `gaze`."""
        return self.together(model.alone(self.features), model.crowding)

    @property
    def weight(self) -> Floats:
        """Of each row in a fit. Without it, a few large hangs with free visitors would decide all."""
        return (np.bincount(self.hang, self.gaze)[self.hang] + LEAST_HANG_S) ** -0.5


def simulated_gaze(
    forecaster: Forecaster, sites: Sites, random: np.random.Generator, people: int = Course.people
) -> tuple[Floats, Floats]:
    """The full simulation of a hang: each panel's mean gaze, and the share who look at it."""
    count = forecaster.trajectories.count
    repeats = max(people // count, 1)
    audience = forecaster.audience(sites)
    dwell = audience.look(random, repeats).dwell(repeats * count, len(sites))
    return dwell.mean(axis=0), (dwell > forecaster.visitors.usual.habits.least_look_s).mean(axis=0)


def simulate(venue: str, levels: int, seed: int) -> Examples:
    """Examples from so many generated levels."""
    random = np.random.default_rng(seed)
    return examples_of(hangs(venue, levels, random), venue, random)


def examples_of(
    hung: Iterable[tuple[Forecaster, Sites]],
    venue: str,
    random: np.random.Generator,
    more_people: float = 1.0,
) -> Examples:
    """Let simulated visitors look at each hang."""
    course, rows, count = COURSES[venue], [], 0
    for number, (forecaster, sites) in enumerate(hung):
        features = finish(forecaster.among(sites).features(sites))
        faces, sight = (sites.center, sites.normal, scale_of(sites)), forecaster.survey.sight
        pairs, distance = finish(seen_together(*faces, course.range_m, sight))
        people = round(more_people * course.people)
        labels = *simulated_gaze(forecaster, sites, random, people), np.full(len(sites), number)
        rows.append((features.values, *labels, pairs + count, distance.astype(float)))
        count += len(sites)
    values, *columns = map(np.concatenate, zip(*rows, strict=True))
    return Examples(Features(values), *columns)


def fit(
    examples: Examples, venue: str, levels: int, seed: int, without: Collection[str] = ()
) -> Model:
    """`without` names what to leave out: "forest", "competition", or groups of features."""
    course, seen = COURSES[venue], examples.features["noticed"] > 0
    values, gaze = examples.features.values[seen], examples.gaze[seen]
    kept = np.array([feature.group not in without for feature in FEATURES.values()])
    # These matter only to those who stop. They hardly vary elsewhere, so their weights would be wild.
    kept[[NAMES.index("standing_room"), NAMES.index("minutes_in")]] &= VENUES[venue].habits.stops
    offset, trend, crowding = _fit_trend(examples, seen, kept, course, "competition" not in without)
    alone, trees = np.zeros(len(seen)), Trees.none()
    for _ in range(FOREST_ROUNDS * ("forest" not in without)):
        alone[seen] = np.exp(offset + trend_terms(values) @ trend + trees.predict(values))
        now = examples.together(alone, crowding)[seen]
        forest = RandomForestRegressor(
            TREES // FOREST_ROUNDS,
            max_depth=6,
            min_samples_leaf=30,
            max_features=0.5,
            monotonic_cst=[feature.sense for feature in FEATURES.values()],
            random_state=seed,
        )
        # For small corrections, the ratio less 1 is its logarithm.
        forest.fit(values * kept, gaze / now - 1, sample_weight=now * examples.weight[seen])
        trees = trees.plus(forest, 1.0)

    source = (
        f"Simulated visitors (model-labelled): {len(gaze):,} panels in {levels} generated levels."
    )
    card = ModelCard(
        venue,
        venue,
        source,
        course.tested_on,
        human_tested=course.tested_on != UNTESTED,
        revision=REVISION,
    )
    lookers = Lookers.fit(gaze, examples.features["noticed"][seen], examples.looked[seen])
    known = np.quantile(values, [0, 0.5, 1], axis=0)
    return Model(card, offset, trend, trees, crowding, lookers, course.spread, known)


def _fit_trend(
    examples: Examples, seen: Bools, kept: Bools, course: Course, competition: bool
) -> tuple[float, Floats, Crowding]:
    """The trend and the crowding together, by Poisson deviance, each weight held to its sense."""
    range_m = course.range_m
    used = kept & [bool(feature.trend) for feature in FEATURES.values()]
    senses = np.array([feature.sense for feature in FEATURES.values()])[used]
    terms, gaze = trend_terms(examples.features.values[seen])[:, used], examples.gaze[seen]
    middle, scale = terms.mean(axis=0), terms.std(axis=0) + 1e-9
    standard, weight = (terms - middle) / scale, examples.weight[seen]

    def crowding_of(x: Floats) -> Crowding:
        near, near_m, far, size_power, when_busy = x[:5].tolist()
        return Crowding(near, near_m, far, size_power, range_m, when_busy, course.time_share)

    def deviance(x: Floats) -> float:
        alone = np.zeros(len(seen))
        alone[seen] = np.exp(x[5] + standard @ x[6:])
        expected = examples.together(alone, crowding_of(x))[seen]
        return float(weight @ (expected - gaze * np.log(expected + 1e-300)) / (weight @ gaze))

    most = 10.0 * competition
    bounds: list[Sequence[float | None]] = [
        (0, most),
        (0.04 * range_m, 0.5 * range_m),
        (0.001 * most, most),
        (0, 1),
        (0.05, 3),
        (None, None),
    ]
    bounds += [(0 if sense > 0 else None, 0 if sense < 0 else None) for sense in senses]
    start = np.append([0.1 * most, 0.15 * range_m, 0.002 * most, 0, 1], np.zeros(1 + len(senses)))
    x = minimize(deviance, start, bounds=bounds, tol=1e-12).x
    trend = np.zeros(len(used))
    trend[used] = x[6:] / scale
    return float(x[5] - (middle / scale) @ x[6:]), trend, crowding_of(x)


def main() -> None:
    """Rebuild the models."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--levels", type=int, help="by default, as many as each course says")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--venue", action="append", choices=list(COURSES))
    args = parser.parse_args()
    for venue in args.venue or COURSES:
        levels = args.levels or COURSES[venue].count
        model = fit(simulate(venue, levels, args.seed), venue, levels, args.seed)
        save_model(model, args.out / f"{venue}.npz")
        weights = zip(FEATURES, model.trend.round(3).tolist(), strict=True)
        used = {name: weight for name, weight in weights if weight}
        print(venue, model.card.trained_on, used, model.crowding, sep="\n  ")


if __name__ == "__main__":
    main()
