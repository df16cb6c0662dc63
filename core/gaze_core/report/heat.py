"""Which candidates to colour, and on what scale: the same in plans and in the viewport."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from ..brief.venues import MOUNT_NAMES
from ..drawing.colours import ticks
from ..mounts.sites import Sites
from ..outcome import Panel


def comparable(sites: Sites, panels: Sequence[Panel]) -> Bools:
    """The designer's candidates, and each mount's sites of the size nearest its median panel's.

    Gaze grows with size, so a mount's sites compare only at one size.
    """
    shown = sites.whole
    for kind in np.unique(sites.kind[~sites.sized_by_mount]):
        own = (sites.kind == kind) & ~sites.sized_by_mount
        hung = [(panel.width, panel.height) for panel in panels if panel.mount == MOUNT_NAMES[kind]]
        sizes = sites.size[own]
        misfit = np.abs(np.log(sizes / np.median(hung or sizes, axis=0))).sum(axis=1)
        shown = shown | own & (sites.size == sizes[misfit.argmin()]).all(axis=1)
    return shown


def scale_ticks(candidates: Floats, panels: Sequence[Panel], field: str = "gaze_s") -> list[float]:
    """The legend's values, for the figure that is this field of a panel.

    A few outstanding sites must not press all the others into one colour.
    """
    usual = float(np.quantile(candidates, 0.98)) if len(candidates) else 0.0
    return ticks(max([usual, *(getattr(panel, field) for panel in panels)]), 7)
