"""What is known of a generated level, in metres and in the axes that it was built in."""

from dataclasses import dataclass

import numpy as np

from gaze_core.arrays import Bools, Floats

SAME_FACING = 0.9  # a cosine: 25 degrees


@dataclass(frozen=True, eq=False)
class Region:
    """A box with a meaning. With `facing`, it holds only for panels that face that way."""

    kind: str
    low: Floats
    high: Floats
    facing: Floats | None = None

    def holds(self, points: Floats, normal: Floats) -> Bools:
        """(n,) which of a panel's (n, 3) points are in it."""
        faces = self.facing is None or self.facing @ normal > SAME_FACING
        return ((points >= self.low) & (points <= self.high)).all(axis=1) & faces


@dataclass(frozen=True, eq=False)
class Truth:
    """Bare wall is what lies in `walls` and in none of `features`."""

    metres_per_unit: float
    turn: Floats  # (3, 3) from the axes that it was built in to the file's
    shift: Floats  # (3,) in metres, after the turn
    on_its_side: bool
    walls: tuple[Region, ...]
    features: tuple[Region, ...]  # what takes no panel
    meant: tuple[Region, ...]  # each of these spaces should get a panel
    allowed: tuple[Region, ...]  # these may get some, but not most
    closed: tuple[Region, ...]  # these may get none, even where they lie within another

    def to_file(self, points: Floats) -> Floats:
        """Points in the file's axes and units."""
        return (points @ self.turn.T + self.shift) / self.metres_per_unit

    def from_file(self, points: Floats) -> Floats:
        """The inverse of `to_file`."""
        return (np.asarray(points) * self.metres_per_unit - self.shift) @ self.turn
