"""Find what is only painted on a wall, in a map of its colours: doors, signs, frames and stripes.

A pattern, such as brick or wallpaper, shows all its colours again within a short way, and light and
dirt change slowly. So a feature's edge is a line whose colour is missing from the wall beside it.
"""

import cv2
import numpy as np

from ...arrays import Bools, Floats, Ints, best_of_each
from ..level import Level
from .regions import Regions, grown

# Colours are compared as log(sRGB + BLACK): shade then shifts them all alike (Weber's law), and the
# noise of dark textures stays small.
BLACK = 0.25
# Into lightness, redness and blueness: a pattern that is bold in the first hides no change of hue.
OPPONENT = np.array([(1 / 3, 1 / 3, 1 / 3), (1, -1, 0), (-0.5, -0.5, 1)], np.float32).T
CONTRAST = 0.16  # 0.12 of sRGB on a mid-grey wall: more than weathering, less than a painted door
LINE_GAIN = 1.5  # light and shade make steps, but no line that differs from both its sides
FAINT_CONTRAST = CONTRAST / 2  # of a thin line, which counts only where it outlines something
PATTERN_SHARE = 0.5  # of a pattern's range of colours
SCATTER_QUANTILE, SCATTER_TIMES = 0.9, 2.5  # of random shades, hardly one in 1,000 lies farther out
SAMPLE_EVERY = 7  # cells, for a wall's statistics
LINE_M = 0.6  # a feature's edge runs straight for this long, and a brick's does not
EDGE_M = 0.1  # a texture's edges are this soft
PATTERN_M = 0.7  # a pattern repeats within this: the largest common tile is 0.6 m
THIN_M = 0.25  # a light strip with its frame
THIN_SLACK = 0.1  # of a pattern's range, as cells fall differently on each of its joints
SHADE_M = 0.45  # baked shade reaches this far from a corner, and frames nothing
OUTLINE_M = (0.7, 3.8)  # either way: more than one line is wide, and a gate with its edges
STRIPE_M = 1.5  # a taller band of colour, from end to end, is a wall in two tones
LARGEST_M = (8.0, 5.5)  # wide and high: a hangar's gate, a shop front
UNLIKELY_WEIGHT = 0.2  # a painted panel may be several times as large as the wall left round it
RECTANGLE_SHARE = 0.75  # of its bounds that a door, window or sign fills, and a blotch does not
PANEL_M = (1.1, 0.8)  # the wall that a small panel takes, with its margins
BUSY_SHARE = 0.02  # with no more than this of their room left for panels, the walls are all busy
CALMEST_SHARE = 0.25  # of busy walls, which then takes panels
BUSY = (
    "The walls' textures are so busy that painted features cannot be told from pattern, so panels "
    "hang on the calmest wall: check them, and cover what must stay in view with keep-outs."
)
_FAR = 1e3  # beyond any colour


def boldness(
    level: Level,
    triangle: Ints,
    points: Floats,
    wall: Ints,
    cell_m: float,
) -> Floats:
    """(c, rows) how far each square cell stands out from its wall: from 0 to inf, a sure feature.

    Each cell has a `triangle`, or -1 if it is no wall, and those that have one have `points`, in
    order. `wall` numbers each column's wall, in rising order.
    """
    known, found = triangle >= 0, np.zeros(triangle.shape, np.float32)
    colour = np.zeros((*triangle.shape, 3), np.float32)
    colour[known] = np.log(level.colour_at(triangle[known], points, cell_m) + BLACK) @ OPPONENT
    varied = _has_contrast(colour, known, wall)
    if varied.any():
        colour, known = colour[varied], known[varied]
        wall = np.unique(wall[varied], return_inverse=True)[1]
        sides = np.array([_contrasts(colour, known, wall, cell_m, axis) for axis in (0, 1)])
        steps, lines = sides.max(axis=(0, 1)), sides.min(axis=1).max(axis=0)
        steps = np.maximum(steps, LINE_GAIN * lines)
        edges = grown(steps * (steps > CONTRAST), 1, 1) * known  # closes an outline's corners
        within = _enclosed(edges > 0, colour, known, wall, cell_m)
        reach = _cells(EDGE_M, cell_m) + 2  # a region's edges belong to it
        within = np.where(edges > 0, grown(within, reach, reach), within)
        outlined = _outlined((edges > 0) | grown(lines > FAINT_CONTRAST, 1, 1), cell_m)
        found[varied] = np.maximum.reduce([edges, within, outlined])
    return found


