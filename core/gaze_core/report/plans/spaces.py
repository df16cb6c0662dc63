"""Plans of a level's spaces, coloured by whether they were taken."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...drawing import canvas
from ...drawing.canvas import GREY, Pixels
from ...level.floor.floor import LEAST_STOREY_M
from ...level.floor.listing import Space
from ...level.survey import Survey
from ..wording import SPACE_COLOURS
from .aerial import aerial_view
from .backdrop import backdrop, floor_mask
from .frame import FOOTER, HEADER, MARGIN, Frame, LabelPlacer, floor_axes
from .legend import badge
from .plan import Plan
from .section import Sections

TINT, BADGE_PX = 0.5, 14.0
MOST_PLANS = 12
Numbered = dict[int, Space]


def space_plans(survey: Survey) -> Iterator[Plan]:
    """One map of an open level, or a plan for each height at which spaces lie."""
    numbered = dict(enumerate(survey.spaces, 1))
    axes = floor_axes(survey.floor)
    if survey.outdoors:
        frame = Frame.around(survey.floor.points, axes, 0)
        image = np.full((frame.height, frame.width, 3), 255, np.uint8)
        image[HEADER:-FOOTER] = aerial_view(survey, frame)[0]
        shown = {number: space.cells for number, space in numbered.items() if space.taken}
        yield _sheet(survey, image, frame, "Map", shown, numbered)
        return
    sections, heights = Sections(survey.level), np.array(_heights(survey))
    middles = (heights[1:] + heights[:-1]) / 2
    bands = [np.searchsorted(middles, space.cells[:, 2]) for space in survey.spaces]
    for band, height in enumerate(heights):
        shown = {
            number: space.cells[own == band]
            for (number, space), own in zip(numbered.items(), bands, strict=True)
            if (own == band).any()
        }
        cells = np.concatenate(list(shown.values()))
        frame = Frame.around(cells, axes, 0, tallest=0.5)
        no_routes = np.zeros((frame.height, frame.width), np.uint8)
        image = backdrop(frame, cells, survey.floor.cell_m, *sections.above(cells), no_routes)
        yield _sheet(survey, image, frame, f"At {round(height, 1) + 0.0:g} m", shown, {})


def _heights(survey: Survey) -> list[float]:
    """Those of the visitors' storeys, and of each space that lies on none of them."""
    heights = survey.floor.storey_z.tolist()
    for space in survey.spaces:
        apart = np.abs(np.subtract(heights, space.floor_m)).min() >= LEAST_STOREY_M
        if apart and len(heights) < MOST_PLANS:
            heights.append(space.floor_m)
    return sorted(heights)


def _sheet(
    survey: Survey,
    image: Pixels,
    frame: Frame,
    title: str,
    tinted: dict[int, Floats],
    pointed: Numbered,
) -> Plan:
    """Tint and number the cells of some spaces. Those that are `pointed` only get a number."""
    anchors = {
        number: np.multiply(space.point, survey.level.metres_per_unit)
        for number, space in pointed.items()
    }
    for number, cells in reversed(tinted.items()):  # where they overlap, the taken show
        own = floor_mask(frame, cells, survey.floor.cell_m) > 0
        colour = SPACE_COLOURS[survey.spaces[number - 1].verdict]
        image[own] = image[own] * (1 - TINT + TINT * np.divide(colour, 255))
        anchors[number] = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
    labels, badges = LabelPlacer(frame), {}
    for number, anchor in sorted(anchors.items()):
        x, y = at = frame.pixels(anchor)
        if 0 < x < frame.width and HEADER < y < frame.height - FOOTER:
            badges[number] = labels.find(at, np.array([0.0, 1.0]), 0, np.full(2, BADGE_PX))
            badge(image, badges[number], str(number), BADGE_PX)
    canvas.text(image, title, (MARGIN, HEADER / 2), 28)
    left, line = float(MARGIN), frame.height - FOOTER / 2
    for verdict, colour in SPACE_COLOURS.items():
        canvas.disc(image, (left + 9, line), 9, 255 * (1 - TINT) + TINT * np.array(colour))
        left += 60 + canvas.text(image, verdict, (left + 26, line), 18, GREY)
    return Plan(0, title, canvas.png(image), (frame.width, frame.height), badges, BADGE_PX)
