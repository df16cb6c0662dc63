"""Impression rules against a stopwatch, and the panels that are placed under them."""

from dataclasses import replace
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest
from buildings import rectangle, room
from scipy.sparse import csr_matrix

from gaze_core import BadInput, Brief, Group, Pipeline, finish
from gaze_core.brief.level import WallSettings
from gaze_core.brief.venues import VENUES
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.impression_rules import ImpressionRules
from gaze_core.level.level import HungPanel
from gaze_core.mounts.rectangles import sites_of
from gaze_core.placement.goals.tallies import ReachTally
from gaze_core.report import document
from gaze_core.report.write import report_of
from gaze_core.result import as_rectangles
from gaze_core.visitors.impressions import Spells, counted
from gaze_core.visitors.trajectories import Trajectories
from gaze_core.visitors.viewability import Viewability

TICK_S, TICKS, VISITORS, LAPS = 0.25, 100, 6, 3
TRANSIT = VisitorSettings("transit", simulated=20, visit_length=1.5)


def stopwatch(looking, rules, phase_s):
    """One visitor's impressions and seconds in view, were the ad's first slot to start then."""
    impressions, in_view_s, last = 0, 0.0, -np.inf
    slots = phase_s + np.arange(-1, 80 / rules.loop_s) * rules.loop_s
    for _, ticks in groupby(np.flatnonzero(looking), lambda n: (~looking[:n]).sum()):
        ticks = list(ticks)
        start, end = ticks[0] * TICK_S, (ticks[-1] + 1) * TICK_S
        if not rules.rotates:
            in_view_s += (end - start) * (end - start >= rules.least_s)
            if (when := max(start + rules.least_s, last + rules.cool_down_s)) <= end:
                impressions, last = impressions + 1, when
            continue
        for slot in slots:
            if (overlap := min(end, slot + rules.slot_s) - max(start, slot)) >= rules.least_s:
                in_view_s += overlap
                if slot > last and slot - last >= rules.cool_down_s - 1e-9:
                    impressions, last = impressions + 1, slot
    return impressions, in_view_s, impressions > 0


