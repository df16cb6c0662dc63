"""Find seats, tables and cars by their proportions."""

import numpy as np

from ...arrays import UP, Bools, Floats, compass, range_of_each
from .probe import MOST_FACES, Found, Probe, between, near, sample

AROUND = compass(8, 0.2)
MOST_LAYERS = 3  # of a top: its upper face, its underside and a frame
THICKEST_TOP = 0.3  # of its height
# In its own heights: a saloon is 4.5 x 1.8 x 1.45 m, and a toy-like one is stubbier.
CAR_LENGTH, CAR_WIDTH = (1.7, 3.8), (0.9, 1.7)
CAR_SHAPE = (1.7, 3.0)  # length over width
ROOF_SHARE, WHEELBASE_SHARE = (0.2, 0.72), (0.5, 0.88)  # of its length
LEAST_CAR_TRIANGLES = 30


def seats(probe: Probe) -> Found:
    """The height of small tops on legs that have a back."""
    tops, backs, filled = _tops_on_legs(probe)
    return tops.take(between(backs, 1, 4) & (filled < 0.6))


def tables(probe: Probe) -> Found:
    """The height of tops on legs that have no back."""
    tops, backs, _ = _tops_on_legs(probe)
    return tops.take(backs == 0)


def _tops_on_legs(probe: Probe) -> tuple[Found, Floats, Floats]:
    """Flat tops with air under and over them, and floor around.

    For each: in how many directions a back rises, and the share of a wide ring that is top too.
    """
    chosen = probe.flat[sample(np.sqrt(probe.area[probe.flat]), MOST_FACES)]
    top, hair = probe.corners[:, chosen].mean(axis=0), 0.002 * np.sqrt(probe.area[chosen])
    depths = [np.zeros(len(top))]
    for _ in range(MOST_LAYERS):
        start = depths[-1] + hair
        depths.append(start + probe.reach(top - UP * start[:, None], -UP))
    layers = np.array(depths)
    first = (layers[:-1] < THICKEST_TOP * layers[1:])[::-1].argmax(axis=0)
    height = layers[MOST_LAYERS - first, np.arange(len(top))]
    kept = np.isfinite(height) & (height > 20 * hair)
    kept &= probe.reach(top + UP * hair[:, None], UP) > 1.5 * height
    top, height = top[kept, None], height[kept, None]

    def ring(radius: float) -> Floats:
        return 1.2 - probe.drop(top + (radius * AROUND + 0.2 * UP) * height[..., None]) / height

    def blocked(up: float, within: float) -> Floats:
        reach = probe.reach(top + (up - 1) * UP * height[..., None], AROUND)
        return (reach < within * height).sum(axis=1)

    solid_top = near(ring(0.2), 1, 0.08).mean(axis=1) >= 0.6
    alone = near(ring(1.5), 0, 0.04).mean(axis=1) >= 0.35
    kept = solid_top & alone & (blocked(0.4, 1.2) <= 5)
    found = Found(height[kept, 0], (top - UP * height[..., None])[kept, 0])
    return found, blocked(1.55, 0.8)[kept], near(ring(0.7), 1, 0.08).mean(axis=1)[kept]


def cars(probe: Probe) -> Found:
    """The length of objects of a car's shape, with a short roof and wheels short of both ends."""
    part = np.unique(probe.part, return_inverse=True)[1]
    count, z = np.bincount(part), probe.corners[..., 2]

    def ends(values: Floats, which: Bools | bool = True) -> Floats:
        least = range_of_each(part, np.where(which, values, np.inf).min(axis=0))[0]
        return np.array(
            [least, range_of_each(part, np.where(which, values, -np.inf).max(axis=0))[1]]
        )

    def span(values: Floats, which: Bools | bool = True) -> Floats:
        return np.diff(ends(values, which), axis=0)[0]

    # The four sides of a box agree on the fourth power of their direction.
    sides = np.nan_to_num(probe.normal[:, :2] @ (1, 1j)) ** 4 * probe.area
    heading = np.angle(np.bincount(part, sides.real) + 1j * np.bincount(part, sides.imag)) / 4
    plan = probe.corners[..., 0] + 1j * probe.corners[..., 1]
    own = plan * np.exp(-1j * heading)[part]
    own = own * np.where(span(own.imag) > span(own.real), 1j, 1)[part]
    (low, high), length, width = ends(z), span(own.real), span(own.imag)
    height = high - low
    up = (z - low[part]) / height[part]
    is_car = between(length / height, *CAR_LENGTH) & between(width / height, *CAR_WIDTH)
    is_car &= between(length / width, *CAR_SHAPE) & (count >= LEAST_CAR_TRIANGLES)
    is_car &= between(span(own.real, up > 0.9) / length, *ROOF_SHARE)
    is_car &= between(span(own.real, up < 0.05) / length, *WHEELBASE_SHARE)
    is_car &= span(own.imag, up < 0.05) > 0.8 * width
    x, y = (np.bincount(part, axis) / count for axis in (plan[0].real, plan[0].imag))
    return Found(length, np.column_stack([x, y, low])).take(is_car)
