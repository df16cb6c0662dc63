"""A result's forecast, kept up to date while its panels are moved one by one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ..arrays import Ints, dot, length
from ..attention.crowding import seen_together
from ..attention.features import scale_of
from ..attention.forecast import Forecast, time_left
from ..level.faces import LIFT_OFF_M
from ..level.level import HungPanel
from ..mounts.rectangles import sites_of
from ..mounts.sites import Sites
from ..placement.existing import as_hang, regrouped
from ..placement.goals.measures import MEASURES
from ..progress import finish
from ..result import Result, as_rectangles

# Of the panels that a free-standing one may hide, so many are forecast again. It bounds the time.
MOST_HIDDEN = 24
TRIED_HIDDEN = 8 * MOST_HIDDEN  # places and panels between which a line of sight is tried
SAME_WALL_M = 0.05  # between the faces of two panels that would cut each other


@dataclass(frozen=True)
class Figure:
    """What a panel or a group gets, in its group's metric."""

    name: str
    metric: str
    now: float
    before: float | None  # in the result; None if that has none of this name


@dataclass(frozen=True)
class Figures:
    """Those of some panels, and the totals of their groups."""

    panels: tuple[Figure, ...]
    groups: tuple[Figure, ...]


class LiveForecast:
    """Moves the panels of a `Result` and says what each gets then, with the same visitors.

    Making one forecasts every panel. A move forecasts only the moved ones and corrects their
    neighbours' crowding, so all that grows with the number of panels is a few sums over arrays.

    The figures are those of `Pipeline.score` to 0.01%. But a panel that stands or hangs free can
    hide any other, and a move forecasts again only the `MOST_HIDDEN` that it looms largest before:
    for the rest, that tolerance holds after `settle`.
    """

    def __init__(self, result: Result, hung: Sequence[HungPanel] | None = None) -> None:
        """Give `hung` if the panels have changed since the result."""
        groups = result.brief.groups
        hung = as_rectangles(result) if hung is None else regrouped(hung, groups)
        hang = as_hang(result.survey, groups, hung, adopt=False)
        self._sites, self._group = hang.sites, hang.group
        self._names = [panel.name for panel in hung]
        self._rows = {name: row for row, name in enumerate(self._names)}
        self._group_names = np.array(
            [
                groups[label.group].name if label.group < len(groups) else label.other_group
                for label in hang.labels
            ]
        )
        self._was = {panel.id: panel for panel in result.panels}
        self._totals = {group.name: group for group in result.groups if group.metric in MEASURES}
        self._viewable = any(MEASURES[group.metric].viewable for group in self._totals.values())

        self._bare = result.forecaster
        self._screens = self._bare.screens(self._sites)
        self._forecaster = self._bare.among(self._sites)
        self._alone, self._base, self._pull, self._impressions = np.zeros((4, len(hung)))
        self._seen_by = np.zeros((len(hung), self._bare.trajectories.count * self._viewable))
        forecast = self._forecast(np.arange(len(hung)))
        table = forecast.rivalry[forecast.spot][:, forecast.spot].tolil()
        self._rivals: list[dict[int, float]] = [
            {other: value for other, value in zip(*cells, strict=True) if other != row}
            for row, cells in enumerate(zip(table.rows, table.data, strict=True))
        ]
        self._crowding = forecast.crowding(np.arange(len(hung))) * self._base
        self._is_settled = True

    def move(self, *panels: HungPanel) -> Figures:
        """Give the panels of these names their new places and sizes.

        Returns their figures first, and then those of their neighbours, old and new. All other
        gaze changes by one common factor, as a visit has only so much time: see `figures`.
        """
        rows = np.array([self._rows[panel.name] for panel in panels])
        old, new = self._sites.take(rows), sites_of(self._bare.survey, panels)
        neighbours = {other for row in rows.tolist() for other in self._leave(row)}
        for item in fields(Sites):
            if item.name != "run":  # each panel keeps a run of its own
                getattr(self._sites, item.name)[rows] = getattr(new, item.name)
        hidden = self._screen(Sites.join([old, new]), rows)
        self._forecast(np.union1d(rows, hidden))
        neighbours |= {other for row in rows.tolist() for other in self._join(row)}
        changed = dict.fromkeys([*rows.tolist(), *sorted(neighbours), *hidden.tolist()])
        return self.figures(self._names[row] for row in changed)

    def settle(self) -> None:
        """Forecast every panel again, if what hides them has moved. It is for the end of a drag."""
        if not self._is_settled:
            self._forecast(np.arange(len(self._names)))
            self._is_settled = True

    def figures(self, names: Iterable[str]) -> Figures:
        """Those of any panels, as they hang."""
        gaze = self._alone / (1 + self._crowding / self._base)
        gaze *= time_left(gaze.sum(), self._bare.budget_s)

        def value(metric: str, rows: Ints) -> float:
            if metric == "reach":
                return float(1 - (1 - self._seen_by[rows]).prod(axis=0).mean())
            return float((gaze if metric == "gaze" else self._impressions)[rows].sum())

        panels, groups = [], {}
        for name in names:
            total = self._totals.get(self._group_names[self._rows[name]])
            metric, was = total.metric if total else "gaze", self._was.get(name)
            before = getattr(was, MEASURES[metric].field) if was else None
            panels.append(Figure(name, metric, value(metric, np.array([self._rows[name]])), before))
            if total and total.name not in groups:
                now = value(metric, np.flatnonzero(self._group_names == total.name))
                groups[total.name] = Figure(total.name, metric, now, total.value)
        return Figures(tuple(panels), tuple(groups.values()))

    def overlaps(self, name: str) -> bool:
        """Whether a panel cuts another that lies in its plane."""
        sites, row = self._sites, self._rows[name]
        apart = sites.center - sites.center[row]
        room = (sites.size + sites.size[row]) / 2 - 1e-3
        cuts = (length(apart[:, :2]) < room[:, 0]) & (np.abs(apart[:, 2]) < room[:, 1])
        cuts &= np.abs(apart @ sites.normal[row]) < SAME_WALL_M
        return bool((cuts & (sites.normal @ sites.normal[row] > 0.9)).sum() > 1)

    def _forecast(self, rows: Ints) -> Forecast:
        """Keep what these panels would get with no rival."""
        forecast = finish(self._forecaster.forecast(self._sites.take(rows), self._viewable))
        self._alone[rows], self._base[rows] = forecast.alone, forecast.base
        self._pull[rows] = forecast.pull
        if forecast.viewability:
            views = forecast.viewability.of_each(self._group[rows])
            self._impressions[rows] = views.impressions
            self._seen_by[rows] = views.seen_by.toarray()
        return forecast

    def _leave(self, row: int) -> list[int]:
        """Take a panel from among its rivals, and say who they were."""
        rivals, self._rivals[row], self._crowding[row] = self._rivals[row], {}, 0.0
        for other in rivals:
            self._crowding[other] -= self._rivals[other].pop(row) * self._pull[row]
        return list(rivals)

    def _join(self, row: int) -> list[int]:
        """Put a panel among its rivals, and say who they are."""
        sites, crowding = self._sites, self._bare.model.crowding
        scale = scale_of(sites)
        reach = crowding.range_m * np.maximum(scale, scale[row])
        near = np.flatnonzero(length(sites.center - sites.center[row]) <= reach)
        near = np.append(near[near != row], row)
        some = sites.center[near], sites.normal[near], scale[near]
        sight = self._bare.survey.sight
        pairs, distance = finish(seen_together(*some, crowding.range_m, sight, len(near) - 1))
        rivalry = crowding.rivalry(distance.astype(float)).tolist()
        for other, value in zip(near[pairs[:, 0]].tolist(), rivalry, strict=True):
            if other not in self._rivals[row]:  # as when both have moved
                self._rivals[row][other] = self._rivals[other][row] = value
                self._crowding[row] += value * self._pull[other]
                self._crowding[other] += value * self._pull[row]
        return list(self._rivals[row])

    def _screen(self, places: Sites, rows: Ints) -> Ints:
        """Block sight anew, as `rows` have left or taken these places. Says whom that may affect."""
        sites = self._sites
        apart = places.center[:, None] - sites.center
        distance = np.maximum(length(apart), LIFT_OFF_M)
        touching = (2 * distance < length(places.size)[:, None] + length(sites.size)).any(axis=0)
        before = self._screens.copy()
        self._screens[touching] = self._bare.screens(sites.take(touching))
        if not (self._screens[rows].any() or (before != self._screens).any()):
            return np.zeros(0, int)
        sight = self._bare.survey.sight.plus(sites.take(self._screens).triangles)
        self._forecaster, self._is_settled = replace(self._bare, sight=sight), False

        ahead = (dot(apart, sites.normal) > -places.size[:, :1] / 2) | sites.two_sided
        looming = places.size.prod(axis=1)[:, None] / distance**2 * ahead
        looming[:, rows] = 0
        likeliest = np.argsort(-looming, axis=None)[:TRIED_HIDDEN]
        place, panel = np.unravel_index(likeliest, looming.shape)
        front = sites.center[panel] + LIFT_OFF_M * sites.normal[panel]
        seen = self._bare.survey.sight.clear(front, places.center[place])
        ranked = dict.fromkeys(panel[seen & (looming[place, panel] > 0)].tolist())
        return np.array(list(ranked)[:MOST_HIDDEN], int)
