"""What a goal can count. A new measure is a class here, with its tally, and a row in `MEASURES`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints
from ...attention.forecast import Forecast
from ...attention.forecaster import Forecaster
from ...outcome import Range
from ...visitors.sampling import Z_80, Sampling
from .tallies import GazeTally, ImpressionTally, ReachTally, Tally

USUAL_CROWDING = 0.35  # of a well-spaced panel, in a hang of the suitable count
NEARLY_ALL = 0.9995  # the finest share that the most simulated visitors can tell from all
TINY = 1e-12  # keeps the ratio to a total of nothing finite


class Measure(ABC):
    """Adds up a hang, and through its tally updates that sum move by move."""

    unit: str
    field: str  # of a `Panel`, that holds its own part
    tally: Callable[[Forecast, int], Tally]
    most = math.inf  # that any hang can have
    viewable = True  # whether it needs the forecast's viewability, and so counts simulated visitors
    crowded = False  # whether panels take it from each other

    @abstractmethod
    def worth(self, forecast: Forecast) -> Floats:
        """What each site would give if it held the only panel."""

    @abstractmethod
    def by_chance(self, total: float, panels: int, sampling: Sampling, deviations: float) -> Range:
        """Where a total over so many panels could lie, if other visitors were drawn."""

    def sure(self, total: float, panels: int, forecaster: Forecaster) -> float:
        """What a guarantee is judged on: it holds for other visitors on the same kind of routes."""
        sampling = forecaster.sampling
        return self.by_chance(self._fair(total, panels, sampling), panels, sampling, Z_80)[0]

    def bounds(self, total: float, panels: int, forecaster: Forecaster) -> Range:
        """The range that is reported, for the errors of the model, of chance and of the routes.

        They are independent factors, so their logarithms add as squares.
        """
        sampling = forecaster.sampling
        spreads = (
            self._model_spread(panels, forecaster),
            sampling.routes.spread_of(panels, self.viewable),
        )
        others = math.hypot(*map(math.log, spreads))

        def end(middle: float, side: int) -> float:
            lucky = self.by_chance(middle, panels, sampling, Z_80)[side]
            chance = abs(math.log((self._amount(lucky) + TINY) / (self._amount(middle) + TINY)))
            further = math.exp(math.hypot(chance, others) - chance)
            return self._scaled(lucky, further if side else 1 / further) if others else lucky

        low, high = end(self._fair(total, panels, sampling), 0), end(total, 1)
        return min(low, total), max(min(high, self._most_in(forecaster)), total)

    def _fair(self, total: float, panels: int, sampling: Sampling) -> float:
        """A total without the luck that a search may have had with its visitors."""
        return self.by_chance(total, panels, sampling, sampling.luck)[0]

    def _model_spread(self, panels: int, forecaster: Forecaster) -> float:
        return 1.0  # viewability is geometry

    def _most_in(self, forecaster: Forecaster) -> float:
        return self.most

    def _amount(self, total: float) -> float:
        """The total on the scale on which errors are factors."""
        return total

    def _scaled(self, total: float, factor: float) -> float:
        return total * factor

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

    def sure(self, total: float, panels: int, forecaster: Forecaster) -> float:
        """Here the model's own error counts, and is far larger than chance."""
        fair = self._fair(total, panels, forecaster.sampling)
        return fair / self._model_spread(panels, forecaster)

    def _model_spread(self, panels: int, forecaster: Forecaster) -> float:
        return forecaster.model.spread_of(panels)

    def _most_in(self, forecaster: Forecaster) -> float:
        return forecaster.trajectories.visit_s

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
        seen_by = forecast.viewability.seen_by
        return seen_by @ np.ones(seen_by.shape[1]) / seen_by.shape[1]

    def by_chance(self, total: float, panels: int, sampling: Sampling, deviations: float) -> Range:
        return sampling.of_share(total, deviations)

    def _amount(self, total: float) -> float:
        """The mean of a Poisson count of sightings that would reach this share."""
        return -math.log1p(-min(total, NEARLY_ALL))

    def _scaled(self, total: float, factor: float) -> float:
        return -math.expm1(-self._amount(total) * factor)

    def total(self, forecast: Forecast, members: Ints) -> float:
        assert forecast.viewability
        return forecast.viewability.reach(members)

    def panels_for(self, total: float, each: float, suitable: int) -> float:
        return math.log(1 - min(total, 0.99)) / math.log(1 - min(each, 0.99))


GAZE, IMPRESSIONS, REACH = Gaze(), Impressions(), Reach()
MEASURES: dict[str, Measure] = {"gaze": GAZE, "impressions": IMPRESSIONS, "reach": REACH}
