import itertools
import math
import os
import subprocess
import sys
from collections import Counter
from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import numpy as np
import pytest
from placement_levels import ENTRANCE, as_hung, gaps_on_walls, place, rooms

from gaze_core import BadInput, Brief, Group, HungPanel, Pipeline, finish
from gaze_core.brief.brief import Box, Rules, Search
from gaze_core.brief.level import WallSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Rectangle
from gaze_core.report.plans.plan import Plans

SMALL = ((0.8, 0.6),)
FEW = VisitorSettings(simulated=30)


@pytest.fixture(scope="module")
def six_rooms():
    pipeline, level = Pipeline(), rooms(3, 2).level(places=(ENTRANCE,))
    return lambda *groups, **more: place(pipeline, level, *groups, **more)


@pytest.fixture(scope="module")
def most_of_twelve(six_rooms):
    return six_rooms(Group(count=12))


def test_25_panels_use_at_least_18_of_25_like_rooms():
    outcome = place(Pipeline(), rooms(5, 5).level(places=(ENTRANCE,)), Group(count=25, sizes=SMALL))
    assert len({(panel.center[0] // 6, panel.center[1] // 6) for panel in outcome.panels}) >= 18


def test_a_default_hang_mixes_sizes_and_spaces_each_wall_evenly(six_rooms):
    panels = six_rooms(Group()).panels
    sizes = Counter((panel.width, panel.height) for panel in panels)
    assert len(sizes) == 3 and min(sizes.values()) >= len(panels) / 6
    assert len({panel.room for panel in panels}) == 6
    for gaps in gaps_on_walls(panels):
        assert np.ptp(gaps) < 0.01


def test_three_targets_are_each_met_within_a_thousandth(six_rooms):
    most = six_rooms(Group(count=30)).groups[0].value
    groups = [
        Group(name, count=10, target=most * part)
        for name, part in (("a", 0.34), ("b", 0.25), ("c", 0.29))
    ]
    outcome = six_rooms(*groups)
    for group in groups:
        gaze = [panel.gaze_s for panel in outcome.panels if panel.group == group.name]
        assert len(gaze) == 10 and sum(gaze) == pytest.approx(group.target, rel=0.001)
    assert outcome.met


def test_a_preferred_count_decides_between_few_good_walls_and_many(six_rooms, most_of_twelve):
    target = 0.7 * most_of_twelve.groups[0].value
    for prior in (9, 12):
        result = six_rooms(Group(target=target, prior_count=prior)).groups[0]
        assert (result.count, result.value) == (prior, pytest.approx(target, rel=0.002))


def test_a_guarantee_holds_at_the_low_end_with_the_fewest_panels(six_rooms):
    group = Group(goal="guarantee", target=30.0)
    result = six_rooms(group).groups[0]
    assert result.met and 30 <= result.sure < result.value
    assert not six_rooms(replace(group, count=result.count - 1)).met


def test_goals_in_impressions_and_reach(six_rooms):
    outcome = six_rooms(
        Group("views", metric="impressions", target=4.0, count=4, sizes=SMALL),
        Group("people", metric="reach", goal="guarantee", target=0.8, sizes=SMALL),
    )
    views, people = outcome.groups
    assert sum(
        panel.impressions for panel in outcome.panels if panel.group == "views"
    ) == pytest.approx(4, abs=0.04)
    assert views.met and people.met and people.sure >= 0.8 and people.count <= 3


def test_an_impossible_goal_gives_the_best_result_and_a_range_that_can_be_met(
    six_rooms, most_of_twelve
):
    result = six_rooms(Group(count=12, target=1e4)).groups[0]
    low, high = result.achievable
    assert not result.met and "achievable" in result.shortfall
    assert result.count == 12 and result.value >= max(most_of_twelve.groups[0].value, 0.98 * high)
    assert (
        six_rooms(Group(count=12, target=0.98 * high)).met
        and six_rooms(Group(count=12, target=1.1 * low)).met
    )


def test_a_tiny_target_still_hangs_one_panel_that_is_seen(six_rooms):
    outcome = six_rooms(Group(target=0.01))
    assert not outcome.met and [panel.gaze_s > 1 for panel in outcome.panels] == [True]


def test_a_target_that_is_far_too_low_for_the_count_does_not_bunch_the_panels(
    six_rooms, most_of_twelve
):
    outcome = six_rooms(Group(count=12, target=0.3 * most_of_twelve.groups[0].value))
    pairs = (
        pair for pair in itertools.combinations(outcome.panels, 2) if pair[0].room == pair[1].room
    )
    assert not outcome.met and len({panel.room for panel in outcome.panels}) >= 5
    assert min(math.dist(first.center, second.center) for first, second in pairs) > 2


@pytest.mark.parametrize("count", [16, 60])
def test_the_minimum_gaze_holds_after_crowding(six_rooms, most_of_twelve, count):
    least = 0.9 * min(panel.gaze_s for panel in most_of_twelve.panels)
    outcome = six_rooms(Group(count=count), rules=Rules(min_gaze=least))
    assert len(outcome.panels) >= 16 and min(panel.gaze_s for panel in outcome.panels) >= least
    assert outcome.met if count == 16 else "min_gaze" in outcome.groups[0].shortfall


def test_a_large_hang_meets_its_target():
    pipeline, level = Pipeline(), rooms(5, 4).level(places=(ENTRANCE,))
    target = 0.85 * place(pipeline, level, Group(count=110, sizes=SMALL)).groups[0].value
    result = place(pipeline, level, Group(count=110, sizes=SMALL, target=target)).groups[0]
    assert (result.count, result.value) == (110, pytest.approx(target, rel=0.001))


def test_a_caller_can_replace_the_goal_cost(six_rooms):
    result = six_rooms(
        Group(), goal_costs={"Panels": lambda total, count: max(0, abs(total - 40) - 2) / 4}
    ).groups[0]
    assert 38 <= result.value <= 42


def test_a_count_is_met_whenever_it_physically_fits():
    pipeline, level = Pipeline(), rooms(1, 1).level()
    # Each wall is 5.8 m long, less 0.1 m at each end: six panels of 0.8 m fit, and seven do not.
    full = place(pipeline, level, Group(count=24, sizes=SMALL))
    assert full.met and len(full.panels) == 24
    assert min(gaps.min() for gaps in gaps_on_walls(full.panels)) > 0.05
    over = place(pipeline, level, Group(count=25, sizes=SMALL))
    assert not over.met and over.groups[0].shortfall.startswith("Only 24 of the 25")
    spaced = place(pipeline, level, Group(count=24, sizes=SMALL), rules=Rules(min_gap=0.9))
    assert "min_gap" in spaced.groups[0].shortfall
    assert (
        not spaced.met
        and min(gaps[1:-1].min() for gaps in gaps_on_walls(spaced.panels)) >= 0.9 - 1e-3
    )


def test_default_sizes_shrink_no_further_than_a_count_needs(six_rooms):
    outcome = six_rooms(Group(count=65))
    assert outcome.met and min(panel.width * panel.height for panel in outcome.panels) > 0.25


def test_a_few_more_panels_never_make_gaze_drop_at_once():
    pipeline, level, before = Pipeline(), rooms(2, 1).level(), 0.0
    for count in (12, 16, 20, 24, 30, 38, 46, 52):
        outcome = place(pipeline, level, Group(count=count))
        assert outcome.met and outcome.groups[0].value > 0.9 * before
        before = outcome.groups[0].value


def test_without_a_count_the_jumps_choose_it():
    pipeline, level = Pipeline(), rooms(3, 2).level(places=(ENTRANCE,))
    usual, keen = (
        place(pipeline, level, Group(), search=Search(goal_weight=weight)) for weight in (1, 6)
    )
    assert len(keen.panels) >= len(usual.panels) + 3


def test_the_weight_of_regularity_is_what_evens_the_rows(six_rooms):
    def worst_row(weight):
        outcome = six_rooms(Group(count=30), search=Search(regularity_weight=weight))
        return max(np.ptp(gaps) for gaps in gaps_on_walls(outcome.panels))

    assert worst_row(0.1) < 0.01 and worst_row(0.0) > 0.5


def test_a_later_run_does_not_change_an_earlier_result():
    pipeline, level = Pipeline(), rooms(2, 1).level()
    first = place(pipeline, level, Group(count=4))
    (before,) = Plans(first)
    place(pipeline, rooms(1, 1).level(), Group(count=2, sizes=SMALL))
    (after,) = Plans(first)
    assert after.png == before.png
    with pytest.raises(FrozenInstanceError):
        first.warnings = ()


def test_candidates_that_take_no_panel_are_named_with_the_cause():
    drawn = (
        Rectangle("Good", (1.5, 0.13, 1.6), (0, 1, 0), 1.1, 0.9),
        Rectangle("Spare", (4.5, 0.13, 1.6), (0, 1, 0), 1.1, 0.9),
        Rectangle("Tiny", (3, 5.87, 1.6), (0, -1, 0), 0.4, 0.3),
        Rectangle("Barred", (0.13, 3, 1.6), (1, 0, 0), 1.1, 0.9),
        Rectangle("Outside", (6.13, 3, 1.6), (1, 0, 0), 1.1, 0.9),
    )
    rules = Rules(boxes=(Box(keep_out=True, low=(0, 2, 0), high=(1, 4, 3)),))
    level, walls = rooms(1, 1).level(candidates=drawn), WallSettings(only_candidates=True)
    warnings = place(
        Pipeline(), level, Group(count=1, sizes=SMALL), rules=rules, walls=walls
    ).warnings
    causes = {"Tiny": "too small", "Barred": "keep-out", "Outside": "too little seen"}
    for name, cause in causes.items():
        assert [cause in warning for warning in warnings if name in warning] == [True]
    assert not any("Good" in warning or "Spare" in warning for warning in warnings)


def test_a_pin_that_floats_off_its_wall_is_named(six_rooms):
    pins = [
        HungPanel(name, (x, y, 1.5), (0, facing, 0), 0.8, 0.6, state="pinned", mount="wall")
        for name, x, y, facing in (("Sound", 2, 0.13, -1), ("Adrift", 9, 0.6, 1))
    ]
    warnings = six_rooms(Group(count=4), hung=pins).warnings
    assert [("Adrift" in each, "floats" in each) for each in warnings] == [(True, True)]


def test_default_sizes_shrink_for_a_small_room():
    panels = place(Pipeline(), rooms(1, 1, side=2.6).level(), Group(count=8)).panels
    assert len(panels) == 8 and max(panel.width for panel in panels) <= 0.8


def test_zones_keep_outs_and_competitors(six_rooms):
    boxes = (
        Box("West", low=(0, 0, 0), high=(12, 12, 3)),
        Box("Shrine", keep_out=True, low=(0, 7, 1.7), high=(5, 13, 3)),
    )
    groups = Group("a", count=4, zones=("we*",), competitors=("b",)), Group("b", count=4)
    outcome = six_rooms(*groups, rules=Rules(boxes=boxes, competitor_distance=7))
    a, b = ([panel for panel in outcome.panels if panel.group == name] for name in "ab")
    assert outcome.met and all(panel.center[0] < 12 for panel in a)
    for panel in outcome.panels:
        reach = np.abs(panel.normal[1::-1]) * panel.width / 2
        assert panel.center[0] - reach[0] > 5 or panel.center[1] + reach[1] < 7
    for one, other in itertools.product(a, b):
        assert one.room != other.room or np.linalg.norm(np.subtract(one.center, other.center)) > 7


@pytest.mark.parametrize(
    ("groups", "rules", "words"),
    [
        ([Group(goal="guarantee")], Rules(), "no target"),
        ([Group(metric="reach", target=80)], Rules(), "0.8 for 80%"),
        ([Group("Cola"), Group("Cola")], Rules(), "Two groups"),
        ([Group("Cola"), Group("Tea", competitors=("Kola",))], Rules(), "write 'Cola'"),
        ([Group(zones=("Hal",))], Rules(boxes=(Box("Hall"),)), "write 'Hall'"),
        (
            [Group(zones=("Zone",))],
            Rules(boxes=(Box(high=(6, 6, 3)), Box(keep_out=True, high=(7, 7, 3)))),
            "keep-outs",
        ),
        ([Group()], Rules(min_gaze=500), "lower min_gaze"),
        ([Group(formats=("48-sheet",))], Rules(), "no free wall for a 6.096 x 3.048 m"),
        ([Group(fixed=("Entranse",))], Rules(), "write 'Entrance'"),
        ([Group(works="works.csv", count=3)], Rules(), "contradicts count"),
    ],
)
def test_contradictory_rules_are_named(six_rooms, groups, rules, words):
    with pytest.raises(BadInput, match=words):
        six_rooms(*groups, rules=rules)


def test_pinned_forbidden_and_fixed_panels(six_rooms, most_of_twelve):
    pinned = HungPanel("Mine", (8.2, 0.13, 1.9), (0, 1, 0), 0.5, 0.5, state="pinned")
    forbidden = [replace(panel, state="forbidden") for panel in as_hung(most_of_twelve)[:4]]
    group = Group(
        count=12, target=0.8 * most_of_twelve.groups[0].value, fixed=("Entrance", "17.9, 10.5, 1.5")
    )
    outcome = six_rooms(group, hung=[pinned, *forbidden])
    (mine,) = (panel for panel in outcome.panels if panel.pinned)
    assert (mine.id, mine.center, mine.width) == ("Mine", pinned.center, 0.5)
    assert len(outcome.panels) == 12 and outcome.groups[0].value == pytest.approx(
        group.target, rel=0.001
    )
    centres = np.array([panel.center for panel in outcome.panels])
    assert np.linalg.norm(centres - (17.9, 10.5, 1.5), axis=1).min() < 0.15
    assert np.linalg.norm(centres[:, :2] - ENTRANCE.low[:2], axis=1).min() < 2.5
    for panel, banned in itertools.product(outcome.panels, forbidden):
        assert (
            np.dot(panel.normal, banned.normal) < 0.9
            or np.linalg.norm(np.subtract(panel.center, banned.center)) > 0.9
        )


def test_designers_candidates_are_used_whole_or_hold_the_size_asked_for():
    drawn = tuple(Rectangle(f"C{x}", (x, 0.13, 1.6), (0, -1, 0), 1.1, 0.9) for x in (1.0, 3.0, 5.0))
    pipeline, level, walls = (
        Pipeline(),
        rooms(1, 1).level(candidates=drawn),
        WallSettings(only_candidates=True),
    )
    for sizes, width in (((), 1.1), (SMALL, 0.8)):
        panels = place(
            pipeline, level, Group(count=2, sizes=sizes, fixed=("C3.0",)), walls=walls
        ).panels
        assert {(panel.width, panel.normal[1]) for panel in panels} == {(width, 1)}
        assert {panel.center[0] for panel in panels} in ({1, 3}, {3, 5})


def test_score_gives_the_placements_own_numbers():
    pipeline, level, brief = (
        Pipeline(),
        rooms(2, 1).level(),
        Brief(visitors=FEW, groups=(Group(target=50.0),)),
    )
    placed = finish(pipeline.place(level, brief))
    scored = finish(Pipeline().score(level, brief, as_hung(placed)))
    for name in ("gaze_s", "impressions", "reach", "gaze_low_s"):
        assert [getattr(p, name) for p in scored.panels] == pytest.approx(
            [getattr(p, name) for p in placed.panels]
        )
    assert scored.met and scored.groups[0].value == pytest.approx(placed.groups[0].value)


@pytest.mark.parametrize(
    ("goal", "count", "share"), [("most", 12, None), ("target", 12, 0.9), ("guarantee", None, 0.4)]
)
def test_placing_again_moves_only_what_it_must(most_of_twelve, goal, count, share):
    group = Group(goal=goal, count=count, target=share and share * most_of_twelve.groups[0].value)
    pipeline, blockout = Pipeline(), rooms(3, 2)
    first = place(pipeline, blockout.level(places=(ENTRANCE,)), group)
    again = place(pipeline, blockout.level(places=(ENTRANCE,)), group, hung=as_hung(first))
    assert [(p.id, p.slot, p.center) for p in again.panels] == [
        (p.id, p.slot, p.center) for p in first.panels
    ]
    # A pillar before one panel, which does not reach through the wall to another.
    x, y, _ = np.add(first.panels[2].center, np.multiply(first.panels[2].normal, 0.2))
    blockout.box((x - 0.25, y - 0.25, 0), (x + 0.25, y + 0.25, 3.2))
    edited = place(pipeline, blockout.level(places=(ENTRANCE,)), group, hung=as_hung(first))
    moved = {(p.id, p.center) for p in first.panels} - {(p.id, p.center) for p in edited.panels}
    assert edited.met and (first.panels[2].id, first.panels[2].center) in moved
    assert len(moved) <= (1 if group.aim == "most" else 2)


def test_another_seed_or_goal_solves_freely(six_rooms, most_of_twelve):
    group = Group(count=12, sizes=SMALL)
    assert six_rooms(group, hung=as_hung(most_of_twelve)).panels == six_rooms(group).panels


def test_ids_are_short_unique_and_no_roles(six_rooms):
    ids = [
        p.id
        for p in six_rooms(Group("Exit " + "\u00e9" * 90, count=5), search=Search(steps=0)).panels
    ]
    assert len(set(ids)) == 5 and all(
        name.startswith("Panel_") and len(name.encode()) < 60 for name in ids
    )


def test_the_same_seed_gives_the_same_outcome_in_another_process():
    script = (
        "from placement_levels import *; from gaze_core import *\n"
        "groups = Group('a', target=20.0, competitors=('b',)), Group('b', count=2)\n"
        "print(place(Pipeline(), rooms(2, 1).level(), *groups))"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, env=environment
    )
    groups = Group("a", target=20.0, competitors=("b",)), Group("b", count=2)
    assert printed.decode().strip() == str(place(Pipeline(), rooms(2, 1).level(), *groups))
