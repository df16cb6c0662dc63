"""The share of visitors who look at a panel, given its mean gaze."""

from dataclasses import dataclass

import numpy as np
import scipy  # loads `optimize` on first use, which most runs never make

from ..arrays import Floats
from ..visitors.looking import FIXATION_S

EVEN = 1e-3  # an unevenness that is as good as none
_SURE = 1e-4  # a share this near 0 or 1 counts as no nearer, so one odd panel cannot decide a fit


@dataclass(frozen=True)
class Lookers:
    """Gaze is shared out in looks among those who could look, and some get many more than others.

    So the number of one visitor's looks is negative binomial.
    """

    look_s: float  # gaze for each visitor who looks, at a panel that few look at
    unevenness: float = EVEN  # the variance of visitors' rates of looking, over their mean squared
    # Those who could look are `noticed` to this power. That feature is an estimate from mean pulls,
    # which the share who look often exceeds, so it is no ceiling as it stands.
    ceiling_power: float = 1.0

    def share(self, gaze: Floats, noticed: Floats) -> Floats:
        """For panels with this mean gaze, and this value of the feature `noticed`."""
        could = np.where(noticed > 0, noticed**self.ceiling_power, 0.0)
        looks = gaze / np.maximum(could * self.look_s, 1e-12)
        return could * -np.expm1(-np.log1p(self.unevenness * looks) / self.unevenness)

    @classmethod
    def fit(cls, gaze: Floats, noticed: Floats, looked: Floats) -> "Lookers":
        """By binomial likelihood. Least squares would neglect the many panels with small shares."""

        def deviance(logs: Floats) -> float:
            share = cls(*np.exp(logs)).share(gaze, noticed).clip(_SURE, 1 - _SURE)
            return -float(np.mean(looked * np.log(share) + (1 - looked) * np.log1p(-share)))

        bounds = np.log([(FIXATION_S, 60), (EVEN, 20), (0.01, 2)])
        best = scipy.optimize.minimize(deviance, np.log([1, 1, 0.5]), bounds=bounds, tol=1e-12)
        return cls(*np.exp(best.x).tolist())