@pytest.mark.parametrize(
    "rules",
    [
        ImpressionRules(),
        ImpressionRules("video"),
        ImpressionRules("display", 7.0),
        ImpressionRules("video", 30.0),
        ImpressionRules("display", 0.0, 0.5, 4.0),
        ImpressionRules("video", 25.0, 0.2, 5.0),
        ImpressionRules("video", 30.0, 0.5, 6.0),
    ],
    ids=str,
)
def test_impressions_agree_with_a_stopwatch_at_every_phase_of_the_loop(rules):
    random, count = np.random.default_rng(1), VISITORS * TICKS
    lengths = np.ceil(random.exponential(6, count)).astype(int)
    looking = (np.arange(count) % 2 == 0).repeat(lengths)[:count].reshape(VISITORS, TICKS)
    looking[:, -1] = looking[0] = looking[1, 12:] = False
    nowhere, passes = np.zeros((count, 3)), np.full(count, float(LAPS))
    visits = Trajectories(np.arange(count) // TICKS, nowhere, nowhere, TICK_S * passes, passes)
    steps = csr_matrix(np.stack([looking.ravel(), np.zeros(count, bool), looking.ravel()]))
    impressions, in_view_s, seen_by = counted(Spells.of(steps, visits, 1.0), rules, 3, VISITORS)

    phases = np.arange(0.125, rules.loop_s, 0.25) if rules.rotates else [0]
    laps = np.tile(looking, LAPS)
    timed = np.mean([[stopwatch(each, rules, phase) for each in laps] for phase in phases], axis=0)
    close = 0.01 if rules.rotates and rules.cool_down_s > rules.loop_s else 1e-9
    assert timed[:, 0].mean() > 0.5
    assert impressions == pytest.approx(timed[:, 0].mean() * np.array([1, 0, 1]), rel=close)
    assert in_view_s == pytest.approx(timed[:, 1].mean() * np.array([1, 0, 1]))
    assert seen_by.toarray()[2] == pytest.approx(timed[:, 2], abs=0.002)


@pytest.fixture(scope="module")
def corridor():
    """People walk along the middle, there and back. Small panels on the long walls are side-on."""
    route = np.array([(1.5, 4, 0), (18.5, 4, 0), (1.5, 4.1, 0)])
    return Pipeline(), room(20, 8).level(routes=(route,))


def placed(corridor, *groups, hung=(), **more):
    pipeline, level = corridor
    return finish(pipeline.place(level, Brief(visitors=TRANSIT, groups=groups, **more), hung))


@pytest.mark.parametrize("metric", ["impressions", "reach"])
def test_every_panel_gets_impressions_or_the_shortfall_says_why(corridor, metric):
    result = placed(corridor, Group(metric=metric, count=24, sizes=((1.0, 1.0),)))
    assert 4 <= len(result.panels) < 24
    assert min(panel.impressions for panel in result.panels) > 0
    assert "where they get impressions" in result.groups[0].shortfall


def test_a_size_that_is_viewable_nowhere_is_refused(corridor):
    with pytest.raises(BadInput, match="any impressions: give a larger size"):
        placed(corridor, Group(metric="impressions", sizes=((0.1, 0.1),)))


def test_a_panel_that_another_would_hide_is_not_placed(corridor):
    boards = tuple(
        replace(rectangle((x, 4, 1.6), (-1, 0, 0), size), name=f"Candidate {x}")
        for x, size in ((19.0, (3.0, 2.4)), (19.8, (1.5, 1.5)))
    )
    result = placed(
        (Pipeline(), replace(corridor[1], candidates=boards)),
        Group(metric="impressions", count=2),
        walls=WallSettings(only_candidates=True),
    )
    assert [panel.impressions > 0 for panel in result.panels] == [True]
    assert not result.met


def test_each_group_keeps_its_rules_in_placing_scoring_and_checking(corridor):
    plain = Group("Plain", metric="impressions", count=1, sizes=((2.0, 1.5),), cool_down=0.0)
    video = replace(plain, name="Video", creative="video", share_of_time=0.1, metric="reach")
    result, (pipeline, level) = placed(corridor, plain, video), corridor
    assert result.panels[0].reach == 1 and 0.1 < result.panels[1].reach < 0.9
    assert result.panels[1].impressions < 0.4 * result.panels[0].impressions
    scored = finish(pipeline.score(level, result.brief, as_rectangles(result)))
    stored = document.loads(document.dumps(report_of(result)), "report.json").outcome
    checked = finish(pipeline.rescore(level, Brief(visitors=TRANSIT), stored))
    for again in scored, checked:
        assert [group.rules for group in again.groups] == [
            plain.impression_rules(TRANSIT.usual),
            video.impression_rules(TRANSIT.usual),
        ]
        assert [group.value for group in again.groups] == pytest.approx(
            [group.value for group in result.groups]
        )


def test_a_repeat_within_the_cool_down_is_no_new_impression(corridor):
    pipeline, level = corridor
    board = [HungPanel("Board", (19.87, 4, 1.6), (-1, 0, 0), 2.0, 1.5)]
    each_lap, cooled = (
        finish(pipeline.score(level, Brief(visitors=TRANSIT, groups=(group,)), board)).panels[0]
        for group in (Group(cool_down=0.0), Group(cool_down=60.0))
    )
    assert each_lap.impressions >= 3 and cooled.impressions == pytest.approx(2, abs=0.1)
    assert cooled.in_view_s == each_lap.in_view_s
    usual = {name: Group().impression_rules(venue).cool_down_s for name, venue in VENUES.items()}
    assert (usual["museum"], usual["transit"], usual["road"], usual["arena"]) == (0, 0, 30, 30)


def test_a_panel_that_lands_nearby_takes_over_the_name(corridor):
    group = Group(count=3, sizes=((2.0, 1.5),))
    before = placed(corridor, group)
    shifts = (0, 0, 0.3), (0, 0, -0.3), (0, 0, 9)
    old = [
        replace(panel, name=f"Old {n}", listed_as=f"Sold {n}", center=np.add(panel.center, shift))
        for n, (panel, shift) in enumerate(zip(as_rectangles(before), shifts, strict=True))
    ]
    after = placed(corridor, group, hung=old)
    assert [panel.name for panel in after.panels] == ["Sold 0", "Sold 1", before.panels[2].name]


def test_the_search_adds_up_reach_as_independent_chances():
    random = np.random.default_rng(0)
    chances = random.choice([0, 0, 0.2, 0.6, 1], (2, 8, 30))
    first, second = (Viewability(each[:, 0], each[:, 0], csr_matrix(each)) for each in chances)
    tally = ReachTally(SimpleNamespace(viewability=replace(first, others={1: second})), 2)
    for group, site, sign in (0, 0, 1), (1, 1, 1), (1, 2, 1), (1, 3, 1), (1, 2, -1):
        tally.count(group, site, sign)
    by_hand = 1 - np.prod(1 - chances[1, [1, 3, 4]], axis=0).mean()
    assert tally.totals_with(1, np.array([4]))[1] == pytest.approx([by_hand])
    assert second.reach([1, 3, 4]) == pytest.approx(by_hand)
    assert tally.totals == pytest.approx([chances[0, 0].mean(), second.reach([1, 3])])


def test_both_sides_of_a_panel_count_and_share_one_cool_down(corridor):
    forecaster = finish(corridor[0].forecaster(corridor[1], Brief(visitors=TRANSIT)))
    sites = sites_of(forecaster.survey, [rectangle((10, 4.5, 1.6), (-1, 0, 0), (1.2, 1.8))])
    rules = ImpressionRules(), ImpressionRules(cool_down_s=1000.0)
    one, both = (
        finish(
            replace(forecaster, rules=rules).viewability(replace(sites, two_sided=np.array([b])))
        )
        for b in (False, True)
    )
    assert one.impressions[0] > 2 and both.impressions[0] >= 2 * one.impressions[0] - 1
    assert both.of(1).impressions[0] == 1