def thin_lines(level: Level, triangle: Ints, points: Floats, column_m: float) -> Floats:
    """(c,) the boldness of upright lines that squares would blur away, as of a tube in its frame.

    It reads (c, k) narrow cells at a few heights. `triangle` and `points` are as in `boldness`.
    """
    known = triangle >= 0
    lightness = np.zeros(triangle.shape, np.float32)
    lightness[known] = np.log(level.colour_at(triangle[known], points, column_m) + BLACK).mean(1)
    whole, line = known.all(axis=1), np.median(lightness, axis=1, keepdims=True)
    reach = _cells(PATTERN_M + THIN_M, column_m)
    beside = (np.abs(np.arange(-reach, reach + 1)) > _cells(THIN_M, column_m)).astype(np.uint8)
    low = cv2.erode(np.where(whole[:, None], line, _FAR), beside[:, None])[:, 0]
    high = cv2.dilate(np.where(whole[:, None], line, -_FAR), beside[:, None])[:, 0]
    beyond = np.maximum(low - line[:, 0], line[:, 0] - high) - THIN_SLACK * (high - low)
    # Shade lies in corners, so wall must go on to both sides.
    within = ~grown(~whole[:, None], _cells(THIN_M, column_m) + 1, 0)[:, 0]
    bold = np.where(within & (beyond > CONTRAST), beyond, 0).astype(np.float32)
    return grown(bold[:, None], _cells(THIN_M, column_m), 0)[:, 0]


def tolerated(bold: Floats, bare: Bools, cell_m: float) -> float:
    """The boldness that a panel may cover: none, unless that leaves next to no `bare` wall."""
    reach = [int(side / cell_m / 2) for side in PANEL_M]
    if not bold.any():
        return 0.0
    under_a_panel = grown(bold, *reach)[~grown(~bare, *reach)]
    unsure = under_a_panel[np.isfinite(under_a_panel)]
    if not len(unsure) or (unsure == 0).mean() > BUSY_SHARE:
        return 0.0
    return float(np.quantile(unsure, CALMEST_SHARE, method="higher"))


def _cells(metres: float, cell_m: float) -> int:
    return max(round(metres / cell_m), 1)


def _has_contrast(colour: Floats, known: Bools, wall: Ints) -> Bools:
    """(c,) whether two cells of each column's wall differ enough to make an edge."""
    column, cells = np.nonzero(known)[0], colour[known]
    varied = np.zeros(wall[-1] + 1, bool)
    if len(column):
        walls, starts = np.unique(wall[column], return_index=True)
        spread = np.maximum.reduceat(cells, starts) - np.minimum.reduceat(cells, starts)
        varied[walls] = spread.max(axis=1) > CONTRAST
    return varied[wall]


def _contrasts(colour: Floats, known: Bools, wall: Ints, cell_m: float, axis: int) -> Floats:
    """(2, c, rows) how far each short line across `axis` is from the colours on either side."""
    size = [1, 1]
    size[axis] = _cells(LINE_M, cell_m) | 1  # OpenCV gives sizes last axis first
    share = cv2.blur(known.astype(np.float32), size)
    line = cv2.blur(colour, size) / np.maximum(share, 1e-6)[..., None]
    whole = known & (share > 0.5)
    gap = _cells(EDGE_M, cell_m) + 1
    reach = max(_cells(PATTERN_M + EDGE_M, cell_m), gap + 1)
    beside = np.arange(-reach, reach + 1) >= gap
    line = np.where(whole[..., None], line, _FAR)
    contrasts = []
    for side in (beside, beside[::-1]):
        window = np.expand_dims(side, 1 - axis).astype(np.uint8)
        low = cv2.erode(line, window)
        high = cv2.dilate(line, window, borderType=cv2.BORDER_CONSTANT, borderValue=(_FAR,) * 3)
        judged = whole & (high[..., 0] < _FAR)
        span, beyond = high - low, np.maximum(line - high, low - line)
        sample = tuple(index[::SAMPLE_EVERY] for index in np.nonzero(judged))
        # One brick may outdo its neighbours, as far as the pattern is both bold and irregular.
        usual = _quantile(span[sample], wall, sample[0], 0.5)
        scatter = _quantile(beyond[sample].clip(0), wall, sample[0], SCATTER_QUANTILE)
        slack = np.minimum(PATTERN_SHARE * np.maximum(span, usual), SCATTER_TIMES * scatter)
        contrasts.append(_greatest(beyond - slack) * judged)
    return np.array(contrasts)


