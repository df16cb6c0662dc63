"""What a goal asks for, what it says when it is missed, and the parts of its cost."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import room, sites, survey
from placement_levels import ENTRANCE, as_hung, place, rooms
from placement_problems import goal

from gaze_core import BadInput, Brief, Group, HungPanel, Pipeline, finish
from gaze_core.brief.brief import Box, Rules, Search
from gaze_core.brief.level import WallSettings
from gaze_core.brief.venues import VENUES
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Rectangle
from gaze_core.placement.existing import as_numbered, regrouped
from gaze_core.placement.goals.measures import MEASURES
from gaze_core.placement.planning import capacity, shaped, suitable_count
from gaze_core.placement.search.spread import quotas_for
from gaze_core.placement.stretches import Stretches

SMALL, QUICK = ((0.8, 0.6),), Search(steps=40)
FEW = VisitorSettings(simulated=30)


@pytest.fixture(scope="module")
def gallery():
    return Pipeline(), rooms(2, 1).level(places=(ENTRANCE,))


def pin(name, x, group="", **more):
    return HungPanel(name, (x, 0.13, 1.5), (0, 1, 0), 0.8, 0.6, group, **{"state": "pinned"} | more)


def test_a_target_is_missed_on_both_sides_and_a_guarantee_on_one():
    target, guarantee = (goal(aim, "gaze", 100.0, 10) for aim in ("target", "guarantee"))
    totals = (80, 99.95, 100.15, 120)
    assert [target.miss(each, 10) for each in totals] == pytest.approx([0.2, 0, 0.0015, 0.2])
    assert [target.miss(each, 9) for each in totals] == pytest.approx([0.2, 0, 0, 0.2])
    assert [guarantee.miss(each, 10) for each in totals] == pytest.approx([0.2, 0.0005, 0, 0])
    assert target.miss(98, 10, slack=0.3) == 0 < guarantee.miss(98, 10, slack=0.3)
    assert (
        replace(target, grain=3.0).miss(101.4, 10) == 0 < replace(target, grain=3.0).miss(102, 10)
    )
    near, far = (target.miss_cost(total, 10, 0) for total in (99, 90))
    assert far > near > guarantee.wish(0, 10**6) > guarantee.wish(0, 11) > guarantee.wish(0, 10)
    assert replace(target, insisted=False).miss_cost(90, 10, 0) == 0
    assert [target.is_far_too_low(total) for total in (50, 125, 135)] == [False, False, True]


def test_the_panels_expected_for_a_total_give_that_total():
    gaze, impressions, reach = (MEASURES[name] for name in ("gaze", "impressions", "reach"))
    assert impressions.panels_for(6, 1.5, 10) == 4
    assert reach.panels_for(1 - 0.7**3, 0.3, 10) == pytest.approx(3)
    count = gaze.panels_for(30, 5, 10)
    assert count * 5 / (1 + 0.35 * count / 10) == pytest.approx(30)
    assert count < gaze.panels_for(1000, 5, 10) < 1000


def test_walls_are_counted_by_their_length_and_the_floor():
    found = sites(room(20, 12), SMALL)  # walls of 19.6 and 11.6 m within their margins
    network, museum = survey(room(20, 12)).network, VENUES["museum"].furnishing
    lengths = sorted(Stretches.covering(found).lengths)
    assert lengths == pytest.approx([11.6, 11.6, 19.6, 19.6], abs=0.06)
    assert capacity(found) == 2 * (13 + 23)
    assert suitable_count(found, network, museum) == round(62.4 / 3.8)
    assert suitable_count(found, network, replace(museum, floor_m2=45)) == 5
    assert suitable_count(found.take(slice(0)), network, museum) == 0
    parted = found.take(np.abs(found.center[:, 0] - 10) > 2)
    assert len(Stretches.covering(parted).lengths) == 6
    assert shaped(4, [(1, 0.5), (1, 1.5)]) == (2, 0.5)


def test_each_layer_shares_out_the_whole_count_and_favours_small_rooms():
    blockout = room(20, 6)
    blockout.wall((4, 0), (4, 6), doorway=(2.4, 3.6))
    found, network = sites(blockout, (*SMALL, (1.4, 1))), survey(blockout).network
    allowed = np.array([found.along < np.inf, found.center[:, 0] > 4, found.along > np.inf])
    goals = {0: goal("most", "gaze", 1, 12), 1: goal("target", "gaze", 1, 4)}
    quotas = quotas_for(found, allowed, goals, network, Search(), np.random.default_rng(0))
    for layer in quotas.cells.T:
        assert quotas.due[:, np.unique(layer)].sum(axis=1) == pytest.approx([12, 4, 0, 16])
        assert (quotas.weight[:2, layer] > 0).all()
    small = found.center[:, 0] < 4
    due = quotas.due[:2, quotas.cells[small.argmax(), 1]]
    assert small.mean() < due[0] / 12 < 0.4 and due[1] == 0
    assert quotas.due[0, np.unique(quotas.cells[:, -1])] == pytest.approx([6, 6])
    patches = [len(np.unique(layer)) for layer in quotas.cells.T[2:-2]]
    assert 2 < min(patches) < 8 and 16 < max(patches) <= 32  # from several panels to half of one


@pytest.mark.parametrize(
    ("group", "remedy"),
    [
        (Group(target=999.0, count=2), "lower the target, or allow more or larger panels."),
        (Group(target=1.0, count=2), "raise the target, or ask for fewer or smaller panels."),
        (Group(target=1.0), "raise the target, or ask for smaller panels."),
        (Group(target=99.0, count=2, goal="guarantee"), "lower the target, or allow more or"),
    ],
)
def test_a_missed_goal_says_what_to_change(gallery, group, remedy):
    result = place(*gallery, replace(group, sizes=SMALL), search=QUICK)
    (figures,) = result.groups
    got = figures.sure if group.goal == "guarantee" else figures.value
    least, most = figures.achievable
    assert remedy in figures.shortfall and f"{got:.4g}" in figures.shortfall
    assert 0 < least <= got <= most and not result.warnings
    assert most < 1.6 * got if group.count else most > 6 * got


def test_the_achievable_range_counts_the_pins(gallery):
    pipeline, level = gallery
    brief = Brief(visitors=FEW, groups=(Group(count=2, sizes=SMALL),))
    pins = pin("A", 2), pin("B", 9)
    scored = finish(pipeline.score(level, brief, pins)).groups[0]
    assert finish(pipeline.achievable(level, brief, pins))["Panels"] == pytest.approx(
        (scored.value, scored.value)
    )
    assert scored.goal == "score" and scored.low < scored.value < scored.high


def test_pins_that_break_the_rules_stay_and_are_named(gallery):
    pins = pin("Left", 2), pin("Right", 2.5), pin("Barred", 9), pin("Fine", 11)
    rules = Rules(boxes=(Box(keep_out=True, low=(8, 0, 0), high=(9, 1, 3)),))
    result = place(*gallery, Group(count=5, sizes=SMALL), hung=pins, rules=rules, search=QUICK)
    close, barred = result.warnings
    assert "Left and Right are closer" in close and "Barred lies outside" in barred
    assert {p.id for p in result.panels if p.pinned} == {each.name for each in pins}
    with pytest.raises(BadInput, match="4 pinned"):
        place(*gallery, Group(count=3), hung=pins)


def test_a_pin_of_a_group_that_is_gone_takes_room_and_keeps_its_name(gallery):
    groups = Group("a", count=1, sizes=SMALL), Group("b", count=1, sizes=SMALL)
    result = place(*gallery, *groups, hung=[pin("Old", 2, "gone", group_number=-1)], search=QUICK)
    assert [(each.name, each.count) for each in result.groups] == [("a", 1), ("b", 1), ("gone", 1)]
    assert [p.id.split("_")[:2] for p in result.panels] == [["Panel", "a"], ["Panel", "b"], ["Old"]]


def test_a_free_count_stays_as_it_was_and_a_deleted_panel_comes_back(gallery):
    first = place(*gallery, Group(sizes=SMALL), search=QUICK)
    hung = as_hung(first)
    hung[0] = replace(hung[0], state="forbidden")
    hung[1] = replace(hung[1], state="pinned", brief_key="")
    again = place(*gallery, Group(sizes=SMALL), hung=hung, search=QUICK)
    assert len(again.panels) == len(first.panels) > 4
    assert {p.id for p in first.panels} - {p.id for p in again.panels} == {hung[0].name}


@pytest.mark.parametrize(
    ("before", "names", "after"),
    [
        ({"a": 0, "b": 1}, "xy", "xy"),
        ({"a": 1, "b": 0}, "xy", "yx"),
        ({"a": 0, "b": 1}, "bx", "xb"),
        ({"a": 0, "b": 2}, "xyz", "xz"),
        ({"a": -1, "b": 0}, "bx", "ab"),
        ({"a": 0}, ["Panels"], "a"),
    ],
)
def test_a_renamed_group_keeps_its_panels(before, names, after):
    hung = [pin("", 2, group, group_number=number) for group, number in before.items()]
    assert [panel.group for panel in regrouped(hung, list(map(Group, names)))] == list(after)


def test_copies_and_new_panels_are_numbered_last():
    hung = [pin(name, 2, number=n) for name, n in zip("nbcad", (0, 2, 2, 1, 5), strict=True)]
    assert [panel.name for panel in as_numbered(hung)] == list("abdnc")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"groups": (Group("a", count=3000), Group("b", count=2001))}, "add up to more"),
        ({"search": Search(start_temperature=1.0, end_temperature=2.0)}, "must cool"),
        ({"walls": WallSettings(only_candidates=True)}, "has no candidate"),
        ({"groups": (Group(count=2, prior_count=3),)}, "keep one"),
        ({"groups": (Group(count=1, fixed=("a", "b")),)}, "2 fixed locations"),
        ({"groups": (Group(each_once=True),)}, "no images"),
        ({"groups": (Group(works="w.csv", target=3.0),)}, "contradicts target"),
        ({"groups": (Group(works="w.csv", sizes=SMALL),)}, "contradicts sizes"),
        ({"groups": (Group(competitors=("Panels",)),)}, "lists itself"),
        ({"groups": (Group(sizes=SMALL, fixed=("3, 40, 1.5",)),)}, "no room for a panel at"),
        ({"rules": Rules(boxes=(Box(keep_out=True, high=(13, 7, 3)),))}, "cover every wall"),
    ],
)
def test_a_brief_that_cannot_be_followed_is_refused(gallery, settings, words):
    with pytest.raises(BadInput, match=words):
        finish(gallery[0].place(gallery[1], Brief(visitors=FEW, **settings)))


def test_a_refusal_names_the_group_only_among_several_and_its_smallest_size(gallery):
    huge = Group("Huge", sizes=((9.0, 1.0), (7.0, 1.0), (6.5, 2.0)))
    for groups, words in (
        ((huge,), "7 x 1 m panel:"),
        ((Group(), huge), "1 m panel of group 'Huge'"),
    ):
        with pytest.raises(BadInput, match=words):
            place(*gallery, *groups)


def test_a_free_count_for_a_target_is_what_usual_walls_need(gallery):
    usual = place(*gallery, Group(count=6, sizes=SMALL), search=QUICK).groups[0]
    for metric, total in ("gaze", usual.gaze_s), ("impressions", usual.impressions):
        group = Group(metric=metric, target=0.95 * total, sizes=SMALL)
        assert place(*gallery, group, search=Search(steps=0)).groups[0].count in (5, 6, 7)


def test_a_guarantee_just_holds_from_the_total_that_the_search_aims_for(gallery):
    group = Group(goal="guarantee", target=9.0, count=2, sizes=SMALL)
    low = place(*gallery, replace(group, goal="most"), search=Search(goal_weight=50)).groups[0].sure
    assert place(*gallery, replace(group, target=0.99 * low)).met
    assert not place(*gallery, replace(group, target=1.03 * low), search=QUICK).met


def test_panels_are_numbered_along_the_route_group_by_group(gallery):
    groups = (Group(name, count=4, sizes=SMALL) for name in "ab")
    result = place(*gallery, *groups, search=QUICK)
    found = [(panel.group, panel.center[0] > 6) for panel in result.panels]
    assert found == sorted(found) and len(set(found)) == 4


def test_a_panel_whose_wall_has_moved_is_hung_anew(gallery):
    group = Group(count=4, sizes=SMALL)
    hung = as_hung(place(*gallery, group, search=QUICK))
    adrift = tuple(np.add(hung[0].center, 0.05 * np.array(hung[0].normal)))
    hung = [
        replace(hung[0], center=adrift, name="Adrift"),
        replace(hung[1], name="Sound"),
        *hung[2:],
    ]
    ids = {panel.id for panel in place(*gallery, group, hung=hung, search=QUICK).panels}
    assert len(ids) == 4 and "Sound" in ids and "Adrift" not in ids


def test_a_fixed_rectangle_takes_the_largest_size_that_it_holds():
    drawn = tuple(Rectangle(f"C{x}", (x, 0.13, 1.6), (0, 1, 0), 1.1, 0.9) for x in (1, 3, 5))
    level, sizes = rooms(1, 1).level(candidates=drawn), ((0.5, 0.5), (1.0, 0.8), (2.0, 1.0))
    for given, width in (sizes, 1.0), (sizes[2:], 1.1):
        (panel,) = place(Pipeline(), level, Group(count=1, sizes=given, fixed=("C3",))).panels
        assert (panel.center[0], panel.width) == (3, width)


def test_a_new_pin_takes_the_place_of_one_panel_of_a_full_count(gallery):
    group = Group(count=3, sizes=SMALL)
    hung = as_hung(place(*gallery, group, search=QUICK))
    mine = HungPanel("Mine", (5.87, 0.8, 1.5), (-1, 0, 0), 0.3, 0.3, state="pinned")
    ids = {p.id for p in place(*gallery, group, hung=[*hung, mine], search=QUICK).panels}
    assert len(ids) == 3 and ids - {panel.name for panel in hung} == {"Mine"}
