"""First-person players run from where they spawn to where the fight is, until they fall.

The figures of play are guesses that look like a deathmatch.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import UP, Floats, Ints, azimuth, length
from ...brief.visitors import VisitorSettings
from ...level.floor.floor import Network
from ...level.level import Role
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import Trajectories
from .journey import far_ends, marked_ends
from .smoothing import walked
from .ways import efforts, spread_over, trace

PLAYERS_PER_SIMULATED, PLAYERS_IN_A_MATCH = 0.2, 8  # each plays far longer than a walker walks
MOST_RUN_M = 400_000.0  # by all players together; beyond that, play repeats itself
CUT_CORNERS = 1.25  # at most so much longer is a way over the network than the line that is run
LIFE_S, LIFE_SHAPE = 35.0, 3.0  # the mean and shape of a gamma distribution
HAUNTS = 64  # places that players make for
QUIET = 0.25  # the draw of a place that no way passes, against a mean of 1 for the traffic
COVER_M = 15.0  # ground this far from a wall is half as much sought
COMPANY, NEAR_M = 1.0, 12.0  # the added draw of each other player who makes for a place this near
WIDEST_CORNER_M = 6.0
STRIDE = 2  # walkers' steps in a runner's
# Looking about: the deviation in degrees, sideways and up; and the seconds of one sweep.
GLANCE_DEG, GLANCE_S = (28.0, 5.0), (2.5, 9.0)


@dataclass(frozen=True, eq=False)
class Haunts:
    """The places that players run between, and the ways to them."""

    nodes: Ints  # (h,)
    metres: Floats  # (h, nodes) of running to each; infinite where no way leads
    previous: Ints  # (h, nodes) the next node on the way to each
    draw: Floats  # (h,)


def roam(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """Whole matches. A respawn is a jump that takes no time and passes nothing."""
    yield Progress("Playing the match")
    network, random = survey.network, np.random.default_rng(seed)
    piece = connected_components(network.lengths)[1]
    spawns, shares = _spawns(survey, piece)
    haunts = _haunts(network, spawns, np.isin(piece, piece[spawns]), random)
    count = max(round(PLAYERS_PER_SIMULATED * settings.simulated), PLAYERS_IN_A_MATCH)
    match_s = min(settings.visit_s or np.inf, MOST_RUN_M / count / settings.pace)
    lives: list[tuple[int, list[int]]] = []
    for first in range(0, count, PLAYERS_IN_A_MATCH):
        yield Progress("Playing the match", first / count)
        players = min(PLAYERS_IN_A_MATCH, count - first)
        played = _match(haunts, spawns, shares, players, match_s, settings.pace, random)
        lives += [(first + player, nodes) for player, nodes in played]
    player, ways = zip(*sorted(lives, key=lambda life: life[0]), strict=True)
    each_life = walked(network, ways, range(len(ways)), settings, WIDEST_CORNER_M, random)
    running = _looking_about(_in_strides(each_life), random)
    ran = np.array(player)[[len(way) > 1 for way in ways]]
    return replace(running, visitor=np.unique(ran[running.visitor], return_inverse=True)[1])


def _spawns(survey: Survey, piece: Ints) -> tuple[Ints, Floats]:
    """The entrances, or else nodes far apart on each piece of floor; and the share of each."""
    ends = marked_ends(survey, piece)
    if marked := [end.nodes[0] for end in ends if end.role == Role.ENTRANCE]:
        return np.array(marked), np.full(len(marked), 1 / len(marked))
    area = np.bincount(piece, survey.network.area)
    nodes = np.array(
        [
            end.nodes[0]
            for number in np.flatnonzero(area >= area.max() / HAUNTS)
            for end in far_ends(survey.network, np.flatnonzero(piece == number))
        ]
    )
    shares = area[piece[nodes]] / np.bincount(piece[nodes])[piece[nodes]]
    return nodes, shares / shares.sum()


def _haunts(network: Network, spawns: Ints, reached: Floats, random: np.random.Generator) -> Haunts:
    """Spread over the floor. Those that the ways between the others pass draw the most."""
    sought = network.area * reached / (1 + (network.clearance.clip(0, 1e3) / COVER_M) ** 2)
    nodes = np.unique(np.append(spread_over(sought, HAUNTS, random), spawns))
    metres = dijkstra(network.lengths, indices=nodes)
    previous = dijkstra(efforts(network), indices=nodes, return_predecessors=True)[1]
    between = np.minimum(metres[:, nodes], 1e6)
    detour = between[:, :, None] + between[:, None, :] - between
    traffic = ((detour < NEAR_M / 2) & (between < 1e6)).sum(axis=(1, 2))
    return Haunts(nodes, metres, previous, QUIET + traffic / traffic.mean())


def _match(
    haunts: Haunts,
    spawns: Ints,
    shares: Floats,
    players: int,
    seconds: float,
    speed: float,
    random: np.random.Generator,
) -> list[tuple[int, list[int]]]:
    """Each life's player and nodes. Whoever is furthest behind in time makes the next run."""
    clock, life_left = np.zeros((2, players))
    making_for = random.integers(len(haunts.nodes), size=players)
    near = haunts.metres[:, haunts.nodes] < NEAR_M
    # On a vast map a life is long enough to reach the fight.
    from_spawns = haunts.metres[:, spawns]
    life_s = max(LIFE_S, from_spawns[np.isfinite(from_spawns)].mean() / speed)
    lives: list[tuple[int, list[int]]] = []
    living: dict[int, list[int]] = {}
    while clock.min() < CUT_CORNERS * seconds:
        player = int(clock.argmin())
        if life_left[player] <= 0:
            living[player] = [int(random.choice(spawns, p=shares))]
            life_left[player] = random.gamma(LIFE_SHAPE, life_s / LIFE_SHAPE)
            lives.append((player, living[player]))
        way = living[player]
        metres = haunts.metres[:, way[-1]]
        company = near[np.delete(making_for, player)].sum(axis=0)
        # Not the spot that they are at, if there is any other.
        worth_going = np.isfinite(metres) * (np.minimum(metres / NEAR_M, 1) ** 2 + 1e-9)
        draw = haunts.draw * (1 + COMPANY * company) * worth_going
        goal = making_for[player] = spread_over(draw, 1, random)[0]
        nodes = trace(haunts.previous[goal].data, way[-1])
        run_s = max(metres[goal] / speed, 1.0)
        survived = min(life_left[player] / run_s, 1.0)
        way += nodes[1 : int(survived * len(nodes)) + 1]
        clock[player] += survived * run_s
        life_left[player] -= run_s
    return lives


