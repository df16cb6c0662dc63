"""Carriageways, kerbs and pavements, their markings, and what stands along them."""

from collections import defaultdict

import numpy as np

from .. import street_furniture
from ..kit import around, instance, model, pose
from ..outlines import UP, edges, heading, left_of, offset, rectangle, rounded, spaced, turns
from ..palette import tint
from .layout import FRONT_M, KERB_HEIGHT_M, KERB_M, Layout

ARC_POINTS, CORNER_RADIUS_M = 5, 4.0
PAINT_M = 0.01  # above the asphalt
CROSSINGS, SIGNS, PARKED = 0.45, 0.2, 0.3  # the shares of street ends and sides that have one


def pave(layout: Layout) -> None:
    """Each block brings its half of the streets around it, and the ring road its outer half."""
    outlines = [outline for _, outline in layout.blocks] + [layout.ring_road[::-1]]
    with model("Road") as road, model("Pavement") as pavement:
        for outline in outlines:
            kerb, inner = (
                rounded(offset(outline, KERB_M + width), CORNER_RADIUS_M - width, ARC_POINTS)
                for width in (0, 0.25)
            )
            centre, front = (
                np.repeat(offset(outline, left), ARC_POINTS, axis=0) for left in (0, FRONT_M)
            )
            rise = KERB_HEIGHT_M * UP
            road.loft([centre, kerb], tint("Asphalt"), closed=True)
            pavement.loft([kerb, kerb + rise, inner + rise], tint("Concrete"), closed=True)
            pavement.loft([inner + rise, front + rise], tint("Paving"), closed=True)


def mark(layout: Layout, random: np.random.Generator) -> None:
    """Centre lines, and zebra crossings short of the junctions."""
    clear = _junction_radii(layout)
    streets = {
        tuple(sorted((tuple(start), tuple(end))))
        for _, outline in layout.blocks
        for start, end in edges(outline)
    }
    dash, stripe, white = rectangle(1.2, 0.08), rectangle(1.5, 0.27), tint("White")
    with model("Road Markings") as paint:
        for start, end in sorted(streets):
            line = np.subtract(end, start)
            first, last = clear[start], np.linalg.norm(line) - clear[end]
            with paint.moved(pose(start + PAINT_M * UP, line)):
                for x in np.linspace(first + 6, last - 6, max(0, round((last - first - 6) / 6))):
                    paint.face(dash + np.array([x, 0, 0]), white)
                for x in (first + 1.5, last - 1.5):
                    if random.random() < CROSSINGS:
                        for y in np.linspace(*around(0, 2 * KERB_M - 1.4), 8):
                            paint.face(stripe + np.array([x, y, 0]), white)


def furnish(layout: Layout, random: np.random.Generator) -> None:
    """Lamps and signs at the kerb, and a few parked cars."""
    lamp, sign = street_furniture.lamp(), street_furniture.road_sign()
    cars = [street_furniture.car(colour) for colour in ("Red", "Blue", "White", "Yellow", "Teal")]
    for _, outline in layout.blocks:
        for start, end in edges(offset(outline, KERB_M + 0.5, KERB_HEIGHT_M)):
            ahead, length = heading(end - start), np.linalg.norm(end - start)
            for point in spaced(np.array([start, end]), 30, closed=False)[0]:
                instance(lamp, point, ahead)
            if length < 40:
                continue
            if random.random() < SIGNS:
                instance(sign, end - 10 * ahead, ahead)
            if random.random() < PARKED:
                beside = start + random.uniform(0.4, 0.6) * (end - start) - 1.45 * left_of(ahead)
                instance(cars[random.integers(len(cars))], beside * (1, 1, 0), -ahead)


def _junction_radii(layout: Layout) -> dict[tuple, float]:
    """How far from each node the kerbs become straight: further where streets meet sharply."""
    radii: dict[tuple, float] = defaultdict(float)
    for _, outline in layout.blocks:
        reach = (KERB_M + CORNER_RADIUS_M) * np.tan(turns(outline) / 2)
        for node, radius in zip(map(tuple, outline), reach, strict=True):
            radii[node] = max(radii[node], radius)
    return radii
