"""The search against the paper's algorithm and against greedy search, and how a re-solve grows."""

import time
from dataclasses import replace
from itertools import chain, product
from statistics import median

import numpy as np
from scipy.sparse import csr_matrix

from gaze_core import Brief, Group, HungPanel, Level, Pipeline, finish
from gaze_core.attention.forecast import Forecast
from gaze_core.brief.brief import Search
from gaze_core.brief.level import WallSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.floor.floor import Network
from gaze_core.placement.goals.goal import Goal
from gaze_core.placement.goals.measures import GAZE
from gaze_core.placement.rules.spacing import Spacing
from gaze_core.placement.search.annealer import ROUNDS, Annealer, build
from gaze_core.placement.search.problem import Problem
from gaze_core.placement.search.rhythm import Rows
from gaze_core.placement.search.spread import quotas_for
from gaze_core.placement.search.state import State
from gaze_core.placement.stretches import Stretches
from gaze_core.result import Result, as_rectangles

from .measure import Row
from .printed_annealer import Instance, anneal

ROOM_M = 7.0
PAPER = Search(spread_weight=0.0, mix_weight=0.0, regularity_weight=0.0)
SEEDS = range(5)


def run() -> list[Row]:
    cases = ((41, 2, 12, 25), (1000, 5, 25, 3), (10_000, 12, 50, 1))
    return [*(_against_the_paper(*case) for case in cases), *_against_greedy(), *_growth()]


def _rooms(across: int) -> Level:
    blockout = Blockout()
    blockout.room((0, 0), (across * ROOM_M, across * ROOM_M))
    for line, step in product(np.arange(1, across) * ROOM_M, np.arange(across) * ROOM_M):
        blockout.wall((line, step), (line, step + ROOM_M), doorway=(0.6, 1.8))
        blockout.wall((step, line), (step + ROOM_M, line), doorway=(0.6, 1.8))
    return blockout.level()


def _against_greedy() -> list[Row]:
    """Greedy search is the same moves for as many steps, at a temperature that only goes downhill.

    Without any step, only the greedy start and the evening of its rows are left.
    """
    pipeline, level = Pipeline(), _rooms(3)
    usual = finish(pipeline.place(level, Brief(groups=(Group(count=18),))))
    most = usual.groups[0].value
    drawn = [panel for seed in (1, 2) for panel in _hung(pipeline, level, seed)]
    rivals = (
        Group(name, count=6, target=most * share, competitors=(other,))
        for name, other, share in (("a", "b", 0.36), ("b", "c", 0.31), ("c", "a", 0.27))
    )
    briefs = {
        "a tight target": (level, Brief(groups=(Group(count=18, target=0.8 * most),))),
        "three competing targets": (level, Brief(groups=tuple(rivals))),
        "a target among 24 rectangles": (
            replace(level, candidates=tuple(drawn)),
            Brief(
                groups=(Group(count=4, target=0.2 * most),),
                walls=WallSettings(only_candidates=True),
            ),
        ),
        "a free count under a target": (level, Brief(groups=(Group(target=0.7 * most),))),
        "a free count under a reach guarantee": (
            level,
            Brief(
                groups=(Group(goal="guarantee", metric="reach", target=0.9),),
                visitors=VisitorSettings("transit"),
            ),
        ),
    }
    searches = Search(), Search(start_temperature=1e-6), Search(steps=0)
    rows = []
    for name, (its_level, brief) in briefs.items():
        annealed, downhill, start = (
            [
                finish(pipeline.place(its_level, replace(brief, search=search, seed=seed)))
                for seed in SEEDS
            ]
            for search in searches
        )
        detail = (
            f"annealed {_said(annealed)}; downhill {_said(downhill)}; greedy start {_said(start)}"
        )
        rows.append(
            Row(
                f"Greedy cost over annealed, {name}",
                _cost(start) / _cost(annealed),
                at_least=1,
                detail=detail,
            )
        )
    return rows


def _hung(pipeline: Pipeline, level: Level, seed: int) -> list[HungPanel]:
    return as_rectangles(finish(pipeline.place(level, Brief(seed, groups=(Group(count=12),)))))


