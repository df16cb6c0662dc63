"""Train the shipped models on simulated visitors in generated levels: `python -m gaze_core.attention.shipped`."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from sklearn.ensemble import RandomForestRegressor

from ..arrays import Bools, Floats, Ints
from ..brief.level import LevelSettings, WallSettings
from ..brief.venues import VENUES
from ..brief.visitors import VisitorSettings
from ..level.graphs import symmetric
from ..level.survey import survey_level
from ..mounts.wall import WallMount
from ..outcome import ModelCard
from ..progress import finish
from ..visitors.exposure import Traffic
from ..visitors.looking import Audience
from ..visitors.movers.journey import CROWD
from ..visitors.movers.movers import generate_visits
from .crowding import Crowding, seen_together
from .features import FEATURES, Features, features_of
from .generated_levels import generated_hang, generated_level
from .model import Model, Trees, share_who_look, trend_terms
from .model_file import SHIPPED, save_model

HANGS_PER_LEVEL, VISITS_PER_ROUTE = 3, 6
VISITORS = {"museum": 80, "transit": 80 // CROWD}
TESTED_ON = {
    "museum": "Checked against 51 real visitors on two floors of one museum (BIRD), which also guided its constants.",
    "transit": "Not yet tested against real people: use it to compare places, not to promise seconds.",
}
# How far real means stray from forecasts: see docs/accuracy.md. Transit has no measurement, so it gets a wider guess.
SPREAD = {"museum": 2.8, "transit": 3.0}


@dataclass(frozen=True, eq=False)
class Examples:
    features: Features
    gaze: Floats
    looked: Floats
    pairs: Ints  # panels that are seen together
    distance: Floats

    def crowded(self, crowding: Crowding) -> Floats:
        rivalry, pull = crowding.rivalry(self.distance), crowding.pull(self.features["area"])
        return 1 + symmetric(len(pull), self.pairs, rivalry) @ pull


def simulate(venue: str, levels: int, seed: int) -> Examples:
    random, rows, count = np.random.default_rng(seed), [], 0
    for _ in range(levels):
        survey = finish(survey_level(generated_level(venue, random), LevelSettings()))
        minutes = random.lognormal(2, 0.8) if venue == "museum" and random.random() < 0.3 else None
        settings = VisitorSettings(
            venue,
            visit_length=minutes,
            simulated=VISITORS[venue],
            wait=random.uniform(0, 240),
        )
        visits = finish(generate_visits(survey, settings, seed))
        traffic = Traffic.of(visits, survey, settings)
        walls = WallMount(survey, visits, WallSettings(), VENUES[venue].furnishing)
        for sites in filter(
            len, [generated_hang(walls, venue, random) for _ in range(HANGS_PER_LEVEL)]
        ):
            features = finish(features_of(sites, survey, traffic, settings.eye_height))
            audience = Audience(sites, features["light"], visits, settings, survey.sight)
            gaze, looked = np.zeros((2, len(sites)))
            for looks in (audience.look(random) for _ in range(VISITS_PER_ROUTE)):
                gaze += looks.mean_gaze(len(sites), visits.count) / VISITS_PER_ROUTE
                lookers = np.unique(looks.panel * visits.count + looks.visitor) // visits.count
                looked += (
                    np.bincount(lookers, minlength=len(sites)) / visits.count / VISITS_PER_ROUTE
                )
            pairs, distance = finish(seen_together(sites.center, sites.normal, survey.sight))
            rows.append((features.values, gaze, looked, pairs + count, distance))
            count += len(sites)
    values, gaze, looked, pairs, distance = map(np.concatenate, zip(*rows, strict=True))
    return Examples(Features(values), gaze, looked, pairs, distance.astype(float))


def fit(examples: Examples, venue: str, levels: int, seed: int) -> Model:
    seen = examples.features["noticed"] > 0
    values, gaze, noticed = (
        examples.features.values[seen],
        examples.gaze[seen],
        examples.features["noticed"][seen],
    )
    offset, trend, crowding = _fit_trend(examples, seen)
    expected = np.exp(offset + trend_terms(values) @ trend) / examples.crowded(crowding)[seen]
    forest = RandomForestRegressor(
        24,
        max_depth=6,
        min_samples_leaf=60,
        max_features=0.5,
        monotonic_cst=[feature.sense for feature in FEATURES.values()],
        random_state=seed,
    ).fit(
        values, gaze / expected - 1, sample_weight=expected
    )  # for small corrections, the ratio less 1 is its log

    def share_error(looker_s: float) -> float:
        return float(
            np.square(share_who_look(gaze, noticed, looker_s) - examples.looked[seen]).mean()
        )

    trained_on = (
        f"Simulated visitors (model-labelled): {len(gaze):,} panels in {levels} generated levels."
    )
    card = ModelCard(venue, venue, trained_on, TESTED_ON[venue])
    looker_s = minimize_scalar(share_error, bounds=(0.1, 60)).x
    known = np.quantile(values, [0, 0.5, 1], axis=0)
    return Model(
        card,
        offset,
        trend,
        Trees.none().plus(forest, 1.0),
        crowding,
        float(looker_s),
        SPREAD[venue],
        known,
    )


def _fit_trend(examples: Examples, seen: Bools) -> tuple[float, Floats, Crowding]:
    """The trend and the crowding constants together, by Poisson deviance, each weight held to its feature's sense."""
    used = np.array([bool(feature.trend) for feature in FEATURES.values()])
    senses = np.array([feature.sense for feature in FEATURES.values()])[used]
    terms, gaze = trend_terms(examples.features.values[seen])[:, used] * senses, examples.gaze[seen]
    middle, scale = terms.mean(axis=0), terms.std(axis=0) + 1e-9

    def deviance(x: Floats) -> float:
        log_gaze = (
            x[4]
            + ((terms - middle) / scale) @ x[5:]
            - np.log(examples.crowded(Crowding(*x[:4]))[seen])
        )
        return float((np.exp(log_gaze) - gaze * log_gaze).mean())

    bounds = [(0, 10), (0.3, 3), (0.005, 1), (0, 1), (None, None)] + [(0, None)] * len(senses)
    x = minimize(
        deviance, np.append([1, 1, 0.02, 0], np.zeros(1 + len(senses))), bounds=bounds, tol=1e-12
    ).x
    trend = np.zeros(len(used))
    trend[used] = x[5:] / scale * senses
    return float(x[4] - (middle / scale) @ x[5:]), trend, Crowding(*x[:4].tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--levels", type=int, default=120)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--venue", action="append", choices=list(SPREAD))
    args = parser.parse_args()
    for venue in args.venue or SPREAD:
        model = fit(simulate(venue, args.levels, args.seed), venue, args.levels, args.seed)
        save_model(model, args.out / f"{venue}.npz")
        weights = {
            name: round(weight, 3)
            for name, weight in zip(FEATURES, model.trend.tolist(), strict=True)
            if weight
        }
        print(venue, model.card.trained_on, weights, model.crowding, sep="\n  ")


if __name__ == "__main__":
    main()
