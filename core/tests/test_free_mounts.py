"""Panels that stand or hang free, against brute force over the level's triangles."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from buildings import marker, moved, room
from scipy.spatial import cKDTree

from gaze_core import BadInput, Brief, Group, HungPanel, Pipeline, finish
from gaze_core.attention.shipped import simulated_gaze
from gaze_core.brief.brief import Box, Rules
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Role
from gaze_core.mounts.rectangles import sites_of
from gaze_core.report.check import check
from gaze_core.report.write import report_of
from gaze_core.result import as_rectangles

UP, WEST = np.array([0, 0, 1.0]), (-1, 0, 0)
GRASS, ASPHALT, WATER = (0.2, 0.5, 0.1), (0.2, 0.2, 0.2), (0.1, 0.4, 0.9)
BOARD = (6.0, 3.0)


def country(metres=400):
    """A road along X, 8 m wide, through a meadow."""
    blockout = Blockout()
    blockout.box((-20, -25, -0.3), (metres + 30, 25, -0.02), "A", colour=GRASS)
    blockout.box((0, -4, -0.2), (metres, 4, 0), "B", colour=ASPHALT)
    return blockout


def one_way(blockout, metres=400):
    ends = marker("In", Role.ENTRANCE, 2, 0), marker("Out", Role.EXIT, metres - 2, 0)
    return blockout.level(places=ends)


def driving(*groups, speed=None, **more):
    return Brief(visitors=VisitorSettings("road", simulated=10, speed=speed), groups=groups, **more)


def hall(height=4.5):
    ends = marker("In", Role.ENTRANCE, 1, 6), marker("Out", Role.EXIT, 29, 6)
    return room(30, 12, height).level(places=ends)


def walking(*groups):
    return Brief(visitors=VisitorSettings("transit", simulated=10), groups=groups)


def crossings(triangles, starts, ends):
    """Whether each segment meets any triangle, without Embree."""
    a, b, c = triangles.transpose(1, 0, 2)
    way, offset = (ends - starts)[:, None], starts[:, None] - a
    across, turned = np.cross(way, c - a), np.cross(offset, b - a)
    with np.errstate(all="ignore"):
        scale = 1 / ((b - a) * across).sum(axis=2)
        u, v = (offset * across).sum(axis=2) * scale, (way * turned).sum(axis=2) * scale
        t = ((c - a) * turned).sum(axis=2) * scale
        return ((u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0) & (t <= 1)).any(axis=1)


def axes(panel):
    return np.array([np.cross(UP, panel.normal), np.negative(panel.normal), UP])


def boxes(panel):
    half = np.array([panel.width / 2, 0, panel.height / 2])
    return [
        (-half, np.add(half, (0, 0.2, 0))),
        *(np.array([b.low, b.high]) for b in panel.supports),
    ]


def grid(panel, low, high, count=9):
    points = np.array(list(product(*np.linspace(low, high, count).T)))
    return panel.center + points @ axes(panel)


def assert_sound(result, level):
    triangles = level.vertices[level.triangles]
    eyes = result.forecaster.trajectories.eye[::2]
    for panel in result.panels:
        ends = 0
        for number, (low, high) in enumerate(boxes(panel)):
            middle = panel.center + ((low + high) / 2 @ axes(panel))[None]
            half = UP * (high - low)[2] / 2
            meets = [
                crossings(triangles, middle, middle + s * (half + UP / 50))[0] for s in (-1, 1)
            ]
            ends += sum(meets)
            inner = low + UP * 0.1 * meets[0], high - UP * 0.02 * meets[1]
            if number == 0:
                inner = low - (0, 0.4, 0), np.add(high, (0, 0.4, 0))
            points = grid(panel, *inner, 5).reshape(5, 5, 5, 3)
            for axis in range(3):
                starts, stops = (points.take(end, axis).reshape(-1, 3) for end in (0, -1))
                assert not crossings(triangles, starts, stops).any(), f"{panel.id} cuts the level"
            local = (eyes - panel.center) @ axes(panel).T
            body = (local > low - (0.25, 0.25, 0.3)) & (local < np.add(high, (0.25, 0.25, 1.1)))
            assert not body.all(axis=1).any(), f"{panel.id} blocks a route"
        assert ends == (1 if panel.mount == "standing" and panel.width < 2.5 else 2), panel.supports


@pytest.fixture(scope="module")
def straight():
    pipeline, level = Pipeline(), one_way(country())
    brief = driving(Group(count=10, sizes=(BOARD,), mounts=("standing",)))
    return pipeline, level, brief, finish(pipeline.place(level, brief))


@pytest.fixture(scope="module")
def indoors():
    pipeline, level = Pipeline(), hall()
    brief = walking(Group(count=5, mounts=("standing", "hanging")))
    return pipeline, level, brief, finish(pipeline.place(level, brief))


def both_gazes(straight, boards):
    pipeline, level, brief, _ = straight
    scored = finish(pipeline.score(level, brief, boards))
    sites = sites_of(scored.survey, boards)
    simulated = simulated_gaze(scored.forecaster, sites, np.random.default_rng(0), 200)[0]
    return np.array([sum(panel.gaze_s for panel in scored.panels), simulated.sum()])


def side_on(x, side=1):
    return HungPanel("", (x, 6.5 * side, 3.9), (0, -side, 0), *BOARD, mount="standing")


def test_a_board_at_the_end_of_a_straight_beats_a_like_one_that_is_side_on(straight):
    at_the_end = HungPanel("", (406, 0, 3.9), WEST, *BOARD, mount="standing")
    assert (both_gazes(straight, [at_the_end]) > 1.5 * both_gazes(straight, [side_on(300)])).all()


def test_ten_placed_boards_get_twice_the_gaze_of_ten_that_are_parallel_to_the_road():
    pipeline, level = Pipeline(), one_way(country(1000), 1000)
    brief = driving(Group(count=10, sizes=(BOARD,), mounts=("standing",)))
    road = pipeline, level, brief, finish(pipeline.place(level, brief))
    even = [side_on(50 + 100 * number, (-1) ** number) for number in range(10)]
    assert (both_gazes(road, as_rectangles(road[3])) >= 2 * both_gazes(road, even)).all()


@pytest.mark.parametrize("seed", range(2))
def test_supports_meet_firm_ground_and_nothing_is_cut_or_blocked(seed):
    random, blockout = np.random.default_rng(seed), country(200)
    for x, y in zip(random.uniform(0, 200, 60), random.uniform(5, 15, 60), strict=True):
        size = random.choice([(0.03, 0.03, 9), (3, 3, 6), (5, 0.3, 0.9), (0.05, 4, 5)])
        corner = np.array([x, y if random.random() < 0.5 else -y - size[1], 0])
        blockout.box(corner, corner + size, colour=GRASS)
    blockout.box((40, 4.5, -0.3), (110, 24, 0.0), colour=WATER)
    level, move = moved(one_way(blockout, 200), random.uniform(0, 360), random.uniform(-99, 99, 3))
    brief = driving(Group(count=8, mounts=("standing", "hanging")), rules=Rules(min_gap=2))
    result = finish(Pipeline().place(level, brief))
    assert {panel.mount for panel in result.panels} == {"standing", "hanging"}
    assert_sound(result, level)
    origin, turn = move((0, 0, 0)), move(np.eye(3)) - move((0, 0, 0))
    for panel, (low, high) in ((each, box) for each in result.panels for box in boxes(each)):
        x, y, z = ((grid(panel, low, high, 5) - origin) @ turn.T).T
        assert not ((np.abs(y) < 4) & (x > 0) & (x < 200) & (z < 5)).any(), "in the road"
        assert not ((x > 41) & (x < 109) & (y > 5) & (z < 0.1)).any(), "in the water"


def test_a_hall_gets_totems_and_signs_with_head_room(indoors):
    _, level, _, result = indoors
    assert {(panel.mount, panel.width) for panel in result.panels} == {
        ("standing", 1.2),
        ("hanging", 2.4),
    }
    assert_sound(result, level)
    signs = [panel for panel in result.panels if panel.mount == "hanging"]
    assert all(panel.center[2] - panel.height / 2 >= 2.3 for panel in signs)


def test_no_totem_is_offered_where_anyone_walks(indoors):
    sites, eyes = indoors[3].candidates.sites, indoors[3].forecaster.trajectories.eye
    totems = sites.take(sites.size[:, 1] == 1.8)
    feet = totems.points(np.linspace(-0.5, 0.5, 13), np.zeros(13))[..., :2]
    assert len(totems) > 20 and cKDTree(eyes[:, :2]).query(feet)[0].min() > 0.25


def test_a_mount_without_a_site_is_no_error_unless_it_is_the_only_one():
    pipeline, low = Pipeline(), hall(2.8)
    mixed = finish(pipeline.place(low, walking(Group(count=2, mounts=("wall", "hanging")))))
    assert {panel.mount for panel in mixed.panels} == {"wall"}
    with pytest.raises(BadInput, match=r"overhead with head room.*another mount"):
        finish(pipeline.place(low, walking(Group(sizes=((2, 1),), mounts=("hanging",)))))


def test_each_group_keeps_to_its_own_mounts_and_sides(indoors):
    pipeline, level, *_ = indoors
    one = Group("One", count=2, mounts=("hanging",), sides="one")
    two = Group("Two", count=1, mounts=("standing",), sides="two")
    result = finish(pipeline.place(level, walking(one, two, Group("Wall", count=1))))
    assert {(panel.group, panel.mount, panel.two_sided) for panel in result.panels} == {
        ("One", "hanging", False),
        ("Two", "standing", True),
        ("Wall", "wall", False),
    }


def test_a_second_side_is_given_and_counted_where_traffic_comes_from_behind(straight):
    assert not any(panel.two_sided for panel in straight[3].panels)
    pipeline, level = Pipeline(), country(200).level()
    brief = driving(Group(count=3, mounts=("standing",)))
    assert any(panel.two_sided for panel in finish(pipeline.place(level, brief)).panels)

    front = HungPanel("", (100, 9, 4.4), WEST, 8, 4, mount="standing")
    back = replace(front, center=(100.2, 9, 4.4), normal=(1, 0, 0))
    figures = []
    for board in front, back, replace(front, two_sided=True):
        scored = finish(pipeline.score(level, brief, [board]))
        sites, (panel,) = sites_of(scored.survey, [board]), scored.panels
        simulated = simulated_gaze(scored.forecaster, sites, np.random.default_rng(0), 1000)[0][0]
        figures.append(np.array([panel.gaze_s, panel.impressions, panel.reach, simulated]))
    assert figures[0].all() and figures[2] == pytest.approx(figures[0] + figures[1], rel=0.15)


@pytest.mark.parametrize("placement", ["straight", "indoors"])
def test_scoring_and_a_second_run_repeat_a_placement(placement, request):
    pipeline, level, brief, result = request.getfixturevalue(placement)
    hung = [replace(each, brief_key=result.brief_key) for each in as_rectangles(result)]

    def facts(outcome):
        return [(p.id, p.mount, p.two_sided, p.supports, p.center) for p in outcome.panels]

    scored = finish(pipeline.score(level, brief, hung))
    assert facts(scored) == facts(result)
    assert [(p.gaze_s, p.impressions) for p in scored.panels] == [
        pytest.approx((p.gaze_s, p.impressions)) for p in result.panels
    ]
    # No offered site lies here, so only a panel that is kept can.
    hung[0] = replace(hung[0], center=tuple(np.add(hung[0].center, (0, 0, 0.07))))
    again = finish(pipeline.place(level, brief, hung))
    assert sorted(p.center for p in again.panels) == [
        pytest.approx(center, abs=1e-3) for center in sorted(p.center for p in hung)
    ]


def test_a_pinned_board_gets_posts_where_it_is_and_a_designers_own_gets_none(straight):
    pipeline, level, brief, _ = straight
    pin = HungPanel("Pin", (150, 14, 7), (1, 0, 0), *BOARD, state="pinned", mount="standing")
    result = finish(pipeline.place(level, brief, [pin]))
    (panel,) = (each for each in result.panels if each.pinned)
    assert panel.normal == (1, 0, 0) and not any("floats" in each for each in result.warnings)
    assert_sound(result, level)
    (own,) = finish(pipeline.score(level, brief, [replace(pin, mount="")])).panels
    assert (own.mount, own.supports) == ("standing", ())


def test_the_check_finds_posts_that_have_lost_their_ground(straight):
    _, level, brief, result = straight
    report = report_of(result)
    assert not check(report, result)
    meadow = level.triangles[level.part == 0]
    sunken = level.vertices.copy()
    sunken[meadow, 2] -= 0.2
    now = finish(Pipeline().rescore(replace(level, vertices=sunken), brief, result))
    assert [finding.fault for finding in check(report, now)] == ["unsupported"] * 10


def hidden_share(face, screen, eyes):
    """Of the lines to a face from those who approach it, from 10 to 40 m away."""
    to_eye = eyes - face.center
    near = np.linalg.norm(to_eye, axis=1)
    eyes = eyes[(near > 10) & (near < 40) & (to_eye @ face.normal > 0)][::8]
    points = grid(face, *np.multiply(boxes(face)[0], (0.9, 0, 0.9)), 4)
    corners = grid(screen, *np.multiply(boxes(screen)[0], (1, 0, 1)), 2)[[0, 1, 4, 5, 1, 4]]
    starts, ends = np.repeat(points, len(eyes), 0), np.tile(eyes, (len(points), 1))
    return crossings(corners.reshape(2, 3, 3), starts, ends).mean() if len(eyes) else 0


def test_crowded_boards_hide_neither_each_other_nor_a_sign():
    blockout = country(150)
    blockout.box((120, 8, 2), (120.1, 12, 5), "Sign")
    brief = driving(Group(count=12, sizes=(BOARD,), mounts=("standing",)), rules=Rules(min_gap=0.5))
    result = finish(Pipeline().place(one_way(blockout, 150), brief))
    visits = result.forecaster.trajectories
    sign = replace(result.panels[0], center=(120, 10, 3.5), normal=WEST, width=4, height=3)
    pairs = [*permutations(result.panels, 2), *((sign, panel) for panel in result.panels)]
    assert len(result.panels) >= 8
    assert max(hidden_share(*pair, visits.eye[visits.visitor == 0]) for pair in pairs) < 0.2


def test_boards_keep_their_distance_and_their_posts_out_of_a_keep_out(straight):
    pipeline, level, brief, result = straight
    gaps = [
        np.linalg.norm(np.subtract(a.center, b.center)) for a, b in permutations(result.panels, 2)
    ]
    assert min(gaps) > 25
    lawn = Box("Lawn", True, (-20, 4, 0), (450, 30, 1))
    kept_out = finish(pipeline.place(level, replace(brief, rules=Rules(boxes=(lawn,)))))
    assert max(panel.center[1] for panel in kept_out.panels) < 4


def test_default_boards_grow_with_the_speed_and_are_viewable():
    pipeline, level, widths = Pipeline(), one_way(country(300), 300), []
    for speed in 6, 25:
        result = finish(pipeline.place(level, driving(Group(mounts=("standing",)), speed=speed)))
        assert 2 <= len(result.panels) <= 8 and all(p.impressions > 0 for p in result.panels)
        widths.append(result.panels[0].width)
    assert widths[0] == 6.096 and 9 < widths[1] <= 12.2


def test_listed_works_hang_from_the_ceiling_at_their_own_sizes(indoors, tmp_path):
    pipeline, level, *_ = indoors
    (tmp_path / "works.csv").write_text("title,width (cm),height (cm)\nA,100,80\nB,150,100\n")
    group = Group(works=str(tmp_path / "works.csv"), mounts=("hanging",))
    result = finish(pipeline.place(level, walking(group)))
    assert [panel.width for panel in result.panels] == [1.0, 1.5]
    assert_sound(result, level)
