"""Placing again after an edit, against a pipeline that has never seen the level."""

from dataclasses import replace

import numpy as np
import pytest

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.attention.refresh import untouched
from gaze_core.level.blockout import Blockout
from gaze_core.level.edit import Edit
from gaze_core.level.level import Light
from gaze_core.level.walls.strips import COLUMN_M
from gaze_core.mounts.wall import WallMount
from gaze_core.result import as_rectangles
from gaze_core.stages import KEPT_ROUTES

ROOMS, SIDE = 5, 6.0
BRIEF = Brief(groups=(Group(count=8, sizes=((0.8, 0.6),)),))
BRIEF = replace(BRIEF, search=replace(BRIEF.search, steps=30))
BRIEF = replace(BRIEF, visitors=replace(BRIEF.visitors, simulated=40))
STOOL = (2.0, 2.0, 0.0), (2.4, 2.4, 0.5)
LAMP = (3.0, 3.0, 2.8)


def enfilade(thing=STOOL, lamp=LAMP, colour=None):
    """Rooms in a row, with their doorways at the back and the front in turn."""
    blockout = Blockout()
    blockout.room((0, 0), (ROOMS * SIDE, SIDE))
    for room in range(1, ROOMS):
        door = (0.6, 2.0) if room % 2 else (4.0, 5.4)
        blockout.wall((room * SIDE, 0), (room * SIDE, SIDE), doorway=door)
    # In a symmetric level, even a stool turns the level's own axes, and nothing can be kept.
    blockout.box((27.5, 2.0, 0), (28.5, 3.5, 3.2), "Pier")
    if thing:
        blockout.box(*thing, "Thing", colour=colour)
    return blockout.level(lights=(Light(lamp, 100.0), Light((26.0, 3.0, 2.8), 100.0)))


def hung(result):
    return [replace(each, brief_key=result.brief_key) for each in as_rectangles(result)]


@pytest.fixture(scope="module")
def placed():
    """All levels count as large for this pipeline. Every test leaves it in another state."""
    pipeline = Pipeline(large_m2=0)
    return pipeline, finish(pipeline.place(enfilade(), BRIEF))


def a_stool(random, _):
    x, y = random.uniform(1.5, 4, 2) + np.array([SIDE, 0])
    return enfilade(((x, y, 0), (x + 0.4, y + 0.4, 0.7)))


def a_crate_before_a_panel(random, first):
    on_long_walls = [each for each in first.panels if abs(each.normal[1]) > 0.9]
    panel = on_long_walls[random.integers(len(on_long_walls))]
    x, y = np.add(panel.center, np.multiply(panel.normal, 0.35))[:2]
    return enfilade(((x - 0.3, y - 0.3, 0), (x + 0.3, y + 0.3, 1.9)))


def a_lamp(random, _):
    return enfilade(lamp=(*random.uniform(1, 5, 2).tolist(), 2.8))


def no_stool(*_):
    return enfilade(None)


def a_crate_in_a_doorway(*_):
    return enfilade(((4 * SIDE - 0.5, 3.9, 0), (4 * SIDE + 0.5, 5.5, 1.9)))


def a_wall(random, _):
    x = 2 * SIDE + random.uniform(2, 4)
    return enfilade(((x, 1.2, 0), (x + 0.2, SIDE, 3.2)))


def in_order(*columns):
    rows = np.column_stack(columns).round(3) + 0.0
    return rows[np.lexsort(rows.T)]


def assert_same_survey(survey, fresh):
    """The same cells, links and bare wall, however they are numbered."""

    def facts(it):
        points, walls = it.network.points, it.walls
        ends = it.network.lengths.nonzero()
        column, row = np.nonzero(np.isfinite(walls.depth) & np.isfinite(walls.drop)[:, None])
        along = (walls.number[column] + 0.5) * COLUMN_M
        bare = walls.strips.point(walls.strip[column], along, row, walls.depth[column, row])
        return (
            in_order(it.floor.points, points[it.floor.node], it.floor.edge),
            in_order(points[ends[0]], points[ends[1]], it.network.area[ends[0]]),
            in_order(bare),
        )

    for found, wanted in zip(facts(survey), facts(fresh), strict=True):
        np.testing.assert_allclose(found, wanted, atol=2e-3)


