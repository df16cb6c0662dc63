"""Find steps, kerbs, parapets and handrails by their proportions."""

from dataclasses import replace

import numpy as np

from ...arrays import UP, Floats, length, rightward, unit
from .probe import MOST_FACES, Edges, Found, Probe, between, near, sample

# In risers: across a flight, closer than the shortest tread; and the head room over a step.
ACROSS_A_FLIGHT, OVER_A_STEP = np.arange(-7.5, 8) * 0.8, 8.0
LEAST_RISERS, EVEN = 3, 0.15
KERB_LENGTH = 8.0  # at least, in its own heights
ACROSS_A_KERB = np.array([-8.0, -4, -2, 2, 6, 12, 20])
BAR_SHAPE = 8.0  # length over thickness, at least
STEEPEST_RAIL = 0.65  # the sine of 40 degrees, a steep stair
RAIL_SHAPE = (8.0, 400.0)  # its height over the width of one of its facets
PAST_A_BAR = np.array([3.0, 14.0])  # in facets: a square bar has one a side, a round one ten
FARTHEST_POST = 2.0  # in its own heights


def steps(probe: Probe) -> Found:
    """The rise of steps that are part of a run of equal ones."""
    ledges = _ledges(probe)
    heights = _heights(probe, ledges, ACROSS_A_FLIGHT, OVER_A_STEP)
    falls = -np.diff(heights, axis=1)
    regular = near(falls, 0, EVEN) | near(falls, 1, EVEN)
    middle = len(ACROSS_A_FLIGHT) // 2 - 1
    unbroken = np.hstack(
        [
            np.cumprod(regular[:, middle - 1 :: -1], axis=1)[:, ::-1],
            np.cumprod(regular[:, middle:], axis=1),
        ]
    )
    return ledges.found((unbroken * near(falls, 1, EVEN)).sum(axis=1) >= LEAST_RISERS)


def kerbs(probe: Probe) -> Found:
    """The rise of long single steps between wide, flat ground."""
    ledges = _ledges(probe)
    ledges = ledges.take(ledges.width > KERB_LENGTH * ledges.drop)
    heights = _heights(probe, ledges, ACROSS_A_KERB, 20)
    return ledges.found(near(heights, 1.0 * (ACROSS_A_KERB < 0), 0.3).all(axis=1))


def parapets(probe: Probe) -> Found:
    """The height of thin walls that have a floor on one side and a deep fall on the other."""
    tops = probe.edges.take(probe.edges.is_top & (probe.edges.width > probe.edges.drop))
    beyond, floor = np.split(_heights(probe, tops, np.array([-0.5, -1.2, 0.5, 1.8]), 2), 2, 1)
    solid = probe.reach(tops.at(0.3, up=0.5)[:, 0], -tops.out) < 0.45 * tops.drop
    return tops.found(solid & (beyond < -1).all(axis=1) & near(floor, 0, 0.05).all(axis=1))


def handrails(probe: Probe) -> Found:
    """The height of bars that run along a floor or a stair, on posts, with nothing over them."""
    sides = probe.corners[[1, 2, 0]] - probe.corners
    lengths = length(sides)
    thickness = 2 * probe.area / lengths.max(axis=0)
    bars = np.flatnonzero((lengths.max(axis=0) > BAR_SHAPE * thickness) & (thickness > 0))
    bars = bars[sample(lengths[:, bars].max(axis=0), MOST_FACES)]
    longest = lengths[:, bars].argmax(axis=0)
    along, thickness = unit(sides[longest, bars]), thickness[bars]
    middle = probe.corners[longest, bars] + sides[longest, bars] / 2
    middle, along, thickness, span = (
        np.concatenate([each, each]) for each in (middle, along, thickness, lengths[longest, bars])
    )
    out = rightward(along) * np.repeat([1, -1], len(bars))[:, None]
    aside = out[:, None] * thickness[:, None, None] * PAST_A_BAR[:, None]
    drop = probe.reach(middle[:, None] + aside, -UP).max(axis=1)
    kept = between(drop / thickness, *RAIL_SHAPE) & (np.abs(along[:, 2]) < STEEPEST_RAIL)
    kept &= span > 0.5 * drop
    rails, along = Edges(middle, out, span, drop, kept).take(kept), along[kept]

    def reach(out: object, up: object, direction: Floats) -> Floats:
        return probe.reach(rails.at(out, up=up), direction) / rails.drop[:, None]

    walked = near(reach([0.25, 0.6], 1.7, -UP), 1.7, 0.15).all(axis=1)
    topmost = near(reach([0, 0.02, -0.02], 1.7, -UP).min(axis=1), 0.7, 0.06)
    topmost &= reach(0.3, 1.3, -rails.out[:, None])[:, 0] > 0.4  # as a lintel is not
    thin = reach(-0.15, 1.1, -UP)[:, 0] > 0.9
    open_below = (reach(0.3, [0.3, 0.55, 0.8], -rails.out[:, None]) > 0.36).any(axis=1)
    posts = reach(np.linspace(-0.03, 0.03, 7), 0.6, along[:, None]).min(axis=1) < FARTHEST_POST
    return rails.found(walked & topmost & thin & open_below & posts)


def _ledges(probe: Probe) -> Edges:
    """Edges with a tread behind them and a lower one ahead, measured from tread to tread."""
    tops = probe.edges.take(probe.edges.is_top)
    upper, lower = _heights(probe, tops, np.array([-0.6, 0.5]), 2).T
    middle = tops.middle + UP * ((upper - 1) * tops.drop)[:, None]
    ledges = replace(tops, middle=middle, drop=(upper - lower) * tops.drop)
    return ledges.take(between(upper, 0.9, 1.5) & near(lower, 0, 0.3))


def _heights(probe: Probe, edges: Edges, out: Floats, start: float) -> Floats:
    """(k, n) the ground's profile across each edge, seen from the height `start`, in drops."""
    return start - probe.drop(edges.at(out, up=start)) / edges.drop[:, None]
