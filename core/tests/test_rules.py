"""Every rule holds for random briefs, by plain geometry."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from buildings import rectangle, room, survey
from placement_levels import ENTRANCE, as_hung, place, rooms
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from gaze_core import Brief, Group, HungPanel, Pipeline, finish
from gaze_core.brief.brief import Box, Rules, Search
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Role, Volume
from gaze_core.mounts.rectangles import sites_of
from gaze_core.placement.rules.constraints import Constraints
from gaze_core.placement.rules.relaxation import LOOSEST, RELAXATIONS
from gaze_core.placement.rules.spacing import Spacing
from gaze_core.placement.rules.zones import inside, touching

SMALL, QUICK = ((0.8, 0.6),), Search(steps=120)
WEST = Box("West", low=(0, 0, 0), high=(6, 6, 3))


@pytest.fixture(scope="module")
def two_rooms():
    pipeline, level = Pipeline(), rooms(2, 1).level(places=(ENTRANCE,))
    return lambda *groups, **more: place(pipeline, level, *groups, **more)


def face(panel, steps=15):
    """Points all over a panel."""
    right = np.cross((0, 0, 1), panel.normal) * panel.width
    grid = np.array(list(itertools.product(np.linspace(-0.5, 0.5, steps), repeat=2)))
    return panel.center + grid @ np.array([right, (0, 0, panel.height)])


def gap(one, other):
    return cdist(face(one), face(other)).min()


def random_brief(random):
    def one_of(*choices):
        return choices[random.integers(len(choices))]

    goals = [{}, {"target": random.uniform(12, 25)}, {"goal": "guarantee", "target": 6.0}]
    groups = [
        Group(
            name,
            count=one_of(None, 3, 4),
            sizes=SMALL,
            zones=one_of((), ("West",)),
            competitors=one_of((), ("a",)) if name == "b" else (),
            **one_of(*goals),
        )
        for name in "ab"
    ]
    x = random.uniform(1, 9)
    keep_out = Box("Shrine", keep_out=True, low=(x, 5, 1.7), high=(x + 2, 7, 3))
    rules = Rules(one_of(None, 0.0, 1.2), one_of(None, 4.0), 2.0, (WEST, keep_out))
    hung = [
        HungPanel(state, (random.uniform(*span), 0.13, 1.5), (0, 1, 0), 0.6, 0.6, "a", state)
        for state, span in (("pinned", (1, 2)), ("forbidden", (4, 5)))
    ]
    return groups, rules, hung


@pytest.mark.parametrize("seed", range(12))
def test_every_rule_holds_for_a_random_brief_and_placing_again_moves_nothing(two_rooms, seed):
    groups, rules, (pin, banned) = random_brief(np.random.default_rng(seed))
    result = two_rooms(*groups, rules=rules, hung=(pin, banned), search=QUICK)
    for group, figures in zip(groups, result.groups, strict=True):
        own = [panel for panel in result.panels if panel.group == group.name]
        assert len(own) == (group.count or len(own)) == figures.count > 0
        assert sum(panel.gaze_s for panel in own) == pytest.approx(figures.value)
        assert not group.zones or max(face(panel)[:, 0].max() for panel in own) < 6
    for panel in result.panels:
        points, keep_out = face(panel), rules.boxes[1]
        assert not ((keep_out.low < points) & (points < keep_out.high)).all(axis=1).any()
        assert gap(panel, banned) > 0.29
        assert panel.center == pin.center or panel.gaze_s >= (rules.min_gaze or 1)
    for one, other in itertools.combinations(result.panels, 2):
        rivals = groups[1].competitors and one.group != other.group
        least = 2.0 if rivals else 0.3 if rules.min_gap is None else rules.min_gap
        assert one.room != other.room or gap(one, other) > least - 0.01

    hung = [pin, banned, *(panel for panel in as_hung(result) if panel.name != pin.name)]
    again = two_rooms(*groups, rules=rules, hung=hung, search=QUICK)
    assert not result.met or {p.id for p in again.panels} == {p.id for p in result.panels}


@pytest.mark.parametrize("other", [None, 12])
def test_a_count_is_not_crowded_out_of_its_zone_by_a_group_that_can_go_elsewhere(two_rooms, other):
    groups = Group("a", count=other, sizes=SMALL), Group("b", count=12, sizes=SMALL, zones=("W*",))
    result = two_rooms(*groups, rules=Rules(min_gap=0.7, boxes=(WEST,)), search=QUICK)
    assert result.met and result.groups[1].count == 12


def test_a_row_is_not_evened_at_any_price():
    """The middle of the far wall is hidden, so its one panel hangs off centre."""
    blockout = room(12, 6)
    blockout.box((3, 4.9, 0), (9, 5, 3.2))
    level = blockout.level(routes=(np.array([(1, 2, 0.0), (11, 2, 0.0)]),))
    rules = Rules(min_gaze=0.0, boxes=(Box(low=(0.5, 5.5, 0), high=(11.5, 6, 3)),))
    (panel,) = place(Pipeline(), level, Group(count=1, zones=("Zone",)), rules=rules).panels
    assert abs(panel.center[0] - 6) > 2 and panel.gaze_s > 1


@pytest.mark.parametrize(("venue", "hangs"), [("museum", False), ("transit", True)])
def test_only_ads_hang_beyond_a_pit(venue, hangs):
    blockout = Blockout()
    blockout.room((0, 0), (16, 7), z=-1.2, height=4.6)
    blockout.box((0, 0, -1.2), (16, 5, 0))
    brief = Brief(visitors=VisitorSettings(venue, simulated=10), search=Search(steps=0))
    sites = finish(Pipeline().place(blockout.level(), brief)).candidates.sites
    assert ((sites.center[:, 1] > 6.5) & (sites.normal[:, 1] < -0.9)).any() == hangs


def test_gaps_run_from_edge_to_edge_round_corners_too():
    random = np.random.default_rng(0)
    walls = [
        lambda at, z: ((at, 0.13, z), (0, 1, 0)),
        lambda at, z: ((0.13, at, z), (1, 0, 0)),
    ]
    panels = [
        rectangle(*walls[n % 2](*random.uniform(0.8, (4, 2.6))), random.uniform(0.2, 1, 2))
        for n in range(40)
    ]
    found = survey(room())
    spacing = Spacing(sites_of(found, panels), 0.6, 1.8, found)
    for row, panel in enumerate(panels):
        gaps = np.array([gap(panel, other) for other in panels])
        for near, least in (spacing.within_gap, 0.6), (spacing.within_competitor_distance, 1.8):
            assert {*np.flatnonzero(gaps < least - 0.01)} <= {*near(row)}
            assert gaps[near(row)].max() < least + 0.16


def test_a_wall_parts_competitors_unless_the_walk_round_it_is_short():
    found = survey(rooms(2, 1))
    pairs = [rectangle((x, y, 1.5), (1, 0, 0)) for y in (0.6, 1.9) for x in (5.87, 6.13)]
    sites = sites_of(found, pairs)
    spacing = Spacing(sites, 0.5, 4.0, found)
    assert 1 not in spacing.within_gap(0) and 3 not in spacing.within_gap(2)
    assert 1 not in spacing.within_competitor_distance(0)
    assert 3 in spacing.within_competitor_distance(2)


def test_a_turned_volume_holds_or_touches_the_panels_that_its_points_say():
    random, to_unit = np.random.default_rng(0), np.eye(4)
    to_unit[:3, :3] = Rotation.from_euler("xz", (0.5, 0.7)).as_matrix() / [[2], [1.5], [1]]
    to_unit[:3, 3] = -to_unit[:3, :3] @ (4, 3, 1.6)
    volume, turns = Volume("", Role.ZONE, to_unit), random.uniform(0, 7, 400)
    panels = [
        rectangle(random.normal((4, 3, 1.6), 1.2), (np.cos(turn), np.sin(turn), 0), (1.4, 0.8))
        for turn in turns
    ]
    sites = replace(
        sites_of(survey(room()), panels[:1]).take([0] * 400),
        center=np.array([panel.center for panel in panels]),
        normal=np.array([panel.normal for panel in panels]),
    )
    out = np.array([np.abs(face(p) @ to_unit[:3, :3].T + to_unit[:3, 3]).max(1) for p in panels])
    for found, reach in (inside, out.max(axis=1)), (touching, out.min(axis=1)):
        assert found(sites, [volume])[reach < 1].all() and (reach < 1).sum() > 20
        assert not found(sites, [volume])[reach > 1.06].any()


def test_walls_that_few_see_are_left_out_until_they_are_needed():
    constraints = Constraints(None, (), Rules(), None)
    alone, among = (
        np.array([0, 0.01, 0.01, 0.01, 0.01, 0.9, 1.1, 5, 5, 6, 7, 9]),
        np.arange(12) < 11,
    )
    for rules, least in (
        (constraints, 1.1),  # a fifth of the median of those that are more than glimpsed
        (constraints.relaxed(LOOSEST), 0.01),
        (replace(constraints, rules=Rules(min_gaze=6.0)), 6),
    ):
        assert (rules.seen_enough(alone, among) == among & (alone >= least)).all()


def test_a_low_target_takes_less_room_only_with_a_warning(two_rooms):
    group = Group(count=10, sizes=SMALL)
    most = two_rooms(group).groups[0].value
    easy, low = (two_rooms(replace(group, target=share * most)) for share in (0.96, 0.72))

    def closest(result):
        pairs = itertools.combinations(result.panels, 2)
        return min(
            np.linalg.norm(np.subtract(a.center, b.center)) for a, b in pairs if a.room == b.room
        )

    # The middle step of elbow room, as a share of ten even spaces on 42 m of usable wall.
    elbow_room = RELAXATIONS[1].elbow_room * 42 / 10
    assert easy.met and not easy.warnings and closest(easy) > elbow_room
    assert low.met and "close together" in low.warnings[0] and 1 < closest(low) < closest(easy)


def test_panels_on_the_two_faces_of_a_corner_or_of_a_corridor_are_neighbours():
    blockout = room(8, 8)
    blockout.box((3, 3, 0), (5, 5, 3.2))
    blockout.box((3, 5.9, 0), (5, 8, 3.2))
    found = survey(blockout)
    works = (((4.55, 2.97, 1.5), (0, -1, 0)), ((5.03, 3.45, 1.5), (1, 0, 0)))
    works += (((4, 5.03, 1.5), (0, 1, 0)), ((4, 5.87, 1.5), (0, -1, 0)))
    sites = sites_of(found, [rectangle(*work) for work in works])
    spacing = Spacing(sites, 0.9, 0, found)
    assert [sorted(spacing.within_gap(row)) for row in range(4)] == [[0, 1]] * 2 + [[2, 3]] * 2
