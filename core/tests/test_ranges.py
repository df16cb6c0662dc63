"""Ranges cover the model, chance and guessed routes, and say what would narrow them."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from reported import two_rooms
from scipy import stats

from gaze_core import Brief, HungPanel, Pipeline
from gaze_core.brief.brief import Group
from gaze_core.brief.tracks import TrackSettings
from gaze_core.brief.visitors import Journey, VisitorSettings
from gaze_core.level.level import Place, Role
from gaze_core.placement.goals.measures import GAZE, IMPRESSIONS, MEASURES, REACH
from gaze_core.progress import finish
from gaze_core.report import document
from gaze_core.report.write import report_of
from gaze_core.visitors.route_error import KNOWN, RouteError, route_error
from gaze_core.visitors.sampling import Sampling

PLACES = (
    Place("Entrance", Role.ENTRANCE, (1, 2.6, 0), (1, 2.6, 0)),
    Place("Exit", Role.EXIT, (13, 2.6, 0), (13, 2.6, 0)),
)
JOURNEYS = (Journey("Entrance", "Exit"), Journey("Exit", "Entrance"))
CURVES = (np.array([(1, 2.6, 0.0), (13, 2.6, 0.0)]),)
HUNG = [
    HungPanel("East", (13.87, 3, 1.5), (-1, 0, 0), 1.2, 1.8),
    HungPanel("Middle", (7.87, 4.4, 1.5), (-1, 0, 0), 1.2, 1.8),
]


@cache
def scored(journeys=(), tracks="", curves=False, group=None):
    visitors = VisitorSettings("transit", journeys=journeys, simulated=25)
    brief = Brief(visitors=visitors, tracks=TrackSettings(tracks), groups=(group or Group(),))
    level = two_rooms().level(places=PLACES, routes=CURVES if curves else ())
    return finish(Pipeline().score(level, brief, HUNG))


def forecaster(visitors, routes, spread=2.0):
    own = scored().forecaster
    sampling = Sampling(visitors, 1, 1, routes)
    return replace(own, sampling=sampling, model=replace(own.model, spread=spread))


@pytest.mark.parametrize("measure", [GAZE, IMPRESSIONS, REACH])
def test_four_in_five_draws_of_all_three_errors_lie_in_the_range(measure):
    random, total, z = np.random.default_rng(0), 0.03, stats.norm.ppf(0.9)
    model = math.log(1.25) if measure is GAZE else 0
    factors = random.lognormal(0, [[model / z], [math.log(1.3) / z]], (2, 20_000)).prod(axis=0)
    truth = random.poisson(2000 * total * factors) / 2000
    low, high = measure.bounds(total, 1, forecaster(2000, RouteError(1.3, 1.3), spread=1.25))
    assert np.mean((low <= truth) & (truth <= high)) == pytest.approx(0.8, abs=0.025)


def test_without_chance_the_logarithms_of_the_errors_add_as_squares():
    steady = forecaster(math.inf, RouteError(math.exp(0.4), 4.0), spread=math.exp(0.3))
    assert GAZE.bounds(1.0, 1, steady) == pytest.approx(np.exp([-0.5, 0.5]))
    assert IMPRESSIONS.bounds(3.0, 1, steady) == pytest.approx((0.75, 12))
    assert IMPRESSIONS.bounds(3.0, 16, steady) == pytest.approx((1.5, 6))
    assert REACH.bounds(0.75, 16, steady) == pytest.approx((1 - 0.25**0.5, 1 - 0.25**2))
    assert REACH.bounds(1.0, 1, steady)[0] < 0.9


@pytest.mark.parametrize("measure", MEASURES.values())
@pytest.mark.parametrize("total", [0.0, 0.01, 0.5, 1.0])
def test_guessed_routes_widen_the_range_and_leave_a_guarantee_as_it_is(measure, total):
    known, guessed = (forecaster(160, routes) for routes in (KNOWN, RouteError(1.5, 2.0)))
    (low, high), (lower, higher) = (measure.bounds(total, 3, each) for each in (known, guessed))
    sure = measure.sure(total, 3, guessed)
    assert sure == measure.sure(total, 3, known)
    assert 0 <= lower <= low <= sure + 1e-12 and sure <= total <= high <= higher <= measure.most
    assert lower < low or not total


def test_ranges_narrow_from_guessed_routes_to_journeys_to_tracks(tmp_path):
    walks = scored(JOURNEYS).forecaster.trajectories
    rows = np.column_stack([walks.visitor, walks.elapsed, walks.eye])
    np.savetxt(
        tmp_path / "walks.csv", rows, "%.6g", ",", header="visitor,time_s,x,y,z", comments=""
    )
    runs = scored(), scored(JOURNEYS), scored(tracks=str(tmp_path / "walks.csv"))

    def widths(run):
        panel, group = run.panels[0], run.groups[0]
        ranges = [(panel.gaze_low_s, panel.gaze_high_s), panel.impressions_range, panel.reach_range]
        ranges += [group.gaze_range_s, group.impressions_range, group.reach_range]
        return [high / low for low, high in ranges]

    assert (np.diff([widths(run) for run in runs], axis=0) < 0).all()
    assert ["journeys" in run.range_advice for run in runs] == [True, False, False]
    assert ["tracks" in run.range_advice for run in runs] == [True, True, False]


def test_a_curve_leaves_no_doubt_of_the_route_and_advice_suits_the_venue():
    run = scored(curves=True)
    assert run.groups[0].impressions_range == (run.groups[0].impressions,) * 2
    assert not run.range_advice
    bare, marked = two_rooms().level(), two_rooms().level(places=PLACES)
    road, museum = VisitorSettings("road"), VisitorSettings("museum", journeys=JOURNEYS)
    assert "journeys" not in route_error(marked, museum, False).advice
    assert "curve" in route_error(marked, road, False).advice
    assert 1 < route_error(marked, road, False).views < route_error(bare, road, False).views


def test_a_guarantee_is_met_above_the_low_end_and_its_report_keeps_both():
    asked = Group(goal="guarantee", metric="impressions", target=0.01)
    first = scored(group=asked).groups[0]
    run = scored(group=replace(asked, target=0.99 * first.sure))
    assert run.met and first.low < 0.9 * first.sure
    assert not scored(group=replace(asked, target=1.01 * first.sure)).met
    read = document.loads(document.dumps(report_of(run)), "report.json").outcome
    assert (read.groups[0].sure, read.groups[0].low) == pytest.approx(
        (first.sure, first.low), abs=1e-6
    )
    assert read.panels[0].reach_range == pytest.approx(run.panels[0].reach_range, abs=1e-6)
    assert read.range_advice == run.range_advice
