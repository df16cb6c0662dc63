"""From a level and a brief to an outcome. The sidebar and the command line are two thin callers of this."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .brief.brief import Brief, Group
from .errors import BadInput
from .level.level import HungPanel, Level
from .outcome import GroupResult, Outcome, Panel
from .placement.commission import Commission
from .placement.contradictions import refuse_contradictions
from .placement.existing import as_numbered, as_panels
from .placement.placer import Placer
from .placement.renaming import regrouped
from .placement.results import described, group_results
from .placement.search.goals import GoalCost
from .placement.site import Site
from .progress import Work
from .study import Study


class Pipeline:
    """Keep one for as long as a level is open: all that comes before placement is reused while it is unchanged."""

    def __init__(self) -> None:
        self.study = Study()

    def place(
        self,
        level: Level,
        brief: Brief,
        hung: Sequence[HungPanel] = (),
        goal_costs: Mapping[str, GoalCost] | None = None,
    ) -> Work[Outcome]:
        """Hang the brief's groups.

        Of the panels in `hung`, pinned ones stay, forbidden ones keep their place empty, and free ones stay where
        they can if this same brief placed them. `goal_costs` replaces the goal's cost for the groups that it names.
        """
        goal_costs = goal_costs or {}
        for name in sorted(goal_costs.keys() - {group.name for group in brief.groups}):
            raise BadInput(f"goal_costs names {name!r}, which is no group of the brief: correct the name.")
        site, commission, placer = yield from self._prepare(level, brief, hung)
        panels = yield from placer.place(goal_costs)
        rows = yield from described(site, panels)
        groups = yield from group_results(site, panels, rows, placed=True)
        for number, group in enumerate(brief.groups):
            result = replace(groups[number], met=True, shortfall="") if group.name in goal_costs else groups[number]
            groups[number] = yield from placer.explained(number, result)
        outcome = self._outcome(rows, groups, placer.warnings)
        return replace(outcome, brief_key=commission.key, unhung=placer.unhung, costs=placer.costs)

    def score(self, level: Level, brief: Brief, hung: Sequence[HungPanel]) -> Work[Outcome]:
        """Forecast panels where they hang, and judge any target or guarantee of their groups."""
        hung = as_numbered([panel for panel in regrouped(hung, brief) if panel.state != "forbidden"])
        if not hung:
            raise BadInput("There are no panels to score: place some, or name the objects that hang already.")
        yield from self.study.update(level, brief, hung)
        site = Site.of(self.study, brief, ())
        panels = as_panels(site, hung, adopt=False)
        rows = yield from described(site, panels)
        return self._outcome(rows, (yield from group_results(site, panels, rows, placed=False)), ())

    def achievable(
        self, level: Level, brief: Brief, hung: Sequence[HungPanel] = ()
    ) -> Work[dict[str, tuple[float, float]]]:
        """By group name, the least and the most that a target could be if the group had the walls to itself."""
        # The range is wanted in order to choose a target, so a goal may still lack one.
        groups = map(_with_some_target, brief.groups)
        *_, placer = yield from self._prepare(level, replace(brief, groups=tuple(groups)), hung)
        return (yield from placer.achievable())

    def _prepare(self, level: Level, brief: Brief, hung: Sequence[HungPanel]) -> Work[tuple[Site, Commission, Placer]]:
        refuse_contradictions(brief, level)
        commission = Commission.read(brief)
        yield from self.study.update(level, brief)
        site = Site.of(self.study, brief, [panel for panel in hung if panel.state == "forbidden"])
        placer = Placer(site, commission, (yield from commission.sizes(self.study)), regrouped(hung, brief))
        yield from placer.hang_fixed()
        return site, commission, placer

    def _outcome(self, panels: tuple[Panel, ...], groups: Sequence[GroupResult], warnings: Sequence[str]) -> Outcome:
        study = self.study
        scale, warnings = study.survey.level.metres_per_unit, tuple(dict.fromkeys((*study.warnings, *warnings)))
        outcome = Outcome(panels, tuple(groups), study.model.card, scale, study.visits.visit_s)
        return replace(outcome, warnings=warnings, visitors=study.visits.count)


def _with_some_target(group: Group) -> Group:
    if group.is_exhibition:
        return group
    return replace(group, goal="guarantee" if group.aim == "guarantee" else "target", target=group.target or 1.0)
