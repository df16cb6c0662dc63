"""The search against the paper's algorithm, greedy search and a plain annealer; how a re-solve grows."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from gaze_core import Brief, Group, HungPanel, Level, Pipeline, finish
from gaze_core.attention.forecast import Forecast
from gaze_core.brief.brief import Search
from gaze_core.brief.level import WallSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.floor.floor import Network
from gaze_core.placement import solver
from gaze_core.placement.goals.goal import Goal
from gaze_core.placement.goals.measures import GAZE
from gaze_core.placement.rules.relaxation import Defaults
from gaze_core.placement.rules.spacing import Spacing
from gaze_core.placement.search.annealer import ROUNDS, Annealer, build
from gaze_core.placement.search.problem import Pick, Problem
from gaze_core.placement.search.rhythm import Rows
from gaze_core.placement.search.spread import quotas_for
from gaze_core.placement.search.state import State
from gaze_core.placement.stretches import Stretches
from gaze_core.result import as_rectangles

from .measure import Row
from .printed_annealer import Instance, anneal
from .rival_searches import annealed, greedy

ROOM_M = 7.0
PAPER = Search(spread_weight=0.0, mix_weight=0.0, regularity_weight=0.0)
SEEDS = range(5)
SIZES = (3, 18), (8, 150)  # rooms across, and panels
GAP = Defaults(gap=0.5)  # one step of the defaults, so that all search under the same rules
# The settings that the rivals are tried in. Penalties are for each panel's worth that a goal is off.
PENALTIES = {"most": (1.0,), "target": (1.0, 10.0), "guarantee": (30.0, 300.0)}
HEATS = 0.01, 0.1, 1.0


def run() -> list[Row]:
    cases = ((41, 2, 12, 25), (1000, 5, 25, 3), (10_000, 12, 50, 1))
    races = (_race(*each) for each in _briefs())
    return [*(_against_the_paper(*case) for case in cases), *races, *_growth()]


def _rooms(across: int) -> Level:
    blockout = Blockout()
    blockout.room((0, 0), (across * ROOM_M, across * ROOM_M))
    for line, step in product(np.arange(1, across) * ROOM_M, np.arange(across) * ROOM_M):
        blockout.wall((line, step), (line, step + ROOM_M), doorway=(0.6, 1.8))
        blockout.wall((step, line), (step + ROOM_M, line), doorway=(0.6, 1.8))
    return blockout.level()


def _briefs() -> Iterator[tuple[str, Pipeline, Level, Brief]]:
    """Each kind of brief in a small level, and most kinds in a large one too."""
    for across, count in SIZES:
        pipeline, level = Pipeline(), _rooms(across)
        plain = Brief(groups=(Group(count=count),))
        most = finish(pipeline.place(level, plain)).groups[0].value
        rivals = (
            Group(name, count=count // 3, target=most * share, competitors=(other,))
            for name, other, share in (("a", "b", 0.36), ("b", "c", 0.31), ("c", "a", 0.27))
        )
        reach = Group(goal="guarantee", metric="reach", target=0.9)
        briefs = {
            f"the most gaze from {count} panels": plain,
            f"a target for {count} panels": Brief(groups=(Group(count=count, target=0.8 * most),)),
            f"three competing targets, {count} panels": Brief(groups=tuple(rivals)),
            "a target with a free count": Brief(groups=(Group(target=0.7 * most),)),
            "a reach guarantee": Brief(groups=(reach,), visitors=VisitorSettings("transit")),
        }
        for name, brief in briefs.items():
            yield f"{across**2} rooms, {name}", pipeline, level, brief
        if (across, count) == SIZES[0]:
            drawn = tuple(panel for seed in (1, 2) for panel in _hung(pipeline, level, seed))
            among = Brief(
                groups=(Group(count=4, target=0.2 * most),),
                walls=WallSettings(only_candidates=True),
            )
            yield "a target among 24 rectangles", pipeline, replace(level, candidates=drawn), among


def _hung(pipeline: Pipeline, level: Level, seed: int) -> list[HungPanel]:
    return as_rectangles(finish(pipeline.place(level, Brief(seed, groups=(Group(count=12),)))))


class _Score(NamedTuple):
    cost: float  # for each planned panel
    met: bool  # within the tolerance that the search aims for
    panels: int


def _race(name: str, pipeline: Pipeline, level: Level, brief: Brief) -> Row:
    """From one greedy start, each rival gets the CPU time that the optimizer took after it.

    A rival is tried in several settings, and the best for this brief counts; the optimizer has its
    defaults. That makes sites for even rows as it goes, so it is also run without them.
    """
    _, placer = finish(pipeline._placer(level, brief, (), False))
    task, nothing = placer.task, placer._held
    penalties = PENALTIES[brief.groups[0].aim]
    settings = {"greedy": [(greedy, penalty) for penalty in penalties]}
    settings["plain annealer"] = [(annealed, *each) for each in product(penalties, HEATS)]
    scores, times = defaultdict(list), []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        first = finish(solver._first_hang(task, placer._requests, nothing, nothing, GAP, rng))
        problem, start = first.problem, first.picks

        def fresh(problem: Problem = problem, start: list[Pick] = start) -> State:
            """No search inherits the neighbours that another has looked up."""
            return State(replace(problem, spacing=problem.spacing.among(problem.forecast)), start)

        state, began = fresh(), time.process_time()
        scores["ours"].append(_score(finish(solver._annealed(state, task, rng))[0]))
        times.append(time.process_time() - began)
        state, annealer = fresh(), Annealer(problem, rng)
        for part in ROUNDS:
            finish(annealer.run(state, part))
        scores["ours on the rivals' sites"].append(_score(state))
        for search, *setting in chain(*settings.values()):
            state = fresh()
            state.restore(search(state, times[-1], seed, *setting))
            scores[search, *setting].append(_score(state))
    ours = {who: scores[who] for who in ("ours", "ours on the rivals' sites")}
    rivals = {who: min((scores[each] for each in own), key=_cost) for who, own in settings.items()}
    said = (f"{who} {_said(own)}" for who, own in (ours | rivals).items())
    detail = "; ".join([f"{median(times):.2f} s", *said])
    ratio = min(map(_cost, rivals.values())) / _cost(scores["ours"])
    return Row(f"The better rival's cost over ours: {name}", ratio, detail=detail)


def _score(state: State) -> _Score:
    """By the cost that all minimize, in which a missed goal outweighs everything else."""
    missed = any(goal.miss(total, count) for _, goal, total, count in state.standings())
    return _Score(
        state.cost() / state.problem.planned, not (missed or state.missing), len(state.owner)
    )


def _cost(scores: list[_Score]) -> float:
    return median(each.cost for each in scores)


def _said(scores: list[_Score]) -> str:
    met, panels = sum(each.met for each in scores), median(each.panels for each in scores)
    return f"{_cost(scores):.3f} ({met} of {len(scores)} met, {panels} panels)"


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
