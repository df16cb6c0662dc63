"""Transit visitors are on their way: from a platform to an exit, from an entrance to a platform, or across."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.special import ndtri

from ...arrays import GOLDEN, UP, Floats, Ints, compass
from ...brief.visitors import MOST_SIMULATED, Journey, VisitorSettings
from ...errors import BadInput
from ...level.floor.floor import Network
from ...level.level import Level, Role, is_place_named
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import Trajectories
from .smoothing import walked
from .ways import efforts, nodes_of, spread_over, trace

FAR_ENDS = 10  # that stand in for exits where none is marked
WHIMS = (
    6,
    40,
)  # visitors differ in which way they like best; on a large floor fewer kinds are afforded
GLANCES = 8  # directions that someone who waits turns through
# A journey is a small part of a level, where a tour covers most of it: so it takes more of them to
# steady a forecast, and each costs less.
CROWD = 4
WIDEST_CORNER_M = 12.0  # people cross a hall in a nearly straight line
# People come and go anywhere near a gate's marker: within this share of the floor's side, and no
# more than this. Both are set from the tracks in Grand Central (Yi, Li and Wang 2015).
GATE_SHARE, WIDEST_GATE_M = 0.1, 5.0
SPEED_SPREAD = 0.19  # of walking speeds, as a share of their mean (Weidmann)
PLASTIC = 0.7548776662  # its multiples spread visitors as evenly as those of GOLDEN, and unalike
SWEEP_M = 1.37  # wide strips, in which the points of a place are counted; off the grid's own step
GATES = (Role.ENTRANCE, Role.EXIT)


@dataclass(frozen=True, eq=False)
class End:
    name: str
    role: Role | None
    nodes: Ints

    @property
    def is_wide(self) -> bool:
        """Whether it covers so much floor that each visitor needs a point of their own."""
        return self.role in (Role.PLATFORM, None) and len(self.nodes) > 1


Trip = tuple[End, End, float]  # from, to, share


def journey(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """Each visitor goes from one place to another, and waits there if it is a platform."""
    count, random = crowd_size(settings), np.random.default_rng(seed)
    ways, waits = yield from ways_between_places(survey, count, settings.journeys, random)
    going = walked(survey.network, ways, range(len(ways)), settings, WIDEST_CORNER_M, random)
    return _with_waits(at_their_own_pace(going, settings), np.array(waits) * settings.wait)


def crowd_size(settings: VisitorSettings) -> int:
    """How many go on journeys."""
    return min(CROWD * settings.simulated, MOST_SIMULATED)


def at_their_own_pace(walks: Trajectories, settings: VisitorSettings) -> Trajectories:
    """Some walk faster than others, unless a speed is given."""
    if settings.speed is not None:
        return walks
    spread = (np.arange(walks.count) * GOLDEN + 0.5 / walks.count) % 1
    slowness = np.exp(SPEED_SPREAD * ndtri(spread))
    return replace(walks, seconds=walks.seconds * (slowness / slowness.mean())[walks.visitor])


def has_gates(level: Level) -> bool:
    """Whether both an entrance and an exit are marked."""
    return set(GATES) <= {place.role for place in level.places}


def ways_between_places(
    survey: Survey, count: int, asked: tuple[Journey, ...], random: np.random.Generator
) -> Work[tuple[list[list[int]], list[bool]]]:
    """Each visitor's nodes, and whether they wait on a platform at its end."""
    network = survey.network
    piece = connected_components(network.lengths)[1]
    ends = marked_ends(survey, piece)
    trips = asked_trips(ends, asked, piece) if asked else _usual_trips(ends, network, piece)
    local = survey.floor.frame.local(network.points - UP * survey.floor.storey_z[0])
    whims = [
        efforts(network, _whim(local, random))
        for _ in range(np.clip(200_000 // len(piece), *WHIMS))
    ]

    @cache
    def swept(end: End) -> tuple[Ints, Floats]:
        # In order across the floor and by area, which a few nodes more or fewer hardly change.
        nodes = end.nodes[np.lexsort(np.round(local[end.nodes, :2] / (SWEEP_M, 0.01)).T[::-1])]
        return nodes, np.cumsum(network.area[nodes] + 1e-9)

    def point_of(end: End, turns: float) -> int:
        nodes, area = swept(end)
        return int(nodes[area.searchsorted(turns % 1 * area[-1])])

    trees: dict[tuple[End, int], Ints] = {}
    turns: dict[tuple[End, bool], Iterator[int]] = defaultdict(itertools.count)
    paths, waits = [], []
    for visitor, trip in enumerate(
        spread_over(np.array([share for *_, share in trips]), count, random)
    ):
        yield Progress("Walking the visitors", visitor / count)
        origin, destination, _ = trips[trip]
        root, leaf = sorted((origin, destination), key=lambda end: (end.is_wide, end.name))
        whim = visitor % len(whims)
        if (root, whim) not in trees:
            # Many visitors share each of these few points, so they are spread evenly, not drawn.
            near_end = point_of(root, (whim + 0.5) * GOLDEN)
            trees[root, whim] = dijkstra(whims[whim], indices=near_end, return_predecessors=True)[1]
        # Counted by place and direction, so that those who wait cover their platform evenly.
        turn = next(turns[leaf, leaf is origin])
        far_end = point_of(leaf, turn * PLASTIC)
        nodes = trace(trees[root, whim].data, far_end)  # plain integers are quicker to follow
        if len(nodes) > 1:
            paths.append(nodes if leaf is origin else nodes[::-1])
            waits.append(destination.role == Role.PLATFORM)
    return paths, waits


def _whim(points: Floats, random: np.random.Generator) -> Floats:
    """A liking that varies smoothly over the floor, so that parallel stairs and both sides of a hall get used."""
    waves = np.sin(points @ random.normal(0, 0.25, (3, 6)) + random.uniform(0, 2 * np.pi, 6))
    return np.exp(0.15 * waves.sum(axis=1))


def marked_ends(survey: Survey, piece: Ints) -> list[End]:
    """Places where a journey can start or end. Modelled stairs are walked over instead."""
    ends = []
    radius_m = min(GATE_SHARE * np.sqrt(survey.network.area.sum()), WIDEST_GATE_M)
    for place in survey.level.places:
        if place.role not in (Role.STAIRS, Role.ESCALATOR) or place.low == place.high:
            nodes = nodes_of(place, survey.network)
            if len(nodes) == 1:  # people use the whole width of a gate; its own node comes first
                walk = dijkstra(survey.network.lengths, indices=nodes[0], limit=radius_m)
                nodes = np.argsort(walk, kind="stable")[: np.isfinite(walk).sum()]
            if len(nodes):
                ends.append(
                    End(
                        place.name,
                        place.role,
                        nodes[piece[nodes] == np.bincount(piece[nodes]).argmax()],
                    )
                )
    return ends


def asked_trips(ends: list[End], asked: tuple[Journey, ...], piece: Ints) -> list[Trip]:
    """The brief's journeys between these ends. `piece` numbers each node's connected floor."""

    def matching(pattern: str) -> list[End]:
        found = [end for end in ends if is_place_named(end.name, pattern or "*")]
        if not found:
            names = ", ".join(end.name for end in ends[:12]) or "none is marked yet"
            raise BadInput(
                f"A journey names {pattern!r}, which is no place on the floor: choose a place ({names})."
            )
        return found

    trips: list[Trip] = []
    for wanted in asked:
        pairs = [
            (a, b)
            for a in matching(wanted.origin)
            for b in matching(wanted.destination)
            if a is not b
        ]
        pairs = [(a, b) for a, b in pairs if piece[a.nodes[0]] == piece[b.nodes[0]]]
        if not pairs:
            raise BadInput(
                f"No way leads from {wanted.origin!r} to {wanted.destination!r}: join them with floor or stairs."
            )
        trips += [(a, b, wanted.share / len(pairs)) for a, b in pairs]
    if not any(share for *_, share in trips):
        raise BadInput("Every journey has a share of 0: give at least one a share above 0.")
    return trips


def _usual_trips(ends: list[End], network: Network, piece: Ints) -> list[Trip]:
    """Trips within each connected piece of floor, which gets visitors in proportion to its area."""
    trips: list[Trip] = []
    for number, area in enumerate(np.bincount(piece, network.area)):
        nodes = np.flatnonzero(piece == number)
        here = [end for end in ends if piece[end.nodes[0]] == number]
        local = [(a, b, _usual_share(a.role, b.role)) for a, b in permutations(here, 2)]
        if not any(end.role in (*GATES, Role.PLATFORM) for end in here) or not local:
            far, anywhere = far_ends(network, nodes), End("anywhere", None, nodes)
            gates = here if any(end.role in GATES for end in here) else here + far
            local = [
                (a, b, 1.0) for a, b in permutations(here + far, 2) if a in gates or b in gates
            ]
            local += [
                (*pair, len(far) / 3)
                for end in gates
                for pair in ((end, anywhere), (anywhere, end))
            ]
        total = sum(share for *_, share in local)
        trips += [(a, b, share / total * area) for a, b, share in local]
    return trips


def _usual_share(origin: Role | None, destination: Role | None) -> float:
    roles = {origin, destination}
    if Role.PLATFORM in roles and roles & set(GATES):
        return 1.0
    wrong_way = origin == Role.EXIT and destination == Role.ENTRANCE
    return 0.15 if roles <= {*GATES, Role.PLATFORM} and not wrong_way else 0.05


def far_ends(network: Network, nodes: Ints, count: int = FAR_ENDS) -> list[End]:
    """Nodes as far from each other as can be walked."""
    ends: list[End] = []
    distance = dijkstra(network.lengths, indices=nodes[0])
    for _ in range(min(count, len(nodes))):
        node = nodes[distance[nodes].argmax()]
        further = dijkstra(network.lengths, indices=node)
        distance = np.minimum(distance, further) if ends else further
        ends.append(End(f"far end {len(ends)}", None, np.array([node])))
    return ends


def _with_waits(visits: Trajectories, wait_s: Floats) -> Trajectories:
    waiting = np.flatnonzero(wait_s)
    last = (np.searchsorted(visits.visitor, waiting, side="right") - 1).repeat(GLANCES)
    turn = compass(GLANCES)[np.arange(len(last)) % GLANCES]
    ahead = visits.heading[last]
    heading = ahead * turn[:, :1] + np.cross(UP, ahead) * turn[:, 1:2]
    added = (
        visits.visitor[last],
        visits.eye[last],
        heading,
        wait_s[waiting].repeat(GLANCES) / GLANCES,
    )
    walked = visits.visitor, visits.eye, visits.heading, visits.seconds
    return Trajectories(
        *(np.insert(old, last + 1, new, axis=0) for old, new in zip(walked, added, strict=True))
    )
