"""The designer's question: in this view, will a visitor find that object?"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import rel_entr

from ..arrays import Floats, Ints
from ..brief.vision import SearchSettings
from ..progress import Progress, Work
from .appearance import Appearance
from .foveation import sigma_in_pixels
from .models.combined import CombinedModel
from .models.searches import Searches
from .models.semantic import SemanticModel
from .models.spatial import SpatialModel
from .models.spots import Spots
from .models.tuning import Example, tune
from .models.walks import Step, mixed, walk_spots
from .prior import PriorModel
from .pyramid import Pixels
from .regions import NOTHING, Regions
from .scanpaths import Scanpath

GIVE_UP = 100  # fixations, about half a minute
FIXATION_S = 0.267  # the median on pictures, in the IntCDC/BTST recordings
SACCADE_S = 0.04
START_SPREAD = 0.06  # of the picture's width, about its middle
DISTRACTORS = 5
_REACH = 4.0  # the sigma of eq. 8 and 9, in sigmas of the fovea
_PRIOR_PEOPLE, _PRIOR_WALKS, _PRIOR_WALK_LENGTH = 3.0, 400, 20


@dataclass(frozen=True, eq=False)
class View:
    """One picture to search, with its objects."""

    name: str
    picture: Pixels  # 8-bit sRGB, of the working size
    field_of_view: float  # horizontal, in degrees
    regions: Regions | None  # None if the target is out of view
    unseen: str = ""  # why, if it is
    distance: float | None = None  # metres to the target


@dataclass(frozen=True)
class Distractor:
    """An object that draws the eye away from the target."""

    name: str
    fixations: float  # its share of the fixations that miss the target
    area: float  # its share of the picture


@dataclass(frozen=True, eq=False)
class Answer:
    """How soon simulated searches of one view find the target, and what distracts them."""

    # (GIVE_UP,) the share of searches, after 1, 2, ... fixations; the first is the start.
    found_within: Floats
    median_fixations: int | None  # None if most searches give up
    median_s: float | None
    mean_saccade_deg: float
    distractors: tuple[Distractor, ...]
    typical: Scanpath  # a search of the median length
    fixations: Floats  # (k, 2) of all searches, without their starts and finds
    sigma: float  # of the fovea, in pixels
    people: int  # who were recorded on this view
    prior_share: float

    @property
    def calibrated(self) -> bool:
        """Whether recordings outweigh the prior."""
        return self.prior_share < 0.5

    @property
    def basis(self) -> str:
        """One sentence on what the figures rest on."""
        if not self.people:
            return (
                "Uncalibrated for this view: from a model fitted to people who searched grey "
                "photographs of rooms. Use it to compare designs."
            )
        people = "1 person" if self.people == 1 else f"{self.people} people"
        return (
            f"From recordings of {people}; "
            f"the model of other pictures still counts for {self.prior_share:.0%}."
        )


def ask(
    view: View, settings: SearchSettings, recorded: Sequence[Scanpath] = (), seed: int = 0
) -> Work[Answer]:
    """Simulate searches of a view that shows its target."""
    assert view.regions is not None
    regions, random = view.regions, np.random.default_rng(seed)
    yield Progress("Searching")
    appearance = Appearance.of(view.picture, regions, view.field_of_view, settings.fovea)
    spots, sigma, prior = appearance.spots, appearance.sigma, PriorModel(appearance)
    recorded = [regions.until_found(path) for path in recorded]
    step: Step = prior.step
    prior_share = 1.0
    if recorded:
        tuning = yield from tune([Example(spots, recorded)])
        combined = CombinedModel.fit(spots, recorded, tuning).matched(recorded)
        prior_share = float(combined.prior_share)
        step = mixed(prior.step, combined.step, prior_share)
    yield Progress("Searching", 0.4)
    simulate: Callable[..., Searches] = partial(walk_spots, spots, step)
    if settings.model != "combined":
        walks = _prior_walks(prior, random)
        walks += [path for path in recorded if path.correct]
        spatial = settings.model == "spatial"
        simulate = (
            SpatialModel.fit(regions, walks, _REACH * sigma)
            if spatial
            else SemanticModel.fit(regions, walks)
        ).simulate
    searches = simulate(
        starting_points(regions, recorded, settings.searches, random), GIVE_UP, random
    )
    yield Progress("Searching", 0.9)
    curve, later = searches.found_within(), searches.made & (np.arange(GIVE_UP) > 0)
    median = int(np.argmax(curve >= 0.5)) + 1 if curve[-1] >= 0.5 else None
    return Answer(
        curve,
        median,
        None if median is None else (median - 1) * (_fixation_s(recorded) + SACCADE_S),
        searches.mean_saccade() / sigma_in_pixels(1.0, view.field_of_view, regions.size[0]),
        _distractors(spots, searches.objects[later]),
        searches.scanpath(int(np.abs(searches.lengths - (median or GIVE_UP)).argmin())),
        searches.points[later & (searches.objects != regions.target)],
        sigma,
        len({path.subject for path in recorded}),
        prior_share,
    )


def starting_points(
    regions: Regions, recorded: Sequence[Scanpath], count: int, random: np.random.Generator
) -> Floats:
    """Near the middle of the picture, or where recorded people began."""
    middle = random.normal(np.divide(regions.size, 2), START_SPREAD * regions.size[0], (count, 2))
    drawn = np.floor(random.uniform(-_PRIOR_PEOPLE, len(recorded), count)).astype(int)
    middle[drawn >= 0] = np.reshape([path.points[0] for path in recorded], (-1, 2))[
        drawn[drawn >= 0]
    ]
    return middle.clip(0, np.subtract(regions.size, 1))


def _prior_walks(prior: PriorModel, random: np.random.Generator) -> list[Scanpath]:
    """The prior as a few people's worth of scanpaths: the thesis's models learn only from those."""
    starts = starting_points(prior.spots.regions, [], _PRIOR_WALKS, random)
    searches = prior.simulate(starts, _PRIOR_WALK_LENGTH, random)
    return [
        replace(searches.scanpath(index), correct=True, weight=_PRIOR_PEOPLE / _PRIOR_WALKS)
        for index in range(_PRIOR_WALKS)
    ]


def _fixation_s(recorded: Sequence[Scanpath]) -> float:
    # A trial's last fixation lasts until the person answers.
    timed = np.concatenate(
        [[], *(path.seconds[:-1] for path in recorded if path.seconds is not None)]
    )
    return float(np.median(timed[timed > 0])) if (timed > 0).any() else FIXATION_S


def _distractors(spots: Spots, fixated: Ints) -> tuple[Distractor, ...]:
    """Those that draw many fixations, and many for their size.

    By fixations alone, the walls would always win.
    """
    regions, missed = spots.regions, fixated[fixated != spots.regions.target]
    # Copies of one object, which Blender numbers, count as one.
    names, kind = np.unique(
        [re.sub(r"\.\d{3,}$", "", name) for name in regions.names], return_inverse=True
    )
    others = (spots.region != NOTHING) & (spots.region != regions.target)
    drawn = np.bincount(kind[missed[missed != NOTHING]], minlength=len(names)) / max(len(missed), 1)
    area = (
        np.bincount(kind[spots.region[others]], spots.area[others], len(names)) / spots.area.sum()
    )
    surprise = rel_entr(drawn, np.maximum(area, 1e-6))
    worst = [index for index in np.argsort(-surprise)[:DISTRACTORS] if surprise[index] > 0]
    return tuple(
        Distractor(str(names[index]), float(drawn[index]), float(area[index])) for index in worst
    )
