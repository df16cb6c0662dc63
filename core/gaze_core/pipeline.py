"""Run the stages from a level and a brief to a result.

The sidebar and the command line are two thin callers of this. What is kept is in `stages.py`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace

from .attention.basis import basis_of
from .attention.forecast import Forecast
from .attention.forecaster import Forecaster
from .brief.brief import Brief, Group
from .brief.brief_toml import fingerprint
from .brief.terms import brief_key
from .brief.venues import MountSizes
from .comparison.compare import compare
from .errors import BadInput
from .level.floor.listing import APART
from .level.level import HungPanel, Level, Rectangle
from .level.survey import Survey
from .mounts.prefab import PrefabMounts
from .mounts.rectangles import sites_of
from .mounts.sites import Sites
from .mounts.wall import hanging_band
from .outcome import Outcome
from .placement.content import Content
from .placement.earlier import Earlier
from .placement.existing import as_hang, as_numbered, regrouped
from .placement.goals.goal import GoalCost
from .placement.goals.measures import MEASURES
from .placement.goals.results import Figures, figures_of
from .placement.names import with_looks, with_names
from .placement.placer import Placer
from .placement.prefabs import with_prefabs
from .placement.rules.constraints import Constraints
from .placement.rules.contradictions import refuse_contradictions
from .placement.signs.results import with_wayfinding
from .placement.task import Task
from .placement.viewable_sizes import for_speed
from .placement.whereabouts import with_whereabouts
from .progress import Work
from .replay import Replay, replay_of
from .result import Result, as_rectangles
from .signage import SIGNS
from .stages import CUT_OFF, LARGE_M2, Stages, Visited
from .wayfinding.errands import destinations
from .wayfinding.figures import Signage


class Pipeline:
    """Keep one while a level is open: each stage is reused while its inputs are unchanged.

    In a level with `large_m2` of floor or more, an edit redoes only what it touches, and the
    visitors keep their routes where they can. A run that starts afresh forgets all that.
    """

    def __init__(self, large_m2: float = LARGE_M2) -> None:
        self._stages = Stages(large_m2)

    def place(
        self,
        level: Level,
        brief: Brief,
        hung: Sequence[HungPanel] = (),
        goal_costs: Mapping[str, GoalCost] | None = None,
        afresh: bool = False,
    ) -> Work[Result]:
        """Hang the brief's groups.

        Of the panels in `hung`, pinned ones stay, forbidden ones keep their place empty, and free
        ones that were placed stay where they can, unless it starts `afresh`. `goal_costs` replaces
        the goal's cost for the groups that it names.
        """
        goal_costs = goal_costs or {}
        for name in sorted(goal_costs.keys() - {group.name for group in brief.groups}):
            raise BadInput(
                f"goal_costs names {name!r}, which is no group of the brief: correct the name."
            )
        if afresh:
            self._stages.forget_edits(level)
        visited, placer = yield from self._placer(level, brief, hung, afresh)
        placed = yield from placer.place(goal_costs, self._stages.is_edited)
        result = self._result(visited, brief, placed.figures, hung)
        result = replace(result, unhung=placed.unhung, costs=placed.costs)
        result = replace(result, brief_key=placer.earlier.key, taken_down=placer.earlier.taken_down)
        result = yield from self._with_even_spacing(result, visited, placer.task.candidates)
        return (yield from self._with_signs_scored(result, visited, hung, judged=False))

    def signs(
        self, level: Level, brief: Brief, hung: Sequence[HungPanel] = (), afresh: bool = False
    ) -> Work[Result]:
        """Put up the fewest signs that get first-time visitors to the brief's destinations.

        Of the panels in `hung`, only signs that are not pinned are replaced, and as few as will
        do, unless it starts `afresh`.
        """
        from .placement.signs.signer import place_signs  # which no other run waits for

        if not brief.signs.to:
            raise BadInput("Signs need a destination: name a place or an object with --to.")
        if any(group.name == SIGNS for group in brief.groups):
            raise BadInput(f"Direction signs make the group {SIGNS!r}: rename the brief's own.")
        if afresh:
            self._stages.forget_edits(level)
        visited = yield from self._stages.visited(level, brief, ())
        approaches = yield from self._stages.approaches(visited, brief, brief.signs.to)
        hung = as_numbered(regrouped(hung, brief.groups))
        hang, costs = yield from place_signs(
            approaches, brief, hung, self._stages.flow(visited), afresh
        )
        figures = yield from figures_of(hang, brief.groups, visited.forecaster, placed=False)
        figures = replace(figures, groups=tuple(each for each in figures.groups if each.count))
        result = self._result(visited, brief, figures, hung)
        key = brief_key(fingerprint(brief, brief.signs), brief, signs=True)
        result = replace(result, brief_key=key, costs=costs)
        return with_wayfinding(result, Signage(approaches, _as_built(result, hung)), brief, True)

    def score(
        self, level: Level, brief: Brief, hung: Sequence[HungPanel], against_even: bool = True
    ) -> Work[Result]:
        """Forecast panels where they hang, and judge any target or guarantee of their groups.

        `against_even` adds their gain over even spacing, for which the mounts must be found.
        """
        hung = regrouped(hung, brief.groups)
        hung = as_numbered([panel for panel in hung if panel.state != "forbidden"])
        if not (hung or level.signs or brief.signs.to):
            raise BadInput(
                "There are no panels to score: place some, or name the objects that hang already."
            )
        result = yield from self._scored(level, brief, hung, hung)
        if not against_even:
            return result
        visited = yield from self._stages.visited(level, brief, hung)
        return (yield from self._with_even_spacing(result, visited, None))

    def since(self, level: Level, result: Result, hung: Sequence[HungPanel]) -> Work[Result]:
        """The result, with what it changes from these panels as they score today."""
        if not (hanging := [panel for panel in hung if panel.state != "forbidden"]):
            return result
        before = yield from self.score(level, result.brief, hanging, against_even=False)
        return replace(result, since=compare(before, result))

    def achievable(
        self, level: Level, brief: Brief, hung: Sequence[HungPanel] = ()
    ) -> Work[dict[str, tuple[float, float]]]:
        """By group name, the least and the most target, if the group had the walls to itself."""
        # The range is wanted in order to choose a target, so a goal may still lack one.
        groups = tuple(map(_with_some_target, brief.groups))
        _, placer = yield from self._placer(level, replace(brief, groups=groups), hung)
        return (yield from placer.achievable())

    def recall(self, level: Level, brief: Brief, outcome: Outcome | None) -> Work[Result]:
        """A stored outcome, or else no panels at all, as a result in the level as it is now."""
        works = _works_that_open_rooms(outcome) if outcome else []
        then = (yield from self._as_walked(level, brief, outcome)) if outcome else brief
        result = self._result(
            (yield from self._stages.visited(level, then, works)), brief, Figures((), (), ())
        )
        stored = {item.name: getattr(outcome or result, item.name) for item in fields(Outcome)}
        result = replace(result, **stored)
        return replace(result, panels=with_whereabouts(result.panels, result.survey))

    def rescore(self, level: Level, brief: Brief, outcome: Outcome) -> Work[Result]:
        """Forecast a stored outcome's panels afresh, under its goals, in the level as it is now."""
        groups = tuple(
            Group(
                each.name, each.goal if each.target else "most", each.metric, each.target
            ).counted_by(each.rules)
            for each in outcome.groups
            if each.metric in MEASURES  # the signs' goal is in the brief's `signs`
        )
        works = _works_that_open_rooms(outcome)
        brief = replace(brief, groups=groups or brief.groups)
        brief = yield from self._as_walked(level, brief, outcome)
        return (yield from self._scored(level, brief, as_rectangles(outcome), works))

    def survey(self, level: Level, brief: Brief) -> Work[Survey]:
        """The level's scale, spaces and floor, with no visitors in it."""
        survey = (yield from self._stages.survey(level, brief.level, (), brief.visitors.usual))[0]
        return replace(survey, doubts=survey.doubts + hanging_band(survey.walls, brief.walls)[2])

    def replay(self, result: Result, visitor: int = 1) -> Work[Replay]:
        """One visit past the panels that were placed or scored. Visitors are counted from 1."""
        return replay_of(result, visitor)

    def forecaster(
        self, level: Level, brief: Brief, hung: Sequence[Rectangle] = ()
    ) -> Work[Forecaster]:
        """The level with its visitors. Rooms that show several `hung` works are always visited."""
        return (yield from self._stages.visited(level, brief, hung)).forecaster

    def _as_walked(self, level: Level, brief: Brief, outcome: Outcome) -> Work[Brief]:
        """If an outcome's floor was in one piece, a space that has been cut off since is left."""
        if any(warning == CUT_OFF or warning.startswith(APART) for warning in outcome.warnings):
            return brief
        spaces = (yield from self.survey(level, brief)).spaces
        leave = brief.level.leave + tuple(space.point for space in spaces if space.cut_off)
        return replace(brief, level=replace(brief.level, leave=leave))

    def _scored(
        self, level: Level, brief: Brief, hung: Sequence[HungPanel], works: Sequence[Rectangle]
    ) -> Work[Result]:
        visited = yield from self._stages.visited(level, brief, works)
        hang = as_hang(visited.forecaster.survey, brief.groups, hung, adopt=False)
        figures = yield from figures_of(hang, brief.groups, visited.forecaster, placed=False)
        result = self._result(visited, brief, figures, hung)
        return (yield from self._with_signs_scored(result, visited, hung, bool(brief.signs.to)))

    def _with_even_spacing(
        self, result: Result, visited: Visited, candidates: Forecast | None
    ) -> Work[Result]:
        """With what each group gains over the same panels evenly spaced."""
        brief = result.brief
        wanted = {panel.mount for panel in result.panels if not panel.lines}
        if not wanted:
            return result
        yardstick = yield from self._stages.yardstick(visited, brief, wanted, candidates)
        return (yield from yardstick.measured(result, brief))

    def _with_signs_scored(
        self, result: Result, visited: Visited, hung: Sequence[HungPanel], judged: bool
    ) -> Work[Result]:
        """A destination that is gone does not stop the rest of a run."""
        panels, brief = _as_built(result, hung), result.brief
        to, doubts = destinations(result.survey, brief.signs.to, panels)
        result = replace(result, warnings=result.warnings + doubts)
        if not to:
            return result
        try:
            approaches = yield from self._stages.approaches(visited, brief, to)
        except BadInput as error:
            return replace(result, warnings=(*result.warnings, f"Signs are not scored. {error}"))
        return with_wayfinding(result, Signage(approaches, panels), brief, judged)

    def _placer(
        self, level: Level, asked: Brief, hung: Sequence[HungPanel], afresh: bool = False
    ) -> Work[tuple[Visited, Placer]]:
        refuse_contradictions(asked, level)
        brief = with_prefabs(asked, level)
        furnishing = brief.visitors.usual.furnishing
        content = Content.read(brief.groups, furnishing)
        visited = yield from self._stages.visited(level, brief, ())
        survey = visited.forecaster.survey
        flow = self._stages.flow(visited)
        if survey.outdoors:
            furnishing = for_speed(furnishing, flow.speed, brief.game_camera)
            content = content.furnished(furnishing)
        placed_by = brief_key(fingerprint(brief, content.facts), asked)
        earlier = Earlier.of(hung, asked, content, placed_by, afresh)
        pins = sites_of(survey, earlier.pins)
        screens = pins.take(visited.forecaster.screens(pins))
        forecaster = visited.forecaster.behind(screens)
        mounts = yield from self._stages.mounts(visited, brief, furnishing, content.mounts)
        prefabs = {level.prefabs[name]: sizes for name, sizes in content.prefabs.items()}
        mounts = PrefabMounts.around(mounts, prefabs)

        def sites_for(sizes: MountSizes, shrunk: bool = False) -> Work[Sites]:
            return self._stages.reuse(
                ("sites", shrunk), (visited.key, sizes, prefabs), lambda: mounts.sites(sizes)
            )

        sizes, sites = yield from content.sizes(brief.rules, survey, furnishing, sites_for)
        visited = replace(visited, warnings=visited.warnings + mounts.doubts)
        sides = {group.sides for group in brief.groups}
        sites = sites.with_sides(sides)
        offered = content.every_size(sizes), sides, prefabs, tuple(screens.names)
        viewable = any(MEASURES[group.metric].viewable for group in brief.groups)
        viewable |= bool(sites.is_free.any())
        # A minimum is a rule, which no move of the search may break.
        candidates = yield from self._stages.candidates(
            visited, forecaster, sites, offered, viewable, exact=bool(brief.rules.min_gaze)
        )
        forbidden = sites_of(survey, [panel for panel in hung if panel.state == "forbidden"])
        stops = brief.visitors.usual.habits.stops and not brief.sells_ads
        eye_m = brief.visitors.eye_m if stops else None
        constraints = Constraints(
            survey, brief.groups, brief.rules, forbidden, flow=flow, eye_m=eye_m
        )
        task = Task(
            candidates, forecaster, mounts, furnishing, constraints, brief.search, brief.seed
        )
        return visited, Placer(task, content, sizes, earlier)

    def _result(
        self, visited: Visited, brief: Brief, figures: Figures, hung: Sequence[HungPanel] = ()
    ) -> Result:
        forecaster = visited.forecaster
        named = with_looks(with_names(figures.panels, hung, forecaster.survey), hung)
        return Result(
            with_whereabouts(named, forecaster.survey),
            figures.groups,
            forecaster.model.card,
            forecaster.survey.level.metres_per_unit,
            forecaster.trajectories.visit_s,
            warnings=tuple(dict.fromkeys((*visited.warnings, *figures.warnings))),
            visitors=forecaster.trajectories.count,
            range_advice=forecaster.sampling.routes.advice,
            outdoors=forecaster.survey.outdoors,
            basis=self._stages.remembered(
                "basis", (visited.key, forecaster.camera), lambda: basis_of(forecaster)
            ),
            brief=brief,
            forecaster=forecaster,
            candidates=self._stages.last_candidates(visited),
        )


def _works_that_open_rooms(outcome: Outcome) -> list[HungPanel]:
    """Cut-off rooms count again only if they did when the outcome was made."""
    return as_rectangles(outcome) if CUT_OFF in outcome.warnings else []


def _as_built(outcome: Outcome, hung: Sequence[HungPanel]) -> list[HungPanel]:
    """A forecast turns a panel to face the room, but a sign that faces the wall tells nothing."""
    signs = {panel.name: panel for panel in hung if panel.lines}
    return [
        replace(panel, normal=signs[panel.name].normal) if panel.name in signs else panel
        for panel in as_rectangles(outcome)
    ]


def _with_some_target(group: Group) -> Group:
    if group.is_exhibition:
        return group
    goal = "guarantee" if group.aim == "guarantee" else "target"
    return replace(group, goal=goal, target=group.target or 1.0)