def _greatest(channels: Floats) -> Floats:
    return np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2])


def _quantile(values: Floats, wall: Ints, column: Ints, share: float) -> Floats:
    """(c, 1, 3) for each column's wall, of (n, 3) values that were found in rising columns."""
    counts = np.bincount(wall[column], minlength=wall[-1] + 1)
    apart = _FAR * wall[column, None]  # so that one sort orders each wall's values
    ordered = np.vstack([np.sort(values + apart, axis=0) - apart, np.zeros(3)])
    rank = np.cumsum(counts) - counts + (share * counts).astype(int)
    return ordered[rank].astype(np.float32)[wall, None]


def _outlined(edges: Bools, cell_m: float) -> Floats:
    """The bounds of each small outline. A faint frame shows only in part, and encloses nothing."""
    lines, bold = Regions.between(~edges), np.zeros(edges.shape, np.float32)
    sides = np.array([lines.right - lines.left, lines.top - lines.bottom])[:, 1:] * cell_m
    for line in 1 + np.flatnonzero(((sides > OUTLINE_M[0]) & (sides < OUTLINE_M[1])).all(axis=0)):
        bold[lines.left[line] : lines.right[line], lines.bottom[line] : lines.top[line]] = CONTRAST
    return bold


def _enclosed(edges: Bools, colour: Floats, known: Bools, wall: Ints, cell_m: float) -> Floats:
    """The boldness of the regions between edges: those that are framed, or of another colour."""
    regions = Regions.between(edges | ~known)
    label, extent = regions.label, (regions.right - regions.left, regions.top - regions.bottom)
    width, height = (cells * cell_m for cells in extent)

    def closed(axis: int, way: int) -> Bools:
        """Whether paint bounds each region on this side, rather than the end of the wall."""
        reach = _cells(SHADE_M, cell_m)
        window = np.expand_dims(way * np.arange(-reach, reach + 1) > 0, 1 - axis).astype(np.uint8)
        inner = cv2.erode(
            known.view(np.uint8), window, borderType=cv2.BORDER_CONSTANT, borderValue=(0,)
        )
        return np.bincount(label[inner == 0], minlength=len(regions)) < extent[1 - axis] / 2

    left, right, below, above = (closed(axis, way) for axis in (0, 1) for way in (-1, 1))
    sized = (width <= LARGEST_M[0]) & (height <= LARGEST_M[1])
    cornered, stripe = (left | right) & (above | below), height < STRIPE_M
    rectangle = regions.area >= RECTANGLE_SHARE * extent[0] * extent[1]
    rectangle &= np.minimum(width, height) >= LINE_M / 2
    framed = sized & cornered & (rectangle | (left & right))

    sums = [np.bincount(label.ravel(), colour[..., channel].ravel()) for channel in range(3)]
    mean = np.column_stack(sums) / np.maximum(regions.area, 1)[:, None]
    # Each wall's own colour is its largest region's; stripes and painted corners count less.
    on_wall, own = wall[regions.cell[0]], np.zeros(wall[-1] + 1, int)
    largest = 1 + best_of_each(
        on_wall[1:], -(regions.area * np.where(cornered | stripe, UNLIKELY_WEIGHT, 1))[1:]
    )
    own[on_wall[largest]] = largest
    apart = np.abs(mean - mean[own[on_wall]]).max(axis=1)
    coloured = (apart > CONTRAST) & ((sized & (left | right)) | stripe)

    bold = np.where(coloured, apart, CONTRAST * framed)
    bold[rectangle & (coloured | (framed & left & right & ~below))] = np.inf
    bold[0] = 0
    return bold.astype(np.float32)[label]
