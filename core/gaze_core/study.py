"""Everything before placement: floor, visits and forecasts, each reused while its inputs are unchanged."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .arrays import steady
from .attention.crowding import rivalry_table
from .attention.features import distinct_spots, features_of
from .attention.forecast import Forecast
from .attention.model import Model
from .attention.model_file import SHIPPED, load_model
from .attention.reasons import reasons, unfamiliar
from .brief.level import LevelSettings
from .errors import BadInput
from .level.floor.spaces import LEAST_WORKS
from .level.level import Level, Rectangle
from .level.survey import Survey, survey_level
from .mounts.rectangles import sites_of, viewpoints_off_the_floor
from .mounts.sites import Sites
from .mounts.wall import Bays
from .outcome import Outcome, Panel
from .progress import Work
from .visitors.exposure import Traffic
from .visitors.playtests.logs import log_files
from .visitors.playtests.tracks import recorded_visits
from .visitors.routes import generate_visits
from .visitors.sampling import Z_80, Sampling
from .visitors.standpoints import standpoints
from .visitors.trajectories import Trajectories
from .visitors.viewability import Viewability, viewability

if TYPE_CHECKING:
    from .brief.brief import Brief

Value = TypeVar("Value")
CUT_OFF = (
    "Some works hang in rooms that no way leads to, and are forecast as if visitors got there: "
    "give --start to count only what can be walked to."
)


class Study:
    survey: Survey
    bays: Bays
    visits: Trajectories
    traffic: Traffic
    sampling: Sampling
    model: Model
    warnings: tuple[str, ...] = ()
    last_candidates: Forecast | None = None

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Hashable, Any]] = {}
        self._forecasting: Hashable = None

    def update(self, level: Level, brief: "Brief", hung: Sequence[Rectangle] = ()) -> Work[None]:
        """Bring the study up to date. If cancelled, it keeps the stages that were finished.

        Rooms that show several of the `hung` works are visited, even if the level has no way to them.
        """
        visitors = brief.visitors
        model_file = Path(visitors.model) if visitors.model else SHIPPED / f"{visitors.venue}.npz"
        model = load_model(model_file)
        if model.card.venue != visitors.venue:
            raise BadInput(f"{model_file.name} is a model of {model.card.venue} visitors: set the venue to match.")
        survey, ground, cut_off = yield from self._survey(level, brief.level, hung)
        walking = ground, replace(visitors, model=""), brief.tracks, _track_stamps(brief)
        visits, traffic, warnings = yield from self._reuse("visits", walking, lambda: _walk(survey, brief))

        self.survey, self.visits, self.traffic, self.model, self._brief = survey, visits, traffic, model, brief
        self.bays = Bays.of(survey, brief.walls, across_pits=visitors.venue == "transit")
        self.warnings = (*level.warnings, *cut_off, *warnings)
        drawn = bool(brief.tracks.file) or not level.routes
        self.sampling = Sampling.of(visits, visitors.venue, float(survey.network.area.sum()), drawn)
        self._walking = walking
        forecasting = walking, level.lights, level.candidates, brief.walls, _stamp(model_file)
        if forecasting != self._forecasting:
            self._forecasting, self.last_candidates = forecasting, None

    def revisit(self, level: Level, brief: "Brief", outcome: Outcome) -> Work[Sites]:
        """Update for an earlier outcome, and give its panels' sites. Cut-off rooms count only if they did then."""
        hung = [Rectangle(panel.id, panel.center, panel.normal, panel.width, panel.height) for panel in outcome.panels]
        yield from self.update(level, brief, hung if CUT_OFF in outcome.warnings else ())
        return self.sites_of(hung)

    def candidates(self, sizes: Sequence[tuple[float, float]]) -> Work[Forecast]:
        """The forecast for every free slot in these sizes, then the designer's candidates."""

        def work() -> Work[Forecast]:
            drawn = self.sites_of(self.survey.level.candidates)
            free = self.bays.free_sites(() if self._brief.walls.only_candidates else sizes)
            return (yield from self.forecast(Sites.join([free, drawn])))

        forecast = yield from self._reuse("candidates", (self._forecasting, tuple(map(tuple, sizes))), work)
        self.last_candidates = forecast
        return forecast

    def sites_of(self, rectangles: Sequence[Rectangle]) -> Sites:
        return sites_of(self.survey, rectangles)

    def forecast(self, sites: Sites) -> Work[Forecast]:
        features = yield from features_of(sites, self.survey, self.traffic, self._brief.visitors.eye_height)
        first, spot = distinct_spots(sites)
        crowding, budget_s = self.model.crowding, self.visits.visit_s
        rivalry = yield from rivalry_table(sites.center[first], sites.normal[first], self.survey.sight, crowding)
        pull = steady(crowding.pull(features["area"]))
        return Forecast(sites, features, self.model.alone(features), spot, rivalry, pull, budget_s)

    def viewability(self, sites: Sites) -> Work[Viewability]:
        def work() -> Work[Viewability]:
            return viewability(sites, self.visits, self._brief.camera, self.survey.sight)

        of_candidates = self.last_candidates is not None and sites is self.last_candidates.sites
        stage = "viewability of candidates" if of_candidates else "viewability"
        return (yield from self._reuse(stage, (self._walking, self._brief.camera, sites), work))

    def bounds(self, metric: str, value: float, panels: int = 1) -> tuple[float, float]:
        """The range of a total over some panels. Its low end holds under other visitors too.

        For impressions and reach it covers only who was simulated.
        """
        sampling = self.sampling
        fair = sampling.interval(metric, value, panels, sampling.luck)[0]
        if metric == "gaze":
            spread = self.model.spread_of(panels)
            return fair / spread, min(value * spread, max(self.visits.visit_s, value))
        low = sampling.interval(metric, fair, panels, Z_80)[0]
        return low, sampling.interval(metric, value, panels, Z_80)[1]

    def describe(self, sites: Sites) -> Work[list[Panel]]:
        """These sites as panels that hang together. Adds to `warnings` if they are strange to the model."""
        forecast, everyone = (yield from self.forecast(sites)), np.arange(len(sites))
        viewable = yield from self.viewability(sites)
        gaze, network = forecast.gaze(everyone), self.survey.network
        looked = self.model.looked(gaze, forecast.features["noticed"])
        eye = standpoints(sites, self.survey, self._brief.visitors.eye_height)
        ranges = [self.bounds("gaze", seconds) for seconds in gaze.tolist()]
        reach = np.diff(viewable.seen_by.indptr) / self.visits.count
        figures = {"gaze_s": gaze, "reach": reach, "in_view_s": viewable.in_view_s}
        figures["impressions"] = viewable.impressions
        why = reasons(self.model, forecast.features, forecast.crowding(everyone), figures)
        self.warnings = tuple(dict.fromkeys([*self.warnings, *unfamiliar(self.model, forecast.features)]))
        return [
            Panel(
                id=name,
                group="",
                center=tuple(sites.center[i].tolist()),
                normal=tuple(sites.normal[i].tolist()),
                width=float(sites.size[i, 0]),
                height=float(sites.size[i, 1]),
                gaze_s=float(gaze[i]),
                gaze_low_s=ranges[i][0],
                gaze_high_s=ranges[i][1],
                looked=float(looked[i]),
                reasons=why[i],
                impressions=float(viewable.impressions[i]),
                in_view_s=float(viewable.in_view_s[i]),
                reach=float(reach[i]),
                slot=name,
                storey=int(network.storey[sites.node[i]]),
                room=int(network.room[sites.node[i]]),
                floor_z=float(sites.floor_z[i]),
                eye=tuple(eye[i].tolist()),
                wall_left=float(sites.along[i] - sites.span[i, 0]),
                wall_right=float(sites.span[i, 1] - sites.along[i]),
            )
            for i, name in enumerate(sites.names)
        ]

    def _survey(
        self, level: Level, settings: LevelSettings, hung: Sequence[Rectangle]
    ) -> Work[tuple[Survey, Hashable, tuple[str, ...]]]:
        """The survey, a key that changes when it does, and a warning if it took in rooms for their works alone."""
        markers = level.places, tuple(route.tobytes() for route in level.routes)
        key = level.shape_key, level.metres_per_unit, markers, settings
        survey = yield from self._reuse("survey", key, lambda: survey_level(level, settings))
        strays = viewpoints_off_the_floor(survey, hung)
        if len(strays) >= LEAST_WORKS and settings.start is None:
            wider_key = key, strays.tobytes()
            wider = yield from self._reuse("wider survey", wider_key, lambda: survey_level(level, settings, strays))
            if len(wider.floor.points) > len(survey.floor.points):
                return replace(wider, level=level), wider_key, (CUT_OFF,)
        return replace(survey, level=level), key, ()

    def _reuse(self, stage: str, key: Hashable, work: Callable[[], Work[Value]]) -> Work[Value]:
        if stage not in self._kept or self._kept[stage][0] != key:
            self._kept.pop(stage, None)  # frees the old result first
            self._kept[stage] = key, (yield from work())
        return self._kept[stage][1]


def _walk(survey: Survey, brief: "Brief") -> Work[tuple[Trajectories, Traffic, tuple[str, ...]]]:
    warnings: tuple[str, ...] = ()
    if brief.tracks.file:
        visits, warnings = yield from recorded_visits(survey, brief.tracks, brief.visitors)
    else:
        # Not the brief's seed: that gives another hang, and must not change what the same hang is forecast to get.
        visits = yield from generate_visits(survey, brief.visitors, seed=0)
    return visits, Traffic.of(visits, survey, brief.visitors), tuple(warnings)


def _track_stamps(brief: "Brief") -> Hashable:
    return tuple(map(_stamp, log_files(brief.tracks.file))) if brief.tracks.file else ()


def _stamp(file: Path) -> Hashable:
    """Changes when the file does."""
    return file, file.stat().st_mtime_ns, file.stat().st_size
