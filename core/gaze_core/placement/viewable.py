"""A panel that is placed for impressions or reach must get some."""

import numpy as np

from ..arrays import Bools, Floats
from ..attention.forecast import Forecast
from ..brief.brief import Group
from ..mounts.sites import WALL
from ..visitors.viewability import Viewability
from .goals.measures import MEASURES
from .rules.constraints import HIDDEN_BELOW

FEWEST_VIEWERS = 0.005  # of the visitors: fewer are one or two of the simulated ones, by luck
UNVIEWABLE_COST = 1.0  # in panels


def unviewable_cost(forecast: Forecast, number: int, group: Group) -> Floats:
    """Where the size is ours to choose, a panel that is off the walls should be viewable, whatever the measure."""
    ours = (forecast.sites.kind != WALL) & (not group.sizes) & (not group.standard_sizes)
    if not (forecast.viewability and ours.any()):
        return np.zeros(len(ours))
    return UNVIEWABLE_COST * (ours & ~has_viewers(forecast.viewability.of(number)))


def has_viewers(views: Viewability) -> Bools:
    """Whether each face has more than next to no impressions."""
    return np.diff(views.seen_by.indptr) >= FEWEST_VIEWERS * views.seen_by.shape[1]


def in_view(forecast: Forecast, number: int, group: Group) -> Bools:
    """Whether each site has viewers, as far as the group with this number needs them."""
    if not MEASURES[group.metric].viewable:
        return np.ones(len(forecast.sites), bool)
    assert forecast.viewability
    return has_viewers(forecast.viewability.of(number))


def well_in_view(forecast: Forecast, number: int, group: Group, among: Bools, quiet: bool) -> Bools:
    """Those of the sites `among` that are in view, and unless `quiet` not far below the median."""
    among = among & in_view(forecast, number, group)
    if quiet or not (MEASURES[group.metric].viewable and among.any()):
        return among
    worth = MEASURES[group.metric].worth(forecast.for_group(number))
    return among & (worth >= HIDDEN_BELOW * np.median(worth[among]))
