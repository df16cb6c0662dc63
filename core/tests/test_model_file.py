import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from gaze_core import BadInput
from gaze_core.attention import shipped
from gaze_core.attention.features import NAMES
from gaze_core.attention.model import Trees
from gaze_core.attention.model_file import FORMAT, SHIPPED, load_model, save_model, shipped_model


def test_plain_arrays_predict_what_scikit_learn_does():
    random = np.random.default_rng(0)
    values, unseen = random.normal(size=(2, 1500, len(NAMES)))
    forest = RandomForestRegressor(5, max_depth=9, random_state=0).fit(
        values, values[:, 0] * values[:, 3]
    )
    assert Trees.none().plus(forest, 1).plus(forest, 0.5).predict(unseen) == pytest.approx(
        1.5 * forest.predict(unseen)
    )


@pytest.mark.statistical
def test_training_is_seeded_and_its_model_survives_a_file(tmp_path):
    first, second = (shipped.fit(shipped.simulate("road", 1, 3), "road", 1, 3) for _ in range(2))
    save_model(first, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    assert (loaded.log_alone(first.known) == second.log_alone(first.known)).all()
    assert loaded.card == first.card and "model-labelled" in loaded.card.trained_on


@pytest.mark.statistical
def test_features_do_not_depend_on_the_last_bit_of_an_angle(monkeypatch):
    """Which of its two arctan2 routines numpy takes is a matter of chance, on some processors."""
    first, arctan2 = shipped.simulate("museum", 1, 11), np.arctan2
    monkeypatch.setattr(np, "arctan2", lambda y, x: arctan2(y, x) * (1 + 2**-52))
    second = shipped.simulate("museum", 1, 11)
    assert (first.features.values == second.features.values).all()
    assert (first.gaze == second.gaze).all()


def test_a_changed_byte_is_called_damage_or_changes_nothing(tmp_path):
    path, whole = tmp_path / "model.npz", (SHIPPED / "museum.npz").read_bytes()
    expected, refused = asdict(shipped_model("museum")), 0
    directory = whole.index(b"PK\x01\x02")
    places = [*range(0, directory, 37), *range(directory, len(whole))]
    bits = np.random.default_rng(0).integers(8, size=len(places))
    for place, bit in zip(places, bits, strict=True):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << bit]) + whole[place + 1 :])
        try:
            np.testing.assert_equal(asdict(load_model(path)), expected)  # as for a changed date
        except BadInput as error:
            assert str(error).startswith("model.npz is damaged")
            refused += 1
    assert refused > len(places) / 2


def rewrite(path, **changes):
    with np.load(SHIPPED / "museum.npz") as arrays:
        header = json.dumps(json.loads(arrays["header"].tobytes()) | changes).encode()
        np.savez(path, **dict(arrays) | {"header": np.frombuffer(header, np.uint8)})


def looping(path):
    model = shipped_model("museum")
    save_model(replace(model, trees=replace(model.trees, children=0 * model.trees.children)), path)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "check the path"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes((SHIPPED / "museum.npz").read_bytes()[:3000]), "damaged"),
        (lambda path: np.savez(path, weights=np.ones(3)), "not a gaze model"),
        (lambda path: np.savez(path, header=np.array([{}], object)), "not a gaze model"),
        (lambda path: rewrite(path, offset=float("nan")), "damaged"),
        (lambda path: rewrite(path, format=FORMAT + 1), "later release"),
        (lambda path: rewrite(path, format=1), "damaged"),
        (looping, "damaged"),
    ],
)
def test_a_damaged_or_foreign_model_is_refused(tmp_path, write, message):
    write(tmp_path / "model.npz")
    with pytest.raises(BadInput, match=message):
        load_model(tmp_path / "model.npz")


def spoilt(array, value):
    return np.append(value, array[1:]).astype(array.dtype)


@pytest.mark.parametrize(
    "change",
    [
        lambda m: {"trend": m.trend[1:]},
        lambda m: {"known": m.known[1:]},
        lambda m: {"spread": 0.0},
        lambda m: {"lookers": replace(m.lookers, unevenness=0.0)},
        lambda m: {"crowding": replace(m.crowding, far=-0.1)},
        lambda m: {"trees": replace(m.trees, roots=spoilt(m.trees.roots, -1))},
        lambda m: {"trees": replace(m.trees, roots=spoilt(m.trees.roots, len(m.trees.value)))},
        lambda m: {"trees": replace(m.trees, roots=1.0 * m.trees.roots)},
        lambda m: {"trees": replace(m.trees, feature=spoilt(m.trees.feature, len(NAMES)))},
        lambda m: {"trees": replace(m.trees, feature=spoilt(m.trees.feature, -2))},
        lambda m: {"trees": replace(m.trees, threshold=m.trees.threshold[1:])},
    ],
)
def test_a_model_that_could_not_predict_is_refused(tmp_path, change):
    model = shipped_model("museum")
    save_model(replace(model, **change(model)), tmp_path / "model.npz")
    with pytest.raises(BadInput, match="damaged"):
        load_model(tmp_path / "model.npz")
