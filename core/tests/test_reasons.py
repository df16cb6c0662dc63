"""A weak panel is told what holds it back, in figures that agree with those beside it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from buildings import room, two_rooms

from gaze_core import Brief, Group, HungPanel, Pipeline, finish
from gaze_core.attention.generated_levels import gallery, station
from gaze_core.brief.visitors import CameraSettings, VisitorSettings
from gaze_core.result import as_rectangles

DRAWBACKS = ("too small", "too oblique", "too brief", "hidden by", "outshone by")
STRENGTHS = ("looks large", "seen squarely", "long in view", "few rivals", "no one thing sets")
LANES = (4, 12, 20, 28)
WEST = (-1, 0, 0)


def lanes(first_from=2.0):
    """Four like corridors, each walked toward a like panel. The tests spoil the first."""
    blockout = room(24, 32, height=4)
    for y in (8, 16, 24):
        blockout.wall((0, y), (24, y), height=4, doorway=(0.5, 1.5))
    starts = (first_from, 2, 2, 2)
    routes = tuple(
        np.array([(x, y, 0.0), (17, y, 0.0)]) for x, y in zip(starts, LANES, strict=True)
    )
    panels = [HungPanel(f"Ad {y}", (22, y, 1.6), WEST, 2.0, 2.0) for y in LANES]
    return blockout, routes, panels


def scored(blockout, routes, panels, venue="transit"):
    brief = Brief(visitors=VisitorSettings(venue, simulated=40, attention="free"))
    return finish(Pipeline().score(blockout.level(routes=routes), brief, panels)).panels


def sole(drawback, panel):
    """The reason that names this drawback, having checked that no other of the five is named."""
    named = [reason for reason in panel.reasons if reason.startswith(DRAWBACKS)]
    assert len(named) == 1 and named[0].startswith(drawback), panel.reasons
    return named[0]


def numbers(reason):
    return [float(word) for word in re.findall(r"\d+\.?\d*", reason[reason.rindex("(") :])]


def test_like_panels_are_given_no_difference():
    assert {panel.reasons for panel in scored(*lanes())} == {("no one thing holds it back",)}


@pytest.mark.parametrize("venue", ["transit", "road"])
def test_too_small(venue):
    blockout, routes, panels = lanes()
    panels[0] = replace(panels[0], width=0.7, height=0.7)
    reason = sole("too small", scored(blockout, routes, panels, venue)[0])
    own, usual = numbers(reason)
    assert np.degrees(0.7 / 20) < own < np.degrees(0.7 / 5) and own < usual / 2
    assert reason.endswith("enlarge it")


def test_too_oblique():
    blockout, routes, panels = lanes()
    turn = np.radians(70)
    panels[0] = replace(panels[0], normal=(-np.cos(turn), np.sin(turn), 0))
    own, usual = numbers(sole("too oblique", scored(blockout, routes, panels)[0]))
    assert own == pytest.approx(70, abs=3) and usual < 10


def test_too_brief():
    own, usual = numbers(sole("too brief", scored(*lanes(first_from=13))[0]))
    assert own / usual == pytest.approx(4 / 15, rel=0.3)


def test_hidden_by_an_object():
    blockout, routes, panels = lanes()
    blockout.box((21.2, 2, 0), (21.7, 4.3, 4), name="Ticket <machine>")
    blockout.box((22.03, 2, 0), (22.2, 6, 4), name="Hoarding")
    reason = sole("hidden by “Ticket <machine>” (", scored(blockout, routes, panels)[0])
    assert numbers(reason) == [pytest.approx(65, abs=20)]


def test_hidden_by_a_panel():
    blockout, routes, panels = lanes()
    flat = HungPanel("Poster", (10, 31.87, 1.6), (0, -1, 0), 1.0, 1.0)
    screen = HungPanel("Screen", (21, 4, 1.6), WEST, 3.0, 3.0)
    behind = scored(blockout, routes, [*panels, flat, screen])[0]
    assert behind.reasons[0] == "no visitor can see it"
    assert numbers(sole("hidden by “Screen” (", behind)) == [100]


def long_wall():
    works = [HungPanel(f"Work {x}", (x, 0.13, 1.5), (0, 1, 0), 0.8, 0.6) for x in (12, 22, 32, 42)]
    return room(54, 5), (np.array([(1, 2.5, 0.0), (53, 2.5, 0.0)]),), works


def test_outshone_by_a_panel_which_costs_what_is_said():
    blockout, routes, works = long_wall()
    mural = HungPanel("Mural", (23.1, 0.13, 1.5), (0, 1, 0), 1.3, 1.9)
    *_, before, _, _ = scored(blockout, routes, works, "museum")
    _, after, *_, larger = scored(blockout, routes, [*works, mural], "museum")
    cost = 100 * (1 - after.gaze_s / before.gaze_s)
    assert numbers(sole("outshone by “Mural” (", after)) == [pytest.approx(cost, abs=1)]
    assert not any("outshone" in reason for reason in larger.reasons)


def test_outshone_by_a_picture_of_the_level():
    blockout, routes, works = long_wall()
    blockout.box((22.45, 0.1, 0.6), (23.75, 0.14, 2.4), name="Old Painting")
    sole("outshone by “Old Painting” (", scored(blockout, routes, works, "museum")[1])


def test_equal_neighbours_only_crowd_each_other():
    blockout, routes, works = long_wall()
    twin = replace(works[1], name="Twin", center=(22.85, 0.13, 1.5))
    panels = {panel.id: panel for panel in scored(blockout, routes, [*works, twin], "museum")}
    stronger = max(panels["Twin"], panels["Work 22"], key=lambda panel: panel.gaze_s)
    assert stronger.reasons[0].startswith("crowded by")


def test_a_panel_that_few_pass_is_off_the_main_routes():
    blockout, routes, panels = lanes()
    quiet = scored(blockout, (routes[0], *routes[1:] * 3), panels)[0]
    assert quiet.reasons[0].startswith("off the main routes")
    assert numbers(quiet.reasons[0]) == pytest.approx([10, 30], abs=3)


def test_a_board_far_beside_the_road_is_off_to_one_side_of_drivers():
    blockout = room(400, 120, height=30)
    routes = (np.array([(5, 10, 0.0), (395, 10, 0.0)]),)
    boards = [HungPanel(f"{x}", (x, 22, 4), WEST, 6.0, 3.0) for x in (200, 260, 320, 380)]
    aside = HungPanel("Aside", (60, 40, 4), (-0.6, -0.8, 0), 12.0, 6.0)
    *_, panel = scored(blockout, routes, [*boards, aside], "road")
    reason = next(reason for reason in panel.reasons if reason.startswith("off to one side"))
    assert numbers(reason)[0] > 30 > numbers(reason)[1] and "drivers" in reason


def test_a_panel_that_turns_its_back_is_told_so():
    _, routes, panels = lanes()
    turned = replace(panels[0], center=(20, 4, 1.6), normal=(1, 0, 0))
    sole("too oblique", scored(room(24, 8), routes[:1], [turned])[0])


def test_a_lone_panel_is_compared_with_the_models_training():
    work = HungPanel("Work", (4, 0.13, 2.7), (0, 1, 0), 0.4, 0.3)
    (panel,) = finish(Pipeline().score(two_rooms().level(), Brief(), [work])).panels
    assert panel.reasons[0] == "too high (1.1 m above eye level): lower it"
    assert panel.reasons[1].startswith("too small")


def test_a_panel_with_impressions_is_not_called_unseen():
    level = room(70, 6).level(routes=(np.array([(2, 3, 0.0), (8, 3, 0.0)]),))
    work = HungPanel("Work", (69.87, 3, 1.6), WEST, 1.2, 1.2)
    brief = Brief(camera=CameraSettings(field_of_view=10.0))
    (panel,) = finish(Pipeline().score(level, brief, [work])).panels
    assert panel.reach == 1 and panel.reasons[0].startswith("too small")


@pytest.mark.parametrize(("venue", "build"), [("museum", gallery), ("transit", station)])
@pytest.mark.parametrize(("seed", "count"), [(1, 3), (2, 12), (3, 12)])
def test_reasons_side_with_the_figures_and_scoring_repeats_them(venue, build, seed, count):
    level, pipeline = build(np.random.default_rng(seed)), Pipeline()
    brief = Brief(groups=(Group(count=count),), visitors=VisitorSettings(venue, simulated=30))
    placed = finish(pipeline.place(level, brief))
    again = finish(pipeline.score(level, brief, as_rectangles(placed)))
    assert [panel.reasons for panel in again.panels] == [panel.reasons for panel in placed.panels]
    gaze = {panel.id: panel.gaze_s for panel in placed.panels}
    in_view = np.median([panel.in_view_s for panel in placed.panels])
    for panel in placed.panels:
        assert 1 <= len(panel.reasons) <= 3
        for reason in panel.reasons:
            strong = panel.gaze_s > 1.02 * np.median(list(gaze.values()))
            assert reason.startswith(STRENGTHS) == strong, reason
            if reason.startswith(("too small", "too brief", "seen squarely", "few rivals")):
                assert numbers(reason)[0] <= numbers(reason)[1], reason
            if reason.startswith(("looks large", "long in view", "too oblique")):
                assert numbers(reason)[0] >= numbers(reason)[1], reason
            assert not reason.startswith("too brief") or panel.in_view_s <= in_view
            assert not reason.startswith("long in view") or panel.in_view_s >= in_view
            if rival := re.match("outshone by “(Panel.*)”", reason):
                assert gaze[rival[1]] > panel.gaze_s
