"""Smooth edges from few samples.

A pixel on an edge is as noisy as its samples are few, and the denoiser keeps that noise. Its
neighbours along the edge should have the same colour, so their samples can serve it too.
"""

import cv2
import numpy as np

from gaze_core.vision.pyramid import Pixels

# These were chosen for the least error against converged renders, indoors and out.
GRADIENT_SIGMA_PX, DIRECTION_SIGMA_PX = 0.7, 1.5
REACH_PX = 3.0  # along a straight edge, at two samples or fewer. More samples need less
TAPS = ((1 / 3, 0.27), (5 / 6, 0.12))  # to each side: the share of the reach, and the weight
STRAIGHTNESS_POWER = 3  # leaves corners, letters and textures alone
FAINTEST_EDGE = 100.0  # a squared Scharr gradient, here a third of a level to the pixel
FILTER_SIGMA_PX = 0.36  # widens a box filter to about Cycles' usual one


def antialiased(picture: Pixels, samples: int) -> Pixels:
    """(h, w, 3) sRGB bytes that were rendered with a box filter, averaged along their edges."""
    colour = picture.astype(np.float32)
    along_x, along_y = _edge_directions(colour) * np.float32(REACH_PX * min(2 / samples, 1))
    y, x = np.indices(picture.shape[:2], np.float32)
    light = colour * colour  # about linear, where coverage adds up
    mixed = light * np.float32(1 - 2 * sum(weight for _, weight in TAPS))
    for share, weight in TAPS:
        for step in (share, -share):
            place = x + step * along_x, y + step * along_y
            beside = cv2.remap(light, *place, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            mixed = cv2.scaleAdd(beside, weight, mixed)
    return cv2.convertScaleAbs(cv2.sqrt(cv2.GaussianBlur(mixed, (3, 3), FILTER_SIGMA_PX)))


def _edge_directions(colour: np.ndarray) -> np.ndarray:
    """(2, h, w) vectors from the structure tensor: 1 long on a straight edge, and 0 on none."""
    soft = cv2.GaussianBlur(colour, (0, 0), GRADIENT_SIGMA_PX)
    dx, dy = cv2.Scharr(soft, -1, 1, 0), cv2.Scharr(soft, -1, 0, 1)
    mean = np.full((1, 3), 1 / 3)
    xx, xy, yy = (
        cv2.GaussianBlur(cv2.transform(product, mean), (0, 0), DIRECTION_SIGMA_PX)
        for product in (dx * dx, dx * dy, dy * dy)
    )
    strength, double_angle = cv2.cartToPolar(xx - yy, 2 * xy)
    straightness = cv2.pow(strength / (xx + yy + FAINTEST_EDGE), STRAIGHTNESS_POWER)
    return np.array(cv2.polarToCart(straightness, (double_angle + np.pi) / 2))
