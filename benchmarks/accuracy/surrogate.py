"""How closely the trained models stand in for the full simulation, and what each part adds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.arrays import Floats
from gaze_core.attention import generated_levels as generated
from gaze_core.attention.courses import COURSES, hangs
from gaze_core.attention.features import FEATURES
from gaze_core.attention.forecaster import Forecaster
from gaze_core.attention.model_file import shipped_model
from gaze_core.attention.shipped import Examples, examples_of, fit
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Rectangle
from gaze_core.mounts.rectangles import sites_of
from gaze_core.mounts.sites import Sites
from gaze_core.result import as_rectangles

from .studies import Study, table

SEED = 2  # the models learn from seed 0
UNSEEN_SHARE, PLACED_SHARE = 1 / 6, 1 / 7.5  # of the number of levels that a model learns from
MORE_PEOPLE = 4  # than in training, so that the simulation's own noise hides little
LEAST_PANELS = 5  # of a hang whose total is compared
PARTS = ("forest", "competition", *dict.fromkeys(each.group for each in FEATURES.values()))


def held_out(venue: str) -> tuple[Examples, Examples]:
    """Random hangs, and hangs that the optimizer chose, in levels that no model has seen."""
    random = np.random.default_rng(SEED)
    drawn = examples_of(
        hangs(venue, round(UNSEEN_SHARE * COURSES[venue].count), random), venue, random, MORE_PEOPLE
    )
    return drawn, examples_of(_placed(venue, random), venue, random, MORE_PEOPLE)


def agreement_table(held: dict[str, tuple[Examples, Examples]]) -> str:
    rows: dict[str, list[str]] = {}
    for venue, both in held.items():
        for kind, examples in zip(("Random", "Optimized"), both, strict=True):
            forecast = examples.forecast(model := shipped_model(venue))
            looked = model.lookers.share(forecast, examples.features["noticed"]).sum()
            own = [examples.hang == hang for hang in _large_hangs(examples)]
            within = np.median([spearmanr(forecast[each], examples.gaze[each])[0] for each in own])
            ratios = np.array([forecast[each].sum() / examples.gaze[each].sum() for each in own])
            cells = {
                "Spearman over all panels": f"{spearmanr(forecast, examples.gaze)[0]:.2f}",
                "median Spearman within one hang": f"{within:.2f}",
                "total, model over simulation": f"{forecast.sum() / examples.gaze.sum():.2f}",
                "totals within 10%": f"{(abs(ratios - 1) <= 0.1).sum()} of {len(own)}",
                "share who look, model over simulation": f"{looked / examples.looked.sum():.2f}",
            }
            for name, cell in cells.items():
                rows.setdefault(f"{kind} hangs: {name}", []).append(cell)
    return table([f"`{venue}`" for venue in held], rows)


def ablation_table(
    training: dict[str, Examples], unseen: dict[str, Examples], studies: list[Study]
) -> str:
    """Each model is fitted again without one part."""
    random, rows = np.random.default_rng(0), {}
    venues = [study.result.model.venue for study in studies]
    real = [
        examples_of([(study.result.forecaster, study.sites)], venue, random, 0)
        for study, venue in zip(studies, venues, strict=True)
    ]
    for part in "", *PARTS:
        models = {
            venue: fit(own, venue, COURSES[venue].count, 0, (part,))
            for venue, own in training.items()
        }
        rows[f"Without {part}" if part else "The whole model"] = [
            f"{np.abs(own.forecast(models[venue]) - own.gaze).sum() / own.gaze.sum():.1%}"
            for venue, own in unseen.items()
        ] + [
            f"{spearmanr(own.forecast(models[venue]), study.mean)[0]:.2f}"
            for venue, own, study in zip(venues, real, studies, strict=True)
        ]
    heads = [*(f"`{venue}`" for venue in unseen), *(study.name for study in studies)]
    return table(heads, rows)


def _large_hangs(examples: Examples) -> Floats:
    return np.flatnonzero(np.bincount(examples.hang) >= LEAST_PANELS)


def _placed(venue: str, random: np.random.Generator) -> Iterator[tuple[Forecaster, Sites]]:
    """A bare strip of road has no ground beside it, so it offers roadside rectangles."""
    course, pipeline = COURSES[venue], Pipeline()
    for _ in range(round(PLACED_SHARE * course.count)):
        brief = Brief(visitors=VisitorSettings(venue), groups=(Group(sides="one"),))
        make = course.levels[random.integers(len(course.levels))]
        level = make(random)
        if make is generated.road:
            survey = finish(pipeline.forecaster(level, brief)).survey
            boards = Sites.join([generated.roadside_hang(survey, random) for _ in range(4)])
            rows = zip(boards.center, boards.normal, boards.size, strict=True)
            offered = [Rectangle(f"{n}", at, to, *size) for n, (at, to, size) in enumerate(rows)]
            level = replace(level, candidates=tuple(offered))
            brief = replace(brief, groups=(Group(count=max(len(boards) // 6, LEAST_PANELS)),))
        result = finish(pipeline.place(level, brief))
        yield result.forecaster, sites_of(result.survey, as_rectangles(result))
