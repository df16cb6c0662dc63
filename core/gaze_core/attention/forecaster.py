"""Forecasts for any sites of one level, with its visitors and a model."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import steady
from ..brief.visitors import CameraSettings
from ..level.survey import Survey
from ..mounts.sites import Sites
from ..progress import Work
from ..visitors.exposure import Traffic
from ..visitors.sampling import Sampling
from ..visitors.trajectories import Trajectories
from ..visitors.viewability import Viewability, viewability
from .crowding import rivalry_table
from .features import Features, distinct_spots, features_of
from .forecast import Forecast
from .model import Model


@dataclass(frozen=True, eq=False)
class Forecaster:
    """A forecast depends only on these and on the sites, so scoring repeats what placing found."""

    survey: Survey
    trajectories: Trajectories
    traffic: Traffic
    sampling: Sampling
    model: Model
    camera: CameraSettings
    eye_height: float

    def forecast(self, sites: Sites, viewable: bool = False) -> Work[Forecast]:
        """The gaze of these sites, and with `viewable` their impressions too."""
        return self._forecast(sites, viewable, None)

    def viewability(self, sites: Sites) -> Work[Viewability]:
        """The impressions of these sites."""
        return viewability(sites, self.trajectories, self.camera, self.survey.sight)

    def extended(self, known: Forecast, sites: Sites) -> Work[Forecast]:
        """`known` followed by more sites, without working out again what is known."""
        if not len(sites):
            return known
        spots, first, spot = np.unique(known.spot, return_index=True, return_inverse=True)
        rivalry = known.rivalry
        if len(spots) < rivalry.shape[0]:
            rivalry = rivalry[spots][:, spots]
        viewable = known.viewability is not None
        more = yield from self._forecast(sites, viewable, (known.sites.take(first), rivalry))
        views = [part.viewability for part in (known, more) if part.viewability]
        return replace(
            more,
            sites=Sites.join([known.sites, sites]),
            features=Features(np.vstack([known.features.values, more.features.values])),
            alone=np.append(known.alone, more.alone),
            spot=np.append(spot, more.spot + len(spots)),
            pull=np.append(known.pull, more.pull),
            viewability=Viewability.join(views) if views else None,
        )

    def _forecast(
        self, sites: Sites, viewable: bool, known: tuple[Sites, csr_matrix] | None
    ) -> Work[Forecast]:
        """`known` are spots that come first in the table of rivalry, and their part of it."""
        features = yield from features_of(sites, self.survey, self.traffic, self.eye_height)
        first, spot = distinct_spots(sites)
        earlier, table = known or (sites.take(slice(0)), None)
        spots, crowding = Sites.join([earlier, sites.take(first)]), self.model.crowding
        sight = self.survey.sight
        return Forecast(
            sites,
            features,
            self.model.alone(features),
            spot,
            rivalry=(yield from rivalry_table(spots.center, spots.normal, sight, crowding, table)),
            pull=steady(crowding.pull(features["area"])),
            budget_s=self.trajectories.visit_s,
            viewability=(yield from self.viewability(sites)) if viewable else None,
        )
