"""A playing field as a rectangle, and the seats around it, which are found by their rake alone."""

from dataclasses import dataclass

import numpy as np

from ..arrays import UP, Bools, Floats, compass, length, unit
from .floor.floor import Floor
from .graphs import components, point_tree
from .rays import Rays

LARGEST_FIELD_M = (105.0, 68.0)  # football's; more ground than that is run-off or a running track
RUN_OFF = 0.06  # of the ground's width, on every side
OBLONG = 0.1  # as a rectangle is whose sides differ by a tenth
ROWS_M = 1.2  # a rake is measured this far to each side, which spans a row or more
RAKE = (0.15, 1.1)  # rise over run, from a shallow terrace to beyond the steepest tier
SEATED_EYE_M = 1.2
FARTHEST_SEAT = 0.9  # from the field, in its lengths
FIRST_ROW = 0.45  # a stand begins within this of the field, in its lengths; roofs of houses do not
TIERS_APART_M = 9.0
PROBES = 110  # along each side of the lattice on which seats are sought


@dataclass(frozen=True, eq=False)
class Field:
    """Where play is. Its own coordinates run from -1 to 1, along it and across it."""

    centre: Floats  # (3,)
    axes: Floats  # (2, 3) unit vectors along it and across it
    half: Floats  # (2,) metres

    @classmethod
    def on(cls, floor: Floor) -> "Field":
        """The rectangle that a floor holds, less some run-off."""
        plan = floor.frame.local(floor.points)[:, :2] @ (1, 1j)
        plan -= plan.mean()
        # An oblong or oval lies along its second moment. A square has none, but has corners.
        oblong = abs((plan**2).mean()) > OBLONG * (abs(plan) ** 2).mean()
        turn = np.angle((plan**2).mean()) / 2 if oblong else np.angle(-(plan**4).mean()) / 4
        axes = compass(4, floor.angle + (turn + np.pi / 4) % (np.pi / 2) - np.pi / 4)[:2]
        low, high = np.quantile(floor.points @ axes.T, (0.0, 1.0), axis=0)
        centre = (low + high) / 2 @ axes + UP * np.median(floor.points[:, 2])
        half, order = (high - low) / 2, np.argsort(low - high)
        half = np.minimum(half[order] - 2 * RUN_OFF * half.min(), np.divide(LARGEST_FIELD_M, 2))
        corners = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
        for shrunk in 0.96 ** np.arange(9):  # until its corners are on an oval too
            field = cls(centre, axes[order], np.maximum(half * shrunk, floor.cell_m))
            if np.median(floor.nearest(field.at(corners))[1]) < floor.cell_m:
                break
        return field

    def at(self, own: Floats) -> Floats:
        """(..., 3) world points from (..., 2) of its own coordinates."""
        return self.centre + (own * self.half) @ self.axes

    def own(self, points: Floats) -> Floats:
        """The reverse of `at`."""
        return (points - self.centre) @ self.axes.T / self.half

    def share_seen(self, eyes: Floats, sight: Rays) -> Floats:
        """How much of the play can be seen from each of (n, 3) eyes."""
        spots = np.stack(np.meshgrid((-0.7, 0.05, 0.7), (-0.6, 0.05, 0.6)), axis=-1).reshape(-1, 2)
        return sight.clear(eyes[:, None], self.at(spots) + UP).mean(axis=1)


def is_raked(points: Floats, outward: Floats, solid: Rays) -> Bools:
    """Whether what lies at each point rises like a stand in this level direction."""
    most = RAKE[1] * ROWS_M + 0.5  # a seat's back stands so far above its row
    before, behind = (
        most - solid.first(points + way * ROWS_M * outward + most * UP, -UP, 2 * most).distance
        for way in (-1, 1)
    )
    rising = (before < 0) & (behind > 0) & np.isfinite(before)
    rake = (np.where(rising, behind, 0) - np.where(rising, before, 0)) / (2 * ROWS_M)
    return (rake > RAKE[0]) & (rake < RAKE[1])


def find_seats(field: Field, solid: Rays, sight: Rays) -> Floats:
    """(n, 3) seated eyes, spread evenly over all raked surfaces that look onto the field."""
    long_m = 2 * field.half[0]
    lattice = np.stack(np.meshgrid(*[np.linspace(-1, 1, PROBES)] * 2), axis=-1).reshape(-1, 2)
    # Shaken, so that the probes do not keep step with the rows.
    lattice += np.random.default_rng(0).uniform(-1, 1, lattice.shape) / PROBES
    own = lattice * (1 + FARTHEST_SEAT * long_m / field.half)
    own = own[np.abs(own).max(axis=1) > 1]
    feet, away = field.at(own), field.at(own) - field.at(own.clip(-1, 1))
    found = [(np.zeros(0, int), np.zeros(0))]
    found += [(ray, hits.distance) for ray, hits in solid.layers(feet + 0.1 * UP, UP, long_m)]
    probe, height = map(np.concatenate, zip(*found, strict=True))
    points, away = feet[probe] + (height[:, None] + 0.1) * UP, away[probe]
    seat = ~solid.blocked(points + 0.02 * UP, (SEATED_EYE_M + 0.2) * UP)
    seat[seat] = is_raked(points[seat], unit(away[seat]), solid)
    eyes = points + SEATED_EYE_M * UP
    seat[seat] = field.share_seen(eyes[seat], sight) > 0.6
    eyes, gap = eyes[seat], length(away[seat])
    if not len(eyes):
        return eyes
    stand = components(
        len(eyes), point_tree(eyes).query_pairs(TIERS_APART_M, output_type="ndarray")
    )
    # A roof has no first row near the ground.
    first_row = (gap < FIRST_ROW * long_m) & (eyes[:, 2] < eyes[:, 2].min() + TIERS_APART_M)
    return eyes[np.isin(stand, stand[first_row])]
