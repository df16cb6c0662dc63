"""The layers of an outdoor map: the ways and routes on a view from above, and the panels' marks."""

import cv2
import numpy as np

from ...arrays import Floats, best_of_each, length, ragged, range_of_each, rightward, unit
from ...drawing import canvas
from ...drawing.canvas import INK, PAPER, Colour, Pixels
from ...drawing.colours import heat
from ...level.survey import Survey
from ...outcome import Panel
from ...progress import slices
from ...visitors.trajectories import Trajectories
from .aerial import aerial_view
from .backdrop import floor_mask
from .frame import FOOTER, HEADER, Frame, LabelPlacer, sheet_axes

FOOTWAY, ROAD, TRAIL, KERB = (250, 246, 234), (112, 118, 130), (222, 62, 40), (70, 76, 88)
SURROUNDINGS, LEAST_SURROUNDINGS_M = 0.03, 6.0  # shown round the routes: a share of their extent
COVERED_M = 2.5  # a way with something this far above it is in a tunnel, or under a bridge or roof
DASH_PX = 6
MOST_STEPS, FIRST_S = 500_000, 120.0  # whole matches would paint the pitch, so only the start shows
FAINTEST_TRAIL, BUSY_QUANTILE = 0.3, 0.97  # one visitor's route still shows beside a crowd's
STEPS_AT_ONCE = 200_000
SEATED_M = 1.0  # a visitor who stays within this is drawn as a dot
SITE_PX = 7  # between the dots of free sites
LEAST_PANEL_PX, PANEL_PEN_PX, ARROW_PX = 16, 5, 9


def map_frame(points: Floats, angle: float, labels: int, abreast: int = 1) -> Frame:
    """The sheet for (n, 3) points where visitors go and panels stand, not for all the ground."""
    axes = sheet_axes(points, angle)
    flat = points[:, :2] @ axes.T
    ends = np.array([flat.min(axis=0), flat.max(axis=0)])
    ends += [[-1], [1]] * np.maximum(SURROUNDINGS * np.ptp(ends, axis=0), LEAST_SURROUNDINGS_M)
    return Frame.around(ends @ axes, axes, labels, 1.0, abreast)


def map_backdrop(survey: Survey, frame: Frame, visits: Trajectories | None = None) -> Pixels:
    """A sheet with the level, its ways and any visitors' routes."""
    image = np.full((frame.height, frame.width, 3), 255, np.uint8)
    heights = np.zeros(image.shape[:2], np.float32)
    image[HEADER:-FOOTER], heights[HEADER:-FOOTER] = aerial_view(survey, frame)
    _draw_ways(image, frame, survey, heights)
    if visits is not None:
        _tint(image, _traffic(frame, visits), TRAIL, 1.0)
        for seat in frame.pixels(_seats(visits)):
            canvas.disc(image, seat, 4, PAPER)
            canvas.disc(image, seat, 2.5, TRAIL)
    image[:HEADER], image[-FOOTER:] = 255, 255
    return image


