"""Put a recording on the level's floor, or in the air above it.

One that is in neither has the wrong axes or unit, and is refused.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Bools, Floats, length
from ...axes import AXES
from ...brief.tracks import TrackSettings
from ...errors import BadInput
from ...level.floor.floor import Floor
from ...level.survey import Survey
from ...tables.table import METRES
from .track_reading import Recording

BESIDE_M = 0.45  # the walkable floor stops a body's radius short of the walls, and people lean
HEIGHTS_M = (-0.4, 4.0)  # above the floor: from sunken feet to eyes on the top deck of a bus
LEAST_SHARE = 0.5
GOOD_SHARE = 0.9
SAMPLES = 500  # enough to judge a share
FLYING_SHARE = 0.2  # with less of it in the air, a track is a walker's with some glitches
HIGHEST_M, AROUND = 500.0, 0.5  # of a flight: above the floor; and beyond the level, in its widths
WALKER_M, STEADY_M = 2.2, 0.3  # a walker's eyes are lower than this, and vary by less


@dataclass(frozen=True)
class Frame:
    """One way to read a recording's numbers."""

    axes: str
    unit: str
    metres: float  # in that unit

    def vectors(self, recorded: Floats) -> Floats:
        """Recorded (n, 3) vectors, or (n, 2) on a plan, in Blender's axes and metres."""
        axes = AXES[self.axes]
        rows = (
            axes.to_blender
            if recorded.shape[1] == 3
            else np.delete(axes.to_blender, axes.up, axis=0)
        )
        return recorded @ rows * self.metres


def fitting_frame(survey: Survey, recording: Recording, settings: TrackSettings) -> Frame:
    """The frame that the settings give, if the recording fits the floor or flies above it."""
    axes = settings.axes
    metres = {**METRES, "level": survey.level.metres_per_unit}
    sample = recording.position[:: len(recording.position) // SAMPLES + 1]

    def share(frame: Frame) -> float:
        return float(footing(survey.floor, positions(survey.floor, frame, sample))[1].mean())

    given = Frame(axes, recording.unit, metres[recording.unit])
    if (own := share(given)) >= 0.97:
        return given
    others = [
        Frame(name, unit, metres[unit]) for unit in (given.unit, *metres) for name in (axes, *AXES)
    ]
    # Too small a unit shrinks any track to a spot, which proves nothing by being on the floor.
    others = [
        other
        for other in dict.fromkeys(others)
        if np.ptp(other.vectors(sample)[:, :2], axis=0).max() > 2.0
    ]
    if flying := sample.shape[1] == 3 and is_flight(survey, given.vectors(sample)):
        # Only a steady walk in like units is the likelier reading of a flight.
        others = [
            other
            for other in others
            if settings.positions != "eyes"
            and other.metres > given.metres / 4
            and _is_walk(survey.floor, other.vectors(sample))
        ]
    shares = {
        other: share(other) for other in others if own < LEAST_SHARE or other.unit == given.unit
    }
    best = max(shares, key=lambda other: round(shares[other], 2), default=given)
    found = (
        f"Only {own:.0%} of {recording.name} lands on the floor with {axes} axes in {given.unit}"
    )
    if shares.get(best, 0) >= max(own + 0.05, 1 - (1 - own) / 3):
        remedy = "choose those" + ", or set positions to eyes for a camera in the air" * flying
        raise BadInput(
            f"{found}, and {shares[best]:.0%} with {best.axes} axes in {best.unit}: {remedy}."
        )
    if own < LEAST_SHARE and not flying:
        raise BadInput(
            f"{found}: check the axes, the unit, and that it was recorded in this level."
        )
    return given


def is_flight(survey: Survey, points: Floats) -> bool:
    """Whether a good part of these points is high in the level's air, and next to all are in it."""
    points = points[:: len(points) // SAMPLES + 1]
    floor, vertices = survey.floor, survey.level.vertices
    if footing(floor, points)[1].mean() > 1 - FLYING_SHARE:
        return False
    under = floor.points[floor.nearest(points)[0]]
    height = points[:, 2] - under[:, 2]
    low, high = np.nanmin(vertices[:, :2], axis=0), np.nanmax(vertices[:, :2], axis=0)
    within = (np.abs(points[:, :2] - (low + high) / 2) <= (0.5 + AROUND) * (high - low).max()).all(
        axis=1
    )
    within &= (height > HEIGHTS_M[0]) & (height < HIGHEST_M)
    if not survey.outdoors:  # not over the roof, nor on a storey that was left out
        within &= survey.sight.clear(points, under + UP)
    return bool(within.mean() >= GOOD_SHARE and (height > HEIGHTS_M[1]).mean() >= FLYING_SHARE)


def _is_walk(floor: Floor, points: Floats) -> bool:
    floor_z, on_floor = footing(floor, points)
    low, high = np.quantile(points[:, 2] - floor_z, (0.25, 0.75))
    return bool(on_floor.mean() >= GOOD_SHARE and high < WALKER_M and high - low < STEADY_M)


def positions(floor: Floor, frame: Frame, recorded: Floats) -> Floats:
    """Recorded positions in the level. Those on a plan go on the storey that holds most of them."""
    points = frame.vectors(recorded)
    if recorded.shape[1] == 3:
        return points
    sample = points[:: len(points) // SAMPLES + 1]
    points[:, 2] = max(floor.storey_z, key=lambda z: footing(floor, sample + z * UP)[1].sum())
    return points


def footing(floor: Floor, points: Floats) -> tuple[Floats, Bools]:
    """The height of the floor under each point of a body, and whether the point is over walkable floor at all."""
    floor_z, on_floor = np.zeros(len(points)), np.zeros(len(points), bool)
    low, high = HEIGHTS_M
    # Sought from lower down, since eyes can be nearer to the storey above than to their own:
    # from half a body lower, and then from the height of a lorry driver's eyes.
    for drop in (0.8, 2.8):
        sought = ~on_floor
        under = floor.points[floor.nearest(points[sought] - drop * UP)[0]]
        offset = points[sought] - under
        floor_z[sought] = under[:, 2]
        near = length(offset[:, :2]) <= BESIDE_M
        on_floor[sought] = near & (offset[:, 2] >= low) & (offset[:, 2] <= high)
    return floor_z, on_floor
