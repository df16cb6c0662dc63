"""Go on, doubt or refuse: the level's scale against the evidence."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from ...arrays import Floats
from ...brief.level import LevelSettings
from ...errors import BadInput, WrongVenue
from ..level import Level
from ..rays import Rays
from .estimate import ScaleEstimate, WrongScale
from .evidence import FACTORS, STEP, Witness, gather_witnesses, total
from .posture import OnItsSide, on_its_side
from .probe import Probe
from .sizes import OVERSIZE

AS_READ = len(FACTORS) // 2
# Factors between the best scale and the one in use: no fault; a fault; and one that is absurd.
SLIGHT, WRONG, ABSURD = 1.5, 2.0, 20.0
# Log odds for the best scale against the one in use. Most files are right, so a refusal needs
# 20 to 1, and 100 to 1 where only the level's bulk speaks. Overruling the designer needs 1,000.
LEANS, REFUSES, BULK_REFUSES, OVERRULES = 1.0, 3.0, 4.6, 6.9
DOUBTS = 0.75  # a little over 2 to 1
HALL_DOUBTS = 2.0  # where a bare level is only larger than most, in a venue that has great halls
CONFLICT = 0.3  # of what things say for the scale in use: where they disagree, some are mistaken
SURE_SHARE = 0.6  # of the likelihood, within a factor of WRONG of the scale in use
LEAST_SAY, MOST_CLUES = 0.7, 4  # log odds that make a clue worth naming
# Metres per unit, and the log odds that each may fall short of the best fit: mm, cm and m are
# commoner than inches, decimetres and feet, or than a level that was converted twice.
UNITS = {0.001: 1.0, 0.01: 1.0, 1.0: 1.0} | dict.fromkeys(
    (0.0254, 0.1, 0.3048, 10, 100, 1000), 0.25
)
NO_PLACE_TO_STAND = ("rows of windows", "cars", "tables", "seats")
FARTHEST_UNIT = 1.7  # a factor from the best fit


@dataclass(frozen=True)
class Verdict:
    """An estimate, and how strongly it tells against the level as it was read."""

    estimate: ScaleEstimate
    advice: str = ""  # if the evidence leans to another scale
    refusal: str = ""


@contextmanager
def checked_scale(
    level: Level, solid: Rays, settings: LevelSettings, ground_kind: str, halls: bool
) -> Iterator[ScaleEstimate]:
    """Refuse a level of the wrong size or way up: at once, or if its survey fails in this block."""
    verdict = judge(level, solid, settings.scale is not None, ground_kind, halls)
    if verdict.refusal:
        raise WrongScale(verdict.refusal, verdict.estimate)
    try:
        yield verdict.estimate
    except BadInput as error:
        if not verdict.advice or isinstance(error, WrongVenue):
            raise
        raise WrongScale(f"{verdict.advice} {error}", verdict.estimate) from error


def judge(
    level: Level, solid: Rays, stated: bool, ground_kind: str, halls: bool = False
) -> Verdict:
    """Weigh the evidence. A `stated` scale is the designer's word, unless it is absurd."""
    used = level.metres_per_unit
    # A ray that meets nothing gives inf or NaN, which fails every test of proportion.
    with np.errstate(all="ignore"):
        probe = Probe(level, solid)
        if not probe.area.any():
            return Verdict(ScaleEstimate(used, used))
        witnesses = gather_witnesses(probe, ground_kind)
        fallen = on_its_side(level, solid, probe, witnesses, ground_kind)
    if fallen and fallen.is_sure:
        return _fallen(fallen, used, stated)
    verdict = _weigh(witnesses, used, stated, halls)
    if fallen and not verdict.refusal:
        return _fallen(fallen, used, stated)
    return replace(verdict, refusal=f"{verdict.refusal} {fallen.advice}") if fallen else verdict


def _fallen(fallen: OnItsSide, used: float, stated: bool) -> Verdict:
    refusal = f"{fallen.advice} If it stands as it should, give --scale {used:g}."
    estimate = ScaleEstimate(used, used, doubt=fallen.advice)
    return Verdict(estimate, fallen.advice, refusal if fallen.is_sure and not stated else "")


