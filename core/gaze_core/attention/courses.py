"""What each venue's shipped model learns from: kinds of level, of visitor and of hang."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ..brief.level import LevelSettings, WallSettings
from ..brief.tracks import TrackSettings
from ..brief.visitors import Camera, VisitorSettings
from ..level.level import Level
from ..level.survey import survey_level
from ..mounts.mounts import Mounts
from ..mounts.sites import Sites
from ..mounts.wall import WallMount
from ..progress import finish
from ..visitors.crowd import gather
from . import generated_levels as generated
from .forecaster import Forecaster
from .generated_grounds import arena, stadium
from .generated_ways import circuit, town
from .model import Model

HANGS_PER_LEVEL = 4
UNTRAINED = cast(Model, None)  # features and the simulation need no model
UNTESTED = "Not yet tested against real people: use it to compare places, not to promise seconds."
DRAWN_SITES, GAPS_M = 400, (0.3, 3.0, 10.0)
SIZE_FACTORS = (0.5, 2.2)  # of the usual sizes, on a venue's own mounts


@dataclass(frozen=True)
class Course:
    """What one venue's model learns from, and what is known of it."""

    levels: tuple[Callable[[generated.Random], Level], ...]  # one is drawn for each level
    speeds: tuple[float, float]  # m/s, for the half of the levels that do not use the usual
    simulated: int
    side_m: float  # of a usual panel
    range_m: float  # of crowding between small panels
    # How far real means stray from forecasts (docs/accuracy.md); by default wider than any measured.
    spread: float = 3.0
    tested_on: str = UNTESTED
    time_share: float = 1.0  # as in `Crowding`
    count: int = 60  # of levels
    people: int = 480  # who look at each hang, some of them along the same routes
    visit_min: tuple[float, float] | None = None  # for the half that do not last as long as usual


COURSES = {
    "museum": Course(
        levels=(generated.gallery,),
        speeds=(0.4, 1.0),
        simulated=80,
        side_m=0.9,
        range_m=7.0,
        spread=2.8,
        tested_on="Checked against 51 real visitors on two floors of one museum (BIRD), "
        "which also guided its constants.",
    ),
    "transit": Course(
        levels=(generated.station, generated.station, generated.street),
        speeds=(0.8, 6.0),
        simulated=40,
        side_m=1.5,
        range_m=7.0,
    ),
    "road": Course(
        levels=(generated.road, generated.road, circuit, circuit, town),
        speeds=(4.0, 45.0),
        simulated=20,
        side_m=5.0,
        range_m=30.0,
        tested_on="Checked against 40 drivers in one virtual street (nomcomm/vr_billboard_p), "
        "whose total gaze also set two constants.",
        time_share=0.55,  # fits the simulated drivers better than 1 or 0.45 does
    ),
    "street": Course(
        levels=(town,),
        speeds=(0.8, 6.0),
        simulated=20,
        side_m=2.5,
        range_m=15.0,
        count=30,
        people=240,
        visit_min=(1.0, 8.0),
    ),
    "arena": Course(
        levels=(arena,),
        speeds=(2.0, 10.0),
        simulated=20,
        side_m=2.0,
        range_m=10.0,
        count=30,
        people=60,
        visit_min=(1.0, 20.0),
    ),
    "stadium": Course(
        levels=(stadium,),
        speeds=(1.0, 4.0),
        simulated=20,
        side_m=2.5,
        range_m=15.0,
        count=16,
        people=20,
        visit_min=(3.0, 30.0),
    ),
}


def hangs(
    venue: str, levels: int, random: np.random.Generator, each: int = HANGS_PER_LEVEL
) -> Iterator[tuple[Forecaster, Sites]]:
    """Random hangs in generated levels, so many in `each`, with visitors of all kinds."""
    course = COURSES[venue]
    for _ in range(levels):
        make = course.levels[random.integers(len(course.levels))]
        settings = _visitors(venue, make, random)
        survey = finish(
            survey_level(make(random), LevelSettings(), ground_kind=settings.usual.ground)
        )
        crowd = finish(gather(survey, settings, TrackSettings()))
        forecaster = Forecaster.of(survey, crowd, UNTRAINED, Camera(), settings)
        hang = _hanger(make, forecaster, course.side_m, random)
        for _ in range(each):
            if len(sites := hang()):
                yield forecaster, sites


def _visitors(venue: str, make: object, random: np.random.Generator) -> VisitorSettings:
    course = COURSES[venue]

    def at_times(limits: tuple[float, float]) -> float | None:
        return np.exp(random.uniform(*np.log(limits))) if random.random() < 0.5 else None

    settings = VisitorSettings(
        venue,
        attention=str(random.choice(["auto", "free", "busy"])),
        speed=at_times(course.speeds),
        simulated=course.simulated,
        wait=random.uniform(0, 240),
        eye_height=random.uniform(1.2, 2.8) if make is generated.road else None,
    )
    if make is generated.gallery and random.random() < 0.3:
        settings = replace(settings, visit_length=min(random.lognormal(2, 0.8), 40))
    if course.visit_min:
        settings = replace(settings, visit_length=at_times(course.visit_min))
    if len(views := settings.usual.views) > 1:
        settings = replace(settings, view=str(random.choice(["auto", *views])))
    return settings


def _hanger(
    make: object, forecaster: Forecaster, side_m: float, random: np.random.Generator
) -> Callable[[], Sites]:
    """Draws one hang after another in a level."""
    survey, furnishing = forecaster.survey, forecaster.visitors.usual.furnishing
    where = survey, forecaster.trajectories, WallSettings(), furnishing
    if make is generated.road:
        return lambda: generated.roadside_hang(survey, random)
    if make in (generated.gallery, generated.station):
        walls = WallMount(*where)
        return lambda: generated.wall_hang(walls, side_m, 3.0, random)
    if make is generated.street:
        walls = WallMount(*where)

        def in_a_street() -> Sites:
            ends_only = random.random() < 0.5
            return generated.wall_hang(walls, (2 + ends_only) * side_m, 14.0, random, ends_only)

        return in_a_street
    sizes = {
        name: tuple(
            (round(width * factor, 2), round(height * factor, 2))
            for width, height in usual[-2:]
            for factor in (1.0, np.exp(random.uniform(*np.log(SIZE_FACTORS))))
        )
        for name, usual in furnishing.sizes_on(()).items()
    }
    sites = finish(finish(Mounts.of(*where, sizes)).sites(sizes))
    sites = replace(sites, two_sided=np.zeros(len(sites), bool))

    def on_the_mounts() -> Sites:
        odds = 1 / np.bincount(sites.kind)[sites.kind]  # about as many on each mount
        drawn = sites.take(np.argsort(random.exponential(size=len(sites)) / odds)[:DRAWN_SITES])
        if random.random() < 0.5:
            return generated.apart(drawn, random.choice(GAPS_M), random.choice([3, 8, 16, 40]))
        # Forecasts matter most for what an optimizer chooses: good sites, well apart.
        worth = finish(forecaster.features(drawn))["interest_s"]
        best = drawn.take(np.argsort(-worth * random.lognormal(0, 0.2, len(worth))))
        return generated.apart(best, random.uniform(2, 10) * side_m, random.choice([4, 8, 16]))

    return on_the_mounts
