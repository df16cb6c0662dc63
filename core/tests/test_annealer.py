import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from placement_problems import every_hang, full_energy, goal, is_allowed, random_problem, total_of

from gaze_core import finish
from gaze_core.brief.brief import Search
from gaze_core.placement.search.annealer import ROUNDS, Annealer, build
from gaze_core.placement.search.moves import Moves
from gaze_core.placement.search.state import State

MIXED_GOALS = (
    goal("target", "gaze", 9.0, 4, exact=False, prior=3),
    goal("guarantee", "reach", 0.7, 3, exact=False),
    goal("most", "impressions", 8.0, 3),
    goal("most", "gaze", 20.0, 2),
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sampled_from([1, 2, 4]), st.sampled_from([9.0, 1e9]))
def test_incremental_and_foreseen_energies_equal_a_full_recomputation(seed, groups, budget_s):
    search = Search(goal_weight=1.5, spread_weight=0.7, regularity_weight=0.2, prior_weight=0.6)
    problem = random_problem(
        seed, 30, MIXED_GOALS[:groups], search, ((0, 0),), groups > 1, budget_s
    )
    problem = replace(problem, least_gaze=np.append(0, np.full(29, 1.2)) if seed % 2 else None)
    state, rng = State(problem), np.random.default_rng(seed)
    for group, site in rng.integers(0, (groups, 30), (30, 2)).tolist():
        foreseen = state.energies_with(group, np.arange(30))[site]
        allowed = is_allowed(problem, [*state.picks, (group, site)])
        assert np.isfinite(foreseen) == state.admits(group, site) == allowed
        if allowed:
            state.add(group, site)
            assert state.energy == pytest.approx(foreseen, abs=1e-4, rel=0)
        elif state.picks:
            state.remove(state.picks[site % len(state.picks)][1])
        assert state.energy == pytest.approx(full_energy(problem, state.picks), abs=1e-4, rel=0)


def jump(moves, site, temperature, rng):
    (moves.add if rng.random() < 0.6 else moves.remove)(temperature)  # as the brief's shares


OPEN, TWO = goal("target", "gaze", 6.0, 2, exact=False, prior=2), goal("most", "gaze", 9.0, 2)
CHAINS = {
    "add and remove": (5, [OPEN], 2, jump),
    "add and remove, pricing every site": (5, [OPEN], 9, jump),
    "modify": (6, [goal("most", "gaze", 7.0, 3)], 2, lambda moves, *move: moves.modify(*move[:2])),
    "swap": (4, [TWO, OPEN], 2, lambda moves, *move: moves.swap(*move[:2])),
    "respace": (9, [TWO], 2, lambda moves, *move: moves.respace(*move[:2], scatter=0.5)),
    "all moves": (
        4,
        [goal("most", "gaze", 5.0, 1), OPEN],
        2,
        lambda moves, *move: moves.step(move[1]),
    ),
}


@pytest.mark.parametrize("kind", CHAINS)
def test_a_chain_visits_each_hang_as_often_as_its_weight_says(kind):
    sites, goals, tries, move = CHAINS[kind]
    search = Search(regularity_weight=0.5, prior_weight=0.3)
    problem, temperature = random_problem(5, sites, goals, search), 1.0
    steps = {"all moves": 24_000, "respace": 12_000}.get(kind, 8000)
    hangs = every_hang(problem)
    if kind == "swap":  # which keeps both the sites and the counts
        hangs = [picks for picks in hangs if len(picks) == 4]
    if kind == "respace":  # which keeps each panel on its wall
        hangs = [
            picks for picks in hangs if not any(problem.rows.stretch[site] for _, site in picks)
        ]
    priors = [math.prod(goals[group].planned / sites for group, _ in picks) for picks in hangs]
    weights = np.exp([-full_energy(problem, picks) / temperature for picks in hangs]) * priors

    state, rng, visits = State(problem, hangs[0]), np.random.default_rng(0), Counter()
    moves = Moves(state, rng, tries)
    for rank in rng.random(steps):
        hung = [*state.owner] or [None]
        move(moves, hung[int(rank * len(hung))], temperature, rng)
        visits[frozenset(state.picks)] += 1
    seen = np.array([visits[frozenset(picks)] for picks in hangs]) / steps
    expected = weights / weights.sum()
    assert seen.sum() == pytest.approx(1)
    assert np.abs(expected - 1 / len(hangs)).sum() / 2 > 0.15, "a blind chain must fail"
    assert np.abs(seen - expected).sum() / 2 < 0.07


def searched(problem, seed):
    state, rng = State(problem), np.random.default_rng(seed)
    finish(build(state, problem.allowed, rng))
    annealer = Annealer(problem, rng)
    for part in ROUNDS:
        finish(annealer.run(state, part))
    return state, annealer


def rank(problem, picks):
    """Goals that are met come first, then the energy."""
    counts = Counter(group for group, _ in picks)
    goals = problem.goals.items()
    missed = sum(bool(each.miss(total_of(problem, picks, n), counts[n])) for n, each in goals)
    return missed, full_energy(problem, picks)


