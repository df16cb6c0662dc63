"""Whether a road is a circuit, and the way round it."""

import numpy as np
from scipy.sparse import csr_matrix, diags
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import UP, Floats, Ints, length, unit
from ...level.floor.floor import Network
from ...level.survey import Survey
from .journey import far_ends
from .ways import trace

LAP_SHARE = 0.7  # of all the road lies beside a lap; a town's longest loop has less
CUT_WIDTHS = 2.0  # to each side of the start, across which the road is cut
END_NODES, MOUTH_M, HIGHEST_TUNNEL_M = 12, (12.0, 20.0), 25.0  # where a roof is looked for
TRIED = (0.5, 0.25, 0.75)  # of the way from end to end: one of these is no junction


def lap_of(survey: Survey, costs: csr_matrix, start: int | None) -> list[int]:
    """The nodes of a lap, anticlockwise from above and begun at `start`. Empty if there is none."""
    network = survey.network
    piece = connected_components(costs)[1]
    nodes = np.flatnonzero(piece == np.bincount(piece, network.area).argmax())
    width = 4 * np.average(network.to_edge[nodes], weights=network.area[nodes])
    width += 2 * survey.floor.cell_m
    ends = far_ends(network, nodes, 2)
    across = dijkstra(costs, indices=ends[0].nodes[0], return_predecessors=True)[1]
    way = trace(across, ends[-1].nodes[0])

    def is_most_of_the_road(lap: list[int]) -> bool:
        beside = dijkstra(network.lengths, indices=lap, min_only=True, limit=width)
        return network.area[np.isfinite(beside)].sum() > LAP_SHARE * network.area[nodes].sum()

    for share in TRIED:
        lap = _round_from(network, costs, way[int(share * len(way))], CUT_WIDTHS * width)
        if lap and is_most_of_the_road(lap):
            lap = _anticlockwise(network.points, lap)
            gap = length(network.points[lap] - network.points[lap[0] if start is None else start])
            return lap[gap.argmin() :] + lap[: gap.argmin() + 1]
    if _ends_in_tunnels(survey, network.points[way]) and is_most_of_the_road(way):
        return _anticlockwise(network.points, way)
    return []


def _ends_in_tunnels(survey: Survey, way: Floats) -> bool:
    """A circuit may close out of sight, through a tunnel that has no road in it."""
    ends, before = way[[0, -1]], way[[min(END_NODES, len(way) - 1), -min(END_NODES, len(way))]]
    beyond = ends[:, None] + unit(ends - before)[:, None] * np.array(MOUTH_M)[:, None]
    roofed = survey.solid.blocked(beyond + UP * 2.0, UP * HIGHEST_TUNNEL_M)
    return bool(roofed.all())


def _round_from(network: Network, costs: csr_matrix, cut: int, radius_m: float) -> list[int]:
    """With the road near `cut` closed, the way from one side of it to the other."""
    walk, previous = dijkstra(network.lengths, indices=cut, return_predecessors=True)
    shell = np.flatnonzero((walk >= radius_m) & (walk < 1.5 * radius_m))
    sides, side = connected_components(costs[shell][:, shell])
    if sides < 2:
        return []
    one, other = (
        _middlemost(network, shell[side == each]) for each in np.argsort(-np.bincount(side))[:2]
    )
    is_open = diags((walk >= radius_m).astype(float))
    effort, back = dijkstra(is_open @ costs @ is_open, indices=one, return_predecessors=True)
    if np.isinf(effort[other]):
        return []
    return trace(previous, other)[::-1] + trace(back, other)[1:] + trace(previous, one)[1:-1]


def _middlemost(network: Network, nodes: Ints) -> int:
    return int(nodes[network.to_edge[nodes].argmax()])


def _anticlockwise(points: Floats, lap: list[int]) -> list[int]:
    x, y, _ = (points[lap] - points[lap[0]]).T
    return lap if x @ np.roll(y, -1) > y @ np.roll(x, -1) else lap[::-1]
