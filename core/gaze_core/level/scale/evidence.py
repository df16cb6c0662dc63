"""Weigh all that was measured, as log likelihoods over the logarithm of the scale."""

from dataclasses import dataclass

import numpy as np
from scipy.special import huber

from ...arrays import Floats, distinct_rows
from . import sizes
from .bulk import measure_bulk
from .probe import Found, Probe
from .sizes import Range, Thing

STEP = 0.04
# Logarithms of the factors by which the level might have to be enlarged. The middle one is 0.
FACTORS = np.arange(-350, 351) * STEP
HALF_SURE_COUNT = 2.0  # of like things, which have half the odds of very many
MOST_THINGS = 200
STRAIGHT_FROM = 1.2  # spreads; beyond it the odds fall off as an exponential's, not a Gaussian's
USUAL_CEILING = 0.35  # this quantile: a level's halls say less than its corridors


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


def gather_witnesses(probe: Probe, ground_kind: str) -> list[Witness]:
    """Measure everything that a level of this kind of ground may hold."""
    bulk = measure_bulk(probe, outdoors=ground_kind not in ("rooms", "yards"))
    in_the_open = bulk.kind in ("buildings", "structures")
    finders = sizes.ANYWHERE | (sizes.IN_STREETS if in_the_open else {})
    finders |= sizes.ON_ROADS if ground_kind in ("street", "road") else {}
    finders |= sizes.AROUND_A_PITCH if ground_kind == "pitch" else sizes.AWAY_FROM_A_PITCH
    things = {thing: find(probe) for thing, find in finders.items()}
    things[sizes.STOREYS] = bulk.storeys
    witnesses = [_of_things(thing, found) for thing, found in things.items() if len(found.size)]
    if len(bulk.heights.size):
        order = np.argsort(bulk.heights.size, kind="stable")
        usual = bulk.heights.take(order[[int(USUAL_CEILING * len(order))]])
        witnesses.append(_of_bulk(bulk.kind, "high", sizes.HEIGHTS[bulk.kind], usual))
    if bulk.breadth > 0:
        is_town = in_the_open and ground_kind == "rooms"
        breadth = (
            sizes.ANY_BREADTH if is_town else sizes.BREADTHS.get(ground_kind, sizes.ANY_BREADTH)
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
    # Accidents are commonest among small details.
    count = (np.abs(logs[:, :1] - logs[:, 0]) < 2 * thing.sizes[0].spread).sum(axis=1)
    sure = (count * found.size / (count + HALF_SURE_COUNT)) @ fits / found.size.sum()
    says = np.log1p(thing.odds * sure)
    return Witness(thing.kind, thing.dimension, thing.sizes[0].metres, found, fits, says, True)


def _of_bulk(kind: str, dimension: str, usual: Range, found: Found) -> Witness:
    off = np.log(found.size[0] / usual.metres) + FACTORS
    says = -huber(STRAIGHT_FROM, off / np.where(off < 0, usual.below, usual.above))
    return Witness(kind, dimension, usual.metres, found, says[None], says, False)
