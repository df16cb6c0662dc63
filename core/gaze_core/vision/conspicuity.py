"""What draws an eye, in degrees: the one law that simulated visitors and their forecasts share.

A thing's pull is its apparent size, times its contrast, times how readily its direction is looked
in, times how much of it the fovea's fall-off leaves. It gets the next fixation with the chance
pull / (the task's pull + the clutter's + that of all things in view).
"""

import cv2
import numpy as np

from ..arrays import Floats
from ..brief.vision import SearchSettings
from .pyramid import band_weight

# Out-of-home audits (Geopath) count a sign as noticeable from this apparent size. Here it is the
# size at which the fovea's fall-off, averaged over where the eye happens to be, leaves half.
NOTICEABLE_DEG = 1.5
GAZE_SCATTER_DEG = 16.0  # of fixations about the heading: that of elevation in EDVAM (Zhou et al.)
# The apparent size that lies in the pyramid's finest band, which follows from those two.
FINEST_DEG = NOTICEABLE_DEG * SearchSettings.fovea / GAZE_SCATTER_DEG
# The wish to look up or down falls by e over this. It suits both BIRD's high works and the drivers.
ELEVATION_DEG = 25.0
RESTING_DEG = (
    -5.0
)  # eyes rest a little below the horizon, so high works lose more than low ones (BIRD)
LEVEL_DEG = 6.0  # less than this counts for little, since people differ in height
LIGHT_GAIN = 0.25  # of contrast, from no direct light to full; a guess
GUIDANCE = 16.3  # fitted with the search prior's constants: see vision/prior.py
# CIELAB differences in lightness and the two opponents at which likeness falls to 0.6; a guess.
COLOUR_TOLERANCE = np.array([40.0, 15.0, 15.0], np.float32)


def apparent_size(side: Floats, facing_cos: Floats, distance: Floats) -> Floats:
    """Degrees across a square with the solid angle of a face, whose area is `side` squared."""
    return np.degrees(2 * np.arctan(side * np.sqrt(facing_cos) / (2 * distance)))


def kept_at(size_deg: Floats, eccentricity_deg: Floats) -> Floats:
    """How much of a thing a foveated view keeps: the weight of the band that its size lies in."""
    level = np.log2(np.maximum(size_deg, 1e-6) / FINEST_DEG)
    return band_weight(eccentricity_deg, SearchSettings.fovea, level)


def kept_on_average(size_deg: Floats) -> Floats:
    """The mean of `kept_at`, for an eye that is scattered about the thing."""
    return size_deg**2 / (size_deg**2 + NOTICEABLE_DEG**2)


def heed(azimuth_deg: Floats, field_of_view_deg: float, looks_around: float) -> Floats:
    """How readily a direction is looked in: 1 ahead, and a seventh at the edge of the view."""
    return looks_around + (1 - looks_around) * np.exp(-4 * np.abs(azimuth_deg) / field_of_view_deg)


def off_resting_gaze(elevation_deg: Floats) -> Floats:
    """Degrees above or below where the eyes rest."""
    return np.hypot(elevation_deg - RESTING_DEG, LEVEL_DEG) - LEVEL_DEG


def heed_of_elevation(elevation_deg: Floats) -> Floats:
    """The same for up and down."""
    return np.exp(-off_resting_gaze(elevation_deg) / ELEVATION_DEG)


def contrast(light: Floats) -> Floats:
    """Of a picture against its surroundings, from the direct light on it, which runs from 0 to 1."""
    return 1 + LIGHT_GAIN * light


def guidance(likeness: Floats | float) -> Floats:
    """How many times more a thing draws a searcher's eye, by its likeness (0 to 1) to the sought."""
    return np.power(GUIDANCE, likeness)


def lab_likeness(difference: Floats) -> Floats:
    """How alike two colours are, from 0 to 1, by their (..., 3) differences in CIELAB."""
    return np.exp(-0.5 * np.square(difference / COLOUR_TOLERANCE).sum(axis=-1))


def lab(colours: Floats) -> Floats:
    """CIELAB, of (..., 3) sRGB colours from 0 to 1."""
    rgb = np.asarray(colours, np.float32)
    return (
        cv2.cvtColor(rgb.reshape(1, -1, 3), cv2.COLOR_RGB2Lab).reshape(rgb.shape)
        if rgb.size
        else rgb
    )
