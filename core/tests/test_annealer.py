import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from placement_problems import every_hang, full_cost, is_allowed, random_problem

from gaze_core import finish
from gaze_core.brief.brief import Search
from gaze_core.placement.search.annealer import Annealer
from gaze_core.placement.search.goals import Goal
from gaze_core.placement.search.hang import Hang
from gaze_core.placement.search.moves import Moves

MIXED_GOALS = (
    Goal("target", "gaze", 9.0, 4, exact=False, prior=3),
    Goal("guarantee", "reach", 0.7, 3, exact=False),
    Goal("most", "impressions", 8.0, 3),
    Goal("most", "gaze", 20.0, 2),
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sampled_from([1, 2, 4]), st.sampled_from([6.0, 1e9]))
def test_incremental_and_foreseen_costs_equal_a_full_recomputation(seed, groups, budget_s):
    problem = random_problem(seed, 30, MIXED_GOALS[:groups], fixed=((0, 0),), competing=groups > 1, budget_s=budget_s)
    problem = replace(problem, least_gaze=1.5 * (seed % 2))
    hang, rng = Hang(problem), np.random.default_rng(seed)
    for group, slot in rng.integers(0, (groups, 30), (30, 2)).tolist():
        foreseen = hang.costs_with(group, np.arange(30))[slot]
        assert np.isfinite(foreseen) == is_allowed(problem, [*hang.picks, (group, slot)])
        if np.isfinite(foreseen):
            hang.add(group, slot)
            assert hang.priced_cost == pytest.approx(foreseen)
        elif hang.picks:
            hang.remove(*hang.picks[slot % len(hang.picks)])
        assert hang.cost == pytest.approx(full_cost(problem, hang.picks))


def add_or_remove(moves, temperature, rng):
    (moves.add if rng.random() < 2 / 3 else moves.remove)(temperature)  # as the search's 0.4 to 0.2


OPEN, TWO = Goal("target", "gaze", 6.0, 2, exact=False, prior=2), Goal("most", "gaze", 9.0, 2)
CHAINS = {
    "add and remove": (5, [OPEN], 2, add_or_remove),
    "add and remove, pricing every slot": (5, [OPEN], 9, add_or_remove),
    "modify": (6, [Goal("target", "gaze", 7.0, 3)], 2, lambda moves, temperature, _: moves.modify(temperature)),
    "swap": (4, [TWO, OPEN], 2, lambda moves, temperature, _: moves.swap(temperature)),
    "all moves": (4, [Goal("most", "gaze", 5.0, 1), OPEN], 2, lambda moves, temperature, _: moves.step(temperature)),
}


@pytest.mark.parametrize("kind", CHAINS)
def test_a_chain_visits_each_hang_as_often_as_its_weight_says(kind):
    sites, goals, tries, move = CHAINS[kind]
    problem, temperature, steps = random_problem(5, sites, goals, Search(regularity_weight=5.0)), 0.7, 10_000
    steps *= 1 + 2 * (kind == "all moves")  # which has the most hangs
    hangs = every_hang(problem)
    if kind == "swap":  # which keeps both the sites and the counts
        hangs = [picks for picks in hangs if len(picks) == 4]
    weights = np.array(
        [
            math.exp(-full_cost(problem, picks) / temperature) * math.prod(goals[g].planned / sites for g, _ in picks)
            for picks in hangs
        ]
    )
    hang, rng, visits = Hang(problem), np.random.default_rng(0), Counter()
    hang.restore(hangs[0])
    moves = Moves(hang, rng, tries)
    for _ in range(steps):
        move(moves, temperature, rng)
        visits[frozenset(hang.picks)] += 1
    seen, expected = np.array([visits[frozenset(picks)] for picks in hangs]) / steps, weights / weights.sum()
    assert seen.sum() == pytest.approx(1)
    assert np.abs(expected - 1 / len(hangs)).sum() / 2 > 0.15, "the instance must tell a right chain from a blind one"
    assert np.abs(seen - expected).sum() / 2 < 0.07


ENUMERABLE = {
    "most": (13, [Goal("most", "gaze", 20.0, 4)]),
    "target": (13, [Goal("target", "gaze", 10.0, 4)]),
    "prior": (10, [Goal("target", "gaze", 11.0, 4, exact=False, prior=4)]),
    "guarantee": (10, [Goal("guarantee", "gaze", 10.0, 3, exact=False)]),
    "reach": (13, [Goal("most", "reach", 1.0, 3)]),
    "two groups": (9, [Goal("target", "gaze", 4.0, 2), Goal("target", "gaze", 6.0, 2)]),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ENUMERABLE)
def test_the_search_comes_within_one_percent_of_the_optimum(kind, seed):
    problem = random_problem(seed, *ENUMERABLE[kind])
    annealer = Annealer(problem, np.random.default_rng(seed))
    finish(annealer.build())
    list(annealer.search())
    assert is_allowed(problem, annealer.hang.picks)
    assert full_cost(problem, annealer.hang.picks) <= 1.01 * min(full_cost(problem, p) for p in every_hang(problem))
    assert annealer.costs[-1][2] == pytest.approx(annealer.hang.cost)


def test_the_prior_cost_is_least_at_the_wanted_count():
    goal = Goal("target", "gaze", 1.0, 8, exact=False, prior=8)
    assert [goal.prior_cost(count) for count in (8, 9, 6)] == pytest.approx([0, 0.39347, 0.86466], abs=1e-5)
