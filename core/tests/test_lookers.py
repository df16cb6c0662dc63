"""The share who look, against visitors drawn one by one."""

from dataclasses import astuple

import numpy as np
import pytest

from gaze_core.attention.lookers import Lookers


def test_the_share_is_that_of_drawn_visitors_and_a_fit_finds_their_habits():
    random, people = np.random.default_rng(0), 4000
    noticed, rate = random.uniform(0.02, 1, (100, 1)), random.lognormal(0, 1.5, (100, 1))
    could = random.random((100, people)) < noticed**0.6
    looks = could * random.poisson(rate * random.gamma(1 / 2.0, 2.0, (100, people)))
    gaze, looked = 0.8 * looks.mean(axis=1), (looks > 0).mean(axis=1)
    assert Lookers(0.8, 2.0, 0.6).share(gaze, noticed[:, 0]) == pytest.approx(looked, abs=0.025)
    fitted = Lookers.fit(gaze, noticed[:, 0], looked)
    assert astuple(fitted) == pytest.approx((0.8, 2.0, 0.6), rel=0.1)


def test_nobody_looks_without_gaze_or_a_sight_of_the_panel():
    assert Lookers(1.0, 1.0, 0.01).share(np.array([0, 5.0]), np.array([1.0, 0])).tolist() == [0, 0]
