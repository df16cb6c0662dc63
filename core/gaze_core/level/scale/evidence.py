"""Weigh all that was measured, as log likelihoods over the logarithm of the scale."""

from dataclasses import dataclass

import numpy as np
from scipy.special import huber, logsumexp

from ...arrays import Floats, distinct_rows
from . import sizes
from .bulk import GIANT_SHARE, measure_bulk
from .estimate import Clue
from .probe import Found, Probe
from .sizes import Range, Thing

STEP = 0.04
# Logarithms of the factors by which the level might have to be enlarged. The middle one is 0.
FACTORS = np.arange(-350, 351) * STEP
HALF_SURE_COUNT = 2.0  # of like things, which have half the odds of very many
MOST_THINGS = 200
STRAIGHT_FROM = 1.2  # spreads; beyond it the odds fall off as an exponential's, not a Gaussian's
USUAL_HEIGHT = 0.35  # this quantile: a level's halls say less than its corridors


@dataclass(frozen=True, eq=False)
class Witness:
    """What one kind of measurement says."""

    kind: str
    dimension: str
    usual_m: float
    found: Found
    fits: Floats  # (k, factors) how well each of those found fits
    says: Floats  # (factors,) log likelihood
    is_thing: bool  # it has a human size, and is not just the level's bulk

    def clue(self, example: int, metres_per_unit: float) -> Clue:
        """It, by one of those found."""
        units = float(self.found.size[example]) / metres_per_unit
        return Clue(self.kind, self.dimension, units, self.usual_m)


def gather_witnesses(probe: Probe, ground_kind: str) -> list[Witness]:
    """Measure everything that a level of this kind of ground may hold."""
    outdoors = ground_kind not in ("rooms", "yards")
    bulk = measure_bulk(probe, outdoors)
    in_the_open = bulk.kind in ("buildings", "structures")
    finders = sizes.ANYWHERE | (sizes.IN_STREETS if in_the_open else {})
    finders |= sizes.ON_ROADS if ground_kind in ("street", "road") else {}
    finders |= sizes.AROUND_A_PITCH if ground_kind == "pitch" else sizes.AWAY_FROM_A_PITCH
    things = {thing: find(probe) for thing, find in finders.items()}
    things[sizes.STOREYS] = bulk.storeys
    witnesses = [_of_things(thing, found) for thing, found in things.items() if len(found.size)]
    readings = [bulk.heights]
    if bulk.kind != "ceilings":  # towers fool the first reading, and furniture the second
        readings.append(measure_bulk(probe, outdoors, GIANT_SHARE).heights)
    if len(bulk.heights.size):
        witnesses.append(_of_bulk(bulk.kind, "high", sizes.HEIGHTS[bulk.kind], _usual(readings)))
    if bulk.breadth > 0:
        is_open = bulk.kind != "ceilings" and ground_kind == "rooms"
        breadth = (
            sizes.ANY_BREADTH if is_open else sizes.BREADTHS.get(ground_kind, sizes.ANY_BREADTH)
        )
        whole = Found(np.array([bulk.breadth]), probe.corners[0, [probe.area.argmax()]])
        witnesses.append(_of_bulk("its bounds", "across", breadth, whole))
    return witnesses


def total(witnesses: list[Witness], things: bool) -> Floats:
    """(factors,) what the things say together, or the level's bulk."""
    return sum((each.says for each in witnesses if each.is_thing == things), 0 * FACTORS)


def _of_things(thing: Thing, found: Found) -> Witness:
    """Either some of them are real, or none is: so they speak for a scale, and never against."""
    octave = np.round(np.log(found.size) * 5)
    cell = np.round(found.foot / np.exp(octave / 5)[:, None])
    apart = distinct_rows(np.column_stack([octave, cell]))[0]
    found = found.take(apart[:: len(apart) // MOST_THINGS + 1])
    logs = np.log(found.size)[:, None] + FACTORS
    fits = np.zeros_like(logs)
    for size in thing.sizes:
        off = (logs - np.log(size.metres)) / size.spread
        fits += size.weight * np.exp(-0.5 * np.minimum(off**2, 100))
    weight = np.sqrt(found.size)  # accidents are commonest among small details
    count = (np.abs(logs[:, :1] - logs[:, 0]) < 2 * thing.sizes[0].spread).sum(axis=1)
    sure = (weight * count / (count + HALF_SURE_COUNT)) @ fits / weight.sum()
    says = np.log1p(thing.odds * sure)
    return Witness(thing.kind, thing.dimension, thing.sizes[0].metres, found, fits, says, True)


def _usual(readings: list[Found]) -> Found:
    """The usual height of each reading that has any."""
    picks = [
        each.take(np.argsort(each.size, kind="stable")[[int(USUAL_HEIGHT * len(each.size))]])
        for each in readings
        if len(each.size)
    ]
    return Found(np.hstack([each.size for each in picks]), np.vstack([each.foot for each in picks]))


def _of_bulk(kind: str, dimension: str, usual: Range, found: Found) -> Witness:
    """Any one of the readings may be the right one."""
    off = np.log(found.size / usual.metres)[:, None] + FACTORS
    span = np.log(max(usual.up_to / usual.metres, 1))
    off -= off.clip(0, span)
    each = -huber(STRAIGHT_FROM, off / np.where(off < 0, usual.below, usual.above))
    says = logsumexp(each, axis=0) - np.log(len(each))
    typical = float(f"{usual.metres * np.exp(span / 2):.1g}")
    return Witness(kind, dimension, typical, found, np.exp(each - says), says, False)
