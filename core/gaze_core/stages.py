"""The costly stages, kept between runs and brought up to date after an edit. Nothing else caches."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .arrays import Floats, Ints
from .attention.forecast import Forecast
from .attention.forecaster import Forecaster
from .attention.memo import Memo
from .attention.model import Model
from .attention.model_file import SHIPPED, load_model
from .attention.refresh import forecast_again, untouched, viewability_again
from .attention.sketch import Sketch
from .brief.brief import Brief
from .brief.level import LevelSettings
from .brief.venues import Furnishing, Venue
from .brief.visitors import VisitorSettings
from .errors import BadInput
from .level.floor.spaces import LEAST_WORKS
from .level.level import Level, Rectangle
from .level.mending import mended
from .level.survey import NOWHERE, Survey, survey_level
from .mounts.flow import Flow
from .mounts.mounts import Mounts
from .mounts.rectangles import viewpoints_off_the_floor
from .mounts.sites import Sites
from .placement.evenly.lines import Lines
from .placement.evenly.yardstick import Yardstick
from .progress import Progress, Work
from .visitors.crowd import Crowd, gather
from .visitors.detours import detoured
from .wayfinding.decisions import find_decisions
from .wayfinding.errands import errands_of
from .wayfinding.reading import Approaches

Value = TypeVar("Value")

# Of floor. A smaller level is worked out anew in a second or two, which keeps its figures those of
# a first run.
LARGE_M2 = 4000.0
WALKERS = "tour", "journey", "stroll", "roam"  # the movers that go by chance over the network
CUT_OFF = (
    "Some works hang in rooms that no way leads to, and are forecast as if visitors got there: "
    "give --start to count only what can be walked to."
)
KEPT_ROUTES = (
    "The visitors kept their routes through your edits of the level. A command, the reopened file "
    "and Start Afresh draw them anew, which changes the figures by chance."
)


@dataclass(frozen=True)
class Visited:
    """A level with its visitors."""

    forecaster: Forecaster
    key: Hashable  # changes when its sites or forecasts could
    terms: Hashable  # the same, but not with the level's triangles and lamps
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Walk:
    """A crowd as it was drawn, and the survey that it was drawn in."""

    crowd: Crowd
    survey: Survey
    ground: Hashable  # that survey's key
    terms: Hashable


class Stages:
    """The last result of each stage. If work is cancelled, those that were finished are kept."""

    def __init__(self, large_m2: float) -> None:
        self._large_m2 = large_m2
        self._kept: dict[Hashable, tuple[Any, Any]] = {}
        self._walk: _Walk | None = None
        self._state: Hashable = None  # the triangles and lamps of the last level, if it was large
        self.is_edited = False  # whether anything may be kept from another state of the level

    def forget_edits(self, level: Level) -> None:
        """From here on, all is as in a first run on this level."""
        self._note(level)
        if self.is_edited:
            self._forget({})

    def survey(
        self,
        level: Level,
        settings: LevelSettings,
        works: Sequence[Rectangle],
        venue: Venue,
        mend: bool = False,
    ) -> Work[tuple[Survey, tuple[Hashable, Hashable], tuple[str, ...]]]:
        """The survey, its key, and a warning if it took in rooms for their works alone.

        The key's first part does not change with the level's triangles and lamps. A caller that
        checks the visitors' ways afterwards may let it `mend` the last whole survey.
        """
        self._note(level)
        ground = venue.ground, venue.has_halls
        lines = tuple(each.tobytes() for each in (*level.routes, level.ground))
        terms = level.metres_per_unit, level.places, lines, settings, ground
        lamps = tuple(lamp.position for lamp in level.lights)
        key = terms, (level.shape_key, level.still_cameras, lamps)
        last_key, last = self._kept.get("survey", (None, None))
        if last and (last_key[0], last_key[1][0]) == (terms, level.shape_key):
            key = key if last.is_contested else last_key

        mend_with = partial(mended, level=level, settings=settings) if mend else None

        def surveyed(stage: str, key: tuple[Hashable, tuple], strays: Floats) -> Work[Survey]:
            def anew(earlier: Survey | None) -> Work[Survey]:
                return survey_level(level, settings, strays, *ground, earlier)

            found = yield from self.reuse(
                stage, key, lambda: self._surveyed((stage, "whole"), key, anew, mend_with)
            )
            # Its markup may have changed. The same object keeps what it has worked out since.
            return self.remembered(
                (stage, "marked"), (found, level), lambda: replace(found, level=level)
            )

        del last  # or a small level's would be held while the next is made
        survey = yield from surveyed("survey", key, NOWHERE)
        if survey.network.area.sum() >= self._large_m2:
            self._state = level.shape_key, level.lights
        elif self._state:
            self._forget({} if survey.is_mended else {"survey": self._kept["survey"]})
        strays = viewpoints_off_the_floor(survey, works)
        if len(strays) >= LEAST_WORKS and settings.start is None and not survey.outdoors:
            wider_key = (terms, strays.tobytes()), key[1]
            wider = yield from surveyed("wider survey", wider_key, strays)
            if len(wider.floor.points) > len(survey.floor.points):
                return wider, wider_key, (CUT_OFF,)
        return survey, key, ()

    def visited(self, level: Level, brief: Brief, works: Sequence[Rectangle]) -> Work[Visited]:
        """The level with its visitors. Rooms that show several `works` are always visited."""
        visitors, tracks = brief.visitors, brief.tracks
        visitors.refuse_wrong_view()
        model, model_stamp = _model(visitors)
        logs = _log_stamps(tracks.file) if tracks.file else ()
        mend = bool(self._walk and self._walk.survey.level.shape_key != level.shape_key)
        survey, ground, cut_off = yield from self.survey(
            level, brief.level, works, visitors.usual, mend
        )
        cameras = tuple(camera.key for camera in level.cameras)
        walking = ground[0], replace(visitors, model=""), tracks, logs, cameras
        found = yield from self.reuse(
            "crowd", (walking, ground), lambda: self._crowd(survey, brief, walking, ground)
        )
        if found is None:
            self._forget_mending()
            return (yield from self.visited(level, brief, works))
        crowd, drawn_in = found
        forecaster = Forecaster.of(survey, crowd, model, brief.game_camera, visitors)
        terms = walking, model_stamp, level.candidates, brief.walls
        rules = tuple(group.impression_rules(visitors.usual) for group in brief.groups)
        return Visited(
            replace(forecaster, rules=rules, memo=self.remembered("memo", (survey, crowd), Memo)),
            key=(terms, ground, drawn_in, level.lights),
            terms=terms,
            warnings=(*level.warnings, *survey.doubts, *cut_off, *crowd.warnings),
        )

    def mounts(
        self, visited: Visited, brief: Brief, furnishing: Furnishing, wanted: Collection[str]
    ) -> Work[Mounts]:
        """The mounts that a placement may use."""
        seen = visited.forecaster.survey, visited.forecaster.trajectories

        def found() -> Work[Mounts]:
            mounts = yield from Mounts.of(*seen, brief.walls, furnishing, wanted)
            key, earlier = self._kept.get("mounts", (((None,),), None))
            if self.is_edited and key[0][0] == visited.terms:
                mounts.follow(earlier)
            return mounts

        return self.reuse("mounts", (visited.key, wanted), found)

    def candidates(
        self,
        visited: Visited,
        now: Forecaster,
        sites: Sites,
        offered: object,
        viewable: bool,
        exact: bool,
    ) -> Work[Forecast]:
        """The forecast of all free sites. `offered` is all else that decides which they are.

        Unless it must be `exact`, that of long walls is a sketch.
        """

        def kept(
            stage: str,
            terms: object,
            sites: Sites,
            anew: Callable[[Sites], Work[Value]],
            again: Callable[[Value, Ints, Forecaster, Sites], Work[Value]],
        ) -> Work[Value]:
            earlier = self._earlier(stage, terms)

            def found() -> Work[tuple[Forecaster, Sites, Value]]:
                source = earlier and untouched(earlier[0], earlier[1], now, sites)
                work = anew(sites) if source is None else again(earlier[2], source, now, sites)
                return now, sites, (yield from work)

            return (yield from self.reuse(stage, (terms, visited.key), found))[2]

        def of_all() -> Work[Forecast]:
            sketch = None if exact or now.survey.outdoors else Sketch.of(sites)
            samples = sketch.samples if sketch else sites
            found = yield from kept("samples", terms, samples, now.forecast, forecast_again)
            return replace(sketch.filled_in(found), roomy=now.roomy(sites)) if sketch else found

        terms = visited.terms, offered, exact
        forecast = yield from self.reuse("candidates", (terms, visited.key), of_all)
        if not viewable:
            return forecast
        counting = terms, now.camera, now.rules
        views = yield from kept("viewability", counting, sites, now.viewability, viewability_again)
        return replace(forecast, viewability=views)

    def last_candidates(self, visited: Visited) -> Forecast | None:
        """The last forecast of free sites, if it is of this level and these visitors."""
        key, found = self._kept.get("candidates", ((None, None), None))
        return found if key[1] == visited.key else None

    def yardstick(
        self, visited: Visited, brief: Brief, wanted: set[str], candidates: Forecast | None
    ) -> Work[Yardstick]:
        """For even spacing on these mounts."""
        forecaster = visited.forecaster
        found_for, mounts = self._kept.get("mounts", ((None, ()), None))
        if found_for[0] != visited.key or not wanted <= set(found_for[1]):
            seen = forecaster.survey, forecaster.trajectories
            mounts = yield from self.reuse(
                "mounts to compare",
                (visited.key, wanted),
                lambda: Mounts.of(*seen, brief.walls, brief.visitors.usual.furnishing, wanted),
            )
        volumes = [(v.name, v.role, v.to_unit.tobytes()) for v in forecaster.survey.level.volumes]
        known = candidates and (candidates.sites, candidates.viewability)
        metric = "gaze" if all(each.metric == "gaze" for each in brief.groups) else "impressions"
        return self.remembered(
            ("yardstick", candidates is None),
            (mounts, known, metric, forecaster.camera, forecaster.rules, volumes),
            lambda: Yardstick(Lines(forecaster, mounts, candidates, metric)),
        )

    def approaches(self, visited: Visited, brief: Brief, to: Sequence[str]) -> Work[Approaches]:
        """How first-time visitors come to their decisions on the way to these places."""
        survey = visited.forecaster.survey

        def found() -> Work[Approaches]:
            errands = errands_of(survey, to, brief.signs.origins)
            decisions = yield from find_decisions(survey, errands, brief.visitors)
            return Approaches(decisions, brief.visitors)

        key = visited.key, tuple(to), brief.signs.origins, survey.level.markers, survey.level.signs
        return self.reuse("approaches", key, found)

    def flow(self, visited: Visited) -> Flow:
        """How the visitors move through each part of the level."""
        survey, trajectories = visited.forecaster.survey, visited.forecaster.trajectories
        return self.remembered("flow", visited.key, lambda: Flow(survey, trajectories))

    def reuse(self, stage: Hashable, key: object, work: Callable[[], Work[Value]]) -> Work[Value]:
        """The stage's last result if it had this key, or else that of the work."""
        if stage not in self._kept or self._kept[stage][0] != key:
            if not self.is_edited:  # or else the work may need it, also after a cancel
                self._kept.pop(stage, None)  # frees the old result first
            self._kept[stage] = key, (yield from work())
        return self._kept[stage][1]

    def remembered(self, stage: Hashable, key: object, make: Callable[[], Value]) -> Value:
        """The same for what is made at once."""
        if stage not in self._kept or self._kept[stage][0] != key:
            self._kept[stage] = key, make()
        return self._kept[stage][1]

    def _surveyed(
        self,
        stage: Hashable,
        key: tuple[Hashable, tuple],
        anew: Callable[[Survey | None], Work[Survey]],
        mend: Callable[[Survey], Work[Survey | None]] | None,
    ) -> Work[Survey]:
        """The stage's last whole survey mended, or else a new one. So errors do not pile up."""
        whole = self._earlier(stage, key[0])
        if whole and mend:
            # Where spaces are contested, a lamp or a camera may change which are taken.
            same_spaces = not whole.is_contested or self._kept[stage][0][1][1:] == key[1][1:]
            if same_spaces and (found := (yield from mend(whole))):
                return found
        return (yield from self.reuse(stage, key, lambda: anew(whole)))

    def _forget(self, all_but: dict[Hashable, tuple[Any, Any]]) -> None:
        self._kept, self._walk, self._state, self.is_edited = all_but, None, None, False

    def _forget_mending(self) -> None:
        """The visitors cannot keep their routes, so their survey must be a whole one."""
        self._walk = None
        for stage in ("survey", "wider survey", "crowd"):
            self._kept.pop(stage, None)

    def _note(self, level: Level) -> None:
        self.is_edited |= self._state not in (None, (level.shape_key, level.lights))

    def _earlier(self, stage: Hashable, terms: object) -> Any:
        """A stage's last result, if the level is large and nothing but the level has changed."""
        key, value = self._kept.get(stage, ((None,), None))
        return value if self.is_edited and key[0] == terms else None

    def _crowd(
        self, survey: Survey, brief: Brief, terms: Hashable, ground: Hashable
    ) -> Work[tuple[Crowd, Hashable] | None]:
        """The crowd, and the key of the survey that it was drawn in.

        None if a new one is needed and the survey is mended. Detours always start from the
        routes as they were drawn, so that they do not pile up.
        """
        visitors, walk = brief.visitors, self._walk
        if walk and self.is_edited and walk.terms == terms:
            same_shape = walk.survey.level.shape_key == survey.level.shape_key
            if same_shape and np.array_equal(walk.survey.network.points, survey.network.points):
                return walk.crowd, walk.ground
            yield Progress("Walking the visitors")
            if kept := detoured(walk.crowd, visitors, walk.survey, survey):
                return replace(kept, warnings=(KEPT_ROUTES,)), walk.ground
        if survey.is_mended:
            return None
        self._walk = walk = None
        crowd = yield from gather(survey, visitors, brief.tracks)
        by_chance = crowd.sampling.drawn and not brief.tracks.file
        if self._state and by_chance and visitors.usual.mover in WALKERS:
            self._walk = _Walk(crowd, survey, ground, terms)
        return crowd, ground


def _model(visitors: VisitorSettings) -> tuple[Model, Hashable]:
    file = Path(visitors.model) if visitors.model else SHIPPED / f"{visitors.venue}.npz"
    model = load_model(file)
    if model.card.venue != visitors.venue:
        raise BadInput(
            f"{file.name} is a model of {model.card.venue} visitors: set the venue to match."
        )
    return model, _stamp(file)


def _log_stamps(pattern: str) -> tuple[Hashable, ...]:
    from .visitors.playtests.logs import log_files  # slow to load, and most runs have none

    return tuple(map(_stamp, log_files(pattern)))


def _stamp(file: Path) -> Hashable:
    """Changes when the file does."""
    return file, file.stat().st_mtime_ns, file.stat().st_size