def _in_strides(walk: Trajectories) -> Trajectories:
    """Fewer and longer steps, since a match is many kilometres long."""
    rank = np.arange(len(walk.visitor)) - walk.visitor.searchsorted(walk.visitor)
    kept = np.flatnonzero(rank % STRIDE == 0)
    return replace(walk.take(kept), seconds=np.add.reduceat(walk.seconds, kept))


def _looking_about(lives: Trajectories, random: np.random.Generator) -> Trajectories:
    """The aim follows the slope ahead, and sweeps to both sides of the way."""
    waves = 3
    period = random.uniform(*GLANCE_S, (lives.count, 2, waves))[lives.visitor]
    phase = random.random((lives.count, 2, waves))[lives.visitor]
    sweep = np.sin(2 * np.pi * (lives.elapsed[:, None, None] / period + phase)).sum(axis=2)
    aside, up = (sweep * np.radians(GLANCE_DEG) * np.sqrt(2 / waves)).T
    stride = np.diff(lives.eye, axis=0, append=lives.eye[-1:])
    stride *= (np.diff(lives.visitor, append=-1) == 0)[:, None]
    turn = azimuth(lives.heading) + aside
    tilt = up + 0.5 * np.arctan(stride[:, 2] / np.maximum(length(stride[:, :2]), 0.5))
    level = np.column_stack([np.cos(turn), np.sin(turn), np.zeros_like(turn)])
    return replace(lives, heading=level * np.cos(tilt)[:, None] + np.outer(np.sin(tilt), UP))
