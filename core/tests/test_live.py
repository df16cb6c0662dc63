"""Panels that are moved by hand: their figures against a full scoring, and their mounts."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import marker, room
from placement_levels import rooms

from gaze_core import Brief, Group, HungPanel, Pipeline, finish
from gaze_core.brief.brief import Box, Rules
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Role
from gaze_core.live import faults
from gaze_core.live.forecast import LiveForecast
from gaze_core.live.holding import Grip
from gaze_core.placement.goals.measures import MEASURES
from gaze_core.result import as_rectangles

NORTH, EAST, WEST = (0, 1, 0), (1, 0, 0), (-1, 0, 0)


@pytest.fixture(scope="module")
def gallery():
    """Two rooms of 6 m, with a doorway between them and a cabinet by the south wall."""
    blockout = rooms(2, 1)
    blockout.box((8, 0, 0), (9, 0.3, 2), "Cabinet")
    groups = Group("A", count=5), Group("B", count=3, metric="impressions")
    groups += (Group("C", count=2, metric="reach"),)
    rules = Rules(boxes=(Box("Alarm", True, (10.5, -1, 0), (11, 1, 3)),))
    brief = Brief(groups=groups, visitors=VisitorSettings(simulated=12), rules=rules)
    pipeline = Pipeline()
    return pipeline, finish(pipeline.place(blockout.level(), brief))


@pytest.fixture(scope="module")
def hall():
    """Totems, and a platform 0.15 m high in one corner."""
    blockout = room(24, 10, 4.5)
    blockout.box((18, 0, 0), (24, 3, 0.15), "Step")
    level = blockout.level(
        places=(marker("In", Role.ENTRANCE, 1, 5), marker("Out", Role.EXIT, 23, 5))
    )
    brief = Brief(visitors=VisitorSettings("transit", simulated=10))
    hung = [totem(f"T{n}", (5 + 3 * n, 3 + 4 * (n % 2), 1.5)) for n in range(5)]
    pipeline = Pipeline()
    return pipeline, finish(pipeline.score(level, brief, hung))


def totem(name, center):
    return HungPanel(name, center, WEST, 1.2, 1.8, mount="standing")


def picture(center, normal=NORTH):
    return HungPanel("P", center, normal, 0.8, 0.6, "A", mount="wall")


def grip(result, start):
    return Grip(result.survey, start)


def assert_as_scored(live, pipeline, result, hung):
    scored = finish(pipeline.score(result.survey.level, result.brief, list(hung.values())))
    figures = live.figures(panel.id for panel in scored.panels)
    wanted = [
        getattr(panel, MEASURES[figure.metric].field)
        for panel, figure in zip(scored.panels, figures.panels, strict=True)
    ]
    assert [each.now for each in figures.panels] == pytest.approx(wanted, rel=1e-4)
    totals = {group.name: group.value for group in scored.groups}
    assert {each.name: each.now for each in figures.groups} == pytest.approx(totals, rel=1e-4)


def test_moves_along_walls_give_the_figures_of_scoring(gallery):
    pipeline, result = gallery
    live, hung = LiveForecast(result), {each.name: each for each in as_rectangles(result)}
    random = np.random.default_rng(3)
    for step in range(12):
        moved = []
        for name in random.choice(list(hung), 1 + step % 3, replace=False):
            center = random.uniform((0.6, 0.6, 1.2), (11.4, 5.4, 1.9))
            dragged = replace(hung[name], center=tuple(center), width=random.uniform(0.4, 2.2))
            moved.append(grip(result, hung[name]).held(dragged))
        hung |= {panel.name: panel for panel in moved}
        live.move(*moved)
        if step % 4 == 3:
            assert_as_scored(live, pipeline, result, hung)


def test_a_panel_that_stands_free_hides_others_as_in_scoring(hall):
    pipeline, result = hall
    live, hung = LiveForecast(result), {each.name: each for each in as_rectangles(result)}
    hung["T0"] = replace(hung["T0"], center=(10.2, 3.2, 1.5))
    behind = next(each for each in live.move(hung["T0"]).panels if each.name == "T2")
    assert behind.now < 0.8 * behind.before
    assert_as_scored(live, pipeline, result, hung)


def test_settling_reaches_panels_that_a_move_has_no_time_for(hall, monkeypatch):
    monkeypatch.setattr("gaze_core.live.forecast.MOST_HIDDEN", 0)
    pipeline, result = hall
    live, hung = LiveForecast(result), {each.name: each for each in as_rectangles(result)}
    hung["T0"] = replace(hung["T0"], center=(10.2, 3.2, 1.5))
    live.move(hung["T0"])
    live.settle()
    assert_as_scored(live, pipeline, result, hung)


def test_a_move_names_the_neighbours_and_moving_back_restores_them(gallery):
    result = gallery[1]
    live, (first, second, *_) = LiveForecast(result), as_rectangles(result)
    figures = live.move(replace(second, name=first.name, center=np.add(second.center, (0, 0, 0.3))))
    assert figures.panels[0].name == first.name and live.overlaps(first.name)
    crowded = next(each for each in figures.panels if each.name == second.name)
    assert crowded.now < 0.9 * crowded.before
    figures = live.move(first)
    assert not live.overlaps(first.name)
    for each in (*figures.panels, *figures.groups):
        assert each.now == pytest.approx(each.before, rel=1e-4)


@pytest.mark.parametrize(
    ("dragged", "center", "normal"),
    [
        ((3, 0.9, 1.8), (3, 0.13, 1.8), NORTH),  # off the wall
        ((3, -2, 1.5), (3, 0.13, 1.5), NORTH),  # out of the building
        ((0.5, 0.6, 1.5), (0.5, 0.13, 1.5), NORTH),  # another wall is only a little nearer
        ((0.5, 2, 1.5), (0.13, 2, 1.5), EAST),
        ((-1, 2, 1.5), (0.13, 2, 1.5), EAST),  # not on the outside of that wall
        ((4, 5.5, 1.5), (4, 5.87, 1.5), (0, -1, 0)),
    ],
)
def test_a_picture_goes_to_the_nearest_wall_and_faces_the_room(gallery, dragged, center, normal):
    held = grip(gallery[1], picture((2, 0.13, 1.5))).held(picture(dragged))
    assert (*held.center, *held.normal) == pytest.approx((*center, *normal), abs=1e-3)


def test_a_picture_follows_the_line_of_sight_onto_a_side_wall(gallery):
    held = grip(gallery[1], picture((2, 0.13, 1.5)))
    held = held.held(picture((-2, 0.13, 1.5)), eye=np.array([2, 4.13, 1.5]))
    assert (*held.center, *held.normal) == pytest.approx((0.13, 2.26, 1.5, *EAST), abs=1e-3)


def test_a_picture_crosses_a_doorway_in_its_plane(gallery):
    result = gallery[1]
    start = grip(result, picture((2, 0.13, 1.5))).held(picture((5.5, 1.5, 1.5)))
    held = grip(result, start).held(replace(start, center=(start.center[0], 3, 1.5)))
    assert (held.center[0], *held.normal) == pytest.approx((start.center[0], *WEST))
    assert faults.Inspector(result).fault(held) == faults.NO_WALL


def test_a_totem_keeps_its_height_over_the_ground_unless_it_is_raised(hall):
    start = totem("T", (5, 2, 1.5))
    held = grip(hall[1], start)
    assert held.held(replace(start, center=(21, 1.5, 2.7))).center == pytest.approx((21, 1.5, 1.65))
    assert held.held(replace(start, height=2.4)).center == pytest.approx((5, 2, 1.8))
    assert held.held(replace(start, center=(5, 2, 1.9))).center == pytest.approx((5, 2, 1.9))


def test_faults_are_named_and_placed_panels_have_none(gallery, hall):
    inspector = faults.Inspector(gallery[1])
    assert not any(map(inspector.fault, as_rectangles(gallery[1])))
    assert inspector.fault(picture((5.87, 2.3, 1.5), WEST)) == faults.OVERHANGS
    assert inspector.fault(picture((7.8, 0.13, 1.5))) == faults.BLOCKED
    assert inspector.fault(picture((10.3, 0.13, 1.5))) == faults.KEPT_OUT
    inspector = faults.Inspector(hall[1])
    assert inspector.fault(totem("T", (12, 1.8, 1.5))) == ""
    assert inspector.fault(totem("T", (12, 0.2, 1.5))) == faults.UNSOUND["standing"]
