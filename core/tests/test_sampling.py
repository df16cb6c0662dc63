"""The ranges that chance leaves, against the textbook's intervals."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from gaze_core.attention.model_file import shipped_model
from gaze_core.brief.venues import VENUES
from gaze_core.visitors.sampling import Z_80, Sampling
from gaze_core.visitors.trajectories import visits_from_paths

HABITS = VENUES["museum"].habits
LINE = np.array([(0, 0, 0.0), (10, 0, 0.0)])


@pytest.mark.parametrize(("seen", "visitors"), [(0, 30), (7, 30), (100, 160), (160, 160)])
def test_a_share_has_wilsons_interval_of_80_percent(seen, visitors):
    wilson = stats.binomtest(seen, visitors).proportion_ci(0.8, "wilson")
    found = Sampling(visitors, 1, 1).of_share(seen / visitors, Z_80)
    assert found == pytest.approx(tuple(wilson), abs=1e-4)


@pytest.mark.parametrize("passes", [1, 3])
def test_four_in_five_ranges_hold_the_true_count_and_seconds(passes):
    sampling, random = Sampling(50, passes, 4.0), np.random.default_rng(0)
    keenness = random.gamma(2, 0.5, (2000, 50, 4))  # of each visitor, for each of four panels
    counts = passes * random.poisson(1.5 * keenness).sum(axis=2).mean(axis=1)
    seconds = passes * 4.0 * random.poisson(2, (2000, 50)).mean(axis=1)
    for truth, ranges in (
        (6 * passes, [sampling.of_count(count, 4, Z_80) for count in counts]),
        (8 * passes, [sampling.of_seconds(total, Z_80) for total in seconds]),
    ):
        held = np.mean([low <= truth <= high for low, high in ranges])
        assert held == pytest.approx(0.8, abs=0.03)


def test_luck_fades_as_visitors_near_the_most_that_are_simulated():
    few, half, most = (Sampling(visitors, 1, 1).luck for visitors in (1, 1000, 2000))
    assert few > 1 and half == pytest.approx(few / 2**0.5, rel=0.01) and most == 0


def test_gaze_varies_more_on_a_sparse_floor_and_where_visitors_stand():
    walked = visits_from_paths([LINE, LINE], [0, 1], 1.0, 1.6)

    def dispersion(visits, floor_m2):
        return Sampling.of(visits, HABITS, floor_m2, drawn=True).gaze_dispersion_s

    full = dispersion(walked, 1e4)
    assert dispersion(walked, 1e5) == full > 0
    assert dispersion(walked, 60) == pytest.approx(full / 2)  # 6 of the 12 m2 for each metre
    standing = replace(walked, seconds=np.full(40, 4 * 0.5 / (0.58 * 0.4)))
    assert dispersion(standing, 1e4) == pytest.approx(2 * full)  # four times a walker's stay
    assert dispersion(walked.lasting(300), 1e4) == pytest.approx(full)
    assert Sampling.of(walked.lasting(30), HABITS, 1e4, drawn=True).passes == pytest.approx(3)


def test_a_totals_range_narrows_with_more_panels_but_never_closes():
    model = shipped_model("museum")
    spreads = [model.spread_of(panels) for panels in (0, 1, 4, 10**6)]
    assert spreads[0] == spreads[1] == pytest.approx(model.spread)
    assert spreads[1] > spreads[2] > spreads[3] > 1.2


def test_the_clock_of_a_visit_starts_with_each_visitor_and_averages_over_laps():
    walked = visits_from_paths([LINE, LINE], [4, 9], 2.0, 1.6)
    assert walked.elapsed == pytest.approx(np.tile(np.arange(20) * 0.25, 2))
    assert walked.eye[:20, 0] == pytest.approx(np.arange(20) * 0.5 + 0.25)
    assert walked.lasting(15).elapsed == pytest.approx(walked.elapsed + 5)


def test_drawn_routes_break_between_visitors_and_at_jumps():
    walked = visits_from_paths([LINE, LINE + 5, LINE[::-1] + 5], [0, 0, 1], 1.0, 1.6)
    assert [len(line) for line in walked.polylines(2)] == [20] * 3
    assert [len(line) for line in walked.polylines(1)] == [20] * 2


def test_a_visitor_on_stairs_looks_level_and_is_timed_along_the_slope():
    walked = visits_from_paths([np.array([(0, 0, 0.0), (0, 4, 3.0)])], [0], 0.5, 1.6)
    assert (walked.heading == (0, 1, 0)).all() and walked.visit_s == pytest.approx(10)
