"""Forecasts for any sites of one level, with its visitors and a model."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Bools, Floats, best_of_each, steady
from ..brief.visitors import Camera, VisitorSettings
from ..impression_rules import ImpressionRules
from ..level.faces import LIFT_OFF_M, Faces
from ..level.level import Rectangle
from ..level.pictures import covers
from ..level.rays import Rays
from ..level.survey import Survey
from ..mounts.rectangles import sites_of
from ..mounts.sites import Sites
from ..progress import Work
from ..visitors.crowd import Crowd
from ..visitors.exposure import Traffic
from ..visitors.looking import Audience
from ..visitors.sampling import Sampling
from ..visitors.standing_back import can_stand_back
from ..visitors.trajectories import Trajectories
from ..visitors.viewability import Viewability, viewability
from .crowding import crowding_by, rivalry_table
from .features import NAMES, Features, distinct_spots, features_of, scale_of
from .forecast import Forecast
from .memo import Memo, Rows
from .model import Model
from .surroundings import lighting

FLAT_ON_WALL_M = 0.1  # from a face to its wall: a panel's depth and the unevenness that it may span


@dataclass(frozen=True, eq=False)
class Forecaster:
    """A forecast depends only on these and on the sites, so scoring repeats what placing found."""

    survey: Survey
    sight: Rays  # what hides sites from visitors: the level, and any panels given to `among`
    trajectories: Trajectories
    traffic: Traffic
    sampling: Sampling
    model: Model
    camera: Camera
    visitors: VisitorSettings
    rules: tuple[ImpressionRules, ...] = (ImpressionRules(),)  # of each group
    memo: Memo | None = None  # given by whoever keeps it for as long as the level is unchanged

    @classmethod
    def of(
        cls,
        survey: Survey,
        crowd: Crowd,
        model: Model,
        camera: Camera,
        visitors: VisitorSettings,
    ) -> "Forecaster":
        """With no panels in the way."""
        return cls(
            survey,
            survey.sight,
            crowd.trajectories,
            crowd.traffic,
            crowd.sampling,
            model,
            camera,
            visitors,
        )

    @property
    def eye_height(self) -> float:
        """Of the visitors, in metres."""
        return self.visitors.eye_m

    @property
    def budget_s(self) -> float:
        """The time in a visit that panels can get."""
        return self.trajectories.visit_s * self.model.crowding.time_share

    def among(self, panels: Faces) -> "Forecaster":
        """The same, where these panels hide what is behind them."""
        return self.behind(panels.take(self.screens(panels)))

    def behind(self, screens: Faces) -> "Forecaster":
        """The same for panels that are known to be `screens`."""
        sight = self.survey.sight
        return replace(self, sight=sight.plus(screens.triangles) if len(screens) else sight)

    def screens(self, panels: Faces) -> Bools:
        """Those that can hide anything: all but the ones that lie flat on a wall, with none behind."""
        corners = panels.points(*np.array([[-1, 1, 1, -1, 0], [-1, -1, 1, 1, 0]]) * 0.45)
        back = -panels.normal[:, None]
        wall = self.survey.sight.first(corners, back, FLAT_ON_WALL_M).distance
        other = self.survey.sight.plus(panels.triangles).first(
            corners + 0.002 * back, back, FLAT_ON_WALL_M
        )
        return (~np.isfinite(wall) | (other.distance < wall - 0.004)).any(axis=1)

    def audience(self, panels: Sites) -> Audience:
        """The full simulation, which the model stands in for. The level's pictures follow `panels`."""
        pictures = self.survey.pictures
        rows = zip(pictures.center, pictures.normal, pictures.size, strict=True)
        others = sites_of(
            self.survey, [Rectangle("", center, normal, *size) for center, normal, size in rows]
        )
        things, owner = Sites.join([panels, replace(others, normal=pictures.normal)]).all_faces()
        covering = covers(panels.center[:, None], panels.normal[:, None], pictures).any(axis=1)
        sight = self.among(panels).sight.plus(panels.take(covering).triangles)
        lifted = things.center + LIFT_OFF_M * things.normal
        light = lighting(lifted, things.normal, self.survey.level.lights, self.survey.sight)[
            "light"
        ]
        return Audience(things, light, self.trajectories, self.visitors, self.survey, sight, owner)

    def forecast(self, sites: Sites, viewable: bool = False) -> Work[Forecast]:
        """The gaze of these sites, and with `viewable` their impressions too."""
        return self._forecast(sites, viewable, None)

    def features(self, sites: Sites) -> Work[Features]:
        """What the model is told of these sites."""
        given = self.survey, self.sight, self.traffic, self.visitors, self.trajectories.visit_s
        return self._once(given, sites, lambda some: features_of(some, *given))

    def viewability(self, sites: Sites) -> Work[Viewability]:
        """The impressions of these sites."""
        given = self.trajectories, self.camera, self.sight, self.rules
        return self._once(given, sites, lambda some: viewability(some, *given, some.two_sided))

    def roomy(self, sites: Sites) -> Bools | None:
        """Whether visitors can stand back from each site, if they stop for works."""
        stops = self.visitors.usual.habits.stops
        return can_stand_back(sites, self.eye_height, self.survey.solid) if stops else None

    def extended(self, known: Forecast, sites: Sites) -> Work[Forecast]:
        """`known` followed by more sites, without working out again what is known."""
        if not len(sites):
            return known
        spots, spot = np.unique(known.spot, return_inverse=True)
        first = best_of_each(spot, ~known.is_exact)
        rivalry = known.rivalry
        if len(spots) < rivalry.shape[0]:
            rivalry = rivalry[spots][:, spots]
        viewable = known.viewability is not None
        more = yield from self._forecast(sites, viewable, (known.sites.take(first), rivalry))
        views = [part.viewability for part in (known, more) if part.viewability]
        roomy = [part.roomy for part in (known, more) if part.roomy is not None]
        return replace(
            more,
            sites=Sites.join([known.sites, sites]),
            features=Features.join([known.features, more.features]),
            alone=np.append(known.alone, more.alone),
            spot=np.append(spot, more.spot + len(spots)),
            pull=np.append(known.pull, more.pull),
            base=np.append(known.base, more.base),
            viewability=Viewability.join(views) if views else None,
            roomy=np.concatenate(roomy) if roomy else None,
            estimated=np.append(~known.is_exact, ~more.is_exact),
        )

    def _once(self, given: tuple, sites: Sites, work: Callable[[Sites], Work[Rows]]) -> Work[Rows]:
        """Panels that hide others are different ones each time, so nothing is kept among them."""
        if self.memo and self.sight is self.survey.sight:
            return self.memo.of(given, sites, work)
        return work(sites)

    def _of_both_sides(self, sites: Sites) -> Work[tuple[Features, Floats]]:
        """The features of each site's front, and the lone gaze of all of its faces."""
        faces, owner = sites.all_faces()
        features = yield from self.features(faces)
        alone = np.bincount(owner, self.model.alone(features), len(sites))
        fronts = features.values[: len(sites)]
        # Those who come from behind are other visitors than those who meet the front.
        noticed = np.bincount(owner, features["noticed"], len(sites))
        fronts[:, NAMES.index("noticed")] = np.minimum(noticed, 1)
        return Features(fronts), alone

    def _forecast(
        self, sites: Sites, viewable: bool, known: tuple[Sites, csr_matrix] | None
    ) -> Work[Forecast]:
        """`known` are spots that come first in the table of rivalry, and their part of it."""
        features, alone = yield from self._of_both_sides(sites)
        first, spot = distinct_spots(sites)
        earlier, table = known or (sites.take(slice(0)), None)
        spots, crowding = Sites.join([earlier, sites.take(first)]), self.model.crowding
        sight, busy = self.survey.sight, self.visitors.is_busy
        own = sites.take(first)
        by_each = yield from crowding_by(
            self.survey.pictures, own.center, own.normal, scale_of(own), sight, crowding, busy
        )
        by_pictures = steady(by_each @ np.ones(by_each.shape[1]))
        return Forecast(
            sites,
            features,
            alone / (1 + by_pictures[spot]),
            spot,
            rivalry=(
                yield from rivalry_table(
                    spots.center, spots.normal, scale_of(spots), sight, crowding, table
                )
            ),
            pull=steady(crowding.pull(features["area"], busy)),
            base=1 + by_pictures[spot],
            budget_s=self.budget_s,
            viewability=(yield from self.viewability(sites)) if viewable else None,
            roomy=self.roomy(sites),
        )