@pytest.mark.parametrize("edit", [a_stool, a_crate_before_a_panel, a_lamp, no_stool])
def test_a_small_edit_keeps_the_visitors_and_leaves_nothing_stale(placed, edit):
    pipeline, first = placed
    level = edit(np.random.default_rng(4), first)
    result = finish(pipeline.place(level, BRIEF, hung(first)))
    now, kept = result.forecaster, result.candidates
    assert (KEPT_ROUTES in result.warnings) == result.survey.is_mended == (edit is not a_lamp)
    assert_same_survey(result.survey, finish(Pipeline().survey(level, BRIEF)))
    mount = WallMount(result.survey, now.trajectories, BRIEF.walls, BRIEF.visitors.usual.furnishing)
    sites = mount.sites(BRIEF.groups[0].sizes)
    for name in ("center", "run", "node"):
        np.testing.assert_array_equal(getattr(kept.sites, name), getattr(sites, name))

    # Far forecasts were kept, and all are what these visitors give when nothing is kept.
    source = untouched(first.forecaster, first.candidates.sites, now, kept.sites)
    assert (source >= 0).mean() > 0.2
    anew = finish(now.forecast(kept.sites))
    np.testing.assert_allclose(kept.alone, anew.alone, rtol=0.03)
    everywhere = np.arange(len(kept.sites))
    np.testing.assert_allclose(kept.crowding(everywhere), anew.crowding(everywhere), rtol=1e-6)

    visits = now.trajectories
    goes_on = np.diff(visits.visitor) == 0
    knees = visits.eye - (0, 0, now.eye_height - 0.55)
    assert not (now.survey.solid.blocked(knees[:-1], np.diff(knees, axis=0)) & goes_on).any()
    assert np.linalg.norm(np.diff(knees, axis=0), axis=1)[goes_on].max() < 1.2
    center, normal = np.array([(each.center, each.normal) for each in result.panels]).swapaxes(0, 1)
    assert not now.survey.solid.blocked(center, 0.5 * normal).any()
    moved = {each.center for each in first.panels} - {each.center for each in result.panels}
    assert len(moved) == (edit is a_crate_before_a_panel)

    scored = finish(pipeline.score(level, BRIEF, hung(result), against_even=False))
    assert [it.gaze_s for it in scored.panels] == pytest.approx([it.gaze_s for it in result.panels])


def test_kept_visitors_give_a_total_like_new_ones(placed):
    pipeline, first = placed
    level = a_crate_before_a_panel(np.random.default_rng(5), first)
    kept, fresh = (
        finish(each.score(level, BRIEF, hung(first), against_even=False))
        for each in (pipeline, Pipeline())
    )
    assert KEPT_ROUTES in kept.warnings
    assert kept.groups[0].gaze_s == pytest.approx(fresh.groups[0].gaze_s, rel=0.05)


def test_an_edit_that_is_taken_back_gives_the_first_figures(placed):
    pipeline, first = placed
    finish(pipeline.place(a_stool(np.random.default_rng(6), first), BRIEF, hung(first)))
    back = finish(pipeline.place(enfilade(), BRIEF, hung(first)))
    assert back.warnings == first.warnings
    assert [it.gaze_s for it in back.panels] == pytest.approx([it.gaze_s for it in first.panels])


@pytest.mark.parametrize("edit", [a_crate_in_a_doorway, a_wall])
def test_an_edit_of_the_ways_gives_just_what_a_first_run_does(edit):
    pipeline, level = Pipeline(large_m2=0), edit(np.random.default_rng(7), None)
    for before, after in (enfilade(), level), (level, enfilade()):  # closing a way, and opening it
        finish(pipeline.forecaster(before, BRIEF))
        kept, fresh = (finish(each.forecaster(after, BRIEF)) for each in (pipeline, Pipeline()))
        assert_same_survey(kept.survey, fresh.survey)
        np.testing.assert_array_equal(kept.trajectories.eye, fresh.trajectories.eye)


@pytest.mark.parametrize(
    ("pipeline", "afresh"), [(Pipeline(large_m2=0), True), (Pipeline(), False)]
)
def test_starting_afresh_and_a_small_level_keep_nothing_of_an_edit(placed, pipeline, afresh):
    finish(pipeline.forecaster(a_stool(np.random.default_rng(8), None), BRIEF))
    result = finish(pipeline.place(enfilade(), BRIEF, afresh=afresh))
    assert (result.panels, result.warnings) == (placed[1].panels, placed[1].warnings)


def test_an_edit_is_boxed_whether_an_object_moves_leaves_or_is_repainted():
    def boxes(level):
        edit = Edit.between(enfilade(), level)
        return np.stack([edit.low, edit.high], axis=1)

    moved = (9.0, 1.0, 0.0), (9.4, 1.4, 0.5)
    np.testing.assert_allclose(boxes(enfilade(moved)), [STOOL, moved])
    np.testing.assert_allclose(boxes(enfilade(None)), [STOOL])
    np.testing.assert_allclose(boxes(enfilade(colour=(1, 0, 0))), [STOOL, STOOL])
    assert not len(boxes(enfilade(lamp=(1.0, 1.0, 2.0))))
