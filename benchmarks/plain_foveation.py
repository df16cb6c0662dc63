"""The thesis's foveation in whole-frame float32 OpenCV: the yardstick for both speed and correctness."""

import cv2
import numpy as np

from gaze_core.vision.pyramid import Pixels


class PlainFoveator:
    """The pyramid and the double-size kernels are made once; a fixation crops each kernel (the thesis's figure 3).

    So that a crop is exact, fixations are multiples of 8 inside the picture.
    """

    def __init__(self, image: Pixels, sigma: float) -> None:
        levels = [image.astype(np.float32)]
        for _ in range(4):
            levels.append(cv2.pyrDown(levels[-1]))
        self.base = levels[4]
        self.bands = [
            levels[n] - cv2.pyrUp(levels[n + 1], dstsize=levels[n].shape[1::-1]) for n in range(4)
        ]
        self.kernels = []
        for band in self.bands:
            rows, columns = np.ogrid[-band.shape[0] : band.shape[0], -band.shape[1] : band.shape[1]]
            kernel = np.exp(-(rows**2 + columns**2) / (2 * sigma**2)).astype(np.float32)
            kernel[kernel < 1e-20] = 0  # subnormal products would slow the yardstick down
            self.kernels.append(cv2.merge([kernel] * band.shape[2]) if band.ndim == 3 else kernel)

    def unrounded(self, x: int, y: int) -> Pixels:
        result = self.base
        for level in (3, 2, 1, 0):
            height, width = self.bands[level].shape[:2]
            top, left = height - (y >> level), width - (x >> level)
            weighted = cv2.multiply(
                self.bands[level], self.kernels[level][top : top + height, left : left + width]
            )
            result = cv2.add(cv2.pyrUp(result, dstsize=(width, height)), weighted)
        return result

    def at(self, x: int, y: int) -> Pixels:
        result = self.unrounded(x, y)
        return cv2.convertScaleAbs(cv2.threshold(result, 0, 0, cv2.THRESH_TOZERO, result)[1])
