"""One placement from start to finish: what is pinned, then fixed locations, exhibitions, and all other groups."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import BadInput
from ..level.level import HungPanel
from ..outcome import GroupResult
from ..progress import Work
from .achievable import achievable_range
from .campaign import Campaign
from .commission import Commission
from .curator.exhibition import Exhibition, labelled, trial_sizes
from .curator.works import Artwork
from .existing import as_panels, fixed_panels, still_sound
from .naming import named
from .offer import Sizes, free_walls
from .panels import Panels
from .pictures import with_pictures
from .posing import Wishes
from .results import short_of, with_range
from .route_order import route_order
from .search.annealer import Costs
from .search.goals import GoalCost
from .site import Site


class Placer:
    def __init__(self, site: Site, commission: Commission, sizes: Sizes, hung: Sequence[HungPanel]) -> None:
        self._commission, self._sizes = commission, sizes
        self._site = replace(site, sizes=commission.every_size(sizes))
        key = commission.key
        self._previous = [panel for panel in hung if panel.state == "free" and panel.brief_key == key]
        self._taken = {*site.study.survey.level.part_names, *(panel.name for panel in site.forbidden)}
        self._unhung: dict[int, tuple[tuple[str, str], ...]] = {}
        self._held = as_panels(site, [panel for panel in hung if panel.state == "pinned"], adopt=True)
        self.warnings = [*commission.warnings, *_pin_warnings(site, self._held)]
        self.costs: Costs = ()

    @property
    def unhung(self) -> tuple[tuple[str, str], ...]:
        return sum(self._unhung.values(), ())

    def hang_fixed(self) -> Work[None]:
        site = self._site
        for number in self._sizes:
            group = site.brief.groups[number]
            if group.fixed:
                self._held = fixed_panels(site, (yield from free_walls(site, self._sizes)), self._held, number)
            if group.count and (held := int((self._held.group == number).sum())) > group.count:
                raise BadInput(
                    f"Group {group.name!r} has {held} pinned, edited or fixed panels but a count of {group.count}: "
                    "raise the count, or unpin some."
                )

    def place(self, goal_costs: Mapping[str, GoalCost]) -> Work[Panels]:
        for number, works in self._commission.works.items():
            yield from self._exhibit(number, works)
        panels = self._held
        if self._sizes:
            kept = yield from self._kept(self._sizes)
            campaign = Campaign(self._site, self._sizes, panels, Wishes(self._sizes, costs=goal_costs))
            hung = yield from campaign.hang(kept)
            panels, self.costs = panels + hung.panels, hung.costs
            if hung.bunched:
                self.warnings.append("The target is met only by hanging panels close together: try a lower count.")
        for number, pictures in self._commission.pictures.items():
            panels = with_pictures(panels, number, pictures)
        return named(self._in_order(panels), self._site.brief, self._taken)

    def achievable(self) -> Work[dict[str, tuple[float, float]]]:
        ranges = {}
        for number in self._sizes:
            name = self._site.brief.groups[number].name
            ranges[name] = yield from achievable_range(self._site, self._sizes, self._held, number)
        return ranges

    def explained(self, number: int, result: GroupResult) -> Work[GroupResult]:
        """A group's result with all that falls short of its brief."""
        count = self._site.brief.groups[number].count
        rules = "".join(f", or ease {rule}" for rule in self._limiting_rules(number))
        if not result.met:
            achievable = yield from achievable_range(self._site, self._sizes, self._held, number)
            result = with_range(result, achievable, counted=bool(count))
        if count and result.count < count:
            sentence = f"Only {result.count} of the {count} panels fit: lower the count, or give smaller sizes{rules}."
            return short_of(result, sentence)
        if unhung := self._unhung.get(number):
            works = len(self._commission.works[number])
            return short_of(result, f"{len(unhung)} of the {works} works do not fit: see the list of unhung works.")
        if not result.count:
            return short_of(result, f"Other panels take all of its walls: lower their counts{rules}.")
        return result

    def _limiting_rules(self, number: int) -> list[str]:
        brief = self._site.brief
        rules = {
            "min_gap": brief.rules.min_gap,
            "min_gaze": brief.rules.min_gaze,
            "its zones": brief.groups[number].zones,
        }
        return [
            name for name, given in (*rules.items(), ("competitor_distance", self._site.competitors[number])) if given
        ]

    def _in_order(self, panels: Panels) -> Panels:
        """Group by group: works as they are listed, and other panels as a visitor meets them."""
        if not len(panels):
            return panels
        rank = np.argsort(route_order(self._site.study, panels.sites)[0])
        for number, works in self._commission.works.items():
            rows = _recognized(panels, number, works)[1]
            rank[list(rows.values())] = list(rows)
        return panels.take(np.lexsort((rank, panels.group)))

    def _kept(self, sizes: Sizes) -> Work[Panels]:
        names = {self._site.brief.groups[number].name for number in sizes}
        grid = (yield from free_walls(self._site, sizes)).sites
        return (yield from still_sound(self._site, grid, self._held, [p for p in self._previous if p.group in names]))

    def _exhibit(self, number: int, works: Sequence[Artwork]) -> Work[None]:
        kept = yield from self._kept({number: trial_sizes(works)[:1]})
        held, hung = _recognized(self._held + kept, number, works)
        shown = yield from Exhibition(self._site, number, works, held, hung).hang(around_hung=len(kept) > 0)
        if len(kept) and shown.unhung:
            bare, pinned = _recognized(self._held, number, works)
            afresh = yield from Exhibition(self._site, number, works, bare, pinned).hang(around_hung=False)
            if len(afresh.unhung) < len(shown.unhung):
                held, shown = bare, afresh
        self._held, self._unhung[number], self.costs = held + shown.panels, shown.unhung, shown.costs
        self.warnings += shown.warnings


def _recognized(panels: Panels, group: int, works: Sequence[Artwork]) -> tuple[Panels, dict[int, int]]:
    """The panels with what the list says of each, and the row of each work that is among them."""
    hung: dict[int, int] = {}
    tags = list(panels.tags)
    for row in np.flatnonzero(panels.group == group).tolist():
        namesakes = [n for n, work in enumerate(works) if work.title == tags[row].title and n not in hung]
        if namesakes:
            misfits = [
                (works[n].image != tags[row].image, np.abs(panels.sites.size[row] - works[n].size).sum())
                for n in namesakes
            ]
            work = namesakes[misfits.index(min(misfits))]
            hung[work], tags[row] = row, labelled(tags[row], works[work])
    return panels.tagged(tags), hung


def _pin_warnings(site: Site, pinned: Panels) -> list[str]:
    ids, group = [tag.id for tag in pinned.tags], pinned.group
    warnings = [
        f"The pinned panels {ids[first]} and {ids[second]} are closer than the rules allow."
        for second, first in site.relaxed(0.0).clashes(pinned)
    ]
    for number in range(len(site.brief.groups)):
        rows = np.flatnonzero(group == number)
        barred = rows[~site.permits(number, pinned.sites.take(rows))]
        warnings += [f"The pinned panel {ids[row]} lies outside its zones or in a keep-out." for row in barred]
    return warnings
