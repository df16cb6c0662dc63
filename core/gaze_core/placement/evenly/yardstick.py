"""What each group gains over the same panels evenly spaced."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...arrays import Ints
from ...attention.forecast import Forecast
from ...brief.brief import Brief, Group
from ...brief.venues import MOUNT_NAMES
from ...comparison.ranges import Members, members_of, paired
from ...level.graphs import point_tree
from ...level.level import HungPanel
from ...mounts.rectangles import PLACE_SLACK_M, sites_of
from ...outcome import Basis, GroupResult, Outcome, Panel
from ...progress import Work
from ..goals.measures import MEASURES
from ..hang import Hang, Label
from ..rules.constraints import Constraints
from .lines import DRAWN, Lines
from .spacer import Piece, evenly_spaced

Some = TypeVar("Some", bound=Outcome)

MOST_PASSES = 3  # each holds the panels that found no room in the one before


class Yardstick:
    """For one level with its visitors. It remembers, so moving a panel costs it nothing."""

    def __init__(self, lines: Lines) -> None:
        self._forecaster, self._lines = lines.forecaster, lines
        self._last: tuple[object, tuple[Hang, Forecast]] | None = None

    def measured(self, outcome: Some, brief: Brief) -> Work[Some]:
        """The outcome with `over_even` for each group, unless its panels find no other room."""
        hang, forecast = yield from self._forecast(outcome, brief)
        numbers = {group.name: number for number, group in enumerate(_groups(outcome, brief))}
        groups = []
        for group in outcome.groups:
            rows = np.flatnonzero(hang.group == numbers.get(group.name))
            moved = any(not hang.labels[row].pinned for row in rows)
            if moved and group.metric in MEASURES:
                group = self._with_gain(group, outcome, forecast, rows)
            groups.append(group)
        return replace(outcome, groups=tuple(groups))

    def hang(self, outcome: Outcome, brief: Brief) -> Work[Hang]:
        """The outcome's panels evenly spaced. Signs stay, as does a panel that fits nowhere else.

        Those that stay are labelled as pinned.
        """
        survey, pieces = self._forecaster.survey, self._pieces(outcome, brief)
        rules = Constraints(survey, _groups(outcome, brief), brief.rules, sites_of(survey, []))
        stay = {row for row, panel in enumerate(outcome.panels) if panel.lines}
        for _ in range(MOST_PASSES):
            free = [row for row in range(len(pieces)) if row not in stay]
            held = self._in_place(outcome.panels, pieces, sorted(stay))
            hang, hung = yield from evenly_spaced(
                [pieces[row] for row in free], held, rules, self._lines
            )
            if len(hung) == len(free):
                return hang
            stay |= set(free) - {free[each] for each in hung}
        return self._in_place(outcome.panels, pieces, range(len(pieces)))

    def _forecast(self, outcome: Outcome, brief: Brief) -> Work[tuple[Hang, Forecast]]:
        signs = [(panel.center, panel.normal) for panel in outcome.panels if panel.lines]
        key = sorted(self._pieces(outcome, brief)), signs, _groups(outcome, brief), brief.rules
        if self._last and self._last[0] == key:
            return self._last[1]
        hang = yield from self.hang(outcome, brief)
        viewable = any(MEASURES[each.metric].viewable for each in _groups(outcome, brief))
        forecast = yield from self._forecaster.among(hang.sites).forecast(hang.sites, viewable)
        if forecast.viewability:
            forecast = replace(forecast, viewability=forecast.viewability.of_each(hang.group))
        if sum(label.pinned for label in hang.labels) == len(signs):  # no other place counted
            self._last = key, (hang, forecast)
        return hang, forecast

    def _with_gain(
        self, group: GroupResult, outcome: Outcome, forecast: Forecast, rows: Ints
    ) -> GroupResult:
        forecaster, measure, sites = self._forecaster, MEASURES[group.metric], forecast.sites
        everyone = np.arange(len(sites))
        values = (forecast.gaze(everyone) if measure.crowded else measure.worth(forecast))[rows]
        highs = [measure.bounds(value, 1, forecaster)[1] for value in values.tolist()]
        places = np.hstack([sites.center, sites.normal, sites.size])[rows]
        # Each picture is on a panel of its own size in both hangs.
        by_size = np.argsort(np.lexsort(sites.size[rows].round(3).T[::-1]))
        figures = np.column_stack([values, highs])
        even = Members(measure.total(forecast, rows), places, figures, by_size)
        own = [panel for panel in outcome.panels if panel.group == group.name and not panel.lines]
        own.sort(key=lambda panel: (round(panel.width, 3), round(panel.height, 3)))
        ours = members_of(group.value, own, range(len(own)), group.metric)
        found = paired(even, ours, group.metric, outcome.basis or Basis())
        return replace(group, over_even=found)

    def _pieces(self, outcome: Outcome, brief: Brief) -> list[Piece]:
        numbers = {group.name: number for number, group in enumerate(_groups(outcome, brief))}
        drawn = np.zeros(len(outcome.panels), bool)
        if offered := [each.center for each in self._forecaster.survey.level.candidates]:
            centers = [panel.center for panel in outcome.panels]
            drawn = point_tree(np.array(offered)).query(centers)[0] <= PLACE_SLACK_M
        return [
            Piece(
                DRAWN if on_drawn else MOUNT_NAMES.index(panel.mount),
                len(numbers) if panel.lines else numbers.get(panel.group, len(numbers)),
                (round(panel.width, 4), round(panel.height, 4)),
                panel.two_sided,
            )
            for panel, on_drawn in zip(outcome.panels, drawn, strict=True)
        ]

    def _in_place(
        self, panels: Sequence[Panel], pieces: Sequence[Piece], rows: Sequence[int]
    ) -> Hang:
        hung = [
            HungPanel(
                *("", panel.center, panel.normal, panel.width, panel.height),
                mount=panel.mount,
                two_sided=panel.two_sided,
            )
            for panel in (panels[row] for row in rows)
        ]
        labels = tuple(Label(pieces[row].group, pinned=True) for row in rows)
        return Hang(sites_of(self._forecaster.survey, hung), labels)


def _groups(outcome: Outcome, brief: Brief) -> tuple[Group, ...]:
    """The brief's groups and then the outcome's others, with only what even spacing heeds."""
    groups = {
        group.name: Group(
            group.name, metric=group.metric, zones=group.zones, competitors=group.competitors
        )
        for group in brief.groups
    }
    others = (each for each in outcome.groups if each.metric in MEASURES)
    return (*groups.values(), *(Group(each.name) for each in others if each.name not in groups))
