"""The shipped models are held to common sense."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import (
    SIZE,
    marker,
    moved,
    panels,
    rectangle,
    room,
    study,
    subdivided,
    survey,
    two_rooms,
    two_storeys,
    walls_of,
)

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.attention.model_file import shipped_model
from gaze_core.attention.surroundings import HALF_LIT, LIGHT_RANGE_M, NO_PLACE_M
from gaze_core.brief.brief import Search
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Light, Role
from gaze_core.mounts.rectangles import sites_of

SOUTH = (0, 1, 0)


@pytest.fixture(scope="module", params=["museum", "transit"])
def visitors(request):
    return VisitorSettings(request.param)


@pytest.fixture(scope="module")
def rooms(visitors):
    return study(two_rooms().level(), visitors=visitors)


@pytest.fixture(scope="module")
def free(rooms):
    return walls_of(rooms.survey).sites([SIZE])


def alone(studied, sites):
    return finish(studied.forecast(sites)).alone


def test_larger_never_gets_less(rooms, free):
    gaze = np.array(
        [alone(rooms, replace(free, size=free.size * scale)) for scale in (0.3, 0.9, 1, 1.02, 2, 6)]
    )
    assert (np.diff(gaze, axis=0) > 0).all()


@pytest.mark.parametrize("heights", [(1.6, 1.8, 2.1, 2.8), (1.35, 1.1, 0.8, 0.5)])
def test_nearer_eye_level_never_gets_less(rooms, free, heights):
    gaze = np.array(
        [alone(rooms, replace(free, center=free.center * (1, 1, 0) + (0, 0, z))) for z in heights]
    )
    assert (np.diff(gaze, axis=0) < 0).all()


def test_better_lit_never_gets_less(visitors, free):
    lamps = [
        (),
        (Light((4, 2, 3), 20),),
        (Light((4, 2, 3), 200),),
        (Light((4, 2, 3), 200), Light((11, 3, 3), 90)),
    ]
    gaze = np.array(
        [
            alone(study(two_rooms().level(lights=lights), visitors=visitors), free)
            for lights in lamps
        ]
    )
    assert (np.diff(gaze, axis=0) >= 0).all() and (gaze[-1] > gaze[0]).all()


def test_facing_the_flow_gets_more(visitors):
    level = room(20, 4).level(routes=(np.array([(2, 2, 0.0), (18, 2, 0.0)]),))
    ahead, behind = rectangle((19.87, 2, 1.5), (-1, 0, 0)), rectangle((0.13, 2, 1.5), (1, 0, 0))
    ahead, behind = panels(study(level, visitors=visitors), ahead, behind)
    assert ahead.gaze_s > 1.1 * behind.gaze_s


def test_a_close_neighbour_takes_more_than_a_far_one_and_none_is_taken_through_a_wall(rooms):
    own = rectangle((7.2, 0.13, 1.5), SOUTH)

    def beside(*others):
        return panels(rooms, own, *others)[0].gaze_s

    close, far, next_door = (rectangle((x, 0.13, 1.5), SOUTH) for x in (6.2, 2.0, 8.8))
    assert beside(close) < beside(far) < beside()
    assert beside(close) < 0.85 * beside() or rooms.visitors.settled_attention == "busy"
    for apart in next_door, rectangle((8.13, 0.7, 1.5), (1, 0, 0)):
        both = finish(rooms.forecast(sites_of(rooms.survey, [own, apart])))
        assert not both.crowding(np.arange(2)).any()


def test_gaze_is_the_formula_of_the_design(rooms, free):
    forecast, chosen = finish(rooms.forecast(free)), np.arange(0, len(free), 9)
    rivalry = forecast.rivalry.toarray()
    earned, visit_s = [], rooms.trajectories.visit_s
    for i in chosen:
        crowding = sum(
            rivalry[forecast.spot[i], forecast.spot[j]] * forecast.pull[j] for j in chosen if j != i
        )
        earned.append(forecast.alone[i] / (1 + crowding))
    in_time = np.multiply(earned, visit_s / np.hypot(sum(earned), visit_s))
    assert forecast.gaze(chosen) == pytest.approx(in_time)
    assert finish(rooms.forecast(free.take(chosen))).gaze(np.arange(len(chosen))) == pytest.approx(
        forecast.gaze(chosen)
    )


def test_a_total_levels_off_and_never_outlasts_the_visit(rooms, free):
    forecast = finish(rooms.forecast(free))
    few, many, every = (forecast.gaze(np.arange(0, len(free), step)).sum() for step in (24, 4, 1))
    assert few < many < 5.5 * few and every < 3.6 * many  # for 6 and 4 times the panels
    assert every < 1.6 * many or rooms.visitors.settled_attention == "busy"
    assert every <= rooms.trajectories.visit_s + 1e-9


@pytest.mark.parametrize("change", ["turned", "far away", "mirrored", "flipped", "subdivided"])
def test_changing_how_a_level_is_modelled_changes_almost_nothing(visitors, change):
    level = two_storeys().level(
        places=(marker("Entrance", Role.ENTRANCE, 13, 7), marker("Exit", Role.EXIT, 1, 7, 3.4))
    )
    other, move = {
        "turned": moved(level, 37),
        "far away": moved(level, 0, (10_000.3, -9_999.6, 120)),
        "mirrored": moved(level, 90, mirror=True),
        "flipped": (replace(level, triangles=level.triangles[:, ::-1]), np.asarray),
        "subdivided": (subdivided(level, 2), np.asarray),
    }[change]
    before, after = study(level, visitors=visitors), study(other, visitors=visitors)
    sites, again = walls_of(before.survey).sites([SIZE]), walls_of(after.survey).sites([SIZE])
    assert len(again) == pytest.approx(len(sites), rel=0.04)
    twins = np.linalg.norm(move(sites.center)[:, None] - again.center, axis=2).argmin(axis=1)
    gaze, same = alone(before, sites), alone(after, again)[twins]
    assert same.sum() == pytest.approx(gaze.sum(), rel=0.03 if visitors.venue == "museum" else 0.06)
    assert np.median(np.abs(same - gaze)) < 0.06 * gaze.mean()


def test_the_papers_features_have_their_closed_forms():
    lamps = Light((20, 3.13, 10), 100), Light((20, -3, 10), 100), Light((20, 30, 10), 100)
    level = room(40, 40, height=20).level(
        lights=lamps, places=(marker("Exit", Role.EXIT, 23, 4.13),)
    )
    studied = study(level, visitors=VisitorSettings(simulated=10))
    high, low = (rectangle((20, 0.13, z), SOUTH) for z in (10, 2.5))
    features = finish(studied.forecast(sites_of(studied.survey, [high, low]))).features
    assert features["occlusion"] == pytest.approx(
        [0, 25], abs=2
    )  # the floor cuts a cap of (1 - 2.5 / 5) / 2
    assert features["to_entrance"] == pytest.approx(np.hypot(5, [10, 2.5]))
    assert features["to_room_centre"] == pytest.approx(19.87, abs=0.2)
    assert features["above_floor"] == pytest.approx([10, 2.5], abs=1e-3)
    assert (features["to_light"][0], features["lights_near"][0]) == pytest.approx((2.98, 1))
    falling = 100 / (4 * np.pi * 2.98**2)
    assert features["light"][0] == pytest.approx(falling / (falling + HALF_LIT), rel=0.01)


def test_features_are_defined_where_a_level_has_no_lights_or_places(rooms, free):
    features = finish(rooms.forecast(free)).features
    assert np.isfinite(features.values).all()
    assert set(features["to_lift"]) == {NO_PLACE_M} and set(features["to_light"]) == {LIGHT_RANGE_M}


def test_each_panel_has_a_range_a_share_and_reasons(rooms):
    usual = [rectangle((x, 0.13, 1.55), SOUTH) for x in (1.5, 4, 6.5, 11)]
    *_, large, high = hung = panels(
        rooms,
        *usual,
        rectangle((4, 5.87, 1.55), (0, -1, 0), (3, 2)),
        rectangle((11, 5.87, 2.8), (0, -1, 0)),
    )
    assert large.reasons[0].startswith("looks large") and high.reasons[0].startswith("too high")
    for panel in hung:
        assert panel.gaze_low_s < panel.gaze_s < panel.gaze_high_s and 0 < panel.looked < 1
        assert len(panel.reasons) in (1, 2, 3)


def test_a_level_outside_the_training_is_called_out(visitors):
    pipeline, level = Pipeline(), room(30, 20, height=30).level()
    brief = Brief(visitors=visitors, level=LevelSettings(scale=1.0))
    high, usual = (
        finish(pipeline.score(level, brief, [rectangle((15, 0.13, z), SOUTH)])) for z in (25, 1.5)
    )
    assert "height above the floor" in high.warnings[0] and not usual.warnings


def test_a_work_sunk_in_its_wall_is_seen_and_one_on_the_outside_is_not(rooms):
    proud, sunk, outside = (
        panels(rooms, rectangle((4, y, 1.5), SOUTH))[0] for y in (0.13, 0.09, -0.11)
    )
    assert sunk.gaze_s == pytest.approx(proud.gaze_s, rel=0.1) and outside.gaze_s == 0


@pytest.mark.parametrize(
    ("works", "start", "seen"), [(3, None, True), (2, None, False), (3, (4, 3, 0), False)]
)
def test_a_room_that_shows_several_works_is_visited_though_cut_off(works, start, seen):
    level = two_rooms(doorway=None).level(places=(marker("Entrance", Role.ENTRANCE, 1, 3),))
    hung = [rectangle((x, 0.13, 1.5), SOUTH) for x in (4, 9, 11, 13)[: works + 1]]
    result = finish(Pipeline().score(level, Brief(level=LevelSettings(start=start)), hung))
    assert [panel.gaze_s > 0 for panel in result.panels] == [True] + [seen] * works
    assert any("no way leads" in warning for warning in result.warnings) == seen


def test_stages_are_reused_until_their_inputs_change():
    pipeline, quick = Pipeline(), {"groups": (Group(count=1),), "search": Search(steps=0)}

    def stages(level, **brief):
        result = finish(pipeline.place(level, Brief(**quick, **brief)))
        return result.survey.floor, result.forecaster.trajectories, result.candidates

    def kept(level, **brief):
        before = stages(room().level())
        return [old is new for old, new in zip(before, stages(level, **brief), strict=True)]

    assert kept(room().level(), seed=1) == [True, True, True]
    assert kept(room().level(lights=(Light((4, 3, 3), 50),))) == [True, True, False]
    assert kept(room().level(), visitors=VisitorSettings(speed=1.0)) == [True, False, False]
    assert kept(room(9).level()) == [False, False, False]


def test_an_extended_forecast_is_that_of_all_the_sites_at_once(rooms, free):
    known = finish(rooms.forecast(free.take(slice(0, None, 5)), viewable=True))
    more = replace(free, size=free.size * 1.5).take(slice(2, None, 7))
    extended = finish(rooms.extended(known.take(np.arange(3, len(known.sites))), more))
    whole = finish(rooms.forecast(extended.sites, viewable=True))
    everyone = np.arange(len(whole.sites))
    assert len(everyone) == len(known.sites) - 3 + len(more)
    assert extended.gaze(everyone) == pytest.approx(whole.gaze(everyone))
    assert extended.viewability.impressions == pytest.approx(whole.viewability.impressions)


def test_rivalry_fades_to_nothing_between_panels_that_face_each_other():
    crowding, studied = shipped_model("museum").crowding, study(room(20, 5).level())
    own = rectangle((3, 0.13, 1.5), SOUTH)
    for x in 3, 6, 9:
        other = rectangle((x, 4.87, 1.5), (0, -1, 0), (2, 1))
        metres = np.hypot(x - 3, 4.74)
        rivalry = crowding.near * np.exp(-metres / crowding.near_m) + crowding.far
        lost = max(1 - (metres / 7) ** 4, 0) * rivalry * 2**crowding.size_power
        forecast = finish(studied.forecast(sites_of(studied.survey, [own, other])))
        assert forecast.crowding(np.arange(2))[0] == pytest.approx(lost, rel=1e-4)


@pytest.mark.parametrize("change", ["partition", "pictures"])
def test_a_work_loses_to_a_partition_before_it_and_to_pictures_beside_it(change):
    places = marker("Entrance", Role.ENTRANCE, 1, 4), marker("Exit", Role.EXIT, 11, 4)
    work, changed = rectangle((6, 0.13, 1.55), SOUTH, (1, 0.8)), room(12, 8)
    if change == "partition":
        changed.box((4.5, 1.53, 0), (7.5, 1.65, 2.6))
    else:
        for x in 4.8, 7.2:
            changed.box((x - 0.5, 0.1, 1.15), (x + 0.5, 0.14, 1.95))
    before, after = (panels(study(b.level(places=places)), work)[0] for b in (room(12, 8), changed))
    assert 0.2 < after.gaze_s / before.gaze_s < 0.75


def test_pictures_are_told_from_doors_trim_and_furniture():
    blockout = room(12, 8)
    blockout.box((1, 0.1, 1.1), (2, 0.14, 1.9), "Mesh.001")
    blockout.box((5, 4, 2.2), (7, 4.05, 2.7), "Exit Sign")
    blockout.box((3, 0.1, 0), (4, 0.14, 2.1), "Mesh.002")
    blockout.box((5, 0.1, 1.0), (9, 0.13, 1.1), "Mesh.003")
    blockout.box((10, 0.1, 1.1), (11, 0.14, 1.9), "Window")
    blockout.box((2, 7.3, 1.1), (3, 7.9, 1.9), "Mesh.004")
    found = survey(blockout)
    names = [found.level.part_names[part] for part in found.pictures.part]
    assert sorted(names) == ["Exit Sign", "Exit Sign", "Mesh.001"]
    own = found.pictures.take([names.index("Mesh.001")])
    face = np.concatenate([own.center[0], own.normal[0], own.size[0]])
    assert face == pytest.approx([1.5, 0.14, 1.5, 0, 1, 0, 1, 0.8], abs=1e-5)
