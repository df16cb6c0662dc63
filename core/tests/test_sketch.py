"""Estimates between forecasts along long walls, against the forecast of every site."""

from dataclasses import replace

import numpy as np
import pytest

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.attention import sketch
from gaze_core.level.blockout import Blockout

BRIEF = Brief(groups=(Group(count=8),))
BRIEF = replace(BRIEF, visitors=replace(BRIEF.visitors, simulated=40))


@pytest.fixture(scope="module")
def place():
    blockout, pipeline = Blockout(), Pipeline()
    blockout.room((0, 0), (27, 9))
    blockout.wall((11, 0), (11, 9), doorway=(1.0, 2.6))
    blockout.box((17.0, 0.4, 0), (18.5, 1.2, 3.2), "Pier")
    level = blockout.level()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sketch, "LONG_WALLS_M", 10.0)
        yield lambda brief: finish(pipeline.place(level, brief))


def test_few_sites_are_forecast_and_the_others_are_estimated_closely(place):
    result = place(BRIEF)
    rough = result.candidates
    true = finish(result.forecaster.forecast(rough.sites))
    assert 0.1 < rough.is_exact.mean() < 0.25
    assert np.array_equal(rough.alone[rough.is_exact], true.alone[rough.is_exact])
    assert np.array_equal(rough.roomy, true.roomy)
    assert np.allclose(rough.pull, true.pull)
    assert np.median(np.abs(rough.alone / (true.alone + 1e-9) - 1)[~rough.is_exact]) < 0.06


@pytest.mark.parametrize("regularity", [0.0, BRIEF.search.regularity_weight])
def test_a_target_is_met_by_the_true_forecast(place, regularity):
    target = 0.7 * place(BRIEF).groups[0].value
    group = Group(count=8, goal="target", target=target)
    search = replace(BRIEF.search, regularity_weight=regularity)
    result = place(replace(BRIEF, groups=(group,), search=search))
    assert sum(panel.gaze_s for panel in result.panels) == pytest.approx(target, rel=0.003)


def test_a_minimum_gaze_is_never_judged_by_estimates(place):
    result = place(replace(BRIEF, rules=replace(BRIEF.rules, min_gaze=0.5)))
    assert result.candidates.is_exact.all()
