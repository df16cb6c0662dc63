"""Choose among the candidate signs: a greedy start, then the annealer that hangs panels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ...attention.forecast import Forecast
from ...brief.brief import Search
from ...mounts.sites import Sites
from ...progress import Progress, Work
from ..goals.goal import Goal
from ..rules.constraints import Constraints
from ..search.annealer import ROUNDS, Annealer, Costs
from ..search.problem import MOVING_COST, Problem
from ..search.rhythm import Rows
from ..search.spread import quotas_for
from ..search.state import State
from ..stretches import Stretches
from .directness import Directness, DirectnessTally

LEAST_RELIEF = 0.002  # wrong turns for each visitor: a sign that saves fewer is only clutter
WORTH_A_SIGN = 0.01  # the same, where no sign would meet the share anyway
ONE_SIGN = 0.05  # what the last signs add, about; costs are counted in these
WELL_READ = 1.5  # in panels: of two sites that both would do, the better read is worth this more


def fewest_signs(
    sites: Sites,
    measure: Directness,
    most: int,
    constraints: Constraints,
    search: Search,
    seed: int,
    kept: Sequence[int] = (),
) -> Work[tuple[list[int], bool, Costs]]:
    """The sites of the fewest signs that meet the measure's share, or else of the best `most`.

    It also says whether the share is met. Signs at the sites `kept` stay while they are needed.
    """
    rng, forecast = np.random.default_rng(seed), Forecast.of_no_gaze(sites)
    spacing = constraints.spacing(sites)
    tally, saved = DirectnessTally(measure, forecast, 1), []
    picks: list[int] = []
    is_open, target = np.ones(len(sites), bool), measure.most * (1 - 1e-9)
    old = np.isin(np.arange(len(sites)), kept)
    while is_open.any() and len(picks) < most and tally.totals[0] < target:
        yield Progress("Choosing the signs", float(tally.totals[0] / target))
        trying_old = (is_open & old).any()
        free = np.flatnonzero(is_open & old if trying_old else is_open)
        gains = tally.relief(free)
        if gains.max() < LEAST_RELIEF:
            if not trying_old:
                break
            old[:] = False
            continue
        picks.append(int(free[(gains / (1 + ONE_SIGN * sites.awkwardness[free])).argmax()]))
        saved.append(gains.max())
        tally.count(0, picks[-1], 1)
        is_open[spacing.within_gap(picks[-1])] = False
    count, met = len(picks), tally.totals[0] >= target
    # Where the share cannot be had, signs that save wrong turns are all the more use.
    if not (count and (met or count == most)):
        return sorted(compress(picks, np.array(saved) >= WORTH_A_SIGN)), False, ()

    goal = Goal("guarantee", measure, target, count, 0, count, ONE_SIGN * count)
    goals = {0: goal if met else replace(goal, aim="most")}
    plain = replace(search, spread_weight=0.0, regularity_weight=0.0, mix_weight=0.0)
    readings, read = measure.readings, np.zeros(len(sites))
    np.maximum.at(read, readings.sign, -np.expm1(-measure.advice[:, 0]))
    everywhere, stretches = np.ones((1, len(sites)), bool), Stretches.covering(sites)
    staying = np.isin(np.arange(len(sites)), kept)
    problem = Problem(
        forecast,
        goals,
        (sites.awkwardness + WELL_READ * (1 - read) - MOVING_COST * staying)[None],
        quotas_for(sites, everywhere, goals, constraints.survey.network, plain, rng),
        Rows(sites, stretches.of_site, stretches.ends, constraints.gap, 0.0),
        spacing,
        plain,
        ((),),
    )
    state, annealer = State(problem, [(0, site) for site in picks]), Annealer(problem, rng)
    for part in ROUNDS:
        yield from annealer.run(state, part)
    return sorted(state.owner), bool(met), annealer.costs
