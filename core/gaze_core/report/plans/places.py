"""The level's named places, on a plan."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...drawing import canvas
from ...drawing.canvas import PAPER, Pixels
from ...level.level import Place
from ...level.survey import Survey
from .frame import FOOTER, HEADER, Frame, LabelPlacer
from .legend import PLACE, place_mark

MOST_PLACES, MOST_LETTERS = 60, 24


def places_on(survey: Survey, storey: int) -> list[Place]:
    """Those to show on a storey's plan, or all of an open level."""
    return [
        place
        for place in survey.level.places
        if survey.outdoors or storey in _storeys(place.low, place.high, survey.floor.storey_z)
    ]


def draw_places(image: Pixels, frame: Frame, labels: LabelPlacer, places: Sequence[Place]) -> None:
    """A diamond and a name for each that lies on the sheet."""
    for place in places[:MOST_PLACES]:
        at = frame.pixels(np.add(place.low, place.high) / 2)
        if not (0 < at[0] < frame.width and HEADER < at[1] < frame.height - FOOTER):
            continue
        place_mark(image, at)
        name = lettered(place.name, place.role.capitalize())
        half = np.array(canvas.lettering(name, 16).shape[::-1]) / 2
        spot = labels.find(at, np.array([0.0, 1.0]), 20, half)
        canvas.polygons(image, spot + (half + 1) * [[[-1, -1], [1, -1], [1, 1], [-1, 1]]], [PAPER])
        canvas.text(image, name, spot, 16, PLACE, 0.5)


def lettered(name: str, otherwise: str) -> str:
    """A name as a plan can show it: the font has Latin letters only."""
    return name[:MOST_LETTERS] if name.isascii() and name.isprintable() else otherwise


def _storeys(low: Sequence[float], high: Sequence[float], heights: Floats) -> Ints:
    """The storeys whose floor a box reaches, or else the one that it stands on."""
    reached = np.flatnonzero((heights >= low[2] - 1) & (heights <= high[2] + 0.5))
    return reached if len(reached) else np.array([max(np.searchsorted(heights, low[2]) - 1, 0)])
