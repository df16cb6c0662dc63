"""The search against the paper's algorithm on the paper's own cost, and how re-solving grows with the level."""

import time
from dataclasses import replace
from itertools import chain, product
from statistics import median

import numpy as np
from scipy.sparse import csr_matrix

from gaze_core import Brief, Group, Level, Pipeline, finish
from gaze_core.attention.forecast import Forecast
from gaze_core.brief.brief import Search
from gaze_core.level.blockout import Blockout
from gaze_core.placement.search.annealer import Annealer
from gaze_core.placement.search.goals import Goal
from gaze_core.placement.search.layout import lay_out
from gaze_core.placement.search.problem import Problem
from gaze_core.placement.search.spacing import Spacing
from gaze_core.study import Study

from .measure import Row
from .printed_annealer import Instance, anneal

ROOM_M = 7.0
PAPER = Search(spread_weight=0.0, mix_weight=0.0, prior_weight=0.1)  # leaves exactly equation 1


def run() -> list[Row]:
    cases = ((41, 2, 12, 25), (1000, 5, 25, 3), (10_000, 12, 50, 1))
    return [*(_against_the_paper(*case) for case in cases), *_growth()]


def _rooms(across: int) -> Level:
    blockout = Blockout()
    blockout.room((0, 0), (across * ROOM_M, across * ROOM_M))
    for line, step in product(np.arange(1, across) * ROOM_M, np.arange(across) * ROOM_M):
        blockout.wall((line, step), (line, step + ROOM_M), doorway=(0.6, 1.8))
        blockout.wall((step, line), (step + ROOM_M, line), doorway=(0.6, 1.8))
    return blockout.level()


def _against_the_paper(candidates: int, across: int, prior: int, seeds: int) -> Row:
    study = Study()
    finish(study.update(_rooms(across), Brief()))
    walls = study.bays.free_sites([(0.8, 0.6)])
    whole, first, costs = [], [], []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        # As in the paper, candidates are points that neither overlap nor crowd each other.
        sites = walls.take(np.sort(rng.choice(len(walls), candidates, replace=False)))
        sites, gaze = replace(sites, size=np.full((candidates, 2), 0.01)), rng.lognormal(0.3, 0.6, candidates)
        forecast = Forecast(sites, None, gaze, np.arange(candidates), csr_matrix((candidates,) * 2), gaze * 0, np.inf)  # type: ignore[arg-type]
        plan, target = sites.center[:, :2], 1.2 * prior * float(gaze.mean())
        instance = Instance(plan, gaze.tolist(), target, prior, (np.ptp(plan, axis=0) ** 2).sum())
        cost, found_s, whole_s = anneal(instance, seed)
        reached_s, best = _ours(study, forecast, instance, cost, rng)
        whole.append(whole_s / reached_s)
        first.append(found_s / reached_s)
        costs.append((cost, best))
    theirs, ours = np.median(costs, axis=0)
    detail = (
        f"median of {seeds}; final cost {ours:.2g} against {theirs:.2g}; "
        f"{median(first):.3g}x counting only until the paper first saw its best"
    )
    return Row(f"Reach the paper's best cost, {candidates:,} candidates", median(whole), at_least=10, detail=detail)


def _ours(
    study: Study, forecast: Forecast, instance: Instance, goal_cost: float, rng: np.random.Generator
) -> tuple[float, float]:
    """Seconds until `goal_cost` is reached, setting up included, and the final cost by the paper's own formula."""
    start, reached, sites = time.process_time(), np.inf, forecast.sites
    goal = Goal("target", "gaze", instance.target, instance.prior, exact=False, prior=instance.prior)
    layout = lay_out(sites, study.survey.network, instance.prior, rng)
    problem = Problem(
        forecast, (goal,), np.zeros((1, len(sites))), layout, Spacing(sites, 0.0, 0.0, None), PAPER, ((),)
    )
    annealer = Annealer(problem, rng)
    finish(annealer.build())
    for _ in chain([None], annealer.search()):
        if reached == np.inf and annealer.hang.cost <= goal_cost:
            reached = time.process_time() - start
    return reached, instance.cost(annealer.hang.movable[0])


def _growth() -> list[Row]:
    times = []
    for across, count in ((5, 100), (16, 1000)):
        level, pipeline, start = _rooms(across), Pipeline(), time.process_time()
        most = finish(pipeline.place(level, Brief(groups=(Group(count=count),))))
        middle = time.process_time()
        finish(pipeline.place(level, Brief(groups=(Group(count=count, target=0.9 * most.groups[0].value),))))
        times.append((middle - start, time.process_time() - middle))
    (_, small), (first, large) = times
    sites = len(pipeline.study.last_candidates.sites)  # type: ignore[union-attr]
    detail = f"{large:.1f} s for 1,000 panels among {sites:,} sites; the first run took {first:.1f} s"
    return [Row("Re-solve with ten times the rooms and panels", large / small, at_most=12, detail=detail)]
