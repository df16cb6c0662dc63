"""A guarantee holds under other visitors, and `check` tells a real loss from chance."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from buildings import marker, room, study
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core import Brief, Group, HungPanel, Pipeline, finish
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Place, Role
from gaze_core.placement.goals.measures import GAZE, IMPRESSIONS, MEASURES, REACH
from gaze_core.report import document
from gaze_core.report.check import check
from gaze_core.report.write import report_of

PLACES = (
    Place("Platform", Role.PLATFORM, (0, 0, 0), (10, 12, 0)),
    marker("Exit North", Role.EXIT, 23, 11),
    marker("Exit South", Role.EXIT, 23, 1),
)
GOALS = [
    ("transit", "gaze", 2.0),
    ("transit", "impressions", 2.0),
    ("transit", "reach", 0.7),
    ("museum", "gaze", 40.0),
    ("museum", "impressions", 8.0),
    ("museum", "reach", 0.8),
]


def station(boxes=(), places=PLACES):
    blockout = room(24, 12)
    blockout.wall((12, 0), (12, 12), doorway=(4, 8))
    for low, high in boxes:
        blockout.box(low, high)
    return blockout.level(places=places)


@cache
def pipeline(*_):
    return Pipeline()


@cache
def placed(venue, metric, target):
    group = Group(goal="guarantee", metric=metric, target=target, sizes=((1.2, 1.8),))
    brief = Brief(groups=(group,), visitors=VisitorSettings(venue))
    outcome = finish(pipeline(venue).place(station(), brief))
    assert outcome.met
    return outcome, brief


def scored(outcome, brief):
    hung = [HungPanel(p.id, p.center, p.normal, p.width, p.height, p.group) for p in outcome.panels]
    scoring = pipeline(brief.visitors.venue, brief.visitors.simulated)
    return finish(scoring.score(station(), brief, hung)).groups[0]


def checked(level, report, brief):
    return check(report, finish(Pipeline().rescore(level, brief, report.outcome)))


def barely_met(goal):
    """The report of a placement, with its guarantee raised to all that it is sure of."""
    outcome, brief = placed(*goal)
    outcome = replace(outcome, groups=(replace(outcome.groups[0], target=outcome.groups[0].sure),))
    report = report_of(outcome)
    return document.loads(document.dumps(report), "report.json"), brief


@pytest.mark.parametrize("goal", GOALS)
def test_what_a_group_is_sure_of_holds_with_2000_visitors(goal):
    outcome, brief = placed(*goal)
    (group,) = outcome.groups
    assert scored(outcome, brief).sure == pytest.approx(group.sure)
    many = scored(outcome, replace(brief, visitors=replace(brief.visitors, simulated=2000)))
    assert group.sure <= many.sure < 1.2 * group.sure


@pytest.mark.parametrize("goal", GOALS)
def test_a_bin_far_from_the_walls_is_no_fault(goal):
    assert checked(station([((5.2, 6.1, 0), (5.6, 6.5, 0.9))]), *barely_met(goal)) == []


@pytest.mark.parametrize("goal", GOALS[:3])
def test_a_guarantee_breaks_when_the_visitors_really_go_elsewhere(goal):
    short_cut = (*PLACES[1:], marker("Exit East", Role.EXIT, 23, 6))
    findings = checked(station(places=short_cut), *barely_met(goal))
    assert "under its guarantee" in {finding.fault for finding in findings}


def test_a_screen_well_clear_of_a_panel_names_that_panel():
    report, brief = barely_met(GOALS[1])
    best = max(report.outcome.panels, key=lambda panel: panel.impressions)
    middle = np.add(best.center, np.multiply(best.normal, 2.0)) * (1, 1, 0)
    half = 1.2 * np.abs(np.cross(best.normal, (0, 0, 1))) + (0.05, 0.05, 0)
    findings = checked(station([(middle - half, middle + half + (0, 0, 3))]), report, brief)
    named = {finding.panel for finding in findings if finding.fault == "under its guarantee"}
    assert best.id in named and len(named) < len(report.outcome.panels)


def test_gaze_is_less_sure_where_visits_cover_little_of_the_floor():
    def share_that_is_sure(minutes):
        studied = study(room(40, 30).level(), visitors=VisitorSettings(visit_length=minutes))
        return GAZE.sure(20.0, 4, studied) * studied.model.spread_of(4) / 20.0

    assert share_that_is_sure(1.0) < 0.95 < share_that_is_sure(20.0) < 1


def test_drawn_routes_leave_nothing_to_chance():
    studied = study(room().level(routes=(np.array([(1, 2, 0.0), (7, 2, 0.0)]),)))
    assert REACH.bounds(1.0, 1, studied) == (1, 1)
    assert IMPRESSIONS.bounds(3.0, 1, studied) == (3, 3)


@settings(deadline=None, derandomize=True)
@given(st.sampled_from(["gaze", "impressions", "reach"]), st.floats(0, 1), st.integers(1, 50))
def test_a_range_holds_its_total_and_rises_with_it(metric, share, panels):
    forecaster = placed(*GOALS[3])[0].forecaster
    bounds, total = MEASURES[metric].bounds, share * (1 if metric == "reach" else 100)
    low, high = bounds(total, panels, forecaster)
    assert 0 <= low <= total <= high + 1e-12
    assert bounds(0.9 * total, panels, forecaster)[0] <= low + 1e-12
