"""Which sites cannot hold panels at the same time: they are too close, or one hides the other."""

from collections.abc import Iterable
from copy import copy
from functools import cache, partial
from itertools import chain

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Bools, Floats, Ints
from ...attention.forecast import Forecast
from ...level.graphs import point_tree
from ...level.survey import Survey
from ...mounts.flow import Flow
from ...mounts.sites import BARRIER, WALL, Sites
from ...progress import slices
from .standing_free import StandingFree

LEAST_GAP_M = 0.01
STACKING_BELOW_M = 0.2  # a count that needs a default gap this small may stack panels too
SAME_WALL_M = 0.15  # panels this far in front of one another still lie on one wall
SITES_AT_ONCE = 64  # whose neighbours are measured together
TRUST_DISTANCE_M = 1.0  # panels nearer than this are neighbours, whatever stands between them


class Spacing:
    """Each answer includes the site itself, and is worked out when it is first asked for."""

    def __init__(
        self,
        sites: Sites,
        gap: float,
        competitor_distance: float,
        survey: Survey | None,
        flow: Flow | None = None,
        sides_apart: float = 0.0,
        by_default: bool = False,
    ) -> None:
        """If the gap is `by_default`, boards on a barrier may abut, and facades stack none."""
        self._rules = gap, competitor_distance, survey, flow, sides_apart, by_default
        self._elbow_room, in_a_row = 0.0, (sites.kind == BARRIER) & by_default
        unstacked = bool(by_default and survey and survey.outdoors and gap >= STACKING_BELOW_M)
        self._ruler = ruler = Ruler(sites, survey)
        free = StandingFree(sites, flow, sides_apart) if flow and sites.is_free.any() else None
        self._gap, self._unstacked = max(gap, LEAST_GAP_M), unstacked
        self._measured: dict[int, Ints] = {}
        measured, least = self._measured, self._gap

        def within_gap(site: int) -> Ints:
            if site not in measured:
                measured[site] = ruler.within(least, site, unstacked)
            near = measured[site]
            if in_a_row[site]:
                near = np.union1d(near[~in_a_row[near]], ruler.within(LEAST_GAP_M, site))
            return np.append(near, free.clashing(site)) if free else near

        self.within_gap = cache(within_gap)
        self.within_competitor_distance = cache(partial(self._ruler.within, competitor_distance))

    def expect(self, sites: Iterable[int]) -> None:
        """Measure the gaps of many sites at once, which is several times quicker than in turn."""
        new = [site for site in sites if site not in self._measured]
        for batch in slices(len(new), SITES_AT_ONCE) if new else ():
            found = self._ruler.within_each(self._gap, np.array(new[batch]), self._unstacked)
            self._measured.update(zip(new[batch], found, strict=True))

    def widened(self, elbow_room: float, forecast: Forecast) -> "Spacing":
        """These rules, with the middles of panels that are seen together this far apart."""
        wider, table, spot = copy(self), forecast.rivalry, forecast.spot

        def within(site: int) -> Ints:
            others, rivals = self._ruler.around(elbow_room, site), np.zeros(table.shape[0], bool)
            rivals[table.indices[table.indptr[spot[site]] : table.indptr[spot[site] + 1]]] = True
            # A site that is named twice still counts once, when the array is indexed with these.
            return np.append(self.within_gap(site), others[rivals[spot[others]]])

        wider.within_gap, wider._elbow_room = cache(within), elbow_room
        return wider

    def among(self, forecast: Forecast) -> "Spacing":
        """The same rules for other sites."""
        spacing = Spacing(forecast.sites, *self._rules)
        return spacing.widened(self._elbow_room, forecast) if self._elbow_room else spacing


