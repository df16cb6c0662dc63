"""What a direction sign says, how it is laid out, and what signs do for first-time visitors."""

from collections.abc import Sequence
from dataclasses import dataclass

from .arrays import Point

SIGNS = "Signs"  # the group of the signs that we place
DIRECT = "direct"  # that group's metric
ARROWS = ("ahead", "left", "back", "right")  # for someone who faces the sign; each a turn left
MOST_LINES = 5  # about the most that sign design guides allow in a list that is read on the move
LETTER_SHARE = 0.5  # of a line's height, that capitals take
LETTER_ASPECT = 0.8  # the width of an average letter over the height of a capital
END_LINES = 1.6  # of width, in line heights: the arrow and both margins
SHORTEST_NAME = 6  # letters; a sign for a shorter name is no narrower
# A capital can be read from this many times its height: 1/8 inch for each foot (ADA 703.5.5).
LEGIBLE_FROM = 96.0


@dataclass(frozen=True)
class SignLine:
    """One destination on a sign, with its arrow."""

    to: str
    points: str  # one of ARROWS
    climbs: str = ""  # "up" or "down", if that way takes stairs next


def sign_size(names: Sequence[str], letter_m: float) -> tuple[float, float]:
    """The width and height of a sign with a line for each of these names."""
    line_m = letter_m / LETTER_SHARE
    return round(letter_m * _width_in_letters(names), 3), round(line_m * len(names), 3)


def letter_height(width: float, height: float, names: Sequence[str]) -> float:
    """Of the capitals on a sign of this size, in metres."""
    return min(height / len(names) * LETTER_SHARE, width / _width_in_letters(names))


def _width_in_letters(names: Sequence[str]) -> float:
    return max(SHORTEST_NAME, *map(len, names)) * LETTER_ASPECT + END_LINES / LETTER_SHARE


@dataclass(frozen=True)
class Way:
    """A line on the floor, and the share of all first-time visitors who walk it."""

    path: tuple[Point, ...]
    share: float
    share_unsigned: float


@dataclass(frozen=True)
class DecisionPoint:
    """A place where visitors can go wrong. `right` is a share of those who pass it."""

    number: int  # from 1, in the order in which they are met
    point: Point  # on the floor
    storey: int
    passing: float  # the share of all first-time visitors
    right: float  # who take a right way at their first try
    right_unsigned: float
    wrong_turns: tuple[Way, ...]  # each is walked to its end and back
    signs: tuple[str, ...]  # the ids of those that are read here


@dataclass(frozen=True)
class Arrival:
    """The figures of one destination."""

    to: str
    point: Point
    storey: int
    direct: float
    direct_unsigned: float


@dataclass(frozen=True)
class SignScore:
    """What one sign does, whether we placed it or it is the level's own."""

    id: str
    center: Point
    normal: Point
    storey: int
    lines: tuple[SignLine, ...]
    letter_m: float
    read: float  # the share who read it, of those who come by and need it
    worth: float  # by how much `direct` falls without it; below 0 if it misleads


@dataclass(frozen=True)
class Distraction:
    """An ad or a painting that draws eyes from the signs."""

    id: str
    cost: float  # by how much `direct` rises without it


@dataclass(frozen=True)
class Wayfinding:
    """`direct` is the share of first-time visitors who arrive without a wrong turn."""

    direct: float
    direct_unsigned: float
    direct_range: tuple[float, float] = (0.0, 1.0)  # if signs are noticed half or twice as readily
    direct_without_ads: float = 0.0
    detour_m: float = 0.0  # walked in wrong turns by the mean visitor
    detour_unsigned_m: float = 0.0
    destinations: tuple[Arrival, ...] = ()
    decisions: tuple[DecisionPoint, ...] = ()
    signs: tuple[SignScore, ...] = ()
    distractions: tuple[Distraction, ...] = ()  # the costliest first
    routes: tuple[Way, ...] = ()  # the right ways
    basis: str = ""  # what the figures rest on: show it wherever they appear
