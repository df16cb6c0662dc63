"""Run the stages from a level and a brief to a result. Nothing else caches.

The sidebar and the command line are two thin callers of this.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from .attention.basis import basis_of
from .attention.forecast import Forecast
from .attention.forecaster import Forecaster
from .attention.model import Model
from .attention.model_file import SHIPPED, load_model
from .brief.brief import Brief, Group
from .brief.brief_toml import fingerprint
from .brief.level import LevelSettings
from .brief.terms import brief_key
from .brief.venues import MountSizes, Venue
from .brief.visitors import VisitorSettings
from .comparison.compare import compare
from .errors import BadInput
from .level.floor.listing import APART
from .level.floor.spaces import LEAST_WORKS
from .level.level import HungPanel, Level, Rectangle
from .level.survey import NOWHERE, Survey, survey_level
from .mounts.flow import Flow
from .mounts.mounts import Mounts
from .mounts.prefab import PrefabMounts
from .mounts.rectangles import sites_of, viewpoints_off_the_floor
from .mounts.sites import Sites
from .mounts.wall import hanging_band
from .outcome import Outcome
from .placement.content import Content
from .placement.earlier import Earlier
from .placement.evenly.lines import Lines
from .placement.evenly.yardstick import Yardstick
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
from .placement.signs.signer import place_signs
from .placement.task import Task
from .placement.viewable_sizes import for_speed
from .placement.whereabouts import with_whereabouts
from .progress import Work
from .replay import Replay, replay_of
from .result import Result, as_rectangles
from .signage import SIGNS
from .visitors.crowd import gather
from .visitors.playtests.logs import log_files
from .wayfinding.decisions import find_decisions
from .wayfinding.errands import destinations, errands_of
from .wayfinding.figures import Signage
from .wayfinding.reading import Approaches

Value = TypeVar("Value")

CUT_OFF = (
    "Some works hang in rooms that no way leads to, and are forecast as if visitors got there: "
    "give --start to count only what can be walked to."
)


@dataclass(frozen=True)
class _Visited:
    """A level with its visitors, and a key that changes when its sites or forecasts could."""

    forecaster: Forecaster
    key: Hashable
    warnings: tuple[str, ...]


class Pipeline:
    """Keep one while a level is open: each stage is reused for as long as its inputs are unchanged."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Any, Any]] = {}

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
        visited, placer = yield from self._placer(level, brief, hung, afresh)
        placed = yield from placer.place(goal_costs)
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
        if not brief.signs.to:
            raise BadInput("Signs need a destination: name a place or an object with --to.")
        if any(group.name == SIGNS for group in brief.groups):
            raise BadInput(f"Direction signs make the group {SIGNS!r}: rename the brief's own.")
        visited = yield from self._visited(level, brief, ())
        approaches = yield from self._approaches(visited, brief, brief.signs.to)
        hung = as_numbered(regrouped(hung, brief.groups))
        hang, costs = yield from place_signs(approaches, brief, hung, self._flow(visited), afresh)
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
        visited = yield from self._visited(level, brief, hung)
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
            (yield from self._visited(level, then, works)), brief, Figures((), (), ())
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
        survey = (yield from self._survey(level, brief.level, (), brief.visitors.usual))[0]
        return replace(survey, doubts=survey.doubts + hanging_band(survey.walls, brief.walls)[2])

    def replay(self, result: Result, visitor: int = 1) -> Work[Replay]:
        """One visit past the panels that were placed or scored. Visitors are counted from 1."""
        return replay_of(result, visitor)

    def forecaster(
        self, level: Level, brief: Brief, hung: Sequence[Rectangle] = ()
    ) -> Work[Forecaster]:
        """The level with its visitors. Rooms that show several `hung` works are always visited."""
        return (yield from self._visited(level, brief, hung)).forecaster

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
        visited = yield from self._visited(level, brief, works)
        hang = as_hang(visited.forecaster.survey, brief.groups, hung, adopt=False)
        figures = yield from figures_of(hang, brief.groups, visited.forecaster, placed=False)
        result = self._result(visited, brief, figures, hung)
        return (yield from self._with_signs_scored(result, visited, hung, bool(brief.signs.to)))

    def _with_even_spacing(
        self, result: Result, visited: _Visited, candidates: Forecast | None
    ) -> Work[Result]:
        """With what each group gains over the same panels evenly spaced."""
        brief, forecaster = result.brief, visited.forecaster
        wanted = {panel.mount for panel in result.panels if not panel.lines}
        if not wanted:
            return result
        found_for, mounts = self._kept.get("mounts", ((None, ()), None))
        if found_for[0] != visited.key or not wanted <= set(found_for[1]):
            seen = forecaster.survey, forecaster.trajectories
            mounts = yield from self._reuse(
                "mounts to compare",
                (visited.key, wanted),
                lambda: Mounts.of(*seen, brief.walls, brief.visitors.usual.furnishing, wanted),
            )
        volumes = [(v.name, v.role, v.to_unit.tobytes()) for v in forecaster.survey.level.volumes]
        known = candidates and (candidates.sites, candidates.viewability)
        metric = "gaze" if all(each.metric == "gaze" for each in brief.groups) else "impressions"
        yardstick = self._remembered(
            ("yardstick", candidates is None),
            (mounts, known, metric, forecaster.camera, forecaster.rules, volumes),
            lambda: Yardstick(Lines(forecaster, mounts, candidates, metric)),
        )
        return (yield from yardstick.measured(result, brief))

    def _with_signs_scored(
        self, result: Result, visited: _Visited, hung: Sequence[HungPanel], judged: bool
    ) -> Work[Result]:
        """A destination that is gone does not stop the rest of a run."""
        panels, brief = _as_built(result, hung), result.brief
        to, doubts = destinations(result.survey, brief.signs.to, panels)
        result = replace(result, warnings=result.warnings + doubts)
        if not to:
            return result
        try:
            approaches = yield from self._approaches(visited, brief, to)
        except BadInput as error:
            return replace(result, warnings=(*result.warnings, f"Signs are not scored. {error}"))
        return with_wayfinding(result, Signage(approaches, panels), brief, judged)

    def _approaches(self, visited: _Visited, brief: Brief, to: Sequence[str]) -> Work[Approaches]:
        survey = visited.forecaster.survey

        def found() -> Work[Approaches]:
            errands = errands_of(survey, to, brief.signs.origins)
            decisions = yield from find_decisions(survey, errands, brief.visitors)
            return Approaches(decisions, brief.visitors)

        key = visited.key, tuple(to), brief.signs.origins, survey.level.markers, survey.level.signs
        return self._reuse("approaches", key, found)

    def _flow(self, visited: _Visited) -> Flow:
        survey, trajectories = visited.forecaster.survey, visited.forecaster.trajectories
        return self._remembered("flow", visited.key, lambda: Flow(survey, trajectories))

    def _placer(
        self, level: Level, asked: Brief, hung: Sequence[HungPanel], afresh: bool = False
    ) -> Work[tuple[_Visited, Placer]]:
        refuse_contradictions(asked, level)
        brief = with_prefabs(asked, level)
        furnishing = brief.visitors.usual.furnishing
        content = Content.read(brief.groups, furnishing)
        visited = yield from self._visited(level, brief, ())
        survey = visited.forecaster.survey
        flow = self._flow(visited)
        if survey.outdoors:
            furnishing = for_speed(furnishing, flow.speed, brief.game_camera)
            content = content.furnished(furnishing)
        placed_by = brief_key(fingerprint(brief, content.facts), asked)
        earlier = Earlier.of(hung, asked, content, placed_by, afresh)
        pins = sites_of(survey, earlier.pins)
        screens = pins.take(visited.forecaster.screens(pins))
        forecaster = visited.forecaster.among(screens)
        mounts = yield from self._reuse(
            "mounts",
            (visited.key, content.mounts),
            lambda: Mounts.of(
                survey, forecaster.trajectories, brief.walls, furnishing, content.mounts
            ),
        )
        prefabs = {level.prefabs[name]: sizes for name, sizes in content.prefabs.items()}
        mounts = PrefabMounts.around(mounts, prefabs)

        def sites_for(sizes: MountSizes, shrunk: bool = False) -> Work[Sites]:
            return self._reuse(
                ("sites", shrunk), (visited.key, sizes, prefabs), lambda: mounts.sites(sizes)
            )

        sizes, sites = yield from content.sizes(brief.rules, survey, furnishing, sites_for)
        visited = replace(visited, warnings=visited.warnings + mounts.doubts)
        sides = {group.sides for group in brief.groups}
        sites = sites.with_sides(sides)
        key = visited.key, content.every_size(sizes), sides, prefabs, tuple(screens.names)
        candidates = yield from self._reuse("candidates", key, lambda: forecaster.forecast(sites))
        if sites.is_free.any() or any(MEASURES[group.metric].viewable for group in brief.groups):
            views = yield from self._reuse(
                "viewability",
                (key, brief.game_camera, forecaster.rules),
                lambda: forecaster.viewability(sites),
            )
            candidates = replace(candidates, viewability=views)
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

    def _visited(self, level: Level, brief: Brief, works: Sequence[Rectangle]) -> Work[_Visited]:
        visitors, tracks = brief.visitors, brief.tracks
        visitors.refuse_wrong_view()
        model, model_stamp = _model(visitors)
        survey, ground, cut_off = yield from self._survey(level, brief.level, works, visitors.usual)
        logs = tuple(map(_stamp, log_files(tracks.file))) if tracks.file else ()
        cameras = tuple(camera.key for camera in level.cameras)
        walking = ground, replace(visitors, model=""), tracks, logs, cameras
        crowd = yield from self._reuse("crowd", walking, lambda: gather(survey, visitors, tracks))
        forecaster = Forecaster.of(survey, crowd, model, brief.game_camera, visitors)
        return _Visited(
            replace(
                forecaster,
                rules=tuple(group.impression_rules(visitors.usual) for group in brief.groups),
            ),
            key=(walking, level.lights, model_stamp, level.candidates, brief.walls),
            warnings=(*level.warnings, *survey.doubts, *cut_off, *crowd.warnings),
        )

    def _survey(
        self, level: Level, settings: LevelSettings, works: Sequence[Rectangle], venue: Venue
    ) -> Work[tuple[Survey, Hashable, tuple[str, ...]]]:
        """The survey, its key, and a warning if it took in rooms for their works alone."""
        ground = venue.ground, venue.has_halls
        lines = tuple(each.tobytes() for each in (*level.routes, level.ground))
        shape = level.shape_key, level.metres_per_unit, level.places, lines, settings, ground
        key = shape, level.still_cameras, tuple(lamp.position for lamp in level.lights)
        earlier_key, earlier = self._kept.get("survey", ((None,), None))
        if earlier_key[0] == shape and not earlier.is_contested:
            key = earlier_key
        survey = yield from self._reuse(
            "survey", key, lambda: survey_level(level, settings, NOWHERE, *ground)
        )
        strays = viewpoints_off_the_floor(survey, works)
        if len(strays) >= LEAST_WORKS and settings.start is None and not survey.outdoors:
            wider_key = key, strays.tobytes()
            wider = yield from self._reuse(
                "wider survey", wider_key, lambda: survey_level(level, settings, strays, *ground)
            )
            if len(wider.floor.points) > len(survey.floor.points):
                return replace(wider, level=level), wider_key, (CUT_OFF,)
        return replace(survey, level=level), key, ()

    def _result(
        self, visited: _Visited, brief: Brief, figures: Figures, hung: Sequence[HungPanel] = ()
    ) -> Result:
        forecaster = visited.forecaster
        key, candidates = self._kept.get("candidates", ((None,), None))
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
            basis=self._remembered(
                "basis", (visited.key, forecaster.camera), lambda: basis_of(forecaster)
            ),
            brief=brief,
            forecaster=forecaster,
            candidates=candidates if key[0] == visited.key else None,
        )

    def _reuse(self, stage: Hashable, key: object, work: Callable[[], Work[Value]]) -> Work[Value]:
        """If it is cancelled, the stages that were finished are still kept."""
        if stage not in self._kept or self._kept[stage][0] != key:
            self._kept.pop(stage, None)  # frees the old result first
            self._kept[stage] = key, (yield from work())
        return self._kept[stage][1]

    def _remembered(self, stage: Hashable, key: object, make: Callable[[], Value]) -> Value:
        if stage not in self._kept or self._kept[stage][0] != key:
            self._kept[stage] = key, make()
        return self._kept[stage][1]


def _model(visitors: VisitorSettings) -> tuple[Model, Hashable]:
    file = Path(visitors.model) if visitors.model else SHIPPED / f"{visitors.venue}.npz"
    model = load_model(file)
    if model.card.venue != visitors.venue:
        raise BadInput(
            f"{file.name} is a model of {model.card.venue} visitors: set the venue to match."
        )
    return model, _stamp(file)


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


def _stamp(file: Path) -> Hashable:
    """Changes when the file does."""
    return file, file.stat().st_mtime_ns, file.stat().st_size