class Ruler:
    """Measures from edge to edge. With a survey, walls and floors part panels that are near only as the crow flies."""

    def __init__(self, sites: Sites, survey: Survey | None) -> None:
        self._slots, self._survey = sites, survey
        self._tree = point_tree(sites.center)
        self._radius = np.hypot(*sites.size.T) / 2
        self._widest = self._radius.max(initial=0) + SAME_WALL_M
        # On the plan, as complex numbers: turning into a panel's own axes is then one product.
        self._middle, facing = sites.center[:, :2] @ (1, 1j), sites.normal[:, :2] @ (1, 1j)
        self._right = 1j * np.exp(1j * np.angle(facing))
        self._half_width, self._half_height = sites.size.T / 2
        self._ends = self._middle + self._right * self._half_width * np.array([[-1], [1]])

    def around(self, distance: float, site: int) -> Ints:
        """From middle to middle, as the crow flies."""
        return np.array(
            self._tree.query_ball_point(self._slots.center[site], distance, return_sorted=False)
        )

    def within(self, distance: float, site: int, on_the_plan: bool = False) -> Ints:
        """The sites that are near; `on_the_plan`, also those just above and below on a wall."""
        others = self.around(distance + self._radius[site] + self._widest, site)
        if len(others) == 1:
            return others
        gaps = self._gaps(np.array([site]), others, on_the_plan)
        return self._nearer(distance, site, others, gaps)

    def within_each(self, distance: float, sites: Ints, on_the_plan: bool) -> list[Ints]:
        """The same for several sites."""
        reach = distance + self._radius[sites] + self._widest
        around = self._tree.query_ball_point(self._slots.center[sites], reach, return_sorted=False)
        rank = np.arange(len(sites)).repeat([len(each) for each in around])
        others = np.fromiter(chain.from_iterable(around), int, len(rank))
        gaps = self._gaps(sites[rank], others, on_the_plan)
        close = np.flatnonzero((gaps < distance) | (others == sites[rank]))
        ends = rank[close].searchsorted(np.arange(len(sites) + 1)).tolist()
        others, gaps = others[close], gaps[close]
        return [
            self._nearer(distance, site, others[first:end], gaps[first:end])
            for site, first, end in zip(sites.tolist(), ends, ends[1:], strict=False)
        ]

    def _nearer(self, distance: float, site: int, others: Ints, gaps: Floats) -> Ints:
        near = gaps < distance - 1e-4
        near[others == site] = True
        if distance > TRUST_DISTANCE_M and self._survey:
            doubtful = near & (gaps > TRUST_DISTANCE_M)
            near[doubtful] = self._connected(self._survey, site, others[doubtful], distance)
        return others[near]

    def _gaps(self, site: Ints, others: Ints, on_the_plan: bool) -> Floats:
        """Pair by pair, or from one site to all the others."""
        turn = self._right[others].conj()
        theirs = (self._ends.take(others, 1) - self._middle[site]) * self._right[site].conj()
        ours = (self._ends.take(site, 1) - self._middle[others]) * turn
        level = np.minimum(
            _to_panel(theirs, self._half_width[site]), _to_panel(ours, self._half_width[others])
        )
        rise = np.abs(self._slots.center[others, 2] - self._slots.center[site, 2])
        if on_the_plan:
            rise[(self._slots.kind[others] == WALL) & (self._slots.kind[site] == WALL)] = 0
        gaps = np.hypot(
            level, np.maximum(rise - self._half_height[others] - self._half_height[site], 0)
        )
        back_to_back = ((turn * self._right[site]).real < -0.9) & (theirs.imag.sum(axis=0) > 0)
        # Such a pair is never neighbours, but the walk from one to the other may still be short.
        return np.where(back_to_back, np.maximum(gaps, TRUST_DISTANCE_M + 1e-6), gaps)

    def _connected(self, survey: Survey, site: int, others: Ints, distance: float) -> Bools:
        """Whether each of `others` is in sight of `site`, or less than `distance` from it on foot."""
        sites = self._slots
        fronts = sites.center[np.append(others, site)] + 0.3 * sites.normal[np.append(others, site)]
        walk = dijkstra(survey.network.lengths, indices=sites.node[site], limit=distance)
        return survey.sight.clear(fronts[-1], fronts[:-1]) | (walk[sites.node[others]] < distance)


def _to_panel(ends: np.ndarray, half_width: Floats) -> Floats:
    """The distance to a panel from the nearer of (2, n) points, given in the panel's own axes."""
    beside = np.maximum(np.abs(ends.real) - half_width, 0)
    before = np.maximum(np.abs(ends.imag) - SAME_WALL_M, 0)
    return np.sqrt(np.minimum(*(beside * beside + before * before)))
