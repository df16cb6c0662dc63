"""The generated levels, and how the shipped models learn from the visitors in them."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import room, survey, walls_of
from scipy.sparse.csgraph import connected_components
from scipy.stats import spearmanr

from gaze_core.attention import generated_levels as generated
from gaze_core.attention import shipped
from gaze_core.attention.crowding import Crowding
from gaze_core.attention.features import NAMES
from gaze_core.attention.model_file import shipped_model
from gaze_core.level.level import Role

MAKERS = generated.gallery, generated.station, generated.street


@pytest.mark.parametrize("make", MAKERS)
def test_generated_levels_are_whole_and_their_hangs_are_possible(make):
    random = np.random.default_rng(1)
    for _ in range(2):
        found = survey(level := make(random))
        low, high = level.vertices.min(axis=0), level.vertices.max(axis=0)
        assert all((low < place.low).all() and (place.low < high).all() for place in level.places)
        assert all(lamp.position[2] > 2 or lamp.kind == "sun" for lamp in level.lights)
        assert connected_components(found.network.lengths)[0] == 1
        assert found.network.area.sum() > 0.5 * np.prod((high - low)[:2])
        hang = generated.wall_hang(walls_of(found), 1.0, 3.0, random)
        assert (hang.center[:, 2] - hang.size[:, 1] / 2 > 0.19).all()
        assert (np.abs(hang.span - hang.along[:, None]) > hang.size[:, :1] / 2).all()
        apart = np.linalg.norm(hang.center[:, None, :2] - hang.center[:, :2], axis=2)
        assert (apart < (hang.size[:, :1] + hang.size[:, 0]) / 2).sum() == len(hang) > 0


@pytest.mark.parametrize("make", MAKERS[:2])
def test_generated_levels_vary_in_what_a_model_must_learn(make):
    random = np.random.default_rng(0)
    levels = [make(random) for _ in range(150)]
    spans = np.array([np.ptp(level.vertices, axis=0) for level in levels])
    assert 6 <= spans[:, :2].min() < 7 and spans[:, :2].max() > 45
    assert 3.3 < spans[:, 2].min() < 3.6 and spans[:, 2].max() > 6
    assert 0.6 < np.mean([bool(level.lights) for level in levels]) < 0.9
    assert 0.6 < np.mean([bool(level.places) for level in levels]) < 0.9
    assert 50 < np.median([lamp.watts for level in levels for lamp in level.lights]) < 150
    roles = {place.role for level in levels for place in level.places}
    assert (Role.PLATFORM in roles) == (make is generated.station) and len(roles) >= 5
    assert {place.low[2] for level in levels for place in level.places} == {0}
    for level in levels:  # every part is a solid box
        corners = level.vertices[level.triangles].reshape(-1, 36, 3)
        assert np.ptp(corners, axis=1).min() > 0.05


def test_generated_hangs_vary_in_size_shape_height_and_closeness():
    walls, random = walls_of(survey(room(30, 20, 6))), np.random.default_rng(0)
    hangs = [generated.wall_hang(walls, 0.9, 3.0, random) for _ in range(16)]
    size, z = np.vstack([h.size for h in hangs]), np.concatenate([h.center[:, 2] for h in hangs])
    sides, aspects = np.sqrt(size.prod(axis=1)), np.log(size[:, 0] / size[:, 1])
    assert 0.6 < np.median(sides) < 1 and sides.min() > 0.19
    assert aspects.mean() == pytest.approx(0, abs=0.1) and 0.25 < aspects.std() < 0.5
    assert 0.5 < (np.abs(z - 1.55) < 0.3).mean() < 0.85 and z.min() < 1 and 2.7 < z.max() < 3.5
    assert min(map(len, hangs)) == 2 and max(map(len, hangs)) > 25


@pytest.fixture(scope="module", params=list(shipped.COURSES))
def unseen(request):
    """A few levels from another seed than the models' own."""
    venue = request.param
    if venue != "stadium":
        return venue, shipped.simulate(venue, 2, 7)
    random = np.random.default_rng(7)  # a stadium is slow to survey, so one has all eight hangs
    return venue, shipped.examples_of(shipped.hangs(venue, 1, random, each=8), venue, random)


def test_a_shipped_model_agrees_with_the_simulation_on_levels_that_it_has_not_seen(unseen):
    venue, examples = unseen
    model, found = shipped_model(venue), examples.features
    forecast = examples.forecast(model)
    assert spearmanr(forecast, examples.gaze)[0] > 0.85
    assert forecast.sum() == pytest.approx(examples.gaze.sum(), rel=0.2)
    looked = model.lookers.share(examples.gaze, found["noticed"])
    assert looked.mean() == pytest.approx(examples.looked.mean(), rel=0.25)


def test_fitting_recovers_a_planted_trend_and_crowding_unless_they_are_left_out(unseen):
    venue, examples = unseen
    found, course = examples.features, shipped.COURSES[venue]
    range_m = course.range_m
    crowding = Crowding(1.5, 0.1 * range_m, 0.05, 0.3, range_m, 1, course.time_share)
    alone = (
        0.4 * found["area"] ** 0.5 * np.exp(-found["off_eye_level"] / 20) * (found["noticed"] > 0)
    )
    planted = replace(examples, gaze=examples.together(alone, crowding))
    fitted = shipped.fit(planted, venue, 2, 1)
    assert fitted.alone(found) == pytest.approx(alone, rel=0.03)
    assert examples.crowded(fitted.crowding) == pytest.approx(examples.crowded(crowding), rel=0.03)

    bare = shipped.fit(planted, venue, 2, 1, without=("forest", "competition", "size"))
    assert not len(bare.trees.roots) and bare.trend[NAMES.index("area")] == 0
    assert (examples.crowded(bare.crowding) == 1).all()
