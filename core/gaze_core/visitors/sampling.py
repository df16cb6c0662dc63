"""How far a total could stray if other visitors were drawn."""

import math
from dataclasses import dataclass

import numpy as np

from ..brief.venues import Habits
from ..brief.visitors import MOST_SIMULATED
from .route_error import KNOWN, RouteError
from .trajectories import STEP_M, Trajectories

Z_80 = 1.2816  # 80% of a normal distribution lies within this many deviations
# Whoever lingers near a panel sees it again and again, so counts vary more than Poisson's do. This
# is the negative binomial's dispersion, set on the same briefs.
CLUSTERING = 0.5
# Gaze hardly varies where everyone passes every wall. With this much floor for each metre of a
# route, it varies fully. Set on museums of 100 to 6,000 m2 and visits from a minute up.
SPARSE_M2_PER_M = 12.0


@dataclass(frozen=True)
class Sampling:
    """How well a level's visitors stand for all who could come."""

    visitors: float  # infinite where nobody is drawn by chance, as on a designer's curves
    passes: float  # one visitor's repeats of a route come all together or not at all
    gaze_dispersion_s: float
    routes: RouteError = KNOWN  # which more visitors do not lessen
    most_luck: float = Habits.luck

    @classmethod
    def of(cls, visits: Trajectories, habits: Habits, floor_m2: float, drawn: bool) -> "Sampling":
        """The sampling of these visits, which are `drawn` from many possible ones or not."""
        passes = visits.passes_at()
        usual_passes = float(passes @ passes / passes.sum())
        walked_m = STEP_M * len(passes) / visits.count
        sparse = min(floor_m2 / walked_m / SPARSE_M2_PER_M, 1.0)
        stay_s = float(np.average(visits.seconds / passes, weights=visits.seconds))
        # Stays that are longer than a walker's put more of the gaze on a few visitors.
        walking_s = STEP_M / (habits.speed * habits.moving_share)
        standing = math.sqrt(max(stay_s / walking_s, 1))
        visitors = visits.count if drawn else math.inf
        dispersion_s = sparse * standing * habits.gaze_dispersion_s
        return cls(visitors, usual_passes, dispersion_s, most_luck=habits.luck)

    @property
    def drawn(self) -> bool:
        """Whether chance plays any part."""
        return math.isfinite(self.visitors)

    @property
    def luck(self) -> float:
        """Deviations by which a chosen hang may fall when the most visitors are simulated."""
        return self.most_luck * math.sqrt(max(1 - self.visitors / MOST_SIMULATED, 0))

    def of_share(self, share: float, deviations: float) -> tuple[float, float]:
        """Wilson's interval for a share of the visitors."""
        slack = deviations**2 / self.visitors
        low, high = _score_interval(share, max(share * (1 - share), 0), slack)
        return low / (1 + slack), high / (1 + slack)

    def of_count(self, count: float, panels: int, deviations: float) -> tuple[float, float]:
        """Its counterpart for events per visit, over so many panels."""
        dispersion = self.passes + CLUSTERING * count / max(panels, 1)
        return _score_interval(count, count, dispersion * deviations**2 / self.visitors)

    def of_seconds(self, seconds: float, deviations: float) -> tuple[float, float]:
        """Its counterpart for seconds of gaze per visit."""
        dispersion = self.passes * self.gaze_dispersion_s
        return _score_interval(seconds, seconds, dispersion * deviations**2 / self.visitors)


def _score_interval(mean: float, variance: float, slack: float) -> tuple[float, float]:
    middle, half = mean + slack / 2, math.sqrt(slack * variance + slack**2 / 4)
    return max(middle - half, 0.0), middle + half