def _draw_ways(image: Pixels, frame: Frame, survey: Survey, heights: Floats) -> None:
    """Open ways are tinted and edged. Covered ones show through their cover, with dashed edges."""
    floor = survey.floor
    x, y = np.rint(frame.pixels(floor.points)).astype(int).T
    above = heights[y.clip(0, frame.height - 1), x.clip(0, frame.width - 1)] - floor.points[:, 2]
    side = round(2 * floor.cell_m * frame.scale) + 2 | 1
    ways, road, covered = (
        cv2.blur(floor_mask(frame, floor.points[which], floor.cell_m), (side, side))
        for which in (slice(None), floor.driven, above > COVERED_M)
    )
    ways, road, covered = (cv2.compare(mask, 150, cv2.CMP_GT) for mask in (ways, road, covered))
    for mask, colour in ((ways & ~road, FOOTWAY), (road, ROAD)):
        _tint(image, mask, colour, 0.35)
        _tint(image, mask & covered, colour, 0.4)
    edge = ways & ~cv2.erode(ways, np.ones((3, 3), np.uint8))
    rows, columns = np.nonzero(edge & cv2.dilate(covered, np.ones((5, 5), np.uint8)))
    edge[rows, columns] = (rows // DASH_PX + columns // DASH_PX) % 2 * 255
    _tint(image, cv2.GaussianBlur(edge, (3, 3), 0.6), KERB, 0.7)


def _tint(image: Pixels, mask: Pixels, colour: Colour, strength: float) -> None:
    where = np.nonzero(mask)
    under = image[where].astype(np.float32)
    image[where] = (
        under + (np.array(colour, np.float32) - under) * (mask[where] * (strength / 255))[:, None]
    )


def _traffic(frame: Frame, visits: Trajectories) -> Pixels:
    """A mask of all routes, stronger where more steps fall within a pixel."""
    if len(visits.eye) > MOST_STEPS:
        visits = visits.take(visits.clock.start < FIRST_S)
    at = frame.pixels(visits.eye)
    stride = np.diff(at, axis=0, append=at[-1:])
    stride[visits.line_ends] = 0
    counts = np.zeros(frame.height * frame.width, np.float32)
    pieces = np.ceil(length(stride)).astype(int).clip(1)  # of a pixel each
    for some in slices(len(at), STEPS_AT_ONCE):
        step, rank = ragged(pieces[some])
        step += some.start
        x, y = np.rint(at[step] + (rank / pieces[step])[:, None] * stride[step]).astype(int).T
        counts += np.bincount(y * frame.width + x, minlength=len(counts))
    used = counts > 0
    busy = np.sqrt(counts[used] / np.quantile(counts[used], BUSY_QUANTILE)).clip(0, 1)
    counts[used] = FAINTEST_TRAIL + (1 - FAINTEST_TRAIL) * busy
    counts = counts.reshape(frame.height, frame.width)
    return cv2.convertScaleAbs(cv2.GaussianBlur(counts, (3, 3), 0.55), alpha=300)


def _seats(visits: Trajectories) -> Floats:
    """(k, 2) where the visitors are who do not move."""
    low, high = np.stack([range_of_each(visits.visitor, visits.eye[:, at]) for at in (0, 1)], -1)
    return low[(high - low < SEATED_M).all(axis=1)]


def draw_sites(image: Pixels, frame: Frame, centres: Floats, shares: Floats) -> None:
    """A dot for the best free site of each few pixels, coloured by its share of the scale."""
    pixels = frame.pixels(centres)
    shown = (pixels > (0, HEADER + 3)) & (pixels < (frame.width, frame.height - FOOTER - 3))
    pixels, shares = pixels[shown.all(axis=1)], shares[shown.all(axis=1)]
    best = best_of_each((pixels // SITE_PX).astype(int) @ (1, frame.width), -shares)
    best = best[np.argsort(shares[best], kind="stable")]
    for at, colour in zip(pixels[best], heat(shares[best]) * 255, strict=True):
        canvas.disc(image, at, 1.4, colour)


def draw_marks(
    image: Pixels, frame: Frame, labels: LabelPlacer, panels: list[Panel], top_s: float
) -> None:
    """Each panel as a bar in the colour of its gaze, with an arrowhead on each side that shows."""
    for panel in panels:
        normal = np.array(panel.normal)
        at, out = frame.pixels(np.array(panel.center)), unit(frame.turned(normal))
        axes = np.array([frame.turned(rightward(normal)), out])
        half = _half_length(frame, panel)
        colour = heat(np.array(panel.gaze_s / top_s)) * 255
        draw_mark(image, at, axes, half, colour, panel.two_sided)
        labels.take(at, np.abs(axes).T @ (half, ARROW_PX))


def draw_mark(
    image: Pixels, at: Floats, axes: Floats, half: float, colour: Colour | Floats, both: bool
) -> None:
    """One mark, `half` its length in pixels. The rows of `axes` run along it and out of its face."""
    corners, tip = (
        np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]),
        np.array([[-1, 0], [1, 0], [0, 1]]),
    )
    for rim, ink in ((2.7, PAPER), (1.2, INK)):
        bar = corners * (half + rim, PANEL_PEN_PX / 2 + rim)
        canvas.polygons(image, at + bar[None] @ axes, [ink])
        for side in (1, -1)[: 1 + both]:
            arrow = tip * (4.5 + 1.4 * rim, side * (ARROW_PX + 2 * rim))
            canvas.polygons(image, at + arrow[None] @ axes, [ink])
    bar = corners * (half - 0.5, PANEL_PEN_PX / 2 - 0.5)
    canvas.polygons(image, at + bar[None] @ axes, np.array([colour]))


def label_anchor(frame: Frame, panel: Panel) -> tuple[Floats, Floats]:
    """Where on a panel's mark the line to its number begins, and its direction: off the route."""
    normal = np.array(panel.normal)
    at, along = frame.pixels(np.array(panel.center)), frame.turned(rightward(normal))
    if panel.mount in ("wall", "barrier") or panel.shot is None:
        back = -unit(frame.turned(normal))
        return at + back * PANEL_PEN_PX, back
    aside = rightward(np.array(panel.shot.heading))
    aside *= np.copysign(1, aside @ np.subtract(panel.center, panel.eye))
    along *= np.copysign(1, along @ frame.turned(aside))
    return at + along * (_half_length(frame, panel) + 2), along


def _half_length(frame: Frame, panel: Panel) -> float:
    return max(panel.width * frame.scale, LEAST_PANEL_PX) / 2
