"""Whether the range of a difference holds the true one."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from gaze_core import Brief, Group, Level, Pipeline, finish
from gaze_core.arrays import Floats
from gaze_core.attention.generated_levels import gallery, station
from gaze_core.attention.shipped import simulated_gaze
from gaze_core.brief import brief_toml
from gaze_core.brief.tracks import TrackSettings
from gaze_core.brief.visitors import MOST_SIMULATED, VisitorSettings
from gaze_core.comparison.compare import compare
from gaze_core.comparison.ranges import figure, members_of, paired
from gaze_core.mounts.rectangles import sites_of
from gaze_core.outcome import Basis, Difference
from gaze_core.result import Result, as_rectangles

from .accuracy import real, studies
from .measure import Row, shared_folder

LEVELS, COUNT, PEOPLE = 4, 10, 2000
MOVES = 1, 3, COUNT  # panels that go to the places of another hang
DRAWS = 300
APART_M = 2.0  # from a panel that stays to one that is moved
Trial = tuple[
    Difference, float, float
]  # with the true difference, and the width of a total's range


def run() -> list[Row]:
    """Against the full simulation, more visitors, and real people where their data is at hand."""
    rows = []
    for venue, generate in ("museum", gallery), ("transit", station):
        levels = [generate(np.random.default_rng(seed)) for seed in range(1, LEVELS + 1)]
        found = [trial for level in levels for trial in _trials(level, venue)]
        for against, column in ("the full simulation", 0), ("2,000 visitors' impressions", 1):
            trials = [each[column] for each in found]
            rows.append(_held(f"Differences within their range, {venue}, {against}", trials))
        for number, moves in enumerate(MOVES):
            gaze = [each[0] for each in found[number :: len(MOVES)]]
            share = 100 * np.median([(each.high - each.low) / total for each, _, total in gaze])
            what = f"Its width against a total's, {venue}, {moves} of {COUNT} moved"
            rows.append(Row(what, float(share), "%", at_most=100 if moves == COUNT else 50))
    if (shared_folder() / "concourse").is_dir():
        rows += _real_people()
    return rows


def _held(what: str, trials: list[Trial], at_least: float = 70) -> Row:
    held = np.mean([found.low <= true <= found.high for found, true, _ in trials])
    clear = [found.value * true > 0 for found, true, _ in trials if found.is_clear]
    detail = f"of {len(trials)}; {sum(clear)} of the {len(clear)} clear ones had the right sign"
    return Row(what, 100 * float(held), "%", at_least=at_least, detail=detail)


def _trials(level: Level, venue: str) -> Iterator[tuple[Trial, Trial]]:
    """A placed hang, against the same with some panels moved to where another seed put them."""
    pipeline, crowd = Pipeline(), Pipeline()
    brief = Brief(groups=(Group(count=COUNT),), visitors=VisitorSettings(venue))
    by_views = replace(brief, groups=(Group(metric="impressions"),))
    many = replace(by_views, visitors=VisitorSettings(venue, simulated=MOST_SIMULATED))
    own = as_rectangles(finish(pipeline.place(level, brief)))
    spare = Brief(groups=(Group(count=3 * COUNT),), visitors=brief.visitors, seed=1)
    others = as_rectangles(finish(pipeline.place(level, spare)))
    others = [
        each for each in others if min(math.dist(each.center, x.center) for x in own) > APART_M
    ]
    others = [others[row] for row in np.random.default_rng(0).permutation(len(others))]

    def figures(moves: int) -> tuple[Result, Result, float, float]:
        moves = min(moves, len(others))
        hung = [
            *(replace(new, name=old.name) for old, new in zip(own[:moves], others, strict=False)),
            *own[moves:],
        ]
        gaze, views = (finish(pipeline.score(level, b, hung, False)) for b in (brief, by_views))
        random, sites = np.random.default_rng(0), sites_of(gaze.survey, hung)
        looked = simulated_gaze(gaze.forecaster, sites, random, PEOPLE)[0].sum()
        return gaze, views, looked, finish(crowd.score(level, many, hung, False)).groups[0].value

    before = figures(0)
    for after in map(figures, MOVES):
        gaze, views = (
            (
                compare(old, new).groups[0].difference,
                late - early,
                old.groups[0].high - old.groups[0].low,
            )
            for old, new, early, late in zip(
                before[:2], after[:2], before[2:], after[2:], strict=True
            )
        )
        yield gaze, views


def _real_people() -> Iterator[Row]:
    """Random sets of what hangs in a real place stand for two hangs."""
    shared = shared_folder()
    for study in real.floors(shared):
        trials = _drawn(study.result, study.mean, "gaze")
        yield _held(f"Differences within their range, real gaze, {study.name.lower()}", trials)
        yield _neighbours(study)
    hall = shared / "concourse" / "hall.glb"
    tracks = TrackSettings(str(hall.with_name("tracks.csv")))
    journeys = brief_toml.load(hall.with_name("journeys.toml"))
    true = studies.scored(hall, "Poster", replace(journeys, tracks=tracks))
    for name, brief in (
        ("journeys", journeys),
        ("guesses", Brief(visitors=VisitorSettings("transit"))),
    ):
        result = studies.scored(hall, "Poster", brief)
        trials = _drawn(result, studies.column(true, "impressions"), "impressions")
        yield _held(f"Differences within their range, real tracks against {name}", trials)


def _neighbours(study: studies.Study) -> Row:
    """How much of the model's error a work does not share with the work that is nearest to it."""
    seen = study.mean > 0
    dwell, centers = study.dwell[seen], study.column("center")[seen]
    error = np.log(study.mean[seen] / study.column("gaze_s")[seen])
    nearest = KDTree(centers).query(centers, 2)[1][:, 1]
    shares, people = dwell / dwell.mean(axis=1, keepdims=True), dwell.shape[1]

    def variance(errors: Floats, by_person: Floats) -> float:
        """Less the part that comes of having only so many people."""
        return float(np.mean(errors**2) - by_person.var(axis=1, ddof=1).mean() / people)

    apart = variance(error - error[nearest], shares - shares[nearest]) / 2
    whole = variance(error - error.mean(), shares - shares.mean(axis=0))
    what = f"Error that a work does not share with the next, {study.name.lower()}"
    return Row(what, 100 * apart / whole, "%", detail=f"of {seen.sum()} works")


def _drawn(result: Result, true: Floats, metric: str) -> list[Trial]:
    random, trials = np.random.default_rng(0), []
    for _ in range(DRAWS):
        sets = random.permutation(len(true))[: 2 * random.integers(1, COUNT + 1)].reshape(2, -1)
        members = []
        for rows in sets:
            panels = [result.panels[row] for row in rows]
            total = sum(figure(panel, metric)[0] for panel in panels)
            members.append(members_of(total, panels, rows, metric))
        found = paired(members[0], members[1], metric, result.basis or Basis())
        trials.append((found, true[sets[1]].sum() - true[sets[0]].sum(), 0.0))
    return trials
