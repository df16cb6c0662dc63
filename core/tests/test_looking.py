"""What draws a simulated visitor's look, and what a site's features say of its place."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import marker, panels, rectangle, room, study, survey
from scipy.sparse.csgraph import connected_components

from gaze_core import finish
from gaze_core.attention import shipped
from gaze_core.attention.crowding import Crowding
from gaze_core.attention.features import NAMES, Features
from gaze_core.attention.generated_levels import generated_hang, generated_level
from gaze_core.attention.model_file import shipped_model
from gaze_core.attention.reasons import unfamiliar
from gaze_core.attention.surroundings import HALF_LIT
from gaze_core.brief.level import WallSettings
from gaze_core.brief.venues import VENUES
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Light, Role
from gaze_core.mounts.rectangles import sites_of
from gaze_core.mounts.wall import WallMount
from gaze_core.visitors.exposure import Traffic
from gaze_core.visitors.looking import Audience
from gaze_core.visitors.trajectories import Trajectories, visits_from_paths

ROUTE = np.array([(2, 2, 0.0), (18, 2, 0.0)])
SOUTH, VISITORS = (0, 1, 0), 3000


def side(x=10, z=1.6, size=(1, 1)):
    return rectangle((x, 0.13, z), SOUTH, size)


@pytest.fixture(scope="module")
def corridor():
    return study(room(20, 4, height=4).level(routes=(ROUTE,)))


def looks(corridor, *works, light=0.0, pace=0.1, venue="museum"):
    walked = visits_from_paths([ROUTE] * VISITORS, range(VISITORS), pace, 1.6)
    sites, settings = sites_of(corridor.survey, works), VisitorSettings(venue)
    audience = Audience(sites, np.full(len(works), light), walked, settings, corridor.survey.sight)
    return audience.look(np.random.default_rng(0))


def features(studied, *works):
    return finish(studied.forecast(sites_of(studied.survey, works))).features


def test_larger_works_are_chosen_more_often_and_held_longer(corridor):
    small, large = (looks(corridor, side(size=(metres, metres))) for metres in (0.6, 2))
    assert len(large.seconds) > 1.2 * len(small.seconds)
    assert np.median(large.seconds) > 1.5 * np.median(small.seconds)


def test_height_dimness_neighbours_and_a_long_visit_each_cost_looks(corridor):
    def count(*works, light=1.0, **more):
        return (looks(corridor, *works, light=light, **more).panel == 0).sum()

    usual = count(side())
    assert count(side(z=2.6)) < 0.7 * usual and count(side(z=0.6)) < 0.7 * usual
    assert count(side(), light=0.0) < 0.95 * usual
    assert count(side(), side(x=11.1), side(x=8.9)) < 0.75 * usual
    assert count(side(x=17), pace=0.002) < 0.9 * count(side(x=3), pace=0.002)


def test_nobody_looks_at_the_back_of_a_wall(corridor):
    assert not len(looks(corridor, rectangle((10, -0.13, 1.6), (0, -1, 0))).seconds)


def test_walkers_glance_at_what_lies_ahead_and_no_longer_than_they_pass(corridor):
    ends = rectangle((19.87, 2, 1.6), (-1, 0, 0)), rectangle((0.13, 2, 1.6), (1, 0, 0))
    found = looks(corridor, *ends, pace=1.3, venue="transit")
    ahead, behind = found.mean_gaze(2, VISITORS)
    assert ahead > 5 * behind > 0
    assert np.bincount(found.visitor, found.seconds).max() <= 16 / 1.3 + 1e-6
    assert found.seconds.sum() / VISITORS == pytest.approx(ahead + behind)


def test_features_tell_from_which_side_and_when_a_wall_is_met(corridor):
    ends = rectangle((19.87, 2, 1.6), (-1, 0, 0)), rectangle((0.13, 2, 1.6), (1, 0, 0))
    found = features(corridor, *ends, side())
    assert found["approach"] == pytest.approx([1, -1, 0.1], abs=0.15)
    assert found["facing"][:2] == pytest.approx(1, abs=0.02) and 0.6 < found["facing"][2] < 0.9
    assert found["to_route"] == pytest.approx([2.12, 2.12, 1.89], abs=0.02)
    share_of_visit = found["minutes_in"] * 60 / corridor.trajectories.visit_s
    assert share_of_visit == pytest.approx([0.85, 0.15, 0.47], abs=0.07)
    assert found["in_view_s"][0] == pytest.approx(2 * found["in_view_s"][1], rel=0.1)
    assert 0.4 < found["in_view_s"][0] / corridor.trajectories.visit_s < 10 / 16


@pytest.mark.parametrize(
    ("lamp", "falling"),
    [
        (Light((10, 2.15, 1.6), 50), 50 / (4 * np.pi * 4)),
        (Light((12, 2.15, 1.6), 50), 50 / (4 * np.pi * 8) * 0.5**0.5),
        (Light((10, 2.15, 1.6), 0), 0),
        (Light((10, 2.15, 1.6), 9, kind="area", direction=(0.6, -0.8, 0)), 9 * 0.8 / np.pi / 4),
        (Light((10, 2.15, 1.6), 9, kind="area", direction=(0, 1, 0)), 0),
        (Light((10, 2.15, 1.6), 50, kind="spot", direction=(0.6, -0.8, 0), cone_deg=80), 1),
        (Light((10, 2.15, 1.6), 50, kind="spot", direction=(0.6, -0.8, 0), cone_deg=70), 0),
        (Light((0, 0, 9), 3, kind="sun", direction=(0, -0.6, -0.8)), 0),  # under a ceiling
    ],
)
def test_light_falls_as_its_kind_of_lamp_says(corridor, lamp, falling):
    level = replace(corridor.survey.level, lights=(lamp,))
    lit = replace(corridor, survey=replace(corridor.survey, level=level))
    assert features(lit, side())["light"] == pytest.approx(falling / (falling + HALF_LIT), abs=0.01)


def test_the_sun_lights_the_walls_that_face_it(corridor):
    level = replace(
        corridor.survey.level, lights=(Light((0, 0, 9), 3, kind="sun", direction=(0, 3, -4)),)
    )
    lit = replace(corridor, survey=replace(corridor.survey, level=level))
    outside = rectangle((10, -0.13, 1.6), (0, -1, 0)), rectangle((10, 4.13, 1.6), SOUTH)
    assert features(lit, *outside)["light"] == pytest.approx([1.8 / (1.8 + HALF_LIT), 0])


def test_a_preview_stands_well_back_and_clear_of_a_pillar():
    blockout = room(12, 10)
    blockout.box((4.2, 1.8, 0), (5.6, 2.2, 3.2))
    studied = study(blockout.level(places=(marker("Entrance", Role.ENTRANCE, 1, 5),)))
    works = side(x=6), rectangle((6, 9.87, 1.6), (0, -1, 0), (3, 2))
    for panel, metres in zip(panels(studied, *works), (3.7, 5.9), strict=True):
        away = np.subtract(panel.eye, panel.center)
        slant = np.degrees(np.arccos(away @ panel.normal / np.linalg.norm(away)))
        assert np.linalg.norm(away) == pytest.approx(metres, abs=0.2) and 15 < slant < 25
        edges = np.add(panel.center, np.outer([-0.5, 0, 0.5], [panel.width, 0, 0]))
        assert studied.survey.sight.clear(np.array(panel.eye), edges).all()
        assert panel.eye[2] == pytest.approx(1.6, abs=0.01)


@pytest.mark.parametrize("venue", ["museum", "transit"])
def test_generated_levels_are_whole_and_their_hangs_are_possible(venue):
    random, sizes = np.random.default_rng(1), []
    for _ in range(3):
        found = survey(level := generated_level(venue, random))
        low, high = level.vertices.min(axis=0), level.vertices.max(axis=0)
        points = [*(lamp.position for lamp in level.lights), *(p.low for p in level.places)]
        assert all((low < point).all() and (point < high).all() for point in points)
        assert all(lamp.position[2] > 2 for lamp in level.lights)
        assert connected_components(found.network.lengths)[0] == 1
        assert found.network.area.sum() > 0.6 * np.prod((high - low)[:2])
        walls = WallMount(found, None, WallSettings(), VENUES[venue].furnishing)
        hang = generated_hang(walls, venue, random)
        assert (hang.center[:, 2] - hang.size[:, 1] / 2 > 0.19).all()
        assert (np.abs(hang.span - hang.along[:, None]) > hang.size[:, :1] / 2).all()
        apart = np.linalg.norm(hang.center[:, None, :2] - hang.center[:, :2], axis=2)
        overlap = apart < (hang.size[:, :1] + hang.size[:, 0]) / 2
        assert overlap.sum() == len(hang) > 0
        sizes += hang.size.tolist()
    assert np.ptp(sizes) > 1.5 and 0.5 < np.median(sizes) < 2


def test_fitting_recovers_a_planted_trend_and_crowding():
    examples, model = shipped.simulate("museum", 3, 1), shipped_model("museum")
    found, crowding = examples.features, Crowding(1.5, 0.8, 0.05, 0.3)
    assert (examples.looked <= 1).all() and np.corrcoef(examples.looked, examples.gaze)[0, 1] > 0.6
    assert examples.looked.mean() == pytest.approx(
        model.looked(examples.gaze, found["noticed"]).mean(), rel=0.15
    )
    foreseen = model.alone(found) / examples.crowded(model.crowding)
    assert examples.gaze.sum() == pytest.approx(foreseen.sum(), rel=0.25)

    alone = 4 * found["area"] ** 0.5 * np.exp(-found["off_eye_level"]) * (found["noticed"] > 0)
    gaze = alone / examples.crowded(crowding)
    fitted = shipped.fit(replace(examples, gaze=gaze), "museum", 3, 1)
    assert fitted.alone(found) == pytest.approx(alone, rel=0.03)
    assert vars(fitted.crowding) == pytest.approx(vars(crowding), rel=0.05)


def test_a_model_doubts_only_what_lies_well_outside_its_training():
    model, column = shipped_model("museum"), NAMES.index("area")

    def doubts(area, panels):
        values = np.tile(model.known[1], (10, 1))
        values[:panels, column] = area
        return len(unfamiliar(model, Features(values)))

    least, _, most = model.known[:, column]
    assert doubts(2 * most, 3) == doubts(least / 2, 3) == 1
    assert doubts(2 * most, 1) == doubts(most, 10) == doubts(least, 10) == 0


def test_a_look_begins_where_the_work_is_in_sight_and_some_visitors_look_twice(corridor):
    found = looks(corridor, side(x=16))
    at = 2.25 + 0.5 * (found.step - 32 * found.visitor)
    assert 4 < at.min() < 9 and at.max() < 18 and 10 < np.median(at) < 15.5
    assert len(found.visitor) / len(set(found.visitor)) == pytest.approx(1.11, abs=0.025)
    assert np.log(found.seconds).std() == pytest.approx(1.06, abs=0.08)


def test_a_visitor_who_has_just_looked_is_less_keen(corridor):
    ahead = rectangle((19.87, 2, 1.6), (-1, 0, 0), (2, 2))
    early = [side(x=x, size=(2, 2)) for x in (4, 6.5, 9)]
    fresh, sated = (
        looks(corridor, ahead, *others, pace=0.3, venue="transit") for others in ((), early)
    )
    assert len(set(sated.visitor[sated.panel == 0])) < 0.85 * len(set(fresh.visitor))


def test_whoever_waits_before_an_ad_glances_at_it_again_and_again(corridor):
    walking, waiting = (looks(corridor, side(), pace=pace, venue="transit") for pace in (1.3, 0.05))
    each = [len(found.visitor) / len(set(found.visitor)) for found in (walking, waiting)]
    assert 1.1 < each[0] < 1.7 and 4 < each[1] < 12


@pytest.mark.parametrize("venue", ["museum", "transit"])
def test_generated_levels_vary_in_what_a_model_must_learn(venue):
    random = np.random.default_rng(0)
    levels = [generated_level(venue, random) for _ in range(150)]
    spans = np.array([np.ptp(level.vertices, axis=0) for level in levels])
    assert 6 <= spans[:, :2].min() < 7 and spans[:, :2].max() > 45
    assert 3.3 < spans[:, 2].min() < 3.6 and spans[:, 2].max() > 6
    assert 0.6 < np.mean([bool(level.lights) for level in levels]) < 0.9
    assert 0.6 < np.mean([bool(level.places) for level in levels]) < 0.9
    assert 50 < np.median([lamp.watts for level in levels for lamp in level.lights]) < 150
    roles = {place.role for level in levels for place in level.places}
    assert (Role.PLATFORM in roles) == (venue == "transit") and len(roles) >= 5
    assert {place.low[2] for level in levels for place in level.places} == {0}
    for level in levels:  # every part is a solid box
        corners = level.vertices[level.triangles].reshape(-1, 36, 3)
        assert np.ptp(corners, axis=1).min() > 0.05


@pytest.mark.parametrize("venue", ["museum", "transit"])
def test_generated_hangs_vary_in_size_shape_height_and_closeness(venue):
    walls = WallMount(survey(room(30, 20, 6)), None, WallSettings(), VENUES[venue].furnishing)
    random = np.random.default_rng(0)
    hangs = [generated_hang(walls, venue, random) for _ in range(16)]
    size, z = np.vstack([h.size for h in hangs]), np.concatenate([h.center[:, 2] for h in hangs])
    sides, aspects = np.sqrt(size.prod(axis=1)), np.log(size[:, 0] / size[:, 1])
    assert (np.median(sides) > 1) == (venue == "transit") and sides.min() > 0.19
    assert aspects.mean() == pytest.approx(0, abs=0.1) and 0.25 < aspects.std() < 0.5
    assert 0.5 < (np.abs(z - 1.55) < 0.3).mean() < 0.85 and z.min() < 1 and 2.8 < z.max() < 3.5
    assert min(map(len, hangs)) == 5 and max(map(len, hangs)) > 35


def test_features_of_one_standing_visitor_have_their_closed_forms(corridor):
    eye, heading = np.array([(10, 3.13, 1.6)]), np.array([(0, -1.0, 0)])
    standing = Trajectories(np.zeros(1, int), eye, heading, np.array([8.0]))
    traffic = Traffic.of(standing, corridor.survey, VisitorSettings())
    works = side(size=(2, 2)), side(x=7), side(x=13, z=2.6)
    found = features(replace(corridor, trajectories=standing, traffic=traffic), *works)
    squares = np.array([9, 18, 19])
    assert found["facing"] == pytest.approx(3 / np.sqrt(squares))
    assert found["approach"] == pytest.approx([1, 0.5**0.5, 0.5**0.5])
    assert found["off_eye_level"] == pytest.approx([0, 0, np.hypot(1, 0.2) - 0.2], abs=1e-3)
    heeded = 8 * (0.5 + 0.5 * 0.5 ** (np.array([0, 45, 45]) / 60) ** 4)
    assert found["in_view_s"] == pytest.approx(heeded)
    prominent = heeded * found["facing"] / (squares + 4)
    assert found["apparent_size"] == pytest.approx(prominent * (4, 1, 1))
    assert found["noticed"] == pytest.approx(1 - np.exp(-1.5 * prominent * (2, 1, 1)), rel=1e-4)

    sites = sites_of(corridor.survey, works[1:2])
    crowd = Trajectories(
        np.arange(VISITORS), *(np.repeat(a, VISITORS, 0) for a in (eye, heading, [8.0]))
    )
    audience = Audience(sites, np.zeros(1), crowd, VisitorSettings(), corridor.survey.sight)
    lookers = len(set(audience.look(np.random.default_rng(0)).visitor)) / VISITORS
    assert lookers / found["noticed"][1] == pytest.approx(2 / 3, abs=0.04)


def test_a_billboard_is_seen_from_farther_than_a_poster():
    studied = study(room(40, 8, 5).level(routes=(np.array([(10, 4, 0.0), (20, 4, 0.0)]),)))
    ends = (rectangle((39.87, 4, 2), (-1, 0, 0), size) for size in ((1, 1), (5, 3)))
    poster, billboard = features(studied, *ends)["in_view_s"]
    assert poster == 0 and billboard > 0.8 * studied.trajectories.visit_s
