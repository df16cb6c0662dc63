"""Which candidates to colour, and on what scale: the same in plans and in the viewport."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from ..drawing.colours import ticks
from ..mounts.sites import Sites
from ..outcome import Panel


def comparable(sites: Sites, panels: Sequence[Panel]) -> Bools:
    """The designer's candidates, and the sites whose size is nearest the median panel's.

    Gaze grows with size, so walls compare only at one size.
    """
    drawn = sites.whole
    if sites.sized_by_mount.all():
        return drawn
    usual = np.median([(panel.width, panel.height) for panel in panels] or sites.size, axis=0)
    misfit = np.where(sites.sized_by_mount, np.inf, np.abs(np.log(sites.size / usual)).sum(axis=1))
    return drawn | (sites.size == sites.size[misfit.argmin()]).all(axis=1) & ~sites.sized_by_mount


def scale_ticks(candidates: Floats, panels: Sequence[Panel], field: str = "gaze_s") -> list[float]:
    """The legend's values, for the figure that is this field of a panel.

    A few outstanding sites must not press all the others into one colour.
    """
    usual = float(np.quantile(candidates, 0.98)) if len(candidates) else 0.0
    return ticks(max([usual, *(getattr(panel, field) for panel in panels)]), 7)