ENUMERABLE = {
    "most": (13, [goal("most", "gaze", 20.0, 4)]),
    "free count": (10, [goal("most", "gaze", 20.0, 4, exact=False)]),
    "target": (13, [goal("target", "gaze", 10.0, 4, grain=0.4)]),
    "prior": (10, [goal("target", "gaze", 11.0, 4, exact=False, prior=4, grain=0.4)]),
    "reach": (11, [goal("guarantee", "reach", 0.75, 4, exact=False)]),
    "two groups": (
        9,
        [goal("target", "gaze", 4.0, 2, grain=0.6), goal("target", "gaze", 6.0, 2, grain=0.6)],
    ),
}


@pytest.mark.parametrize("kind", ENUMERABLE)
def test_annealing_finds_the_optimum_also_where_greedy_search_is_stuck(kind):
    found = Counter()
    for seed in range(5):
        problem = random_problem(seed, *ENUMERABLE[kind])
        missed, least = min(rank(problem, picks) for picks in every_hang(problem))
        for name, search in ("annealed", Search()), ("greedy", Search(steps=0)):
            state, _ = searched(replace(problem, search=search), seed)
            assert is_allowed(problem, state.picks)
            found[name] += rank(problem, state.picks) <= (missed, least + 0.01 * abs(least))
    assert found["annealed"] >= 4
    assert found["greedy"] <= (2 if problem.goals[0].aim == "target" else 5)


@pytest.mark.parametrize("seed", range(3))
def test_guarantees_that_a_panel_fewer_would_miss_by_a_hair_are_met(seed):
    wanted = goal("guarantee", "impressions", 3 + 1e-6, 3, exact=False)
    problem = random_problem(seed, 60, [wanted] * 3)
    views = replace(problem.forecast.viewability, impressions=np.ones(60))
    state, _ = searched(replace(problem, forecast=replace(problem.forecast, viewability=views)), 0)
    assert state.counts == [4, 4, 4]


def test_the_curve_ends_on_the_hang_that_is_returned():
    problem = random_problem(1, *ENUMERABLE["most"])
    state, annealer = searched(problem, 1)
    steps, _, best = zip(*annealer.costs, strict=True)
    assert list(steps) == sorted(steps) and list(best) == sorted(best, reverse=True)
    assert annealer.costs[-1][1:] == pytest.approx([full_energy(problem, state.picks) / 4] * 2)


def test_the_prior_cost_is_least_at_the_wanted_count():
    wanted = goal("target", "gaze", 1.0, 8, exact=False, prior=8)
    costs = [wanted.count_cost(count, 1.0) / 24 for count in (8, 9, 6)]
    assert costs == pytest.approx([0, 0.39347, 0.86466], abs=1e-5)


def test_sites_are_tried_by_their_promise_and_nearby_ones_share_a_cell():
    problem = random_problem(0, 40, [goal("most", "gaze", 20.0, 4)])
    (promise,), rng = problem.promise.values(), np.random.default_rng(0)
    assert promise.mean() == pytest.approx(1) and promise.min() > 0
    assert promise[problem.forecast.alone.argmax()] > 3 * np.median(promise)
    for pool in problem.allowed[0], np.arange(10):
        drawn = np.bincount(problem.sample(0, pool, 50_000, rng), minlength=40)[pool] / 50_000
        assert drawn == pytest.approx(promise[pool] / promise[pool].sum(), abs=0.01)
    for layer, cells in enumerate(problem.quotas.cells.T):
        assert problem.near(0, 7, layer).tolist() == np.flatnonzero(cells == cells[7]).tolist()


def test_a_greedy_start_hangs_the_counts_and_shares_a_target_out():
    goals = goal("target", "impressions", 5.0, 5), goal("guarantee", "reach", 0.5, 9, exact=False)
    problem = random_problem(0, 120, goals)
    finish(build(state := State(problem), problem.allowed, np.random.default_rng(0)))
    own = [site for group, site in state.picks if group == 0]
    assert problem.forecast.viewability.impressions[own] == pytest.approx([1] * 5, abs=0.5)
    assert total_of(problem, state.picks, 0) == pytest.approx(5, abs=0.3)
    assert total_of(problem, state.picks, 1) >= 0.5 and state.counts[1] <= 2


@pytest.mark.parametrize(("temperature", "wanders"), [(1e-6, False), (50.0, True)])
def test_the_briefs_temperatures_and_steps_set_the_schedule(temperature, wanders):
    search = Search(steps=100, start_temperature=temperature, end_temperature=temperature)
    problem = random_problem(0, 60, [goal("most", "gaze", 30.0, 5)], search)
    steps, costs, _ = np.array(searched(problem, 0)[1].costs).T
    assert (steps[0], steps[-1]) == (0, 100)
    assert (np.diff(costs[steps > 56]).max() > 1e-6) == wanders
