"""The order of the walls and the deal of the works, against every other possible one."""

import itertools

import numpy as np
import pytest
from buildings import marker, sites, study, two_storeys
from placement_levels import rooms

from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.level import Role
from gaze_core.placement.exhibition.artwork import Artwork
from gaze_core.placement.exhibition.dealing import Dealer
from gaze_core.placement.route_order import route_order
from gaze_core.placement.stretches import even_row

WALLS, WORKS, GAP, LABEL = 3, 6, 0.4, 0.15


def random_dealer(seed):
    random = np.random.default_rng(seed)
    sections = np.sort(random.integers(0, 3, WORKS))
    works = [
        Artwork(
            "",
            (random.uniform(0.5, 1.8), 1),
            priority=random.choice([0, 0, 0.5, 1]),
            section=str(section),
            order=random.choice([None, None, 1]),
        )
        for section in sections
    ]
    return Dealer(
        works,
        members=np.ones(WORKS, int),
        lengths=(lengths := random.uniform(2, 7, WALLS)),
        single=random.random(WALLS) < 0.15,
        room=np.sort(random.integers(0, 3, WALLS)),
        quality=random.random(WALLS),
        due=random.integers(0, 4, WALLS),
        fits=random.random((WALLS, WORKS)) < 0.92,
        gap=GAP,
        label=LABEL,
        spot=lengths * random.random(WALLS),
        vista=random.random(WALLS),
    )


def holds(dealer, wall, row):
    needed = sum(dealer.works[n].size[0] + GAP for n in row) - GAP * (len(row) == 1)
    too_many = dealer.single[wall] and len(row) > 1
    return needed <= dealer.lengths[wall] and dealer.fits[wall, row].all() and not too_many


def priority_on_axis(dealer, wall, works):
    """That of the row's first priority work, if the others fit on either side of the vista."""
    for at, work in enumerate(works):
        if work.priority:
            length, half = dealer.lengths[wall], work.size[0] / 2
            edge = min(half + LABEL, length / 2)
            spot = np.clip(dealer.spot[wall], edge, length - edge)
            fit = all(
                not side or sum(each.size[0] + GAP for each in side) + GAP / 2 + half <= room
                for side, room in ((works[:at], spot), (works[at + 1 :], length - spot))
            )
            on_axis = fit and abs(spot - dealer.spot[wall]) <= 0.3
            return work.priority * bool(on_axis or dealer.single[wall])
    return 0


def cost_of(dealer, rows):
    """For a deal that skips nothing."""
    cost, dealt, sections = 0.0, 0, [work.section for work in dealer.works]
    for wall, row in enumerate(rows):
        works = [dealer.works[n] for n in row]
        claimed = sum(work.size[0] + 1.2 * work.priority for work in works)
        covered = min(claimed / dealer.lengths[wall], 1)
        cost -= 16 * dealer.vista[wall] * priority_on_axis(dealer, wall, works)
        cost += 0.5 * (len(row) - dealer.due[wall]) ** 2
        cost += 1.5 * (dealer.due[wall] > 0 and not row)
        cost += 6 * len(row) * (max(covered - 0.55, 0) / 0.45) ** 2 * (not dealer.single[wall])
        cost += 6 * max(len({work.section for work in works}) - 1, 0)
        cost -= 4 * dealer.quality[wall] * sum(work.priority for work in works)
        if 0 < dealt < WORKS and dealer.room[wall] != dealer.room[wall - 1]:
            cost += 1.5 * (sections[dealt] == sections[dealt - 1]) * (len(set(sections)) > 1)
        dealt += len(row)
    return cost


def test_a_deal_keeps_the_order_and_is_the_cheapest():
    compared = 0
    for dealer in map(random_dealer, range(300)):
        rows = dealer.deal(np.arange(WORKS))
        hung = list(itertools.chain(*rows))
        assert hung == sorted(set(hung))
        cuts = itertools.combinations_with_replacement(range(WORKS + 1), WALLS - 1)
        deals = [[part.tolist() for part in np.split(np.arange(WORKS), each)] for each in cuts]
        possible = [deal for deal in deals if all(holds(dealer, *each) for each in enumerate(deal))]
        assert all(holds(dealer, *each) and dealer.holds(*each) for each in enumerate(rows))
        if len(hung) == WORKS:
            compared += 1
            least = min(cost_of(dealer, deal) for deal in possible)
            assert cost_of(dealer, rows) == pytest.approx(least)
    assert compared > 80


