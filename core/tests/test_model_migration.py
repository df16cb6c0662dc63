"""Models that release 1.0 trained keep what they learnt: see blender_tests/released/README.md."""

import json
from pathlib import Path

import numpy as np
import pytest
from galleries import gallery
from scipy.stats import spearmanr

from gaze_core import BadInput
from gaze_core.attention.features import NAMES
from gaze_core.attention.migration import BRIDGES, FORMAT_1_NAMES
from gaze_core.attention.model import REVISION
from gaze_core.attention.model_file import load_model, save_model, shipped_model

RELEASED = Path(__file__).parents[2] / "blender_tests" / "released" / "1.0" / "gallery"


@pytest.fixture(scope="module")
def forecast():
    return gallery(6, 4, [(33, 3), (3, 21)])[0]


def rewritten(path, card=(), header=(), **arrays):
    with np.load(RELEASED / "stairs.npz") as old:
        head = json.loads(old["header"].tobytes()) | dict(header)
        head["card"] |= card
        arrays["header"] = np.frombuffer(json.dumps(head).encode(), np.uint8)
        np.savez(path / "old.npz", **dict(old) | arrays)
    return path / "old.npz"


# Both effects are 2.5. Apparent size has only a successor, so its effect comes through in part.
@pytest.mark.parametrize(
    ("name", "least_effect", "off_by"), [("stairs", 2.2, 0.15), ("prominent", 1.1, 0.4)]
)
def test_it_keeps_its_effect_and_still_forecasts_its_own_playtest(
    forecast, name, least_effect, off_by
):
    table = np.genfromtxt(RELEASED / "panels.csv", delimiter=",", names=True)
    favoured, observed, then = (
        table[f"{name}_{column}"] for column in ("favoured", "observed_s", "forecast_s")
    )
    gain = load_model(RELEASED / f"{name}.npz").alone(forecast.features) / forecast.alone
    assert least_effect < gain[favoured == 1].mean() / gain[favoured == 0].mean() < 2.7
    untrained = forecast.gaze(np.arange(len(gain)))
    now = untrained * gain
    assert now.sum() == pytest.approx(observed.sum(), rel=off_by)
    assert spearmanr(now, observed)[0] > spearmanr(then, observed)[0] - 0.15
    assert np.abs(np.log(now / observed)).mean() < np.abs(np.log(untrained / observed)).mean()


@pytest.mark.parametrize("venue", BRIDGES)
@pytest.mark.parametrize(
    ("name", "threshold", "today", "below", "above"),
    [
        ("to_lift", 7.0, "to_lift", 6.9, 7.1),
        ("minutes_in", 1.0, "minutes_in", 0.7, 1.3),
        (
            "off_eye_level",
            0.5,
            "off_eye_level",
            12.0,
            30.0,
        ),  # from metres to degrees
    ],
)
def test_a_split_follows_its_feature(tmp_path, venue, name, threshold, today, below, above):
    stump = {
        "roots": np.array([0] * 24 + [1]),
        "feature": np.array([-1, FORMAT_1_NAMES.index(name), -1, -1]),
        "threshold": np.array([0, threshold, 0, 0]),
        "children": np.array([(0, 0), (2, 3), (2, 2), (3, 3)]),
        "value": np.array([9.0, 0, 0, 1]),
    }
    bridge, shipped = BRIDGES[venue], shipped_model(venue)
    model = load_model(rewritten(tmp_path, {"venue": venue}, {"offset": bridge.offset}, **stump))
    values = np.tile(shipped.known[1], (2, 1))
    values[:, NAMES.index(today)] = below, above
    gain = np.exp(model.log_alone(values) - shipped.log_alone(values))
    assert gain == pytest.approx(bridge.gaze_ratio * np.array([1, np.e]))


def test_it_keeps_its_card_and_is_carried_over_only_once(tmp_path):
    model = load_model(RELEASED / "stairs.npz")
    assert (model.card.name, model.card.revision) == ("stairs", REVISION)
    assert "gallery (200 visits, 96 panels)" in model.card.trained_on
    assert "train it again" in model.card.tested_on
    assert 1.59 < model.spread < shipped_model("museum").spread
    save_model(model, tmp_path / "again.npz")
    again = load_model(tmp_path / "again.npz")
    assert again.card == model.card
    assert (again.log_alone(model.known) == model.log_alone(model.known)).all()


def test_one_that_saw_no_playtest_becomes_the_shipped_model(tmp_path):
    model = load_model(rewritten(tmp_path, {"trained_on": "Simulated visitors"}))
    shipped = shipped_model("museum")
    assert (model.log_alone(shipped.known) == shipped.log_alone(shipped.known)).all()


@pytest.mark.parametrize(
    "damage", [{"card": {"venue": "zoo"}}, {"roots": np.array([10**6])}, {"trend": np.ones(3)}]
)
def test_a_damaged_one_is_refused(tmp_path, damage):
    with pytest.raises(BadInput, match="is damaged"):
        load_model(rewritten(tmp_path, **damage))
