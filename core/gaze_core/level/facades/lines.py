"""Lines along the ground that face the visitors, chained from loose points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # loads `ndimage` on first use, which most runs never make
from scipy.sparse import csr_matrix

from ...arrays import Floats, Ints, best_of_each, dot, length, rightward, unit
from ..graphs import pairs_within, point_tree

KNOT_M = 0.25  # between the points of a line
SHARPEST_TURN_COS = 0.82  # 35 degrees between neighbours: a sharper one is a corner
SAME_SIDE_COS = 0.6  # the facets of a rough barrier agree this well
ASIDE_M, ASIDE_SHARE = 0.2, 0.25  # how far out of line a neighbour may be, and more with distance
STEEPEST = 0.3  # rise over run


@dataclass(frozen=True, eq=False)
class Lines:
    """Each runs rightward for those who face it. Its points are evenly spaced."""

    points: Floats  # (k, 3) line after line
    first: Ints  # (n,) of each line's points
    count: Ints
    length: Floats

    @classmethod
    def through(cls, chains: list[Floats], smoothing_m: Floats) -> "Lines":
        """Smooth lines through (k, 3) chains of points."""
        lines, lengths = [np.zeros((0, 3))], []
        for chain, sigma_m in zip(chains, smoothing_m.tolist(), strict=True):
            knots = _evenly(chain)
            # Mirrored through its ends, a straight line keeps its length when it is smoothed.
            pad = int(4 * sigma_m / KNOT_M) + 1
            padded = np.pad(knots, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
            lines.append(
                _evenly(scipy.ndimage.gaussian_filter1d(padded, sigma_m / KNOT_M, axis=0)[pad:-pad])
            )
            lengths.append(_distances(lines[-1])[-1])
        count = np.array([len(line) for line in lines[1:]], int)
        return cls(np.concatenate(lines), np.cumsum(count) - count, count, np.array(lengths))

    def at(self, line: Ints, along: Floats) -> Floats:
        """(..., 3) the points so many metres along these lines, which end at their ends."""
        place = np.clip(along / self.length[line], 0, 1) * (self.count[line] - 1)
        before = np.minimum(place.astype(int), self.count[line] - 2)
        knot = self.first[line] + before
        return self.points[knot] + self._strides[knot] * (place - before)[..., None]

    @cached_property
    def _strides(self) -> Floats:
        return np.diff(self.points, axis=0)


def settled(point: Floats, normal: Floats, blur_m: float) -> tuple[Ints, Floats, Floats]:
    """Which points stay, a third of `blur_m` apart, each moved into line with its neighbours."""
    a, b = pairs_within(point, point_tree(point), blur_m)
    alike = dot(normal[a], normal[b]) > SAME_SIDE_COS
    a, b = a[alike], b[alike]
    mean = csr_matrix((1 / np.bincount(a)[a], (a, b)), (len(point),) * 2)
    normal, shift = unit(mean @ normal), mean @ point - point
    point = point + shift - rightward(normal) * dot(shift, rightward(normal))[:, None]
    close = (a < b) & (length(point[a] - point[b]) < blur_m / 3)
    stays = np.ones(len(point), bool)
    for earlier, later in sorted(zip(a[close].tolist(), b[close].tolist(), strict=True)):
        if stays[earlier]:
            stays[later] = False
    return np.flatnonzero(stays), point[stays], normal[stays]


def chains_of(point: Floats, normal: Floats, widest_gap: Floats, shortest_m: float) -> list[Ints]:
    """The points in order along each line that they make, across gaps up to each one's own."""
    pairs = point_tree(point).query_pairs(widest_gap.max(initial=0), output_type="ndarray")
    a, b = np.concatenate([pairs, pairs[:, ::-1]]).T
    apart, facing = point[b] - point[a], (normal[a] + normal[b]) / 2
    ahead, aside = dot(apart, rightward(facing)), np.abs(dot(apart, facing))
    linked = (ahead > 0) & (ahead <= widest_gap[a]) & (aside < ASIDE_M + ASIDE_SHARE * ahead)
    linked &= dot(normal[a], normal[b]) > SHARPEST_TURN_COS
    linked &= np.abs(apart[:, 2]) < ASIDE_M + STEEPEST * ahead
    a, b, cost = a[linked], b[linked], (ahead + 2 * aside)[linked]
    best = best_of_each(a, cost)
    best = best[best_of_each(b[best], cost[best])]
    following = dict(zip(a[best].tolist(), b[best].tolist(), strict=True))
    heads = np.setdiff1d(a[best], b[best]).tolist()
    chains = []
    for start in (*heads, *following):  # what is left after the heads are closed rings
        chain = [start]
        while chain[-1] in following:
            chain.append(following.pop(chain[-1]))
        if len(chain) > 2 and _distances(point[chain])[-1] >= shortest_m:
            chains.append(np.array(chain))
    return chains


def _distances(points: Floats) -> Floats:
    """From the first point to each, on the plan."""
    return np.append(0, np.cumsum(length(np.diff(points[:, :2], axis=0))))


def _evenly(points: Floats) -> Floats:
    distances = _distances(points)
    wanted = np.linspace(0, distances[-1], int(distances[-1] / KNOT_M) + 2)
    return np.column_stack([np.interp(wanted, distances, axis) for axis in points.T])