def test_promotion_moves_only_priority_works_without_an_order_and_within_their_section():
    moved = 0
    for dealer in map(random_dealer, range(100)):
        better = dealer.promoted(np.arange(WORKS), dealer.deal(np.arange(WORKS))).tolist()
        works = dealer.works
        fixed = [n for n in better if works[n].order is not None or not works[n].priority]
        assert sorted(better) == list(range(WORKS)) and fixed == sorted(fixed)
        assert [works[n].section for n in better] == [work.section for work in works]
        moved += better != sorted(better)
    assert moved >= 10


@pytest.mark.parametrize(
    ("gap", "middles"),
    [(0.5, [3.9, 7.1]), (2.5, [3.75, 7.25]), (9, [2.5, 8.5])],
)
def test_an_even_row_has_equal_gaps_unless_the_least_gap_is_wider(gap, middles):
    row = even_row(np.array([2.0, 9.0]), np.array([1.0, 1.0]), gap, margin=0.8)
    assert row == pytest.approx(middles)


@pytest.mark.parametrize(("shape", "door"), [((4, 1), (23, 3)), ((3, 3), (1, 3)), ((4, 2), (9, 1))])
def test_the_route_leads_from_the_entrance_through_each_room_clockwise(shape, door):
    level = rooms(*shape).level(places=(marker("In", Role.ENTRANCE, *door),))
    studied, walls = study(level, visitors=VisitorSettings(simulated=10)), sites(level)
    order, rightward = route_order(studied.survey, studied.trajectories, walls)
    points, tour, entry = walls.center[order, :2], [], np.array(door)
    assert sorted(order) == list(range(len(walls))) and rightward.all()
    for cell, own in itertools.groupby(points, lambda point: tuple(point // 6)):
        middle = np.multiply(cell, 6) + 3
        turns = np.angle((np.array([entry, *own]) - middle) @ (1, 1j))
        assert (np.diff(np.unwrap(turns[1:])) < 0).all()
        assert np.cos(turns[1] - turns[0]) > 0.8 or np.abs(entry - middle).sum() > 10
        tour.append(cell)
        entry = middle
    assert len(tour) == np.prod(shape) and tour[0] == tuple(np.floor_divide(door, 6))
    assert np.abs(np.diff(tour, axis=0)).sum() <= len(tour)  # at most one room is passed twice


def test_a_designers_route_passes_the_two_walls_of_a_corridor_in_opposite_senses():
    level = rooms(1, 1, side=12.0).level(routes=(np.array([(11.0, 6, 0), (1.0, 6, 0)]),))
    studied, walls = study(level), sites(level)
    walls = walls.take(np.abs(walls.normal[:, 1]) > 0.9)
    order, rightward = route_order(studied.survey, studied.trajectories, walls)
    assert np.corrcoef(walls.center[order, 0], range(len(order)))[0, 1] < -0.9
    assert (rightward == (walls.normal[:, 1] > 0)).all()


def test_the_route_finishes_one_storey_before_the_next():
    blockout = two_storeys()
    for z in 0, 3.4:
        blockout.wall((9, 1.5), (9, 8), z=z, doorway=(4, 5.2))
        blockout.wall((0, 4), (9, 4), z=z, doorway=(6, 7.2))
    level = blockout.level(places=(marker("In", Role.ENTRANCE, 13, 7),))
    studied, walls = study(level, visitors=VisitorSettings(simulated=10)), sites(level)
    upstairs = walls.floor_z[route_order(studied.survey, studied.trajectories, walls)[0]] > 2
    assert upstairs[-1] and upstairs.tolist() == sorted(upstairs)
