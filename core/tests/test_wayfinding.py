"""First-time visitors and their signs, against mazes whose right ways are known."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.mazes import STEPS, corridors, lines, random_maze, steps_to
from benchmarks.signs import trial
from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.signs import SignSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.errors import BadInput
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import HungPanel, Place, Role
from gaze_core.result import as_rectangles
from gaze_core.signage import SignLine
from gaze_core.wayfinding.chances import Chances
from gaze_core.wayfinding.decisions import ARRIVED, WRONG, find_decisions
from gaze_core.wayfinding.errands import errands_of

CELL_M = 3.0
VISITORS = VisitorSettings(venue="transit", simulated=10)
TEE = lines([(0, 0), (0, 5)], [(-4, 2), (-4, 5), (4, 5), (4, 2)])
FAR_WALL = 5.5 * CELL_M - 0.03


def asking(*to, **settings):
    return Brief(visitors=VISITORS, signs=SignSettings(to=to, **settings))


def sign(points, size=(1.2, 0.3), name="Sign", x=0.0):
    said = (SignLine("Exit", points),)
    return HungPanel(name, (x, FAR_WALL, 2.2), (0, -1, 0), *size, mount="wall", lines=said)


def in_the_world(panel, line):
    ahead = -np.array(panel.normal[:2])
    right = np.array([ahead[1], -ahead[0]])
    return {"ahead": ahead, "back": -ahead, "right": right, "left": -right}[line.points]


@pytest.fixture(scope="module")
def tee():
    level, pipeline = corridors(TEE, (0, 0), {"Exit": (4, 2)}), Pipeline()

    def scored(*hung, brief=None, **markup):
        return finish(pipeline.score(replace(level, **markup), brief or asking("Exit"), hung))

    scored.level, scored.pipeline = level, pipeline
    return scored


def test_half_go_wrong_at_an_even_junction_and_walk_there_and_back(tee):
    found = tee().wayfinding
    (point,) = found.decisions
    assert np.hypot(*np.subtract(point.point[:2], (0, 15))) < 1.5
    assert found.direct == found.direct_unsigned == pytest.approx(0.5, abs=0.04)
    (turn,) = point.wrong_turns
    assert turn.path[-1][0] < -10 and turn.path[-1][1] < 12  # round the corner
    metres = np.linalg.norm(np.diff(turn.path, axis=0), axis=1).sum()
    assert found.detour_m == pytest.approx(2 * metres * (1 - found.direct), rel=0.02)


def test_a_sign_is_shown_as_those_who_come_up_to_it_see_it(tee):
    (shown,) = tee(sign("right", x=0.5)).panels
    toward = np.subtract(shown.center, shown.eye) * (1, 1, 0)
    assert abs(shown.eye[0]) < CELL_M / 2 and shown.eye[1] < FAR_WALL - 1
    assert shown.shot.heading == pytest.approx(toward / np.linalg.norm(toward))


def test_a_bend_an_alcove_and_a_dead_end_in_plain_sight_are_no_decisions():
    cells = lines([(0, 0), (0, 6), (5, 6)], [(0, 3), (-3, 3)], [(2, 6), (2, 7)])
    result = finish(Pipeline().signs(corridors(cells, (0, 0), {"Exit": (5, 6)}), asking("Exit")))
    assert result.wayfinding.direct == 1 and not result.panels and result.met
    assert "needs no sign" in result.warnings[-1]


def test_a_goal_in_sight_needs_no_sign():
    cells = lines([(0, 0), (0, 5)], [(-4, 2), (-4, 5), (4, 5)])
    level = corridors(cells, (0, 0), {"Exit": (4, 5)})
    assert finish(Pipeline().score(level, asking("Exit"), ())).wayfinding.direct > 0.9


def test_a_small_exit_sign_is_read_by_the_share_in_galeas_trials(tee):
    (score,) = tee(sign("right", (0.3, 0.1))).wayfinding.signs
    assert score.read == pytest.approx(0.38, abs=0.02)


def test_a_sign_helps_only_if_it_shows_can_be_read_and_points_the_right_way(tee):
    bare, good = tee().wayfinding.direct, tee(sign("right")).wayfinding
    (score,) = good.signs
    assert good.direct == pytest.approx(bare + (1 - bare) * 0.97 * score.read, abs=0.002)
    assert good.direct > 0.93 and score.worth == pytest.approx(good.direct - bare)
    assert good.direct_range[0] < good.direct < good.direct_range[1]

    wrong = tee(sign("left"))
    assert wrong.wayfinding.direct < 0.07 and not wrong.met
    assert "Sign sends" in wrong.warnings[-1]
    useless = (
        replace(sign("right"), normal=(0, 1, 0)),
        replace(sign("right"), lines=(SignLine("Toilets", "right"),)),
        replace(sign("right"), center=(11.0, FAR_WALL, 2.2)),
        sign("right", (0.08, 0.02)),
    )
    for each in useless:
        assert tee(each).wayfinding.direct == pytest.approx(bare, abs=0.01)


def test_an_arrow_up_on_a_side_wall_does_not_turn_anyone(tee):
    beside = replace(sign("ahead"), center=(1.47, 12.0, 1.6), normal=(-1, 0, 0))
    assert tee(beside).wayfinding.direct < 0.55


def test_the_levels_own_signs_count_and_name_the_destination(tee):
    found = tee(brief=Brief(visitors=VISITORS), signs=(sign("right"),)).wayfinding
    assert found.direct == pytest.approx(tee(sign("right")).wayfinding.direct)
    assert not finish(
        tee.pipeline.signs(replace(tee.level, signs=(sign("right"),)), asking("Exit"))
    ).panels


def test_ads_cost_people_their_way_by_drawing_eyes_and_by_hiding_a_sign(tee):
    small = sign("right", (0.6, 0.15))
    alone = tee(small).wayfinding.direct
    beside = HungPanel("Ad", (0.0, FAR_WALL, 1.1), (0, -1, 0), 2.4, 1.6, mount="wall")
    before = replace(beside, center=(0.0, FAR_WALL - 0.4, 2.2), mount="hanging")
    far_off = replace(beside, center=(-13.47, 7.0, 1.5), normal=(1, 0, 0))
    drawn, hidden, spared = (tee(small, ad) for ad in (beside, before, far_off))
    assert hidden.wayfinding.direct < 0.55 < drawn.wayfinding.direct < alone - 0.01
    for result in drawn, hidden:
        (ad,) = result.wayfinding.distractions
        assert ad.id == "Ad" and ad.cost == pytest.approx(alone - result.wayfinding.direct)
        assert "their way, most of all Ad" in result.warnings[-1]
    assert spared.wayfinding.direct == alone and not spared.wayfinding.distractions


def test_signs_and_ads_leave_each_other_where_they_are(tee):
    brief = replace(asking("Exit"), groups=(Group(count=4),))
    ads = finish(tee.pipeline.place(tee.level, brief))
    both = finish(tee.pipeline.signs(tee.level, brief, as_rectangles(ads)))
    signs = [panel for panel in as_rectangles(both) if panel.lines]
    assert signs and {(p.id, p.center) for p in ads.panels} < {
        (p.id, p.center) for p in both.panels
    }
    again = finish(tee.pipeline.place(tee.level, replace(brief, seed=3), as_rectangles(both)))
    assert [panel for panel in as_rectangles(again) if panel.lines] == signs
    assert [(group.name, group.count) for group in again.groups] == [
        ("Panels", 4),
        ("Signs", len(signs)),
    ]


def test_a_pinned_sign_stays_and_counts(tee):
    pin = replace(sign("right", (0.3, 0.1), "Mine", x=1.0), state="pinned")
    result = finish(tee.pipeline.signs(tee.level, asking("Exit"), [pin]))
    assert result.met and len(result.panels) == 2 and result.panels[0].id == "Mine"
    capped = finish(tee.pipeline.signs(tee.level, asking("Exit", count=1), [pin]))
    assert len(capped.panels) == 1 and "allow more signs" in capped.groups[-1].shortfall


@pytest.mark.parametrize("mount", ["wall", "hanging", "standing"])
def test_each_mount_alone_can_carry_the_signs(mount):
    level = corridors(TEE, (0, 0), {"Exit": (4, 2)}, cell_m=4.0)
    result = finish(Pipeline().signs(level, asking("Exit", mounts=(mount,), letter_height=0.12)))
    assert result.met and {panel.mount for panel in result.panels} == {mount}
    assert [each.letter_m for each in result.wayfinding.signs] == pytest.approx(
        [0.12] * len(result.panels), abs=1e-3
    )


@pytest.mark.parametrize("seed, turn", [(1, 0.0), (2, 0.5), (5, 2.0)])
def test_in_a_maze_each_arrow_is_right_each_sign_is_needed_and_enough_arrive(seed, turn):
    cells, goals = random_maze(seed), {"Exit": (12, 12), "Gate B": (12, 4)}
    level, pipeline = corridors(cells, (0, 0), goals, turn=turn), Pipeline()
    brief = asking(*goals)
    result = finish(pipeline.signs(level, brief))
    found, hung = result.wayfinding, as_rectangles(result)
    assert (
        result.met
        and min(each.direct for each in found.destinations) >= 0.9 > found.direct_unsigned
    )

    back = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    junctions = np.array(
        [
            c
            for c in cells
            if sum((c[0] + x, c[1] + y) in cells for x, y in STEPS) > 2 or c == (0, 0)
        ]
    )

    def junction_at(point, within_m):
        apart = np.linalg.norm(junctions * CELL_M - np.array(point[:2]) @ back, axis=1)
        assert apart.min() < within_m
        return tuple(junctions[apart.argmin()].tolist())

    for point in found.decisions:
        junction_at(point.point, 2.0)
    for panel in result.panels:
        (point, *_) = (each for each in found.decisions if panel.id in each.signs)
        cell = junction_at(point.point, 2.0)
        assert np.linalg.norm(np.subtract(panel.center, point.point)[:2]) < 8
        for line in panel.lines:
            steps, step = steps_to(cells, goals[line.to]), np.rint(in_the_world(panel, line) @ back)
            assert steps[tuple(np.add(cell, step).astype(int).tolist())] == steps[cell] - 1

    assert finish(pipeline.score(level, brief, hung)).wayfinding.direct == pytest.approx(
        found.direct
    )
    for gone in hung:
        assert not finish(pipeline.score(level, brief, [p for p in hung if p is not gone])).met


@pytest.mark.parametrize("seed", [132, 156, 1036])
def test_in_a_cramped_maze_enough_arrive_and_no_arrow_points_into_an_earlier_branch(seed):
    result, arrows_right = trial(seed)
    assert result.met and arrows_right and all(arrows_right)


def test_a_sign_for_one_junction_misleads_nobody_at_the_one_before():
    level = corridors(TEE | lines([(0, 3), (2, 3), (2, 0)]), (0, 0), {"Exit": (4, 2)})
    found = finish(Pipeline().score(level, asking("Exit"), [sign("right")])).wayfinding
    before, its_own = found.decisions
    assert before.right == before.right_unsigned and its_own.right > 0.9


def test_the_exact_chances_are_those_of_people_who_try_one_way_after_another():
    level = corridors(random_maze(3, loops=4), (0, 0), {"Exit": (12, 12)})
    survey, random = finish(Pipeline().survey(level, asking())), np.random.default_rng(0)
    decisions = finish(find_decisions(survey, errands_of(survey, ["Exit"], ()), VISITORS))
    assert any(len({o.leads_to for o in each.options} - {WRONG}) > 1 for each in decisions.each)
    chances = Chances(decisions)
    choices = chances.choices(
        random.exponential(0.5, chances.unaided.shape) * (chances.unaided > 0)
    )
    people, direct, walked = 3000, 0, np.zeros_like(choices)
    for _ in range(people):
        at, erred = decisions.starts[0].leads_to, False
        while at != ARRIVED:
            clocks = random.exponential(size=choices.shape[1]) / (choices[at] + 1e-300)
            for option in clocks.argsort():
                walked[at, option] += 1 / people
                if (leads_to := decisions.each[at].options[option].leads_to) != WRONG:
                    break
                erred = True
            at = leads_to
        direct += (not erred) / people
    assert chances.flow(choices).direct[0] == pytest.approx(direct, abs=0.03)
    assert chances.walked(choices)[1] == pytest.approx(walked, abs=0.035)


def test_a_corridors_decision_is_made_in_the_corridor_and_not_past_a_door():
    house = Blockout()
    house.room((0, 0), (24, 18))
    for y, far_y in (8, 0), (10.4, 18):
        house.wall((0, y), (6, y), doorway=(1, 2.1))
        house.wall((6, y), (24, y), doorway=(13, 14.1))
        house.wall((6, y), (6, far_y))
    door = Place("Entrance", Role.ENTRANCE, (1, 9.2, 0), (1, 9.2, 0))
    level = house.level(places=(door,), markers=(("Cafe", (23.0, 11.5, 0.0)),))
    result = finish(Pipeline().signs(level, asking("Cafe")))
    assert result.met and 8 < result.wayfinding.decisions[0].point[1] < 10.4


def test_a_sign_says_when_the_way_goes_upstairs():
    house = Blockout()
    house.room((0, 0), (24, 8), height=6.6)
    top = house.stairs((12, 6.2, 0), 3.4, width=1.7)
    house.box((top, 0, 3.2), (24, 8, 3.4))
    house.wall((20, 2), (20, 8), z=3.4)
    house.wall((top, 0), (top, 6), doorway=(1, 4))
    house.wall((20, 0), (20, 6))
    door = Place("Entrance", Role.ENTRANCE, (1, 4, 0), (1, 4, 0))
    level = house.level(places=(door,), markers=(("Cafe", (23.0, 7.0, 3.4)),))
    result = finish(Pipeline().signs(level, asking("cafe", direct=0.95)))
    assert result.met and result.wayfinding.destinations[0].storey == 1
    assert {(line.to, line.climbs) for p in result.panels for line in p.lines} == {("Cafe", "up")}


@pytest.mark.parametrize(
    "to, names",
    [("Exit", ["Exit"]), ("exit *", ["Exit East", "Exit West"]), ("Exit_East.001", ["Exit East"])],
)
def test_a_word_is_one_destination_and_a_pattern_is_several(tee, to, names):
    markers = ("Exit_East.001", (12.0, 6.0, 0.0)), ("Exit West", (-12.0, 6.0, 0.0))
    found = tee(brief=asking(to), markers=markers).wayfinding
    assert [each.to for each in found.destinations] == names
    assert found.direct == (1 if to == "Exit" else pytest.approx(0.5, abs=0.04))


@pytest.mark.parametrize(
    "brief, message",
    [
        (asking(), "need a destination"),
        (asking("Exot"), "write 'Exit'"),
        (asking("Exit", origins=("Lobby",)), "--from 'Lobby' names nothing"),
        (asking("Exit", origins=("Exit",)), "start at Exit, which they seek"),
        (asking("Exit", origins=("Entrance", "Moon")), "No way leads to Exit from Moon"),
        (replace(asking("Exit"), groups=(Group(name="Signs"),)), "rename the brief's own"),
        (asking("Vault"), "too far from the visitors' floor"),
        (asking("Moon"), "too far from the visitors' floor"),
    ],
)
def test_a_destination_that_cannot_be_is_refused(tee, brief, message):
    apart = ("Moon", (90.0, 0.0, 0.0)), ("Vault", (3.6, 3.0, 0.0))
    level = replace(tee.level, markers=(*tee.level.markers, *apart))
    with pytest.raises(BadInput, match=message):
        finish(tee.pipeline.signs(level, brief))
