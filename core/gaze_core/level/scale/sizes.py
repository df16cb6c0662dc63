"""The sizes that things have, in metres. A new kind of thing is one finder and one row.

Spreads are standard deviations of the natural logarithm. They and the odds are our judgement, tried
on levels by other people at many scales.
"""

from collections.abc import Callable
from dataclasses import dataclass

from .furniture import cars, seats, tables
from .ledges import handrails, kerbs, parapets, steps
from .openings import doors, doorways, window_rows
from .probe import Found, Probe
from .roads import roads


@dataclass(frozen=True)
class Size:
    """A usual size, and how common it is beside the first of its kind."""

    metres: float
    spread: float
    weight: float = 1.0


@dataclass(frozen=True)
class Thing:
    """A kind of thing that a level may hold, and that other shapes may be mistaken for."""

    kind: str
    dimension: str
    odds: float  # that many like ones are the real thing, and no accident
    sizes: tuple[Size, ...]


@dataclass(frozen=True)
class Range:
    """A size that every level has, with its spread to either side."""

    metres: float
    below: float
    above: float
    up_to: float = 0.0  # if sizes from `metres` up to this are all as usual


Finders = dict[Thing, Callable[[Probe], Found]]

ANYWHERE: Finders = {
    # Standard leaves are 1.98 to 2.13 m high; grand ones have a fanlight.
    Thing("doors", "high", 80, (Size(2.1, 0.14), Size(2.8, 0.25, 0.15))): doors,
    Thing("doorways", "high", 15, (Size(2.4, 0.25), Size(4.5, 0.35, 0.25))): doorways,
    Thing("parapets", "high", 12, (Size(1.0, 0.25),)): parapets,
    # The knee and the seated elbow; benches and coffee tables are at the knee.
    Thing("seats", "high", 8, (Size(0.46, 0.16),)): seats,
    Thing("tables", "high", 15, (Size(0.75, 0.14), Size(0.44, 0.2, 0.5))): tables,
    # A storey of flats is about 3 m, and one of offices 4 m.
    Thing("rows of windows", "apart", 40, (Size(3.2, 0.2),)): window_rows,
}
AWAY_FROM_A_PITCH: Finders = {
    # Building codes allow risers of 0.10 to 0.22 m. Many games have steps of twice that.
    Thing("steps", "high", 120, (Size(0.17, 0.18), Size(0.36, 0.28, 0.2))): steps,
    # Codes ask for 0.86 to 1.0 m along a stair, and 1.07 to 1.1 m at an edge.
    Thing("handrails", "high", 40, (Size(1.0, 0.16),)): handrails,
}
AROUND_A_PITCH: Finders = {
    # A stand's tiers are two or three risers, and a football goal is 2.44 m high.
    Thing("tiers", "high", 60, (Size(0.42, 0.25), Size(0.17, 0.18, 0.4))): steps,
    Thing("rails and goals", "high", 10, (Size(1.0, 0.16), Size(2.44, 0.16))): handrails,
}
IN_STREETS: Finders = {
    # From a hatchback of 3.7 m to a saloon of 5 m.
    Thing("cars", "long", 60, (Size(4.4, 0.17),)): cars,
    # A kerb stands 0.10 to 0.20 m over the road.
    Thing("kerbs", "high", 4, (Size(0.14, 0.35),)): kerbs,
}
# Two lanes of 3 to 3.7 m with their margins, or one; a race track has 12 m.
ON_ROADS: Finders = {Thing("roads", "wide", 20, (Size(8.0, 0.4), Size(3.5, 0.3, 0.25))): roads}
# As for windows; stations and halls have taller ones.
STOREYS = Thing("storeys", "high", 6, (Size(3.2, 0.2), Size(5.5, 0.3, 0.5)))

# By what the walls belong to. Nobody walks under 2 m, but a nave or a tower may be very tall.
HEIGHTS = {
    "ceilings": Range(2.6, 0.13, 0.6, up_to=4.0),
    "walls": Range(2.7, 0.4, 0.7, up_to=6.0),
    "buildings": Range(8.0, 0.7, 1.2),
    "structures": Range(4.0, 2.5, 1.3),
}
# By the venue's ground: from a room to a terminal, and from a square to a city.
BREADTHS = {
    "rooms": Range(15, 0.7, 1.3, up_to=40),
    "yards": Range(80, 0.5, 0.8),
    "street": Range(150, 1.0, 1.5),
    "road": Range(500, 1.3, 1.3),
    "pitch": Range(150, 0.55, 0.5, up_to=220),
}
ANY_BREADTH = Range(20, 0.9, 1.4, up_to=200)  # of an open level that was given an indoor venue
# Games are built larger than life, for their wide cameras: each factor, and its share of levels.
OVERSIZE = {1.0: 0.55, 1.22: 0.28, 1.5: 0.17}
