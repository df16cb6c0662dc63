"""Carry what a model of format 1 learnt from playtests over to today's shipped model.

Such a model is the shipped one of release 1.0, with another offset and further trees.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import scipy  # loads `interpolate` on first use, which most runs never make

from .features import NAMES
from .model import Model, Trees

FORMAT_1_NAMES = (
    *("width", "height", "above_floor", "to_entrance", "to_stairs", "to_escalator", "to_lift"),
    *("to_room_centre", "occlusion", "to_light", "lights_near", "to_route", "area"),
    *("off_eye_level", "light", "in_view_s", "apparent_size", "noticed", "facing", "approach"),
    "minutes_in",
)
SUCCESSORS = {"apparent_size": "pull_s"}  # of today's features, it ranks panels most alike
SHIPPED_TREES = 24  # which come first in a model of format 1
CARRIED_OVER = " That was before it was carried over from release 1.0: train it again to test it."

Quantiles = tuple[float, float, float]  # at 10%, 50% and 90%


@dataclass(frozen=True)
class Bridge:
    """How one venue's shipped model of release 1.0 compares with today's, on the same panels."""

    offset: float  # its own
    gaze_ratio: float  # its total over today's: the geometric mean over the levels
    disagreement: float  # beyond that, four panels in five differ by less than this factor
    scales: Mapping[str, tuple[Quantiles, Quantiles]]  # of each redefined feature: its, and today's


# Both releases forecast one hang in each of 20 generated galleries and 20 generated stations.
BRIDGES = {
    "museum": Bridge(
        offset=2.200345512510328,
        gaze_ratio=0.82,
        disagreement=1.4,
        scales={
            "off_eye_level": ((0.002, 0.061, 0.606), (0.133, 2.82, 25.8)),
            "in_view_s": ((37.9, 68.6, 118), (20.7, 46.1, 83.2)),
            "apparent_size": ((0.388, 1.52, 5.66), (0.67, 1.86, 3.98)),
            "noticed": ((0.633, 0.896, 0.987), (0.824, 0.987, 0.9995)),
            "facing": ((0.685, 0.801, 0.89), (0.571, 0.745, 0.911)),
            "approach": ((0.144, 0.188, 0.249), (0.16, 0.227, 0.32)),
            "minutes_in": ((1.61, 5.3, 14.5), (1.36, 4.61, 13.5)),
        },
    ),
    "transit": Bridge(
        offset=-0.8613134738553803,
        gaze_ratio=1.91,
        disagreement=2.0,
        scales={
            "off_eye_level": ((0.002, 0.058, 0.684), (0.129, 2.86, 25.4)),
            "in_view_s": ((0.285, 1.66, 5.69), (0.286, 1.26, 4.09)),
            "apparent_size": ((0.002, 0.031, 0.207), (0.017, 0.073, 0.287)),
            "noticed": ((0.006, 0.062, 0.226), (0.011, 0.045, 0.15)),
            "facing": ((0.466, 0.737, 0.916), (0.392, 0.669, 0.919)),
            "approach": ((0.496, 0.628, 0.777), (0.648, 0.784, 0.897)),
            "minutes_in": ((0.167, 0.311, 0.724), (0.194, 0.348, 0.743)),
        },
    ),
}


def migrated(old: Model, shipped: Model) -> Model:
    """`shipped`, with all that playtests added to `old`, whose features are those of format 1."""
    if not old.card.trained_on.startswith("Playtests"):  # it knows only simulated visitors
        return replace(shipped, card=replace(shipped.card, name=old.card.name))
    bridge = BRIDGES[old.card.venue]
    # The playtests showed an amount of gaze, as a multiple of the old forecast. The same multiple
    # of today's would correct the old model's bias a second time.
    learnt = old.offset - bridge.offset + math.log(bridge.gaze_ratio)
    spread = math.exp(math.hypot(math.log(old.spread), math.log(bridge.disagreement)))
    card = replace(
        old.card,
        tested_on=old.card.tested_on + CARRIED_OVER,
        human_tested=True,
        revision=shipped.card.revision,
    )
    return replace(
        shipped,
        card=card,
        offset=shipped.offset + learnt,
        trees=_joined(shipped.trees, _in_todays_features(old.trees, bridge)),
        spread=min(spread, max(shipped.spread, old.spread)),
    )


def _in_todays_features(trees: Trees, bridge: Bridge) -> Trees:
    """The trees that playtests added. A split keeps the same share of panels on either side."""
    feature, threshold = trees.feature.copy(), trees.threshold.astype(float)
    for number, name in enumerate(FORMAT_1_NAMES):
        splits = trees.feature == number
        feature[splits] = NAMES.index(SUCCESSORS.get(name, name))
        if name in bridge.scales:
            was, now = bridge.scales[name]
            threshold[splits] = scipy.interpolate.make_interp_spline((0, *was), (0, *now), k=1)(
                threshold[splits]
            )
    return replace(trees, roots=trees.roots[SHIPPED_TREES:], feature=feature, threshold=threshold)


def _joined(first: Trees, second: Trees) -> Trees:
    start = len(first.value)
    return Trees(
        np.append(first.roots, second.roots + start),
        np.append(first.feature, second.feature),
        np.append(first.threshold, second.threshold),
        np.vstack([first.children, second.children + start]),
        np.append(first.value, second.value),
    )