def _weigh(witnesses: list[Witness], used: float, stated: bool, halls: bool) -> Verdict:
    at_life_size = total(witnesses, things=True)
    things = _at_any_oversize(at_life_size)
    says = things + total(witnesses, things=False)
    likelihood = np.exp(says - logsumexp(says))
    best = _likeliest(likelihood)
    off, lead = float(np.exp(abs(FACTORS[best]))), float(says.max() - says[AS_READ])
    advised = _rounded(used, best, says) if off > SLIGHT and lead > LEANS else used
    # The things themselves may be larger than life.
    first = max(best - round(np.log(max(OVERSIZE)) / STEP), 0)
    speakers = _speakers(witnesses, first + int(at_life_size[first : best + 1].argmax()))
    clues = tuple(each.clue(example, used) for each, example in speakers)
    estimate = ScaleEstimate(used, advised, clues, spot=_spot(speakers, used))
    # A doubt that is mostly needless is never read, so a plausible size gets none.
    is_hall = halls and FACTORS[best] < 0 and things[best] < LEAST_SAY
    is_plausible = lead < (HALL_DOUBTS if is_hall else DOUBTS)
    is_plausible |= likelihood[np.abs(FACTORS) < np.log(WRONG)].sum() > SURE_SHARE
    if advised != used:
        needed = max(REFUSES + CONFLICT * things[AS_READ], BULK_REFUSES - things[best])
        is_wrong = off > WRONG and lead > needed
        verdict = _against(estimate, is_wrong, off > ABSURD and lead > OVERRULES, stated)
        if is_plausible and not is_wrong:
            return Verdict(estimate, verdict.advice)
        return verdict
    if stated or is_plausible:
        return Verdict(estimate)
    doubt = (
        f"Little in the level tells its size: at {used:g} m per unit {estimate.grounds}. "
        "To settle it, give --scale."
    )
    return Verdict(replace(estimate, doubt=doubt))


def _against(estimate: ScaleEstimate, is_wrong: bool, is_absurd: bool, stated: bool) -> Verdict:
    """The evidence leans to another scale."""
    grounds = f"--scale {estimate.best:g}: at {estimate.used:g} m per unit {estimate.grounds}."
    insist = "" if is_absurd else f" If it is meant so, give --scale {estimate.used:g}."
    advice = f"The level may need {grounds}"
    if is_absurd or (is_wrong and not stated):
        refusal = f"The level's size is implausible, so use {grounds}{insist}"
        return Verdict(estimate, advice, refusal)
    doubt = (advice if is_wrong else "") if stated else advice + insist
    return Verdict(replace(estimate, doubt=doubt), advice)


def _at_any_oversize(at_life_size: Floats) -> Floats:
    """All things in one level are larger than life by the same unknown factor."""
    shifted = [
        np.interp(FACTORS - np.log(factor), FACTORS, at_life_size) + np.log(share)
        for factor, share in OVERSIZE.items()
    ]
    return logsumexp(shifted, axis=0)


def _likeliest(likelihood: Floats) -> int:
    """The middle of the likeliest hill, which is nearer the truth than its peak if it is skewed."""
    reach = round(np.log(WRONG) / STEP)
    hill = np.convolve(likelihood, np.hanning(2 * reach + 1), "same").argmax()
    around = np.arange(max(hill - reach, 0), min(hill + reach + 1, len(FACTORS)))
    return round(np.average(around, weights=likelihood[around]))


def _rounded(used: float, best: int, says: Floats) -> float:
    """A usual unit if one fits about as well, or else two digits."""
    logs = np.log(np.array(list(UNITS)) / used)
    fits = np.interp(logs, FACTORS, says) + list(UNITS.values()) - says[best]
    fits[np.abs(logs - FACTORS[best]) > np.log(FARTHEST_UNIT)] = -1
    if fits.max() > 0:
        return float(list(UNITS)[fits.argmax()])
    return float(f"{used * np.exp(FACTORS[best]):.2g}")


def _speakers(witnesses: list[Witness], at: int) -> list[tuple[Witness, int]]:
    """Those that speak for a factor, things first, each with its middle example."""
    things = [each for each in witnesses if each.is_thing and each.says[at] > LEAST_SAY]
    things.sort(key=lambda each: -each.says[at])
    speakers = []
    for each in [*things, *(each for each in witnesses if not each.is_thing)][:MOST_CLUES]:
        order = np.argsort(each.found.size, kind="stable")
        weight = np.cumsum(each.fits[order, at])
        speakers.append((each, int(order[weight.searchsorted(weight[-1] / 2)])))
    return speakers


def _spot(speakers: list[tuple[Witness, int]], used: float) -> tuple[float, float, float]:
    """Beside the strongest clue that stands on a floor."""
    feet = [each.found.foot[i] for each, i in speakers if each.kind not in NO_PLACE_TO_STAND]
    x, y, z = (feet[0] / used).tolist() if feet else (0.0, 0.0, 0.0)
    return x, y, z
