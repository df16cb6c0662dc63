"""The tables that compare forecasts with real people."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.ensemble import RandomForestRegressor

from gaze_core import Brief, finish
from gaze_core.arrays import Floats
from gaze_core.attention.features import NAMES
from gaze_core.attention.shipped import simulated_gaze
from gaze_core.brief import brief_toml
from gaze_core.brief.tracks import TrackSettings
from gaze_core.brief.visitors import VisitorSettings

from .studies import Study, column, rank_agreement, scored, study, table, totals

PAPERS_FEATURES = NAMES.index("to_route") + 1


def floors(shared: Path) -> list[Study]:
    folder = shared / "museum"
    return [study(f"Floor {n}", folder / f"floor{n}.glb", "Painting", Brief()) for n in (0, 2)]


def drivers(shared: Path) -> list[Study]:
    level, studies = shared / "billboards" / "city.glb", []
    for attention in "free", "busy":
        brief = Brief(
            visitors=VisitorSettings("road", speed=7.7, eye_height=2.7, attention=attention)
        )
        name = f"{attention.title()} drivers"
        studies.append(study(name, level, "Billboard", brief, attention=attention))
    return studies


def museum_table(floors: list[Study]) -> str:
    features = [finish(f.result.forecaster.features(f.sites)).values for f in floors]

    def papers_forest(own: int) -> Floats:
        known, dwell = features[1 - own][:, :PAPERS_FEATURES], floors[1 - own].dwell
        forest = RandomForestRegressor(5, max_depth=5, random_state=0)
        forest.fit(known.repeat(dwell.shape[1], axis=0), dwell.ravel())
        return forest.predict(features[own][:, :PAPERS_FEATURES])

    others = {
        "area alone": [f.sites.size.prod(axis=1) for f in floors],
        "the paper's forest": [papers_forest(0), papers_forest(1)],
    }
    return _table(floors, others)


def road_table(drivers: list[Study]) -> str:
    everyone = np.hstack([each.dwell for each in drivers]).mean(axis=1)
    both = [rank_agreement(each.column("gaze_s"), everyone) for each in drivers]
    return _table(drivers, {}, {"Spearman, against all 40 drivers": both})


def concourse_table(shared: Path) -> str:
    folder = shared / "concourse"
    journeys = brief_toml.load(folder / "journeys.toml")
    briefs = {
        "Real tracks": replace(journeys, tracks=TrackSettings(str(folder / "tracks.csv"))),
        "Given journeys": journeys,
        "Guessed routes": Brief(visitors=VisitorSettings("transit")),
    }
    results = [scored(folder / "hall.glb", "Poster", brief) for brief in briefs.values()]
    rows = {}
    for name, field in ("Impressions", "impressions"), ("Seconds of gaze", "gaze_s"):
        real, *others = values = [column(result, field) for result in results]
        rows[f"{name} per visit"] = [f"{each.sum():.2f}" for each in values]
        ranks = [f"{spearmanr(each, real)[0]:.2f}" for each in others]
        rows[f"{name}: Spearman against the tracks"] = ["", *ranks]
    return table(list(briefs), rows)


def _table(
    studies: list[Study], others: dict[str, list[Floats]], more: dict[str, list[str]] | None = None
) -> str:
    random = np.random.default_rng(0)
    predictions = {
        "**shipped model**": [each.column("gaze_s") for each in studies],
        "the full simulation": [
            simulated_gaze(each.result.forecaster, each.sites, random, 2000)[0] for each in studies
        ],
    }
    rows = {
        f"Spearman, {name}": [rank_agreement(p, s.mean) for p, s in zip(own, studies, strict=True)]
        for name, own in (predictions | others).items()
    }
    return table([each.name for each in studies], rows | (more or {}) | totals(studies))
