"""Give a search the exact sites of even rows, which lie between the candidates.

The finer problem has the same cost. It keeps only the sites that a cool chain is likely to use,
so a round on it costs the same on any size of level.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...attention.refresh import made_exact
from ...mounts.sites import Sites
from ...progress import Work
from ..task import Task
from ..viewable import in_view
from .problem import Problem
from .state import State

ON_SITE_M = 0.001  # a place this near to a site needs no new one
NEARBY_M = 0.55  # two steps of the candidates, to each side of a panel
NUDGES_M, MOST_NUDGED = (-0.1, -0.04, 0.04, 0.1), 16  # and for how many panels
OTHER_SITES = 2000  # from all over the level
MOST_ESTIMATES = 600  # which take a twentieth of a second to forecast


def refined(state: State, task: Task, nudge: bool, rng: np.random.Generator) -> Work[State | None]:
    """The same hang in a problem that can even out its rows. None if the present one can.

    With `nudge`, it can also meet a target exactly by shifts that hardly show.
    """
    problem = state.problem
    sites, like = _new_sites(state, task, nudge, rng)
    if not len(sites) and problem.forecast.is_exact.all():
        return None
    kept = _worth_keeping(state, like, rng)
    source = np.append(kept, like)  # a new site takes the cells and the stretch of the nearest
    known = yield from made_exact(problem.forecast.take(kept), task.forecaster)
    forecast = yield from task.forecaster.extended(known, sites)
    bias = problem.bias[:, source]
    bias[:, len(kept) :] = _bias(problem, task, sites, like)
    for group in problem.goals:
        unseen = ~in_view(forecast, group, task.constraints.groups[group])
        bias[group, len(kept) :][unseen[len(kept) :]] = np.inf
    finer = replace(
        problem,
        forecast=forecast,
        bias=bias,
        quotas=replace(problem.quotas, cells=problem.quotas.cells[source]),
        rows=replace(problem.rows, sites=forecast.sites, stretch=problem.rows.stretch[source]),
        spacing=problem.spacing.among(forecast),
        held=tuple((group, int(kept.searchsorted(site))) for group, site in problem.held),
        least_gaze=None if problem.least_gaze is None else problem.least_gaze[source],
    )
    return State(finer, [(group, int(kept.searchsorted(site))) for group, site in state.picks])


def _new_sites(
    state: State, task: Task, nudge: bool, rng: np.random.Generator
) -> tuple[Sites, Ints]:
    """The sites that the problem lacks, and for each the nearest that it has."""
    rows, goals = state.problem.rows, state.problem.goals
    even = [
        place
        for row in state.rhythm.members
        if row and row[0] in state.owner and state.problem.search.regularity_weight
        for place in zip(row, rows.even(row).tolist(), strict=True)
    ]
    aiming = [(site, along) for site, along in even if goals[state.owner[site]].aim == "target"]
    nudged = [aiming[rank] for rank in rng.permutation(len(aiming))[: MOST_NUDGED * nudge]]
    places = even + [(site, along + shift) for site, along in nudged for shift in NUDGES_M]
    nearest, along = np.reshape([(rows.nearest(*place), place[1]) for place in places], (-1, 2)).T
    like = nearest.astype(int)
    lacking = np.abs(rows.sites.along[like] - along) > ON_SITE_M
    lacking |= ~state.problem.forecast.is_exact[like] & ~np.isin(like, list(state.owner))
    like, along = like[lacking], along[lacking]
    sites, fits = task.mounts.moved(rows.sites.take(like), along, rows.sites.size[like])
    return sites.take(fits), like[fits]


def _worth_keeping(state: State, like: Ints, rng: np.random.Generator) -> Ints:
    """In order: the sites near a panel or its even place, and a sample of the others.

    Of mere estimates it keeps the near ones if they are few, or else the panels' own.
    """
    place = state.problem.rows.place
    hung = [*state.owner, *(site for _, site in state.problem.held)]
    marks = np.concatenate([[-np.inf], np.sort(place[[*hung, *like]]), [np.inf]])
    after = marks.searchsorted(place)
    nearby = np.minimum(place - marks[after - 1], marks[after] - place) < NEARBY_M
    exact = state.problem.forecast.is_exact
    if (nearby & ~exact).sum() > MOST_ESTIMATES:
        nearby &= exact
    kept = nearby | (exact & (rng.random(len(place)) * exact.sum() < OTHER_SITES))
    kept[hung] = True
    return np.flatnonzero(kept)


def _bias(problem: Problem, task: Task, sites: Sites, like: Ints) -> Floats:
    """A new site is open to the groups of its neighbour, as far as their zones and room reach."""
    bias = np.where(np.isfinite(problem.bias[:, like]), sites.awkwardness, np.inf)
    was_roomy = task.constraints.roomy(problem.forecast.sites.take(like), np.ones(len(like), bool))
    bias[:, was_roomy & ~task.constraints.roomy(sites, was_roomy)] = np.inf
    for group in problem.goals:
        bias[group, ~task.constraints.permits(group, sites)] = np.inf
    return bias
