"""The spaces of a level as a designer is told of them, and the doubts about their choice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Point
from .picks import as_flag

MOST_LEFT = 12  # of the spaces that were left out, the likeliest are listed
MOST_NAMED = 3  # in one doubt
UNLIKELY = 0.2
APART = "Visitors are also put where no way leads from the main space"


@dataclass(frozen=True, eq=False)
class Space:
    """A connected piece of floor."""

    point: Point  # on it, in the file's units
    area_m2: float
    floor_m: float  # the height of that point
    taken: bool
    reasons: tuple[str, ...]  # the weightiest first
    cells: Floats  # (c, 3) metres
    likelihood: float | None = None  # that it is meant for people; not judged in the open venues
    close_call: bool = False  # it was left out, and could well be part of the level
    cut_off: bool = False  # it was taken unasked, though no way joins it to the main space
    picks: tuple[Point, ...] = ()  # the brief's points to take or leave that lie in it

    @property
    def flag(self) -> str:
        """Its point, as --start, --take and --leave want it."""
        return as_flag(self.point)

    @property
    def label(self) -> str:
        """Its area and its height."""
        return f"{self.area_m2:,.0f} m2 at a height of {round(self.floor_m, 1) + 0.0:g} m"

    @property
    def verdict(self) -> str:
        """What became of it."""
        return "taken" if self.taken else "close call" if self.close_call else "left out"


def in_file_units(point: Floats, metres_per_unit: float) -> Point:
    """A point in metres, to about a centimetre."""
    digits = 2 + math.ceil(math.log10(metres_per_unit))
    x, y, z = (np.round(point / metres_per_unit, digits) + 0.0).tolist()
    return x, y, z


def doubts_about(spaces: Sequence[Space], told: bool) -> Iterator[str]:
    """What was guessed. The first space is the main one; `told` if the designer chose it."""
    main = spaces[0]
    if not told and main.likelihood is not None and main.likelihood < UNLIKELY:
        yield (
            f"No space looks made for people. The best, of {main.label}, was taken: "
            f"{'; '.join(main.reasons)}. Check the plan, and give --start on the right floor."
        )
    if close := [space for space in spaces if space.close_call]:
        yield (
            f"Which spaces visitors use was a close call: left out are {_named(close, '--take')}. "
            "Add one with its flag, use it alone with --start, or confirm with --leave."
        )
    if apart := [space for space in spaces if space.cut_off]:
        yield (
            f"{APART}: {_named(apart, '--leave')}. Drop one with its flag, or confirm with --take."
        )


def _named(spaces: Sequence[Space], flag: str) -> str:
    named = "; ".join(f"{space.label} ({flag} {space.flag})" for space in spaces[:MOST_NAMED])
    return named + f"; and {len(spaces) - MOST_NAMED} more" * (len(spaces) > MOST_NAMED)
