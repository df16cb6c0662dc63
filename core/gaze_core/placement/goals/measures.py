"""What a goal can count. A new measure is a class here, with its tally, and a row in `MEASURES`."""

import math
from abc import ABC, abstractmethod

import numpy as np

from ...arrays import Floats, Ints
from ...attention.forecast import Forecast
from ...attention.forecaster import Forecaster
from ...visitors.sampling import Z_80, Sampling
from .tallies import GazeTally, ImpressionTally, ReachTally, Tally

Range = tuple[float, float]

USUAL_CROWDING = 0.35  # of a well-spaced panel, in a hang of the suitable count


class Measure(ABC):
    """Adds up a hang, and through its tally updates that sum move by move."""

    unit: str
    field: str  # of a `Panel`, that holds its own part
    tally: type[Tally]
    most = math.inf  # that any hang can have
    viewable = True  # whether it needs the forecast's viewability, and so counts simulated visitors
    crowded = False  # whether panels take it from each other

    @abstractmethod
    def worth(self, forecast: Forecast) -> Floats:
        """What each site would give if it held the only panel."""

    @abstractmethod
    def by_chance(self, total: float, panels: int, sampling: Sampling, deviations: float) -> Range:
        """Where a total over so many panels could lie, if other visitors were drawn."""

    def bounds(self, total: float, panels: int, forecaster: Forecaster) -> Range:
        """The range that is reported. Its low end allows for a search's luck with its visitors."""
        sampling = forecaster.sampling
        fair = self.by_chance(total, panels, sampling, sampling.luck)[0]
        low = self.by_chance(fair, panels, sampling, Z_80)[0]
        return low, self.by_chance(total, panels, sampling, Z_80)[1]

    def grain(self, forecaster: Forecaster) -> float:
        """The step in which a total moves."""
        return self.viewable / forecaster.trajectories.count

    def total(self, forecast: Forecast, members: Ints) -> float:
        """The total of some of the sites, when all of them hold panels."""
        return float(self.worth(forecast)[members].sum())

    def panels_for(self, total: float, each: float, suitable: int) -> float:
        """About how many panels give `total`, if each is worth `each` and `suitable` fill the level."""
        return total / each


class Gaze(Measure):
    """Seconds per visit."""

    unit, field, tally, viewable, crowded = "s", "gaze_s", GazeTally, False, True

    def worth(self, forecast: Forecast) -> Floats:
        return forecast.alone

    def by_chance(self, total: float, panels: int, sampling: Sampling, deviations: float) -> Range:
        return sampling.of_seconds(total, deviations)

    def bounds(self, total: float, panels: int, forecaster: Forecaster) -> Range:
        """Here the model's own error counts too, and is far the larger."""
        sampling, spread = forecaster.sampling, forecaster.model.spread_of(panels)
        fair = self.by_chance(total, panels, sampling, sampling.luck)[0]
        return fair / spread, min(total * spread, max(forecaster.trajectories.visit_s, total))

    def total(self, forecast: Forecast, members: Ints) -> float:
        return float(forecast.gaze(np.arange(len(forecast.sites)))[members].sum())

    def panels_for(self, total: float, each: float, suitable: int) -> float:
        lost = USUAL_CROWDING * total / suitable  # from total = count x each / (1 + crowding)
        return total / max(each - lost, each / 3)


class Impressions(Measure):
    """Viewable impressions per visit."""

    unit, field, tally = "impressions", "impressions", ImpressionTally

    def worth(self, forecast: Forecast) -> Floats:
        assert forecast.viewability
        return forecast.viewability.impressions

    def by_chance(self, total: float, panels: int, sampling: Sampling, deviations: float) -> Range:
        return sampling.of_count(total, panels, deviations)


class Reach(Measure):
    """The share of visitors with a viewable impression."""

    unit, field, tally, most = "of visitors", "reach", ReachTally, 1.0

    def worth(self, forecast: Forecast) -> Floats:
        assert forecast.viewability
        return np.diff(forecast.viewability.seen_by.indptr) / forecast.viewability.seen_by.shape[1]

    def by_chance(self, total: float, panels: int, sampling: Sampling, deviations: float) -> Range:
        return sampling.of_share(total, deviations)

    def total(self, forecast: Forecast, members: Ints) -> float:
        assert forecast.viewability
        return forecast.viewability.reach(members)

    def panels_for(self, total: float, each: float, suitable: int) -> float:
        return math.log(1 - min(total, 0.99)) / math.log(1 - min(each, 0.99))


GAZE, IMPRESSIONS, REACH = Gaze(), Impressions(), Reach()
MEASURES: dict[str, Measure] = {"gaze": GAZE, "impressions": IMPRESSIONS, "reach": REACH}
