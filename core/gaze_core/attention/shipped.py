"""Train the shipped models on simulated visitors: `python -m gaze_core.attention.shipped`."""

import argparse
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from sklearn.ensemble import RandomForestRegressor

from ..arrays import Bools, Floats, Ints
from ..brief.level import LevelSettings, WallSettings
from ..brief.tracks import TrackSettings
from ..brief.visitors import Camera, VisitorSettings
from ..level.level import Level
from ..level.survey import survey_level
from ..mounts.sites import Sites
from ..mounts.wall import WallMount
from ..outcome import ModelCard
from ..progress import finish
from ..visitors.crowd import gather
from . import generated_levels as generated
from .crowding import Crowding, seen_together
from .features import FEATURES, Features, scale_of
from .forecast import time_left
from .forecaster import Forecaster
from .model import REVISION, Model, Trees, share_who_look, trend_terms
from .model_file import SHIPPED, save_model

HANGS_PER_LEVEL, PEOPLE = 4, 480  # people look at each hang, some of them along the same routes
UNTRAINED = cast(Model, None)  # features and the simulation need no model
LEVELS = 60
LEAST_HANG_S = 0.2  # a hang with less gaze than this rests on too few looks to count for more
TREES, FOREST_ROUNDS = 24, 2  # the second half of the trees learns what the first half missed


@dataclass(frozen=True)
class Course:
    """What one venue's model learns from, and what is known of it."""

    levels: tuple[Callable[[generated.Random], Level], ...]  # one is drawn for each level
    speeds: tuple[float, float]  # m/s, for the half of the levels that do not use the usual
    simulated: int
    side_m: float  # of a usual panel
    range_m: float  # of crowding between small panels
    spread: float  # how far real means stray from forecasts: see docs/accuracy.md
    tested_on: str
    human_tested: bool
    time_share: float = 1.0  # as in `Crowding`


COURSES = {
    "museum": Course(
        levels=(generated.gallery,),
        speeds=(0.4, 1.0),
        simulated=80,
        side_m=0.9,
        range_m=7.0,
        spread=2.8,
        tested_on="Checked against 51 real visitors on two floors of one museum (BIRD), "
        "which also guided its constants.",
        human_tested=True,
    ),
    "transit": Course(
        levels=(generated.station, generated.station, generated.street),
        speeds=(0.8, 6.0),
        simulated=40,
        side_m=1.5,
        range_m=7.0,
        spread=3.0,  # a guess, wider than any that was measured
        tested_on="Not yet tested against real people: use it to compare places, "
        "not to promise seconds.",
        human_tested=False,
    ),
    "road": Course(
        levels=(generated.road,),
        speeds=(4.0, 45.0),
        simulated=20,
        side_m=5.0,
        range_m=30.0,
        spread=3.0,
        tested_on="Checked against 40 drivers in one virtual street (nomcomm/vr_billboard_p), "
        "whose total gaze also set two constants.",
        human_tested=True,
        time_share=0.55,  # fits the simulated drivers better than 1 or 0.45 does
    ),
}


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
    forecaster: Forecaster, sites: Sites, random: np.random.Generator, people: int = PEOPLE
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
    people: int = PEOPLE,
) -> Examples:
    """Let simulated visitors look at each hang."""
    course, rows, count = COURSES[venue], [], 0
    for number, (forecaster, sites) in enumerate(hung):
        features = finish(forecaster.among(sites).features(sites))
        faces, sight = (sites.center, sites.normal, scale_of(sites)), forecaster.survey.sight
        pairs, distance = finish(seen_together(*faces, course.range_m, sight))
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

    def share_error(looker_s: float) -> float:
        looked = share_who_look(gaze, examples.features["noticed"][seen], looker_s)
        return float(np.square(looked - examples.looked[seen]).mean())

    source = (
        f"Simulated visitors (model-labelled): {len(gaze):,} panels in {levels} generated levels."
    )
    card = ModelCard(
        venue, venue, source, course.tested_on, human_tested=course.human_tested, revision=REVISION
    )
    looker_s = float(minimize_scalar(share_error, bounds=(0.1, 60)).x)
    known = np.quantile(values, [0, 0.5, 1], axis=0)
    return Model(card, offset, trend, trees, crowding, looker_s, course.spread, known)


def hangs(
    venue: str, levels: int, random: np.random.Generator
) -> Iterator[tuple[Forecaster, Sites]]:
    """Random hangs in generated levels, with visitors of all kinds."""
    course = COURSES[venue]
    for _ in range(levels):
        make = course.levels[random.integers(len(course.levels))]
        settings = VisitorSettings(
            venue,
            attention=str(random.choice(["auto", "free", "busy"])),
            speed=np.exp(random.uniform(*np.log(course.speeds))) if random.random() < 0.5 else None,
            simulated=course.simulated,
            wait=random.uniform(0, 240),
            eye_height=random.uniform(1.2, 2.8) if make is generated.road else 1.6,
        )
        if make is generated.gallery and random.random() < 0.3:
            settings = replace(settings, visit_length=min(random.lognormal(2, 0.8), 40))
        survey = finish(
            survey_level(make(random), LevelSettings(), ground_kind=settings.usual.ground)
        )
        crowd = finish(gather(survey, settings, TrackSettings()))
        walls = WallMount(survey, crowd.trajectories, WallSettings(), settings.usual.furnishing)
        for _ in range(HANGS_PER_LEVEL):
            if make is generated.road:
                sites = generated.roadside_hang(survey, random)
            elif make is generated.street:
                ends_only = random.random() < 0.5
                side_m = (2 + ends_only) * course.side_m
                sites = generated.wall_hang(walls, side_m, 14.0, random, ends_only)
            else:
                sites = generated.wall_hang(walls, course.side_m, 3.0, random)
            if len(sites):
                yield Forecaster.of(survey, crowd, UNTRAINED, Camera(), settings), sites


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
    parser.add_argument("--levels", type=int, default=LEVELS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--venue", action="append", choices=list(COURSES))
    args = parser.parse_args()
    for venue in args.venue or COURSES:
        model = fit(simulate(venue, args.levels, args.seed), venue, args.levels, args.seed)
        save_model(model, args.out / f"{venue}.npz")
        weights = zip(FEATURES, model.trend.round(3).tolist(), strict=True)
        used = {name: weight for name, weight in weights if weight}
        print(venue, model.card.trained_on, used, model.crowding, sep="\n  ")


if __name__ == "__main__":
    main()