def _cost(results: list[Result]) -> float:
    return float(np.mean([result.costs[-1][1] for result in results]))


def _said(results: list[Result]) -> str:
    met, panels = sum(each.met for each in results), np.mean([len(each.panels) for each in results])
    return f"{met} of {len(results)} met, {panels:.1f} panels, cost {_cost(results):.3g}"


def _against_the_paper(candidates: int, across: int, prior: int, seeds: int) -> Row:
    brief = Brief(groups=(Group(count=1, sizes=((0.8, 0.6),)),))
    surveyed = finish(Pipeline().place(_rooms(across), brief))
    assert surveyed.candidates
    walls, whole, costs = surveyed.candidates.sites, [], []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        # As in the paper, candidates are points that neither overlap nor crowd each other.
        sites = walls.take(np.sort(rng.choice(len(walls), candidates, replace=False)))
        sites = replace(sites, size=np.full((candidates, 2), 0.01))
        gaze, apart = rng.lognormal(0.3, 0.6, candidates), csr_matrix((candidates, candidates))
        spot, base = np.arange(candidates), np.ones(candidates)
        forecast = Forecast(sites, None, gaze, spot, apart, gaze * 0, np.inf, base)  # type: ignore[arg-type]
        plan, target = sites.center[:, :2], 1.2 * prior * float(gaze.mean())
        instance = Instance(plan, gaze.tolist(), target, prior, (np.ptp(plan, axis=0) ** 2).sum())
        cost, _, whole_s = anneal(instance, seed)
        reached_s, best = _ours(surveyed.survey.network, forecast, instance, cost, rng)
        whole.append(whole_s / reached_s)
        costs.append((cost, best))
    theirs, ours = np.median(costs, axis=0)
    detail = f"median of {seeds}; final cost {ours:.2g} against {theirs:.2g}"
    name = f"Reach the paper's best cost, {candidates:,} candidates"
    return Row(name, median(whole), at_least=10, detail=detail)


def _ours(
    network: Network,
    forecast: Forecast,
    instance: Instance,
    wanted: float,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Seconds until the cost `wanted` is reached, setting up included, and the best cost seen.

    Both are by the paper's own formula, which is worked out off the clock.
    """
    start, sites, prior = time.process_time(), forecast.sites, instance.prior
    goals = {0: Goal("target", GAZE, instance.target, prior, 1, len(sites), instance.target, prior)}
    allowed, stretches = np.ones((1, len(sites)), bool), Stretches.covering(sites)
    quotas = quotas_for(sites, allowed, goals, network, PAPER, rng)
    rows = Rows(sites, stretches.of_site, stretches.ends, 0.0, 0.0)
    spacing = Spacing(sites, 0.0, 0.0, None)
    state = State(Problem(forecast, goals, 0.0 * allowed, quotas, rows, spacing, PAPER, ((),)))
    finish(build(state, state.problem.allowed, rng))
    annealer, spent, seen = Annealer(state.problem, rng), 0.0, []
    for _ in chain([None], *(annealer.run(state, part) for part in ROUNDS), [None]):
        spent += time.process_time() - start
        seen.append((spent, instance.cost(list(state.owner))))
        start = time.process_time()
    reached = min((seconds for seconds, cost in seen if cost <= wanted), default=np.inf)
    return reached, min(cost for _, cost in seen)


def _growth() -> list[Row]:
    times = []
    for across, count in ((5, 100), (16, 1000)):
        level, pipeline, start = _rooms(across), Pipeline(), time.process_time()
        most = finish(pipeline.place(level, Brief(groups=(Group(count=count),))))
        middle, target = time.process_time(), 0.9 * most.groups[0].value
        finish(pipeline.place(level, Brief(groups=(Group(count=count, target=target),))))
        times.append((middle - start, time.process_time() - middle))
    (_, small), (first, large) = times
    assert most.candidates
    among = f"1,000 panels among {len(most.candidates.sites):,} sites"
    detail = f"{large:.1f} s for {among}; the first run took {first:.1f} s"
    return [
        Row(
            "Re-solve with ten times the rooms and panels", large / small, at_most=12, detail=detail
        )
    ]
